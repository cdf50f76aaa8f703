"""The paper's outlier factor as a scikit-learn detector that does not mistake gaps for outliers."""

import numpy as np
import pandas as pd

from irvis.compiled import in_threads
from irvis.detectors.base import Detector, blocks
from irvis.detectors.scales import Standardiser, by_remoteness, evenly, observed, spread, usual
from irvis.detectors.surprise import Surprise
from irvis.detectors.terms import LevelColumn, NumberColumn
from irvis.factor.exact import MAX_COLUMNS, accuracy_terms, check_tolerance, term

# By default the accuracies come from at most this many rows, and fewer in a wide table.
ACCURACY_ROWS = 20_000
ACCURACY_WORK = 20_000_000  # rows × columns², to which their cost is proportional
LEAST_SPREAD = 0.15  # of one column's term, for tables whose rows are all much alike
USUAL_ROWS = 50_000  # rows from which the usual terms and their spread are taken


class OutlierFactor(Detector):
    """The paper's factor, column by column: a row is strange when its cells' granules are small.

    The default departs from Definition 3.4 in three ways (docs/detectors.md measures each):

    - A cell contributes its term less the column's usual term, and a gap contributes nothing.
    - λ is a share of the column's range without its wild values.
    - A cell far beyond the rest of its column adds a surprise, which has no upper bound.

    Text, category and boolean columns are compared by equality.

    Parameters
    ----------
    lam : float in [0, 1]
        The tolerance λ.
    published : bool
        Follow Definition 3.4 exactly. A gap then counts against its row, so `explain` gives its
        term in place of NaN.
    contamination : "auto", "strict" or float in (0, 0.5]
        The share of training rows to flag. "auto", or its synonym "strict", flags only scores far
        beyond the ordinary ones, so perhaps none. Rows tied at the threshold are not flagged.
    threshold : float or None
        Flag scores above this instead: the paper's μ.

    Attributes
    ----------
    outlier_factor_ : ndarray
        The training rows' scores, higher meaning stranger.
    threshold_, rule_ : float, str
        The score above which a row is flagged, and how it was set.
    offset_ : float
        Minus `threshold_`, as scikit-learn expects.
    """

    _SPREADS = 4.0
    _DEPARTURES = frozenset({"neutral gaps", "robust range", "surprise"})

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
        self._check_settings(values.shape[1])
        self.departures_ = frozenset() if self.published else self._DEPARTURES
        self.standardise_ = Standardiser(values, self.is_categorical_)
        cells, by_equality = self.standardise_(values), self.standardise_.by_equality
        self.surprise_ = Surprise(cells, by_equality) if "surprise" in self.departures_ else None
        order = by_remoteness(cells, by_equality)
        del cells
        self.columns_ = {
            int(j): LevelColumn(values[:, j])
            if self.is_categorical_[j]
            else NumberColumn(values[:, j], self.lam, "robust range" in self.departures_)
            for j in np.flatnonzero(~self.standardise_.is_empty)
        }
        size = min(ACCURACY_ROWS, max(ACCURACY_WORK // self._width**2, 100))
        self._learn_terms(values, values[evenly(order, len(values) if self.published else size)])
        self._learn_usual(values[evenly(order, USUAL_ROWS)])

    def _learn_terms(self, values: np.ndarray, sample: np.ndarray) -> None:
        neutral = "neutral gaps" in self.departures_
        granulations = {
            j: column.granulation(sample[:, j])
            for j, column in self.columns_.items()
            if len(observed(sample[:, j]))
        }
        accuracies = accuracy_terms(list(granulations.values())) if granulations else []
        self.accuracy_ = dict.fromkeys(self.columns_, (np.zeros(1), np.ones(1)))
        self.gap_term_ = np.full(values.shape[1], np.nan)
        self.tolerant_gaps_ = np.zeros(values.shape[1])
        gaps = np.isnan(values).sum(axis=0)
        self.rows_ = len(values) - gaps * neutral
        exact = np.full(sample.shape, np.nan)
        for (j, granules), accuracy in zip(granulations.items(), accuracies, strict=True):
            keys = self.columns_[j].keys(sample[:, j])
            knots, first = np.unique(observed(keys), return_index=True)
            self.accuracy_[j] = knots, accuracy[~np.isnan(keys)][first]
            shares = granules.sizes() / len(sample)
            exact[:, j] = term(shares[granules.rank], accuracy)
            self.gap_term_[j] = np.nan if neutral else term(shares[-1], accuracy.mean())
            self.tolerant_gaps_[j] = gaps[j] * (granules.gaps_tolerate_values and not neutral)

        # As published, a gap's term depends on the rest of its row, so these rows are remembered.
        self.exact_ = None
        if self.published:
            self.exact_ = pd.DataFrame(exact, _fingerprints(sample)).groupby(level=0).first()

    def _learn_usual(self, sample: np.ndarray) -> None:
        terms = self._terms(sample)
        self.usual_ = np.zeros(sample.shape[1])
        if "neutral gaps" in self.departures_:
            self.usual_ = np.array([usual(column) for column in terms.T])
        self.spread_ = max(spread(np.nansum(terms - self.usual_, axis=1)), LEAST_SPREAD)
        self.spread_ /= self._width

    @property
    def _width(self) -> int:
        return max(len(self.columns_), 1)

    def _terms(self, values: np.ndarray) -> np.ndarray:
        terms = np.full(values.shape, np.nan, order="F")

        def fill(j: int) -> None:
            gaps = np.isnan(values[:, j])
            rows = np.flatnonzero(~gaps)
            rows = rows[np.argsort(values[rows, j])]  # searches in order stay in the cache
            column, cells = self.columns_[j], values[rows, j]
            share = (column.sizes(cells) + self.tolerant_gaps_[j]) / self.rows_[j]
            accuracy = np.interp(column.keys(cells), *self.accuracy_[j])
            terms[rows, j], terms[gaps, j] = term(share, accuracy), self.gap_term_[j]

        in_threads(fill, self.columns_)
        if self.exact_ is not None:
            places = self.exact_.index.get_indexer(_fingerprints(values))
            terms[places >= 0] = self.exact_.to_numpy()[places[places >= 0]]
        return terms

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        parts = self._terms(values)
        parts -= self.usual_
        parts /= self._width  # equation 21
        if (surprise := self.surprise_) is not None:

            def add(rows: slice) -> None:
                parts[rows] += self.spread_ * surprise(self.standardise_(values[rows]))

            in_threads(add, blocks(len(values)))
        return parts

    def _check_settings(self, columns: int) -> None:
        check_tolerance(self.lam)
        if not isinstance(self.published, bool | np.bool_):
            raise ValueError(f"published must be True or False, not {self.published!r}.")
        if columns > MAX_COLUMNS:
            raise ValueError(f"OutlierFactor takes at most {MAX_COLUMNS} columns, not {columns}.")


def _fingerprints(values: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, the same for every kind of NaN and for both zeros."""
    plain = pd.DataFrame(np.nan_to_num(values, nan=np.inf) + 0.0)
    return pd.util.hash_pandas_object(plain, index=False).to_numpy()
