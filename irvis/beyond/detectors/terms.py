"""One column's granules, for any value: seen in training or not."""

import numpy as np

from irvis.beyond.detectors.scales import centre_and_step, level_counts, look_up, observed
from irvis.beyond.detectors.tuned import REACH
from irvis.factor.granules import Granulation, granulate, radius

POOLED = 0.005  # levels rarer than this share one granule while accuracies are computed


class NumberColumn:
    """Granules are windows of λ times the range; if `robust`, of the range without wild values."""

    def __init__(self, column: np.ndarray, lam: float, robust: bool) -> None:
        self.lam = lam
        self.seen = tame = np.sort(observed(column))
        if robust:
            centre, step = centre_and_step(self.seen)
            tame = self.seen[np.abs(self.seen - centre) <= REACH * step * (1 + 1e-9)]
        self.ends = tame[0], tame[-1]
        self.radius = radius(*self.ends, lam)

    def sizes(self, column: np.ndarray) -> np.ndarray:
        """How many training values each cell tolerates."""
        above = self.seen.searchsorted(column + self.radius, "right")
        return above - self.seen.searchsorted(column - self.radius)

    def keys(self, column: np.ndarray) -> np.ndarray:
        """What a granule's accuracy is looked up by."""
        return np.clip(column, *self.ends)

    def granulation(self, column: np.ndarray) -> Granulation:
        keys = self.keys(column)
        width = np.ptp(observed(keys))  # a sample's range may be narrower than the table's
        lam = self.lam * ((self.ends[1] - self.ends[0]) / width) if width else self.lam
        return granulate(keys, min(lam, 1))


class LevelColumn:
    """Granules are the rows with the same level."""

    def __init__(self, column: np.ndarray) -> None:
        self.counts = level_counts(column)
        common = self.counts >= POOLED * self.counts.sum()
        self.pooled = np.where(common, np.arange(len(common)), -1)

    def sizes(self, column: np.ndarray) -> np.ndarray:
        return look_up(self.counts, column)

    def keys(self, column: np.ndarray) -> np.ndarray:
        return look_up(self.pooled, column)

    def granulation(self, column: np.ndarray) -> Granulation:
        ranked = granulate(self.keys(column), 0)
        return Granulation(ranked.rank, ranked.lo, ranked.hi)
