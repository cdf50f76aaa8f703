"""How far a single cell lies beyond what its column allows: a sum over columns would miss it."""

import numpy as np
from scipy.special import ndtri

from irvis.beyond.detectors import tuned
from irvis.beyond.detectors.scales import (
    bent,
    level_counts,
    look_up,
    lower_quantile,
    observed,
    unbent,
)


class Surprise:
    """WEIGHT × e² / (e + ½) for each cell, where e = max(ratio − 1, 0).

    A number's ratio is its distance from the median over that of its side's fence. A level's is
    its rarity, and so at least is that of any departure from a nearly constant number.
    """

    def __init__(self, cells: np.ndarray, by_equality: np.ndarray) -> None:
        self.rarity, self.fences = {}, {}
        for j, seen in enumerate(map(observed, cells.T)):
            if by_equality[j]:  # where many levels are alone, being alone says less
                counts = level_counts(seen)
                self.rarity[j] = _rarity(counts, counts.max() / max((counts == 1).sum() / 2, 1))
            else:
                self.rarity[j] = _rarity(np.sum(seen != 0), np.sum(seen == 0))
                self.fences[j] = [_fence(side[side >= 0], len(seen)) for side in (-seen, seen)]

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        ratios = np.column_stack([self._ratio(j, column) for j, column in enumerate(cells.T)])
        beyond = np.fmax(ratios - 1, 0)
        return tuned.WEIGHT * beyond**2 / (beyond + 0.5)

    def _ratio(self, j: int, column: np.ndarray) -> np.ndarray:
        if j not in self.fences:
            return look_up(self.rarity[j], column)
        units, (low, high) = unbent(column), self.fences[j]
        ratio = bent(np.maximum(units / high, -units / low), tuned.BEND / tuned.LEAST_FENCE)
        return np.maximum(ratio, self.rarity[j] * (units != 0))


def _rarity(count: np.ndarray, commonest: np.ndarray) -> np.ndarray:
    """1 + log(commonest / (RARE × count²)). A rare level repeats, while a mistake seldom does."""
    return 1 + np.log(np.maximum(commonest / np.maximum(count, 0.5) ** 2 / tuned.RARE, 1 / np.e))


def _fence(side: np.ndarray, rows: int) -> float:
    """FENCE deviations of the normal law with this side's upper quartile, or where its tail ends.

    So a long tail or a common value is no surprise, while a repeated mistake stays outside.
    """
    # Never one of the two largest values: either may be a mistake.
    quartile = lower_quantile(unbent(side), float(np.clip(1 - 2 / max(len(side), 1), 0.5, 0.75)))
    first = max(float(bent(tuned.FENCE * quartile / ndtri(0.875), tuned.BEND)), tuned.LEAST_FENCE)
    if len(side) > (common := max(int(tuned.COMMON * rows), tuned.FEW)):
        first = max(first, np.partition(side, -common - 1)[-common - 1])
    posts = np.append(first, np.sort(side[side > first]))
    ahead = posts.searchsorted(posts * tuned.STRIDE, "right") - np.arange(len(posts)) - 1
    end = posts[np.argmax(ahead <= max(2, tuned.HARDLY * len(side)))]
    return float((1 + (tuned.FEW / max(rows, 1)) ** 2) * unbent(end))
