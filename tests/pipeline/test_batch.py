"""The scripts of docs/batch.md, run as they stand there, on this irvis or that in IRVIS_BIN."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import irvis
from irvis.cli import main
from irvis.paths import RESULTS, ROOT
from irvis.study import contents, folder, ledger, published

BIN = Path(os.environ.get("IRVIS_BIN") or Path(sys.executable).parent)
MANUAL = (ROOT / "docs" / "batch.md").read_text("utf-8")
SCRIPTS = dict(re.findall(r"<!-- (\S+) -->\n```\w+\n(.*?)```", MANUAL, re.S))
SWEEP = [(lam, seed) for lam in (0.1, 0.2, 0.3) for seed in (0, 1)]
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Work in a folder with the manual's scripts, and with notebooks copied from the package."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    for name, text in SCRIPTS.items():
        (tmp_path / name).write_text(text, "utf-8")
    run("irvis", "notebooks")
    return tmp_path


def assert_is_the_sweep(out):
    runs = irvis.load_runs(out, 7)
    assert set(runs["method"]) == {"OF"}
    assert list(runs.groupby(["lam", "seed"]).groups) == SWEEP
    assert len(runs) == len(SWEEP) * 10 * runs["dataset"].nunique()
    direct = irvis.compare({}, "glass", beside="OF", lam=0.3, seed=1, progress=False)
    part = runs.query("dataset == 'glass' and lam == 0.3 and seed == 1")
    np.testing.assert_allclose(part["auc"], direct.runs["auc"])


def kill_a_kernel_at_work(process):
    while process.poll() is None:
        for child in psutil.Process(process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if "ipykernel_launcher" in child.cmdline() and child.cpu_times().user > 1.5:
                    return child.kill()
        time.sleep(0.05)


@pytest.mark.slow
def test_a_sweep_with_a_killed_job_ends_in_one_frame_and_one_plot(here):
    log = here / "errors.txt"
    with log.open("w") as file, subprocess.Popen(["python", "run_sweep.py"], stderr=file) as sweep:
        kill_a_kernel_at_work(sweep)
    assert sweep.returncode == 1
    lam, seed = re.search(r"job with lam (\S+) and seed (\d) failed", log.read_text()).groups()
    assert not (here / f"sweep/jobs/07-roc/lam{lam}-seed{seed}.json").exists()
    finished = {file: file.stat().st_mtime for file in here.glob("sweep/jobs/07-roc/*")}
    assert len(finished) == irvis.load_runs("sweep", 7)["job"].nunique() == 5

    run("python", "run_sweep.py")
    assert all(file.stat().st_mtime == finished[file] for file in finished)
    assert_is_the_sweep("sweep")
    assert "On HCV and CSM, OF has the published AUCs" in run("python", "read_sweep.py")
    assert (here / "sweep.png").stat().st_size > 10_000

    assert "not in the folder" not in run("irvis", "book", "sweep", "--out", "site")
    page = (here / "site" / "notebooks" / "07-roc.html").read_text("utf-8")
    assert "it overrides lam, methods, other_lams" in page
    assert '"sweep"' not in (here / "site" / "notebooks" / "07-roc.ipynb").read_text("utf-8")

    latest = folder.read(here / "sweep")["07-roc"]["job"]
    misspelt = ["notebooks/07-roc.ipynb", f"sweep/{latest}.ipynb", "-p", "lamda", "0.3"]
    assert subprocess.run(["papermill", *misspelt, "-p", "out", "sweep"]).returncode == 1
    assert_is_the_sweep("sweep")
    assert "a failed job overwrote it" in run("irvis", "book", "sweep", "--out", "site")


@pytest.mark.slow
@needs_a_shell
@pytest.mark.skipif(not shutil.which("snakemake"), reason="Snakemake is not installed")
def test_the_snakefile(here):
    run("snakemake", "--cores", "2")
    assert_is_the_sweep("sweep")
    (here / "sweep" / "jobs" / "07-roc" / "lam0.2-seed1.json").unlink()
    run("snakemake", "--cores", "2")
    assert folder.read(here / "sweep")["07-roc"]["job"] == "lam0.2-seed1"
    assert_is_the_sweep("sweep")


@pytest.mark.slow
def test_many_values_of_lam_in_one_job(here):
    run("python", "many_lams.py")
    assert irvis.load_runs("lams", "sweep")["lam"].nunique() == 20


@pytest.mark.slow
@needs_a_shell
def test_all_notebooks_as_separate_jobs_end_in_a_book_and_a_check(here, dead_links):
    printed = run("bash", "-e", "all_notebooks.sh")
    assert "The committed results agree with this run" in printed
    assert "not in the folder" not in printed
    records = folder.read(here / "results")
    assert list(records) == list(map(contents.name_of, contents.scripts()))
    assert {record["job"] for record in records.values()} == {"default"}
    site = here / "results" / "site"
    assert dead_links(site) == []
    n_claims = len(ledger.read([RESULTS / "claims.csv"]))
    shown = (site / "notebooks" / "14-ledger.html").read_text("utf-8")
    assert f"There are {n_claims} claims, from this run" in shown
    lacks_data = any(record["absent"] for record in records.values())
    assert ("Not the full default run" in (site / "index.html").read_text("utf-8")) == lacks_data
    assert ("Not checked" in printed) == lacks_data

    counts = irvis.load_runs("results", 5).query("dataset == 'glass' and method == 'KNN'")
    table = pd.read_csv(RESULTS / "outlier-table09.csv").query("source == 'ours'")
    np.testing.assert_allclose(counts.groupby("top_k")["found"].mean(), table["KNN"])


@pytest.mark.slow
@pytest.mark.parametrize("notebook", ["05-detection", "07-roc"])
def test_methods_leaves_out_the_baselines_and_their_verdicts(here, notebook):
    options = ["-p", "methods", "OF,KNN", "-p", "other_lams", "[]", "-p", "quick", "True"]
    run("papermill", f"notebooks/{notebook}.ipynb", "done.ipynb", "-p", "out", "out", *options)
    assert set(irvis.load_runs("out", notebook)["method"]) == {"OF", "KNN"}
    verdicts = irvis.load_verdicts("out", notebook)
    on_baselines = verdicts[verdicts["claim"].str.contains("SEQ")]
    assert set(on_baselines["verdict"]) == {"not run"}
    assert set(verdicts["verdict"]) != {"not run"}
    cells = pd.read_csv("out/cells.csv").query("dataset == 'glass'").set_index("column")
    assert set(cells["ours"].dropna().index) == {"OF", "KNN"}
    assert set(cells.index) == set(published.auc())


@pytest.mark.slow
def test_a_misspelt_parameter_stops_papermill_at_the_page(here):
    command = ["papermill", "notebooks/07-roc.ipynb", "done.ipynb", "-p", "lamda", "0.3"]
    done = subprocess.run([*command, "-p", "out", "out"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "07-roc has no parameter lamda" in done.stderr
    cells = json.loads((here / "done.ipynb").read_bytes())["cells"]
    assert max(cell.get("execution_count") or 0 for cell in cells) == 3
    assert not (here / "out").exists()


def test_the_notebooks_are_copied_again_unless_one_was_edited(tmp_path, capsys):
    for _ in range(2):
        assert main(["notebooks", str(tmp_path)]) == 0
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(contents.scripts())
    edited = tmp_path / "lessons" / "3-audit.ipynb"
    edited.write_text("mine", "utf-8")
    assert main(["notebooks", str(tmp_path)]) == 1
    assert "3-audit.ipynb would be overwritten" in capsys.readouterr().err
    assert edited.read_text("utf-8") == "mine"
