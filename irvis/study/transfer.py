"""Download one URL over HTTP, and describe a failure in our own words.

The description is stored in run.json, which people publish. It therefore follows from the type of
the error alone, since the error's text may quote a proxy's address, password included.
"""

import sys
import zipfile
from pathlib import Path

import requests
from tqdm import tqdm

CHUNK_BYTES = 65_536  # how much is read between two updates of the progress bar
# Our description of each type of error. The first that fits is taken, so subclasses come first.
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


def files_at(url: str, scratch: Path, name: str, timeout: tuple[float, float]) -> list[Path]:
    """Download a URL as `scratch / name`. Return that file or, if it is a zip, the files in it.

    `timeout` holds the seconds to wait for a connection, and for each next byte.
    """
    download = scratch / name
    with requests.get(url, stream=True, timeout=timeout) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        in_terminal = sys.stderr.isatty()
        progress = tqdm(desc=name, total=size, unit="B", unit_scale=True, disable=not in_terminal)
        with progress, download.open("wb") as file:
            for chunk in response.iter_content(CHUNK_BYTES):
                file.write(chunk)
                progress.update(len(chunk))
    if not url.endswith(".zip"):
        return [download]
    unzipped = scratch / "unzipped"
    with zipfile.ZipFile(download) as archive:
        archive.extractall(unzipped)
    return [path for path in unzipped.rglob("*") if path.is_file()]


def describe(error: Exception) -> str:
    """Return the cause of a failure in our own words, which repeat nothing of the error's text."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP status {error.response.status_code}"
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return cause
    return f"an unexpected {type(error).__name__}"
