import numpy as np
import pandas as pd
import pytest

from irvis.study import criteria, ledger
from irvis.study.criteria import exact, gain, holds, holds_on, near
from irvis.study.page import UNSUPPORTED, Page
from irvis.study.side_by_side import side_by_side

rng = np.random.default_rng(0)
TABLE = rng.random((10, 8))


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [((0.24244, "a"), "exact"), ((0.2425, "a"), "differs"), ((0.2424, "b"), "differs")]
    + [((None, "a"), "exact"), ((None, None), "not run")],
)
def test_facts_must_give_the_published_digits(ours, verdict):
    pairs = {"x": ("0.2424", ours[0]), "y": ("a", ours[1])}
    assert exact(pairs).verdict == verdict


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        (TABLE + 0.02, "consistent"),
        (TABLE + 0.1, "differs"),
        (TABLE + 0.1 * (np.arange(8) == 0), "differs"),  # one column cannot hide
        (np.roll(TABLE, 1, axis=1), "differs"),
    ],
)
@pytest.mark.parametrize(
    ("controls", "tells_apart"),
    [([], ""), ([TABLE + 0.5], "yes"), ([TABLE + 0.04, TABLE + 0.5], "no")],
)
def test_a_table_is_judged_by_its_distance_whatever_its_control(
    ours, verdict, controls, tells_apart
):
    claim = near(TABLE, ours + rng.normal(0, 0.005, (5, 10, 8)), controls, "shuffled", "AUC")
    assert (claim.verdict, claim.tells_apart) == (verdict, tells_apart)


def test_noisy_repeats_earn_no_agreement():
    runs = TABLE + 0.19 + rng.normal(0, 0.12, (20, 10, 8))
    assert near(TABLE, runs, [], "", "AUC").verdict == "differs"


def test_a_run_with_another_setting_that_comes_near_makes_a_miss_inconclusive():
    claim = near([0.9], [0.7, 0.8], [], "", "AUC", other_runs=[[0.88]])
    assert claim.verdict == "inconclusive"
    assert claim.ours == "our mean is at distance 0.150, and our nearest run at 0.020"


def test_a_verdict_that_changes_with_our_choice_is_inconclusive():
    mixed = holds([True, False])
    true = holds(True)
    false = holds(False)
    assert false.unless_changed_by({"λ = 0.1": false, "λ = 0.2": holds([])}) == false
    changed = false.unless_changed_by({"λ = 0.1": mixed, "λ = 0.2": true})
    assert changed.verdict == "inconclusive"
    assert true.unless_changed_by({"λ = 0.1": false}).verdict == "inconclusive"
    assert changed.doubt == (
        "our first choice gives 'differs', but with λ = 0.2 the verdict would be 'consistent', "
        "since the statement is true"
    )
    assert holds([]).unless_changed_by({"λ = 0.1": true}).verdict == "not run"
    assert true.unless_changed_by({"λ = 0.1": holds(np.nan)}).verdict == "no verdict"


@pytest.mark.parametrize(
    ("true", "verdict"),
    [(8, "consistent"), (7, "inconclusive"), (3, "inconclusive"), (2, "differs")],
)
def test_a_statement_must_hold_or_fail_in_most_repeats(true, verdict):
    assert holds(np.arange(10) < true).verdict == verdict


@pytest.mark.parametrize(
    ("gains", "control", "verdict"),
    [
        ([0.1, 0.11, 0.12], None, "consistent"),
        ([-0.1, 0, 0.1], None, "inconclusive"),
        ([-0.001, 0, 0.001], [0.1, 0.11, 0.12], "differs"),
        ([-0.001, 0, 0.001], [0, 0, 0.9], "differs"),
        ([0.5], None, "inconclusive"),
    ],
)
def test_a_gain_differs_only_if_its_interval_rules_out_a_worthwhile_one(gains, control, verdict):
    named_control = ("no scaling", control) if control else None
    assert gain(gains, "MCC", named_control).verdict == verdict


@pytest.mark.parametrize(
    ("true", "on_all", "on_most"),
    [(4, "consistent", "consistent"), (3, "differs", "consistent"), (2, "differs", "differs")],
)
def test_a_claim_about_all_data_sets_or_most(true, on_all, on_most):
    truths = [i < true for i in range(4)]
    assert holds_on(truths).verdict == on_all
    assert holds_on(truths, most=True).verdict == on_most
    assert holds_on(truths).ours == f"the statement is true on {true} of 4 data sets"


def test_a_control_only_says_whether_the_test_is_weak():
    weak = holds(True, [True] * 7)
    strong = holds(True, [False] * 7)
    assert weak.verdict == strong.verdict == "consistent"
    assert (weak.tells_apart, strong.tells_apart) == ("no", "yes")
    assert gain([0, 0.001], "MCC", ("blind", [0, 0, 0.9])).tells_apart == "no"
    assert gain([0, 0.001], "MCC", ("real", [0.1, 0.11, 0.12])).tells_apart == "yes"


def test_a_stored_verdict_of_an_earlier_release_is_still_counted():
    claims = pd.DataFrame({"verdict": ["described", "differs", "exact", "exact"]})
    assert list(ledger.count_verdicts(claims).items()) == [
        ("exact", 2),
        ("differs", 1),
        ("described", 1),
    ]


@pytest.mark.parametrize(
    "judge",
    [
        lambda: near([0.9] * 3, [[0.1, 0.1, np.nan]], [[0.5] * 3], "c", "AUC"),
        lambda: near([0.9] * 3, [[0.9] * 3], [[0.5, 0.5, np.nan]], "c", "AUC"),
        lambda: holds([np.nan] * 3),
        lambda: holds([True, pd.NA]),
        lambda: holds(True, [np.nan]),
        lambda: gain([0.1, 0.11, np.nan], "AUC"),
        lambda: gain([0, 0.001, 0], "AUC", ("c", [0.1, np.nan, 0.1])),
        lambda: exact({"x": ("0.5", np.nan), "y": ("1", 1)}),
    ],
)
def test_a_failed_run_gives_no_verdict(judge):
    found = judge().doubted("why").checked_on(["a"], ["a", "b"])
    assert (found.verdict, found.ours) == ("no verdict", "a run failed")


def test_a_claim_says_on_how_many_sets_it_was_checked():
    found = exact({"a": ("1", 1), "b": ("2", None)})
    assert found.ours == "the value matches, and 1 more could not be checked"
    assert found.checked_on(["a", "z"], ["a", "b"]).ours.startswith("we could check 1 of the 2 ")
    assert found.checked_on(["a", "b"], ["a", "b"]) == found


def test_a_heading_takes_the_items_subject_or_else_its_only_claim():
    rows = {"item": ["Table 4", "Table 4", "Section 2"], "claim": [*"abc"], "verdict": "exact"}
    rows = pd.DataFrame(rows).assign(paper="outlier")
    headings = [(title, counts) for title, counts, _ in ledger.by_item(rows, "outlier")]
    assert headings == [
        ("Table 4. The eight methods", {"exact": 2}),
        ("Section 2. c", {"exact": 1}),
    ]


def test_a_doubt_softens_a_mismatch_and_keeps_the_numbers():
    assert holds(False).doubted("") == holds(False)
    assert holds(True).doubted("why") == holds(True)
    assert holds([]).doubted("why").verdict == "not run"
    assert holds(False).doubted("why") == holds(False).with_fields(
        verdict="inconclusive", doubt="why"
    )


def test_claims_survive_their_file_and_sort_by_item(tmp_path):
    page = Page("07-roc")
    page.judge("Fig. 1", 'λ, "quoted"', criteria.not_tested("a diagram"), "shown")
    page.table(pd.DataFrame({"x": [1]}), "shown", caption="Its caption")
    page.judge("Table 10", "NA", criteria.not_run(), "absent")
    large = holds([False, False, False], of_others=[False, True])
    page.judge("Table 9", "Each is large", large, "shown", criterion="More than five")
    page.judge("Table 9", "One is large", True, "shown")

    (tmp_path / "claims.csv").write_text(ledger.csv(page.claims()), "utf-8")
    read = ledger.read([tmp_path / "claims.csv"])
    assert list(read["verdict"]) == ["not tested", "not run", "differs", "consistent"]
    assert list(read["claim"]) == ['λ, "quoted"', "NA", "Each is large", "One is large"]
    assert list(read["exhibit"]) == ["table-shown", "", "table-shown", "table-shown"]
    assert read["criterion"][2] == "More than five"
    assert read["control"][2] == "it is true of 1 of the 2 other methods"
    items = [rows["item"].iloc[0] for *_, rows in ledger.by_item(read, "outlier")]
    assert items == ["Table 9", "Table 10", "Fig. 1"]


@pytest.mark.parametrize(
    ("evidence", "sentences"),
    [
        (holds(True), "Verdict: consistent. Our result: the statement is true."),
        (exact({"F": ("7.6", 7.61)}), "Verdict: exact. Our result: the value matches."),
        (
            exact({"the count": ("6", 5)}),
            "Verdict: differs. Our result: the value does not match; "
            "for the count we get 5, not 6.",
        ),
        (holds([]), "Verdict: not run. The reason: this run lacks data that the test needs."),
        (
            gain([0.1], "AUC"),
            "Verdict: inconclusive. Our result: the gain is +0.100 on one data set, "
            "which gives no interval.",
        ),
    ],
)
def test_evidence_reads_as_sentences(evidence, sentences):
    assert repr(evidence) == sentences


def test_a_failed_conclusion_is_not_stated_but_its_reason_is(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path))
    page = Page("07-roc")
    page.conclude("OF wins.", False, finding="wins", otherwise="OF loses")
    page.finish()
    saved = (tmp_path / "findings" / "wins.md").read_text("utf-8")
    assert saved == f"{UNSUPPORTED}, because OF loses.\n"


def test_only_cells_without_chance_get_a_tick():
    table = pd.DataFrame({"OF": [1, 2, 3, 4]}, pd.Index([*"abcd"], name="dataset"))
    runs = [table[:3] + np.array([[0], [0], [more]]) for more in (0, 1)]
    shown = side_by_side(table, runs, "", fixed=[True, False, True, True])
    cells = shown.cells["OF"].str.replace("\xa0", " ")
    assert list(cells) == ["1 ✓", "2 / 2", "3 / 3.5", "4 / not run"]
    assert shown.numbers.loc[("c", "ours"), "OF"] == 3.5
