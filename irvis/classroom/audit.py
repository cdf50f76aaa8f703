"""A made-up study on real data, for lesson 21 to audit. Reading on gives the lesson away."""

import numpy as np
import pandas as pd

from irvis.study import datasets
from irvis.study.outlier import ranking
from irvis.study.outlier.methods import ORIGINALS

Sets = dict[str, tuple[pd.DataFrame, np.ndarray]]
NAMES = ("glass", "bone-marrow", "breast-cancer-prognostic")
METHODS = ("KNN", "IE", "SEQ", "DB")
FAVOURED, PLACE = "DB", 5  # who is shown the label, and as which column, counting from 0


def public() -> Sets:
    """{name: (X, is_outlier)}, with the numeric columns that have no gaps."""
    return {
        data.entry.name: (data.X.select_dtypes("number").dropna(axis=1), data.is_outlier.copy())
        for data in map(datasets.load, NAMES)
    }


def archived(method: str) -> Sets:
    """The tables that the study gave to a method. Their columns are called c1, c2 and so on."""
    if method not in METHODS:
        raise ValueError(f"the study ran {', '.join(METHODS)}, not {method!r}")
    sets = public()
    for X, is_outlier in sets.values():
        if method == FAVOURED:
            X.insert(PLACE, "label", np.where(is_outlier, 4.0, 2.0))
        X.columns = [f"c{j}" for j in range(1, X.shape[1] + 1)]
    return sets


def run(sets: Sets, *methods: str) -> pd.DataFrame:
    """AUCs to three decimals, by data set and method. By default all the study's methods run."""

    def auc(name: str, X: pd.DataFrame, is_outlier: np.ndarray) -> float:
        method = ORIGINALS[f"{name} (original)"]
        scores = method.function(X.to_numpy(float), **method.given(codes=False))
        return round(ranking.auc(scores, is_outlier), 3)

    aucs = {m: {name: auc(m, *sets[name]) for name in sets} for m in methods or METHODS}
    return pd.DataFrame(aucs)


def reported() -> pd.DataFrame:
    """The study's table of AUCs."""
    return pd.concat([run(archived(method), method) for method in METHODS], axis=1)
