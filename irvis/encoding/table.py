"""Learn how to read a whole table as floats, and read new rows in the same way."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding.columns import Column, learn_column, read_column
from irvis.errors import InputError
from irvis.rounding import Rounding


@dataclass
class Encoding:
    """How the training table was read. Call it on new rows to read them in the same way.

    Attributes
    ----------
    names : pandas.Index or None
        The training table's column names, or None if it had none.
    columns : list of Column
        What each column held.
    """

    names: pd.Index | None
    columns: list[Column]

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the cells as floats, in an array of the frame's shape that may be read-only."""
        return _without_rounding(read_floats(frame, self.columns), self.columns)

    @property
    def is_categorical(self) -> np.ndarray:
        """One boolean for each column: whether it holds levels rather than measurements."""
        return np.array([column.levels is not None for column in self.columns])

    def check_order(self, X: ArrayLike | pd.DataFrame) -> None:
        """Refuse a DataFrame with the training table's column names in another order.

        scikit-learn checks only names that are text. An array has no names, and goes by position.
        """
        if self.names is None or not isinstance(X, pd.DataFrame):
            return
        if not X.columns.equals(self.names) and set(X.columns) == set(self.names):
            raise InputError(f"The columns must be in the order of fit: {list(self.names)}.")


def learn_encoding(
    frame: pd.DataFrame, numbers_only: bool = False, *, named: bool = True
) -> tuple[Encoding, np.ndarray]:
    """Learn what each column of a training table holds, and read the table as floats.

    Parameters
    ----------
    frame : DataFrame of shape (n, m)
        The training table. Text, categories and booleans are read as codes, dates and durations
        as seconds, and periods as counts of periods.
    numbers_only : bool
        Read booleans as 0 and 1, and refuse a column that holds anything else but numbers.
    named : bool
        False if the frame was made from an array, so that its column labels are only positions.

    Returns
    -------
    encoding : Encoding
        Reads new rows in the same way.
    values : ndarray of shape (n, m)
        The cells, with NaN for a missing value. It may be a read-only view of the frame.

    Examples
    --------
    >>> frame = pd.DataFrame({"size": [1.5, None, 3], "colour": ["red", "blue", "red"]})
    >>> encoding, values = learn_encoding(frame)
    >>> values.tolist()
    [[1.5, 1.0], [nan, 0.0], [3.0, 1.0]]
    >>> encoding.columns[1].levels
    {'blue': 0, 'red': 1}
    """
    columns = [learn_column(cells, numbers_only) for _, cells in frame.items()]
    values = read_floats(frame, columns)
    for column, cells in zip(columns, values.T, strict=True):
        if column.kind == "numbers":
            column.rounding = Rounding(cells)
    encoding = Encoding(frame.columns if named else None, columns)
    return encoding, _without_rounding(values, columns)


def read_floats(frame: pd.DataFrame, columns: list[Column]) -> np.ndarray:
    """Return the frame's cells as floats, reading each column as `columns` describes it.

    Rounding error is left in, and infinity is refused. If nothing needs converting, the result is
    a read-only view of the frame, which spares a copy of a large table.
    """
    all_plain_numbers = all(column.kind == "numbers" and column.origin == 0 for column in columns)
    if all_plain_numbers and (frame.dtypes == np.float64).all():
        values = frame.to_numpy().view()
        values.flags.writeable = False  # it may be the user's own memory
    else:
        values = np.empty(frame.shape, order="F")
        for j, (_, cells) in enumerate(frame.items()):
            values[:, j] = read_column(cells, columns[j])
    _refuse_infinity(values, frame)
    return values


def _refuse_infinity(values: np.ndarray, frame: pd.DataFrame) -> None:
    """Raise an error that names the first infinite cell, if there is one."""
    is_infinite = np.isinf(values)
    if is_infinite.any():
        i, j = np.argwhere(is_infinite)[0]
        name = frame.columns.tolist()[j]
        raise InputError(f"Column {name!r} holds infinity in row {frame.index[i]}. A gap is NaN.")


def _without_rounding(values: np.ndarray, columns: list[Column]) -> np.ndarray:
    """Return the values without their rounding error.

    A writable array is changed in place. A read-only one is copied, but only if some column has
    recurring values, since otherwise nothing can change.
    """
    for j, column in enumerate(columns):
        if column.rounding is not None and len(column.rounding.recurring) > 0:
            values = np.require(values, requirements=["WRITEABLE"])
            values[:, j] = column.rounding.remove_from(values[:, j])
    return values
