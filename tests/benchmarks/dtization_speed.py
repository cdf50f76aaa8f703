"""DTization's fit and transform against the tree alone and an ordinary scaler, at 100,000 × 30."""

from functools import partial

import numpy as np
import pandas as pd
from common import best_time, publish
from sklearn.datasets import make_classification, make_regression
from sklearn.preprocessing import RobustScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from irvis import DTization

SHAPE = {"n_samples": 100_000, "n_features": 30, "n_informative": 10, "random_state": 0}


def cases():
    """Yield each case's name, X and y, and the kind of tree that suits it."""
    X, y = make_classification(**SHAPE)
    yield "two classes", X, y, DecisionTreeClassifier
    is_missing = np.random.default_rng(0).random(X.shape) < 0.05
    yield "two classes, 5% gaps", np.where(is_missing, np.nan, X), y, DecisionTreeClassifier
    yield "regression", *make_regression(noise=20, **SHAPE), DecisionTreeRegressor
    # The worst case: the tree costs one sort of each column, and so do the ranks.
    yield "classes that one split separates", X, X[:, 0] > 0, DecisionTreeClassifier


def main():
    """Print the table of times, and with --update write it into docs/benchmarks.md."""
    rows = []
    for name, X, y, tree in cases():
        tree_alone = best_time(partial(tree(random_state=0).fit, X, y), repeats=2)
        ours = best_time(partial(DTization().fit_transform, X, y), repeats=2)
        robust = best_time(partial(RobustScaler().fit_transform, X))
        rows.append([name, f"{ours:.2f}", f"{ours / tree_alone:.2f}", f"{ours / robust:.0f}"])
    columns = ["100,000 × 30", "fit and transform (s)", "× the tree alone", "× RobustScaler"]
    publish("dtization-speed", pd.DataFrame(rows, columns=columns))


if __name__ == "__main__":
    main()
