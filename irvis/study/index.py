"""The index: where each numbered item of the two papers is treated, and with what verdict.

An *item* is a table, figure, equation, definition, algorithm, theorem or example.
data/published/items.csv lists them in the papers' order. An item's place is the first heading of
its paper's notebooks that names it in closing brackets, as in "The weight (equation 20)".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from irvis.study import contents, published

PART_OF_PAPER = {"outlier": "The outlier paper", "dtization": "DTization"}  # in `contents.PARTS`
KIND = r"Table|Fig|Equation|Definition|Algorithm|Theorem|Proposition|Example"
NUMBER = r"\d+(?:\.\d+)?|[IV]+\b"
#: One kind with its numbers, as in "Tables 5 to 16" or "equations 9, 10 and 11".
MENTION = re.compile(
    rf"(?P<kind>(?i:{KIND}))s?\.? (?P<numbers>(?:{NUMBER})(?:(?:, | and | to )(?:{NUMBER}))*)"
)
CLOSING_BRACKETS = re.compile(r"\(([^()]*)\)$")


class Place(NamedTuple):
    """A section of a notebook."""

    notebook: str
    section: contents.Section


def items() -> pd.DataFrame:
    """Return a row for each item, with its place: the columns `notebook` and `heading`.

    Both are empty for an item that no heading names. The other columns are `paper`, `item`, its
    `subject`, the file with its `code`, and the item that it is `tested_through`.
    """
    table = published.read("items")
    places = _places()
    found = [places.get(key) for key in zip(table["paper"], table["item"], strict=True)]
    return table.assign(
        notebook=[place.notebook if place else "" for place in found],
        heading=[place.section.heading if place else "" for place in found],
    )


def _places() -> dict[tuple[str, str], Place]:
    """Return the first place of each (paper, item). A notebook's title is no place."""
    paper_of_part = {part: paper for paper, part in PART_OF_PAPER.items()}
    places: dict[tuple[str, str], Place] = {}
    for notebook in map(contents.name_of, contents.scripts()):
        paper = paper_of_part.get(contents.part_of(notebook))
        if paper is None:
            continue
        for section in contents.sections(notebook)[1:]:
            for item in items_named_in(section.heading):
                places.setdefault((paper, item), Place(notebook, section))
    return places


def items_named_in(heading: str) -> Iterator[str]:
    """Yield the items that a heading names in its closing brackets.

    >>> list(items_named_in("Sets (Definition 2.7, equations 9 to 11, Figs. 1 and 2)"))
    ['Definition 2.7', 'Equation 9', 'Equation 10', 'Equation 11', 'Fig. 1', 'Fig. 2']
    """
    brackets = CLOSING_BRACKETS.search(heading)
    for mention in MENTION.finditer(brackets[1] if brackets else ""):
        kind = mention["kind"].capitalize().replace("Fig", "Fig.")
        for number_or_range in re.split(", | and ", mention["numbers"]):
            first, _, last = number_or_range.partition(" to ")
            numbers = range(int(first), int(last) + 1) if last else [first]
            yield from (f"{kind} {number}" for number in numbers)
