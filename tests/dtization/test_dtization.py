"""The DTization transformer."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import estimator_checks

from irvis import DTization
from irvis.dtization import scaler as dtization

pytestmark = pytest.mark.filterwarnings("error")

WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)
PATIENTS, PROGRESS = load_diabetes(return_X_y=True, scaled=False)
OPTIONS = [{}, {"base": "standard"}, {"weighting": "forest", "n_estimators": 4}]
every_option = pytest.mark.parametrize("options", OPTIONS, ids=["default", "standard", "forest"])


def weights_by_walking(tree, nf):
    """Return the weights by their definition, from a walk over the nodes of a tree."""
    found = {}

    def visit(node, depth):
        if tree.children_left[node] != -1:
            found[tree.feature[node]] = min(depth, found.get(tree.feature[node], depth))
            visit(tree.children_left[node], depth + 1)
            visit(tree.children_right[node], depth + 1)

    visit(0, 0)
    return [np.exp(np.log(2) / nf * max(nf - found.get(f, nf), 1)) - 1 for f in range(nf)]


@estimator_checks.parametrize_with_checks([DTization()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.slow
@estimator_checks.parametrize_with_checks(
    [DTization(base="standard", weighting="forest", n_estimators=2)]
)
def test_scikit_learn_contract_with_the_options(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_scikit_learn_contract_for_data_frames(check):
    # These checks mix arrays and data frames on purpose.
    warnings.filterwarnings("ignore", "X (has|does not have valid) feature names")
    getattr(estimator_checks, check)("DTization", DTization())


def test_a_case_worked_by_hand():
    # The class is "a > 6 or (b > 0 and a > 2)": a at the root, b below it, c never.
    X = np.array([[1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 1, 0, 1, 0, 0, 0, 0, 0], [4] * 9]).T
    scaler = DTization().fit(X, [0, 0, 0, 1, 0, 0, 1, 1, 1])
    assert_allclose(scaler.weights_, [1, 2 ** (2 / 3) - 1, 2 ** (1 / 3) - 1])
    assert_allclose(scaler.transform([[11, 1, 4]]), [[(11 - 3) / (7 - 3), 2 ** (2 / 3) - 1, 0]])


def test_wine_follows_the_definition():
    weights = weights_by_walking(
        DecisionTreeClassifier(random_state=0).fit(WINE, CULTIVAR).tree_, 13
    )
    q1, q3 = WINE.quantile(0.25), WINE.quantile(0.75)
    assert_allclose(DTization().fit_transform(WINE, CULTIVAR), (WINE - q1) / (q3 - q1) * weights)


def test_regression_weights_are_those_of_a_plain_regression_tree():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 5))
    y = X @ [8, 5, 3, 2, 0] + rng.normal(size=2000)
    expected = weights_by_walking(DecisionTreeRegressor(random_state=0).fit(X, y).tree_, 5)
    assert len(set(expected)) >= 4
    assert_allclose(DTization().fit(X, y).weights_, expected)


def test_weights_stop_at_the_smallest_positive_one():
    floor = 2 ** (1 / 3) - 1
    assert_allclose(dtization.depth_weight([0, 2, 3, 9, np.inf], 3), [1] + [floor] * 4)


@pytest.mark.parametrize("weighting", ["depth", "forest"])
def test_a_pure_node_of_a_regression_tree_promotes_no_noise(weighting):
    X = np.random.default_rng(0).normal(size=(3000, 4))
    X[:, 0] = X[:, 0] > 0.3
    y = np.where(X[:, 0], 1000.1, 1000.7)
    weights = DTization(weighting=weighting, n_estimators=3).fit(X, y).weights_
    assert_allclose(weights, [1] + [2 ** (1 / 4) - 1] * 3)


def test_standard_base_and_forest_weights():
    importance = RandomForestClassifier(20, random_state=0).fit(WINE.rank(), CULTIVAR)
    weights = np.sqrt(importance.feature_importances_ / importance.feature_importances_.max())
    scaler = DTization(base="standard", weighting="forest", n_estimators=20)
    expected = StandardScaler().fit_transform(WINE) * weights
    assert_allclose(scaler.fit_transform(WINE, CULTIVAR), expected, atol=1e-12)


@every_option
@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e-200, 0), (1e200, 0), (1, 1e9)])
def test_units_of_features_and_target_change_nothing(options, factor, offset):
    X = np.column_stack([PATIENTS, PROGRESS > 300, np.full(len(PATIENTS), 0.1)])
    plain = DTization(**options).fit_transform(X, PROGRESS)
    moved = DTization(**options).fit_transform(X * factor + offset, PROGRESS * factor + offset)
    assert_allclose(moved, plain, atol=1e-5)


def test_an_extreme_value_does_not_blind_the_tree():
    X = WINE.copy()
    X.loc[X["proline"].idxmax(), "proline"] = 1e300
    expected = DTization().fit(WINE, CULTIVAR).weights_
    assert_array_equal(DTization().fit(X, CULTIVAR).weights_, expected)


def test_row_order_changes_nothing():
    order = np.random.default_rng(0).permutation(len(PROGRESS))
    shuffled = DTization().fit(PATIENTS[order], PROGRESS[order] / 7)
    assert_array_equal(shuffled.weights_, DTization().fit(PATIENTS, PROGRESS / 7).weights_)


def test_columns_without_spread():
    X = np.array([[0] * 9 + [5], [7] * 10, [0] * 10, [0.3] * 5 + [0.1 + 0.2] * 4 + [1.3]]).T
    scaler = DTization().fit(X, [0, 1] * 5)
    assert_allclose(scaler.scale_, [5, 7, 1, 1])
    assert_allclose(scaler.transform(X)[-1] / scaler.weights_, [1, 0, 0, 1])


@every_option
def test_missing_values_pass_through_and_the_input_is_untouched(options):
    X = WINE.mask(np.random.default_rng(0).random(WINE.shape) < 0.1).assign(empty=np.nan)
    X = X.to_numpy(copy=True)
    X.flags.writeable = False
    scaler = DTization(**options).fit(X, CULTIVAR)
    scaled = scaler.transform(X)
    assert_array_equal(np.isnan(scaled), np.isnan(X))
    assert_allclose(scaler.inverse_transform(scaled), X)
    assert scaler.weights_[-1] == scaler.weights_.min() > 0


@pytest.mark.parametrize(("gap", "dtype"), [(None, object), (pd.NA, object), (pd.NA, "Int64")])
def test_every_spelling_of_a_missing_value(gap, dtype):
    X = pd.DataFrame({"a": pd.Series([1, gap, 3, 5], dtype=dtype), "b": [4, 1, 2, 3]})
    before = X.copy()
    expected = DTization().fit_transform([[1, 4], [np.nan, 1], [3, 2], [5, 3]], [0, 0, 1, 1])
    assert_array_equal(DTization().fit_transform(X, [0, 0, 1, 1]), expected)
    pd.testing.assert_frame_equal(X, before)


def test_names_and_index_survive_and_other_columns_are_caught():
    X = WINE.set_axis(WINE.index[::-1] + 100)
    scaler = DTization().set_output(transform="pandas")
    scaled = scaler.fit_transform(X, CULTIVAR)
    assert scaled.index.equals(X.index)
    assert scaled.columns.equals(X.columns)
    assert_allclose(scaler.inverse_transform(scaled), X)
    assert_allclose(scaler.inverse_transform(scaled.to_numpy()), X)
    for method in (scaler.transform, scaler.inverse_transform):
        for wrong in (X.iloc[:, ::-1], X.iloc[:, 1:]):
            with pytest.raises(ValueError, match="feature names should match"):
                method(wrong)


@pytest.mark.parametrize("training_table", [WINE, WINE.to_numpy()], ids=["named", "unnamed"])
@pytest.mark.parametrize("width", [1, 12, 14])
def test_inverse_transform_refuses_another_width_without_a_warning_on_names(training_table, width):
    scaler = DTization().fit(training_table, CULTIVAR)
    with pytest.raises(ValueError, match=f"X has {width} features, but DTization is expecting 13"):
        scaler.inverse_transform(np.ones((2, width)))


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(DTization(n_estimators=3), KNeighborsClassifier(3))
    grid = {"dtization__base": ["robust", "standard"], "dtization__weighting": ["depth", "forest"]}
    scores = GridSearchCV(pipeline, grid, cv=2).fit(WINE, CULTIVAR).cv_results_["mean_test_score"]
    assert scores.min() > 0.85
    assert len(set(scores)) > 1


@pytest.mark.slow
def test_a_pickle_scales_alike_in_a_fresh_process():
    scaler = DTization().fit(PATIENTS, PROGRESS)
    script = (
        "import pickle, sys; scaler, X = pickle.load(sys.stdin.buffer);"
        "pickle.dump(scaler.transform(X), sys.stdout.buffer)"
    )
    sent = pickle.dumps((scaler, PATIENTS))
    answer = subprocess.check_output([sys.executable, "-c", script], input=sent)
    assert_array_equal(pickle.loads(answer), scaler.transform(PATIENTS))


def fitted_on(y, **options):
    return DTization(**options).fit(np.random.default_rng(0).normal(size=(len(y), 3)), y)


CLASSES = {
    "codes": [0, 1, 2] * 10,
    "codes as floats": [1.0, 2.0, 3.0] * 10,
    "codes as objects": np.array([1, 2, 3] * 10, dtype=object),
    "codes with holes": [10, 20, 404] * 10,
    "signs": [-1, 0, 1] * 10,
    "four rows": [0, 1, 2, 2],
    "one class": [3] * 5,
    "booleans": [True, False] * 3,
    "many names": [f"species {i % 150}" for i in range(600)],
    "names and numbers": ["none", 1, 2] * 4,
    "many categories": pd.Series(list(range(0, 600, 4)) * 4, dtype="category"),
    "a one-column table": pd.DataFrame({"y": list("abcabc")}),
}
QUANTITIES = {
    "fractions": [0.5, 1.25, 3.0] * 10,
    "prices": np.random.default_rng(0).integers(100, 900, 3000) * 1000,
    "prices as objects": np.array([120, 250, 199, 310, 480], dtype=object),
    "a dozen prices": [120, 250, 199, 310, 480, 250, 199, 720, 150, 330, 410, 275],
    "plus-minus": np.random.default_rng(0).integers(-300, 300, 539),
    "goal difference": list(range(-4, 5)) * 20,
    "ages": pd.Series(list(range(18, 66)) * 10, dtype="Int64"),
    "places": np.arange(1, 41),
}


@pytest.mark.parametrize("name", CLASSES | QUANTITIES)
def test_the_task_is_recognised(name):
    expected = "classification" if name in CLASSES else "regression"
    assert fitted_on((CLASSES | QUANTITIES)[name]).task_ == expected


@pytest.mark.parametrize(
    ("y", "task", "words"),
    [
        (list(range(26)) * 8, "classification", "taken for classes"),
        (np.repeat(range(26), range(26, 0, -1)), "regression", "taken for a quantity"),
        (list(range(13)) * 8, "classification", "13 different whole numbers"),
        (np.repeat(range(5), [40, 30, 12, 4, 2]), "classification", "taken for classes"),
        ([n for n in range(26) if n != 7] * 8, "classification", "taken for classes"),
        ([10, 20, 30, 40] * 3, "regression", "taken for a quantity"),
        (list(range(300)) * 4, "regression", "taken for a quantity"),
    ],
)
def test_a_doubtful_guess_is_announced(y, task, words):
    with pytest.warns(UserWarning, match=words):
        assert fitted_on(y).task_ == task
    assert fitted_on(y, task=task).task_ == task


def test_a_stated_task_chooses_the_tree():
    # Setting the big class apart suits Gini; setting the far value apart suits squared error.
    y = np.repeat([0.5, 1.5, 99.5], [10, 8, 2])
    X = np.column_stack([y == 0.5, y == 99.5])
    assert DTization(task="classification").fit(X, y).weights_.argmax() == 0
    assert DTization(task="regression").fit(X, y).weights_.argmax() == 1


@pytest.mark.parametrize(
    ("X", "y", "options", "words"),
    [
        (WINE.assign(town="Asti"), CULTIVAR, {}, "'town' holds 'Asti'"),
        (WINE.assign(day=pd.Timestamp("2020-01-01")), CULTIVAR, {}, "'day' holds Timestamp"),
        (WINE.assign(ash=np.inf), CULTIVAR, {}, "'ash' holds infinity"),
        ([[1, 2], [3, -np.inf]], [0, 1], {}, "Column 1 holds infinity"),
        (WINE, None, {}, "requires y"),
        (WINE, CULTIVAR.mask(CULTIVAR.index < 2), {}, "in 2 of its 178 rows"),
        (WINE, CULTIVAR[:10], {}, "inconsistent numbers of samples"),
        (WINE, WINE[["ash", "hue"]], {}, "one column"),
        (WINE, [f"${i}" for i in range(178)], {}, "too many for classes"),
        (WINE, ["a", "b"] * 89, {"task": "regression"}, "needs a numeric y"),
        (WINE, CULTIVAR, {"base": "minmax"}, "base must be one of"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, y, options, words):
    with pytest.raises(ValueError, match=words):
        DTization(**options).fit(X, y)
