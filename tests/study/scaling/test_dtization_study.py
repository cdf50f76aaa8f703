"""The experiments behind the DTization notebooks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as reference
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from irvis import DTization
from irvis.study import datasets, published
from irvis.study.scaling import comparison, models, tables
from irvis.study.scaling.metrics import binary_confusions, metrics
from irvis.study.scaling.models import Problem

WINE = Problem.of(*load_wine(return_X_y=True), "classification")
DIABETES = Problem.of(*load_diabetes(return_X_y=True, scaled=False), "regression")


@pytest.mark.parametrize(("columns", "levels"), [(1, 2), (3, 4), (4, 9), (20, 2), (30, 2)])
def test_ties_go_to_the_earlier_row_in_any_units(columns, levels):
    train, test = np.random.default_rng(0).integers(levels, size=(2, 300, columns))
    squares = ((test[:, None] - train) ** 2).sum(axis=2)
    expected = np.argsort(squares, axis=1, kind="stable")[:, :3]
    assert_array_equal(models.nearest(train * 1.0, test * 1.0), expected)
    assert_array_equal(models.nearest(train / 7 + 0.3, test / 7 + 0.3), expected)


def test_leaving_out_copies_of_rows_changes_no_prediction():
    rng = np.random.default_rng(0)
    X, test = rng.integers(3, size=(2, 200, 2))
    train = Problem.of(X, rng.random(200), "regression")
    squares = ((test[:, None] - X) ** 2).sum(axis=2)
    expected = train.y[np.argsort(squares, axis=1, kind="stable")[:, :3]].mean(axis=1)
    assert_allclose(models.knn(train, test * 1.0, np.asarray), expected)


@pytest.mark.parametrize(
    ("problem", "ours", "theirs"),
    [
        (WINE, models.knn, KNeighborsClassifier(3)),
        (DIABETES, models.knn, KNeighborsRegressor(3)),
        (DIABETES, models.linear, LinearRegression()),
    ],
)
def test_models_agree_with_scikit_learn(problem, ours, theirs):
    train, test = problem.rows(slice(0, None, 2)), problem.X[1::2]
    assert_allclose(ours(train, test, np.asarray), theirs.fit(train.X, train.y).predict(test))


def test_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice([0, 1, 3, 7], 60), rng.choice([0, 1, 3, 5], 60)
    macro = reference.precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0
    )
    mcc = reference.matthews_corrcoef(truth, predicted)
    expected = [np.mean(truth == predicted), *macro[:3], mcc]
    assert_allclose(list(metrics(truth, predicted, True).values()), expected)
    errors = [reference.mean_absolute_error, reference.mean_squared_error, reference.r2_score]
    expected = [error(truth, predicted) for error in errors]
    assert_allclose(list(metrics(truth, predicted, False).values()), expected)


def test_a_confusion_matrix_is_recovered_from_its_printed_metrics():
    counts = [1900, 31, 12, 57]
    scores = metrics(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts), True)
    found = binary_confusions({name: f"{x:.4f}" for name, x in scores.items()}, 2000, 100)
    assert found.tolist() == [[[1900, 31], [12, 57]]]


def test_the_authors_code_gives_an_unused_feature_the_top_weight():
    X = np.array([[1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 1, 0, 1, 0, 0, 0, 0, 0], [4] * 9], float).T
    train = Problem.of(X, [0, 0, 0, 1, 0, 0, 1, 1, 1], "classification")
    assert_allclose(models.as_coded(train, X)(np.array([11, 1, 6])), [2, 2 ** (2 / 3) - 1, 2])


def test_cross_validation_equals_a_scikit_learn_pipeline():
    scalers = {
        "standard": StandardScaler(),
        "DTization": DTization(),
        models.ON_STANDARD: DTization(base="standard"),
        models.FOREST: DTization(base="standard", weighting="forest", n_estimators=4),
    }
    scores = comparison.cross_validate(
        {"wine": WINE}, list(scalers), folds=3, repeats=2, trees=4, seed=4
    )
    X, y, _ = comparison.shuffled(WINE, 4)
    folds = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=4)
    for name, scaler in scalers.items():
        pipeline = make_pipeline(scaler, KNeighborsClassifier(3))
        expected = cross_val_score(pipeline, X, y, cv=folds, scoring="matthews_corrcoef")
        assert_allclose(scores[name], expected)


def test_contrasts_give_students_interval_and_count_a_tie_for_neither_side():
    table = comparison.contrasts(pd.DataFrame({"better": np.arange(1.0, 7), "same": 1e-14}))
    margin = 2.5706 * np.sqrt(3.5 / 6)
    assert_allclose(table.loc["better"], [3.5, 3.5 - margin, 3.5 + margin, 6, 0], rtol=1e-4)
    assert table.loc["same", ["wins", "losses"]].tolist() == [0, 0]


def test_the_fresh_sets_are_complete_and_not_the_papers():
    fresh = comparison.fresh_problems()
    assert len(fresh) == 8
    assert not set(fresh) & {datasets.REGISTRY[n].title for n in datasets.names("dtization")}
    assert all(np.isfinite(problem.X).all() for problem in fresh.values())


@pytest.fixture(scope="module")
def runs():
    sets = {"wine": datasets.load("wine"), "possum": datasets.load("possum"), "sepsis": None}
    return tables.run(models.problems(sets), splits=12, seed=0)


def test_unscaled_wine_fits_the_print_and_no_ordinary_scaler_does(runs):
    row = published.read("dtization").query("dataset == 'wine' and approach == 'Others'")

    def misses(others):
        ours = tables.cells(row, runs, tables.Reading({"wine": others}))
        return tables.misses(row, ours).mean(axis=1).abs()

    assert misses("none").max() < 2 < min(misses(name).min() for name in models.ORDINARY)


def test_a_set_without_data_keeps_its_cells_and_has_no_distance(runs):
    printed = published.read("dtization")
    ours = tables.cells(printed, runs, tables.Reading())
    assert len(ours) == 80
    assert set(tables.misses(printed, ours).index.unique("dataset")) == {"wine", "possum"}


def test_a_cell_that_never_varies_is_measured_in_the_prints_rounding():
    misses = tables.misses(pd.DataFrame({"value": ["0.90"]}), pd.DataFrame([[1.0, 1.0]]))
    assert_allclose(misses, [[20, 20]])


def test_the_split_that_plays_the_print_is_left_out_of_the_candidates():
    values = np.random.default_rng(0).normal(size=(5, 4, 12))
    values[:, 2:, 5:] = np.nan  # two cells have only five splits
    expected = []
    for paper in range(12):
        used = np.arange(12) == paper % np.array([[12], [12], [5], [5]])
        rest = np.where(used, np.nan, values)
        z = (values[0][used] - np.nanmean(rest, axis=2)) / np.nanstd(rest, axis=2, ddof=1)
        expected.append((z**2).sum(axis=1).argmin())
    frames = [pd.DataFrame(each) for each in values]
    assert_array_equal(tables.nearest_readings(frames[0], frames), expected)
    assert len(set(expected)) > 1


def test_swapping_exchanges_precision_and_recall_and_the_sign_can_be_dropped(runs):
    def cell(name, metric, **reading):
        cells = tables.cells(published.read("dtization"), runs, tables.Reading(**reading))
        return cells.loc[name, "Others", metric]

    assert_allclose(cell("wine", "precision", swapped=True), cell("wine", "recall"))
    signed = cell("possum", "r2", swapped=True)
    assert signed.min() < 0
    assert_allclose(cell("possum", "r2", swapped=True, unsigned=True), np.abs(signed))
