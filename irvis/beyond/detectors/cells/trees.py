"""Grow one randomised decision tree on binned columns, and predict with it. numba compiles both.

Each node is split by the best of a few random candidates, as in extremely randomised trees. A split
sends a set of one column's bins to the right child, and the other bins to the left. A missing value
goes either way at random, as often as the known values did, so being missing is no evidence.

A tree is two arrays of records: its nodes, with the root first, and the outputs of its leaves.

Randomness comes from the fixed table RANDOM_NUMBERS. A `cursor` is a position in that table. Unlike
a generator, a table gives a row the same numbers whichever other rows are scored with it.
"""

import numpy as np
from numba.extending import register_jitable

from irvis.beyond.detectors.cells.rows import MISSING_BIN, N_BINS
from irvis.compiled import jit

N_RANDOM_NUMBERS = 2**16
# NumPy promises never to change the stream of RandomState, which it does not for default_rng.
RANDOM_NUMBERS = np.random.RandomState(0).random_sample(N_RANDOM_NUMBERS)

N_CANDIDATES = 20  # tried for each split; more give better splits, but slower and more alike trees
DRAWS_PER_CANDIDATE = 2  # one random number picks its column, and one the place of its cut

# Differences this small are rounding error. Ignoring them keeps the trees the same in any unit.
TINY_RELATIVE_GAIN = 1e-6
TINY_GAIN = 1e-18
TINY_DEVIATION = 1e-9

# The fields are narrow because a wide table has millions of nodes.
NODE = np.dtype(
    [
        ("right_bins", np.int64),  # the set of bins that go to the right child (see _has_bin)
        ("right_share", np.float32),  # the share of the known values that went there
        ("column", np.uint32),  # the column that the node splits on
        ("left_child", np.uint32),  # the right child follows it; a leaf has no child, and holds 0
        ("output_start", np.int16),  # a leaf's outputs are outputs[output_start:output_stop]
        ("output_stop", np.int16),  # 16 bits suffice for MAX_TRAINING_ROWS
    ]
)
# A classifier's leaf has an output for each class among its rows, whose value is that class's
# share. A regression leaf has one output, with index 0, whose value is the mean target.
OUTPUT = np.dtype([("index", np.uint32), ("value", np.float32)])


@jit()
def grow_tree(
    bins: np.ndarray,
    is_categorical: np.ndarray,
    target: np.ndarray,
    training_rows: np.ndarray,
    is_classifier: bool,
    n_outputs: int,
    leaf_size: int,
    random_numbers: np.ndarray,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Grow a tree breadth first, and return its nodes and the outputs of its leaves.

    `bins` has shape (n_rows, n_columns), `is_categorical` (n_columns,) and `target` (n_rows,).
    `training_rows` holds the numbers of the rows to learn from, and is reordered in place.
    `seed` is the first position of the cursor. `Forest` describes the other arguments.
    """
    nodes = np.zeros(2 * len(training_rows) + 1, NODE)
    outputs = np.zeros(len(training_rows), OUTPUT)
    n_filled_outputs = 0
    cursor = seed
    # The rows of node i are training_rows[start:stop], where (start, stop) is spans[i].
    spans = [(0, len(training_rows))]
    index = 0
    while index < len(spans):
        node = nodes[index]
        start, stop = spans[index]
        rows = training_rows[start:stop]
        index += 1

        is_split = False
        if len(rows) >= 2 * leaf_size and len(is_categorical) > 0:
            numbers = _as_numbers(target[rows], is_classifier, random_numbers, cursor)
            is_split = _choose_split(
                node, bins, is_categorical, rows, numbers, leaf_size // 2, random_numbers, cursor
            )
            cursor += N_CANDIDATES * DRAWS_PER_CANDIDATE

        if is_split:
            middle = start + _partition(node, bins, rows, random_numbers, cursor)
            cursor += len(rows)
            node.left_child = len(spans)
            spans.append((start, middle))
            spans.append((middle, stop))
        else:
            node.output_start = n_filled_outputs
            means = _leaf_means(target, rows, is_classifier, n_outputs)
            n_filled_outputs = _append_outputs(outputs, n_filled_outputs, means)
            node.output_stop = n_filled_outputs
    # Copies, so that the unused ends of the arrays are freed.
    return nodes[: len(spans)].copy(), outputs[:n_filled_outputs].copy()


@jit()
def add_predictions(
    sums: np.ndarray,
    nodes: np.ndarray,
    outputs: np.ndarray,
    bins: np.ndarray,
    keys: np.ndarray,
    rows: np.ndarray,
    random_numbers: np.ndarray,
    seed: int,
) -> None:
    """Send the given rows down a tree, and add their leaves' outputs to `sums` in place.

    `sums` has shape (n_rows, n_outputs), `bins` (n_rows, n_columns) and `keys` (n_rows,). The way
    that a missing value takes depends only on the row's key, the tree's seed and the node.
    """
    for row in rows:
        cursor = keys[row] + seed
        index = 0
        node = nodes[index]
        while node.left_child != 0:
            goes_right = _goes_right(node, bins[row, node.column], random_numbers, cursor + index)
            index = node.left_child + 1 if goes_right else node.left_child
            node = nodes[index]
        for k in range(node.output_start, node.output_stop):
            sums[row, outputs[k].index] += outputs[k].value


@register_jitable
def _as_numbers(
    target: np.ndarray, is_classifier: bool, random_numbers: np.ndarray, cursor: int
) -> np.ndarray:
    """Return numbers for a node's split to separate: the target, or a random number per class.

    So one criterion serves both kinds of tree, at a cost that does not grow with the number of
    classes. Classes that get similar numbers at one node get other numbers at the next.
    """
    if not is_classifier:
        return target
    numbers = np.empty(len(target))
    for i, class_number in enumerate(target):
        numbers[i] = _draw(random_numbers, cursor + int(class_number))
    return numbers


@register_jitable
def _choose_split(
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

    `numbers` has an entry for each of the node's `rows`.
    """
    mean = 0.0
    for number in numbers:
        mean += number / len(numbers)
    bin_sums = np.empty(MISSING_BIN + 1)  # working space, allocated once for speed
    best_gain = 0.0
    for _ in range(N_CANDIDATES):
        cursor += DRAWS_PER_CANDIDATE
        column = int(_draw(random_numbers, cursor) * len(is_categorical))
        if is_categorical[column]:
            right_bins = _bins_above_mean(bins, column, rows, numbers, mean, bin_sums)
        else:
            # Cut beside a random row's bin: just below it and just above it, by turns.
            random_row = rows[int(_draw(random_numbers, cursor + 1) * len(rows))]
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
    """Return the set of a column's bins in which the rows' numbers average more than `mean`."""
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


@register_jitable
def _partition(
    node: np.record, bins: np.ndarray, rows: np.ndarray, random_numbers: np.ndarray, cursor: int
) -> int:
    """Reorder `rows` in place so that those that go left come first, and return their number."""
    n_left = 0
    for i in range(len(rows)):
        cursor += 1
        goes_right = _goes_right(node, bins[rows[i], node.column], random_numbers, cursor)
        # rows[n_left:i] all go right. If this row does too, the swap only shuffles those.
        rows[i], rows[n_left] = rows[n_left], rows[i]
        if not goes_right:
            n_left += 1
    return n_left


@register_jitable
def _leaf_means(
    target: np.ndarray, rows: np.ndarray, is_classifier: bool, n_outputs: int
) -> np.ndarray:
    """Return each class's share among a leaf's rows, or their mean target as the only entry."""
    means = np.zeros(n_outputs)
    for row in rows:
        if is_classifier:
            means[int(target[row])] += 1 / len(rows)
        else:
            means[0] += target[row] / len(rows)
    return means


@register_jitable
def _append_outputs(outputs: np.ndarray, n_filled: int, means: np.ndarray) -> int:
    """Write the nonzero means after the first `n_filled` outputs, and return the new count."""
    for index, mean in enumerate(means):
        if mean != 0:
            outputs[n_filled].index = index
            outputs[n_filled].value = mean
            n_filled += 1
    return n_filled


@register_jitable
def _goes_right(node: np.record, bin_number: int, random_numbers: np.ndarray, cursor: int) -> bool:
    """Return whether a value goes to the node's right child. A missing value does so at random."""
    if bin_number == MISSING_BIN:
        return _draw(random_numbers, cursor) < node.right_share
    return _has_bin(node.right_bins, bin_number)


@register_jitable
def _draw(random_numbers: np.ndarray, cursor: int) -> float:
    """Return the random number in [0, 1) at a cursor, which wraps around the end of the table."""
    return random_numbers[cursor % N_RANDOM_NUMBERS]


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
