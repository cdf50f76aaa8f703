"""The DTization paper's metrics (equations 4 to 11).

scikit-learn's functions give the same numbers, as a test checks, but take 40 to 100 times as long
and score one prediction per call. tables.py scores over ten thousand predictions, and matrices.py
scores whole stacks of confusion matrices.
"""

import numpy as np


def metrics(truth: np.ndarray, predicted: np.ndarray, has_classes: bool) -> dict[str, float]:
    """Return the metrics of Table III for classes, or those of Table IV for a quantity.

    Classes must be numbered from 0, and get the `class_metrics`. A quantity gets "mae" and "mse"
    (the mean absolute and the mean squared error) and "r2" (R², the coefficient of determination).
    """
    if has_classes:
        scores = class_metrics(_confusion_matrix(truth, predicted))
        return {name: float(score) for name, score in scores.items()}
    errors = truth - predicted
    mse = np.mean(errors**2)
    return {"mae": np.mean(np.abs(errors)), "mse": mse, "r2": 1 - mse / truth.var()}


def class_metrics(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Return "accuracy", "precision", "recall", "f1" and "mcc" (equations 4 to 8).

    `confusion[i, j]` counts the cases of true class i that were predicted as class j. For a stack
    of matrices, of shape (matrices, classes, classes), each metric has one value per matrix.
    Precision, recall and F1 are plain means over the classes. MCC is Matthews' correlation
    coefficient, in its form for any number of classes.
    """
    confusion = confusion.astype(float)  # the product of the variances could overflow an integer
    hits = confusion.diagonal(axis1=-2, axis2=-1)
    true_counts = confusion.sum(axis=-1)
    predicted_counts = confusion.sum(axis=-2)
    cases = true_counts.sum(axis=-1)
    correct = hits.sum(axis=-1)

    covariance = cases * correct - (true_counts * predicted_counts).sum(axis=-1)
    true_variance = cases**2 - (true_counts**2).sum(axis=-1)
    predicted_variance = cases**2 - (predicted_counts**2).sum(axis=-1)
    return {
        "accuracy": correct / cases,
        "precision": mean_ratio(hits, predicted_counts),
        "recall": mean_ratio(hits, true_counts),
        "f1": mean_ratio(2 * hits, true_counts + predicted_counts),
        # Where a variance is 0, so is the covariance, and the MCC is taken to be 0.
        "mcc": covariance / np.sqrt(np.maximum(true_variance * predicted_variance, 1)),
    }


def mean_ratio(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return the mean of counts/totals over the classes (the last axis), taking 0/0 as 0."""
    return (counts / np.maximum(totals, 1)).mean(axis=-1)


def _confusion_matrix(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Count the cases by true class (row) and predicted class (column), for classes that occur."""
    n_classes = max(truth.max(), predicted.max()) + 1
    confusion = np.zeros((n_classes, n_classes))
    np.add.at(confusion, (truth, predicted), 1)
    occurs = confusion.any(axis=0) | confusion.any(axis=1)
    return confusion[occurs][:, occurs]
