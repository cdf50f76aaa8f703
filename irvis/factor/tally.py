"""From a row's tolerance class to the sizes of the approximations (equations 9, 10 and 17).

Fix an attribute a, and sort the rows by it. Equation 18 needs m relations: relation a uses every
attribute but a, and relation b drops b as well. For a row x and a relation E, let S be the a-ranks
of the rows in E(x).

- x is in the lower approximation of the granule of rank v when lo(max S) ≤ v ≤ hi(min S).
- x is in the upper approximation when v lies in the window of some member of S.

Both are ranges of v, so each row adds a few entries to the difference arrays `lower` and `upper`.
These have a row for each distinct value, one for each gap and a spare one. They have a column for
each relation, and a last one that counts for them all. `column` is (rank, lo, hi, starts), where
starts[v] is the first row of rank v.
"""

import numpy as np
from numba import uint64

from irvis.compiled import jit
from irvis.factor.granules import ALL, ITSELF, VALUES

Array = np.ndarray

# Sums run over whole multiples of 1/UNIT, so that the order of the columns cannot change a bit.
UNIT = 2.0**50
NONE = -1


@jit(_nrt=False, forceinline=True)
def add(counts: Array, b: int, first: int, last: int, amount: int = 1) -> None:
    """Add to the granules first … last of relation b, in a difference array."""
    if first <= last:
        counts[uint64(first), uint64(b)] += amount
        counts[uint64(last + 1), uint64(b)] -= amount


@jit(_nrt=False, forceinline=True)
def add_alone(counts: Array, b: int, x: int, column: tuple, kind: int, amount: int) -> None:
    """Add to the granules that hold x: where x is alone, it is in both their approximations."""
    rank, lo, hi, starts = column
    V, final, own = len(lo), len(counts) - 2, x - starts[-1] + len(lo)
    if rank[x] < V:
        add(counts, b, lo[rank[x]], hi[rank[x]], amount)
    elif kind != ITSELF:
        add(counts, b, 0, V - 1, amount)
    if kind == ALL or (kind == VALUES and rank[x] < V):
        add(counts, b, V, final, amount)
    elif rank[x] == V:
        add(counts, b, own, own, amount)


@jit(_nrt=False, forceinline=True)
def add_class(lower: Array, upper: Array, b: int, column: tuple, kind: int, ends: tuple) -> None:
    """Add all that follows from a class's least and greatest rank, and its first and last gap.

    The caller adds the upper approximations that the windows of its values give, and those that
    single gaps give where gaps tolerate values only.
    """
    (_, lo, hi, starts), (least, greatest, first_gap, last_gap) = column, ends
    V, final = len(lo), len(lower) - 2
    to_granule = V - starts[V]  # from a gap's row to its granule
    has_value, has_gap = least != NONE, first_gap != NONE
    if has_value and (kind != ITSELF or not has_gap):
        add(lower, b, lo[greatest], hi[least])
    elif kind != ITSELF:
        add(lower, b, 0, V - 1)
    # A gap o has the granule {o}, or o with all values, or every row.
    if kind == ALL or (kind == VALUES and not has_gap):
        add(lower, b, V, final)
    elif has_gap and first_gap == last_gap and (kind == VALUES or not has_value):
        add(lower, b, first_gap + to_granule, first_gap + to_granule)
    if kind == ALL or (kind == VALUES and has_value):
        add(upper, b, V, final)


@jit(_nrt=False, error_model="numpy")
def average(a: int, lower: Array, upper: Array, terms: Array) -> None:
    """Sum the difference arrays, and average each granule's accuracies as equation 18 does."""
    m = lower.shape[1] - 1
    for g in range(len(terms)):
        total = 0
        for b in range(m):
            # The upper approximation of {o} needs no count: its accuracy is 0 or 1/1.
            below, above = lower[g, b] + lower[g, m], upper[g, b] + upper[g, m]
            accuracy = below / max(above, 1)  # equation 17
            total += int((accuracy if b == a else (accuracy + 1) / 2) * UNIT)
        terms[g] = total / (UNIT * m)
        for b in range(m + 1):
            lower[g + 1, b] += lower[g, b]
            upper[g + 1, b] += upper[g, b]
