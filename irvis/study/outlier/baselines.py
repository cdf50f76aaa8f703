"""The outlier paper's seven baselines as it ran them: on its own distance, with no value filled in.

The paper gives no formula or setting for them. Notebook 4 has the evidence for these forms.
originals.py has the methods as their own authors define them, with the full references.

    KNN    k-th nearest neighbour                      Ramaswamy, Rastogi and Shim (2000)
    DB     distance-based outliers                     Knorr, Ng and Tucakov (2000)
    NOOF   neighbourhood-based object outlier factor   Chen, Miao and Zhang (2010)
    SEQ    sequence-based outliers                     Jiang, Sui and Cao (2009)
    IE     outliers by information entropy             Jiang, Sui and Cao (2010)
    CBLOF  cluster-based local outlier factor          He, Xu and Deng (2003)
    FRGOD  outlier detection by fuzzy rough granules   Yuan, Chen, Li, Sang and Wang (2021)

Each takes an n × m table X, in which NaN marks a missing value, and returns n scores, higher
meaning stranger. Their formulas use these terms, for rows x and y and a column a:

- d_a(x, y) is the paper's distance (Definition 2.4), and D(x, y) is its sum over all m columns.
- The *tolerance class* of x on a set of columns B holds the rows that are within `radius` of x on
  every column of B, x included (Definition 2.5).
- p_B(x) is the share of all rows that lie in that class, and p_a(x) is that share for one column.

A *relation* is an n × n array of Booleans, whose row x marks the tolerance class of x. A method
holds only a few relations at a time. FRGOD and CBLOF may hold an n × n array of floats.
distances.py computes D, p_a and the relations.
"""

from itertools import accumulate, chain

import numpy as np
from scipy.special import entr

from irvis.study.outlier.cblof import cluster_outlierness
from irvis.study.outlier.distances import (
    class_sizes,
    distinct_class_sizes,
    on_unit_scale,
    shares,
    tolerances,
    total_distances,
)
from irvis.study.outlier.frgod import fuzzy_rough_outlierness

RADIUS = 0.18  # the one radius with which NOOF, SEQ and IE give the published counts
SLACK = 1e-9  # so that a distance on a limit counts as within it, as in exact arithmetic
ENTROPY_DECIMALS = 9  # IE rounds the columns' entropies, so that equal ones tie
STAND_IN_SPACING = 3.0  # see `frgod`; at least 2 from every value, which is beyond any radius


def knn(X: np.ndarray, k: int = 10) -> np.ndarray:
    """Return the KNN scores: D to the k-th nearest other row, or to the furthest if k ≥ n."""
    k = min(k, len(X) - 1)
    scores = []
    for distances in total_distances(X):
        # Position 0 is the row itself. The copy lets the rest of the block be freed.
        scores.append(np.partition(distances, k, axis=1)[:, k].copy())
    return np.concatenate(scores)


def db(X: np.ndarray, reach: float = 0.3) -> np.ndarray:
    """Return the DB scores: the number of rows y with D(x, y) > reach × m."""
    limit = reach * X.shape[1] + SLACK
    far_rows = [(distances > limit).sum(axis=1) for distances in total_distances(X)]
    return np.concatenate(far_rows).astype(float)


def noof(X: np.ndarray, radius: float = RADIUS) -> np.ndarray:
    """Return the NOOF scores: Σ_a (p_a(x) − the mean of p_a over all rows)²."""
    p = shares(X, radius)
    deviations = p - p.mean(axis=1, keepdims=True)
    return (deviations**2).sum(axis=0)


def seq(X: np.ndarray, radius: float = RADIUS) -> np.ndarray:
    """Return the SEQ scores: mean_a (1 − p_a(x)) × (m − 1 − (p_last(x) − p_all(x))).

    SEQ starts from all columns and drops them one at a time. A row is strange if its classes are
    small, and grow little on the way. The growth adds up to p_last(x) − p_all(x), where `last` is
    the column that is kept to the end: the first of those whose distinct classes vary least in
    size.
    """
    n, m = X.shape
    on_all_columns = np.ones((n, n), bool)
    size_variances = []
    for relation in tolerances(X, radius):
        on_all_columns &= relation
        size_variances.append(np.var(distinct_class_sizes(relation)))

    p = shares(X, radius)
    p_last = p[np.argmin(size_variances)]
    p_all = class_sizes(on_all_columns) / n
    rarity = (1 - p).mean(axis=0)
    return rarity * (m - 1 - (p_last - p_all))


def ie(X: np.ndarray, radius: float = RADIUS) -> np.ndarray:
    """Return the IE scores: 1 − the mean of (1 − OD_B(x)) × √p_B(x) over 2m sets of columns B.

    The sets are each single column and, for each j from 1 to m, the j columns of highest entropy.
    A column's entropy is −Σ_x p_a(x) log p_a(x), and OD is the `outlier_degree`.
    """
    entropies = entr(shares(X, radius)).sum(axis=1).round(ENTROPY_DECIMALS)
    by_entropy = X[:, np.argsort(-entropies, kind="stable")]
    on_each_column = tolerances(by_entropy, radius)
    on_first_j_columns = accumulate(tolerances(by_entropy, radius), np.logical_and)

    terms = []
    for relation in chain(on_each_column, on_first_j_columns):
        p = class_sizes(relation) / len(X)
        terms.append((1 - outlier_degree(relation)) * np.sqrt(p))
    return 1 - np.mean(terms, axis=0)


def outlier_degree(relation: np.ndarray) -> np.ndarray:
    """Return IE's term OD for each row x: the share of entropy that is lost with x, times a weight.

    Row x of the n × n Boolean `relation` marks the class of x. The entropy is −Σ p log p over all
    rows' classes, where p is a class's share of the rows. The weight is higher for a row whose
    class is small. This form gives the published digits, but so do a few others.
    """
    n = len(relation)
    sizes = class_sizes(relation)
    if sizes.min() == n:  # every class holds every row, so there is no entropy to lose
        return np.zeros(n)
    entropy = entr(sizes / n).sum()  # entr(p) is −p log p

    # Without x there are n − 1 rows. The classes that held x shrink by one, and its own goes.
    if_unchanged = entr(sizes / (n - 1))
    if_shrunk = entr((sizes - 1) / (n - 1))
    change_by_shrinking = np.einsum("xy,y->x", relation, if_shrunk - if_unchanged)
    entropy_without_x = if_unchanged.sum() + change_by_shrinking - if_shrunk
    share_lost = 1 - entropy_without_x / entropy

    mean_of_other_sizes = (sizes.sum() - sizes) / (n - 1)
    return share_lost * rarity_weight(sizes - mean_of_other_sizes, n)


def rarity_weight(excess: np.ndarray, n: int) -> np.ndarray:
    """Return IE's weight for classes that have `excess` rows more than the others' mean, of n rows.

    It is (n − excess)/2n for a class above the mean, and the square root of that for any other.
    """
    weight = (n - excess) / (2 * n)
    return np.where(excess > 0, weight, np.sqrt(weight))


def cblof(X: np.ndarray, radius: float = RADIUS, seed: int = 0) -> np.ndarray:
    """Return our approximation of the paper's CBLOF scores. cblof.py describes the method.

    Two rows are related on a column if they are within `radius` on it. The clusters depend on the
    order of the rows, which `seed` shuffles.
    """
    order = np.random.default_rng(seed).permutation(len(X))
    return cluster_outlierness(tolerances(X, radius), order)


def frgod(X: np.ndarray, radius: float = RADIUS) -> np.ndarray:
    """Return our approximation of the paper's FRGOD scores. frgod.py describes the method.

    Every column has the same `radius`. A missing value is similar only to itself: it is replaced
    by a number that is far from the known values, and from that of every other row.
    """
    n, m = X.shape
    scaled = on_unit_scale(X)
    stand_ins = STAND_IN_SPACING * np.arange(1, n + 1)
    complete = np.where(np.isnan(scaled), stand_ins[:, None], scaled)
    return fuzzy_rough_outlierness(complete, radii=np.full(m, radius + SLACK))
