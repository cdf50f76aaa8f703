"""Fetch a data file once into the user's cache, and keep it only if it holds the right data.

The message of a failure enters run.json, which people publish. So it is written here, from the
kind of error alone. A library's own text may quote a proxy's address, password included.
"""

import os
import shutil
import sys
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

from irvis.errors import InputError

TIMEOUT_SECONDS = (15.0, 60.0)  # for a connection, and for each next byte
PAUSE_SECONDS = 1.0  # before the second try
PATIENCE = 3  # timeouts in a row, after which a host is left alone, or each file would wait anew
CHUNK_BYTES = 65_536
_timeouts: Counter[str] = Counter()

# Our description of each kind of error. The first that fits is taken.
CAUSES: dict[type[Exception], str] = {
    requests.Timeout: "timeout",
    requests.exceptions.SSLError: "TLS failed; behind a proxy, set REQUESTS_CA_BUNDLE",
    requests.exceptions.ProxyError: "the proxy failed; see HTTPS_PROXY",
    requests.exceptions.ChunkedEncodingError: "cut short",
    requests.ConnectionError: "no connection, or it stalled",
    requests.TooManyRedirects: "redirected without end",
    ValueError: (
        "the address of a proxy or a redirect is not valid; "
        "in HTTPS_PROXY, a password's #, / and ? are written %23, %2F and %3F"
    ),
    zipfile.BadZipFile: "not a zip archive that can be opened",
    requests.RequestException: "the transfer failed",
    OSError: "a file on this machine could not be read or written",
}


class Unavailable(InputError):
    """A data set cannot be had. The message says why."""


def fetch(urls: Sequence[str], is_right: Callable[[Path], bool], target: Path) -> Path:
    """Return `target`, downloading it unless it is there and `is_right` says that it will do.

    Each URL is tried in turn, and then once more. Raises `Unavailable` if none gives the file.
    """
    if target.is_file() and is_right(target):
        return target
    place = _without_user_name(target)
    wrong_copy = f", and {place} does not hold the right values" if target.exists() else ""
    if os.environ.get("IRVIS_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise Unavailable(f"offline{wrong_copy or ', and not downloaded before'}")
    causes = {}
    for pause in (0, PAUSE_SECONDS):
        time.sleep(pause)
        for url in urls:
            causes[url] = _ask(url, is_right, target)
            if not causes[url]:
                return target
    raise Unavailable(
        f"download failed{wrong_copy}. Save the file by hand, unzipped if need be, as {place}"
        + "".join(f"\n    {url} ({cause})" for url, cause in causes.items())
    )


def _without_user_name(path: Path) -> Path:
    home = Path(os.path.expanduser("~"))
    return "~" / path.relative_to(home) if path.is_relative_to(home) else path


def _ask(url: str, is_right: Callable[[Path], bool], target: Path) -> str:
    """Try one URL, unless its host has gone silent. Returns the cause of failure, or ""."""
    host = urlsplit(url).netloc
    if _timeouts[host] >= PATIENCE:
        return "timeout; its host is not asked again until Python restarts"
    cause = "it does not hold the right values"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            for file in _files_at(url, Path(scratch), target.name):
                if is_right(file):
                    shutil.move(file, target)  # if this is cut short, the next check will show it
                    cause = ""
                    break
    except Exception as error:  # whatever a server sends, the next address may do
        cause = _describe(error)
    _timeouts[host] = _timeouts[host] + 1 if cause == "timeout" else 0
    return cause


def _files_at(url: str, scratch: Path, name: str) -> Iterator[Path]:
    """Download the URL into `scratch`. Returns that file or, of a zip archive, each file in it."""
    download = scratch / name
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        hidden = not sys.stderr.isatty()
        progress = tqdm(desc=name, total=size, unit="B", unit_scale=True, disable=hidden)
        with progress, download.open("wb") as file:
            for chunk in response.iter_content(CHUNK_BYTES):
                progress.update(file.write(chunk))
    if not url.endswith(".zip"):
        return iter([download])
    with zipfile.ZipFile(download) as archive:
        archive.extractall(scratch / "unzipped")
    return filter(Path.is_file, (scratch / "unzipped").rglob("*"))


def _describe(error: Exception) -> str:
    """The cause of a failure in our own words, which repeat nothing of the error's text."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP status {error.response.status_code}"
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return cause
    return f"an unexpected {type(error).__name__}"
