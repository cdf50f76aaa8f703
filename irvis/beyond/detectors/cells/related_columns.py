"""Measure how strongly each column is related to the one that is to be predicted.

The measure is Pearson's χ² test of independence. It treats numbers and levels alike, and finds
relations of any shape. SciPy's `chi2_contingency` tests one pair of columns in a call, which is too
slow for all pairs of a wide table, so the tests for one target are done here together.
"""

import numpy as np

from irvis.beyond.detectors.cells.rows import MISSING_BIN, N_BINS
from irvis.compiled import jit

# For the test, numbers are cut into this many groups of about equal size, and the target's levels
# are pooled into at most this many classes. More would leave too few rows in each pairing.
N_QUANTILE_GROUPS = 8
MAX_CLASSES = 16

TINY_EXPECTED_COUNT = 1e-9  # avoids 0 / 0 for a group or class that holds no row


def association_strengths(
    classes: np.ndarray, bins: np.ndarray, groups_per_bin: np.ndarray
) -> np.ndarray:
    """Return a z-score for each column, which is near 0 if it is independent of the classes.

    Parameters
    ----------
    classes : ndarray of int, shape (n_rows,)
        The target's class in each row, below MAX_CLASSES.
    bins : ndarray of uint8, shape (n_rows, n_columns)
        The bins of all columns. A column's test leaves out the rows in which it is missing.
    groups_per_bin : ndarray of shape (n_columns,)
        In each column, bin b belongs to group int(b × groups_per_bin).
    """
    observed = _cross_tabulate(classes, bins, groups_per_bin)  # (group, class, column)
    group_totals = observed.sum(axis=1)  # (group, column)
    class_totals = observed.sum(axis=0)  # (class, column)
    n_known = class_totals.sum(axis=0)  # (column,)
    expected = group_totals[:, None] * class_totals / n_known.clip(min=1)
    chi_squared = ((observed - expected) ** 2 / expected.clip(min=TINY_EXPECTED_COUNT)).sum((0, 1))

    n_groups = np.count_nonzero(group_totals, axis=0)
    n_classes = np.count_nonzero(class_totals, axis=0)
    degrees_of_freedom = ((n_groups - 1) * (n_classes - 1)).clip(min=1)
    # By Wilson and Hilferty, the cube root of χ² / d is about normal, with variance 2 / (9d) and a
    # mean near 1. Unlike p-values, such z-scores still tell very strong relations apart.
    return (np.cbrt(chi_squared / degrees_of_freedom) - 1) * np.sqrt(9 / 2 * degrees_of_freedom)


def largest(values: np.ndarray, at_most: int, above: float) -> np.ndarray:
    """Return the positions of the largest values that exceed `above`, largest first.

    >>> largest(np.array([4.0, 1.0, 9.0, 5.0]), at_most=2, above=3).tolist()
    [2, 3]
    """
    best = np.argsort(-values, kind="stable")[:at_most]
    return best[values[best] > above]


@jit()
def _cross_tabulate(
    classes: np.ndarray, bins: np.ndarray, groups_per_bin: np.ndarray
) -> np.ndarray:
    """Return the number of rows for each group, class and column, in that order of axes."""
    n_rows, n_columns = bins.shape
    counts = np.zeros((N_BINS, MAX_CLASSES, n_columns), np.int64)
    for row in range(n_rows):
        for column in range(n_columns):
            if bins[row, column] != MISSING_BIN:
                group = int(bins[row, column] * groups_per_bin[column])
                counts[group, classes[row], column] += 1
    return counts
