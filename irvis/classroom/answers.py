"""What a student's answer says, whatever its type, and whether that agrees with a result."""

import re
from collections.abc import Iterable, Sequence, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

import numpy as np

FEWEST_DECIMALS = 2  # so that an answer can be worked out on paper
NOISE = 1e-6  # of single precision


def read(answer: Any, right: Any, names: Sequence[str]) -> Any:
    """A set if `right` is one, or else an array of Decimals in its shape. TypeError if neither.

    A mask, or the positions that `np.where` finds in one, stands for those of `names`.
    """
    if isinstance(right, Set):
        try:
            spelt = {str(name).casefold(): name for name in (*names, *right)}
            return frozenset(spelt.get(str(x).casefold(), x) for x in _members(answer, names))
        except (TypeError, IndexError):
            raise TypeError("a set of names, or one name in quotation marks") from None
    shape = np.shape(right)
    try:
        if isinstance(answer, Set):
            answer = list(answer)
        given = np.squeeze(np.asarray(answer))
        if given.shape == shape:
            return np.reshape(np.array([_number(x) for x in given.flat]), shape)
    except (ValueError, ArithmeticError):
        pass
    raise TypeError(f"{' × '.join(map(str, shape))} numbers" if shape else "a number")


def same(given: Any, right: Any) -> bool:
    """A number must be `right` rounded to as many decimals as were given, and at least two."""
    if isinstance(given, Set) or isinstance(right, Set):
        return isinstance(given, Set) and isinstance(right, Set) and given == right
    return given.shape == np.shape(right) and all(
        x.is_finite()
        and abs(float(x) - y) <= 0.5 * 10.0 ** min(x.as_tuple().exponent, -FEWEST_DECIMALS) + NOISE
        for x, y in zip(given.flat, np.ravel(right), strict=True)
    )


def _number(value: Any) -> Decimal:
    """Its digits as written: the text 0.30 has two decimals, and a fraction has all."""
    text = str(value).strip()
    try:
        return Decimal(text[:-1]).scaleb(-2) if text.endswith("%") else Decimal(text)
    except InvalidOperation:
        return Decimal(f"{float(Fraction(text.replace(' ', ''))):.15f}")


def _members(answer: Any, names: Sequence[str]) -> Iterable[Any]:
    if isinstance(answer, str):
        return re.findall(r"\w+", answer)
    items = list(np.ravel(answer) if isinstance(answer, np.ndarray) else answer)
    if names and isinstance(answer, tuple) and len(items) == 1 and np.ndim(items[0]) == 1:
        (found,) = map(np.asarray, items)
        return [names[i] for i in found] if found.dtype.kind == "i" else found.tolist()
    if items and len(items) == len(names) and all(isinstance(x, bool | np.bool_) for x in items):
        labels = answer.keys() if hasattr(answer, "keys") else names
        return [name for name, inside in zip(labels, items, strict=True) if inside]
    return [str(x) if isinstance(x, str) else x for x in items]
