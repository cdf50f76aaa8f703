"""The map of claims: what the papers say, what we find, and by which criterion we compare them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from irvis.paths import RESULTS, output_folder
from irvis.study import folder
from irvis.study.criteria import VERDICTS
from irvis.study.forms import Form

PAPERS = {"outlier": "The outlier paper", "dtization": "The DTization paper"}
CELLS = ["paper", "item", "reading", "dataset", "row", "column", "published", "ours", "spread"]


class Claim(NamedTuple):
    paper: str
    item: str  # the paper's table, figure, theorem or section
    claim: str
    published: str = ""
    ours: str = ""
    spread: str = ""
    verdict: str = "not run"
    notebook: str = ""
    reading: str = ""  # the way in which we ran it, where the paper leaves several open
    criterion: str = ""
    control: str = ""
    exhibit: str = ""  # the name of our table or figure that shows it
    caption: str = ""  # that exhibit's


def csv(ledger: pd.DataFrame) -> bytes:
    return ledger.to_csv(index=False, float_format="%.12g", lineterminator="\n").encode()


def read(files: Iterable[Path]) -> pd.DataFrame:
    """Claims files as one ledger. Those of release 0.1.0 end at the column `notebook`."""
    parts = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    header = pd.DataFrame(columns=list(Claim._fields))
    return pd.concat([header, *parts], ignore_index=True).fillna("")


def tally(ledger: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """How many claims have each verdict, in the ledger's order."""
    flags = pd.DataFrame({name: ledger["verdict"] == name for name in VERDICTS})
    return flags.groupby([ledger[column] for column in by], sort=False).sum()


def gathered(out: Path) -> pd.DataFrame:
    """The claims of the notebooks that an output folder records."""
    return read(out / "claims" / f"{name}.csv" for name in folder.read(out))


def gathered_cells(out: Path) -> pd.DataFrame:
    files = sorted(file for file in folder.files(folder.read(out)) if file.startswith("cells/"))
    parts = [pd.read_csv(out / file, dtype=str, keep_default_na=False) for file in files]
    return pd.concat([pd.DataFrame(columns=[*CELLS, "notebook"]), *parts], ignore_index=True)


def latest() -> tuple[pd.DataFrame, str]:
    """The claims in the output folder or, if there are none, the committed ones; and whence."""
    out = output_folder()
    if not out or (made := gathered(out)).empty:
        return read([RESULTS / "claims.csv"]), "the committed run"
    changes = [
        f"{name} ran with other values of {', '.join(names)}"
        for name, names in folder.overridden(folder.read(out)).items()
        if name in made["notebook"].values
    ]
    return made, "this run" + (f", in which **{'; '.join(changes)}**" if changes else "")


def form(claims: pd.DataFrame, caption: str) -> Form:
    """Claims as a table to read, without the columns that are empty. Each links to its exhibit."""
    shown = claims[["claim", "verdict", "item", "reading", "ours", "control", "criterion"]]
    links = [f"{row.notebook}.ipynb#{row.exhibit}".rstrip("#") for row in claims.itertuples()]
    return Form(shown.loc[:, (shown != "").any()].reset_index(drop=True), caption, links=links)


def title(item: str, rows: pd.DataFrame) -> str:
    """An item, with our caption for it or its only claim, if either fits all its rows."""
    captions = rows["caption"] if len(set(rows["reading"]) - {""}) <= 1 else []
    own = (caption for caption in captions if caption.startswith(f"{item}. "))
    return next(own, item if len(rows) > 1 else f"{item}. {rows['claim'].iloc[0]}")


def counts(rows: pd.DataFrame) -> dict[str, int]:
    """How many rows have each verdict that occurs."""
    found = rows["verdict"].value_counts()
    return {name: int(found[name]) for name in VERDICTS if name in found}


def by_item(ledger: pd.DataFrame, paper: str) -> list[tuple[str, pd.DataFrame]]:
    """A paper's claims: those of its tables, then its figures, then the rest, each by number."""

    def place(item: str) -> tuple:
        kind, _, number = item.partition(" ")
        # Roman numerals up to VIII sort as text.
        return (
            kind != "Table",
            kind != "Fig.",
            kind,
            [*map(int, re.findall(r"\d+", number))],
            number,
        )

    items = ledger[ledger["paper"] == paper].groupby("item")
    return sorted(items, key=lambda group: place(group[0]))
