"""One attribute's granules (Definitions 2.4 and 2.5), as windows of its sorted values.

The granule of a row on an attribute is the set of rows that it tolerates there. A known value
tolerates the values within λ times the column's range. Once the distinct values are sorted and
numbered by rank, those form one run of ranks, which is called the value's window.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from irvis.factor.definitions import ROUNDING, within

# What a missing value tolerates. In a column with V distinct values, it is 1 − 1/V away from each
# known value and 1 − 1/V² away from each other missing value, so λ leaves three cases.
ITSELF = 0  # only itself, which is the usual case
VALUES = 1  # itself and every known value
EVERY_ROW = 2  # every row

# Floats blur decimals, so that 0.8 − 0.6 exceeds 0.2. To allow for that, `radius` adds the share
# `ROUNDING` of itself, as `definitions.within` does, and a share of the values.
VALUE_ROUNDING = 2e-15  # a share of the largest magnitude, which covers its last few bits
MAX_ALLOWANCE = 1e-5  # a share of the radius, so that a huge offset cannot widen the windows


class Windows(NamedTuple):
    """The part of a `Granulation` that compiled functions need, in a form that numba accepts."""

    lo: np.ndarray
    hi: np.ndarray
    missing_tolerates: int


@dataclass(frozen=True)
class Granulation:
    """Which rows tolerate each other on one attribute, with n rows and V distinct known values.

    Rows x and y with known values are tolerant when lo[rank[x]] ≤ rank[y] ≤ hi[rank[x]]. The
    relation is symmetric, and neither `lo` nor `hi` ever falls as the rank rises.

    Attributes
    ----------
    rank : int32 array of shape (n,)
        The rank of each row's value, from 0 for the least to V − 1. A missing value has rank V.
    lo, hi : int32 arrays of shape (V,)
        The lowest and the highest rank in each rank's window.
    missing_tolerates : int
        What a missing value tolerates: `ITSELF`, `VALUES` or `EVERY_ROW`.
    """

    rank: np.ndarray
    lo: np.ndarray
    hi: np.ndarray
    missing_tolerates: int = ITSELF

    @property
    def n_values(self) -> int:
        """V, the number of distinct known values."""
        return len(self.lo)

    @property
    def missing_tolerates_known(self) -> bool:
        """Whether missing values and known values tolerate each other."""
        return self.missing_tolerates != ITSELF

    @property
    def windows(self) -> Windows:
        """The windows, to pass to a compiled function."""
        return Windows(self.lo, self.hi, self.missing_tolerates)

    @cached_property
    def granule(self) -> np.ndarray:
        """The number of each row's granule, of shape (n,).

        Rows with the same known value share a granule, whose number is their rank. Each row with a
        missing value has a granule of its own, and those are numbered V, V + 1 and so on.
        """
        missing_rows = np.flatnonzero(self.rank == self.n_values)
        granule = self.rank.copy()
        granule[missing_rows] = self.n_values + np.arange(len(missing_rows))
        return granule

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each rank begins once the rows are sorted by rank, of shape (V + 2,).

        Entry V is where the missing values begin, and the last entry is n.
        """
        rows_per_rank = np.bincount(self.rank, minlength=self.n_values + 1)
        return np.append(0, rows_per_rank.cumsum())

    def sizes(self) -> np.ndarray:
        """Return the number of rows in the granule of each rank, of shape (V + 1,)."""
        n_rows = len(self.rank)
        n_known = self.starts[self.n_values]
        n_missing = n_rows - n_known
        in_window = self.starts[self.hi + 1] - self.starts[self.lo]
        if self.missing_tolerates == ITSELF:
            return np.append(in_window, 1)
        size_of_missing = n_rows if self.missing_tolerates == EVERY_ROW else n_known + 1
        return np.append(in_window + n_missing, size_of_missing)


def granulate(column: np.ndarray, lam: float) -> Granulation:
    """Return the granules of a column of floats, with NaN for missing and at least one known value.

    >>> granules = granulate(np.array([10, 0, np.nan, 3, 5, 3]), lam=0.3)
    >>> granules.rank.tolist(), granules.lo.tolist(), granules.hi.tolist()
    ([3, 0, 4, 1, 2, 1], [0, 0, 1, 3], [1, 2, 2, 3])
    """
    is_known = ~np.isnan(column)
    values, known_ranks = np.unique(column[is_known], return_inverse=True)
    n_values = len(values)
    rank = np.full(len(column), n_values, np.int32)
    rank[is_known] = known_ranks

    with np.errstate(over="ignore"):  # a sum that overflows is still above every value
        reach = radius(values[0], values[-1], lam)
        # Adding a small radius to a large offset would round it away, so take the offset off.
        offset = min(max(0, values[0]), values[-1])  # the point of the range that is nearest to 0
        values -= offset
        hi = values.searchsorted(values + reach, "right") - 1
    # A window begins at the first rank whose own window reaches it. That keeps tolerance symmetric.
    lo = hi.searchsorted(np.arange(n_values))
    return Granulation(
        rank, lo.astype(np.int32), hi.astype(np.int32), _what_missing_tolerates(n_values, lam)
    )


def radius(low: float, high: float, lam: float) -> float:
    """Return the greatest difference that is tolerated in a column that runs from low to high.

    That is λ times the range, and a little more, so that decimals exactly that far apart are
    tolerant although they were rounded to floats.
    """
    half_range = high / 2 - low / 2  # the whole range could overflow
    exact = lam * half_range * 2
    largest_magnitude = max(-low, high)
    rounding = ROUNDING * exact + VALUE_ROUNDING * largest_magnitude
    return exact + min(rounding, MAX_ALLOWANCE * exact)


def _what_missing_tolerates(n_values: int, lam: float) -> int:
    """Return what a missing value tolerates in a column with so many distinct values."""
    if within(1 - 1 / n_values**2, lam):
        return EVERY_ROW
    if within(1 - 1 / n_values, lam):
        return VALUES
    return ITSELF
