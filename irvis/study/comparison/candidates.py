"""The methods of a comparison, checked before anything runs.

A method may come in several versions, its *candidates*: the items of a user's list, or the
combinations of settings for one of the paper's methods. Most methods have a single candidate.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeGuard

from irvis.study.checks import Check
from irvis.study.comparison.inputs import as_list

#: A function, or an estimator of any library or none. They have no type in common.
Method = Any


@dataclass(frozen=True, eq=False)
class Candidate:
    """One version of a method."""

    name: str  # the method's name
    label: str  # what tells it from the method's other candidates: "k=5", "#0", or nothing
    method: Method
    is_users: bool  # whether it is the user's, rather than the paper's


def from_user(methods: object, check_kind: Callable[[str, Method], None]) -> list[Candidate]:
    """Return the candidates in a user's {name: method, or list of methods}, which may be None.

    `check_kind(name, method)` raises an error if a method does not suit the comparison.
    """
    if methods is None:
        return []
    if not _has_text_keys(methods):
        raise TypeError('Give your methods names, as in {"Mine": method}.')

    candidates = []
    for name, given in methods.items():
        if isinstance(given, list | tuple):
            by_label = {f"#{place}": method for place, method in enumerate(given)}
        else:
            by_label = {"": given}
        if not by_label:
            raise ValueError(f"{name!r} has an empty list of candidates.")
        for label, method in by_label.items():
            if isinstance(method, type):
                raise TypeError(f"{name!r} is a class; pass an instance, with brackets.")
            check_kind(name, method)
            candidates.append(Candidate(name, label, method, is_users=True))
    return candidates


def from_paper(
    beside: object, available: Mapping[str, Method], setting_checks: Mapping[str, Check]
) -> list[Candidate]:
    """Return the candidates that the argument `beside` asks for, from the `available` methods.

    `beside` is a name, several names, or {name: {setting: value, or list of values}}. A setting
    that has an entry in `setting_checks` must pass that check.
    """
    if isinstance(beside, Mapping):
        requests = list(beside.items())
    else:
        requests = [(name, {}) for name in as_list(beside)]

    candidates = {}  # by name and label, so that one that is asked for twice runs once
    for name, grid in requests:
        if not isinstance(name, str) or name not in available:
            raise ValueError(
                f"beside names {name!r}, but the paper has no such method; "
                f"it has {list(available)}."
            )
        for label, settings in _combinations(name, grid, setting_checks).items():
            method = copy(available[name]).set_params(**settings)
            candidates[name, label] = Candidate(name, label, method, is_users=False)
    return list(candidates.values())


def combine(papers: list[Candidate], users: list[Candidate]) -> list[Candidate]:
    """Return the paper's candidates and then the user's, if there are any and no names clash."""
    if not papers and not users:
        raise ValueError("There is no method to run.")
    papers_names = method_names(papers)
    for name in method_names(users):
        if name in papers_names:
            raise ValueError(f"{name!r} is one of the paper's methods; give yours another name.")
    return papers + users


def check_choice_is_possible(candidates: list[Candidate], n_datasets: int) -> None:
    """Refuse several candidates for a method if there is no other data set to choose on."""
    needs_choice = len(candidates) > len(method_names(candidates))
    if needs_choice and n_datasets == 1:
        raise ValueError("A candidate is chosen on the other data sets, so name at least two.")


def method_names(candidates: list[Candidate]) -> list[str]:
    """Return the names of the candidates' methods, each once and in order."""
    return list(dict.fromkeys(candidate.name for candidate in candidates))


def _combinations(
    name: str, grid: object, setting_checks: Mapping[str, Check]
) -> dict[str, dict[str, object]]:
    """Return each combination of the settings in a method's grid, under its label.

    >>> _combinations("KNN", {"k": [5, 9]}, {})
    {'k=5': {'k': 5}, 'k=9': {'k': 9}}
    """
    if not _has_text_keys(grid):
        raise TypeError(f'Give {name} settings such as {{}}, {{"k": 9}} or {{"k": [5, 9]}}.')

    combinations = {}
    for values in product(*map(as_list, grid.values())):
        settings = dict(zip(grid, values, strict=True))
        label = ", ".join(f"{setting}={value}" for setting, value in settings.items())
        for setting, value in settings.items():
            if setting in setting_checks:
                settings[setting] = setting_checks[setting](setting, value)
        combinations[label] = settings
    if not combinations:
        raise ValueError(f"{name!r} has an empty list of candidates.")
    return combinations


def _has_text_keys(given: object) -> TypeGuard[Mapping[str, object]]:
    return isinstance(given, Mapping) and all(isinstance(key, str) for key in given)
