"""An output folder: its record of what each notebook used and made, and how results enter it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

FORMAT = 1
RUN = "run.json"  # the record in a folder of `irvis reproduce`
SAVED = "saved.json"  # the record in a folder that notebooks saved into by themselves
Records = dict[str, dict[str, Any]]


def read(out: Path) -> Records:
    """The record of each notebook that has run into `out`, by name."""
    file = out / (RUN if (out / RUN).exists() else SAVED)
    if not file.exists():
        return {}
    try:
        record = json.loads(file.read_text("utf-8"))
        paths = map(Path, files(record["notebooks"]))
        inside = not any(path.anchor or ".." in path.parts for path in paths)
        if record["format"] == FORMAT and inside:
            return record["notebooks"]
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ValueError(f"{file} was not written by this irvis; name another output folder")


def write(file: Path, records: Records) -> None:
    record = {"format": FORMAT, "notebooks": dict(sorted(records.items()))}
    put(file, (json.dumps(record, indent=1, ensure_ascii=False, default=repr) + "\n").encode())


def files(records: Records) -> set[str]:
    return {file for record in records.values() for file in record["files"]}


def overridden(records: Records) -> dict[str, list[str]]:
    """The notebooks that the chain did not run with their defaults, and the parameters it set."""
    return {name: each["overridden"] for name, each in records.items() if each.get("overridden")}


def put(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


@contextmanager
def held(out: Path, wait: bool) -> Iterator[Path]:
    """Hold `out` against other runs, and yield an empty folder to prepare results in."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=wait)
    except Timeout:
        raise ValueError(f"another run is writing to {out}; wait, or name another folder") from None
    with lock:
        _move_in(out)
        staging = out / ".staging"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(exist_ok=True)
        try:
            yield staging
        finally:
            _move_in(out)
            shutil.rmtree(staging, ignore_errors=True)


def commit(draft: Path, out: Path) -> None:
    """Let a draft, with its record of the whole folder, enter `out` when that is released.

    This one rename decides. If the moves that follow are cut short, the next run ends them.
    """
    draft.rename(out / ".entering")


def _move_in(out: Path) -> None:
    draft = out / ".entering"
    records = [file for file in (draft / RUN, draft / SAVED) if file.exists()]
    if records:
        for file in files(read(out)) - files(read(draft)):
            (out / file).unlink(missing_ok=True)
        others = [file for file in draft.rglob("*") if file.is_file() and file not in records]
        for source in others + records:
            target = out / source.relative_to(draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
    shutil.rmtree(draft, ignore_errors=True)
