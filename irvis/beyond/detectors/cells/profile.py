"""A profile is what is learnt about one column without looking at the others.

This module holds what the profiles of numbers and of levels share: the three ways in which a
column's values serve to predict other columns. They are bins for the trees, terms for the linear
regression, and hashes for the rows' keys.
"""

from abc import ABC, abstractmethod

import numpy as np
from pandas.util import hash_array

from irvis.beyond.detectors.cells.rows import MISSING_BIN

# A missing value is hashed as this bit pattern. As a float32 it is about 1e-45, which no rank is
# and no standardised number is likely to be.
MISSING_BIT_PATTERN = 1


class Profile(ABC):
    """One column by itself.

    Every method takes `values`, the column's encoded cells of shape (n_rows,) with NaN for a
    missing value, and returns an array of the same shape.

    Parameters
    ----------
    counts : ndarray of int, shape (n_distinct,)
        How many training rows hold each distinct value.

    Attributes
    ----------
    varies : bool
        Whether the column holds more than one distinct value.
    n_terms : int
        How many terms the column offers to the regression of another column.
    groups_per_bin : float
        At most 1. The χ² test of `related_columns` puts bin b into group int(b × groups_per_bin).
    """

    n_terms: int
    groups_per_bin: float

    def __init__(self, counts: np.ndarray) -> None:
        self.varies = len(counts) > 1
        # This makes equal values hash differently in most pairs of columns. The column's position
        # would do so too, but then the scores would depend on the order of the columns.
        self._salt = counts @ counts

    def bins(self, values: np.ndarray) -> np.ndarray:
        """Return each value's bin, or MISSING_BIN if the value is uninformative.

        Levels too rare to get a bin are treated as missing too, since they have nothing in common.
        """
        positions = self._positions(values)
        has_no_bin = self.is_uninformative(values) | (positions >= MISSING_BIN)
        return np.where(has_no_bin, MISSING_BIN, positions).astype(np.uint8)

    def term(self, values: np.ndarray, index: int) -> np.ndarray:
        """Return one of the column's `n_terms` regression terms, with NaN where uninformative."""
        return np.where(self.is_uninformative(values), np.nan, self._term(values, index))

    def hashes(self, values: np.ndarray) -> np.ndarray:
        """Return an int64 hash of each value, which does not depend on the column's unit."""
        # Single precision rounds away the last digits, which a change of unit disturbs.
        bit_patterns = self._unit_free(values).astype(np.float32).view(np.int32)
        bit_patterns = np.where(np.isnan(values), MISSING_BIT_PATTERN, bit_patterns)
        return hash_array(bit_patterns + self._salt).view(np.int64)

    @abstractmethod
    def is_uninformative(self, values: np.ndarray) -> np.ndarray:
        """Return which values count as missing when other cells of their rows are predicted."""

    @abstractmethod
    def _positions(self, values: np.ndarray) -> np.ndarray:
        """Return each value's position among the column's ranges or levels, counted from 0."""

    @abstractmethod
    def _term(self, values: np.ndarray, index: int) -> np.ndarray:
        """Return a regression term for all values, informative or not."""

    @abstractmethod
    def _unit_free(self, values: np.ndarray) -> np.ndarray:
        """Return a number in standard units, or a level's rank, in place of each value."""
