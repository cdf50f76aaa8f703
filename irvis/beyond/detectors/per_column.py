"""The paper's outlier factor as a scikit-learn detector that does not mistake gaps for outliers."""

import numpy as np
import pandas as pd

from irvis.beyond.detectors import tuned
from irvis.beyond.detectors.base import Detector, blocks
from irvis.beyond.detectors.scales import (
    Standardiser,
    by_remoteness,
    evenly,
    observed,
    spread,
    usual,
)
from irvis.beyond.detectors.surprise import Surprise
from irvis.beyond.detectors.terms import LevelColumn, NumberColumn
from irvis.compiled import in_threads
from irvis.factor.exact import MAX_COLUMNS, accuracy_terms, check_tolerance, term

# By default the accuracies come from at most this many rows, and fewer in a wide table.
ACCURACY_ROWS = 20_000
ACCURACY_WORK = 20_000_000  # rows × columns², to which their cost is proportional
USUAL_ROWS = 50_000  # rows from which the usual terms and their spread are taken


class OutlierFactor(Detector):
    """The paper's factor, column by column: a row is strange when its cells' granules are small.

        score = mean over the columns of (term − usual term) + spread × Σ surprise of each cell

    The term is that of equations 18 and 20, and a gap contributes nothing. The tolerance `lam` is
    a share of a column's range without its wild values. `published=True` drops these departures
    and follows Definition 3.4: a gap then counts against its row, and `explain` gives its term.
    `Detector` has the other parameters and the attributes; `threshold` is the paper's μ.
    """

    _SPREADS = tuned.COLUMN_SPREADS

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
            raise ValueError(f"published must be True or False, not {self.published!r}.")
        self._check_width(values, MAX_COLUMNS)
        self.standardise_ = Standardiser(values, self.is_categorical_)
        cells, by_equality = self.standardise_(values), self.standardise_.by_equality
        self.surprise_ = None if self.published else Surprise(cells, by_equality)
        order = by_remoteness(cells, by_equality)
        del cells
        self.columns_ = {
            int(j): LevelColumn(values[:, j])
            if self.is_categorical_[j]
            else NumberColumn(values[:, j], self.lam, robust=not self.published)
            for j in np.flatnonzero(~self.standardise_.is_empty)
        }
        self.width_ = max(len(self.columns_), 1)
        size = min(ACCURACY_ROWS, max(ACCURACY_WORK // self.width_**2, 100))
        self._learn_terms(values, values[evenly(order, len(values) if self.published else size)])
        terms = self._terms(values[evenly(order, USUAL_ROWS)])
        self.usual_ = np.array([0 if self.published else usual(column) for column in terms.T])
        sums = np.nansum(terms - self.usual_, axis=1)
        self.spread_ = max(spread(sums), tuned.COLUMN_LEAST_SPREAD) / self.width_

    def _learn_terms(self, values: np.ndarray, sample: np.ndarray) -> None:
        neutral = not self.published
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
        parts /= self.width_  # equation 21
        if (surprise := self.surprise_) is not None:

            def add(rows: slice) -> None:
                parts[rows] += self.spread_ * surprise(self.standardise_(values[rows]))

            in_threads(add, blocks(len(values)))
        return parts


def _fingerprints(values: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, the same for every kind of NaN and for both zeros."""
    plain = pd.DataFrame(np.nan_to_num(values, nan=np.inf) + 0.0)
    return pd.util.hash_pandas_object(plain, index=False).to_numpy()
