"""Memberships: what search.py and pairs.py find, and tally.py counts.

To judge the granules of attribute a, equation 18 uses m tolerance relations, numbered like the
attributes. Relation a ignores attribute a, and any other relation b ignores both a and b. The class
of a row x in a relation is the set of rows that clash with x on no attribute but the ignored ones.

A membership says: "for attribute a, the class of row x in relation b has a member in granule g".
A member that clashes with x on nothing, or on a alone, is in all m classes of x. It is called a
shared member, and has one membership, with the relation number m.

There can be billions of memberships, so each is packed into one int64. From the highest bits to the
lowest, its fields are the attribute, a label of the row, the granule and the relation. Sorting the
numbers therefore sorts the memberships by these fields, in that order.

>>> membership = encode(attribute=2, row_label=7, granule=40, relation=1)
>>> row_label_of(membership), granule_of(membership), relation_of(membership)
(7, 40, 1)
"""

from typing import TypeVar

import numpy as np

from irvis.compiled import inline, unsigned

RELATION_BITS = 10  # enough for `fast.MAX_COLUMNS`; the attribute takes as many
GRANULE_BITS = 30  # enough for a billion rows
ROW_BITS = 12  # most of what is left, since a label need only tell apart the rows of one block

GRANULE_SHIFT = RELATION_BITS
ROW_SHIFT = GRANULE_SHIFT + GRANULE_BITS
ATTRIBUTE_SHIFT = ROW_SHIFT + ROW_BITS

N_ROW_LABELS = 2**ROW_BITS

OneOrMany = TypeVar("OneOrMany", int, np.ndarray)


@inline
def encode(attribute: int, row_label: int, granule: int, relation: int) -> int:
    """Return the membership with these fields."""
    return (
        (attribute << ATTRIBUTE_SHIFT)
        | (row_label << ROW_SHIFT)
        | (granule << GRANULE_SHIFT)
        | relation
    )


@inline
def row_label_of(membership: OneOrMany) -> OneOrMany:
    """Return the label of the row whose class has the member, or an array of such labels."""
    return _field(membership, ROW_SHIFT, ROW_BITS)


@inline
def granule_of(membership: int) -> int:
    """Return the number of the member's granule, as in `Granulation.granule`."""
    return _field(membership, GRANULE_SHIFT, GRANULE_BITS)


@inline
def relation_of(membership: int) -> int:
    """Return the relation whose class has the member, or m for a shared member."""
    return _field(membership, 0, RELATION_BITS)


@inline
def end_of_row(memberships: np.ndarray, begin: int) -> int:
    """Return the index just past the memberships of the row that begins at index `begin`."""
    label = row_label_of(memberships[begin])
    end = begin + 1
    while end < len(memberships) and row_label_of(memberships[unsigned(end)]) == label:
        end += 1
    return end


def split_by_attribute(memberships: np.ndarray, m: int) -> list[np.ndarray]:
    """Return m sorted arrays, with the memberships of each attribute."""
    in_order = np.sort(memberships)
    least_possible = [encode(a, row_label=0, granule=0, relation=0) for a in range(1, m)]
    return np.split(in_order, in_order.searchsorted(least_possible))


@inline
def _field(membership: OneOrMany, shift: int, n_bits: int) -> OneOrMany:
    """Return the number in the `n_bits` bits that lie above the lowest `shift` bits."""
    mask = (1 << n_bits) - 1
    return (membership >> shift) & mask
