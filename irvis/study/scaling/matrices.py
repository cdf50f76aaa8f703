"""Find the confusion matrices that could lie behind a published row of Table III.

A class's *hits* are its entry on the diagonal. Its *row errors* and *column errors* are the sums of
the other entries in its row and in its column. There are too many matrices to try each, so the
search narrows in steps:

1. The accuracy fixes the total number of errors.
2. Recall, precision and F1 depend only on each class's hits, row errors and column errors. Keep
   the hits and row errors with which those three can be met.
3. Build every matrix that has those hits and row errors, and check all five metrics on it.
"""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from irvis.study.criteria import rounding, rounds_to
from irvis.study.scaling.metrics import class_metrics, mean_ratio


def fitting_matrices(scores: Mapping[str, str], cases: int, classes: int) -> list[np.ndarray]:
    """Return every confusion matrix of so many test `cases` and `classes` that gives the `scores`.

    `scores` holds the published digits, as text, of each of the `class_metrics`. A matrix has the
    metrics' first argument in its rows, and its classes stand in falling order of their hits. The
    search is practical for two or three classes.
    """
    accuracy_by_errors = 1 - np.arange(cases + 1) / cases
    possible_errors = np.flatnonzero(rounds_to(accuracy_by_errors, scores["accuracy"]))
    found = []
    for errors in possible_errors.tolist():
        for hits, row_errors in _hits_and_row_errors(scores, cases - errors, errors, classes):
            matrices = _all_matrices(hits, row_errors)
            their_scores = class_metrics(matrices)
            fits = [rounds_to(their_scores[metric], digits) for metric, digits in scores.items()]
            found.extend(matrices[np.all(fits, axis=0)])
    return found


def _hits_and_row_errors(
    scores: Mapping[str, str], correct: int, errors: int, classes: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the hits and row errors, one per class, that can give the recall, precision and F1.

    The hits sum to `correct`, and the row errors to `errors`.
    """
    diagonals = _ways_to_divide(correct, classes)
    in_falling_order = (np.diff(diagonals) <= 0).all(axis=1)
    diagonals = diagonals[in_falling_order]
    # No class has more than all the errors, which sets a floor under a diagonal's recall.
    recall_floors = mean_ratio(diagonals, diagonals + errors)
    highest_recall = float(scores["recall"]) + rounding(scores["recall"])
    diagonals = diagonals[recall_floors <= highest_recall]

    error_divisions = _ways_to_divide(errors, classes)
    for hits in diagonals:
        # This is the recall if a division gives the row errors, and the precision if it gives the
        # column errors.
        ratios = mean_ratio(hits, hits + error_divisions)
        possible_row_errors = error_divisions[rounds_to(ratios, scores["recall"])]
        possible_column_errors = error_divisions[rounds_to(ratios, scores["precision"])]
        for row_errors in possible_row_errors:
            f1 = mean_ratio(2 * hits, 2 * hits + row_errors + possible_column_errors)
            if rounds_to(f1, scores["f1"]).any():
                yield hits, row_errors


def _all_matrices(hits: np.ndarray, row_errors: np.ndarray) -> np.ndarray:
    """Return all matrices with these hits and row errors, in shape (matrices, classes, classes)."""
    choices_for_each_row = []
    for row, errors in enumerate(row_errors):
        off_diagonal = _ways_to_divide(errors, len(hits) - 1)
        choices_for_each_row.append(np.insert(off_diagonal, row, hits[row], axis=1))
    return np.array(list(product(*choices_for_each_row)))


def _ways_to_divide(total: int, parts: int) -> np.ndarray:
    """Return a row for each way to write `total` as an ordered sum of so many counts.

    >>> _ways_to_divide(2, parts=2).tolist()
    [[0, 2], [1, 1], [2, 0]]
    """
    all_but_last = np.array(list(product(range(total + 1), repeat=parts - 1)), dtype=int)
    last = total - all_but_last.sum(axis=1)
    return np.column_stack([all_but_last, last])[last >= 0]
