"""How long `irvis reproduce` and `pytest` take, against a git revision. Add --update to publish.

python tests/benchmarks/pipeline_speed.py REVISION
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd
from common import best_time, publish

from irvis.paths import ROOT, cache_folder

ROUNDS = 3
COMMANDS = {
    "irvis reproduce": ["irvis", "reproduce", "--out", "{}/out"],
    "pytest": ["pytest", "-q"],
}


def seconds(code, python, words):
    """One run of the code in a folder, with a cache that holds the downloads only."""
    with tempfile.TemporaryDirectory() as scratch:
        if (downloads := cache_folder() / "data").exists():
            shutil.copytree(downloads, Path(scratch, "cache", "data"))
        environment = os.environ | {"IRVIS_CACHE": f"{scratch}/cache"}
        command = [python, "-m", *(word.format(scratch) for word in words)]
        return best_time(lambda: subprocess.run(command, cwd=code, env=environment, check=True), 1)


def measure(revision, peer):
    for name, words in COMMANDS.items():
        sides = [(peer, f"{peer}/.venv/bin/python"), (ROOT, sys.executable)]
        rounds = [[seconds(*side, words) for side in sides] for _ in range(ROUNDS)]
        theirs, ours = map(median, zip(*rounds, strict=True))
        yield {
            "Command": f"`{name}`",
            "Seconds": f"{ours:.0f}",
            f"At {revision}": f"{theirs:.0f}",
            "Ratio": f"{ours / theirs:.2f}",
            "In each round": ", ".join(f"{b / a:.2f}" for a, b in rounds),
        }


if __name__ == "__main__":
    revision = sys.argv[1]
    with tempfile.TemporaryDirectory() as peer:
        subprocess.run(["git", "clone", "-q", ROOT, peer], check=True)
        subprocess.run(["git", "checkout", "-q", revision], cwd=peer, check=True)
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=peer, check=True)
        install = [".venv/bin/pip", "install", "-qc", "constraints.txt", "-e", ".[test]"]
        subprocess.run(install, cwd=peer, check=True)
        publish("pipeline-speed", pd.DataFrame(measure(revision, peer)))
