"""The surprise of a cell: an addition to the score for a value far outside its own column.

A sum over many columns hardly notices one extreme cell, so `OutlierFactor` and `JointOutlierFactor`
add this to each cell's contribution. It is 0 for nearly every cell. The steps are:

1. Learn what each column allows. Numbers get a fence on each side of their median, and levels get
   a rarity.
2. Give each cell a ratio, which exceeds 1 only if the cell is beyond a fence or very rare.
3. Turn the excess e = max(ratio − 1, 0) into the surprise, WEIGHT × e² / (e + SOFT_START).
"""

import numpy as np
from scipy.special import ndtri

from irvis.beyond.detectors.robust_units import (
    LINEAR_RANGE,
    compress,
    expand,
    level_counts,
    look_up,
    lower_quantile,
    observed,
)

# In spreads of the score (`contributions.spread_of`). With this weight, a ratio of a little over 2
# is enough to reach the automatic threshold of a small table.
WEIGHT = 6.0
# The surprise grows quadratically below this excess, so a cell just past a fence gets almost none.
SOFT_START = 0.5

# Fences. Nearer ones would find smaller mistakes, but flag more clean rows.
NORMAL_FENCE = 3.4  # where a fence starts in a normal column, in standard deviations
MIN_FENCE = 3.0  # and the nearest that it may be in any column, in robust units
COMMON_SHARE = 0.1  # more than this share of a column, however far out, is no mistake
FEW_VALUES = 6  # too few to judge by: a column with only this many has its fences twice as far out
# A tail goes on from a value while, up to TAIL_STRIDE times as far out, there are more other
# values than both of the next two limits allow.
TAIL_STRIDE = 1.75
STRAGGLERS = 2
STRAGGLER_SHARE = 0.001  # of the values on that side of the median

# The fence is scaled from the upper quartile of one side of a column. In a normal column, that is
# the 87.5th percentile of the whole.
SIDE_QUARTILE = 0.75
NORMAL_SIDE_QUARTILE = ndtri(0.875)  # ndtri is the quantile function of the standard normal

# Rarity
RARE_FACTOR = 20  # a level seen once surprises if the commonest is over this many times as frequent
UNSEEN_COUNT = 0.5  # an unseen level counts as half a row, so it is rarer than any that was seen


class Surprise:
    """What the columns of a training table allow. Call it to get the surprise of any cells.

    Parameters
    ----------
    cells : ndarray of shape (n, m)
        The training table in robust units.
    by_equality : boolean ndarray of shape (m,)
        Which columns hold the codes of levels.
    """

    def __init__(self, cells: np.ndarray, by_equality: np.ndarray) -> None:
        self.columns: list[LevelRarity | NumberFences] = []
        for column, has_levels in zip(cells.T, by_equality, strict=True):
            known = observed(column)
            self.columns.append(LevelRarity(known) if has_levels else NumberFences(known))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """Return the surprise of each cell of rows in robust units. It is 0 for a missing one."""
        ratios = np.empty_like(cells)
        for j, column in enumerate(self.columns):
            ratios[:, j] = column.ratios(cells[:, j])
        excess = np.fmax(ratios - 1, 0)  # fmax turns NaN into 0
        return WEIGHT * excess**2 / (excess + SOFT_START)


class LevelRarity:
    """How rare each level of a categorical column is, learnt from its known codes."""

    def __init__(self, codes: np.ndarray) -> None:
        counts = level_counts(codes)
        # Where many levels occur only once, as names of towns do, one more such level says little.
        n_lone_levels = (counts == 1).sum()
        discount = max(n_lone_levels / 2, 1)
        self.rarity = _rarity(counts, counts.max() / discount)

    def ratios(self, codes: np.ndarray) -> np.ndarray:
        """Return the rarity of each cell's level, and NaN for a missing cell."""
        return look_up(self.rarity, codes)


class NumberFences:
    """The two fences of a column of numbers, learnt from its known cells in robust units."""

    def __init__(self, cells: np.ndarray) -> None:
        self.fence_below = _upper_fence(-cells)
        self.fence_above = _upper_fence(cells)
        # In a nearly constant column, any departure from the median (0) is like a rare level.
        self.departure_rarity = _rarity(np.sum(cells != 0), np.sum(cells == 0))

    def ratios(self, cells: np.ndarray) -> np.ndarray:
        """Return each cell's distance from the median, divided by that of the fence on its side.

        Large ratios are compressed. A cell that is not the median gets at least the rarity of such
        a departure, and a missing cell gets NaN.
        """
        z_scores = expand(cells)
        ratios = np.maximum(z_scores / self.fence_above, -z_scores / self.fence_below)
        ratios = compress(ratios, LINEAR_RANGE / MIN_FENCE)
        rarities = np.where(z_scores == 0, 0, self.departure_rarity)
        return np.maximum(ratios, rarities)


def _rarity(count: np.ndarray, commonest_count: np.ndarray) -> np.ndarray:
    """Return 1 + log(commonest_count / (RARE_FACTOR × count²)), but at least 0.

    The count is squared because a true but rare level repeats, while a mistake seldom does.
    """
    times_rarer = commonest_count / np.maximum(count, UNSEEN_COUNT) ** 2 / RARE_FACTOR
    return 1 + np.log(np.maximum(times_rarer, 1 / np.e))


def _upper_fence(cells: np.ndarray) -> float:
    """Return the z-score above which a value surprises, from a column's known cells.

    The cells are in robust units, so their median is 0. The fence starts where a normal column
    would have it, and moves out past common values and along the tail. So neither of those is a
    surprise, while a repeated mistake such as 999 stays outside.
    """
    side = np.sort(cells[cells >= 0])
    fence = max(_normal_fence(side), MIN_FENCE)

    max_outside = max(int(COMMON_SHARE * len(cells)), FEW_VALUES)
    if len(side) > max_outside:
        fence = max(fence, side[-max_outside - 1])
    fence = _end_of_tail(side, fence)

    small_sample_factor = 1 + (FEW_VALUES / max(len(cells), 1)) ** 2
    return float(small_sample_factor * expand(fence))


def _normal_fence(side: np.ndarray) -> float:
    """Return NORMAL_FENCE standard deviations of a normal column with this side's upper quartile.

    `side` holds the cells from the median up. It and the result are in robust units.
    """
    # On a short side, a lower quantile is used (down to the median). That avoids the two largest
    # values, since either may be a mistake.
    below_two_largest = 1 - 2 / max(len(side), 4)
    quartile = lower_quantile(expand(side), min(below_two_largest, SIDE_QUARTILE))
    return float(compress(NORMAL_FENCE * quartile / NORMAL_SIDE_QUARTILE))


def _end_of_tail(side: np.ndarray, start: float) -> float:
    """Walk out from `start` along the sorted `side`, and return where hardly any value is close.

    Here the walk stops at 6, since only 7 and 8 follow closely. The four 99s stay outside.

    >>> float(_end_of_tail(np.array([0.0, 1, 4, 5, 5, 6, 7, 8, 99, 99, 99, 99]), start=3))
    6.0
    """
    stops = np.append(start, side[side > start])
    last_in_reach = stops.searchsorted(stops * TAIL_STRIDE, "right") - 1
    n_close_ahead = last_in_reach - np.arange(len(stops))
    is_end = n_close_ahead <= max(STRAGGLERS, STRAGGLER_SHARE * len(side))
    return stops[is_end][0]  # there is always one, since nothing lies ahead of the last stop
