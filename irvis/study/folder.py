"""An output folder: its record of what each notebook used and made, and how results get into it.

Results are never written straight into the folder. A writer takes three steps:

1. `locked_with_draft` keeps other writers out, and gives it an empty draft folder.
2. It writes its files into the draft.
3. `move_in` renames them into the output folder, and updates the record.
"""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from irvis.errors import InputError
from irvis.study import contents, owned

FORMAT = 1  # the version of the record's layout
RUN = "run.json"  # the record in a folder that `irvis reproduce` made
SAVED = "saved.json"  # the record in a folder that notebooks saved into by themselves
SUMMARIES = ("claims.csv", "cells.csv")  # every run writes these beside run.json
LOCK = ".irvis.lock"
#: While its notebooks run, the pipeline keeps this file in their output folder. It maps each data
#: set that could not be downloaded to the reason, so that no notebook waits for it again.
FAILED_DOWNLOADS = "failed-downloads.json"

#: Each notebook's record by name, as parsed JSON. docs/reproduce.md lists a record's keys.
Records = dict[str, dict[str, Any]]


def read(out: Path) -> Records:
    """Return the record of each notebook that has saved results in the folder `out`."""
    records, _ = _read_record_file(out)
    return records


def own_files(out: Path) -> set[str]:
    """Return the names, relative to `out`, of the files that irvis has recorded as its own."""
    records, left_over = _read_record_file(out)
    summaries = SUMMARIES if (out / RUN).exists() else ()
    return {*files(records), *left_over, *summaries}


def _read_record_file(out: Path) -> tuple[Records, list[str]]:
    """Return a folder's records and its left-over files. Both are empty if it has no record."""
    file = out / RUN if (out / RUN).exists() else out / SAVED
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
    """Write a record file. `left_over` names files that are irvis's own, but are no results."""
    content: dict[str, object] = {"format": FORMAT, "notebooks": dict(sorted(records.items()))}
    if left_over:
        content["left_over"] = sorted(left_over)
    put(file, json.dumps(content, indent=1, ensure_ascii=False, default=repr) + "\n")


def files(records: Records) -> set[str]:
    """Return the names of all the files that these notebooks made."""
    return {name for record in records.values() for name in record["files"]}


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
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def failed_downloads(out: Path | None) -> dict[str, str]:
    """Return the contents of the file `FAILED_DOWNLOADS` in `out`, or {} if there is none."""
    if out is None or not (out / FAILED_DOWNLOADS).exists():
        return {}
    return json.loads((out / FAILED_DOWNLOADS).read_bytes())


@contextmanager
def locked_with_draft(out: Path, wait: bool) -> Iterator[Path]:
    """Lock `out` against other writers, and yield an empty draft folder that is deleted afterwards.

    If another writer has the lock, this waits for it or, without `wait`, raises `InputError`.
    The draft lies inside `out`, so that its files can be moved by renaming them.
    """
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK).acquire(blocking=wait)
    except Timeout:
        raise InputError(f"another run is writing to {out}; wait, or name another folder") from None
    except (OSError, NotImplementedError) as error:
        raise InputError(f"cannot lock {out} ({error}); name a folder on a local disk") from None
    for abandoned_draft in out.glob(f"{owned.DRAFT_PREFIX}*"):  # of a run that was killed
        shutil.rmtree(abandoned_draft, ignore_errors=True)
    with lock, TemporaryDirectory(prefix=owned.DRAFT_PREFIX, dir=out) as draft:
        yield Path(draft)


def move_in(draft: Path, record_file: Path, new: Records) -> None:
    """Move a draft's files into the folder of `record_file`, as the results of the `new` notebooks.

    Those notebooks' earlier files are removed. A file that is in the way, and is not irvis's own,
    is refused before anything moves.

    Everything is written first, so that only renaming remains, which a full disk cannot stop.
    During the renaming an interim record leaves the new notebooks out, and lists their files as
    left over. Even a process that is killed here thus leaves no notebook half old and half new.
    """
    out = record_file.parent
    incoming = [file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file()]
    old = read(out)
    recorded = own_files(out)
    owned.refuse_to_overwrite(out, incoming, recorded)

    untouched = kept_beside(new, old)
    interim_record = draft / "interim-record"
    write(interim_record, untouched, left_over={*recorded, *incoming} - files(untouched))
    final_record = draft / "final-record"
    write(final_record, untouched | new, left_over=recorded - files(old) - {*incoming, *SUMMARIES})

    interim_record.replace(record_file)
    owned.remove(out, files(old) - files(untouched | new))
    for name in incoming:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(out / name)
    final_record.replace(record_file)
