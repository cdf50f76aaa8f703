"""The tree that DTization keeps, and the depths that it gives."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text, plot_tree

from irvis import DTization
from irvis.dtization.scaler import depth_weight
from irvis.dtization.target import read_target
from irvis.dtization.tree import first_depths

pytestmark = pytest.mark.filterwarnings("error")

TREE_TYPES = {"classification": DecisionTreeClassifier, "regression": DecisionTreeRegressor}
each_task = pytest.mark.parametrize("task", TREE_TYPES)


def random_problem(seed, task):
    """Return X and y, with ties, missing values that tell about y, and columns in many units."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(20, 200), rng.integers(1, 8)
    X = rng.normal(size=shape).round(rng.integers(4))
    is_missing = rng.random(shape) < rng.choice([0, 0.05, 0.4])
    signal = X @ rng.normal(size=shape[1]) + 3 * is_missing[:, 0] + rng.normal(size=shape[0])
    X[is_missing] = np.nan
    X *= 10.0 ** rng.integers(-12, 13, size=shape[1])
    if task == "classification":
        return X, np.array(["low", "middle", "high"])[np.digitize(signal, [-1, 1])]
    return X, 250_000 + 1000 * signal


def tree_on_ranks(X, y, task):
    """Return the tree as DTization grows it, before any change of units, and the ranks."""
    ranks = rankdata(X, "dense", axis=0, nan_policy="omit")
    _, encoded_y = read_target(y, task)
    tree = TREE_TYPES[task](max_depth=X.shape[1], random_state=0)
    return tree.fit(ranks, encoded_y), ranks


@each_task
@pytest.mark.parametrize("seed", range(40))
def test_the_kept_tree_treats_the_original_rows_as_the_grown_tree_treats_their_ranks(seed, task):
    X, y = random_problem(seed, task)
    scaler = DTization(task=task).fit(X, y)
    grown, ranks = tree_on_ranks(X, y, task)

    assert_array_equal(scaler.tree_.apply(X), grown.apply(ranks))
    assert_array_equal(scaler.depths_, first_depths(grown))
    assert_array_equal(scaler.weights_, depth_weight(scaler.depths_, X.shape[1]))
    if task == "classification":
        assert_array_equal(scaler.tree_.predict(X), np.unique(y)[grown.predict(ranks)])
    else:
        leaf_means = pd.Series(y).groupby(grown.apply(ranks)).transform("mean")
        assert_allclose(scaler.tree_.predict(X), leaf_means, rtol=1e-13)


@each_task
def test_a_second_tree_on_the_values_would_often_give_other_depths(task):
    differing = 0
    for seed in range(10):
        X, y = random_problem(seed, task)
        second_tree = TREE_TYPES[task](max_depth=X.shape[1], random_state=0).fit(X, y)
        depths = DTization(task=task).fit(X, y).depths_
        differing += not np.array_equal(first_depths(second_tree), depths)
    assert differing >= 3


@pytest.mark.parametrize("seed", range(5))
def test_each_node_of_a_regression_tree_has_the_mean_and_variance_of_its_rows(seed):
    X, y = random_problem(seed, "regression")
    tree = DTization().fit(X, y).tree_
    rows_of_nodes = tree.decision_path(X).toarray().T.astype(bool)
    assert_allclose(tree.tree_.value.ravel(), [y[rows].mean() for rows in rows_of_nodes], 1e-13)
    assert_allclose(tree.tree_.impurity, [y[rows].var() for rows in rows_of_nodes], 1e-9)


def test_a_split_of_missing_from_known_values_sends_any_known_value_one_way():
    tree = DTization().fit([[1], [2], [None], [None]], ["known", "known", "absent", "absent"]).tree_
    assert list(tree.predict([[-1e30], [1e30], [np.nan]])) == ["known", "known", "absent"]


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1, 1 + 2.0**-23),  # neighbours in float32
        (1 - 0.6 * 2.0**-24, 1 + 0.9 * 2.0**-24),  # `high` rounds down to 1, below the midpoint
        (-1 - 1.1 * 2.0**-24, -1 + 0.4 * 2.0**-24),
        (1e-30, 2e-30),  # which scikit-learn's own tree takes for equal
    ],
)
def test_values_that_differ_in_float32_are_separated(low, high):
    tree = DTization().fit([[low], [high]], ["low", "high"]).tree_
    assert low <= tree.tree_.threshold[0] < high
    assert list(tree.predict([[low], [high]])) == ["low", "high"]


@pytest.mark.parametrize("low", [10**9, 2**52])
def test_values_that_are_equal_in_float32_get_a_true_threshold_but_one_prediction(low):
    X = np.array([[low], [low + 2]])
    scaler = DTization().fit(X, ["low", "high"])
    assert scaler.depths_[0] == 0
    assert scaler.tree_.tree_.threshold[0] == low + 1
    assert len(set(scaler.tree_.predict(X))) == 1


def test_values_beyond_float32_get_a_true_threshold_but_no_prediction():
    tree = DTization().fit([[1e200], [3e200]], ["low", "high"]).tree_
    assert tree.tree_.threshold[0] == pytest.approx(2e200)
    with np.errstate(over="ignore"), pytest.raises(ValueError, match="too large"):
        tree.predict([[1e200]])


@pytest.mark.parametrize(
    "y",
    [
        [30, 30, 10, 10],
        [2**60 + 1, 2**60 + 1, 2**60, 2**60],
        [True, True, False, False],
        ["none", "none", 1, 1],
        pd.Categorical(["z", "z", "a", "a"], categories=["z", "unused", "a"]),
        pd.Series([7, 7, 5, 5], index=[3, 2, 1, 0], dtype="Int64"),
    ],
)
def test_the_tree_predicts_the_labels_as_they_were_given(y):
    X = [[1], [2], [3], [4]]
    predicted = DTization().fit(X, y).tree_.predict(X)
    assert [str(label) for label in predicted] == [str(label) for label in y]


def test_the_tree_is_shown_in_the_datas_own_units_and_names():
    wine = load_wine(as_frame=True)
    cultivars = wine.target.map({0: "Barolo", 1: "Grignolino", 2: "Barbera"})
    scaler = pickle.loads(pickle.dumps(DTization().fit(wine.data, cultivars)))
    tree = scaler.tree_
    assert tree.score(wine.data, cultivars) == 1  # and no warning about the columns' names

    text = export_text(tree, feature_names=tree.feature_names_in_)
    assert text.startswith("|--- proline <= 755.00")
    assert "class: Barolo" in text

    ax = FigureCanvasAgg(Figure()).figure.subplots()
    boxes = plot_tree(tree, feature_names=tree.feature_names_in_, class_names=tree.classes_, ax=ax)
    assert boxes[0].get_text().startswith("proline <= 755.0")
    assert boxes[0].get_text().endswith("class = Grignolino")


def test_a_regression_tree_is_shown_in_the_targets_own_units():
    tree = DTization().fit([[40], [60], [90], [120]], [150_000, 150_001, 420_000, 420_000]).tree_
    assert export_text(tree).splitlines() == [
        "|--- feature_0 <= 75.00",
        "|   |--- value: [150000.50]",
        "|--- feature_0 >  75.00",
        "|   |--- value: [420000.00]",
    ]


def test_a_constant_target_uses_no_feature():
    scaler = DTization().fit([[1, 5], [2, 6]], [2.5, 2.5])
    assert_array_equal(scaler.depths_, [np.inf, np.inf])
    assert_array_equal(scaler.tree_.predict([[0, 0]]), [2.5])


def test_a_forest_leaves_no_tree_or_depths_from_an_earlier_fit():
    X, y = random_problem(0, "classification")
    scaler = DTization(n_estimators=2).fit(X, y).set_params(weighting="forest").fit(X, y)
    assert scaler.tree_ is None
    assert scaler.depths_ is None


def test_the_scaler_works_without_its_tree():
    X, y = random_problem(0, "regression")
    scaler = DTization().fit(X, y)
    expected = scaler.transform(X)
    scaler.tree_ = None
    assert_array_equal(scaler.transform(X), expected)
