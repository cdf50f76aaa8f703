"""Read the table of an `IRVIS`: check it, and put it in the form that `Definitions` takes."""

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction

import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding import as_frame
from irvis.errors import InputError
from irvis.factor.checks import numeric_values
from irvis.factor.definitions import Values

# Finding all factors with sets takes time and memory that grow as the square of the number of
# cells, and faster still with the columns. At these limits it takes some seconds.
MAX_CELLS = 3000
MAX_COLUMNS = 30


def read_small_table(table: ArrayLike | pd.DataFrame | Mapping) -> pd.DataFrame:
    """Return a copy of the table as floats with NaN for a missing value, under its own labels.

    Raise an InputError if it is too large, if its labels are not unique, or if the outlier factor
    is not defined for its cells.
    """
    frame = as_frame(table)
    _check_size(frame)
    _check_labels(frame.index, "row")
    _check_labels(frame.columns, "column")
    return pd.DataFrame(numeric_values(frame), frame.index, frame.columns, copy=True)


def exact_values(table: pd.DataFrame) -> Values:
    """Return the cells of a table that `read_small_table` gave, as `Definitions` takes them."""
    return {a: _in_whole_units(column) for a, column in table.items()}


def _in_whole_units(column: pd.Series) -> dict[Hashable, int | None]:
    """Return a column's cells by label, in a unit that makes them whole, and None where missing.

    A distance does not depend on the unit, and whole numbers subtract without rounding. As floats,
    1000000.3 − 1000000.1 is not quite 0.2, which could put two rows on the wrong side of λ.

    >>> _in_whole_units(pd.Series({"o1": 23.6, "o2": None, "o3": 15.5}))
    {'o1': 236, 'o2': None, 'o3': 155}
    """
    decimals = {o: Fraction(str(x)) for o, x in column.dropna().items()}
    units_per_one = math.lcm(*(x.denominator for x in decimals.values()))
    return {o: int(decimals[o] * units_per_one) if o in decimals else None for o in column.index}


def _check_size(frame: pd.DataFrame) -> None:
    rows, columns = frame.shape
    if frame.size > MAX_CELLS or columns > MAX_COLUMNS:
        raise InputError(
            f"IRVIS works with sets, so it takes at most {MAX_CELLS:,} cells in at most "
            f"{MAX_COLUMNS} columns, and this table is {rows:,} × {columns:,}. "
            "irvis.outlier_factor gives the same factors for large tables."
        )


def _check_labels(labels: pd.Index, kind: str) -> None:
    """Refuse row or column labels that cannot serve as the members of a set."""
    if labels.to_frame().isna().any(axis=None):
        raise InputError(f"a {kind} has no label; each {kind} needs a label of its own")
    repeated = labels[labels.duplicated()].tolist()
    if repeated:
        raise InputError(
            f"the {kind} label {repeated[0]!r} is repeated; each {kind} needs a label of its own"
        )
