"""An output folder: its record of what each notebook used and made, and how results get into it.

Any number of processes may use one folder. Each holds the lock only while it reads or moves files.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from irvis.errors import InputError
from irvis.study import contents, owned, provenance

FORMAT = 1  # the version of the record's layout
RUN = "run.json"  # the record
SAVED = "saved.json"  # its name where release 0.2.0 ran under plain papermill
COMBINED = ("claims.csv", "cells.csv")  # these join all notebooks' claims, and their cells
OF_JOBS = ("jobs/", "runs/")  # the subfolders in which every job keeps its files; see `jobs`
LOCK = ".irvis.lock"

#: What a notebook used and made, as parsed JSON. docs/reproduce.md lists the keys.
Record = dict[str, Any]
Records = dict[str, Record]  # by the notebook's name
Files = Mapping[str, bytes | str]  # contents by name, which is the path within the folder


def read(out: Path) -> Records:
    """Return the record of each notebook that has saved results in the folder `out`."""
    records, _ = _read_record_file(out)
    for name, record in records.items():
        if "overridden" not in record:  # as in a saved.json
            parameters = record.get("parameters", {})
            record["overridden"] = provenance.changed(contents.present_name(name), parameters, [])
    return records


def read_when_free(out: Path) -> Records:
    """Do as `read`, for a caller that has not `locked` the folder."""
    with locked(out):
        return read(out)


def require_results(out: Path) -> None:
    """Raise `InputError` unless some notebook has saved its results in `out`."""
    if not _record_file(out).exists():
        raise InputError(f"no notebook has saved its results in {out}: it has no {RUN}")


def own_files(out: Path) -> set[str]:
    """Return the names, relative to `out`, of the files that irvis has recorded as its own."""
    records, left_over = _read_record_file(out)
    combined = COMBINED if (out / RUN).exists() else ()
    return {*files(records), *left_over, *combined}


def _record_file(out: Path) -> Path:
    """Return the file that holds the folder's record, or that will."""
    has_only_saved = (out / SAVED).exists() and not (out / RUN).exists()
    return out / SAVED if has_only_saved else out / RUN


def _read_record_file(out: Path) -> tuple[Records, list[str]]:
    """Return a folder's records and its left-over files. Both are empty if it has no record."""
    file = _record_file(out)
    if not file.exists():
        return {}, []
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # Any other JSON is refused.
        content = json.loads(file.read_bytes())
        records = content["notebooks"]
        left_over = content.get("left_over", [])
        all_inside = all(owned.is_inside(name) for name in [*files(records), *left_over])
        if content["format"] == FORMAT and all_inside:
            return records, left_over
    raise InputError(f"{file} was not written by this irvis; name another output folder")


def write(file: Path, records: Records, left_over: Collection[str] = ()) -> None:
    """Write a record file. `left_over` names files that are irvis's own, but in no record."""
    content: dict[str, object] = {"format": FORMAT, "notebooks": dict(sorted(records.items()))}
    if left_over:
        content["left_over"] = sorted(left_over)
    put(file, as_json(content))


def as_json(content: object) -> str:
    """Return the text of a JSON file with this content."""
    return json.dumps(content, indent=1, ensure_ascii=False, default=repr) + "\n"


def files(records: Records) -> set[str]:
    """Return the names of all the files that these notebooks made."""
    return {name for record in records.values() for name in record["files"]}


def results(out: Path, record: Record) -> dict[str, Path]:
    """Return those of a notebook's files that hold its latest results and still exist, by name."""
    names = [name for name in record["files"] if not name.startswith((*OF_JOBS, "notebooks/"))]
    return {name: out / name for name in names if (out / name).exists()}


def replaced_by(notebooks: Collection[str], records: Records) -> Records:
    """Return the records that a run of these notebooks replaces, even under a former name."""
    running = {contents.present_name(name) for name in notebooks}
    return {name: records[name] for name in records if contents.present_name(name) in running}


def kept_beside(notebooks: Collection[str], records: Records) -> Records:
    """Return the records that a run of these notebooks leaves as they are."""
    replaced = replaced_by(notebooks, records)
    return {name: record for name, record in records.items() if name not in replaced}


def put(file: Path, content: bytes | str) -> None:
    """Write bytes, or text as UTF-8, to a file, and make its folder if need be."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        error.filename = str(file)  # Python leaves it out if the disk fills up.
        raise


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Wait until no other process uses the folder `out`, and keep them out within this block."""
    if out.is_dir() and not os.access(out, os.W_OK):  # It can be read, but takes no lock's file.
        yield
        return
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK).acquire()
    except (OSError, NotImplementedError) as error:
        raise InputError(f"cannot lock {out} ({error}); name a folder on a local disk") from None
    with lock:
        yield


def enter(out: Path, notebook: str, record: Record, new_files: Files, last: Files) -> None:
    """Give a notebook a new record and new files in the `locked` folder `out`, or change nothing.

    Its earlier files are removed, unless the new record lists them. The files in `last` arrive
    after all else, so that whoever waits for one of them finds the rest complete.

    Everything is first written into a draft, so that only renaming remains, which a full disk
    cannot stop. Meanwhile an interim record leaves the notebook out, and lists its files as left
    over. Even a process that is killed here thus leaves no notebook half old and half new.
    """
    record_file = _record_file(out)
    old = read(out)
    others = kept_beside([notebook], old)
    new = others | {notebook: record}

    own = own_files(out)
    incoming = {*new_files, *last}
    owned.refuse_to_overwrite(out, incoming, own)
    obsolete = files(old) - files(new)
    left_over = own - files(old) - set(COMBINED)

    with _draft_in(out) as draft:
        for name, content in {**new_files, **last}.items():
            put(draft / "new" / name, content)
        write(draft / "new" / RUN, new, left_over - files(new))
        write(draft / "old" / RUN, old, left_over)
        write(draft / "interim", others, (own | incoming) - files(others))
        _swap(out, draft, leaving=obsolete | incoming, arriving=[*new_files, RUN, *last])
    if record_file.name == SAVED:  # Its entries are in run.json now.
        record_file.unlink()


def _swap(out: Path, draft: Path, leaving: Collection[str], arriving: Sequence[str]) -> None:
    """Move the `leaving` files to the draft's old/, and then the `arriving` ones from its new/.

    The draft's interim record stands in until the new one arrives. A failure brings back the old.
    """
    in_the_way = sorted(name for name in leaving if (out / name).exists())
    move_away = [(out / name, draft / "old" / name) for name in in_the_way]
    move_in = [(draft / "new" / name, out / name) for name in arriving]
    (draft / "interim").replace(out / RUN)
    try:
        _rename_all(move_away + move_in)
    except BaseException:
        (draft / "old" / RUN).replace(out / RUN)
        raise


@contextmanager
def _draft_in(out: Path) -> Iterator[Path]:
    """Yield a temporary folder within `out`, after removing any that a killed process left."""
    for abandoned in out.glob(f"{owned.DRAFT_PREFIX}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with TemporaryDirectory(prefix=owned.DRAFT_PREFIX, dir=out) as draft:
        yield Path(draft)


def _rename_all(renames: Sequence[tuple[Path, Path]]) -> None:
    """Rename each source to its target. If one fails, as a file open in Excel does, undo all."""
    done = []
    try:
        for source, target in renames:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise
