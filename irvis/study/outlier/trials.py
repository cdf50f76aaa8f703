"""One draw of all that is random in an experiment: the cells removed, and a seed for methods."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from irvis.encoding import as_frame, as_numbers
from irvis.study.datasets import Dataset

Gaps = Callable[[np.ndarray, float, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Trial:
    """A table (n × m, its decision column last) and its outliers, shared by every method."""

    frame: pd.DataFrame
    values: np.ndarray  # the same as floats, with text coded in alphabetical order
    codes: np.ndarray  # which columns are so coded
    truth: np.ndarray
    seed: int = 0  # for methods that draw at random

    def shown(self) -> pd.DataFrame:
        """The table for a user's method: `frame`, with the gaps of `values`."""
        return self.frame.mask(np.isnan(self.values))


def own(name: str, pair: Any) -> Trial:
    """A user's (X, is_outlier), checked."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(f"Data set {name!r} must be a pair (X, is_outlier).")
    frame, truth = as_frame(pair[0]), pair[1]
    if isinstance(truth, pd.Series) and isinstance(pair[0], pd.DataFrame):
        rows, labelled = frame.index, truth.index
        if not rows.equals(labelled) and set(rows) == set(labelled):
            raise ValueError(
                f"Data set {name!r}: X and is_outlier have the same index in different orders. "
                "Pass is_outlier.loc[X.index] to pair by index, or .to_numpy() to pair by position."
            )
    truth = np.asarray(truth).squeeze()
    if truth.shape != (len(frame),):
        raise ValueError(f"Data set {name!r} has {len(frame)} rows, but {truth.size} labels.")
    if set(truth.tolist()) != {False, True}:
        raise ValueError(
            f"Data set {name!r}: is_outlier must hold True (or 1) for outliers and False (or 0) "
            f"for other rows, and some of each; it holds {pd.unique(truth)[:5].tolist()}."
        )
    truth, frame = truth.astype(bool), frame.reset_index(drop=True)
    label = "is_outlier" if isinstance(frame.columns[0], str) else frame.shape[1]
    frame = pd.concat([frame, pd.Series(truth, dtype=float, name=label)], axis=1)
    return Trial(frame, *as_numbers(frame), truth)


@lru_cache(maxsize=32)
def whole(data: Dataset) -> Trial:
    """One of the paper's sets, which holds numbers only."""
    frame = pd.concat([data.X, data.y], axis=1)
    values, codes = as_numbers(frame)
    return Trial(pd.DataFrame(values, columns=frame.columns), values, codes, data.is_outlier)


def gaps_at_random(X: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(X.shape) < rate, np.nan, X)


def draw(
    name: str,
    data: Dataset | Trial,
    rates: list[float],
    seed: int,
    repeat: int,
    with_label: bool,
    gaps: Gaps | None = None,
) -> list[Trial]:
    """A trial for each missing rate β (equation 22). A higher rate removes the same cells and more.

    The paper's sets lose cells only if its own copies did. A user's table loses cells until β of
    them are missing. `gaps` replaces both rules.
    """
    entropy = [seed, repeat, zlib.crc32(name.encode())]
    cells, order = np.random.default_rng(entropy).spawn(2)
    table = whole(data) if isinstance(data, Dataset) else data
    queue = cells.permutation(table.values.size)
    queue = queue[(queue + 1) % table.values.shape[1] > 0]  # the labels stay
    if isinstance(data, Trial):
        queue = queue[np.argsort(~np.isnan(table.values.flat[queue]), kind="stable")]
    elif not data.entry.missing_rate:
        queue = queue[:0]
    seen = slice(None if with_label else -1)
    table = replace(table, frame=table.frame.iloc[:, seen], seed=int(order.integers(2**31)))

    def at(rate: float) -> Trial:
        values = table.values.copy()
        if gaps:
            values[:, :-1] = gaps(values[:, :-1].copy(), rate, np.random.default_rng(entropy))
        else:
            values.flat[queue[: round(rate * len(queue))]] = np.nan
        return replace(table, values=values[:, seen].copy(), codes=table.codes[seen].copy())

    return [at(rate) for rate in rates]
