"""A column of numbers by itself: its bins, its precision, its transforms and its wild values."""

from dataclasses import dataclass

import numpy as np

from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.related_columns import N_QUANTILE_GROUPS
from irvis.beyond.detectors.cells.rows import MAX_TRAINING_ROWS, N_BINS
from irvis.beyond.detectors.cells.valleys import is_beyond_valley
from irvis.beyond.detectors.robust_units import (
    centre_and_step,
    evenly_spaced,
    lower_quantile,
    observed,
)

# A value beyond a valley of this depth (see `valleys`) is wild, and is not used to predict the
# other cells of its row. A shallow valley will do, since the rest of the row can stand in.
WILD_VALLEY_DEPTH = 2
# If the robust spread of a column's logarithm is below this, its ratios are stretched as if the
# spread were this. Otherwise even its grossest mistakes would lie within a doubling, and so behind
# no valley.
MIN_LOG_SPREAD = 0.15
# Fewer values than this, beside a column's commonest value, are too few to make a pattern.
MIN_PATTERN_SIZE = 10

# A column with negative values may run on past its training values. Dates make such a column, since
# they are counted from their median. It gets this many times its lowest value's distance from zero
# as room on each side.
ROOM_TO_RUN_ON = 2
# A column that shows no precision of its own is taken to be precise to one part in this many.
DEFAULT_PRECISION = 100

# The knee is where the arcsinh turns from linear to logarithmic. Ratios mean little below it.
KNEE_QUANTILE = 0.05  # it lies at this quantile of the positive values,
KNEE_DIVISOR = 10  # or this many times lower if the column holds no zero,
MIN_KNEE_STEPS = 4  # but at least this many rounding steps above zero

# These two limits keep absurd values from overflowing in squares and in sinh.
MAX_STANDARD_UNITS = 1e30
MAX_ARCSINH = 99


@dataclass(frozen=True)
class Transform:
    """The standardisation (x − centre) / unit, of x itself or, given a knee, of arcsinh(x / knee).

    The arcsinh is like a logarithm for values far above the knee, and is also defined at zero.
    """

    centre: float
    unit: float
    knee: float | None = None

    def forward(self, values: np.ndarray | float) -> np.ndarray:
        """Return the values in standard units."""
        if self.knee is not None:
            values = np.arcsinh(values / self.knee)
        standard = (values - self.centre) / self.unit
        return np.clip(standard, -MAX_STANDARD_UNITS, MAX_STANDARD_UNITS)

    def inverse(self, standard: np.ndarray) -> np.ndarray:
        """Return the values, in the column's own unit, that `forward` maps to `standard`."""
        values = standard * self.unit + self.centre
        if self.knee is None:
            return values
        return np.sinh(values.clip(-MAX_ARCSINH, MAX_ARCSINH)) * self.knee


class NumberProfile(Profile):
    """A column of numbers by itself.

    Parameters
    ----------
    values : ndarray of shape (n_rows,)
        The training column, with NaN for a missing value. At least one value is known.

    Attributes
    ----------
    bounds : ndarray of shape (2,)
        The lowest and the highest value that may be predicted for the column.
    mode : float
        The commonest value.
    rounding_step : float
        The precision of the values, such as 1 for counts.
    linear : Transform
        The plain standardisation.
    logarithmic : Transform or None
        The standardised arcsinh. Only a column that varies and is never negative has one.
    transforms : list of Transform
        Those of the two that exist. Each gives one regression term.
    ratio_transform : Transform
        The logarithmic transform if there is one, and otherwise the linear one.
    """

    def __init__(self, values: np.ndarray) -> None:
        known = np.sort(observed(values))
        distinct, counts = np.unique(known, return_counts=True)
        super().__init__(counts)
        self.mode = distinct[counts.argmax()]
        self.rounding_step = _rounding_step(distinct, counts)
        room = ROOM_TO_RUN_ON * max(-known[0], 0)
        self.bounds = np.array([known[0] - room, known[-1] + room])

        # The bins hold about equally many values. Ties can leave fewer than N_BINS of them.
        quantiles = np.quantile(known, np.arange(1, N_BINS) / N_BINS, method="lower")
        self._bin_edges = np.unique(quantiles)
        self.groups_per_bin = min(N_QUANTILE_GROUPS / (len(self._bin_edges) + 1), 1)

        self.linear = self._fit_transform(known)
        self.transforms = [self.linear]
        self.logarithmic: Transform | None = None
        if self.varies and known[0] >= 0:
            self.logarithmic = self._fit_transform(known, _knee(known, self.rounding_step))
            self.transforms.append(self.logarithmic)
        self.ratio_transform = self.logarithmic or self.linear
        self.n_terms = len(self.transforms)

        sample = evenly_spaced(known, MAX_TRAINING_ROWS)
        median = self.linear.centre
        wild = sample[self.stands_apart(sample, median, WILD_VALLEY_DEPTH)]
        self._wild_up_to = wild[wild < median].max(initial=-np.inf)
        self._wild_from = wild[wild > median].min(initial=np.inf)

    def is_uninformative(self, values: np.ndarray) -> np.ndarray:
        """Return which values are missing, or are as far out as a wild training value."""
        return np.isnan(values) | (values <= self._wild_up_to) | (values >= self._wild_from)

    def stands_apart(
        self, values: np.ndarray, expected: np.ndarray | float, depth: int
    ) -> np.ndarray:
        """Return which of some known values lie beyond a valley of the given depth.

        The values are compared by their ratios to what is expected. A column without a logarithmic
        transform has no meaningful ratios, so the arcsinh of the differences stands in for them.
        """
        transform = self.ratio_transform
        departures = transform.forward(values) - transform.forward(expected)
        if self.logarithmic is None:
            log_ratios = np.arcsinh(departures)
        else:  # multiplying by the unit turns standard units back into logarithms
            log_ratios = departures * max(self.logarithmic.unit, MIN_LOG_SPREAD)
        is_kept = self.thin_out_mode(values)
        is_apart = np.zeros(len(values), bool)
        is_apart[is_kept] = is_beyond_valley(log_ratios[is_kept], depth)
        return is_apart

    def thin_out_mode(self, values: np.ndarray) -> np.ndarray:
        """Return a mask of the values to keep, so that the mode makes up at most half of them.

        Otherwise, in a column of rainfall, the many dry days would make all rain look like a
        mistake. But if too few values differ from the mode to make a pattern, all are kept.
        """
        is_mode = values == self.mode
        n_others = np.count_nonzero(~is_mode)
        if n_others < MIN_PATTERN_SIZE:
            return np.ones(len(values), bool)
        modes_so_far = np.cumsum(is_mode)
        return ~is_mode | (modes_so_far <= n_others)

    def _fit_transform(self, known: np.ndarray, knee: float | None = None) -> Transform:
        """Return the transform whose centre is the median, and whose unit is a robust spread."""
        shaped = known if knee is None else np.arcsinh(known / knee)
        median, spread = centre_and_step(shaped)
        return Transform(median, spread if spread > 0 else self.rounding_step, knee)

    def _positions(self, values: np.ndarray) -> np.ndarray:
        return self._bin_edges.searchsorted(values)

    def _term(self, values: np.ndarray, index: int) -> np.ndarray:
        return self.transforms[index].forward(values)

    def _unit_free(self, values: np.ndarray) -> np.ndarray:
        return self.linear.forward(values) + 0.0  # adding 0 turns −0.0 into 0.0, so they hash alike


def _rounding_step(distinct: np.ndarray, counts: np.ndarray) -> float:
    """Return the median, over the cells, of the distance down to the next distinct value.

    `distinct` holds a column's values in ascending order, and `counts` how often each occurs.

    >>> float(_rounding_step(np.array([10.0, 15.0, 20.0, 90.0]), np.array([4, 3, 2, 1])))
    5.0
    """
    n_others = counts.sum() - counts.max()
    if n_others > 1:
        return lower_quantile(np.diff(distinct).repeat(counts[1:]), 0.5)
    # A single cell that differs from all the rest must not set the precision that it is judged by.
    mode = distinct[counts.argmax()]
    magnitude = abs(mode) if mode != 0 else np.ptp(distinct)
    if magnitude == 0:
        magnitude = 1
    return magnitude / DEFAULT_PRECISION


def _knee(known: np.ndarray, rounding_step: float) -> float:
    """Return the knee of the arcsinh, for values that are not negative and not all zero."""
    knee = np.quantile(known[known > 0], KNEE_QUANTILE)
    if known.min() > 0:
        knee /= KNEE_DIVISOR
    return max(knee, MIN_KNEE_STEPS * rounding_step)
