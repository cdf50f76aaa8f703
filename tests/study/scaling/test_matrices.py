"""The search for the confusion matrices behind Table III."""

from itertools import product

import numpy as np
import pytest

from irvis.study.criteria import rounds_to
from irvis.study.scaling.matrices import fitting_matrices
from irvis.study.scaling.metrics import class_metrics
from irvis.study.scaling.tables import PUBLISHED


def all_matrices(cases, classes):
    """Return every matrix by brute force, with their classes in falling order of hits."""
    cells = [c for c in product(range(cases + 1), repeat=classes**2 - 1) if sum(c) <= cases]
    matrices = np.array([[*c, cases - sum(c)] for c in cells]).reshape(-1, classes, classes)
    return matrices[(np.diff(matrices.diagonal(axis1=1, axis2=2)) <= 0).all(axis=1)]


@pytest.mark.parametrize(("cases", "classes", "places"), [(25, 2, 1), (25, 2, 4), (4, 3, 1)])
def test_the_search_finds_what_brute_force_finds(cases, classes, places):
    every = all_matrices(cases, classes)
    scores = class_metrics(every)
    for i in np.random.default_rng(0).choice(len(every), 15):
        digits = {metric: f"{values[i]:.{places}f}" for metric, values in scores.items()}
        fit = np.all([rounds_to(scores[metric], digits[metric]) for metric in digits], axis=0)
        found = fitting_matrices(digits, cases, classes)
        assert sorted(matrix.tolist() for matrix in found) == sorted(every[fit].tolist())


@pytest.mark.parametrize(
    ("name", "row", "cases", "matrix"),
    [
        ("sepsis", "Others", 22041, [[19987, 1507], [451, 96]]),
        ("sepsis", "DTization", 22041, [[20026, 1504], [412, 99]]),
        ("credit-card", "Others", 56962, [[56851, 100], [1, 10]]),
        ("credit-card", "DTization", 56962, [[56846, 28], [6, 82]]),
    ],
)
def test_one_matrix_gives_each_published_row_of_two_classes(name, row, cases, matrix):
    scores = PUBLISHED.xs(("III", name, row), level=[0, 1, 2]).to_dict()
    assert [found.tolist() for found in fitting_matrices(scores, cases, 2)] == [matrix]
    assert fitting_matrices(scores | {"mcc": "0.5000"}, cases, 2) == []
