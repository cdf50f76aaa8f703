"""Choose how a tree's node is split, and say which way a value goes. numba compiles these.

A split sends a set of one column's bins to the right child, and the other bins to the left. It is
the best of a few random candidates, as in extremely randomised trees. A missing value goes either
way at random, as often as the known values did, so being missing is no evidence.

A `node` is a record of the type `trees.NODE`, and `bins` has shape (n_rows, n_columns).
"""

import numpy as np
from numba.extending import register_jitable

from irvis.beyond.detectors.cells.random_table import draw
from irvis.beyond.detectors.cells.rows import MISSING_BIN, N_BINS

N_CANDIDATES = 20  # tried for each split; more give better splits, but slower and more alike trees
DRAWS_PER_CANDIDATE = 2  # one random number picks its column, and one the place of its cut
DRAWS_PER_SPLIT = N_CANDIDATES * DRAWS_PER_CANDIDATE

# Differences this small are rounding error. Ignoring them keeps the trees the same in any unit.
TINY_RELATIVE_GAIN = 1e-6
TINY_GAIN = 1e-18
TINY_DEVIATION = 1e-9


@register_jitable
def goes_right(node: np.record, bin_number: int, random_numbers: np.ndarray, cursor: int) -> bool:
    """Return whether a value goes to the node's right child. A missing value does so at random."""
    if bin_number == MISSING_BIN:
        return draw(random_numbers, cursor) < node.right_share
    return _has_bin(node.right_bins, bin_number)


@register_jitable
def choose_split(
    node: np.record,
    bins: np.ndarray,
    is_categorical: np.ndarray,
    rows: np.ndarray,
    numbers: np.ndarray,
    min_side_size: int,
    random_numbers: np.ndarray,
    cursor: int,
) -> bool:
    """Write the best of some random splits into `node`, and return whether any was of use.

    `rows` holds the node's row numbers, and `numbers` what is to be predicted for each of them. A
    split is of use if it lowers the error, and leaves `min_side_size` known values on each side.
    """
    n_columns = bins.shape[1]
    mean = 0.0
    for number in numbers:
        mean += number / len(numbers)
    bin_sums = np.empty(MISSING_BIN + 1)  # working space, allocated once for speed
    best_gain = 0.0
    for _ in range(N_CANDIDATES):
        cursor += DRAWS_PER_CANDIDATE
        column = int(draw(random_numbers, cursor) * n_columns)
        if is_categorical[column]:
            right_bins = _bins_above_mean(bins, column, rows, numbers, mean, bin_sums)
        else:
            # Cut beside a random row's bin: just below it and just above it, by turns.
            random_row = rows[int(draw(random_numbers, cursor + 1) * len(rows))]
            offset = (cursor // DRAWS_PER_CANDIDATE) % 2
            right_bins = _bins_below(min(bins[random_row, column] + offset, N_BINS))
        gain, right_share = _evaluate_split(bins, column, right_bins, rows, numbers, min_side_size)
        if gain > best_gain * (1 + TINY_RELATIVE_GAIN) + TINY_GAIN:
            best_gain = gain
            node.column = column
            node.right_bins = right_bins
            node.right_share = right_share
    return best_gain > 0


@register_jitable
def _bins_above_mean(
    bins: np.ndarray,
    column: int,
    rows: np.ndarray,
    numbers: np.ndarray,
    mean: float,
    bin_sums: np.ndarray,
) -> int:
    """Return the set of a column's bins in which the rows' numbers average more than `mean`.

    `bin_sums` is working space, with an entry for each bin. It is overwritten.
    """
    bin_sums[:] = 0
    for i in range(len(rows)):
        bin_sums[bins[rows[i], column]] += numbers[i] - mean
    bin_set = 0
    for bin_number in range(N_BINS):
        if bin_sums[bin_number] > TINY_DEVIATION:
            bin_set = _with_bin(bin_set, bin_number)
    return bin_set


@register_jitable
def _evaluate_split(
    bins: np.ndarray,
    column: int,
    right_bins: int,
    rows: np.ndarray,
    numbers: np.ndarray,
    min_side_size: int,
) -> tuple[float, float]:
    """Return by how much a split lowers the sum of squared errors, and the share that goes right.

    Only the rows with a known value count. Both results are 0 if either side gets too few of them.
    """
    n_known = n_right = 0
    known_sum = right_sum = 0.0
    for i in range(len(rows)):
        bin_number = bins[rows[i], column]
        # Weights of 0 or 1 are faster here than branches, which the processor cannot foresee.
        known_weight = 1 if bin_number != MISSING_BIN else 0
        right_weight = 1 if _has_bin(right_bins, bin_number) else 0
        n_known += known_weight
        n_right += right_weight
        known_sum += known_weight * numbers[i]
        right_sum += right_weight * numbers[i]
    n_left = n_known - n_right
    if min(n_left, n_right) < min_side_size:
        return 0.0, 0.0
    right_excess = right_sum - known_sum * n_right / n_known
    return right_excess**2 * n_known / n_right / n_left, n_right / n_known


# A set of bins is one integer, in which bit b is 1 if bin b belongs to the set. 0 is the empty set.


@register_jitable
def _has_bin(bin_set: int, bin_number: int) -> bool:
    return (bin_set >> bin_number) & 1 == 1


@register_jitable
def _with_bin(bin_set: int, bin_number: int) -> int:
    return bin_set | (1 << bin_number)


@register_jitable
def _bins_below(stop: int) -> int:
    """Return the set of the bins from 0 to stop − 1."""
    return (1 << stop) - 1
