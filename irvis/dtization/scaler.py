"""DTization: scale each feature, then weight it by how early a decision tree asks for it.

The paper's pseudo-code contradicts its prose; this is the method of the prose and of its
author's code. docs/dtization.md lists the interpretations.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from irvis.dtization.target import read_target
from irvis.encoding import Column, as_frame, floats, is_single, learn

Array = np.ndarray

CHOICES = {
    "base": ("robust", "standard"),
    "weighting": ("depth", "forest"),
    "task": ("auto", "classification", "regression"),
}


def first_depths(tree: Any) -> Array:
    """The depth (root 0) at which a fitted tree first splits on each feature; inf if never."""
    nodes = tree.tree_
    splits = nodes.feature >= 0
    depths = np.full(nodes.n_features, np.inf)
    np.minimum.at(depths, nodes.feature[splits], nodes.compute_node_depths()[splits] - 1)
    return depths


def depth_weight(depth: ArrayLike, nf: int) -> Array:
    """e^(x(nf − depth)) − 1 with x = log(2)/nf (equation 1), kept at its last positive value."""
    return np.exp2((nf - np.minimum(depth, nf - 1)) / nf) - 1


def forest_weights(importances: Array) -> Array:
    """The square root of importance, so that importance weights a squared distance; top 1."""
    used = importances > 0
    weights = np.sqrt(importances[used] / importances.max())
    floor = weights.min(initial=depth_weight(np.inf, len(importances)))
    result = np.full(len(importances), floor)
    result[used] = weights
    return result


def centre_and_spread(column: Array, base: str) -> tuple[float, float]:
    """Q1 and Q3 − Q1 (equation 15), or mean and deviation (equation 13), of the known values.

    Where that spread is nil the range stands in, and for a constant column its size: both
    carry the column's units, which a spread of 1 would leave in the output.
    """
    known = column[~np.isnan(column)]
    if not known.size:
        return 0.0, 1.0
    low, high = known.min(), known.max()
    if high == low:
        return low, abs(low) or 1.0
    if base == "standard":
        unit = (known - low) / (high - low)  # whose squares neither overflow nor vanish
        return low + unit.mean() * (high - low), unit.std() * (high - low)
    q1, q3 = np.percentile(known, [25, 75])
    return q1, q3 - q1 or high - low


def ranks(X: Array) -> Array:
    """Each value's place among its column's distinct values, with NaN kept.

    A tree needs only this order. Given the values, scikit-learn would round them to float32
    and merge those within 1e-7, so the weights would depend on each column's units.
    """
    return rankdata(X, "dense", axis=0, nan_policy="omit")


def _output_type(frame: Any) -> type:
    return np.float32 if all(map(is_single, frame.dtypes)) else np.float64


class DTization(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Supervised feature scaling: weight × (x − Q1)/(Q3 − Q1).

    Of nf features, one that a CART tree first uses at depth d (root 0) gets the weight
    2^((nf − d)/nf) − 1. One used at depth nf or deeper, or never, gets the smallest positive
    weight, 2^(1/nf) − 1. NaN is allowed in X and stays NaN.

    Parameters
    ----------
    base : {"robust", "standard"}, default="robust"
        The scaling that is weighted: by the quartiles, or by mean and standard deviation.
    weighting : {"depth", "forest"}, default="depth"
        Weights from depth in one tree, or the square root of a random forest's impurity
        importance, scaled so that the largest is 1.
    task : {"auto", "classification", "regression"}, default="auto"
        Whether y holds classes or a quantity. "auto" takes text, booleans, categories and a
        few recurring whole numbers for classes; `task_` tells what it chose.
    n_estimators : int, default=100
        The number of trees when `weighting="forest"`.
    random_state : int, RandomState or None, default=0
        Decides between equally good splits, and draws the forest's samples.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        Each feature's weight, in (0, 1].
    center_, scale_ : ndarray of shape (n_features,)
        The output is `weights_ * (X - center_) / scale_`.
    task_ : {"classification", "regression"}
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,)
        Only when X has string column names.

    Examples
    --------
    >>> X = [[1, 50], [2, 10], [3, 40], [4, 20], [5, 30]]
    >>> DTization().fit(X, ["low", "low", "high", "high", "high"]).weights_.round(3)
    array([1.   , 0.414])
    """

    def __init__(
        self,
        *,
        base: str = "robust",
        weighting: str = "depth",
        task: str = "auto",
        n_estimators: int = 100,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.base = base
        self.weighting = weighting
        self.task = task
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn each column's centre, spread and weight from the training rows."""
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {getattr(self, name)!r}.")
        task, target = read_target(y, self.task)
        frame = as_frame(X)
        encoding, values = learn(frame, numbers_only=True, named=isinstance(X, pd.DataFrame))
        check_consistent_length(values, target)
        validate_data(self, frame, skip_check_array=True)
        self.weights_ = self._weights(ranks(values), target, task == "classification")
        self._centre, self.scale_ = np.transpose(
            [centre_and_spread(column, self.base) for column in values.T]
        )
        self.center_ = self._centre + [float(column.origin) for column in encoding.columns]
        self.task_, self.encoding_ = task, encoding
        return self

    def transform(self, X: ArrayLike) -> Array:
        """A scaled copy of X."""
        check_is_fitted(self, "weights_")
        frame = as_frame(X)
        validate_data(self, frame, reset=False, skip_check_array=True)
        self.encoding_.check_order(X)
        scaled = self.encoding_(frame) - self._centre
        scaled /= self.scale_
        scaled *= self.weights_
        return scaled.astype(_output_type(frame), copy=False)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Scaled rows back in their own units."""
        check_is_fitted(self, "weights_")
        frame = as_frame(X)
        named = isinstance(frame.columns[0], str) and hasattr(self, "feature_names_in_")
        if named or frame.shape[1] != len(self.weights_):  # `transform` gives bare arrays
            validate_data(self, frame, reset=False, skip_check_array=True)
        scaled = floats(frame, [Column("numbers")] * frame.shape[1])
        values = scaled / self.weights_ * self.scale_ + self.center_
        return values.astype(_output_type(frame), copy=False)

    def _weights(self, X: Array, y: Array, classes: bool) -> Array:
        if self.weighting == "forest":
            grow = RandomForestClassifier if classes else RandomForestRegressor
            forest = grow(self.n_estimators, random_state=self.random_state).fit(X, y)
            return forest_weights(forest.feature_importances_)
        nf = X.shape[1]
        grow = DecisionTreeClassifier if classes else DecisionTreeRegressor
        # No split at depth nf or deeper can change a weight.
        tree = grow(max_depth=nf, random_state=self.random_state).fit(X, y)
        return depth_weight(first_depths(tree), nf)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
