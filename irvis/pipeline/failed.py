"""The folder `failed/` of an output folder: each notebook that failed, with its traceback."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from irvis.study import owned

MAKER = "irvis reproduce"


class NotebookError(Exception):
    """A notebook failed. The `args` are its name, the cause, and its file as far as it ran."""


def keep(out: Path, notebook: str, content: bytes) -> Path:
    """Save a failed notebook, and return its path. A file that is someone else's keeps its name."""
    place = out / "failed"
    own = owned.own_files(place)
    name = f"{notebook}.ipynb"
    while name not in own and os.path.lexists(place / name):
        name = name.removesuffix(".ipynb") + ".again.ipynb"
    owned.write(place, {name: content}, MAKER, keep=own)
    return place / name


@contextmanager
def kept_in(out: Path) -> Iterator[None]:
    """Save the notebook of a `NotebookError`, and raise an error that points to it."""
    try:
        yield
    except NotebookError as error:
        notebook, cause, content = error.args
        file = keep(out, notebook, content)
        raise ChildProcessError(f"{notebook} failed: {cause}\nSee {file}") from None


def forget(out: Path, succeeded: Iterable[str]) -> None:
    """Remove the failed copies of notebooks that have now succeeded."""
    prefixes = tuple(f"{notebook}." for notebook in succeeded)
    others = [name for name in owned.own_files(out / "failed") if not name.startswith(prefixes)]
    owned.clear(out / "failed", MAKER, keep=others)
