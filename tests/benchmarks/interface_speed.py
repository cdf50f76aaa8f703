"""The main calls and commands, on a small and a large input, beside a peer. --update publishes.

The tables are made up here, with heavy tails and related columns, and chose no setting of irvis.
With --calls only the calls are measured, and with --commands only the commands.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import best_time, forest, gaps_at_random, publish
from dense import dense_factor
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.tree import DecisionTreeClassifier

import irvis
from irvis.paths import DATA, NOTEBOOKS
from irvis.study import contents

SMALL, LARGE = (150, 5), (80_000, 12)
LAM = 0.2
MISSING_RATE = 0.05
REPEATS = 3  # of a comparison's draws or folds
FOREST_SCRIPT = """
import sys, pandas
from sklearn.ensemble import IsolationForest
table = pandas.read_csv(sys.argv[1])
table["score"] = -IsolationForest().fit(table).score_samples(table)
table.to_csv(sys.argv[2], index=False)
"""


@dataclass
class Case:
    """One row of the result. `ours` and `peer` each do the job once."""

    name: str
    size: str
    ours: Callable
    peer_name: str
    peer: Callable
    timings: int = 3  # the best of this many counts


def table(rows, columns, missing_rate=MISSING_RATE):
    """Return a table with Student's t noise around a factor that all columns share."""
    rng = np.random.default_rng(2027)
    X = rng.standard_t(4, size=(rows, columns)) + rng.normal(size=(rows, 1))
    return gaps_at_random(X.round(3), missing_rate, rng)


def labelled(rows, columns):
    """Return a complete table, and labels that mark the twentieth with the largest sums."""
    X = table(rows, columns, missing_rate=0)
    sums = X.sum(axis=1)
    return X, sums > np.quantile(sums, 0.95)


def size_of(shape):
    return f"{shape[0]:,} × {shape[1]}"


def csv_file(folder, shape):
    file = folder / f"{shape[0]}.csv"
    pd.DataFrame(table(*shape)).add_prefix("x").to_csv(file, index=False)
    return file


def definitions():
    for shape in [(20, 4), (200, 10)]:
        X = table(*shape)
        peer = "dense NumPy, all factors", partial(dense_factor, X, LAM)
        size = size_of(shape)
        yield Case("`IRVIS.factors`", size, lambda X=X: irvis.IRVIS(X, LAM).factors(), *peer)
        yield Case("`IRVIS.explain`", size, lambda X=X: str(irvis.IRVIS(X, LAM).explain(0)), *peer)


def scorers():
    calls = {
        "`outlier_factor`": irvis.outlier_factor,
        "`OutlierFactor.fit`": irvis.OutlierFactor().fit,
        "`JointOutlierFactor.fit`": irvis.JointOutlierFactor().fit,
        "`CellOutlierFactor.fit`": irvis.CellOutlierFactor().fit,
    }
    for name, call in calls.items():
        for shape in (SMALL, LARGE):
            X = table(*shape)
            yield Case(
                name, size_of(shape), partial(call, X), "IsolationForest", partial(forest, X)
            )


def scaler():
    for shape in (SMALL, LARGE):
        X, y = labelled(*shape)
        ours = partial(irvis.DTization().fit_transform, X, y)
        peer = partial(DecisionTreeClassifier(random_state=0).fit, X, y)
        yield Case("`DTization.fit_transform`", size_of(shape), ours, "the tree alone", peer)


def forest_aucs(X, is_outlier):
    """Do what `compare` does for one method, in a plain loop."""
    rng = np.random.default_rng(0)
    draws = [gaps_at_random(X, MISSING_RATE, rng) for _ in range(REPEATS)]
    return [roc_auc_score(is_outlier, forest(draw)) for draw in draws]


def comparisons():
    alone = {"beside": [], "repeats": REPEATS, "progress": False}
    for shape in (SMALL, LARGE):
        data = labelled(*shape)
        methods = {"forest": IsolationForest()}
        ours = partial(irvis.compare, methods, {"t": data}, missing_rate=MISSING_RATE, **alone)
        peer = partial(forest_aucs, *data)
        yield Case("`compare`", size_of(shape), ours, "a loop in scikit-learn", peer)
    for shape in (SMALL, (5000, 12)):  # above 5,000 rows, compare_scalers does not repeat
        data = labelled(*shape)
        ours = partial(irvis.compare_scalers, {"max": MaxAbsScaler()}, {"t": data}, **alone)
        model = make_pipeline(MaxAbsScaler(), KNeighborsClassifier(3))
        folds = RepeatedStratifiedKFold(n_repeats=REPEATS)
        peer = partial(cross_val_score, model, *data, cv=folds, scoring="matthews_corrcoef")
        yield Case("`compare_scalers`", size_of(shape), ours, "`cross_val_score`", peer)


def readers(folder):
    for name in ("glass", "house-price"):
        ours = partial(irvis.load_dataset, name)
        peer = partial(pd.read_csv, DATA / "bundled" / f"{name}.csv")
        yield Case("`load_dataset`", name, ours, "`pd.read_csv`", peer)
    for shape in (SMALL, LARGE):
        file = csv_file(folder, shape)
        ours = partial(irvis.read_table, file)
        yield Case(
            "`read_table`", size_of(shape), ours, "`pd.read_csv`", partial(pd.read_csv, file)
        )


def python(*words):
    """Return a function that runs Python with these arguments in a new process."""
    command = [sys.executable, *map(str, words)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def papermill_each(notebooks, folder):
    for notebook in notebooks:
        python("-m", "papermill", notebook, folder / notebook.name)()


def commands(folder):
    peer = python("-m", "papermill", "--help")
    yield Case("`irvis --help`", "", python("-m", "irvis", "--help"), "`papermill --help`", peer)

    for shape in (SMALL, LARGE):
        file = csv_file(folder, shape)
        ours = python("-m", "irvis", "score", file, "-o", folder / "ours.csv")
        peer = python("-c", FOREST_SCRIPT, file, folder / "theirs.csv")
        yield Case("`irvis score`", size_of(shape), ours, "pandas and IsolationForest", peer)

    everything = [script.with_suffix(".ipynb") for script in contents.scripts()]
    first = [NOTEBOOKS / "01-worked-example.ipynb"]
    selections = {"notebook 1": (["1"], first), "all notebooks": ([], everything)}
    for size, (numbers, notebooks) in selections.items():
        out = folder / size
        ours = python("-m", "irvis", "reproduce", *numbers, "--out", out)
        peer = partial(papermill_each, notebooks, folder)
        yield Case("`irvis reproduce`", size, ours, "papermill, one by one", peer, timings=1)
        ours = python("-m", "irvis", "book", out, "--out", folder / f"book of {size}")
        peer = python("-m", "nbconvert", "--to", "html", "--output-dir", folder, *notebooks)
        yield Case("`irvis book`", size, ours, "nbconvert", peer, timings=1)


def measure(cases):
    rows = []
    for case in cases:
        ours = best_time(case.ours, case.timings)
        peer = best_time(case.peer, case.timings)
        rows.append([case.name, case.size, f"{ours:.3g}", case.peer_name, f"{ours / peer:.2f}"])
    return pd.DataFrame(rows, columns=["irvis", "Input", "Seconds", "Peer", "× the peer's time"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "--commands" not in sys.argv:
            calls = [*definitions(), *scorers(), *scaler(), *comparisons(), *readers(folder)]
            publish("call-speed", measure(calls))
        if "--calls" not in sys.argv:
            publish("command-speed", measure(commands(folder)))
