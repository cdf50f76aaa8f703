"""Each column by itself: its bins and forms, and the cells that stand apart from it."""

from collections.abc import Collection

import numpy as np
from pandas.util import hash_array

from irvis.beyond.detectors.predictors import GAP
from irvis.beyond.detectors.robust_units import (
    centre_and_step,
    evenly,
    look_up,
    lower_quantile,
    observed,
)
from irvis.beyond.detectors.spelling import Speller

SAMPLE_ROWS = 4096  # that teach a column's models
MOST_LEVELS = 255  # that are told apart as targets; the rarer ones count as one
INDICATORS = 12  # levels that a line may use
FEW = 10  # cells that are too few to make a pattern
MISTAKES = 0.1  # the share of a column, on either side, that may be mistakes
LOOSE = 0.15  # the ratios of a column that varies by less are stretched, as if it varied by this
VALLEY = np.log(2)  # the least width of a valley
# How much emptier than what lies beyond it a valley must be, for those cells to say nothing of
# their rows, and to teach nothing about their column.
SILENT, WILD = 2, 5


def beyond_valley(logs: np.ndarray, thinner: int) -> np.ndarray:
    """Which of some signed logarithms of ratios are no part of a tail, since a tail thins out.

    On each side the cut c maximises #{s ≥ c} − thinner × #{c − width ≤ s < c}, if that is positive.
    """
    found, at = np.zeros(len(logs), bool), np.arange(len(logs))
    width = max(VALLEY, lower_quantile(abs(logs), 0.5))
    for side in logs, -logs:
        top = np.sort(side)
        beyond = len(top) - at
        surplus = beyond - thinner * (at - top.searchsorted(top - width))
        surplus[beyond > len(top) * MISTAKES] = 0
        if surplus.max(initial=0):
            found |= side >= top[surplus.argmax()]
    return found


class Scale:
    """A column by itself: its bins, and its forms as a term of a line.

    A number's forms are 0, standardised, and if it is never negative 1, standardised after
    arcsinh(x / knee). A category's are the indicators of its commonest levels. The code
    −2 − w stands for a new one that is spelt nearly as level w is.
    """

    def __init__(self, cells: np.ndarray, levels: Collection | None) -> None:
        known = np.sort(observed(cells))
        distinct, counts = np.unique(known, return_counts=True)
        self.unordered, self.varies = levels is not None, len(distinct) > 1
        self.salt = counts @ counts  # tells columns apart, wherever they stand
        if levels is not None:
            self.counts = np.bincount(known.astype(int), minlength=2 * len(levels) + 1)
            self.codes, self.coarseness = np.argsort(-self.counts, kind="stable"), 1.0
            self.ranks = np.argsort(self.codes).clip(0, min(len(counts), MOST_LEVELS))
            self.forms = range(min((counts > 3).sum(), INDICATORS))
            self.speller = Speller(levels, self.counts, self.codes[:MOST_LEVELS])
            meant = map(self.speller, self.speller.names, self.counts)
            self.meant = np.array([*meant, *range(len(levels))[::-1], -1])
            return
        self.edges = np.unique(np.quantile(known, np.arange(1, GAP) / GAP, method="lower"))
        self.coarseness = min(8 / (len(self.edges) + 1), 1)  # makes eighths of the bins
        # Nothing is expected outside these. A signed column, as of dates, has room to run on.
        self.ends = known[[0, -1]] + min(known[0], 0) * np.array([2, -2])
        self.mode = distinct[counts.argmax()]
        self.step = (abs(self.mode) or np.ptp(known) or 1) / 100
        if counts.max() < len(known) - 1:  # or else one cell would set its own precision
            self.step = lower_quantile(np.diff(distinct).repeat(counts[1:]), 0.5)
        shapes = [known]
        if self.varies and known[0] >= 0:
            # Ratios mean little among the smallest values, and within a few steps of zero.
            small = np.quantile(known[known > 0], 0.05) / (10 if known[0] else 1)
            self.knee = max(small, 4 * self.step)
            shapes.append(np.arcsinh(known / self.knee))
        self.forms = range(len(shapes))
        self.standards = [(x, unit or self.step) for x, unit in map(centre_and_step, shapes)]
        x, middle = evenly(known, SAMPLE_ROWS), self.standards[0][0]
        wild = x[self.apart(x, middle, SILENT)]
        self.tame = (
            wild[wild < middle].max(initial=-np.inf),
            wild[wild > middle].min(initial=np.inf),
        )

    def counted(self, cells: np.ndarray) -> np.ndarray:
        """Where one value fills most of a column, as no rain does, it counts for only half."""
        other = cells != self.mode
        return other | (np.cumsum(~other) <= other.sum()) | (other.sum() < FEW)

    def apart(self, cells: np.ndarray, expected: np.ndarray | float, thinner: int) -> np.ndarray:
        """Beyond a valley, by their ratios to what is expected; if signed, by their distances."""
        form, found = self.forms[-1], self.counted(cells)
        units = (self.form(cells, form) - self.form(expected, form))[found]
        logs = units * max(self.standards[1][1], LOOSE) if form else np.arcsinh(units)
        found[found] = beyond_valley(logs, thinner)
        return found

    def form(self, cells: np.ndarray | float, form: int) -> np.ndarray:
        middle, unit = self.standards[form]
        x = np.arcsinh(cells / self.knee) if form else cells
        return np.clip((x - middle) / unit, -1e30, 1e30)

    def back(self, y: np.ndarray, form: int) -> np.ndarray:
        middle, unit = self.standards[form]
        x = y * unit + middle
        return np.sinh(x.clip(-99, 99)) * self.knee if form else x

    def rank(self, cells: np.ndarray) -> np.ndarray:
        """0 for the commonest level. A gap ranks last, with the unseen levels."""
        return self.ranks[np.nan_to_num(cells, nan=-1).astype(int)]

    def silent(self, cells: np.ndarray) -> np.ndarray:
        """The cells that say nothing of their row: gaps, wild numbers, lone or misspelt levels."""
        if self.unordered:
            return ~(look_up(self.counts * (self.meant < 0), cells) > 1)
        return ~((self.tame[0] < cells) & (cells < self.tame[1]))

    def term(self, cells: np.ndarray, form: int) -> np.ndarray:
        x = self.rank(cells) == form if self.unordered else self.form(cells, form)
        return np.where(self.silent(cells), np.nan, x)

    def bins(self, cells: np.ndarray) -> np.ndarray:
        """Levels too rare for a bin of their own are gaps here: they have nothing in common."""
        places = self.rank(cells) if self.unordered else self.edges.searchsorted(cells)
        return np.where(self.silent(cells), GAP, places.clip(0, GAP)).astype(np.uint8)

    def hashed(self, cells: np.ndarray) -> np.ndarray:
        """A hash of each cell that does not depend on the unit."""
        x = self.rank(cells) if self.unordered else self.form(cells, 0) + 0.0
        return hash_array(np.where(np.isnan(cells), 1, x.astype("f4").view("i4")) + self.salt).view(
            "i8"
        )
