"""The confusion matrices that could lie behind a published row of Table III.

There are too many matrices to try each. But the accuracy fixes the number of errors, and the
precision, recall and F1 depend only on each class's hits and on the errors in its row and in its
column. So we search those first, and build whole matrices only for what is left.
"""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from irvis.study.criteria import rounding, rounds_to
from irvis.study.scaling.metrics import class_metrics
from irvis.study.scaling.scalers import Array


def fitting_matrices(scores: Mapping[str, str], cases: int, classes: int) -> list[Array]:
    """Every matrix of two or three `classes` and so many test `cases` that gives the `scores`.

    `scores` has the published digits of each of `class_metrics`. The metrics' first argument is in
    a matrix's rows, and its classes stand in falling order of their hits.
    """
    accuracies = 1 - np.arange(cases + 1) / cases
    found = []
    for errors in np.flatnonzero(rounds_to(accuracies, scores["accuracy"])).tolist():
        for hits, row_errors in _promising_rows(scores, cases - errors, errors, classes):
            matrices = _all_matrices(hits, row_errors)
            theirs = class_metrics(np.moveaxis(matrices, 0, -1).astype(float))
            fit = [rounds_to(theirs[metric], digits) for metric, digits in scores.items()]
            found.extend(matrices[np.all(fit, axis=0)])
    return found


def _promising_rows(
    scores: Mapping[str, str], correct: int, errors: int, classes: int
) -> Iterator[tuple[Array, Array]]:
    """Each class's hits and row errors, where they can give the recall, the precision and F1."""
    diagonals = _ways_to_share(correct, classes)
    diagonals = diagonals[(np.diff(diagonals) <= 0).all(axis=1)]
    # No class has more than all the errors, which sets a floor under the recall.
    highest_recall = float(scores["recall"]) + rounding(scores["recall"])
    diagonals = diagonals[_mean_share_of_hits(diagonals, errors) <= highest_recall]

    shares = _ways_to_share(errors, classes)
    for hits in diagonals:
        ratios = _mean_share_of_hits(hits, shares)  # recall for rows, and precision for columns
        column_errors = shares[rounds_to(ratios, scores["precision"])]
        for row_errors in shares[rounds_to(ratios, scores["recall"])]:
            f1 = _mean_share_of_hits(2 * hits, row_errors + column_errors)
            if rounds_to(f1, scores["f1"]).any():
                yield hits, row_errors


def _mean_share_of_hits(hits: Array, errors: Array | int) -> Array:
    """The mean over the classes (the last axis) of hits / (hits + errors), where 0/0 is 0."""
    return (hits / np.maximum(hits + errors, 1)).mean(axis=-1)


def _all_matrices(hits: Array, row_errors: Array) -> Array:
    """A stack of all the matrices that have this diagonal, and these errors in their rows."""
    choices_of_row = [
        np.insert(_ways_to_share(errors, len(hits) - 1), row, hits[row], axis=1)
        for row, errors in enumerate(row_errors)
    ]
    return np.array(list(product(*choices_of_row)))


def _ways_to_share(total: int, parts: int) -> Array:
    """A row for each way to write `total` as an ordered sum of so many whole numbers from 0 up."""
    leading = np.array(list(product(range(total + 1), repeat=parts - 1)), dtype=int)
    last = total - leading.sum(axis=1)
    return np.column_stack([leading, last])[last >= 0]
