"""The parameters of notebooks and methods. A name has the same kind and limits everywhere."""

import ast
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

from pandas.api.types import is_list_like

from irvis.errors import InputError
from irvis.study import datasets

# The limits have the type of the value.
NUMBERS = {
    "lam": (0.0, 1),
    "mu": (0.0, 1),
    "missing_rate": (0.0, 0.9),
    **dict.fromkeys(["repeats", "draws"], (1, math.inf)),
    "splits": (2, math.inf),
    "folds": (2, math.inf),
    "trees": (1, math.inf),
    "top": (1, math.inf),
    "header": (-1, math.inf),
    "seed": (0, 2**32 - 1),
    "k": (1, math.inf),
    "bins": (2, math.inf),
    **dict.fromkeys(["radius", "reach"], (0.0, 1)),
    **dict.fromkeys(["s", "narrowness"], (0.001, math.inf)),
}
CHOICES = {
    "paper": datasets.PAPERS,
    "dataset": [name for name, entry in datasets.REGISTRY.items() if entry.paper],
    "method": ("cells", "joint", "per-column"),
    "task": ("auto", "classification", "regression"),
    "errors": ("warn", "raise"),
    "mechanism": ("MCAR", "MAR", "MNAR", "outliers"),
}
LISTS = ("lams", "missing_rates", "papers", "datasets", "mechanisms")  # items as the singular
SWITCHES = ("quick", "full_credit_card", "forest")
QUICK = {"repeats": 1, "draws": 5, "folds": 2, "splits": 5, "trees": 4}  # what a quick run sets


def declared(script: Path) -> dict[str, str]:
    """The parameters that papermill finds in a notebook's script, each with its default as text."""
    import jupytext  # slow to import, like papermill
    from papermill.translators import PythonTranslator

    cells = [c for c in jupytext.read(script).cells if "parameters" in c.metadata.get("tags", [])]
    return {each.name: each.default for cell in cells for each in PythonTranslator.inspect(cell)}


def made_quick(values: dict[str, Any], script: Path) -> dict[str, Any]:
    """A notebook's parameters as a quick run has them.

    A value that is not the default in its `script` was asked for, so it is refused, not replaced.
    """
    replaced = {name: QUICK[name] for name in values if name in QUICK}
    defaults = declared(script) if replaced and script.exists() else {}
    for name in replaced.keys() & defaults:
        if values[name] not in (QUICK[name], checked(name, defaults[name])):
            raise InputError(f"quick sets {name} itself; leave out one of the two")
    return values | replaced


def checked(name: str, given: Any) -> Any:
    """A value, which may be text from a command line, as a plain value of the name's kind.

    The value of a name that is not listed above stays as it is, unless it is a list in brackets.
    """

    def require(holds: Any, wanted: str) -> None:
        if not holds:
            raise InputError(f"{name} must be {wanted}, not {given!r}")

    value = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval({"true": "True", "false": "False"}.get(value.lower(), value))
    if name == "datasets" and isinstance(value, str):
        if value in datasets.PAPERS:
            return value
        value = value.replace(",", " ").split()
    if name not in (*NUMBERS, *CHOICES, *LISTS, *SWITCHES):
        return value if isinstance(value, list) else given
    if name in LISTS:
        require(is_list_like(value) and value, "a list in square brackets, with at least one value")
        return [checked(name.removesuffix("s"), each) for each in value]
    if name in CHOICES:
        require(value in list(CHOICES[name]), " or ".join(CHOICES[name]))
    if name in SWITCHES:
        require(isinstance(value, bool), "true or false")
    if name in NUMBERS and (name, value) not in [("missing_rate", None), ("reach", None)]:
        low, high = NUMBERS[name]
        kind = type(low)
        require(type(value) in (int, kind), "a whole number" if kind is int else "a number")
        limits = f"at least {low}" if high == math.inf else f"between {low:g} and {high}"
        require(low <= value <= high, limits)
        return kind(value)
    return value
