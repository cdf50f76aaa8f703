"""The sizes of all lower and upper approximations, without an n × n matrix.

Fix an attribute a. Equation 18 needs m relations: relation a uses every attribute but a, and
relation b drops b as well. For a row x and a relation E, let S be the a-ranks of the rows in E(x).

- x is in the lower approximation of the granule of rank v when lo(max S) ≤ v ≤ hi(min S).
- x is in the upper approximation when v lies in the window of some member of S.

Both are ranges of v, so each row adds a few entries to a difference array. Cut the ranks into
buckets of mutually tolerant values: within a bucket only the least and greatest member of S
matter, and `_seek` finds them from either end, for all relations at once, 64 rows at a time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import uint32, uint64
from numba.cpython.unsafe import numbers

from irvis.compiled import jit
from irvis.factor.granules import Granulation

Array = np.ndarray
leading_zeros: Any = numbers.leading_zeros
trailing_zeros: Any = numbers.trailing_zeros
int64: Any = np.int64  # gives a constant the type of a variable, so a function compiles once

# Sums run over whole multiples of 1/UNIT, so that the order of the columns cannot change a bit.
UNIT = 2.0**50
BINS = 64
NONE = -1
# What a gap tolerates.
ITSELF, VALUES, ALL = 0, 1, 2
# A cell's fields: the test 0 ≤ code − START ≤ SPAN, in wrapping arithmetic, says whether another
# cell's code is tolerant of it. Such cells lie in the bins from FIRST_BIN up to END_BIN.
CODE, START, SPAN = 0, 1, 2
BIN, FIRST_BIN, END_BIN = 0, 1, 2


class Relations:
    """The tolerance relations of a table, packed for the compiled search."""

    def __init__(self, attributes: Sequence[Granulation]) -> None:
        self.attributes = attributes
        shape = (len(attributes[0].rank), 3, len(attributes))
        self.cells = np.empty(shape, np.uint32)
        self.bins = np.empty(shape, np.uint8)
        for c, column in enumerate(attributes):
            _pack(column.rank, column.lo, column.hi, _gap_kind(column), c, self.cells, self.bins)

    def accuracy_term(self, a: int) -> np.ndarray:
        """(α_C + Σ (α_{C−b} + 1)/2) / m of each row's granule under attribute a."""
        column = self.attributes[a]
        (n, _, m), V, kind = self.cells.shape, len(column.lo), _gap_kind(column)
        order = np.argsort(column.rank)
        rank = column.rank[order]
        starts = np.searchsorted(rank, np.arange(V + 1, dtype=np.int32))
        cells, bins = self.cells.take(order, axis=0), self.bins.take(order, axis=0)
        # Granules: one per distinct value, then one per gap.
        gaps = n - starts[V]
        lower, upper = np.zeros((2, V + gaps + 1, m + 1), np.int32)
        below = np.zeros((m, BINS + 1, (n + 63) // 64), np.uint64)
        _index(bins, below)
        packed = (cells, bins, below.reshape(m * (BINS + 1), -1))
        work = (np.empty((m, 3), np.uint64), *np.zeros((8, m), np.int64))
        _count(a, kind, (rank, column.lo, column.hi, starts), packed, work, lower, upper)
        terms = np.empty(V + gaps)
        _average(a, lower, upper, terms)
        result = np.empty(n)
        result[order] = np.concatenate([terms[rank[: n - gaps]], terms[V:]])
        return result


def _gap_kind(column: Granulation) -> int:
    return int(column.gaps_tolerate_values) + int(column.gaps_tolerate_gaps)


@jit()
def _pack(rank: Array, lo: Array, hi: Array, kind: int, c: int, cells: Array, bins: Array) -> None:
    """Fill column c of `cells` and `bins`."""
    n, V = len(rank), len(lo)
    # Ranks are doubled to leave room for the gaps' code. Gaps that tolerate every value go in the
    # middle of the range, which every window reaches because λ ≥ 1/2 (or the column is constant).
    gap = 2 * V + 1 if kind == ITSELF else 2 * hi[0] + 1
    counts = np.zeros(V + 1, np.int64)
    for x in range(n):
        counts[rank[x]] += 1
    bin_of, seen = np.zeros(V + 1, np.uint8), 0
    for v in range(V):
        bin_of[v] = (seen + counts[v] // 2) * (BINS - 1) // n
        seen += counts[v]
    bin_of[V] = BINS - 1 if kind == ITSELF else bin_of[hi[0]]
    for x in range(n):
        v = rank[x]
        if v < V:
            code, start, end = 2 * v, max(2 * lo[v] - 1, 0), 2 * hi[v] + 1
            first_bin, end_bin = bin_of[max(lo[v] - (kind != ITSELF), 0)], bin_of[hi[v]] + 1
        else:
            code, first_bin, end_bin = gap, 0, 0 if kind == ITSELF else BINS
            start = gap + 1
            end = gap + 1 if kind == ITSELF else gap - 1 if kind == VALUES else gap
        cells[x, CODE, c], cells[x, START, c], cells[x, SPAN, c] = code, start, end - start
        bins[x, BIN, c], bins[x, FIRST_BIN, c], bins[x, END_BIN, c] = bin_of[v], first_bin, end_bin


@jit()
def _index(bins: Array, below: Array) -> None:
    """Make below[c, k] the bitset of rows whose bin in column c is less than k."""
    n, _, m = bins.shape
    for y in range(n):
        for c in range(m):
            below[c, bins[y, BIN, c] + 1, y >> 6] |= uint64(1) << uint64(y & 63)
    for c in range(m):
        for k in range(BINS):
            for word in range(below.shape[2]):
                below[c, k + 1, word] |= below[c, k, word]


@jit(_nrt=False, forceinline=True)
def _clash(cells: Array, x: int, y: int, a: int, skip: int) -> int:
    """The one attribute besides a and `skip` on which x and y clash; a if none, NONE if several."""
    clashes, which = 0, a
    for c in range(cells.shape[2]):
        far = uint32(cells[y, CODE, c] - cells[x, START, c]) > cells[x, SPAN, c]
        if far & (c != a) & (c != skip):
            clashes, which = clashes + 1, c
    return a if x == y else which if clashes <= 1 else NONE


@jit(_nrt=False, forceinline=True)
def _seek(table: tuple, x: int, begin: int, end: int, step: int, found: Array) -> int:
    """Walk the rows begin … end − 1 in the direction `step`, up to the first tolerant of x.

    Returns that row, or NONE. Where found[b] is NONE, it becomes the first row on the way that
    clashes with x on b alone.
    """
    cells, below, tests, a, skip = table
    if begin >= end:
        return NONE
    full = ~uint64(0)
    first_word, last_word = begin >> 6, (end - 1) >> 6
    word = first_word if step > 0 else last_word
    for _ in range(last_word - first_word + 1):
        clean = full
        if word == first_word:
            clean &= full << uint64(begin & 63)
        if word == last_word:
            clean &= full >> uint64(63 - ((end - 1) & 63))
        candidates = clean
        for i in range(len(tests)):
            inside = below[tests[i, 2], uint64(word)] & ~below[tests[i, 1], uint64(word)]
            wanted = uint64(found[tests[i, 0]] >> 63)  # all ones while it is NONE
            candidates = (candidates & inside) | (clean & wanted)
            clean &= inside
            if i & 15 == 15 and not candidates:
                break
        if word == x >> 6 and begin <= x < end:  # a gap's row may lie outside its own bins
            candidates |= uint64(1) << uint64(x & 63)
        while candidates:
            bit = trailing_zeros(candidates) if step > 0 else uint64(63) - leading_zeros(candidates)
            candidates ^= uint64(1) << bit
            y = (word << 6) + int64(bit)
            b = _clash(cells, x, y, a, skip)
            if b == a:
                return y
            if b != NONE and found[b] == NONE:
                found[b] = y
        word += step
    return NONE


@jit(_nrt=False)
def _spans(table: tuple, x: int, column: tuple, strict: Array) -> bool:
    """Whether a few rows tolerant of x have windows that cover every value, and fit in no window.

    That is the usual case in a large table. It puts x in every upper approximation and in no lower.
    """
    rank, lo, hi, starts = column
    reach = lowest = highest = NONE
    while reach < len(lo) - 1:
        y = _seek(table, x, starts[highest + 1], starts[hi[reach + 1] + 1], int64(-1), strict)
        if y == NONE:
            return False
        highest, reach = rank[y], hi[rank[y]]
        lowest = highest if lowest == NONE else lowest
    return lo[highest] > hi[lowest]


@jit(_nrt=False)
def _ends(table: tuple, x: int, begin: int, end: int, first: Array, last: Array) -> bool:
    """Find each relation's first and last row among begin … end − 1 in the class of x, if any."""
    skip = table[-1]
    for b in range(len(first)):
        first[b] = NONE if skip == NONE else 0
    y = _seek(table, x, begin, end, int64(1), first)
    stop = end if y == NONE else y
    for b in range(len(first)):
        wanted = (skip == NONE) & ((y != NONE) | (first[b] != NONE))
        last[b] = NONE if wanted else 0
        stop = min(stop, first[b]) if wanted & (y == NONE) else stop
    z = _seek(table, x, stop, end, int64(-1), last)
    for b in range(len(first)):
        first[b] = y if (first[b] == NONE) | (skip != NONE) else first[b]
        last[b] = z if (last[b] == NONE) | (first[b] == NONE) | (skip != NONE) else last[b]
    return stop < end


@jit(_nrt=False, forceinline=True)
def _add(counts: Array, b: int, first: int, last: int, amount: int = 1) -> None:
    """Add to the granules first … last of relation b, in a difference array."""
    if first <= last:
        counts[uint64(first), uint64(b)] += amount
        counts[uint64(last + 1), uint64(b)] -= amount


@jit(_nrt=False, forceinline=True)
def _alone(counts: Array, b: int, x: int, column: tuple, kind: int, amount: int) -> None:
    """Add to the granules that hold x: where x is alone, it is in both their approximations."""
    rank, lo, hi, starts = column
    V, final, own = len(lo), len(counts) - 2, x - starts[-1] + len(lo)
    if rank[x] < V:
        _add(counts, b, lo[rank[x]], hi[rank[x]], amount)
    elif kind != ITSELF:
        _add(counts, b, 0, V - 1, amount)
    if kind == ALL or (kind == VALUES and rank[x] < V):
        _add(counts, b, V, final, amount)
    elif rank[x] == V:
        _add(counts, b, own, own, amount)


@jit(_nrt=False)
def _count(
    a: int, kind: int, column: tuple, packed: tuple, work: tuple, lower: Array, upper: Array
) -> None:
    """Add every row to the approximations that hold it. The rows are sorted by their a-rank.

    `lower` and `upper` have a column for each relation, and a last one that counts for them all.
    """
    (rank, lo, hi, starts), (cells, bins, below) = column, packed
    tests, strict, first, last, first_gap, last_gap, least, greatest, covered = work
    (n, _, m), V = cells.shape, len(lo)
    to_granule, final = V - starts[V], len(lower) - 2  # from a gap's row to its granule

    for x in range(n):
        tested, blocked, skip = 0, 0, int64(NONE)
        for c in range(m):
            blocks = (c != a) & (bins[x, END_BIN, c] == 0)
            blocked, skip = blocked + blocks, c if blocks else skip
            tests[uint64(tested), 0] = c
            tests[uint64(tested), 1] = c * (BINS + 1) + bins[x, FIRST_BIN, c]
            tests[uint64(tested), 2] = c * (BINS + 1) + bins[x, END_BIN, c]
            tested += (c != a) & (not blocks)
        # A gap that tolerates only itself leaves x alone in every relation that uses its column.
        if blocked:
            for counts in (lower, upper):
                _alone(counts, m, x, column, kind, 1)
                if blocked == 1:
                    _alone(counts, skip, x, column, kind, -1)
            if blocked > 1:
                continue
        relations = range(skip, skip + 1) if blocked else range(m)
        table = (cells, below, tests[:tested], a, skip)
        if kind == ITSELF and _spans(table, x, column, strict):
            _add(upper, skip if blocked else m, 0, V - 1)
            continue

        _ends(table, x, starts[V], n, first_gap, last_gap)
        for b in relations:
            least[b] = covered[b] = NONE
            if kind != ITSELF and first_gap[b] != NONE:  # such a gap is in every value's granule
                _add(upper, b, 0, V - 1)
                covered[b] = V - 1
        v = 0
        while v < V:  # one bucket at a time
            if _ends(table, x, starts[v], starts[hi[v] + 1], first, last):
                for b in relations:
                    if first[b] != NONE:
                        low, high = rank[uint64(first[b])], rank[uint64(last[b])]
                        _add(upper, b, max(lo[low], covered[b] + 1), hi[high])
                        least[b], greatest[b] = low if least[b] == NONE else least[b], high
                        covered[b] = max(covered[b], hi[high])
            v = hi[v] + 1

        for b in relations:
            has_value, has_gap = least[b] != NONE, first_gap[b] != NONE
            if has_value and (kind != ITSELF or not has_gap):
                _add(lower, b, lo[greatest[b]], hi[least[b]])
            elif kind != ITSELF:
                _add(lower, b, 0, V - 1)
            # A gap o has the granule {o}, or o with all values, or every row.
            if kind == ALL or (kind == VALUES and not has_gap):
                _add(lower, b, V, final)
            elif has_gap and first_gap[b] == last_gap[b] and (kind == VALUES or not has_value):
                _add(lower, b, first_gap[b] + to_granule, first_gap[b] + to_granule)
            if kind == ALL or (kind == VALUES and has_value):
                _add(upper, b, V, final)
            elif kind == VALUES:
                for y in range(first_gap[b], last_gap[b] + 1):
                    clash = _clash(cells, x, y, a, skip)
                    if clash in (a, b):
                        _add(upper, b, y + to_granule, y + to_granule)


@jit(_nrt=False, error_model="numpy")
def _average(a: int, lower: Array, upper: Array, terms: Array) -> None:
    """Sum the difference arrays, and average each granule's accuracies as equation 18 does."""
    m = lower.shape[1] - 1
    for g in range(len(terms)):
        total = 0
        for b in range(m):
            # The upper approximation of {o} needs no count: its accuracy is 0 or 1/1.
            below, above = lower[g, b] + lower[g, m], upper[g, b] + upper[g, m]
            accuracy = below / max(above, 1)  # equation 17
            total += int64((accuracy if b == a else (accuracy + 1) / 2) * UNIT)
        terms[g] = total / (UNIT * m)
        for b in range(m + 1):
            lower[g + 1, b] += lower[g, b]
            upper[g + 1, b] += upper[g, b]
