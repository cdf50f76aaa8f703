"""The way for tables whose rows have few neighbours: list the near pairs once.

Every relation of equation 18 drops at most two attributes. So only near pairs matter, those that
clash on at most two, and one list of them serves all attributes. Bitsets compare a row with a tile
of 4,096 others, counting clashes up to three, and the few that survive are checked exactly. That is
still n²m/2 comparisons, but one instruction makes hundreds of them.

A pair's clashes are two attributes c ≤ d of 10 bits each: c = d for one clash, and both m for none.
"""

from functools import partial

import numpy as np
from numba import uint64

from irvis.compiled import in_threads, jit
from irvis.factor.granules import ITSELF, VALUES
from irvis.factor.packing import (
    BINS,
    CODE,
    END_BIN,
    FIRST_BIN,
    SPAN,
    START,
    Array,
    bitsets,
    clash,
    int64,
    trailing_zeros,
)
from irvis.factor.tally import NONE, add, add_alone, add_class

MAX_PAIRS = 40_000_000  # at 24 bytes each, about 1 GB
MAX_ROWS = 2**22  # a row and an attribute share 32 bits
WORDS = 64
TILE = 64 * WORDS
BATCH = 256 * TILE  # pairs that a thread lists between two looks at the total
SAMPLE = 100_000


def sampled_share(cells: Array) -> float:
    """The share of near pairs in a sample that is the same for all tables of n rows."""
    n = len(cells)
    x, y = np.random.default_rng(0).integers(n, size=(2, min(n, SAMPLE)))
    clashes = (cells[y, CODE] - cells[x, START] > cells[x, SPAN]).sum(axis=1)
    return float(np.mean(clashes <= 2))


def neighbours(cells: Array, bins: Array) -> tuple[Array, Array] | None:
    """(offsets, entries), or None as soon as there prove to be more than MAX_PAIRS near pairs.

    Each row has m + 1 lists, and list k is entries[offsets[k] : offsets[k + 1]]. List a of row x
    holds y · 2¹⁰ + b for each y that clashes with x on a and b. Its last list holds the same for
    each y that clashes on b alone, with b = m for no clash.
    """
    n, _, m = cells.shape
    batches: list[tuple[int, Array]] = []

    def too_many() -> bool:
        return sum(len(found) for _, found in batches) > MAX_PAIRS

    def list_tile(begin: int) -> None:
        end, x = min(begin + TILE, n), 0
        below, found = bitsets(bins[begin:end], WORDS), np.empty(BATCH, np.int64)
        while x < end and not too_many():
            x, size = _list(cells, bins, below, begin, end, x, found)
            batches.append((begin, found[:size].copy()))

    in_threads(list_tile, reversed(range(0, n, TILE)))  # the longest first
    if too_many():
        return None

    def enter(offsets: Array, entries: Array, half: int) -> None:
        for begin, found in batches:
            _enter(found, begin, m, half, offsets, entries)

    sizes = np.zeros(n * (m + 1) + 1, np.int32)
    in_threads(partial(enter, sizes, np.empty(0, np.uint32)), (0, 1))
    offsets = np.cumsum(sizes, dtype=np.int32)  # each list's end, and its start once it is filled
    entries = np.empty(offsets[-1], np.uint32)
    in_threads(partial(enter, offsets, entries), (0, 1))
    return offsets, entries


@jit()
def _list(
    cells: Array, bins: Array, below: Array, begin: int, end: int, first: int, found: Array
) -> tuple[int, int]:
    """List the near pairs x < y with y in the tile begin … end − 1, from x = first on.

    A pair is x · 2³² + (y − begin) · 2²⁰ + clashes. Returns the next x, and the number found.
    """
    m, size, full = cells.shape[2], 0, ~uint64(0)
    counters = np.empty(3 * WORDS, np.uint64)  # the rows with at least one, two and three clashes
    for x in range(first, end):
        if size + TILE > len(found):
            return x, size
        blocked = 0
        for c in range(m):
            blocked += bins[x, END_BIN, c] == 0
        if blocked > 2:  # a gap that tolerates only itself clashes with every row
            continue
        counters[:] = 0
        for c in range(m):
            low = uint64(c * (BINS + 1) + bins[x, FIRST_BIN, c])
            high = uint64(c * (BINS + 1) + bins[x, END_BIN, c])
            ruled_out = full
            for w in range(WORDS):
                outside = below[low, w] | ~below[high, w]
                counters[2 * WORDS + w] |= counters[WORDS + w] & outside
                counters[WORDS + w] |= counters[w] & outside
                counters[w] |= outside
                ruled_out &= counters[2 * WORDS + w]
            if ruled_out == full:
                break
        start = stop = size
        for w in range(max(x - begin, 0) >> 6, WORDS):
            survivors = ~counters[2 * WORDS + w]
            while survivors:
                y = begin + (w << 6) + int64(trailing_zeros(survivors))
                survivors &= survivors - uint64(1)
                found[uint64(stop)] = y
                stop += (x < y) & (y < end)
        for i in range(start, stop):
            y = found[uint64(i)]
            clashes, c, d = _clashes(cells, uint64(x), uint64(y))
            found[uint64(size)] = x << 32 | (y - begin) << 20 | c << 10 | d
            size += clashes <= 2
    return end, size


@jit(_nrt=False, forceinline=True)
def _clashes(cells: Array, x: int, y: int) -> tuple[int, int, int]:
    """The number of attributes on which x and y clash, and the last two of them."""
    m = cells.shape[2]
    clashes, trail = 0, m
    for c in range(m):  # shift each clashing attribute into `trail`, without a branch
        far = int64(clash(cells, x, y, c))
        clashes, trail = clashes + far, trail << 10 * far | c & -far
    return clashes, trail >> 10 * (clashes > 1) & 1023, trail & 1023


@jit(_nrt=False, forceinline=True)
def _put(k: int, entry: int, offsets: Array, entries: Array) -> None:
    if len(entries):
        offsets[uint64(k)] -= 1
        entries[uint64(offsets[uint64(k)])] = entry
    else:
        offsets[uint64(k)] += 1


@jit(_nrt=False)
def _enter(found: Array, begin: int, m: int, half: int, offsets: Array, entries: Array) -> None:
    """Enter each pair in the lists of its rows. Without `entries`, only measure the lists.

    One half takes the rows of even tiles and the other those of odd ones, so both can run at once.
    """
    for pair in found:
        x, y = pair >> 32, begin + (pair >> 20 & TILE - 1)
        c, d = pair >> 10 & 1023, pair & 1023
        for row, other in ((x, y), (y, x)):
            if row // TILE & 1 != half:
                continue
            _put(row * (m + 1) + (m if c == d else c), other << 10 | d, offsets, entries)
            if c != d:
                _put(row * (m + 1) + d, other << 10 | c, offsets, entries)


def count(near: tuple, a: int, kind: int, order: Array, column: tuple, counts: Array) -> None:
    """Fill the difference arrays of attribute a, which `order` sorts the rows by."""
    n, m = len(order), counts.shape[2] - 1
    # Each class's least and greatest rank, and first and last gap. Sorted row x has x · m + b.
    ends = tuple(np.full((4, n * m), NONE, np.int32))
    place = np.empty(n, np.int32)
    place[order] = np.arange(n)
    work = (place, np.empty(n * m, np.uint64), np.empty(n * m, np.int32))
    _join(a, kind, order, column, near, ends, work, counts[1])
    _count(kind, column, ends, *counts)


@jit(_nrt=False, forceinline=True)
def _classes(near: tuple, row: int, a: int, m: int, place: Array, classes: Array) -> int:
    """List the classes that hold a row, and return their number."""
    (offsets, entries), size = near, m
    for b in range(m):
        classes[b] = place[row] * m + b
    for k in (row * (m + 1) + a, row * (m + 1) + m):
        for i in range(offsets[k], offsets[k + 1]):
            first, other = place[entries[uint64(i)] >> 10] * m, int64(entries[uint64(i)] & 1023)
            if (other == a) | (other == m):  # no clash besides a
                for b in range(m):
                    classes[uint64(size + b)] = first + b
                size += m
            else:
                classes[uint64(size)] = first + other
                size += 1
    return size


@jit(_nrt=False, error_model="numpy")
def _join(
    a: int,
    kind: int,
    order: Array,
    column: tuple,
    near: tuple,
    ends: tuple,
    work: tuple,
    upper: Array,
) -> None:
    """Let each row, in the order of a, join the classes of its neighbours.

    The relations are symmetric, so every class gets its members in ascending order. Their windows
    cover lo(least) … hi(greatest), but for holes between members, which are subtracted here.
    """
    (rank, lo, hi, starts), (place, classes, previous) = column, work
    least, greatest, first_gap, last_gap = ends
    m, V = upper.shape[1] - 1, len(lo)
    for y in range(len(order)):
        v, size = rank[y], _classes(near, order[y], a, m, place, classes)
        if v == V:
            for k in classes[:size]:
                first_gap[k], last_gap[k] = y if last_gap[k] == NONE else first_gap[k], y
                if kind == VALUES and least[k] == NONE:
                    add(upper, k % uint64(m), y - starts[V] + V, y - starts[V] + V)
            continue
        for i in range(size):  # without a branch, these scattered reads overlap
            previous[i], greatest[classes[i]] = greatest[classes[i]], v
        adjoining = lo[max(lo[v] - 1, 0)]  # the least rank whose window leaves no hole before v's
        for i in range(size):
            if previous[i] >= adjoining:
                continue
            if previous[i] == NONE:
                least[classes[i]] = v
            else:
                add(upper, classes[i] % uint64(m), hi[previous[i]] + 1, lo[v] - 1, -1)


@jit(_nrt=False)
def _count(kind: int, column: tuple, ends: tuple, lower: Array, upper: Array) -> None:
    """Add every row to the approximations that hold it, given the ends of its classes."""
    (rank, lo, hi, _), m = column, lower.shape[1] - 1
    for x in range(len(rank)):
        if kind == ITSELF:  # most classes hold x alone: count them all so, then correct the rest
            add_alone(lower, m, x, column, kind, 1)
            add_alone(upper, m, x, column, kind, 1)
        for b in range(m):
            k = uint64(x * m + b)
            least, greatest, first_gap, last_gap = ends[0][k], ends[1][k], ends[2][k], ends[3][k]
            if kind == ITSELF:
                if least == greatest and first_gap == last_gap and min(least, first_gap) == NONE:
                    continue
                add_alone(lower, b, x, column, kind, -1)
                add_alone(upper, b, x, column, kind, -1)
            add_class(lower, upper, b, column, kind, (least, greatest, first_gap, last_gap))
            if kind != ITSELF and first_gap != NONE:  # such windows all meet, so they left no holes
                add(upper, b, 0, len(lo) - 1)
            elif least != NONE:
                add(upper, b, lo[least], hi[greatest])
