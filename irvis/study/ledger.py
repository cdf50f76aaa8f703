"""The map of claims: what the papers say, what we find, and by which criterion we compare them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from irvis.paths import RESULTS, output_folder
from irvis.study import folder
from irvis.study.criteria import VERDICTS
from irvis.study.forms import Form

# docs/reproduce.md explains the columns.
CLAIMS = [
    *("paper", "item", "claim", "published", "ours", "spread", "verdict", "notebook"),
    *("reading", "criterion", "control", "exhibit", "caption"),
]
CELLS = [
    *("paper", "item", "reading", "dataset", "row", "column"),
    *("published", "ours", "spread", "notebook"),
]


def csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.12g", lineterminator="\n")


def read(files: Iterable[Path], columns: list[str] = CLAIMS) -> pd.DataFrame:
    """Files as one table of text. The claims of release 0.1.0 end at the column `notebook`."""
    parts = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    return pd.concat([pd.DataFrame(columns=columns), *parts], ignore_index=True).fillna("")


def claims(out: Path, records: folder.Records) -> pd.DataFrame:
    """A folder's claims, each with the parameters that were overridden in its notebook."""
    table = read(out / "claims" / f"{name}.csv" for name in sorted(records))
    overridden = {name: ", ".join(each.get("overridden", [])) for name, each in records.items()}
    return table.assign(overridden=table["notebook"].map(overridden))


def cells(out: Path, records: folder.Records) -> pd.DataFrame:
    return read((out / f for f in sorted(folder.files(records)) if f.startswith("cells/")), CELLS)


def latest(reader: str) -> tuple[pd.DataFrame, str]:
    """The output folder's claims or, if it has none, the committed ones; and which they are."""
    if out := output_folder():
        others = {name: each for name, each in folder.read(out).items() if name != reader}
        if len(made := claims(out, others)):
            return made, "this run"
    return read([RESULTS / "claims.csv"]), "the committed run"


def of_first_release(reader: str) -> list[str]:
    """The output folder's other notebooks whose claims are of release 0.1.0, with no criteria."""
    if not (out := output_folder()):
        return []
    files = {name: out / "claims" / f"{name}.csv" for name in folder.read(out) if name != reader}
    tables = {name: pd.read_csv(file) for name, file in sorted(files.items())}
    return [name for name, table in tables.items() if len(table) and "criterion" not in table]


def form(claims: pd.DataFrame, caption: str) -> Form:
    """Claims as a table to read, without the columns that are empty. Each links to its exhibit."""
    shown = claims[["claim", "verdict", "item", "reading", "ours", "control", "criterion"]]
    links = claims["notebook"] + ".ipynb#" + claims["exhibit"]
    return Form(shown.loc[:, (shown != "").any()].reset_index(drop=True), caption, links=[*links])


def by_item(claims: pd.DataFrame, paper: str) -> Iterator[tuple[str, dict, pd.DataFrame]]:
    """A paper's tables, figures and other items: each one's title, count of verdicts, and claims.

    The title is our caption for the item, if it has one, or else its only claim.
    """

    def place(item: str) -> tuple:
        kind, numbers = item.split()[0], [*map(int, re.findall(r"\d+", item))]
        return kind != "Table", kind != "Fig.", kind, numbers, item  # I to VIII sort as text

    items = dict(list(claims[claims["paper"] == paper].groupby("item")))
    for item in sorted(items, key=place):
        rows = items[item]
        own = (caption for caption in rows["caption"] if caption.startswith(f"{item}. "))
        title = next(own, item if len(rows) > 1 else f"{item}. {rows['claim'].iloc[0]}")
        counts = rows["verdict"].value_counts()
        yield title, {name: counts[name] for name in VERDICTS if name in counts}, rows
