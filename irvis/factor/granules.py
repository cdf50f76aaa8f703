"""One attribute's tolerance classes (Definitions 2.4 and 2.5), as windows of sorted values."""

from dataclasses import dataclass

import numpy as np

from irvis.factor.definitions import within

# What a gap tolerates.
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
    gaps_tolerate_values: bool = False
    gaps_tolerate_gaps: bool = False  # only if they tolerate values too

    @property
    def gap_kind(self) -> int:
        """ITSELF, VALUES or ALL."""
        return int(self.gaps_tolerate_values) + int(self.gaps_tolerate_gaps)

    def sizes(self) -> np.ndarray:
        """|{a}_λ(o)| for each rank, the gaps' last."""
        counts = np.bincount(self.rank, minlength=len(self.lo) + 1)
        below = np.concatenate([[0], np.cumsum(counts)])
        gaps, values = counts[-1], below[-2]
        of_values = below[self.hi + 1] - below[self.lo] + gaps * self.gaps_tolerate_values
        of_gaps = values * self.gaps_tolerate_values + (gaps if self.gaps_tolerate_gaps else 1)
        return np.append(of_values, of_gaps)


def radius(low: float, high: float, lam: float) -> float:
    """λ times the range, and the rounding by which decimals exactly that far apart may exceed it.

    The allowance is kept negligible for values that differ only in their last digits.
    """
    exact = lam * (high / 2 - low / 2) * 2
    return exact + min(1e-12 * max(-low, high), 1e-5 * exact)


def granulate(column: np.ndarray, lam: float) -> Granulation:
    """The tolerance classes of a float column with at least one value, NaN marking a gap."""
    known = ~np.isnan(column)
    values, ranks = np.unique(column[known], return_inverse=True)
    rank = np.full(len(column), len(values), np.int32)
    rank[known] = ranks

    with np.errstate(over="ignore"):
        reach = radius(values[0], values[-1], lam)
        values -= np.clip(0, values[0], values[-1])  # a large offset would absorb the radius
        hi = np.searchsorted(values, values + reach, side="right") - 1
    lo = np.searchsorted(hi, np.arange(len(hi)))
    V = len(values)
    return Granulation(
        rank,
        lo.astype(np.int32),
        hi.astype(np.int32),
        gaps_tolerate_values=within(1 - 1 / V, lam),
        gaps_tolerate_gaps=within(1 - 1 / V**2, lam),
    )
