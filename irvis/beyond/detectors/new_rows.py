"""New rows must hold the kinds of levels and times that the training table held."""

from collections.abc import Iterable

import pandas as pd

from irvis.encoding import Column, filled_cells, kind_of
from irvis.errors import InputError


def check_kinds(frame: pd.DataFrame, columns: list[Column]) -> None:
    """Refuse a column that was read with another type: all its cells would look new."""
    for column, (name, cells) in zip(columns, frame.items(), strict=True):
        if column.kind == "numbers" or column.levels == {}:
            continue
        found, levels = filled_cells(cells), column.levels or {}
        new = set(found.unique()).difference(levels) if levels else found[:1]
        before = _kinds(levels) or {column.kind}
        if other := _kinds(new) - before:
            raise InputError(
                f"Column {name!r} holds {min(other)}, but at fit it held "
                f"{' or '.join(sorted(before))}. Read it with the same type both times."
            )


def _kinds(cells: Iterable) -> set[str]:
    one_of_each = {type(cell): cell for cell in cells}.values()
    return {kind_of(pd.Series([cell])) for cell in one_of_each}
