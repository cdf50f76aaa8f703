"""The seven baselines as their own authors define them: further baselines for notebook 8.

Each takes an n × m table X and returns n scores, higher meaning stranger. `codes` marks the columns
of coded text. None takes a gap, so each gap first gets its column's commonest value. The settings
are those of each method's literature.
"""

from statistics import mode

import numpy as np
from scipy.spatial.distance import cdist

from irvis.study.outlier import baselines
from irvis.study.outlier.baselines import Array, on_unit_scale, shares
from irvis.study.outlier.cblof import cluster_outlierness
from irvis.study.outlier.frgod import fuzzy_rough_outlierness


def filled(X: Array) -> Array:
    """Each gap as its column's commonest value, or the least of several."""
    return np.where(np.isnan(X), [mode(np.sort(a[~np.isnan(a)]).tolist()) for a in X.T], X)


def discrete(X: Array, codes: Array, bins: int) -> Array:
    """Class numbers from 0: bins of equal width, or the levels of coded text."""
    X = filled(X)
    binned = sum(X.min(axis=0) + i * np.ptp(X, axis=0) / bins < X for i in range(1, bins))
    classes = np.where(codes, X, binned)
    return np.column_stack([np.unique(a, return_inverse=True)[1] for a in classes.T])


def db(X: Array, reach: float | None = None) -> Array:
    """Knorr, Ng and Tucakov's distance-based outliers, as a score: the sum of all distances.

    With `reach`, the number of rows further away than that quantile of the distances.
    """
    Z = on_unit_scale(filled(X))
    apart = cdist(Z, Z)
    return (apart if reach is None else apart > np.quantile(apart, reach) + 1e-12).sum(axis=1) * 1.0


def knn(X: Array, k: int = 5) -> Array:
    """Ramaswamy, Rastogi and Shim: the Euclidean distance to the k-th nearest other row."""
    Z = on_unit_scale(filled(X))
    return np.partition(cdist(Z, Z), k, axis=1)[:, k].copy()


def noof(X: Array, codes: Array, radius: float = 0.1) -> Array:
    """Chen, Miao and Zhang: Σ_a Σ_y (p_a(x) − p_a(y))², with p_a the share of rows within `radius`.

    The formula is unconfirmed: we had the paper's abstract and its published counts only.
    """
    X = filled(X)
    p = np.where(codes[:, None], shares(X, 0), shares(X, radius))
    return len(X) * ((p.T - p.mean(axis=1)) ** 2 + p.var(axis=1)).sum(axis=1)


def seq(X: Array, codes: Array, bins: int = 3) -> Array:
    """Jiang, Sui and Cao (2009): how little a row's class grows as attributes are dropped."""
    # Reversed, because of equal variances its authors drop the rightmost last.
    return baselines.seq(discrete(X, codes, bins)[:, ::-1].astype(float), radius=0)


def ie(X: Array, codes: Array, bins: int = 3) -> Array:
    """Jiang, Sui and Cao (2010): how much entropy a row's class adds, alone and in sequence."""
    D = discrete(X, codes, bins)
    n, m = D.shape
    entropy = -np.log2(shares(D.astype(float), 0)).mean(axis=1).round(12)
    total, joint = np.zeros(n), np.zeros(n, int)
    for a in np.argsort(-entropy, kind="stable"):
        joint = np.unique(joint * n + D[:, a], return_inverse=True)[1]
        total += _ordinariness(D[:, a]) + _ordinariness(joint)
    return 1 - total / (2 * m)


def _ordinariness(classes: Array) -> Array:
    """IE's term for one partition: (1 − outlier degree) × √(share of the row's class)."""
    c = np.bincount(classes)
    n, K = len(classes), len(c)
    if K == 1:
        return np.ones(n)
    T = c * np.log2(c)
    H, H_without = np.log2(n) - T.sum() / n, np.log2(n - c) - (T.sum() - T) / (n - c)
    relative_entropy = np.maximum(0, 1 - H_without / H)
    excess = np.abs(c - (n - c) / (K - 1))
    rarity = np.where(K * c > n, (n - excess) / (2 * n), np.sqrt((n + excess) / (2 * n)))
    return ((1 - relative_entropy * rarity) * np.sqrt(c / n))[classes]


def cblof(X: Array, codes: Array, seed: int | None = None, s: float = 3, bins: int = 3) -> Array:
    """He, Xu and Deng, on bins. The clusters depend on the rows' order, which `seed` shuffles."""
    order = np.arange(len(X)) if seed is None else np.random.default_rng(seed).permutation(len(X))
    return cluster_outlierness((a[:, None] == a for a in discrete(X, codes, bins).T), order, s)


def frgod(X: Array, codes: Array, narrowness: float = 1) -> Array:
    """Yuan, Chen, Li, Sang and Wang: the outlier factor's forerunner, on fuzzy rough granules."""
    Z = on_unit_scale(filled(X))
    return fuzzy_rough_outlierness(Z, np.where(codes, 0, Z.std(axis=0) / narrowness))
