"""Sets of row or column labels: how they are checked, and how they are shown."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache

import pandas as pd

from irvis.errors import InputError

Labels = Hashable | Iterable[Hashable]  # one label, or several
MAX_LISTED = 12  # a message or an explanation names at most this many members of a set


class LabelSet(set):
    """A set that lists its members in order, so that it looks the same each time it is shown."""

    def __iter__(self) -> Iterator[Hashable]:
        """Go through the members in natural order."""
        return iter(sorted(super().__iter__(), key=_natural_order))

    def __repr__(self) -> str:
        """Write the set as Python code would."""
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"


def braces(labels: Iterable[Hashable]) -> str:
    """Write a set as the paper does.

    >>> braces(["o10", "o2"]), braces([])
    ('{o2, o10}', '∅')
    """
    return _in_braces([str(label) for label in LabelSet(labels)])


def abridged(labels: Iterable[Hashable], write: Callable[[Hashable], str] = str) -> str:
    """Write a set like `braces`, but a long one as its first members and its size.

    `write` gives the text of one member.
    """
    members = list(LabelSet(labels))
    names = [write(label) for label in members[:MAX_LISTED]]
    if len(members) > MAX_LISTED:
        names.append(f"… ({len(members)} in all)")
    return _in_braces(names)


def _in_braces(names: list[str]) -> str:
    return "{" + ", ".join(names) + "}" if names else "∅"


def checked_label(label: object, present: frozenset[Hashable], kind: str) -> Hashable:
    """Return the label if it is one of those `present`, or else raise an InputError.

    `kind` is "row" or "column", for the message.
    """
    if pd.api.types.is_bool(label) and not _is_among(label, present):
        raise InputError(f"give the labels of the {kind}s, and not a mask of True and False")
    if not _is_among(label, present):
        listed = abridged(present, write=repr)  # with quotes, which tell "1" from 1
        raise InputError(f"the table has no {kind} {label!r}; its {kind}s are {listed}")
    return label


def checked_labels(labels: Labels, present: frozenset[Hashable], kind: str) -> frozenset[Hashable]:
    """Return one label or several as a set, checking each as `checked_label` does."""
    is_single = isinstance(labels, str) or _is_among(labels, present)  # a tuple can be one label
    if is_single or not isinstance(labels, Iterable):
        return frozenset({checked_label(labels, present, kind)})
    return frozenset(checked_label(label, present, kind) for label in labels)


def _is_among(label: object, present: frozenset[Hashable]) -> bool:
    # Python takes True for 1, so a mask of True and False would pass for the labels 1 and 0.
    if pd.api.types.is_bool(label):
        return any(pd.api.types.is_bool(each) and each == label for each in present)
    return pd.api.types.is_hashable(label) and label in present


@lru_cache(maxsize=1024, typed=True)  # an explanation sorts the same labels hundreds of times
def _natural_order(label: Hashable) -> list[tuple[str, int]]:
    """Return a sorting key that reads digits as numbers, so that o2 comes before o10."""
    pieces = re.findall(r"(\D*)(\d*)", str(label))
    return [(letters, int(digits or 0)) for letters, digits in pieces]
