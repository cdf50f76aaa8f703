"""Grow one randomised decision tree on binned columns, and predict with it. numba compiles both.

A tree is two arrays of records: its nodes, with the root first, and the outputs of its leaves.
`splits` chooses how a node is split. `random_numbers` is always the whole table
`random_table.RANDOM_NUMBERS`, and a `cursor` is a position in it.
"""

import numpy as np
from numba.extending import register_jitable

from irvis.beyond.detectors.cells.random_table import draw
from irvis.beyond.detectors.cells.splits import DRAWS_PER_SPLIT, choose_split, goes_right
from irvis.compiled import jit

# The fields are narrow because a wide table has millions of nodes.
NODE = np.dtype(
    [
        ("right_bins", np.int64),  # the set of bins that go to the right child (see `splits`)
        ("right_share", np.float32),  # the share of the known values that went there
        ("column", np.uint32),  # the column that the node splits on
        ("left_child", np.uint32),  # the right child follows it; a leaf has no child, and holds 0
        ("output_start", np.int16),  # a leaf's outputs are outputs[output_start:output_stop]
        ("output_stop", np.int16),  # 16 bits suffice for MAX_TRAINING_ROWS
    ]
)
# A classifier's leaf has an output for each class among its rows, whose value is that class's
# share. A regression leaf has one output, with index 0, whose value is the mean target. An output
# whose value is 0 is not stored.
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
    n_columns = bins.shape[1]
    cursor = seed
    # The rows of node i are training_rows[start:stop], where (start, stop) is spans[i].
    spans = [(0, len(training_rows))]
    min_side_size = leaf_size // 2
    index = 0
    while index < len(spans):  # a split appends its two children
        node = nodes[index]  # a view, so setting its fields fills in `nodes`
        start, stop = spans[index]
        rows = training_rows[start:stop]

        is_split = False
        if len(rows) >= 2 * leaf_size and n_columns > 0:
            numbers = _numbers_to_split(target[rows], is_classifier, random_numbers, cursor)
            is_split = choose_split(
                node, bins, is_categorical, rows, numbers, min_side_size, random_numbers, cursor
            )
            cursor += DRAWS_PER_SPLIT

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
        index += 1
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
            is_right = goes_right(node, bins[row, node.column], random_numbers, cursor + index)
            index = node.left_child + 1 if is_right else node.left_child
            node = nodes[index]
        for k in range(node.output_start, node.output_stop):
            sums[row, outputs[k].index] += outputs[k].value


@register_jitable
def _numbers_to_split(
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
        numbers[i] = draw(random_numbers, cursor + int(class_number))
    return numbers


@register_jitable
def _partition(
    node: np.record, bins: np.ndarray, rows: np.ndarray, random_numbers: np.ndarray, cursor: int
) -> int:
    """Reorder `rows` in place so that those that go left come first, and return their number.

    The rows that go left keep their order, and those that go right do not.
    """
    n_left = 0
    for i in range(len(rows)):
        cursor += 1
        is_right = goes_right(node, bins[rows[i], node.column], random_numbers, cursor)
        # rows[:n_left] go left, and rows[n_left:i] go right. Swapping every row, and not only
        # those that go left, just reorders the second group.
        rows[i], rows[n_left] = rows[n_left], rows[i]
        if not is_right:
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
