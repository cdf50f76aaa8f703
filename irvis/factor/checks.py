"""What the outlier factor asks of a table and of its parameters."""

from numbers import Real

import numpy as np
import pandas as pd

from irvis.encoding import learn_encoding
from irvis.errors import InputError

# Equation 18 leaves out a granule's own column and one more, and needs a third to describe it.
MIN_COLUMNS = 3


def check_between_0_and_1(name: str, value: object) -> None:
    """Raise an InputError that names the parameter, unless its value is a number in [0, 1]."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number between 0 and 1, not {value!r}")


def numeric_values(frame: pd.DataFrame) -> np.ndarray:
    """Return the cells as floats in the frame's shape, with NaN for a missing value.

    Raise an InputError if there are too few columns, or if one holds anything but finite numbers,
    or holds no value at all.
    """
    if frame.shape[1] < MIN_COLUMNS:
        raise InputError(
            f"the outlier factor needs at least three columns, and the table has {frame.shape[1]}"
        )
    _, values = learn_encoding(frame, numbers_only=True)
    all_missing = frame.columns[np.isnan(values).all(axis=0)].tolist()
    if all_missing:
        raise InputError(f"column {all_missing[0]!r} is all missing, so its distance is undefined")
    return values
