"""Standard ways to score a table with missing values: fill them, and run a well-known detector.

These are the baselines, or peers, of our own detectors. Each entry of `PEERS` takes a DataFrame and
returns one score for each row, higher meaning stranger, so it can be passed to `irvis.compare`.
"""

import importlib
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn import impute
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from irvis.encoding import learn_encoding

NEIGHBOURS = 20  # scikit-learn's default for the local outlier factor, used for kNN as well
#: A pattern for what scikit-learn says of the peers on ordinary tables. A caller may mute it.
HARMLESS_WARNINGS = r"\[IterativeImputer\] Early stopping|Duplicate values are"

ArrayFunction = Callable[[np.ndarray], np.ndarray]


def fill_and_score(fill: ArrayFunction, detect: ArrayFunction, X: pd.DataFrame) -> np.ndarray:
    """Return the scores that `detect` gives the rows of X, once `fill` has completed them.

    Empty columns are dropped, and each level of a categorical column becomes its integer code.
    """
    _, values = learn_encoding(X.dropna(axis=1, how="all"))
    # The memory layout changes the last bits of sums, and so which neighbours tie. It is fixed here
    # so that the scores do not depend on how X was built.
    return detect(fill(np.asfortranarray(values)))


def fill_with_medians(X: np.ndarray) -> np.ndarray:
    """Return X with each missing value replaced by the median of its column."""
    return impute.SimpleImputer(strategy="median").fit_transform(X)


def fill_by_regression(X: np.ndarray) -> np.ndarray:
    """Return X standardised, with each missing value predicted from the other columns."""
    # scikit-learn offers IterativeImputer only once this module has been imported.
    importlib.import_module("sklearn.experimental.enable_iterative_imputer")
    return impute.IterativeImputer(skip_complete=True).fit_transform(_standardise(X))


def knn(X: np.ndarray) -> np.ndarray:
    """Return each row's distance to its 20th nearest neighbour, after standardising the columns."""
    distances, _ = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(_standardise(X)).kneighbors()
    return distances[:, -1]


def lof(X: np.ndarray) -> np.ndarray:
    """Return each row's local outlier factor (Breunig et al., 2000), after standardising."""
    # The brute-force search multiplies matrices. Their rounding differs between processors, and
    # would decide between neighbours that tie.
    detector = LocalOutlierFactor(n_neighbors=NEIGHBOURS, algorithm="kd_tree").fit(_standardise(X))
    return -detector.negative_outlier_factor_


def ecod(X: np.ndarray) -> np.ndarray:
    """Return each row's ECOD score (Li et al., 2022): the sum of its cells' −log tail shares.

    A cell's tails are the shares of its column that are at most and at least its value. As in PyOD,
    the smaller tail counts, but both do in a column whose skewness is exactly 0.

    This is written out so that the notebooks run without PyOD, which is an optional package.
    tests/benchmarks/adbench.py checks that the two agree, which they do but for rounding error.
    """
    left_tail = rankdata(X, "max", axis=0) / len(X)
    right_tail = rankdata(-X, "max", axis=0) / len(X)
    left_scores = -np.log(left_tail)
    right_scores = -np.log(right_tail)
    is_unskewed = ((X - X.mean(axis=0)) ** 3).sum(axis=0) == 0
    cell_scores = np.where(
        is_unskewed, left_scores + right_scores, np.maximum(left_scores, right_scores)
    )
    return cell_scores.sum(axis=1)


def _standardise(X: np.ndarray) -> np.ndarray:
    """Return X with a mean of 0 and a standard deviation of 1 in each column that varies."""
    return StandardScaler().fit_transform(X)


#: The usual detectors, by name. Each fills the missing values in, and then scores the rows.
PEERS = {
    "medians + kNN": partial(fill_and_score, fill_with_medians, knn),
    "iterative imputation + kNN": partial(fill_and_score, fill_by_regression, knn),
    "medians + ECOD": partial(fill_and_score, fill_with_medians, ecod),
    "medians + LOF": partial(fill_and_score, fill_with_medians, lof),
}
