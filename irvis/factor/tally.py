"""From the members of classes to the accuracy of each granule (equations 9, 10, 17 and 18).

A row is in the lower approximation of a granule if its class lies inside the granule, and in the
upper approximation if its class meets the granule. The granule of a known value is a window of
ranks (see granules.py). So, for a class whose members have known values:

- its row is in the lower approximations of the ranks from lo[greatest member] to hi[least member];
- its row is in the upper approximations of the ranks in any member's window. These run from
  lo[least member] to hi[greatest member], except for holes between members that are far apart.

Both are ranges of granules, and a difference array counts a whole range with two updates: it adds
1 where the range begins and subtracts 1 just after it ends. Running sums then give the counts.

The steps are `new_tally`, `add_classes` until every row is counted, and `mean_accuracies`.
"""

from typing import NamedTuple

import numpy as np

from irvis.compiled import inline, inline_once, jit, unsigned
from irvis.factor.borrowing import borrowed
from irvis.factor.granules import EVERY_ROW, ITSELF, VALUES, Granulation, Windows
from irvis.factor.memberships import end_of_row, granule_of, relation_of

# Fractions are multiplied by this and summed as integers, so that the order of the columns cannot
# change the last bit. The sum of `fast.MAX_COLUMNS` such integers still fits in an int64.
FIXED_POINT_SCALE = 2.0**50

NO_MEMBER = -1  # below the number of every granule


class Tally(NamedTuple):
    """The sizes of the approximations of one attribute's granules, as two difference arrays.

    Both are int32 arrays of shape (number of granules + 1, m + 1). Entry [g, b] is the size for
    granule g in relation b, less that for granule g − 1. The spare last row takes the ends of the
    ranges that run to the last granule. Column m holds what counts for every relation, and is to be
    added to each other column. If missing values tolerate only themselves, the upper sizes of their
    granules are not counted, and stay 0.

    `extremes` is working space of shape (m + 1, 4). While a row of the table is counted, it holds
    the `Extremes` of the row's class in each relation.
    """

    a: int  # the number of the attribute
    windows: Windows
    lower: np.ndarray
    upper: np.ndarray
    extremes: np.ndarray


class Extremes(NamedTuple):
    """The granules of a class's extreme members, each `NO_MEMBER` if there is no such member."""

    # The least and the greatest granule among the members with a known value.
    least: int
    greatest: int
    # The same among the members with a missing value.
    first_missing: int
    last_missing: int


# The columns of `Tally.extremes`.
N_EXTREMES = 4
LEAST, GREATEST, FIRST_MISSING, LAST_MISSING = range(N_EXTREMES)


def new_tally(a: int, attribute: Granulation, m: int) -> Tally:
    """Return an empty tally for attribute a of a table with m attributes."""
    n_granules = attribute.granule.max() + 1
    shape = (n_granules + 1, m + 1)
    return Tally(
        a,
        attribute.windows,
        lower=np.zeros(shape, np.int32),
        upper=np.zeros(shape, np.int32),
        extremes=np.full((m + 1, N_EXTREMES), NO_MEMBER),
    )


@jit()
def add_classes(tally: Tally, memberships: np.ndarray) -> None:
    """Count the classes of some rows, given their memberships for the tally's attribute.

    All the memberships of a row must come together, under another label than the next row's. Each
    class needs at least one member, and its members must come in ascending order of granule. A
    member may be repeated.
    """
    tally, memberships = borrowed((tally, memberships))
    m = tally.lower.shape[1] - 1
    begin = 0
    while begin < len(memberships):  # one row of the table at a time
        end = end_of_row(memberships, begin)
        # If all members are shared, the row's m classes are equal. They count once, in column m.
        row_relations = range(m, m + 1) if _all_shared(memberships, begin, end, m) else range(m)
        for i in range(begin, end):
            granule = granule_of(memberships[unsigned(i)])
            relation = relation_of(memberships[unsigned(i)])
            is_shared = relation == m
            member_relations = row_relations if is_shared else range(relation, relation + 1)
            if granule < len(tally.windows.lo):
                _add_known_member(tally, member_relations, granule)
            else:
                _add_missing_member(tally, member_relations, granule)
        for b in row_relations:
            members = _take_extremes(tally.extremes[unsigned(b)])
            _count_for_known_values(tally, b, members)
            _count_for_missing_values(tally, b, members)
        begin = end


def mean_accuracies(tally: Tally) -> np.ndarray:
    """Return the mean accuracy of each granule of the tally's attribute a.

    This is the mean that equation 18 takes over the m relations: of the accuracy itself in relation
    a, and of (accuracy + 1) / 2 in the others. An accuracy is |lower| / |upper| (equation 17).
    Call it once, when every row is counted, because it overwrites the tally.
    """
    n_granules = len(tally.lower) - 1
    means = np.empty(n_granules)
    _sum_and_average(tally.lower, tally.upper, tally.a, means)
    return means


@jit(error_model="numpy")
def _sum_and_average(lower: np.ndarray, upper: np.ndarray, a: int, means: np.ndarray) -> None:
    """Turn the difference arrays into sizes, in place, and fill in each granule's mean accuracy."""
    m = lower.shape[1] - 1
    for g in range(len(means)):
        total = 0
        for b in range(m):
            # An upper size is 0 only for a missing value that tolerates only itself. Its accuracy
            # equals its lower size, 0 or 1: see `_count_for_missing_values`.
            accuracy = (lower[g, b] + lower[g, m]) / max(upper[g, b] + upper[g, m], 1)
            summand = accuracy if b == a else (accuracy + 1) / 2
            total += int(summand * FIXED_POINT_SCALE)
        means[g] = total / (FIXED_POINT_SCALE * m)
        for b in range(m + 1):  # row g holds sizes; make row g + 1 do so too
            lower[g + 1, b] += lower[g, b]
            upper[g + 1, b] += upper[g, b]


@inline_once
def _all_shared(memberships: np.ndarray, begin: int, end: int, m: int) -> bool:
    """Return whether the memberships from `begin` to `end - 1` are all of shared members."""
    all_shared = True
    for i in range(begin, end):
        all_shared &= relation_of(memberships[unsigned(i)]) == m
    return all_shared


@inline_once
def _add_known_member(tally: Tally, relations: range, rank: int) -> None:
    """Let a member with a known value join the classes of some relations.

    If its window and the previous member's leave a hole, that is subtracted from the upper
    approximations, because `_count_for_known_values` will count the whole range.
    """
    lo = tally.windows.lo
    hi = tally.windows.hi
    # A smaller member leaves no hole if its window reaches the rank just below the new window.
    # Tolerance is symmetric, so the least rank that does is where that rank's own window begins.
    just_below_window = max(lo[rank] - 1, 0)
    least_without_hole = lo[just_below_window]
    for b in relations:
        extremes = tally.extremes[unsigned(b)]
        previous = extremes[GREATEST]
        extremes[GREATEST] = rank
        if previous == NO_MEMBER:
            extremes[LEAST] = rank
        elif previous < least_without_hole:
            _add_to_range(tally.upper, b, hi[previous] + 1, lo[rank] - 1, -1)


@inline_once
def _add_missing_member(tally: Tally, relations: range, granule: int) -> None:
    """Let a member with a missing value join the classes of some relations.

    In the case `VALUES`, the granule of a missing value holds its own row and all rows with known
    values. So a class without known values meets such a granule only if that row is a member. These
    granules form no range, so the class is counted in their upper approximations here, one by one.
    """
    for b in relations:
        extremes = tally.extremes[unsigned(b)]
        previous = extremes[LAST_MISSING]
        extremes[LAST_MISSING] = granule
        if previous == NO_MEMBER:
            extremes[FIRST_MISSING] = granule
        has_known = extremes[LEAST] != NO_MEMBER  # final, since known values come first
        if tally.windows.missing_tolerates == VALUES and not has_known and granule != previous:
            _add_to_range(tally.upper, b, granule, granule, 1)


@inline_once
def _take_extremes(extremes: np.ndarray) -> Extremes:
    """Return one row of `Tally.extremes`, and clear it for the table's next row."""
    members = Extremes(
        extremes[LEAST],
        extremes[GREATEST],
        extremes[FIRST_MISSING],
        extremes[LAST_MISSING],
    )
    for column in range(N_EXTREMES):
        extremes[column] = NO_MEMBER
    return members


@inline_once
def _count_for_known_values(tally: Tally, b: int, members: Extremes) -> None:
    """Count one class of relation b in the approximations of the granules of known values.

    A member with a missing value lies in all of these granules or, if it tolerates only itself, in
    none.
    """
    lo = tally.windows.lo
    hi = tally.windows.hi
    last_rank = len(lo) - 1
    has_known = members.least != NO_MEMBER
    has_missing = members.first_missing != NO_MEMBER
    has_tolerated_missing = has_missing and tally.windows.missing_tolerates != ITSELF
    has_isolated_missing = has_missing and tally.windows.missing_tolerates == ITSELF

    if not has_isolated_missing:
        if has_known:
            _add_to_range(tally.lower, b, lo[members.greatest], hi[members.least], 1)
        else:
            _add_to_range(tally.lower, b, 0, last_rank, 1)

    if has_tolerated_missing:
        # No hole was subtracted, because λ is then so large that any two windows touch.
        _add_to_range(tally.upper, b, 0, last_rank, 1)
    elif has_known:
        _add_to_range(tally.upper, b, lo[members.least], hi[members.greatest], 1)


@inline_once
def _count_for_missing_values(tally: Tally, b: int, members: Extremes) -> None:
    """Count one class of relation b in the approximations of the granules of missing values."""
    first_granule = len(tally.windows.lo)
    last_granule = len(tally.lower) - 2  # the last row is the spare one
    missing_tolerates = tally.windows.missing_tolerates
    has_known = members.least != NO_MEMBER
    has_missing = members.first_missing != NO_MEMBER
    has_one_missing = has_missing and members.first_missing == members.last_missing

    if missing_tolerates == ITSELF:
        # Each granule is one row. If that row is alone in its class, both approximations are just
        # that row, and otherwise the lower one is empty. So the accuracy is the lower size, 1 or 0,
        # and the upper size needs no count.
        if has_one_missing and not has_known:
            _add_to_range(tally.lower, b, members.first_missing, members.first_missing, 1)
    elif missing_tolerates == EVERY_ROW:
        # Each granule is the whole table.
        _add_to_range(tally.lower, b, first_granule, last_granule, 1)
        _add_to_range(tally.upper, b, first_granule, last_granule, 1)
    else:
        # Each granule is one row with a missing value, and all rows with known values.
        if not has_missing:
            _add_to_range(tally.lower, b, first_granule, last_granule, 1)
        elif has_one_missing:
            _add_to_range(tally.lower, b, members.first_missing, members.first_missing, 1)
        if has_known:  # otherwise `_add_missing_member` has counted the class
            _add_to_range(tally.upper, b, first_granule, last_granule, 1)


@inline
def _add_to_range(differences: np.ndarray, b: int, first: int, last: int, amount: int) -> None:
    """Add an amount to the granules from `first` to `last`, if any, in relation b."""
    if first <= last:
        differences[unsigned(first), unsigned(b)] += amount
        differences[unsigned(last + 1), unsigned(b)] -= amount
