"""Find a row's granule, its nearest reference rows, and average over it.

Two numbers are apart by their absolute difference, and two levels by 0 if they are equal and 1 if
not. Two rows are apart by the sum of these distances over the cells that the first row has.

This is written by hand, and compiled with numba, because scikit-learn's search for neighbours has
no such distance, and breaks ties by the order of the rows.
"""

import numpy as np

from irvis.compiled import inline_once, jit

MIN_GRANULE_SIZE = 5  # a mean over fewer rows would be noisier, and over more would be less local
TIE_TOLERANCE = 1e-9  # distances closer than this are equal, so that rounding error decides nothing


class NearestRows:
    """The reference rows among which granules are sought.

    Parameters
    ----------
    reference : ndarray of shape (n_reference, m)
        The reference rows in robust units, without missing values.
    by_equality : boolean ndarray of shape (m,)
        Which columns hold the codes of levels.
    share : float
        The share of the reference rows in a granule. A granule has at least MIN_GRANULE_SIZE rows,
        if there are enough.

    Examples
    --------
    The granule of 0 is 1, 2, 3, 4 and 5. Its very nearest row is left out, as that may be itself.

    >>> reference = np.arange(10.0).reshape(10, 1)
    >>> nearest = NearestRows(reference, by_equality=np.array([False]), share=0.5)
    >>> nearest.mean_distances(np.array([[0.0]])).tolist()
    [[3.0]]
    """

    def __init__(self, reference: np.ndarray, by_equality: np.ndarray, share: float) -> None:
        self.by_equality = by_equality
        self.columns = reference.T.copy()  # the search runs along one column at a time
        # Different codes are at least 1 apart, so a cap of 1 makes their difference 0 or 1.
        self.caps = np.where(by_equality, 1, np.inf)
        size = max(int(share * len(reference)), MIN_GRANULE_SIZE)
        self.size = min(size, len(reference) - 1)

    def mean_distances(self, cells: np.ndarray) -> np.ndarray:
        """Return each cell's mean distance from its row's granule, and NaN for a missing cell."""
        means = _mean_distances(np.ascontiguousarray(cells), self.columns, self.caps, self.size)
        return np.where(np.isnan(cells), np.nan, means)

    def mean_values(self, cells: np.ndarray) -> np.ndarray:
        """Return the mean of each row's granule in every column, in the shape of `cells`."""
        means = np.empty(cells.shape)
        for i, row in enumerate(np.ascontiguousarray(cells)):
            means[i] = _mean_values(row, self.columns, self.caps, self.size)
        return means


# In the functions below, `columns` is the transposed reference rows, of shape (m, n_reference), and
# `caps` is the largest possible distance in each column.


@jit(error_model="numpy")
def _mean_distances(
    cells: np.ndarray, columns: np.ndarray, caps: np.ndarray, size: int
) -> np.ndarray:
    """Return each cell's weighted mean distance from its row's granule. Ignore it if missing."""
    means = np.zeros(cells.shape)
    for i, row in enumerate(cells):
        members, weights = _granule(row, columns, caps, size)
        for k, member in enumerate(members):
            for j, cell in enumerate(row):
                means[i, j] += weights[k] * min(abs(cell - columns[j, member]), caps[j])
        total_weight = weights.sum()
        for j in range(len(row)):
            means[i, j] /= total_weight
    return means


@jit(error_model="numpy")
def _mean_values(row: np.ndarray, columns: np.ndarray, caps: np.ndarray, size: int) -> np.ndarray:
    """Return the weighted mean of one row's granule in each column."""
    members, weights = _granule(row, columns, caps, size)
    sums = np.zeros(len(row))
    for k, member in enumerate(members):
        for j in range(len(row)):
            sums[j] += weights[k] * columns[j, member]
    return sums / weights.sum()


@jit(error_model="numpy")
def _granule(
    row: np.ndarray, columns: np.ndarray, caps: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers of the reference rows in this row's granule, and their weights.

    The granule is the nearest `size` + 1 rows and any that tie with them, less the very nearest,
    since that may be the row itself. It is left out by getting the weight 0 in place of 1. If t
    rows tie for nearest, each gets 1 − 1/t, so that their order does not matter.
    """
    distances = _row_distances(row, columns, caps)
    smallest = _smallest(distances, size + 1)
    nearest_limit = smallest[0] + TIE_TOLERANCE
    radius = smallest[size] + TIE_TOLERANCE

    members = np.empty(len(distances), np.int64)
    n_members = 0
    n_nearest = 0
    for r, distance in enumerate(distances):
        if distance <= radius:
            members[n_members] = r
            n_members += 1
            if distance <= nearest_limit:
                n_nearest += 1

    weights = np.ones(n_members)
    if size > 0:  # a lone reference row is kept, or the granule would be empty
        for k in range(n_members):
            if distances[members[k]] <= nearest_limit:
                weights[k] = 1 - 1 / n_nearest
    return members[:n_members], weights


@inline_once
def _row_distances(row: np.ndarray, columns: np.ndarray, caps: np.ndarray) -> np.ndarray:
    """Return the row's distance from each reference row, summed over its known cells."""
    distances = np.zeros(columns.shape[1])
    for j, cell in enumerate(row):
        if np.isnan(cell):
            continue
        column = columns[j]
        cap = caps[j]
        for r in range(len(distances)):
            distances[r] += min(abs(cell - column[r]), cap)
    return distances


@inline_once
def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the `count` smallest values in ascending order.

    This is an insertion sort that drops all the others. For a few values out of many, it is much
    faster than `np.partition`.
    """
    smallest = np.full(count, np.inf)
    last = count - 1
    for value in values:
        if value < smallest[last]:
            place = last
            while place > 0 and smallest[place - 1] > value:
                smallest[place] = smallest[place - 1]
                place -= 1
            smallest[place] = value
    return smallest
