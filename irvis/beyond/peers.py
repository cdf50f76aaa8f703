"""The usual ways to score an incomplete table, as methods of `irvis.compare`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import scale

from irvis.encoding import learn

NEIGHBOURS = 20
# What scikit-learn says of the peers on ordinary tables. A caller may choose to silence it.
HARMLESS_WARNINGS = (
    r"\[IterativeImputer\] Early stopping|Duplicate values are|Numerical issues were"
)


def medians(X: np.ndarray) -> np.ndarray:
    return SimpleImputer(strategy="median").fit_transform(X)


def regressions(X: np.ndarray) -> np.ndarray:
    """Each gap predicted from the other columns, in scikit-learn's default ten rounds."""
    return IterativeImputer(skip_complete=True).fit_transform(scale(X))


def knn(X: np.ndarray) -> np.ndarray:
    """The distance to the 20th neighbour, after standard scaling."""
    return NearestNeighbors(n_neighbors=NEIGHBOURS).fit(scale(X)).kneighbors()[0][:, -1]


def lof(X: np.ndarray) -> np.ndarray:
    return -LocalOutlierFactor(NEIGHBOURS).fit(scale(X)).negative_outlier_factor_


def ecod(X: np.ndarray) -> np.ndarray:
    """ECOD (Li et al., 2022) as PyOD scores it: the sum of each cell's −log tail probability."""
    left, right = (-np.log(rankdata(side, "max", axis=0) / len(X)) for side in (X, -X))
    unskewed = ((X - X.mean(axis=0)) ** 3).sum(axis=0) == 0
    return np.where(unskewed, left + right, np.maximum(left, right)).sum(axis=1)


def usual(fill: Callable, detect: Callable, X: pd.DataFrame) -> np.ndarray:
    """A peer, which sees each category as its integer code, and no empty column."""
    values = np.asfortranarray(learn(X.dropna(axis=1, how="all"))[1])  # the layout settles ties
    return detect(fill(values))


PEERS = {
    "medians + kNN": partial(usual, medians, knn),
    "iterative imputation + kNN": partial(usual, regressions, knn),
    "medians + ECOD": partial(usual, medians, ecod),
    "medians + LOF": partial(usual, medians, lof),
}
