"""Write an output file completely or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from irvis.errors import InputError

RANDOM_BYTES = 6  # in a draft's name, so that two commands in one folder do not collide


@contextmanager
def draft_of(
    path: Path | None, suffixes: Sequence[str], inputs: Sequence[Path]
) -> Iterator[Path | None]:
    """Yield an empty file to write to, which replaces `path` if the block ends without an error.

    The draft lies beside `path`, and has its suffix in lower case. If `path` is None, no output is
    wanted, and None is yielded.

    Enter the block before the work begins. It raises an `InputError` at once if `path` is one of
    the `inputs`, does not end in one of the `suffixes`, or cannot be written.
    """
    if path is None:
        yield None
        return
    _check_output(path, suffixes, inputs)
    target = path.resolve()  # write through a symbolic link, and do not replace the link
    random_part = os.urandom(RANDOM_BYTES).hex()
    draft = target.with_name(f".irvis-draft-{random_part}{path.suffix.lower()}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            target.open("r+b").close()  # Windows refuses this while another program holds the file
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except PermissionError:
        raise InputError(
            f"no permission to write {path}; if it is open in Excel or another program, close it"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def _check_output(path: Path, suffixes: Sequence[str], inputs: Sequence[Path]) -> None:
    """Raise an `InputError` unless `path` is a fit place for an output."""
    target = path.resolve()
    if target.exists() and any(file.exists() and target.samefile(file) for file in inputs):
        raise InputError(f"writing {path} would overwrite the input; choose another name")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must end in {' or '.join(suffixes)}")
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"cannot write {path}: it has no folder, or it is no ordinary file")
