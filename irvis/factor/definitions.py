"""Definitions 2.4 to 3.5 of the outlier paper, written with sets.

The paper's symbols are the names here: `o` is an object (a row label), `a` an attribute (a column
label), `P` and `E` are sets of attributes, `X` is a set of objects, and `g` is a granule.

Nothing here checks its input. `irvis.IRVIS` does that before it calls this code, and the tests
require `irvis.outlier_factor` to give the same factors.
"""

import math
from collections.abc import Hashable, Mapping

Objects = frozenset[Hashable]
Attributes = frozenset[Hashable]
# value[a][o] is the cell that the paper writes a(o), or None if it is missing.
Values = Mapping[Hashable, Mapping[Hashable, float | None]]

# Two floats that agree to this share of their size are the same number, but for rounding.
ROUNDING = 1e-12


def within(d: float, lam: float) -> bool:
    """Tell whether d ≤ λ as in exact arithmetic, where 0.8 − 0.6 is within 0.2."""
    return d <= lam * (1 + ROUNDING)


class Definitions:
    """The definitions, applied to one table at one λ."""

    def __init__(self, value: Values, lam: float) -> None:
        self.value = value
        self.lam = lam
        self.attributes: Attributes = frozenset(value)
        self.objects: Objects = frozenset(o for a in value for o in value[a])
        # V*_a, the known values of a (equation 2), and â, their range (equation 3).
        self.known = {a: {x for x in value[a].values() if x is not None} for a in value}
        self.range = {a: max(self.known[a]) - min(self.known[a]) for a in value}

    def distance(self, a: Hashable, o: Hashable, other: Hashable) -> float:
        """Return the distance between two objects on a (Definition 2.4, equation 4)."""
        x = self.value[a][o]
        y = self.value[a][other]
        if o == other:
            return 0.0
        if x is None and y is None:
            return 1 - 1 / len(self.known[a]) ** 2
        if x is None or y is None:
            return 1 - 1 / len(self.known[a])
        if x == y:  # a constant attribute has no range to divide by
            return 0.0
        return abs(x - y) / self.range[a]

    def granule(self, a: Hashable, o: Hashable) -> Objects:
        """Return the objects within λ of o on a: its tolerance class on that one attribute."""
        return frozenset(y for y in self.objects if within(self.distance(a, o, y), self.lam))

    def tolerance_class(self, P: Attributes, o: Hashable) -> Objects:
        """Return the objects within λ of o on all of P (Definition 2.5, equations 5 and 6)."""
        granules = [self.granule(a, o) for a in P]
        return self.objects.intersection(*granules)

    def tolerance_classes(self, P: Attributes) -> Mapping[Hashable, Objects]:
        """Return the tolerance class on P of each object (equation 16)."""
        return {o: self.tolerance_class(P, o) for o in self.objects}

    def lower_approximation(self, P: Attributes, X: Objects) -> Objects:
        """Return the objects whose class on P lies inside X (Definition 2.7, equation 9)."""
        classes = self.tolerance_classes(P)
        return frozenset(o for o in self.objects if classes[o].issubset(X))

    def upper_approximation(self, P: Attributes, X: Objects) -> Objects:
        """Return the objects whose class on P overlaps X (Definition 2.7, equation 10)."""
        classes = self.tolerance_classes(P)
        return frozenset(o for o in self.objects if not classes[o].isdisjoint(X))

    def accuracy(self, E: Attributes, g: Objects) -> float:
        """Return how well the attributes E describe g (Definition 3.1, equation 17)."""
        return len(self.lower_approximation(E, g)) / len(self.upper_approximation(E, g))

    def degree_of_outlierness(self, P: Attributes, g: Objects) -> float:
        """Return how outlying g is, where g is a class on P (Definition 3.2, equation 18).

        It is high if g is small, or if the other attributes, C, describe g badly.
        """
        C = self.attributes - P
        n = len(self.objects)
        s = len(C)
        with_all = self.accuracy(C, g)
        without_one = [(self.accuracy(C - {b}, g) + 1) / 2 for b in C]
        return 1 - len(g) * math.fsum([with_all, *without_one]) / (n * (s + 1))

    def weight(self, a: Hashable, o: Hashable) -> float:
        """Return how rare o is on a (Definition 3.3, equation 20)."""
        share = len(self.granule(a, o)) / len(self.objects)
        return 1 - share ** (1 / 3)

    def factor(self, o: Hashable) -> float:
        """Return the outlier factor of o (Definition 3.4, equation 21)."""
        terms = []
        for a in self.attributes:
            degree = self.degree_of_outlierness(frozenset({a}), self.granule(a, o))
            terms.append(self.weight(a, o) * degree)
        return math.fsum(terms) / len(self.attributes)

    def outliers(self, mu: float) -> Objects:
        """Return the objects whose factor exceeds μ (Definition 3.5)."""
        return frozenset(o for o in self.objects if self.factor(o) > mu)


class RememberingDefinitions(Definitions):
    """The same definitions, but `granule` and `tolerance_classes` remember their results."""

    def __init__(self, value: Values, lam: float) -> None:
        super().__init__(value, lam)
        self._granules: dict[tuple[Hashable, Hashable], Objects] = {}
        self._classes: dict[Attributes, Mapping[Hashable, Objects]] = {}

    def granule(self, a: Hashable, o: Hashable) -> Objects:
        """Return the objects within λ of o on a."""
        if (a, o) not in self._granules:
            self._granules[a, o] = super().granule(a, o)
        return self._granules[a, o]

    def tolerance_classes(self, P: Attributes) -> Mapping[Hashable, Objects]:
        """Return the tolerance class on P of each object."""
        if P not in self._classes:
            self._classes[P] = super().tolerance_classes(P)
        return self._classes[P]
