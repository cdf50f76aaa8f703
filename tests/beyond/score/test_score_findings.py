"""Small tables whose mistakes are known: what `irvis score` finds in them, and what it says."""

import re
from pathlib import Path

import pandas as pd
import pytest

from irvis.cli import main
from irvis.paths import DATA

INPUTS = Path(__file__).parents[2] / "inputs"


@pytest.fixture
def score(tmp_path, capsys):
    def score(file, *options):
        """Return what is printed, and the flagged rows' reasons by their position, from 0."""
        out = tmp_path / "out.csv"
        assert main(["score", *map(str, [INPUTS / file, "-o", out, *options])]) == 0
        rows = pd.read_csv(out)
        return capsys.readouterr().out, rows["outlier_reason"][rows["outlier_flag"]].to_dict()

    return score


@pytest.mark.parametrize(
    "file, reasons",
    [
        ("three-slips.csv", dict.fromkeys([10, 40, 70], "weight_kg is")),
        ("typo-twice.csv", dict.fromkeys([40, 200], "service is expresss, expected express$")),
        ("suggestion.csv", {75: "service is overnihgt, expected overnight$"}),
        (
            "lookup.csv",
            dict.fromkeys([50, 300, 700], "(town|postcode) is .* given (town|postcode)"),
        ),
        ("odometer.csv", {20: "odometer_km is 50360, expected about 503", 30: "date is 2042"}),
        (
            "dates.csv",
            {
                30: "start is 2107-05-26, expected about 2017",
                150: "(start|end) is .* given (start|end)",
            },
        ),
        ("unit-spellings.csv", {77: "volume is 120 oz"}),
    ],
)
def test_the_mistakes_are_flagged_and_nothing_else(score, file, reasons):
    _, flagged = score(file)
    assert flagged.keys() == reasons.keys()
    for row, pattern in reasons.items():
        assert re.match(pattern, flagged[row])


def test_further_slips_do_not_hide_the_first(score, tmp_path):
    table = pd.read_csv(DATA / "examples" / "checkups.csv", dtype={"id": str})
    table.loc[[50, 100], "weight_kg"] *= 10
    table.to_csv(tmp_path / "in.csv", index=False)
    printed, flagged = score(tmp_path / "in.csv")
    assert {6, 50, 100} <= flagged.keys()
    assert re.search(r" 8 +007 .* weight_kg is 684", printed)


def test_a_rare_answer_is_not_flagged_and_no_rows_are_listed(score, tmp_path):
    printed, flagged = score("rare-yes.csv", "--report", tmp_path / "out.html")
    assert not flagged
    assert "Flagged 0 rows" in printed
    assert "rank" not in printed
    assert "The strangest rows" not in (tmp_path / "out.html").read_text("utf-8")


def test_zeros_that_stand_for_gaps_get_a_note(score):
    printed, _ = score("zeros-for-gaps.csv")
    assert re.findall(r"--gap (\w+)=0", printed) == ["pressure", "bmi", "skinfold_mm"]


def test_a_change_of_unit_is_the_first_finding(score):
    printed, _ = score("june-lb.csv", "--reference", INPUTS / "people.csv")
    assert re.match(r"weight_kg has moved away .* like 6\d\.\d to values like 15\d", printed)
