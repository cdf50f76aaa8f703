"""Importing or calling irvis leaves the user's process as it was."""

import json
import os
import subprocess
import sys

import pytest

from irvis.paths import DATA

# The libraries come first, so that what they do to a process is not counted against irvis.
PRELUDE = """
import csv, gc, importlib, json, logging, os, pkgutil, signal, sys, warnings
import bs4, clevercsv, filelock, ipykernel.kernelspec, IPython.display, joblib, jupytext
import matplotlib.style, numba, papermill, pandas, pyarrow.parquet, requests, sphinx.application
import numpy, scipy.stats, sklearn.ensemble, sklearn.impute, sklearn.neighbors

def state():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    return {
        "blocked imports": [name for name, module in sys.modules.items() if module is None],
        "warning filters": list(map(repr, warnings.filters)),
        "csv limit": csv.field_size_limit(),
        "gc": gc.get_threshold(),
        "log levels": {each.name: each.level for each in loggers if getattr(each, "level", 0)},
        "environment": dict(os.environ),
        "matplotlib": {k: repr(v) for k, v in dict.items(matplotlib.rcParams) if k != "backend"},
        "signal": repr(signal.getsignal(signal.SIGTERM)),
        "stream": sys.stdout.errors,
        "numba's cache": numba.config.CACHE_DIR,
        "random": numpy.random.get_state()[1].tolist(),
    }

before = state()
"""
EPILOGUE = "\nprint(json.dumps([key for key, value in state().items() if value != before[key]]))"

IMPORTS = """
import irvis
for module in pkgutil.walk_packages(irvis.__path__, "irvis."):
    if module.name != "irvis.__main__":
        importlib.import_module(module.name)
"""
CALLS = f"""
import irvis, irvis.cli, irvis.study.page
table = irvis.read_table({str(DATA / "examples" / "checkups.csv")!r})
irvis.OutlierFactor().fit(table)
irvis.compare({{}}, "glass", beside="KNN", repeats=1).save("out")
irvis.study.page.Page("07-roc")
assert irvis.cli.main(["reproduce", "--offline", "--check", "1"]) == 0
"""


def changed_by(code, tmp_path):
    """Run code in a new process, and return which parts of that process's state it changed."""
    environment = os.environ | {"IRVIS_CACHE": str(tmp_path / "cache"), "IRVIS_OFFLINE": "true"}
    command = [sys.executable, "-c", PRELUDE + code + EPILOGUE]
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment)
    return json.loads(printed.splitlines()[-1])


def test_importing_changes_nothing_and_writes_nothing(tmp_path):
    assert changed_by(IMPORTS, tmp_path) == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_calling_changes_nothing(tmp_path):
    assert changed_by(CALLS, tmp_path) == []
