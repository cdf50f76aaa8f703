"""A table of numbers, dates, text and booleans as one float array, with NaN for a gap."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import check_array

UNSEEN = -1.0  # the code of a level that the training table did not hold
MOST_CODES = 20  # text with more different numbers than this is a measurement, not a set of codes
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
MOMENTS = {"datetime64", "datetime", "date"}
DURATIONS = {"timedelta64", "timedelta"}
LEVELS = {"string", "bytes", "boolean", "categorical"}


def as_frame(X: Any) -> pd.DataFrame:
    """Any two-dimensional input as a DataFrame, without copying or converting its values."""
    if isinstance(X, pd.DataFrame):
        if 0 in X.shape:
            raise ValueError(f"The table is empty: {X.shape[0]} rows, {X.shape[1]} columns.")
        return X
    if isinstance(X, list | tuple):  # NumPy would turn the numbers of a mixed row into text
        X = np.array(X, dtype=object)
    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)


def levels_of(column: pd.Series) -> pd.Index | None:
    """The levels of a column that is compared by equality; None for one that is measured."""
    if column.isna().all():
        return pd.Index([], dtype=object)  # so that new rows may hold anything here
    kind = types.infer_dtype(column.dropna() if column.dtype == object else column)
    if kind not in LEVELS:
        return None
    if kind == "string":
        _refuse_spoiled_numbers(column.dropna())
    return pd.Index(column.dropna().unique(), dtype=object)


def _refuse_spoiled_numbers(cells: pd.Series) -> None:
    """One stray word makes `read_csv` keep a whole column of numbers as text."""
    codes, levels = pd.factorize(cells)
    is_number = np.asarray(pd.to_numeric(levels.astype(object), errors="coerce").notna())
    if is_number.sum() > MOST_CODES and 0.8 < is_number[codes].mean() < 1:
        _refuse_non_numbers(cells[~is_number[codes]])


def encode(frame: pd.DataFrame, levels: list[pd.Index | None]) -> np.ndarray:
    """Numbers as they are, times in seconds, and each level as its place in `levels`."""
    values = np.empty(frame.shape, order="F")
    for j, known in enumerate(levels):
        column = frame.iloc[:, j]
        values[:, j] = _numbers(column) if known is None else _codes(column, known)
    return values


def _codes(column: pd.Series, known: pd.Index) -> np.ndarray:
    codes, found = pd.factorize(column)
    places = known.get_indexer(pd.Index(found, dtype=object))
    return np.append(np.where(places < 0, UNSEEN, places), np.nan)[codes]


def _numbers(column: pd.Series) -> np.ndarray:
    observed = column.notna().to_numpy()
    cells = column if observed.all() else column[observed]
    if cells.dtype == "category":
        cells = cells.astype(object)
    kind = types.infer_dtype(cells)
    if kind in MOMENTS:
        cells = pd.to_datetime(cells, utc=True).dt.as_unit("us").astype("int64") / 1e6
    elif isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.astype("int64")
    elif kind in DURATIONS:
        cells = pd.to_timedelta(cells).dt.total_seconds()
    elif kind == "complex":
        raise ValueError(f"Complex data not supported: see column {column.name!r}.")
    elif kind not in NUMBERS:
        _refuse_non_numbers(cells)
    numbers = np.full(len(column), np.nan)
    numbers[observed] = cells.to_numpy(dtype=float)
    if np.isinf(numbers).any():
        row = column.index[np.isinf(numbers).argmax()]
        raise ValueError(f"Column {column.name!r} holds infinity in row {row}.")
    return numbers


def _refuse_non_numbers(cells: pd.Series) -> None:
    for row, cell in cells.items():
        place = f"Column {cells.name!r} holds {cell!r} in row {row}"
        if isinstance(cell, str):
            raise ValueError(
                f"{place}, where a number is expected. Mend the cell, or fit with the column "
                "as a category."
            )
        if not isinstance(cell, Number | np.bool_):
            raise TypeError(f"{place}: the argument must be a string, a date or a real number.")
