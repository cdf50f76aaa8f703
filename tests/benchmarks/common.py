"""What the benchmark scripts share."""

import multiprocessing
import os
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from irvis import docs
from irvis.paths import ROOT


def gaps_at_random(X, rate, rng):
    return np.where(rng.random(X.shape) < rate, np.nan, X)


def forest(X):
    """Return the scores of IsolationForest, which takes missing values as they are."""
    from sklearn.ensemble import IsolationForest  # here, so that it adds to no other's memory

    return -IsolationForest(random_state=0).fit(X).score_samples(X)


def best_time(function, repeats=3):
    """Return the shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_memory(function, *arguments):
    """Return the peak memory, in GB, of a new process that calls a module-level function."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_peak, function, arguments).result()


def _peak(function, arguments):
    import resource  # here, since Windows lacks it and some tests import this module

    function(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def machine():
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def publish(name, table, page="benchmarks.md"):
    """Print a table (a frame or Markdown) and, with --update, write it into a page of docs/."""
    text = docs.markdown_table(table) if isinstance(table, pd.DataFrame) else table
    print(text, end="\n\n", flush=True)
    if "--update" in sys.argv:
        docs.fill(ROOT / "docs" / page, name, text)
