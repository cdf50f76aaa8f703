"""The outlier paper's seven baselines as it ran them: on its own distance, with the gaps left in.

Each takes an n × m table X, NaN marking a gap, and returns n scores, higher meaning stranger. The
paper states none of this; notebook 4 has the evidence. With d_a the distance of Definition 2.4,

    D(x, y) = Σ_a d_a(x, y),    p_B(x) = the share of rows within `radius` of x on all columns of B.

A method holds a few n × n Booleans at a time; FRGOD and CBLOF may hold one such matrix of floats.
"""

from collections.abc import Iterator
from itertools import accumulate, chain

import numpy as np
from scipy.special import entr

from irvis.compiled import jit
from irvis.factor.granules import ALL, granulate
from irvis.study.outlier.cblof import cluster_outlierness
from irvis.study.outlier.frgod import Array, fuzzy_rough_outlierness

RADIUS = 0.18
SLACK = 1e-9  # so that a distance on a limit counts as within it, as in exact arithmetic


def on_unit_scale(X: Array) -> Array:
    """Each column mapped onto [0, 1]. A constant one becomes 0, and gaps stay."""
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    return (X - low) / np.where(high > low, high - low, 1)


@jit(error_model="numpy")
def _distance(Z: Array, distinct: Array, rows: Array) -> Array:
    """Definition 2.4, summed over the m × n unit-scale Z: from row rows[i] to each row y.

    Column a has V = distinct[a] different known values.
    """
    D = np.zeros((len(rows), Z.shape[1]))
    for i, x in enumerate(rows):
        for a, V in enumerate(distinct):
            own = Z[a, x]
            for y in range(Z.shape[1]):
                gaps = int(np.isnan(own)) + np.isnan(Z[a, y])
                D[i, y] += 1 - 1 / (V if gaps == 1 else V * V) if gaps else abs(own - Z[a, y])
        D[i, x] = 0
    return D


def total_distance(X: Array) -> Iterator[Array]:
    """D, some rows at a time."""
    Z = on_unit_scale(X).T.copy()
    distinct = np.array([len(np.unique(a[~np.isnan(a)])) for a in X.T])
    for rows in np.array_split(np.arange(len(X)), 1 + len(X) ** 2 // 60_000):
        yield _distance(Z, distinct, rows)


def tolerances(X: Array, radius: float) -> Iterator[Array]:
    """Definition 2.5 on each column in turn: n × n Booleans, whose row x is the class of x."""
    for a in X.T:
        g, gap = granulate(a, radius), np.isnan(a)
        ends = [g.lo.take(g.rank, mode="clip"), g.rank, g.hi.take(g.rank, mode="clip")]
        lo, rank, hi = np.array(ends, np.min_scalar_type(len(g.lo)))  # narrow numbers compare fast
        R = (lo[:, None] <= rank) & (rank <= hi[:, None])
        R[gap] = R[:, gap] = g.gaps_tolerate_values
        R[np.ix_(gap, gap)] = g.gap_kind == ALL
        np.fill_diagonal(R, True)
        yield R


def shares(X: Array, radius: float) -> Array:
    """p_a(x), as m × n."""
    return np.array([g.sizes()[g.rank] for g in (granulate(a, radius) for a in X.T)]) / len(X)


def sizes(R: Array) -> Array:
    """How many rows each class holds."""
    return np.bitwise_count(np.packbits(R, axis=1)).sum(axis=1, dtype=int)


def knn(X: Array, k: int = 10) -> Array:
    """D to the k-th nearest other row, or to the furthest if there are fewer."""
    k = min(k, len(X) - 1)
    return np.concatenate([np.partition(D, k, axis=1)[:, k].copy() for D in total_distance(X)])


def db(X: Array, reach: float = 0.3) -> Array:
    """The number of rows y with D(x, y) > reach · m."""
    limit = reach * X.shape[1] + SLACK
    return np.concatenate([(limit < D).sum(axis=1, dtype=float) for D in total_distance(X)])


def noof(X: Array, radius: float = RADIUS) -> Array:
    """Σ_a (p_a(x) − mean p_a)²."""
    p = shares(X, radius)
    return ((p - p.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)


def seq(X: Array, radius: float = RADIUS) -> Array:
    """mean_a (1 − p_a(x)) · (m − 1 − (p_last(x) − p_A(x))), where A is all m columns.

    `last` is the column whose distinct classes vary least in size.
    """
    p, R_all, variances = shares(X, radius), np.ones((len(X), len(X)), bool), []
    for R in tolerances(X, radius):
        distinct = dict(zip(map(bytes, np.packbits(R, axis=1)), sizes(R), strict=True))
        R_all &= R
        variances.append(np.var(sorted(distinct.values())))
    return (1 - p).mean(axis=0) * (len(p) - 1 - (p[np.argmin(variances)] - sizes(R_all) / len(X)))


def ie(X: Array, radius: float = RADIUS) -> Array:
    """1 − the mean of (1 − OD_B(x)) √p_B(x), over 2m sets of columns B.

    They are each single column, and for each j the j columns of most entropy −Σ_x p log p.
    """
    X = X[:, np.argsort(-entr(shares(X, radius)).sum(axis=1).round(9), kind="stable")]
    relations = chain(tolerances(X, radius), accumulate(tolerances(X, radius), np.logical_and))
    terms = [(1 - outlier_degree(R)) * np.sqrt(sizes(R) / len(R)) for R in relations]
    return 1 - np.mean(terms, axis=0)


def outlier_degree(R: Array) -> Array:
    """IE's last term, OD: the share of the entropy that leaves with x, weighted by its rarity.

    This form gives the printed digits, but so do a few others.
    """
    n, c = len(R), sizes(R)
    kept, less = entr(c / (n - 1)), entr((c - 1) / (n - 1))  # a class without x, and one with it
    without_x = kept.sum() + np.einsum("xy,y", R, less - kept) - less
    relative_entropy = 1 - without_x / entr(c / n).sum() if c.min() < n else 0
    excess = c - (c.sum() - c) / (n - 1)  # over the mean of the other classes
    weight = (n - excess) / (2 * n)
    return relative_entropy * np.where(excess > 0, weight, np.sqrt(weight))


def cblof(X: Array, radius: float = RADIUS, seed: int = 0) -> Array:
    """An approximation: CBLOF on shuffled rows, two being as alike as their tolerant columns."""
    order = np.random.default_rng(seed).permutation(len(X))
    return cluster_outlierness(tolerances(X, radius), order)


def frgod(X: Array, radius: float = RADIUS) -> Array:
    """An approximation: FRGOD on the relation 1 − d_a within `radius`, a gap related to itself."""
    Z = on_unit_scale(X)
    apart = 3.0 * np.arange(1, len(X) + 1)[:, None]  # from every value, and from one another
    radii = np.full(X.shape[1], radius + SLACK)
    return fuzzy_rough_outlierness(np.where(np.isnan(Z), apart, Z), radii)
