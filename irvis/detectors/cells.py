"""The cell outlier factor: given the rest of its row, how improbable is this value?"""

from typing import Any

import numpy as np
import pandas as pd

from irvis.compiled import in_threads
from irvis.detectors.base import Detector, blocks
from irvis.detectors.conditionals import GAP, Levels, Numbers, Scale
from irvis.encoding import Column, as_frame

FALSE_ALARMS = 0.002  # the share of clean rows that the automatic threshold may flag
SAMPLE_ROWS = 4096  # that teach the models
COPIES = 3  # so many equal rows may be one mistake repeated; more are a pattern
RIVALS = 3  # cells of a row among which the blame is settled
DOUBTFUL = 0.05  # the share of clean rows for which it is settled
REFIT=1
KEEP=1
OWN=0.0


class CellOutlierFactor(Detector):
    """Finds wrong cells, and says what they should be. See docs/cells.md.

    A cell scores −log of the probability of so odd a value, given the rest of its row. A row
    scores its worst cell. A gap is no evidence, and no cell vouches for itself.

    Parameters
    ----------
    contamination : "auto" or float in (0, 0.5]
        The share of training rows to flag. "auto" flags at most about 0.2% of clean rows.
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
        values = self._encode(frame)
        scores, lines = self._contributions(values), []
        above = scores > (self.threshold_ if threshold is None else threshold)
        for j in np.flatnonzero(above.any(axis=0)):
            rows, model = np.flatnonzero(above[:, j]), self.models_[j]
            cells, keys = values[rows], self._keys(values[rows])
            first, blamed, _ = self._blame(cells, keys)
            relieved = np.flatnonzero(scores[rows, j] < first[:, j])
            cells[relieved, blamed[relieved]] = np.nan
            bins = self._bins(cells)
            usual = [_decoded(x, self.encoding_.columns[j], frame.iloc[:, j]) for x in model.usual(cells, bins, keys)]
            grounds = [tuple(frame.columns[g]) for g in model.grounds(cells, bins, keys)]
            said = frame.index[rows], [frame.columns[j]] * len(rows), frame.iloc[rows, j]
            lines += zip(*said, *usual, grounds, scores[rows, j], strict=True)
        names = ["row", "column", "value", "expected", "low", "high", "rests_on", "score"]
        table = pd.DataFrame(lines, columns=names, dtype=object).astype({"score": float})
        table["row"] = table["row"].infer_objects()
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def _learn(self, values: np.ndarray) -> None:
        self.scales_ = [Scale(*column) for column in zip(values.T, self.is_categorical_, strict=True)]
        keys = self._keys(values)
        order = np.argsort(keys)
        keys = keys[order]
        copy = (np.arange(len(keys)) - np.searchsorted(keys, keys)) // COPIES
        keys = np.where(copy, _mixed(keys + copy), keys)
        sample = np.argsort(keys, kind="stable")[:SAMPLE_ROWS]
        cells, keys = values[order[sample]], keys[sample]
        self._teach(cells, cells, keys)
        if REFIT:
            wrong = self._settled(cells, keys) > self._limit(FALSE_ALARMS*REFIT)
            if wrong.any():
                self._teach(np.where(wrong, np.nan, cells), cells, keys)

    def _teach(self, cells: np.ndarray, raw, keys: np.ndarray) -> None:
        bins = self._bins(cells)
        self.models_ = in_threads(
            lambda j: (Levels if self.is_categorical_[j] else Numbers)(j, self.scales_, cells, bins, keys, raw[:, j]),
            range(cells.shape[1]),
        )

    def _keys(self, values: np.ndarray) -> np.ndarray:
        """A hash of each row, the same in any units."""
        keys = np.zeros(len(values), np.int64)
        for scale, cells in zip(self.scales_, values.T, strict=True):
            keys = _mixed(keys + scale.digits(cells))
        return keys

    def _bins(self, values: np.ndarray) -> np.ndarray:
        return np.stack([s.bins(x) for s, x in zip(self.scales_, values.T, strict=True)], axis=1)

    def _surprises(self, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
        bins = self._bins(values)
        scores = np.stack([model.score(values, bins, keys) for model in self.models_], axis=1)
        return np.where(bins == GAP, np.nan, scores)

    def _blame(self, values: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each cell's score, the row's likeliest culprit, and the scores with that as a gap."""
        first = self._surprises(values, keys)
        known, blamed, second = np.nan_to_num(first), np.zeros(len(first), int), first.copy()
        rows = np.flatnonzero(known.max(axis=1) > self._limit(DOUBTFUL))
        if len(rows):
            rivals = np.argsort(-known[rows], axis=1, kind="stable")[:, :RIVALS]
            each = np.repeat(rows, rivals.shape[1])
            trials = values[each]
            trials[np.arange(len(each)), rivals.ravel()] = np.nan
            after = np.minimum(self._surprises(trials, keys[each]), first[each]).reshape(*rivals.shape, -1)
            own = known[rows[:, None], rivals]
            left = np.nansum(after, axis=2) - OWN * own
            best = np.arange(len(rows)), np.where(own > -np.log(DOUBTFUL), left, np.inf).argmin(axis=1)
            blamed[rows], second[rows] = rivals[best], after[best]
            second[rows, blamed[rows]] = own[best] + KEEP*(own[:, 0]-own[best])
        return first, blamed, second

    def _settled(self, values, keys):
        return self._blame(values, keys)[2]

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        scores = np.empty(values.shape)

        def fill(rows: slice) -> None:
            scores[rows] = self._settled(values[rows], self._keys(values[rows]))

        in_threads(fill, blocks(len(values)))
        return scores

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


def _decoded(values: np.ndarray, column: Column, cells: pd.Series) -> Any:
    """Encoded values in the column's own terms."""
    if column.levels is not None:
        names = dict(enumerate(column.levels))
        return [names.get(code, np.nan) for code in values]
    values = values + column.origin
    if column.kind.startswith("periods"):
        return [pd.Period(ordinal=round(x), freq=column.kind.split()[-1]) for x in values]
    if column.kind == "numbers":
        return values
    times = pd.Index(values.round().astype("m8[s]" if column.kind == "durations" else "M8[s]"))
    zone = getattr(cells.dropna().iloc[0], "tzinfo", None)
    return times.tz_localize("UTC").tz_convert(zone) if zone else times
