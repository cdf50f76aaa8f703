"""Learn a model of every column of a table, and score every cell given the rest of its row.

1. Profile each column by itself.
2. Give each row its bins and its key, and shuffle the rows by their keys.
3. Find the twins: columns that nearly repeat each other, such as a weight in kg and in lb.
4. Fit a model of each column and, if the column has twins, a second one without them.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from irvis.beyond.detectors.cells.column_model import ColumnModel
from irvis.beyond.detectors.cells.level_model import LevelModel
from irvis.beyond.detectors.cells.level_profile import LevelProfile
from irvis.beyond.detectors.cells.number_model import NumberModel
from irvis.beyond.detectors.cells.number_profile import NumberProfile
from irvis.beyond.detectors.cells.rows import MAX_TRAINING_ROWS, MISSING_BIN, Rows
from irvis.compiled import in_threads
from irvis.encoding import Column

# Columns of numbers are twins if their rank correlation is above this. Twins can go wrong together,
# and would then vouch for each other.
TWIN_CORRELATION = 0.85
# A second model gives a correct cell a second chance of a false alarm, so its score is lowered.
SECOND_MODEL_PENALTY = 0.5

# Up to this many equal rows may be one mistake that was copied. More are a pattern.
MAX_MISTAKEN_COPIES = 3
KEY_SCRAMBLER = 0x2545F4914F6CDD1D  # any odd number with well-mixed bits would do


@dataclass(frozen=True)
class ColumnScorer:
    """The one or two models of a column. A cell gets the higher of their scores."""

    main: ColumnModel
    without_twins: ColumnModel | None = None

    def score(self, rows: Rows) -> np.ndarray:
        """Return the score of this column's cell in each row."""
        scores = self.main.score(rows)
        if self.without_twins is None:
            return scores
        return np.maximum(scores, self.without_twins.score(rows) - SECOND_MODEL_PENALTY)

    def deciding_models(self, rows: Rows) -> list[tuple[ColumnModel, np.ndarray]]:
        """Return each model with a mask of the rows in which it gives the cell its score."""
        if self.without_twins is None:
            return [(self.main, np.ones(len(rows), bool))]
        second_decides = self.score(rows) > self.main.score(rows)
        return [(self.main, ~second_decides), (self.without_twins, second_decides)]


class TableModel:
    """The profiles and the models of all columns of a table.

    Parameters
    ----------
    values : ndarray of shape (n_rows, n_columns)
        The encoded training table, with NaN for a missing value.
    columns : list of Column
        How each column was encoded.

    Attributes
    ----------
    profiles : list of NumberProfile or LevelProfile
        One for each column.
    scorers : list of ColumnScorer
        One for each column.
    """

    def __init__(self, values: np.ndarray, columns: list[Column]) -> None:
        self._is_categorical = np.array([column.levels is not None for column in columns])
        self.profiles = [
            NumberProfile(cells) if column.levels is None else LevelProfile(cells, column.levels)
            for column, cells in zip(columns, values.T, strict=True)
        ]
        rows = self.to_rows(values)
        rows = replace(rows, keys=_rekey_frequent_copies(rows.keys))
        # Keys are hashes, so this order is random, and yet the same however the table was sorted.
        shuffled = np.argsort(rows.keys)
        are_twins = _find_twins(rows[shuffled[:MAX_TRAINING_ROWS]])

        def fit_column(column: int) -> ColumnScorer:
            known = shuffled[~np.isnan(values[shuffled, column])]
            return self._fit_scorer(column, rows[known[:MAX_TRAINING_ROWS]], are_twins[column])

        with threadpool_limits(1, "blas"):  # the columns already keep all cores busy
            self.scorers: list[ColumnScorer] = in_threads(fit_column, range(len(columns)))

    def to_rows(self, values: np.ndarray) -> Rows:
        """Return encoded values of shape (n_rows, n_columns) with their bins and keys."""
        bins = np.empty(values.shape, np.uint8)
        keys = np.zeros(len(values), np.int64)
        for column, profile in enumerate(self.profiles):
            bins[:, column] = profile.bins(values[:, column])
            keys += profile.hashes(values[:, column])  # a sum ignores the order of the columns
        return Rows(values, bins, keys, self._is_categorical)

    def score(self, rows: Rows) -> np.ndarray:
        """Return each cell's score before any blame is settled, with NaN for a missing value."""
        scores = np.column_stack([scorer.score(rows) for scorer in self.scorers])
        return np.where(np.isnan(rows.values), np.nan, scores)

    def _fit_scorer(self, column: int, rows: Rows, is_twin: np.ndarray) -> ColumnScorer:
        """Return the models of a column, learnt from rows in which it is known."""
        profile = self.profiles[column]
        if isinstance(profile, LevelProfile):
            return ColumnScorer(LevelModel(column, profile, self.profiles, rows))
        main = NumberModel(column, profile, self.profiles, rows)
        if not is_twin.any():
            return ColumnScorer(main)
        return ColumnScorer(main, NumberModel(column, profile, self.profiles, rows.hide(is_twin)))


def _rekey_frequent_copies(keys: np.ndarray) -> np.ndarray:
    """Return the keys for training, in which at most MAX_MISTAKEN_COPIES equal rows share a key.

    Equal rows have equal keys, so the trees that predict one of them have seen none of them. That
    keeps a copied mistake from vouching for itself, but would make a common row look unheard of.
    So the first few copies keep their key, and each further batch gets another.

    >>> (_rekey_frequent_copies(np.array([7, 7, 7, 7, 7])) == 7).tolist()
    [True, True, True, False, False]
    """
    n_earlier_copies = pd.Series(keys).groupby(keys).cumcount().to_numpy()
    batches = n_earlier_copies // MAX_MISTAKEN_COPIES
    return keys ^ (batches * KEY_SCRAMBLER)  # an exclusive or with 0 leaves a key as it is


def _find_twins(rows: Rows) -> np.ndarray:
    """Return a mask of shape (n_columns, n_columns) of the pairs of columns that are twins."""
    # Bins are quantiles, so their correlation is about the rank correlation of the values.
    ranks = pd.DataFrame(np.where(rows.bins == MISSING_BIN, np.nan, rows.bins))
    is_number = ~rows.is_categorical
    are_twins = (abs(ranks.corr().to_numpy()) > TWIN_CORRELATION) & np.outer(is_number, is_number)
    np.fill_diagonal(are_twins, False)
    return are_twins
