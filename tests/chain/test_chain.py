import json
import os
import re
import subprocess
import sys

import nbformat
import pytest

from irvis.chain import committed, plan
from irvis.cli import main
from irvis.paths import NOTEBOOKS
from irvis.study import ledger, parameters

SCRIPT = """\
# %% [markdown]
# # {title}
#
# With $\\lambda < 1$, see [the other](02-two.ipynb) and [the first](01-one.ipynb).

# %% tags=["parameters"]
lam = 0.2

# %%
import sys
from irvis.study.ledger import Claims
from irvis.paths import output_folder

assert sys.prefix == {prefix!r}
claims = Claims("outlier", "{name}", output_folder() / "claims/{name}.csv")
claims.fact("Table 1", "<λ>", "0.2", lam)

# %%
1 / lam
"""


@pytest.fixture
def small_chain(tmp_path, monkeypatch):
    folder = tmp_path / "notebooks"
    folder.mkdir()
    for name in ("01-one", "02-two"):
        text = SCRIPT.format(title=name.title(), name=name, prefix=sys.prefix)
        (folder / f"{name}.py").write_text(text, "utf-8")
    monkeypatch.setattr(plan, "NOTEBOOKS", folder)
    for name in ("IRVIS_OUT", "IRVIS_UNAVAILABLE"):  # a run sets these; undo that afterwards
        monkeypatch.setenv(name, "")
    (tmp_path / "a space").mkdir()
    monkeypatch.chdir(tmp_path / "a space")
    return tmp_path / "a space" / "build"


def strict_json(file):
    return json.loads(file.read_text("utf-8"), parse_constant=pytest.fail)


def test_a_run_its_record_and_its_site(small_chain, tmp_path, monkeypatch, capsys):
    foreign = tmp_path / "kernels" / "python3"
    foreign.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (foreign / "kernel.json").write_text(json.dumps(spec), "utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    out = small_chain

    assert main(["reproduce", "1", "-p", "lam", "1e-1"]) == 0
    assert str(out / "site" / "index.html") in capsys.readouterr().out
    run = strict_json(out / "run.json")["notebooks"]["01-one"]
    assert run["parameters"] == {"lam": 0.1} and "numpy" in run["versions"]
    assert "papermill" not in strict_json(out / "notebooks" / "01-one.ipynb")["metadata"]
    assert list(ledger.read([out / "claims.csv"])["verdict"]) == ["differs"]

    index, page = ((out / "site" / f"{n}.html").read_text("utf-8") for n in ("index", "01-one"))
    assert "overrides lam" in index and "&lt;λ&gt;" in index and "02-Two (not run)" in index
    assert "<math" in page and "$" not in page and "<script" not in page + index
    for link in re.findall(r'href="([^"#:]+)"', page + index):
        assert (out / "site" / link).exists(), link


def test_a_failing_cell_stops_the_chain_and_leaves_no_old_result(small_chain, capsys):
    assert main(["reproduce", "two"]) == 0
    assert main(["reproduce", "-p", "lam", "0"]) == 1
    error = capsys.readouterr().err
    assert "01-one failed in cell In [4]" in error and "1 / lam" in error
    assert "ZeroDivisionError" in error
    assert not (small_chain / "notebooks" / "02-two.ipynb").exists()
    assert ledger.read([small_chain / "claims.csv"]).empty
    assert not (small_chain / "site" / "02-two.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "lamm", "0.2"], "did you mean lam"),
        (["-p", "lam", "big"], "lam must be a number"),
        (["-p", "lam", "nan"], "lam must be a number"),
        (["-p", "lam", "2"], "between 0 and 1"),
        (["-p", "repeats", "2.5"], "whole number"),
        (["-p", "missing_rates", "0.1"], "must be a list"),
        (["2", "-p", "lam", "0.2"], "no selected notebook"),
        (["--quick", "-p", "repeats", "30"], "--quick sets repeats"),
        (["-p", "folds", "1"], "at least 2"),
        (["-p", "papers", '["x"]'], "outlier or dtization"),
        (["99"], "no notebook is called"),
        (["--quick", "--update"], "overrides quick"),
        (["-p", "seed", "1", "--update"], "overrides seed"),
        (["1", "--update"], "selects some"),
        (["--update"], "short of data"),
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
    ("text", "default", "value"),
    [("[0.1,0.2]", [0.5], [0.1, 0.2]), ("false", True, False), ("1", 0.5, 1.0), ("007", "", "007")],
)
def test_text_becomes_the_defaults_type(text, default, value):
    converted = parameters.convert("x", text, default)
    assert converted == value and type(converted) is type(value)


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


def test_plain_papermill_from_another_folder_with_only_bundled_data(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "IRVIS_DATA"}
    environment |= {"IRVIS_CACHE": str(tmp_path / "cache"), "IRVIS_OUT": "out"}
    notebook = NOTEBOOKS / "02-data-sets.ipynb"
    before = notebook.read_bytes()
    command = [sys.executable, "-m", "papermill", notebook, "done.ipynb", "-p", "seed", "3"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert notebook.read_bytes() == before
    assert "seed = 3" in str(nbformat.read(tmp_path / "done.ipynb", 4))
    claims = ledger.read([tmp_path / "out" / "claims" / "02-data-sets.csv"]).set_index("claim")
    assert claims.loc["hcv: rows", "verdict"] == "not run"
    assert claims.loc["glass: rows", "verdict"] == "exact"


def test_the_readme_and_docs_repeat_the_committed_findings_and_credits():
    for (page, name), text in committed.passages().items():
        assert text and f"<!-- begin {name} -->\n{text.strip()}\n<!--" in page.read_text("utf-8")
