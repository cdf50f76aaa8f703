"""What the outlier factor asks of a table and of its parameters."""

from numbers import Real

import numpy as np
import pandas as pd

from irvis.encoding import PAPERS_MISSING_MARK, learn_encoding, spells_number
from irvis.errors import InputError

# Equation 18 leaves out a granule's own column and one more, and needs a third to describe it.
MIN_COLUMNS = 3
# What pandas' `infer_dtype` calls a column that may hold text. No other is searched for stars.
TYPES_WITH_TEXT = ("string", "mixed", "mixed-integer", "categorical")


def check_between_0_and_1(name: str, value: object) -> None:
    """Raise an InputError that names the parameter, unless its value is a number in [0, 1]."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number between 0 and 1, not {value!r}")


def numeric_values(frame: pd.DataFrame) -> np.ndarray:
    """Return the cells as floats in the frame's shape, with NaN for a missing value or a star.

    Raise an InputError if there are too few columns, or if one holds anything but finite numbers,
    or holds no value at all.
    """
    if frame.shape[1] < MIN_COLUMNS:
        raise InputError(
            f"the outlier factor needs at least three columns, and the table has {frame.shape[1]}"
        )
    _, values = learn_encoding(_without_stars(frame), numbers_only=True)
    all_missing = frame.columns[np.isnan(values).all(axis=0)].tolist()
    if all_missing:
        raise InputError(f"column {all_missing[0]!r} is all missing, so its distance is undefined")
    return values


def _without_stars(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a table that is typed as in the paper with NaN for each star, and any other as it is.

    A star makes `pd.read_csv` and `np.array` turn the numbers beside it into text, so those are
    read as numbers again.
    """
    text_columns = {}
    for position, (_, column) in enumerate(frame.items()):
        if pd.api.types.infer_dtype(column) in TYPES_WITH_TEXT:
            text_columns[position] = column.astype(object)
    if not any(column.map(_is_star).any() for column in text_columns.values()):
        return frame
    frame = frame.copy()
    for position, column in text_columns.items():
        frame.isetitem(position, column.map(_read_cell, na_action="ignore"))
    return frame


def _is_star(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip() == PAPERS_MISSING_MARK


def _read_cell(cell: object) -> object:
    """Return NaN for a star, the number that a text spells, or else the cell as it is."""
    if _is_star(cell):
        return np.nan
    if isinstance(cell, str) and spells_number(cell):
        return float(cell)
    return cell
