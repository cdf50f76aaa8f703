"""Keep the user's files safe: the input is never overwritten, and no file is left half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path


def check_targets(source: Path, targets: dict[str, Path]) -> None:
    """Refuse, before any work, outputs that cannot be written or would destroy something."""
    for (first, one), (second, other) in combinations({"the input": source, **targets}.items(), 2):
        linked = one.exists() and other.exists() and one.samefile(other)
        if linked or _real(one) == _real(other):
            raise ValueError(f"{second} would overwrite {first}, {other}; choose another name")
    for option, path in targets.items():
        real = _real(path)
        if not real.parent.is_dir():
            raise ValueError(f"{option}: there is no folder {real.parent}")
        if real.exists() and not real.is_file():
            raise ValueError(f"{option}: {path} is not a file")
        if not all(os.access(place, os.W_OK) for place in (real.parent, real) if place.exists()):
            raise ValueError(f"{option}: no permission to write {path}")
        if real.exists():
            with _unlocked(path):
                real.open("r+b").close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole."""
    path = _real(path)
    draft = path.with_name(f".irvis-{os.urandom(6).hex()}.part")
    try:
        draft.touch(exist_ok=False)
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        with _unlocked(path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _unlocked(path: Path) -> Iterator[None]:
    """Windows refuses to write or replace a file that another program holds open."""
    try:
        yield
    except PermissionError:
        raise ValueError(
            f"cannot write {path}; if it is open in Excel or another program, close it"
        ) from None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
