"""The DTization paper's metrics (equations 4 to 11)."""

from typing import Any

import numpy as np

from irvis.study.scaling.scalers import Array


def metrics(truth: Array, predicted: Array, classes: bool) -> dict[str, float]:
    """The five metrics of Table III, for classes numbered from 0, or the three of Table IV."""
    if classes:
        k = max(truth.max(), predicted.max()) + 1
        confusion = np.bincount(truth * k + predicted, minlength=k * k).reshape(k, k) * 1.0
        seen = (confusion + confusion.T).any(axis=0)
        return class_metrics(confusion[seen][:, seen])
    mse = np.mean((truth - predicted) ** 2)
    return {"mae": np.mean(np.abs(truth - predicted)), "mse": mse, "r2": 1 - mse / truth.var()}


def class_metrics(confusion: Array) -> dict[str, Any]:
    """Equations 4 to 8 for a confusion matrix with the truth in rows, averaged over classes.

    A third axis may hold many matrices. scikit-learn's functions give the same numbers, one matrix
    at a time and far too slowly for thousands of splits or a search.
    """
    hits, actual, called = confusion.diagonal().T, confusion.sum(axis=1), confusion.sum(axis=0)
    n = sum(actual)
    covariance = n * sum(hits) - sum(actual * called)
    variances = (n**2 - sum(actual**2)) * (n**2 - sum(called**2))
    # Counts are whole, and where a divisor is 0 so is the dividend: such a ratio is 0.
    return {
        "accuracy": sum(hits) / n,
        "precision": (hits / called.clip(1)).mean(axis=0),
        "recall": (hits / actual.clip(1)).mean(axis=0),
        "f1": (2 * hits / (actual + called).clip(1)).mean(axis=0),
        "mcc": covariance / np.sqrt(np.maximum(variances, 1)),
    }
