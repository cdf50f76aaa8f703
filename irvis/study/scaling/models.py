"""The two models of the DTization experiments: k nearest neighbours (KNN) and least squares.

Neither is scikit-learn's, for reasons given beside each. Tests check that they agree with it
wherever those reasons do not apply.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator

from irvis.dtization.scaler import DTization
from irvis.study.scaling.scalers import AsCoded, Scalers

N_NEIGHBOURS = 3  # the number of neighbours, as in the paper

# These three affect only the time that the search for neighbours takes.
LEAF_SIZE = 64  # rows in a leaf of the search tree: more are quicker to build, but slower to search
WIDENING = 3  # how many times more candidates each further round of the search asks for
TIE_MARGIN = 1.001  # squared distances within this ratio might tie; it is far above their rounding

# Least squares ignores a direction in which the features vary less than this share of the most. It
# is small enough to keep a column in small units, and large enough to drop mere rounding errors
# where one column is a sum of others.
COLLINEARITY_CUTOFF = 1e-11


class Problem(NamedTuple):
    """A table to learn from, as plain arrays."""

    X: np.ndarray  #: the features, as floats in rows × columns
    y: np.ndarray  #: for each row, a quantity or a class numbered from 0
    task: str  #: "classification" or "regression"

    @classmethod
    def of(cls, X: ArrayLike | pd.DataFrame, y: ArrayLike, task: str) -> Self:
        """Return a problem from any table of numbers, with classes numbered in sorted order."""
        if task == "classification":
            _, target = np.unique(y, return_inverse=True)
        else:
            target = np.array(y, float)
        return cls(np.array(X, float, order="C"), target, task)

    @property
    def has_classes(self) -> bool:
        """Whether y holds classes and not a quantity."""
        return self.task == "classification"

    def rows(self, selection: np.ndarray | slice) -> "Problem":
        """Return the problem with only the rows that an index array, a mask or a slice selects."""
        return Problem(self.X[selection], self.y[selection], self.task)


def with_task(scaler: BaseEstimator, problem: Problem) -> BaseEstimator:
    """Set the problem's task on a DTization that would otherwise guess it, and return the scaler.

    The scaler is changed in place. Any other scaler is returned as it is.
    """
    if isinstance(scaler, DTization | AsCoded) and scaler.task == "auto":
        scaler.task = problem.task
    return scaler


def knn(train: Problem, test: np.ndarray, scalers: Scalers) -> dict[str, np.ndarray]:
    """Return KNN's prediction for each row of `test`, under each of the fitted `scalers`.

    A prediction is the mean of the K nearest training rows' targets, or their commonest class. A
    tied vote goes to the lowest class.
    """
    # Copies of a row stay copies under any scaler, and Sepsis consists almost wholly of copies. So
    # only distinct test rows are searched, and only among the first K copies of a training row.
    _, train_groups = _group_equal_rows(train.X)
    earlier_copies = pd.Series(train_groups).groupby(train_groups).cumcount().to_numpy()
    train = train.rows(earlier_copies < N_NEIGHBOURS)
    distinct_test, test_groups = _group_equal_rows(test)

    predictions = {}
    for name, scaler in scalers.items():
        neighbours = nearest(scaler.transform(train.X), scaler.transform(distinct_test))
        targets = train.y[neighbours]
        predicted = _commonest_class(targets) if train.has_classes else targets.mean(axis=1)
        predictions[name] = predicted[test_groups]
    return predictions


def nearest(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Return the positions of the K nearest training rows, in shape (test rows, K).

    Of equally near rows, the earlier wins. scikit-learn leaves such ties to rounding and to the
    order of its search, which changes predictions on several of the paper's data sets. So here a
    search tree only proposes candidates, and is asked for more until no tie can reach beyond them.
    """
    search_tree = KDTree(train, leafsize=LEAF_SIZE, balanced_tree=False)
    neighbours = np.empty((len(test), N_NEIGHBOURS), dtype=int)
    unsettled = np.arange(len(test))
    n_candidates = min(N_NEIGHBOURS + 1, len(train))
    while unsettled.size:
        rows = test[unsettled]
        _, candidates = search_tree.query(rows, n_candidates)
        differences = train[candidates] - rows[:, None]
        # In float32, distances that differ by rounding alone are equal.
        squared_distances = np.sum(differences**2, axis=2).astype(np.float32)
        by_distance_then_position = np.lexsort((candidates, squared_distances))
        candidates = np.take_along_axis(candidates, by_distance_then_position, axis=1)
        neighbours[unsettled] = candidates[:, :N_NEIGHBOURS]
        if n_candidates == len(train):
            break

        squared_distances.sort(axis=1)
        last_neighbour = squared_distances[:, N_NEIGHBOURS - 1]
        last_candidate = squared_distances[:, -1]
        unsettled = unsettled[last_candidate <= last_neighbour * TIE_MARGIN]
        n_candidates = min(WIDENING * n_candidates, len(train))
    return neighbours


def linear(train: Problem, test: np.ndarray, scaler: BaseEstimator) -> np.ndarray:
    """Return the predictions of least squares with an intercept, under a fitted `scaler`.

    scikit-learn's `LinearRegression` can drop a column merely because its units are small, which
    would look like an effect of scaling. Its cut-off of 1e-6 cannot be set before version 1.9, and
    the unscaled house prices come within a factor of two of it.
    """
    X = scaler.transform(train.X)
    mean_row = X.mean(axis=0)
    mean_target = train.y.mean()
    slopes, *_ = np.linalg.lstsq(X - mean_row, train.y - mean_target, rcond=COLLINEARITY_CUTOFF)
    return mean_target + (scaler.transform(test) - mean_row) @ slopes


def _group_equal_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows of X, and for each row of X its position among them."""
    # Seen as one block of bytes each, rows are sorted much faster than by `np.unique(axis=0)`.
    row_type = np.dtype((np.void, X.itemsize * X.shape[1]))
    rows_as_bytes = np.ascontiguousarray(X).view(row_type).ravel()
    _, first_copies, groups = np.unique(rows_as_bytes, return_index=True, return_inverse=True)
    return X[first_copies], groups


def _commonest_class(classes: np.ndarray) -> np.ndarray:
    """Return the commonest class in each row of class numbers, or the lowest of several."""
    all_classes = np.arange(classes.max() + 1)
    votes = (classes[:, :, None] == all_classes).sum(axis=1)  # rows × classes
    return votes.argmax(axis=1)
