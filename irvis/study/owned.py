"""The rule that irvis removes or overwrites only the files that it has recorded as its own.

An output folder records them in run.json; see `irvis.study.folder`. Any other folder that irvis
fills, such as a book, gets a hidden record with each file's checksum. A file there that someone has
edited since is theirs. Throughout, a file's *name* is its path relative to the folder.
"""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from irvis.errors import InputError
from irvis.study.data_files import checksum_of_bytes

RECORD = ".irvis-files.json"
DRAFT_PREFIX = ".irvis-draft-"  # of a temporary folder, whose files are then renamed into place


class _File(NamedTuple):
    """A file as irvis wrote it."""

    name: str
    checksum: str


class _Record(NamedTuple):
    """The contents of a folder's hidden record."""

    maker: str  # the command or function that wrote the files
    files: set[_File]


def write(folder: Path, files: Mapping[str, bytes], maker: str, keep: Collection[str] = ()) -> None:
    """Write `files`, {name: content}, and remove irvis's other files but for those to `keep`.

    `maker` names the command or function that writes. It may not replace another maker's files,
    which would lose a result or leave a mixture. Any refusal comes before anything is changed.
    """
    record = _read_record(folder)
    old = _unedited(folder, record.files)
    old_names = {file.name for file in old}
    if old and record.maker != maker:
        raise InputError(f"{folder} holds the results of {record.maker}; name another folder.")
    refuse_to_overwrite(folder, files, old_names)

    new = {_File(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # Both versions of each file count as ours meanwhile, so that an interrupted call can be redone.
    _write_record(folder, maker, old | new)
    for name, content in files.items():
        _write_atomically(folder / name, content)
    remove(folder, old_names - {*files, *keep})
    kept = {file for file in old if file.name in keep and file.name not in files}
    _write_record(folder, maker, kept | new)


def clear(folder: Path, maker: str, keep: Collection[str] = ()) -> None:
    """Remove the files of `maker`, but for those to `keep`, and the folder if that empties it."""
    if _read_record(folder).maker == maker:
        write(folder, {}, maker, keep)
        with suppress(OSError):  # Only an empty folder can be removed.
            folder.rmdir()


def own_files(folder: Path) -> set[str]:
    """Return the names of the files that irvis has written into a folder, and nobody has edited."""
    return {file.name for file in _unedited(folder, _read_record(folder).files)}


def adopt(folder: Path, names: Iterable[str], maker: str) -> None:
    """Record existing files as irvis's own. It is for those of a release that kept no record."""
    _write_record(folder, maker, {_File(name, checksum_of_bytes(folder / name)) for name in names})


def refuse_to_overwrite(folder: Path, names: Collection[str], own: Collection[str]) -> None:
    """Raise `InputError` if writing files of these names would harm one that is not among `own`.

    A file is also in the way if it stands where a subfolder is needed.
    """
    in_the_way = set()
    for name in names:
        path = folder / name
        if name not in own and os.path.lexists(path):  # `lexists` also sees a broken link.
            in_the_way.add(path)
    subfolders = {parent for name in names for parent in (folder / name).parents}
    in_the_way |= {path for path in subfolders if path.is_file()}
    if in_the_way:
        first, *others = sorted(in_the_way)
        more = f" (and {len(others)} more)" if others else ""
        raise InputError(
            f"{first}{more} would be overwritten, but irvis does not know it as its own. "
            "Move it away, or name another folder."
        )


def remove(folder: Path, names: Iterable[str]) -> None:
    """Remove the named files, which must be irvis's own, and the subfolders that this empties."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        subfolders = Path(name).parents[:-1]  # The last parent is ".", the folder itself.
        with suppress(OSError):  # Only an empty folder can be removed.
            for subfolder in subfolders:
                (folder / subfolder).rmdir()


def is_inside(name: str) -> bool:
    """Return whether a recorded name stays within its folder: it is relative, and has no ".."."""
    return not Path(name).anchor and ".." not in Path(name).parts


def _unedited(folder: Path, files: set[_File]) -> set[_File]:
    """Return those of the files that are still there, as they were written."""
    existing = [file for file in files if (folder / file.name).is_file()]
    return {file for file in existing if checksum_of_bytes(folder / file.name) == file.checksum}


def _write_atomically(file: Path, content: bytes) -> None:
    """Write a file under another name and then rename it, so that it is never half written."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(content)
        draft.replace(file)


def _read_record(folder: Path) -> _Record:
    """Return a folder's record, or an empty one if it has none."""
    if not (folder / RECORD).is_file():
        return _Record(maker="", files=set())
    try:
        content = json.loads((folder / RECORD).read_bytes())
        files = {_File(name, checksum) for name, checksum in content["files"] if is_inside(name)}
        return _Record(content["maker"], files)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / RECORD} is damaged; name another folder.") from None


def _write_record(folder: Path, maker: str, files: set[_File]) -> None:
    """Write a folder's record, or remove it if there are no files to list."""
    if files:
        content = {"maker": maker, "files": sorted(files)}
        _write_atomically(folder / RECORD, json.dumps(content).encode())
    else:
        (folder / RECORD).unlink(missing_ok=True)
