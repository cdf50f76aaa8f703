"""The DTization paper's metrics (equations 4 to 11), forwards and backwards."""

from typing import Any

import numpy as np

from irvis.study.criteria import rounds_to
from irvis.study.scaling.scalers import Array


def metrics(truth: Array, predicted: Array, classes: bool) -> dict[str, float]:
    """The five metrics of Table III, or the three of Table IV."""
    if classes:
        seen, codes = np.unique([truth, predicted], return_inverse=True)
        confusion = np.zeros((len(seen), len(seen)))
        np.add.at(confusion, tuple(codes), 1)
        return class_metrics(confusion)
    mse = np.mean((truth - predicted) ** 2)
    return {"mae": np.mean(np.abs(truth - predicted)), "mse": mse, "r2": 1 - mse / truth.var()}


def class_metrics(confusion: Array) -> dict[str, Any]:
    """Equations 4 to 8 for confusion matrices with the truth in rows, averaged over classes.

    scikit-learn's functions give the same numbers, one matrix at a time and far too slowly for
    thousands of splits or a search.
    """
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    actual, called = confusion.sum(axis=-1), confusion.sum(axis=-2)
    n = actual.sum(axis=-1)
    covariance = n * hits.sum(axis=-1) - (actual * called).sum(axis=-1)
    variances = (n**2 - (actual**2).sum(axis=-1)) * (n**2 - (called**2).sum(axis=-1))
    # Counts are whole, and where a divisor is 0 so is the dividend: such a ratio is 0.
    return {
        "accuracy": hits.sum(axis=-1) / n,
        "precision": (hits / np.maximum(called, 1)).mean(axis=-1),
        "recall": (hits / np.maximum(actual, 1)).mean(axis=-1),
        "f1": (2 * hits / np.maximum(actual + called, 1)).mean(axis=-1),
        "mcc": covariance / np.sqrt(np.maximum(variances, 1)),
    }


def binary_confusions(printed: dict[str, str], rows: int, rare: int) -> Array:
    """Every 2 × 2 matrix of `rows` cases, at most `rare` of them rare hits, that prints so."""
    errors = np.flatnonzero(rounds_to(1 - np.arange(rows + 1) / rows, printed["accuracy"]))
    wrong, above, hits = np.meshgrid(errors, range(errors.max() + 1), range(rare + 1))
    cells = np.stack([rows - wrong - hits, above, wrong - above, hits], axis=-1)
    matrices = cells[above <= wrong].reshape(-1, 2, 2)
    scores = class_metrics(matrices.astype(float))
    return matrices[np.all([rounds_to(scores[m], value) for m, value in printed.items()], axis=0)]
