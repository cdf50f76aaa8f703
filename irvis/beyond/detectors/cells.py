"""The cell outlier factor: given the rest of its row, how improbable is this value?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from irvis.beyond.detectors.base import Detector, blocks
from irvis.beyond.detectors.conditionals import COPIES, Rows, Scale, models
from irvis.compiled import in_threads
from irvis.encoding import Column, as_frame

FALSE_ALARMS = 0.002  # the share of clean rows that the automatic threshold may flag
SAMPLE_ROWS = 4096  # that teach the models
RIVALS = 3  # cells of a row among which the blame is settled
UNUSUAL = 0.05  # the share of values outside the usual range, and of clean rows looked at twice
SECOND_LOOK = np.log(10)  # what is taken off a surprise found without a column's twins


class CellOutlierFactor(Detector):
    """Finds wrong cells, and says what they should be. See docs/cells.md.

    A cell scores −log of the probability of so odd a value, given the rest of its row. A row
    scores its worst cell. A gap is no evidence, and no cell vouches for itself.

    Parameters
    ----------
    contamination : "auto" or float in (0, 0.5]
        The share of training rows to flag. "auto" is set to flag at most 0.2% of clean rows.
    threshold : float or None
        Flag scores above this instead.

    Attributes
    ----------
    outlier_factor_ : ndarray
        The training rows' scores, higher meaning stranger.
    threshold_, rule_ : float, str
        The score above which a row is flagged, and how it was set.
    """

    def __init__(
        self, *, contamination: float | str = "auto", threshold: float | None = None
    ) -> None:
        self.contamination = contamination
        self.threshold = threshold

    def suspects(self, X: Any, threshold: float | None = None) -> pd.DataFrame:
        """One line for each cell that scores above `threshold` (or `threshold_`), worst first.

        The columns are row, column, value, expected, low and high (the usual range for such a
        row; NaN for levels), rests_on (the columns that set the expectation) and score.
        """
        frame = as_frame(X)
        values, lines = self._encode(frame), list[tuple]()
        for block in blocks(len(values)):
            limit = self.threshold_ if threshold is None else threshold
            lines += self._lines(frame.iloc[block], self._rows(values[block]), limit)
        names = ["row", "column", "value", "expected", "low", "high", "rests_on", "score"]
        table = pd.DataFrame(lines, columns=names, dtype=object).astype({"score": float})
        table["row"] = table["row"].infer_objects()
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def _lines(self, frame: pd.DataFrame, rows: Rows, limit: float) -> Iterator[tuple]:
        scores, first, culprits = self._judge(rows)
        for j in np.flatnonzero((scores > limit).any(axis=0)).tolist():
            above = np.flatnonzero(scores[:, j] > limit)
            seen = rows[above].without(culprits[above] & (scores < first)[above, j, None])
            views = self._views(j, seen)
            chosen = np.where(scores[above, j] > self._unusual(), views.argmax(axis=0), 0)
            for view in np.unique(chosen):
                at, model, part = above[chosen == view], self.models_[j][view], seen[chosen == view]
                cells, column = frame.iloc[at, j], self.encoding_.columns[j]
                usual = [
                    _decoded(x, column, cells.iloc[0]) for x in model.usual(part, self._unusual())
                ]
                grounds = [tuple(frame.columns[columns]) for columns in model.grounds(part)]
                found = cells.index, [cells.name] * len(at), cells
                yield from zip(*found, *usual, grounds, scores[at, j], strict=True)

    def _unusual(self) -> float:
        """The score at the ends of the usual range, inside which nothing is flagged."""
        return min(-np.log(UNUSUAL), self.threshold_)

    def _learn(self, values: np.ndarray) -> None:
        self.scales_ = list(map(Scale, values.T, self.is_categorical_))
        keys = self._keys(values)
        order = np.argsort(keys)
        keys = keys[order]
        copy = (np.arange(len(keys)) - np.searchsorted(keys, keys)) // COPIES
        keys = np.where(copy, _mixed(keys + copy), keys)
        shuffled = np.argsort(keys)
        order, keys = order[shuffled], keys[shuffled]
        sample = self._rows(values[order[:SAMPLE_ROWS]], keys[:SAMPLE_ROWS])

        def learn(j: int) -> list:
            known = np.flatnonzero(~np.isnan(values[order, j]))[:SAMPLE_ROWS]
            inside = known.max(initial=0) < SAMPLE_ROWS
            rows = sample[known] if inside else self._rows(values[order[known]], keys[known])
            return models(j, self.scales_, rows)

        with threadpool_limits(1, "blas"):
            self.models_ = in_threads(learn, range(values.shape[1]))

    def _keys(self, values: np.ndarray) -> np.ndarray:
        """A hash of each row, the same in any units."""
        keys = np.zeros(len(values), np.int64)
        for scale, cells in zip(self.scales_, values.T, strict=True):
            keys = _mixed(keys + scale.digits(cells))
        return keys

    def _rows(self, values: np.ndarray, keys: np.ndarray | None = None) -> Rows:
        bins = np.stack(list(map(Scale.bins, self.scales_, values.T)), axis=1)
        return Rows(values, bins, self._keys(values) if keys is None else keys)

    def _views(self, j: int, rows: Rows) -> np.ndarray:
        """Column j's surprises by each of its models."""
        return np.array([m.score(rows) - k * SECOND_LOOK for k, m in enumerate(self.models_[j])])

    def _surprises(self, rows: Rows) -> np.ndarray:
        scores = np.stack([self._views(j, rows).max(axis=0) for j in range(len(self.models_))], 1)
        return np.where(np.isnan(rows.cells), np.nan, scores)

    def _judge(self, rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The cells' scores, their surprises before the blame was settled, and the culprits.

        The culprit is the cell that, made a gap, clears most surprise. It takes the row's highest,
        and the other cells keep only what remains of theirs without it.
        """
        first = self._surprises(rows)
        known, scores, culprits = np.nan_to_num(first), first.copy(), np.zeros(first.shape, bool)
        at = np.flatnonzero(known.max(axis=1) > self._limit(UNUSUAL))
        if len(at):
            rivals = np.argsort(-known[at], axis=1, kind="stable")[:, :RIVALS]
            each, own = np.repeat(at, rivals.shape[1]), known[at[:, None], rivals]
            hidden = rivals.reshape(-1, 1) == np.arange(first.shape[1])
            after = np.minimum(self._surprises(rows[each].without(hidden)), first[each])
            left = np.nansum(after, axis=1).reshape(own.shape) - own
            best = np.where(own > -np.log(UNUSUAL), left, np.inf).argmin(axis=1)
            best += np.arange(len(at)) * rivals.shape[1]
            scores[at], culprits[at] = np.where(hidden[best], own[:, :1], after[best]), hidden[best]
        return scores, first, culprits

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        def judge(block: slice) -> np.ndarray:
            return self._judge(self._rows(values[block]))[0]

        return np.concatenate(in_threads(judge, blocks(len(values))))

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return np.fmax.reduce(self._contributions(values), axis=1, initial=0)

    def _limit(self, rate: float) -> float:
        """Bonferroni's bound: each column that varies has an equal part of the rate."""
        return float(np.log(max(sum(scale.varies for scale in self.scales_), 1) / rate))

    def _automatic_rule(self) -> tuple[float, str]:
        limit = self._limit(FALSE_ALARMS)
        return limit, f"score above {limit:.3g}, set for at most {FALSE_ALARMS:.1%} of clean rows"


def _mixed(keys: np.ndarray) -> np.ndarray:
    """Scramble integers into 62 bits, by multiplying and folding."""
    for _ in range(3):
        keys = ((keys ^ keys >> 31) + 1) * 0x2545F4914F6CDD1D & 2**62 - 1
    return keys ^ keys >> 31


def _decoded(values: np.ndarray, column: Column, example: Any) -> Any:
    """Encoded values in the terms of the column, of which `example` is a cell."""
    if column.levels is not None:
        names = dict(enumerate(column.levels))
        return [names.get(code, np.nan) for code in values]
    values = values + column.origin
    if column.kind.startswith("periods"):
        return [pd.Period(ordinal=round(x), freq=column.kind.split()[-1]) for x in values]
    if column.kind == "numbers":
        return values
    times = pd.Index(values.round().astype("m8[s]" if column.kind == "durations" else "M8[s]"))
    zone = getattr(example, "tzinfo", None)
    return times.tz_localize("UTC").tz_convert(zone) if zone else times
