"""Definition 3.4 for whole tables: the same numbers as `definitions.factor`, fast.

No n × n matrix is built. search.py is fast where rows have many neighbours, and pairs.py where they
have few. Both count the same whole numbers, so the choice changes the time and never the result.
"""

from numbers import Real
from typing import Any

import numpy as np

from irvis.compiled import in_threads
from irvis.encoding import as_frame, learn
from irvis.errors import InputError
from irvis.factor import pairs, search
from irvis.factor.granules import Granulation, granulate
from irvis.factor.packing import pack
from irvis.factor.tally import UNIT

MAX_COLUMNS = 1000
# Each thread sorts its own copy of the table, so a large table gets fewer threads.
CELLS_IN_FLIGHT = 30_000_000
FEW_CELLS = 12_000  # below this, starting threads costs more than they save


def outlier_factor(X: Any, lam: float = 0.2) -> np.ndarray:
    """The λ-outlier factor of each row of X (Definition 3.4), higher meaning stranger.

    X is a table of numbers with at least three columns. NaN, None, pd.NA and masked cells are
    gaps. Two values are tolerant when they differ by at most `lam` times their column's range.

    As published, a gap raises a row's factor. `irvis.OutlierFactor` treats it as no evidence.
    """
    check_tolerance(lam)
    return factors(_columns(X), lam)


def factors(columns: np.ndarray, lam: float) -> np.ndarray:
    """Equation 21 for m × n floats that are already checked, with NaN for a gap."""
    attributes = in_threads(lambda column: granulate(column, lam), columns, _threads(columns.size))
    m, n = columns.shape
    total = np.zeros(n, np.int64)
    for attribute, accuracy in zip(attributes, accuracy_terms(attributes), strict=True):
        share = attribute.sizes()[attribute.rank] / n
        total += np.rint(term(share, accuracy) * UNIT).astype(np.int64)
    return total / (UNIT * m)


def term(share: np.ndarray, accuracy: np.ndarray) -> np.ndarray:
    """The weight (equation 20) times the degree of outlierness (18), where share is |g|/n."""
    return (1 - np.cbrt(share)) * (1 - share * accuracy)


def accuracy_terms(attributes: list[Granulation]) -> list[np.ndarray]:
    """For each attribute and row, the mean of accuracies that equation 18 multiplies by |g|/n."""
    cells, bins = pack(attributes)
    if pairs.suits(cells):
        return pairs.accuracy_terms(attributes, cells, bins)
    return in_threads(
        lambda a: search.accuracy_term(a, attributes[a], cells, bins),
        range(len(attributes)),
        _threads(cells[0].size),
    )


def _threads(cells: int) -> int:
    return 1 if cells < FEW_CELLS else max(2, CELLS_IN_FLIGHT // cells)


def check_tolerance(lam: Any) -> None:
    if isinstance(lam, bool) or not isinstance(lam, Real) or not 0 <= float(lam) <= 1:
        raise InputError(f"lam (λ) must be a number between 0 and 1, not {lam!r}")


def _columns(X: Any) -> np.ndarray:
    frame = as_frame(X)
    if not 3 <= (m := frame.shape[1]) <= MAX_COLUMNS:
        raise InputError(
            f"the outlier factor needs at least three columns and at most {MAX_COLUMNS}; X has {m}"
        )
    values = learn(frame, numbers_only=True)[1]
    for name in frame.columns[np.isnan(values).all(axis=0)]:
        raise InputError(f"column {name!r} is all missing, so its distance is undefined")
    return values.T
