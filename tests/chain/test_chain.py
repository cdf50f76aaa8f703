import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import pandas as pd
import pooch
import psutil
import pytest

from irvis.chain import committed, plan
from irvis.chain.book import build
from irvis.cli import main
from irvis.paths import NOTEBOOKS
from irvis.study import datasets, folder, ledger

SCRIPT = """\
# %% [markdown]
# # {title}
#
# With $\\lambda < 1$, see [the other](02-two.ipynb) and [the first](01-one.ipynb).

# %% tags=["parameters"]
lam = 1 / 5
{parameter}

# %%
import os, sys, time
import pandas as pd
from irvis.study import datasets
from irvis.study.criteria import exact
from irvis.study.page import Page

assert sys.prefix == {prefix!r}
page = Page("{name}", lam=lam)
page.judge("Table 1", "<λ>", exact(dict(lam=("0.2", lam))), "", "inferred", ours=str(lam))
page.save(pd.DataFrame(dict(x=[1])), "{name}")
page.runs(pd.DataFrame(dict(x=[1])))
page.conclude(f"λ is {{lam}}.", finding="{name}")

# %%
{body}
page.finish()
"""


def script(name, body="1 / lam", parameter=""):
    text = SCRIPT.format(
        title=name.title(), name=name, prefix=sys.prefix, body=body, parameter=parameter
    )
    (plan.NOTEBOOKS / f"{name}.py").write_text(text, "utf-8")


def add_ledger():
    shutil.copy(NOTEBOOKS / "19-ledger.py", plan.NOTEBOOKS)


@pytest.fixture
def book(monkeypatch):
    """Books are built, with one page of the docs. Without this fixture none is."""
    monkeypatch.setattr(build, "MANUAL", ("docs/report.md", "figures/*.*"))


@pytest.fixture
def out(tmp_path, monkeypatch, request):
    """The output folder of a chain of two tiny notebooks."""
    if "book" not in request.fixturenames:
        monkeypatch.setattr(build, "write", lambda out, site: folder.put(site / "index.html", ""))
    monkeypatch.setattr(plan, "NOTEBOOKS", tmp_path / "notebooks")
    plan.NOTEBOOKS.mkdir()
    script("01-one")
    script("02-two")
    (tmp_path / "a {space}").mkdir()
    monkeypatch.chdir(tmp_path / "a {space}")
    return tmp_path / "a {space}" / "build"


def strict_json(file):
    return json.loads(file.read_text("utf-8"), parse_constant=pytest.fail)


def html(out, name):
    return next(out.glob(f"site/**/{name}.html")).read_text("utf-8")


def contents(out):
    files = {file.relative_to(out).as_posix(): file for file in out.rglob("*.*") if file.is_file()}
    return {n: f.read_bytes() for n, f in files.items() if not n.startswith((".", "failed"))}


def build_book(printed):
    """Follow a partial run's advice."""
    assert main(shlex.split(printed.partition("as a book: irvis ")[2])) == 0


@pytest.mark.slow
def test_a_partial_run_its_record_and_its_book(
    out, book, dead_links, tmp_path, monkeypatch, capsys
):
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    folder.put(tmp_path / "kernels" / "python3" / "kernel.json", json.dumps(spec))
    folder.put(startup := tmp_path / "profile_default" / "startup" / "mine.py", "mine = True")
    for name, value in {
        **dict.fromkeys(["JUPYTER_PATH", "IPYTHONDIR"], tmp_path),
        **{"PYTHONSTARTUP": startup, "MPLBACKEND": "none-such", "PYTHONOPTIMIZE": "2"},
    }.items():
        monkeypatch.setenv(name, str(value))
    script("01-one", 'datasets.load("glass"); 1 / (__debug__ and "mine" not in dir())')

    assert main(["reproduce", "1", "-p", "lam", "1e-1"]) == 0
    run = strict_json(out / "run.json")["notebooks"]["01-one"]
    assert run["parameters"] == {"lam": 0.1} and "numpy" in run["versions"]
    assert run["data"] == {"glass": pooch.file_hash(datasets.locate("glass"))}
    assert set(run["files"]) == {f for f in contents(out) if "/" in f}  # and so no book
    assert "papermill" not in strict_json(out / "notebooks" / "01-one.ipynb")["metadata"]
    claims = ledger.read([out / "claims.csv"])
    assert claims[["verdict", "overridden"]].to_numpy().tolist() == [["differs", "lam"]]

    build_book(capsys.readouterr().out)
    index, page = html(out, "index"), html(out, "01-one")
    assert "overrides lam" in index and "Not run: notebook 2." in index and "λ is 0.1" in index
    assert "&lt;λ&gt;" in html(out, "claims") and "not of this run" in html(out, "report")
    assert "<math" in page and "the other" in page and "02-two" not in page
    assert dead_links(out / "site") == []


@pytest.mark.slow
def test_a_book_that_fails_loses_no_result_and_a_bug_keeps_its_traceback(out, monkeypatch):
    monkeypatch.setattr(build, "write", lambda out, site: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        main(["reproduce"])
    assert list(ledger.read([out / "claims.csv"])["verdict"]) == ["exact"] * 2


@pytest.mark.slow
def test_scores_are_shared_within_a_run_and_never_beyond_it(out):
    body = """\
from irvis.study.runner import run_once
draws = [run_once(os.urandom, dict(x=[8]), "", ["x"])["x"].hex() for _ in range(2)]
page.save(pd.DataFrame(dict(draw=draws)), "draws")"""
    script("01-one", body)
    found = []
    for _ in range(2):
        assert main(["reproduce", "1"]) == 0
        found += list(pd.read_csv(out / "tables" / "draws.csv")["draw"])
    assert found[0] == found[1] != found[2] == found[3]


@pytest.mark.slow
def test_a_run_enters_whole_or_not_at_all_and_the_ledger_follows(out, capsys):
    def ledger_page():
        return (out / "notebooks" / "19-ledger.ipynb").read_text("utf-8")

    add_ledger()
    assert main(["reproduce"]) == 0
    assert "There are 2 claims, from this run." in ledger_page() and (out / "site").exists()

    before = contents(out)
    script("02-two", "time.sleep(3); page.finish(); 1 / 0")
    assert main(["reproduce", "-p", "lam", "0.9"]) == 1
    error = capsys.readouterr().err
    assert "02-two failed: in cell 4" in error and "1 / 0" in error
    assert "ZeroDivisionError" in (out / "failed" / "02-two.ipynb").read_text("utf-8")
    assert contents(out) == before

    script("02-two")
    assert main(["reproduce", "2", "-p", "lam", "0.9"]) == 0
    assert list(ledger.read([out / "claims.csv"])["ours"]) == ["0.2", "0.9"]
    assert "02-two ran with other values of lam" in ledger_page()
    assert {pd.read_csv(file)["lam"][0] for file in out.glob("runs/02-two/*")} == {0.2, 0.9}
    assert not (out / "site").exists() and not (out / "failed").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"), [("os._exit(1)", "Kernel died"), ("page.finish = list", "must end in")]
)
def test_a_notebook_that_stops_short_stops_the_other_too(out, capsys, body, message):
    script("01-one", body)
    script("02-two", "time.sleep(6000)")
    assert main(["reproduce"]) == 1
    assert message in capsys.readouterr().err
    assert contents(out) == {}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_run_holds_its_folder_and_leaves_it_whole_when_stopped(out, capsys, name):
    assert main(["reproduce", "1"]) == 0
    before, started = contents(out), Path("started")
    script("01-one", 'page.finish(); open("started", "w").write(str(os.getpid())); time.sleep(600)')
    code = (
        "import sys, signal, pathlib, irvis.cli, irvis.chain.plan as plan;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "plan.NOTEBOOKS = pathlib.Path(sys.argv[1]); sys.exit(irvis.cli.main(sys.argv[2:]))"
    )
    command = [sys.executable, "-c", code, plan.NOTEBOOKS, "reproduce", "1", "-p", "lam", "0.9"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as other:
        try:
            while other.poll() is None and not (started.exists() and started.read_bytes()):
                time.sleep(0.1)
            kernel = psutil.Process(int(started.read_bytes()))
            assert main(["reproduce", "2"]) == 1
            assert "another run is writing" in capsys.readouterr().err
        finally:
            other.send_signal(getattr(signal, name))
        error = other.communicate(timeout=30)[1]
    assert name == "SIGKILL" or error == "irvis: interrupted\n"
    with suppress(psutil.NoSuchProcess):
        assert kernel.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([kernel], 10)[1]
    assert contents(out) == before
    assert main(["reproduce", "2"]) == 0
    assert list(ledger.read([out / "claims.csv"])["ours"]) == ["0.2", "0.2"]
    assert not list(out.glob(".irvis-*"))


@pytest.mark.slow
def test_absent_data_are_named_once_and_not_sought_again(out, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    for name in ("01-one", "02-two"):
        script(name, "datasets.fetch = None; page.datasets()", 'datasets = "outlier"')
    assert main(["reproduce"]) == 0
    assert capsys.readouterr().out.count("Not run: hcv, csm") == 1
    assert folder.read(out)["02-two"]["data"]["hcv"] is None


@pytest.mark.slow
def test_a_folder_of_format_1_opens_whole(out, book, dead_links, capsys):
    shutil.copytree(Path(__file__).with_name("format-1"), out)
    before, records = contents(out), folder.read(out)
    folder.put(stale := out / "site" / "02-data-sets.html", b"a page of release 0.1.0")
    for name in (*records, "03-new"):
        script(name)
    add_ledger()
    assert main(["reproduce", "new", "19"]) == 0
    build_book(capsys.readouterr().out)
    assert {file for file in before if contents(out)[file] != before[file]} == {"run.json"}
    assert all(folder.read(out)[name] == records[name] for name in records)
    assert list(ledger.read([out / "claims.csv"])["reading"]) == [""] * 8 + ["inferred"]
    assert "There are 9 claims" in html(out, "19-ledger")
    assert "worked example reproduces" in html(out, "index") and html(out, "02-data-sets")
    assert html(out, "claims").count("<li><span") == 9
    assert dead_links(out / "site") == [] and not stale.exists()


@pytest.mark.slow
def test_update_then_check_on_a_copy(out, tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    for page in ("README.md", "docs/data.md"):
        shutil.copy(committed.ROOT / page, tmp_path / page)
    results = tmp_path / "results"
    for name, path in {"ROOT": tmp_path, "RESULTS": results, "FIGURES": tmp_path / "f"}.items():
        monkeypatch.setattr(committed, name, path)
    monkeypatch.setattr(datasets, "REGISTRY", {"glass": datasets.REGISTRY["glass"]})
    folder.put(results / "stale.csv", b"")

    assert main(["reproduce", "--update"]) == 0
    made = ["01-one.csv", "02-two.csv", "cells.csv", "claims.csv"]
    made += ["findings/01-one.md", "findings/02-two.md", "run.json"]
    assert sorted(contents(results)) == made
    assert "- λ is 0.2." in (tmp_path / "README.md").read_text("utf-8")
    assert (plan.NOTEBOOKS / "01-one.ipynb").read_bytes() == contents(out)["notebooks/01-one.ipynb"]
    committed.check(out)

    script("02-two", 'page.save(pd.DataFrame(dict(x=[2])), "02-two")')
    before = contents(results)
    assert main(["reproduce", "--check"]) == 1
    assert capsys.readouterr().err.endswith("this run: 02-two.csv differs at line 2\n")
    assert contents(results) == before

    notebook = plan.NOTEBOOKS / "01-one.ipynb"
    notebook.write_text(
        edited := notebook.read_text("utf-8").replace("1 / lam", "2 / lam"), "utf-8"
    )
    assert main(["reproduce", "--update"]) == 1
    assert "01-one.ipynb has an edit" in capsys.readouterr().err
    assert notebook.read_text("utf-8") == edited
    notebook.unlink()
    assert main(["reproduce", "--update"]) == 0  # the edit to the other's script is no obstacle


def test_a_parameters_cell_may_hold_anything(out, capsys):
    cell = "import numpy as np\n# %env A=1\nlam: float = 2/3\nlams = np.linspace(\n  0, 1, 3)\n"
    head = '# %% editable=true slideshow={"slide_type": ""} tags=["mine", "parameters"]\n'
    (plan.NOTEBOOKS / "02-two.py").write_text(head + cell, "utf-8")
    assert main(["reproduce", "2", "--list"]) == 0
    assert main(["reproduce", "2", "--list", "-p", "lam", "0.5"]) == 0
    lines = [f"02-two lam={lam} lams=np.linspace(0, 1, 3)" for lam in ("2/3", "0.5")]
    assert capsys.readouterr().out.splitlines() == lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "lamm", "0.2"], "no selected notebook has a parameter 'lamm'; they have"),
        (["-p", "lam", "big"], "lam must be a number"),
        (["-p", "lam", "nan"], "lam must be a number"),
        (["-p", "lam", "2"], "between 0 and 1"),
        (["-p", "repeats", "2.5"], "whole number"),
        (["-p", "missing_rates", "0.1"], "must be a list"),
        (["2", "-p", "lam", "0.2"], "no selected notebook"),
        (["--quick", "-p", "repeats", "30"], "--quick sets repeats"),
        (["-p", "folds", "1"], "at least 2"),
        (["-p", "papers", '["x"]'], "outlier or dtization"),
        (["-p", "datasets", "glas"], "dataset must be bone-marrow or"),
        (["7", "12", "-p", "datasets", "glass"], "no set of the DTization paper"),
        (["99"], "no notebook is called"),
        (["--quick", "--update"], "overrides quick"),
        (["-p", "seed", "1", "--update"], "overrides seed"),
        (["1", "--update"], "selects some"),
        (["--update"], "need every data set"),
        (["--out", str(NOTEBOOKS)], "own files"),
    ],
)
def test_refused_before_anything_runs(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    assert main(["reproduce", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "build").exists()


@pytest.mark.parametrize("name", ["claims.csv", "site/index.html", "claims/2025.csv", "run.json"])
def test_the_users_own_files_are_not_overwritten(name, tmp_path, capsys):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine", "utf-8")
    assert main(["reproduce", "18", "--out", str(tmp_path)]) == 1
    assert "name another" in capsys.readouterr().err
    assert [file.read_text("utf-8") for file in tmp_path.rglob("*.*")] == ["mine"]


def test_committed_results_may_differ_by_rounding_only(tmp_path):
    def difference(text):
        (tmp_path / "a").write_text("x,0.70001\ny,exact\n", "utf-8")
        (tmp_path / "b").write_text(text, "utf-8")
        return committed.first_difference(tmp_path / "a", tmp_path / "b")

    assert difference("x,0.70002\ny,exact\n") is None
    assert difference("x,0.701\ny,exact\n") == 1
    assert difference("x,0.70001\ny,differs\n") == 2
    assert difference("x,0.70001\n") == 2


@pytest.mark.slow
def test_a_sweep_with_plain_papermill_from_another_folder_with_only_bundled_data(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "IRVIS_DATA"}
    environment |= {"IRVIS_CACHE": str(tmp_path / "cache"), "IRVIS_OUT": "out"}
    notebook = NOTEBOOKS / "02-data-sets.ipynb"
    before = notebook.read_bytes()
    for seed in "34":
        command = [sys.executable, "-m", "papermill", notebook, "done.ipynb", "-p", "seed", seed]
        command += ["-p", "quick", "True", "-p", "datasets", "glass,hcv"]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert notebook.read_bytes() == before
    assert "seed = 4" in str(nbformat.read(tmp_path / "done.ipynb", 4))
    cells = pd.read_csv(tmp_path / "out" / "cells" / "02-data-sets.csv").set_index("dataset")
    assert cells.loc["hcv", "ours"].isna().all() and 85 in cells.loc["glass", "ours"].values
    runs = pd.concat(map(pd.read_csv, tmp_path.glob("out/runs/02-data-sets/*.csv")))
    assert set(runs["seed"]) == {3, 4} and set(runs["dataset"]) == {"glass"}


@pytest.mark.slow
def test_every_experiment_runs_on_one_data_set_and_keeps_its_runs(tmp_path):
    names = [script.stem for script in plan.scripts() if "datasets" in plan.declared(script)]
    assert [int(name[:2]) for name in names] == [2, 3, 5, 6, 7, 8, 9, 12, 13, 14, 20, 22]
    options = ["--quick", "--out", str(tmp_path), "-p", "datasets", "bone-marrow,wine"]
    assert main(["reproduce", *names, *options]) == 0
    for name in names:
        (file,) = tmp_path.glob(f"runs/{name}/*.csv")
        assert len(pd.read_csv(file)), name


def test_the_readme_and_docs_repeat_the_committed_findings_and_credits():
    for (page, name), text in committed.passages().items():
        assert text and f"<!-- begin {name} -->\n{text.strip()}\n<!--" in page.read_text("utf-8")


@pytest.mark.slow
def test_a_notebooks_workers_end_with_it(out):
    jobs = "joblib.Parallel(2)(joblib.delayed(os.getpid)() for _ in range(2))"
    script("01-one", f'import joblib; open("worker", "w").write(str({jobs}[0]))')
    assert main(["reproduce", "1"]) == 0
    with suppress(psutil.NoSuchProcess):
        worker = psutil.Process(int(Path("worker").read_bytes()))
        assert worker.status() == psutil.STATUS_ZOMBIE or not psutil.wait_procs([worker], 10)[1]
