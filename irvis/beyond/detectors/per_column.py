"""A scikit-learn detector built on the paper's outlier factor, adapted to missing values.

Fitting takes these steps:

1. Learn each column's granules and their accuracies, which give each cell the paper's term
   (`column_terms.py`). In a large table, the accuracies come from a sample (`remoteness.py`).
2. Learn each column's usual term, and the spread of the scores.
3. Learn each column's fences (`surprise.py`).

A row's score is then

    mean over the columns of (term − usual term) + spread × Σ surprise of each cell.

With `published=True`, it is simply the mean of the terms, which is the paper's equation 21.
"""

import numpy as np

from irvis.beyond.detectors.base import Detector
from irvis.beyond.detectors.column_terms import (
    PublishedTerms,
    cell_terms,
    learn_accuracies,
    learn_columns,
)
from irvis.beyond.detectors.contributions import row_sums, spread_of, usual_per_column
from irvis.beyond.detectors.remoteness import order_by_remoteness
from irvis.beyond.detectors.robust_units import RobustUnits, evenly_spaced
from irvis.beyond.detectors.surprise import Surprise
from irvis.errors import InputError
from irvis.factor.checks import check_between_0_and_1
from irvis.factor.fast import MAX_COLUMNS

# The accuracies are the slow part of the factor, and a sample gives nearly the same ranking. Their
# cost grows with rows × columns², so the sample is smaller in a wide table.
MAX_ACCURACY_ROWS = 20_000
MIN_ACCURACY_ROWS = 100
MAX_ACCURACY_WORK = 20_000_000  # rows × columns²
MAX_USUAL_ROWS = 50_000  # the usual terms and the spread come from at most this many rows
MIN_SPREAD = 0.15  # or tiny differences would be flagged in a table whose rows are much alike


class OutlierFactor(Detector):
    """Find strange rows column by column; by default, this is not the paper's factor.

    As in the paper, a cell counts against its row if few other rows have a similar value in that
    column. The default departs from the paper in these ways: a missing value is no evidence, an
    extreme value does not stretch its column's range, a cell far outside its column adds to the
    score, and a typical row scores near 0. For the paper's own factor, pass `published=True` or
    call `irvis.outlier_factor`.

    The detector needs no imputer, encoder, scaler or seed, and takes up to 1,000 columns.
    docs/detectors.md has the formulas and measured results.

    Parameters
    ----------
    lam : float in [0, 1], default 0.2
        The paper's tolerance λ. Two numbers are similar if they differ by at most this share of
        their column's range. Levels, such as text, are similar only if they are equal.
    published : bool, default False
        Follow the paper's Definition 3.4 without the departures above. A missing value then raises
        its row's score, and `explain` shows by how much.
    contamination : "auto", "strict" or float in (0, 0.5], default "auto"
        The share of the training rows to flag. "auto", or its synonym "strict", flags only scores
        far above the ordinary ones, so perhaps none.
    threshold : float or None, default None
        Flag the rows that score above this, which is the paper's μ. It overrides `contamination`.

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
    Row 30 has a height without its decimal point, and row 31 has two missing values. The default
    puts the wrong height first, and the published factor the incomplete row.

    >>> from irvis import OutlierFactor
    >>> X = [[160 + i, 55 + i % 7, 20 + i % 11] for i in range(30)]
    >>> X += [[1750, 58, 25], [175, None, None]]
    >>> int(OutlierFactor().fit(X).outlier_factor_.argmax())
    30
    >>> int(OutlierFactor(published=True).fit(X).outlier_factor_.argmax())
    31
    """

    _MAX_COLUMNS = MAX_COLUMNS
    _THRESHOLD_SPREADS = 4

    def __init__(
        self,
        lam: float = 0.2,
        *,
        published: bool = False,
        contamination: float | str = "auto",
        threshold: float | None = None,
    ) -> None:
        super().__init__(contamination=contamination, threshold=threshold)
        self.lam = lam
        self.published = published

    def _learn(self, values: np.ndarray) -> None:
        """Take the three steps that the top of this module lists."""
        check_between_0_and_1("lam (λ)", self.lam)
        if not isinstance(self.published, bool | np.bool_):
            raise InputError(f"published must be True or False, not {self.published!r}.")
        self.units_ = RobustUnits(values, self.is_categorical_)
        cells = self.units_.standardise(values)
        order = order_by_remoteness(cells, self.units_)

        self.columns_ = learn_columns(
            values, self.is_categorical_, self.lam, trim_extremes=not self.published
        )
        self.n_scored_columns_ = max(len(self.columns_), 1)  # empty columns are left out
        if self.published:
            self.published_terms_ = PublishedTerms(self.columns_, values[order])
        else:
            sample_size = _accuracy_sample_size(self.n_scored_columns_)
            learn_accuracies(self.columns_, values[evenly_spaced(order, sample_size)])

        terms = self._terms(values[evenly_spaced(order, MAX_USUAL_ROWS)])
        if self.published:  # the paper subtracts nothing
            self.usual_terms_ = np.zeros(values.shape[1])
        else:
            self.usual_terms_ = usual_per_column(terms)
        spread_of_sums = spread_of(row_sums(terms - self.usual_terms_))
        self.spread_ = max(spread_of_sums, MIN_SPREAD) / self.n_scored_columns_

        self.surprise_ = Surprise(cells, self.units_.by_equality)

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        """Return each cell's part of the score that the top of this module gives."""
        contributions = (self._terms(values) - self.usual_terms_) / self.n_scored_columns_
        if not self.published:
            contributions += self.spread_ * self.surprise_(self.units_.standardise(values))
        return contributions

    def _terms(self, values: np.ndarray) -> np.ndarray:
        """Return the paper's term for each encoded cell. A missing one has NaN unless published."""
        if self.published:
            return self.published_terms_(values)
        return cell_terms(self.columns_, values)


def _accuracy_sample_size(n_columns: int) -> int:
    """Return the most rows from which to compute the accuracies of a table this wide."""
    affordable_rows = MAX_ACCURACY_WORK // n_columns**2
    return min(MAX_ACCURACY_ROWS, max(affordable_rows, MIN_ACCURACY_ROWS))
