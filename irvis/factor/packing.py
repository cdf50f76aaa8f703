"""A table of n rows and m attributes, packed into arrays on which tolerance is quick to test.

Two rows clash on an attribute when they do not tolerate each other on it. There are two tests:

- `Cells` is exact. It compares two rows with one subtraction and one comparison per attribute.
- `Bins` is a filter. It compares a row with 64 others at once, through bitsets (see bits.py). It
  lets some clashing rows through, but never rules out a tolerant one.
"""

from typing import NamedTuple

import numpy as np

from irvis.compiled import inline, jit, unsigned
from irvis.factor.bits import WORD_SIZE, single_bit
from irvis.factor.granules import EVERY_ROW, ITSELF, Granulation

# More bins would filter more sharply, but each takes a bitset. Bin numbers must fit in 16 bits.
BINS_PER_ATTRIBUTE = 64
# The greatest difference between two unsigned 32-bit codes. A cell with this span accepts them all.
FULL_SPAN = np.iinfo(np.uint32).max


class Cells(NamedTuple):
    """The exact test, as three uint32 arrays of shape (n, m).

    Each cell has a code, and tolerates the other cells of its column whose codes lie from `start`
    to `start + span`. The codes wrap round, so that 0 follows 2³² − 1.
    """

    code: np.ndarray
    start: np.ndarray
    span: np.ndarray


class Bins(NamedTuple):
    """The filter, as three uint16 arrays of shape (n, m).

    Each attribute's sorted values are cut into bins with about equally many rows. A cell lies in
    the bin `home`, and the cells that it tolerates lie in the bins from `first` to `end - 1`. The
    bins are numbered through all attributes: those of attribute c begin at c × BINS_PER_ATTRIBUTE.
    """

    home: np.ndarray
    first: np.ndarray
    end: np.ndarray


class Clashes(NamedTuple):
    """The number of attributes on which two rows clash, and the last two of those attributes."""

    number: int
    second_last: int  # meaningless if there are fewer than two clashes
    last: int  # meaningless if there is no clash


def pack(attributes: list[Granulation]) -> tuple[Cells, Bins]:
    """Return both tests for the table that has these attributes."""
    shape = (len(attributes[0].rank), len(attributes))
    cells = Cells(*np.empty((3, *shape), np.uint32))
    bins = Bins(*np.empty((3, *shape), np.uint16))
    for c, attribute in enumerate(attributes):
        for array, by_rank in zip(cells, _cells_by_rank(attribute), strict=True):
            array[:, c] = by_rank.take(attribute.rank)  # a start of −1 wraps round to 2³² − 1
        for array, by_rank in zip(bins, _bins_by_rank(attribute), strict=True):
            array[:, c] = by_rank.take(attribute.rank) + c * BINS_PER_ATTRIBUTE
    return cells, bins


def reorder(cells: Cells, bins: Bins, order: np.ndarray) -> tuple[Cells, Bins]:
    """Return a copy of a packed table whose row i is the given table's row `order[i]`."""
    return (
        Cells(*(array.take(order, axis=0) for array in cells)),
        Bins(*(array.take(order, axis=0) for array in bins)),
    )


def _cells_by_rank(attribute: Granulation) -> Cells:
    """Return the exact test as signed arrays, with an entry for each rank and one for missing.

    Rank v has the code 2v. Its window accepts the codes of the ranks in it, and the odd code just
    beyond each of its ends. All missing values share one odd code. A row is never tested against
    itself, so a missing value accepts that code only if it tolerates the other missing values.
    """
    code = 2 * np.arange(attribute.n_values)
    start = 2 * attribute.lo - 1
    span = 2 * (attribute.hi - attribute.lo + 1)

    if attribute.missing_tolerates == ITSELF:
        missing_code = 2 * attribute.n_values + 1  # beyond every window
        missing_span = 0  # accepts only the next code, which no cell has
    else:
        missing_code = 2 * _rank_beside_missing(attribute) + 1  # accepted by every window
        # The span starts just after `missing_code` and wraps round, so it reaches that code last.
        # A span that is one short of full therefore accepts every code but that one.
        missing_span = FULL_SPAN if attribute.missing_tolerates == EVERY_ROW else FULL_SPAN - 1
    return Cells(
        code=np.append(code, missing_code),
        start=np.append(start, missing_code + 1),
        span=np.append(span, missing_span),
    )


def _bins_by_rank(attribute: Granulation) -> Bins:
    """Return the filter as arrays with an entry for each rank and one for missing."""
    # Sort the rows and cut them evenly into all bins but the last. A rank takes the bin in which
    # the middle of its rows falls. That position is doubled to keep it an integer.
    last_bin = BINS_PER_ATTRIBUTE - 1
    twice_middle_row = attribute.starts[:-2] + attribute.starts[1:-1]
    home = twice_middle_row * last_bin // (2 * len(attribute.rank))
    end = home[attribute.hi] + 1

    if attribute.missing_tolerates == ITSELF:
        # Missing values have the last bin to themselves, and tolerate an empty range of bins.
        first = home[attribute.lo]
        missing_home = last_bin
        missing_end = 0
    else:
        # Missing values tolerate all bins, and every window must let their bin through. So they
        # share the bin of `_rank_beside_missing`, and each window is widened down by one rank.
        first = home[np.maximum(attribute.lo - 1, 0)]
        missing_home = home[_rank_beside_missing(attribute)]
        missing_end = BINS_PER_ATTRIBUTE
    return Bins(
        home=np.append(home, missing_home),
        first=np.append(first, 0),
        end=np.append(end, missing_end),
    )


def _rank_beside_missing(attribute: Granulation) -> int:
    """Return a rank that every window either contains or begins just after.

    This is for an attribute whose known values tolerate its missing values. That takes λ ≥ 1/2 or a
    constant column, so no rank lies between the first window and the last.
    """
    return attribute.hi[0]


@inline
def find_clashes(cells: Cells, x: int, y: int) -> Clashes:
    """Compare two different rows exactly, on every attribute."""
    m = cells.code.shape[1]
    row = unsigned(x)
    other = unsigned(y)
    number = 0
    second_last = 0
    last = 0
    for c in range(m):
        # A code below `start` wraps round to a huge offset, so one comparison tests both ends.
        offset = np.uint32(cells.code[other, c] - cells.start[row, c])
        if offset > cells.span[row, c]:
            number += 1
            second_last = last
            last = c
    return Clashes(number, second_last, last)


def cumulative_bitsets(home: np.ndarray, n_words: int) -> np.ndarray:
    """Return the bitsets `below`, of shape (number of bins + 1, n_words), from `Bins.home`.

    For two bins j ≤ k of one attribute, `below[j] ^ below[k]` is the set of rows in the bins from
    j to k − 1. That holds because `below[k]` is the exclusive or of the sets of all bins before k,
    and those before j cancel. Use it only in such pairs, since `below[k]` alone also reflects the
    bins of earlier attributes.
    """
    n_bins = home.shape[1] * BINS_PER_ATTRIBUTE
    below = np.zeros((n_bins + 1, n_words), np.uint64)
    _fill_bitsets(home, below)
    return below


@jit()
def _fill_bitsets(home: np.ndarray, below: np.ndarray) -> None:
    """Put the rows of each bin k in `below[k + 1]`, and then accumulate the bitsets."""
    n_rows, m = home.shape
    for y in range(n_rows):
        for c in range(m):
            below[home[y, c] + 1, y // WORD_SIZE] |= single_bit(y % WORD_SIZE)
    for k in range(1, len(below)):
        for word in range(below.shape[1]):
            below[k, word] ^= below[k - 1, word]
