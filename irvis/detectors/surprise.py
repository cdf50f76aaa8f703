"""How far a single cell lies beyond what its column, or a related cell of its row, allows.

A sum of distances over many columns hardly notices one wrong cell. Here each cell is checked
alone, and within the granules of the columns that best predict it. A check gives a ratio that
is 1 at its fence, and nearly all cells are inside their fences.
"""

import numpy as np
from scipy.special import ndtri

from irvis.detectors.scales import (
    BEND,
    bent,
    level_counts,
    look_up,
    lower_quantile,
    observed,
    unbent,
)

PARTNERS = 2  # related columns that each cell is checked against
RELATED = 0.2  # the least share of a column's variation that a partner must explain
GROUP_ROWS = 20  # the fewest rows from which a granule's usual value is taken
GROUPS = 32  # the most granules that a partner is cut into
FENCE = 3.4  # where a fence stands in a normal column, in standard deviations
WEIGHT = 6.0  # what a surprise of 1 adds to a score, in multiples of the scores' spread
LEAST_FENCE = 3.0  # in standard units; a third of it when a partner is known
STRIDE = 1.75  # a tail has ended where hardly a value lies within this factor further out
HARDLY = 0.001  # "hardly a value": two, or this share of them
COMMON = 0.1  # more than this share of a column, however far out, is no mistake
FEW = 6  # so few values say little about their spread, and their fences stand twice as far out
RARE = 20  # how many times rarer than the commonest a lone level must be to surprise


class Groups:
    """A partner column cut into granules: its common levels, or runs of equally many values."""

    def __init__(self, column: np.ndarray, by_equality: bool) -> None:
        self.by_equality = by_equality
        if by_equality:
            counts = level_counts(column)
            common = counts >= max(GROUP_ROWS, counts.sum() / (4 * GROUPS))
            self.of_level = np.where(common, np.cumsum(common) - 1, np.nan)
            self.count = int(common.sum())
        else:
            seen = np.sort(observed(column))
            count = min(GROUPS, len(seen) // GROUP_ROWS)
            self.knots = np.unique(seen[((np.arange(count) + 0.5) * len(seen) / count).astype(int)])
            self.count = len(self.knots)

    def __call__(self, column: np.ndarray) -> np.ndarray:
        """Each cell's granule, fractional between the middles of two; NaN where it has none."""
        if self.by_equality:
            return look_up(self.of_level, column)
        if self.count < 2:
            return np.full(len(column), np.nan)
        return np.interp(column, self.knots, np.arange(self.count))

    def nearest(self, column: np.ndarray) -> np.ndarray:
        return np.floor(self(column) + 0.5 + 1e-6)

    def overshoot(self, column: np.ndarray) -> np.ndarray | float:
        """How far each cell lies outside the granules, where they say little about its row."""
        if self.by_equality:
            return 0.0
        return np.abs(column - np.clip(column, self.knots[0], self.knots[-1]))


def _along(table: np.ndarray, place: np.ndarray) -> np.ndarray:
    """A value per granule, read off at fractional places; NaN beside a granule that has none."""
    at = np.fmax(place, 0)
    below, above = table[(at + 1e-6).astype(int)], table[np.ceil(at - 1e-6).astype(int)]
    return below + (place - np.floor(at + 1e-6)) * (above - below)


def _upper(deviations: np.ndarray, share: float) -> float:
    """A high quantile, but never one of the two largest values: either may be a mistake."""
    return lower_quantile(deviations, min(share, max(0.5, 1 - 2 / max(len(deviations), 1))))


def _fence(deviations: np.ndarray, share: float) -> float:
    """FENCE standard deviations of the normal law that has the same `share` quantile."""
    return FENCE * _upper(deviations, share) / ndtri((1 + share) / 2)


def _end_of_tail(side: np.ndarray, rows: int) -> float:
    """The normal law's fence, moved outwards for as long as values keep coming.

    So a long tail or a common value is no surprise, while a repeated mistake stays outside.
    """
    first = max(float(bent(_fence(unbent(side), 0.75), BEND)), LEAST_FENCE)
    common = max(int(COMMON * rows), FEW)
    if len(side) > common:
        first = max(first, np.partition(side, -common - 1)[-common - 1])
    posts = np.append(first, np.sort(side[side > first]))
    ahead = posts.searchsorted(posts * STRIDE, "right") - np.arange(len(posts)) - 1
    return float(posts[np.argmax(ahead <= max(2, HARDLY * len(side)))])


def _excess(ratio: np.ndarray) -> np.ndarray:
    """0 up to the fence, then rising gently, and in the end in step with the ratio."""
    beyond = np.maximum(ratio - 1, 0)
    return beyond**2 / (beyond + 0.5)


def _rarity(count: np.ndarray, commonest: np.ndarray) -> np.ndarray:
    """The count is squared because a mistake is seldom repeated, while a rare level is."""
    return 1 + np.log(np.maximum(commonest / np.maximum(count, 0.5) ** 2 / RARE, 1 / np.e))


class FarValue:
    """A number beyond the fences of its column. Each side has its own, to allow for skew."""

    def __init__(self, cells: np.ndarray, j: int) -> None:
        self.j = j
        seen = observed(cells[:, j])
        doubt = 1 + (FEW / max(len(seen), 1)) ** 2
        ends = np.array([_end_of_tail(side[side >= 0], len(seen)) for side in (-seen, seen)])
        self.fences = doubt * unbent(ends)
        # Where nearly every value is the median, any other is as odd as a rare level.
        self.rarity = _rarity(np.sum(seen != 0), np.sum(seen == 0))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        column, (low, high) = unbent(cells[:, self.j]), self.fences
        ratio = bent(np.maximum(column / high, -column / low), BEND / LEAST_FENCE)
        return np.maximum(ratio, self.rarity * (column != 0))


class RareLevel:
    """A level that is nearly alone in its column, unless many are."""

    def __init__(self, cells: np.ndarray, j: int) -> None:
        self.j = j
        counts = level_counts(cells[:, j])
        self.rarity = _rarity(counts, counts.max() / max((counts == 1).sum() / 2, 1))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        return look_up(self.rarity, cells[:, self.j])


class FarValueGiven:
    """A number far from those of the rows that share its partner's granule."""

    def __init__(self, cells: np.ndarray, j: int, partner: int, groups: Groups) -> None:
        self.j, self.partner, self.groups = j, partner, groups
        group = np.where(np.isnan(cells[:, j]), np.nan, groups.nearest(cells[:, partner]))
        rows = [np.flatnonzero(group == g) for g in range(groups.count)]
        enough = [len(r) >= GROUP_ROWS // 4 for r in rows]
        self.middles = np.where(enough, [lower_quantile(cells[r, j], 0.5) for r in rows], np.nan)
        deviations, place = self._deviations(cells)
        spreads = np.array([lower_quantile(observed(deviations[r]), 0.8) for r in rows])
        spreads = np.maximum(spreads, max(lower_quantile(observed(deviations), 0.8), 1e-6))
        relative = observed(deviations / _along(spreads, place))
        # Deviations with a heavier tail than the normal law's push the fence out in proportion.
        tail = _upper(relative, 0.9) / max(_upper(relative, 0.5), 1e-6) * ndtri(0.75) / ndtri(0.95)
        self.fences = np.maximum(_fence(relative, 0.9) * max(tail, 1) * spreads, LEAST_FENCE / 3)

    def _deviations(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        given = cells[:, self.partner]
        place = self.groups(given)
        apart = np.abs(cells[:, self.j] - _along(self.middles, place))
        return np.maximum(apart - 2 * self.groups.overshoot(given), 0), place

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        deviations, place = self._deviations(cells)
        return deviations / _along(self.fences, place)


class RareLevelGiven:
    """A common level that is nearly alone among the rows that share its partner's granule."""

    def __init__(self, cells: np.ndarray, j: int, partner: int, groups: list[Groups]) -> None:
        self.j, self.partner = j, partner
        self.levels, self.groups = groups[j], groups[partner]
        shape = (self.groups.count, self.levels.count)
        pairs = observed(self._pairs(cells)).astype(int)
        counts = np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)
        by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(pairs), 1)
        self.rarity = _rarity(counts, 2 * by_chance).ravel()

    def _pairs(self, cells: np.ndarray) -> np.ndarray:
        group = self.groups.nearest(cells[:, self.partner])
        return group * self.levels.count + self.levels(cells[:, self.j])

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        return look_up(self.rarity, self._pairs(cells))


def _partners(cells: np.ndarray, groups: list[Groups]) -> list[tuple[int, int]]:
    """(column, partner) pairs, by the share of the column's variation between partner granules."""
    usable = [j for j, cut in enumerate(groups) if cut.count > 1]
    if len(usable) < 2:
        return []
    blocks = []
    for j in usable:
        place = groups[j](cells[:, j])[:, None]
        block = place == np.arange(groups[j].count) if groups[j].by_equality else place
        known = ~np.isnan(place)
        blocks.append(np.where(known, block - block[known[:, 0]].mean(axis=0), 0))
    owner = np.repeat(np.arange(len(usable)), [block.shape[1] for block in blocks])
    targets = np.hstack(blocks)
    variation = np.maximum(np.bincount(owner, (targets**2).sum(axis=0)), 1e-9)
    explained = np.empty((len(usable), len(usable)))
    for k, j in enumerate(usable):
        members = groups[j].nearest(cells[:, j]) == np.arange(groups[j].count)[:, None]
        between = (members @ targets) ** 2 / np.maximum(members.sum(axis=1, keepdims=True), 1)
        by_chance = (groups[j].count - 1) / len(cells)
        explained[:, k] = np.bincount(owner, between.sum(axis=0)) / variation - by_chance
    np.fill_diagonal(explained, 0)
    best = np.argsort(-explained.round(9), axis=1, kind="stable")[:, :PARTNERS]
    return [
        (j, usable[k]) for i, j in enumerate(usable) for k in best[i] if explained[i, k] > RELATED
    ]


def _worst(checks: list, cells: np.ndarray) -> np.ndarray:
    ratios = np.zeros(cells.shape, order="F")
    for check in checks:
        ratios[:, check.j] = np.fmax(ratios[:, check.j], check(cells))
    return ratios


class Surprise:
    """Each cell's weighted excess over its fences. Partners are learnt from `rows`, if given."""

    def __init__(
        self, cells: np.ndarray, by_equality: np.ndarray, rows: np.ndarray | None = None
    ) -> None:
        self.alone = [
            (RareLevel if equality else FarValue)(cells, j)
            for j, equality in enumerate(by_equality)
        ]
        self.given: list[RareLevelGiven | FarValueGiven] = []
        if rows is not None:
            sample = np.asfortranarray(cells[rows])
            groups = [Groups(*pair) for pair in zip(cells.T, by_equality, strict=True)]
            self.given = [
                RareLevelGiven(cells, j, partner, groups)
                if by_equality[j]
                else FarValueGiven(sample, j, partner, groups[partner])
                for j, partner in _partners(sample, groups)
            ]
            self.breaches = np.sort(_worst(self.given, sample).max(axis=1))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        excess = _excess(_worst(self.alone, cells))
        if self.given:
            # Where many rows break some relation at least half as badly, breaking one says less.
            ratios = _worst(self.given, cells)
            beyond, rows = ratios > 1, len(self.breaches)
            company = rows - self.breaches.searchsorted(ratios[beyond] / 2)
            crowd = np.maximum(company / (2 * max(1, HARDLY * rows)), 1)
            # Bent, so that a broken relation does not outrank an impossible value.
            excess[beyond] = np.maximum(excess[beyond], bent(_excess(ratios[beyond]) / crowd, 1))
        return WEIGHT * excess
