"""The way for tables whose rows have many neighbours: search each class for its ends.

Cut the ranks of attribute a into buckets of mutually tolerant values. Within a bucket only the
least and greatest member of a class matter (see tally.py), and `_seek` finds them from either end,
for all relations at once, 64 rows at a time. Among many neighbours it ends almost at once.
"""

import numpy as np
from numba import uint64

from irvis.compiled import jit
from irvis.factor.granules import ITSELF, VALUES
from irvis.factor.packing import (
    BINS,
    END_BIN,
    FIRST_BIN,
    Array,
    bitsets,
    clash,
    int64,
    leading_zeros,
    trailing_zeros,
)
from irvis.factor.tally import NONE, add, add_alone, add_class


def count(packed: tuple, a: int, kind: int, order: Array, column: tuple, counts: Array) -> None:
    """Fill the difference arrays of attribute a, which `order` sorts the packed table by."""
    cells, bins = (part.take(order, axis=0) for part in packed)
    n, _, m = cells.shape
    work = (np.empty((m, 3), np.uint64), *np.zeros((8, m), np.int64))
    _count(a, kind, column, (cells, bins, bitsets(bins, (n + 63) // 64)), work, *counts)


@jit(_nrt=False, forceinline=True)
def _sole_clash(cells: Array, x: int, y: int, a: int, skip: int) -> int:
    """The one attribute besides a and `skip` on which x and y clash; a if none, NONE if several."""
    clashes, which = 0, a
    for c in range(cells.shape[2]):
        if clash(cells, x, y, c) & (c != a) & (c != skip):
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
            b = _sole_clash(cells, x, y, a, skip)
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


@jit(_nrt=False)
def _count(
    a: int, kind: int, column: tuple, packed: tuple, work: tuple, lower: Array, upper: Array
) -> None:
    """Add every row to the approximations that hold it. The rows are sorted by their a-rank."""
    (rank, lo, hi, starts), (cells, bins, below) = column, packed
    tests, strict, first, last, first_gap, last_gap, least, greatest, covered = work
    (n, _, m), V = cells.shape, len(lo)
    to_granule = V - starts[V]  # from a gap's row to its granule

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
                add_alone(counts, m, x, column, kind, 1)
                if blocked == 1:
                    add_alone(counts, skip, x, column, kind, -1)
            if blocked > 1:
                continue
        relations = range(skip, skip + 1) if blocked else range(m)
        table = (cells, below, tests[:tested], a, skip)
        if kind == ITSELF and _spans(table, x, column, strict):
            add(upper, skip if blocked else m, 0, V - 1)
            continue

        _ends(table, x, starts[V], n, first_gap, last_gap)
        for b in relations:
            least[b] = covered[b] = NONE
            if kind != ITSELF and first_gap[b] != NONE:  # such a gap is in every value's granule
                add(upper, b, 0, V - 1)
                covered[b] = V - 1
        v = 0
        while v < V:  # one bucket at a time
            if _ends(table, x, starts[v], starts[hi[v] + 1], first, last):
                for b in relations:
                    if first[b] != NONE:
                        low, high = rank[uint64(first[b])], rank[uint64(last[b])]
                        add(upper, b, max(lo[low], covered[b] + 1), hi[high])
                        least[b], greatest[b] = low if least[b] == NONE else least[b], high
                        covered[b] = max(covered[b], hi[high])
            v = hi[v] + 1

        for b in relations:
            ends = (least[b], greatest[b], first_gap[b], last_gap[b])
            add_class(lower, upper, b, column, kind, ends)
            if kind == VALUES and least[b] == NONE:
                for y in range(first_gap[b], last_gap[b] + 1):
                    if _sole_clash(cells, x, y, a, skip) in (a, b):
                        add(upper, b, y + to_granule, y + to_granule)
