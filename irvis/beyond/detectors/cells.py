"""The cell outlier factor: given the rest of its row, how improbable is this value?"""

from itertools import repeat
from operator import add
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from irvis.beyond.detectors.base import Detector, in_blocks
from irvis.beyond.detectors.conditionals import Levels, Numbers
from irvis.beyond.detectors.marginals import SAMPLE_ROWS, Scale
from irvis.beyond.detectors.predictors import GAP, Rows
from irvis.compiled import in_threads
from irvis.encoding import UNSEEN, Column

FALSE_ALARMS = 0.0002  # the share of rows that the automatic threshold may flag in a clean table
FALSE_FLAGS = 0.02  # and in a dirty one, the share of its flags that may be false alarms
TWINS = 0.85  # the rank correlation above which two numbers may go wrong together
SECOND = 0.5  # what it costs a score to come from a second look, without those twins
COPIES = 3  # so many equal rows may be slips; more are a pattern
RIVALS = 3  # cells of a row among which the blame is settled
UNUSUAL = 0.05  # the share of values outside the usual range
DOUBTFUL = 0.01  # the share of clean rows in which the blame may be settled
WITNESS = 0.7  # the weight of the surprise that a culprit causes in its row's other cells


class CellOutlierFactor(Detector):
    """Finds wrong cells, and says what they should be. See docs/cells.md.

    A cell scores −log of the probability of so odd a value, given the rest of its row. A row
    scores its worst cell. A gap is no evidence, and no cell vouches for itself.

    Parameters
    ----------
    contamination : "auto" or float in (0, 0.5]
        The share of training rows to flag. "auto" is set to flag hardly any clean row.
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
        frame, lines = self._checked_frame(X), list[tuple]()
        values, limit = self._encode(frame), self.threshold_ if threshold is None else threshold
        listed = in_blocks(self._scores, values) > limit
        frame, rows = frame[listed], self._rows(values[listed])
        scores, culprits = self._judge(rows)
        for j, views in enumerate(self.models_):
            rest = rows.without(culprits & views[0].others)
            best = _by_view(views, rest).argmax(0)
            for view, model in enumerate(views):
                if not (at := (scores[:, j] > limit) & (best == view)).any():
                    continue
                cells, seen = frame.iloc[at, j], rest[at]
                # Nothing is flagged inside the usual range.
                usual = model.usual(seen, min(-np.log(UNUSUAL), self.threshold_))
                usual = [
                    _decoded(x, self.encoding_.columns[j], cells, seen.cells[:, j]) for x in usual
                ]
                grounds = [tuple(frame.columns[columns]) for columns in model.grounds(seen)]
                lines += zip(cells.index, repeat(cells.name), cells, *usual, grounds, scores[at, j])
        names = ["row", "column", "value", "expected", "low", "high", "rests_on", "score"]
        table = pd.DataFrame(lines, columns=names, dtype=object).astype({"score": float})
        table["row"] = table["row"].infer_objects()
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def _learn(self, values: np.ndarray) -> None:
        self.scales_ = list(map(Scale, values.T, [c.levels for c in self.encoding_.columns]))
        rows = self._rows(values)
        copy = pd.Series(rows.keys).groupby(rows.keys).cumcount().to_numpy()
        rows.keys ^= copy // COPIES * 0x2545F4914F6CDD1D  # any odd number with well-mixed bits
        shuffled = np.argsort(rows.keys)
        ranks = pd.DataFrame(rows.bins[shuffled[:SAMPLE_ROWS]]).replace(GAP, np.nan)
        close = (abs(ranks.corr()) > TWINS).to_numpy() & ~rows.unordered

        def learn(j: int) -> list:
            """Its model and, lest twin columns vouch for each other, one without them."""
            known = rows[shuffled[~np.isnan(values[shuffled, j])][:SAMPLE_ROWS]]
            if self.is_categorical_[j]:
                return [Levels(j, self.scales_, known)]
            model = Numbers(j, self.scales_, known)
            if (twins := close[j] & model.others).any():
                return [model, Numbers(j, self.scales_, known.without(twins))]
            return [model]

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
        bins = np.column_stack([*map(Scale.bins, self.scales_, values.T)])
        keys: Any = sum(map(Scale.hashed, self.scales_, values.T))
        return Rows(values, bins, keys, self.is_categorical_)

    def _surprises(self, rows: Rows) -> np.ndarray:
        scores = np.column_stack([_by_view(views, rows).max(0) for views in self.models_])
        return np.where(np.isnan(rows.cells), np.nan, scores)

    def _judge(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The cells' scores, and the culprits.

        The culprit is the cell that, made a gap, clears most surprise. It takes the row's highest,
        plus WITNESS × log(1 + what it clears), and the other cells are judged without it.
        """
        scores = self._surprises(rows)
        known, culprits = np.nan_to_num(scores), np.zeros(scores.shape, bool)
        at = np.flatnonzero(known.max(axis=1) > self._limit(DOUBTFUL))
        rivals = np.argsort(-known[at], kind="stable")[:, :RIVALS]
        each, own = at.repeat(rivals.shape[1]), known[at[:, None], rivals]
        hidden = rivals.reshape(-1, 1) == np.arange(scores.shape[1])
        after = self._surprises(rows[each].without(hidden))
        cleared = np.nansum((known[each] - after).clip(0), axis=1, keepdims=True)
        blame = (cleared.reshape(own.shape) + 2 * own) * (own > -np.log(UNUSUAL))
        best, top = each.searchsorted(at) + blame.argmax(axis=1), own[:, :1]
        culprits[at], others = hidden[best], np.minimum(after[best], top - 1e-9)
        scores[at] = np.where(hidden[best], top + WITNESS * np.log1p(cleared[best]), others)
        return scores, culprits

    def _contributions(self, values: np.ndarray) -> np.ndarray:
        return self._judge(self._rows(values))[0]

    def _scores(self, values: np.ndarray) -> np.ndarray:
        return np.fmax.reduce(self._contributions(values), axis=1, initial=0)

    def _limit(self, rate: float) -> float:
        """Bonferroni's bound: each column that varies has an equal part of the rate."""
        return np.log((sum(scale.varies for scale in self.scales_) or 1) / rate)

    def _automatic_rule(self) -> tuple[float, str]:
        """As for Benjamini and Hochberg, the more rows are flagged, the lower the threshold."""
        limit = np.inf
        for _ in range(6):
            rate = max(FALSE_ALARMS, FALSE_FLAGS * np.mean(self.outlier_factor_ > limit))
            limit = self._limit(rate)
        return limit, f"score above {limit:.3g}, set for at most {rate:.2%} of clean rows"


def _by_view(views: list, rows: Rows) -> np.ndarray:
    return np.array([model.score(rows) - SECOND * k for k, model in enumerate(views)])


def _decoded(values: np.ndarray, column: Column, cells: pd.Series, own: np.ndarray) -> Any:
    """Encoded values in the terms of a column whose `cells` were encoded as `own`."""
    if column.levels is not None:
        return pd.Series(list(column.levels), dtype=object).reindex(values)
    if column.kind == "numbers":
        return values + column.origin
    steps = (values - own).round().astype(int if "periods" in column.kind else "m8[s]")
    return map(add, cells, steps)
