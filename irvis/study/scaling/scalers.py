"""The scalers of the DTization experiments. Each is a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from irvis.dtization.scaler import Array, DTization, depth_weight, first_depths

Scalers = dict[str, Any]  # transformers, by name


def signed_log(X: Array) -> Array:
    """Equation 14, extended to the zeros and negative values that most of the sets hold."""
    return np.sign(X) * np.log1p(np.abs(X))


class Robust(BaseEstimator):
    """Equation 15. A column with Q1 = Q3 is only shifted."""

    def fit(self, X: Array, y: Any = None) -> Self:
        self.q1_, q3 = np.percentile(X, [25, 75], axis=0)
        self.scale_ = np.where(q3 > self.q1_, q3 - self.q1_, 1)
        return self

    def transform(self, X: Array) -> Array:
        return (X - self.q1_) / self.scale_


class AsCoded(Robust):
    """DTization with the habits of its author's code.

    That code reads as many levels of the tree as the highest column number the tree uses, and
    gives the top weight to every feature that it has not met by then. The quartiles are those of
    the training rows, unless `quartiles_of` holds others.
    """

    def __init__(self, task: str = "auto", quartiles_of: Array | None = None) -> None:
        self.task, self.quartiles_of = task, quartiles_of

    def fit(self, X: Array, y: Any = None) -> Self:
        grow = DecisionTreeRegressor if self.task == "regression" else DecisionTreeClassifier
        tree = grow(random_state=0).fit(X, y)
        depths = first_depths(tree)
        met = depths <= tree.tree_.feature.max()
        self.weights_ = np.where(met, depth_weight(depths, X.shape[1]), 1)
        return super().fit(X if self.quartiles_of is None else self.quartiles_of)

    def transform(self, X: Array) -> Array:
        return self.weights_ * super().transform(X)


ORDINARY = ["min-max", "standard", "log", "robust"]
AS_CODED = "DTization as coded"
SCALERS: Scalers = {
    "none": FunctionTransformer(),
    "min-max": MinMaxScaler(),
    "standard": StandardScaler(),
    "log": FunctionTransformer(signed_log),
    "robust": Robust(),
    "DTization": DTization(),
    AS_CODED: AsCoded(),
}
