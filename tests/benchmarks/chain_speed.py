"""How long `irvis reproduce` takes, against a git revision.

python tests/benchmarks/chain_speed.py REVISION
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from common import best_time

from irvis.paths import ROOT, cache_folder


def seconds(code, scratch, *options):
    """One run of the code in a folder. Its cache, in `scratch`, starts with the downloads only."""
    cache, downloads = scratch / "cache", cache_folder() / "data"
    if not cache.exists() and downloads.exists():
        shutil.copytree(downloads, cache / "data")
    environment = os.environ | {"IRVIS_CACHE": str(cache), "PYTHONPATH": str(code)}
    environment["NUMBA_CACHE_DIR"] = str(cache / "numba")
    command = [sys.executable, "-m", "irvis", "reproduce", "--out", scratch / "out", *options]
    return best_time(lambda: subprocess.run(command, cwd=code, env=environment, check=True), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    revision = parser.parse_args().revision
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        peer = scratch / "peer"
        archive = ["git", "archive", "-o", scratch / "peer.zip", revision]
        subprocess.run(archive, cwd=ROOT, check=True)
        shutil.unpack_archive(scratch / "peer.zip", peer)
        full, again = (seconds(ROOT, scratch / "full", "--check") for _ in range(2))
        quick = seconds(ROOT, scratch / "quick", "--quick")
        rows = [
            ("Full", full, revision, seconds(peer, scratch / "peer-full")),
            ("`--quick`", quick, revision, seconds(peer, scratch / "peer-quick", "--quick")),
            ("Full, again", again, "the first run", full),
        ]
    cells = [(run, f"{a:.0f}", other, f"{b:.0f}", f"{a / b:.2f}") for run, a, other, b in rows]
    columns = ["Run", "Seconds", "Against", "Its seconds", "Ratio"]
    print(pd.DataFrame(cells, columns=columns).to_string(index=False))
