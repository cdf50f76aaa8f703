"""Definition 3.4 for whole tables: the same numbers as `definitions.factor`, fast."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from irvis.compiled import in_threads
from irvis.factor.granules import Granulation, granulate
from irvis.factor.approximations import UNIT, Relations

MAX_COLUMNS = 1000
# Each thread sorts its own copy of the table, so a large table gets fewer threads.
CELLS_IN_FLIGHT = 30_000_000


def outlier_factor(X: Any, lam: float = 0.2) -> np.ndarray:
    """The λ-outlier factor of each row of X (Definition 3.4), higher meaning stranger.

    X is an array or DataFrame of numbers with at least three columns. NaN, None and pd.NA are
    gaps. Two values are tolerant when they differ by at most `lam` times their column's range.

    As published, a gap raises a row's factor. `irvis.OutlierFactor` treats it as no evidence.
    """
    check_tolerance(lam)
    attributes = in_threads(lambda column: granulate(column, lam), _columns(X))
    total = np.zeros(len(attributes[0].rank), np.int64)
    for attribute, accuracy in zip(attributes, accuracy_terms(attributes), strict=True):
        share = attribute.sizes() / len(total)
        weight = 1 - np.cbrt(share)  # equation 20
        degree = 1 - share[attribute.rank] * accuracy  # equation 18
        total += np.rint(weight[attribute.rank] * degree * UNIT).astype(np.int64)
    return total / (UNIT * len(attributes))  # equation 21


def accuracy_terms(attributes: Sequence[Granulation]) -> list[np.ndarray]:
    """For each attribute and row, the mean of accuracies that equation 18 multiplies by |g|/n."""
    m, n = len(attributes), len(attributes[0].rank)
    threads = max(2, CELLS_IN_FLIGHT // (n * m))
    return in_threads(Relations(attributes).accuracy_term, range(m), threads)


def check_tolerance(lam: Any) -> None:
    if isinstance(lam, bool) or not isinstance(lam, Real) or not 0 <= float(lam) <= 1:
        raise ValueError(f"lam (λ) must be a number between 0 and 1, not {lam!r}")


def _columns(X: Any) -> list[np.ndarray]:
    if np.ndim(X) != 2:
        raise ValueError(f"X must be a table with rows and columns, not {np.ndim(X)}-dimensional")
    frame = pd.DataFrame(X, copy=False)
    n, m = frame.shape
    if not 3 <= m <= MAX_COLUMNS:
        raise ValueError(
            f"the outlier factor needs at least three columns and at most {MAX_COLUMNS}; X has {m}"
        )
    if n == 0:
        raise ValueError("X has no rows")
    return [_numbers(name, column) for name, column in frame.items()]


def _numbers(name: Hashable, column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "biuf":
        column = column.astype(object)
        for row, value in column.dropna().items():
            if not isinstance(value, Real | Decimal | np.bool_):
                kind = "text" if isinstance(value, str) else type(value).__name__
                raise ValueError(f"column {name!r} holds {kind}, not numbers: {value!r}, row {row}")
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        row = column.index[np.isinf(values).argmax()]
        raise ValueError(f"column {name!r} holds infinity, row {row}; use NaN for a gap")
    if np.isnan(values).all():
        raise ValueError(f"column {name!r} is all missing, so its distance is undefined")
    return _as_typed(values) if str(column.dtype).lower() == "float32" else values


def _as_typed(values: np.ndarray) -> np.ndarray:
    """Undo single precision's rounding of short decimals, so that 0.8 − 0.6 is 0.2 there too."""
    scale = 10.0 ** (5 - np.floor(np.log10(np.where(values == 0, 1, np.abs(values)))))
    short = np.rint(values * scale) / scale
    return short if np.array_equal(short.astype(np.float32), values, equal_nan=True) else values
