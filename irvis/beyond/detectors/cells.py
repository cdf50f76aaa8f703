"""The cell outlier factor: given the rest of its row, how improbable is this value?"""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from irvis.beyond.detectors.base import BLOCK_ROWS, Detector
from irvis.beyond.detectors.conditionals import learn_models
from irvis.beyond.detectors.marginals import SAMPLE_ROWS, Scale
from irvis.beyond.detectors.predictors import Rows
from irvis.compiled import in_threads
from irvis.encoding import UNSEEN, Column, as_frame

FALSE_ALARMS = 0.0002  # the share of clean rows that the automatic threshold may flag
F2,NOMIN,Q,F3,CAP=0,1,.02,0,8
COPIES = 3  # so many equal rows may be slips; more are a pattern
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

    def suspects(self, X: Any, threshold: float | None = None) -> pd.DataFrame:
        """One line for each cell that scores above `threshold` (or `threshold_`), worst first.

        The columns are row, column, value, expected, low and high (the usual range for such a
        row; NaN for levels), rests_on (the columns that set the expectation) and score.
        """
        frame = as_frame(X)
        values, lines = self._encode(frame), list[tuple]()
        limit = self.threshold_ if threshold is None else threshold
        for start in range(0, len(values), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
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
            views = _views(self.models_[j], seen)
            chosen = np.where(scores[above, j] > self._unusual(), views.argmax(axis=0), 0)
            for view in np.unique(chosen):
                at, model, part = above[chosen == view], self.models_[j][view], seen[chosen == view]
                cells, column = frame.iloc[at, j], self.encoding_.columns[j]
                usual = [
                    _decoded(x, column, cells.iloc[0]) for x in model.usual(part, self._unusual())
                ]
                grounds = [tuple(frame.columns[columns]) for columns in model.grounds(part)]
                yield from zip(
                    cells.index, repeat(cells.name), cells, *usual, grounds, scores[at, j]
                )

    def _unusual(self) -> float:
        """The score at the ends of the usual range, inside which nothing is flagged."""
        return min(-np.log(UNUSUAL), self.threshold_)

    def _learn(self, values: np.ndarray) -> None:
        self.scales_ = list(map(Scale, values.T, [c.levels for c in self.encoding_.columns]))
        rows = self._rows(values)
        copy = pd.Series(rows.keys).groupby(rows.keys).cumcount().to_numpy() // COPIES
        rows.keys = np.where(copy, _mixed(rows.keys + copy), rows.keys)
        shuffled = np.argsort(rows.keys)

        def learn(j: int) -> list:
            known = shuffled[~np.isnan(values[shuffled, j])]
            return learn_models(j, self.scales_, rows[known[:SAMPLE_ROWS]])

        with threadpool_limits(1, "blas"):
            self.models_ = in_threads(learn, range(values.shape[1]))

    def _encode(self, frame: pd.DataFrame) -> np.ndarray:
        """With the codes that `Scale` keeps for new levels that are spelt nearly like old ones."""
        values = super()._encode(frame)
        for j in np.flatnonzero(self.is_categorical_):
            new = values[:, j] == UNSEEN
            values[new, j] = [-2 - self.scales_[j].speller(str(x)) for x in frame.iloc[new, j]]
        return values

    def _rows(self, values: np.ndarray) -> Rows:
        """With their bins, and as keys a hash that is the same in any units."""
        keys, bins = np.zeros(len(values), np.int64), []
        for scale, cells in zip(self.scales_, values.T, strict=True):
            keys += _mixed(scale.digits(cells).astype(np.int64) + (scale.salt << 32 & 2**62 - 1))
            bins.append(scale.bins(cells))
        return Rows(values, np.column_stack(bins), keys & 2**62 - 1, self.is_categorical_)

    def _surprises(self, rows: Rows) -> np.ndarray:
        scores = np.column_stack([_views(models, rows).max(axis=0) for models in self.models_])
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
            rivals = np.argsort(-known[at], kind="stable")[:, :RIVALS]
            each, own = at.repeat(rivals.shape[1]), known[at[:, None], rivals]
            hidden = rivals.reshape(-1, 1) == np.arange(first.shape[1])
            raw = self._surprises(rows[each].without(hidden))
            after = np.minimum(raw, first[each])
            left = np.nansum(after, axis=1).reshape(own.shape) - own
            best = each.searchsorted(at) + np.where(own > -np.log(UNUSUAL), left, np.inf).argmin(1)
            if NOMIN: after = np.minimum(raw, own[:, :1].repeat(rivals.shape[1], 0) - 1e-9)
            scores[at], culprits[at] = np.where(hidden[best], own[:, :1] + F3 * np.log1p(np.nansum(first[at] - after[best], axis=1, keepdims=True).clip(0)) + F2 * (first[at] - after[best]).clip(0, CAP).max(axis=1, where=~hidden[best] & ~np.isnan(first[at]), initial=0)[:, None], after[best]), hidden[best]
        return scores, first, culprits

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        return self._judge(self._rows(values))[0]

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return np.fmax.reduce(self._contributions(values), axis=1, initial=0)

    def _limit(self, rate: float) -> float:
        """Bonferroni's bound: each column that varies has an equal part of the rate."""
        return np.log(max(sum(scale.varies for scale in self.scales_), 1) / rate)

    def _automatic_rule(self) -> tuple[float, str]:
        limit = float(self._limit(FALSE_ALARMS))
        for _ in range(5):
            limit = float(self._limit(max(FALSE_ALARMS, Q * np.mean(self.outlier_factor_ > limit))))
        return limit, f"score above {limit:.3g}, set for at most {FALSE_ALARMS:.1%} of clean rows"


def _views(models: list, rows: Rows) -> np.ndarray:
    """A column's surprises by each of its models."""
    return np.array([model.score(rows) - k * SECOND_LOOK for k, model in enumerate(models)])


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
