"""The two models of the DTization experiments, each run under several scalers."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from irvis.dtization.scaler import DTization
from irvis.study.scaling.scalers import Array, AsCoded, Scalers

K = 3


class Problem(NamedTuple):
    """Rows to learn from. Classes are numbered from 0."""

    X: Array
    y: Array
    task: str

    @classmethod
    def of(cls, X: Any, y: Any, task: str) -> "Problem":
        y = np.unique(y, return_inverse=True)[1] if task == "classification" else np.array(y, float)
        return cls(np.array(X, float, order="C"), y, task)

    @property
    def has_classes(self) -> bool:
        return self.task == "classification"

    def rows(self, which: Array) -> "Problem":
        return Problem(self.X[which], self.y[which], self.task)


def told(scaler: Any, problem: Problem) -> Any:
    """The scaler, which need not guess the task if it is DTization."""
    if isinstance(scaler, DTization | AsCoded) and scaler.task == "auto":
        scaler.task = problem.task
    return scaler


def nearest(train: Array, test: Array) -> Array:
    """The K nearest training rows of each test row. Of equally near rows the earlier wins.

    A library leaves ties to its search order, so it only proposes candidates here.
    """
    search = KDTree(train, leafsize=64, balanced_tree=False).query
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


def knn(train: Problem, test: Array, scalers: Scalers) -> dict[str, Array]:
    """Under each fitted scaler, the neighbours' mean or vote. A tie goes to the lowest class.

    Copies of a row stay copies under any scaler. So a test row is searched once, among the first
    K copies of each training row, which makes Sepsis cheap.
    """
    group = _distinct(train.X)[1]
    X, y, _ = train.rows(pd.Series(group).groupby(group).cumcount() < K)
    first, copy_of = _distinct(test)

    def predict(scaler: Any) -> Array:
        answers = y[nearest(scaler.transform(X), scaler.transform(test[first]))]
        if train.has_classes:
            return np.eye(y.max() + 1)[answers].sum(axis=1).argmax(axis=1)
        return answers.mean(axis=1)

    return {name: predict(scaler)[copy_of] for name, scaler in scalers.items()}


def linear(train: Problem, test: Array, scaler: Any) -> Array:
    """Ordinary least squares, with an intercept, under a fitted scaler."""
    X = scaler.transform(train.X)
    centre, level = X.mean(axis=0), train.y.mean()
    # LinearRegression's cut-off of 1e-6 can drop a column whose units merely happen to be small.
    slopes = np.linalg.lstsq(X - centre, train.y - level, rcond=1e-11)[0]
    return level + (scaler.transform(test) - centre) @ slopes
