"""What the project says about the papers: the README's findings, and the committed ledger."""

import re
import shutil

import pandas as pd
import pytest

from irvis import docs
from irvis.cli import main
from irvis.errors import InputError
from irvis.paths import NOTEBOOKS, RESULTS, ROOT
from irvis.study import criteria, datasets, ledger, parameters
from irvis.study.download import Unavailable
from irvis.study.outlier.replication import BASELINES_MISS, LAMS

FINDINGS = ROOT / "docs" / "findings.jinja"
SOURCES = ["1", "4", "8", "9", "12", "13"]  # the notebooks whose tables the findings read
CLAIMS = ledger.read([RESULTS / "claims.csv"])


@pytest.mark.slow
@pytest.mark.parametrize("seed", ["1", "2", "3", "4"])  # the committed run has seed 0
def test_the_findings_keep_every_word_under_another_seed(seed, tmp_path):
    wanted = [*datasets.names("outlier"), *datasets.names("dtization")]
    try:
        for name in wanted:
            datasets.locate(name)
    except Unavailable:
        pytest.skip("some data sets are not bundled, and not in IRVIS_DATA or the cache")
    assert main(["reproduce", *SOURCES, "-p", "seed", seed, "--out", str(tmp_path)]) == 0
    results = tmp_path / "tables"
    shutil.copy(tmp_path / "claims.csv", results)
    assert set(pd.read_csv(results / "outlier-lambda-leads.csv")["seed"]) == {int(seed)}
    assert docs.render(FINDINGS, results) == docs.render(FINDINGS, RESULTS)


def test_the_findings_refuse_results_that_contradict_them(tmp_path):
    shutil.copytree(RESULTS, tmp_path, dirs_exist_ok=True)
    file = tmp_path / "outlier-lambda-leads.csv"
    pd.read_csv(file).assign(standing="unclear").to_csv(file, index=False)
    with pytest.raises(InputError, match="the lead at 0.10 is measurable"):
        docs.render(FINDINGS, tmp_path)


def test_the_report_is_summed_up_by_the_findings():
    report = (ROOT / "docs" / "report.md").read_text("utf-8")
    summary = report.partition("## Summary")[2].partition("\n## ")[0]
    assert docs.render(FINDINGS, RESULTS) in summary


def test_numbers_are_consistent_if_and_only_if_their_distance_is_small():
    distances = CLAIMS["ours"].str.extract(r"distance ([\d.]+)")[0].astype(float)
    limits = CLAIMS["criterion"].str.extract(r"of at most ([\d.]+)")[0].astype(float)
    on_numbers = distances.notna()
    is_near = (distances <= limits)[on_numbers]
    assert 0 < is_near.sum() < len(is_near)
    assert is_near.equals(CLAIMS["verdict"][on_numbers] == "consistent")


@pytest.mark.parametrize(
    "words",
    [
        "OF detects outliers better",
        "OF has the best mean rank",
        "The thresholds μ",
        "On hcv, OF starts slightly behind",
        "On breast-cancer-prognostic, all do poorly",
    ],
)
def test_a_verdict_that_hangs_on_our_lam_is_inconclusive_and_says_so(words):
    (claim,) = CLAIMS[CLAIMS["claim"].str.contains(words)].itertuples()
    assert claim.verdict == "inconclusive"
    assert "λ" in claim.doubt


def test_the_data_sets_in_doubt_are_those_on_which_the_baselines_miss():
    missed = []
    for claim in CLAIMS.itertuples():
        name = re.match(r"On (\S+), the counts of DB", claim.claim)
        if name:
            nearest = float(re.search(r"nearest run at ([\d.]+)", claim.ours)[1])
            if nearest > criteria.TOLERANCE:
                missed.append(name[1])
    assert missed == BASELINES_MISS


@pytest.mark.parametrize("name", ["08-ranks", "09-audit"])
def test_all_notebooks_try_the_same_values_of_lam(name):
    default = parameters.declared(NOTEBOOKS / f"{name}.py")["lams"]
    assert parameters.checked("lams", default) == LAMS
