"""A guess uses all the evidence in the file, and what is doubtful or not checked is reported."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from irvis import read_table
from irvis.beyond.score import apart
from irvis.cli import main
from irvis.errors import InputError

INPUTS = Path(__file__).parents[2] / "inputs"


@pytest.fixture
def file(tmp_path):
    """Give a function that saves keyword arguments as a file's columns, and returns its path."""

    def write(name="in.csv", separator=",", **columns):
        pd.DataFrame(columns).to_csv(tmp_path / name, sep=separator, index=False)
        return tmp_path / name

    return write


@pytest.fixture
def score(tmp_path, capsys):
    def score(*arguments):
        """Return what is printed, and the table that -o writes."""
        out = tmp_path / "out.parquet"
        assert main(["score", *map(str, arguments), "-o", str(out)]) == 0
        return capsys.readouterr().out, pd.read_parquet(out)

    return score


def notes(table):
    return "\n".join(table.attrs["notes"])


@pytest.mark.parametrize("options", [{}, {"ignore": "flaeche"}, {"columns": "miete,gewicht"}])
def test_one_column_shows_the_decimal_comma_of_the_others(options):
    table = read_table(INPUTS / "german.csv", **options)
    assert table.loc[2, ["miete", "gewicht"]].tolist() == [1947, 1.114]
    assert "Read '1.947' in miete as 1947" in notes(table)


def test_a_file_and_its_reference_are_read_alike(score):
    printed, _ = score(INPUTS / "german.csv", "--reference", INPUTS / "german-ref.csv")
    assert "Scored 40 rows on 3 columns" in printed


def test_the_reference_settles_what_the_file_cannot(score, file):
    old = file("old.tsv", "\t", rent=[1947, 1200, 980, 1530] * 3, n=[1, 5, 2] * 4)
    new = file("new.tsv", "\t", rent=["1.530", "1.210", "1.900"], n=[1, 5, 2])
    printed, _ = score(new, "--reference", old, "--method", "per-column")
    assert "Read '1.530' in rent as 1530" in printed


@pytest.mark.parametrize(
    ("separator", "cell", "value", "noted"),
    [
        (";", "1.947", 1947, True),
        (";", "1,947", 1.947, True),
        ("\t", "1.947", 1.947, True),
        (",", "1,947", 1947, True),
        (",", "1.947", 1.947, False),
    ],
)
def test_without_evidence_a_guess_is_reported(file, separator, cell, value, noted):
    cells = [cell, cell.replace("1", "2"), cell.replace("1", "5")]
    table = read_table(file(separator=separator, v=cells, n=[3, 9, 4]))
    assert table.loc[2, "v"] == value
    assert ("--decimal changes that" in notes(table)) == noted


def test_two_digit_years_lie_together(score):
    printed, out = score(INPUTS / "staff-yy.csv")
    assert not out["outlier_flag"].any()
    assert "'02/11/67' as 1967-11-02 to '11/04/02' as 2002-04-11" in printed


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y", "%d-%b-%y", "%y-%m-%d", "%d.%m.%y %H:%M"])
@pytest.mark.parametrize(("first", "last"), [("1940", "1995"), ("1999", "2001"), ("2015", "2030")])
def test_two_digit_years_give_the_dates_that_were_written(file, form, first, last):
    days = pd.date_range(first, last, periods=200).normalize()
    table = read_table(file(day=days.strftime(form), n=np.arange(200) % 7))
    if "%y-" in form and int(last) - int(first) > 27:
        assert "have two digits" in notes(table) or "day" not in table  # it may be day first
    else:
        assert list(table["day"]) == list(days)


def test_both_orders_of_day_and_month_are_reported_and_nothing_is_swapped():
    table = read_table(INPUTS / "mixed-date-order.csv")
    assert "Both orders of day and month occur in seen: 48 day first" in notes(table)
    days = table["seen"].dropna().dt
    assert ((days.day > 12) | (days.day == days.month)).all()


def test_one_date_in_the_other_order_is_a_slip_however_long_the_file(file):
    cells = list(pd.date_range("2020-01-01", periods=3000).strftime("%d/%m/%Y"))
    cells[1001] = "09/28/2022"
    table = read_table(file(day=cells, n=np.arange(3000) % 7))
    assert table["day"].count() == 2999
    assert "1 month first, such as '09/28/2022' in row 1003. Read day first" in notes(table)


def test_another_column_or_the_reference_settles_the_order(file, score):
    months = pd.date_range("2024-01-01", periods=12, freq="MS")
    start = months.strftime("%m/%d/%Y")
    end = (months + pd.Timedelta(days=20)).strftime("%m/%d/%Y")
    assert list(read_table(file(start=start, end=end))["start"]) == list(months)
    old = file("old.csv", day=end, n=[1, 5] * 6)
    new = file("new.csv", day=start, n=[1, 5] * 6)
    printed, _ = score(new, "--reference", old, "--method", "per-column")
    assert "Read '02/01/2024' in day month first" in printed


def test_the_output_names_a_column_that_moved_away_in_every_row(score):
    _, out = score(INPUTS / "june.csv", "--reference", INPUTS / "may.csv")
    assert out["outlier_reason"].str.contains("not scored: weight").all()


def test_the_output_names_every_column_that_was_left_out(score, file):
    times = [f"9:{minute:02}" for minute in range(12)]
    _, out = score(file(id=range(12), at=times, n=[1, 5, 2] * 4), "--method", "per-column")
    assert out["outlier_reason"].str.contains("not scored: at ").all()
    assert "not scored in any row: id (identifier)" in out["outlier_reason"][0]


@pytest.mark.parametrize(
    ("name", "column", "said", "cells"),
    [
        ("metres.csv", "height", "36 cells with 1.569 to 1.885", 36),
        ("century-late.csv", "built", "12 cells with 2015-12-31 to 2046-12-31", 12),
        ("lone-level.csv", "status", "'banana', in row 52", 1),
    ],
)
def test_values_that_stand_apart_are_named_in_every_output(
    score, tmp_path, name, column, said, cells
):
    printed, out = score(INPUTS / name, "--report", tmp_path / "page.html")
    assert said in printed
    assert said in (tmp_path / "page.html").read_text("utf-8").replace("&#39;", "'")
    assert said in notes(read_table(INPUTS / name))
    assert out["outlier_reason"].str.contains(f"{column} stands apart").sum() == cells


def named_rows(column):
    """Return the positions of the values that stand apart in a column."""
    rows = set()
    for group, _ in apart.groups(pd.DataFrame({"v": column})):
        rows.update(group.index)
    return rows


@pytest.mark.parametrize("share", [0.01, 0.12, 0.45])
@pytest.mark.parametrize("factor", [1000, 0.001, -1])
@pytest.mark.parametrize("rows", [100, 5000])
def test_any_number_of_values_may_stand_apart(share, factor, rows):
    column = np.random.default_rng(0).lognormal(10, 0.3, rows).round()
    wrong = int(share * rows)
    column[:wrong] *= factor
    assert set(range(wrong)) <= named_rows(column)
    assert len(named_rows(column)) <= wrong + 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(170, 9, 300).round(1),
        lambda rng: rng.lognormal(0, 2, 300),
        lambda rng: rng.poisson(4, 300) * 1.0,
        lambda rng: rng.choice([0, 1, 2, 5, 10, 100], 300) * 1.0,
        lambda rng: (rng.random(300) < 0.3) * rng.gamma(2, 3, 300).round(1),
        lambda rng: pd.Categorical(rng.choice(["no", "yes"], 300, p=[0.96, 0.04])),
        lambda rng: pd.Categorical(rng.zipf(2, 300).astype(str)),
    ],
)
def test_little_stands_apart_in_a_clean_column(draw):
    columns = [draw(np.random.default_rng(seed)) for seed in range(40)]
    with_a_note = [column for column in columns if named_rows(column)]
    assert len(with_a_note) <= 4


@pytest.mark.parametrize(
    ("column", "rows"),
    [
        ([1.70, 1.72, 1.68, 1.75, 1.81, 1.65, 170, 172, 168, 175, 181, 165], range(6)),
        ([23000.0] * 30 + [230] * 245 + [231] * 25, range(30)),
        ([0.19] * 30 + [19] * 270, range(30)),
        ([0.0] * 9, []),
        ([1.0, 2] * 9, []),
    ],
)
def test_half_a_column_or_all_beside_a_constant_may_stand_apart(file, column, rows):
    assert named_rows(column) == set(rows)
    table = read_table(file(v=column, n=np.arange(len(column)) % 3))
    assert ("Far from" in notes(table)) == bool(rows)


def test_a_dash_for_no_cents_is_no_minus(file):
    table = read_table(file(separator=";", v=["1.550,-", "694,--", "12", "7-"], n=[1, 5] * 2))
    assert list(table["v"]) == [1550, 694, 12, -7]


def test_cells_without_their_columns_unit_are_reported(file):
    table = read_table(file(views=["1.6K", "2.1K", "694", "3.0K"], n=[1, 5] * 2))
    assert "'1.6K' in views, though without its unit: '694' in row 4" in notes(table)


def test_a_column_that_is_empty_beside_its_reference_is_named(score, file):
    old = file("old.csv", pulse=[60, 72, 81] * 4, n=[1, 5] * 6)
    printed, out = score(file(pulse=[""] * 4, n=[1, 5] * 2), "--reference", old, "--lam", 0.2)
    assert "pulse has no value" in printed
    assert out["outlier_reason"].str.contains("pulse has no value").all()


def test_row_names_without_a_heading_do_not_shift_the_columns(score):
    _, out = score(INPUTS / "row-names.tsv")
    assert out.loc[out["outlier_flag"], "rent"].tolist() == [7390]
    expected = pd.read_csv(INPUTS / "row-names.tsv", sep="\t")
    table = read_table(INPUTS / "row-names.tsv")
    assert table.to_dict("list") == expected.to_dict("list")


def test_a_column_cannot_be_both_chosen_and_ignored():
    with pytest.raises(InputError, match="both name miete"):
        read_table(INPUTS / "german.csv", columns="miete,gewicht", ignore="miete")


def test_columns_may_be_chosen_by_those_of_another_table():
    first = read_table(INPUTS / "german-ref.csv", ignore="miete")
    second = read_table(INPUTS / "german.csv", columns=first.columns)
    assert list(second.columns) == list(first.columns)


@pytest.mark.parametrize(
    ("content", "options", "python_spelling"),
    [
        ("a,b\n1,2\n", {"sheet": "x"}, "--sheet is the argument sheet"),
        ("a\tb\n987\t1\n1,234\t5\n12\t2\n", {}, 'write decimal="point"'),
        ("v\n1,5\n2,5\n3,25\n", {}, 'write delimiter=";"'),
        (
            "a,b\n1,2\n",
            {"columns": "a", "ignore": "a"},
            "--columns is the argument columns, and --ignore is the argument ignore",
        ),
    ],
)
def test_an_error_explains_only_the_options_that_it_names(
    tmp_path, content, options, python_spelling
):
    path = tmp_path / "in.csv"
    path.write_text(content, "utf-8")
    with pytest.raises(InputError) as error:
        read_table(path, **options)
    assert str(error.value).endswith(f" (In Python or a notebook, {python_spelling}.)")
    assert "gap" not in str(error.value).removeprefix(str(path))


@pytest.mark.parametrize("name", ["sales--2024.csv", "no--header.csv"])
def test_dashes_in_a_file_name_are_not_taken_for_an_option(tmp_path, name):
    with pytest.raises(InputError) as error:
        read_table(tmp_path / name)
    assert "Python" not in str(error.value)


@pytest.mark.parametrize("name", ["hours", "hours for pay", "Ann's hours"])
def test_a_note_gives_the_argument_that_drops_a_missing_value_code(file, name):
    path = file(**{name: [38, 40, 20, -9] * 3, "n": [1, 5] * 6})
    assert f'write gap="{name}=-9".)' in notes(read_table(path))
    assert read_table(path, gap=f"{name}=-9")[name].isna().sum() == 3


def test_a_note_gives_the_header_row_as_a_number(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("1,7\n5,3\n2,9\n8,4\n", "utf-8")
    assert "write header=1.)" in notes(read_table(path))
