"""Time the detectors against IsolationForest on large tables, and measure their memory.

With --cells, only the cell factor is measured, and with --rows only the other two. --update writes
the tables into docs/benchmarks.md.
"""

import sys
import time
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from common import best_time, forest, gaps_at_random, peak_memory, publish
from scipy.stats import spearmanr

from irvis import CellOutlierFactor, JointOutlierFactor, OutlierFactor
from irvis.beyond.detectors import per_column

ROWS = 1_000_000
COLUMNS = 10
SIZE = (ROWS, COLUMNS)
EXACT_ROWS = 100_000  # exact accuracies for a million rows can take many minutes
DISTRIBUTIONS = {
    "normal": lambda rng: rng.normal(size=SIZE),
    "correlated": lambda rng: rng.normal(size=SIZE) + 2 * rng.normal(size=(ROWS, 1)),
    "uniform": lambda rng: rng.random(SIZE),
    "log-normal": lambda rng: rng.lognormal(size=SIZE),
    "five values": lambda rng: rng.integers(5, size=SIZE).astype(float),
}


def large_table(distribution):
    rng = np.random.default_rng(0)
    return gaps_at_random(DISTRIBUTIONS[distribution](rng), 0.1, rng)


def build_and_fit(detector, distribution):
    """Do all that `peak_memory` measures, so that no table is sent to its process."""
    detector().fit(large_table(distribution))


def sampling_agreement(X):
    """Return Spearman's correlation of the default scores with those from exact accuracies."""
    no_limits = {"MAX_ACCURACY_ROWS": ROWS, "MAX_ACCURACY_WORK": ROWS * COLUMNS**2}
    with mock.patch.multiple(per_column, **no_limits):
        exact = OutlierFactor().fit(X).outlier_factor_
    return spearmanr(OutlierFactor().fit(X).outlier_factor_, exact).statistic


def row_detector_costs(distribution):
    """Return one line of the table for OutlierFactor and JointOutlierFactor, from one run each."""
    X = large_table(distribution)
    forest_seconds = best_time(partial(forest, X), 1)
    line = {
        "1,000,000 × 10, 10% gaps": distribution,
        "IsolationForest (s)": f"{forest_seconds:.1f}",
    }
    for detector in (OutlierFactor, JointOutlierFactor):
        ratio = best_time(partial(detector().fit, X), 1) / forest_seconds
        gigabytes = peak_memory(build_and_fit, detector, distribution)
        line[detector.__name__] = f"{ratio:.2f}× its time, {gigabytes:.2f} GB"
    heading = f"Sampled against exact accuracies (Spearman, {EXACT_ROWS:,} rows)"
    line[heading] = f"{sampling_agreement(X[:EXACT_ROWS]):.6f}"
    return line


def cell_detector_costs(name, X):
    """Return one line of the table for CellOutlierFactor, from one run.

    Its time includes starting the process that measures its memory.
    """
    forest_seconds = best_time(partial(forest, X.astype(float)), 1)
    start = time.perf_counter()
    gigabytes = peak_memory(CellOutlierFactor().fit, X)
    seconds = time.perf_counter() - start
    return {
        "Table": name,
        "IsolationForest (s)": f"{forest_seconds:.1f}",
        "CellOutlierFactor (s)": f"{seconds:.1f}",
        "Ratio": f"{seconds / forest_seconds:.1f}×",
        "Peak (GB)": f"{gigabytes:.2f}",
    }


def cell_tables():
    """Yield the name and the table of each case for CellOutlierFactor: two long, and two wide."""
    for distribution in ("correlated", "log-normal"):
        yield f"1,000,000 × 10, {distribution}, 10% gaps", large_table(distribution)
    for columns in (100, 300):
        codes = np.random.default_rng(0).integers(100, size=(8192, columns))
        yield f"8,192 × {columns}, 100 levels each", pd.DataFrame(codes).astype("category")


def main():
    for detector in (CellOutlierFactor, OutlierFactor, JointOutlierFactor):
        detector().fit(large_table("normal")[:100])  # so that compiling is not timed
    if "--rows" not in sys.argv:
        lines = [cell_detector_costs(name, X) for name, X in cell_tables()]
        publish("cell-speed", pd.DataFrame(lines))
    if "--cells" not in sys.argv:
        lines = [row_detector_costs(distribution) for distribution in DISTRIBUTIONS]
        publish("detector-speed", pd.DataFrame(lines))


if __name__ == "__main__":
    main()
