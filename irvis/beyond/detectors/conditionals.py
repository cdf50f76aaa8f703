"""What one column should hold given the others, and how improbable a departure from that is."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import ndtri

from irvis.beyond.detectors.predictors import GAP, Forest, Line

PAIRS = 24  # trees that predict a cell; half as many predict the size of its error
LEAF, SIZE_LEAF = 3, 10  # rows in their leaves, about
PARTNERS = 12  # columns that a forest may use; the line chooses among twice as many
EVIDENT = 3  # standard deviations by which a partner's χ² exceeds chance
SHRINK = 0.15  # the share of its column's mean error that every cell is allowed
SLACK = 0.1  # the share of its overall frequency that a level is allowed in any row
TAIL = 0.05  # the share of each side to which a Pareto tail is fitted
NUMBER_TAIL, LEVEL_TAIL = (1.0, 0.17), (0.3, 0.3)  # the least width and slope of a tail
LEAP = 3  # the ratio between one error and the next that sets the larger ones apart
FEW = 10  # cells that are too few to make a pattern
MATERIAL = 0.4  # the rise in oddness, a factor of 1.5, that counts as a reason
COPIES = 3  # so many equal rows, or wild cells of a column, may be slips; more are a pattern
WILD = 0.005  # the share of further cells that a forest learns only in part
TWINS = 0.85  # the rank correlation above which two columns may go wrong together


class Scale:
    """A column by itself: its bins, and its forms as a term of a line.

    A number's forms are 0, standardised, and if it is never negative 1, standardised after
    arcsinh(x / knee). A category's are the indicators of its commonest levels.
    """

    def __init__(self, cells: np.ndarray, unordered: bool) -> None:
        known = np.sort(cells[~np.isnan(cells)])
        distinct, counts = np.unique(known, return_counts=True)
        self.unordered, self.varies = unordered, len(distinct) > 1
        if unordered:  # the last count is that of an unseen level, whose code is -1
            self.counts = np.append(counts, 0)
            self.codes = np.argsort(-self.counts, kind="stable")
            self.ranks = np.argsort(self.codes)
            self.forms = range(min((counts > LEAF).sum(), PARTNERS))
            return
        self.edges = np.unique(np.quantile(known, np.arange(1, GAP) / GAP, method="lower"))
        self.ends, self.mode = known[[0, -1]], distinct[counts.argmax()]
        self.step = abs(self.mode) / 100 or np.ptp(known) / 100 or 0.01
        if counts.max() < len(known) - 1:  # or else one cell would set its own precision
            self.step = np.quantile(np.diff(distinct), 0.5, method="lower")
        self.forms, self.knee = range(1), 1.0
        if self.varies and known[0] >= 0:
            self.forms = range(2)
            self.knee = np.quantile(known[known > 0], TAIL) / (10 if known[0] else 1)
        self.standards = []
        for x in (known, np.arcsinh(known / self.knee))[: len(self.forms)]:
            middle = x[len(x) // 2]
            away = abs(x - middle)[x != middle]
            self.standards.append((middle, np.quantile(away, 0.75) if len(away) else self.step))

    def form(self, cells: np.ndarray, form: int) -> np.ndarray:
        if self.unordered:
            return np.where(self.silent(cells), np.nan, self.rank(cells) == form)
        middle, unit = self.standards[form]
        x = np.arcsinh(cells / self.knee) if form else cells
        return np.clip((x - middle) / unit, -1e30, 1e30)

    def back(self, y: np.ndarray, form: int) -> np.ndarray:
        middle, unit = self.standards[form]
        return (
            np.sinh(np.clip(y * unit + middle, -99, 99)) * self.knee if form else y * unit + middle
        )

    def rank(self, cells: np.ndarray) -> np.ndarray:
        """0 for the commonest level. Those after the 255th count as one."""
        return np.minimum(self.ranks[np.nan_to_num(cells, nan=-1).astype(int)], 255)

    def silent(self, cells: np.ndarray) -> np.ndarray:
        """The cells that say nothing of their row: gaps, and levels that no other row has."""
        if not self.unordered:
            return np.isnan(cells)
        return self.counts[np.nan_to_num(cells, nan=-1).astype(int)] <= 1

    def bins(self, cells: np.ndarray) -> np.ndarray:
        places = self.rank(cells) if self.unordered else np.searchsorted(self.edges, cells)
        return np.where(self.silent(cells), GAP, np.minimum(places, GAP - 1)).astype(np.uint8)

    def digits(self, cells: np.ndarray) -> np.ndarray:
        """The cells as integers that do not depend on the unit."""
        x = self.rank(cells) if self.unordered else self.form(cells, 0) + 0.0
        return np.where(np.isnan(cells), 1, x.astype(np.float32).view(np.int32))


def _tamed(x: np.ndarray) -> np.ndarray:
    """x with its few most extreme values on each side moved in to the next."""
    count = min(max(COPIES, int(WILD * len(x))), -(-len(x) // FEW), (len(x) - 1) // 2)
    return np.clip(x, *np.sort(x)[[count, -1 - count]])


def _before_a_leap(sizes: np.ndarray) -> np.ndarray:
    """All but those of the largest sizes that stand apart from the rest."""
    top = np.sort(sizes)[int(len(sizes) * (1 - TAIL)) :]
    return sizes <= top[np.append(top[1:] > LEAP * top[:-1], True).argmax()]


class Tail:
    """−log P(S ≥ s): counted in the bulk, and beyond it exponential, so Pareto in exp(s)."""

    def __init__(self, sample: np.ndarray, width: float, least: float) -> None:
        shares = np.linspace(0.5, TAIL, 10)
        knots = np.maximum(np.quantile(sample, 1 - shares), width * np.log1p(-ndtri(shares)))
        knots += 1e-6 * np.arange(1, 11)
        # Hill's estimate, censored so that a wild cell cannot make the tail heavy for itself.
        top = np.sort(sample)[int(len(sample) * (1 - TAIL)) :]
        excess = np.maximum(top - max(np.quantile(sample, 1 - TAIL), 0), 0)
        excess, count = np.minimum(excess, excess[-2:][0]).sum(), len(top) - 1
        slope = max((excess + FEW * 1.5 * least) / (count + FEW), least)
        self.knots = np.append(knots, knots[-1] + 1e4 * slope)
        self.scores = np.append(-np.log(shares), 1e4 - np.log(TAIL))

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(s, self.knots, self.scores)


class Rows:
    """Rows as the models read them: encoded cells, their bins, and each row's key."""

    def __init__(self, cells: np.ndarray, bins: np.ndarray, keys: np.ndarray) -> None:
        self.cells, self.bins, self.keys = cells, bins, keys

    def __getitem__(self, rows: np.ndarray) -> "Rows":
        return Rows(self.cells[rows], self.bins[rows], self.keys[rows])

    def without(self, hidden: np.ndarray) -> "Rows":
        bins = np.where(hidden, np.uint8(GAP), self.bins)
        return Rows(np.where(hidden, np.nan, self.cells), bins, self.keys)


class Conditional(ABC):
    """The model of column j, learnt from rows that have that cell."""

    partners: np.ndarray  # the columns that its forests use
    inputs: np.ndarray  # all that it uses

    def __init__(self, j: int, scales: list[Scale]) -> None:
        self.j, self.scale, self.scales = j, scales[j], scales
        self.unordered = np.array([scale.unordered for scale in scales])

    @abstractmethod
    def oddness(self, rows: Rows) -> np.ndarray:
        """How far the cell is from what its row leads one to expect, as the log of a ratio."""

    def related(self, classes: np.ndarray, bins: np.ndarray) -> np.ndarray:
        """Pearson's χ² of the classes against each column's levels or eighths, as a deviate."""
        columns, width = np.arange(bins.shape[1]), classes.max(initial=0) + 1
        places = (columns * (GAP + 1) + bins) * width + classes[:, None]
        fine = np.bincount(places.ravel(), minlength=len(columns) * (GAP + 1) * width)
        fine = fine.reshape(-1, GAP + 1, width)[:, :GAP]
        sizes, table = fine.sum(axis=2), np.zeros(fine.shape)
        total = np.maximum(sizes.sum(axis=1, keepdims=True), 1)
        eighths = (8 * sizes.cumsum(axis=1) - 4 * sizes) // total
        groups = np.where(self.unordered[:, None], np.arange(GAP), eighths)
        np.add.at(table, (columns[:, None], groups), fine.astype(float))
        across, down = table.sum(axis=2), table.sum(axis=1)
        chance = across[:, :, None] * (down / total)[:, None]
        chi2 = ((table - chance) ** 2 / np.maximum(chance, 1e-9)).sum(axis=(1, 2))
        free = np.maximum(((across > 0).sum(axis=1) - 1) * ((down > 0).sum(axis=1) - 1), 1)
        deviates = (np.cbrt(chi2 / free) - 1) * np.sqrt(4.5 * free)  # Wilson and Hilferty's
        return np.where(columns == self.j, -np.inf, deviates)

    def forest(self, rows: Rows, y: np.ndarray, pairs: int, leaf: int, levels: int = 0) -> Forest:
        return Forest(rows.bins, self.partners, self.unordered, rows.keys, y, pairs, leaf, levels)

    def grounds(self, rows: Rows) -> list[np.ndarray]:
        """For each row, up to three columns that make its cell odder than it is by itself.

        A column's weight is the oddness lost by hiding it plus that gained by showing it alone.
        """
        columns = np.arange(len(self.scales))
        others = columns != self.j
        full, bare = abs(self.oddness(rows)), abs(self.oddness(rows.without(others)))
        weights = np.zeros((len(full), len(self.inputs)))
        for weight, k in zip(weights.T, self.inputs, strict=True):
            hidden, alone = rows.without(columns == k), rows.without(others & (columns != k))
            weight += full - abs(self.oddness(hidden)) + abs(self.oddness(alone)) - bare
        weights[full - bare < MATERIAL] = 0
        least = np.maximum(weights.max(axis=1, initial=0) / 2, MATERIAL / 2)
        counts = np.minimum((weights > least[:, None]).sum(axis=1), 3)
        return [self.inputs[np.argsort(-w)[:n]] for w, n in zip(weights, counts, strict=True)]


def _best(deviates: np.ndarray, count: int = PARTNERS, least: float = EVIDENT) -> np.ndarray:
    return np.argsort(-deviates, kind="stable")[: min(count, (deviates > least).sum())]


def _eighths(x: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(x.round(6)), x.round(6)) * 8 // len(x)


class Numbers(Conditional):
    """y = line + forest + error, where a second forest predicts the size of the error."""

    def __init__(self, j: int, scales: list[Scale], rows: Rows) -> None:
        super().__init__(j, scales)
        x, scale = rows.cells[:, j], self.scale
        deviates = self.related(_eighths(scale.form(x, 0)), rows.bins)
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

        guess, doubt = self._linear(rows)
        sure = np.sqrt(self.line.noise / (self.line.noise + doubt))  # below 1 beside a gap
        rest = (y - guess) * sure
        self.partners = _best(np.maximum(deviates, self.related(_eighths(rest), rows.bins)))
        self.inputs = np.union1d(self.partners, [k for k, _ in self.terms]).astype(int)
        self.means = self.forest(rows, _tamed(rest), PAIRS, LEAF)
        errors = (y - guess - self.means(rows.bins, rows.keys)[:, 0]) * sure
        sound = _before_a_leap(np.minimum(abs(errors), abs(rest)) + np.sqrt(self.line.noise))
        many = (~sound).sum() > COPIES
        if many:  # too many wild cells to tame: learn again without them
            self.means = self.forest(rows[sound], _tamed(rest[sound]), PAIRS, LEAF)
            errors = (y - guess - self.means(rows.bins, rows.keys)[:, 0]) * sure
        errors = abs(_tamed(errors[sound]))
        self.sizes = self.forest(
            rows[sound], errors + SHRINK * errors.mean(), PAIRS // 2, SIZE_LEAF
        )

        # Where one value fills most of a column, as no rain does, it must not set the tails.
        odd, other = self.oddness(rows), x != scale.mode
        if FEW <= other.sum() < len(x) / 2:
            odd = np.append(odd[other], odd[~other][: other.sum()])
        elif many:
            odd = odd[sound]
        self.tails = {side: Tail(side * odd, *NUMBER_TAIL) for side in (-1, 1)}

    def _linear(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        terms = [self.scales[k].form(rows.cells[:, k], form) for k, form in self.terms]
        guess, doubt = self.line(terms, rows.keys)
        return np.clip(guess, *self.ends), doubt

    def _expect(self, rows: Rows) -> tuple[np.ndarray, list[tuple[int, np.ndarray, np.ndarray]]]:
        """The expected value; and below and above it, a form and the centre and error in it.

        A shortfall is measured as a ratio where that is possible, and an excess as a difference.
        """
        (guess, doubt), scale = self._linear(rows), self.scale
        mean, square = self.means(rows.bins, rows.keys).T
        centre = np.clip(guess + mean, *self.ends)
        expected = scale.back(centre, self.form)
        grain = scale.form(expected + scale.step / 2, self.form) - centre
        size = self.sizes(rows.bins, rows.keys)[:, 0]
        size = np.sqrt(size**2 + doubt + np.maximum(square - mean**2, 0) + grain**2)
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
        return np.where(odd < 0, self.tails[-1](-odd), self.tails[1](odd)) - np.log(2)

    def usual(self, rows: Rows, score: float) -> list[np.ndarray]:
        """The expected value, and the values below and above it that would get this score."""
        expected, sides = self._expect(rows)
        found = [expected]
        for (side, tail), (form, middle, size) in zip(self.tails.items(), sides, strict=True):
            reach = np.expm1(np.interp(score + np.log(2), tail.scores, tail.knots))
            found.append(self.scale.back(middle + side * reach * size, form))
        return [np.clip(x, *self.scale.ends) for x in found]


class Levels(Conditional):
    """A level is odd if its row makes it less likely than it is overall, or if it is new."""

    def __init__(self, j: int, scales: list[Scale], rows: Rows) -> None:
        super().__init__(j, scales)
        y, counts = self.scale.rank(rows.cells[:, j]), self.scale.counts
        self.shares = np.bincount(y, minlength=min(len(counts), 256)) / max(len(y), 1)
        self.slack = SLACK * self.shares + 1 / (len(y) + 1)
        self.inputs = self.partners = _best(self.related(np.minimum(y, 15), rows.bins))
        self.votes = self.forest(rows, y, PAIRS, LEAF, len(self.shares))
        self.tail = Tail(np.append(self.oddness(rows), 0), *LEVEL_TAIL)
        # As for Good and Turing, rare levels foretell new ones. A few lone ones may be slips.
        few = np.sqrt(counts.sum()) / 2
        rare = counts[(counts > ((counts == 1).sum() <= few)) & (counts <= max(few, 1))].sum()
        self.novelty = np.log(max(counts.sum() / (rare + 0.01), 1))

    def oddness(self, rows: Rows) -> np.ndarray:
        y = self.scale.rank(rows.cells[:, self.j])
        votes = self.votes(rows.bins, rows.keys)[np.arange(len(y)), y]
        return np.maximum(np.log((self.shares + self.slack)[y] / (votes + self.slack[y])), 0)

    def score(self, rows: Rows) -> np.ndarray:
        new = self.scale.silent(rows.cells[:, self.j])
        return np.maximum(self.tail(self.oddness(rows)) - np.log(2), new * self.novelty)

    def usual(self, rows: Rows, score: float) -> list[np.ndarray]:
        """The likeliest level other than the pooled rarest, and no range."""
        likeliest = self.votes(rows.bins, rows.keys)[:, :255].argmax(axis=1)
        return [self.scale.codes[likeliest], *np.full((2, len(likeliest)), np.nan)]


def models(j: int, scales: list[Scale], rows: Rows) -> list[Levels | Numbers]:
    """The model of column j and, lest close columns vouch for each other, one without them."""
    if scales[j].unordered:
        return [Levels(j, scales, rows)]
    ranks = np.where(rows.bins == GAP, np.nan, rows.bins)
    ranks = np.nan_to_num(ranks - np.nansum(ranks, 0) / np.maximum((rows.bins != GAP).sum(0), 1))
    lengths = np.linalg.norm(ranks, axis=0)
    twins = abs(ranks[:, j] @ ranks) > TWINS * lengths * lengths[j]
    twins &= [k != j and not scale.unordered for k, scale in enumerate(scales)]
    views = [rows, rows.without(twins)] if twins.any() else [rows]
    return [Numbers(j, scales, view) for view in views]
