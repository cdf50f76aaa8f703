"""Read DTization's target y: decide whether it holds classes or a quantity, and encode it.

Labels are classes, and fractions are a quantity. Whole numbers may be either, so they are judged
by how they recur. docs/dtization.md gives these rules as a table.
"""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding import learn_encoding
from irvis.rounding import Rounding

# These limits are rules of thumb. Each trades taking a count or a rating for classes against taking
# classes for a quantity.
BINARY_CLASSES = 2  # so many values are always classes: both kinds of tree would split them alike
MAX_ARBITRARY_CLASSES = 20  # up to so many values may be classes, whatever their numbers are
MAX_NUMBERED_CLASSES = 100  # up to so many may be classes if they are numbered from 0 or 1
MAX_USUAL_CLASSES = 10  # as for the ten digits; more are taken for classes only with a warning
MIN_SHARE_OF_RANGE = 0.8  # numbered classes fill this much of their range; a sample may lack some
LOWEST_CLASS_LABEL = -1  # anything lower is a signed quantity, such as a goal difference
MIN_ROWS_IN_EVERY_CLASS = 3  # asked of many numbered classes; a count's top values are rarer
MIN_MEAN_ROWS_FOR_CLASSES = 5  # rows per value from which unnumbered values are taken for classes
MIN_MEAN_ROWS_FOR_DOUBT = 2  # rows per value from which a supposed quantity might be classes
MIN_VALUES_OF_A_COUNT = 4  # with fewer, a rare last value is just a rare class
COUNT_TAIL_RARITY = 5  # a count's largest value is over so many times rarer than its commonest

# The length (root sum of squares) of an encoded quantity. Its squares then sum to about 2⁵⁰, and
# a float holds every whole number up to 2⁵³ exactly.
ENCODED_LENGTH = 2**25

NUMERIC_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")  # as pandas infers them
ADVICE = "To say which it is, give the task: 'classification' or 'regression'."


def read_target(y: ArrayLike | pd.DataFrame, task: str) -> tuple[str, np.ndarray]:
    """Return the task, and y encoded for a decision tree, with one number per row.

    The task "auto" is replaced by "classification" or "regression". Classes are numbered from 0 in
    sorted order, and a quantity is put `on_exact_grid`.

    >>> read_target(["pear", "apple", "pear"], "auto")
    ('classification', array([1, 0, 1]))
    """
    target = as_column(y)
    if _is_numeric(target):
        # Read it as any column of numbers is read, so that 0.1 + 0.2 and 0.3 are one value.
        _, values = learn_encoding(target.to_frame())
        target = pd.Series(values[:, 0])
    if task == "auto":
        task = "classification" if holds_classes(target) else "regression"
    if task == "classification":
        class_numbers, _ = pd.factorize(target, sort=True)
        return task, class_numbers
    try:
        quantity = target.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"task='regression' needs a numeric y ({error}).") from None
    return task, on_exact_grid(quantity)


def as_column(y: ArrayLike | pd.DataFrame | None) -> pd.Series:
    """Return y as a Series of the same type. Refuse all but one column of known, finite values."""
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
    return column


def holds_classes(y: pd.Series) -> bool:
    """Guess whether y holds classes and not a quantity. Warn if the opposite is plausible too."""
    if not _is_numeric(y):
        _check_labels(y)
        return True
    values, counts = np.unique(y.to_numpy(dtype=float), return_counts=True)
    whole_values = np.rint(values)
    if not np.allclose(values, whole_values, rtol=0, atol=Rounding(values).noise):
        return False
    if len(whole_values) <= BINARY_CLASSES:
        return True

    are_classes = _look_like_classes(whole_values, counts)
    if are_classes:
        guess = "classes"
        is_doubtful = _may_be_a_count(counts)
    else:
        guess = "a quantity"
        is_doubtful = _may_be_classes(whole_values, counts)
    if is_doubtful:
        warnings.warn(
            f"y holds {len(whole_values)} different whole numbers from {whole_values[0]:.0f} to "
            f"{whole_values[-1]:.0f}, and is taken for {guess}. {ADVICE}",
            stacklevel=2,
        )
    return are_classes


def on_exact_grid(y: np.ndarray) -> np.ndarray:
    """Return a quantity centred, scaled to `ENCODED_LENGTH` and rounded to whole numbers.

    Every sum that a regression tree takes of these is exact. Otherwise rounding errors, which
    depend on y's units and on the order of the rows, would choose between equally good splits and
    decide which nodes are pure.
    """
    if y.min() == y.max():
        return np.zeros_like(y)
    from_0_to_1 = (y - y.min()) / np.ptp(y)
    centred = from_0_to_1 - from_0_to_1.mean()
    length = np.sqrt(np.sum(centred**2))
    return np.rint(ENCODED_LENGTH * centred / length)


def _is_numeric(y: pd.Series) -> bool:
    """Return whether y holds numbers. Booleans and pandas categories do not count as numbers."""
    return pd.api.types.infer_dtype(y) in NUMERIC_TYPES


def _check_labels(y: pd.Series) -> None:
    """Refuse labels that are too varied to be classes, and warn of numbers kept as text."""
    n_labels = y.nunique()
    if n_labels > max(MAX_ARBITRARY_CLASSES, len(y) / 2):
        raise ValueError(
            f"y is not numeric, yet its {len(y)} rows hold {n_labels} different values: "
            f"too many for classes. {ADVICE}"
        )
    is_text = pd.api.types.infer_dtype(y) == "string"
    if is_text and n_labels > MAX_USUAL_CLASSES and pd.to_numeric(y, "coerce").notna().all():
        warnings.warn(f"y holds numbers as text, and is taken for classes. {ADVICE}", stacklevel=2)


# In the functions below, `values` are y's distinct whole numbers in rising order, and `counts` says
# how many rows hold each.


def _look_like_classes(values: np.ndarray, counts: np.ndarray) -> bool:
    """Return whether classes are a better guess than a quantity."""
    if len(values) > MAX_NUMBERED_CLASSES:
        return False
    if len(values) > MAX_ARBITRARY_CLASSES:
        return _are_numbered(values) and bool(counts.min() >= MIN_ROWS_IN_EVERY_CLASS)
    if _are_numbered(values):
        return bool(counts.max() > 1)
    return bool(counts.mean() >= MIN_MEAN_ROWS_FOR_CLASSES and values[0] >= LOWEST_CLASS_LABEL)


def _are_numbered(values: np.ndarray) -> bool:
    """Return whether the values start at 0 or 1 and skip few numbers, as class numbers do."""
    numbers_in_range = values[-1] - values[0] + 1
    return bool(values[0] in (0, 1) and len(values) >= MIN_SHARE_OF_RANGE * numbers_in_range)


def _may_be_a_count(counts: np.ndarray) -> bool:
    """Return whether supposed classes are unusually many, or grow rare at the top like a count."""
    if len(counts) > MAX_USUAL_CLASSES:
        return True
    largest_is_rare = counts[-1] < counts.max() / COUNT_TAIL_RARITY
    return bool(len(counts) >= MIN_VALUES_OF_A_COUNT and largest_is_rare)


def _may_be_classes(values: np.ndarray, counts: np.ndarray) -> bool:
    """Return whether the values of a supposed quantity recur, and could be class labels."""
    recur = counts.mean() >= MIN_MEAN_ROWS_FOR_DOUBT
    could_be_arbitrary = len(values) <= MAX_ARBITRARY_CLASSES and values[0] >= LOWEST_CLASS_LABEL
    return bool(recur and (could_be_arbitrary or _are_numbered(values)))
