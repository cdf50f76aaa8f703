"""One draw of all that is random in an experiment: the cells removed, and a seed for methods."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
import pandas as pd

from irvis.encoding import learn
from irvis.study.comparison.entries import labelled
from irvis.study.datasets import Dataset

FRAILTY = 3  # how much faster an outlier's cells go missing, under "outliers"
COMMON_RATE = 0.02  # the share of cells that most of the paper's tables lost; see notebook 2


class Trial(NamedTuple):
    """A table (n × m, its decision column last) and its outliers, shared by every method."""

    frame: pd.DataFrame
    values: np.ndarray  # the same as floats, with text coded in alphabetical order
    codes: np.ndarray  # which columns are so coded
    truth: np.ndarray
    rate: float = 0  # β, the share of cells that was asked to be removed
    seed: int = 0  # for methods that draw at random


def own(X: Any, is_outlier: Any, *, with_label: bool) -> Trial:
    """A user's table, checked."""
    frame, truth = labelled(X, is_outlier, with_label)
    if {*truth} != {False, True}:
        raise ValueError(
            "is_outlier must hold True (or 1) for outliers and False (or 0) for other rows; "
            f"it holds {truth.unique()[:5].tolist()}."
        )
    truth = truth.astype(float)
    if (share := truth.mean()) > 0.5:
        warn(f"{share:.0%} of a set's rows are outliers. Is is_outlier backwards?", stacklevel=4)
    name = "is_outlier" if isinstance(frame.columns[0], str) else frame.shape[1]
    return _labelled(frame, truth.rename(name), truth.values)


@lru_cache(maxsize=32)
def whole(data: Dataset) -> Trial:
    """One of the paper's sets, which a user's method sees as numbers."""
    table = _labelled(data.X, data.y, data.is_outlier)
    return table._replace(frame=pd.DataFrame(table.values, columns=table.frame.columns))


def _labelled(X: pd.DataFrame, y: pd.Series, truth: np.ndarray) -> Trial:
    encoding, values = learn(frame := pd.concat([X, y], axis=1))
    return Trial(frame, values, encoding.is_categorical, truth.astype(bool))


def as_floats(given: Any) -> np.ndarray:
    """What a user's function returns, with NaN for a masked cell."""
    return np.ma.filled(np.ma.array(given, float), np.nan)


def hazards(mechanism: str, X: np.ndarray, truth: np.ndarray, rng: Any) -> np.ndarray:
    """How fast each cell of X goes missing, in proportion; NaN for never (Rubin, 1976).

    MNAR: its own value's rank in its column. MAR: its row's rank in one column, which is drawn
    from those that vary, and stays whole. outliers: by its row's label. Under MCAR all are alike.
    """
    if mechanism == "outliers":
        return FRAILTY ** truth[:, None]
    table = pd.DataFrame(X)
    places = table.rank(pct=True).fillna(0.5)
    if mechanism == "MNAR":
        return places.values
    cause = np.argmax(rng.random(X.shape[1]) * (table.nunique() > 1))
    return np.where(places.columns == cause, np.nan, places[[cause]])


def draw(
    name: str,
    data: Dataset | Trial,
    rate: float | None,
    seed: int,
    repeat: int,
    with_label: bool = False,
    gaps: str | Callable | None = None,
) -> Trial:
    """The table at a missing rate β (equation 22). A higher rate removes the same cells and more.

    Each cell waits an exponential time at its hazard, and the first β of them go. In a user's table
    those that are missing already count among these. A function `gaps` replaces all that.
    """
    if rate is None:
        rate = COMMON_RATE if gaps or isinstance(data, Trial) else data.entry.missing_rate
    entropy = [seed, repeat, zlib.crc32(name.encode())]
    cells, order = (rng := np.random.default_rng(entropy)).spawn(2)
    frame, values, codes, truth, *_ = whole(data) if isinstance(data, Dataset) else data
    X = (values := values.copy())[:, :-1]  # the labels stay
    if callable(gaps):
        left = as_floats(gaps(X.copy(), rate, rng))
        if left.shape != X.shape or not (np.isnan(left) | (left == X)).all():
            raise ValueError(
                "gaps must return the values that it gets, with NaN in the cells to remove. "
                "For a mask of those, return np.where(mask, np.nan, values)."
            )
        X[:] = left
    else:
        turn = cells.permutation(values.size).argsort().reshape(values.shape)[:, :-1]
        wait = -np.log1p(-turn / values.size)
        if gaps and gaps != "MCAR":
            wait /= hazards(gaps, X, truth, rng)
        wait[np.isnan(X) & isinstance(data, Trial)] = -1
        gone = wait.argsort(None)[: round(rate * X.size)]
        if np.isnan(wait.flat[gone]).any():
            raise ValueError(f"MAR keeps a column whole, so {name!r} cannot lose {rate:.0%}.")
        X.flat[gone] = np.nan
    seen = slice(None if with_label else -1)
    seed = int(order.integers(2**31))
    return Trial(frame.iloc[:, seen], values[:, seen].copy(), codes[seen], truth, rate, seed)
