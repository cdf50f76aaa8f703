"""A row's distance from its granule, corrected so that missing values neither raise nor lower it.

Simply adding up a row's known cells would give a row with fewer cells a lower and less variable
sum. So the contribution of the cell in column j is

    (d_j − u_j × (s / usual s)^γ) / (√s × spread).

- d_j is the cell's raw distance: its mean distance from the cells of the granule.
- u_j is the usual d_j, so that an ordinary cell contributes about 0, as a missing one does.
- s is the row's completeness: the share of Σ u_j that falls on its known cells. Dividing by √s
  gives the sum of few cells the same variance as the sum of many.
- γ says how much closer a row's granule is when the row has fewer cells to match.
- The spread is that of the sample's row sums (`spread_of`). Dividing by it makes distances to
  different kinds of granule comparable.
"""

import numpy as np

from irvis.beyond.detectors.contributions import row_sums, spread_of, usual_per_column
from irvis.beyond.detectors.nearest_rows import NearestRows
from irvis.beyond.detectors.remoteness import SORTING_DECIMALS

MIN_SPREAD = 0.25  # or tiny differences would be magnified in a table whose rows are much alike
# A row counts as having at least this part of an average cell, since its sum is divided by √s.
MIN_CELLS = 0.25
HIDE_ONE_IN = 3  # γ is measured by hiding every third cell of the sample
# If hiding leaves this much of the completeness or more, the change is too small to measure γ by.
MAX_COMPLETENESS_LEFT = 0.9
# Added to weights that may all be 0, as in a constant table, so that they can be divided by.
TINY_WEIGHT = 1e-9


class GranuleDistance:
    """The usual distances of rows from their granules. Call it to get the contributions of cells.

    Parameters
    ----------
    sample : ndarray of shape (n, m)
        Training rows in robust units, with their missing values. They show what is usual.
    nearest : NearestRows
        Finds each row's granule.
    centre_weight : float
        This much of a number's distance from its median is added to its raw distance.

    Attributes
    ----------
    sample_sums : ndarray of shape (n,)
        The distance of each row of the sample, before it is divided by the spread.
    """

    def __init__(self, sample: np.ndarray, nearest: NearestRows, centre_weight: float) -> None:
        self.nearest = nearest
        self.centre_weights = np.where(nearest.by_equality, 0, centre_weight)
        raw = self._raw_distances(sample)
        self.usual = usual_per_column(raw)
        self.usual_completeness = self._mean_completeness(sample)
        self.gamma = self._measure_gamma(sample, raw)
        self.sample_sums = row_sums(self._correct(sample, raw))
        self.spread = max(spread_of(self.sample_sums), MIN_SPREAD)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """Return each cell's contribution, for rows in the sample's units. Missing ones get NaN."""
        return self._correct(cells, self._raw_distances(cells)) / self.spread

    def _raw_distances(self, cells: np.ndarray) -> np.ndarray:
        """Return d_j for each cell, and NaN for a missing one."""
        return self.nearest.mean_distances(cells) + self.centre_weights * abs(cells)

    def _correct(self, cells: np.ndarray, raw: np.ndarray) -> np.ndarray:
        """Return the formula at the top of this module, but for its division by the spread."""
        completeness = self._completeness(cells)[:, None]
        expected = self.usual * (completeness / self.usual_completeness) ** self.gamma
        return (raw - expected) / np.sqrt(completeness)

    def _completeness(self, cells: np.ndarray) -> np.ndarray:
        """Return s for each row: 1 if no cell is missing, and near 0 if all are."""
        column_weights = self.usual + TINY_WEIGHT
        known_weight = row_sums(np.where(np.isnan(cells), 0, column_weights))
        n_varying_columns = max((self.usual > 0).sum(), 1)
        return np.maximum(known_weight / column_weights.sum(), MIN_CELLS / n_varying_columns)

    def _mean_completeness(self, cells: np.ndarray) -> float:
        """Return the geometric mean of the rows' completeness, in which fuller rows weigh more."""
        is_known = ~np.isnan(cells)
        row_weights = is_known @ self.usual + TINY_WEIGHT**2  # Σ u_j over each row's known cells
        return np.exp(np.average(np.log(self._completeness(cells)), weights=row_weights))

    def _measure_gamma(self, sample: np.ndarray, raw: np.ndarray) -> float:
        """Return γ, or 0 if it cannot be measured. `raw` holds the sample's raw distances.

        Some cells are hidden and the granules are sought again. The cells that are left then lie
        closer to their granules, and γ solves: ratio of distances = (ratio of completeness)^γ.
        """
        is_hidden = self._cells_to_hide(len(sample))
        thinned = np.where(is_hidden, np.nan, sample)
        distance_before = np.nansum(raw[~is_hidden])
        distance_after = np.nansum(self._raw_distances(thinned))
        completeness_after = self._mean_completeness(thinned)

        lost_enough = completeness_after < MAX_COMPLETENESS_LEFT * self.usual_completeness
        came_closer = 0 < distance_after < distance_before
        if not (lost_enough and came_closer):
            return 0.0
        distance_ratio = distance_after / distance_before
        completeness_ratio = completeness_after / self.usual_completeness
        return np.log(distance_ratio) / np.log(completeness_ratio)

    def _cells_to_hide(self, n_rows: int) -> np.ndarray:
        """Return an (n_rows, m) mask of diagonal stripes, which hides every third cell.

        The stripes follow the columns' ranks by usual distance, not their order in the table.
        """
        largest_first = np.argsort(-self.usual.round(SORTING_DECIMALS), kind="stable")
        column_ranks = np.argsort(largest_first)
        row_numbers = np.arange(n_rows)[:, None]
        return (row_numbers + column_ranks) % HIDE_ONE_IN == 0
