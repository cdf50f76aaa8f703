"""Add up and summarise contributions, which are the cells' parts of their rows' scores."""

import numpy as np

from irvis.beyond.detectors.robust_units import lower_quantile, observed


def row_sums(contributions: np.ndarray) -> np.ndarray:
    """Return the sum of each row of an (n, m) array, leaving out NaN.

    A cumulative sum always adds from left to right. `np.nansum` chooses its order by the array's
    layout, so a row's last bits would depend on the batch in which it is scored.
    """
    return np.nancumsum(contributions, axis=1)[:, -1].copy()


def usual_per_column(contributions: np.ndarray) -> np.ndarray:
    """Return the usual value of each column of an (n, m) array, or 0 where a column is all NaN.

    A detector subtracts this from each cell's contribution. A missing cell, which contributes
    nothing, then counts like a usual one.

    The usual value is the mean, moved a third of the way to the median. Contributions are skewed,
    so the mean would lift incomplete rows in rank, and the median would lower their average score.
    """
    usual = np.zeros(contributions.shape[1])
    for j, column in enumerate(contributions.T):
        known = observed(column)
        if len(known) > 0:
            usual[j] = (2 * known.mean() + np.median(known)) / 3
    return usual


def spread_of(scores: np.ndarray) -> float:
    """Return the spread of the scores: the distance from their median to their 90th percentile."""
    return lower_quantile(scores, 0.9) - lower_quantile(scores, 0.5)
