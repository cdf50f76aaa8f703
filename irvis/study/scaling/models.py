"""The scalers and the two models of the DTization experiments."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from irvis.dtization.scaler import DTization, depth_weight, first_depths
from irvis.study.datasets import Dataset

Array = NDArray[Any]
Scaler = Callable[[Array], Array]

K = 3
ORDINARY = ["min-max", "standard", "log", "robust"]
AUTHOR = "DTization as coded"
ON_STANDARD = "DTization, standard base"
FOREST = "forest weights"
FOREST_ROWS = 5000  # above this, a forest gets under a third of its trees


class Problem(NamedTuple):
    """Rows to learn from. Classes are numbered from 0."""

    X: Array
    y: Array
    task: str

    @classmethod
    def of(cls, X: Any, y: Any, task: str) -> "Problem":
        classes = task == "classification"
        target = np.unique(y, return_inverse=True)[1] if classes else np.asarray(y, dtype=float)
        return cls(np.array(X, dtype=float, order="C"), target, task)

    @property
    def has_classes(self) -> bool:
        return self.task == "classification"

    def rows(self, which: Array) -> "Problem":
        return Problem(self.X[which], self.y[which], self.task)


def problems(sets: Mapping[str, Dataset | None]) -> dict[str, Problem]:
    """The registry's data sets that could be had."""
    return {name: Problem.of(d.X, d.y, d.entry.task) for name, d in sets.items() if d is not None}


def signed_log(X: Array) -> Array:
    """Equation 14, extended to the zeros and negative values that most of the sets hold."""
    return np.sign(X) * np.log1p(np.abs(X))


def robust(X: Array) -> Scaler:
    """Equation 15 with the quartiles of X. A column with Q1 = Q3 is only shifted."""
    q1, q3 = np.percentile(X, [25, 75], axis=0)
    return lambda rows: (rows - q1) / np.where(q3 > q1, q3 - q1, 1)


def as_coded(train: Problem, quartiles_of: Array) -> Scaler:
    """DTization with the habits of its author's code.

    That code reads as many levels of the tree as the highest column number the tree uses, and
    gives the top weight to every feature that it has not met by then.
    """
    nf = train.X.shape[1]
    grow = DecisionTreeClassifier if train.has_classes else DecisionTreeRegressor
    tree = grow(random_state=0).fit(train.X, train.y)
    depths = first_depths(tree)
    weights = np.where(depths <= tree.tree_.feature.max(), depth_weight(depths, nf), 1)
    base = robust(quartiles_of)
    return lambda rows: weights * base(rows)


def fit_scaler(name: str, train: Problem, trees: int = 100) -> Scaler:
    """The named scaling, learnt from the training rows alone."""
    X, y, task = train
    trees = trees if len(X) <= FOREST_ROWS else max(1, trees * 3 // 10)
    forest = DTization(task=task, base="standard", weighting="forest", n_estimators=trees)
    learners: dict[str, Callable[[], Scaler]] = {
        "none": lambda: np.asarray,
        "min-max": lambda: MinMaxScaler().fit(X).transform,
        "standard": lambda: StandardScaler().fit(X).transform,
        "log": lambda: signed_log,
        "robust": lambda: robust(X),
        "DTization": lambda: DTization(task=task).fit(X, y).transform,
        AUTHOR: lambda: as_coded(train, X),
        ON_STANDARD: lambda: DTization(task=task, base="standard").fit(X, y).transform,
        FOREST: lambda: forest.fit(X, y).transform,
    }
    return learners[name]()


def nearest(train: Array, test: Array, k: int = K) -> Array:
    """The k nearest training rows of each test row. Of equally near rows the earlier wins.

    scikit-learn leaves ties to its search order, which can change with the thread count, so
    it only proposes candidates here. Copies of a row are searched once, which makes Sepsis cheap.
    """
    group = _distinct(train)[1]
    kept = np.flatnonzero(pd.Series(group).groupby(group).cumcount() < k)
    search = NearestNeighbors().fit(train[kept])
    first, copy_of = _distinct(test)
    found = np.empty((len(first), k), dtype=int)
    unsettled, width = np.arange(len(first)), 2 * k
    while unsettled.size:
        rows, width = test[first[unsettled]], min(width, len(kept))
        candidates = kept[search.kneighbors(rows, width, return_distance=False)]
        # In float32, distances that differ by rounding alone are equal.
        squares = np.sum((train[candidates] - rows[:, None]) ** 2, axis=2).astype(np.float32)
        order = np.lexsort((candidates, squares))
        found[unsettled] = np.take_along_axis(candidates, order[:, :k], axis=1)
        squares.sort(axis=1)
        tie_may_go_on = squares[:, -1] <= squares[:, k - 1] * 1.001
        unsettled, width = unsettled[tie_may_go_on & (width < len(kept))], 3 * width
    return found[copy_of]


def _distinct(X: Array) -> tuple[Array, Array]:
    """Where each distinct row first occurs, and which of them each row is."""
    rows = np.ascontiguousarray(X).view(f"V{X.itemsize * X.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_inverse=True)[1:]


def knn(train: Problem, test: Array, scale: Scaler) -> Array:
    """The neighbours' mean, or their vote; a split vote goes to the lowest class number."""
    answers = train.y[nearest(scale(train.X), scale(test))]
    if not train.has_classes:
        return answers.mean(axis=1)
    return (answers[:, :, None] == np.arange(train.y.max() + 1)).sum(axis=1).argmax(axis=1)


def linear(train: Problem, test: Array, scale: Scaler) -> Array:
    """Ordinary least squares, with an intercept."""
    X = scale(train.X)
    centre, level = X.mean(axis=0), train.y.mean()
    # LinearRegression's cut-off of 1e-6 can drop a column whose units merely happen to be small.
    slopes = np.linalg.lstsq(X - centre, train.y - level, rcond=1e-11)[0]
    return level + (scale(test) - centre) @ slopes
