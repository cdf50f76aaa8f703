"""Read a student's answer, whatever its type, and tell whether it agrees with a result.

An exercise's result is a set of names, a number or an array of numbers. Numbers are read as
Decimals, which remember how many decimals the student gave.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Result = Set[Hashable] | ArrayLike  # what a solution returns
Answer = frozenset[Hashable] | np.ndarray  # what `read_answer` returns

FEWEST_DECIMALS = 2  # an answer needs this many, which can be worked out on paper
FLOAT32_ERROR = 1e-6  # allowed on top, for a student who computes in single precision
FRACTION_DECIMALS = 15  # a fraction is exact, so it counts as having all the decimals of a float

# A number within a text, such as 0.57, .57, 57% or 4/7. The 4 of the name o4 is none.
NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: */ *\d+| *%)?")
DECIMAL_COMMA = re.compile(r"\b(?<!\.)(\d),(\d+)\b(?!\.\d)")  # in 0,57 but not in 1,0.57
SIGNS = str.maketrans("−⁄≈", "-/=")  # typeset signs, and those of a keyboard that they stand for


class WrongKindError(TypeError):
    """An answer is not of the kind that was asked for. The message names that kind."""


def read_answer(answer: object, right: Result, names: Sequence[str]) -> Answer:
    """Return the answer as the same kind of thing as `right`, or raise a WrongKindError.

    That is a set if `right` is one, or else an array of Decimals in the shape of `right`. `names`
    are the possible members of a set, or the labels of a list of numbers, in their table's order.
    """
    if isinstance(right, Set):
        return _read_set(answer, right, names)
    return _read_numbers(_in_order(answer, names), np.shape(right))


def agrees(given: Answer, right: Result) -> bool:
    """Tell whether sets are equal, or whether each given number is the right one, rounded."""
    if isinstance(given, frozenset):
        return given == right
    expected = np.asarray(right)
    return all(_is_rounding_of(x, y) for x, y in zip(given.flat, expected.flat, strict=True))


def _is_rounding_of(given: Decimal, right: float) -> bool:
    """Tell whether `given` is within half a unit of its last decimal place of `right`.

    So both 0.12 and 0.13 pass for 0.125. A number with fewer than two decimals is padded with
    zeros, so 0.3 does not pass for 0.33.
    """
    if not given.is_finite():
        return False
    decimals = max(-int(given.as_tuple().exponent), FEWEST_DECIMALS)
    half_a_step = 0.5 * 10.0**-decimals
    return abs(float(given) - right) <= half_a_step + FLOAT32_ERROR


def is_cut_short(given: Answer, right: Result) -> bool:
    """Tell whether a number has the right digits, but lost the further ones without rounding.

    >>> is_cut_short(np.array(Decimal("0.28")), 0.288)
    True
    """
    if isinstance(given, frozenset) or given.ndim > 0 or not given.item().is_finite():
        return False
    number = given.item()
    decimals = -number.as_tuple().exponent
    cut = np.trunc(np.asarray(right) * 10.0**decimals) / 10.0**decimals
    return decimals >= FEWEST_DECIMALS and float(number) == cut and not agrees(given, right)


def _in_order(answer: object, names: Sequence[str]) -> object:
    """Return numbers that are labelled with the names as a list, and any other answer as it is."""
    if isinstance(answer, Mapping | pd.Series) and set(answer.keys()) == set(names):
        return [answer[name] for name in names]
    return answer


def _as_typed(text: str) -> str:
    """Return a text in the characters of a keyboard, so that o₂ is o2 and ¾ is 3/4."""
    return unicodedata.normalize("NFKC", text).translate(SIGNS)


def _read_numbers(answer: object, shape: tuple[int, ...]) -> np.ndarray:
    """Return an array of Decimals in this shape. Extra axes of length 1, as in [0.5], are fine."""
    wanted = " × ".join(map(str, shape)) + " numbers" if shape else "a number"
    if isinstance(answer, Set):  # such as {0.5}, whose members NumPy would not unpack
        answer = list(answer)
    if isinstance(answer, str):
        text = DECIMAL_COMMA.sub(r"\1.\2", _as_typed(answer))
        result = text if shape else text.rpartition("=")[-1]  # that of "1 - 1/3 = 0.67"
        answer = NUMBER.findall(result)
    try:
        cells = np.squeeze(np.asarray(answer))
        numbers = [_read_number(cell) for cell in cells.flat]
    except (ValueError, ArithmeticError):
        raise WrongKindError(wanted) from None
    squeezed_shape = tuple(length for length in shape if length != 1)
    if cells.shape != squeezed_shape:
        raise WrongKindError(wanted)
    return np.array(numbers).reshape(shape)


def _read_number(value: object) -> Decimal:
    """Return a number, a percentage or a fraction with its digits as written.

    >>> _read_number("0.30"), _read_number("57%"), _read_number("1 / 4")
    (Decimal('0.30'), Decimal('0.57'), Decimal('0.250000000000000'))
    """
    text = str(value).strip()
    if text.endswith("%"):
        return Decimal(text.removesuffix("%")).scaleb(-2)
    try:
        return Decimal(text)
    except InvalidOperation:
        fraction = Fraction(text.replace(" ", ""))
        return Decimal(f"{float(fraction):.{FRACTION_DECIMALS}f}")


def _read_set(answer: object, right: Set[Hashable], names: Sequence[str]) -> frozenset[Hashable]:
    """Return the members that an answer lists, with upper and lower case as in the table."""
    spelling = {str(name).casefold(): name for name in [*names, *right]}
    members: list[Hashable] = []
    try:
        for item in _items(answer, names):
            members += _names_in(item, spelling) if isinstance(item, str) else [item]
        return frozenset(members)
    except (TypeError, ValueError, IndexError):
        raise WrongKindError("a set of names, or one name in quotation marks") from None


def _names_in(text: str, spelling: Mapping[str, Hashable]) -> list[Hashable]:
    """Return the names that a text mentions. If it has none, all its words count as wrong names.

    `spelling` maps each name in lower case to the name. A word such as o9 counts as a name too.

    >>> _names_in("C6 is the label", {"c5": "c5", "c6": "c6"})
    ['c6']
    """
    words = re.findall(r"\w+", _as_typed(text).replace("_", "").casefold())
    for word, following in pairwise(words):
        if word in ("not", "except") and following in spelling:
            raise ValueError("a name that is ruled out does not tell what the members are")
    mentioned = [word for word in words if word in spelling or re.fullmatch(r"\D\d+", word)]
    return [spelling.get(word, word) for word in mentioned or words]


def _items(answer: object, names: Sequence[str]) -> list:
    """Return the items of a text, a result of `np.where`, a mask, or any collection.

    A mask has a Boolean for each of `names`. Whole numbers count as positions in `names` only in
    the tuple that `np.where` returns. A dictionary is a collection of its keys, and never a mask.
    """
    if isinstance(answer, str):
        return [answer]
    if not isinstance(answer, Iterable):
        raise TypeError("not a collection")
    is_tuple_of_one_array = (
        isinstance(answer, tuple) and len(answer) == 1 and np.ndim(answer[0]) == 1
    )
    if is_tuple_of_one_array:
        (inner,) = answer
        array = np.asarray(inner)
        if array.dtype.kind == "i":  # positions, as `np.where(mask)` returns them
            return [names[i] for i in array]
        return array.tolist()  # names, as in `["o1", "o2"],` with a stray comma

    items = np.ravel(answer).tolist() if isinstance(answer, np.ndarray) else list(answer)
    is_mask = len(items) == len(names) and all(isinstance(x, bool | np.bool_) for x in items)
    if is_mask:
        labels = answer.index if isinstance(answer, pd.Series) else names
        return [label for label, inside in zip(labels, items, strict=True) if inside]
    return [item.item() if isinstance(item, np.generic) else item for item in items]
