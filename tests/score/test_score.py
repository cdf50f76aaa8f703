"""`irvis score` from the outside: what it prints, what it writes, and what it leaves alone."""

import argparse
import csv
import datetime
import os
import re
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score

import irvis
from irvis.cli import main
from irvis.paths import DATA, ROOT
from irvis.score import command, report
from irvis.score import table as limits
from irvis.score.reasons import Reasons

SAMPLE = DATA / "examples" / "checkups.csv"
MANUAL = (ROOT / "docs" / "own-data.md").read_text("utf-8")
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
    monkeypatch.chdir(tmp_path)
    with open("awkward.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(AWKWARD)

    def score(*arguments, status=0):
        assert main(["score", *map(str, arguments)]) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return err if status else out

    return score


def cells(path, encoding="utf-8", **dialect):
    with open(path, encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


def test_the_manual_shows_what_is_printed(score):
    line, shown = re.search(r"```console\n\$ irvis score (.*?)\n(.*?)```", MANUAL, re.S).groups()
    file, *options = line.split()
    pattern = ".*".join(map(re.escape, shown.split("...")))
    printed = re.sub(
        "And .* more flagged.*\n", "", score(ROOT / file, *options)
    )  # up to the scores
    assert re.fullmatch(pattern, printed)


def test_the_manual_has_every_option_and_limit():
    command.add_arguments(parser := argparse.ArgumentParser(add_help=False))
    assert all(f"`{option}" in MANUAL for option in re.findall(r"--\w+", parser.format_usage()))
    for limit in (limits.MAX_BYTES, limits.MAX_ROWS, limits.MAX_COLUMNS, limits.MAX_CELLS):
        assert f" {limit:,} " in MANUAL


def test_help_imports_nothing_heavy():
    code = "import sys, irvis.score.command; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("options", [[], ["--lam", 0.3]])
def test_scores_are_the_detectors_and_the_rows_are_the_inputs(score, options):
    score(SAMPLE, "-o", "out.csv", *options)
    assert [row[:-4] for row in cells("out.csv")] == cells(SAMPLE)
    data = pd.read_csv(SAMPLE, na_values="refused").drop(columns=["id", "visit"])
    detector = irvis.OutlierFactor(lam=0.3) if options else irvis.JointOutlierFactor()
    detector.set_params(contamination="strict").fit(data)
    out = pd.read_csv("out.csv")
    np.testing.assert_allclose(out["outlier_score"], detector.outlier_factor_)
    assert list(out["outlier_flag"]) == list(detector.outlier_factor_ > detector.threshold_)
    assert out["outlier_reason"][out["outlier_flag"]].notna().all()
    assert out["outlier_rank"][out["outlier_score"].idxmax()] == 1
    assert out["outlier_reason"][214].endswith("pulse is not a number")


def test_flagging_by_count_share_and_threshold(score, tmp_path):
    assert "Flagged 7 rows" in score(SAMPLE, "--flag", 7)
    assert re.search("(?s)Flagged 15 rows.*And 5 more flagged", score(SAMPLE, "--flag", "5%"))
    assert "Flagged 0 rows" in score(SAMPLE, "--threshold", 1e9)
    (tmp_path / "ties.csv").write_text("v\n" + "1\n" * 37 + "9\n" * 13, "utf-8")
    assert re.search("Flagged 13 rows: .* tied", score("ties.csv", "--flag", 10))


def test_a_faultless_table_has_no_flag_and_its_rows_go_by_date(score):
    days = pd.date_range("2024-01-01", periods=200)
    values = np.random.default_rng(0).triangular(0, 1, 2, (200, 3))
    pd.DataFrame(values, days.rename("day"), [*"abc"]).to_csv("in.csv")
    printed = score("in.csv", "--top", 1)
    assert "Flagged 0 rows" in printed and re.search(r"1 +\d+ +2024-\d\d-\d\d ", printed)


def test_every_column_left_out_is_named(score):
    frame = pd.DataFrame({"v": [1, 2, 9]} | {f"same{i}": 0 for i in range(25)})
    frame.to_csv("in.csv", index=False)
    assert "same23, same24." in score("in.csv")


def test_a_label_is_compared_and_not_scored(score):
    frame = pd.read_csv(SAMPLE, dtype=str)
    frame.assign(Known=np.where(frame.index % 50 == 6, "bad", "good")).to_csv("in.csv", index=False)
    printed = score("in.csv", "--label", "known", "-o", "with.csv")
    score(SAMPLE, "-o", "without.csv")
    out = pd.read_csv("with.csv")
    assert out["outlier_score"].equals(pd.read_csv("without.csv")["outlier_score"])
    assert (
        f"{roc_auc_score(out['Known'] == 'bad', out['outlier_score']):.3f}, taking 'bad'" in printed
    )
    assert "two values" in score(SAMPLE, "--label", "clinic", status=1)


def test_reasons_are_facts_about_the_table():
    age = np.arange(400) % 40 + 5.0
    data = pd.DataFrame(
        {
            "age": age,
            "height": np.minimum(80 + 6 * age, 170 + np.arange(400) % 11),
            "status": pd.Categorical(
                np.where(age < 18, "pupil", "worker"), ["pupil", "worker", "cat"]
            ),
        }
    )
    data.loc[0, "height"], data.loc[1, "status"] = 175, "worker"
    data.loc[2, "height"], data.loc[3, "status"] = 1750, "cat"
    text = data.astype(str).replace(r"\.0$", "", regex=True)
    reasons, (_, height, status) = Reasons(data, text, joint=True), np.eye(3)

    span = r"(\d+) to (\d+)"
    pattern = (
        f"height is 175, ordinary on its own, but rows where age is {span} usually have {span}"
    )
    young, old, low, high = map(int, re.fullmatch(pattern, reasons.of(0, height)).groups())
    assert young <= 5 <= old and high < 175
    assert data["height"][data["age"].between(young, old)].between(low, high).mean() >= 0.9
    assert re.fullmatch(
        "status is worker, ordinary on its own, but rare in .* pupil.", reasons.of(1, status)
    )
    assert reasons.of(2, height) == "height is 1750 (usually 122 to 180)"
    assert reasons.of(3, status) == "status is cat (in 1 of 400 rows; most often worker)"
    assert reasons.of(30, height) == "no cell stands out; height adds the most"
    assert reasons.of(2, status + height / 2) == reasons.of(2, height)
    assert "rows where" not in Reasons(data, text, joint=False).of(0, height)


def test_reasons_seldom_see_a_combination_among_unrelated_columns():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 6)), columns=[*"abcdef"])
    reasons = Reasons(data, data.astype(str), joint=True)
    assert np.mean(["rows where" in reasons.of(row, np.eye(6)[0]) for row in range(80)]) < 0.05


def test_csv_output_disarms_formulas_and_changes_nothing_else(score):
    assert "Put ' before 5 cells" in score("awkward.csv", "-o", "out.tsv")
    expected = [
        [("'" if j == 1 and c[0] in "=@+-" else "") + c for j, c in enumerate(row)]
        for row in AWKWARD
    ]
    assert [row[:-4] for row in cells("out.tsv", delimiter="\t")] == expected


def test_csv_output_keeps_the_dialect_and_unscored_rows(score, tmp_path):
    rows = ["Ort;Wert", "Köln;-1,5", "Köln;2,25", ";", "Bonn;3", "Bonn;4", "Total;7,75"]
    (tmp_path / "in.csv").write_text("\n".join(rows), "cp1252")
    score("in.csv", "-o", "out.csv")
    out = cells("out.csv", "cp1252", delimiter=";")
    assert [";".join(row[:2]) for row in out] == rows
    assert "." not in out[1][2]
    assert out[-1][2:] == ["", "", "", "not scored: totals"]


def test_excel_output_keeps_text_as_text_and_numbers_as_numbers(score):
    score("awkward.csv", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    assert [cell.value for cell in sheet[2]][:4] == ["007", "=1+1", -5, " padded "]
    assert [cell.value for cell in sheet[4]][:4] == ["123", "-2+3", 2, "12345678901234567890"]


def test_excel_output_does_not_take_names_for_numbers(score):
    frame = pd.DataFrame(
        {"part": ["12E3", "A1", "B2", "C3"], "build": ["1.1", "1.10"] * 2, "v": [1, 2, 4, 9]}
    )
    frame.to_csv("in.csv", index=False)
    score("in.csv", "--categories", "build", "-o", "out.xlsx")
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
    (frame.to_excel if source == "xlsx" else frame.to_parquet)(f"in.{source}", index=False)
    score(f"in.{source}", "-o", f"out.{target}")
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
    score("in.parquet", "-o", "out.parquet")
    before = pq.read_table("in.parquet")
    assert pq.read_table("out.parquet").select(before.column_names).equals(before)
    assert list(pd.read_parquet("out.parquet").index) == [*"xyz"]


def test_scoring_an_output_again_keeps_the_old_scores_out(score):
    score(SAMPLE, "-o", "once.csv")
    score("once.csv", "-o", "twice.csv")
    out = pd.read_csv("twice.csv")
    assert out["outlier_score_2"].equals(out["outlier_score"])


@pytest.mark.parametrize(
    "options, message",
    [
        ("-o ./awkward.csv", "would overwrite the input"),
        ("-o soft.csv", "would overwrite the input"),
        ("-o hard.csv", "would overwrite the input"),
        ("--report awkward.csv", "would overwrite the input"),
        ("-o new.csv --report new.csv", "--report would overwrite --output"),
        ("-o nowhere/new.csv", "no folder"),
        ("-o new.json", "must end in"),
        ("--method joint --lam 0.2", "--lam belongs to"),
    ],
)
def test_refusals_take_one_line_and_touch_nothing(score, options, message):
    os.symlink("awkward.csv", "soft.csv")
    os.link("awkward.csv", "hard.csv")
    error = score("awkward.csv", *options.split(), status=1)
    assert message in error and error.count("\n") == 1
    assert cells("awkward.csv") == AWKWARD and len(os.listdir()) == 3


def test_a_failure_leaves_the_old_output_and_no_draft(score, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")

    (tmp_path / "out.csv").write_text("old", "utf-8")
    monkeypatch.setattr(report, "render", full_disk)
    score("awkward.csv", "-o", "out.csv", "--report", "out.html", status=1)
    assert sorted(os.listdir()) == ["awkward.csv", "out.csv"] and cells("out.csv") == [["old"]]


def test_users_text_is_inert_in_the_page_and_the_terminal(score, tmp_path):
    printed = score("awkward.csv", "--columns", "=name,<i>v</i>", "--report", "out.html")
    assert "\x1b" not in printed and "\\x1b[2J" in printed
    tags, words, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed((tmp_path / "out.html").read_text("utf-8"))
    assert not {"script", "i", "src", "href"} & {*tags}
    assert {"<script>x</script>", "<i>v</i>", "The scores", "The gaps"} <= {*words}
