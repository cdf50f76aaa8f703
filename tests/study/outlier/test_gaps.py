"""Each kind of gap depends on what its definition says, and on nothing else."""

import numpy as np
import pytest

from irvis.study.outlier import trials

rng = np.random.default_rng(0)
X, TRUTH = rng.normal(size=(4000, 5)), np.arange(4000) < 400
KINDS = ["MCAR", "MAR", "MNAR", "outliers"]


def mask(kind, rate=0.2, values=X, truth=TRUTH):
    table = trials.users_table(values, truth)
    return np.isnan(trials.draw("made up", table, rate, 0, 0, gaps=kind).values)


@pytest.mark.parametrize("kind", KINDS)
def test_the_rate_is_met_and_a_higher_one_removes_the_same_cells_and_more(kind):
    few, many = mask(kind, 0.1), mask(kind, 0.7)
    assert (few.mean(), many.mean()) == (0.1, 0.7)
    assert many[few].all()


@pytest.mark.parametrize("kind", KINDS)
def test_only_mnar_depends_on_the_lost_values_and_only_outliers_on_the_label(kind):
    gone = mask(kind)
    other = np.where(gone, rng.normal(size=X.shape), X)
    assert np.array_equal(mask(kind, values=other), gone) == (kind != "MNAR")
    assert np.array_equal(mask(kind, truth=TRUTH[::-1]), gone) == (kind != "outliers")


def test_missing_cells_correlate_with_their_mechanisms_cause():
    def correlation(gone, cause):
        return np.corrcoef(gone.ravel(), np.broadcast_to(cause, X.shape).ravel())[0, 1]

    gone = mask("MAR")
    complete = ~gone.any(axis=0)
    assert complete.sum() == 1
    assert correlation(gone, X[:, complete]) > 0.15
    assert abs(correlation(gone, X)) < 0.03
    assert correlation(mask("MNAR"), X) > 0.15
    assert abs(correlation(mask("MCAR"), X)) < 0.03
    gone = mask("outliers")
    hazard = np.log1p(-gone[TRUTH].mean()) / np.log1p(-gone[~TRUTH].mean())
    assert hazard == pytest.approx(3, rel=0.1)


def test_mar_never_rests_on_a_constant_column():
    assert not mask("MAR", values=X * [0, 0, 1, 0, 0])[:, 2].any()


def test_a_function_may_return_a_masked_array():
    assert np.array_equal(mask(lambda values, *_: np.ma.masked_greater(values, 1)), X > 1)
