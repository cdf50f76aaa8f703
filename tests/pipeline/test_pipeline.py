import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import jupytext
import nbformat
import pandas as pd
import papermill
import psutil
import pytest

import irvis
from irvis.cli import main
from irvis.paths import NOTEBOOKS
from irvis.pipeline import check, committed, plan
from irvis.pipeline.book import build, site
from irvis.study import data_files, datasets, folder, ledger, owned, parameters
from irvis.study.contents import name_of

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
page.table(pd.DataFrame(dict(x=[1])), "{name}")
page.runs(pd.DataFrame(dict(x=[1])))
page.conclude(f"λ is {{lam}}.", finding="{name}")

# %%
{body}
page.finish()
"""


def script(name, body="1 / lam", parameter=""):
    """Write a tiny notebook, with `body` in its last cell and one more `parameter` line."""
    text = SCRIPT.format(
        title=name.title(), name=name, prefix=sys.prefix, body=body, parameter=parameter
    )
    folder.put(plan.NOTEBOOKS / f"{name}.py", text)


def add_ledger():
    shutil.copy(NOTEBOOKS / "14-ledger.py", plan.NOTEBOOKS)


@pytest.fixture
def book(monkeypatch):
    """Let books be built, with one page of the docs. Without this fixture none is."""
    monkeypatch.setattr(build, "MANUAL", ("docs/report.md",))


@pytest.fixture
def out(tmp_path, monkeypatch, request):
    """Return the output folder of a pipeline of two tiny notebooks."""
    if "book" not in request.fixturenames:
        page = {"index.html": b""}
        monkeypatch.setattr(build, "write", lambda out, to: owned.write(to, page, site.MAKER))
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
    """Return the bytes of a folder's files by name, but for hidden files and failed notebooks."""
    files = {file.relative_to(out).as_posix(): file for file in out.rglob("*.*") if file.is_file()}
    skipped = (".", "failed")
    return {name: file.read_bytes() for name, file in files.items() if not name.startswith(skipped)}


def has_ended(process):
    """Return whether a process has ended, or does so within ten seconds."""
    with suppress(psutil.NoSuchProcess):
        if process.status() != psutil.STATUS_ZOMBIE:
            _, alive = psutil.wait_procs([process], timeout=10)
            return not alive
    return True


def build_book(printed):
    """Follow a partial run's advice."""
    assert main(shlex.split(printed.partition("as a book: irvis ")[2])) == 0


@pytest.mark.slow
def test_a_partial_run_its_record_and_its_book(
    out, book, dead_links, tmp_path, monkeypatch, capsys
):
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    folder.put(tmp_path / "kernels" / "python3" / "kernel.json", json.dumps(spec))
    startup = tmp_path / "profile_default" / "startup" / "mine.py"
    folder.put(startup, "mine = True")
    users_settings = {
        "JUPYTER_PATH": tmp_path,
        "IPYTHONDIR": tmp_path,
        "PYTHONSTARTUP": startup,
        "MPLBACKEND": "none-such",
        "PYTHONOPTIMIZE": "2",
    }
    for name, value in users_settings.items():
        monkeypatch.setenv(name, str(value))
    script("01-one", 'page.datasets(["glass"]); 1 / (__debug__ and "mine" not in dir())')

    assert main(["reproduce", "1", "-p", "lam", "1e-1"]) == 0
    run = strict_json(out / "run.json")["notebooks"]["01-one"]
    assert run["parameters"] == {"lam": 0.1}
    assert "numpy" in run["versions"]
    assert run["data"] == {"glass": data_files.checksum_of_bytes(datasets.locate("glass"))}
    assert set(run["files"]) == {f for f in contents(out) if "/" in f}  # and so no book
    assert "papermill" not in strict_json(out / "notebooks" / "01-one.ipynb")["metadata"]
    claims = ledger.read([out / "claims.csv"])
    assert claims[["verdict", "overridden"]].to_numpy().tolist() == [["differs", "lam"]]

    build_book(capsys.readouterr().out)
    index = html(out, "index")
    page = html(out, "01-one")
    assert "overrides lam" in index
    assert "Not run: notebook 2." in index
    assert "λ is 0.1" in index
    ledger_page = html(out, "14-ledger")
    assert "&lt;λ&gt;" in ledger_page
    assert "overrides lam" in ledger_page
    assert "Not run: notebook 2." in ledger_page
    assert "<i>Changed parameters:</i> lam." in ledger_page
    assert "not of this run" in html(out, "report")
    assert "<math" in page
    assert "the other" in page
    assert "02-two" not in page
    assert dead_links(out / "site") == []


@pytest.mark.slow
def test_printed_text_is_stored_whole_and_in_its_place(out):
    body = 'print("a", flush=True); print("b", flush=True); display(1); print("c")'
    script("01-one", body=f"{body}\n\n# %%")
    assert main(["reproduce", "1", "--out", str(out)]) == 0
    cells = nbformat.read(out / "notebooks" / "01-one.ipynb", as_version=4).cells
    [cell] = [cell for cell in cells if cell.source == body]
    assert [output.get("text") for output in cell.outputs] == ["a\nb\n", None, "c\n"]


@pytest.mark.slow
def test_a_book_that_fails_loses_no_result_and_a_bug_keeps_its_traceback(out, monkeypatch):
    monkeypatch.setattr(build, "write", lambda out, site: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        main(["reproduce"])
    assert list(ledger.read([out / "claims.csv"])["verdict"]) == ["exact"] * 2


@pytest.mark.slow
def test_scores_are_shared_within_a_run_and_never_beyond_it(out):
    body = """\
from irvis.study.parallel import run_once
draws = [run_once(os.urandom, dict(x=[8]), "", ["x"])["x"].hex() for _ in range(2)]
page.table(pd.DataFrame(dict(draw=draws)), "draws")"""
    script("01-one", body)
    found = []
    for _ in range(2):
        assert main(["reproduce", "1"]) == 0
        found += list(pd.read_csv(out / "tables" / "draws.csv")["draw"])
    assert found[0] == found[1]
    assert found[2] == found[3]
    assert found[0] != found[2]


@pytest.mark.slow
def test_a_failure_keeps_the_notebooks_that_passed_and_a_partial_run_renews_the_ledger(out, capsys):
    def ledger_page():
        return (out / "notebooks" / "14-ledger.ipynb").read_text("utf-8")

    add_ledger()
    assert main(["reproduce"]) == 0
    assert "There are 2 claims, from this run." in ledger_page()
    assert (out / "site").exists()

    before = folder.read(out)["02-two"]
    script("02-two", "1 / 0")
    assert main(["reproduce", "-p", "lam", "0.9"]) == 1
    error = capsys.readouterr().err
    assert "02-two failed: in cell 4" in error
    assert "1 / 0" in error
    assert "ZeroDivisionError" in (out / "failed" / "02-two.ipynb").read_text("utf-8")
    assert folder.read(out)["02-two"] == before
    assert list(ledger.read([out / "claims.csv"])["ours"]) == ["0.9", "0.2"]
    assert "01-one ran with other values of lam" in ledger_page()

    script("02-two")
    assert main(["reproduce", "2", "-p", "lam", "0.9"]) == 0
    assert list(ledger.read([out / "claims.csv"])["ours"]) == ["0.9", "0.9"]
    assert "02-two ran with other values of lam" in ledger_page()
    assert {pd.read_csv(file)["lam"][0] for file in out.glob("runs/02-two/*")} == {0.2, 0.9}
    assert not (out / "site").exists()
    assert not (out / "failed").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"), [("os._exit(1)", "Kernel died"), ("page.finish = list", "must end in")]
)
def test_a_notebook_that_stops_short_saves_nothing_and_spares_the_other(out, capsys, body, message):
    script("01-one", body)
    script("02-two", "time.sleep(3)")
    assert main(["reproduce"]) == 1
    assert message in capsys.readouterr().err
    assert list(folder.read(out)) == ["02-two"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_run_shares_its_folder_and_leaves_it_whole_when_stopped(out, name):
    assert main(["reproduce", "1"]) == 0
    started = Path("started")
    script("01-one", 'open("started", "w").write(str(os.getpid())); time.sleep(600)')
    code = (
        "import sys, signal, pathlib, irvis.cli, irvis.pipeline.plan as plan;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "plan.NOTEBOOKS = pathlib.Path(sys.argv.pop(1)); sys.exit(irvis.cli.program())"
    )
    command = [sys.executable, "-c", code, plan.NOTEBOOKS, "reproduce", "1", "-p", "lam", "0.9"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as other:
        try:
            while other.poll() is None and not (started.exists() and started.read_bytes()):
                time.sleep(0.1)
            kernel = psutil.Process(int(started.read_bytes()))
            assert main(["reproduce", "2"]) == 0
            before = contents(out)
        finally:
            other.send_signal(getattr(signal, name))
        error = other.communicate(timeout=30)[1]
    if name != "SIGKILL":
        assert error == "irvis: interrupted\n"
    assert has_ended(kernel)
    assert contents(out) == before
    assert list(ledger.read([out / "claims.csv"])["ours"]) == ["0.2", "0.2"]
    assert not list(out.glob(".irvis-draft-*"))


@pytest.mark.slow
def test_absent_data_are_named_once(out, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    for name in ("01-one", "02-two"):
        script(name, "page.datasets()", 'datasets = "outlier"')
    assert main(["reproduce"]) == 0
    assert capsys.readouterr().out.count("Not run: hcv, csm") == 1
    assert folder.read(out)["02-two"]["data"]["hcv"] is None


@pytest.mark.slow
def test_a_kernel_gets_the_environment_of_its_own_run_and_of_no_earlier_one(out, monkeypatch):
    monkeypatch.setenv("MINE", "first")
    script("01-one", 'assert os.environ["MINE"] == "first"')
    assert main(["reproduce"]) == 0
    monkeypatch.delenv("MINE")
    script("01-one", 'assert "MINE" not in os.environ')
    assert main(["reproduce"]) == 0


@pytest.mark.slow
def test_a_folder_of_the_first_release_can_be_added_to_and_read(out, book, dead_links, capsys):
    shutil.copytree(Path(__file__).with_name("format-1"), out)
    before = contents(out)
    records = folder.read(out)
    stale = out / "site" / "02-data-sets.html"
    folder.put(stale, b"a page of release 0.1.0")
    folder.put(out / "site" / "index.html", site.FIRST_RELEASES_TITLE)
    for name in (*records, "03-new"):
        script(name)
    add_ledger()
    assert main(["reproduce", "new", "14"]) == 0
    build_book(capsys.readouterr().out)
    assert {file for file in before if contents(out)[file] != before[file]} == {"run.json"}
    assert all(folder.read(out)[name] == records[name] for name in records)
    assert list(ledger.read([out / "claims.csv"])["reading"]) == [""] * 8 + ["inferred"]
    assert "There are 9 claims" in html(out, "14-ledger")
    assert "The claims of 01-worked-example, 02-data-sets come from" in html(out, "14-ledger")
    assert "by other rules" in html(out, "14-ledger")
    assert "worked example reproduces" in html(out, "index")
    assert html(out, "02-data-sets")
    assert html(out, "14-ledger").count('<li style="margin') == 9 + 1  # one is also the example
    assert dead_links(out / "site") == []
    assert not stale.exists()


@pytest.mark.slow
def test_a_folder_with_former_names_stays_whole_and_doubles_no_claim(out, book, dead_links):
    for name in ("22-when-gaps-help", "21-lesson-audit", "19-ledger"):
        script(name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("irvis.study.contents.SUMMARIES", ())  # or it would renew the ledger
        assert main(["reproduce"]) == 0
    for name in ("22-when-gaps-help", "21-lesson-audit", "19-ledger"):
        (plan.NOTEBOOKS / f"{name}.py").unlink()
    script("extensions/when-gaps-help")
    script("lessons/3-audit")
    add_ledger()

    assert main(["reproduce", "when-gaps-help", "-p", "lam", "0.9"]) == 0
    names = ["01-one", "02-two", "21-lesson-audit", "extensions/when-gaps-help"]
    assert list(ledger.read([out / "claims.csv"])["notebook"]) == names
    assert set(folder.read(out)) == {*names, "14-ledger"}
    assert not (out / "notebooks" / "22-when-gaps-help.ipynb").exists()
    sweep = out.glob("runs/**/*when-gaps-help/*.csv")
    assert {pd.read_csv(file)["lam"][0] for file in sweep} == {0.2, 0.9}
    build.write(out, out / "site")
    assert html(out, "21-lesson-audit")
    assert "Not run" not in html(out, "index")
    assert dead_links(out / "site") == []


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("0", "00-overview"),
        ("14", "14-ledger"),
        ("audit", "09-audit"),
        ("3-audit", "lessons/3-audit"),
        ("lessons/2-dtization", "lessons/2-dtization"),
        ("notebooks/extensions/your-method.ipynb", "extensions/your-method"),
    ],
)
def test_a_notebook_answers_to_its_number_its_name_and_its_path(word, name):
    assert name_of(plan.find(word)) == name


@pytest.mark.slow
def test_update_then_check_on_a_copy(out, tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    for page in ("README.md", "docs/data.md"):
        shutil.copy(committed.ROOT / page, tmp_path / page)
    folder.put(tmp_path / "docs" / "findings.jinja", "- λ is {{ table('01-one').lam[0] }}.")
    results = tmp_path / "results"
    for name, path in {"ROOT": tmp_path, "RESULTS": results, "FIGURES": tmp_path / "f"}.items():
        monkeypatch.setattr(committed, name, path)
    monkeypatch.setattr(datasets, "REGISTRY", {"glass": datasets.REGISTRY["glass"]})
    folder.put(results / "stale.csv", b"")
    folder.write(results / folder.RUN, {"01-one": {"files": ["tables/stale.csv"]}})
    mine = [results / "mine.csv", results / "findings" / "mine.md", tmp_path / "f" / "mine.png"]
    for file in [*mine, tmp_path / "docs" / "mine.jinja", results / "02-two.csv"]:
        folder.put(file, "mine")
    assert main(["reproduce", "--update"]) == 1
    assert "02-two.csv would be overwritten" in capsys.readouterr().err
    (results / "02-two.csv").unlink()

    assert main(["reproduce", "--update"]) == 0
    made = ["01-one.csv", "02-two.csv", "cells.csv", "claims.csv", "default-run.json"]
    made += ["findings/01-one.md", "findings/02-two.md", "findings/mine.md", "mine.csv", "run.json"]
    assert sorted(contents(results)) == made
    assert [file.read_text("utf-8") for file in mine] == ["mine"] * 3
    assert "- λ is 0.2." in (tmp_path / "README.md").read_text("utf-8")
    assert (plan.NOTEBOOKS / "01-one.ipynb").read_bytes() == contents(out)["notebooks/01-one.ipynb"]
    check.check(out, plan.steps([], [], False))

    script("02-two", 'page.table(pd.DataFrame(dict(x=[2])), "02-two")')
    before = contents(results)
    assert main(["reproduce", "--check"]) == 1
    assert capsys.readouterr().err.endswith("this run: tables/02-two.csv differs at line 2\n")
    assert contents(results) == before

    notebook = plan.NOTEBOOKS / "01-one.ipynb"
    edited = notebook.read_text("utf-8").replace("1 / lam", "2 / lam")
    notebook.write_text(edited, "utf-8")
    assert main(["reproduce", "--update"]) == 1
    assert "01-one.ipynb has an edit" in capsys.readouterr().err
    with pytest.raises(ValueError, match="has an edit"):  # as if it were made during the run
        committed.update(out)
    assert notebook.read_text("utf-8") == edited
    notebook.unlink()
    assert main(["reproduce", "--update"]) == 0  # the edit to the other's script is no obstacle


@pytest.mark.slow
def test_check_takes_chosen_notebooks_and_says_what_it_left_out(tmp_path, monkeypatch, capsys):
    def checked(*arguments):
        status = main(["reproduce", *arguments, "--check", "--out", str(tmp_path / "out")])
        return status, "".join(capsys.readouterr())

    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    status, printed = checked("10", "11", "14", "--offline")
    assert status == 0
    assert "Not checked: 11-dtization-data, which lacked" in printed
    assert "agree with this run for 10-dtization. That leaves out" in printed
    assert checked("10", "--no-run")[0] == 0

    def refusal(*notebooks):
        status, printed = checked(*notebooks, "--no-run")
        assert status == 1
        return printed

    assert "nothing could be checked; `irvis fetch`" in refusal("11", "14")
    assert "none of these notebooks saves a table" in refusal("14")
    assert "01-worked-example, 02-data-sets: no results in the folder" in refusal("1", "2", "10")
    claims = tmp_path / "out" / "claims" / "10-dtization.csv"
    claims.write_text(claims.read_text("utf-8").replace(",differs,", ",exact,"), "utf-8")
    assert "claims/10-dtization.csv differs" in refusal("10")
    (tmp_path / "out" / "figures" / "dtization-fig1.png").unlink()
    assert "dtization-fig1.png is not made" in refusal("10")
    assert main(["reproduce", "10", "-p", "seed", "1", "--out", str(tmp_path / "out")]) == 0
    assert "10-dtization: the latest job had other values of seed. Run it" in refusal("10")
    monkeypatch.setattr(check.provenance, "package_code", lambda: "a later irvis")
    assert "other code" in refusal("10")


@pytest.mark.slow
def test_plain_papermill_and_the_pipeline_take_turns_in_one_folder(out, book, dead_links):
    def by_papermill(name, target, **values):
        notebook = jupytext.read(plan.NOTEBOOKS / f"{name}.py")
        papermill.execute_notebook(
            notebook, target, values, kernel_name="python3", language="python"
        )

    def page():
        build.write(out, out / "site")
        assert dead_links(out / "site") == []
        return html(out, "01-one")

    add_ledger()
    assert main(["reproduce", "2", "14"]) == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRVIS_OUT", str(out))
        by_papermill("01-one", "build/notebooks/01-one.ipynb", lam=0.3)
        assert "Download this notebook" in page()
        assert "There are 2 claims" in html(out, "14-ledger")
        assert "01-one ran with other values of lam" in html(out, "14-ledger")

        by_papermill("01-one", "elsewhere.ipynb", lam=0.4)
    assert "Download this notebook" not in page()  # The notebook in the folder is that of 0.3.
    assert "λ is 0.4" in html(out, "01-one")
    assert main(["reproduce", "1"]) == 0
    assert "Download this notebook" in page()
    assert sorted(irvis.load_runs(out, 1)["lam"]) == [0.2, 0.3, 0.4]


@pytest.mark.slow
def test_a_folder_with_saved_json_becomes_a_book_and_stays_as_it_is(tmp_path, book, dead_links):
    out = shutil.copytree(Path(__file__).with_name("saved-0.2.0"), tmp_path / "out")
    before = contents(out)
    build.write(out, tmp_path / "site")
    assert contents(out) == before
    assert dead_links(tmp_path / "site") == []
    assert "There are 4 claims" in html(tmp_path, "14-ledger")
    assert "07-roc ran with other values of lam" in html(tmp_path, "14-ledger")
    assert "outlier-table17.csv" in html(tmp_path, "07-roc")
    assert "ran other code" in html(tmp_path, "07-roc")


@pytest.mark.slow
def test_a_long_temporary_folder_is_no_obstacle(out, tmp_path, monkeypatch):
    (tmp_path / ("x" * 100)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / ("x" * 100)))
    assert main(["reproduce", "1"]) == 0


def test_an_option_that_is_given_twice_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["score", "in.csv", "--lam", "0.1", "--lam", "0.3"])
    assert "--lam: given twice" in capsys.readouterr().err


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
        (["7", "-p", "datasets", "glass,wine"], "no selected notebook runs on wine"),
        (["-p", "lam", "0.1", "-p", "lam", "0.3"], "-p lam is given twice"),
        (["-p", "quick", "true", "-p", "folds", "4"], "--quick sets folds"),
        (["--quick", "-p", "quick", "false"], "contradicts"),
        (["99"], "no notebook is called"),
        (["15"], "15-your-own-data is now called extensions/your-own-data"),
        (["14-joint-factor"], "now called extensions/joint-factor"),
        (["--quick", "--update"], "overrides quick"),
        (["-p", "seed", "1", "--update"], "overrides seed"),
        (["1", "--update"], "selects some"),
        (["1", "--check", "-p", "lam", "0.3"], "overrides lam"),
        (["--no-run"], "goes with --check"),
        (["--check", "--no-run"], "no notebook has saved"),
        (["-p", "out", "x"], "as --out"),
        (["-p", "methods", "KNN"], "includes OF"),
        (["-p", "methods", "OF,KN"], "each of methods must be"),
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


@pytest.mark.parametrize(
    "name", ["claims.csv", "site/index.html", "figures/outlier-fig2.png", "tables", "run.json"]
)
def test_a_file_of_the_users_that_is_in_the_way_is_refused_at_once(name, tmp_path, capsys):
    folder.put(tmp_path / name, "mine")
    assert main(["reproduce", "--out", str(tmp_path)]) == 1
    printed, error = capsys.readouterr()
    assert name in error
    assert "name another" in error
    assert printed == ""
    assert [file.read_text("utf-8") for file in tmp_path.rglob("[!.]*") if file.is_file()] == [
        "mine"
    ]


@pytest.mark.slow
def test_the_users_files_in_an_output_folder_stay_and_disturb_nothing(out, book):
    mine = ["site/.git/HEAD", "site/about.html", "site/notebooks/mine.html", "figures/mine.png"]
    mine += ["claims/2025.csv", "failed/01-one.ipynb", ".lock"]
    for name in mine:
        folder.put(out / name, "mine")
    assert main(["reproduce"]) == 0
    assert (out / "site" / "index.html").exists()
    script("01-one", "1 / 0")
    assert main(["reproduce", "1"]) == 1
    script("01-one")
    assert main(["reproduce", "1"]) == 0
    assert all((out / name).read_text("utf-8") == "mine" for name in mine)
    left = [f for name in ("site", "failed") for f in (out / name).rglob("*") if f.is_file()]
    assert all(file.read_text("utf-8") == "mine" for file in left)


@pytest.mark.slow
def test_a_file_in_the_way_that_could_not_be_foreseen_is_not_overwritten(out, capsys):
    assert main(["reproduce"]) == 0
    folder.put(out / "tables" / "new.csv", "mine")
    before = contents(out)
    script("01-one", 'page.table(pd.DataFrame(dict(x=[2])), "new")')
    assert main(["reproduce", "1"]) == 1
    assert "new.csv would be overwritten" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.slow
def test_a_book_that_kept_no_record_of_its_files_is_replaced(out, book):
    assert main(["reproduce"]) == 0
    (out / "site" / owned.RECORD).unlink()
    mine = ["_static/mine.css", "about.html", "docs/mine.html", "figures/mine.png"]
    for name in mine:
        folder.put(out / "site" / name, "mine")
    copy = out.with_name("copy")
    shutil.copytree(out, copy)
    assert main(["reproduce", "--out", str(copy)]) == 0
    assert main(["reproduce", "1"]) == 0
    assert sorted(contents(out / "site")) == mine
    assert {*mine, "index.html"} <= contents(copy / "site").keys()


@pytest.mark.slow
def test_a_users_module_in_the_current_folder_hides_no_library(tmp_path):
    for name in ("random", "joblib", "pandas"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(1)", "utf-8")
    command = [Path(sys.executable).with_name("irvis"), "reproduce", "solutions"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_the_users_scripts_are_no_part_of_the_pipeline(out):
    shutil.copy(plan.NOTEBOOKS / "01-one.py", plan.NOTEBOOKS / "01-one-Copy1.py")
    (plan.NOTEBOOKS / "00-scratch.py").write_bytes(b"\xff 1 / 0")
    assert [step.name for step in plan.steps([], [], False)] == ["01-one", "02-two"]
    assert plan.find("1").stem == "01-one"
    script("01-mine")
    with pytest.raises(ValueError, match="could be 01-mine or 01-one"):
        plan.find("1")


def test_a_withdrawn_notebook_is_not_committed(out, capsys):
    folder.write(out / folder.RUN, {"23-mine": {"files": []}})
    assert main(["reproduce", "--update"]) == 1
    assert "also holds results of 23-mine" in capsys.readouterr().err


@pytest.mark.slow
def test_the_worked_examples_tables_name_the_values_that_made_them(tmp_path):
    assert main(["reproduce", "1", "-p", "lam", "0.3", "--out", str(tmp_path)]) == 0
    assert set(pd.read_csv(tmp_path / "tables" / "outlier-table02.csv")["lam"]) == {0.5}


def test_every_committed_notebook_and_page_is_in_the_book():
    assert list(map(name_of, plan.scripts())) == list(folder.read(committed.RESULTS))
    readme = (committed.ROOT / "README.md").read_text("utf-8")
    assert set(re.findall(r"\(docs/([\w-]+)\.md", readme)) == set(build.DOCS)


@pytest.mark.slow
def test_the_book_publishes_no_file_of_the_users_and_no_stored_error(tmp_path, monkeypatch):
    root = tmp_path / "root"
    out = tmp_path / "out"
    shutil.copytree(committed.ROOT / "docs", root / "docs")
    for name in ("docs/diary.md", "figures/scan.png", "data/examples/patients.csv"):
        folder.put(root / name, "# hunter2")
    monkeypatch.setattr(build, "ROOT", root)
    why = "download failed.\n    https://host/file (Failed to parse: http://me:hunter2#@proxy)"
    warning = nbformat.v4.new_output("stream", name="stderr", text="hunter2")
    cells = [nbformat.v4.new_markdown_cell("# One"), nbformat.v4.new_code_cell(outputs=[warning])]
    nbformat_text = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    folder.put(out / "notebooks" / "01-one.ipynb", nbformat_text)
    folder.put(out / "claims.csv", ledger.csv(ledger.read([])))
    record = {"files": ["notebooks/01-one.ipynb"], "data": {"hcv": None}, "absent": {"hcv": why}}
    folder.write(out / folder.RUN, {"01-one": record})
    build.write(out, out / "site")
    published = contents(out / "site")
    assert "run.json" in published
    assert [name for name, content in published.items() if b"hunter2" in content] == []


@pytest.mark.parametrize(
    ("committed_text", "fresh", "same"),
    [
        ("0.70000001", "0.70000002", True),
        ("1.2345678e+10", "1.2345679e+10", True),
        ("2.2e-14", "0", True),
        ("0.9811", "0.9810", False),
        ("25,002", "25,000", False),
        ("25002", "25000", False),
        ("25000002", "25000001", False),
        ("0.0001", "0.0002", False),
        ("exact", "differs", False),
        ("1\n2", "1", False),
    ],
)
def test_committed_results_may_differ_by_noise_only(tmp_path, committed_text, fresh, same):
    (tmp_path / "a").write_text(f"x,{committed_text}\n", "utf-8")
    (tmp_path / "b").write_text(f"x,{fresh}\n", "utf-8")
    assert (check.first_difference(tmp_path / "a", tmp_path / "b") is None) == same


def test_each_notebook_gets_the_named_sets_of_its_own_paper():
    steps = plan.steps(["7", "13", "your-method"], [("datasets", "glass,wine")], False)
    assert [step.overrides["datasets"] for step in steps] == [["glass"], ["wine"], ["glass"]]


@pytest.mark.slow
def test_a_notebook_runs_the_values_that_it_is_given_or_refuses(tmp_path, capsys):
    def run(*arguments):
        return main(["reproduce", *arguments, "--quick", "--out", str(tmp_path)])

    assert run("when-gaps-help", "-p", "missing_rates", "[0.9]", "-p", "datasets", "glass") == 1
    assert "cannot lose 90%" in capsys.readouterr().err
    both = ["-p", "datasets", "glass,bone-marrow", "-p", "missing_rates", "[0.1, 0.8]"]
    assert run("6", "when-gaps-help", *both) == 0
    for name in ("06-missing-rate", "extensions/when-gaps-help"):
        (file,) = tmp_path.glob(f"runs/{name}/*.csv")
        runs = pd.read_csv(file)
        assert set(runs["dataset"]) == {"glass", "bone-marrow"}
        assert set(runs["missing_rate"]) - {0} == {0.1, 0.8}


@pytest.mark.slow
def test_an_offline_run_says_what_it_checked_and_gives_no_false_reason(tmp_path, monkeypatch):
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path / "cache"))
    assert main(["reproduce", "2", "4", "7", "11", "14", "--quick", "--out", str(tmp_path)]) == 0
    claims = ledger.read([tmp_path / "claims.csv"]).drop_duplicates("item").set_index("item")
    assert claims.loc["Table I", "ours"].startswith("we could check 2 of the 5 data sets")
    assert claims.loc["Table 3", "ours"].startswith("we could check 2 of the 5 data sets")
    assert claims.loc["Table 10", "published"] == "50 values"
    page = nbformat.read(tmp_path / "notebooks" / "14-ledger.ipynb", 4)
    shown = str([cell.get("outputs") for cell in page.cells])
    assert "not run" in shown
    assert "other rules" not in shown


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
    assert cells.loc["hcv", "ours"].isna().all()
    assert 85 in cells.loc["glass", "ours"].values
    runs = pd.concat(map(pd.read_csv, tmp_path.glob("out/runs/02-data-sets/*.csv")))
    assert set(runs["seed"]) == {3, 4}
    assert set(runs["dataset"]) == {"glass"}


@pytest.mark.slow
def test_every_experiment_runs_on_one_data_set_and_keeps_its_runs(tmp_path):
    names = [name_of(each) for each in plan.scripts() if "datasets" in parameters.declared(each)]
    assert {"02-data-sets", "13-dtization-comparison", "extensions/your-method"} < set(names)
    options = ["--quick", "--out", str(tmp_path), "-p", "datasets", "bone-marrow,wine"]
    assert main(["reproduce", *names, *options]) == 0
    for name in names:
        (file,) = tmp_path.glob(f"runs/{name}/*.csv")
        assert len(pd.read_csv(file)), name


def test_the_readme_and_docs_repeat_the_committed_findings_and_credits():
    for (page, name), text in committed.passages().items():
        assert text
        assert f"<!-- begin {name} -->\n{text.strip()}\n<!--" in page.read_text("utf-8")


@pytest.mark.slow
def test_a_notebooks_workers_end_with_it(out):
    jobs = "joblib.Parallel(2)(joblib.delayed(os.getpid)() for _ in range(2))"
    script("01-one", f'import joblib; open("worker", "w").write(str({jobs}[0]))')
    assert main(["reproduce", "1"]) == 0
    with suppress(psutil.NoSuchProcess):
        assert has_ended(psutil.Process(int(Path("worker").read_bytes())))
