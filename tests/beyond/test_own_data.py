"""The notebook "Your own data": its parameters as people write them, and what it shows."""

import ast
import re
from contextlib import chdir

import jupytext
import numpy as np
import pandas as pd
import pytest

from irvis import PaperTable
from irvis.errors import InputError
from irvis.paths import NOTEBOOKS

CELLS = jupytext.read(NOTEBOOKS / "extensions" / "your-own-data.py").cells
PARAMETERS, *VISIBLE = [
    cell.source
    for cell in CELLS
    if cell.cell_type == "code" and "hide-input" not in cell.metadata.get("tags", [])
]
IMPORTS, READING, *_ = VISIBLE


def run(cells, names=None, **given):
    """Run the cells under the given parameters, and return the tables that they end in."""
    names = {} if names is None else names
    exec(PARAMETERS, names)
    names.update(given)
    tables = {}
    for source in cells:
        *statements, last = ast.parse(source).body
        exec(ast.unparse(statements), names)
        if not isinstance(last, ast.Expr):
            exec(ast.unparse(last), names)
        elif isinstance(shown := eval(ast.unparse(last), names), PaperTable):
            tables[shown.caption.partition(" (")[0]] = shown
    return tables


@pytest.fixture
def load(tmp_path):
    """Run the notebook up to its table, by default in the folder where JupyterLab starts it."""
    regions = ["NA", "EU", "AS"]
    # A size such as 1,100 can be read with either decimal mark.
    rows = [f'{regions[i % 3]},"{i % 7 + 1},{i + 100}",{i % 5},{i % 4}' for i in range(30)]
    rows.append("EU,7,1,1")
    (tmp_path / "t.csv").write_text("\n".join(["region,size,a,b", *rows]), "utf-8")

    def load(file="t.csv", folder="notebooks/extensions", **given):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        names = {}
        with chdir(tmp_path / folder):
            run([IMPORTS, READING], names, file=file, **given)
        return names["table"]

    return load


def test_no_file_means_the_sample_and_the_notebooks_folder_comes_first(load, tmp_path):
    assert load("").at[8, "weight_kg"] == 684
    (tmp_path / "notebooks" / "extensions" / "t.csv").write_text("near\n1\n5\n9\n", "utf-8")
    assert list(load()) == ["near"]


def test_from_a_terminal_a_path_starts_at_the_working_directory_alone(load):
    assert "region" in load(folder=".", decimal=",")
    with pytest.raises(InputError, match="^t.csv: No such file"):
        load(folder="some/where", decimal=",")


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


@pytest.fixture
def orders(tmp_path):
    """Return a file with -5 in row 12, 1.0149 in row 22, and a late date in row 32."""
    rng = np.random.default_rng(0)
    n_rows = 300
    ordered = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=n_rows), "D")
    table = pd.DataFrame(
        {
            "order_id": [f"A-{i:04}" for i in range(n_rows)],
            "ordered": ordered,
            "shipped": ordered + pd.to_timedelta(rng.integers(1, 6, n_rows), "D"),
            "quantity": rng.integers(1, 10, n_rows),
            "price": rng.choice([4.5, 10, 12.25, 20], n_rows),
            "rate": rng.normal(1.006, 0.001, n_rows).round(4),
        }
    )
    table["total"] = table["quantity"] * table["price"]
    table.loc[10, "quantity"] = -5
    table.loc[20, "rate"] = 1.0149
    table.loc[30, "shipped"] += pd.Timedelta(days=150)
    table.to_csv(tmp_path / "orders.csv", index=False)
    return str(tmp_path / "orders.csv")


@pytest.mark.slow
def test_a_strange_row_is_shown_whole_with_its_digits_and_without_invented_times(orders):
    tables = run(VISIBLE, file=orders)
    strangest = tables["The strangest rows"].cells
    assert strangest.loc[12, ["order_id", "quantity"]].tolist() == ["A-0010", "-5"]

    reasons = tables["The reason for each row"].cells["reason"]
    assert re.search(r"quantity (is|=) -5\b", reasons[12])
    high = re.search(r"rate is 1.0149, expected .* to ([\d.]+)\)", reasons[22])[1]
    assert 1.006 < float(high) < 1.01
    assert re.search(r"expected about \d{4}-\d\d-\d\d \(", reasons[32])
    assert not re.search(r"\d:\d\d", "".join(map(repr, tables.values())))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["cells", "joint", "per-column"])
def test_a_changed_file_reaches_every_visible_cell(orders, method, capsys):
    expected = run(VISIBLE, file=orders, method=method)
    expected_text = capsys.readouterr().out

    names = {}
    run(VISIBLE, names)
    capsys.readouterr()
    tables = run(VISIBLE, names, file=orders, method=method)
    assert repr(tables) == repr(expected)
    assert capsys.readouterr().out == expected_text
    assert all("orders.csv" in table.caption for table in tables.values())
    assert "orders.csv" in names["figure"].get_suptitle()
