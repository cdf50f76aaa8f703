"""Each column by itself: units that no wild value can stretch, and how far out a cell lies."""

import numpy as np
from scipy.special import ndtri

from irvis.encoding import UNSEEN

REACH = 8  # a value further than this many steps from the median is wild
LINEAR = 20  # standard units run evenly to about here, and logarithmically beyond
NORMAL_MAD = 1.4826  # a normal column's standard deviation, in median deviations

# Surprise
WEIGHT = 6.0  # of a surprise, in spreads of the score
FENCE, LEAST_FENCE = 3.4, 3.0  # in standard deviations of a normal column, and in standard units
STRIDE, HARDLY = 1.75, 0.001  # a tail ends where hardly this share lies within this factor beyond
COMMON = 0.1  # more than this share of a column, however far out, is no mistake
FEW = 6  # with so few values, the fences stand twice as far out
RARE = 20  # how many times rarer than the commonest a lone level must be to surprise


def lower_quantile(values: np.ndarray, share: float) -> float:
    """A quantile that is one of the values, so that a wild neighbour cannot leak into it."""
    return np.sort(values)[int(share * (len(values) - 1))] if len(values) else 0.0


def observed(column: np.ndarray) -> np.ndarray:
    return column[~np.isnan(column)]


def compress(units: np.ndarray | float, linear: float = LINEAR) -> np.ndarray:
    """Unchanged near 0, and growing only logarithmically beyond `linear`."""
    return linear * np.arcsinh(units / linear)


def expand(cells: np.ndarray) -> np.ndarray:
    """The inverse of `compress`, so that ratios are those of the original values."""
    return LINEAR * np.sinh(cells / LINEAR)


def centre_and_step(column: np.ndarray) -> tuple[float, float]:
    """The median, and the median distance to it of the values that differ from it.

    Leaving out the ties gives a step to a column that is mostly zeros. It is 0 only for a
    constant or empty column.
    """
    seen = observed(column)
    centre = lower_quantile(seen, 0.5)
    apart = abs(seen - centre)
    return centre, lower_quantile(apart[apart > 0], 0.5)


def level_counts(codes: np.ndarray) -> np.ndarray:
    """Rows per level, with a last entry of 0 that the code of an unseen level points at."""
    return np.append(np.bincount(observed(codes).astype(int)), 0)


def look_up(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """`table[code]` for each cell, and NaN for a gap."""
    return np.where(np.isnan(codes), np.nan, table[np.nan_to_num(codes).astype(int)])


def evenly(order: np.ndarray, size: int) -> np.ndarray:
    """Up to `size` entries, evenly spaced: a stratified sample that needs no seed."""
    size = min(size, len(order))
    return order[((np.arange(size) + 0.5) * len(order) / size).astype(int)]


def usual(parts: np.ndarray) -> float:
    """What a gap is worth: its column's mean part, moved a third of the way to the median.

    The parts are skewed, so the mean would lift gappy rows in rank and the median would lower
    them on average.
    """
    seen = observed(parts)
    return (2 * seen.mean() + np.median(seen)) / 3 if len(seen) else 0.0


def spread(scores: np.ndarray) -> float:
    """From the median score to the ninth decile."""
    return lower_quantile(scores, 0.9) - lower_quantile(scores, 0.5)


class Scales:
    """A table's measured columns in standard units, and the others as level codes.

    The unit is the geometric mean of the standard deviation and its robust counterpart. The first
    alone would let a rare 0/1 column drown the rest, and the second alone would ignore its rarity.
    A constant column has no unit, so it is compared by equality, like a category.
    """

    def __init__(self, values: np.ndarray, is_categorical: np.ndarray) -> None:
        self.is_categorical = is_categorical
        self.centre, step = np.array([centre_and_step(column) for column in values.T]).T
        self.is_constant = (step == 0) & ~is_categorical
        self.by_equality = is_categorical | self.is_constant
        self.is_empty = np.isnan(values).all(axis=0)
        self.unit = np.ones(len(step))
        for j in np.flatnonzero(~self.by_equality).tolist():
            # Sorted, so that the rows' order changes no last bit.
            apart = np.sort(observed(values[:, j])) - self.centre[j]
            # The one furthest value is held to the next, or it could hide that one.
            reach = np.clip(np.partition(abs(apart), -2)[-2], step[j], REACH * step[j])
            held = apart.clip(-reach, reach) / step[j]
            self.unit[j] = step[j] * np.sqrt(NORMAL_MAD * held.std())
        self.rarity, self.fences = {}, {}
        for j, seen in enumerate(map(observed, self.standard(values).T)):
            if self.by_equality[j]:  # where many levels are alone, being alone says less
                counts = level_counts(seen)
                self.rarity[j] = _rarity(counts, counts.max() / max((counts == 1).sum() / 2, 1))
            else:
                self.rarity[j] = _rarity(np.sum(seen != 0), np.sum(seen == 0))
                self.fences[j] = _fence(-seen), _fence(seen)

    def standard(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            units = np.clip((values - self.centre) / self.unit, -1e300, 1e300)
        cells = np.where(self.is_categorical, values, compress(units))
        cells[:, self.is_constant] = UNSEEN * np.sign(abs(cells[:, self.is_constant]))
        cells[:, self.is_empty] = np.nan
        return cells

    def surprise(self, values: np.ndarray) -> np.ndarray:
        """WEIGHT × e² / (e + ½) for each cell, where e = max(ratio − 1, 0).

        A number's ratio is its distance from the median over that of its side's fence. A level's is
        its rarity, and so at least is that of any departure from a nearly constant number.
        """
        ratios = self.standard(values)
        for j, column in enumerate(ratios.T):
            if self.by_equality[j]:
                column[:] = look_up(self.rarity[j], column)
            else:
                units, (low, high) = expand(column), self.fences[j]
                ratio = compress(np.maximum(units / high, -units / low), LINEAR / LEAST_FENCE)
                column[:] = np.maximum(ratio, self.rarity[j] * (units != 0))
        beyond = np.fmax(ratios - 1, 0)
        return WEIGHT * beyond**2 / (beyond + 0.5)

    def by_remoteness(self, values: np.ndarray) -> np.ndarray:
        """Row numbers, from the most central row to the most remote.

        The order rests on the rows' values: not on the order of rows or columns, the units or the
        names of levels.
        """
        cells = self.standard(values).T
        for j in np.flatnonzero(self.by_equality):
            cells[j] = -np.log(look_up(level_counts(cells[j]), cells[j]) / len(values))
        cells[np.isnan(cells)] = np.pi / 4  # a gap is as remote as a usual cell
        widest = sorted(cells[~self.is_empty], key=lambda column: -abs(column).mean().round(9))
        # The slight slant sets unlike rows apart.
        parts = (abs(x) + 1e-3 * np.sin(place**1.5) * x for place, x in enumerate(widest, 1))
        return np.argsort(sum(parts, np.zeros(len(values))))


def _rarity(count: np.ndarray, commonest: np.ndarray) -> np.ndarray:
    """1 + log(commonest / (RARE × count²)). A rare level repeats, while a mistake seldom does."""
    return 1 + np.log(np.maximum(commonest / np.maximum(count, 0.5) ** 2 / RARE, 1 / np.e))


def _fence(cells: np.ndarray) -> float:
    """FENCE deviations of the normal law with the upper side's quartile, or where its tail ends.

    So a long tail or a common value is no surprise, while a repeated mistake stays outside.
    """
    side, rows = np.sort(cells[cells >= 0]), len(cells)
    # Never one of the two largest values: either may be a mistake.
    quartile = lower_quantile(expand(side), min(1 - 2 / max(len(side), 4), 0.75))
    first = max(float(compress(FENCE * quartile / ndtri(0.875))), LEAST_FENCE)
    if len(side) > (common := max(int(COMMON * rows), FEW)):
        first = max(first, side[-common - 1])
    posts = np.append(first, side[side > first])
    ahead = posts.searchsorted(posts * STRIDE, "right") - np.arange(len(posts)) - 1
    end = posts[np.argmax(ahead <= max(2, HARDLY * len(side)))]
    return (1 + (FEW / max(rows, 1)) ** 2) * expand(end)
