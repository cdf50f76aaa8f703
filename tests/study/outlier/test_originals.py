"""The original baselines against reference implementations and published counts."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from irvis.study.outlier.methods import ORIGINALS, Builtin
from irvis.study.outlier.originals import cblof, db, filled, frgod, ie, knn, noof, seq


def using(function, **settings):
    return lambda X, codes: Builtin(function).run(X, codes, settings)["scores"]


VECTORS = sorted((Path(__file__).parent / "vectors").glob("*.csv"))
COLUMNS = {"seq": seq, "ie": ie, "knn_k1": using(knn, k=1), "knn_k5": using(knn)} | {
    f"frgod_lambda{lam}": using(frgod, narrowness=lam) for lam in (0.5, 1, 2)
}
T = np.array([(0, 0, 0), (1, 2, 1), (0, 2, 2), (2, 2, 0), (0, 2, 1), (1, 1, 2)])
CODES = np.ones(3, bool)


def table_of(frame):
    inputs = frame.filter(regex=r"^(num|cat)\d")
    return inputs.to_numpy(), np.array(inputs.columns.str.startswith("cat"))


@pytest.mark.parametrize("file", VECTORS, ids=lambda file: file.stem)
def test_reference_scores(file):
    frame = pd.read_csv(file)
    scored = [column for column in frame if column in COLUMNS]
    assert len(scored) >= 2
    for column in scored:
        np.testing.assert_allclose(COLUMNS[column](*table_of(frame)), frame[column], 0, 1e-12)


def test_small_cases_worked_by_formula():
    assert noof(T, CODES) * 36 == pytest.approx([42, 22, 24, 32, 24, 40])
    rows = np.array([(0, 0, 0)] * 4 + [(0, 0, 1), (1, 2, 1)])
    assert cblof(rows, CODES, s=2) == pytest.approx([-14, -14, -14, -14, -11, -0.2])
    assert db(np.array([[0], [1], [4]])) == pytest.approx([1.25, 1, 1.75])


def test_a_gap_takes_the_smallest_commonest_value_and_an_empty_column_goes():
    X = np.column_stack([[3, 3, 2, 2, 9, np.nan], np.full(6, np.nan)])
    assert filled(X[:, :1]).ravel().tolist() == [3, 3, 2, 2, 9, 2]
    assert using(filled)(X, CODES[:2]).shape == (6, 1)


@pytest.mark.parametrize("name", ORIGINALS)
def test_a_far_row_comes_first(name):
    X = np.random.default_rng(0).normal(size=(60, 4))
    X[17] = 12
    assert using(ORIGINALS[name].function)(X, np.zeros(4, bool)).argmax() == 17


WBC, DIABETES = [4, 8, 16, 24, 32, 40, 48, 56], [16, 26, 39, 81, 83, 91]


@pytest.mark.skipif("IRVIS_BASELINE_TABLES" not in os.environ, reason="the tables are not bundled")
@pytest.mark.parametrize(
    ("name", "method", "tops", "published"),
    [
        ("lymphography148", seq, [7, 9, 12, 15], [5, 5, 6, 6]),
        ("lymphography148", ie, [7, 9, 12, 15], [5, 6, 6, 6]),
        ("lymphography148", noof, [7, 9, 12, 15, 20], [4, 4, 4, 5, 6]),
        ("wbc483", seq, WBC, [3, 7, 14, 21, 28, 32, 35, 39]),
        ("wbc483", ie, WBC, [4, 7, 15, 21, 28, 33, 36, 39]),
        ("diabetes526", using(frgod, narrowness=4.5), DIABETES, [10, 18, 26, 26, 26, 26]),
        ("diabetes526", ie, DIABETES, [10, 12, 16, 23, 24, 24]),
        ("diabetes526", using(cblof, s=7), DIABETES, [6, 9, 13, 22, 22, 24]),
        ("diabetes526", using(db), DIABETES, [9, 11, 13, 24, 24, 26]),
    ],
)
def test_published_counts(name, method, tops, published):
    frame = pd.read_csv(Path(os.environ["IRVIS_BASELINE_TABLES"]) / f"{name}.csv")
    # Those papers break ties by row order.
    ranking = np.argsort(-method(*table_of(frame)).round(10), kind="stable")
    assert [frame["outlier"][ranking[:top]].sum() for top in tops] == published
