"""What the three detectors share: reading a table, flagging rows and explaining scores.

`Detector.fit` takes these steps:

1. Encode the table as floats (`irvis.encoding`).
2. Let the subclass learn what is usual (`_learn`).
3. Score the training rows (`_scores`), from one contribution for each cell (`_contributions`).
4. Choose the threshold above which a row is flagged (`_rule`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from irvis.beyond.detectors.contributions import row_sums
from irvis.beyond.detectors.new_rows import check_kinds
from irvis.beyond.detectors.robust_units import lower_quantile
from irvis.compiled import in_threads
from irvis.encoding import as_frame, learn_encoding
from irvis.errors import InputError

OUTLIER = -1  # scikit-learn's label for a flagged row
INLIER = 1  # and for any other
MAX_CONTAMINATION = 0.5  # outliers cannot be the majority
# The more rows there are, the higher the highest ordinary score. So the automatic threshold rises
# by one spread (`contributions.spread_of`) for each tenfold of rows beyond this number.
SMALL_TABLE_ROWS = 300
BLOCK_ROWS = 8192  # rows scored at a time: few enough for their arrays to stay in the CPU's cache


class Detector(OutlierMixin, BaseEstimator, ABC):
    """A scikit-learn outlier detector whose score is made of one contribution for each cell.

    After `fit`, a row's score depends on that row alone. A subclass provides `_learn` and
    `_contributions`, and documents the parameters and attributes for its users. To use the
    automatic threshold of this class, it also sets `_THRESHOLD_SPREADS` and `spread_`.
    """

    _MAX_COLUMNS: float = np.inf
    _THRESHOLD_SPREADS: float  # the automatic threshold is this many spreads above the median score
    spread_: float  # how far the scores of ordinary rows run above their median

    def __init__(
        self, *, contamination: float | str = "auto", threshold: float | None = None
    ) -> None:
        self.contamination = contamination
        self.threshold = threshold

    def fit(self, X: ArrayLike | pd.DataFrame, y: object = None) -> Self:
        """Learn what is usual in X, score its rows and set the threshold.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            A pandas, polars or Arrow table, a NumPy array or a list of rows. It may hold numbers,
            text, categories, booleans, times and missing values, and may include outliers.
        y : ignored
            It is accepted because scikit-learn's pipelines pass it.

        Returns
        -------
        self
            The fitted detector. Its `outlier_factor_` holds the scores of the rows of X.

        Raises
        ------
        ValueError
            If a parameter is not valid, if X is empty or has too many columns, or if a column holds
            infinity, a word among numbers, or measurements kept as text.

        Examples
        --------
        >>> from irvis import JointOutlierFactor
        >>> X = [[160 + i, 55 + i % 7] for i in range(30)] + [[1750, None]]
        >>> detector = JointOutlierFactor().fit(X)
        >>> int(detector.outlier_factor_.argmax())
        30
        """
        self._check_rule()
        frame = as_frame(X)
        n_columns = frame.shape[1]
        if n_columns > self._MAX_COLUMNS:
            raise InputError(
                f"{type(self).__name__} takes at most {self._MAX_COLUMNS} columns, not {n_columns}."
            )
        encoding, values = learn_encoding(frame, named=isinstance(X, pd.DataFrame))
        validate_data(self, frame, skip_check_array=True)  # records the columns' number and names
        self.encoding_ = encoding
        self.is_categorical_ = encoding.is_categorical

        self._learn(np.asfortranarray(values))  # learning goes column by column
        self.outlier_factor_ = in_blocks(self._scores, values)
        self.threshold_, self.rule_ = self._rule()
        self.offset_ = -self.threshold_
        return self

    def fit_predict(self, X: ArrayLike | pd.DataFrame, y: object = None) -> np.ndarray:
        """Fit the detector to X and flag its rows, as `fit(X).predict(X)` does but faster.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            The training table, as for `fit`.
        y : ignored
            It is accepted because scikit-learn's pipelines pass it.

        Returns
        -------
        ndarray of shape (n_rows,)
            -1 for a row whose score is above `threshold_`, and 1 for any other.

        Examples
        --------
        >>> from irvis import JointOutlierFactor
        >>> X = [[160 + i, 55 + i % 7] for i in range(30)] + [[1750, None]]
        >>> JointOutlierFactor().fit_predict(X)[-3:].tolist()
        [1, 1, -1]
        """
        self.fit(X)
        return np.where(self.outlier_factor_ > self.threshold_, OUTLIER, INLIER)

    def predict(self, X: ArrayLike | pd.DataFrame) -> np.ndarray:
        """Flag the rows whose score is above `threshold_`.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            New rows or training rows, with the training table's columns in the same order.

        Returns
        -------
        ndarray of shape (n_rows,)
            -1 for a flagged row, and 1 for any other.

        Examples
        --------
        >>> from irvis import JointOutlierFactor
        >>> detector = JointOutlierFactor().fit([[160 + i, 55 + i % 7] for i in range(30)])
        >>> detector.predict([[175, 58], [175, None], [1750, 58]]).tolist()
        [1, 1, -1]
        """
        return np.where(self.decision_function(X) < 0, OUTLIER, INLIER)

    def decision_function(self, X: ArrayLike | pd.DataFrame) -> np.ndarray:
        """Return `threshold_` minus each row's score, which is negative for a flagged row.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            New rows or training rows, with the training table's columns in the same order.

        Returns
        -------
        ndarray of shape (n_rows,)
            How far each row's score lies below the threshold.

        Examples
        --------
        >>> from irvis import JointOutlierFactor
        >>> detector = JointOutlierFactor().fit([[160 + i, 55 + i % 7] for i in range(30)])
        >>> (detector.decision_function([[175, 58], [1750, 58]]) < 0).tolist()
        [False, True]
        """
        return self.score_samples(X) - self.offset_

    def score_samples(self, X: ArrayLike | pd.DataFrame) -> np.ndarray:
        """Return minus each row's score. As everywhere in scikit-learn, lower means stranger.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            New rows or training rows, with the training table's columns in the same order.

        Returns
        -------
        ndarray of shape (n_rows,)
            Minus the scores. For the training table, this is minus `outlier_factor_`.

        Raises
        ------
        ValueError
            If the columns differ from the training table's in number, name, order or type.

        Examples
        --------
        >>> from irvis import JointOutlierFactor
        >>> detector = JointOutlierFactor().fit([[160 + i, 55 + i % 7] for i in range(30)])
        >>> ordinary, strange = detector.score_samples([[175, 58], [1750, 58]])
        >>> bool(strange < ordinary)
        True
        """
        values = self._encode(self._checked_frame(X))
        return -in_blocks(self._scores, values)

    def explain(self, X: ArrayLike | pd.DataFrame) -> pd.DataFrame:
        """Return each cell's contribution to its row's score.

        A row's score is the sum of its contributions, or for `CellOutlierFactor` the largest. In a
        sum, a cell that is more ordinary than most of its column may contribute less than 0.

        Parameters
        ----------
        X : table of shape (n_rows, n_columns)
            New rows or training rows, with the training table's columns in the same order.

        Returns
        -------
        DataFrame of shape (n_rows, n_columns)
            The contributions, with the index and columns of X. A missing value has NaN, except in
            `OutlierFactor(published=True)`, where it contributes too.

        Examples
        --------
        >>> import pandas as pd
        >>> from irvis import JointOutlierFactor
        >>> people = pd.DataFrame({"height": range(160, 190), "weight": [55, 60, 70] * 10})
        >>> new = pd.DataFrame({"height": [1750, 175], "weight": [60, 600]}, index=["Ann", "Bo"])
        >>> JointOutlierFactor().fit(people).explain(new).idxmax(axis=1).to_dict()
        {'Ann': 'height', 'Bo': 'weight'}
        """
        frame = self._checked_frame(X)
        contributions = in_blocks(self._contributions, self._encode(frame))
        return pd.DataFrame(contributions, index=frame.index, columns=frame.columns)

    @abstractmethod
    def _learn(self, values: np.ndarray) -> None:
        """Learn what is usual from the encoded training table, of shape (n, m)."""

    @abstractmethod
    def _contributions(self, values: np.ndarray) -> np.ndarray:
        """Return each encoded cell's part of its row's score, or NaN if it counts for nothing."""

    def _scores(self, values: np.ndarray) -> np.ndarray:
        """Return one score for each encoded row. Higher means stranger."""
        return row_sums(self._contributions(values))

    def _checked_frame(self, X: ArrayLike | pd.DataFrame) -> pd.DataFrame:
        """Return X as a DataFrame, after checking that it has the training table's columns."""
        check_is_fitted(self, "outlier_factor_")
        frame = as_frame(X)
        validate_data(self, frame, skip_check_array=True, reset=False)
        self.encoding_.check_order(X)
        check_kinds(frame, self.encoding_.columns)
        return frame

    def _encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Return new rows as floats, read as the training table was. A subclass may extend this."""
        return self.encoding_(frame)

    def _check_rule(self) -> None:
        """Refuse a `contamination` or `threshold` that is not valid."""
        share = self.contamination
        is_share = isinstance(share, Real) and 0 < float(share) <= MAX_CONTAMINATION
        if not is_share and share not in ("auto", "strict"):
            raise InputError(
                f"contamination must be 'auto', 'strict' or a share in (0, 0.5], not {share!r}."
            )
        is_finite = isinstance(self.threshold, Real) and np.isfinite(self.threshold)
        if self.threshold is not None and not is_finite:
            raise InputError(f"threshold must be None or a finite number, not {self.threshold!r}.")

    def _rule(self) -> tuple[float, str]:
        """Return the threshold that the parameters ask for, and a phrase that describes it."""
        if self.threshold is not None:
            return float(self.threshold), f"score above the chosen threshold of {self.threshold:g}"
        if isinstance(self.contamination, str):
            return self._automatic_rule()
        share = float(self.contamination)
        threshold = float(np.quantile(self.outlier_factor_, 1 - share))
        return threshold, (
            f"the highest {100 * share:g}% of scores (above {threshold:.3g}; "
            "rows tied at that score are not flagged)"
        )

    def _automatic_rule(self) -> tuple[float, str]:
        """Return a threshold far above the ordinary scores, and a phrase that describes it."""
        scores = self.outlier_factor_
        extra_spreads = max(np.log10(len(scores) / SMALL_TABLE_ROWS), 0)
        spreads = round(self._THRESHOLD_SPREADS + extra_spreads, 1)
        threshold = lower_quantile(scores, 0.5) + spreads * self.spread_
        return float(threshold), (
            f"score above {threshold:.3g}, which is the median score plus {spreads:g} times "
            "the spread of ordinary scores"
        )

    def __sklearn_tags__(self) -> Tags:
        """Tell scikit-learn that the input may have missing values."""
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def in_blocks(function: Callable[[np.ndarray], np.ndarray], values: np.ndarray) -> np.ndarray:
    """Return `function(values)`, computed on threads for a block of rows at a time.

    The function must treat each row independently of the others.
    """
    blocks = np.split(values, range(BLOCK_ROWS, len(values), BLOCK_ROWS))
    return np.concatenate(in_threads(function, blocks))
