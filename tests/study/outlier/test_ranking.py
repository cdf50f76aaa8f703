"""The measures of a ranking, against scikit-learn and against cases worked by hand."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from irvis.study.outlier import ranking


def test_a_tie_counts_as_the_mean_over_all_row_orders():
    scores, truth = np.array([3, 2, 2, 2, 1.0]), np.array([0, 1, 0, 0, 1], bool)
    orders = [sorted(order, key=lambda i: -scores[i]) for order in permutations(range(5))]
    expected = np.mean([truth[order].cumsum() for order in orders], axis=0)
    np.testing.assert_allclose(ranking.found(scores, truth, range(1, 6)), expected)


def test_as_in_the_paper_a_tie_goes_by_row_order_whatever_its_last_bits():
    scores, truth = np.array([0.3, 0.1 + 0.2, 0.3, 1]), np.array([1, 0, 0, 0], bool)
    assert list(ranking.found_in_row_order(scores, truth, [1, 2, 3])) == [0, 1, 1]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("decimals", [0, 6], ids=["with ties", "without ties"])
def test_roc_auc_and_average_precision_are_scikit_learns(seed, decimals):
    rng = np.random.default_rng(seed)
    truth = rng.random(80) < 0.3
    scores = rng.normal(size=80).round(decimals) + truth
    *rates, _ = roc_curve(truth, scores, drop_intermediate=False)
    np.testing.assert_allclose(ranking.roc(scores, truth), rates, rtol=1e-12)
    assert ranking.auc(scores, truth) == pytest.approx(roc_auc_score(truth, scores), rel=1e-12)
    precision = average_precision_score(truth, scores)
    assert ranking.average_precision(scores, truth) == pytest.approx(precision, rel=1e-12)


@pytest.mark.parametrize("measure", [ranking.auc, ranking.average_precision, ranking.threshold])
def test_a_failed_run_measures_nan(measure):
    assert np.isnan(measure(np.full(3, np.nan), np.array([True, False, False])))


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_scores_of_any_size_keep_their_order_and_their_ties(scale):
    rng = np.random.default_rng(0)
    truth = rng.random(80) < 0.3
    scores = rng.integers(1, 6, size=80) + truth
    noisy = scale * scores * (1 + 1e-15 * rng.integers(3, size=80))
    assert ranking.auc(noisy, truth) == pytest.approx(roc_auc_score(truth, scores))
    precision = average_precision_score(truth, scores)
    assert ranking.average_precision(noisy, truth) == pytest.approx(precision)


def test_the_bounds_on_an_auc_are_those_of_the_best_and_the_worst_ranking():
    found = pd.Series({2: 1, 5: 3})  # of 4 outliers among 8 rows
    scores = np.arange(8.0)[::-1]
    worst = np.array([0, 1, 0, 1, 1, 0, 0, 1], bool)
    best = np.array([1, 0, 1, 1, 0, 1, 0, 0], bool)
    expected = ranking.auc(scores, worst), ranking.auc(scores, best)
    assert ranking.auc_bounds(found, 8, 4) == pytest.approx(expected)
