"""The way for tables whose rows have many neighbours: search each class for its ends.

Cut the ranks of attribute a into buckets of mutually tolerant values. Within a bucket only the
least and greatest member of a class matter (see tally.py), and `_seek` finds them from either end,
for all relations at once, 64 rows at a time. Among many neighbours it ends almost at once.

A row's `widest` relation is m, which stands for all. But a gap in column b that tolerates only
itself leaves the row alone in every relation that uses b, and then only relation b is searched.
"""

import numpy as np
from numba import int64, uint64

from irvis.compiled import jit
from irvis.factor.granules import ITSELF, VALUES, Granulation
from irvis.factor.packing import (
    BIN,
    BINS,
    END_BIN,
    FIRST_BIN,
    SPAN,
    Array,
    bitsets,
    clash,
    highest_bit,
)
from irvis.factor.tally import GRANULE, NONE, ROW, Tally

LARGE = 5_000  # rows, from which a shortcut pays
BATCH = 10_000  # memberships that are found before they are counted


def accuracy_term(a: int, column: Granulation, cells: Array, bins: Array) -> Array:
    """Attribute a's accuracy term, from a copy of the packed table that is sorted by granule."""
    _, n, m = cells.shape
    order = column.granule.argsort()
    cells, bins = cells.take(order, 1), bins.take(order, 1)
    cells[SPAN, :, a] = 2**32 - 1  # no relation uses a, so let nothing clash on it
    bins[FIRST_BIN, :, a], bins[END_BIN, :, a] = 0, BINS  # no row, and every row
    index = cells, bins, bitsets(bins[BIN], n // 64 + 1), np.empty(m, np.int64)
    ranks = column.granule[order], column.starts, column.lo, column.hi
    memberships = np.empty(BATCH + 2 * n + m, np.int64)
    x, tally = 0, Tally(a, column, m)
    while x < n:
        x, size = _search(index, ranks, column.gap_kind, n > LARGE, x, memberships)
        tally.add(memberships[:size])
    return tally.accuracy_term()


@jit(forceinline=True)
def _relation(cells: Array, x: int, widest: int, y: int) -> int:
    """The relation in whose class of x the row y lies: m for all of them, or NONE."""
    clashes, which = 0, widest
    for c in range(cells.shape[2]):
        if clash(cells, uint64(x), uint64(y), c):
            clashes, which = clashes + 1, c
    return widest if x == y else which if clashes <= 1 else NONE


@jit(forceinline=True)
def _seek(index: tuple, x: int, widest: int, begin: int, end: int, step: int) -> int:
    """Walk the rows begin … end − 1 in the direction `step`, up to the first tolerant of x.

    Returns that row, or NONE. Where found[b] is NONE, it becomes the first row on the way that
    clashes with x on b alone. The index is (cells, bins, their bitsets, found).
    """
    cells, bins, below, found = index
    full, tolerant = ~uint64(0), NONE
    base = (begin if step > 0 else end - 1) & ~63  # the first row of a word
    while (tolerant == NONE) & (max(begin, base) < min(end, base + 64)):
        word = uint64(base >> 6)
        clean = full << uint64(max(begin - base, 0)) & full >> uint64(max(base + 64 - end, 0))
        candidates, itself = clean, clean & uint64(x & ~63 == base) << uint64(x & 63)
        for c in range(len(found)):
            low, high = bins[FIRST_BIN, x, c], bins[END_BIN, x, c]
            inside = below[low, word] ^ below[high, word]
            wanted = uint64(found[c] >> 63)  # all ones while it is NONE
            candidates = (candidates & inside) | (clean & wanted)
            clean &= inside
            if c & 15 == 15 and not candidates:
                break
        candidates |= itself  # a gap's row may lie outside its own bins
        while candidates:
            bit = highest_bit(candidates & -candidates if step > 0 else candidates)
            candidates ^= uint64(1) << uint64(bit)
            y = base + bit
            b = _relation(cells, x, widest, y)
            if b == widest:
                tolerant = y
                break
            if b != NONE and found[b] == NONE:
                found[b] = y
        base += 64 * step
    return tolerant


@jit()
def _search(
    index: tuple, ranks: tuple, kind: int, large: bool, first: int, memberships: Array
) -> tuple:
    """List a batch of the memberships that matter. Returns the next row, and their number."""
    (_, bins, _, found), (granules, starts, lo, hi) = index, ranks
    (_, n, m), V, size = bins.shape, len(lo), 0

    def note(size: int, x: int, y: int, b: int) -> int:
        memberships[uint64(size)] = x << ROW | granules[uint64(y)] << GRANULE | b
        return size + 1

    for x in range(first, n):
        if size > BATCH:
            return x, size
        blocked, widest = 0, m
        for c in range(m):
            blocks = bins[FIRST_BIN, x, c] == bins[END_BIN, x, c]
            blocked, widest, found[c] = blocked + blocks, c if blocks else widest, -int64(blocks)
        if blocked > 1:
            size = note(size, x, x, m)
            continue
        for b in range(m * blocked):
            if b != widest:
                size = note(size, x, x, b)
        before = size

        # In a large table a few tolerant rows usually have windows that cover every value and fit
        # in no window. That puts x in every upper approximation and in no lower, whatever the rest.
        reach = lowest = highest = NONE
        while large and kind == ITSELF and reach < V - 1:
            begin, end = starts[highest + 1], starts[hi[reach + 1] + 1]
            y = _seek(index, x, widest, begin, end, int64(-1))
            if y == NONE:
                break
            size, highest, reach = note(size, x, y, widest), granules[y], hi[granules[y]]
            lowest = highest if lowest == NONE else lowest
        if reach == V - 1 and lo[highest] > hi[lowest]:
            continue

        size, v, has_value = before, 0, False
        while v <= V:  # one bucket at a time, and the gaps last
            begin, v = starts[v], 1 + (hi[v] if v < V else V)
            end = stop = starts[v]
            if v > V and kind == VALUES and not has_value:  # then every gap in a class matters
                for y in range(begin, end):
                    b = _relation(index[0], x, widest, y)
                    if b != NONE:
                        size = note(size, x, y, b)
                break
            for b in range(m):
                found[b] = NONE if widest in (m, b) else 0
            y = _seek(index, x, widest, begin, end, int64(1))
            for b in range(0 if blocked else m):
                if found[b] != NONE:
                    size, stop = note(size, x, found[b], b), min(stop, found[b])
                found[b] = NONE if found[b] != NONE or y != NONE else 0
            if y != NONE:
                size, stop, has_value = note(size, x, y, widest), y, True
            y = _seek(index, x, widest, stop + 1, end, int64(-1))
            if y != NONE:
                size = note(size, x, y, widest)
            for b in range(m):
                if found[b] > 0:
                    size = note(size, x, found[b], b)
    return n, size
