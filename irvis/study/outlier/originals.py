"""The seven baselines as their own authors define them. Notebook 8 compares the paper with these.

Each takes an n × m table X and returns n scores, higher meaning stranger. `is_categorical` has a
Boolean per column, which is true for categories coded as numbers. No method can take a missing
value, so X is first `filled`. The default settings are those of each method's literature.

SEQ, IE and CBLOF need `discrete` data. For them, the *class* of a row on some columns is the set of
rows that equal it on all those columns. The classes together are the *partition* by those columns.
"""

import numpy as np
from scipy.spatial.distance import cdist

from irvis.study.outlier import baselines
from irvis.study.outlier.cblof import JOINING_SIMILARITY, cluster_outlierness
from irvis.study.outlier.distances import on_unit_scale, shares
from irvis.study.outlier.frgod import fuzzy_rough_outlierness

SLACK = 1e-12  # so that a distance that equals DB's limit but for rounding counts as within it
ENTROPY_DECIMALS = 12  # IE rounds the columns' entropies, so that equal ones tie


def knn(X: np.ndarray, k: int = 5) -> np.ndarray:
    """Return the KNN scores: the Euclidean distance to the k-th nearest other row.

    Ramaswamy, Rastogi and Shim, "Efficient algorithms for mining outliers from large data sets",
    Proceedings of ACM SIGMOD (2000).
    """
    # Position 0 is the row itself. The copy lets the rest of the matrix be freed.
    return np.partition(_euclidean_distances(X), k, axis=1)[:, k].copy()


def db(X: np.ndarray, reach: float | None = None) -> np.ndarray:
    """Return the DB (distance-based) scores: the sum of the Euclidean distances to all rows.

    With a `reach` from 0 to 1, a score is instead the number of rows that are further away than
    that quantile of all n × n distances. The authors give a yes-or-no rule, and these are two ways
    to rank by it.

    Knorr, Ng and Tucakov, "Distance-based outliers: algorithms and applications", The VLDB
    Journal 8 (2000).
    """
    distances = _euclidean_distances(X)
    if reach is None:
        return distances.sum(axis=1)
    limit = np.quantile(distances, reach) + SLACK
    return (distances > limit).sum(axis=1).astype(float)


def noof(X: np.ndarray, is_categorical: np.ndarray, radius: float = 0.1) -> np.ndarray:
    """Return the NOOF (neighbourhood-based object outlier factor) scores.

    A row x scores Σ_a Σ_y (p_a(x) − p_a(y))², over all columns a and rows y. Here p_a(x) is the
    share of rows within `radius` of x on column a scaled to [0, 1], or equal to x on a column of
    categories. The formula is unconfirmed: we had only the abstract and published counts.

    Chen, Miao and Zhang, "Neighborhood outlier detection", Expert Systems with Applications 37
    (2010).
    """
    X = filled(X)
    p = np.where(is_categorical[:, None], shares(X, radius=0), shares(X, radius))  # columns × rows
    # The mean over y of (p(x) − p(y))² is (p(x) − the mean of p)² + the variance of p.
    mean_squares = (p.T - p.mean(axis=1)) ** 2 + p.var(axis=1)  # rows × columns
    return len(X) * mean_squares.sum(axis=1)


def seq(X: np.ndarray, is_categorical: np.ndarray, bins: int = 3) -> np.ndarray:
    """Return the SEQ (sequence-based) scores: `baselines.seq` on the classes of discrete data.

    A row is strange if its classes are small, and grow little as columns are dropped one at a time.

    Jiang, Sui and Cao, "Some issues about outlier detection in rough set theory", Expert Systems
    with Applications 36 (2009).
    """
    # If several columns tie for being dropped last, `baselines.seq` takes the leftmost, but the
    # reference implementation that we test against takes the rightmost.
    reversed_columns = discrete(X, is_categorical, bins)[:, ::-1]
    return baselines.seq(reversed_columns.astype(float), radius=0)


def ie(X: np.ndarray, is_categorical: np.ndarray, bins: int = 3) -> np.ndarray:
    """Return the IE (information entropy) scores: 1 − the mean `_ordinariness` over 2m partitions.

    The partitions are those by each single column and, for each j from 1 to m, that by the j
    columns of highest entropy together.

    Jiang, Sui and Cao, "An information entropy-based approach to outlier detection in rough sets",
    Expert Systems with Applications 37 (2010).
    """
    classes = discrete(X, is_categorical, bins)
    n, m = classes.shape
    p = shares(classes.astype(float), radius=0)
    # A column's entropy, −Σ p log p over its classes, is also the mean of −log p over its rows.
    entropies = -np.log2(p).mean(axis=1).round(ENTROPY_DECIMALS)

    total = np.zeros(n)
    joint_classes = np.zeros(n, int)  # on the columns taken so far
    for a in np.argsort(-entropies, kind="stable"):
        # Class numbers are below n, so each pair of them gives a different number.
        joint_classes = _numbered(joint_classes * n + classes[:, a])
        total += _ordinariness(classes[:, a]) + _ordinariness(joint_classes)
    return 1 - total / (2 * m)


def _ordinariness(class_of_row: np.ndarray) -> np.ndarray:
    """Return IE's term for each row: (1 − its outlier degree) × √(its class's share of the rows).

    The outlier degree is the share of the partition's entropy that is lost when the row's whole
    class is removed, times a weight that is higher for a small class.
    """
    n = len(class_of_row)
    sizes = np.bincount(class_of_row)
    if len(sizes) == 1:
        return np.ones(n)
    # Classes of sizes c, with n rows in all, have the entropy log n − (Σ c log c)/n.
    c_log_c = sizes * np.log2(sizes)
    entropy = np.log2(n) - c_log_c.sum() / n
    other_rows = n - sizes
    entropy_without_class = np.log2(other_rows) - (c_log_c.sum() - c_log_c) / other_rows
    share_lost = np.maximum(0, 1 - entropy_without_class / entropy)

    mean_of_other_sizes = other_rows / (len(sizes) - 1)
    outlier_degree = share_lost * baselines.rarity_weight(sizes - mean_of_other_sizes, n)
    term_of_class = (1 - outlier_degree) * np.sqrt(sizes / n)
    return term_of_class[class_of_row]


def cblof(
    X: np.ndarray,
    is_categorical: np.ndarray,
    seed: int | None = None,
    s: float = JOINING_SIMILARITY,
    bins: int = 3,
) -> np.ndarray:
    """Return the CBLOF (cluster-based local outlier factor) scores. See cblof.py for the method.

    A row joins a cluster only if, on average, it shares a class with the members on at least `s`
    columns. The clusters depend on the order of the rows, which is shuffled if a `seed` is given.
    """
    order = np.arange(len(X)) if seed is None else np.random.default_rng(seed).permutation(len(X))
    relations = (column[:, None] == column for column in discrete(X, is_categorical, bins).T)
    return cluster_outlierness(relations, order, s)


def frgod(X: np.ndarray, is_categorical: np.ndarray, narrowness: float = 1) -> np.ndarray:
    """Return the FRGOD (fuzzy rough granules) scores. See frgod.py for the method.

    The columns are scaled to [0, 1]. A column's radius is then its standard deviation divided by
    `narrowness`. A column of categories has the radius 0, so only equal values are similar.
    """
    scaled = on_unit_scale(filled(X))
    radii = np.where(is_categorical, 0, scaled.std(axis=0) / narrowness)
    return fuzzy_rough_outlierness(scaled, radii)


def filled(X: np.ndarray) -> np.ndarray:
    """Return X with each NaN replaced by its column's commonest value (the smallest, in a tie)."""
    commonest = []
    for column in X.T:
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        commonest.append(values[counts.argmax()])
    return np.where(np.isnan(X), commonest, X)


def discrete(X: np.ndarray, is_categorical: np.ndarray, bins: int) -> np.ndarray:
    """Return X `filled`, with each column as class numbers from 0.

    A column of categories keeps them as its classes. Any other is cut into `bins` intervals of
    equal width, and a value on an edge goes to the lower bin. An empty bin gets no number.

    >>> X = np.array([[0, 10], [3, 20], [4, 30], [9, 90]])
    >>> discrete(X, is_categorical=np.array([False, True]), bins=3).T
    array([[0, 0, 1, 2],
           [0, 1, 2, 3]])
    """
    columns = []
    for column, holds_codes in zip(filled(X).T, is_categorical, strict=True):
        if holds_codes:
            columns.append(_numbered(column))
        else:
            inner_edges = [column.min() + i * np.ptp(column) / bins for i in range(1, bins)]
            columns.append(_numbered(np.digitize(column, inner_edges, right=True)))
    return np.column_stack(columns)


def _numbered(values: np.ndarray) -> np.ndarray:
    """Return each value's position, from 0, among the sorted distinct values."""
    _, positions = np.unique(values, return_inverse=True)
    return positions


def _euclidean_distances(X: np.ndarray) -> np.ndarray:
    """Return the n × n distances between the rows, once they are `filled` and scaled to [0, 1]."""
    scaled = on_unit_scale(filled(X))
    return cdist(scaled, scaled)
