"""The joint outlier factor: the paper's granules, taken over several columns at once."""

import numpy as np

from irvis.compiled import in_threads
from irvis.detectors.base import Detector, blocks
from irvis.detectors.neighbours import Neighbours
from irvis.detectors.scales import Standardiser, by_remoteness, evenly, spread
from irvis.detectors.surprise import Surprise

REFERENCE_ROWS = 1024  # rows among which granules are sought
PARTNER_ROWS = 8192  # rows from which the relations between columns are learnt
MAX_COLUMNS = 2000  # the search for related columns grows with their square
LEAST_SPREAD = 0.5  # in standard units, for tables whose rows are all much alike


class JointOutlierFactor(Detector):
    """An outlier detector for incomplete tables that also sees rows odd only in combination.

    A cell contributes its distance from the row's granule (the rows most like it, on the cells
    that it has), plus a surprise if it lies far beyond what its column or a related cell allows.
    A gap contributes nothing. A typical row scores near 0, and nine in ten score below about 1.
    Nothing is random, and neither units nor the names of levels matter. See docs/detectors.md.

    Parameters
    ----------
    contamination : "auto", "strict" or float in (0, 0.5]
        The share of training rows to flag. "auto", or its synonym "strict", flags only scores far
        beyond the ordinary ones, so perhaps none. Rows tied at the threshold are not flagged.
    threshold : float or None
        Flag scores above this instead.

    Attributes
    ----------
    outlier_factor_ : ndarray
        The training rows' scores, higher meaning stranger.
    threshold_, rule_ : float, str
        The score above which a row is flagged, and how it was set.
    offset_ : float
        Minus `threshold_`, as scikit-learn expects.
    """

    _SPREADS = 5.0

    def __init__(
        self, *, contamination: float | str = "auto", threshold: float | None = None
    ) -> None:
        self.contamination = contamination
        self.threshold = threshold

    def _learn(self, values: np.ndarray) -> None:
        if values.shape[1] > MAX_COLUMNS:
            raise ValueError(
                f"JointOutlierFactor takes at most {MAX_COLUMNS} columns, not {values.shape[1]}."
            )
        self.standardise_ = Standardiser(values, self.is_categorical_)
        cells, by_equality = self.standardise_(values), self.standardise_.by_equality
        order = by_remoteness(cells, by_equality)
        reference = evenly(order, REFERENCE_ROWS)
        self.neighbours_ = Neighbours(cells, by_equality, reference)
        self.surprise_ = Surprise(cells, by_equality, evenly(order, PARTNER_ROWS))
        distances = np.nansum(self.neighbours_(cells[reference]), axis=1)
        self.unit_ = max(spread(distances), LEAST_SPREAD)
        self.spread_ = 1.0

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        parts = np.empty(values.shape, order="F")

        def fill(rows: slice) -> None:
            cells = self.standardise_(values[rows])
            parts[rows] = self.neighbours_(cells) / self.unit_ + self.surprise_(cells)

        in_threads(fill, blocks(len(values)))
        return parts
