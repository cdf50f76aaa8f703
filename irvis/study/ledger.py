"""The map of claims: what the papers say, what we find, and by which criterion we compare them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from irvis.paths import RESULTS, output_folder
from irvis.study import folder
from irvis.study.criteria import VERDICTS
from irvis.study.paper_table import PaperTable

# docs/reproduce.md explains the columns.
CLAIMS = [
    *("paper", "item", "claim", "published", "ours", "spread", "verdict", "notebook"),
    *("reading", "criterion", "control", "exhibit", "caption", "tells_apart", "doubt"),
]
CELLS = [
    *("paper", "item", "reading", "dataset", "row", "column"),
    *("published", "ours", "spread", "notebook"),
]
# What the items are about that hold several claims, and have no caption.
SUBJECTS = {
    "Example 3.6": "The worked example",
    "Section 6": "The ranks and their test",
    "Section 7": "The conclusions",
    "Section IV-E": "The discussion of the results",
}


def csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.12g", lineterminator="\n")


def read(files: Iterable[Path], columns: list[str] = CLAIMS) -> pd.DataFrame:
    """Files as one table of text. Columns that an earlier release did not write are empty."""
    parts = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    return pd.concat([pd.DataFrame(columns=columns), *parts], ignore_index=True).fillna("")


def claims(out: Path, records: folder.Records) -> pd.DataFrame:
    """A folder's claims, each with the parameters that were overridden in its notebook."""
    table = read(out / "claims" / f"{name}.csv" for name in sorted(records))
    overridden = {name: ", ".join(each.get("overridden", [])) for name, each in records.items()}
    return table.assign(overridden=table["notebook"].map(overridden))


def cells(out: Path, records: folder.Records) -> pd.DataFrame:
    return read((out / f for f in sorted(folder.files(records)) if f.startswith("cells/")), CELLS)


class Run(NamedTuple):
    """What the ledger shows of a run."""

    source: str  # which run it is, in words
    claims: pd.DataFrame
    findings: list[tuple[str, str]]
    by_earlier_rules: list[str]


def latest(reader: str) -> Run:
    """The output folder's run without the notebook `reader` or, if none, the committed run."""
    if out := output_folder():
        others = {name: each for name, each in folder.read(out).items() if name != reader}
        if len(made := claims(out, others)):
            return Run("this run", made, findings(out, others), judged_by_earlier_rules(out))
    committed = read([RESULTS / "claims.csv"])
    return Run("the committed run", committed, findings(RESULTS, folder.read(RESULTS)), [])


def findings(out: Path, records: folder.Records) -> list[tuple[str, str]]:
    """A folder's findings in the order of their files: each one's notebook, and its text."""
    notebook_of = {file: name for name in records for file in records[name]["files"]}
    files = sorted(file for file in notebook_of if file.startswith("findings/"))
    return [(notebook_of[file], (out / file).read_text("utf-8").strip()) for file in files]


def judged_by_earlier_rules(out: Path) -> list[str]:
    """The notebooks whose claims in the folder `out` were written by an earlier release."""
    files = {name: out / "claims" / f"{name}.csv" for name in sorted(folder.read(out))}
    tables = {name: pd.read_csv(file) for name, file in files.items() if file.exists()}
    return [name for name, table in tables.items() if len(table) and "tells_apart" not in table]


def form(claims: pd.DataFrame, caption: str) -> PaperTable:
    """Claims as a table to read, without the columns that are empty. Each links to its exhibit."""

    def labelled(label: str, column: str) -> pd.Series:
        return (f"{label}: " + claims[column] + ". ").where(claims[column] != "", "")

    shown = pd.DataFrame(
        {
            "claim": claims["item"] + ": " + claims["claim"],
            "verdict": claims["verdict"],
            "control judged correctly": claims["tells_apart"],
            "evidence": labelled("Ours", "ours") + labelled("In doubt", "doubt"),
            "test": labelled("Reading", "reading")
            + labelled("Criterion", "criterion")
            + labelled("Control", "control"),
        }
    )
    links = claims["notebook"] + ".ipynb#" + claims["exhibit"]
    return PaperTable(
        shown.loc[:, (shown != "").any()].reset_index(drop=True), caption, links=[*links]
    )


def by_item(claims: pd.DataFrame, paper: str) -> Iterator[tuple[str, dict, pd.DataFrame]]:
    """A paper's tables, figures and other items: each one's title, count of verdicts, and claims.

    The title is our caption for the item, if it has one, or else its only claim or its subject.
    """

    def place(item: str) -> tuple:
        kind, numbers = item.split()[0], [*map(int, re.findall(r"\d+", item))]
        return kind != "Table", kind != "Fig.", kind, numbers, item  # I to VIII sort as text

    items = dict(list(claims[claims["paper"] == paper].groupby("item")))
    for item in sorted(items, key=place):
        rows = items[item]
        own = (caption for caption in rows["caption"] if caption.startswith(f"{item}. "))
        subject = rows["claim"].iloc[0] if len(rows) == 1 else SUBJECTS.get(item)
        title = next(own, f"{item}. {subject}" if subject else item)
        yield title, count_verdicts(rows), rows


def count_verdicts(claims: pd.DataFrame) -> dict[str, int]:
    """How many claims have each verdict. Those that only an earlier release gave come last."""
    counts = claims["verdict"].value_counts()
    return {name: counts[name] for name in [*VERDICTS, *counts.index] if name in counts}
