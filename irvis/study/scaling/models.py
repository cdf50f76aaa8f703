"""The scalers and the two models of the DTization experiments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from irvis.dtization import scaler
from irvis.dtization.target import read_target
from irvis.study.datasets import Dataset

Array = NDArray[Any]
Scaler = Callable[[Array], Array]

K = 3
ORDINARY = ["min-max", "standard", "log", "robust"]
AUTHOR = "DTization as coded"
ON_STANDARD = "DTization, standard base"
FOREST = "forest weights"
FOREST_ROWS = 5000  # above this, a forest gets under a third of its trees
WIDE = 20  # columns above which trying every pair of rows is faster than a k-d tree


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
    depths = scaler.first_depths(tree)
    weights = np.where(depths <= tree.tree_.feature.max(), scaler.depth_weight(depths, nf), 1)
    base = robust(quartiles_of)
    return lambda rows: weights * base(rows)


def forest_weights(train: Problem, trees: int) -> Array:
    """Those of `DTization(weighting="forest")`, without a forest's set-up for each small tree."""
    X, y = scaler.ranks(train.X), read_target(train.y, train.task)[1]
    draw, importances = np.random.RandomState(0), np.zeros(X.shape[1])
    tree = (
        DecisionTreeClassifier(max_features="sqrt")
        if train.has_classes
        else DecisionTreeRegressor()
    )
    tree.set_params(random_state=draw)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for seed in draw.randint(2**31 - 1, size=trees):
            draw.seed(seed)
            copies = np.bincount(draw.randint(len(y), size=len(y)), minlength=len(y))
            draw.seed(seed)
            importances += tree.fit(
                X, y, copies, check_input=False
            ).tree_.compute_feature_importances()
    return scaler.forest_weights(importances)


def fit_scalers(names: Sequence[str], train: Problem, trees: int = 100) -> dict[str, Scaler]:
    """The named scalings, learnt from the training rows alone."""
    X, y, task = train
    trees = trees if len(X) <= FOREST_ROWS else max(1, trees * 3 // 10)
    # Depth weights do not depend on the base, so one tree serves both bases.
    by_depth = cache(lambda: scaler.DTization(task=task).fit(X, y))

    def on_standard(weights: Array) -> Scaler:
        centre, spread = np.transpose(
            [scaler.centre_and_spread(column, "standard") for column in X.T]
        )
        return lambda rows: (rows - centre) / spread * weights

    learners: dict[str, Callable[[], Scaler]] = {
        "none": lambda: np.asarray,
        "min-max": lambda: MinMaxScaler().fit(X).transform,
        "standard": lambda: StandardScaler().fit(X).transform,
        "log": lambda: signed_log,
        "robust": lambda: robust(X),
        "DTization": lambda: by_depth().transform,
        AUTHOR: lambda: as_coded(train, X),
        ON_STANDARD: lambda: on_standard(by_depth().weights_),
        FOREST: lambda: on_standard(forest_weights(train, trees)),
    }
    return {name: learners[name]() for name in names}


def nearest(train: Array, test: Array) -> Array:
    """The K nearest training rows of each test row. Of equally near rows the earlier wins.

    A library leaves ties to its search order, so it only proposes candidates here.
    """
    if train.shape[1] > WIDE:
        search = NearestNeighbors().fit(train).kneighbors
    else:
        search = KDTree(train, leafsize=32, balanced_tree=False).query
    found = np.empty((len(test), K), dtype=int)
    unsettled, width = np.arange(len(test)), K + 1
    while unsettled.size:
        rows, width = test[unsettled], min(width, len(train))
        candidates = search(rows, width)[1]
        # In float32, distances that differ by rounding alone are equal.
        squares = np.sum((train[candidates] - rows[:, None]) ** 2, axis=2).astype(np.float32)
        order = np.lexsort((candidates, squares))
        found[unsettled] = np.take_along_axis(candidates, order[:, :K], axis=1)
        squares.sort(axis=1)
        tie_may_go_on = squares[:, -1] <= squares[:, K - 1] * 1.001
        unsettled, width = unsettled[tie_may_go_on & (width < len(train))], 3 * width
    return found


def _distinct(X: Array) -> tuple[Array, Array]:
    """Where each distinct row first occurs, and which of them each row is."""
    rows = np.ascontiguousarray(X).view(f"V{X.itemsize * X.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_inverse=True)[1:]


@threadpool_limits.wrap(1, "openmp")  # the jobs already fill the cores
def knn_each(train: Problem, test: Array, scalers: Iterable[Scaler]) -> Array:
    """A row per scaler: the neighbours' mean, or their vote; a split vote goes to the lowest class.

    Copies of a row stay copies under any scaler. So a test row is searched once, among the first
    K copies of each training row, which makes Sepsis cheap.
    """
    group = _distinct(train.X)[1]
    X, y, _ = train.rows(np.flatnonzero(pd.Series(group).groupby(group).cumcount() < K))
    first, copy_of = _distinct(test)
    answers = y[np.array([nearest(scale(X), scale(test[first])) for scale in scalers])]
    if not train.has_classes:
        return answers.mean(axis=2)[:, copy_of]
    return (answers[..., None] == np.arange(y.max() + 1)).sum(axis=2).argmax(axis=2)[:, copy_of]


def knn(train: Problem, test: Array, scale: Scaler) -> Array:
    return knn_each(train, test, [scale])[0]


def linear(train: Problem, test: Array, scale: Scaler) -> Array:
    """Ordinary least squares, with an intercept."""
    X = scale(train.X)
    centre, level = X.mean(axis=0), train.y.mean()
    # LinearRegression's cut-off of 1e-6 can drop a column whose units merely happen to be small.
    slopes = np.linalg.lstsq(X - centre, train.y - level, rcond=1e-11)[0]
    return level + (scale(test) - centre) @ slopes
