"""What one column should hold given the others, and how improbable a departure from that is."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import ndtri

from irvis.beyond.detectors.predictors import GAP, Forest, Line, Rows
from irvis.beyond.detectors.scales import (
    centre_and_step,
    level_counts,
    look_up,
    lower_quantile,
    observed,
)

PAIRS = 24  # trees that predict a cell; half as many predict the size of its error
LEAF, SIZE_LEAF = 3, 10  # rows in their leaves, about
PARTNERS = 12  # columns that a forest may use; the line chooses among twice as many
MOST_LEVELS = 255  # that are told apart as targets; the rarer ones count as one
CLASSES = 16  # of a column, at most, in the search for its partners
EVIDENT = 3  # standard deviations by which a partner's χ² exceeds chance
SHRINK = 0.15  # the share of its column's mean error that every cell is allowed
SLACK = 0.1  # the share of its overall frequency that a level is allowed in any row
TAIL = 0.05  # the share of each side to which a Pareto tail is fitted
NUMBER_TAIL, LEVEL_TAIL = (1.0, 0.17), (0.3, 0.3)  # the least width and slope of a tail
LEAP = 3  # the ratio between one error and the next that sets the larger ones apart
FEW = 10  # cells that are too few to make a pattern
MATERIAL = 0.4  # the rise in oddness, a factor of 1.5, that counts as a reason
SLIPS = 3  # so many wild cells of a column are tamed; more are left out
TWINS = 0.85  # the rank correlation above which two columns may go wrong together


class Scale:
    """A column by itself: its bins, and its forms as a term of a line.

    A number's forms are 0, standardised, and if it is never negative 1, standardised after
    arcsinh(x / knee). A category's are the indicators of its commonest levels.
    """

    def __init__(self, cells: np.ndarray, unordered: bool) -> None:
        known = np.sort(observed(cells))
        distinct, counts = np.unique(known, return_counts=True)
        self.unordered, self.varies = unordered, len(distinct) > 1
        if unordered:
            self.counts, self.coarseness = level_counts(known), 1.0
            self.codes = np.argsort(-self.counts, kind="stable")
            self.ranks = np.minimum(np.argsort(self.codes), MOST_LEVELS)
            self.forms = range(min((counts > LEAF).sum(), PARTNERS))
            return
        self.edges = np.unique(np.quantile(known, np.arange(1, GAP) / GAP, method="lower"))
        self.coarseness = min(8 / (len(self.edges) + 1), 1)  # makes eighths of the bins
        self.ends, self.mode = known[[0, -1]], distinct[counts.argmax()]
        self.step = (abs(self.mode) or np.ptp(known) or 1) / 100
        if counts.max() < len(known) - 1:  # or else one cell would set its own precision
            self.step = lower_quantile(np.diff(distinct), 0.5)
        shapes = [known]
        if self.varies and known[0] >= 0:
            self.knee = np.quantile(known[known > 0], TAIL) / (10 if known[0] else 1)
            shapes.append(np.arcsinh(known / self.knee))
        self.forms = range(len(shapes))
        self.standards = [(x, unit or self.step) for x, unit in map(centre_and_step, shapes)]

    def form(self, cells: np.ndarray, form: int) -> np.ndarray:
        if self.unordered:
            return np.where(self.silent(cells), np.nan, self.rank(cells) == form)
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
        """The cells that say nothing of their row: gaps, and levels that no other row has."""
        return ~(look_up(self.counts, cells) > 1) if self.unordered else np.isnan(cells)

    def bins(self, cells: np.ndarray) -> np.ndarray:
        places = self.rank(cells) if self.unordered else self.edges.searchsorted(cells)
        return np.where(self.silent(cells), GAP, places.clip(0, GAP - 1)).astype(np.uint8)

    def digits(self, cells: np.ndarray) -> np.ndarray:
        """The cells as integers that do not depend on the unit."""
        x = self.rank(cells) if self.unordered else self.form(cells, 0) + 0.0
        return np.where(np.isnan(cells), 1, x.astype(np.float32).view(np.int32))


def _tamed(x: np.ndarray) -> np.ndarray:
    """x with its few most extreme values on each side moved in to the next."""
    count = min(SLIPS, len(x) // FEW)
    return x.clip(*np.sort(x)[[count, -1 - count]])


def _top(x: np.ndarray) -> np.ndarray:
    """The largest values, in rising order."""
    return np.sort(x)[int(len(x) * (1 - TAIL)) :]


def _after_a_leap(sizes: np.ndarray) -> np.ndarray:
    """Which sizes are so large that they stand apart from the rest."""
    top = _top(sizes)
    return sizes > top[np.append(top[1:] > LEAP * top[:-1], True).argmax()]


class Tail:
    """−log 2P(S ≥ s): counted in the bulk, and beyond it exponential, so Pareto in exp(s)."""

    def __init__(self, sample: np.ndarray, width: float, least: float) -> None:
        shares = np.linspace(0.5, TAIL, 10)
        knots = np.quantile(sample, 1 - shares).clip(width * np.log1p(-ndtri(shares)))
        knots += 1e-6 * np.arange(1, 11)
        # Hill's estimate, censored so that a wild cell cannot make the tail heavy for itself.
        top = _top(sample)
        excess = (top - max(top[0], 0)).clip(0)
        total = np.minimum(excess, excess[-2:][0]).sum() + FEW * 1.5 * least
        slope = max(total / (len(top) - 1 + FEW), least)
        self.knots = np.append(knots, knots[-1] + 1e4 * slope)
        self.scores = np.append(-np.log(2 * shares), 1e4 - np.log(2 * TAIL))

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(s, self.knots, self.scores)


class Conditional(ABC):
    """The model of column j, learnt from rows that have that cell."""

    inputs: np.ndarray  # the columns that it uses

    def __init__(self, j: int, scales: list[Scale]) -> None:
        self.j, self.scale, self.scales = j, scales[j], scales
        self.others = np.arange(len(scales)) != j

    @abstractmethod
    def oddness(self, rows: Rows) -> np.ndarray:
        """How far the cell is from what its row leads one to expect, as the log of a ratio."""

    def related(self, classes: np.ndarray, bins: np.ndarray) -> np.ndarray:
        """Pearson's χ² of the classes against each column's levels or eighths, as a deviate."""
        groups = np.where(bins == GAP, GAP, bins * [s.coarseness for s in self.scales]).astype(int)
        shape = GAP + 1, CLASSES, len(self.others)
        places = (groups * CLASSES + classes[:, None]) * shape[2] + np.arange(shape[2])
        table = np.bincount(places.ravel(), minlength=np.prod(shape)).reshape(shape)[:GAP]
        across, down = table.sum(1), table.sum(0)
        chance = across[:, None] * down / down.sum(0).clip(1)
        chi2 = ((table - chance) ** 2 / chance.clip(1e-9)).sum((0, 1))
        free = (((across > 0).sum(0) - 1) * ((down > 0).sum(0) - 1)).clip(1)
        deviates = (np.cbrt(chi2 / free) - 1) * np.sqrt(4.5 * free)  # Wilson and Hilferty's
        return np.where(self.others, deviates, -np.inf)

    def grounds(self, rows: Rows) -> list[np.ndarray]:
        """For each row, up to three columns that make its cell odder than it is by itself.

        A column's weight is the oddness lost by hiding it plus that gained by showing it alone.
        """

        def odd(hidden: np.ndarray) -> np.ndarray:
            return abs(self.oddness(rows.without(hidden)))

        gain = abs(self.oddness(rows)) - odd(self.others)
        each = self.inputs[:, None] == np.arange(len(self.scales))
        weights = np.reshape([gain + odd(self.others & ~k) - odd(k) for k in each], (-1, len(gain)))
        weights[:, gain < MATERIAL] = 0
        return [self.inputs[_best(w, 3, w.max(initial=MATERIAL) / 2)] for w in weights.T]


def _best(deviates: np.ndarray, count: int = PARTNERS, least: float = EVIDENT) -> np.ndarray:
    return np.argsort(-deviates, kind="stable")[: min(count, (deviates > least).sum())]


class Numbers(Conditional):
    """y = line + forest + error, where a second forest predicts the size of the error."""

    def __init__(self, j: int, scales: list[Scale], rows: Rows) -> None:
        super().__init__(j, scales)
        x, scale = rows.cells[:, j], self.scale
        deviates = self.related(np.sort(x).searchsorted(x) * 8 // len(x), rows.bins)
        offered = [(k, f) for k in _best(deviates, 2 * PARTNERS, -np.inf) for f in scales[k].forms]
        terms = np.reshape([scales[k].form(rows.cells[:, k], f) for k, f in offered], (-1, len(x)))
        fits = []
        for form in scale.forms:  # the likelier wins; the grain is the form's Jacobian
            y = scale.form(x, form)
            grain = scale.form(x + scale.step, form) - y + 1e-12
            line = Line(terms.T, y, rows.keys, np.median(grain) / 2)
            fits.append((line.loss - np.log(grain).mean(), form, line, y))
        _, self.form, self.line, y = min(fits)
        self.terms = [offered[k] for k in self.line.chosen]
        self.ends = scale.form(scale.ends, self.form)

        rest = y - self._linear(rows)[0]
        partners = _best(deviates)
        self.inputs = np.union1d(partners, [k for k, _ in self.terms]).astype(int)
        sound = np.ones(len(x), bool)
        for _ in range(2):  # again without the wild cells, if they are too many to tame
            self.means = Forest(rows[sound], partners, _tamed(rest[sound]), PAIRS, LEAF)
            errors = abs(rest - self.means(rows)[:, 0])
            wild = _after_a_leap(np.minimum(errors, abs(rest)) + self.line.noise)
            if wild.sum() <= SLIPS:
                break
            sound = ~wild
        errors = _tamed(errors[sound])
        self.sizes = Forest(
            rows[sound], partners, errors + SHRINK * errors.mean(), PAIRS // 2, SIZE_LEAF
        )

        # Where one value fills most of a column, as no rain does, it must not set the tails.
        other = x != scale.mode
        if FEW <= other.sum() < len(x) / 2:
            sound = other | (np.cumsum(~other) <= other.sum())
        odd = self.oddness(rows[sound])
        self.tails = {side: Tail(side * odd, *NUMBER_TAIL) for side in (-1, 1)}

    def _linear(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        terms = [self.scales[k].form(rows.cells[:, k], form) for k, form in self.terms]
        guess, doubt = self.line(terms, rows.keys)
        return guess.clip(*self.ends), doubt

    def _expect(self, rows: Rows) -> tuple[np.ndarray, list[tuple[int, np.ndarray, np.ndarray]]]:
        """The expected value; and below and above it, a form and the centre and error in it.

        A shortfall is measured as a ratio where that is possible, and an excess as a difference.
        """
        (guess, doubt), scale = self._linear(rows), self.scale
        centre = np.clip(guess + self.means(rows)[:, 0], *self.ends)
        expected = scale.back(centre, self.form)
        grain = scale.form(expected + scale.step / 2, self.form) - centre
        size = np.sqrt(self.sizes(rows)[:, 0] ** 2 + doubt + grain**2)
        sides = []
        for side, form in (-1, scale.forms[-1]), (1, 0):
            middle = scale.form(expected, form)
            edge = scale.form(scale.back(centre + side * size, self.form), form)
            sides.append((form, middle, abs(edge - middle) + 1e-12))
        return expected, sides

    def oddness(self, rows: Rows) -> np.ndarray:
        x, (expected, sides) = rows.cells[:, self.j], self._expect(rows)
        below, above = (np.log1p(abs(self.scale.form(x, f) - mid) / size) for f, mid, size in sides)
        return np.where(x < expected, -below, above)

    def score(self, rows: Rows) -> np.ndarray:
        odd = self.oddness(rows)
        return np.where(odd < 0, self.tails[-1](-odd), self.tails[1](odd))

    def usual(self, rows: Rows, score: float) -> list[np.ndarray]:
        """The expected value, and the values below and above it that would get this score."""
        expected, sides = self._expect(rows)
        found = [expected]
        for (side, tail), (form, middle, size) in zip(self.tails.items(), sides, strict=True):
            reach = np.expm1(np.interp(score, tail.scores, tail.knots))
            found.append(self.scale.back(middle + side * reach * size, form))
        return [x.clip(*self.scale.ends) for x in found]


class Levels(Conditional):
    """A level is odd if its row makes it less likely than it is overall, or if it is new."""

    def __init__(self, j: int, scales: list[Scale], rows: Rows) -> None:
        super().__init__(j, scales)
        y, counts = self.scale.rank(rows.cells[:, j]), self.scale.counts
        self.shares = np.bincount(y, minlength=self.scale.ranks.max() + 1) / max(len(y), 1)
        self.slack = SLACK * self.shares + 1 / (len(y) + 1)
        self.inputs = _best(self.related(y.clip(0, CLASSES - 1), rows.bins))
        self.votes = Forest(rows, self.inputs, y, PAIRS, LEAF, len(self.shares))
        self.tail = Tail(np.append(self.oddness(rows), 0), *LEVEL_TAIL)
        # As for Good and Turing, rare levels foretell new ones. A few lone ones may be slips.
        few = np.sqrt(counts.sum()) / 2
        rare = counts[(counts > ((counts == 1).sum() <= few)) & (counts <= max(few, 1))].sum()
        self.novelty = np.log(max(counts.sum() / (rare + 0.01), 1))

    def oddness(self, rows: Rows) -> np.ndarray:
        y = self.scale.rank(rows.cells[:, self.j])
        votes = self.votes(rows)[np.arange(len(y)), y]
        return np.log((self.shares + self.slack)[y] / (votes + self.slack[y])).clip(0)

    def score(self, rows: Rows) -> np.ndarray:
        new = self.scale.silent(rows.cells[:, self.j])
        return np.maximum(self.tail(self.oddness(rows)), new * self.novelty)

    def usual(self, rows: Rows, score: float) -> list[np.ndarray]:
        """The likeliest level other than the pooled rarest, and no range."""
        likeliest = self.votes(rows)[:, :MOST_LEVELS].argmax(axis=1)
        return [self.scale.codes[likeliest], *np.full((2, len(likeliest)), np.nan)]


def learn_models(j: int, scales: list[Scale], rows: Rows) -> list[Levels | Numbers]:
    """The model of column j and, lest close columns vouch for each other, one without them."""
    if scales[j].unordered:
        return [Levels(j, scales, rows)]
    model = Numbers(j, scales, rows)
    ranks = np.ma.masked_equal(rows.bins, GAP).anom(0).filled(0)
    lengths = np.linalg.norm(ranks, axis=0)
    twins = abs(ranks[:, j] @ ranks) > TWINS * lengths * lengths[j]
    twins &= model.others & ~rows.unordered
    return [model, Numbers(j, scales, rows.without(twins))] if twins.any() else [model]
