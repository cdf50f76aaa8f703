"""The index: where each numbered item of the two papers is treated, and with what verdict.

An *item* is a table, figure, equation, definition, algorithm, theorem or example.
data/published/items.csv lists them in the papers' order. An item's place is the first heading of
its paper's notebooks that names it in closing brackets, as in "The weight (equation 20)".
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import pandas as pd

from irvis.study import contents, ledger, published

PART_OF_PAPER = {"outlier": "The outlier paper", "dtization": "DTization"}  # in `contents.PARTS`
NO_TEST = "nothing"  # under `tested_through`, for a definition that no published number checks
KIND = r"Table|Fig|Equation|Definition|Algorithm|Theorem|Proposition|Example"
NUMBER = r"\d+(?:\.\d+)?|[IV]+\b"
#: One kind with its numbers, as in "Tables 5 to 16" or "equations 9, 10 and 11".
MENTION = re.compile(
    rf"(?P<kind>(?i:{KIND}))s?\.? (?P<numbers>(?:{NUMBER})(?:(?:, | and | to )(?:{NUMBER}))*)"
)
CLOSING_BRACKETS = re.compile(r"\(([^()]*)\)$")
#: A call in a notebook's script that records a table or a figure under a name.
RECORDING = re.compile(
    r'page\.(?P<kind>table|figure)\(.*?"(?P<name>(?:outlier|dtization)-[\w-]+)"', re.S
)
#: Where the repository keeps the recorded file of each kind.
COMMITTED_FILE = {"table": "data/results/{}.csv", "figure": "figures/{}.png"}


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


def code_files() -> list[str]:
    """Return the files of code to which the index links, as paths from the repository's root."""
    return [name for name in published.read("items")["code"].unique() if name]


def as_markdown(paper: str, claims: pd.DataFrame) -> str:
    """Return a paper's index as a Markdown table, with the verdicts of the ledger `claims`.

    Its links lead from the folder notebooks/.
    """
    claims = claims[claims["paper"] == paper]
    lines = ["| Item | Verdict | Notebook | File |", "|:--|:--|:--|:--|"]
    for _, entry in items().query("paper == @paper").iterrows():
        link = f"{entry['notebook']}.ipynb#{contents.anchor(entry['heading'])}"
        item = entry["item"].replace(" ", "\N{NO-BREAK SPACE}")
        numbers = ", ".join(map(ledger.short_name, notebooks_on(entry, claims)))
        files = [f"[{PurePosixPath(file).name}](../{file})" for file in files_of(entry)]
        cells = [f"[**{item}**]({link}) {entry['subject']}", verdict_on(entry, claims), numbers]
        lines.append("| " + " | ".join([*cells, ", ".join(files)]) + " |")
    return "\n".join(lines)


def notebooks_on(entry: pd.Series, claims: pd.DataFrame) -> list[str]:
    """Return the notebook of a row of `items`, and then any others that test a claim about it."""
    testing = claims.loc[claims["item"] == entry["item"], "notebook"]
    return [entry["notebook"], *sorted(set(testing) - {entry["notebook"]})]


def files_of(entry: pd.Series) -> list[str]:
    """Return the files of a row of `items`: its code, or else what its section records."""
    if entry["code"]:
        return [entry["code"]]
    script = dict(contents.sections(entry["notebook"])).get(entry["heading"], "")
    return [COMMITTED_FILE[kind].format(name) for kind, name in RECORDING.findall(script)]


def verdict_on(entry: pd.Series, claims: pd.DataFrame) -> str:
    """Return the verdicts on a row of `items` in words, given the claims of its paper."""
    tested_item = entry["tested_through"] or entry["item"]
    counts = ledger.count_verdicts(claims[claims["item"] == tested_item])
    if not counts:
        has_no_test = entry["tested_through"] == NO_TEST
        return "not tested (it makes no claim)" if has_no_test else "not run"
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    if len(counts) == 1:
        (verdicts,) = counts
    return f"{verdicts} (through {tested_item})" if entry["tested_through"] else verdicts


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
