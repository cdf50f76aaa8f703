"""The one converter from a user's table to floats, with NaN for a gap and a code for a level."""

from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from irvis.errors import InputError
from irvis.rounding import Rounding

UNSEEN = -1.0  # the code of a level that the training table did not hold
MOST_CODES = 20  # text with more different numbers than this is a measurement, not a set of codes
KINDS = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "numbers"),
    **dict.fromkeys(["datetime64", "datetime", "date"], "dates"),
    **dict.fromkeys(["timedelta64", "timedelta"], "durations"),
    **{"boolean": "numbers", "string": "text", "bytes": "bytes", "period": "periods"},
}
LONG = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}  # exact beside a gap


class CellError(InputError, TypeError):
    """A cell of the wrong type. scikit-learn's checks expect a TypeError for it."""


def as_frame(X: Any) -> pd.DataFrame:
    """A pandas, polars, Arrow or NumPy table, or a list of rows, with its names, types and gaps."""
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "to_pandas"):
        X = X.to_pandas(types_mapper=LONG.get)
    elif isinstance(X, pd.Series):
        raise InputError("X must be a table with rows and columns. Use X.to_frame() for one.")
    elif isinstance(X, list | tuple):  # as objects, or the numbers of a mixed row would become text
        X = np.ma.array(X, dtype=object)
    if isinstance(X, np.ndarray) and (X.dtype.names or np.ma.is_masked(X)):
        gaps = pd.DataFrame(np.ma.getmaskarray(X))
        X = pd.DataFrame(np.asarray(X)).convert_dtypes().mask(gaps)
    elif not isinstance(X, pd.DataFrame):
        from sklearn.utils import check_array  # here, since most callers need no scikit-learn

        cells = np.asarray(X) if isinstance(X, np.ndarray) else X  # np.matrix too
        X = pd.DataFrame(check_array(cells, dtype=None, ensure_all_finite=False), copy=False)
    if 0 in X.shape:
        raise InputError(f"The table is empty: {X.shape[0]} rows, {X.shape[1]} columns.")
    return X


@dataclass
class Column:
    """What a column meant in training."""

    kind: str  # "levels", "numbers", "dates", "durations", ...
    levels: dict[Any, int] | None = None
    origin: int = 0  # subtracted exactly, where a float could not hold every digit
    rounding: Rounding | None = None


@dataclass
class Encoding:
    """Reads new rows as the training table was read."""

    names: pd.Index | None  # None if the training table had none
    columns: list[Column]

    @property
    def is_categorical(self) -> np.ndarray:
        return np.array([column.levels is not None for column in self.columns])

    def check_order(self, X: Any) -> None:
        """Refuse a DataFrame with the training table's column names in another order.

        scikit-learn checks only names that are text. An array has no names, and goes by position.
        """
        if self.names is None or not isinstance(X, pd.DataFrame):
            return
        if not X.columns.equals(self.names) and set(X.columns) == set(self.names):
            raise InputError(f"The columns must be in the order of fit: {list(self.names)}.")

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        """The cells as floats, not to be written to."""
        return _cleaned(floats(frame, self.columns), self.columns)


def learn(
    frame: pd.DataFrame, numbers_only: bool = False, *, named: bool = True
) -> tuple[Encoding, np.ndarray]:
    """The meaning of each column, and the cells as floats, not to be written to.

    Text, categories and booleans are levels, and times are seconds. With `numbers_only`,
    booleans are 0 and 1, and a column of anything else but numbers is refused. `named` is false
    if the frame was made from an array, so that its column labels are only positions.
    """
    columns = [_meaning(column, numbers_only) for _, column in frame.items()]
    values = floats(frame, columns)
    for column, cells in zip(columns, values.T, strict=True):
        if column.kind == "numbers":
            column.rounding = Rounding(cells)
    names = frame.columns if named else None
    return Encoding(names, columns), _cleaned(values, columns)


def _cleaned(values: np.ndarray, columns: list[Column]) -> np.ndarray:
    """The values without their rounding. They are copied only if some value recurs."""
    for j, column in enumerate(columns):
        if column.rounding and len(column.rounding.meant):
            values = np.require(values, requirements="W")
            values[:, j] = column.rounding(values[:, j])
    return values


def floats(frame: pd.DataFrame, columns: list[Column]) -> np.ndarray:
    """Each column read in its given meaning. A float64 array is not copied."""
    plain = all(column.kind == "numbers" and not column.origin for column in columns)
    if plain and (frame.dtypes == np.float64).all():
        values = frame.to_numpy().view()
        values.flags.writeable = False  # it may be the user's own memory
    else:
        values = np.full(frame.shape, np.nan, order="F")
        for j, (column, (_, cells)) in enumerate(zip(columns, frame.items(), strict=True)):
            if (known := cells.notna().to_numpy()).any():
                read = _measures if column.levels is None else _codes
                values[known, j] = read(filled_cells(cells), column)
    for i, j in np.argwhere(np.isinf(values)):
        name = frame.columns.tolist()[j]
        raise InputError(f"Column {name!r} holds infinity in row {frame.index[i]}. A gap is NaN.")
    return values


def is_single(dtype: Any) -> bool:
    return str(dtype).lower() in ("float32", "float[pyarrow]")


def filled_cells(column: pd.Series) -> pd.Series:
    """The cells that are not gaps, out of any sparse or dictionary wrapping."""
    dtype = column.dtype
    if isinstance(dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    elif isinstance(dtype, pd.ArrowDtype) and pa.types.is_dictionary(dtype.pyarrow_dtype):
        column = column.astype(object).astype("category")
    return column.dropna()


def kind_of(cells: pd.Series) -> str:
    """What these cells hold, none of them a gap."""
    kind = KINDS.get(types.infer_dtype(cells), "numbers")
    if kind == "periods":
        return f"periods of {cells.iloc[0].freqstr}"
    return "dates with a time zone" if getattr(cells.iloc[0], "tzinfo", None) else kind


def _meaning(column: pd.Series, numbers_only: bool) -> Column:
    if column.dtype == np.float64 and numbers_only:
        return Column("numbers")
    cells = filled_cells(column)
    if cells.empty:  # as levels, so that new rows may hold anything here
        return Column("numbers") if numbers_only else Column("levels", {})
    found = types.infer_dtype(cells)
    if not numbers_only and found in ("string", "bytes", "boolean", "categorical"):
        if found == "string":
            _refuse_numbers_as_text(cells)
        levels = [False, True] if found == "boolean" else list(cells.unique())
        levels.sort(key=lambda level: (0, level) if isinstance(level, Number) else (1, str(level)))
        return Column("levels", {level: code for code, level in enumerate(levels)})
    kind = "numbers" if numbers_only else kind_of(cells)
    if kind.startswith(("dates", "durations")):
        return Column(kind, origin=int(np.median(_seconds(cells, kind)[0])))
    if found in ("integer", "decimal"):
        middle = np.median(cells.to_numpy(float))
        return Column(kind, origin=int(middle) if 2**52 <= abs(middle) < np.inf else 0)
    return Column(kind)


def _refuse_numbers_as_text(cells: pd.Series) -> None:
    """Measurements kept as text would pass for levels, each as rare as the next."""
    codes, levels = pd.factorize(cells.astype(object))
    numbers = np.asarray(pd.to_numeric(levels, errors="coerce"), float)
    is_number = np.isfinite(numbers)
    most = min(len(cells) / 2, MOST_CODES) if (numbers[is_number] % 1).any() else MOST_CODES
    padded = levels.str.match(r"0[0-9]+$").any()  # as only codes are
    if is_number.sum() > max(most, 5) and not padded and is_number[codes].mean() > 0.8:
        _refuse_non_numbers(cells[~is_number[codes]])
        raise InputError(
            f"Column {cells.name!r} holds numbers as text. Convert it with pd.to_numeric to "
            "measure them, or with astype('category') if they are codes."
        )


def _codes(cells: pd.Series, column: Column) -> np.ndarray:
    codes, found = pd.factorize(cells)
    return np.array([(column.levels or {}).get(level, UNSEEN) for level in found], float)[codes]


def _measures(cells: pd.Series, column: Column) -> np.ndarray:
    if cells.dtype == "category":
        cells = cells.astype(object)
    if column.kind != "numbers":
        if column.kind.startswith("periods"):
            return pd.PeriodIndex(cells).asi8
        seconds, fraction = _seconds(cells, column.kind)
        return seconds - column.origin + fraction
    if cells.dtype.kind not in "biuf" and KINDS.get(types.infer_dtype(cells)) != "numbers":
        _refuse_non_numbers(cells)
    if is_single(cells.dtype):  # as the shortest decimal, so that float32's 0.1 is 0.1
        cells = pa.array(cells).cast(pa.string()).cast(pa.float64()).to_pandas()
    if column.origin:  # as Python's numbers, which neither overflow nor round
        cells = cells.astype(object) - column.origin
    return cells.to_numpy(dtype=float)


def _seconds(cells: pd.Series, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Whole seconds, and the fraction of one that is left."""
    if kind == "durations":
        times = pd.TimedeltaIndex(cells.to_numpy())
    else:
        times = pd.DatetimeIndex(pd.to_datetime(cells, utc=True))
    ticks = np.timedelta64(1, "s") // np.timedelta64(1, times.unit)
    seconds, rest = np.divmod(times.asi8, ticks)
    return seconds, rest / ticks


def _refuse_non_numbers(cells: pd.Series) -> None:
    for row, cell in cells.items():
        place = f"Column {cells.name!r} holds {cell!r} in row {row}"
        if isinstance(cell, complex):
            raise InputError(f"{place}. Complex data not supported.")
        if isinstance(cell, str):
            raise InputError(
                f"{place}: text, where a number is expected. Mend the cell, or encode the column "
                "(the detectors take a category)."
            )
        if not isinstance(cell, Number | np.bool_):
            raise CellError(
                f"{place}: the argument must be no string, date or object, but a number. "
                "Convert the column, or leave it out."
            )
