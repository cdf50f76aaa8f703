"""The DTization paper's metrics (equations 4 to 11), forwards and backwards."""

from typing import Any

import numpy as np

from irvis.study.criteria import rounds_to
from irvis.study.scaling.models import Array

_NAMES = ["accuracy", "precision", "recall", "F1", "MCC", "MAE", "MSE"]
LABELS = {name.lower(): name for name in _NAMES} | {"r2": "R²"}


def metrics(truth: Array, predicted: Array, classes: bool) -> dict[str, float]:
    """The five metrics of Table III, or the three of Table IV."""
    if classes:
        truth, predicted = truth.astype(int), predicted.astype(int)
        n = max(truth.max(), predicted.max()) + 1
        confusion = np.bincount(truth * n + predicted, minlength=n * n).reshape(n, n)
        seen = np.flatnonzero(confusion.any(axis=0) | confusion.any(axis=1))
        return class_metrics(confusion[np.ix_(seen, seen)].astype(float))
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
    pairs = np.array([(above, total - above) for total in errors for above in range(total + 1)])
    above, below = np.repeat(pairs, rare + 1, axis=0).T
    hits = np.tile(np.arange(rare + 1), len(pairs))
    matrices = np.column_stack([rows - above - below - hits, above, below, hits]).reshape(-1, 2, 2)
    scores = class_metrics(matrices.astype(float))
    return matrices[np.all([rounds_to(scores[m], value) for m, value in printed.items()], axis=0)]
