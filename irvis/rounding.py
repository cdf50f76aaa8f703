"""Which differences between floats are only rounding. docs/detectors.md states the rules."""

from typing import Any

import numpy as np
import pandas as pd

DOUBLE, SINGLE = float(np.finfo(np.float64).eps), float(np.finfo(np.float32).eps)
# A short float type, the decimal digits that it keeps, and how far arithmetic may move them.
FORMATS = ((np.float16, 3, 0.0), (np.float32, 6, 2 * SINGLE), (np.float32, 7, 0.0))
# What a subtraction leaves in place of 0 is below this size and has at most this many bits.
RESIDUES = {DOUBLE: (DOUBLE**0.5, 20), SINGLE: (SINGLE**0.5, 6)}
ALONE = 100  # noise is a clump this many times narrower than the way to any other value


def allowance(size: Any, eps: float = DOUBLE, largest: float | None = None) -> Any:
    """What rounding may add to a number of this size, in a column that reaches `largest`.

    That is the column's 12th digit but at most the 9th decimal place, or the number's last bits.
    """
    largest = size if largest is None else largest
    return np.maximum(min(1e-12 * largest, 1e-9) or 1e-9, 8 * eps * size)


class Rounding:
    """The values that one column's floats stand for, learnt from the column and then fixed."""

    def __init__(self, column: np.ndarray) -> None:
        ordered = np.sort(column)
        ordered = ordered[: ordered.searchsorted(np.nan)]
        again = ordered[1:] == ordered[:-1]
        found = np.append(ordered[:-1][~again], ordered[-1:] if len(ordered) else 0)
        few = found[:: len(found) // 8 + 1]  # enough to rule most columns out
        single = _fits(few, np.float32).all() and _fits(found, np.float32).all()
        self.residue = max(_residue(found, eps) for eps in (DOUBLE, SINGLE)[: 1 + single])
        kept = [v[np.abs(v) > self.residue] if self.residue else v for v in (few, found)]
        short = all(_short(v).all() for v in kept)
        narrow = not short and _fits(few, np.float32).any()
        self.formats = [
            f for f in FORMATS if short or narrow and all(_as_typed(v, *f)[1].all() for v in kept)
        ]
        values = np.unique(self._typed(found)) if narrow or self.residue else found
        recurring = np.unique(ordered[1:][again]) if len(values) > 1 else found
        recurring = recurring if values is found else self._typed(recurring)
        eps = SINGLE if single and not self.formats else DOUBLE
        self.low, self.meant, self.high, noisy = _clumps(values, recurring, eps)
        self.changes = noisy or not np.array_equal(values, found)

    def __call__(self, column: np.ndarray) -> np.ndarray:
        """The column without its rounding. No cell's result depends on another cell."""
        if not (self.formats or self.residue or len(self.meant)):
            return column
        codes, found = pd.factorize(column)
        values = self._typed(found)
        if len(self.meant):
            at = np.maximum(self.low.searchsorted(values, "right") - 1, 0)
            inside = (self.low[at] <= values) & (values <= self.high[at])
            values = np.where(inside, self.meant[at], values)
        return column if np.array_equal(values, found) else np.append(values, np.nan)[codes]

    def _typed(self, values: np.ndarray) -> np.ndarray:
        values = np.where(np.abs(values) <= self.residue, 0, values)
        at = np.flatnonzero(_fits(values, np.float32) & ~_whole(values))
        for short in self.formats if len(at) else ():
            values[at] = _as_typed(values[at], *short)[0]
        return values


@np.errstate(over="ignore")
def _clumps(values: np.ndarray, recurring: np.ndarray, eps: float) -> tuple[Any, ...]:
    """Intervals (low, meant, high) whose cells are one value, and whether any holds several.

    Each is a run of the sorted values that is narrower than the allowance and stands alone, or
    one recurring value, which a new cell may miss by rounding.
    """
    largest = max(-values[0], values[-1])
    near = np.flatnonzero(np.diff(values) <= allowance(largest, eps))
    sizes = np.maximum(np.abs(values[near]), np.abs(values[near + 1]))
    near = near[values[near + 1] - values[near] <= allowance(sizes, eps, largest)]
    joined, wanted = np.zeros((2, len(values) + 1), bool)  # joined[i]: to the value before i
    joined[near + 1] = wanted[values.searchsorted(recurring)] = True
    wanted = wanted[:-1] | joined[:-1] | joined[1:]
    first, last = np.flatnonzero(wanted & ~joined[:-1]), np.flatnonzero(wanted & ~joined[1:])
    if not len(first):
        return values[first], values[first], values[first], False
    low, middle, high = values[first], values[(first + last) // 2], values[last]
    below = np.where(first > 0, values[first - 1], -np.inf)
    above = np.where(last < len(values) - 1, values[(last + 1) % len(values)], np.inf)
    reach = allowance(np.abs(middle), eps, largest)
    reach = np.minimum(reach, np.minimum(low - below, above - high) / ALONE)
    reach = np.where(_whole(low) & _whole(high), np.minimum(reach, 1 / ALONE), reach)
    short = np.where(low * np.sign(high) <= 0, 0, _digits(middle, 9))
    meant = np.where(np.abs(short - middle) <= high - low, short, middle)
    one = high - low <= reach
    return (low - reach)[one], meant[one], (high + reach)[one], bool((low < high)[one].any())


def _short(values: np.ndarray) -> np.ndarray:
    return _whole(values) | (values == _digits(values, 6))


def _whole(values: np.ndarray) -> np.ndarray:
    return (values == np.rint(values)) & (np.abs(values) < 2**53)


@np.errstate(all="ignore")
def _fits(values: np.ndarray, kind: type) -> np.ndarray:
    return values.astype(kind) == values


@np.errstate(all="ignore")
def _digits(values: np.ndarray, digits: int) -> np.ndarray:
    """Rounded to so many significant digits."""
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values) + (values == 0))))
    return np.rint(values * scale) / scale


@np.errstate(all="ignore")
def _as_typed(values: np.ndarray, kind: type, digits: int, slack: float) -> tuple[np.ndarray, ...]:
    """Short decimals as they were before `kind` held them, and which values are such decimals."""
    short = _digits(values, digits)
    exact = _short(values) | (values == short)
    close = (short.astype(kind) == values) | (np.abs(short - values) <= slack * np.abs(values))
    rounded = close & _fits(values, kind) & ~exact
    return np.where(rounded, short, values), exact | rounded


def _residue(values: np.ndarray, eps: float) -> float:
    """The bound of what subtractions left in place of 0: tiny values with only a few bits set."""
    size, bits = RESIDUES[eps]
    start, end = values.searchsorted([-size, size])
    if start == end:
        return 0.0
    tiny, others = values[start:end], np.append(values[:start][-1:], values[end:][:1])
    bound = np.abs(tiny).max()
    few_bits = (np.frexp(tiny)[0] * 2**bits % 1 == 0).all()
    return float(2 * bound) if few_bits and (np.abs(others) > ALONE * bound).all() else 0.0
