"""The paper's term for any cell, whether or not its value was seen in training.

A cell's granule is the training rows whose value in that column is within the tolerance of its own.
The cell's term (equations 18 and 20, `irvis.factor.fast.term`) needs two numbers:

- The granule's share of the rows. This is counted exactly, in the column's sorted values.
- The granule's accuracy, which says how well the other columns tell its rows from the rest. This
  is slow to compute. So it is computed once for training rows, and interpolated for other values.

`learn_columns` prepares the first number and `learn_accuracies` the second. `cell_terms` then gives
the terms. `PublishedTerms` takes the place of the last two where missing values must count too.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from irvis.beyond.detectors.robust_units import EXTREME_STEPS, centre_and_step, observed
from irvis.factor.fast import mean_accuracies_by_row, term
from irvis.factor.granules import Granulation, granulate, radius

# While accuracies are computed, the levels that are rarer than this share form one granule. That
# bounds the number of granules, and gives an unseen level an accuracy.
POOLED_SHARE = 0.005
POOLED_KEY = -1  # their common key, which is the code of no level in training
ROUNDING_ALLOWANCE = 1 + 1e-9  # a value exactly on a limit is inside it, in any unit


class MissingValues(NamedTuple):
    """How a column's missing values enter its terms. By default, they do not."""

    n_rows: int = 0  # how many count towards the number of rows
    n_in_granules: int = 0  # how many belong to the granule of every known value
    term: float = np.nan  # the term of a missing value


class NumberColumn:
    """The granules of one column of numbers.

    Parameters
    ----------
    known : ndarray
        The column's training values, without the missing ones. There must be at least one.
    lam : float
        The tolerance, as a share of the column's range.
    trim_extremes : bool
        Measure that range without the extreme values. Otherwise one of them can stretch it until
        all the other values share one granule.
    """

    def __init__(self, known: np.ndarray, lam: float, trim_extremes: bool) -> None:
        self.known = np.sort(known)
        self.lam = lam
        in_range = _without_extremes(self.known) if trim_extremes else self.known
        self.low = in_range[0]
        self.high = in_range[-1]
        self.radius = radius(self.low, self.high, lam)
        # `learn_accuracies` replaces this table, unless its sample has no value in this column.
        self.accuracy_keys = np.zeros(1)
        self.accuracies = np.ones(1)
        self.missing = MissingValues()  # only `PublishedTerms` replaces this

    def terms(self, cells: np.ndarray) -> np.ndarray:
        """Return the term of each cell of this column."""
        sizes = self.granule_sizes(cells) + self.missing.n_in_granules
        shares = sizes / (len(self.known) + self.missing.n_rows)
        accuracies = np.interp(self.keys(cells), self.accuracy_keys, self.accuracies)
        return np.where(np.isnan(cells), self.missing.term, term(shares, accuracies))

    def granule_sizes(self, cells: np.ndarray) -> np.ndarray:
        """Return how many known training values lie within the tolerance of each cell."""
        start = self.known.searchsorted(cells - self.radius, "left")
        end = self.known.searchsorted(cells + self.radius, "right")
        return end - start

    def keys(self, cells: np.ndarray) -> np.ndarray:
        """Return what each cell's accuracy is looked up by: its value, clipped to the range."""
        return cells.clip(self.low, self.high)

    def granulation(self, cells: np.ndarray) -> Granulation:
        """Return the granules among a sample of this column's cells, as `irvis.factor` has them."""
        keys = self.keys(cells)
        sample_range = np.ptp(observed(keys))
        if sample_range == 0:
            return granulate(keys, self.lam)
        # `granulate` takes a share of the sample's range, which may be narrower than the column's.
        stretch = (self.high - self.low) / sample_range
        return granulate(keys, min(self.lam * stretch, 1))

    def store_accuracies(self, cells: np.ndarray, accuracies: np.ndarray) -> None:
        """Keep one accuracy for each distinct key, given a sample's cells and their accuracies."""
        keys, first_rows = np.unique(self.keys(cells), return_index=True)
        is_known = ~np.isnan(keys)
        self.accuracy_keys = keys[is_known]
        self.accuracies = accuracies[first_rows[is_known]]


class LevelColumn(NumberColumn):
    """The granules of a categorical column. With a tolerance of 0, each is one level's rows."""

    def __init__(self, known: np.ndarray) -> None:
        super().__init__(known, lam=0, trim_extremes=False)

    def keys(self, cells: np.ndarray) -> np.ndarray:
        """Return each cell's code, or POOLED_KEY if its level is rare or unseen."""
        is_rare = self.granule_sizes(cells) < POOLED_SHARE * len(self.known)
        return np.where(is_rare & ~np.isnan(cells), POOLED_KEY, cells)

    def granulation(self, cells: np.ndarray) -> Granulation:
        """Return the granules among a sample of this column's cells, as `irvis.factor` has them."""
        granules = granulate(self.keys(cells), 0)
        # Built again with the default rule for a missing value, which is alone in its granule.
        # `granulate` would let it match every row of a column that has only one level.
        return Granulation(granules.rank, granules.lo, granules.hi)


class SampleGranules(NamedTuple):
    """One column's granules within a sample of rows."""

    granulation: Granulation
    accuracies: np.ndarray  # of each sample row's granule


def learn_columns(
    values: np.ndarray, is_categorical: np.ndarray, lam: float, trim_extremes: bool
) -> dict[int, NumberColumn]:
    """Return each column of an encoded training table by its position, but no empty column."""
    columns: dict[int, NumberColumn] = {}
    for j, cells in enumerate(values.T):
        known = observed(cells)
        if len(known) == 0:
            continue
        if is_categorical[j]:
            columns[j] = LevelColumn(known)
        else:
            columns[j] = NumberColumn(known, lam, trim_extremes)
    return columns


def learn_accuracies(
    columns: dict[int, NumberColumn], sample: np.ndarray
) -> dict[int, SampleGranules]:
    """Compute the accuracies within a sample of encoded rows, and store them in the columns.

    They are also returned with their granules, for each column that has a value in the sample.
    """
    positions = [j for j in columns if not np.isnan(sample[:, j]).all()]
    if not positions:
        return {}
    granulations = [columns[j].granulation(sample[:, j]) for j in positions]
    accuracies_by_column = mean_accuracies_by_row(granulations)

    found = {}
    for j, granulation, accuracies in zip(
        positions, granulations, accuracies_by_column, strict=True
    ):
        columns[j].store_accuracies(sample[:, j], accuracies)
        found[j] = SampleGranules(granulation, accuracies)
    return found


def cell_terms(columns: dict[int, NumberColumn], values: np.ndarray) -> np.ndarray:
    """Return the term of each cell of encoded rows, and NaN in a column that is not given."""
    terms = np.full(values.shape, np.nan, order="F")
    for j, column in columns.items():
        ascending = np.nan_to_num(values[:, j]).argsort()  # binary searches run faster in order
        terms[ascending, j] = column.terms(values[ascending, j])
    return terms


class PublishedTerms:
    """The terms of Definition 3.4, in which missing values count. Call it to get those of any rows.

    The term of a missing value depends on the rest of its row, so no table of one column can give
    it exactly. The training rows' exact terms are therefore remembered. A missing value in any
    other row gets a term from its column's mean accuracy.

    Parameters
    ----------
    columns : dict
        From `learn_columns`. Their accuracies and their rule for missing values are set here.
    values : ndarray of shape (n, m)
        The whole encoded training table.
    """

    def __init__(self, columns: dict[int, NumberColumn], values: np.ndarray) -> None:
        self.columns = columns
        exact_terms = np.full(values.shape, np.nan)
        for j, (granulation, accuracies) in learn_accuracies(columns, values).items():
            shares = granulation.sizes() / len(values)  # of each distinct value, then of a missing
            exact_terms[:, j] = term(shares[granulation.rank], accuracies)
            n_missing = len(values) - len(columns[j].known)
            columns[j].missing = MissingValues(
                n_rows=n_missing,
                n_in_granules=n_missing if granulation.missing_tolerates_known else 0,
                term=float(term(shares[-1], accuracies.mean())),
            )
        by_hash = pd.DataFrame(exact_terms, index=_row_hashes(values))
        self.remembered = by_hash.groupby(level=0).first()  # equal rows are kept once

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Return the term of each cell of encoded rows: the exact one if the row is remembered."""
        remembered = self.remembered.reindex(_row_hashes(values))
        return np.where(remembered.isna(), cell_terms(self.columns, values), remembered)


def _without_extremes(values: np.ndarray) -> np.ndarray:
    """Return the values that are at most EXTREME_STEPS steps from their median."""
    centre, step = centre_and_step(values)
    return values[abs(values - centre) <= EXTREME_STEPS * step * ROUNDING_ALLOWANCE]


def _row_hashes(values: np.ndarray) -> np.ndarray:
    """Return a 64-bit hash of each row, which is the same for equal rows.

    The hash reads a float's bits, and both NaN and 0 can be written with different bits. So NaN
    becomes infinity, which no table holds, and adding 0.0 turns −0.0 into 0.0.
    """
    canonical = np.nan_to_num(values, nan=np.inf) + 0.0
    return pd.util.hash_pandas_object(pd.DataFrame(canonical), index=False).to_numpy()
