"""Notebook 15's parameters, as people write them."""

import pytest

from irvis.score.notebook import read
from irvis.study.parameters import checked

DEFAULTS = dict.fromkeys(["ignore", "sheet", "delimiter", "encoding", "decimal", "not_gap"], "")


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
        given = DEFAULTS | {"header": -1} | given
        return read(file, {name: checked(name, value) for name, value in given.items()})[1]

    return load


@pytest.mark.parametrize("ignore", ["a,b", ["a", "b"], ("a", "b"), {"a", "b"}, '["a", "b"]'])
def test_columns_are_ignored_however_they_are_listed(load, ignore):
    assert list(load(ignore=ignore, decimal=",").data) == ["region", "size"]


def test_advice_names_parameters_and_can_be_followed(load):
    with pytest.raises(
        ValueError, match='set decimal = "point" for 1100, or set decimal = "comma"'
    ):
        load()
    columns = load(decimal=",")
    assert columns.data["size"].iloc[0] == 1.1
    assert 'set not_gap = "NA".' in " ".join(columns.notes)
    assert load(decimal=".", not_gap="NA").data["region"].notna().all()
    with pytest.raises(ValueError, match="`sheet` is for workbooks"):
        load(sheet="x")
    with pytest.raises(ValueError, match="there is no file nope.csv"):
        load("nope.csv")
