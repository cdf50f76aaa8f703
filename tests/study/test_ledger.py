import numpy as np
import pytest

from irvis.study import criteria, ledger

rng = np.random.default_rng(0)
TABLE = rng.random((10, 8))


@pytest.fixture
def claims():
    return ledger.Claims("outlier", "07-roc")


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [((0.24244, "a"), "exact"), ((0.2425, "a"), "differs"), ((0.2424, "b"), "differs")]
    + [((None, "a"), "exact"), ((None, None), "not run")],
)
def test_facts_must_give_the_printed_digits(claims, ours, verdict):
    pairs = {"x": ("0.2424", ours[0]), "y": ("a", ours[1])}
    assert claims.facts("Table 1", "", pairs).verdict == verdict


@pytest.mark.parametrize(
    ("printed", "ours", "verdict"),
    [
        (TABLE, TABLE + 0.02, "consistent"),
        (TABLE, TABLE + 0.1, "differs"),
        (TABLE, np.roll(TABLE, 1, axis=1), "differs"),
        (TABLE / 20, TABLE / 20, "inconclusive"),  # any order of its columns would pass
        (TABLE, None, "not run"),
    ],
)
def test_a_table_is_judged_whole_and_against_its_control(claims, printed, ours, verdict):
    runs = None if ours is None else ours + rng.normal(0, 0.005, (5, 10, 8))
    controls = [] if ours is None else criteria.shuffles(ours)
    claim = claims.distance("Table 5", "", printed, runs, controls, control="shuffled", unit="AUC")
    assert claim.verdict == verdict and claim.control.startswith("shuffled")


def test_noisy_repeats_widen_the_tolerance_but_no_control_means_no_agreement(claims):
    runs = TABLE + 0.1 + rng.normal(0, 0.08, (20, 10, 8))
    verdicts = [
        claims.distance("Table 5", "", TABLE, runs, controls, control="", unit="").verdict
        for controls in (criteria.shuffles(TABLE), [])
    ]
    assert verdicts == ["consistent", "inconclusive"]


@pytest.mark.parametrize(
    ("true", "verdict"),
    [(8, "consistent"), (7, "inconclusive"), (3, "inconclusive"), (2, "differs")],
)
def test_a_statement_must_hold_or_fail_in_most_repeats(claims, true, verdict):
    assert claims.statement("Fig. 3", "", np.arange(10) < true, criterion="").verdict == verdict


@pytest.mark.parametrize(
    ("gains", "control", "verdict"),
    [
        ([0.1, 0.11, 0.12], None, "consistent"),
        ([-0.1, 0, 0.1], None, "inconclusive"),
        ([-0.001, 0, 0.001], [0.1, 0.11, 0.12], "differs"),
        ([-0.001, 0, 0.001], [0, 0, 0.9], "inconclusive"),
        ([0.5], None, "inconclusive"),
    ],
)
def test_not_significant_is_not_differs(claims, gains, control, verdict):
    known = control and ("no scaling", control)
    assert claims.gain("Abstract", "", gains, known, unit="MCC").verdict == verdict


def test_agreement_needs_a_control_that_fails(claims):
    assert claims.statement("Table 8", "", True, [True] * 7, criterion="").verdict == "inconclusive"
    controls = [TABLE + 0.04, TABLE + 0.5]  # their median would pass for a failing control
    claim = claims.distance("Table III", "", TABLE, TABLE, controls, control="", unit="")
    assert claim.verdict == "inconclusive"


def test_claims_survive_their_file_and_sort_by_item(claims, tmp_path):
    claims.described("Fig. 1", 'λ, "quoted"')
    claims.statement("Table 10", "NA", None, criterion="none")
    claims.statement("Table 9", "a claim", False, criterion="true", reading="inferred")
    (tmp_path / "claims.csv").write_bytes(ledger.csv(claims.all()))
    read = ledger.read([tmp_path / "claims.csv"])
    assert list(read.itertuples(index=False, name=None)) == claims.rows
    assert list(read["verdict"]) == ["described", "not run", "differs"]
    assert list(dict(ledger.by_item(read, "outlier"))) == ["Table 9", "Table 10", "Fig. 1"]
