"""Fetch a file once into the user's cache, checked against its checksum."""

import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch
import requests

from irvis.errors import InputError

TIMEOUT_SECONDS = (15.0, 60.0)  # for a connection, and for each next byte
PAUSE_SECONDS = 1.0  # before the second try
PATIENCE = 3  # timeouts in a row, after which a host is left alone, or each file would wait anew
_timeouts: Counter[str] = Counter()
# Words of our own, for those of requests run to several lines. The first that fits is taken.
CAUSES = {
    requests.Timeout: "timeout",
    requests.exceptions.SSLError: "TLS failed; behind a proxy, set REQUESTS_CA_BUNDLE",
    requests.exceptions.ProxyError: "the proxy failed; see HTTPS_PROXY",
    requests.exceptions.ChunkedEncodingError: "cut short",
    requests.ConnectionError: "no connection, or it stalled",
}


class Unavailable(InputError):
    """A data set cannot be had. The message says why."""


def fetch(urls: Sequence[str], checksum: str, target: Path) -> Path:
    """Return `target`, downloading it if need be. Each URL is tried in turn, then once more."""
    if target.is_file() and pooch.file_hash(target) == checksum:
        return target
    # The message enters run.json, which people publish, so it leaves out the user's name.
    home = Path(os.path.expanduser("~"))
    place = "~" / target.relative_to(home) if target.is_relative_to(home) else target
    wrong = f", and {place} has the wrong checksum" if target.exists() else ""
    if os.environ.get("IRVIS_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise Unavailable(f"offline{wrong or ', and not downloaded before'}")
    causes = {}
    for pause in (0, PAUSE_SECONDS):
        time.sleep(pause)
        for url in urls:
            if not (cause := _ask(url, checksum, target)):
                return target
            causes[url] = cause
    raise Unavailable(
        f"download failed{wrong}. Save the file by hand, unzipped if need be, as {place}"
        + "".join(f"\n    {url} ({cause})" for url, cause in causes.items())
    )


def _ask(url: str, checksum: str, target: Path) -> str:
    """Try one URL, unless its host has gone silent. Returns the cause of failure, if any."""
    if _timeouts[host := urlsplit(url).netloc] >= PATIENCE:
        return "timeout; its host is not asked again until Python restarts"
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    unzip = pooch.Unzip() if url.endswith(".zip") else None  # the checksum is the table's
    cause = "wrong checksum"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            pooch.retrieve(url, None, target.name, scratch, unzip, downloader)
            for path in filter(Path.is_file, Path(scratch).rglob("*")):
                if pooch.file_hash(path) == checksum:
                    shutil.move(path, target)  # if this is cut short, the checksum will show it
                    cause = ""
    except Exception as error:  # whatever a server sends, the next address may do
        cause = next((CAUSES[kind] for kind in CAUSES if isinstance(error, kind)), str(error))
    _timeouts[host] = _timeouts[host] + 1 if cause == "timeout" else 0
    return cause
