"""Give the columns distinct names, and find the columns that a user's spelling refers to."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from irvis.beyond.score.patterns import QUOTED
from irvis.errors import InputError


def distinct_names(header: Iterable[str]) -> list[str]:
    """Return a distinct name for each cell of a header.

    >>> distinct_names(["age", "", " age "])
    ['age', 'column 2', 'age (2)']
    """
    names: list[str] = []
    for position, cell in enumerate(header, start=1):
        single_spaced = " ".join(cell.split())
        stem = re.sub(QUOTED, r"\1", single_spaced) or f"column {position}"
        name = stem
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def tidy(text: str) -> str:
    """Return text with single spaces, straight apostrophes and one Unicode form of each accent."""
    single_spaced = " ".join(text.split())
    return unicodedata.normalize("NFC", single_spaced.replace("’", "'"))


def is_same_name(one: str, other: str) -> bool:
    """Return whether two names differ only in letter case and in what `tidy` evens out."""
    return tidy(one).casefold() == tidy(other).casefold()


def matching_columns(given: str, names: Collection[str]) -> list[str]:
    """Return the name that is spelt exactly as `given`, or else all that are spelt nearly so."""
    if given in names:
        return [given]
    return [name for name in names if is_same_name(name, given)]


def find_column(given: str, names: Collection[str]) -> str:
    """Return the one name that `given` refers to, or raise an InputError."""
    found = matching_columns(given, names)
    if len(found) > 1:
        raise InputError(f"{given!r} could be {' or '.join(found)}; give its exact letter case")
    if not found:
        raise InputError(f"no column is called {given!r}; there are {', '.join(names)}")
    return found[0]


def find_columns(lists: Iterable[str], names: Collection[str]) -> list[str]:
    """Return the names in some comma-separated lists. A name that holds a comma is taken whole.

    >>> find_columns(["id,CITY", "income, net"], ["City", "ID", "Income, net"])
    ['ID', 'City', 'Income, net']
    """
    found = []
    for text in lists:
        parts = [text] if matching_columns(text, names) else text.split(",")
        found += [find_column(part, names) for part in parts]
    return found
