"""What the two detectors find, what they leave alone, and the paper's definition as a setting."""

import numpy as np
import pandas as pd
import pytest
from common import gaps_at_random
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import spearmanr

from irvis import JointOutlierFactor, OutlierFactor, compare, outlier_factor, rounding
from irvis.beyond import peers
from irvis.beyond.detectors import base, joint, nearest_rows, per_column, robust_units, surprise
from irvis.errors import InputError
from irvis.paths import ROOT

pytestmark = pytest.mark.filterwarnings("error")

SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "related": lambda rng, size: rng.normal(size=size) + 2 * rng.normal(size=(size[0], 1)),
    "uniform": lambda rng, size: rng.random(size),
    "skewed": lambda rng, size: rng.exponential(size=size),
    "counts": lambda rng, size: rng.poisson(3, size).astype(float),
}


@pytest.fixture(params=[OutlierFactor, JointOutlierFactor])
def detector(request):
    return request.param()


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def table(shape="normal", n=500, m=6, gaps=0.1, seed=0):
    """Return n rows and m columns of one of the SHAPES, with a share `gaps` of cells missing."""
    rng = np.random.default_rng(seed)
    return gaps_at_random(SHAPES[shape](rng, (n, m)), gaps, rng)


@pytest.mark.parametrize("lam", [0, 0.2, 0.5, 0.8, 1])
@pytest.mark.parametrize("seed", range(3))
def test_published_is_definition_3_4(lam, seed):
    rng = np.random.default_rng(seed)
    columns = [rng.normal(size=40), rng.integers(0, 11, 40) / 10, rng.integers(0, 2, 40), [3] * 40]
    X = gaps_at_random(np.column_stack(columns), 0.15, rng)
    X = np.vstack([X, X[:10]])  # a gap tolerates itself, but not its copy
    fitted = OutlierFactor(lam, published=True).fit(X)
    assert_allclose(fitted.outlier_factor_, outlier_factor(X, lam), atol=1e-9)
    assert_allclose(fitted.explain(X).to_numpy().sum(axis=1), fitted.outlier_factor_)
    assert_array_equal(-fitted.score_samples(X[:5]), fitted.outlier_factor_[:5])


@pytest.mark.parametrize("setting", [{"lam": 1.5}, {"lam": "0.2"}, {"published": "yes"}])
def test_bad_settings_of_the_factor_are_refused_by_name(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        OutlierFactor(**setting).fit(table())


def test_sampled_accuracies_keep_the_ranking(monkeypatch):
    X = table("related", n=5000)
    exact = OutlierFactor().fit(X).outlier_factor_
    monkeypatch.setattr(per_column, "MAX_ACCURACY_ROWS", 1000)
    assert 0.999 < spearmanr(OutlierFactor().fit(X).outlier_factor_, exact).statistic < 1


@pytest.mark.parametrize("shape", SHAPES)
def test_the_score_does_not_count_missing_values(detector, shape):
    X = table(shape, n=2000, m=10, gaps=0.2)
    gaps = np.isnan(X).sum(axis=1)
    assert abs(np.corrcoef(detector.fit(X).outlier_factor_, gaps)[0, 1]) < 0.1
    assert np.corrcoef(outlier_factor(X), gaps)[0, 1] > 0.5


def test_the_further_a_new_value_the_higher_it_scores(detector):
    detector.fit(table())
    for sign in (1, -1):
        rows = np.zeros((5, 6))
        rows[:, 2] = sign * np.array([10, 100, 1e4, 1e9, 1e308])
        found = -detector.score_samples(rows)
        assert np.isfinite(found).all()
        assert (np.diff(found) > 0).all()
        assert found[0] > max(detector.outlier_factor_.max(), detector.threshold_)


def test_an_extreme_value_leaves_the_other_scores_standing(detector):
    X = table()
    before = detector.fit(X).explain(X)[0]
    X[0, 0] = 1e9
    assert before.corr(detector.fit(X).explain(X)[0].drop(0)) > 0.98


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "m"), [(40, 3), (500, 6), slow(1500, 30)])
def test_one_grossly_wrong_cell_comes_top_despite_a_more_extreme_one(detector, shape, n, m):
    X = table(shape, n, m)
    X[1, 2] = np.nanmean(X[:, 2]) + 20 * np.nanstd(X[:, 2])
    X[0, 2] = 1e9
    labels = detector.fit_predict(X)
    assert_array_equal(np.argsort(-detector.outlier_factor_)[:2], [0, 1])
    assert_array_equal(labels[:2], -1)
    assert_array_equal(detector.explain(X[:2]).idxmax(axis=1), 2)


def test_a_mistake_that_is_often_repeated_is_still_flagged(detector):
    X = table(n=1000)
    X[:50, 0] = 999
    assert_array_equal(np.flatnonzero(detector.fit_predict(X) == -1), np.arange(50))


def test_a_misspelt_level_is_flagged(detector):
    X = pd.DataFrame(table()).assign(sex=["femle", *["male", "female"] * 249, "male"])
    X.columns = X.columns.astype(str)
    assert_array_equal(np.flatnonzero(detector.fit_predict(X) == -1), [0])
    assert detector.explain(X[:1]).idxmax(axis=1).item() == "sex"


@pytest.mark.parametrize("m", [slow(1), 3, slow(10)])
@pytest.mark.parametrize("shape", [*SHAPES, "levels"])
def test_clean_tables_are_left_nearly_alone(detector, shape, m):
    if shape == "levels":
        X = pd.DataFrame(table("counts", 2000, m).clip(0, 6)).astype("category")
    else:
        X = table(shape, 2000, m)
    flagged = (detector.fit_predict(X) == -1).sum()
    assert flagged <= (15 if shape == "related" else 2)


def test_a_lone_level_is_no_surprise_among_many_lone_levels(detector):
    X = pd.DataFrame({"town": np.random.default_rng(0).zipf(1.5, 3000)}).astype("category")
    assert (X["town"].value_counts() == 1).sum() > 100
    assert_array_equal(detector.fit_predict(X.assign(size=table(n=3000)[:, 0])), 1)


@pytest.mark.parametrize("rule", ["auto", "strict"])
def test_the_automatic_rule_may_flag_nothing(detector, rule):
    X = table()
    assert_array_equal(detector.set_params(contamination=rule).fit_predict(X), 1)
    X[:3, 0] = 50
    assert_array_equal(np.flatnonzero(detector.fit_predict(X) == -1), [0, 1, 2])


def test_the_joint_factor_sees_an_odd_combination_that_the_columns_miss():
    rng = np.random.default_rng(0)
    age = rng.uniform(2, 30, 600)
    height = np.minimum(80 + 5.5 * age, 175) + rng.normal(0, 7, 600)
    X = gaps_at_random(np.column_stack([age, height]), 0.1, rng)
    X[0] = 8, 185
    assert JointOutlierFactor().fit(X).outlier_factor_.argmax() == 0
    found = OutlierFactor().fit(X).outlier_factor_
    assert (found > found[0]).sum() > 30


def test_the_joint_factor_sees_an_odd_pair_of_levels():
    towns = {"Leeds": "England", "York": "England", "Cork": "Ireland", "Lyon": "France"}
    X = pd.DataFrame(list(towns.items()) * 100, columns=["town", "country"])
    X.loc[0, "country"] = "France"
    assert JointOutlierFactor().fit(X).outlier_factor_.argmax() == 0


def test_a_tight_cluster_of_outliers_outscores_ordinary_rows():
    X = table(n=1000, m=10)
    X[:50] = 2.5 + 0.1 * X[:50]
    found = JointOutlierFactor().fit(X).outlier_factor_
    assert found[:50].min() > np.quantile(found[50:], 0.99)


def test_our_ecod_on_a_table_worked_by_hand():
    X = np.array([[1.0, 1], [2, 2], [3, 2], [9, 3]])
    skewed = np.log([4, 2, 2, 4])  # the smaller tail
    symmetric = np.log([4, 16 / 9, 16 / 9, 4])  # PyOD adds both tails when the skewness is 0
    assert_allclose(peers.ecod(X), skewed + symmetric)


@pytest.mark.parametrize("peer", [peers.knn, peers.lof])
def test_a_peer_does_not_magnify_the_last_bit_of_a_constant_column(peer):
    X = table(n=60, m=3, gaps=0)
    nearly_constant = np.resize([1000, np.nextafter(1000, 2000)], 60)
    assert_allclose(peer(np.column_stack([X, nearly_constant])), peer(X))


@pytest.mark.filterwarnings("default")
def test_detectors_and_peers_run_in_compare_with_text_missing_values_and_an_empty_column():
    X = pd.DataFrame(table(n=60, m=3)).assign(empty=np.nan, side=["left", "right"] * 30)
    X.columns = X.columns.astype(str)
    X.iloc[0, :3] = 9
    datasets = {"own": (X, X.index == 0)}
    detectors = [JointOutlierFactor(), OutlierFactor(), OutlierFactor(published=True)]
    ours = {repr(detector): detector for detector in detectors}
    result = compare(ours | peers.PEERS, datasets, beside=[], repeats=1, progress=False)
    assert (result.auc() > 0.8).all(axis=None)


def normal_table():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 4)), columns=list("abcd"))


def test_a_more_extreme_value_hides_no_other_in_a_nearly_constant_column(detector):
    X = normal_table().assign(k=12.0)
    X.loc[[3, 7], "k"] = 1200, 1e9
    assert list(np.flatnonzero(detector.fit_predict(X) < 0)) == [3, 7]
    assert detector.outlier_factor_.argmax() == 7


def test_a_common_value_is_no_mistake_however_far_out(detector):
    X = normal_table().assign(tax=np.resize([0, 19, 19, 20, 20, 21, 21], 1000))
    X.loc[3, "a"] = 9
    assert list(np.flatnonzero(detector.fit_predict(X) < 0)) == [3]


@pytest.mark.parametrize("typo", ["9999-12-31", "0224-05-01"])
def test_a_date_in_the_wrong_millennium_comes_top(detector, typo):
    days = np.datetime64("2024-01-01") + np.arange(1000)
    days[5] = typo
    assert detector.fit(normal_table().assign(day=days)).outlier_factor_.argmax() == 5


def test_numbers_that_a_stray_word_turned_into_text_are_refused(detector):
    X = normal_table().round(2).astype({"b": str})
    X.loc[9, "b"] = "unknown"
    with pytest.raises(ValueError, match="'b' holds 'unknown' in row 9"):
        detector.fit(X)
    assert detector.fit(X.astype({"b": "category"})).is_categorical_[1]


def test_an_empty_column_may_hold_text_in_new_rows(detector):
    X = normal_table().assign(notes=np.nan, month=pd.period_range("1950", periods=1000, freq="M"))
    scores = detector.fit(X).score_samples(X[:2].assign(notes="late"))
    assert_array_equal(-scores, detector.outlier_factor_[:2])


# The most columns with which OutlierFactor's sample keeps its full size.
FULL_SAMPLE_COLUMNS = int(np.sqrt(per_column.MAX_ACCURACY_WORK / per_column.MAX_ACCURACY_ROWS))


@pytest.mark.parametrize(
    "phrase",
    [
        f"so {10 * base.SMALL_TABLE_ROWS:,} rows need one spread more",
        f"one spread more than {base.SMALL_TABLE_ROWS} do",
        f"`lam`, {OutlierFactor().lam} by default",
        f"over {robust_units.EXTREME_STEPS} times as far",
        f"up to {joint.MAX_REFERENCE_ROWS:,} training rows",
        f"the {nearest_rows.MIN_GRANULE_SIZE} nearest rows",
        f"the nearest {joint.NARROW_GRANULE:.1%} of the",
        f"logistic(A − C − {joint.HANDOVER})",
        f"starts {surprise.NORMAL_FENCE} standard deviations",
        f"more than {surprise.COMMON_SHARE:.0%} of the column",
        f"its {peers.NEIGHBOURS} neighbours",
        f"{per_column.MAX_ACCURACY_ROWS:,} rows (fewer, beyond {FULL_SAMPLE_COLUMNS} columns)",
        f"{rounding.NOISE_PER_SPREAD} of the column's range plus {rounding.NOISE_PER_SIZE} of",
        f"within {rounding.ISOLATION} times the noise",
    ],
)
def test_the_docs_quote_the_constants_correctly(phrase):
    page = (ROOT / "docs" / "detectors.md").read_text("utf-8")
    assert phrase in " ".join(page.split())


@pytest.mark.parametrize(
    ("kind", "n", "spreads"),
    [(JointOutlierFactor, 300, 5), (OutlierFactor, 300, 4), (OutlierFactor, 3000, 5)],
)
def test_the_automatic_threshold_lies_so_many_spreads_above_the_median(kind, n, spreads):
    assert f"plus {spreads} times" in kind().fit(table(n=n, m=3)).rule_
