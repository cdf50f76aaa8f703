"""Find and remove differences between floats that are only rounding error.

In floating point, 0.1 + 0.2 is not 0.3. A method that counts distinct values, or divides by their
spread, would take such a difference for data. The steps are:

1. Estimate how large a rounding error can be in this column: its noise.
2. Find the values that recur, give or take that noise.
3. Replace each cell that lies within the noise of a recurring value by that value.

The noise is relative to the column's own values, so a change of unit does not alter the rule.
"""

import math

import numpy as np

# The noise is the sum of these shares of a column's spread and of the size of its values. A float
# holds about 16 digits, so they leave room for the error of several operations.
NOISE_PER_SPREAD = 1e-12
NOISE_PER_SIZE = 1e-14
# Values count as one only if no other value lies within this many times the noise. Otherwise real
# values that are closely packed would be merged.
ISOLATION = 100
# Below this size, a float holds every whole number exactly.
EXACT_INTEGER_LIMIT = 2**53


class Rounding:
    """The rounding error of one column, learnt once and then applied to any cells of that column.

    Parameters
    ----------
    column : ndarray of shape (n,)
        The training values, with NaN for a missing value.

    Attributes
    ----------
    noise : float
        The largest difference that counts as rounding error.
    recurring : ndarray
        The values that occur more than once, give or take `noise`, in ascending order.

    Examples
    --------
    >>> column = np.array([0.3, 0.3, 0.1 + 0.2, 0.7])
    >>> Rounding(column).remove_from(column).tolist()
    [0.3, 0.3, 0.3, 0.7]
    """

    def __init__(self, column: np.ndarray) -> None:
        ascending = np.sort(column[~np.isnan(column)])
        with np.errstate(over="ignore"):  # values near the largest float are allowed
            self.noise = _noise(ascending)
            self.recurring = _recurring_values(ascending, self.noise)

    def remove_from(self, column: np.ndarray) -> np.ndarray:
        """Return a copy in which each cell within `noise` of a recurring value is that value."""
        with np.errstate(over="ignore"):
            lowest = column - self.noise
            highest = column + self.noise
        # Each cell's candidate is the first recurring value that is not too low. Infinity is there
        # for the cells beyond the last one.
        candidate = np.append(self.recurring, np.inf)[self.recurring.searchsorted(lowest)]
        return np.where(candidate <= highest, candidate, column)


def _noise(values: np.ndarray) -> float:
    """Return the largest difference between these values that counts as rounding error.

    The spread and the size are taken between the first and ninth deciles of the distinct values,
    so that one huge value cannot make the differences between the others look like noise.
    """
    distinct = np.unique(values)
    if len(distinct) == 0:
        return 0.0
    trimmed = math.ceil((len(distinct) - 2) / 10)  # at each end; none of only one or two values
    low = distinct[trimmed]
    high = distinct[-1 - trimmed]
    size = max(abs(low), abs(high))
    # The ends are scaled before they are subtracted, since high − low could overflow.
    noise = NOISE_PER_SPREAD * high - NOISE_PER_SPREAD * low + NOISE_PER_SIZE * size
    if size < EXACT_INTEGER_LIMIT and (distinct % 1 == 0).all():
        return min(noise, 1 / ISOLATION)  # different whole numbers are never merged
    return noise


def _recurring_values(ascending: np.ndarray, noise: float) -> np.ndarray:
    """Return the middle value of each isolated group of two or more values within `noise`."""
    starts_group = np.diff(ascending, prepend=-np.inf) > ISOLATION * noise
    first = np.flatnonzero(starts_group)
    last = np.append(first, len(ascending))[1:] - 1
    has_several = first < last
    is_narrow = ascending[last] - ascending[first] <= noise
    middles = ascending[(first + last) // 2]
    recurring = middles[has_several & is_narrow]
    recurring[np.abs(recurring) <= noise] = 0  # what a subtraction leaves in place of 0
    return recurring
