"""The notebooks' parameters. A name has the same kind and limits in every notebook."""

import ast
import math
from collections.abc import Iterable
from numbers import Integral, Real
from os import PathLike
from typing import Any

NUMBERS: dict[str, tuple[type, float, float]] = {
    "lam": (float, 0, 1),
    "mu": (float, 0, 1),
    "missing_rate": (float, 0, 0.9),
    "repeats": (int, 1, math.inf),
    "splits": (int, 2, math.inf),
    "folds": (int, 2, math.inf),
    "trees": (int, 1, math.inf),
    "top": (int, 1, math.inf),
    "header": (int, -1, math.inf),
    "seed": (int, 0, 2**31),
}
CHOICES = {
    "paper": ("outlier", "dtization"),
    "method": ("cells", "joint", "per-column"),
    "decimal": ("point", "comma", ""),
}
LISTS = {"lams": "lam", "missing_rates": "missing_rate", "papers": "paper"}
SWITCHES = ("quick", "full_credit_card")
NAMES = ("columns", "ignore", "categories", "gap", "not_gap")  # one text, or a list of them
TEXTS = ("file", "sheet", "delimiter", "encoding")


def checked(name: str, value: Any) -> Any:
    """`value`, which may be text from a command line, as a plain value of the name's kind.

    The value of a name that is not listed above is parsed, but not checked.
    """
    try:
        return _convert(name, value)
    except ValueError as wanted:
        raise ValueError(f"{name} must be {wanted}, not {value!r}") from None


def _convert(name: str, value: Any) -> Any:
    if name in NAMES and isinstance(items := _parse(value), list | tuple | set):
        return [str(item) for item in (sorted(items, key=str) if type(items) is set else items)]
    if name == "decimal" and value in (".", ","):
        return "point" if value == "." else "comma"
    if name in TEXTS + NAMES:
        _require(isinstance(value, str | Real | PathLike), "text")
        return str(value)
    value = _parse(value)
    if name == "missing_rate" and value is None:  # each set's own
        return None
    if name in LISTS:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        values = [_convert(LISTS[name], each) for each in value] if several else []
        _require(bool(values), "a list in square brackets, with at least one value")
        return values
    if name in CHOICES:
        _require(value in CHOICES[name], " or ".join(filter(None, CHOICES[name])))
    if name in SWITCHES:
        _require(isinstance(value, bool), "true or false")
    if name in NUMBERS:
        kind, low, high = NUMBERS[name]
        fits = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        _require(fits, "a whole number" if kind is int else "a number")
        limits = f"at least {low}" if high == math.inf else f"between {low} and {high}"
        _require(low <= value <= high, limits)
        return kind(value)
    return value


def _require(holds: bool, wanted: str) -> None:
    if not holds:
        raise ValueError(wanted)


def _parse(value: Any) -> Any:
    if not isinstance(value, str):
        return value.tolist() if hasattr(value, "tolist") else value
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(value.lower(), value))
    except (ValueError, SyntaxError):
        return value
