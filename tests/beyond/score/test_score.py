"""`irvis score` from the outside: what it prints, what it writes, and what it leaves alone."""

import argparse
import csv
import datetime
import os
import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import roc_auc_score

import irvis
from irvis.beyond.score import command, report, scoring
from irvis.beyond.score.explaining import ExplainedCell
from irvis.beyond.score.reasons import CellDescriber
from irvis.beyond.score.wording import one_line, printable
from irvis.cli import main
from irvis.paths import DATA, ROOT

SAMPLE = DATA / "examples" / "checkups.csv"
MANUAL = (ROOT / "docs" / "own-data.md").read_text("utf-8")
QUICK_METHOD = ["--method", "per-column"]  # where any detector will do
BODY_COLUMNS = "age,height_cm,weight_kg"
AWKWARD = [
    ["id", "=name", "<i>v</i>", "id"],
    ["007", "=1+1", "-5", " padded "],
    ["010", "@SUM(A1)", "-1.50", 'a "quote", and\na line'],
    ["123", "-2+3", "2", "12345678901234567890"],
    ["124", "<script>x</script>", "NA", "https://example.org"],
    ["125", "\x1b[31mred", "<b>\x1b[2J", "Zoë"],
    ["126", "+cmd|x", "900", ""],
]


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Run the command beside awkward.csv, and return its output or, if it must fail, its error."""
    monkeypatch.chdir(tmp_path)
    with open("awkward.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(AWKWARD)

    def score(*arguments, status=0):
        assert main(["score", *map(str, arguments)]) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return err if status else out

    return score


def read_cells(path, encoding="utf-8", **dialect):
    with open(path, encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


def month(number, rows=200):
    """Return one of four months of sales. Its month, name and meter differ from the others'."""
    random = np.random.default_rng(number)
    size = random.uniform(10, 20, rows)
    return pd.DataFrame(
        {
            "month": [11, 12, 1, 2][number],
            "name": ["Nov", "Dec", "Jan", "Feb"][number],
            "meter": (1000 * number + np.linspace(0, 990, rows)).round(2),
            "size": size.round(2),
            "price": (3 * size + random.uniform(-1, 1, rows)).round(2),
        }
    )


def test_the_manual_shows_what_is_printed(score):
    line, shown = re.search(r"```console\n\$ irvis score (.*?)\n(.*?)```", MANUAL, re.S).groups()
    file, *options = line.split()
    pattern = ".*".join(map(re.escape, shown.split("...")))
    printed = re.sub("And .* more flagged.*\n", "", score(ROOT / file, *options))
    assert re.fullmatch(pattern, printed)


def test_the_manual_has_every_option():
    parser = argparse.ArgumentParser(add_help=False)
    command.add_arguments(parser)
    for option in re.findall(r"--[\w-]+", parser.format_usage()):
        assert f"`{option}" in MANUAL


METHODS = [
    ([], irvis.CellOutlierFactor()),
    (["--method", "joint"], irvis.JointOutlierFactor()),
    (["--lam", 0.3], irvis.OutlierFactor(lam=0.3)),
]


@pytest.mark.parametrize("options, detector", METHODS)
def test_scores_are_the_detectors_and_the_rows_are_the_inputs(score, options, detector):
    score(SAMPLE, "-o", "out.csv", *options)
    assert [row[:-4] for row in read_cells("out.csv")] == read_cells(SAMPLE)
    data = pd.read_csv(SAMPLE, na_values="refused", parse_dates=["visit"]).drop(columns="id")
    detector.fit(data)
    out = pd.read_csv("out.csv")
    np.testing.assert_allclose(out["outlier_score"], detector.outlier_factor_)
    assert list(out["outlier_flag"]) == list(detector.outlier_factor_ > detector.threshold_)
    assert out["outlier_reason"][out["outlier_flag"]].notna().all()
    assert out["outlier_rank"][out["outlier_score"].idxmax()] == 1
    assert out["outlier_reason"][214].endswith("pulse is not a number")


def test_flagging_by_count_share_and_threshold(score, tmp_path):
    month(0, 300)[["size", "price"]].to_csv("in.csv", index=False)
    assert "Flagged 7 rows" in score("in.csv", "--flag", 7, *QUICK_METHOD)
    assert re.search("(?s)Flagged 15 rows.*And 5 more flagged", score("in.csv", "--flag", "5%"))
    assert "Flagged 0 rows" in score("in.csv", "--threshold", 1e9, *QUICK_METHOD)
    (tmp_path / "ties.csv").write_text("v\n" + "1\n" * 37 + "9\n" * 13, "utf-8")
    assert re.search("Flagged 13 rows: .* tied", score("ties.csv", "--flag", 10, *QUICK_METHOD))


def test_a_faultless_table_has_no_flag_and_its_rows_are_named_by_date(score):
    days = pd.date_range("2024-01-01", periods=200)
    values = np.random.default_rng(0).triangular(0, 1, 2, (200, 3))
    pd.DataFrame(values, days.rename("day"), [*"abc"]).to_csv("in.csv")
    printed = score("in.csv", "--top", 1)
    assert "Flagged 0 rows" in printed
    assert re.search(r"1 +\d+ +2024-\d\d-\d\d ", printed)
    assert "not flagged; highest score: " in printed
    assert "by column" not in printed


def test_a_column_that_names_the_rows_may_be_called_like_one_of_ours(score, tmp_path):
    pd.DataFrame({"rank": [*"abcd"], "v": [1, 2, 3, 9]}).to_csv("in.csv", index=False)
    printed = score("in.csv", "--top", 1, "--report", "out.html", *QUICK_METHOD)
    assert re.search(r"rank +row +rank \(file\) +score", printed)
    assert "<bdi>rank (file)</bdi>" in (tmp_path / "out.html").read_text("utf-8")


def test_every_column_left_out_is_named(score):
    frame = pd.DataFrame({"v": [1, 2, 9]} | {f"same{i}": 0 for i in range(25)})
    frame.to_csv("in.csv", index=False)
    assert "same23, same24." in score("in.csv", *QUICK_METHOD)


def test_a_label_is_compared_and_not_scored(score):
    frame = month(0)[["size", "price"]]
    frame.to_csv("plain.csv", index=False)
    frame.assign(Known=np.where(frame.index % 50 == 6, "bad", "good")).to_csv("in.csv", index=False)
    printed = score("in.csv", "--label", "known", "-o", "with.csv")
    score("plain.csv", "-o", "without.csv", "--method", "joint")
    assert "cell outlier" in score("in.csv", "--label", "known", "--method", "cells")
    out = pd.read_csv("with.csv")
    assert out["outlier_score"].equals(pd.read_csv("without.csv")["outlier_score"])
    auc = roc_auc_score(out["Known"] == "bad", out["outlier_score"])
    assert f"{auc:.3f}, taking 'bad'" in printed
    assert "two values" in score("plain.csv", "--label", "size", status=1)


def test_reasons_are_read_off_the_suspects(score):
    printed = score(SAMPLE, "-o", "out.csv", "--columns", BODY_COLUMNS)
    data = irvis.read_table(SAMPLE, columns=BODY_COLUMNS)
    reasons = pd.read_csv("out.csv")["outlier_reason"].set_axis(data.index)
    suspects = irvis.CellOutlierFactor().fit(data).suspects(data)
    assert 8 in set(suspects["row"])
    for name, count in suspects["column"].value_counts().items():
        assert f"{name}: {count}" in printed.split("rank")[0]
    for cell in suspects.dropna().itertuples():
        pattern = rf"{cell.column} is (\S+), expected about (\S+) .usually (\S+) to (\S+)\)([^;]*)"
        *numbers, given = re.search(pattern, reasons[cell.row]).groups()
        expected = [cell.value, cell.expected, cell.low, cell.high]
        assert list(map(float, numbers)) == pytest.approx(expected, abs=0.51)
        assert tuple(re.findall(r"(\w+) = ", given)) == cell.rests_on


def test_other_methods_state_the_columns_range(score):
    weights = pd.read_csv(SAMPLE)["weight_kg"]
    low, high = weights.quantile([0.05, 0.95], interpolation="nearest")
    printed = score(SAMPLE, "--method", "joint", "--columns", BODY_COLUMNS)
    assert f"weight_kg is 684 (the column's usual range is {low:g} to {high:g})" in printed
    assert "expected" not in printed


@pytest.mark.parametrize(
    "text, numbers, mark, said",
    [
        ("7.7e+006", (7.7e6, 540088, 3e5, 1234567), ".", "7,700,000|540,000|300,000 to 1,235,000"),
        ("2207", (2207, 1978.4, 1871.2, 2009.7), ".", "2207|1978|1871 to 2010"),
        ("$10.00", (10, 5.1234, 1, 9.9996), ".", "$10.00|5|1 to 9.9996"),
        ("0,5", (0.5, 2e-5, 1e-5, 12345.6), ",", "0,5|0,00002|0,00001 to 12.300"),
    ],
)
def test_numbers_read_as_people_write_them(text, numbers, mark, said):
    value, expected, low, high = map(float, numbers)
    cell = ExplainedCell(0, "x", value, expected, low, high, rests_on=(), score=9, blamed=True)
    another_value = 1 if mark == "." else 1e-5  # it gives the column no decimals, or five
    data = pd.DataFrame({"x": [value, another_value]})
    describer = CellDescriber(data, pd.DataFrame({"x": [text]}), data, mark)
    texts = [describer.value(0, "x"), describer.expected(cell), describer.usual_range(cell)]
    assert texts == said.split("|")


def test_text_is_whole_up_to_a_paragraph():
    assert one_line("x" * 500) == "x" * 500
    assert one_line("a" * 5000 + "z" * 5000) == "a" * 250 + "..." + "z" * 125
    assert printable("a\u200cb\u202e\x1b") == "a\u200cb\\u202e\\x1b"


@pytest.mark.slow
def test_the_report_reaches_every_flagged_row(score, tmp_path):
    score(SAMPLE, "--columns", BODY_COLUMNS, "--flag", 250, "-o", "out.csv", "--report", "out.html")
    out = pd.read_csv("out.csv")
    flagged_rows = out.index[out["outlier_flag"]] + 2  # the file's first row of data is row 2
    page = (tmp_path / "out.html").read_text("utf-8")
    assert set(map(int, re.findall(r"\. Row (\d+)", page))) == set(flagged_rows)
    assert "Usual for such a row" in page
    assert len(page) < 250 * 1500


@pytest.mark.parametrize("options, detector", METHODS)
@pytest.mark.slow
def test_a_reference_is_learnt_from_and_columns_that_moved_on_are_left_out(
    score, options, detector
):
    old = pd.concat([month(0), month(1), month(2)])
    new = month(3)
    old.iloc[5, 2] = 99999  # a slip, which must not hide that the meter has moved on
    new.loc[:9, "price"] *= 100
    old.to_csv("old.csv", index=False)
    new.to_csv("new.csv", index=False)
    printed = score("new.csv", "--reference", "old.csv", "-o", "out.csv", *options)
    assert re.search(r"moved on.*: month, name, meter\.", printed)
    assert re.match("month has moved.*\nname has moved.*\nmeter has moved", printed)
    out = pd.read_csv("out.csv")
    kept = ["size", "price"]
    expected = -detector.fit(old[kept]).score_samples(new[kept])
    np.testing.assert_allclose(out["outlier_score"], expected)
    assert list(out.index[out["outlier_flag"]]) == list(range(10))


@pytest.mark.slow
def test_a_constant_of_the_reference_is_compared_and_it_needs_no_label(score):
    month(0).assign(unit="kg").to_csv("old.csv", index=False)
    new = month(1).assign(unit="kg", known=0)
    new.loc[3, ["unit", "known"]] = "lb", 1
    new.to_csv("new.csv", index=False)
    printed = score("new.csv", "--reference", "old.csv")
    assert "*  unit is lb, expected kg" in printed
    assert re.search(r"moved on.*: meter, month, name\.", printed)
    assert "label: 1.000" in score("new.csv", "--reference", "old.csv", "--label", "Known")
    assert "old.csv: no column" in score(
        "old.csv", "--reference", "new.csv", "--label", "known", status=1
    )


def test_one_new_row_is_judged_and_the_reference_is_safe(score):
    month(0).to_csv("old.csv", index=False)
    month(0)[:1].assign(price=5000).to_csv("new.csv", index=False)
    assert re.search(r"\*  price is 5000", score("new.csv", "--reference", "old.csv"))
    assert "overwrite" in score("new.csv", "--reference", "old.csv", "-o", "old.csv", status=1)


def test_csv_output_escapes_formulas_and_changes_nothing_else(score):
    assert "Put ' before 5 cells" in score("awkward.csv", "-o", "out.tsv")
    formulas = ["=name", "=1+1", "@SUM(A1)", "-2+3", "+cmd|x"]
    expected = [[f"'{cell}" if cell in formulas else cell for cell in row] for row in AWKWARD]
    assert [row[:-4] for row in read_cells("out.tsv", delimiter="\t")] == expected


def test_csv_output_keeps_the_dialect_and_unscored_rows(score, tmp_path):
    rows = ["Ort;Wert", "Köln;-1,5", "Köln;2,25", ";", "Bonn;3", "Bonn;4", "Total;7,75"]
    (tmp_path / "in.csv").write_text("\n".join(rows), "cp1252")
    score("in.csv", "-o", "out.csv")
    out = read_cells("out.csv", "cp1252", delimiter=";")
    assert [";".join(row[:2]) for row in out] == rows
    assert "." not in out[1][2]
    assert out[-1][2:] == ["", "", "", "not scored: totals"]


def test_excel_output_keeps_text_as_text_and_numbers_as_numbers(score):
    score("awkward.csv", "-o", "out.xlsx", *QUICK_METHOD)
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    assert [cell.value for cell in sheet[2]][:4] == ["007", "=1+1", -5, " padded "]
    assert [cell.value for cell in sheet[4]][:4] == ["123", "-2+3", 2, "12345678901234567890"]


def test_excel_output_does_not_take_names_for_numbers(score):
    frame = pd.DataFrame(
        {"part": ["12E3", "A1", "B2", "C3"], "build": ["1.1", "1.10"] * 2, "v": [1, 2, 4, 9]}
    )
    frame.to_csv("in.csv", index=False)
    score("in.csv", "--categories", "build", "-o", "out.xlsx", *QUICK_METHOD)
    rows = list(openpyxl.load_workbook("out.xlsx").active.values)[1:]
    assert [list(row[:3]) for row in rows] == frame.to_numpy().tolist()


@pytest.mark.parametrize("source", ["xlsx", "parquet"])
@pytest.mark.parametrize("target", ["csv", "xlsx", "parquet"])
def test_typed_files_keep_their_values(score, source, target):
    frame = pd.DataFrame(
        {
            "id": ["007", "008", "010", "011"],
            "v": [0.1234567890123456, None, -3, 1e-7],
            "member": [True, False, True, True],
            "when": [datetime.datetime(2024, 1, day, 9, 30) for day in (1, 2, 3, 4)],
        }
    )
    if source == "xlsx":
        frame.to_excel("in.xlsx", index=False)
    else:
        frame.to_parquet("in.parquet", index=False)
    score(f"in.{source}", "-o", f"out.{target}", *QUICK_METHOD)
    if target == "parquet":
        out = pd.read_parquet("out.parquet")
    elif target == "xlsx":
        out = pd.read_excel("out.xlsx", engine="openpyxl", dtype={"id": str})
    else:
        out = pd.read_csv("out.csv", dtype={"id": str}, parse_dates=["when"])
    pd.testing.assert_frame_equal(out[list(frame)], frame, check_dtype=False, check_exact=True)


def test_parquet_keeps_its_schema_and_index(score):
    frame = pd.DataFrame({"v": np.float32([1, 2, 9]), "kind": pd.Categorical([*"aab"])}, [*"xyz"])
    frame.assign(tags=[[1], [], None]).to_parquet("in.parquet")
    score("in.parquet", "-o", "out.parquet", *QUICK_METHOD)
    before = pq.read_table("in.parquet")
    assert pq.read_table("out.parquet").select(before.column_names).equals(before)
    assert list(pd.read_parquet("out.parquet").index) == [*"xyz"]


def test_scoring_an_output_again_keeps_the_old_scores_out(score):
    month(0, 20)[["size"]].to_csv("in.csv", index=False)
    score("in.csv", "-o", "once.csv", *QUICK_METHOD)
    score("once.csv", "-o", "twice.csv", *QUICK_METHOD)
    out = pd.read_csv("twice.csv")
    assert out["outlier_score_2"].equals(out["outlier_score"])


@pytest.mark.parametrize(
    "options, message",
    [
        ("-o ./awkward.csv", "would overwrite the input"),
        ("-o soft.csv", "would overwrite the input"),
        ("-o hard.csv", "would overwrite the input"),
        ("--report awkward.csv", "would overwrite the input"),
        ("-o new.csv --report new.csv", "new.csv must end in .html"),
        ("-o nowhere/new.csv", "no folder"),
        ("--reference nope.csv", "nope.csv: No such file"),
        ("-o new.json", "must end in"),
        ("--method joint --lam 0.2", "--lam belongs to"),
    ],
)
def test_refusals_take_one_line_and_touch_nothing(score, options, message):
    try:
        os.symlink("awkward.csv", "soft.csv")
    except OSError:
        pytest.skip("on Windows, symbolic links need a privilege")
    os.link("awkward.csv", "hard.csv")
    error = score("awkward.csv", *options.split(), status=1)
    assert message in error
    assert error.count("\n") == 1
    assert read_cells("awkward.csv") == AWKWARD
    assert len(os.listdir()) == 3


@pytest.mark.parametrize("refused", ["open", "replace"])  # from the start, or only by the end
def test_an_output_that_is_open_in_excel_is_named(score, tmp_path, monkeypatch, refused):
    out = tmp_path / "out.xlsx"
    real = getattr(type(out), refused)

    def as_on_windows(path, *args, **options):
        if out in (path, *args):
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *args, **options)

    out.write_bytes(b"old")
    with monkeypatch.context() as patch:
        patch.setattr(type(out), refused, as_on_windows)
        if refused == "open":
            patch.setattr("irvis.beyond.score.columns.load", None)  # the input is not even read
        error = score("awkward.csv", "-o", "out.xlsx", status=1)
    assert "out.xlsx; if it is open in Excel" in error
    assert "draft" not in error
    assert out.read_bytes() == b"old"
    assert sorted(os.listdir()) == ["awkward.csv", "out.xlsx"]


def test_a_failure_leaves_the_old_output_and_no_draft(score, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")

    (tmp_path / "out.csv").write_text("old", "utf-8")
    monkeypatch.setattr(report, "as_html", full_disk)
    score("awkward.csv", "-o", "out.csv", "--report", "out.html", status=1)
    assert sorted(os.listdir()) == ["awkward.csv", "out.csv"]
    assert read_cells("out.csv") == [["old"]]


def test_users_text_is_inert_in_the_page_and_the_terminal(score, tmp_path):
    printed = score(
        "awkward.csv", "--columns", "=name,<i>v</i>", "--report", "out.html", "--top", 6
    )
    assert "\x1b" not in printed
    assert "\\x1b[2J" in printed
    tags = []  # with the names of their attributes
    words = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed((tmp_path / "out.html").read_text("utf-8"))
    assert not {"script", "i", "src", "href"} & {*tags}
    assert {"<script>x</script>", "<i>v</i>", "The scores", "The gaps"} <= {*words}


@pytest.mark.parametrize("method", ["cells", "per-column"])
def test_the_report_of_a_wide_table_lists_whole_rows_up_to_its_limit_and_says_so(
    score, tmp_path, monkeypatch, method
):
    values = np.random.default_rng(0).normal(size=(300, 13)).round(2)
    values[np.arange(26), np.arange(26) % 13] = 40
    pd.DataFrame(values).add_prefix("c").to_csv("wide.csv", index=False)
    arguments = ["wide.csv", "--method", method, "--flag", 26]

    def report_page():
        assert score(*arguments, "--report", "out.html") == score(*arguments) + "Wrote out.html.\n"
        return BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser")

    def cells_by_row(page):
        return [len(row.select("td.number")) for row in page.select(".row.flagged")]

    page = report_page()
    assert cells_by_row(page) == [13] * 26
    assert "2, and 6 in 3 other columns." in page.text
    assert "To keep this page small" not in page.text

    monkeypatch.setattr(scoring, "REPORT_CELLS", 13 * 20)
    page = report_page()
    assert cells_by_row(page) == [13] * 20 + [1] * 6
    assert "only the first 20 rows list all their cells" in page.text
    assert "holds 30,000 of them" in MANUAL
