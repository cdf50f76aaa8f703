"""The joint outlier factor: the paper's granules, taken over all columns at once."""

import numpy as np
from scipy.special import expit

from irvis.beyond.detectors import tuned
from irvis.beyond.detectors.base import Detector, blocks, row_sums
from irvis.beyond.detectors.neighbours import TIE, Granules, filled
from irvis.beyond.detectors.scales import Standardiser, bent, by_remoteness, evenly
from irvis.beyond.detectors.surprise import Surprise
from irvis.compiled import in_threads

REFERENCE_ROWS = 1024  # rows among which granules are sought
MAX_COLUMNS = 2000


class JointOutlierFactor(Detector):
    """Finds strange rows in an incomplete table, including rows odd only in combination.

        score = w A + (1 − w) C + Σ surprise of each cell,  where w = logistic(A − C − LEAD)

    A and C are distances from the row to its granule: among all rows, and among the core. That is
    the denser half of the table, so a clump of outliers cannot vouch for itself. `Detector` has
    the parameters and attributes, and docs/detectors.md the rest.
    """

    _SPREADS = tuned.JOINT_SPREADS

    def __init__(
        self, *, contamination: float | str = "auto", threshold: float | None = None
    ) -> None:
        self.contamination = contamination
        self.threshold = threshold

    def _learn(self, values: np.ndarray) -> None:
        self._check_width(values, MAX_COLUMNS)
        self.standardise_ = Standardiser(values, self.is_categorical_)
        cells, levels = self.standardise_(values), self.standardise_.by_equality
        self.surprise_, self.spread_ = Surprise(cells, levels), 1.0
        sample = self._drawn_in(cells[evenly(by_remoteness(cells, levels), REFERENCE_ROWS)])
        rows = filled(sample, levels)
        sparsity = row_sums(Granules(sample, rows, levels, tuned.WIDE)(sample))
        core = rows[sparsity <= np.quantile(sparsity, tuned.CORE) + TIE]
        self.core_ = Granules(sample, core, levels, tuned.NARROW)
        self.all_ = Granules(sample, rows, levels, 0)

    def _drawn_in(self, cells: np.ndarray) -> np.ndarray:
        return np.where(self.standardise_.by_equality, cells, bent(cells, tuned.DRAW_IN))

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        parts = np.empty(values.shape, order="F")

        def fill(rows: slice) -> None:
            cells = self.standardise_(values[rows])
            drawn_in = self._drawn_in(cells)
            core, near = self.core_(drawn_in), self.all_(drawn_in)
            weight = expit(row_sums(near) - row_sums(core) - tuned.LEAD)[:, None]
            parts[rows] = weight * near + (1 - weight) * core + self.surprise_(cells)

        in_threads(fill, blocks(len(values)))
        return parts
