"""The original baselines against reference implementations and published counts."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from irvis.study.outlier.frgod import fuzzy_rough_outlierness
from irvis.study.outlier.methods import ORIGINALS, PapersMethod
from irvis.study.outlier.originals import cblof, db, filled, frgod, ie, knn, noof, seq


def using(function, **settings):
    """Return the method as a function of a table and `is_categorical`, as the study runs it."""
    return lambda X, is_categorical: PapersMethod(function).run(X, is_categorical, settings)[
        "scores"
    ]


VECTORS = sorted((Path(__file__).parent / "vectors").glob("*.csv"))
METHOD_OF_COLUMN = {"seq": seq, "ie": ie, "knn_k1": using(knn, k=1), "knn_k5": using(knn)} | {
    f"frgod_lambda{lam}": using(frgod, narrowness=lam) for lam in (0.5, 1, 2)
}
SMALL_TABLE = np.array([(0, 0, 0), (1, 2, 1), (0, 2, 2), (2, 2, 0), (0, 2, 1), (1, 1, 2)])
CODES = np.ones(3, bool)


def table_of(frame):
    """Return a reference file's input columns, and which of them hold categories."""
    inputs = frame.filter(regex=r"^(num|cat)\d")
    return inputs.to_numpy(), np.array(inputs.columns.str.startswith("cat"))


@pytest.mark.parametrize("file", VECTORS, ids=lambda file: file.stem)
def test_reference_scores(file):
    frame = pd.read_csv(file)
    scored = [column for column in frame if column in METHOD_OF_COLUMN]
    assert len(scored) >= 2
    for column in scored:
        np.testing.assert_allclose(
            METHOD_OF_COLUMN[column](*table_of(frame)), frame[column], 0, 1e-12
        )


def test_small_cases_worked_by_formula():
    assert noof(SMALL_TABLE, CODES) * 36 == pytest.approx([42, 22, 24, 32, 24, 40])
    rows = np.array([(0, 0, 0)] * 4 + [(0, 0, 1), (1, 2, 1)])
    assert cblof(rows, CODES, s=2) == pytest.approx([-14, -14, -14, -14, -11, -0.2])
    assert db(np.array([[0], [1], [4]])) == pytest.approx([1.25, 1, 1.75])


def frgod_by_definition(table, radii):
    """Return FRGOD's scores by the five steps that frgod.py lists."""
    n, m = table.shape
    distances = abs(table.T[:, :, None] - table.T[:, None, :])  # column, row, row
    similarities = np.where(distances <= radii[:, None, None], 1 - distances, 0)

    def accuracy(granule, left_out):
        R = np.delete(similarities, left_out, axis=0).min(axis=0)
        lower = np.maximum(1 - R, granule).min(axis=1)
        upper = np.minimum(R, granule).max(axis=1)
        return lower.sum() / upper.sum()

    terms = np.empty((m, n))
    for a, x in np.ndindex(m, n):
        granule = similarities[a, x]
        accuracies = [accuracy(granule, [a])]
        accuracies += [(accuracy(granule, [a, b]) + 1) / 2 for b in range(m) if b != a]
        share = granule.sum() / n
        terms[a, x] = (1 - np.cbrt(share)) * (1 - share * np.mean(accuracies))
    return terms.mean(axis=0)


@pytest.mark.parametrize("seed", range(10))
def test_frgod_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    m = rng.integers(3, 6)
    table = rng.random((25, m)).round(rng.integers(1, 3))
    radii = rng.choice([0, 0.2, 0.5, 1], m)
    expected = frgod_by_definition(table, radii)
    np.testing.assert_allclose(fuzzy_rough_outlierness(table, radii), expected, atol=1e-12)


def test_frgod_refuses_fewer_than_three_columns():
    with pytest.raises(ValueError, match="at least three columns, not 2"):
        frgod(SMALL_TABLE[:, :2], CODES[:2])


def test_a_missing_value_takes_the_smallest_commonest_value_and_an_empty_column_goes():
    X = np.column_stack([[3, 3, 2, 2, 9, np.nan], np.full(6, np.nan)])
    assert filled(X[:, :1]).ravel().tolist() == [3, 3, 2, 2, 9, 2]
    assert using(filled)(X, CODES[:2]).shape == (6, 1)


@pytest.mark.parametrize("name", ORIGINALS)
def test_a_far_row_comes_first(name):
    X = np.random.default_rng(0).normal(size=(60, 4))
    X[17] = 12
    assert using(ORIGINALS[name].function)(X, np.zeros(4, bool)).argmax() == 17


# The values of k for which those papers count the outliers among the top k rows.
WBC = [4, 8, 16, 24, 32, 40, 48, 56]
DIABETES = [16, 26, 39, 81, 83, 91]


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
