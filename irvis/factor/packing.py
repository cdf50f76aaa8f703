"""A table's tolerance relations as arrays: exact tests of cells, and bitsets that filter rows.

Two rows clash on an attribute when they are not tolerant on it. `cells` tests that exactly. `bins`
puts each cell in one of 64 quantile bins, so that bitsets rule out 64 rows at a time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import boolean, uint32, uint64
from numba.extending import intrinsic

from irvis.compiled import jit
from irvis.factor.granules import ITSELF, VALUES, Granulation

Array = np.ndarray
int64: Any = np.int64  # gives a constant the type of a variable, so a function compiles once

BINS = 64
# A cell's fields: the test 0 ≤ code − START ≤ SPAN, in wrapping arithmetic, says whether another
# cell's code is tolerant of it. Such cells lie in the bins from FIRST_BIN up to END_BIN.
CODE, START, SPAN = 0, 1, 2
BIN, FIRST_BIN, END_BIN = 0, 1, 2


def pack(attributes: Sequence[Granulation]) -> tuple[Array, Array]:
    """`cells` and `bins`, each n × 3 fields × m."""
    shape = (len(attributes[0].rank), 3, len(attributes))
    cells, bins = np.empty(shape, np.uint32), np.empty(shape, np.uint8)
    for c, column in enumerate(attributes):
        _pack(column.rank, column.lo, column.hi, column.gap_kind, c, cells, bins)
    return cells, bins


def bitsets(bins: Array, words: int) -> Array:
    """Row c · (BINS + 1) + k is the set of rows whose bin in column c is less than k."""
    below = np.zeros((bins.shape[2], BINS + 1, words), np.uint64)
    _index(bins, below)
    return below.reshape(-1, words)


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
    n, _, m = bins.shape
    for y in range(n):
        for c in range(m):
            below[c, bins[y, BIN, c] + 1, y >> 6] |= uint64(1) << uint64(y & 63)
    for c in range(m):
        for k in range(BINS):
            for word in range(below.shape[2]):
                below[c, k + 1, word] |= below[c, k, word]


@jit(_nrt=False, forceinline=True)
def clash(cells: Array, x: int, y: int, c: int) -> bool:
    """Whether two different rows clash on attribute c."""
    return uint32(cells[y, CODE, c] - cells[x, START, c]) > cells[x, SPAN, c]


def _bit_count(instruction: str) -> Any:
    """An LLVM instruction on a word that is not 0, as a function for compiled code."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(arguments[0], context.get_constant(boolean, True))

    return intrinsic(lambda context, word: (uint64(uint64), generate))


leading_zeros, trailing_zeros = _bit_count("ctlz"), _bit_count("cttz")
