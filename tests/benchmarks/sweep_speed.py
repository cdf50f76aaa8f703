"""Time a sweep of OF over 20 values of λ, against 20 papermill runs of release 0.2.0's notebook 7.

It needs all twelve data sets, a clone with its history, and pip, for one package of that release.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import best_time, machine, publish

import irvis
from irvis.paths import NOTEBOOKS, ROOT

RELEASE = "b9fcc73"  # the commit of 0.2.0
LAMS = [step / 50 for step in range(1, 21)]


def release_in(folder):
    """Unpack the release, and return the environment variables under which it runs."""
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "old.zip", folder / "old")
    install = ["pip", "install", "--quiet", "--no-deps", "--target", folder / "old", "pooch"]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return {"PYTHONPATH": str(folder / "old")}


def jobs(folder, notebook, out, lams, options=(), variables=None):
    """Run a notebook by papermill for each λ, one after another."""
    environment = os.environ | {"IRVIS_OUT": out} | (variables or {})
    for lam in lams:
        command = [sys.executable, "-m", "papermill", notebook, "done.ipynb", "-p", "lam", str(lam)]
        subprocess.run(
            [*command, *options], cwd=folder, env=environment, check=True, capture_output=True
        )


def documented_sweep(folder):
    manual = (ROOT / "docs" / "batch.md").read_text("utf-8")
    script = re.search(r"<!-- many_lams.py -->\n```py\n(.*?)```", manual, re.S)[1]
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True, capture_output=True)


def factors_aucs(out, notebook):
    runs = irvis.load_runs(out, notebook).query("method == 'OF'")
    return runs.set_index(["lam", "dataset", "repeat"])["auc"].sort_index()


def main(folder):
    shutil.copytree(NOTEBOOKS, folder / "notebooks")
    old = release_in(folder)
    old_notebook = "old/notebooks/07-roc.ipynb"
    notebook = "notebooks/07-roc.ipynb"
    only_of = ["-p", "methods", "OF", "-p", "other_lams", "[]"]
    jobs(folder, old_notebook, "warm-old", LAMS[:1], variables=old)  # so that both are compiled
    jobs(folder, notebook, "warm", LAMS[:1], only_of)

    ways = {
        "20 jobs of notebook 7 in irvis 0.2.0": lambda: jobs(
            folder, old_notebook, "before", LAMS, variables=old
        ),
        '20 jobs of notebook 7 with `methods=["OF"]`, `other_lams=[]`': lambda: jobs(
            folder, notebook, "each", LAMS, only_of
        ),
        "The script above": lambda: documented_sweep(folder),
    }
    seconds = pd.Series({name: best_time(way, repeats=1) for name, way in ways.items()})

    before = factors_aucs(folder / "before", 7)
    assert len(before) == 20 * 12 * 10
    np.testing.assert_allclose(factors_aucs(folder / "each", 7), before)
    np.testing.assert_allclose(factors_aucs(folder / "lams", "sweep"), before)
    table = pd.DataFrame(
        {
            f"Way ({machine()})": seconds.index,
            "Seconds": seconds.map("{:.0f}".format),
            "Times as fast": (seconds.iloc[0] / seconds).map("{:.1f}".format),
        }
    )
    publish("sweep-speed", table, page="batch.md")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
