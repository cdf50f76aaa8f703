"""The baselines as the paper ran them, against its published values and against Definition 2.4."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import entr

import irvis
from irvis import IRVIS
from irvis.study import datasets, published
from irvis.study.download import Unavailable
from irvis.study.outlier import baselines, distances, replication
from irvis.study.outlier.methods import (
    AVAILABLE_METHODS,
    BASELINE_NAMES,
    PAPERS_METHODS,
    REPRODUCED,
)

each_method = pytest.mark.parametrize("name", BASELINE_NAMES)


def random_table(n, m=4):
    """Return whole numbers from 0 to 50, of which about 5% are missing."""
    rng = np.random.default_rng(0)
    return np.where(rng.random((n, m)) < 0.05, np.nan, rng.integers(51, size=(n, m)))


@pytest.mark.parametrize("name", ["hcv", "csm"])
def test_five_baselines_give_the_published_digits_and_the_label_does_not(name):
    try:
        datasets.load_dataset(name)
    except Unavailable:
        pytest.skip("not bundled, and not in IRVIS_DATA or the cache")
    result = irvis.compare({}, datasets=[name], progress=False)
    (counts,) = replication.counts(result, name)  # ten repeats, and one distinct run
    assert (counts[REPRODUCED] == published.detection_counts()[name][REPRODUCED]).all(axis=None)
    same = result.auc().loc[name].round(4) == published.auc().loc[name]
    assert set(same.index[same]) == set(REPRODUCED)
    labelled = irvis.compare({}, name, with_label=True, repeats=1, progress=False).auc()
    assert (labelled.loc[name].round(4) != published.auc().loc[name]).all()


@pytest.mark.filterwarnings("error")
def test_no_method_overflows_on_the_largest_floats():
    X, truth = random_table(30) - 25, np.arange(30) < 3
    small, huge = (
        irvis.compare(
            {}, {"own": (X * unit, truth)}, beside=[*AVAILABLE_METHODS], repeats=1, progress=False
        )
        for unit in (1, 2.0**1019)
    )
    np.testing.assert_allclose(np.stack(huge.rankings.scores), np.stack(small.rankings.scores))


def test_the_distance_and_the_classes_are_the_definitions():
    X = random_table(120, 3)
    X[:, 2] = np.where(np.isnan(X[:, 2]), np.nan, 7)
    S = IRVIS(X, 0.18)
    rows = [0, 5, *np.flatnonzero(np.isnan(X).any(axis=1))]
    D = [[sum(S.distance(a, x, y) for a in range(3)) for y in range(len(X))] for x in rows]
    np.testing.assert_allclose(np.vstack([*distances.total_distances(X)])[rows], D, atol=1e-15)
    for a, R in enumerate(distances.tolerances(X, 0.18)):  # 9 of 50 lies on the radius
        for x in rows:
            assert set(np.flatnonzero(R[x])) == S.tolerance_class(a, x)


def test_ies_last_term_is_the_entropy_lost_by_deleting_the_row():
    R = next(distances.tolerances(random_table(30), 0.18))
    n = len(R)
    sizes = R.sum(axis=1)
    for x, degree in enumerate(baselines.outlier_degree(R)):
        rest = np.delete(np.delete(R, x, 0), x, 1)
        lost = 1 - entr(rest.mean(axis=1)).sum() / entr(sizes / n).sum()
        excess = sizes[x] - np.delete(sizes, x).mean()
        weight = (n - excess) / (2 * n) if excess > 0 else np.sqrt((n + abs(excess)) / (2 * n))
        assert degree == pytest.approx(lost * weight)


@each_method
def test_a_far_row_comes_first_and_a_missing_value_is_not_filled(name):
    X = np.random.default_rng(0).normal(size=(60, 8))
    X[17] = 12
    assert PAPERS_METHODS[name].function(X).argmax() == 17
    X[17] = np.nan
    assert PAPERS_METHODS[name].function(X).argmax() == 17


@each_method
def test_a_change_of_unit_changes_no_score(name):
    X, score = random_table(150), PAPERS_METHODS[name].function
    np.testing.assert_allclose(score(X * [0.1, 1.8, 1e-9, 1e9] + [0.3, 32, 0, 0]), score(X), 1e-9)


def test_the_smallest_table_and_constant_or_empty_columns_get_scores():
    X = np.column_stack([random_table(6, 3), [1, 1, 1, np.nan, 1, 1], np.full(6, np.nan)])
    result = irvis.compare({}, {"six": (X, np.arange(6) < 2)}, repeats=1, progress=False)
    assert np.isfinite(np.stack(result.rankings["scores"])).all()


@pytest.mark.parametrize("columns", [1, 2])
def test_frgod_refuses_fewer_than_three_columns(columns):
    with pytest.raises(ValueError, match=f"at least three columns, not {columns}"):
        baselines.frgod(random_table(20, columns))


@pytest.mark.parametrize("name", [name for name in BASELINE_NAMES if name != "FRGOD"])
def test_memory_stays_below_one_square_matrix_of_floats(name):
    X = np.random.default_rng(0).normal(size=(1500, 5))
    tracemalloc.start()
    PAPERS_METHODS[name].function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2
