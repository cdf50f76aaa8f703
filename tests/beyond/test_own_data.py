"""Notebook 15's parameters, as people write them."""

import re
from contextlib import chdir

import pytest

from irvis.errors import InputError
from irvis.paths import NOTEBOOKS

SCRIPT = (NOTEBOOKS / "15-your-own-data.py").read_text("utf-8")
# The script up to its first folded cell, and from there to the line that reads the table.
DEFAULTS, READING = re.match(
    r'(?s)(.*?)# %% tags=\["hide-input"\](.*?\ntable = [^\n]*)', SCRIPT
).groups()


@pytest.fixture
def load(tmp_path):
    """Run the notebook up to its table, in the folder where JupyterLab would start it."""
    regions = ["NA", "EU", "AS"]
    # A size such as 1,100 can be read with either decimal mark.
    rows = [f'{regions[i % 3]},"{i % 7 + 1},{i + 100}",{i % 5},{i % 4}' for i in range(30)]
    rows.append("EU,7,1,1")
    (tmp_path / "t.csv").write_text("\n".join(["region,size,a,b", *rows]), "utf-8")
    (tmp_path / "notebooks").mkdir()

    def load(file="t.csv", **given):
        names = {}
        exec(DEFAULTS, names)
        names.update(given, file=file)
        with chdir(tmp_path / "notebooks"):
            exec(READING, names)
        return names["table"]

    return load


def test_no_file_means_the_sample_and_the_notebooks_folder_comes_first(load, tmp_path):
    assert load("").at[8, "weight_kg"] == 684
    (tmp_path / "notebooks" / "t.csv").write_text("near\n1\n5\n9\n", "utf-8")
    assert list(load()) == ["near"]


@pytest.mark.parametrize("ignore", ["a,b", ["a", "b"], ("a", "b"), {"a", "b"}, '["a", "b"]'])
def test_columns_are_ignored_however_they_are_listed(load, ignore):
    assert list(load(ignore=ignore, decimal=",")) == ["region", "size"]


def test_advice_names_parameters_and_can_be_followed(load):
    with pytest.raises(InputError, match="--decimal point for 1,?100.* a notebook"):
        load()
    table = load(decimal=",")
    assert table.at[2, "size"] == 1.1
    assert any("--not-gap NA" in note and 'not_gap="NA"' in note for note in table.attrs["notes"])
    assert load(decimal=".", not_gap="NA")["region"].notna().all()
    assert load(decimal=".", gap="a=4")[["a", "b"]].isna().sum().tolist() == [6, 0]


@pytest.mark.parametrize(
    "given, message",
    [
        ({"sheet": "x"}, "for workbooks.* a notebook"),
        ({"file": "nope.csv"}, "^nope.csv: No such file"),
        ({"encoding": "klingon"}, "right --encoding"),
        ({"delimiter": ";;"}, "one character"),
    ],
)
def test_a_mistaken_parameter_is_named(load, given, message):
    with pytest.raises(InputError, match=message):
        load(**given)


def test_the_notebook_uses_public_names_only():
    assert re.findall(r"^(?:from|import) irvis\.(\S+)", SCRIPT, re.M) == ["paths", "study.page"]
