"""The scalers of the DTization experiments. Each is a scikit-learn transformer."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from irvis.dtization.scaler import DTization, depth_weight
from irvis.dtization.tree import first_depths

Scalers = dict[str, BaseEstimator]  # transformers, by name


def signed_log(X: np.ndarray) -> np.ndarray:
    """Return sign(X) × log(1 + |X|).

    This is our form of the paper's log X (equation 14), which cannot take the zeros and negative
    values that most of its data sets hold.
    """
    return np.sign(X) * np.log1p(np.abs(X))


class Robust(BaseEstimator):
    """The paper's robust scaler (equation 15): (X − Q1)/(Q3 − Q1), by each column's quartiles.

    A column with Q1 = Q3 is only shifted. scikit-learn's `RobustScaler` is not this equation: it
    subtracts the median.
    """

    def fit(self, X: np.ndarray, y: np.ndarray | None = None) -> Self:
        """Learn each column's quartiles. y is ignored."""
        self.q1_, q3 = np.percentile(X, [25, 75], axis=0)
        self.scale_ = np.where(q3 > self.q1_, q3 - self.q1_, 1)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return a scaled copy of X."""
        return (X - self.q1_) / self.scale_


class AsCoded(Robust):
    """DTization as its author's code computes it. docs/dtization.md compares that with ours.

    Parameters
    ----------
    task : str
        "regression" grows a regression tree, and anything else a classification tree.
    quartiles_of : ndarray of shape (n_rows, n_features), optional
        The rows from which the quartiles are taken. By default they are the training rows.
    """

    def __init__(self, task: str = "auto", quartiles_of: np.ndarray | None = None) -> None:
        self.task = task
        self.quartiles_of = quartiles_of

    def fit(self, X: np.ndarray, y: np.ndarray | None = None) -> Self:
        """Learn each column's quartiles, and its weight from a tree that predicts y."""
        tree_type = DecisionTreeRegressor if self.task == "regression" else DecisionTreeClassifier
        tree = tree_type(random_state=0).fit(X, y)
        depths = first_depths(tree)
        # The author's code reads the tree down to a depth equal to the highest column number that
        # the tree uses. Every feature that it has not met by then keeps the top weight, 1.
        deepest_level_read = tree.tree_.feature.max()
        self.weights_ = np.where(depths <= deepest_level_read, depth_weight(depths, X.shape[1]), 1)
        return super().fit(X if self.quartiles_of is None else self.quartiles_of)

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return a scaled and weighted copy of X."""
        return self.weights_ * super().transform(X)


ORDINARY = ["min-max", "standard", "log", "robust"]  # the paper's baselines, equations 12 to 15
AS_CODED = "DTization as coded"
#: The scalers that the study compares, by name.
SCALERS: Scalers = {
    "none": FunctionTransformer(),
    "min-max": MinMaxScaler(),
    "standard": StandardScaler(),
    "log": FunctionTransformer(signed_log),
    "robust": Robust(),
    "DTization": DTization(),
    AS_CODED: AsCoded(),
}
