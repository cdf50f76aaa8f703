"""Fetch a file once into the user's cache, checked against its checksum."""

import hashlib
import os
import shutil
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from http.client import responses
from pathlib import Path
from urllib.parse import urlsplit

import requests

TIMEOUT_SECONDS = (15.0, 60.0)  # for a connection, and for each next byte
PAUSE_SECONDS = 1.0  # before the second try
# A host with this many timeouts in a row is left alone for a while, or each file would wait anew.
PATIENCE, REST_SECONDS = 3, 600
TIMEOUT = "timeout"
_timeouts: dict[str, list[float]] = {}


class Unavailable(Exception):
    """A data set cannot be had. The message says why."""


def offline() -> bool:
    return os.environ.get("IRVIS_OFFLINE", "").lower() not in ("", "0", "false", "no")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def present(target: Path, checksum: str) -> bool:
    return target.is_file() and sha256(target) == checksum


def fetch(urls: Sequence[str], checksum: str, target: Path) -> Path:
    """Return `target`, downloading it if need be. Each URL is tried in turn, then once more."""
    if present(target, checksum):
        return target
    # The message enters run.json, which people publish, so it leaves out the user's name.
    home = Path(os.path.expanduser("~"))
    place = "~" / target.relative_to(home) if target.is_relative_to(home) else target
    wrong = f", and {place} has the wrong checksum" if target.exists() else ""
    if offline():
        raise Unavailable(f"offline{wrong or ', and not downloaded before'}")
    causes = {}
    for pause in (0, PAUSE_SECONDS):
        time.sleep(pause)
        for url in urls:
            if not (cause := _ask(url, checksum, target)):
                return target
            causes[url] = cause
    with suppress(OSError):  # for the file that the user is asked to save
        target.parent.mkdir(parents=True, exist_ok=True)
    unzipped = ", unzipped," if any(url.endswith(".zip") for url in urls) else ""
    raise Unavailable(
        f"download failed{wrong}. Save the file by hand{unzipped} as {place}"
        + "".join(f"\n    {url} ({cause})" for url, cause in causes.items())
    )


def _ask(url: str, checksum: str, target: Path) -> str:
    """Try one URL, unless its host has gone silent. Returns the cause of failure, if any."""
    times = _timeouts.setdefault(urlsplit(url).netloc, [])
    if len(times) >= PATIENCE and time.monotonic() - times[-1] < REST_SECONDS:
        return f"{TIMEOUT}; its host has stopped answering"
    try:
        cause = "" if _download(url, checksum, target) else "wrong checksum"
    except (zipfile.BadZipFile, zlib.error):
        cause = "not a sound zip archive"
    except OSError as error:  # as are those of requests
        cause = _cause(error)
    times[:] = [*times, time.monotonic()] if cause == TIMEOUT else []
    return cause


def _download(url: str, checksum: str, target: Path) -> bool:
    """Whether the URL has the right bytes. Only then is `target` written."""
    import pooch  # slow to import, and seldom needed

    pooch.get_logger().setLevel("ERROR")
    with tempfile.TemporaryDirectory() as scratch:
        downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
        # Of a zip, the checksum is that of the table inside.
        unzip = pooch.Unzip() if url.endswith(".zip") else None
        pooch.retrieve(url, None, target.name, scratch, unzip, downloader)
        for path in Path(scratch).rglob("*"):
            if present(path, checksum):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, target)  # if this is cut short, the checksum will show it
                return True
    return False


def _cause(error: OSError) -> str:
    """Words of our own: those of requests run to several lines."""
    root: BaseException = error
    while root.__context__:
        root = root.__context__
    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"HTTP {status} {responses.get(status, '')}".strip()
        case _ if isinstance(root, TimeoutError | requests.Timeout):
            return TIMEOUT
        case requests.exceptions.SSLError():
            return "TLS failed; behind a proxy, set REQUESTS_CA_BUNDLE to its certificate file"
        case requests.exceptions.ProxyError():
            return "the proxy failed; see HTTPS_PROXY"
        case requests.exceptions.ChunkedEncodingError():
            return "cut short"
        case requests.RequestException():
            return f"no connection: {getattr(root, 'strerror', None) or type(root).__name__}"
    return error.strerror or str(error)
