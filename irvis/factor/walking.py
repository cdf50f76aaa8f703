"""The innermost step of search.py: walk over a run of sorted rows, and list members of classes.

A walk takes the rows a word (64 rows) at a time. `_filter_by_bins` rules out most of them,
`exact_relation` tests the rest, and `append_member` lists those that are wanted.

Memberships are appended to the array `out`, which must have room for them. A function that takes
`size`, the number of those that are already there, returns the new number.
"""

from typing import NamedTuple

import numpy as np

from irvis.compiled import inline, inline_once, unsigned
from irvis.factor.bits import WORD_SIZE, bits_between, highest_bit, lowest_bit, single_bit
from irvis.factor.granules import Granulation
from irvis.factor.memberships import N_ROW_LABELS, encode
from irvis.factor.packing import (
    BINS_PER_ATTRIBUTE,
    FULL_SPAN,
    Bins,
    Cells,
    cumulative_bitsets,
    find_clashes,
    reorder,
)

# With more attributes the filter stops as soon as no row is left. With fewer, it costs more to ask
# than to finish.
MAX_ATTRIBUTES_ALWAYS_FILTERED = 16

FORWARDS = 1
BACKWARDS = -1
NO_ROW = -1
NO_RELATION = -1


class SortedTable(NamedTuple):
    """A packed table, sorted by the granules of attribute a, whose tests ignore that attribute."""

    a: int
    cells: Cells
    bins: Bins
    below: np.ndarray  # (number of bins + 1, number of words), from `cumulative_bitsets`
    granule: np.ndarray  # (n,): each row's granule on a, in ascending order


class Query(NamedTuple):
    """The row x whose classes are searched.

    `main_relation` is the relation whose members end a walk. As a rule it is m, which stands for
    shared members. But suppose that x has, on an attribute b other than a, a missing value that
    tolerates only itself. Then x clashes with all other rows on b, so only its class in relation b
    can have other members, and the main relation is b.

    `wanted` is a boolean array of shape (m + 1,). It marks the relations of which the current walk
    still seeks a member.
    """

    x: int
    main_relation: int
    wanted: np.ndarray


class Walk(NamedTuple):
    """The outcome of a walk over some rows."""

    first_member: int  # the first row that it listed, or `NO_ROW`
    main_member: int  # the member of the main relation at which it stopped, or `NO_ROW`
    size: int  # the new number of memberships in `out`


def sort_table(a: int, attribute: Granulation, cells: Cells, bins: Bins) -> SortedTable:
    """Return a copy of the packed table that is prepared for the search on attribute a."""
    order = attribute.granule.argsort()
    cells, bins = reorder(cells, bins, order)
    # Every relation ignores attribute a, so let each of its cells tolerate all codes and all bins.
    cells.span[:, a] = FULL_SPAN
    bins.first[:, a] = a * BINS_PER_ATTRIBUTE
    bins.end[:, a] = (a + 1) * BINS_PER_ATTRIBUTE
    below = cumulative_bitsets(bins.home, len(order) // WORD_SIZE + 1)
    return SortedTable(a, cells, bins, below, attribute.granule[order])


@inline_once
def main_relation_of(bins: Bins, x: int) -> int:
    """Return the main relation of row x (see `Query`), given the bins of a `SortedTable`.

    Return `NO_RELATION` if, apart from attribute a, x has two or more missing values that tolerate
    only themselves. No relation ignores them all, so x is the only member of each of its classes.
    """
    m = bins.first.shape[1]
    n_isolating = 0
    relation = m
    for c in range(m):
        if bins.first[x, c] == bins.end[x, c]:  # the cell tolerates no bin
            n_isolating += 1
            relation = c
    return relation if n_isolating <= 1 else NO_RELATION


@inline
def walk_rows(
    table: SortedTable, query: Query, begin: int, end: int, step: int, out: np.ndarray, size: int
) -> Walk:
    """Walk over the rows from `begin` to `end - 1`, in the direction `step`.

    List each row whose `exact_relation` is wanted. Stop at the first row of the main relation,
    which must be wanted. After a row of any other relation, set that relation to False in
    `query.wanted` and go on, so that each relation is listed at most once.
    """
    first_member = NO_ROW
    main_member = NO_ROW
    word = (begin if step == FORWARDS else end - 1) // WORD_SIZE
    word_begin = word * WORD_SIZE
    # Go on until a main member is found, or the word has no row of the range.
    while main_member == NO_ROW and max(begin, word_begin) < min(end, word_begin + WORD_SIZE):
        in_range = bits_between(begin - word_begin, end - word_begin)
        candidates = _filter_by_bins(table, query, word, in_range)
        while candidates:
            position = lowest_bit(candidates) if step == FORWARDS else highest_bit(candidates)
            candidates ^= single_bit(position)
            y = word_begin + position
            relation = exact_relation(table.cells, query, y)
            if relation == NO_RELATION or not query.wanted[unsigned(relation)]:
                continue
            size = append_member(table, query.x, y, relation, out, size)
            if first_member == NO_ROW:
                first_member = y
            if relation == query.main_relation:
                main_member = y
                break
            query.wanted[unsigned(relation)] = False
        word += step
        word_begin = word * WORD_SIZE
    return Walk(first_member, main_member, size)


@inline
def _filter_by_bins(table: SortedTable, query: Query, word: int, rows: np.uint64) -> np.uint64:
    """Return those of a word's rows that may be shared members or members of a wanted relation.

    They lie in the bins that x tolerates on all attributes, or on all but one that is wanted.
    """
    x = unsigned(query.x)
    w = unsigned(word)
    without_clash = rows  # on the attributes so far
    candidates = rows
    m = table.bins.first.shape[1]
    for c in range(m):
        in_bins = table.below[table.bins.first[x, c], w] ^ table.below[table.bins.end[x, c], w]
        candidates &= in_bins
        if query.wanted[c]:
            candidates |= without_clash  # these may have their one clash here
        without_clash &= in_bins
        if m > MAX_ATTRIBUTES_ALWAYS_FILTERED and not candidates:
            break
    return candidates


@inline
def exact_relation(cells: Cells, query: Query, y: int) -> int:
    """Return the relation in which y is a member of the class of x, or `NO_RELATION`.

    That is the main relation for x itself and for a row without a clash, and relation b for a row
    whose only clash is on attribute b.
    """
    clashes = find_clashes(cells, query.x, y)
    if y == query.x or clashes.number == 0:
        return query.main_relation
    return clashes.last if clashes.number == 1 else NO_RELATION


@inline
def append_member(
    table: SortedTable, x: int, y: int, relation: int, out: np.ndarray, size: int
) -> int:
    """List y as a member of the class of x in a relation."""
    row_label = x % N_ROW_LABELS  # the tally need only tell x from the next row
    out[unsigned(size)] = encode(table.a, row_label, table.granule[unsigned(y)], relation)
    return size + 1
