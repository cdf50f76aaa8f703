"""The joint outlier factor: the paper's granules, taken over all columns at once."""

import numpy as np
from scipy.special import expit

from irvis.beyond.detectors import robust_units
from irvis.beyond.detectors.base import Detector, row_sums
from irvis.compiled import jit
from irvis.encoding import UNSEEN

REFERENCE_ROWS = 1024  # rows among which granules are sought
DRAW_IN = 2  # numbers beyond this are compressed within a distance, and left to the surprise
FEWEST = 5  # rows in the smallest granule
WIDE, NARROW = 0.1, 0.015  # shares of the rows in a granule: to find the core, and otherwise
CORE = 0.5  # the share of the rows that is the core
LEAD = 1.5  # in spreads: where the distance among all rows takes over from that among the core
FAINT = 0.05  # the weight of a number's distance from its median, so remoter clumps rank higher
LEAST_SPREAD = 0.25  # for tables whose rows are much alike
TIE = 1e-9  # distances closer than this are equal, so that rounding decides nothing


class JointOutlierFactor(Detector):
    """Finds strange rows in an incomplete table, including rows odd only in combination.

        score = w A + (1 − w) C + Σ surprise of each cell,  where w = logistic(A − C − LEAD)

    A and C are distances from the row to its granule: among all rows, and among the core. That is
    the denser half of the table, so a clump of outliers cannot vouch for itself. `Detector` has
    the parameters and attributes, and docs/detectors.md the rest.
    """

    _MAX_COLUMNS, _SPREADS = 2000, 5

    def _learn(self, values: np.ndarray) -> None:
        self.scales_, self.spread_ = robust_units.Scales(values, self.is_categorical_), 1.0
        order, levels = self.scales_.by_remoteness(values), self.scales_.by_equality
        sample = self._drawn_in(values[robust_units.evenly(order, REFERENCE_ROWS)])
        # A reference row's missing number is its granule's mean; its missing level equals none.
        gaps = np.isnan(sample)
        rows = np.where(gaps, np.where(levels, UNSEEN - 1, 0), sample)
        rows = np.where(gaps & ~levels, _means(sample, rows, levels, NARROW), rows)
        sparsity = Granules(sample, rows, levels, WIDE).sparsity
        core = rows[sparsity <= np.quantile(sparsity, CORE) + TIE]
        self.core_ = Granules(sample, core, levels, NARROW)
        self.all_ = Granules(sample, rows, levels, 0)

    def _drawn_in(self, values: np.ndarray) -> np.ndarray:
        cells = self.scales_.standard(values)
        return np.where(self.scales_.by_equality, cells, robust_units.compress(cells, DRAW_IN))

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        cells = self._drawn_in(values)
        core, near = self.core_(cells), self.all_(cells)
        weight = expit(row_sums(near - core) - LEAD)[:, None]
        return weight * near + (1 - weight) * core + self.scales_.surprise(values)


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
        self.among, self.faint = (rows, levels, part), FAINT * ~levels * (part > 0)
        distances = self._distances(sample)
        self.usual = np.array([robust_units.usual(column) for column in distances.T])
        place = np.argsort(np.argsort(-self.usual.round(9), kind="stable"))
        hidden = (np.arange(len(sample))[:, None] + place) % 3 == 0
        fewer = np.where(hidden, np.nan, sample)
        self.usual_share, less = self._usual_share(sample), self._usual_share(fewer)
        before, after = np.nansum(distances[~hidden]), np.nansum(self._distances(fewer))
        measurable = less < 0.9 * self.usual_share and 0 < after < before
        self.gamma = np.log(after / before) / np.log(less / self.usual_share) if measurable else 0
        self.sparsity = row_sums(self._centred(sample, distances))  # of the sample's rows
        self.spread = max(robust_units.spread(self.sparsity), LEAST_SPREAD)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        return self._centred(cells, self._distances(cells)) / self.spread

    def _centred(self, cells: np.ndarray, distances: np.ndarray) -> np.ndarray:
        share = self._share(cells)[:, None]
        return (distances - self.usual * (share / self.usual_share) ** self.gamma) / np.sqrt(share)

    def _share(self, cells: np.ndarray) -> np.ndarray:
        known = row_sums(~np.isnan(cells) * (self.usual + TIE))
        least = 1 / (4 * max((self.usual > 0).sum(), 1))  # a quarter of an average cell
        return np.maximum(known / (self.usual + TIE).sum(), least)

    def _usual_share(self, cells: np.ndarray) -> float:
        """The geometric mean of s, each row counting by its s."""
        weights = ~np.isnan(cells) @ self.usual + TIE**2
        return np.exp(np.average(np.log(self._share(cells)), weights=weights))

    def _distances(self, cells: np.ndarray) -> np.ndarray:
        return _means(cells, *self.among) + self.faint * abs(cells)  # NaN at a gap


def _means(cells: np.ndarray, rows: np.ndarray, levels: np.ndarray, share: float) -> np.ndarray:
    size = min(max(int(share * len(rows)), FEWEST), len(rows) - 1)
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
    for i, row in enumerate(cells):
        least = np.full(size + 1, np.inf)
        apart[:] = 0.0
        for j, cell in enumerate(row):
            column, cap = reference[j], caps[j]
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
        for r, distance in enumerate(apart):
            if distance <= radius:
                weight = 1 - 1 / tied if size and distance <= nearest else 1.0
                total += weight
                for j, cell in enumerate(row):
                    other = reference[j, r]
                    part = other if np.isnan(cell) else min(abs(cell - other), caps[j])
                    means[i, j] += weight * part
        for j in range(len(row)):
            means[i, j] /= total
    return means
