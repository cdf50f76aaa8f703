"""One transfer over HTTP, and our own description of its failure.

That description enters run.json, which people publish. So it follows from the kind of error alone:
a library's text may quote a proxy's address, password included.
"""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import requests
from tqdm import tqdm

CHUNK_BYTES = 65_536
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


def files_at(url: str, scratch: Path, name: str, timeout: tuple[float, float]) -> Iterator[Path]:
    """Download the URL into `scratch`. Returns that file or, of a zip archive, each file in it."""
    download = scratch / name
    with requests.get(url, stream=True, timeout=timeout) as response:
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


def describe(error: Exception) -> str:
    """The cause of a failure in our own words, which repeat nothing of the error's text."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP status {error.response.status_code}"
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return cause
    return f"an unexpected {type(error).__name__}"
