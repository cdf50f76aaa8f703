import base64
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter

import irvis
from irvis.errors import InputError
from irvis.plots import style
from irvis.study import data_files, datasets, folder
from irvis.study.page import Page
from irvis.study.paper_table import PaperTable


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path))
    return tmp_path


def notebook(lam, table="auc"):
    """Return the page of a quick notebook with one table and its runs, not yet finished."""
    page = Page("07-roc", lam=lam, repeats=10, quick="true")
    frame = pd.DataFrame({"dataset": ["glass", "hcv"], "auc": [0.5, None]})
    page.table(frame, table)
    page.runs(frame)
    return page


def test_nothing_is_saved_until_the_end_and_then_numbers_with_their_parameters(out):
    page = notebook(0.25)
    assert not list(out.glob("[!.]*"))
    page.finish()
    saved = "dataset,auc,lam,repeats,quick\nglass,0.5,0.25,1,True\nhcv,,0.25,1,True\n"
    assert (out / "tables" / "auc.csv").read_text("utf-8") == saved


def test_a_sweep_keeps_every_run_and_the_tables_of_one(out):
    lams = [0.1, 0.2, 0.3, 0.30001]
    with ThreadPoolExecutor() as pool:
        list(pool.map(Page.finish, [notebook(lam, f"auc-{lam}") for lam in lams]))
    assert sorted(set(pd.concat(map(pd.read_csv, out.glob("runs/07-roc/*.csv")))["lam"])) == lams
    last = folder.read(out)["07-roc"]["parameters"]["lam"]
    assert [file.name for file in out.glob("tables/*")] == [f"auc-{last}.csv"]


def test_recording_again_replaces_and_a_page_made_again_loses_nothing(out):
    def record(page, value):
        page.table(pd.DataFrame({"x": [value]}), "t")
        page.cells("Table 1", pd.DataFrame({"ours": [value]}), dataset="glass")
        page.judge("Table 1", "It is small", value < 2, "t")

    page = Page("07-roc", lam=0.2)
    record(page, 1)
    record(page, 2)
    Page("07-roc", lam=0.2).finish()
    assert list(pd.read_csv(out / "tables" / "t.csv")["x"]) == [2]
    assert list(pd.read_csv(out / "cells" / "07-roc.csv")["ours"]) == [2]
    assert list(pd.read_csv(out / "claims" / "07-roc.csv")["verdict"]) == ["differs"]


def test_nothing_recorded_under_an_old_parameter_is_saved_under_the_new(out):
    notebook(0.2)
    Page("07-roc", lam=0.4, repeats=10, quick=True, job="x").finish()
    assert folder.read(out)["07-roc"]["files"] == ["claims/07-roc.csv", "jobs/07-roc/x.json"]


def test_a_moved_notebook_replaces_its_former_entry_and_keeps_its_runs(out):
    for name, seed in [("22-when-gaps-help", 0), ("extensions/when-gaps-help", 1)]:
        page = Page(name, seed=seed)
        page.judge("Table 1", "It holds", True, "")
        page.runs(pd.DataFrame({"auc": [0.5]}))
        page.finish()
    records = folder.read(out)
    assert list(records) == ["extensions/when-gaps-help"]
    assert len(list(out.glob("claims/**/*.csv"))) == 1
    runs = [pd.read_csv(out / name) for name in folder.files(records) if name.startswith("runs/")]
    assert sorted(pd.concat(runs)["seed"]) == [0, 1]


def test_a_figure_shows_as_a_picture_and_is_drawn_anew_after_a_change():
    figure, (ax,) = style.panels()
    figure.suptitle("A title")
    shown, _ = DisplayFormatter().format(figure)
    assert shown["text/plain"] == "A title"
    assert base64.b64decode(shown["image/png"]).startswith(b"\x89PNG")
    before = style.picture(figure)
    ax.plot([1, 2])
    assert style.picture(figure) != before


def saved_files(out):
    return {file: file.read_bytes() for file in out.glob("[!.]*/**/*.*")} | {
        file: file.read_bytes() for file in out.glob("[!.]*.*")
    }


N_RENAMES = 12  # by which a second job takes the place of the first


@pytest.mark.parametrize("renames", range(N_RENAMES))
def test_a_file_that_cannot_be_replaced_leaves_the_folder_as_it_was(out, monkeypatch, renames):
    count = itertools.count()
    rename = Path.replace

    def fail_once(source, target):
        if next(count) == renames:
            raise PermissionError(13, "open in Excel", str(target))
        return rename(source, target)

    notebook(0.1).finish()
    before = saved_files(out)
    page = notebook(0.2)
    monkeypatch.setattr(Path, "replace", fail_once)
    with pytest.raises(PermissionError):
        page.finish()
    assert saved_files(out) == before
    page.finish()
    assert set(irvis.load_runs(out, 7)["lam"]) == {0.1, 0.2}


@pytest.mark.parametrize("renames", range(N_RENAMES + 1))
def test_a_killed_save_leaves_no_job_in_part_and_loses_no_other(out, monkeypatch, renames):
    renames_left = iter(range(renames))
    rename = Path.replace

    def rename_until_killed(source, target):
        next(renames_left)
        return rename(source, target)

    notebook(0.1).finish()
    with monkeypatch.context() as patch, suppress(StopIteration):
        patch.setattr(Path, "replace", rename_until_killed)
        notebook(0.2).finish()
    finished = {0.1, 0.2} if renames == N_RENAMES else {0.1}
    assert set(irvis.load_runs(out, 7)["lam"]) == finished
    for record in folder.read(out).values():
        assert set(pd.read_csv(out / "tables" / "auc.csv")["lam"]) == {record["parameters"]["lam"]}
    notebook(0.2).finish()
    assert set(pd.read_csv(out / "tables" / "auc.csv")["lam"]) == {0.2}
    assert list(irvis.load_runs(out, 7)["lam"]) == [0.1, 0.1, 0.2, 0.2]


def test_a_full_disk_leaves_the_folder_as_it_was(out, monkeypatch):
    def full(file, content):
        file.touch()
        raise OSError(28, "no space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space left: .*auc.csv"):
        patch.setattr(Path, "write_bytes", full)
        notebook(0.2).finish()
    assert not list(out.glob("[!.]*"))


def test_a_folder_that_cannot_be_locked_is_named(out, monkeypatch):
    def no_locks(*_, **__):
        raise OSError("No locks available")

    monkeypatch.setattr(folder.FileLock, "acquire", no_locks)
    with pytest.raises(InputError, match="cannot lock .* local disk"):
        notebook(0.2).finish()


def test_the_users_matplotlib_settings_change_no_figure(out):
    def saved(**settings):
        with matplotlib.rc_context(settings):
            page = Page("07-roc")
            page.figure(style.panels()[0], "f")
            page.finish()
        return [file.read_bytes() for file in sorted(out.glob("figures/*"))]

    theirs = {"text.usetex": True, "axes.facecolor": "red", "savefig.bbox": "tight"}
    figures = saved()
    assert figures
    assert saved(**theirs) == figures


@pytest.mark.parametrize("given", ["['glass']", "glass", ("glass",)])
def test_datasets_narrows_to_the_named_sets(given):
    page = Page("07-roc", datasets=given)
    assert list(page.datasets()) == ["glass"]
    assert page.scope(["glass"]) == " This run had 1 of the 12 data sets of a full run."


def test_all_of_a_papers_sets_is_no_narrowing():
    page = Page("07-roc", datasets="outlier")
    assert page.parameters == {}
    assert list(page.datasets(["glass"])) == ["glass"]
    assert page.scope(["glass"]) == ""


@pytest.mark.parametrize("given", ["wine", "glass,wine"])
def test_another_papers_set_is_refused_and_not_dropped(given):
    with pytest.raises(InputError, match="names wine, but the sets of the outlier paper"):
        Page("07-roc", datasets=given).datasets()


def test_the_sample_never_stands_in_for_the_whole_credit_card_file(out, monkeypatch):
    monkeypatch.setenv("IRVIS_CACHE", str(out / "cache"))
    page = Page("13-x", "dtization", datasets="wine,credit-card", full_credit_card=True)
    assert list(page.datasets()) == ["wine"]
    page.finish()
    assert list(folder.read(out)["13-x"]["data"]) == ["wine", "credit-card-full"]


def test_each_page_records_its_own_data(out):
    first = Page("07-roc", datasets="glass")
    first.datasets()
    second = Page("10-dtization", "dtization")
    second.record_data(["wine"])
    first.finish()
    second.finish()
    for notebook, name in [("07-roc", "glass"), ("10-dtization", "wine")]:
        checksum = data_files.checksum_of_bytes(datasets.locate(name))
        assert folder.read(out)[notebook]["data"] == {name: checksum}


def test_a_quick_run_records_what_it_sets_and_refuses_to_replace_a_choice():
    page = Page("13-dtization-comparison", repeats=3, folds=5, trees=100, quick=True)
    assert page.parameters == {"repeats": 1, "folds": 2, "trees": 4, "quick": True}
    with pytest.raises(InputError, match="quick sets folds itself"):
        Page("13-dtization-comparison", folds=4, quick=True)


def test_saving_never_overwrites_a_file_of_the_users(out):
    folder.put(out / "tables" / "auc.csv", "mine")
    with pytest.raises(InputError, match="auc.csv would be overwritten"):
        notebook(0.2).finish()
    notebook(0.3, "other").finish()
    assert (out / "tables" / "auc.csv").read_text("utf-8") == "mine"


def test_saved_runs_hold_no_text_of_an_error(out):
    page = Page("07-roc")
    page.runs(pd.DataFrame({"error": ["", "OSError: no route to u:hunter2@proxy"]}))
    page.finish()
    (file,) = out.glob("runs/07-roc/*.csv")
    assert pd.read_csv(file)["error"].dropna().tolist() == ["the run failed with OSError"]


def test_each_heading_stands_over_its_own_column():
    cells = pd.DataFrame({"set": ["a"], "row": ["b"], "x": ["1"]})
    for index in ([], ["set"], ["set", "row"]):
        html = PaperTable(cells.set_index(index) if index else cells, "")._repr_html_()
        *heads, body = (
            row.select("th, td") for row in BeautifulSoup(html, "html.parser").select("tr")
        )
        names = ["".join(cell.text for cell in column) for column in zip(*heads, strict=True)]
        assert names == list(cells)
        assert len(body) == 3
