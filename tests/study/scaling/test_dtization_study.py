"""The experiments behind the DTization notebooks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as reference
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from irvis import DTization
from irvis.study import datasets
from irvis.study.page import Page
from irvis.study.scaling import models
from irvis.study.scaling.metrics import class_metrics, metrics
from irvis.study.scaling.models import Problem
from irvis.study.scaling.scalers import SCALERS, AsCoded

WINE = Problem.of(*load_wine(return_X_y=True), "classification")
DIABETES = Problem.of(*load_diabetes(return_X_y=True, scaled=False), "regression")


def knn(train, test):
    return models.knn(train, test, {"none": SCALERS["none"]})["none"]


def linear(train, test):
    return models.linear(train, test, SCALERS["none"])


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
    assert_allclose(knn(train, test * 1.0), expected)


@pytest.mark.parametrize(
    ("problem", "ours", "theirs"),
    [
        (WINE, knn, KNeighborsClassifier(3)),
        (DIABETES, knn, KNeighborsRegressor(3)),
        (DIABETES, linear, LinearRegression()),
    ],
)
def test_models_agree_with_scikit_learn(problem, ours, theirs):
    train, test = problem.rows(slice(0, None, 2)), problem.X[1::2]
    assert_allclose(ours(train, test), theirs.fit(train.X, train.y).predict(test), rtol=1e-12)


def test_least_squares_keeps_a_column_in_small_units():
    X = DIABETES.X * ([1e-7] + [1] * 9)
    assert_allclose(
        linear(Problem.of(X, DIABETES.y, "regression"), X), linear(DIABETES, DIABETES.X)
    )


def test_a_tied_vote_goes_to_the_lowest_class():
    train = Problem.of([[0], [1], [2], [9]], [3, 2, 1, 0], "classification")
    assert_array_equal(knn(train, np.array([[0.0]])), [1])


def test_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice([0, 1, 3, 7], 60), rng.choice([0, 1, 3, 5], 60)
    macro = reference.precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0
    )
    mcc = reference.matthews_corrcoef(truth, predicted)
    expected = [np.mean(truth == predicted), *macro[:3], mcc]
    assert_allclose(list(metrics(truth, predicted, True).values()), expected, rtol=1e-12)
    errors = [reference.mean_absolute_error, reference.mean_squared_error, reference.r2_score]
    expected = [error(truth, predicted) for error in errors]
    assert_allclose(list(metrics(truth, predicted, False).values()), expected, rtol=1e-12)


def test_a_stack_of_confusion_matrices_gives_the_metrics_of_each():
    stack = np.random.default_rng(0).integers(50, size=(6, 2, 2))
    for i, matrix in enumerate(stack):
        truth = np.repeat([0, 0, 1, 1], matrix.ravel())
        predicted = np.repeat([0, 1, 0, 1], matrix.ravel())
        ours = {name: each[i] for name, each in class_metrics(stack).items()}
        assert ours == pytest.approx(metrics(truth, predicted, True))


def test_the_authors_code_gives_an_unused_feature_the_top_weight():
    X = np.array([[1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 1, 0, 1, 0, 0, 0, 0, 0], [4] * 9], float).T
    scaler = AsCoded().fit(X, [0, 0, 0, 1, 0, 0, 1, 1, 1])
    assert_allclose(scaler.transform(np.array([11, 1, 6])), [2, 2 ** (2 / 3) - 1, 2])


def test_dtization_is_told_that_ratings_are_a_quantity():
    ratings = Problem.of(WINE.X, WINE.y, "regression")
    assert models.with_task(AsCoded(), ratings).task == "regression"
    assert models.with_task(DTization(), ratings).fit(WINE.X, WINE.y).task_ == "regression"
    assert models.with_task(DTization(task="classification"), ratings).task == "classification"


@pytest.mark.parametrize(
    ("wanted", "names", "loaded"),
    [(True, "dtization", True), (True, ["wine"], False), (False, "dtization", False)],
)
def test_the_whole_credit_card_file_is_loaded_only_if_asked_for(monkeypatch, wanted, names, loaded):
    monkeypatch.setattr(Page, "record_data", lambda page, names: None)
    monkeypatch.setattr(datasets, "load_dataset", lambda name: name)
    page = Page("12-dtization-tables", "dtization", datasets=names, full_credit_card=wanted)
    sets = page.datasets()
    assert (sets.get("credit-card") == "credit-card-full") == loaded
    assert list(sets) == datasets.names("dtization", names)
