from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.stats import friedmanchisquare
from sklearn.metrics import roc_auc_score

from irvis.study import cache, datasets, grid, ledger, published, ranking
from irvis.study.outlier.friedman import friedman


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path))
    with parallel_config("sequential"):
        yield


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
    claims = ledger.Claims("outlier", "07-roc", tmp_path / "claims.csv")
    claims.described("Fig. 1", 'λ, "quoted"')
    claims.estimate("Table 10", "NA", "0.50", None)
    claims.statement("Table 9", "a claim", False)
    read = ledger.read([tmp_path / "claims.csv"])
    assert list(read.itertuples(index=False, name=None)) == claims.rows
    assert list(read["verdict"]) == ["described", "not run", "differs"]
    assert [item for item, _ in ledger.by_item(read, "outlier")] == [
        "Table 9",
        "Table 10",
        "Fig. 1",
    ]


def test_a_tie_counts_as_the_mean_over_all_row_orders():
    scores, truth = np.array([3, 2, 2, 2, 1.0]), np.array([0, 1, 0, 0, 1], bool)
    orders = [sorted(order, key=lambda i: -scores[i]) for order in permutations(range(5))]
    expected = np.mean([truth[order].cumsum() for order in orders], axis=0)
    np.testing.assert_allclose(ranking.found(scores, truth, range(1, 6)), expected)


@pytest.mark.parametrize("seed", range(5))
def test_auc_is_scikit_learns_and_within_its_bounds(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(80) < 0.3
    tied, distinct = rng.integers(6, size=80) + truth, rng.normal(size=80) + truth
    assert ranking.auc(tied, truth) == pytest.approx(roc_auc_score(truth, tied))
    tops = [10, 20, 40]
    low, high = ranking.auc_bounds(tops, ranking.found(distinct, truth, tops), 80, truth.sum())
    assert low < ranking.auc(distinct, truth) < high < low + 0.5


def test_friedman_agrees_with_scipy_and_the_print():
    auc = published.auc()
    test, (N, k) = friedman(auc), auc.shape
    chi2 = friedmanchisquare(*auc.to_numpy().T).statistic
    assert test.f == pytest.approx((N - 1) * chi2 / (N * (k - 1) - chi2))
    assert (round(test.f, 3), round(test.critical_f, 3)) == (7.614, 1.796)
    assert "SEQ" not in test.behind("OF") and "IE" in test.behind("OF")


def run(data, methods=("OF",), lam=0.2, seed=0):
    return grid.run({"glass": data, "absent": None}, methods, [lam], [0.05], 2, seed)


def test_label_free_scores_cannot_see_the_labels():
    data = datasets.load("glass")
    shuffled = np.random.default_rng(0).permutation(data.y)
    other = replace(data, table=data.table.assign(**{data.entry.target: shuffled}))
    before, after = run(data, grid.METHODS), run(other, grid.METHODS)
    same = pd.Series(map(np.array_equal, before["scores"], after["scores"]))
    assert same[before["protocol"] == grid.LABEL_FREE].all()
    assert not same[before["protocol"] == grid.AS_PRINTED].any()


def test_masks_are_seeded_nested_and_shared_by_the_protocols():
    data = datasets.load("glass")
    few, more = (grid.trial(data, rate, 0, 0) for rate in (0.05, 0.1))
    gaps = np.isnan(few.table)
    assert gaps.sum() == round(0.05 * gaps.size) and np.isnan(more.table)[gaps].all()
    np.testing.assert_array_equal(few.view(grid.LABEL_FREE)[0], few.table[:, :-1])
    np.testing.assert_array_equal(grid.trial(data, 0.05, 0, 0).table, few.table)
    assert (np.isnan(grid.trial(data, 0.05, 0, 1).table) != gaps).any()


def test_a_set_that_was_not_run_keeps_its_row():
    table = grid.by_dataset(run(datasets.load("glass")), "protocol")
    assert table.loc["absent"].isna().all() and table.loc["glass"].notna().all()


def test_the_cache_is_used_but_never_stale(tmp_path, monkeypatch):
    def spoiled(*arguments, **options):
        for file in tmp_path.rglob("*.npy"):
            np.save(file, np.zeros_like(np.load(file)))
        return (run(*arguments, **options)["auc"] == 0.5).all()

    data = datasets.load("glass")
    assert not spoiled(data)
    assert spoiled(data)
    assert not spoiled(data, lam=0.3)
    assert not spoiled(data, seed=1)
    assert not spoiled(replace(data, table=data.table.iloc[1:]))
    monkeypatch.setattr(cache, "code_fingerprint", lambda: "edited")
    assert not spoiled(data)
    with pytest.raises(ValueError, match="unnoticed"):
        cache.cached_map(spoiled, [()])


def test_the_fingerprint_follows_the_code(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    (tmp_path / "methods").mkdir()
    fingerprints = set()
    for source in (b"k = 5", b"k = 6"):
        (tmp_path / "methods" / "knn.py").write_bytes(source)
        fingerprints.add(cache.code_fingerprint.__wrapped__())
    assert len(fingerprints) == 2


def test_a_dask_cluster_gives_the_same_scores(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    data = datasets.load("glass")
    local = run(data, grid.METHODS)
    monkeypatch.setenv("IRVIS_OUT", str(tmp_path / "again"))
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        monkeypatch.setenv("IRVIS_DASK", cluster.scheduler_address)
        remote = run(data, grid.METHODS)
        assert cluster.scheduler.n_tasks > 0
    assert all(map(np.array_equal, local["scores"], remote["scores"]))
