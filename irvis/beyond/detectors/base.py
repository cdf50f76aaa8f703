"""What the detectors share: reading a table, flagging rows and explaining scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from irvis.beyond.detectors.new_rows import check_kinds
from irvis.beyond.detectors.robust_units import lower_quantile
from irvis.compiled import in_threads
from irvis.encoding import as_frame, learn
from irvis.errors import InputError

BLOCK_ROWS = 8192  # few enough for their working arrays to stay in the cache


def in_blocks(function: Callable[[np.ndarray], np.ndarray], values: np.ndarray) -> np.ndarray:
    """`function(values)`, a block of rows at a time, on threads."""
    blocks = np.split(values, range(BLOCK_ROWS, len(values), BLOCK_ROWS))
    return np.concatenate(in_threads(function, blocks))


def row_sums(parts: np.ndarray) -> np.ndarray:
    """Without NaN, and column by column: the order of additions is the same in any batch."""
    return np.nancumsum(parts, axis=1)[:, -1].copy()


class Detector(OutlierMixin, BaseEstimator, ABC):
    """A scikit-learn outlier detector whose score is made of one contribution per cell.

    After `fit`, a row's score depends on that row alone. `contamination` is the share of training
    rows to flag, in (0, 0.5]; "auto", or its synonym "strict", flags only scores far beyond the
    ordinary ones, so perhaps none. A `threshold` overrides it. `outlier_factor_` holds the training
    rows' scores, higher meaning stranger. Those above `threshold_` are flagged, as `rule_` says.
    """

    _MAX_COLUMNS = np.inf
    _SPREADS: float  # where the automatic threshold lies
    spread_: float  # how far the scores of ordinary rows run above their median

    def __init__(
        self, *, contamination: float | str = "auto", threshold: float | None = None
    ) -> None:
        self.contamination = contamination
        self.threshold = threshold

    @abstractmethod
    def _learn(self, values: np.ndarray) -> None:
        """Learn what is usual from the encoded training table, and set `spread_`."""

    @abstractmethod
    def _contributions(self, values: np.ndarray) -> np.ndarray:
        """Each cell's part of its row's score; NaN for a gap that counts for nothing."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what is usual in X, score its rows and set the threshold. `y` is ignored."""
        self._check_rule()
        frame = as_frame(X)
        if (m := frame.shape[1]) > self._MAX_COLUMNS:
            raise InputError(
                f"{type(self).__name__} takes at most {self._MAX_COLUMNS} columns, not {m}."
            )
        encoding, values = learn(frame, named=isinstance(X, pd.DataFrame))
        validate_data(self, frame, skip_check_array=True)
        self.encoding_, self.is_categorical_ = encoding, encoding.is_categorical
        self._learn(np.asfortranarray(values))
        self.outlier_factor_ = in_blocks(self._scores, values)
        self.threshold_, self.rule_ = self._rule()
        self.offset_ = -self.threshold_
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """Minus the outlier factor: as everywhere in scikit-learn, lower means stranger."""
        return -in_blocks(self._scores, self._encode(self._checked_frame(X)))

    def decision_function(self, X: Any) -> np.ndarray:
        """`threshold_` minus the outlier factor, so negative for a flagged row."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> np.ndarray:
        """-1 for a row whose outlier factor is above `threshold_`, and 1 for any other."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """`fit(X).predict(X)`, without scoring the rows twice."""
        return np.where(self.fit(X).outlier_factor_ > self.threshold_, -1, 1)

    def explain(self, X: Any) -> pd.DataFrame:
        """Each cell's contribution, under X's index and columns. NaN marks a gap.

        A row's score is the sum of its contributions, or for `CellOutlierFactor` the largest. In a
        sum, a cell that is more ordinary than most of its column may contribute less than nothing.
        """
        frame = self._checked_frame(X)
        contributions = in_blocks(self._contributions, self._encode(frame))
        return pd.DataFrame(contributions, frame.index, frame.columns)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return row_sums(self._contributions(values))

    def _checked_frame(self, X: Any) -> pd.DataFrame:
        """X as a DataFrame, if it has the columns of the training table."""
        check_is_fitted(self, "outlier_factor_")
        frame = as_frame(X)
        validate_data(self, frame, skip_check_array=True, reset=False)
        self.encoding_.check_order(X)
        check_kinds(frame, self.encoding_.columns)
        return frame

    def _encode(self, frame: pd.DataFrame) -> np.ndarray:
        return self.encoding_(frame)

    def _check_rule(self) -> None:
        share, limit = self.contamination, self.threshold
        is_share = isinstance(share, Real) and 0 < float(share) <= 0.5
        if not is_share and share not in ("auto", "strict"):
            raise InputError(
                f"contamination must be 'auto', 'strict' or a share in (0, 0.5], not {share!r}."
            )
        if limit is not None and not (isinstance(limit, Real) and np.isfinite(limit)):
            raise InputError(f"threshold must be None or a finite number, not {limit!r}.")

    def _rule(self) -> tuple[float, str]:
        if self.threshold is not None:
            return float(self.threshold), f"score above the chosen threshold of {self.threshold:g}"
        if isinstance(self.contamination, str):
            return self._automatic_rule()
        share = float(self.contamination)
        limit = float(np.quantile(self.outlier_factor_, 1 - share))
        return limit, (
            f"the highest {100 * share:g}% of scores (above {limit:.3g}; "
            "rows tied at that score are not flagged)"
        )

    def _automatic_rule(self) -> tuple[float, str]:
        scores = self.outlier_factor_
        # The more rows there are, the further the ordinary ones reach.
        spreads = round(self._SPREADS + max(np.log10(len(scores) / 300), 0), 1)
        limit = lower_quantile(scores, 0.5) + spreads * self.spread_
        return float(limit), (
            f"score above {limit:.3g}, which is the median score plus {spreads:g} times "
            "the spread of ordinary scores"
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
