"""Read a student's answer, whatever its type, and tell whether it agrees with a result.

An exercise's result is a set of names, a number or an array of numbers. Numbers are read as
Decimals, which remember how many decimals the student gave.
"""

from collections.abc import Hashable, Iterable, Sequence, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.classroom.sentences import names_in, numbers_in

Result = Set[Hashable] | ArrayLike  # what a solution returns
Answer = frozenset[Hashable] | np.ndarray  # what `read_answer` returns

FEWEST_DECIMALS = 2  # an answer needs this many, which can be worked out on paper
FLOAT32_ERROR = 1e-6  # allowed on top, for a student who computes in single precision
FRACTION_DECIMALS = 15  # a fraction is exact, so it counts as having all the decimals of a float


class WrongKindError(TypeError):
    """An answer is not of the kind that was asked for. The message names that kind."""


def read_answer(answer: object, right: Result, names: Sequence[str]) -> Answer:
    """Return the answer as the same kind of thing as `right`, or raise a WrongKindError.

    That is a set if `right` is one, or else an array of Decimals in the shape of `right`. `names`
    are the possible members of a set, or the labels of a list of numbers, in their table's order.
    """
    if isinstance(right, Set):
        return _read_set(answer, names)
    return _read_numbers(answer, np.shape(right), names)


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
    """Return numbers that are labelled with the names as a list in the names' order.

    They may be a text, a dict, a Series or a list of pairs. Any other answer stays as it is.
    """
    text = str(answer.to_dict() if isinstance(answer, pd.Series) else answer)
    labels = [label for label in names_in(text, names) if label in names] if names else []
    if not labels:
        return answer
    numbers = numbers_in(text)
    if sorted(labels) != sorted(names) or len(numbers) != len(names):
        raise ValueError("the labels and the numbers do not pair up")
    return [numbers[labels.index(name)] for name in names]


def _read_numbers(answer: object, shape: tuple[int, ...], names: Sequence[str]) -> np.ndarray:
    """Return an array of Decimals in this shape. Extra axes of length 1, as in [0.5], are fine."""
    wanted = " × ".join(map(str, shape)) + " numbers" if shape else "a number, and only one"
    if isinstance(answer, Set):  # such as {0.5}, whose members NumPy would not unpack
        answer = list(answer)
    try:
        answer = _in_order(answer, names)
        cells = np.squeeze(np.asarray(numbers_in(answer) if isinstance(answer, str) else answer))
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


def _read_set(answer: object, names: Sequence[str]) -> frozenset[Hashable]:
    """Return the members that an answer lists, with upper and lower case as in the table."""
    members: list[Hashable] = []
    try:
        for item in _items(answer, names):
            members += names_in(item, names) if isinstance(item, str) else [item]
        return frozenset(members)
    except (TypeError, ValueError, IndexError):
        raise WrongKindError("a set of names, or one name in quotation marks") from None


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
