"""One draw of all that is random in an experiment: the cells removed, and a seed for methods."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from irvis.encoding import as_frame, learn
from irvis.study.datasets import Dataset

Gaps = Callable[[np.ndarray, float, np.random.Generator], np.ndarray]
COMMON_RATE = 0.02  # the share of cells that most of the paper's tables lost; see notebook 2


class Trial(NamedTuple):
    """A table (n × m, its decision column last) and its outliers, shared by every method."""

    frame: pd.DataFrame
    values: np.ndarray  # the same as floats, with text coded in alphabetical order
    codes: np.ndarray  # which columns are so coded
    truth: np.ndarray
    rate: float = 0  # β, the share of cells that was asked to be removed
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
    label = "is_outlier" if isinstance(frame.columns[0], str) else frame.shape[1]
    return _labelled(frame.reset_index(drop=True), pd.Series(truth, dtype=float, name=label), truth)


@lru_cache(maxsize=32)
def whole(data: Dataset) -> Trial:
    """One of the paper's sets, which a user's method sees as numbers."""
    table = _labelled(data.X, data.y, data.is_outlier)
    return table._replace(frame=pd.DataFrame(table.values, columns=table.frame.columns))


def _labelled(X: pd.DataFrame, y: pd.Series, truth: np.ndarray) -> Trial:
    encoding, values = learn(frame := pd.concat([X, y], axis=1))
    return Trial(frame, values, encoding.is_categorical, truth.astype(bool))


def gaps_at_random(X: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(X.shape) < rate, np.nan, X)


def draw(
    name: str,
    data: Dataset | Trial,
    rate: float | None,
    seed: int,
    repeat: int,
    with_label: bool = False,
    gaps: Gaps | None = None,
) -> Trial:
    """The table at a missing rate β (equation 22). A higher rate removes the same cells and more.

    The paper's sets lose cells only if its own copies did, and by default as many. A user's table
    loses cells until β of them are missing. `gaps` replaces both rules.
    """
    if rate is None:
        rate = COMMON_RATE if gaps or isinstance(data, Trial) else data.entry.missing_rate
    entropy = [seed, repeat, zlib.crc32(name.encode())]
    cells, order = np.random.default_rng(entropy).spawn(2)
    frame, values, codes, truth, *_ = whole(data) if isinstance(data, Dataset) else data
    values = values.copy()
    if gaps:
        values[:, :-1] = gaps(values[:, :-1].copy(), rate, np.random.default_rng(entropy))
    elif isinstance(data, Trial) or data.entry.missing_rate:
        queue = cells.permutation(values.size)
        queue = queue[(queue + 1) % values.shape[1] > 0]  # the labels stay
        if isinstance(data, Trial):
            queue = queue[np.argsort(~np.isnan(values.flat[queue]), kind="stable")]
        values.flat[queue[: round(rate * len(queue))]] = np.nan
    seen = slice(None if with_label else -1)
    seed = int(order.integers(2**31))
    return Trial(frame.iloc[:, seen], values[:, seen].copy(), codes[seen], truth, rate, seed)
