"""Time the homework for a class, and the explorer on the largest table that it takes.

    python tests/benchmarks/classroom_speed.py [--update]

The homework is made by the script in docs/teaching.md, and by the same script with a new kernel for
each sheet and key. It takes about five minutes. --update writes the result into that page.
"""

import re
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import best_time, machine, publish

from irvis.classroom.explorer import MAX_COLUMNS, MAX_ROWS, Explorer
from irvis.paths import ROOT

KEPT_KERNEL = "km=kernel, "


def seconds_for(script):
    """Return how long a script takes, in a new folder that has the notebooks."""
    with TemporaryDirectory() as folder:

        def run(*arguments):
            subprocess.run(
                [sys.executable, *arguments], cwd=folder, check=True, capture_output=True
            )

        run("-m", "irvis", "notebooks")
        return best_time(lambda: run("-c", script), repeats=1)


def main():
    manual = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    script = re.search(r"<!-- make_homework.py -->\n```py\n(.*?)```", manual, re.S)[1]
    assert KEPT_KERNEL in script
    kept = seconds_for(script)
    new = seconds_for(script.replace(KEPT_KERNEL, ""))

    # All distances differ, so that each step of λ needs a new frame.
    table = np.random.default_rng(0).random((MAX_ROWS, MAX_COLUMNS)).round(4)
    explorer = best_time(lambda: Explorer(table)._repr_html_())
    megabytes = len(Explorer(table)._repr_html_().encode()) / 1e6

    rows = [
        (
            "30 sheets and their keys",
            f"{kept:.0f}",
            f"{new / kept:.1f} times as fast as with a kernel for each",
        ),
        (
            f"The explorer on {MAX_ROWS} × {MAX_COLUMNS} values",
            f"{explorer:.1f}",
            f"{megabytes:.2f} MB of HTML",
        ),
    ]
    result = pd.DataFrame(rows, columns=[f"Task ({machine()})", "Seconds", "Note"])
    publish("classroom-speed", result, page="teaching.md")


if __name__ == "__main__":
    main()
