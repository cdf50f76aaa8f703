"""The usual ways to score an incomplete table, beside our detectors. Higher is stranger."""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import rankdata, skew
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import IsolationForest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from irvis.beyond.detectors.base import Detector
from irvis.beyond.detectors.joint import JointOutlierFactor
from irvis.beyond.detectors.per_column import OutlierFactor
from irvis.study.outlier.methods import Builtin

Step = Callable[[np.ndarray], np.ndarray]
NEIGHBOURS = 20
# The peers run on threads, where `catch_warnings` is not safe.
warnings.filterwarnings("ignore", r"\[IterativeImputer\] Early stopping|Duplicate values are")


def scale(X: np.ndarray) -> np.ndarray:
    return StandardScaler().fit_transform(X)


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


def forest(X: np.ndarray) -> np.ndarray:
    """IsolationForest takes gaps as they are."""
    return -IsolationForest(random_state=0).fit(X).score_samples(X)


def ecod(X: np.ndarray) -> np.ndarray:
    """ECOD (Li et al., 2022) as PyOD scores it: the sum of each cell's −log tail probability."""
    left, right = (-np.log(rankdata(side, "max", axis=0) / len(X)) for side in (X, -X))
    varies = np.ptp(X, axis=0) > 0
    unskewed = np.zeros(X.shape[1], bool)
    unskewed[varies] = skew(X[:, varies]) == 0
    return np.where(unskewed, left + right, np.maximum(left, right)).sum(axis=1)


def usual(X: np.ndarray, detect: Step, fill: Step = np.asarray) -> np.ndarray:
    """A peer, which sees each category as its integer code."""
    with config_context(skip_parameter_validation=True):
        return detect(fill(X))


def ours(X: np.ndarray, codes: np.ndarray, detector: Detector) -> np.ndarray:
    levels = dict.fromkeys(np.flatnonzero(codes).tolist(), "category")
    return clone(detector).fit(pd.DataFrame(X).astype(levels)).outlier_factor_


JOINT, PER_COLUMN, PUBLISHED = "JointOutlierFactor", "OutlierFactor", "the factor as published"
OURS = {
    JOINT: Builtin(ours, detector=JointOutlierFactor()),
    PER_COLUMN: Builtin(ours, detector=OutlierFactor()),
    PUBLISHED: Builtin(ours, detector=OutlierFactor(published=True)),
}
PEERS = {
    "medians + kNN": Builtin(usual, fill=medians, detect=knn),
    "iterative imputation + kNN": Builtin(usual, fill=regressions, detect=knn),
    "IsolationForest": Builtin(usual, detect=forest),
    "medians + ECOD": Builtin(usual, fill=medians, detect=ecod),
    "medians + LOF": Builtin(usual, fill=medians, detect=lof),
}


def gaps_by_value(X: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    """The chance of a gap rises with a value's rank in its column, from 0 to twice `rate`."""
    place = (rankdata(X, axis=0, nan_policy="omit") - 0.5) / (~np.isnan(X)).sum(axis=0)
    return np.where(rng.random(X.shape) < 2 * rate * place, np.nan, X)
