"""Whether a target holds classes or a quantity, and the form in which DTization's tree gets it."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from irvis.encoding import learn
from irvis.rounding import Rounding

FEW = 20  # distinct values that may be classes however they are numbered
USUAL_CLASSES = 10  # as of digits; more are taken for classes only with a warning
LEAST_PRESENT = 0.8  # the share of their range that numbered classes fill; a sample may lack some
THINNER = 5  # how many times rarer than its commonest value a count's largest is, at least
MOST_CODES = 100  # numbered classes that are ever assumed
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
SAY_WHICH = "To say which it is, give the task: 'classification' or 'regression'."


def read_target(y: Any, task: str) -> tuple[str, np.ndarray]:
    """The task, decided if it is "auto", and y as class numbers or as a quantity without units."""
    target = _column(y)
    if task == "auto":
        task = "classification" if holds_classes(target) else "regression"
    if task == "classification":
        return task, pd.factorize(target, sort=True)[0]
    try:
        quantity = target.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"task='regression' needs a numeric y ({error}).") from None
    return task, on_exact_grid(quantity)


def holds_classes(y: pd.Series) -> bool:
    """Labels are classes and fractions a quantity. Whole numbers may be either.

    They are judged by how they recur, with a warning if the other reading is plausible too.
    """
    if pd.api.types.infer_dtype(y) not in NUMBERS:
        if y.nunique() > max(FEW, len(y) / 2):
            raise ValueError(
                f"y is not numeric, yet its {len(y)} rows hold {y.nunique()} different values: "
                f"too many for classes. {SAY_WHICH}"
            )
        is_text = pd.api.types.infer_dtype(y) == "string"
        if is_text and y.nunique() > USUAL_CLASSES and pd.to_numeric(y, "coerce").notna().all():
            message = f"y holds numbers as text, and is taken for classes. {SAY_WHICH}"
            warnings.warn(message, stacklevel=2)
        return True
    values, counts = np.unique(y.to_numpy(dtype=float), return_counts=True)
    if not np.allclose(values, np.rint(values), rtol=0, atol=Rounding(values).noise):
        return False
    values = np.rint(values)
    if len(values) <= 2:
        return True
    classes = _look_like_classes(values, counts)
    doubtful = _may_be_a_count(counts) if classes else _may_be_classes(values, counts)
    if doubtful:
        warnings.warn(
            f"y holds {len(values)} different whole numbers from {values[0]:.0f} to "
            f"{values[-1]:.0f}, and is taken for {'classes' if classes else 'a quantity'}. "
            f"{SAY_WHICH}",
            stacklevel=2,
        )
    return classes


def _are_numbered(values: np.ndarray) -> bool:
    """Whether sorted whole numbers run from 0 or 1, with few of them absent."""
    return values[0] in (0, 1) and len(values) >= LEAST_PRESENT * (values[-1] - values[0] + 1)


def _look_like_classes(values: np.ndarray, counts: np.ndarray) -> bool:
    """The better guess for sorted whole numbers, which occur `counts` times."""
    if len(values) > FEW:
        # A count thins out towards its largest values, while every class has some rows.
        return bool(_are_numbered(values) and len(values) <= MOST_CODES and counts.min() >= 3)
    if _are_numbered(values):
        return bool(counts.max() > 1)
    # −1 is a common label; anything lower is a signed quantity such as a goal difference.
    return bool(counts.mean() >= 5 and values[0] >= -1)


def _may_be_a_count(counts: np.ndarray) -> bool:
    """Whether supposed classes are unusually many, or thin out at the top as a count does."""
    thins_out = len(counts) > 3 and counts[-1] < counts.max() / THINNER
    return len(counts) > USUAL_CLASSES or thins_out


def _may_be_classes(values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether a supposed quantity recurs as classes do, and is either few values or numbered."""
    few = len(values) <= FEW and values[0] >= -1
    return counts.mean() >= 2 and (few or _are_numbered(values))


def on_exact_grid(y: np.ndarray) -> np.ndarray:
    """y centred and rounded to whole numbers whose squares sum to about 2^50.

    Every sum a regression tree takes is then exact. Otherwise rounding, and so y's units and
    the order of the rows, would choose between equal splits and decide which nodes are pure.
    """
    if y.min() == y.max():
        return np.zeros_like(y)
    unit = (y - y.min()) / np.ptp(y)
    centred = unit - unit.mean()
    return np.rint(2**25 * centred / np.sqrt(np.sum(centred**2)))


def _column(y: Any) -> pd.Series:
    """y as one column with no gap and no infinity, keeping a categorical type."""
    if y is None:
        raise ValueError("DTization requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series | pd.DataFrame | pd.Categorical | list):
        y = np.asanyarray(y)
    table = pd.DataFrame(y)
    if table.empty or table.shape[1] != 1:
        raise ValueError(f"y must be one column with some rows, but its shape is {table.shape}.")
    column = table.iloc[:, 0]
    unusable = column.isna() | column.isin([np.inf, -np.inf])
    if unusable.any():
        raise ValueError(
            f"y is missing (NaN) or infinite in {unusable.sum()} of its {len(column)} rows. "
            "Leave those rows out when fitting."
        )
    if pd.api.types.infer_dtype(column) in NUMBERS:
        return pd.Series(learn(table)[1][:, 0])
    return column
