"""Rows in the form that the models read: values, bins and keys.

A bin is a small integer that stands for a range of numbers or for one level. The trees split on
bins. A key is a hash of a row's values. It decides which trees learn from the row (see `forest`).
"""

from dataclasses import dataclass

import numpy as np

# Known values fall into bins 0 to 62, so that a set of bins fits into one 64-bit integer.
N_BINS = 63
MISSING_BIN = N_BINS  # the bin of a missing value, and of any value that is treated as missing

# The models of a column learn from at most this many rows, which bounds the time that they take.
MAX_TRAINING_ROWS = 4096


@dataclass(frozen=True)
class Rows:
    """Some rows of a table. Indexing selects rows, as it does for an array.

    Attributes
    ----------
    values : ndarray of float, shape (n_rows, n_columns)
        Numbers and the codes of levels, with NaN for a missing value.
    bins : ndarray of uint8, shape (n_rows, n_columns)
        The bin of each value.
    keys : ndarray of int64, shape (n_rows,)
        The hash of each row.
    is_categorical : ndarray of bool, shape (n_columns,)
        Which columns hold levels.
    """

    values: np.ndarray
    bins: np.ndarray
    keys: np.ndarray
    is_categorical: np.ndarray

    def __len__(self) -> int:
        """Return the number of rows."""
        return len(self.keys)

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        """Return the rows selected by a slice, a mask or an array of row numbers."""
        return Rows(self.values[which], self.bins[which], self.keys[which], self.is_categorical)

    def hide(self, is_hidden: np.ndarray) -> "Rows":
        """Return a copy in which some cells are missing.

        The mask has shape (n_rows, n_columns), or (n_columns,) to hide whole columns. The keys stay
        as they are, so a row is still predicted by the trees that did not learn from it.
        """
        values = np.where(is_hidden, np.nan, self.values)
        bins = np.where(is_hidden, MISSING_BIN, self.bins)
        return Rows(values, bins, self.keys, self.is_categorical)
