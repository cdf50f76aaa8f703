"""Our random splits, set against the DTization paper's Tables III and IV."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irvis.errors import InputError
from irvis.study import datasets
from irvis.study.scaling import tables
from irvis.study.scaling.models import Problem
from irvis.study.scaling.scalers import ORDINARY
from irvis.study.scaling.tables import Reading


@pytest.fixture(scope="module")
def scores():
    problems = {}
    for name in ["wine", "possum"]:
        data = datasets.load_dataset(name)
        problems[name] = Problem.of(data.X, data.y, data.entry.task)
    return tables.run(problems, splits=8, seed=0)


def test_unscaled_wine_fits_the_published_values_and_no_ordinary_scaler_does(scores):
    def misses(others):
        each = scores.misses(Reading(others)).abs()
        return each.xs(("wine", "Others"), level=["dataset", "approach"])

    assert misses("none").max() < 2
    assert min(misses(name).min() for name in ORDINARY) > 2


def test_a_set_without_data_keeps_its_cells_and_has_no_distance(scores):
    misses = scores.misses(Reading("standard"))
    assert len(misses) == 80
    assert set(misses.dropna().index.unique("dataset")) == {"wine", "possum"}
    assert scores.splits.to_dict() == {"wine": 8, "possum": 8}


def test_a_cell_that_never_varies_is_measured_in_the_published_rounding():
    below = tables.PUBLISHED.astype(float) - 0.001
    misses = tables.standardised_misses(pd.concat([below, below], axis=1))
    assert_allclose(misses.loc["III"], 20)
    assert_allclose(misses.loc["IV"], 2, rtol=0.01)


def test_swapping_exchanges_precision_and_recall_and_the_sign_can_be_dropped(scores):
    def cell(name, metric, **reading):
        cells = scores.cells(Reading("standard", **reading))
        return cells.droplevel("table").loc[name, "Others", metric]

    assert_allclose(cell("wine", "precision", swapped=True), cell("wine", "recall"))
    signed = cell("possum", "r2", swapped=True)
    assert signed.min() < 0
    assert_allclose(cell("possum", "r2", swapped=True, unsigned=True), np.abs(signed))


@pytest.mark.parametrize(
    "reading",
    [Reading("min-max", regressor="knn"), Reading("minmax"), Reading("none", regressor="tree")],
)
def test_a_reading_that_is_never_scored_is_refused(scores, reading):
    with pytest.raises(InputError):
        scores.cells(reading)


def test_the_scores_by_scaler_have_the_truth_first(scores):
    cells = scores.cells(Reading("log")).loc["III", "wine", "Others", "recall"]
    assert_allclose(scores.by_scaler("knn", "recall").loc["wine", "log"], cells)


def test_a_table_keeps_the_papers_form_and_digits_and_stars_a_large_miss(scores):
    table = scores.beside_published("III", Reading("standard"), "Table III")
    assert table.caption == "Table III (up to 8 splits, seed 0)"
    assert list(table.cells) == ["Accuracy", "Precision", "Recall", "F1-score", "MCC"]
    assert table.cells.index[:3].tolist() == [
        ("Wine", "Others"),
        ("Wine", "DTization"),
        ("Yeast", "Others"),
    ]
    others, dtization, absent = table.cells["Accuracy"].str.split()[:3]
    assert others == ["0.7500", "/", f"{table.numbers['ours'][0]:.4f}", "*"]
    assert "*" not in dtization
    assert absent == ["0.5522", "/", "not", "run"]
