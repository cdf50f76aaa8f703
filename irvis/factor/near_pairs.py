"""The compiled loops of pairs.py: find the near pairs of a block of rows, and list memberships.

Two rows are a near pair if they clash on at most two attributes. For each row x of a block and each
tile of the table:

1. `_count_clashes` compares x with all the tile's rows at once, by their bins.
2. `_collect_survivors` finds the few rows that this does not rule out.
3. `_list_pair` compares each of them with x exactly, and lists the memberships that follow.

Here x and y are rows of the table, and i is the label of x in its block: x = `first_row + i`. As in
memberships.py, a is an attribute and b one of its relations, and b = m stands for a shared member.

Memberships are appended to the array `out`. A function that takes `size`, the number of those that
are already there, returns the new number.
"""

from typing import NamedTuple

import numpy as np

from irvis.compiled import inline, inline_once, jit, unsigned
from irvis.factor.bits import EMPTY_WORD, FULL_WORD, WORD_SIZE, lowest_bit, without_lowest_bit
from irvis.factor.borrowing import borrowed
from irvis.factor.granules import Windows
from irvis.factor.memberships import encode, end_of_row, granule_of, row_label_of
from irvis.factor.packing import Bins, Cells, find_clashes

# A tile is a run of rows whose bitsets stay in the processor's cache while a block is compared
# with them. Its length is fixed, so that the compiler can use vector instructions.
TILE_WORDS = 64
TILE_ROWS = TILE_WORDS * WORD_SIZE

# A relation ignores at most two attributes, so rows with more clashes share no class.
MAX_CLASHES = 2

# Where three bitsets of a tile begin in the array `clash_sets`. They hold the rows with at least
# one clash, at least two, and too many. In one array the compiler sees that they do not overlap.
ONCE = 0
TWICE = TILE_WORDS
TOO_OFTEN = 2 * TILE_WORDS


class TiledTable(NamedTuple):
    """A packed table of n rows and m ≥ 3 attributes, with bitsets for each tile of its rows."""

    cells: Cells
    bins: Bins
    below: np.ndarray  # (number of tiles, number of bins + 1, TILE_WORDS): `cumulative_bitsets`
    granule: np.ndarray  # (n, m): each cell's granule


class Block(NamedTuple):
    """A run of rows, and which of their memberships to list. Row `first_row + i` has the label i.

    A row is open on an attribute if all its memberships for that attribute are to be listed, and
    closed otherwise. `is_open` says which, as booleans of shape (number of rows, m).

    With `shared_only`, just the shared members are listed, for every row and attribute. `is_open`
    must then be all False.
    """

    first_row: int
    is_open: np.ndarray
    shared_only: bool


def list_memberships(table: TiledTable, block: Block, out: np.ndarray) -> int:
    """List the memberships that a block asks for, in no useful order.

    Return their number. If that exceeds the length of `out`, only the first ones were written.
    """
    has_work = block.is_open.any(axis=1) | block.shared_only
    labels = np.flatnonzero(has_work)
    clash_sets = np.empty(TOO_OFTEN + TILE_WORDS, np.uint64)
    survivors = np.empty(TILE_ROWS, np.int64)
    return _list_rows(table, block, labels, clash_sets, survivors, out)


@jit()
def _list_rows(
    table: TiledTable,
    block: Block,
    labels: np.ndarray,
    clash_sets: np.ndarray,
    survivors: np.ndarray,
    out: np.ndarray,
) -> int:
    """Do the work of `list_memberships`, for the block's rows that have the given labels.

    `clash_sets` and `survivors` are working space.
    """
    table, block, clash_sets, survivors, out = borrowed((table, block, clash_sets, survivors, out))
    m = table.granule.shape[1]
    size = 0
    for i in labels:
        for a in range(m):  # a row is a shared member of its own classes
            size = _append(table, block, a, i, block.first_row + i, m, out, size)
    for tile in range(len(table.below)):
        for i in labels:
            may_have_survivors = _count_clashes(table, block, i, tile, clash_sets)
            if may_have_survivors:
                n_survivors = _collect_survivors(clash_sets, tile, block.first_row + i, survivors)
                for k in range(n_survivors):
                    size = _list_pair(table, block, i, survivors[k], out, size)
    return size


@jit()
def settle(windows: Windows, shared: np.ndarray, is_open: np.ndarray) -> None:
    """Close the rows whose shared members make all other members irrelevant, on one attribute.

    If the members' windows cover every rank, the row is in the upper approximation of every known
    value. If they also fit in no one window, it is in no lower approximation. More members change
    neither. This is for an attribute whose missing values tolerate only themselves.

    `shared` holds the sorted memberships of the shared members. `is_open` is the attribute's column
    of `Block.is_open`, and is changed in place.
    """
    lo = windows.lo
    hi = windows.hi
    begin = 0
    while begin < len(shared):  # one row at a time
        end = end_of_row(shared, begin)
        least = granule_of(shared[begin])
        greatest = least  # of the members that have extended the cover
        n_covered = 0  # the members' windows cover the ranks below this
        for k in range(begin, end):
            granule = granule_of(shared[k])
            is_known = granule < len(lo)
            if is_known and lo[granule] <= n_covered:
                n_covered = hi[granule] + 1
                greatest = granule
        # The windows that hold both extremes are those of the ranks lo[greatest] to hi[least].
        if n_covered == len(lo) and lo[greatest] > hi[least]:
            is_open[row_label_of(shared[begin])] = False
        begin = end


@inline_once
def _count_clashes(
    table: TiledTable, block: Block, i: int, tile: int, clash_sets: np.ndarray
) -> bool:
    """Fill `clash_sets` with the rows of a tile that clash with x, judged by their bins.

    Return False once the whole tile is ruled out, which leaves the bitsets unfinished. True does
    not promise a survivor. In the last tile, the places beyond the table's end are in no bin, so
    any three attributes rule them out.
    """
    for w in range(len(clash_sets)):
        clash_sets[w] = EMPTY_WORD
    may_have_survivors = _count_on_attributes(table, block, i, tile, clash_sets, on_open=False)
    if may_have_survivors:
        # A pair with two clashes has memberships only for those two attributes, and none are wanted
        # if both are closed. The closed attributes were counted first to rule out such pairs here.
        for w in range(TILE_WORDS):
            clash_sets[TOO_OFTEN + w] = clash_sets[TWICE + w]
        may_have_survivors = _count_on_attributes(table, block, i, tile, clash_sets, on_open=True)
    return may_have_survivors


@inline
def _count_on_attributes(
    table: TiledTable, block: Block, i: int, tile: int, clash_sets: np.ndarray, on_open: bool
) -> bool:
    """Add the clashes on the open attributes of x if `on_open`, and else on its closed ones.

    Return False if, after one of these attributes, every row of the tile is ruled out.
    """
    x = block.first_row + i
    ruled_out_in_all_words = EMPTY_WORD  # it is full once the whole tile is ruled out
    for c in range(table.granule.shape[1]):
        if block.is_open[i, c] != on_open:
            continue
        first_bin = table.bins.first[x, c]
        end_bin = table.bins.end[x, c]
        ruled_out_in_all_words = FULL_WORD
        for w in range(TILE_WORDS):
            clashing = ~(table.below[tile, first_bin, w] ^ table.below[tile, end_bin, w])
            clash_sets[TOO_OFTEN + w] |= clash_sets[TWICE + w] & clashing
            clash_sets[TWICE + w] |= clash_sets[ONCE + w] & clashing
            clash_sets[ONCE + w] |= clashing
            ruled_out_in_all_words &= clash_sets[TOO_OFTEN + w]
        if ruled_out_in_all_words == FULL_WORD:
            break
    return ruled_out_in_all_words != FULL_WORD


@inline_once
def _collect_survivors(clash_sets: np.ndarray, tile: int, x: int, survivors: np.ndarray) -> int:
    """Put a tile's rows that are not ruled out, except x, in `survivors`. Return their number."""
    n_survivors = 0
    for w in range(TILE_WORDS):
        rows = ~clash_sets[TOO_OFTEN + w]
        while rows:
            y = tile * TILE_ROWS + w * WORD_SIZE + lowest_bit(rows)
            rows = without_lowest_bit(rows)
            if y != x:
                survivors[unsigned(n_survivors)] = y
                n_survivors += 1
    return n_survivors


@inline_once
def _list_pair(table: TiledTable, block: Block, i: int, y: int, out: np.ndarray, size: int) -> int:
    """List the memberships of another row y in the classes of x, for all attributes."""
    m = table.granule.shape[1]
    clashes = find_clashes(table.cells, block.first_row + i, y)
    if clashes.number == 0:
        for a in range(m):
            size = _append(table, block, a, i, y, m, out, size)
    elif clashes.number == 1:
        # Every relation of attribute b ignores the clash, so there y is a shared member. Of any
        # other attribute's relations, only relation b ignores it.
        b = clashes.last
        size = _append(table, block, b, i, y, m, out, size)
        if not block.shared_only:
            for a in range(m):
                if a != b:
                    size = _append(table, block, a, i, y, b, out, size)
    elif clashes.number == MAX_CLASHES:
        # Each of the two attributes has one relation that ignores both clashes: the other's.
        size = _append(table, block, clashes.second_last, i, y, clashes.last, out, size)
        size = _append(table, block, clashes.last, i, y, clashes.second_last, out, size)
    return size


@inline
def _append(
    table: TiledTable, block: Block, a: int, i: int, y: int, b: int, out: np.ndarray, size: int
) -> int:
    """List y as a member of the class of x in relation b of attribute a, if the block wants it.

    The membership is written in any case, and is overwritten by the next if `size` does not grow.
    That is faster than a branch which the processor cannot predict.
    """
    m = table.granule.shape[1]
    column = unsigned(a)
    if size < len(out):
        out[unsigned(size)] = encode(a, i, table.granule[unsigned(y), column], b)
    is_shared = b == m
    is_wanted = is_shared if block.shared_only else block.is_open[unsigned(i), column]
    return size + 1 if is_wanted else size
