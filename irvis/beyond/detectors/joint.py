"""The joint outlier factor: how far a row lies from its nearest rows, over all columns at once.

The paper calls the rows that are close to a row in one column its granule. Here a row's granule is
its nearest rows in all its columns together. Fitting takes these steps:

1. Put the table in robust units (`robust_units.py`), and learn its fences (`surprise.py`).
2. Take a sample of the rows (`remoteness.py`), and fill its missing values. These are the
   reference rows, among which granules are sought (`nearest_rows.py`).
3. Find the core: the half of the reference rows that lie closest to their own granules.
4. Learn the usual distance to a granule among all reference rows, and to one in the core
   (`granule_distance.py`).

A row's score is a blend of those two distances, plus the surprise of each of its cells.
"""

import numpy as np
from scipy.special import expit

from irvis.beyond.detectors.base import Detector
from irvis.beyond.detectors.contributions import row_sums
from irvis.beyond.detectors.granule_distance import GranuleDistance
from irvis.beyond.detectors.nearest_rows import TIE_TOLERANCE, NearestRows
from irvis.beyond.detectors.remoteness import order_by_remoteness
from irvis.beyond.detectors.robust_units import RobustUnits, compress, evenly_spaced
from irvis.beyond.detectors.surprise import Surprise
from irvis.encoding import UNSEEN

MAX_REFERENCE_ROWS = 1024  # the time to score a row grows in proportion to this
# Within a distance, a number beyond this many robust units is compressed. So one extreme cell does
# not choose the granule, and is left to the surprise.
DISTANCE_LINEAR_RANGE = 2
CORE_SHARE = 0.5  # the share of the reference rows that form the core
# The shares of the rows in a granule. The core is found with wide granules, which a small cluster
# of outliers cannot fill by itself. Narrow ones follow the local shape of the data.
WIDE_GRANULE = 0.1
NARROW_GRANULE = 0.015
# The distance to the core includes this much of each number's distance from its median, so that
# the more remote of two clusters ranks higher.
CENTRE_WEIGHT = 0.05
# The distance among all rows takes over the score where it exceeds the distance to the core by
# this many spreads.
HANDOVER = 1.5
NO_LEVEL = UNSEEN - 1  # a code that equals no level, not even an unseen one


class JointOutlierFactor(Detector):
    """Find strange rows in a table with missing values, including rows odd only in combination.

    A row is strange if it lies far from its nearest rows, measured over the cells that it has. A
    missing value is no evidence either way. Two distances are blended: one among all rows, which
    sees an odd combination of ordinary values, and one to the denser half of the table, which sees
    a cluster of outliers. A cell far outside its own column adds to the score as well.

    A typical row scores near 0. The detector needs no imputer, encoder, scaler or seed, and takes
    up to 2,000 columns. docs/detectors.md has the formulas and measured results.

    Parameters
    ----------
    contamination : "auto", "strict" or float in (0, 0.5], default "auto"
        The share of the training rows to flag. "auto", or its synonym "strict", flags only scores
        far above the ordinary ones, so perhaps none.
    threshold : float or None, default None
        Flag the rows that score above this. It overrides `contamination`.

    Attributes
    ----------
    outlier_factor_ : ndarray of shape (n_rows,)
        The scores of the training rows. Higher means stranger.
    threshold_ : float
        A row is flagged if its score is above this.
    rule_ : str
        How `threshold_` was set, in words.
    offset_ : float
        Minus `threshold_`, as scikit-learn expects.
    is_categorical_ : boolean ndarray of shape (n_columns,)
        Which columns are compared by equality: text, categories and booleans.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of shape (n_columns,)
        Their names, if these are all strings.

    Examples
    --------
    An age of 4 and a height of 170 cm are both ordinary here, but not together.

    >>> import pandas as pd
    >>> from irvis import JointOutlierFactor
    >>> children = pd.DataFrame({"age": [2 + i / 4 for i in range(64)]})
    >>> children["height"] = 80 + 6 * children["age"]
    >>> children.loc[10, "height"] = None
    >>> children.loc[64] = [4, 170]
    >>> detector = JointOutlierFactor().fit(children)
    >>> int(detector.outlier_factor_.argmax())
    64
    """

    _MAX_COLUMNS = 2000
    _THRESHOLD_SPREADS = 5

    def _learn(self, values: np.ndarray) -> None:
        """Take the four steps that the top of this module lists."""
        self.units_ = RobustUnits(values, self.is_categorical_)
        by_equality = self.units_.by_equality
        cells = self.units_.standardise(values)
        self.surprise_ = Surprise(cells, by_equality)

        sampled_rows = evenly_spaced(order_by_remoteness(cells, self.units_), MAX_REFERENCE_ROWS)
        sample = self._compress_numbers(cells[sampled_rows])
        reference = _fill_missing(sample, by_equality)
        core = reference[_is_in_core(sample, reference, by_equality)]

        nearest_in_core = NearestRows(core, by_equality, NARROW_GRANULE)
        nearest_of_all = NearestRows(reference, by_equality, share=0)  # the smallest granules
        self.distance_to_core_ = GranuleDistance(sample, nearest_in_core, CENTRE_WEIGHT)
        self.distance_to_all_ = GranuleDistance(sample, nearest_of_all, centre_weight=0)
        self.spread_ = 1.0  # both distances are measured in their own spreads

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        """Return each cell's part of the blend of the two distances, plus its surprise."""
        cells = self.units_.standardise(values)
        compressed = self._compress_numbers(cells)
        to_core = self.distance_to_core_(compressed)
        to_all = self.distance_to_all_(compressed)
        # The logistic function gives each row a weight between 0 and 1, which is ½ at HANDOVER.
        weight = expit(row_sums(to_all - to_core) - HANDOVER)[:, None]
        return weight * to_all + (1 - weight) * to_core + self.surprise_(cells)

    def _compress_numbers(self, cells: np.ndarray) -> np.ndarray:
        """Return rows in robust units with their far numbers drawn in. Levels keep their codes."""
        return np.where(self.units_.by_equality, cells, compress(cells, DISTANCE_LINEAR_RANGE))


def _fill_missing(sample: np.ndarray, by_equality: np.ndarray) -> np.ndarray:
    """Return a copy of the sample without missing values, to serve as the reference rows.

    A missing level becomes NO_LEVEL. A missing number becomes the mean of its row's granule. While
    that granule is sought, the other rows' missing numbers stand at their median, which is 0.
    """
    is_missing = np.isnan(sample)
    placeholders = np.where(by_equality, NO_LEVEL, 0)
    roughly_filled = np.where(is_missing, placeholders, sample)
    granule_means = NearestRows(roughly_filled, by_equality, NARROW_GRANULE).mean_values(sample)
    return np.where(is_missing & ~by_equality, granule_means, roughly_filled)


def _is_in_core(sample: np.ndarray, reference: np.ndarray, by_equality: np.ndarray) -> np.ndarray:
    """Return, for each row of the sample, whether it is among those closest to a wide granule."""
    nearest = NearestRows(reference, by_equality, WIDE_GRANULE)
    distances = GranuleDistance(sample, nearest, CENTRE_WEIGHT).sample_sums
    return distances <= np.quantile(distances, CORE_SHARE) + TIE_TOLERANCE
