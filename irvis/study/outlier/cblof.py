"""CBLOF, the cluster-based local outlier factor, which baselines.py and originals.py both use.

He, Xu and Deng, "Discovering cluster-based local outliers", Pattern Recognition Letters 24 (2003).

1. Cluster the rows in one pass, by their Squeezer algorithm.
2. Divide the clusters into large and small ones.
3. Score each row by the size of its cluster and by its similarity to a large cluster.

The *similarity* of two rows is the number of columns on which they are related. That of a row to a
cluster is its mean similarity to the cluster's members.
"""

from collections.abc import Iterable

import numpy as np

# The settings of the method's literature, where they are called s, α and β.
JOINING_SIMILARITY = 3  # a row joins a cluster only if it is at least so similar to it
LARGE_SHARE = 0.9  # the large clusters end once they hold this share of the rows,
SIZE_RATIO = 5  # or earlier, where a cluster is so many times the size of the next


def cluster_outlierness(
    relations: Iterable[np.ndarray], order: np.ndarray, s: float = JOINING_SIMILARITY
) -> np.ndarray:
    """Return the CBLOF score of each of n rows, higher meaning stranger.

    The score is −(the size of the row's cluster) × (the row's similarity to that cluster if it is
    large, and otherwise to the most similar large cluster).

    Parameters
    ----------
    relations : iterable of ndarray
        For each column, n × n Booleans that say which rows are related on it.
    order : ndarray of shape (n,)
        The row numbers, in the order in which the rows are clustered.
    s : float
        The similarity that a row needs to join a cluster.
    """
    n = len(order)
    similarity = np.zeros((n, n), np.int16)  # a narrow type, to save memory
    for relation in relations:
        similarity += relation

    cluster_of_row = _squeezer_clusters(similarity, order, s)
    sizes = np.bincount(cluster_of_row)
    large_clusters = _large_clusters(sizes)

    # A row for each row, and a column for each cluster.
    to_clusters = np.array([np.bincount(cluster_of_row, weights=row) for row in similarity]) / sizes
    to_own_cluster = to_clusters[np.arange(n), cluster_of_row]
    to_best_large_cluster = to_clusters[:, large_clusters].max(axis=1)
    in_large_cluster = np.isin(cluster_of_row, large_clusters)
    to_large_cluster = np.where(in_large_cluster, to_own_cluster, to_best_large_cluster)
    return -sizes[cluster_of_row] * to_large_cluster


def _squeezer_clusters(similarity: np.ndarray, order: np.ndarray, s: float) -> np.ndarray:
    """Return each row's cluster, numbered from 0, given the n × n similarities of the rows.

    Taken in `order`, each row joins its most similar cluster (the oldest of several) if that
    similarity reaches s. Otherwise it starts a new cluster.
    """
    cluster_of_row = np.zeros(len(order), int)  # the first row starts cluster 0
    for position in range(1, len(order)):
        row = order[position]
        earlier_rows = order[:position]
        their_clusters = cluster_of_row[earlier_rows]
        sizes = np.bincount(their_clusters)
        to_clusters = np.bincount(their_clusters, weights=similarity[row, earlier_rows]) / sizes
        new_cluster = len(sizes)
        cluster_of_row[row] = to_clusters.argmax() if to_clusters.max() >= s else new_cluster
    return cluster_of_row


def _large_clusters(sizes: np.ndarray) -> np.ndarray:
    """Return the numbers of the large clusters, given the size of each cluster.

    >>> _large_clusters(np.array([4, 40, 30, 5, 5, 5]))  # 30 is six times the next size
    array([1, 2])
    """
    largest_first = np.argsort(-sizes, kind="stable")
    falling_sizes = sizes[largest_first]
    next_sizes = np.append(falling_sizes[1:], 0)
    hold_most_rows = falling_sizes.cumsum() >= LARGE_SHARE * sizes.sum()
    dwarfs_the_next = falling_sizes >= SIZE_RATIO * next_sizes
    last_large = np.flatnonzero(hold_most_rows | dwarfs_the_next)[0]
    return largest_first[: last_large + 1]
