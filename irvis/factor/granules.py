"""One attribute's tolerance classes (Definitions 2.4 and 2.5), as windows of sorted values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irvis.factor.definitions import within

# What a gap tolerates: only itself, every value as well, or the other gaps too.
ITSELF, VALUES, ALL = 0, 1, 2


@dataclass(frozen=True)
class Granulation:
    """Rows x and y with values are tolerant when lo[rank[x]] ≤ rank[y] ≤ hi[rank[x]].

    `rank` numbers the distinct values from 0 in ascending order, and gives a gap the next number.
    `lo` and `hi` have an entry per distinct value; both rise, and the relation is symmetric.
    """

    rank: np.ndarray
    lo: np.ndarray
    hi: np.ndarray
    gap_kind: int = ITSELF

    @property
    def gaps_tolerate_values(self) -> bool:
        return self.gap_kind != ITSELF

    @cached_property
    def granule(self) -> np.ndarray:
        """The number of each row's granule: its rank, but each gap has a number of its own."""
        gap = self.rank == len(self.lo)
        return self.rank + (gap.cumsum(dtype=np.int32) - 1) * gap

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each rank begins among the sorted rows, then where the gaps begin, and then n."""
        return np.bincount(self.rank + 1, minlength=len(self.lo) + 2).cumsum()

    def sizes(self) -> np.ndarray:
        """|{a}_λ(o)| for each rank, the gaps' last."""
        values, n = self.starts[-2:]
        of_values = self.starts[self.hi + 1] - self.starts[self.lo]
        gaps = n - values if self.gaps_tolerate_values else 0
        return np.append(of_values + gaps, (1, 1 + values, n)[self.gap_kind])


def radius(low: float, high: float, lam: float) -> float:
    """λ times the range, and the rounding by which decimals exactly that far apart may exceed it.

    That is its 12th digit and the values' last bits, but never more than its 5th digit.
    """
    exact = lam * (high / 2 - low / 2) * 2
    return exact + min(1e-12 * exact + 2e-15 * max(-low, high), 1e-5 * exact)


def granulate(column: np.ndarray, lam: float) -> Granulation:
    """The tolerance classes of a float column with at least one value, NaN marking a gap."""
    known = ~np.isnan(column)
    values, ranks = np.unique(column[known], return_inverse=True)
    V = len(values)
    rank = np.full(len(column), V, np.int32)
    rank[known] = ranks

    with np.errstate(over="ignore"):
        reach = radius(values[0], values[-1], lam)
        values -= min(max(0, values[0]), values[-1])  # a large offset would absorb the radius
        hi = values.searchsorted(values + reach, "right") - 1
    lo = hi.searchsorted(np.arange(V))
    gap_kind = ALL if within(1 - 1 / V**2, lam) else VALUES if within(1 - 1 / V, lam) else ITSELF
    return Granulation(rank, lo.astype(np.int32), hi.astype(np.int32), gap_kind)
