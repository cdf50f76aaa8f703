"""Fetch a data file once into the user's cache, and keep it only if it holds the right data."""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from irvis.errors import InputError
from irvis.paths import scratch_folder

# Longer waits would suit a slow server, but keep a user without a network waiting.
TIMEOUT_SECONDS = (15.0, 60.0)  # for a connection, and for each next byte
PAUSE_SECONDS = 1.0  # before the second try, which gives a busy server a moment
MAX_TIMEOUTS_IN_A_ROW = 3  # after which a host is not asked again

# Each host's current number of timeouts in a row. It lasts as long as the process, because
# otherwise every data set of a silent host would wait for it anew.
_timeouts_in_a_row: Counter[str] = Counter()


class Unavailable(InputError):
    """A data set is not on this machine, and cannot be downloaded. The message says why."""


def fetch(urls: Sequence[str], is_right: Callable[[Path], bool], target: Path) -> Path:
    """Return `target`, after downloading it unless it exists and `is_right(target)` is true.

    The URLs are tried in turn, and after a pause once more. Raises `Unavailable` if none gives a
    file that `is_right` accepts, or if IRVIS_OFFLINE forbids the download.
    """
    if target.is_file() and is_right(target):
        return target
    place = _without_user_name(target)
    wrong_copy = f", and {place} does not hold the right values" if target.exists() else ""
    if is_offline():
        raise Unavailable(f"offline{wrong_copy or ', and not downloaded before'}")
    note = _note_of_failure(target)
    if note and note.exists():
        raise Unavailable(note.read_text("utf-8"))

    failures = {}
    for pause in (0, PAUSE_SECONDS):
        time.sleep(pause)
        for url in urls:
            failure = _try_url(url, is_right, target)
            if failure is None:
                return target
            failures[url] = failure
    advice = f"download failed{wrong_copy}. Save the file by hand, unzipped if need be, as {place}"
    causes = [f"    {url} ({failure})" for url, failure in failures.items()]
    reason = "\n".join([advice, *causes])
    if note:
        note.write_text(reason, "utf-8")
    raise Unavailable(reason)


def _note_of_failure(target: Path) -> Path | None:
    """Return the file by which the notebooks of one `irvis reproduce` are spared a second wait."""
    scratch = scratch_folder()
    return scratch / f"{target.parent.name}.failed" if scratch else None


def is_offline() -> bool:
    """Return whether IRVIS_OFFLINE forbids downloads."""
    return os.environ.get("IRVIS_OFFLINE", "").lower() not in ("", "0", "false", "no")


def _without_user_name(path: Path) -> Path:
    """Return the path with "~" for the home folder, since the message may be published."""
    home = Path(os.path.expanduser("~"))
    return "~" / path.relative_to(home) if path.is_relative_to(home) else path


def _try_url(url: str, is_right: Callable[[Path], bool], target: Path) -> str | None:
    """Download a URL to `target`, unless its host is silent. Return why that failed, or None."""
    host = urlsplit(url).netloc
    if _timeouts_in_a_row[host] >= MAX_TIMEOUTS_IN_A_ROW:
        return "timeout; its host is not asked again until Python restarts"
    failure = _download(url, is_right, target)
    if failure == "timeout":
        _timeouts_in_a_row[host] += 1
    else:
        _timeouts_in_a_row[host] = 0
    return failure


def _download(url: str, is_right: Callable[[Path], bool], target: Path) -> str | None:
    """Move the first right file at a URL to `target`. Return why that failed, or None."""
    # This is imported late, because importing `requests` adds warning filters to the process.
    from irvis.study import transfer

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            for file in transfer.files_at(url, Path(scratch), target.name, TIMEOUT_SECONDS):
                if is_right(file):
                    file.replace(target)  # at one stroke, since another job may be reading it
                    return None
    except Exception as error:  # Whatever this server sends, the next URL may still work.
        return transfer.describe(error)
    return "it does not hold the right values"
