"""The detectors against IsolationForest, on large tables. --update publishes.

With --cells, only the cell factor is measured, and with --rows only the other two.
"""

import sys
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from common import best_time, forest, gaps_at_random, peak_memory, publish
from scipy.stats import spearmanr

from irvis import CellOutlierFactor, JointOutlierFactor, OutlierFactor
from irvis.beyond.detectors import per_column as detector

SIZE = ROWS, COLUMNS = 1_000_000, 10
EXACT_ROWS = 100_000  # exact accuracies for a million rows can take many minutes
SHAPES = {
    "normal": lambda rng: rng.normal(size=SIZE),
    "correlated": lambda rng: rng.normal(size=SIZE) + 2 * rng.normal(size=(ROWS, 1)),
    "uniform": lambda rng: rng.random(SIZE),
    "log-normal": lambda rng: rng.lognormal(size=SIZE),
    "five values": lambda rng: rng.integers(5, size=SIZE).astype(float),
}


def table(shape):
    rng = np.random.default_rng(0)
    return gaps_at_random(SHAPES[shape](rng), 0.1, rng)


def fit(kind, shape):
    kind().fit(table(shape))


def agreement(X):
    """Spearman's correlation of the default scores with those from every row's accuracies."""
    with mock.patch.multiple(detector, ACCURACY_ROWS=ROWS, ACCURACY_WORK=ROWS * COLUMNS**2):
        exact = OutlierFactor().fit(X).outlier_factor_
    return spearmanr(OutlierFactor().fit(X).outlier_factor_, exact).statistic


def measure(shape):
    X = table(shape)
    peer = best_time(partial(forest, X), 1)
    row = {"1,000,000 × 10, 10% gaps": shape, "IsolationForest (s)": f"{peer:.1f}"}
    for kind in (OutlierFactor, JointOutlierFactor):
        ratio = best_time(partial(kind().fit, X), 1) / peer
        row[kind.__name__] = f"{ratio:.2f}× its time, {peak_memory(fit, kind, shape):.2f} GB"
    label = f"Sampled against exact accuracies (Spearman, {EXACT_ROWS:,} rows)"
    return row | {label: f"{agreement(X[:EXACT_ROWS]):.6f}"}


def cell_cost(name, X):
    """One run each. The cell factor's includes starting the process that measures its memory."""
    peer, peaks = best_time(partial(forest, X.astype(float)), 1), []
    seconds = best_time(lambda: peaks.append(peak_memory(CellOutlierFactor().fit, X)), 1)
    return {
        "Table": name,
        "IsolationForest (s)": f"{peer:.1f}",
        "CellOutlierFactor (s)": f"{seconds:.1f}",
        "Ratio": f"{seconds / peer:.1f}×",
        "Peak (GB)": f"{peaks[0]:.2f}",
    }


def cell_tables():
    for shape in ("correlated", "log-normal"):
        yield f"1,000,000 × 10, {shape}, 10% gaps", table(shape)
    for columns in (100, 300):
        codes = np.random.default_rng(0).integers(100, size=(8192, columns))
        yield f"8,192 × {columns}, 100 levels each", pd.DataFrame(codes).astype("category")


if __name__ == "__main__":
    for kind in (CellOutlierFactor, OutlierFactor, JointOutlierFactor):
        kind().fit(table("normal")[:100])  # compile
    if "--rows" not in sys.argv:
        publish("cell-speed", pd.DataFrame([cell_cost(*case) for case in cell_tables()]))
    if "--cells" not in sys.argv:
        publish("detector-speed", pd.DataFrame([measure(shape) for shape in SHAPES]))
