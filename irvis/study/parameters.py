"""The notebooks' parameters: reading them from a script or from text, and checking them.

A parameter has the same kind and limits in every notebook, so one table says how each is checked.
"""

import ast
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pandas.api.types import is_list_like

from irvis.errors import InputError
from irvis.study import checks, datasets, published

#: A number, text, switch, list or None. Which of them it is depends on the parameter's name.
ParameterValue = Any

DATASET_NAMES = [name for name, entry in datasets.REGISTRY.items() if entry.paper]
SCORING_METHODS = ("cells", "joint", "per-column")  # those of `irvis score`
#: These say where a notebook saves its results, and change none of them.
WHERE_TO_SAVE = ("out", "job")
#: The values that stand for no selection, by parameter. A paper's name stands for its data sets.
WILDCARDS = {"datasets": tuple(datasets.PAPERS), "methods": ("all",), "other_lams": ("all",)}

#: The check for each parameter that holds one value.
CHECKS: dict[str, checks.Check] = {
    "lam": checks.fraction,
    "mu": checks.fraction,
    "missing_rate": checks.optional(checks.missing_rate),
    "repeats": checks.whole_number,
    "draws": checks.whole_number,
    "trees": checks.whole_number,
    "top": checks.whole_number,
    "splits": partial(checks.whole_number, least=2),  # a spread needs two
    "folds": checks.folds,
    "header": partial(checks.whole_number, least=-1),  # -1 asks for the header to be found
    "seed": checks.seed,
    "paper": partial(checks.one_of, choices=datasets.PAPERS),
    "dataset": partial(checks.one_of, choices=DATASET_NAMES),
    "method": partial(checks.one_of, choices=SCORING_METHODS),
    "quick": checks.switch,
    "full_credit_card": checks.switch,
    "forest": checks.switch,
    "key": checks.switch,
}
#: For each parameter that holds a list, the parameter as which its items are checked.
LIST_ITEMS = {
    "lams": "lam",
    "other_lams": "lam",
    "missing_rates": "missing_rate",
    "papers": "paper",
    "datasets": "dataset",
}
#: The values that a quick run sets.
QUICK = {"repeats": 1, "draws": 5, "folds": 2, "splits": 5, "trees": 4}


def checked(name: str, given: object) -> ParameterValue:
    """Return a parameter's value as a plain value of its kind, or raise an InputError.

    The value may be text from a command line. That of an unknown parameter stays as it is, unless
    it is a list in square brackets.

    >>> checked("lams", "[0.1, 1]")
    [0.1, 1.0]
    >>> checked("sheet", "2024")
    '2024'
    """
    value = _parsed(given)
    if name in WILDCARDS and isinstance(value, str):
        if value in WILDCARDS[name]:
            return value
        value = value.replace(",", " ").split()

    if name == "methods":
        return _checked_methods(value)
    if name in CHECKS:
        return CHECKS[name](name, value)
    if name in LIST_ITEMS:
        return [checked(LIST_ITEMS[name], item) for item in _items(name, value)]
    return value if isinstance(value, list) else given


def _items(name: str, value: object) -> list[object]:
    """Return the items of a parameter that holds a list. Only `other_lams` may have none."""
    if not isinstance(value, Iterable) or not is_list_like(value):
        raise checks.refusal(name, "a list in square brackets", value)
    items = list(value)
    if not items and name != "other_lams":
        raise checks.refusal(name, "a list with at least one value", value)
    return items


def _checked_methods(value: object) -> list[str]:
    """Return some of the outlier paper's methods, in the paper's order. OF must be among them."""
    papers_methods = list(published.auc().columns)
    wanted = [
        checks.one_of("each of methods", item, papers_methods) for item in _items("methods", value)
    ]
    if "OF" not in wanted:
        raise checks.refusal("methods", "a list that includes OF", value)
    return [method for method in papers_methods if method in wanted]


def without_wildcards(values: Mapping[str, ParameterValue]) -> dict[str, ParameterValue]:
    """Return the parameters, without those that hold one of their `WILDCARDS`."""
    return {name: value for name, value in values.items() if value not in WILDCARDS.get(name, ())}


def _parsed(given: object) -> object:
    """Return the Python value that a text spells or an array holds, and all else as it is."""
    value = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    try:
        return ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return value


def declared(script: Path) -> dict[str, str]:
    """Return the parameters that papermill finds in a notebook's script, with defaults as text."""
    import jupytext  # slow to import, like papermill
    from papermill.translators import PythonTranslator

    defaults = {}
    for cell in jupytext.read(script).cells:
        if "parameters" in cell.metadata.get("tags", []):
            for parameter in PythonTranslator.inspect(cell):
                defaults[parameter.name] = parameter.default
    return defaults


def made_quick(
    values: dict[str, ParameterValue], overridden: Collection[str]
) -> dict[str, ParameterValue]:
    """Return a notebook's parameters as a quick run has them.

    A value that the user has `overridden` is refused rather than silently replaced.
    """
    quick_values = {name: QUICK[name] for name in values if name in QUICK}
    for name, quick_value in quick_values.items():
        if name in overridden and values[name] != quick_value:
            raise InputError(f"quick sets {name} itself; leave out one of the two")
    return values | quick_values
