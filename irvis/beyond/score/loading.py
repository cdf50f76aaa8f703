"""From files to the data that a detector sees, with an account of how they were read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from irvis.beyond.score import command, reading
from irvis.beyond.score.columns import Columns, choose_columns
from irvis.beyond.score.messages import brief, printable
from irvis.beyond.score.table import Table


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    columns: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    categories: str | Sequence[str] = (),
    gap: str | Sequence[str] = (),
    not_gap: str | Sequence[str] = (),
) -> pd.DataFrame:
    """A file as `irvis score` reads it, ready for a detector. Arguments are the command's options.

    The index is the row number in the file, and `attrs["notes"]` says how it was read.
    """
    if decimal and decimal not in command.MARKS:
        raise ValueError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    layout = {"sheet": sheet or None, "header": header}
    layout["delimiter"] = command.character(delimiter) if delimiter else None
    layout["encoding"] = command.encoding(encoding) if encoding else None
    lists = dict(use=columns, ignore=ignore, categories=categories, gaps=gap, not_gaps=not_gap)
    given: Any = {k: [v] if v and isinstance(v, str) else list(v) for k, v in lists.items()}
    try:
        with opened(Path(path).expanduser(), layout) as table:
            chosen = choose_columns(table, decimal=command.MARKS.get(decimal or ""), **given)
    except ValueError as error:
        raise ValueError(_with_arguments(str(error))) from None
    frame = chosen.data.rename_axis("row")
    frame.attrs["notes"] = list(map(_with_arguments, notes(table, chosen)))
    return frame


def _with_arguments(advice: str) -> str:
    """Advice that names an option, followed by how to write that option in Python."""
    forms = [
        f"{option} N is {name} = N" if name == "header" else f'{option} X is {name} = "X"'
        for name in read_table.__kwdefaults__ or ()
        if (option := "--" + name.replace("_", "-")) in advice
    ]
    return f"{advice} (In Python or a notebook, {', and '.join(forms)}.)" if forms else advice


@contextmanager
def opened(path: Path, layout: dict[str, Any]) -> Iterator[Table]:
    """A file's table. Errors in reading it, or in using it, name the file."""
    if not path.exists() or path.is_dir():
        raise ValueError(printable(f"there is no file {path}"))
    try:
        yield reading.read_table(path, **layout)
    except ValueError as error:
        raise ValueError(printable(f"{path}: {error}")) from None


def notes(table: Table, columns: Columns) -> list[str]:
    """How each column was treated, and every decision made in reading the file."""
    groups: dict[str, list[str]] = {"Numbers": [], "Categories": []}
    for name, kind in columns.data.dtypes.items():
        groups["Categories" if kind == "category" else "Numbers"].append(name)
    for name, why in columns.left_out.items():
        groups.setdefault(f"Left out ({why})", []).append(name)
    lines = [f"{what}: {', '.join(map(brief, names))}." for what, names in groups.items() if names]
    return [printable(line) for line in lines + table.notes + columns.notes]
