"""The rule that irvis removes or overwrites only the files that it has recorded as its own.

An output folder records them in run.json; see `irvis.study.folder`. Any other folder that irvis
fills, such as a book, gets a hidden record with each file's checksum. There a file that someone
has edited since is theirs.
"""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from irvis.errors import InputError
from irvis.study.data_files import checksum_of_bytes

RECORD = ".irvis-files.json"
DRAFT_PREFIX = ".irvis-draft-"
Entry = tuple[str, str]  # a file's name within the folder, and its checksum


def refuse_to_overwrite(folder: Path, names: Collection[str], own: Collection[str]) -> None:
    """Raise an `InputError` if writing these names would harm a file that is not among `own`."""
    taken = {folder / name for name in names if name not in own and os.path.lexists(folder / name)}
    parents = {parent for name in names for parent in (folder / name).parents}
    taken |= {parent for parent in parents if parent.is_file()}
    if taken:
        first, *others = sorted(taken)
        more = f" (and {len(others)} more)" if others else ""
        raise InputError(
            f"{first}{more} would be overwritten, but irvis does not know it as its own. "
            "Move it away, or name another folder."
        )


def is_inside(name: str) -> bool:
    """Whether a recorded name stays within its folder."""
    return not Path(name).anchor and ".." not in Path(name).parts


def own_files(folder: Path) -> set[str]:
    """The names of the files that irvis has written into a folder, and nobody has changed."""
    _, entries = _read(folder)
    return {name for name, _ in _unchanged(folder, entries)}


def adopt(folder: Path, names: Iterable[str], maker: str) -> None:
    """Record files as irvis's own, which a release wrote that kept no such record."""
    _record(folder, maker, {(name, checksum_of_bytes(folder / name)) for name in names})


def write(folder: Path, files: Mapping[str, bytes], maker: str, keep: Collection[str] = ()) -> None:
    """Put `files`, by name, in the place of irvis's own files in a folder, but for those in `keep`.

    `maker` names the command or function that writes. It cannot replace another's files, which
    would leave a mixture or lose a result. A refusal comes before anything is changed.
    """
    earlier_maker, recorded = _read(folder)
    old = _unchanged(folder, recorded)
    own = {name for name, _ in old}
    if own and earlier_maker != maker:
        raise InputError(f"{folder} holds the results of {earlier_maker}; name another folder.")
    refuse_to_overwrite(folder, files, own)
    new = {(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    _record(folder, maker, old | new)  # so that a write that is cut short can be done again
    for name, content in files.items():
        _put_whole(folder / name, content)
    kept = {(name, checksum) for name, checksum in old if name in keep and name not in files}
    remove(folder, own - {*files, *keep})
    _record(folder, maker, kept | new)


def clear(folder: Path, maker: str, keep: Collection[str] = ()) -> None:
    """Remove the files of `maker`, but for those in `keep`, and the folder if that empties it."""
    if _read(folder)[0] == maker:
        write(folder, {}, maker, keep)
        with suppress(OSError):
            folder.rmdir()


def remove(folder: Path, names: Iterable[str]) -> None:
    """Remove some files of irvis's own, and the subfolders that this leaves empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # only an empty folder can be removed
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _unchanged(folder: Path, entries: set[Entry]) -> set[Entry]:
    """The entries whose files are still there, as they were written."""
    return {
        (name, checksum)
        for name, checksum in entries
        if (folder / name).is_file() and checksum_of_bytes(folder / name) == checksum
    }


def _put_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(content)
        draft.replace(file)


def _read(folder: Path) -> tuple[str, set[Entry]]:
    """Who wrote into a folder, and what. Both are empty if it has no record."""
    if not (folder / RECORD).is_file():
        return "", set()
    with suppress(ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        entries = {(name, checksum) for name, checksum in record["files"] if is_inside(name)}
        return record["maker"], entries
    raise InputError(f"{folder / RECORD} is damaged; name another folder.")


def _record(folder: Path, maker: str, entries: set[Entry]) -> None:
    if entries:
        record = {"maker": maker, "files": sorted(entries)}
        _put_whole(folder / RECORD, json.dumps(record).encode())
    else:
        (folder / RECORD).unlink(missing_ok=True)
