"""The paper's outlier factor as a scikit-learn detector that does not mistake gaps for outliers."""

import numpy as np
import pandas as pd

from irvis.beyond.detectors import robust_units
from irvis.beyond.detectors.base import Detector, row_sums
from irvis.beyond.detectors.robust_units import observed
from irvis.errors import InputError
from irvis.factor.fast import MAX_COLUMNS, accuracy_terms, check_tolerance, term
from irvis.factor.granules import Granulation, granulate, radius

# By default the accuracies come from at most this many rows, and fewer in a wide table.
ACCURACY_ROWS = 20_000
ACCURACY_WORK = 20_000_000  # rows × columns², to which their cost is proportional
USUAL_ROWS = 50_000  # rows from which the usual terms and their spread are taken
POOLED = 0.005  # levels rarer than this share one granule while accuracies are computed
LEAST_SPREAD = 0.15  # for tables whose rows are much alike


class OutlierFactor(Detector):
    """The paper's factor, column by column: a row is strange when its cells' granules are small.

        score = mean over the columns of (term − usual term) + spread × Σ surprise of each cell

    The term is that of equations 18 and 20, and a gap contributes nothing. The tolerance `lam` is
    a share of a column's range without its wild values. `published=True` drops these departures
    and follows Definition 3.4: a gap then counts against its row, and `explain` gives its term.
    `Detector` has the other parameters and the attributes; `threshold` is the paper's μ.
    """

    _MAX_COLUMNS, _SPREADS = MAX_COLUMNS, 4

    def __init__(
        self,
        lam: float = 0.2,
        *,
        published: bool = False,
        contamination: float | str = "auto",
        threshold: float | None = None,
    ) -> None:
        self.lam = lam
        self.published = published
        self.contamination = contamination
        self.threshold = threshold

    def _learn(self, values: np.ndarray) -> None:
        check_tolerance(self.lam)
        if not isinstance(self.published, bool | np.bool_):
            raise InputError(f"published must be True or False, not {self.published!r}.")
        self.scales_ = robust_units.Scales(values, self.is_categorical_)
        order = self.scales_.by_remoteness(values)
        self.columns_ = {
            j: LevelColumn(column, 0, robust=False)
            if self.is_categorical_[j]
            else Column(column, self.lam, robust=not self.published)
            for j, column in enumerate(map(observed, values.T))
            if len(column)
        }
        self.width_ = max(len(self.columns_), 1)
        size = min(ACCURACY_ROWS, max(ACCURACY_WORK // self.width_**2, 100))
        self._learn_terms(
            values[robust_units.evenly(order, len(values) if self.published else size)]
        )
        terms = self._terms(values[robust_units.evenly(order, USUAL_ROWS)])
        self.usual_ = [0 if self.published else robust_units.usual(column) for column in terms.T]
        self.spread_ = (
            max(robust_units.spread(row_sums(terms - self.usual_)), LEAST_SPREAD) / self.width_
        )

    def _learn_terms(self, sample: np.ndarray) -> None:
        granulations = {
            j: column.granulation(sample[:, j])
            for j, column in self.columns_.items()
            if len(observed(sample[:, j]))
        }
        accuracies = accuracy_terms(list(granulations.values())) if granulations else []
        exact = np.full(sample.shape, np.nan)
        for (j, granules), accuracy in zip(granulations.items(), accuracies, strict=True):
            column = self.columns_[j]
            knots, first = np.unique(column.keys(sample[:, j]), return_index=True)
            column.accuracy = observed(knots), accuracy[first[~np.isnan(knots)]]
            if self.published:  # the sample is the whole table, and its gaps count
                shares = granules.sizes() / len(sample)
                exact[:, j] = term(shares[granules.rank], accuracy)
                column.gap_term = term(shares[-1], accuracy.mean())
                column.gaps = len(sample) - len(column.seen)
                column.tolerant_gaps = column.gaps if granules.gaps_tolerate_values else 0
        if self.published:  # a gap's term depends on the rest of its row, so rows are remembered
            self.exact_ = pd.DataFrame(exact, _fingerprints(sample)).groupby(level=0).first()

    def _terms(self, values: np.ndarray) -> np.ndarray:
        terms = np.full(values.shape, np.nan, order="F")
        for j, column in self.columns_.items():
            rows = np.nan_to_num(values[:, j]).argsort()  # searches in order stay in the cache
            terms[rows, j] = column.terms(values[rows, j])
        if not self.published:
            return terms
        exact = self.exact_.reindex(_fingerprints(values))
        return np.where(exact.isna(), terms, exact)

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        parts = (self._terms(values) - self.usual_) / self.width_  # equation 21
        if not self.published:
            parts += self.spread_ * self.scales_.surprise(values)
        return parts


class Column:
    """One column's granules and terms, for any value: seen in training or not.

    Granules are windows of λ times the range; if `robust`, of the range without wild values.
    """

    accuracy: tuple = [0], [1]  # some keys, and their granules' accuracies
    gap_term: np.ndarray | float = np.nan  # only the published factor counts gaps
    gaps = tolerant_gaps = 0

    def __init__(self, seen: np.ndarray, lam: float, robust: bool) -> None:
        self.seen = tame = np.sort(seen)
        if robust:
            centre, step = robust_units.centre_and_step(tame)
            tame = tame[abs(tame - centre) <= robust_units.REACH * step * (1 + 1e-9)]
        self.lam, self.ends = lam, (tame[0], tame[-1])
        self.radius = radius(*self.ends, lam)

    def terms(self, cells: np.ndarray) -> np.ndarray:
        share = (self.sizes(cells) + self.tolerant_gaps) / (len(self.seen) + self.gaps)
        accuracy = np.interp(self.keys(cells), *self.accuracy)
        return np.where(np.isnan(cells), self.gap_term, term(share, accuracy))

    def sizes(self, cells: np.ndarray) -> np.ndarray:
        """How many training values each cell tolerates."""
        above = self.seen.searchsorted(cells + self.radius, "right")
        return above - self.seen.searchsorted(cells - self.radius)

    def keys(self, cells: np.ndarray) -> np.ndarray:
        """What a granule's accuracy is looked up by."""
        return cells.clip(*self.ends)

    def granulation(self, cells: np.ndarray) -> Granulation:
        keys = self.keys(cells)
        width = np.ptp(observed(keys))  # a sample's range may be narrower than the table's
        return granulate(keys, min(self.lam * (np.ptp(self.ends) / width if width else 1), 1))


class LevelColumn(Column):
    """With λ = 0, granules are the rows with the same level."""

    def keys(self, cells: np.ndarray) -> np.ndarray:
        rare = self.sizes(cells) < POOLED * len(self.seen)
        return np.where(rare & ~np.isnan(cells), -1, cells)

    def granulation(self, cells: np.ndarray) -> Granulation:
        ranked = granulate(self.keys(cells), 0)
        return Granulation(ranked.rank, ranked.lo, ranked.hi)


def _fingerprints(values: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, the same for every kind of NaN and for both zeros."""
    plain = pd.DataFrame(np.nan_to_num(values, nan=np.inf) + 0.0)
    return pd.util.hash_pandas_object(plain, index=False).to_numpy()
