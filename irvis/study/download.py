"""Fetch a data file once into the user's cache, and keep it only if it holds the right data."""

import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from irvis.errors import InputError

TIMEOUT_SECONDS = (15.0, 60.0)  # for a connection, and for each next byte
PAUSE_SECONDS = 1.0  # before the second try
PATIENCE = 3  # timeouts in a row, after which a host is left alone, or each file would wait anew
_timeouts: Counter[str] = Counter()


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
    from irvis.study import transfer  # only now, since importing requests adds warning filters

    host = urlsplit(url).netloc
    if _timeouts[host] >= PATIENCE:
        return "timeout; its host is not asked again until Python restarts"
    cause = "it does not hold the right values"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            for file in transfer.files_at(url, Path(scratch), target.name, TIMEOUT_SECONDS):
                if is_right(file):
                    shutil.move(file, target)  # if this is cut short, the next check will show it
                    cause = ""
                    break
    except Exception as error:  # whatever a server sends, the next address may do
        cause = transfer.describe(error)
    _timeouts[host] = _timeouts[host] + 1 if cause == "timeout" else 0
    return cause
