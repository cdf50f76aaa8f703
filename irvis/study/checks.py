"""Checks on single arguments, for `irvis.compare`, `irvis.compare_scalers` and the notebooks.

Each takes the argument's name and its value. It returns the value as a plain Python one, or raises
an InputError that names the argument.
"""

import math
from collections.abc import Callable, Collection

import numpy as np

from irvis.errors import InputError

Check = Callable[[str, object], object]

MAX_MISSING_RATE = 0.9  # so that some cells are left to score
MAX_SEED = 2**32 - 1  # the largest that scikit-learn takes
MIN_FOLDS = 2  # one to learn from and one to test on
TASKS = ("auto", "classification", "regression")


def number(name: str, value: object, least: float, most: float = math.inf) -> float:
    """Return the value as a float, if it is a number within the limits."""
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise refusal(name, "a number", value)
    _check_limits(name, value, least, most)
    return float(value)


def whole_number(name: str, value: object, least: int = 1, most: float = math.inf) -> int:
    """Return the value, if it is an integer within the limits."""
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise refusal(name, "a whole number", value)
    _check_limits(name, value, least, most)
    return value


def fraction(name: str, value: object) -> float:
    """Return the value, if it is a number from 0 to 1."""
    return number(name, value, 0, 1)


def missing_rate(name: str, value: object) -> float:
    """Return the value, if it is a share of cells that may be removed."""
    return number(name, value, 0, MAX_MISSING_RATE)


def seed(name: str, value: object) -> int:
    """Return the value, if it can seed a random generator."""
    return whole_number(name, value, 0, MAX_SEED)


def folds(name: str, value: object) -> int:
    """Return the value, if it is a number of folds for cross-validation."""
    return whole_number(name, value, MIN_FOLDS)


def switch(name: str, value: object) -> bool:
    """Return the value, if it is True or False."""
    value = _plain(value)
    if not isinstance(value, bool):
        raise refusal(name, "True or False", value)
    return value


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """Return the value, if it is one of the choices."""
    value = _plain(value)
    if not isinstance(value, str) or value not in choices:
        raise refusal(name, " or ".join(choices), value)
    return value


def task(name: str, value: object) -> str:
    """Return the value, if it names a learning task."""
    return one_of(name, value, TASKS)


def optional(check: Check) -> Check:
    """Return a check that lets None pass, and is otherwise the same."""

    def check_unless_none(name: str, value: object) -> object:
        return None if value is None else check(name, value)

    return check_unless_none


def refusal(name: str, expected: str, value: object) -> InputError:
    """Return the error that says what an argument must be, and what it is."""
    return InputError(f"{name} must be {expected}, not {value!r}")


def _plain(value: object) -> object:
    """Return a NumPy number or array as Python's own number or list, and all else as it is."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _check_limits(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:  # which refuses NaN too
        limits = f"at least {least}" if most == math.inf else f"between {least} and {most}"
        raise refusal(name, limits, value)
