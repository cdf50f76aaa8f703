"""What one column should hold given the others, and how improbable a departure from that is."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import ndtri

from irvis.beyond.detectors.marginals import FEW, MOST_LEVELS, WILD, Scale
from irvis.beyond.detectors.predictors import GAP, Forest, Line, Rows
from irvis.beyond.detectors.robust_units import look_up
from irvis.beyond.detectors.spelling import RARER

PAIRS, SIZE_PAIRS = 16, 6  # trees that predict a cell, and the size of its error
LEAF, SIZE_LEAF = 6, 12  # rows in their leaves, about
PARTNERS = 12  # columns that a forest may use; the line chooses among twice as many
CLASSES = 16  # of a column, at most, in the search for its partners
EVIDENT = 3  # standard deviations by which a partner's χ² exceeds chance
SHRINK = 0.15  # the share of its column's mean error that every cell is allowed
SLACK = 0.1  # the share of its overall frequency that a level is allowed in any row
TAIL = 0.05  # the share of each side to which a Pareto tail is fitted
# A tail's least width and slope, and by what factor a steeper slope's excess is stretched: true
# values stray much further above what is expected than below it.
NUMBER_TAILS, LEVEL_TAIL = {-1: (1, 0.12, 1), 1: (1, 0.12, 1.4)}, (0.3, 0.3, 1)
CAP = 8  # times the usual excess in a tail, plus its least slope, that one cell may add to it
MATERIAL = 0.4  # the rise in oddness, a factor of 1.5, that counts as a reason
SURE = 16  # added to the score of a level meant for another: above the threshold of 1,000 columns
KEYS = 2  # partners that are tried as the key of a look-up
EXCEPTIONS = 0.06  # how often, against chance, two rows of one key may disagree in a look-up


class Tail:
    """−log 2P(S ≥ s): counted in the bulk, and beyond it exponential, so Pareto in exp(s)."""

    def __init__(self, sample: np.ndarray, width: float, least: float, stretch: float) -> None:
        shares = np.linspace(0.5, TAIL, 10)
        knots = np.quantile(sample, 1 - shares).clip(width * np.log1p(-ndtri(shares)))
        knots += 1e-6 / shares  # so that they rise
        top = np.sort(sample.clip(0))[int(len(sample) * (1 - TAIL)) :]
        # Hill's estimate, as if FEW more cells had shown a tail half again as heavy as the least.
        excess = top - top[0]
        total = excess.clip(0, CAP * (np.median(excess) + least)).sum() + FEW * 1.5 * least
        slope = least + stretch * max(total / (len(top) - 1 + FEW) - least, 0)
        self.knots = np.append(knots, knots[-1] + 1e4 * slope)
        self.scores = np.append(-np.log(2 * shares), 1e4 - np.log(2 * TAIL))

    def __call__(self, s: np.ndarray) -> np.ndarray:
        return np.interp(s, self.knots, self.scores)


class Conditional:
    """The model of column j, learnt from rows that have that cell."""

    inputs: np.ndarray  # the columns that it uses
    oddness: Callable  # how far each row's cell is from what is expected, as the log of a ratio

    def __init__(self, j: int, scales: list[Scale]) -> None:
        self.j, self.scale, self.scales = j, scales[j], scales
        self.others = np.arange(len(scales)) != j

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
        terms = np.reshape([scales[k].term(rows.cells[:, k], f) for k, f in offered], (-1, len(x)))
        fits = []
        for form in scale.forms:  # the likelier wins; the grain is the form's Jacobian
            y = scale.form(x, form)
            grain = scale.form(x + scale.step, form) - y + 1e-12
            line = Line(terms.T, y, np.median(grain) / 2)
            fits.append((line.loss - np.log(grain).mean(), form, line, y))
        _, self.form, self.line, y = min(fits)
        self.terms = [offered[k] for k in self.line.chosen]
        self.ends = scale.form(scale.ends, self.form)

        rest = y - self._linear(rows)[0]
        partners = _best(deviates)
        self.inputs = np.unique([*partners, *dict(self.terms)]).astype(int)
        sound = np.ones(len(x), bool)
        for _ in range(2):  # again without the cells that stand apart from what it expects
            self.means = Forest(rows[sound], partners, rest[sound], PAIRS, LEAF)
            errors = rest - self.means(rows)[:, 0]
            sound = ~scale.apart(x, scale.back((y - errors).clip(*self.ends), self.form), WILD)
            if sound.all():
                break
        errors = abs(errors[sound])
        self.sizes = Forest(
            rows[sound], partners, errors + SHRINK * errors.mean(), SIZE_PAIRS, SIZE_LEAF
        )
        odd = self.oddness(rows[sound & scale.counted(x)])
        self.tails = {side: Tail(side * odd, *shape) for side, shape in NUMBER_TAILS.items()}

    def _linear(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        guess, doubt = self.line([self.scales[k].term(rows.cells[:, k], f) for k, f in self.terms])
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

    def usual(self, rows: Rows, score: float) -> np.ndarray:
        """The expected value, and the values below and above it that would get this score."""
        expected, sides = self._expect(rows)
        found = [expected]
        for (side, tail), (form, middle, size) in zip(self.tails.items(), sides, strict=True):
            reach = np.expm1(np.interp(score, tail.scores, tail.knots))
            found.append(self.scale.back(middle + side * reach * size, form))
        return np.clip(found, *self.scale.ends)


class Levels(Conditional):
    """A level is odd if its row makes it less likely than it is overall, or if it is new.

    It is taken for wrong if it is meant for another: by its spelling, or by a look-up.
    """

    def __init__(self, j: int, scales: list[Scale], rows: Rows) -> None:
        super().__init__(j, scales)
        x, scale = rows.cells[:, j], self.scale
        y, counts = scale.rank(x), scale.counts
        self.shares = np.bincount(y, minlength=scale.ranks.max() + 1) / max(len(y), 1)
        self.slack = SLACK * self.shares + 1 / (len(y) + 1)
        self.inputs = _best(self.related(y.clip(0, CLASSES - 1), rows.bins))
        self.votes = Forest(rows, self.inputs, y, PAIRS, LEAF, len(self.shares))
        self.lookups = dict[int, pd.Series]()
        self.tail = Tail(np.append(self._weigh(rows)[0], 0), *LEVEL_TAIL)
        # As for Good and Turing, rare levels foretell new ones.
        rare = counts[counts <= np.sqrt(counts.sum()) / 2 + 1].sum()
        self.novelty = np.log(max(counts.sum() / (rare + 0.01), 1)) * (1 - counts / 2)
        cells = pd.DataFrame(rows.cells[look_up(scale.meant, x) < 0])
        for k in self.inputs[rows.unordered[self.inputs]][:KEYS]:  # does k fix it, as a postcode?
            same, size = (cells.groupby(by)[j].transform("size") for by in ([k, j], k))
            if ((size - same) / (size - 1)).mean() < EXCEPTIONS * (1 - self.shares @ self.shares):
                self.lookups[k] = cells[same >= RARER * (size - same).clip(1)].groupby(k)[j].first()

    def _weigh(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's oddness by the forest, and the level that it is meant for, or else −1."""
        x = rows.cells[:, self.j]
        meant = look_up(self.scale.meant, x)
        y, other = ranks = self.scale.rank(np.array([x, meant]))
        own, common = self.votes(rows)[np.arange(len(x)), ranks]
        meant[common < 2 * (own + SLACK * self.shares[other])] = -1  # the row speaks for the cell
        for k, table in self.lookups.items():
            level = table.reindex(rows.cells[:, k], fill_value=-1).to_numpy()
            meant = np.where((level < 0) | (level == x), meant, level)
        return np.log((self.shares + self.slack)[y] / (own + self.slack[y])).clip(0), meant

    def oddness(self, rows: Rows) -> np.ndarray:
        odd, meant = self._weigh(rows)
        return odd + SURE * (meant >= 0)

    def score(self, rows: Rows) -> np.ndarray:
        odd, meant = self._weigh(rows)
        new = look_up(self.novelty, rows.cells[:, self.j])
        return np.maximum(self.tail(odd), new) + SURE * (meant >= 0)

    def usual(self, rows: Rows, score: float) -> list[np.ndarray]:
        """The level meant, or else the likeliest other than the pooled rarest; and no range."""
        likeliest = self.scale.codes[self.votes(rows)[:, :MOST_LEVELS].argmax(axis=1)]
        meant = self._weigh(rows)[1]
        return [np.where(meant < 0, likeliest, meant), *[meant * np.nan] * 2]
