"""The way for tables whose rows have few neighbours: list the near pairs, block by block.

Every relation of equation 18 drops at most two attributes. So only near pairs matter, those that
clash on at most two, and one pass finds them for all attributes. Bitsets compare a row with a tile
of 4,096 others, counting clashes up to three, and the few that survive are checked exactly. That is
still n²m comparisons, but one instruction makes hundreds of them.

Most near pairs clash twice, and most of those can be skipped. A first pass lists only the members
that all of a row's classes share. If their windows cover every value of an attribute and fit in no
window, the row is in every upper approximation and in no lower: it is settled there. The second
pass lists the memberships for the attributes that are still open.
"""

from functools import lru_cache, partial

import numpy as np
from numba import int64, uint64

from irvis.compiled import MAX_THREADS, in_threads, jit
from irvis.factor.granules import ITSELF, Granulation
from irvis.factor.packing import BIN, END_BIN, FIRST_BIN, Array, bitsets, clash, highest_bit
from irvis.factor.tally import ATTRIBUTE, GRANULE, NONE, ROW, Tally

FEW_ROWS = 2_000  # up to here the search is quick on any table, and this file is never compiled
SAMPLE = 100_000
# Set from timings, in memberships a row: beyond so many for each cell of the table, or in all, the
# search is faster. Beyond so many for each attribute, the first pass pays.
MOST_PER_CELL, MOST, SETTLE = 0.006, 30_000, 100

WORDS = 64
TILE = 64 * WORDS
# What is held at once, at 8 bytes each: memberships, and granules × relations of tallies.
BLOCK, BATCH, COUNTS = 6_000_000, 48_000_000, 80_000_000


def suits(cells: Array) -> bool:
    """Whether listing the pairs promises to be faster than the search."""
    _, n, m = cells.shape
    return n > FEW_ROWS and _per_row(cells) <= min(MOST_PER_CELL * n * m, MOST)


def _per_row(cells: Array) -> int:
    """The mean number of memberships in a row's classes, estimated from a sample of pairs."""
    code, start, span = cells
    n, m = code.shape
    x, y = np.random.default_rng(0).integers(n, size=(2, min(n, SAMPLE)))
    clashes = (code[y] - start[x] > span[x]).sum(axis=1)
    return m + int(n * np.mean(m * (clashes < 2) + 2 * (clashes == 2)))


def accuracy_terms(attributes: list[Granulation], cells: Array, bins: Array) -> list[Array]:
    """Each attribute's accuracy term, in bounded memory.

    Where the tallies do not fit together, each group of them takes a pass over the batches. Such
    wide tables seldom have a second batch, and then the first is listed only once.
    """
    _, n, m = cells.shape
    order = np.random.default_rng(0).permutation(n)  # so that all blocks are alike
    cells, bins = cells.take(order, 1), bins.take(order, 1)
    tiles = np.array([bitsets(bins[BIN, y : y + TILE], WORDS) for y in range(0, n, TILE)])
    table = cells, bins, tiles, np.column_stack([column.granule for column in attributes])[order]
    per_row = _per_row(cells)
    length, batches = min(BLOCK // per_row + 1, TILE), n * per_row // BATCH + 1

    def listed(first: int, is_open: Array, shared: bool) -> list[Array]:
        """For each attribute, the sorted memberships of the block that starts at row `first`."""
        found, rows = np.empty(2 * BLOCK, np.int64), np.flatnonzero(is_open.any(axis=1) | shared)
        while (size := _list(table, first, rows, is_open, shared, found)) > len(found):
            found = np.empty(size, np.int64)
        found = np.sort(found[:size])
        return np.split(found, found.searchsorted(np.arange(1, m) << ATTRIBUTE))

    def list_block(first: int) -> list[Array]:
        is_open = np.ones((min(length, n - first), m), bool)
        if per_row < SETTLE * m:
            return listed(first, is_open, False)
        settled = list(map(_settle, attributes, listed(first, ~is_open, True), is_open.T))
        return list(map(np.append, settled, listed(first, is_open, False)))

    @lru_cache(1)
    def list_batch(batch: int) -> list[list[Array]]:
        return in_threads(list_block, range(batch * length, n, batches * length))

    def count(batch: list[list[Array]], tally: Tally) -> None:
        for block in batch:
            tally.add(block[tally.a])

    terms, size = [], min(COUNTS // (n * m) + 1, m if batches > 1 else MAX_THREADS)
    for start in range(0, m, size):
        tallies = [Tally(a, attributes[a], m) for a in range(m)[start : start + size]]
        for batch in range(batches):
            in_threads(partial(count, list_batch(batch)), tallies)
        terms += in_threads(Tally.accuracy_term, tallies)
    return terms


def _settle(column: Granulation, memberships: Array, is_open: Array) -> Array:
    """Mark the rows that their shared members settle, and return the memberships of those rows."""
    if column.gap_kind == ITSELF:
        _mark(memberships, column.lo, column.hi, is_open)
    return memberships[~is_open[memberships >> ROW & 4095]]


@jit()
def _mark(memberships: Array, lo: Array, hi: Array, is_open: Array) -> None:
    """Close each row whose members' windows cover every value, and fit in no window."""
    row = reach = lowest = NONE
    for membership in memberships:
        v = membership >> GRANULE & 2**30 - 1
        if membership >> ROW != row:
            row, reach, lowest = membership >> ROW, NONE, v
        if v < len(lo) and lo[v] <= reach + 1:
            reach = hi[v]
            is_open[row & 4095] = reach < len(lo) - 1 or lo[v] <= hi[lowest]


@jit()
def _list(table: tuple, first: int, rows: Array, is_open: Array, shared: bool, found: Array) -> int:
    """List memberships as far as they fit in `found`, and return their number.

    For each i in `rows`, these are row first + i's `shared` ones, or all where is_open[i, a].
    """
    cells, bins, tiles, granules = table
    m, size = cells.shape[2], 0
    counters = np.empty(3 * WORDS, np.uint64)  # the rows with at least one, two and three clashes
    others = np.empty(TILE, np.int64)

    def note(size: int, i: int, y: int, a: int, b: int) -> int:
        if size < len(found):
            found[uint64(size)] = a << ATTRIBUTE | i << ROW | granules[y, uint64(a)] << GRANULE | b
        return size + (b == m if shared else is_open[i, uint64(a)])

    def candidates(i: int, x: int, tile: int) -> int:
        """Put in `others` the rows of a tile that their bins do not rule out, and count them.

        A place beyond the table's last row is in no bin, so three attributes rule it out.
        """
        counters[:] = 0
        for among_open in (False, True):
            for w in range(WORDS):  # two clashes are too many, unless one is on an open attribute
                counters[2 * WORDS + w] = counters[WORDS + w]
            for c in range(m):
                if is_open[i, c] != among_open:
                    continue
                low, high, left = bins[FIRST_BIN, x, c], bins[END_BIN, x, c], uint64(0)
                for w in range(WORDS):
                    outside = ~(tiles[tile, low, w] ^ tiles[tile, high, w])
                    counters[2 * WORDS + w] |= counters[WORDS + w] & outside
                    counters[WORDS + w] |= counters[w] & outside
                    counters[w] |= outside
                    left |= ~counters[2 * WORDS + w]
                if not left:
                    return 0
        count = 0
        for w in range(WORDS):
            survivors = ~counters[2 * WORDS + w]
            while survivors:
                y = tile * TILE + 64 * w + highest_bit(survivors & -survivors)
                survivors &= survivors - uint64(1)
                others[uint64(count)] = y
                count += y != x
        return count

    for i in rows:
        for a in range(m):
            size = note(size, i, first + i, a, m)
    for tile in range(len(tiles)):
        for i in rows:
            x = first + i
            for k in range(candidates(i, x, tile)):
                y, trail = uint64(others[k]), 0
                for c in range(m):  # shift each clashing attribute, plus 1, into `trail`
                    far = int64(clash(cells, uint64(x), y, c))
                    trail = trail << 10 * far | c + 1 & -far
                c, d = (trail >> 10 & 1023) - 1, (trail & 1023) - 1
                if c == NONE:
                    for a in range(d, d + 1) if shared and d != NONE else range(m):
                        size = note(size, i, y, a, m if d in (a, NONE) else d)
                elif not trail >> 20:
                    size = note(note(size, i, y, c, d), i, y, d, c)
    return size
