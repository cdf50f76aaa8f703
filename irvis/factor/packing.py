"""A table's tolerance relations as arrays: exact tests of cells, and bitsets that filter rows.

Two rows clash on an attribute when they are not tolerant on it. `cells` tests that exactly. `bins`
puts each cell in one of 64 quantile bins, so that bitsets rule out 64 rows at a time.
"""

import numpy as np
from numba import uint32, uint64

from irvis.compiled import jit
from irvis.factor.granules import ITSELF, VALUES, Granulation

Array = np.ndarray

BINS = 64
# A cell's fields: the test 0 ≤ code − START ≤ SPAN, in wrapping arithmetic, says whether another
# cell's code is tolerant of it. Such cells lie in the bins from FIRST_BIN up to END_BIN.
CODE, START, SPAN = 0, 1, 2
BIN, FIRST_BIN, END_BIN = 0, 1, 2


def pack(attributes: list[Granulation]) -> tuple[Array, Array]:
    """`cells` and `bins`, each 3 fields × n × m. Column c's bins start at c · BINS."""
    shape = (3, len(attributes[0].rank), len(attributes))
    cells, bins = np.empty(shape, np.uint32), np.empty(shape, np.uint16)
    for c, column in enumerate(attributes):
        fields = _fields(column).take(column.rank, axis=1)
        cells[:, :, c], bins[:, :, c] = fields[:3], fields[3:] + c * BINS
    return cells, bins


def _fields(column: Granulation) -> Array:
    """The six fields of each rank, the gaps' last."""
    lo, hi, kind, V = column.lo, column.hi, column.gap_kind, len(column.lo)
    bin_of = (column.starts[:-2] + column.starts[1:-1]) * (BINS - 1) // (2 * len(column.rank))
    # Ranks are doubled to leave room for the gaps' code. Gaps that tolerate every value go in the
    # middle of the range, which every window reaches because λ ≥ 1/2 (or the column is constant).
    if kind == ITSELF:
        first, of_gaps = lo, (2 * V + 1, 2 * V + 2, 0, BINS - 1, 0, 0)
    else:
        first, code, span = np.maximum(lo - 1, 0), 2 * hi[0] + 1, -2 if kind == VALUES else -1
        of_gaps = (code, code + 1, span, bin_of[hi[0]], 0, BINS)
    of_cells = 2 * np.arange(V), 2 * lo - 1, 2 * (hi - lo + 1)
    return np.column_stack([(*of_cells, bin_of, bin_of[first], bin_of[hi] + 1), of_gaps])


@jit()
def bitsets(bins: Array, words: int) -> Array:
    """From each cell's BIN, sets such that below[j] ^ below[k] holds the rows in bins j … k − 1."""
    below = np.zeros((bins.shape[1] * BINS + 1, words), np.uint64)
    for y in range(len(bins)):
        for c in range(bins.shape[1]):
            below[bins[y, c] + 1, y >> 6] |= uint64(1) << uint64(y & 63)
    for k in range(1, len(below)):
        for word in range(words):
            below[k, word] ^= below[k - 1, word]
    return below


@jit(forceinline=True)
def clash(cells: Array, x: int, y: int, c: int) -> bool:
    """Whether two different rows clash on attribute c."""
    return uint32(cells[CODE, y, c] - cells[START, x, c]) > cells[SPAN, x, c]


@jit(forceinline=True)
def highest_bit(word: np.uint64) -> int:
    """The position of the highest bit that is set. LLVM makes one instruction of this loop."""
    position = -1
    while word:
        word >>= uint64(1)
        position += 1
    return position
