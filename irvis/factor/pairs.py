"""The method for tables whose rows have few neighbours: list all near pairs of rows.

Every relation of equation 18 ignores at most two attributes. So only near pairs matter, which are
those that clash on at most two, and one pass over the pairs finds them for all attributes at once.
That is still n²m comparisons, but one instruction makes hundreds of them (see near_pairs.py).

1. Shuffle the rows, and cut them into blocks.
2. List the memberships of each block (see memberships.py). If there are many, a first pass lists
   only the shared members, which settle most rows on most attributes. A second pass lists all
   members for the rows and attributes that are still open.
3. Count them in a tally for each attribute. To bound the memory, the blocks are listed a batch at
   a time, and the attributes are counted a group at a time.
"""

from functools import partial

import numpy as np

from irvis.compiled import in_threads
from irvis.factor.granules import ITSELF, Granulation
from irvis.factor.memberships import N_ROW_LABELS, row_label_of, split_by_attribute
from irvis.factor.near_pairs import (
    MAX_CLASHES,
    TILE_ROWS,
    TILE_WORDS,
    Block,
    TiledTable,
    list_memberships,
    settle,
)
from irvis.factor.packing import Bins, Cells, cumulative_bitsets, reorder
from irvis.factor.tally import Tally, add_classes, mean_accuracies, new_tally

# Up to so many rows the search is quick on any table, and this method need not be compiled.
MAX_ROWS_ALWAYS_SEARCHED = 2_000
# The most pairs of rows that are drawn to estimate the memberships per row.
SAMPLED_PAIRS = 100_000

# Limits on the memberships per row, set from timings. Above either of the first two, the search is
# faster. From the third on, a first pass that settles rows pays.
MAX_MEMBERSHIPS = 30_000
MAX_MEMBERSHIPS_PER_CELL = 0.006  # times the n × m cells of the table
MIN_MEMBERSHIPS_TO_SETTLE = 100  # times the m attributes

# Limits on what is in memory at once. Each membership or tally entry takes 8 bytes.
BLOCK_MEMBERSHIPS = 6_000_000
BATCH_MEMBERSHIPS = 48_000_000
GROUP_TALLY_ENTRIES = 80_000_000

# The memberships of one block: an array for each attribute, ready for `add_classes`.
Listing = list[np.ndarray]


def is_faster(cells: Cells) -> bool:
    """Return whether listing the near pairs promises to be faster than the search.

    It never does with fewer than three attributes, where every pair is near.
    """
    n, m = cells.code.shape
    if n <= MAX_ROWS_ALWAYS_SEARCHED:
        return False
    return memberships_per_row(cells) <= min(MAX_MEMBERSHIPS_PER_CELL * n * m, MAX_MEMBERSHIPS)


def memberships_per_row(cells: Cells) -> int:
    """Estimate a row's mean number of memberships, over all attributes, from a sample of pairs."""
    n, m = cells.code.shape
    x, y = np.random.default_rng(0).integers(n, size=(2, min(n, SAMPLED_PAIRS)))
    n_clashes = (cells.code[y] - cells.start[x] > cells.span[x]).sum(axis=1)  # as `find_clashes`
    # A pair with fewer than two clashes gives a membership for every attribute, and a pair with two
    # gives one for each of these two. The row itself gives m more.
    per_pair = np.select([n_clashes < MAX_CLASHES, n_clashes == MAX_CLASHES], [m, MAX_CLASHES])
    return m + int(n * per_pair.mean())


def granule_accuracies(attributes: list[Granulation], cells: Cells, bins: Bins) -> list[np.ndarray]:
    """Return, for each attribute, the mean accuracy of each granule (`tally.mean_accuracies`)."""
    n, m = cells.code.shape
    table = _shuffle_and_tile(attributes, cells, bins)
    per_row = memberships_per_row(table.cells)
    may_settle = per_row >= MIN_MEMBERSHIPS_TO_SETTLE * m
    list_block = partial(_list_block, table, attributes, may_settle)
    batches = _batches_of_blocks(n, per_row)
    group_size = GROUP_TALLY_ENTRIES // (n * m) + 1

    if len(batches) == 1:
        # All memberships fit in memory, so a tally need only exist while a thread works on it.
        listings = in_threads(list_block, batches[0])
        return in_threads(partial(_count_attribute, listings, attributes), range(m), group_size)

    # Otherwise each group of tallies takes its own pass over all batches.
    accuracies = []
    for group in _runs(m, group_size):
        tallies = [new_tally(a, attributes[a], m) for a in group]
        for blocks in batches:
            listings = in_threads(list_block, blocks)
            in_threads(partial(_count_blocks, listings), tallies)
            del listings  # to free their memory for the next batch
        accuracies += in_threads(mean_accuracies, tallies)
    return accuracies


def _shuffle_and_tile(attributes: list[Granulation], cells: Cells, bins: Bins) -> TiledTable:
    """Return the table in a random order, so that all blocks have about as many memberships.

    The order need not be undone, because a tally is indexed by granule and not by row.
    """
    n = len(cells.code)
    order = np.random.default_rng(0).permutation(n)
    cells, bins = reorder(cells, bins, order)
    tiles = [bins.home[start : start + TILE_ROWS] for start in range(0, n, TILE_ROWS)]
    below = np.array([cumulative_bitsets(tile, TILE_WORDS) for tile in tiles])
    granule = np.column_stack([attribute.granule for attribute in attributes])
    return TiledTable(cells, bins, below, granule[order])


def _batches_of_blocks(n: int, per_row: int) -> list[list[range]]:
    """Cut n rows with `per_row` memberships each into blocks, and deal those out to batches."""
    block_rows = min(BLOCK_MEMBERSHIPS // per_row + 1, N_ROW_LABELS)
    blocks = _runs(n, block_rows)
    n_batches = n * per_row // BATCH_MEMBERSHIPS + 1
    return [blocks[batch::n_batches] for batch in range(n_batches)]


def _runs(total: int, length: int) -> list[range]:
    """Cut `range(total)` into runs of a given length, of which the last may be shorter."""
    return [range(start, min(start + length, total)) for start in range(0, total, length)]


def _list_block(
    table: TiledTable, attributes: list[Granulation], may_settle: bool, rows: range
) -> Listing:
    """Return the memberships that matter for a block of rows, in one pass or two."""
    is_open = np.ones((len(rows), len(attributes)), bool)
    if not may_settle:
        return _list_pass(table, Block(rows.start, is_open, shared_only=False))

    shared = _list_pass(table, Block(rows.start, np.zeros_like(is_open), shared_only=True))
    of_settled_rows = []
    for a, attribute in enumerate(attributes):
        if attribute.missing_tolerates == ITSELF:
            settle(attribute.windows, shared[a], is_open[:, a])
        belongs_to_open_row = is_open[:, a][row_label_of(shared[a])]
        of_settled_rows.append(shared[a][~belongs_to_open_row])
    del shared  # to free its memory for the second pass
    of_open_rows = _list_pass(table, Block(rows.start, is_open, shared_only=False))
    return [np.concatenate(parts) for parts in zip(of_settled_rows, of_open_rows, strict=True)]


def _list_pass(table: TiledTable, block: Block) -> Listing:
    """Return the memberships that a block asks for, sorted."""
    m = block.is_open.shape[1]
    out = np.empty(2 * BLOCK_MEMBERSHIPS, np.int64)  # with room for an estimate that was too low
    size = list_memberships(table, block, out)
    if size > len(out):
        out = np.empty(size, np.int64)
        list_memberships(table, block, out)
    return split_by_attribute(out[:size], m)


def _count_attribute(listings: list[Listing], attributes: list[Granulation], a: int) -> np.ndarray:
    """Return the mean accuracies of attribute a, given the listings of all the table's blocks."""
    tally = new_tally(a, attributes[a], len(attributes))
    _count_blocks(listings, tally)
    return mean_accuracies(tally)


def _count_blocks(listings: list[Listing], tally: Tally) -> None:
    """Add the classes of some blocks to a tally."""
    for listing in listings:
        add_classes(tally, listing[tally.a])
