"""The outlier paper's distance and tolerance classes, in the forms that the baselines need.

X is an n × m table in which NaN marks a missing value. baselines.py defines the terms D, p_a and
*relation*. irvis/factor/definitions.py has the same distance and classes for one row at a time.
"""

from collections.abc import Iterator

import numpy as np

from irvis.compiled import jit
from irvis.factor.granules import EVERY_ROW, granulate

DISTANCES_PER_BLOCK = 60_000  # about half a megabyte; larger blocks mean fewer calls, more memory


def on_unit_scale(X: np.ndarray) -> np.ndarray:
    """Return X with each column mapped onto [0, 1]. A constant becomes 0, and NaN stays NaN."""
    low = np.nanmin(X, axis=0)
    high = np.nanmax(X, axis=0)
    return (X - low) / np.where(high > low, high - low, 1)


def total_distances(X: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the n × n matrix D of distances summed over the columns, a block of rows at a time."""
    n = len(X)
    columns = np.ascontiguousarray(on_unit_scale(X).T)
    distinct_counts = np.array([len(np.unique(column[~np.isnan(column)])) for column in X.T])
    n_blocks = 1 + n**2 // DISTANCES_PER_BLOCK
    for rows in np.array_split(np.arange(n), n_blocks):
        yield _distances_from(rows, columns, distinct_counts)


@jit(error_model="numpy")
def _distances_from(
    rows: np.ndarray, columns: np.ndarray, distinct_counts: np.ndarray
) -> np.ndarray:
    """Return D from each of `rows` to all n rows, by Definition 2.4.

    `columns` is the table on the unit scale, as m × n. `distinct_counts` has the number of distinct
    known values in each column, which is |V| in the definition.
    """
    m, n = columns.shape
    distances = np.zeros((len(rows), n))
    for i, x in enumerate(rows):
        for a in range(m):
            if_one_is_missing = 1 - 1 / distinct_counts[a]
            if_both_are_missing = 1 - 1 / distinct_counts[a] ** 2
            value = columns[a, x]
            for y in range(n):
                other = columns[a, y]
                if np.isnan(value) and np.isnan(other):
                    distance = if_both_are_missing
                elif np.isnan(value) or np.isnan(other):
                    distance = if_one_is_missing
                else:
                    distance = abs(value - other)
                distances[i, y] += distance
        distances[i, x] = 0  # even for a row with missing values
    return distances


def tolerances(X: np.ndarray, radius: float) -> Iterator[np.ndarray]:
    """Yield each column's relation: n × n Booleans, whose row x marks the tolerance class of x."""
    for column in X.T:
        # Each distinct value has a rank, and tolerates the ranks from its `lo` to its `hi`.
        classes = granulate(column, radius)
        rank_type = np.min_scalar_type(len(classes.lo))  # narrow integers are compared faster
        rank = classes.rank.astype(rank_type)
        # A missing value's rank is past the end. It is clipped here, and its entries are set below.
        lowest = classes.lo.take(classes.rank, mode="clip").astype(rank_type)
        highest = classes.hi.take(classes.rank, mode="clip").astype(rank_type)
        relation = (lowest[:, None] <= rank) & (rank <= highest[:, None])

        missing = np.isnan(column)
        relation[missing, :] = classes.missing_tolerates_known
        relation[:, missing] = classes.missing_tolerates_known
        relation[np.ix_(missing, missing)] = classes.missing_tolerates == EVERY_ROW
        np.fill_diagonal(relation, True)
        yield relation


def shares(X: np.ndarray, radius: float) -> np.ndarray:
    """Return p_a(x) as m × n: the share of all rows in the tolerance class of x on column a."""
    sizes = []
    for column in X.T:
        classes = granulate(column, radius)
        sizes.append(classes.sizes()[classes.rank])
    return np.array(sizes) / len(X)


def class_sizes(relation: np.ndarray) -> np.ndarray:
    """Return the size of each row's class. This is `relation.sum(axis=1)`, but much faster."""
    eight_to_a_byte = np.packbits(relation, axis=1)
    return np.bitwise_count(eight_to_a_byte).sum(axis=1, dtype=int)


def distinct_class_sizes(relation: np.ndarray) -> list[int]:
    """Return the sizes of a relation's classes in rising order, counting equal classes once."""
    classes_as_bytes = map(bytes, np.packbits(relation, axis=1))
    size_of_class = dict(zip(classes_as_bytes, class_sizes(relation), strict=True))
    return sorted(size_of_class.values())
