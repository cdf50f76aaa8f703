"""An output folder: its record of what each notebook used and made, and how results enter it."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from irvis.errors import InputError
from irvis.study import owned

FORMAT = 1
RUN = "run.json"  # the record in a folder of `irvis reproduce`
SAVED = "saved.json"  # the record in a folder that notebooks saved into by themselves
SUMMARIES = ("claims.csv", "cells.csv")  # every run writes these beside run.json
LOCK = ".irvis.lock"
Records = dict[str, dict[str, Any]]


def read(out: Path) -> Records:
    """The record of each notebook that has run into `out`, by name."""
    return _parsed(out)["notebooks"]


def own_files(out: Path) -> set[str]:
    """The names of the files in `out` that irvis has recorded as its own."""
    record = _parsed(out)
    summaries = SUMMARIES if (out / RUN).exists() else ()
    return {*files(record["notebooks"]), *record.get("left_over", []), *summaries}


def _parsed(out: Path) -> dict[str, Any]:
    file = out / (RUN if (out / RUN).exists() else SAVED)
    if not file.exists():
        return {"notebooks": {}}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        record = json.loads(file.read_bytes())
        names = [*files(record["notebooks"]), *record.get("left_over", [])]
        if record["format"] == FORMAT and all(map(owned.is_inside, names)):
            return record
    raise InputError(f"{file} was not written by this irvis; name another output folder")


def write(file: Path, records: Records, left_over: Collection[str] = ()) -> None:
    """Write the record. `left_over` names files of a run that was killed, which are no results."""
    record: dict[str, Any] = {"format": FORMAT, "notebooks": dict(sorted(records.items()))}
    if left_over:
        record["left_over"] = sorted(left_over)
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
        lock = FileLock(out / LOCK).acquire(blocking=wait)
    except Timeout:
        raise InputError(f"another run is writing to {out}; wait, or name another folder") from None
    except (OSError, NotImplementedError) as error:
        raise InputError(f"cannot lock {out} ({error}); name a folder on a local disk") from None
    for left in out.glob(f"{owned.DRAFT_PREFIX}*"):  # by a run that was killed
        shutil.rmtree(left, ignore_errors=True)
    with lock, TemporaryDirectory(prefix=owned.DRAFT_PREFIX, dir=out) as draft:
        yield Path(draft)


def enter(draft: Path, record: Path, new: Records) -> None:
    """Move a draft into the folder whose `record` this is, in place of those notebooks' results.

    All is written first, and then only renamed. Meanwhile the record leaves the new notebooks out,
    so even a process that is killed here leaves no notebook half old and half new. A file that is
    in the way, and is not irvis's own, is refused before anything moves.
    """
    out = record.parent
    made = [file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file()]
    old = read(out)
    own = own_files(out)
    owned.refuse_to_overwrite(out, made, own)
    untouched = {name: old[name] for name in old.keys() - new}
    left_over = own - files(old) - {*made, *SUMMARIES}
    write(draft / "meanwhile", untouched, left_over={*own, *made} - files(untouched))
    write(draft / "after", old | new, left_over)
    (draft / "meanwhile").replace(record)
    owned.remove(out, files(old) - files(old | new))
    for name in made:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(out / name)
    (draft / "after").replace(record)
