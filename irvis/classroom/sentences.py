"""Pick the numbers or the names out of an answer that a student gave as text.

The other words are not understood. So a text that could mean two things gets no guess.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from string import digits

# A number, such as 0.57, .57, 57% or 4/7. The 4 of the name o4 is none.
NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: */ *\d+| *%)?")
DECIMAL_COMMA = re.compile(r"\b(?<!\.)(\d),(\d+)\b(?!\.\d)")  # in 0,57 but not in 1,0.57
CALCULATION = re.compile(r"^[\d\s.+\-*/×()|=]+=")  # all but the result of "1 - 1/3 = 0.67"
SIGNS = str.maketrans("−–⁄≈", "--/=")  # typeset signs, and those of a keyboard that they stand for
RULING_OUT = ("not", "but", "except")


def numbers_in(text: str) -> list[str]:
    """Return the numbers of a text, as written. Of a calculation, return only its result.

    >>> numbers_in("For o4 it is about 0,29."), numbers_in("1 − 1/4 = ¾")
    (['0.29'], ['3/4'])
    """
    with_points = DECIMAL_COMMA.sub(r"\1.\2", _as_typed(text))
    return NUMBER.findall(CALCULATION.sub("", with_points))


def names_in(text: str, names: Sequence[str]) -> list[str]:
    """Return the names that a text mentions, in its order, and spelt as in `names`.

    A lone word counts too, and so does one such as o9 among the names o1 to o7, since those are
    wrong answers and not chatter. Raise a ValueError if the text rules a name out.

    >>> names_in("C6 is the label", ["c5", "c6"]), names_in("o₂ and o9, by a2", ["o1", "o2"])
    (['c6'], ['o2', 'o9'])
    """
    spelling = {name.casefold(): name for name in names}
    stems = {name.rstrip(digits) for name in spelling}
    words = re.findall(r"\w+", _as_typed(text).replace("_", "").casefold())
    for word, following in pairwise(words):
        if word in RULING_OUT and following in spelling:
            raise ValueError("a name that is ruled out does not tell what the members are")
    if len(words) > 1:
        numbered = [word for word in words if word[-1] in digits and word.rstrip(digits) in stems]
        words = [word for word in words if word in spelling or word in numbered]
    return [spelling.get(word, word) for word in words]


def _as_typed(text: str) -> str:
    """Return a text in the characters of a keyboard, so that o₂ is o2 and ¾ is 3/4."""
    return unicodedata.normalize("NFKC", text).translate(SIGNS)
