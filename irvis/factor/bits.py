"""Sets of rows as bits, so that one machine instruction handles 64 rows.

A word is an unsigned 64-bit integer, read as a set of the positions 0 to 63. A bitset is an array
of words, in which row y is position `y % 64` of word `y // 64`. For words, `&` is the intersection,
`|` the union and `~` the complement, and `s ^ t` removes t from a set s that contains it.
"""

import numpy as np

from irvis.compiled import inline

WORD_SIZE = 64
EMPTY_WORD = np.uint64(0)
FULL_WORD = ~EMPTY_WORD


@inline
def single_bit(position: int) -> np.uint64:
    """Return the word that holds only the given position."""
    return np.uint64(1) << np.uint64(position)


@inline
def bits_between(begin: int, end: int) -> np.uint64:
    """Return the word that holds the positions p with begin ≤ p < end.

    The range may extend past either end of the word, but it must not lie wholly outside.

    >>> bin(bits_between(2, 5))
    '0b11100'
    """
    from_begin = FULL_WORD << np.uint64(max(begin, 0))
    before_end = FULL_WORD >> np.uint64(max(WORD_SIZE - end, 0))
    return from_begin & before_end


@inline
def highest_bit(word: np.uint64) -> int:
    """Return the highest position in a word that is not empty.

    The compiler recognises this loop and makes one instruction of it.

    >>> highest_bit(np.uint64(0b10100))
    4
    """
    position = -1
    while word:
        word >>= np.uint64(1)
        position += 1
    return position


@inline
def lowest_bit(word: np.uint64) -> int:
    """Return the lowest position in a word that is not empty.

    >>> lowest_bit(np.uint64(0b10100))
    2
    """
    return highest_bit(word ^ without_lowest_bit(word))


@inline
def without_lowest_bit(word: np.uint64) -> np.uint64:
    """Return the word less its lowest position.

    Subtracting 1 clears the lowest bit that is set, and leaves the bits above it as they are.
    """
    return word & (word - np.uint64(1))
