"""Which differences between floats are only rounding. No change of unit alters the rule."""

import numpy as np

OF_SPREAD, OF_SIZE = 1e-12, 1e-14
APART = 100  # noise is a clump: within so many times its width, no other value lies


class Rounding:
    """The values that recur in a column, give or take `noise`. It is learnt once, and then fixed.

        noise = OF_SPREAD × (high − low) + OF_SIZE × max(|low|, |high|)

    These are the first and ninth deciles of the distinct values, so that a wild value cannot erase
    the differences between the others.
    """

    @np.errstate(over="ignore")
    def __init__(self, column: np.ndarray) -> None:
        x = np.sort(column[~np.isnan(column)])
        distinct = np.unique(x) if len(x) else np.zeros(1)
        tenth = (len(distinct) + 7) // 10
        low, high = distinct[[tenth, -1 - tenth]]
        self.noise = OF_SPREAD * high - OF_SPREAD * low + OF_SIZE * max(-low, high)
        if max(-low, high) < 2**53 and (distinct % 1 == 0).all():  # whole numbers are exact
            self.noise = min(self.noise, 1 / APART)
        first = np.flatnonzero(np.diff(x, prepend=-np.inf) > APART * self.noise)
        last = np.append(first, len(x))[1:] - 1
        self.meant = x[(first + last) // 2][(first < last) & (x[last] - x[first] <= self.noise)]

    @np.errstate(over="ignore")
    def __call__(self, column: np.ndarray) -> np.ndarray:
        """Each cell as the recurring value that it misses by no more than `noise`, if any."""
        nearest = np.append(self.meant, np.inf)[self.meant.searchsorted(column - self.noise)]
        return np.where(nearest <= column + self.noise, nearest, column)
