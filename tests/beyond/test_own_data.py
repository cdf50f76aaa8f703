"""Notebook 15's parameters, as people write them."""

import re

import pytest

from irvis import read_table
from irvis.paths import NOTEBOOKS
from irvis.study.page import Page

DEFAULTS = dict.fromkeys(
    ["ignore", "sheet", "delimiter", "encoding", "decimal", "gap", "not_gap"], ""
)


@pytest.fixture
def load(tmp_path, monkeypatch):
    rows = [
        f'{["NA", "EU", "AS"][i % 3]},"{i % 7 + 1},{i + 100}",{i % 5},{i % 4}' for i in range(30)
    ]
    rows.append("EU,7,1,1")
    (tmp_path / "t.csv").write_text("\n".join(["region,size,a,b", *rows]), "utf-8")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")

    def load(file="t.csv", **given):
        page = Page("15-your-own-data", file=file, **DEFAULTS | given)
        return read_table(page.file(), **{name: page.parameters[name] for name in DEFAULTS})

    return load


@pytest.mark.parametrize("ignore", ["a,b", ["a", "b"], ("a", "b"), {"a", "b"}, '["a", "b"]'])
def test_columns_are_ignored_however_they_are_listed(load, ignore):
    assert list(load(ignore=ignore, decimal=",")) == ["region", "size"]


def test_advice_names_parameters_and_can_be_followed(load):
    with pytest.raises(ValueError, match='--decimal point for 1,?100.* is decimal = "X"'):
        load()
    table = load(decimal=",")
    assert table.at[2, "size"] == 1.1
    assert any("--not-gap NA" in note and 'not_gap = "X"' in note for note in table.attrs["notes"])
    assert load(decimal=".", not_gap="NA")["region"].notna().all()
    assert load(decimal=".", gap="a=4")[["a", "b"]].isna().sum().tolist() == [6, 0]
    with pytest.raises(ValueError, match="for workbooks.* is sheet = "):
        load(sheet="x")
    with pytest.raises(ValueError, match="there is no file nope.csv"):
        load("nope.csv")
    with pytest.raises(ValueError, match="'klingon' is no encoding"):
        load(encoding="klingon")


def test_the_notebook_uses_public_names_only():
    script = (NOTEBOOKS / "15-your-own-data.py").read_text("utf-8")
    assert re.findall(r"^(?:from|import) irvis\.(\S+)", script, re.M) == ["study.page"]
