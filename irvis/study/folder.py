"""An output folder: its record of what each notebook used and made, and how results enter it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from irvis.errors import InputError

FORMAT = 1
RUN = "run.json"  # the record in a folder of `irvis reproduce`
SAVED = "saved.json"  # the record in a folder that notebooks saved into by themselves
Records = dict[str, dict[str, Any]]


def read(out: Path) -> Records:
    """The record of each notebook that has run into `out`, by name."""
    file = out / (RUN if (out / RUN).exists() else SAVED)
    if not file.exists():
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(file.read_bytes())
        paths = map(Path, files(record["notebooks"]))
        if record["format"] == FORMAT and not any(p.anchor or ".." in p.parts for p in paths):
            return record["notebooks"]
    raise InputError(f"{file} was not written by this irvis; name another output folder")


def write(file: Path, records: Records) -> None:
    record = {"format": FORMAT, "notebooks": dict(sorted(records.items()))}
    put(file, json.dumps(record, indent=1, ensure_ascii=False, default=repr) + "\n")


def files(records: Records) -> set[str]:
    return {file for record in records.values() for file in record["files"]}


def put(file: Path, content: bytes | str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def held(out: Path, wait: bool) -> Iterator[Path]:
    """Hold `out` against other runs, and yield an empty draft folder on the same disk."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=wait)
    except Timeout:
        raise InputError(f"another run is writing to {out}; wait, or name another folder") from None
    except (OSError, NotImplementedError) as error:
        raise InputError(f"cannot lock {out} ({error}); name a folder on a local disk") from None
    for left in out.glob(".irvis-draft-*"):  # by a run that was killed
        shutil.rmtree(left, ignore_errors=True)
    with lock, TemporaryDirectory(prefix=".irvis-draft-", dir=out) as draft:
        yield Path(draft)


def enter(draft: Path, record: Path, new: Records) -> None:
    """Move a draft into the folder whose `record` this is, in place of those notebooks' results.

    All is written first, and then only renamed. Meanwhile the record leaves the new notebooks out,
    so even a process that is killed here leaves no notebook half old and half new.
    """
    out, made = record.parent, [file for file in draft.rglob("*") if file.is_file()]
    old = read(out)
    write(draft / "meanwhile", {name: old[name] for name in old.keys() - new})
    write(draft / "after", old | new)
    (draft / "meanwhile").replace(record)
    for stale in files(old) - files(old | new):
        (out / stale).unlink(missing_ok=True)
    for file in made:
        target = out / file.relative_to(draft)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
    (draft / "after").replace(record)
