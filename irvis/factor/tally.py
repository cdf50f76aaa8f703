"""From the members of tolerance classes to the sizes of approximations (equations 9, 10 and 17).

Fix an attribute a. Equation 18 needs m relations: relation a uses every attribute but a, and
relation b drops b as well. For a row x and a relation E, let S be the a-ranks of the rows in E(x).

- x is in the lower approximation of the granule of rank v when lo(max S) ≤ v ≤ hi(min S).
- x is in the upper approximation when v lies in the window of some member of S.

Both are ranges of v, so each class adds a few entries to two difference arrays.

Classes arrive as memberships. One is a number whose bits hold, from the highest, a (10 bits), a
label of x (12), the member's granule (30) and a relation b (10); b = m means every relation. A
row's memberships come together, each relation's in ascending order, as when the numbers are sorted.
"""

import numpy as np
from numba import njit, uint64

from irvis.compiled import jit
from irvis.factor.granules import ALL, ITSELF, VALUES, Granulation

Array = np.ndarray

# Sums run over whole multiples of 1/UNIT, so that the order of the columns cannot change a bit.
UNIT = 2.0**50
NONE = -1
ATTRIBUTE, ROW, GRANULE = 52, 40, 10  # where the fields of a membership begin


class Tally:
    """The difference arrays of attribute a.

    They have a row for each granule and a spare one, and a column for each relation and a last one
    that counts for them all.
    """

    def __init__(self, a: int, column: Granulation, m: int) -> None:
        self.a, self.column = a, column
        self.counts = np.zeros((2, column.granule.max() + 2, m + 1), np.int32)  # lower and upper

    def add(self, memberships: Array) -> None:
        """Count the classes of some rows."""
        _add(memberships, self.column.gap_kind, self.column.lo, self.column.hi, *self.counts)

    def accuracy_term(self) -> Array:
        """(α_C + Σ (α_{C−b} + 1)/2) / m of each row's granule, once all rows are counted."""
        terms = np.empty(self.counts.shape[1] - 1)
        _average(self.a, *self.counts, terms)
        return terms[self.column.granule]


# Not cached: two processes that save different signatures at once can mix up their files.
@njit(forceinline=True)
def _add_range(counts: Array, b: int, first: int, last: int, amount: int = 1) -> None:
    """Add to the granules first … last of relation b, in a difference array."""
    amount *= first <= last
    counts[uint64(first), uint64(b)] += amount
    counts[uint64(last + 1), uint64(b)] -= amount


@jit()
def _add(memberships: Array, kind: int, lo: Array, hi: Array, lower: Array, upper: Array) -> None:
    """Let each row's members join its classes, and add those to the difference arrays."""
    V, final, m = len(lo), len(lower) - 2, lower.shape[1] - 1
    ends = np.full((4, m + 1), NONE)  # each class's least and greatest rank, first and last gap
    end = 0
    while end < len(memberships):  # one row at a time
        begin, alike = end, True
        while end < len(memberships) and memberships[end] >> ROW == memberships[begin] >> ROW:
            alike &= memberships[end] & 1023 == m
            end += 1
        every = range(m, m + 1) if alike else range(m)

        # The windows of a class cover lo(least) … hi(greatest), but for holes between members.
        for i in range(begin, end):
            v, only = memberships[i] >> GRANULE & 2**30 - 1, memberships[i] & 1023
            first = 0 if v < V else 2
            adjoining = lo[max(lo[v] - 1, 0)] if v < V else v  # a lower rank would leave a hole
            for b in every if only == m else range(only, only + 1):
                previous, ends[first + 1, b] = ends[first + 1, b], v
                if previous >= adjoining:
                    continue
                if previous == NONE:
                    ends[first, b] = v
                elif v < V:
                    _add_range(upper, b, hi[previous] + 1, lo[v] - 1, -1)
                elif kind == VALUES and ends[0, b] == NONE:
                    _add_range(upper, b, v, v)

        for b in every:
            least, greatest, first_gap, last_gap = ends[0, b], ends[1, b], ends[2, b], ends[3, b]
            ends[0, b] = ends[1, b] = ends[2, b] = ends[3, b] = NONE
            has_value, has_gap = least != NONE, first_gap != NONE
            # The granules of values. A gap lies in all of them or in none.
            if has_value and (kind != ITSELF or not has_gap):
                _add_range(lower, b, lo[greatest], hi[least])
            elif kind != ITSELF:
                _add_range(lower, b, 0, V - 1)
            if has_gap and kind != ITSELF:  # such windows all meet, so they left no holes
                _add_range(upper, b, 0, V - 1)
            elif has_value:
                _add_range(upper, b, lo[least], hi[greatest])
            # A gap o has the granule {o}, or o with all values, or every row.
            if kind == ALL or (kind == VALUES and not has_gap):
                _add_range(lower, b, V, final)
            elif has_gap and first_gap == last_gap and (kind == VALUES or not has_value):
                _add_range(lower, b, first_gap, first_gap)
            if kind == ALL or (kind == VALUES and has_value):
                _add_range(upper, b, V, final)
            elif kind == VALUES:
                _add_range(upper, b, first_gap, first_gap)


@jit(error_model="numpy")
def _average(a: int, lower: Array, upper: Array, terms: Array) -> None:
    """Sum the difference arrays, and average each granule's accuracies as equation 18 does."""
    m = lower.shape[1] - 1
    for g in range(len(terms)):
        total = 0
        for b in range(m):
            # The upper approximation of {o} needs no count: its accuracy is 0 or 1/1.
            accuracy = (lower[g, b] + lower[g, m]) / max(upper[g, b] + upper[g, m], 1)
            total += int((accuracy if b == a else (accuracy + 1) / 2) * UNIT)
        terms[g] = total / (UNIT * m)
        for b in range(m + 1):
            lower[g + 1, b] += lower[g, b]
            upper[g + 1, b] += upper[g, b]
