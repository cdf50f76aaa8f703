"""The baselines as the paper ran them, against its print and against Definition 2.4."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import entr

import irvis
from irvis.factor import definitions as rough
from irvis.study import datasets, published
from irvis.study.download import Unavailable
from irvis.study.outlier import baselines, replication
from irvis.study.outlier.methods import BUILTIN, NAMES, PAPERS_METHODS, REPRODUCED

each_method = pytest.mark.parametrize("name", NAMES)


def gappy(n, m=4):
    rng = np.random.default_rng(0)
    return np.where(rng.random((n, m)) < 0.05, np.nan, rng.integers(51, size=(n, m)))


@pytest.mark.parametrize("name", ["hcv", "csm"])
def test_five_baselines_give_the_printed_digits_and_the_label_does_not(name):
    try:
        datasets.load(name)
    except Unavailable:
        pytest.skip("not bundled, and not in IRVIS_DATA or the cache")
    result = irvis.compare({}, datasets=[name], progress=False)
    (counts,) = replication.counts(result, name)  # ten repeats, and one distinct run
    assert (counts[REPRODUCED] == published.found()[name][REPRODUCED]).all(axis=None)
    same = result.auc().loc[name].round(4) == published.auc().loc[name]
    assert set(same.index[same]) == set(REPRODUCED)
    labelled = irvis.compare({}, name, with_label=True, repeats=1, progress=False).auc()
    assert (labelled.loc[name].round(4) != published.auc().loc[name]).all()


@pytest.mark.filterwarnings("error")
def test_no_method_overflows_on_the_largest_floats():
    X, truth = gappy(30) - 25, np.arange(30) < 3
    small, huge = (
        irvis.compare({}, {"own": (X * unit, truth)}, beside=[*BUILTIN], repeats=1, progress=False)
        for unit in (1, 2.0**1019)
    )
    np.testing.assert_allclose(np.stack(huge.rankings.scores), np.stack(small.rankings.scores))


def test_the_distance_and_the_classes_are_the_definitions():
    X = gappy(120, 3)
    X[:, 2] = np.where(np.isnan(X[:, 2]), np.nan, 7)
    S, rows = rough.IRVIS(X), np.array([0, 5, *np.flatnonzero(np.isnan(X).any(axis=1))])
    D = [[sum(rough.distance(S, a, x, y) for a in range(3)) for y in range(len(X))] for x in rows]
    np.testing.assert_allclose(np.vstack([*baselines.total_distance(X)])[rows], D, atol=1e-15)
    for a, R in enumerate(baselines.tolerances(X, 0.18)):  # 9 of 50 lies on the radius
        assert all(
            set(np.flatnonzero(R[x])) == rough.tolerance_class(S, {a}, x, 0.18) for x in rows
        )


def test_ies_last_term_is_the_entropy_lost_by_deleting_the_row():
    R = next(baselines.tolerances(gappy(30), 0.18))
    n, c = len(R), R.sum(axis=1)
    for x, degree in enumerate(baselines.outlier_degree(R)):
        rest = np.delete(np.delete(R, x, 0), x, 1)
        lost = 1 - entr(rest.mean(axis=1)).sum() / entr(c / n).sum()
        excess = c[x] - np.delete(c, x).mean()
        weight = (n - excess) / (2 * n) if excess > 0 else np.sqrt((n + abs(excess)) / (2 * n))
        assert degree == pytest.approx(lost * weight)


@each_method
def test_a_far_row_comes_first_and_a_gap_is_not_filled(name):
    X = np.random.default_rng(0).normal(size=(60, 8))
    X[17] = 12
    assert PAPERS_METHODS[name].function(X).argmax() == 17
    X[17] = np.nan
    assert PAPERS_METHODS[name].function(X).argmax() == 17


@each_method
def test_a_change_of_unit_changes_no_score(name):
    X, score = gappy(150), PAPERS_METHODS[name].function
    np.testing.assert_allclose(score(X * [0.1, 1.8, 1e-9, 1e9] + [0.3, 32, 0, 0]), score(X), 1e-9)


def test_the_least_table_and_constant_or_empty_columns_get_scores():
    X = np.column_stack([gappy(6, 3), [1, 1, 1, np.nan, 1, 1], np.full(6, np.nan)])
    result = irvis.compare({}, {"six": (X, np.arange(6) < 2)}, repeats=1, progress=False)
    assert np.isfinite(np.stack(result.rankings["scores"])).all()


@pytest.mark.parametrize("name", [name for name in NAMES if name != "FRGOD"])
def test_memory_stays_below_one_square_matrix_of_floats(name):
    X = np.random.default_rng(0).normal(size=(1500, 5))
    tracemalloc.start()
    PAPERS_METHODS[name].function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2
