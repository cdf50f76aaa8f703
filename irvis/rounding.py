"""Which differences between floats are only rounding. docs/detectors.md states the rules."""

import numpy as np
import pandas as pd

DOUBLE, SINGLE = float(np.finfo(np.float64).eps), float(np.finfo(np.float32).eps)
# A short float type, the decimal digits that it keeps, and how far arithmetic may move them.
FORMATS = ((np.float32, 6, 2 * SINGLE), (np.float32, 7, 0.0), (np.float16, 3, 0.0))
ALONE = 100  # noise is a clump this many times narrower than the way to any other value


def allowance(size: float, eps: float = DOUBLE) -> float:
    """What rounding may add to numbers up to `size`: the 12th digit, but at most the 9th place."""
    return max(min(1e-12 * size, 1e-9), 8 * eps * size)


class Rounding:
    """The values that one column's floats stand for, learnt from the column and then fixed."""

    def __init__(self, column: np.ndarray) -> None:
        ordered = np.sort(column)
        ordered = ordered[: ordered.searchsorted(np.nan)]
        first = np.diff(ordered, prepend=-np.inf) > 0 if ordered.any() else ordered[:0] > 0
        values = ordered[first] if len(first) else np.zeros(1)
        few = values[:: len(values) // 16 + 1]  # enough to rule most columns out
        eps = SINGLE if _fits(few, np.float32).all() and _fits(values, np.float32).all() else DOUBLE
        self.residue = _residue(values, eps)
        kept = [v[np.abs(v) > self.residue] if self.residue else v for v in (few, values)]
        self.formats = [f for f in FORMATS if all(_as_typed(v, *f)[1].all() for v in kept)]
        if self.formats or self.residue:
            typed = np.unique(self._typed(values))
            self.changes = not np.array_equal(typed, values)
            values, eps = typed, DOUBLE if self.formats else eps
        else:
            self.changes = False

        # Runs of neighbours within the allowance. Each run that stands alone is one value.
        near = np.flatnonzero(np.diff(values) <= allowance(np.abs(values[[0, -1]]).max(), eps))
        starts, ends = np.setdiff1d(near, near + 1, True), np.setdiff1d(near + 1, near, True)
        low, high = values[starts], values[ends]
        size = np.maximum(-low, high)
        floor = allowance(min(np.abs(values[[0, -1]]).max(), 1e3))
        around = np.concatenate([[-np.inf], values, [np.inf]])
        room = np.minimum(low - around[starts], around[ends + 2] - high)
        noise = high - low <= np.minimum(np.maximum(floor, 8 * eps * size), room / ALONE)
        noise &= ~(_whole(low) & _whole(high))
        low, high, middle = low[noise], high[noise], values[(starts + ends)[noise] // 2]
        short = np.where(low * np.sign(high) <= 0, 0, _digits(middle, 9))
        meant = np.where(np.abs(short - middle) <= high - low, short, middle)
        self.changes |= bool(len(meant))

        # New cells that miss a recurring value by rounding alone are that value too.
        again = np.unique(self._typed(ordered[1:][first[:-1] & ~first[1:]])) if len(first) else [0]
        again = np.asarray(again if len(values) > 1 else values, float)
        again = again[low.searchsorted(again, "right") == high.searchsorted(again)]
        reach = np.maximum(floor, 8 * eps * np.abs(again) * ~_whole(again))
        at = values.searchsorted(again)
        reach = np.minimum(reach, np.minimum(again - around[at], around[at + 2] - again) / ALONE)
        margin = high - low
        order = np.argsort(np.append(meant, again))
        self.meant = np.append(meant, again)[order]
        self.low = np.append(low - margin, again - reach)[order]
        self.high = np.append(high + margin, again + reach)[order]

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
        for short in self.formats:
            values = _as_typed(values, *short)[0]
        return values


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
    exact = _whole(values) | (values == short) | (values == _digits(values, 6))
    close = (short.astype(kind) == values) | (np.abs(short - values) <= slack * np.abs(values))
    rounded = close & _fits(values, kind) & ~exact
    return np.where(rounded, short, values), exact | rounded


def _residue(values: np.ndarray, eps: float) -> float:
    """The bound of what subtractions left in place of 0: tiny values with only a few bits set."""
    start, end = values.searchsorted([-(eps**0.5), eps**0.5])
    tiny, others = values[start:end], np.append(values[:start][-1:], values[end:][:1])
    bound = np.abs(tiny).max(initial=0)
    few_bits = (np.frexp(tiny)[0] * 2**10 % 1 == 0).all()
    return float(2 * bound) if few_bits and (np.abs(others) > ALONE * bound).all() else 0.0
