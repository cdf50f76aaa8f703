"""Set a table beside the reference from which a detector will learn."""

from typing import Any

import pandas as pd

from irvis.beyond.score.columns import Columns, choose_columns, columns_like, find_column
from irvis.beyond.score.table import Table

FEWEST = 5  # so many new cells must be outside the reference before a column has moved on
CYCLE = 31  # a column of so few numbers may be a month or a day, which start again


def reference_columns(reference: Table, choices: dict[str, Any]) -> Columns:
    """The reference's columns, which need not include the label."""
    labelled = str(choices["label"]).casefold() in map(str.casefold, reference.text)
    return choose_columns(reference, **(choices if labelled else choices | {"label": None}))


def compared(
    table: Table, other: Table, reference: Columns, label: str | None
) -> tuple[Columns, pd.DataFrame]:
    """The table's columns and the reference's data, without the columns that have moved on."""
    if label:
        reference.left_out[find_column(label, list(table.text))] = "the label"
    # A value that never varied in the reference is worth comparing too, as a category.
    if constant := [n for n in table.text if reference.left_out.get(n) == "one value throughout"]:
        reference.data[constant] = pd.DataFrame(columns=constant, dtype="category")
        reference.data = columns_like(other, reference).data
    columns, learnt = columns_like(table, reference), reference.data
    columns.notes += [f"In the reference: {note}" for note in other.notes + reference.notes]
    moved = [name for name, old in learnt.items() if _moved(columns.data[name].dropna(), old)]
    columns.left_out |= dict.fromkeys(moved, "moved on: most cells are outside the reference")
    columns.data = columns.data.drop(columns=moved).dropna(how="all")
    if columns.data.empty:
        raise ValueError("nothing is left to compare: every column is outside the reference")
    return columns, learnt.drop(columns=moved).dropna(how="all")


def _moved(new: pd.Series, old: pd.Series) -> bool:
    if old.dtype == "category" or old.nunique() <= min(CYCLE, old.count() / FEWEST):
        outside = ~new.isin(old.dropna().unique())
    else:  # without its extremes, so that one slip in the reference cannot stretch the range
        outside = ~new.between(*old.quantile([0.01, 0.99]))
    return bool(outside.mean() > 0.5 and (outside.sum() >= FEWEST or old.nunique() == 1))
