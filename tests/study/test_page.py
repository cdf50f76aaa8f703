import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from irvis.study import folder
from irvis.study.page import Page


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path))
    return tmp_path


def notebook(lam, table="auc"):
    page = Page("07-roc", lam=lam, repeats=10, quick="true")
    frame = pd.DataFrame({"dataset": ["glass", "hcv"], "auc": [0.5, None]})
    page.table(frame, table)
    page.runs(frame)
    return page


def test_nothing_is_saved_until_the_end_and_then_numbers_with_their_parameters(out):
    page = notebook(0.25)
    assert not list(out.iterdir())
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


def test_a_recorded_run_is_left_alone(out):
    folder.write(out / folder.RUN, {})
    notebook(0.2).finish()
    assert sorted(file.name for file in out.iterdir()) == ["run.json", "standalone"]
    assert (out / "standalone" / "tables" / "auc.csv").exists()


def test_moves_that_were_cut_short_are_ended_by_the_next_run(out, monkeypatch):
    def move_once(source, target):
        monkeypatch.setattr(shutil, "move", None)
        source.replace(target)

    notebook(0.1, "old").finish()
    move = shutil.move
    monkeypatch.setattr(shutil, "move", move_once)
    with pytest.raises(TypeError):
        notebook(0.2, "new").finish()
    monkeypatch.setattr(shutil, "move", move)
    with folder.held(out, wait=False):
        saved = {file.relative_to(out).as_posix() for file in out.rglob("*.csv")}
        assert saved == folder.files(folder.read(out)) and "tables/new.csv" in saved
