"""The seven detectors that the outlier paper compares with.

Each takes a `Prepared` table and returns a score per row, higher meaning stranger. The paper gives
no setting for any of them, so the defaults are ours; notebook 4 lists them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from irvis.study.outlier.frgod import fuzzy_rough_outlierness


@dataclass(frozen=True)
class Prepared:
    """A table of numbers (n × m) in the forms that methods need. `codes` marks coded text."""

    raw: np.ndarray
    codes: np.ndarray | bool = False

    @cached_property
    def seen(self) -> np.ndarray:
        """The columns that hold a value. The others are left out of every form."""
        return ~np.isnan(self.raw).all(axis=0)

    @cached_property
    def categorical(self) -> np.ndarray:
        return np.broadcast_to(self.codes, self.raw.shape[1])[self.seen]

    @cached_property
    def filled(self) -> np.ndarray:
        """Each gap as its column's commonest value."""
        return np.column_stack([_filled(c) for c in self.raw.T[self.seen]])

    @cached_property
    def scaled(self) -> np.ndarray:
        """Each filled column mapped onto [0, 1]."""
        span = np.ptp(self.filled, axis=0)
        return (self.filled - self.filled.min(axis=0)) / np.where(span > 0, span, 1)

    def discrete(self, bins: int) -> np.ndarray:
        """Class numbers from 0: bins of equal width, or a categorical column's levels."""
        low, span = self.filled.min(axis=0), np.ptp(self.filled, axis=0)
        binned = sum(self.filled > low + i * span / bins for i in range(1, bins))
        codes = np.where(self.categorical, self.filled, binned)
        return np.column_stack([np.unique(column, return_inverse=True)[1] for column in codes.T])


def _filled(column: np.ndarray) -> np.ndarray:
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return np.where(np.isnan(column), values[counts.argmax()], column)


def _class_sizes(columns: np.ndarray) -> np.ndarray:
    """For each row, how many rows equal it on all these columns."""
    _, which, counts = np.unique(columns, axis=0, return_inverse=True, return_counts=True)
    return counts[which]


def db(table: Prepared, reach: float | None = None) -> np.ndarray:
    """Knorr, Ng and Tucakov's distance-based outliers, as a score: the sum of all distances.

    With `reach`, the number of rows further away than that quantile of the distances.
    """
    apart = cdist(table.scaled, table.scaled)
    return (apart if reach is None else apart > np.quantile(apart, reach) + 1e-12).sum(axis=1) * 1.0


def knn(table: Prepared, k: int = 5) -> np.ndarray:
    """Ramaswamy, Rastogi and Shim: the distance to the k-th nearest other row."""
    return np.partition(cdist(table.scaled, table.scaled), k, axis=1)[:, k]


def noof(table: Prepared, radius: float = 0.1) -> np.ndarray:
    """Chen, Miao and Zhang: how unlike the others a row's neighbourhood sizes are.

    The formula is unconfirmed: we had the paper's abstract and its published counts only.
    """
    n = len(table.raw)
    score = np.zeros(n)
    for z, categorical in zip(table.scaled.T, table.categorical, strict=True):
        q, ordered = (0 if categorical else radius) + 1e-12, np.sort(z)
        p = (np.searchsorted(ordered, z + q, "right") - np.searchsorted(ordered, z - q)) / n
        score += n * ((p - p.mean()) ** 2 + p.var())  # Σ_y (p(x) − p(y))²
    return score


def seq(table: Prepared, bins: int = 3) -> np.ndarray:
    """Jiang, Sui and Cao (2009): how little a row's class grows as attributes are dropped."""
    D = table.discrete(bins)
    n, m = D.shape
    counts = [np.bincount(column) for column in D.T]
    sizes = np.column_stack([c[column] for c, column in zip(counts, D.T, strict=True)])
    variance = [(len(c) * (c**2).sum() - n**2) / len(c) ** 2 for c in counts]
    last_left = m - 1 - np.argmin(variance[::-1])  # the rightmost column of least variance
    return (1 - sizes / n).mean(axis=1) * (m - 1 - (sizes[:, last_left] - _class_sizes(D)) / n)


def ie(table: Prepared, bins: int = 3) -> np.ndarray:
    """Jiang, Sui and Cao (2010): how much entropy a row's class adds, alone and in sequence."""
    D = table.discrete(bins)
    n, m = D.shape
    entropy = [-np.log2(np.bincount(column)[column] / n).mean().round(12) for column in D.T]
    total, joint = np.zeros(n), np.zeros(n, int)
    for a in np.argsort(np.negative(entropy), kind="stable"):
        joint = np.unique(joint * n + D[:, a], return_inverse=True)[1]
        total += _ordinariness(D[:, a]) + _ordinariness(joint)
    return 1 - total / (2 * m)


def _ordinariness(classes: np.ndarray) -> np.ndarray:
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


def cblof(
    table: Prepared,
    seed: int | None = None,
    s: float = 3,
    bins: int = 3,
    alpha: float = 0.9,
    beta: float = 5,
) -> np.ndarray:
    """He, Xu and Deng: minus (size of a row's cluster × its similarity to a large cluster).

    The clusters depend on the order of the rows, which `seed` shuffles.
    """
    D, n = table.discrete(bins), len(table.raw)
    levels = D.max(axis=0) + 1
    items = D + np.cumsum(levels) - levels  # a number for each (column, value)
    support, size, cluster = np.zeros((levels.sum(), n)), np.zeros(n), np.zeros(n, int)
    K = 0
    # Squeezer: each row joins its most similar cluster, or starts one.
    for x in range(n) if seed is None else np.random.default_rng(seed).permutation(n):
        similarity = support[items[x], :K].sum(axis=0) / size[:K]
        cluster[x] = similarity.argmax() if K and similarity.max() >= s else K
        K = max(K, cluster[x] + 1)
        support[items[x], cluster[x]] += 1
        size[cluster[x]] += 1

    by_size = np.argsort(-size[:K], kind="stable")
    sizes = size[by_size]
    boundary = (sizes.cumsum() >= alpha * n) | (sizes >= beta * np.append(sizes[1:], 0))
    large = by_size[: boundary.argmax() + 1]
    similarity = support[items, :K].sum(axis=1) / size[:K]
    own, best = similarity[np.arange(n), cluster], similarity[:, large].max(axis=1)
    return -size[cluster] * np.where(np.isin(cluster, large), own, best)


def frgod(table: Prepared, narrowness: float = 1) -> np.ndarray:
    """Yuan, Chen, Li, Sang and Wang: the outlier factor's forerunner, on fuzzy rough granules."""
    radii = np.where(table.categorical, 0, table.scaled.std(axis=0) / narrowness)
    return fuzzy_rough_outlierness(table.scaled, radii)
