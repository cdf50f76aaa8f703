"""What OutlierFactor and JointOutlierFactor both promise as estimators."""

import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from irvis import JointOutlierFactor, OutlierFactor
from irvis.beyond.detectors import base, joint
from irvis.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[OutlierFactor, JointOutlierFactor])
def detector(request):
    return request.param()


@pytest.fixture(params=[1024, 128], ids=["all rows", "sampled"])
def reference(request, monkeypatch):
    """Run a test with all rows as the joint factor's reference rows, and with a sample."""
    monkeypatch.setattr(joint, "MAX_REFERENCE_ROWS", request.param)


def scores(detector, X):
    return clone(detector).fit(X).outlier_factor_


def mixed(n=300, seed=0):
    """Return related numbers, a rounded one, text and booleans, with 10% of cells missing."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n)
    frame = pd.DataFrame(
        {
            "x": x,
            "y": 3 * x + rng.normal(size=n),
            "tenths": rng.integers(0, 11, n) / 10,
            "colour": rng.choice(["red", "green", "blue"], n, p=[0.6, 0.3, 0.1]),
            "positive": pd.array(x > 0, "boolean"),
        }
    )
    return frame.mask(rng.random(frame.shape) < 0.1).set_axis([f"r{i}" for i in range(n)])


@pytest.mark.filterwarnings("default")
@parametrize_with_checks([OutlierFactor(contamination=0.1), JointOutlierFactor(contamination=0.1)])
def test_estimator_checks(estimator, check):
    # The detectors get a share, since the checks want rows flagged even in clean data.
    check(estimator)


def test_every_kind_of_missing_value_gives_the_same_scores(detector):
    X = np.random.default_rng(0).normal(size=(8, 3))
    X[[1, 4], [0, 2]] = np.nan
    expected = scores(detector, X)
    assert np.isfinite(expected).all()
    assert np.ptp(expected) > 0
    assert np.isnan(X).sum() == 2
    for gap in (None, pd.NA):
        cells = X.astype(object)
        cells[np.isnan(X)] = gap
        frame = pd.DataFrame(cells.copy())
        assert_array_equal(scores(detector, frame), expected)
        assert frame.iloc[1, 0] is gap
        assert_array_equal(scores(detector, cells.tolist()), expected)
    assert_array_equal(scores(detector, pd.DataFrame(X).astype("Float64")), expected)


def test_a_missing_value_first_seen_when_scoring_is_no_evidence(detector):
    detector.fit(np.random.default_rng(0).normal(size=(200, 3)))
    rows = [[0.5, np.nan, -0.5], [np.nan] * 3]
    assert_array_equal(detector.predict(rows), [1, 1])
    assert detector.score_samples(rows)[1] == 0


def test_bad_cells_are_refused_by_name(detector):
    with pytest.raises(ValueError, match="'b' holds infinity in row 1"):
        detector.fit(pd.DataFrame({"a": [1, 2, 3], "b": [1, np.inf, 3]}))
    with pytest.raises(ValueError, match="'b' holds 'oops' in row 2"):
        detector.fit(pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, "oops"]}))
    with pytest.raises(ValueError, match="empty"):
        detector.fit(pd.DataFrame({"a": []}))


@pytest.mark.parametrize("setting", [{"contamination": 0.7}, {"threshold": np.nan}])
def test_bad_settings_are_refused_by_name(detector, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        detector.set_params(**setting).fit(mixed())


@pytest.mark.parametrize(("kind", "limit"), [(OutlierFactor, 1000), (JointOutlierFactor, 2000)])
def test_too_many_columns_are_refused(kind, limit):
    with pytest.raises(InputError, match=f"at most {limit} columns"):
        kind().fit(np.zeros((3, limit + 1)))


def test_an_empty_column_changes_nothing_and_an_empty_row_scores_zero(detector):
    X = mixed()
    X.iloc[7] = None
    assert_allclose(scores(detector, X.assign(empty=np.nan)), scores(detector, X), atol=1e-7)
    parts = detector.fit(X.assign(empty=np.nan)).explain(X.assign(empty=1.0))
    assert parts["empty"].isna().all()
    assert parts.iloc[7].isna().all()
    assert detector.outlier_factor_[7] == 0
    assert_array_equal(scores(detector, np.full((4, 2), np.nan)), 0)


def test_a_constant_column_adds_nothing_until_it_changes(detector):
    X = mixed().assign(same=7.0)
    assert_allclose(detector.fit(X).explain(X)["same"], 0, atol=1e-9)
    changed = X.iloc[:1].assign(same=8.0)
    assert detector.explain(changed).idxmax(axis=1).item() == "same"
    assert detector.predict(changed) == -1


@pytest.mark.parametrize("column", [[0] * 9 + [5], ["a"] * 9 + ["b"], [1, 2, 3, 2, 1, 3, 2, 40]])
@pytest.mark.parametrize("width", [1, 2])
def test_the_odd_row_comes_top_with_only_one_or_two_columns(detector, column, width):
    found = scores(detector, pd.DataFrame({"a": column, "b": 1.0}).iloc[:, :width])
    assert np.isfinite(found).all()
    assert found[-1] > found[:-1].max()


@pytest.mark.parametrize("rows", [1, 2, 30])
def test_equal_rows_tie_and_are_not_flagged(detector, rows):
    assert_array_equal(detector.fit_predict(np.ones((rows, 3))), 1)
    assert np.ptp(detector.outlier_factor_) == 0


def test_repeated_rows_do_not_make_their_neighbours_explode(detector):
    band = 1 + np.random.default_rng(0).uniform(0.1, 0.5, (20, 3))
    found = scores(detector, np.vstack([np.ones((10, 3)), band, [[9, 9, 9]]]))
    assert np.ptp(found[:10]) == 0
    assert found[:-1].max() < 3 < found[-1]


def test_levels_are_compared_by_equality_whatever_their_names(detector, reference):
    X = mixed()
    expected = scores(detector, X)
    names = {"red": "z", "green": "a", "blue": "m"}
    numbered = X["colour"].map({"red": 1000, "green": -1, "blue": 2}).astype("category")
    for colour in (X["colour"].map(names), X["colour"].astype("category"), numbered):
        assert_array_equal(scores(detector, X.assign(colour=colour)), expected)
    assert_array_equal(scores(detector, X.assign(positive=~X["positive"])), expected)
    assert_array_equal(detector.fit(X).is_categorical_, [False, False, False, True, True])
    rows = X.iloc[[0, 0, 0]].assign(colour=["red", "blue", "unseen"])
    assert detector.explain(rows)["colour"].diff().dropna().gt(0).all()


def test_dates_are_measured(detector):
    days = np.append(np.arange(50.0), [np.nan, 5000])
    dates = pd.DataFrame({"day": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")})
    assert_allclose(scores(detector, dates), scores(detector, days[:, None]), atol=1e-7)


@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1.8, 32), (1e150, 0)])
def test_units_change_nothing(detector, reference, factor, offset):
    X = mixed()
    other = X.assign(x=X["x"] * factor + offset, tenths=X["tenths"] * factor + offset)
    assert_allclose(scores(detector, other), scores(detector, X), atol=1e-7)


def test_row_order_changes_nothing(detector, reference):
    X = mixed()
    order = np.random.default_rng(1).permutation(300)
    assert_array_equal(scores(detector, X.iloc[order]), scores(detector, X)[order])


@pytest.mark.parametrize("n", [60, 300])
def test_column_order_changes_nothing(detector, reference, n):
    X = mixed(n)
    assert_allclose(scores(detector, X.iloc[:, ::-1]), scores(detector, X), atol=1e-9)


def test_stored_scores_are_what_rescoring_gives(detector):
    X = mixed()
    labels = detector.set_params(contamination=0.1).fit_predict(X)
    assert_array_equal(-detector.score_samples(X), detector.outlier_factor_)
    assert_array_equal(detector.predict(X), labels)
    assert_array_equal(detector.decision_function(X) < 0, labels == -1)
    assert (labels == -1).sum() == 30


def test_a_row_scores_the_same_alone_and_in_any_batch(detector):
    new = mixed(20, seed=1)
    shifted = mixed(200, seed=2).assign(x=lambda frame: frame["x"] + 50)
    together = detector.fit(mixed()).score_samples(new)
    state = pickle.dumps(detector)
    assert_array_equal(detector.score_samples(pd.concat([shifted, new]))[200:], together)
    assert_array_equal([detector.score_samples(new.iloc[[i]])[0] for i in range(20)], together)
    assert pickle.dumps(detector) == state


def test_rows_tied_at_the_threshold_are_not_flagged(detector):
    X = np.repeat([[1.0, 1], [9, 9]], [37, 13], axis=0)
    for rows in (X, X[::-1]):
        assert_array_equal(detector.set_params(contamination=0.2).fit_predict(rows), 1)
        assert "tied" in detector.rule_
        flagged = detector.set_params(contamination=0.3).fit_predict(rows) == -1
        assert_array_equal(flagged, rows[:, 0] == 9)


def test_the_rule_moves_the_flags_and_not_the_scores(detector):
    X = mixed()
    expected = scores(detector, X)
    assert (detector.set_params(contamination=0.2).fit_predict(X) == -1).sum() == 60
    assert "20%" in detector.rule_
    assert_array_equal(detector.set_params(threshold=1e6).fit_predict(X), 1)
    assert detector.threshold_ == 1e6
    assert "chosen threshold" in detector.rule_
    assert_array_equal(detector.outlier_factor_, expected)


@pytest.mark.slow
def test_memory_is_far_below_a_pairwise_matrix(detector):
    X = np.random.default_rng(0).normal(size=(20_000, 10))
    detector.fit(X[:50])
    tracemalloc.start()
    detector.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # 20,000² floats are 3,200 MB


def test_threads_and_blocks_change_nothing(detector, monkeypatch):
    expected = scores(detector, mixed())
    monkeypatch.setattr(base, "BLOCK_ROWS", 37)  # one block needs but one thread
    assert_array_equal(scores(detector, mixed()), expected)


def test_contributions_add_up_and_are_nan_where_a_value_is_missing(detector):
    X = mixed()
    parts = detector.fit(X).explain(X)
    pd.testing.assert_frame_equal(parts.isna(), X.isna())
    assert_allclose(parts.sum(axis=1), detector.outlier_factor_, atol=1e-12)


def test_reordered_or_absent_columns_are_caught(detector):
    X = mixed()
    for other in (X.iloc[:, ::-1], X.drop(columns="y")):
        with pytest.raises(ValueError, match="feature names"):
            detector.fit(X).score_samples(other)


def test_a_scaler_before_the_detector_changes_nothing(detector):
    X = mixed()[["x", "y", "tenths"]]
    pipeline = make_pipeline(StandardScaler(), detector).fit(X)
    assert_allclose(-pipeline.score_samples(X), scores(detector, X), atol=1e-7)


@pytest.mark.slow
def test_a_pickle_scores_alike_in_a_fresh_process():
    X = mixed()
    fitted = [OutlierFactor().fit(X), JointOutlierFactor().fit(X)]
    code = (
        "import pickle, sys; fitted, X = pickle.load(sys.stdin.buffer); "
        "pickle.dump([-d.score_samples(X) for d in fitted], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=pickle.dumps((fitted, X)),
        env=os.environ | {"NUMBA_NUM_THREADS": "1"},
        capture_output=True,
        check=True,
    )
    assert_array_equal(pickle.loads(done.stdout), [d.outlier_factor_ for d in fitted])
