"""CBLOF (He, Xu and Deng, Pattern Recognition Letters 24), with its Squeezer clusters."""

from collections.abc import Iterable

import numpy as np

ALPHA, BETA = 0.9, 5


def cluster_outlierness(
    relations: Iterable[np.ndarray], order: np.ndarray, s: float = 3
) -> np.ndarray:
    """Minus the size of a row's cluster × its similarity to that one, or else to a large one.

    `relations` has n × n Booleans for each column. A row's similarity to a cluster is the mean
    number of columns that relate it to a member. Taken in `order`, each row joins its most similar
    cluster if that reaches s, and otherwise starts one. The large clusters hold a share α of the
    rows, or end where the next is β times smaller.
    """
    n = len(order)
    alike, cluster = sum(relations, np.zeros((n, n), np.int16)), np.zeros(n, int)

    for i, x in enumerate(order[1:], 1):
        placed = cluster[order[:i]]
        to = np.bincount(placed, alike[x, order[:i]]) / np.bincount(placed)
        cluster[x] = to.argmax() if to.max() >= s else len(to)

    size = np.bincount(cluster)
    by_size = np.argsort(-size, kind="stable")
    sizes = size[by_size]
    boundary = (sizes.cumsum() >= ALPHA * n) | (sizes >= BETA * np.append(sizes[1:], 0))
    large = by_size[: boundary.argmax() + 1]
    similar = np.array([np.bincount(cluster, row) for row in alike]) / size
    own = similar[np.arange(n), cluster]
    return -size[cluster] * np.where(np.isin(cluster, large), own, similar[:, large].max(axis=1))
