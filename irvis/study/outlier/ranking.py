"""How well a score ranks the outliers. Rows with equal scores share their places."""

from typing import Any

import numpy as np
import pandas as pd


def detection_curve(scores: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows flagged and the outliers among them, as the threshold falls through the scores."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    # Equal sums taken in another order differ in their last bits.
    ends = np.flatnonzero(np.append(~np.isclose(ranked[:-1], ranked[1:], 1e-12, 0), True))
    hits = np.where(np.isnan(scores), np.nan, truth)[order].cumsum()  # a failed run has no curve
    return np.append(0, ends + 1), np.append(0, hits[ends])


def found(scores: np.ndarray, truth: np.ndarray, top: Any) -> np.ndarray:
    """The outliers among the `top` highest scores, on average over all ways to break a tie."""
    return np.interp(top, *detection_curve(scores, truth))


def found_in_row_order(scores: np.ndarray, truth: np.ndarray, top: Any) -> np.ndarray:
    """The same with ties in row order, as in the paper. It flatters a table sorted by class."""
    if np.isnan(scores).any():  # a failed run has no ranking
        return np.full(np.shape(top), np.nan)
    order = np.argsort(-scores.round(10), kind="stable")
    return truth[order].cumsum()[np.asarray(top) - 1]


def roc(scores: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates (equation 23)."""
    flagged, hits = detection_curve(scores, truth)
    return (flagged - hits) / (flagged[-1] - hits[-1]), hits / hits[-1]


def auc(scores: np.ndarray, truth: np.ndarray) -> float:
    false, true = roc(scores, truth)
    return float(np.trapezoid(true, false))


def average_precision(scores: np.ndarray, truth: np.ndarray) -> float:
    """The mean, over the outliers, of the share of outliers among the rows scored as high."""
    flagged, hits = detection_curve(scores, truth)
    return float(np.diff(hits) @ (hits[1:] / flagged[1:]) / hits[-1])


def confusion(scores: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """Table 17, with as many rows flagged as there are outliers."""
    n, k = len(truth), truth.sum()
    hits = float(found(scores, truth, k))
    return {"TP": hits, "FN": k - hits, "FP": k - hits, "TN": n - 2 * k + hits}


def threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """The paper's μ: the k-th highest score, where k is the number of outliers."""
    if np.isnan(scores).any():
        return np.nan
    return float(np.sort(scores)[-truth.sum()])


def auc_bounds(found: pd.Series, rows: int, outliers: int) -> tuple[float, float]:
    """The lowest and the highest AUC of a ranking that has `found[k]` outliers in its top k rows.

    Between two values of k, the outliers come last for the lowest AUC, and first for the highest.
    The bounds assume no ties: a count breaks a tie by row order, and an AUC counts it as a half.
    """
    hits = np.diff(found, prepend=0, append=outliers)  # in each stretch of the ranking
    ordinary = np.diff(found.index, prepend=0, append=rows) - hits
    ordinary_below = rows - outliers - ordinary.cumsum()
    pairs = outliers * (rows - outliers)
    return hits @ ordinary_below / pairs, hits @ (ordinary_below + ordinary) / pairs
