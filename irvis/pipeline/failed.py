"""The subfolder `failed/` of an output folder, which holds each notebook that failed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from irvis.study import owned

MAKER = "irvis reproduce"  # the name under which `owned` records these files


class NotebookError(Exception):
    """A notebook failed.

    Its `args` are the notebook's name, the cause, and the bytes of the notebook as far as it ran.
    They pass from the worker process to the pipeline when the error is pickled.
    """


@contextmanager
def kept_in(out: Path) -> Iterator[None]:
    """Catch a `NotebookError` in this block, save its notebook, and raise an error naming it."""
    try:
        yield
    except NotebookError as error:
        notebook, cause, content = error.args
        file = _save(out / "failed", notebook, content)
        raise ChildProcessError(f"{notebook} failed: {cause}\nSee {file}") from None


def _save(folder: Path, notebook: str, content: bytes) -> Path:
    """Save a failed notebook and return its path. If a user's file has its name, take another."""
    own_files = owned.own_files(folder)
    name = f"{notebook}.ipynb"
    while name not in own_files and os.path.lexists(folder / name):
        name = name.removesuffix(".ipynb") + ".again.ipynb"
    owned.write(folder, {name: content}, MAKER, keep=own_files)
    return folder / name


def forget(out: Path, succeeded: Iterable[str]) -> None:
    """Remove the failed copies of the notebooks that have since succeeded."""
    prefixes = tuple(f"{notebook}." for notebook in succeeded)
    others = [name for name in owned.own_files(out / "failed") if not name.startswith(prefixes)]
    owned.clear(out / "failed", MAKER, keep=others)
