"""Definitions 2.4 to 3.5, written with sets: slow, plain, and the oracle for fast.py.

The paper's symbols are the names here: `o` is an object (a row label), `a` an attribute (a column
label), `P` and `E` are sets of attributes, and `g` is a granule.
"""

import math
from collections.abc import Hashable, Iterable, Set
from typing import Any

import pandas as pd

Objects = frozenset[Hashable]


class IRVIS:
    """An incomplete real-valued information system (Definition 2.2), from a table with gaps."""

    def __init__(self, table: Any) -> None:
        frame = pd.DataFrame(table)
        self.objects: Objects = frozenset(frame.index)
        self.attributes = frozenset(frame.columns)
        #: value[a][o] is a(o), or None for a gap
        self.value = {
            a: {o: None if pd.isna(x) else float(x) for o, x in frame[a].items()} for a in frame
        }
        #: V*_a, the known values of a (equation 2)
        self.known = {a: {x for x in self.value[a].values() if x is not None} for a in frame}


def distance(S: IRVIS, a: Hashable, o: Hashable, other: Hashable) -> float:
    """Definition 2.4, equation 4."""
    x, y, V = S.value[a][o], S.value[a][other], S.known[a]
    if o == other:
        return 0.0
    if x is None and y is None:
        return 1 - 1 / len(V) ** 2
    if x is None or y is None:
        return 1 - 1 / len(V)
    return 0.0 if x == y else abs(x - y) / (max(V) - min(V))


def within(d: float, lam: float) -> bool:
    """d ≤ λ as in exact arithmetic, where 0.8 − 0.6 is within 0.2."""
    return d <= lam or math.isclose(d, lam, rel_tol=1e-12)


def tolerance_class(S: IRVIS, P: Iterable[Hashable], o: Hashable, lam: float) -> Objects:
    """Definition 2.5, equations 5 and 6: the objects within λ of o on every attribute of P."""
    P = list(P)
    return frozenset(y for y in S.objects if all(within(distance(S, a, o, y), lam) for a in P))


def lower_approximation(S: IRVIS, P: Set[Hashable], X: Set[Hashable], lam: float) -> Objects:
    """Definition 2.7, equation 9: the objects whose class lies inside X."""
    return frozenset(o for o in S.objects if tolerance_class(S, P, o, lam) <= X)


def upper_approximation(S: IRVIS, P: Set[Hashable], X: Set[Hashable], lam: float) -> Objects:
    """Definition 2.7, equation 10: the objects whose class meets X."""
    return frozenset(o for o in S.objects if tolerance_class(S, P, o, lam) & X)


def accuracy(S: IRVIS, E: Set[Hashable], g: Set[Hashable], lam: float) -> float:
    """Definition 3.1, equation 17: how well the attributes E describe the granule g."""
    return len(lower_approximation(S, E, g, lam)) / len(upper_approximation(S, E, g, lam))


def degree_of_outlierness(S: IRVIS, P: Set[Hashable], g: Set[Hashable], lam: float) -> float:
    """Definition 3.2, equation 18."""
    C = S.attributes - P
    n, s = len(S.objects), len(C)
    accuracies = [accuracy(S, C, g, lam), *((accuracy(S, C - {b}, g, lam) + 1) / 2 for b in C)]
    return 1 - len(g) * math.fsum(accuracies) / (n * (s + 1))


def weight(S: IRVIS, a: Hashable, o: Hashable, lam: float) -> float:
    """Definition 3.3, equation 20."""
    return 1 - (len(tolerance_class(S, {a}, o, lam)) / len(S.objects)) ** (1 / 3)


def factor(S: IRVIS, o: Hashable, lam: float) -> float:
    """Definition 3.4, equation 21: the outlier factor."""
    return math.fsum(
        weight(S, a, o, lam) * degree_of_outlierness(S, {a}, tolerance_class(S, {a}, o, lam), lam)
        for a in S.attributes
    ) / len(S.attributes)


def outliers(S: IRVIS, lam: float, mu: float) -> Objects:
    """Definition 3.5: the objects whose factor exceeds μ."""
    return frozenset(o for o in S.objects if factor(S, o, lam) > mu)
