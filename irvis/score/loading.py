"""From files to the data that a detector sees, with an account of how they were read."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from irvis.score import command, reading
from irvis.score.columns import Columns, choose_columns, columns_like
from irvis.score.messages import brief, printable
from irvis.score.table import Table

MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
FEWEST = 5  # so many new cells must be outside the reference before a column has moved on
CYCLE = 31  # a column of so few numbers may be a month or a day, which start again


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
    if decimal and decimal not in MARKS:
        raise ValueError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    layout = {"sheet": sheet or None, "header": header}
    layout["delimiter"] = command.character(delimiter) if delimiter else None
    layout["encoding"] = command.encoding(encoding) if encoding else None
    lists = dict(use=columns, ignore=ignore, categories=categories, gaps=gap, not_gaps=not_gap)
    lists = {k: [v] if v and isinstance(v, str) else list(v) for k, v in lists.items()}
    try:
        table, chosen = load(Path(path).expanduser(), layout, {**lists, "decimal": decimal})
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


def load(
    path: Path, layout: dict[str, Any], choices: dict[str, Any], like: Columns | None = None
) -> tuple[Table, Columns]:
    """A file's table and its columns, which may have to be `like` those of a reference."""
    if not path.exists() or path.is_dir():
        raise ValueError(printable(f"there is no file {path}"))
    try:
        table = reading.read_table(path, **layout)
        if like:
            return table, columns_like(table, like)
        return table, choose_columns(table, **choices | {"decimal": MARKS.get(choices["decimal"])})
    except ValueError as error:
        raise ValueError(printable(f"{path}: {error}")) from None


def leave_out_moved(columns: Columns, reference: pd.DataFrame) -> pd.DataFrame:
    """Leave out the columns that have moved on, and return the reference without them."""
    moved = [name for name, old in reference.items() if _moved(columns.data[name].dropna(), old)]
    columns.left_out |= dict.fromkeys(moved, "moved on: most cells are outside the reference")
    columns.data = columns.data.drop(columns=moved).dropna(how="all")
    if columns.data.empty:
        raise ValueError("nothing is left to compare: every column is outside the reference")
    return reference[list(columns.data)].dropna(how="all")


def _moved(new: pd.Series, old: pd.Series) -> bool:
    if old.dtype == "category" or old.nunique() <= min(CYCLE, old.count() / FEWEST):
        outside = ~new.isin(old.dropna().unique())
    else:  # without its extremes, so that one slip in the reference cannot stretch the range
        outside = ~new.between(*old.quantile([0.01, 0.99]))
    return bool(outside.sum() >= FEWEST and outside.mean() > 0.5)


def notes(table: Table, columns: Columns) -> list[str]:
    """How each column was treated, and every decision made in reading the file."""
    groups: dict[str, list[str]] = {"Numbers": [], "Categories": []}
    for name, kind in columns.data.dtypes.items():
        groups["Categories" if kind == "category" else "Numbers"].append(name)
    for name, why in columns.left_out.items():
        groups.setdefault(f"Left out ({why})", []).append(name)
    lines = [f"{what}: {', '.join(map(brief, names))}." for what, names in groups.items() if names]
    return [printable(line) for line in lines + table.notes + columns.notes]
