"""Common units for unlike columns, which no single wild value can stretch."""

import numpy as np

from irvis.beyond.detectors.tuned import BEND, REACH
from irvis.encoding import UNSEEN

NORMAL_MAD = 1.4826  # a normal column's standard deviation, in median deviations


def lower_quantile(values: np.ndarray, share: float) -> float:
    """A quantile that is one of the values, so that a wild neighbour cannot leak into it."""
    place = int(share * (len(values) - 1))
    return float(np.partition(values, place)[place]) if len(values) else 0.0


def observed(column: np.ndarray) -> np.ndarray:
    return column[~np.isnan(column)]


def bent(units: np.ndarray | float, bend: float) -> np.ndarray:
    """Unchanged near 0, and growing only logarithmically beyond `bend`."""
    return bend * np.arcsinh(units / bend)


def unbent(cells: np.ndarray) -> np.ndarray:
    """Standard units without their bend, so that ratios are those of the original values."""
    return BEND * np.sinh(cells / BEND)


def centre_and_step(column: np.ndarray) -> tuple[float, float]:
    """The median, and the median distance to it of the values that differ from it.

    Leaving out the ties gives a step to a column that is mostly zeros. It is 0 only for a
    constant or empty column.
    """
    seen = observed(column)
    centre = lower_quantile(seen, 0.5)
    apart = np.abs(seen - centre)
    return centre, lower_quantile(apart[apart > 0], 0.5)


class Standardiser:
    """Measured columns in standard units; the others as level codes.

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
        for j in np.flatnonzero(~self.by_equality):
            seen = np.sort(observed(values[:, j]))  # so that the rows' order changes no last bit
            # The one furthest value is held to the next, or it could hide that one.
            next_furthest = np.partition(np.abs(seen - self.centre[j]), -2)[-2]
            reach = np.clip(next_furthest, step[j], REACH * step[j])
            held = np.clip(seen - self.centre[j], -reach, reach) / step[j]
            self.unit[j] = step[j] * np.sqrt(NORMAL_MAD * held.std())

    def __call__(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            units = np.clip((values - self.centre) / self.unit, -1e300, 1e300)
        cells = np.where(self.is_categorical, values, bent(units, BEND))
        cells[:, self.is_constant] = UNSEEN * np.sign(np.abs(cells[:, self.is_constant]))
        cells[:, self.is_empty] = np.nan
        return cells


def level_counts(codes: np.ndarray) -> np.ndarray:
    """Rows per level, with a last entry of 0 that the code of an unseen level points at."""
    return np.append(np.bincount(observed(codes).astype(int)), 0)


def look_up(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """`table[code]` for each cell, and NaN for a gap."""
    gaps = np.isnan(codes)
    return np.where(gaps, np.nan, table[np.where(gaps, 0, codes).astype(int)])


def by_remoteness(cells: np.ndarray, by_equality: np.ndarray) -> np.ndarray:
    """Row numbers, from the most central row to the most remote.

    The order rests on the rows' values: not on the order of rows or columns, the units or the
    names of levels.
    """

    def signed(j: int) -> np.ndarray:
        column = cells[:, j]
        if by_equality[j]:
            column = -np.log(look_up(level_counts(column), column) / len(column))
        return np.where(np.isnan(column), np.pi / 4, column)  # a gap is as remote as a usual cell

    remoteness = np.zeros(len(cells))
    used = np.flatnonzero(~np.isnan(cells).all(axis=0)).tolist()
    for place, j in enumerate(sorted(used, key=lambda j: -np.abs(signed(j)).mean().round(9)), 1):
        column = signed(j)
        # The slight slant sets unlike rows apart.
        remoteness += np.abs(column) + 1e-3 * np.sin(place**1.5) * column
    return np.argsort(remoteness)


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
    return float(2 * seen.mean() + np.median(seen)) / 3 if len(seen) else 0.0


def spread(scores: np.ndarray) -> float:
    """From the median score to the ninth decile."""
    return lower_quantile(scores, 0.9) - lower_quantile(scores, 0.5)
