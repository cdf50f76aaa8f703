"""Which levels are spelt nearly like a much commoner one."""

import re
from collections.abc import Iterable

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

RARER = 5  # times, at least, than the level that it misspells
LETTERS = 3  # e edits of a word of 3e² letters or more leave it recognisable
# Numbers and initials, as in A320, grade b, stage II and GasW; not a word's first capital.
marks = re.compile(r"\d+|\b\w\b|(?<![A-Z])(?!\b[A-Z][a-z])[A-Z]{1,3}(?![A-Z])").findall


class Speller:
    """The spellings of a column's common levels, given as `codes` in falling order of count."""

    def __init__(self, levels: Iterable, counts: np.ndarray, codes: np.ndarray) -> None:
        self.names, self.counts = list(map(str, levels)), counts
        self.common = {code: self.names[code].casefold() for code in codes if counts[code] >= RARER}

    def __call__(self, name: str, count: int = 0) -> int:
        """The code of the level that a name with so many rows may be meant for, or else −1.

        An edit adds, drops or changes a letter, or swaps two. Two letters more are a prefix, such
        as un-, and names that differ in a number or in initials differ on purpose.
        """
        text = name.casefold()
        for word, edits, code in extract(text, self.common, scorer=OSA.distance, score_cutoff=3):
            long = len(word) > min(len(self.common), LETTERS) and len(word) >= LETTERS * edits**2
            alike = abs(len(word) - len(text)) < 2 and marks(self.names[code]) in ([], marks(name))
            if self.counts[code] >= RARER * count and (long and alike or not edits):
                return code
        return -1
