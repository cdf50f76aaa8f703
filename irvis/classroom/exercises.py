"""The lessons' exercises. Answers are computed from the definitions, as are the usual mistakes."""

import operator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import scipy

import irvis  # like scipy, it imports a part on first use, so a lesson waits only for its own
from irvis.classroom import audit
from irvis.classroom.feedback import Exercise, Feedback
from irvis.factor import definitions as rough
from irvis.study import published

TABLE = published.table_1()
S, LAM = rough.IRVIS(TABLE), 0.5
distance = partial(rough.distance, S)
A3, OBJECTS = TABLE["a3"], list(TABLE.index)
GRANULE, E = rough.tolerance_class(S, {"a3"}, "o2", LAM), {"a2"}
LOWER = partial(rough.lower_approximation, S, E, GRANULE, LAM)
UPPER = partial(rough.upper_approximation, S, E, GRANULE, LAM)
COLUMNS, LEAK = [f"c{j}" for j in range(1, 11)], f"c{audit.PLACE + 1}"


def check(number: int, answer: Any) -> Feedback:
    """Say whether an answer is right and, if it is not, why."""
    if number not in EXERCISES:
        raise ValueError(f"the exercises are numbered 1 to {len(EXERCISES)}, not {number!r}")
    return EXERCISES[number].check(answer)


def _near(P: list[str], o: str, lam: float, combine: Any = all, within: Any = operator.le) -> set:
    return {y for y in S.objects if combine(within(distance(a, o, y), lam) for a in P)}


def _factor_with(o: str, a: str, value: float, of: str = "o4") -> float:
    table = TABLE.copy()
    table.loc[o, a] = value
    return rough.factor(rough.IRVIS(table), of, LAM)


def _scaled(X: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return irvis.DTization().fit(X, y).transform(rows)


def _split() -> tuple[np.ndarray, ...]:
    X = np.random.default_rng(0).normal(size=(60, 3)) * [1, 10, 100]
    y = (X[:, 0] + X[:, 1] / 20 > 0).astype(int)
    return X[:40], y[:40], X[40:], y[40:]


def _lead(aucs: Any, rival: str = "max") -> float:
    means = aucs.mean()
    return means[audit.FAVOURED] - means.drop(audit.FAVOURED).agg(rival)


def _pairs(scores: np.ndarray, is_outlier: np.ndarray, tie: float) -> float:
    return np.heaviside(np.subtract.outer(scores[is_outlier], scores[~is_outlier]), tie).mean()


def _unreproduced() -> set[str]:
    differs = (audit.reported() != audit.run(audit.public())).any()
    return set(differs.index[differs])


def _without(*columns: str) -> float:
    """The favoured method's mean AUC on its own tables, less some columns."""
    sets = audit.archived(audit.FAVOURED).items()
    less = {name: (X.drop(columns=list(columns)), truth) for name, (X, truth) in sets}
    return audit.run(less, audit.FAVOURED).mean().item()


def _controls() -> list[float]:
    return [_without(column) for column in COLUMNS if column != LEAK]


EXERCISES = {
    1: Exercise(
        lambda: distance("a3", "o6", "o7"),
        "Take the difference as a share of the column's range.",
        {
            "That is the plain difference. Divide it by the range of a3.": lambda: (
                A3["o7"] - A3["o6"]
            ),
            "You divided by the largest value. The range is the largest less the smallest.": (
                lambda: (A3["o7"] - A3["o6"]) / A3.max()
            ),
            "A distance is never negative.": lambda: -distance("a3", "o6", "o7"),
        },
    ),
    2: Exercise(
        lambda: distance("a2", "o2", "o5"),
        "Count the different known values of a2: the gap equals o5's with one chance in that many.",
        {
            "That is the chance that they are equal. A distance is the chance that they differ.": (
                lambda: 1 / len(S.known["a2"])
            ),
            "You counted a value twice. The known values form a set.": (
                lambda: 1 - 1 / TABLE["a2"].count()
            ),
            "That is the distance between two gaps, and o5's value is known.": (
                lambda: distance("a2", "o2", "o3")
            ),
        },
    ),
    3: Exercise(
        partial(rough.tolerance_class, S),
        "Keep y when distance(S, a, o, y) is at most lam for every a in P.",
        {
            "One attribute is not enough: all must agree. Algorithm 1 makes the same slip.": (
                partial(_near, combine=any)
            ),
            "Do not add the distances up: compare each with λ.": (
                lambda P, o, lam: {y for y in S.objects if sum(distance(a, o, y) for a in P) <= lam}
            ),
            "A distance of exactly λ is tolerated: use ≤.": partial(_near, within=operator.lt),
            "An object belongs to its own class.": lambda P, o, lam: _near(P, o, lam) - {o},
            "Use the argument lam, not the example's one half.": lambda P, o, lam: _near(P, o, LAM),
            "Use every attribute of P, not only the first.": lambda P, o, lam: _near(P[:1], o, lam),
        },
        list(product([["a1"], ["a2"], ["a1", "a3"], ["a2", "a3"]], ["o1", "o4", "o7"], [0.5, 0.2])),
        OBJECTS,
    ),
    4: Exercise(
        LOWER,
        "Name objects as in Table 1, and keep one only if its whole class on a2 lies inside g.",
        {
            "That is the upper approximation. The class must lie inside g, not just touch it.": (
                UPPER
            ),
            "That is g itself. A member whose class reaches outside g is not a sure member.": (
                lambda: GRANULE
            ),
        },
        names=OBJECTS,
    ),
    5: Exercise(
        lambda: len(LOWER()) / len(UPPER()),
        "The upper approximation holds every object whose class on a2 touches g.",
        {
            "That is the upper approximation, rightly. Now give the accuracy, a number.": UPPER,
            "Upside down: an accuracy is the sure members over the possible ones.": (
                lambda: len(UPPER()) / len(LOWER())
            ),
            "You divided by the size of g. Divide by that of the upper approximation.": (
                lambda: len(LOWER()) / len(GRANULE)
            ),
            "You divided g by its upper approximation. Start from the lower one.": (
                lambda: len(GRANULE) / len(UPPER())
            ),
        },
    ),
    6: Exercise(
        lambda size, n: 1 - np.cbrt(size / n),
        "Take the cube root of the granule's share, and subtract it from one.",
        {
            "`x ** 1 / 3` is x divided by 3. Write `x ** (1 / 3)`.": lambda size, n: (
                1 - size / n / 3
            ),
            "That is a square root, and the paper takes a cube root.": (
                lambda size, n: 1 - np.sqrt(size / n)
            ),
            "That grows with the granule. Subtract it from one.": lambda size, n: np.cbrt(size / n),
            "The cube root is missing.": lambda size, n: 1 - size / n,
        },
        [(3, 7), (1, 7), (7, 7), (1, 1000)],
    ),
    7: Exercise(
        lambda: _factor_with("o4", "a2", np.nan),
        "Blank that one cell only, keep λ at one half, and read the bar of o4.",
        {
            "That is its factor with the cell in place.": lambda: rough.factor(S, "o4", LAM),
            "You blanked a1. The cell to blank is a2.": lambda: _factor_with("o4", "a1", np.nan),
            "A gap is not a zero: use np.nan.": lambda: _factor_with("o4", "a2", 0),
        }
        | {
            f"That is the factor of {o}. Read the bar of o4.": partial(
                _factor_with, "o4", "a2", np.nan, o
            )
            for o in OBJECTS
            if o not in ("o2", "o4")  # these two tie
        },
    ),
    8: Exercise(
        lambda: distance("a1", "o3", "o1"),
        "The class grows once λ reaches the distance between a gap and a value.",
        {
            "That is where two gaps tolerate each other. A gap and a value do so sooner.": (
                lambda: distance("a1", "o3", "o6")
            ),
            "That holds for a2 and a3. How many different known values has a1?": (
                lambda: distance("a2", "o3", "o1")
            ),
        },
    ),
    9: Exercise(
        lambda x: (x - np.quantile(x, 0.25)) / scipy.stats.iqr(x),
        "Subtract the first quartile, and divide by the third less the first.",
        {
            "You subtracted the median, as scikit-learn does. The paper subtracts Q1.": (
                lambda x: (x - np.median(x)) / scipy.stats.iqr(x)
            ),
            "That is min-max scaling, which one wild value squashes. Use the quartiles.": (
                lambda x: (x - x.min()) / np.ptp(x)
            ),
            "You divided by Q3. Divide by Q3 − Q1.": (
                lambda x: (x - np.quantile(x, 0.25)) / np.quantile(x, 0.75)
            ),
        },
        [(np.array([1.0, 2, 4, 8, 100]),), (np.array([30.0, 10, 20, 50, 40]),)],
    ),
    10: Exercise(
        lambda d, nf: 2 ** (max(nf - d, 1) / nf) - 1,
        "The root (d = 0) gets 1, and every d from nf − 1 on gets the same weight.",
        {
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
        [(0, 4), (1, 4), (3, 4), (4, 4), (9, 4), (2, 13), (13, 13), (5, 2)],
    ),
    11: Exercise(
        lambda X_train, y_train, X_test, y_test: _scaled(X_train, y_train, X_test),
        "Fit a default DTization() to the training rows, and transform the test rows.",
        {
            "You fitted on the test rows, so their classes have leaked into the weights.": (
                lambda X, y, X_test, y_test: _scaled(X_test, y_test, X_test)
            ),
            "You fitted on all rows, so the test classes have leaked into the weights.": (
                lambda X, y, X_test, y_test: _scaled(np.r_[X, X_test], np.r_[y, y_test], X_test)
            ),
            "Those are the training rows. Return the test rows.": (
                lambda X, y, X_test, y_test: _scaled(X, y, X)
            ),
        },
        [_split()],
    ),
    12: Exercise(
        lambda: _lead(audit.reported()),
        "Take each method's mean over the data sets, and subtract the second best from the best.",
        {
            "That is the lead over the average rival. Take the best rival.": (
                lambda: _lead(audit.reported(), "mean")
            ),
            "That is the winner's mean. Subtract the best rival's.": _without,
        },
    ),
    13: Exercise(
        lambda scores, is_outlier: _pairs(scores, is_outlier, tie=0.5),
        "Set each outlier's score against each other row's: a win counts 1, and a tie one half.",
        {
            "A tie counts one half, not nothing.": partial(_pairs, tie=0),
            "A tie counts one half, not one.": partial(_pairs, tie=1),
            "Upside down: the outlier should score higher.": lambda s, y: _pairs(-s, y, 0.5),
        },
        [
            (np.array([0.9, 0.1, 0.4, 0.6, 0.2]), np.array([True, False, True, False, False])),
            (np.array([3.0, 3, 1, 2, 2, 5]), np.array([True, False, False, True, False, False])),
        ],
    ),
    14: Exercise(
        _unreproduced,
        "Compare the two tables cell by cell, and name each method with a cell that differs.",
        {"Those are the ones that do come out.": lambda: set(audit.METHODS) - _unreproduced()},
        names=audit.METHODS,
    ),
    15: Exercise(
        lambda: {LEAK},
        "Use each column by itself as the scores, in the tables of the method that you suspect.",
        {},
        names=COLUMNS,
    ),
    16: Exercise(
        partial(_without, LEAK),
        "Drop that one column from all three tables, run that one method, and take the mean.",
        {"That is the reported mean: the column is still there.": _without},
    ),
    17: Exercise(
        lambda: min(_controls()),
        "Start from the archived tables each time, and drop one column only.",
        {
            "That is without the suspect. The control drops each of the others.": (
                partial(_without, LEAK)
            ),
            "That is the highest of the nine. Give the lowest.": lambda: max(_controls()),
        },
    ),
    18: Exercise(
        lambda: _lead(audit.run(audit.public())),
        "Take the study's winner less its best rival, both on the public tables. Keep the sign.",
        {
            "That is the reported lead.": lambda: _lead(audit.reported()),
            "There every method sees the label. A real detector would have none to see.": (
                lambda: _lead(audit.run(audit.archived(audit.FAVOURED)))
            ),
            "Mind the sign: is the study's winner still ahead?": (
                lambda: -_lead(audit.run(audit.public()))
            ),
        },
    ),
}
