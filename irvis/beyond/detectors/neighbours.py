"""A row's joint granule, the reference rows nearest to it, and its distance from them."""

import numpy as np

from irvis.beyond.detectors import tuned
from irvis.beyond.detectors.scales import spread, usual
from irvis.compiled import jit
from irvis.encoding import UNSEEN

TIE = 1e-9  # distances closer than this are equal, so that rounding decides nothing


class Granules:
    """How far each cell lies from its row's granule: the nearest `part` of the given `rows`.

    Let d_j be the cell's mean distance to the granule (plus FAINT × |x_j| for a number, unless
    `part` is 0), u_j its usual value in `sample`, and s the share of Σ u_j that the row has:

        (d_j − u_j (s / usual s)^γ) / (√s × spread).

    A row with fewer cells finds closer neighbours, and γ is how much so: it is measured by hiding
    a third of the sample's cells. So gaps move neither the mean of a row's sum nor its variance.
    """

    def __init__(
        self, sample: np.ndarray, rows: np.ndarray, levels: np.ndarray, part: float
    ) -> None:
        self.among, self.faint = (rows, levels, part), tuned.FAINT * ~levels * (part > 0)
        distances = self._distances(sample)
        self.usual = np.array([usual(column) for column in distances.T])
        place = np.argsort(np.argsort(-self.usual.round(9), kind="stable"))
        hidden = (np.arange(len(sample))[:, None] + place) % 3 == 0
        fewer = np.where(hidden, np.nan, sample)
        self.usual_share, less = self._usual_share(sample), self._usual_share(fewer)
        before, after = np.nansum(distances[~hidden]), np.nansum(self._distances(fewer))
        measurable = less < 0.9 * self.usual_share and 0 < after < before
        self.gamma = np.log(after / before) / np.log(less / self.usual_share) if measurable else 0
        sums = np.nansum(self._centred(sample, distances), axis=1)
        self.spread = max(spread(sums), tuned.JOINT_LEAST_SPREAD)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        return self._centred(cells, self._distances(cells)) / self.spread

    def _centred(self, cells: np.ndarray, distances: np.ndarray) -> np.ndarray:
        share = self._share(cells)[:, None]
        return (distances - self.usual * (share / self.usual_share) ** self.gamma) / np.sqrt(share)

    def _share(self, cells: np.ndarray) -> np.ndarray:
        known = np.ascontiguousarray(np.where(np.isnan(cells), 0, self.usual + TIE))
        least = 1 / (4 * max((self.usual > 0).sum(), 1))  # a quarter of an average cell
        return np.maximum(known.sum(axis=1) / (self.usual + TIE).sum(), least)

    def _usual_share(self, cells: np.ndarray) -> float:
        """The geometric mean of s, each row counting by its s."""
        weights = ~np.isnan(cells) @ self.usual + TIE**2
        return float(np.exp(np.average(np.log(self._share(cells)), weights=weights)))

    def _distances(self, cells: np.ndarray) -> np.ndarray:
        return _means(cells, *self.among) + self.faint * np.abs(cells)  # NaN at a gap


def filled(sample: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Reference rows. A missing number is its granule's mean; a missing level equals no other."""
    gaps = np.isnan(sample)
    rows = np.where(gaps, np.where(levels, UNSEEN - 1, 0), sample)
    return np.where(gaps & ~levels, _means(sample, rows, levels, tuned.NARROW), rows)


def _means(cells: np.ndarray, rows: np.ndarray, levels: np.ndarray, share: float) -> np.ndarray:
    size = min(max(int(share * len(rows)), tuned.FEWEST), len(rows) - 1)
    return _granule_means(cells.copy(), rows.T.copy(), np.where(levels, 1, np.inf), size)


@jit(error_model="numpy")
def _granule_means(
    cells: np.ndarray, reference: np.ndarray, caps: np.ndarray, size: int
) -> np.ndarray:
    """The granule's mean of min(|x_j − r_j|, cap_j) for a cell, and of r_j for a gap.

    `cells` is rows × columns, and `reference` columns × rows. Rows are apart by the sum of those
    distances. The granule is the nearest `size` + 1 and their ties, less one nearest row, since
    that may be the scored row itself. Rows that tie for nearest share the loss.
    """
    means, apart = np.zeros(cells.shape), np.zeros(reference.shape[1])
    for i in range(len(cells)):
        row, least = cells[i], np.full(size + 1, np.inf)
        apart[:] = 0.0
        for j in range(len(row)):
            cell, column, cap = row[j], reference[j], caps[j]
            for r in range(0 if np.isnan(cell) else len(apart)):
                apart[r] += min(abs(cell - column[r]), cap)
        for distance in apart:  # an insertion sort that keeps only the least
            if distance < least[size]:
                place = size
                while place and least[place - 1] > distance:
                    least[place] = least[place - 1]
                    place -= 1
                least[place] = distance
        tied, total, nearest, radius = 0, 0.0, least[0] + TIE, least[size] + TIE
        for r in range(len(apart)):
            tied += apart[r] <= nearest
        for r in range(len(apart)):
            if apart[r] <= radius:
                weight = 1 - 1 / tied if size and apart[r] <= nearest else 1.0
                total += weight
                for j in range(len(row)):
                    other = reference[j, r]
                    part = other if np.isnan(row[j]) else min(abs(row[j] - other), caps[j])
                    means[i, j] += weight * part
        for j in range(len(row)):
            means[i, j] /= total
    return means
