import numpy as np
import pytest

from irvis.study import ledger


@pytest.mark.parametrize(
    ("printed", "runs", "determined", "verdict"),
    [
        ("0.2424", [0.24244], True, "exact"),
        ("0.2424", [0.2425], True, "differs"),
        ("0.2424", [0.2425], False, "consistent"),
        ("0.50", [0.4, 0.6], False, "consistent"),  # the mean alone is not exact
        ("0.90", [0.4, 0.6], False, "differs"),
        ("12", [12, 12], False, "exact"),
        ("12", [], False, "not run"),
    ],
)
def test_the_verdict_rule(printed, runs, determined, verdict):
    assert ledger.verdict(printed, np.array(runs, float), determined) == verdict


def test_claims_survive_their_file_and_sort_by_item(tmp_path):
    claims = ledger.Claims("outlier", "07-roc")
    claims.described("Fig. 1", 'λ, "quoted"')
    claims.estimate("Table 10", "NA", "0.50", None)
    claims.statement("Table 9", "a claim", False, reading="as printed")
    (tmp_path / "claims.csv").write_bytes(ledger.csv(claims.all()))
    read = ledger.read([tmp_path / "claims.csv"])
    assert list(read.itertuples(index=False, name=None)) == claims.rows
    assert list(read["verdict"]) == ["described", "not run", "differs"]
    assert [item for item, _ in ledger.by_item(read, "outlier")] == [
        "Table 9",
        "Table 10",
        "Fig. 1",
    ]
