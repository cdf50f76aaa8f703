"""Find the common level that a rare one seems to misspell.

Names are compared, whatever their case, by the number of edits between them. An edit adds, drops or
changes a letter, or swaps two neighbouring letters (the optimal string alignment distance).
"""

import re

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

# A level is taken for a misspelling only of one that is at least this many times as common.
MIN_COUNT_RATIO = 5
# A word stays recognisable after e edits if it has at least LETTERS_PER_EDIT × e² letters.
LETTERS_PER_EDIT = 3
MAX_EDITS = 3
# A word this short is one edit from many others, so a match means little among several levels.
SHORT_WORD_LENGTH = 3
# Names that differ more in length tend to differ by a prefix, as "married" and "unmarried" do.
MAX_LENGTH_DIFFERENCE = 1

# The parts of a name that set it apart on purpose from names that are otherwise alike.
DESIGNATOR = re.compile(
    r"""
    \d+                    # a number, as in A320
    | \b\w\b               # a letter that stands alone, as in "grade b"
    | (?<![A-Z])           # a whole run
      (?!\b[A-Z][a-z])     # (other than the first letter of a capitalised word)
      [A-Z]{1,3}(?![A-Z])  # of one to three capitals, as in "stage II" and GasW
    """,
    re.VERBOSE,
)


class Speller:
    """A spelling checker whose dictionary is the common levels of one column.

    Parameters
    ----------
    names : list of str
        The name of each level, indexed by its code.
    counts : ndarray of int
        The number of rows with each level, indexed by its code.
    candidates : ndarray of int
        The codes of the levels that may enter the dictionary, commonest first.

    Examples
    --------
    >>> speller = Speller(["Boston", "A320"], np.array([90, 50]), np.array([0, 1]))
    >>> [speller.correct(name, count=1) for name in ["Bostno", "Denver", "A321"]]
    [0, None, None]
    """

    def __init__(self, names: list[str], counts: np.ndarray, candidates: np.ndarray) -> None:
        self._names = names
        self._counts = counts
        common_codes = candidates[counts[candidates] >= MIN_COUNT_RATIO].tolist()
        self._dictionary = {code: names[code].casefold() for code in common_codes}

    def correct(self, name: str, count: int) -> int | None:
        """Return the code of the level that a name with `count` rows misspells, or None.

        Of several such levels the nearest wins, and of equally near ones the commonest.
        """
        near_words = extract(
            name.casefold(), self._dictionary, scorer=OSA.distance, score_cutoff=MAX_EDITS
        )
        for _, n_edits, code in near_words:
            is_much_commoner = self._counts[code] >= MIN_COUNT_RATIO * count
            if is_much_commoner and self._could_misspell(name, code, n_edits):
                return code
        return None

    def _could_misspell(self, name: str, code: int, n_edits: int) -> bool:
        """Return whether `name`, which is `n_edits` from a common level, may be a slip for it."""
        if n_edits == 0:  # they differ only in case
            return True
        word = self._dictionary[code]
        if len(word) <= SHORT_WORD_LENGTH and len(word) <= len(self._dictionary):
            return False
        if len(word) < LETTERS_PER_EDIT * n_edits**2:
            return False
        if abs(len(word) - len(name.casefold())) > MAX_LENGTH_DIFFERENCE:
            return False
        designators = DESIGNATOR.findall(self._names[code])
        return not designators or designators == DESIGNATOR.findall(name)
