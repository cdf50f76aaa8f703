"""Turn any kind of table into a pandas DataFrame."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from irvis.errors import InputError

# By default, Arrow turns integers into floats if one of them is missing. That would round long
# ones, so they get pandas' nullable types instead.
NULLABLE_INTEGERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def as_frame(X: ArrayLike | pd.DataFrame | Mapping) -> pd.DataFrame:
    """Return X as a DataFrame with the same column names, types and missing values.

    X may be a pandas, polars or Arrow table, a NumPy array (masked and structured ones too), a
    list of rows or a dict of columns. A DataFrame is returned as it is, and a plain array of
    numbers is not copied. An empty table, or anything that is no table, raises an InputError.

    >>> as_frame([["a", 1.5], ["b", 2]]).shape
    (2, 2)
    """
    if isinstance(X, pd.Series):
        raise InputError("X must be a table with rows and columns. Use X.to_frame() for one.")
    try:
        frame = _converted(X)
    except ValueError as error:
        raise InputError(
            "X must be a table: a DataFrame, a 2D array, a list of equally long rows or a dict of "
            f"equally long columns. To use a file, read it first. {error}"
        ) from None
    n_rows, n_columns = frame.shape
    if n_rows == 0 or n_columns == 0:
        raise InputError(f"The table is empty: {n_rows} rows, {n_columns} columns.")
    return frame


def _converted(X: ArrayLike | pd.DataFrame | Mapping) -> pd.DataFrame:
    """Return X as a DataFrame. An array's fields become columns, and masked cells are missing."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, Mapping) and not hasattr(X, "toarray"):  # one kind of sparse matrix is a dict
        return pd.DataFrame(X)
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "to_pandas"):  # polars or Arrow
        return X.to_pandas(types_mapper=NULLABLE_INTEGERS.get)
    if isinstance(X, list | tuple):
        _check_row_lengths(X)
        # As objects, or the numbers in a row that also holds text would become text. The array is
        # a masked one because the rows may be.
        X = np.ma.array(X, dtype=object)
    if isinstance(X, np.ndarray):
        plain = np.asarray(X)  # without a mask, and not an np.matrix
        if X.dtype.names or np.ma.is_masked(X):
            is_missing = pd.DataFrame(np.ma.getmaskarray(X))
            return pd.DataFrame(plain).convert_dtypes().mask(is_missing)
        X = plain

    # scikit-learn is slow to import, and a caller who passes a DataFrame may never need it.
    from sklearn.utils import check_array

    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)


def _check_row_lengths(rows: list | tuple) -> None:
    """Raise a ValueError that names the first row whose length differs from the first row's."""
    lengths = [len(row) if isinstance(row, list | tuple) else np.size(row) for row in rows]
    for position, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(f"Row {position} has length {length}, but row 0 has {lengths[0]}.")
