"""What the models of numbers and of levels share: each judges one column by the other columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.related_columns import association_strengths, largest
from irvis.beyond.detectors.cells.rows import Rows

# The forest that predicts a column. More pairs and smaller leaves are more exact, but slower.
N_PAIRS = 16
LEAF_SIZE = 6
# It splits on at most this many columns, whose z-scores of association must exceed MIN_STRENGTH.
# Unrelated columns would only add noise, and would be offered to the user as reasons.
MAX_FOREST_COLUMNS = 12
MIN_STRENGTH = 3

UNUSUAL_SCORE = -np.log(0.05)  # about 3; one correct cell in twenty scores more than this


class UsualValues(NamedTuple):
    """What a column usually holds in certain rows. Each array has shape (n_rows,)."""

    expected: np.ndarray  # encoded, like the column's values
    low: np.ndarray  # the ends of the usual range, which are NaN for levels
    high: np.ndarray


class ColumnModel(ABC):
    """The model of one column, given the others.

    The results of its methods mean nothing for rows in which that column is missing.

    Attributes
    ----------
    column : int
        The position of the column that it judges.
    profiles : sequence of Profile
        The profiles of all columns of the table.
    is_other_column : ndarray of bool, shape (n_columns,)
        True for every column but its own.
    input_columns : ndarray of int
        The columns on which its predictions depend.
    """

    input_columns: np.ndarray

    def __init__(self, column: int, profiles: Sequence[Profile]) -> None:
        self.column = column
        self.profiles = profiles
        self.is_other_column = np.arange(len(profiles)) != column

    @abstractmethod
    def oddness(self, rows: Rows) -> np.ndarray:
        """Return how far each row's cell is from what is expected, as the logarithm of a ratio."""

    @abstractmethod
    def score(self, rows: Rows) -> np.ndarray:
        """Return −log of the probability of so odd a cell, for each row."""

    @abstractmethod
    def usual_values(self, rows: Rows, max_score: float) -> UsualValues:
        """Return each row's expected value, and the range that scores up to `max_score`."""

    def _association_strengths(self, classes: np.ndarray, rows: Rows) -> np.ndarray:
        """Return each column's z-score of association with the classes, and −inf for its own."""
        groups_per_bin = np.array([profile.groups_per_bin for profile in self.profiles], float)
        strengths = association_strengths(classes, rows.bins, groups_per_bin)
        return np.where(self.is_other_column, strengths, -np.inf)


def forest_columns(strengths: np.ndarray) -> np.ndarray:
    """Return the columns that a forest may split on, given their z-scores, strongest first."""
    return largest(strengths, at_most=MAX_FOREST_COLUMNS, above=MIN_STRENGTH)
