"""Measure how well outlier scores rank the true outliers.

Every function takes `scores`, one per row and higher meaning stranger, and `truth`, which is true
for each outlier. Rows with equal scores share their places in the ranking, unless a function says
otherwise. A run that failed has NaN for its scores, and gets NaN for every measure.

scikit-learn has `roc_curve`, `roc_auc_score` and `average_precision_score`, and tests check that
ours agree with them. Ours stay because those rank scores that differ only by rounding, refuse NaN,
and take 10 to 25 times as long, while the notebooks measure many thousands of rankings.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# Equal sums that were added in another order differ in their last digits, and must still tie.
TIE_TOLERANCE = 1e-12  # relative, so that it suits scores of any size
TIE_DECIMALS = 10  # for `found_in_row_order`, which sees only the paper's methods


class DetectionCurve(NamedTuple):
    """What is flagged as a threshold falls: first nothing, then one more distinct score a step."""

    flagged: np.ndarray  #: the number of rows at or above the threshold
    hits: np.ndarray  #: the number of outliers among them


def detection_curve(scores: np.ndarray, truth: np.ndarray) -> DetectionCurve:
    """Return the numbers of rows and of outliers that are flagged at each threshold.

    >>> detection_curve(np.array([9, 5, 5, 1]), np.array([True, False, True, False]))
    DetectionCurve(flagged=array([0, 1, 3, 4]), hits=array([0., 1., 2., 2.]))
    """
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    ties_with_next = np.isclose(ranked[:-1], ranked[1:], rtol=TIE_TOLERANCE, atol=0)
    last_of_each_score = np.flatnonzero(np.append(~ties_with_next, True))
    hits_so_far = np.where(np.isnan(ranked), np.nan, truth[order]).cumsum()
    return DetectionCurve(
        flagged=np.append(0, last_of_each_score + 1),
        hits=np.append(0, hits_so_far[last_of_each_score]),
    )


def found(scores: np.ndarray, truth: np.ndarray, top: ArrayLike) -> np.ndarray:
    """Return the number of outliers among the top k rows, for each k in `top`.

    Where k falls inside a tie, this is the mean over all ways to break the tie.
    """
    flagged, hits = detection_curve(scores, truth)
    return np.interp(np.asarray(top, dtype=float), flagged, hits)


def found_in_row_order(scores: np.ndarray, truth: np.ndarray, top: ArrayLike) -> np.ndarray:
    """Return the number of outliers among the top k rows, with ties in row order as in the paper.

    `top` holds the values of k. This count flatters a method on a table that is sorted by class.
    """
    if np.isnan(scores).any():
        return np.full(np.shape(top), np.nan)
    order = np.argsort(-scores.round(TIE_DECIMALS), kind="stable")
    hits_so_far = truth[order].cumsum()
    return hits_so_far[np.asarray(top) - 1]


def roc(scores: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the false and the true positive rate at each threshold (equation 23).

    Together they form the receiver operating characteristic (ROC) curve.
    """
    flagged, hits = detection_curve(scores, truth)
    false_alarms = flagged - hits
    return false_alarms / false_alarms[-1], hits / hits[-1]


def auc(scores: np.ndarray, truth: np.ndarray) -> float:
    """Return the area under the ROC curve (AUC): 1 for a perfect ranking, and 0.5 for guessing."""
    false_positive_rate, true_positive_rate = roc(scores, truth)
    return float(np.trapezoid(true_positive_rate, false_positive_rate))


def average_precision(scores: np.ndarray, truth: np.ndarray) -> float:
    """Return the mean, over the outliers, of the share of outliers in the rows scored as high."""
    flagged, hits = detection_curve(scores, truth)
    precision = hits[1:] / flagged[1:]
    new_hits = np.diff(hits)
    return float(new_hits @ precision / hits[-1])


def confusion(scores: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """Return Table 17's counts, when as many rows are flagged as there are outliers.

    They are the true positives, false negatives, false positives and true negatives.
    """
    n_outliers = truth.sum()
    hits = float(found(scores, truth, n_outliers))
    misses = n_outliers - hits  # each leaves its place among the flagged rows to an ordinary row
    return {"TP": hits, "FN": misses, "FP": misses, "TN": len(truth) - 2 * n_outliers + hits}


def threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """Return the paper's threshold μ: the k-th highest score, for k the number of outliers."""
    if np.isnan(scores).any():
        return np.nan
    return float(np.sort(scores)[-truth.sum()])


def auc_bounds(found: pd.Series, rows: int, outliers: int) -> tuple[float, float]:
    """Return the lowest and highest AUC of a ranking with `found[k]` outliers in its top k rows.

    The AUC is the share of (outlier, ordinary row) pairs in which the outlier ranks higher. The
    values of k cut the ranking into stretches. Within each, the outliers come last for the lowest
    AUC, and first for the highest. The bounds assume no ties: a count breaks a tie by row order,
    and an AUC counts it as a half.
    """
    # Each of these has one entry per stretch.
    lengths = np.diff(found.index, prepend=0, append=rows)
    hits = np.diff(found, prepend=0, append=outliers)
    ordinary_within = lengths - hits
    ordinary_below = rows - outliers - ordinary_within.cumsum()

    pairs = outliers * (rows - outliers)
    lowest = hits @ ordinary_below / pairs
    highest = hits @ (ordinary_below + ordinary_within) / pairs
    return lowest, highest
