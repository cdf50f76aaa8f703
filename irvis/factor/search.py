"""The method for tables whose rows have many neighbours: search each class for its extremes.

The tally does not need every member of a class (see tally.py, and memberships.py for the terms).
walking.py has the innermost loop. For one attribute a at a time:

1. Sort the rows by their granule on a, and cut them into buckets whose values all tolerate each
   other. The windows of a class's members in one bucket leave no hole, so only the first and the
   last of them matter.
2. For each row x, walk into each bucket from both ends, 64 rows at a time and for all relations at
   once. A walk stops at the first shared member, which among many neighbours is almost at once.
3. In a large table, first try to settle x with a few shared members, and skip step 2 if that works.

The compiled functions append memberships to the array `out`. Each takes the number `size` of those
that are already there, and returns the new number.
"""

from typing import NamedTuple

import numpy as np

from irvis.compiled import inline_once, jit
from irvis.factor.borrowing import borrowed
from irvis.factor.granules import ITSELF, VALUES, Granulation, Windows
from irvis.factor.packing import Bins, Cells
from irvis.factor.tally import add_classes, mean_accuracies, new_tally
from irvis.factor.walking import (
    BACKWARDS,
    FORWARDS,
    NO_RELATION,
    NO_ROW,
    Query,
    SortedTable,
    append_member,
    exact_relation,
    main_relation_of,
    sort_table,
    walk_rows,
)

# In a smaller table too few rows can be settled to pay for the attempts.
MIN_ROWS_TO_SETTLE = 5_000
# So many memberships are listed before they are counted. More take memory, and fewer take calls.
BATCH_MEMBERSHIPS = 10_000
# Threads slow each other down if they write within this distance of each other in memory, as they
# may with two tiny arrays. So each thread's tiny array gets this much padding on both sides.
CACHE_LINE_BYTES = 128


class Layout(NamedTuple):
    """Where the values of attribute a lie among the sorted rows."""

    windows: Windows
    rank_starts: np.ndarray  # (V + 2,), as `Granulation.starts`
    bucket_starts: np.ndarray  # (number of buckets + 1,); the last bucket has the missing values


def granule_accuracies(a: int, attribute: Granulation, cells: Cells, bins: Bins) -> np.ndarray:
    """Return the mean accuracy of each granule of attribute a (see `tally.mean_accuracies`)."""
    n, m = cells.code.shape
    table = sort_table(a, attribute, cells, bins)
    layout = Layout(attribute.windows, attribute.starts, _bucket_starts(attribute))
    may_settle = n > MIN_ROWS_TO_SETTLE and attribute.missing_tolerates == ITSELF
    # One row can list itself in m relations, and every row once from each end of its bucket.
    out = np.empty(BATCH_MEMBERSHIPS + m + 2 * n, np.int64)
    padded = np.empty(m + 1 + 2 * CACHE_LINE_BYTES, bool)
    wanted = padded[CACHE_LINE_BYTES:-CACHE_LINE_BYTES]  # room for `Query.wanted`

    tally = new_tally(a, attribute, m)
    next_row = 0
    while next_row < n:
        next_row, size = _list_batch(table, layout, may_settle, next_row, wanted, out)
        add_classes(tally, out[:size])
    return mean_accuracies(tally)


def _bucket_starts(attribute: Granulation) -> np.ndarray:
    """Return the sorted row at which each bucket begins, and then n.

    A bucket runs from its first rank to the end of that rank's window. The missing values make the
    last bucket, which may be empty.
    """
    first_ranks = [0]
    while first_ranks[-1] < attribute.n_values:
        first_ranks.append(attribute.hi[first_ranks[-1]] + 1)
    return np.append(attribute.starts[first_ranks], len(attribute.rank))


@jit()
def _list_batch(
    table: SortedTable,
    layout: Layout,
    may_settle: bool,
    first_row: int,
    wanted: np.ndarray,
    out: np.ndarray,
) -> tuple[int, int]:
    """List the memberships that matter for the rows from `first_row` on, until a batch is full.

    `wanted` is working space. Return the first row that is left for the next batch, and the number
    of memberships in `out`.
    """
    table, layout, wanted, out = borrowed((table, layout, wanted, out))
    n = len(table.granule)
    size = 0
    x = first_row
    while x < n and size <= BATCH_MEMBERSHIPS:
        main_relation = main_relation_of(table.bins, x)
        size = _list_lone_classes(table, x, main_relation, out, size)
        if main_relation != NO_RELATION:
            query = Query(x, main_relation, wanted)
            settled = False
            if may_settle:
                settled, size = _try_to_settle(table, layout, query, out, size)
            if not settled:
                size = _search_buckets(table, layout, query, out, size)
        x += 1
    return x, size


@inline_once
def _list_lone_classes(
    table: SortedTable, x: int, main_relation: int, out: np.ndarray, size: int
) -> int:
    """List x as the only member of each class in which its missing values leave it alone."""
    m = table.cells.code.shape[1]
    if main_relation == NO_RELATION:
        size = append_member(table, x, x, m, out, size)
    elif main_relation != m:
        for b in range(m):
            if b != main_relation:
                size = append_member(table, x, x, b, out, size)
    return size


@inline_once
def _try_to_settle(
    table: SortedTable, layout: Layout, query: Query, out: np.ndarray, size: int
) -> tuple[bool, int]:
    """Look for a few members of the main relation that make all other members irrelevant.

    If their windows cover every rank, x is in the upper approximation of every known value. If
    they also fit in no one window, x is in no lower approximation. More members change neither.

    Return whether such members were found, and the new size. They stay listed only if so.
    """
    lo = layout.windows.lo
    hi = layout.windows.hi
    for b in range(len(query.wanted)):
        query.wanted[b] = b == query.main_relation
    new_size = size
    n_covered = 0  # the members' windows cover the ranks below this
    least = len(lo)
    greatest = 0
    begin = 0
    while n_covered < len(lo):
        # Of the members whose window holds the first uncovered rank, the last reaches furthest.
        end = layout.rank_starts[hi[n_covered] + 1]
        walk = walk_rows(table, query, begin, end, BACKWARDS, out, new_size)
        if walk.main_member == NO_ROW:
            break
        new_size = walk.size
        greatest = table.granule[walk.main_member]
        least = min(least, greatest)
        n_covered = hi[greatest] + 1
        begin = layout.rank_starts[greatest + 1]
    settled = n_covered == len(lo) and lo[greatest] > hi[least]
    if not settled:
        new_size = size
    return settled, new_size


@inline_once
def _search_buckets(
    table: SortedTable, layout: Layout, query: Query, out: np.ndarray, size: int
) -> int:
    """List the members of the query's classes that matter, bucket by bucket."""
    n_buckets = len(layout.bucket_starts) - 1
    has_known = False  # whether every searched class is sure to have a member with a known value
    for bucket in range(n_buckets):
        begin = layout.bucket_starts[bucket]
        end = layout.bucket_starts[bucket + 1]
        holds_missing = bucket == n_buckets - 1
        if holds_missing and layout.windows.missing_tolerates == VALUES and not has_known:
            # The tally counts such members one by one: see `tally._add_missing_member`.
            size = _list_every_member(table, query, begin, end, out, size)
        else:
            found, size = _list_extremes(table, query, begin, end, out, size)
            has_known |= found
    return size


@inline_once
def _list_every_member(
    table: SortedTable, query: Query, begin: int, end: int, out: np.ndarray, size: int
) -> int:
    """List all members of the query's classes among the rows from `begin` to `end - 1`."""
    for y in range(begin, end):
        relation = exact_relation(table.cells, query, y)
        if relation != NO_RELATION:
            size = append_member(table, query.x, y, relation, out, size)
    return size


@inline_once
def _list_extremes(
    table: SortedTable, query: Query, begin: int, end: int, out: np.ndarray, size: int
) -> tuple[bool, int]:
    """List each class's first and last member among the rows from `begin` to `end - 1`.

    Return whether the main relation has a member there, and the new size.
    """
    wanted = query.wanted
    for b in range(len(wanted)):
        wanted[b] = True
    forwards = walk_rows(table, query, begin, end, FORWARDS, out, size)
    if forwards.first_member == NO_ROW:
        return False, size

    # A main member is in every searched class. Without one, the walk has seen the whole bucket,
    # and only the relations that it found have a last member.
    has_main = forwards.main_member != NO_ROW
    for b in range(len(wanted)):
        was_found = not wanted[b]
        wanted[b] = has_main or was_found
    earliest = forwards.main_member if has_main else forwards.first_member
    backwards = walk_rows(table, query, earliest + 1, end, BACKWARDS, out, forwards.size)
    _reverse(out, forwards.size, backwards.size)  # the tally needs them in ascending order
    return has_main, backwards.size


@inline_once
def _reverse(out: np.ndarray, begin: int, end: int) -> None:
    """Reverse `out[begin:end]` in place."""
    for i in range((end - begin) // 2):
        out[begin + i], out[end - 1 - i] = out[end - 1 - i], out[begin + i]
