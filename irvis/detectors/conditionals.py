"""What one column should hold given the others, and how improbable a departure from that is."""

import numpy as np

from irvis.detectors.predictors import GAP, Forest, Line

PAIRS = 24  # trees that predict a cell; half as many predict the size of its error
LEAF = 3  # rows in a leaf, about
SLEAF = 10
PARTNERS = 12  # columns that a forest may use; the line chooses among twice as many
TAIL = 0.1  # the share of errors to which the Pareto tail is fitted
USUAL = 0.95  # the share of values in the usual range
SHRINK = 0.15
BETWEEN=1.0
DELTA=0.02
LSLOPE=0.5
NSLOPE=0.2
PRIOR=10
SIDES=0
OFFSET=0.0
CLIP=0.99
BIAS=0.0
LR=0.0
ZS=3


class Scale:
    """A column by itself: its bins, and its standard forms (plain, and logarithmic if it can be)."""

    def __init__(self, cells: np.ndarray, unordered: bool) -> None:
        known = np.sort(cells[~np.isnan(cells)])
        distinct, self.counts = np.unique(known, return_counts=True)
        self.unordered, self.varies = unordered, len(distinct) > 1
        if unordered:  # commonest first; the last place is that of an unseen level
            self.counts = np.append(np.bincount(known.astype(int), minlength=2), 0)
            self.codes = np.argsort(-self.counts, kind="stable")
            self.ranks = np.argsort(self.codes)
            self.forms = list(range(min((self.counts >= 10).sum(), 12)))
            return
        known, self.counts = known if len(known) else np.zeros(1), np.zeros(0)
        self.edges = np.unique(np.quantile(known, np.arange(1, GAP) / GAP, method="lower"))
        self.ends = known[0], known[-1]
        self.step = np.median(np.diff(distinct)) if self.varies else abs(known[0]) / 100 or 1e-2
        self.forms = [0, 1] if self.varies and known[0] >= 0 else [0]
        self.knee = np.quantile(known[known > 0], 0.05) if len(self.forms) > 1 else 1
        self.knee /= 10 if known[0] > 0 else 1
        self.standard = []
        for x in (known, np.arcsinh(known / self.knee))[: len(self.forms)]:
            middle = x[len(x) // 2]
            away = abs(x - middle)[x != middle]
            self.standard.append((middle, np.quantile(away, 0.75) if len(away) else self.step))

    def form(self, cells: np.ndarray, form: int) -> np.ndarray:
        if self.unordered:
            return np.where(np.isnan(cells), np.nan, self.rank(cells) == form)
        middle, unit = self.standard[form]
        return np.clip(((np.arcsinh(cells / self.knee) if form else cells) - middle) / unit, -1e15, 1e15)

    def back(self, y: np.ndarray, form: int) -> np.ndarray:
        x = y * self.standard[form][1] + self.standard[form][0]
        return np.sinh(np.clip(x, -50, 50)) * self.knee if form else x

    def rank(self, cells: np.ndarray) -> np.ndarray:
        return self.ranks[np.nan_to_num(cells, nan=-1).astype(int)]

    def bins(self, cells: np.ndarray) -> np.ndarray:
        places = self.rank(cells) if self.unordered else np.searchsorted(self.edges, cells)
        return np.where(np.isnan(cells), GAP, np.minimum(places, GAP - 1)).astype(np.uint8)

    def digits(self, cells: np.ndarray) -> np.ndarray:
        """The cells as integers that do not depend on the unit."""
        x = self.rank(cells) if self.unordered else self.form(cells, 0) + 0.0
        return np.where(np.isnan(cells), 1, x.astype(np.float32).view(np.int32))


class Tail:
    """−log P(S ≥ s): counted in the bulk, and exponential in s beyond, so Pareto in exp(s)."""

    def __init__(self, sample: np.ndarray, least: float) -> None:
        sample = np.sort(sample) if len(sample) else np.zeros(1)
        self.knots = np.quantile(sample, np.linspace(0, 1 - TAIL, 19))
        excess = sample[int(len(sample) * (1 - TAIL)) :] - self.knots[-1]
        self.slope = max((np.maximum(excess,0).sum() + PRIOR*1.5*least) / (len(excess) + PRIOR), least)

    def __call__(self, s: np.ndarray) -> np.ndarray:
        bulk = np.interp(s, self.knots + 1e-9 * np.arange(1, 20), -np.log(np.linspace(1, TAIL, 19)))
        return bulk + np.maximum(s - self.knots[-1], 0) / self.slope

    def reach(self, score: float) -> float:
        return self.knots[-1] + self.slope * (score + np.log(TAIL))


class Conditional:
    """What the models of numbers and of levels share: the choice of partners, and reasons."""

    def __init__(self, j, scales, cells, bins, keys, raw) -> None:
        self.j, self.scale, self.scales = j, scales[j], scales
        self.unordered = np.array([scale.unordered for scale in scales])
        known = bins[:, j] != GAP
        self.learn(cells[known], bins[known], keys[known])
        known = ~np.isnan(raw)
        cells = cells.copy(); cells[:, j] = raw
        self.tail = Tail(self.oddness(cells[known], bins[known], keys[known]), self.least)

    def related(self, classes: np.ndarray, bins: np.ndarray) -> np.ndarray:
        """Pearson's χ² of each column against the classes, as a normal deviate."""
        shape = bins.shape[1], GAP + 1, int(classes.max(initial=0)) + 1
        places = (np.arange(shape[0]) * shape[1] + bins) * shape[2] + classes[:, None]
        fine = np.bincount(places.ravel(), minlength=np.prod(shape)).reshape(shape)[:, :GAP]
        sizes = fine.sum(axis=2)
        eighth = 8 * (sizes.cumsum(axis=1) - sizes / 2) // (sizes.sum(axis=1, keepdims=True) + 1)
        groups = np.where(self.unordered[:, None], np.arange(GAP), eighth).astype(int)
        table = np.zeros(fine.shape)
        np.add.at(table, (np.arange(shape[0])[:, None], groups), fine)
        across, down = table.sum(axis=2, keepdims=True), table.sum(axis=1, keepdims=True)
        chance = across * down / np.maximum(down.sum(axis=2, keepdims=True), 1)
        chi2 = ((table - chance) ** 2 / np.maximum(chance, 1e-9)).sum(axis=(1, 2))
        free = np.maximum(((across > 0).sum(axis=(1, 2)) - 1) * ((down > 0).sum(axis=(1, 2)) - 1), 1)
        deviates = (np.cbrt(chi2 / free) - 1) * np.sqrt(4.5 * free)  # Wilson and Hilferty's
        deviates[self.j] = -np.inf
        return deviates

    def choose(self, deviates: np.ndarray) -> np.ndarray:
        best = np.argsort(-deviates, kind="stable")[:PARTNERS]
        return best[deviates[best] > ZS]

    def forest(self, bins, keys, y, pairs, leaf, levels=0) -> Forest:
        return Forest(bins.take(self.partners, 1), self.unordered[self.partners], keys, y, pairs, leaf, levels)

    def score(self, cells, bins, keys):
        return self.tail(self.oddness(cells, bins, keys))

    def grounds(self, cells, bins, keys) -> list[list[int]]:
        """For each row, the columns that make its cell odder than it is with nothing known."""
        def oddness(seen: np.ndarray) -> np.ndarray:
            return self.oddness(np.where(seen, cells, np.nan), np.where(seen, bins, np.uint8(GAP)), keys)

        each = np.eye(cells.shape[1], dtype=bool)
        own, full = each[self.j], self.oddness(cells, bins, keys)
        bare = oddness(own)
        if not len(self.inputs):
            return [[] for _ in keys]
        gains = np.array([full - oddness(~each[k]) + oddness(own | each[k]) - bare for k in self.inputs]).T
        gains[np.isnan(cells[:, self.inputs])] = 0
        return [
            [self.inputs[k] for k in np.argsort(-gain)[:3] if gain[k] > max(gain.max() / 2, 0.1) and more > 0.2]
            for gain, more in zip(gains, full - bare, strict=True)
        ]


def _eighths(x: np.ndarray) -> np.ndarray:
    x = x.round(6)
    return np.searchsorted(np.sort(x), x) * 8 // max(len(x), 1)


class Numbers(Conditional):
    """y = line + forest + error, where a second forest predicts the size of the error."""

    @property
    def least(self): return NSLOPE

    def learn(self, cells, bins, keys) -> None:
        if not len(keys):
            cells, bins, keys = np.zeros((1, cells.shape[1])), np.zeros((1, cells.shape[1]), np.uint8), np.zeros(1, int)
        x = cells[:, self.j]
        deviates = self.related(_eighths(self.scale.form(x, 0)), bins)
        near = np.argsort(-deviates, kind="stable")[: min(2 * PARTNERS, len(deviates) - 1)]
        offered = [(k, form) for k in near for form in self.scales[k].forms]
        terms = np.reshape([self.scales[k].form(cells[:, k], f) for k, f in offered], (-1, len(x))).T
        fits = []
        for form in self.scale.forms:
            y = self.scale.form(x, form)
            grain = self.scale.form(x + self.scale.step, form) - y + 1e-12
            line = Line(terms, y, keys, np.median(grain) / 2)
            fits.append((line.loss - np.log(grain).mean() - BIAS*form, form, line, y))
        _, self.form, self.line, y = min(fits, key=lambda fit: fit[:2])
        self.terms = [offered[k] for k in self.line.chosen]
        self.ends = self.scale.form(np.array(self.scale.ends), self.form)
        guess, doubt = self.linear(cells, keys)
        sure = np.sqrt(self.line.noise / (self.line.noise + doubt))
        rest = (y - guess) * sure
        self.partners = self.choose(np.maximum(deviates, self.related(_eighths(rest), bins)))
        self.inputs = sorted({*self.partners, *(k for k, _ in self.terms)})
        self.means = self.forest(bins, keys, np.clip(rest, *np.quantile(rest, [(1-CLIP)/4, 1-(1-CLIP)/4])), PAIRS, LEAF)
        errors = abs(y - guess - self.means(bins.take(self.partners, 1), keys)[:, 0]) * sure
        errors = np.minimum(errors, np.quantile(errors, CLIP))
        self.floor = SHRINK * errors.mean()
        self.sizes = self.forest(bins, keys, errors, PAIRS // 2, SLEAF)

    def linear(self, cells, keys):
        guess, doubt = self.line([self.scales[k].form(cells[:, k], f) for k, f in self.terms], keys)
        return np.clip(guess, *self.ends), doubt

    def predict(self, cells, bins, keys):
        guess, doubt = self.linear(cells, keys)
        bins = bins.take(self.partners, 1)
        mean, square = self.means(bins, keys).T
        centre = np.clip(guess + mean, *self.ends)
        grain = self.scale.form(self.scale.back(centre, self.form) + self.scale.step, self.form) - centre
        size = self.sizes(bins, keys)[:, 0] + self.floor
        return centre, np.sqrt(size**2 + doubt + BETWEEN*np.maximum(square - mean**2, 0) + grain**2 / 4 + 1e-18)

    def oddness(self, cells, bins, keys):
        centre, size = self.predict(cells, bins, keys)
        return np.log1p(abs(self.scale.form(cells[:, self.j], self.form) - centre) / size)

    def usual(self, cells, bins, keys):
        centre, size = self.predict(cells, bins, keys)
        reach = size * np.expm1(self.tail.reach(-np.log(1 - USUAL)))
        return [np.clip(self.scale.back(centre + side * reach, self.form), *self.scale.ends) for side in (0, -1, 1)]


class Levels(Conditional):
    """A level is odd if its row makes it less likely than it is overall, or if it is new."""

    @property
    def least(self): return LSLOPE

    def learn(self, cells, bins, keys) -> None:
        y = np.minimum(self.scale.rank(cells[:, self.j]), 255)
        self.shares = np.bincount(y, minlength=min(len(self.scale.counts), 256)) / max(len(y), 1)
        self.rows = len(y)
        self.inputs = self.partners = self.choose(self.related(np.minimum(y, 15), bins))
        self.votes = self.forest(bins, keys, y, PAIRS, LEAF, len(self.shares))

    def oddness(self, cells, bins, keys):
        y = np.minimum(self.scale.rank(cells[:, self.j]), 255)
        votes = self.votes(bins.take(self.partners, 1), keys)[np.arange(len(y)), y]
        slack = DELTA * self.shares[y] + 1 / (self.rows + 1)
        return np.maximum(np.log((self.shares[y] + slack) / (votes + slack)), 0)

    def score(self, cells, bins, keys):
        counts = self.scale.counts
        seen = counts[np.nan_to_num(cells[:, self.j], nan=-1).astype(int)]
        rare = counts[counts <= 10].sum() - seen
        new = np.log((counts.sum() + 1) / (np.maximum(rare, 0) + 0.01))
        return np.maximum(super().score(cells, bins, keys), np.where((seen <= 1) & counts.any(), new, 0))

    def usual(self, cells, bins, keys):
        likeliest = self.votes(bins.take(self.partners, 1), keys).argmax(axis=1)
        return [self.scale.codes[likeliest], *np.full((2, len(keys)), np.nan)]
