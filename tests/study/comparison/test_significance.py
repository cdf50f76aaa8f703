import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import friedmanchisquare, wilcoxon

from irvis.study import published
from irvis.study.comparison.significance import contrasts, friedman, p_values


def test_friedman_agrees_with_scipy_and_the_published_values():
    auc = published.auc()
    test, (N, k) = friedman(auc), auc.shape
    chi2 = friedmanchisquare(*auc.to_numpy().T).statistic
    assert test.f == pytest.approx((N - 1) * chi2 / (N * (k - 1) - chi2))
    assert (round(test.f, 3), round(test.critical_f, 3)) == (7.614, 1.796)
    assert test.p < 0.001
    assert "SEQ" not in test.behind("OF")
    assert "IE" in test.behind("OF")
    with pytest.raises(ValueError, match="no method 'of'; there are .*'OF'"):
        test.behind("of")


@pytest.mark.parametrize("gains", [[0.1] * 4, [0.1, 0.2, 0.3, 0.4]])
def test_four_wins_of_four_are_not_significant(gains):
    scores = pd.DataFrame({"mine": np.add(gains, 0.5), "other": 0.5})
    test = friedman(scores, 0.05)
    assert test.p == p_values(scores, "mine")["corrected"].item() == 0.125
    assert test.behind("mine") == []
    assert friedman(pd.concat([scores, scores]), 0.05).behind("mine") == ["other"]


def test_three_methods_in_one_order_on_three_sets():
    assert friedman(pd.DataFrame([[3, 2, 1]] * 3)).p == pytest.approx(6 / 6**3)


def test_p_values_are_scipys_with_holms_correction():
    scores = published.auc()[["OF", "DB", "SEQ", "FRGOD"]]
    found = p_values(scores, "OF").sort_values("p")
    p = [wilcoxon((scores["OF"] - scores[name]).round(4)).pvalue for name in found.index]
    assert_allclose(found["p"], p)
    assert_allclose(found["corrected"], np.maximum.accumulate(np.multiply(p, [3, 2, 1])))


def test_equal_methods_and_a_single_set_show_nothing():
    scores = pd.DataFrame({"a": [0.3, 0.7], "same": [0.1 + 0.2, 0.7], "worse": [0.1, 0.1]})
    assert p_values(scores, "a")["p"].tolist() == [1, 0.5]
    assert p_values(scores[:1], "a")["corrected"].tolist() == [1, 1]


@pytest.mark.slow
def test_among_equal_methods_false_alarms_stay_under_the_level():
    draws = np.random.default_rng(0).normal(size=(400, 10, 6))
    tests = [p_values(pd.DataFrame(scores), 0) for scores in draws]
    raw, corrected = np.mean([test[["p", "corrected"]].min() <= 0.05 for test in tests], axis=0)
    assert corrected < 0.05 + 2 * np.sqrt(0.05 * 0.95 / len(draws)) < raw


def test_contrasts_give_students_interval_and_count_a_tie_for_neither_side():
    table = contrasts(pd.DataFrame({"better": np.arange(1.0, 7), "same": 1e-14}))
    margin = 2.5706 * np.sqrt(3.5 / 6)
    assert_allclose(table.loc["better"], [3.5, 3.5 - margin, 3.5 + margin, 6, 0], rtol=1e-4)
    assert table.loc["same", ["wins", "losses"]].tolist() == [0, 0]


def test_a_p_that_no_permutation_reaches_is_shown_as_a_bound():
    always_the_same_order = pd.DataFrame(np.tile(np.arange(8.0), (12, 1)))
    assert friedman(always_the_same_order).p_in_words == "p ≤ 0.0001"
    assert friedman(always_the_same_order.iloc[:2, :2]).p_in_words == "p = 0.5"
