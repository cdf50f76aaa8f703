"""Check that new rows hold the same kinds of levels and times as the training table."""

from collections.abc import Iterable

import pandas as pd

from irvis.encoding import Column, kind_of, known_cells
from irvis.errors import InputError


def check_kinds(frame: pd.DataFrame, columns: list[Column]) -> None:
    """Refuse new rows in which a column has another type than it had in training (`columns`).

    For example, grades may be read as text from one file and as integers from the next. Every
    grade would then pass for an unseen level, and every row for an outlier.
    """
    for column, (name, cells) in zip(columns, frame.items(), strict=True):
        if column.kind == "numbers":  # these are checked when they are read
            continue
        if column.levels == {}:  # it was empty in training, so it may hold anything
            continue

        known = known_cells(cells)
        if column.levels is None:  # dates, durations or periods
            expected = {column.kind}
            found = _kinds_among(known.iloc[:1])
        else:
            expected = _kinds_among(column.levels)
            unseen_levels = set(known.unique()).difference(column.levels)
            found = _kinds_among(unseen_levels)

        unexpected = found - expected
        if unexpected:
            raise InputError(
                f"Column {name!r} holds {min(unexpected)}, but at fit it held "
                f"{' or '.join(sorted(expected))}. Read it with the same type both times."
            )


def _kinds_among(cells: Iterable[object]) -> set[str]:
    """Return the kinds of these cells, such as {"numbers", "text"}, from one cell of each type."""
    example_by_type = {type(cell): cell for cell in cells}
    return {kind_of(pd.Series([cell])) for cell in example_by_type.values()}
