"""The exercises of lesson 1, on the outlier factor of the paper's Table 1."""

from functools import partial
from itertools import product

import numpy as np

from irvis.classroom.feedback import Exercise, Exercises
from irvis.factor.information_system import IRVIS
from irvis.factor.labels import LabelSet

S = IRVIS.example()
OBJECTS = list(S.table.index)

# Exercise 1 measures from o6 to o7 on a3.
A3 = S.table["a3"]
DIFFERENCE = A3["o7"] - A3["o6"]

# Exercise 3 tries a function on these.
ATTRIBUTE_SETS = [LabelSet(P) for P in [{"a1"}, {"a2"}, {"a1", "a3"}, {"a2", "a3"}]]

# Exercises 4 and 5 describe the granule of o2 on a3 by the attribute a2.
GRANULE = S.tolerance_class("a3", "o2")
LOWER = S.lower_approximation("a2", GRANULE)
UPPER = S.upper_approximation("a2", GRANULE)

# Exercise 5b asks for its degree of outlierness, DO = 1 − SHARE × M.
DEGREE = S.degree_of_outlierness("a3", GRANULE)
SHARE = len(GRANULE) / len(OBJECTS)
WITH_ALL = S.accuracy({"a1", "a2"}, GRANULE)
WITHOUT_ONE = np.array([S.accuracy(a, GRANULE) for a in ("a2", "a1")])
HALF_WAY = (WITHOUT_ONE + 1) / 2


def _tolerance_class(P: set[str], o: str, lam: float) -> set:
    return IRVIS(S.table, lam).tolerance_class(P, o)


def _near_on_any(P: set[str], o: str, lam: float) -> set:
    return {y for y in OBJECTS if any(S.distance(a, o, y) <= lam for a in P)}


def _near_in_sum(P: set[str], o: str, lam: float) -> set:
    return {y for y in OBJECTS if sum(S.distance(a, o, y) for a in P) <= lam}


def _strictly_nearer(P: set[str], o: str, lam: float) -> set:
    return {y for y in OBJECTS if all(S.distance(a, o, y) < lam for a in P)}


def _factor_after_changing_o4(column: str, value: float, factor_of: str = "o4") -> float:
    """Put a value into one cell of the row o4, and return the factor that an object then has."""
    table = S.table
    table.loc["o4", column] = value
    return IRVIS(table, S.lam).factors()[factor_of]


# In exercise 7, a student may read another object's bar. That of o2 ties with the right one.
OTHER_BARS = {
    f"That is the factor of {o}. Read the bar of o4.": (
        partial(_factor_after_changing_o4, "a2", np.nan, factor_of=o)
    )
    for o in OBJECTS
    if o not in ("o2", "o4")
}

EXERCISES: Exercises = {
    1: Exercise(
        solution=lambda: S.distance("a3", "o6", "o7"),
        hint="Take the difference as a share of the column's range.",
        mistakes={
            "That is the plain difference. Divide it by the range of a3.": lambda: DIFFERENCE,
            "You divided by the largest value. The range is the largest less the smallest.": (
                lambda: DIFFERENCE / A3.max()
            ),
            "A distance is never negative.": lambda: -S.distance("a3", "o6", "o7"),
        },
    ),
    2: Exercise(
        solution=lambda: S.distance("a2", "o2", "o5"),
        hint=(
            "Count the different known values of a2. The missing value equals o5's with one "
            "chance in that many."
        ),
        mistakes={
            "That is the chance that they are equal. A distance is the chance that they differ.": (
                lambda: 1 / len(S.known_values("a2"))
            ),
            "You counted a value twice. The known values form a set.": (
                lambda: 1 - 1 / S.table["a2"].count()
            ),
            "That is the distance between two missing values, and o5's value is known.": (
                lambda: S.distance("a2", "o2", "o3")
            ),
        },
    ),
    3: Exercise(
        solution=_tolerance_class,
        hint="Keep y when S.distance(a, o, y) is at most lam for every a in P.",
        mistakes={
            "One attribute is not enough: all must agree.": (_near_on_any),
            "Do not add the distances up: compare each with λ.": _near_in_sum,
            "A distance of exactly λ is tolerated: use ≤.": _strictly_nearer,
            "An object belongs to its own class.": (
                lambda P, o, lam: _tolerance_class(P, o, lam) - {o}
            ),
            "Use the argument lam, not the example's one half.": (
                lambda P, o, lam: _tolerance_class(P, o, S.lam)
            ),
            "Use every attribute of P, not only the first.": (
                lambda P, o, lam: _tolerance_class({min(P)}, o, lam)
            ),
        },
        cases=list(product(ATTRIBUTE_SETS, ["o1", "o4", "o7"], [0.5, 0.2])),
        names=OBJECTS,
    ),
    4: Exercise(
        solution=lambda: LOWER,
        hint=(
            "Name objects as in Table 1, and keep one only if its whole class on a2 lies inside g."
        ),
        mistakes={
            "That is the upper approximation. The class must lie inside g, not just touch it.": (
                lambda: UPPER
            ),
            "That is g itself. A member whose class reaches outside g is not a sure member.": (
                lambda: GRANULE
            ),
        },
        names=OBJECTS,
    ),
    5: Exercise(
        solution=lambda: len(LOWER) / len(UPPER),
        hint="The upper approximation holds every object whose class on a2 touches g.",
        mistakes={
            "That is the upper approximation, rightly. Now give the accuracy, a number.": lambda: (
                UPPER
            ),
            "Upside down: an accuracy is the sure members over the possible ones.": (
                lambda: len(UPPER) / len(LOWER)
            ),
            "You divided by the size of g. Divide by that of the upper approximation.": (
                lambda: len(LOWER) / len(GRANULE)
            ),
            "You divided g by its upper approximation. Start from the lower one.": (
                lambda: len(GRANULE) / len(UPPER)
            ),
        },
    ),
    "5b": Exercise(
        solution=lambda: DEGREE,
        hint=(
            "Find the accuracy by a1 and a2 together, by a2 alone and by a1 alone. Move the last "
            "two half-way to 1, and take the mean of the three."
        ),
        mistakes={
            "That is the share times the mean. Subtract it from one.": lambda: 1 - DEGREE,
            "That is the mean, M. Now use the granule's share of all objects.": (
                lambda: np.mean([WITH_ALL, *HALF_WAY])
            ),
            "The mean must be multiplied by the granule's share of all objects.": (
                lambda: 1 - np.mean([WITH_ALL, *HALF_WAY])
            ),
            "An accuracy α with an attribute left out counts as (α + 1)/2.": (
                lambda: 1 - SHARE * np.mean([WITH_ALL, *WITHOUT_ONE])
            ),
            "The accuracy by a1 and a2 together is missing from your mean.": (
                lambda: 1 - SHARE * np.mean(HALF_WAY)
            ),
            "Three numbers are added up, so divide by 3.": (
                lambda: 1 - SHARE * np.sum([WITH_ALL, *HALF_WAY]) / len(HALF_WAY)
            ),
        },
    ),
    6: Exercise(
        solution=lambda size, n: 1 - np.cbrt(size / n),
        hint="Take the cube root of the granule's share, and subtract it from one.",
        mistakes={
            "`x ** 1 / 3` is x divided by 3. Write `x ** (1 / 3)`.": lambda size, n: (
                1 - size / n / 3
            ),
            "That is a square root, and the paper takes a cube root.": (
                lambda size, n: 1 - np.sqrt(size / n)
            ),
            "That grows with the granule. Subtract it from one.": lambda size, n: np.cbrt(size / n),
            "The cube root is missing.": lambda size, n: 1 - size / n,
        },
        cases=[(3, 7), (1, 7), (7, 7), (1, 1000)],
    ),
    7: Exercise(
        solution=lambda: _factor_after_changing_o4("a2", np.nan),
        hint="Blank that one cell only, keep λ at one half, and read the bar of o4.",
        mistakes={
            "That is its factor with the cell in place.": lambda: S.factors()["o4"],
            "You blanked a1. The cell to blank is a2.": lambda: _factor_after_changing_o4(
                "a1", np.nan
            ),
            "A missing value is not a zero: use None.": lambda: _factor_after_changing_o4("a2", 0),
            **OTHER_BARS,
        },
    ),
    8: Exercise(
        solution=lambda: S.distance("a1", "o3", "o1"),
        hint="The class grows once λ reaches the distance between a missing and a known value.",
        mistakes={
            "That is the distance between two missing values. A known value is nearer.": (
                lambda: S.distance("a1", "o3", "o6")
            ),
            "That holds for a2 and a3. How many different known values has a1?": (
                lambda: S.distance("a2", "o3", "o1")
            ),
        },
    ),
}
