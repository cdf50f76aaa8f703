"""Put all columns in comparable units, which no single extreme value can stretch.

The exception is a column that is constant but for that value, since nothing else can set its unit.

`RobustUnits` does that for a table. The small functions after it work on a single column, and
serve all three detectors. The median of an even number of values is here the lower middle one.

The constants here and in the modules of `OutlierFactor` and `JointOutlierFactor` were chosen on the
data sets of docs/detectors.md. They are the same for every table.
"""

import numpy as np

from irvis.encoding import UNSEEN

# A value is extreme if it is more than this many steps (see `centre_and_step`) from the median.
# In a normal column, that is 5.4 standard deviations.
EXTREME_STEPS = 8
# Robust units grow about linearly up to this size, and logarithmically beyond. So a huge value
# outranks a large one without swamping every sum.
LINEAR_RANGE = 20
# A normal column's standard deviation is this many times its median absolute deviation.
STD_PER_MAD = 1.4826
LARGEST_SIZE = 1e300  # sizes are cut off here, so that none overflows to infinity


class RobustUnits:
    """The centre and unit of each column of a training table: a z-score that resists outliers.

    Parameters
    ----------
    values : ndarray of shape (n, m)
        The encoded training table, with NaN for a missing value.
    is_categorical : boolean ndarray of shape (m,)
        Which columns hold the codes of levels.

    Attributes
    ----------
    centre, unit : ndarray of shape (m,)
        Each column's median and unit. For a normal column, the unit is the standard deviation.
    is_categorical, is_constant, is_empty : boolean ndarray of shape (m,)
        Which columns hold levels, numbers that are all the same, and no values at all. An empty
        column of numbers also counts as constant.
    by_equality : boolean ndarray of shape (m,)
        The columns whose cells can only be equal or different. These are the categorical ones and
        the constant ones. Their `unit` is just 1.
    """

    def __init__(self, values: np.ndarray, is_categorical: np.ndarray) -> None:
        self.centre, step = np.array([centre_and_step(column) for column in values.T]).T
        self.is_categorical = is_categorical
        self.is_constant = (step == 0) & ~is_categorical
        self.is_empty = np.isnan(values).all(axis=0)
        self.by_equality = is_categorical | self.is_constant
        self.unit = np.ones(values.shape[1])
        for j in np.flatnonzero(~self.by_equality):
            self.unit[j] = _unit(values[:, j], self.centre[j], step[j])

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """Return encoded rows in robust units, as a new array of the same shape.

        A number becomes `compress((value − centre) / unit)`, and a level keeps its code. A constant
        column is read as having one level: its value becomes 0, and any other value UNSEEN. Every
        cell of a column that was empty in training becomes missing.
        """
        with np.errstate(over="ignore"):
            z_scores = np.clip((values - self.centre) / self.unit, -LARGEST_SIZE, LARGEST_SIZE)
        cells = np.where(self.is_categorical, values, compress(z_scores))
        constant_cells = cells[:, self.is_constant]
        differs = abs(constant_cells) > 0  # unlike `!= 0`, this is False for a missing value
        cells[:, self.is_constant] = np.where(differs, UNSEEN, constant_cells)
        cells[:, self.is_empty] = np.nan
        return cells


def _unit(column: np.ndarray, centre: float, step: float) -> float:
    """Return the geometric mean of a column's clipped standard deviation and a robust counterpart.

    The counterpart is STD_PER_MAD × step. In a 0/1 column with few ones, the standard deviation
    alone would make each 1 so large that it drowned the other columns, and the counterpart alone
    would ignore how rare a 1 is. The column must hold at least two different values.
    """
    deviations = np.sort(observed(column)) - centre  # sorted, so the rows' order changes no bit
    # Extreme values are clipped, or they would inflate the unit. The furthest value is also
    # clipped to the second furthest, though never to less than one step.
    second_furthest = np.partition(abs(deviations), -2)[-2]
    limit = np.clip(second_furthest, step, EXTREME_STEPS * step)
    std_in_steps = (deviations.clip(-limit, limit) / step).std()
    # This is sqrt(counterpart × standard deviation), with the step taken out of both factors.
    return step * np.sqrt(STD_PER_MAD * std_in_steps)


def compress(z_scores: np.ndarray | float, linear_range: float = LINEAR_RANGE) -> np.ndarray:
    """Return the values nearly unchanged near 0, and growing logarithmically beyond the range.

    >>> compress(np.array([-1.0, 20, 1e6])).round(1).tolist()
    [-1.0, 17.6, 230.3]
    """
    return linear_range * np.arcsinh(z_scores / linear_range)


def expand(cells: np.ndarray | float) -> np.ndarray:
    """Undo `compress` with its default range, which turns robust units back into z-scores."""
    return LINEAR_RANGE * np.sinh(cells / LINEAR_RANGE)


def observed(column: np.ndarray) -> np.ndarray:
    """Return the values that are not missing."""
    return column[~np.isnan(column)]


def lower_quantile(values: np.ndarray, share: float) -> float:
    """Return a quantile that is one of the values, or 0 if there are no values.

    It is not interpolated, so an extreme neighbour cannot leak into it.

    >>> float(lower_quantile(np.array([1, 2, 1e9, 1e9]), 0.5))
    2.0
    """
    if len(values) == 0:
        return 0.0
    return np.sort(values)[int(share * (len(values) - 1))]


def centre_and_step(column: np.ndarray) -> tuple[float, float]:
    """Return a column's lower median, and its step: the other values' median distance from it.

    The step is the median absolute deviation without the values that equal the median. So a
    column that is mostly zeros has a step too. It is 0 only for a constant or empty column.

    >>> centre, step = centre_and_step(np.array([0, 0, 0, 0, 2, 3, 50, np.nan]))
    >>> print(centre, step)
    0.0 3.0
    """
    known = observed(column)
    centre = lower_quantile(known, 0.5)
    distances = abs(known - centre)
    return centre, lower_quantile(distances[distances > 0], 0.5)


def level_counts(codes: np.ndarray) -> np.ndarray:
    """Return how often each level's code occurs, followed by a 0 for the unseen levels.

    The code of an unseen level is −1, so `look_up` finds that last entry for it.
    """
    return np.append(np.bincount(observed(codes).astype(int)), 0)


def look_up(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return `table[code]` for each code, and NaN for a missing one. The codes are floats.

    UNSEEN, which is −1, gets the table's last entry.

    >>> counts = level_counts(np.array([0.0, 0, 0, 1]))
    >>> look_up(counts, np.array([0, 1, UNSEEN, np.nan])).tolist()
    [3.0, 1.0, 0.0, nan]
    """
    positions = np.nan_to_num(codes).astype(int)
    return np.where(np.isnan(codes), np.nan, table[positions])


def evenly_spaced(order: np.ndarray, size: int) -> np.ndarray:
    """Return up to `size` evenly spaced entries of `order`: a stratified sample without a seed.

    >>> evenly_spaced(np.arange(100), 4).tolist()
    [12, 37, 62, 87]
    """
    size = min(size, len(order))
    middles = (np.arange(size) + 0.5) * len(order) / size
    return order[middles.astype(int)]
