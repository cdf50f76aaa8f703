"""DTization: scale each feature, then weight it by how early a decision tree asks for it.

The paper's pseudo-code contradicts its prose; this is the method of the prose and of its
author's code. docs/dtization.md lists the interpretations. As in the paper, `nf` is the number of
features.
"""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from irvis.dtization.target import as_column, read_target
from irvis.dtization.tree import DecisionTree, first_depths, grow_tree, rank_columns
from irvis.encoding import Column, as_frame, is_float32, learn_encoding, read_floats


class DTization(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scale each feature by its quartiles, and weight it by how early a decision tree uses it.

    A value x becomes weight × (x − Q1)/(Q3 − Q1), where Q1 and Q3 are the quartiles of its column.
    Of nf features, one that the tree first splits on at depth d (the root has depth 0) gets the
    weight 2^((nf − d)/nf) − 1. One that it does not use in its first nf levels gets the smallest
    positive weight, 2^(1/nf) − 1. A missing value is allowed in X, and comes out as NaN.

    The scaler learns from y, so fit it on training rows only, for example inside a pipeline.

    Parameters
    ----------
    base : {"robust", "standard"}, default="robust"
        The scaling that is weighted: by the quartiles, or by the mean and standard deviation.
    weighting : {"depth", "forest"}, default="depth"
        Where the weights come from: the depths in one tree, or the square root of a random
        forest's impurity importance, scaled so that the largest is 1.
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
        Each feature's weight, above 0 and at most 1.
    depths_ : ndarray of shape (n_features,) or None
        The depth at which `tree_` first splits on each feature, or `inf` for a feature that it
        never uses. It is None when `weighting="forest"`.
    tree_ : DecisionTreeClassifier, DecisionTreeRegressor or None
        The tree that gave `depths_`, grown to at most nf levels of splits. Its thresholds, values
        and `classes_` are in the units and labels of X and y, so `sklearn.tree.plot_tree` and
        `export_text` can show it, and its `predict` takes unscaled rows. Like any scikit-learn
        tree it rounds those rows to float32, so it cannot tell apart values that agree in about
        their first seven digits. That limit affects no weight. A threshold of `inf` separates the
        known values from the missing ones. The tree is grown on ranks, so a threshold may lie
        elsewhere between the same training rows than in a tree that is grown on X itself. It is
        None when `weighting="forest"`.
    center_ : ndarray of shape (n_features,)
        What is subtracted from each feature: Q1, or the mean.
    scale_ : ndarray of shape (n_features,)
        What each feature is then divided by: Q3 − Q1, or the standard deviation. Where that is 0,
        it is the range, or the absolute value of a constant, or else 1.
    task_ : {"classification", "regression"}
        The task for which the tree or forest was grown.
    n_features_in_ : int
        The number of columns of X.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of those columns. It exists only if they are all strings.

    Examples
    --------
    The first column separates the classes, so the tree never uses the second.

    >>> from sklearn.tree import export_text
    >>> from irvis import DTization
    >>> X = [[150, 50], [160, 10], [170, 40], [180, 20], [190, 30]]
    >>> scaler = DTization().fit(X, ["short", "short", "tall", "tall", "tall"])
    >>> scaler.depths_
    array([ 0., inf])
    >>> scaler.weights_.round(3)
    array([1.   , 0.414])
    >>> print(export_text(scaler.tree_, feature_names=["height", "age"]).strip())
    |--- height <= 165.00
    |   |--- class: short
    |--- height >  165.00
    |   |--- class: tall
    """

    tree_: DecisionTree | None
    depths_: np.ndarray | None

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

    def fit(self, X: ArrayLike | pd.DataFrame, y: ArrayLike) -> Self:
        """Learn each feature's centre, spread and weight from the training rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            Numbers, of which some may be missing. X is not changed.
        y : array-like of shape (n_rows,)
            The class or the quantity of each row, with no missing value.

        Returns
        -------
        DTization
            The scaler itself, fitted.

        Raises
        ------
        ValueError
            If X holds text, dates or infinity, if y does not suit X or the task, or if a parameter
            is not one of its choices.

        Examples
        --------
        >>> from irvis import DTization
        >>> scaler = DTization().fit([[10], [20], [30], [40], [50]], [0.5, 0.7, 1.6, 1.9, 2.4])
        >>> scaler.task_, scaler.center_, scaler.scale_
        ('regression', array([20.]), array([20.]))
        """
        _check_choice("base", self.base, ("robust", "standard"))
        _check_choice("weighting", self.weighting, ("depth", "forest"))
        _check_choice("task", self.task, ("auto", "classification", "regression"))
        target = as_column(y)
        task, encoded_target = read_target(target, self.task)
        frame = as_frame(X)
        encoding, values = learn_encoding(
            frame, numbers_only=True, named=isinstance(X, pd.DataFrame)
        )
        check_consistent_length(values, encoded_target)
        validate_data(self, frame, skip_check_array=True)  # records the columns' number and names

        # `values` are measured from each column's origin, which is 0 except for very long integers.
        origins = np.array([float(column.origin) for column in encoding.columns])
        ranked = rank_columns(values, origins)
        if self.weighting == "depth":
            self.tree_ = grow_tree(ranked, target, encoded_target, task, self.random_state)
            if hasattr(self, "feature_names_in_"):
                self.tree_.feature_names_in_ = self.feature_names_in_
            self.depths_ = first_depths(self.tree_)
            self.weights_ = depth_weight(self.depths_, nf=len(self.depths_))
        else:
            self.tree_ = None
            self.depths_ = None
            self.weights_ = forest_weights(self._importances(ranked.ranks, encoded_target, task))

        centres_and_spreads = [centre_and_spread(column, self.base) for column in values.T]
        self._centre_from_origin, self.scale_ = np.transpose(centres_and_spreads)
        self.center_ = self._centre_from_origin + origins
        self.task_ = task
        self.encoding_ = encoding
        return self

    def transform(self, X: ArrayLike | pd.DataFrame) -> np.ndarray:
        """Return a scaled copy of X: `weights_ * (X - center_) / scale_`.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            Rows with the columns that `fit` saw, in the same order.

        Returns
        -------
        ndarray of shape (n_rows, n_features)
            The scaled rows, with NaN for a missing value. They are float32 if every column of X
            is, and otherwise float64. After `set_output(transform="pandas")` they are a DataFrame.

        Examples
        --------
        >>> from irvis import DTization
        >>> scaler = DTization().fit([[10], [20], [30], [40], [50]], ["a", "a", "b", "b", "b"])
        >>> scaler.transform([[20], [50], [None]])
        array([[0. ],
               [1.5],
               [nan]])
        """
        check_is_fitted(self, "weights_")
        frame = as_frame(X)
        validate_data(self, frame, reset=False, skip_check_array=True)
        self.encoding_.check_order(X)
        scaled = self.encoding_(frame) - self._centre_from_origin
        scaled /= self.scale_
        scaled *= self.weights_
        return scaled.astype(_output_type(frame), copy=False)

    def inverse_transform(self, X: ArrayLike | pd.DataFrame) -> np.ndarray:
        """Return scaled rows in their original units.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_rows, n_features)
            Scaled rows, such as `transform` returns.

        Returns
        -------
        ndarray of shape (n_rows, n_features)
            `X / weights_ * scale_ + center_`, with NaN for a missing value.

        Raises
        ------
        ValueError
            If X has another number of columns than `fit` saw, or other names for them.

        Examples
        --------
        >>> from irvis import DTization
        >>> scaler = DTization().fit([[10], [20], [30], [40], [50]], ["a", "a", "b", "b", "b"])
        >>> scaler.inverse_transform([[0], [1.5]])
        array([[20.],
               [50.]])
        """
        check_is_fitted(self, "weights_")
        frame = as_frame(X)
        n_columns = frame.shape[1]
        # `transform` returns bare arrays, so rows without names must pass without a warning.
        if isinstance(frame.columns[0], str) and hasattr(self, "feature_names_in_"):
            validate_data(self, frame, reset=False, skip_check_array=True)
        if n_columns != self.n_features_in_:
            raise ValueError(
                f"X has {n_columns} features, but DTization is expecting "
                f"{self.n_features_in_} features as input."
            )
        scaled = read_floats(frame, [Column("numbers")] * n_columns)
        values = scaled / self.weights_ * self.scale_ + self.center_
        return values.astype(_output_type(frame), copy=False)

    def _importances(self, ranks: np.ndarray, encoded_target: np.ndarray, task: str) -> np.ndarray:
        """Return each feature's impurity importance in a random forest."""
        forest_type = RandomForestClassifier if task == "classification" else RandomForestRegressor
        forest = forest_type(self.n_estimators, random_state=self.random_state)
        return forest.fit(ranks, encoded_target).feature_importances_

    def __sklearn_tags__(self) -> Tags:
        """Tell scikit-learn that NaN is allowed, that y is required, and that float32 is kept."""
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def depth_weight(depth: ArrayLike, nf: int) -> np.ndarray:
    """Return the weight for each depth: e^(x(nf − depth)) − 1, with x = log(2)/nf (equation 1).

    That would reach 0 at depth nf, so any greater depth than nf − 1 counts as nf − 1.

    >>> depth_weight([0, 1, 2, 3, np.inf], nf=3).round(2)
    array([1.  , 0.59, 0.26, 0.26, 0.26])
    """
    capped_depth = np.minimum(depth, nf - 1)
    return np.exp2((nf - capped_depth) / nf) - 1


def forest_weights(importances: np.ndarray) -> np.ndarray:
    """Return the square root of each feature's importance, scaled so that the largest is 1.

    The root makes a feature's part in a squared distance proportional to its importance. A feature
    without importance gets the smallest of the other weights or, if that is smaller, the weight
    that an unused feature gets from a single tree.
    """
    nf = len(importances)
    is_used = importances > 0
    used_weights = np.sqrt(importances[is_used] / importances.max())
    unused_weight = min([depth_weight(np.inf, nf), *used_weights])
    weights = np.full(nf, unused_weight)
    weights[is_used] = used_weights
    return weights


def centre_and_spread(column: np.ndarray, base: str) -> tuple[float, float]:
    """Return Q1 and Q3 − Q1 (equation 15), or the mean and standard deviation (equation 13).

    Missing values are left out. Where the spread is 0, the range takes its place, or for a constant
    column the constant's absolute value. Dividing by either removes the column's units, which
    dividing by 1 would not.
    """
    known = column[~np.isnan(column)]
    if known.size == 0:
        return 0.0, 1.0
    low, high = known.min(), known.max()
    if high == low:
        return low, (abs(low) if low != 0 else 1.0)
    value_range = high - low
    if base == "standard":
        from_0_to_1 = (known - low) / value_range  # whose squares neither overflow nor vanish
        return low + from_0_to_1.mean() * value_range, from_0_to_1.std() * value_range
    q1, q3 = np.percentile(known, [25, 75])
    return q1, (q3 - q1 if q3 != q1 else value_range)


def _check_choice(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {allowed}, not {value!r}.")


def _output_type(frame: pd.DataFrame) -> type:
    """Return float32 if every column is float32, and otherwise float64."""
    return np.float32 if all(map(is_float32, frame.dtypes)) else np.float64
