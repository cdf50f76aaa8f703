"""A job's record of what made it, and the tables of a sweep."""

import ast
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import jupytext
import pandas as pd
import papermill
import pytest

import irvis
from irvis.errors import InputError
from irvis.paths import NOTEBOOKS
from irvis.pipeline import plan
from irvis.study import contents, datasets, folder, jobs, ledger, parameters, provenance
from irvis.study.page import Page, record_for

SAVED = Path(__file__).parents[1] / "pipeline" / "saved-0.2.0"
each_script = pytest.mark.parametrize("script", contents.scripts(), ids=contents.name_of)


def code_of(script):
    return [cell.source for cell in jupytext.read(script).cells if cell.cell_type == "code"]


PARAMETERS, *BODY = code_of(NOTEBOOKS / "07-roc.py")


@pytest.fixture
def history(monkeypatch):
    """Return the cells that a made-up kernel has run: at first, those of notebook 7."""
    cells = ["", PARAMETERS, *BODY]
    shell = SimpleNamespace(history_manager=SimpleNamespace(input_hist_raw=cells))
    monkeypatch.setattr(jobs, "get_ipython", lambda: shell)
    monkeypatch.setattr(provenance, "package_code", lambda: provenance.default_run()["code"])
    return cells


def save(out, **values):
    page = Page("07-roc", out=out, **{"lam": 0.18, "seed": 0, "datasets": "outlier"} | values)
    lam = page.parameters["lam"]
    page.runs(pd.DataFrame({"dataset": ["glass", "hcv"], "auc": [lam, 1 / 3]}))
    page.judge("Table 18", "λ is small", lam < 0.25, "")
    page.finish()
    return folder.read(out)["07-roc"]


@each_script
def test_the_default_run_is_that_of_the_scripts(script):
    default = provenance.default_of(contents.name_of(script))
    assert default["source"] == plan.source(script), "run irvis reproduce --update"
    declared = parameters.declared(script)
    assert list(declared) == [*default["parameters"], "out", "job"]
    for name, value in default["parameters"].items():
        assert parameters.checked(name, ast.literal_eval(declared[name])) == value


@pytest.mark.slow
def test_the_default_run_is_that_of_the_package():
    assert provenance.default_run()["code"] == provenance.package_code(), "run --update"


@each_script
def test_every_parameter_has_a_type_and_a_meaning_and_reaches_the_page(script):
    described = papermill.inspect_notebook(script.with_suffix(".ipynb"))
    assert list(described) == list(parameters.declared(script))
    for name, parameter in described.items():
        assert parameter["inferred_type_name"].split()[0] in ("str", "int", "float", "bool", "list")
        assert len(parameter["help"].split()) >= 3, name
        assert f"{name}={name}" in code_of(script)[1]


@each_script
def test_running_all_cells_a_second_time_is_the_same_code(script):
    twice = provenance.divide(code_of(script) * 2, parameters.declared(script))
    assert twice.source == plan.source(script)


def test_the_default_run_is_not_marked(history, tmp_path):
    assert save(tmp_path)["job"] == "default"
    claims = ledger.read([tmp_path / "claims.csv"])
    assert claims[ledger.QUALIFIERS].to_numpy().tolist() == [["", ""]]


def test_a_value_that_was_typed_into_the_parameters_cell_counts_as_changed(history, tmp_path):
    history += [PARAMETERS.replace("0.18", "0.3"), *BODY]
    assert save(tmp_path, lam=0.3)["job"] == "lam=0.3"
    claims = ledger.read([tmp_path / "claims.csv"])
    assert claims[ledger.QUALIFIERS].to_numpy().tolist() == [["lam", ""]]


@pytest.mark.parametrize(
    "cells",
    [
        [PARAMETERS, *BODY[:5], BODY[5] + "\nresult = None", *BODY[6:]],
        [PARAMETERS, *BODY[:5], *BODY[6:]],
        ["irvis.compare = print", PARAMETERS, *BODY],
        [PARAMETERS + "\nimport mine", *BODY],
        [PARAMETERS, BODY[0], "lam = 0.3", *BODY[1:]],
        [PARAMETERS, *BODY, PARAMETERS.replace("0.18", "0.3"), *BODY[1:]],  # the page has 0.18
        [],
    ],
)
def test_other_cells_are_never_the_default_run(history, tmp_path, cells):
    save(tmp_path)
    history[:] = cells
    assert save(tmp_path)["job"] == "edited"
    assert list(ledger.read([tmp_path / "claims.csv"])["other_code"]) == ["yes"]
    with pytest.warns(UserWarning, match="did not all run the same code"):
        assert set(irvis.load_runs(tmp_path, 7)["job"]) == {"default", "edited"}


def test_another_package_is_marked(history, tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "package_code", lambda: "edited")
    save(tmp_path)
    assert list(ledger.read([tmp_path / "claims.csv"])["other_code"]) == ["yes"]


def test_a_misspelt_parameter_is_refused_and_papermills_own_are_not(history):
    history[2:] = ['# Parameters\nlam = 0.3\nPAPERMILL_INPUT_PATH = "x"\n', BODY[0]]
    Page("07-roc", lam=0.3)
    history[2] = "# Parameters\nlamda = 0.3\n"
    with pytest.raises(InputError, match="has no parameter lamda; it has datasets, job, lam"):
        Page("07-roc", lam=0.18)
    history += [PARAMETERS, BODY[0]]  # The reader has deleted papermill's cell.
    Page("07-roc", lam=0.18)


def test_a_users_notebook_may_keep_a_parameter_from_its_page(history, tmp_path):
    history[:] = ["lam = 0.1\nmine = 1", "# Parameters\nmine = 2\nlam = 0.2", "page = ..."]
    Page("77-mine", lam=0.2, seed=0, out=tmp_path).finish()
    record = folder.read(tmp_path)["77-mine"]
    assert (record["job"], record["overridden"]) == ("lam=0.2,seed=0", ["lam"])


@pytest.mark.filterwarnings("error")
def test_a_sweep_is_one_frame_with_a_column_for_each_parameter(history, tmp_path):
    for lam in (0.1, 0.3, 0.1):
        for seed in (0, 1):
            save(tmp_path, lam=lam, seed=seed, methods="OF")
    runs = irvis.load_runs(str(tmp_path), "07-roc")
    assert len(runs) == 2 * 2 * 2
    assert runs.query("dataset == 'glass'").groupby("lam")["auc"].max().to_dict() == {
        0.1: 0.1,
        0.3: 0.3,
    }
    assert list(runs.query("dataset == 'hcv'")["auc"]) == pytest.approx([1 / 3] * 4, rel=1e-15)
    assert set(zip(runs["datasets"], runs["methods"], strict=True)) == {("outlier", "['OF']")}
    assert set(runs["overridden"]) == {"lam, methods", "lam, methods, seed"}
    verdicts = irvis.load_verdicts(tmp_path, "roc").groupby(["lam", "verdict"]).size()
    assert verdicts.to_dict() == {(0.1, "consistent"): 2, (0.3, "differs"): 2}


@pytest.fixture
def on_bundled_data(history, tmp_path, monkeypatch):
    """Return a function that starts a job on glass and hcv, which it has only if told so."""
    monkeypatch.delenv("IRVIS_DATA", raising=False)
    monkeypatch.setenv("IRVIS_CACHE", str(tmp_path))
    glass = datasets.locate("glass")

    def start(has_hcv, lam=0.18):
        record_for.cache_clear()
        page = Page("07-roc", out=tmp_path, lam=lam)
        with monkeypatch.context() as patch:
            if has_hcv:
                patch.setattr(datasets, "locate", lambda name: glass)
            page.record_data(["glass", "hcv"])
        page.runs(pd.DataFrame({"has_hcv": [has_hcv]}))
        return page

    return start


def test_a_job_that_lacked_data_is_named_until_a_whole_one_replaces_it(on_bundled_data, tmp_path):
    on_bundled_data(has_hcv=False).finish()
    with pytest.warns(UserWarning, match="lacked data sets.*: default. Get the data"):
        assert list(irvis.load_runs(tmp_path, 7)["absent"]) == ["hcv"]
    on_bundled_data(has_hcv=True).finish()
    assert list(irvis.load_runs(tmp_path, 7)["absent"]) == [""]


@pytest.mark.parametrize("lam", [0.18, 0.3])
def test_a_job_that_lacks_data_neither_replaces_nor_joins_whole_ones(
    on_bundled_data, tmp_path, lam
):
    began_earlier = on_bundled_data(has_hcv=False, lam=lam)
    on_bundled_data(has_hcv=True).finish()
    before = folder.read(tmp_path)
    with pytest.raises(InputError, match="lacks hcv, which another job of 07-roc"):
        on_bundled_data(has_hcv=False, lam=lam)
    with pytest.raises(InputError, match="irvis fetch"):
        began_earlier.finish()
    assert folder.read(tmp_path) == before
    assert list(irvis.load_runs(tmp_path, 7)["has_hcv"]) == [True]


@pytest.mark.parametrize("given", [None, 0.3])
def test_other_lams_must_be_a_list_which_may_be_empty(given):
    assert parameters.checked("other_lams", "[]") == []
    with pytest.raises(InputError, match="a list in square brackets, (?!with)"):
        parameters.checked("other_lams", given)


def test_only_a_job_that_changes_nothing_is_called_default():
    Page("07-roc", job="default", lam=0.18)
    with pytest.raises(InputError, match="changes lam cannot be called default"):
        Page("07-roc", job="default", lam=0.3)


def test_lists_in_the_runs_become_rows(tmp_path):
    page = Page("05-detection", out=tmp_path)
    page.runs(pd.DataFrame({"auc": [0.5], "top_k": [[5, 10]], "found": [[1, 2.5]]}))
    page.finish()
    runs = irvis.load_runs(tmp_path, 5)
    assert runs[["auc", "top_k", "found"]].to_numpy().tolist() == [[0.5, 5, 1], [0.5, 10, 2.5]]


def test_a_named_job_is_replaced_only_by_one_with_its_parameters(tmp_path):
    for _ in range(2):
        save(tmp_path, job=3, lam=0.1)
    with pytest.raises(InputError, match="3.json holds a job with other parameters"):
        Page("07-roc", out=tmp_path, job="3", lam=0.2)
    (tmp_path / "jobs" / "07-roc" / "3.json").unlink()
    save(tmp_path, job=3, lam=0.2)
    assert list(irvis.load_runs(tmp_path, 7)["lam"]) == [0.2, 0.2]


def test_of_two_jobs_that_start_with_one_name_the_second_is_refused(tmp_path):
    second = Page("07-roc", out=tmp_path, job="x", lam=0.2)
    save(tmp_path, job="x", lam=0.1)
    with pytest.raises(InputError, match="other parameters"):
        second.finish()


@pytest.mark.parametrize("name", ["../x", "a/b", "a b", ".hidden", "x" * 101])
def test_a_name_that_is_no_plain_file_name_is_refused(name):
    with pytest.raises(InputError, match="job must be"):
        Page("07-roc", job=name)


def test_long_and_odd_parameters_get_distinct_plain_names():
    choices = [{"lams": [0.123456] * 30 + [last]} for last in (1, 2)]
    choices += [{"file": "a/b"}, {"file": "ab"}, {"file": "a b"}]
    names = {jobs.name_for(choice, is_edited=False) for choice in choices}
    assert len(names) == len(choices)
    assert all(map(jobs.NAME.fullmatch, names))


def test_the_parameter_out_wins_over_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path / "variable"))
    save(tmp_path / "parameter")
    assert [file.name for file in tmp_path.iterdir()] == ["parameter"]


def test_what_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(InputError, match="no notebook has saved its results in .*typo"):
        irvis.load_runs(tmp_path / "typo", 7)
    assert not (tmp_path / "typo").exists()
    Page("04-baselines", out=tmp_path).finish()
    with pytest.raises(InputError, match="no job of 7; it has 04-baselines"):
        irvis.load_runs(tmp_path, 7)
    with pytest.raises(InputError, match="04-baselines has recorded no runs"):
        irvis.load_runs(tmp_path, 4)


def test_a_folder_with_saved_json_opens_and_a_new_job_keeps_all_of_it(history, tmp_path):
    out = shutil.copytree(SAVED, tmp_path / "out")
    before = json.loads((out / "saved.json").read_bytes())["notebooks"]
    assert irvis.load_runs(out, 7).groupby("lam").size().to_dict() == {0.1: 4, 0.3: 4}
    assert len(irvis.load_runs(out, "your-method")) == 4
    assert set(irvis.load_verdicts(out, 7)["overridden"]) == {"lam, quick, repeats"}

    Page("04-baselines", out=out).finish()
    assert not (out / "saved.json").exists()
    for name, record in before.items():
        assert folder.read(out)[name].items() >= record.items()
        assert all(
            (out / file).read_bytes() == (SAVED / file).read_bytes() for file in record["files"]
        )
    claims = ledger.read([out / "claims.csv"])
    assert list(claims["other_code"]) == ["yes"] * 4

    page = Page("07-roc", out=out, lam=0.3, missing_rate=None, repeats=10, seed=0, quick=False)
    page.runs(pd.DataFrame({"auc": [0.5]}))
    page.finish()
    with pytest.warns(UserWarning, match="same code"):
        assert irvis.load_runs(out, 7).groupby("lam").size().to_dict() == {0.1: 4, 0.3: 1}
