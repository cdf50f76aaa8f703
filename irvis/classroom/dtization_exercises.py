"""The exercises of lesson 2, on DTization.

As in the paper, `d` is the depth at which the tree first uses a feature, and `nf` is the number of
features.
"""

from itertools import product

import numpy as np
import pandas as pd

import irvis  # it imports DTization on first use, so the other lessons do not wait for that
from irvis.classroom.feedback import Exercise, Exercises

TRAINING_ROWS = 40
TEST_ROWS = 20
#: The values that occur in each feature of `loans`.
LOAN_FEATURES = {
    "age": [25, 55],
    "debt": [0, 10, 30],
    "income": [10, 20, 30, 50, 70, 90, 110],
    "savings": [0, 10, 20, 40],
}


def loans() -> tuple[pd.DataFrame, np.ndarray]:
    """Make up X and y for the tree of exercise 10b: applicants for a loan, and the answers."""
    X = pd.DataFrame(product(*LOAN_FEATURES.values()), columns=list(LOAN_FEATURES))
    if_low_income = X["savings"] == X["savings"].max()
    if_high_income = X.eval("income > 60 or debt < 20")
    is_granted = np.where(X.eval("income <= 40"), if_low_income, if_high_income)
    return X, np.where(is_granted, "grant", "refuse")


def _loan_depths(**misread: int) -> np.ndarray:
    """Return the features' depths in that tree, with any that a student has misread."""
    depths = pd.Series(irvis.DTization().fit(*loans()).depths_, list(LOAN_FEATURES))
    depths.update(misread)
    return depths.to_numpy()


def _weight(d: np.ndarray | int, nf: int = len(LOAN_FEATURES)) -> np.ndarray:
    return 2 ** (np.maximum(nf - d, 1) / nf) - 1


def _interquartile_range(x: np.ndarray) -> float:
    return np.quantile(x, 0.75) - np.quantile(x, 0.25)


def _scaled(X: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Fit DTization to X and y, and return `rows` as it scales them."""
    return irvis.DTization().fit(X, y).transform(rows)


def _training_and_test_rows() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Make up X_train, y_train, X_test and y_test: three features, of which two set the class."""
    units = [1, 10, 100]
    X = np.random.default_rng(0).normal(size=(TRAINING_ROWS + TEST_ROWS, len(units))) * units
    y = (X[:, 0] + X[:, 1] / 20 > 0).astype(int)
    return X[:TRAINING_ROWS], y[:TRAINING_ROWS], X[TRAINING_ROWS:], y[TRAINING_ROWS:]


EXERCISES: Exercises = {
    9: Exercise(
        solution=lambda x: (x - np.quantile(x, 0.25)) / _interquartile_range(x),
        hint="Subtract the first quartile, and divide by the third less the first.",
        mistakes={
            "You subtracted the median, as scikit-learn does. The paper subtracts Q1.": (
                lambda x: (x - np.median(x)) / _interquartile_range(x)
            ),
            "That is min-max scaling, which one wild value squashes. Use the quartiles.": (
                lambda x: (x - x.min()) / np.ptp(x)
            ),
            "You divided by Q3. Divide by Q3 − Q1.": (
                lambda x: (x - np.quantile(x, 0.25)) / np.quantile(x, 0.75)
            ),
        },
        cases=[(np.array([1.0, 2, 4, 8, 100]),), (np.array([3.0, 1, 9, 2, 5, 4, 20, 7, 6]),)],
    ),
    10: Exercise(
        solution=_weight,
        hint="The root (d = 0) gets 1, and every d from nf − 1 on gets the same weight.",
        mistakes={
            "Right near the root, but from d = nf on it must keep its last positive value.": (
                lambda d, nf: 2 ** ((nf - d) / nf) - 1
            ),
            "A weight of 0 erases the feature. Stay at the last positive value.": (
                lambda d, nf: max(2 ** ((nf - d) / nf) - 1, 0)
            ),
            "These lie between 1 and 2. Subtract one.": lambda d, nf: 2 ** (max(nf - d, 1) / nf),
            "These grow with depth, like the paper's pseudo-code. The root should weigh most.": (
                lambda d, nf: 2 ** (d / nf) - 1
            ),
        },
        cases=[(0, 4), (1, 4), (3, 4), (4, 4), (9, 4), (2, 13), (13, 13), (5, 2)],
    ),
    "10b": Exercise(
        solution=lambda: irvis.DTization().fit(*loans()).weights_,
        hint=(
            "For each feature, count the questions above the highest one that asks about it. "
            "Round each weight to two decimals or more."
        ),
        mistakes={
            "Those are the right depths. Now turn each into a weight.": (
                lambda: _loan_depths(age=len(LOAN_FEATURES) - 1)
            ),
            "The root has depth 0, not 1.": lambda: _weight(_loan_depths() + 1),
            "A feature that the tree never uses gets the last positive weight, not 0.": (
                lambda: np.where(np.isinf(_loan_depths()), 0, _weight(_loan_depths()))
            ),
            "A feature that the tree never uses gets the smallest weight, not the largest.": (
                lambda: _weight(_loan_depths(age=0))
            ),
            "The tree asks about income twice. Only its highest question sets the weight.": (
                lambda: _weight(_loan_depths(income=1))
            ),
            "The second question about income counts too, for the depth of the one below it.": (
                lambda: _weight(_loan_depths(debt=1))
            ),
        },
        names=list(LOAN_FEATURES),
    ),
    11: Exercise(
        solution=lambda X_train, y_train, X_test, y_test: _scaled(X_train, y_train, X_test),
        hint="Fit a default DTization() to the training rows, and transform the test rows.",
        mistakes={
            "You fitted on the test rows, so their classes have leaked into the weights.": (
                lambda X, y, X_test, y_test: _scaled(X_test, y_test, X_test)
            ),
            "You fitted on all rows, so the test classes have leaked into the weights.": (
                lambda X, y, X_test, y_test: _scaled(
                    np.vstack([X, X_test]), np.append(y, y_test), X_test
                )
            ),
            "Those are the training rows. Return the test rows.": (
                lambda X, y, X_test, y_test: _scaled(X, y, X)
            ),
        },
        cases=[_training_and_test_rows()],
    ),
}
