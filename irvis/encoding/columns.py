"""Decide what one column holds (`learn_column`), and read its cells as floats (`read_column`)."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Number

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from irvis.errors import InputError
from irvis.rounding import Rounding

UNSEEN = -1.0  # the code of a level that the training table did not hold
PAPERS_MISSING_MARK = "*"  # as the outlier paper writes a missing value

# What pandas' `infer_dtype` calls a column's cells, and what we and our error messages call them.
KINDS = {
    "integer": "numbers",
    "floating": "numbers",
    "mixed-integer-float": "numbers",
    "decimal": "numbers",
    "boolean": "numbers",
    "datetime64": "dates",
    "datetime": "dates",
    "date": "dates",
    "timedelta64": "durations",
    "timedelta": "durations",
    "period": "periods",
    "string": "text",
    "bytes": "bytes",
}
CATEGORICAL_TYPES = ("string", "bytes", "boolean", "categorical")  # also as `infer_dtype` has them

# From this size on, neighbouring floats are at least 1 apart, so digits may be lost.
LONG_NUMBER = 2**52

# Text such as "1", "2", "3" may be codes or measurements. The next three limits tell them apart.
# They trade refusing real codes against letting measurements pass for levels.
ALWAYS_CODES = 5  # up to this many different numbers are codes
MAX_CODES = 20  # more than this many are measurements
MOSTLY_NUMBERS = 0.8  # a column of measurements has numbers in more than this share of its cells


class CellError(InputError, TypeError):
    """A cell of the wrong type. scikit-learn's checks expect a TypeError for it."""


@dataclass
class Column:
    """What a column of the training table held.

    Attributes
    ----------
    kind : str
        "levels" for a categorical column, and otherwise what `kind_of` returns, such as "numbers".
    levels : dict or None
        The code of each level, or None if the column is not categorical.
    origin : int
        Subtracted from each cell before it becomes a float, so that its last digits survive. It is
        the median for dates and durations (in seconds) and for very long numbers, and otherwise 0.
    rounding : Rounding or None
        The rounding error of a column of numbers.
    """

    kind: str
    levels: dict[Hashable, int] | None = None
    origin: int = 0
    rounding: Rounding | None = None


def learn_column(cells: pd.Series, numbers_only: bool) -> Column:
    """Return what a training column holds. With `numbers_only`, it is always taken for numbers."""
    if numbers_only and cells.dtype == np.float64:  # the commonest case needs no look at the cells
        return Column("numbers")
    known = known_cells(cells)
    if known.empty:
        # Without levels, every value is an unseen level. So new rows may hold anything here.
        return Column("numbers") if numbers_only else Column("levels", levels={})

    inferred = infer_dtype(known)
    if inferred in CATEGORICAL_TYPES and not numbers_only:
        return Column("levels", levels=_learn_levels(known, inferred))
    kind = "numbers" if numbers_only else kind_of(known)
    if kind.startswith(("dates", "durations")):
        seconds, _ = _split_seconds(known, kind)
        return Column(kind, origin=int(np.median(seconds)))
    if inferred in ("integer", "decimal"):
        median = np.median(known.to_numpy(float))
        if LONG_NUMBER <= abs(median) < np.inf:
            return Column(kind, origin=int(median))
    return Column(kind)


def read_column(cells: pd.Series, column: Column) -> np.ndarray:
    """Return the cells as floats, read as `column` describes them, with NaN where missing."""
    values = np.full(len(cells), np.nan)
    is_known = cells.notna().to_numpy()
    if not is_known.any():
        return values
    known = known_cells(cells)
    if column.levels is not None:
        values[is_known] = _read_levels(known, column.levels)
        return values

    if known.dtype == "category":  # a column that was measured in training is measured again
        known = known.astype(object)
    if column.kind == "numbers":
        values[is_known] = _read_numbers(known, column.origin)
    else:
        values[is_known] = _read_times(known, column)
    return values


def known_cells(column: pd.Series) -> pd.Series:
    """Return the cells that are not missing, unpacked if they are sparse or an Arrow dictionary."""
    dtype = column.dtype
    if isinstance(dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    elif isinstance(dtype, pd.ArrowDtype) and pa.types.is_dictionary(dtype.pyarrow_dtype):
        column = column.astype(object).astype("category")
    return column.dropna()


def kind_of(cells: pd.Series) -> str:
    """Return what the cells hold, in words. There must be at least one, and none may be missing.

    The answer is a value of `KINDS`, but periods name their length, and dates say if they have a
    time zone. Anything else is taken for numbers, and is refused when it is read.

    >>> kind_of(pd.Series(pd.period_range("2020-01", periods=3, freq="M")))
    'periods of M'
    """
    kind = KINDS.get(infer_dtype(cells), "numbers")
    first = cells.iloc[0]
    if kind == "periods":
        return f"periods of {first.freqstr}"
    if getattr(first, "tzinfo", None):
        return "dates with a time zone"
    return kind


def is_float32(dtype: object) -> bool:
    """Return whether a NumPy, pandas or Arrow type is the single-precision float, float32."""
    return str(dtype).lower() in ("float32", "float[pyarrow]")


def _learn_levels(cells: pd.Series, inferred: str) -> dict[Hashable, int]:
    """Return the code of each level. The codes follow the levels' sorted order, numbers first."""
    if inferred == "boolean":
        return {False: 0, True: 1}
    if inferred == "string":
        _refuse_numbers_as_text(cells)
    levels = list(cells.unique())
    numbers: list = [level for level in levels if isinstance(level, Number)]
    others = [level for level in levels if not isinstance(level, Number)]
    in_order = sorted(numbers) + sorted(others, key=str)
    return {level: code for code, level in enumerate(in_order)}


def _read_levels(cells: pd.Series, levels: dict[Hashable, int]) -> np.ndarray:
    """Return each cell's code in `levels`, or UNSEEN."""
    positions, distinct = pd.factorize(cells)
    codes = np.array([levels.get(level, UNSEEN) for level in distinct], float)
    return codes[positions]


def _read_numbers(cells: pd.Series, origin: int) -> np.ndarray:
    """Return the cells minus `origin` as floats, and refuse a cell that is not a number."""
    has_numeric_type = cells.dtype.kind in "biuf"  # boolean, integer, unsigned or float
    if not has_numeric_type and KINDS.get(infer_dtype(cells)) != "numbers":
        _refuse_non_numbers(cells)
    if is_float32(cells.dtype):
        # By way of its shortest decimal, so that float32's 0.1 becomes 0.1 and not 0.100000001.
        cells = pa.array(cells).cast(pa.string()).cast(pa.float64()).to_pandas()
    if origin != 0:
        cells = cells.astype(object) - origin  # Python's integers neither overflow nor round
    return cells.to_numpy(dtype=float)


def _read_times(cells: pd.Series, column: Column) -> np.ndarray:
    """Return periods as their number since 1970, and other times as seconds from the origin."""
    if column.kind.startswith("periods"):
        return pd.PeriodIndex(cells).asi8
    seconds, fraction = _split_seconds(cells, column.kind)
    return seconds - column.origin + fraction


def _split_seconds(cells: pd.Series, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Return durations, or dates since 1970, as whole seconds and the fraction of one that is left.

    They are kept apart because one float cannot hold a date to the nanosecond.
    """
    if kind == "durations":
        times = pd.TimedeltaIndex(cells.to_numpy())
    else:
        times = pd.DatetimeIndex(pd.to_datetime(cells, utc=True))
    ticks_per_second = np.timedelta64(1, "s") // np.timedelta64(1, times.unit)
    seconds, ticks = np.divmod(times.asi8, ticks_per_second)
    return seconds, ticks / ticks_per_second


def _refuse_numbers_as_text(cells: pd.Series) -> None:
    """Refuse text that looks like measurements: they would pass for levels, all equally rare."""
    positions, levels = pd.factorize(cells.astype(object))
    numbers = np.asarray(pd.to_numeric(levels, errors="coerce"), float)
    level_is_number = np.isfinite(numbers)
    cell_is_number = level_is_number[positions]

    words = set(levels[~level_is_number].str.strip())
    if words == {PAPERS_MISSING_MARK} and level_is_number.any():  # a table typed as in the paper
        _refuse_non_numbers(cells)

    max_codes: float = MAX_CODES
    has_fractions = (numbers[level_is_number] % 1 != 0).any()
    if has_fractions:  # fractions pass for codes only if they repeat, on average at least twice
        max_codes = np.clip(len(cells) / 2, ALWAYS_CODES, MAX_CODES)
    has_leading_zeros = levels.str.match(r"0[0-9]+$").any()  # as in "007", which only a code has
    could_be_codes = has_leading_zeros or level_is_number.sum() <= max_codes
    if could_be_codes or cell_is_number.mean() <= MOSTLY_NUMBERS:
        return

    # A stray word is the likely reason why the numbers are text, so it is named if there is one.
    _refuse_non_numbers(cells[~cell_is_number])
    raise InputError(
        f"Column {cells.name!r} holds numbers as text. Convert it with pd.to_numeric to "
        "measure them, or with astype('category') if they are codes."
    )


def _refuse_non_numbers(cells: pd.Series) -> None:
    """Raise an error that names a cell that is not a real number, if there is one.

    One word makes `pd.read_csv` read a whole column as text. So a word is named before a "170".
    """
    is_word = [isinstance(cell, str) and not spells_number(cell) for cell in cells]
    suspects = cells[is_word] if any(is_word) else cells
    for row, cell in suspects.items():
        place = f"Column {cells.name!r} holds {cell!r} in row {row}"
        if isinstance(cell, complex):
            raise InputError(f"{place}. Complex data not supported.")
        if isinstance(cell, str):
            raise InputError(
                f"{place}: text, where a number is expected. If it marks a missing value, make it "
                "NaN, as pd.read_csv does with na_values. If the column names the rows, make it "
                "the index. Otherwise mend the cell, or encode the column (the detectors take a "
                "category)."
            )
        if not isinstance(cell, Number | np.bool_):
            # scikit-learn's checks look for the words "argument must be", "string" and "number".
            raise CellError(
                f"{place}: the argument must be numeric here, and this is neither a string nor a "
                "number. Convert the column, or leave it out."
            )


def spells_number(text: str) -> bool:
    """Return whether `float` can read a text."""
    try:
        float(text)
    except ValueError:
        return False
    return True
