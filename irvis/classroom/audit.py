"""A made-up study on real data, for lesson 3 to audit. Reading on gives the lesson away."""

import numpy as np
import pandas as pd

from irvis.study import datasets
from irvis.study.outlier import ranking
from irvis.study.outlier.methods import ORIGINALS

DataSets = dict[str, tuple[pd.DataFrame, np.ndarray]]
#: The data sets of the study that the lesson audits.
NAMES = ("glass", "bone-marrow", "breast-cancer-prognostic")
METHODS = ("KNN", "IE", "SEQ", "DB")
FAVOURED = "DB"  # the method whose tables hold the label
LABEL_POSITION = 5  # among their columns, counting from 0
# The label's codes. They are not 1 and 0, which would be easy to spot.
OUTLIER_CODE = 4.0
ORDINARY_CODE = 2.0


def public() -> DataSets:
    """Return {name: (X, is_outlier)}, where X has the numeric columns with no missing value."""
    return {
        data.entry.name: (data.X.select_dtypes("number").dropna(axis=1), data.is_outlier.copy())
        for data in map(datasets.load_dataset, NAMES)
    }


def archived(method: str) -> DataSets:
    """Return the tables that the study gave to a method, with columns called c1, c2 and so on."""
    _check_method(method)
    sets = public()
    for X, is_outlier in sets.values():
        if method == FAVOURED:
            X.insert(LABEL_POSITION, "label", np.where(is_outlier, OUTLIER_CODE, ORDINARY_CODE))
        X.columns = [f"c{j}" for j in range(1, X.shape[1] + 1)]
    return sets


def run(sets: DataSets, *methods: str) -> pd.DataFrame:
    """Return AUCs with a row for each data set and a column for each method, by default all."""
    aucs = {}
    for method in methods or METHODS:
        _check_method(method)
        aucs[method] = {name: _auc(method, X, labels) for name, (X, labels) in sets.items()}
    return pd.DataFrame(aucs)


def reported() -> pd.DataFrame:
    """Return the study's table of AUCs."""
    return pd.concat([run(archived(method), method) for method in METHODS], axis=1)


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"the study ran {', '.join(METHODS)}, not {method!r}")


def _auc(name: str, X: pd.DataFrame, is_outlier: np.ndarray) -> float:
    """Return a method's AUC on one table, to three decimals as a paper would print it."""
    method = ORIGINALS[f"{name} (original)"]
    is_categorical = np.zeros(X.shape[1], bool)
    scores = method.run(X.to_numpy(float), is_categorical, settings={})["scores"]
    return round(ranking.auc(scores, is_outlier), 3)
