"""The map of claims: what the papers say, what we find, and by which criterion we compare them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.paths import RESULTS, output_folder
from irvis.study import criteria, folder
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

    def _ipython_display_(self) -> None:
        """A cell that ends by entering a claim shows nothing."""


class Claims:
    """The claims and cells of one notebook. Each method enters a claim, and returns it.

    `None` for our side means that it was not run. Keywords set the other fields of `Claim`;
    `exhibit` defaults to the table or figure that the page showed last.
    """

    def __init__(self, paper: str, notebook: str) -> None:
        self.paper, self.notebook, self.exhibit = paper, notebook, ""
        self.rows: list[Claim] = []
        self.cells: list[pd.DataFrame] = []
        self.captions: dict[str, str] = {}  # of the exhibits shown

    def facts(
        self, item: str, claim: str, pairs: Mapping[str, tuple[Any, Any]], **fields: str
    ) -> Claim:
        """Values that the paper determines fully: {name: (printed, as text; ours)}.

        Ours is a number, or text to match. Those that are `None` are left out of the verdict.
        """
        ran = {name: (str(a), b) for name, (a, b) in pairs.items() if b is not None}
        wrong = [
            f"{name}: {ours if isinstance(ours, str) else _digits(ours, printed)}, not {printed}"
            for name, (printed, ours) in ran.items()
            if not (ours == printed if isinstance(ours, str) else criteria.rounds_to(ours, printed))
        ]
        found = {"published": f"{len(pairs)} values", "criterion": "all give the printed digits"}
        if len(pairs) == 1:
            found["published"] = str(*(printed for printed, _ in pairs.values()))
        if ran:
            found["ours"] = "; ".join([f"{len(ran) - len(wrong)} of {len(ran)} match", *wrong])
            found["verdict"] = "differs" if wrong else "exact"
        return self._add(item, claim, found | fields)

    def distance(
        self,
        item: str,
        claim: str,
        printed: ArrayLike,
        runs: ArrayLike | None,
        controls: Iterable[ArrayLike],
        *,
        control: str,
        unit: str,
        **fields: str,
    ) -> Claim:
        """A table or curve as a whole. `runs` has one like `printed` for each repeat.

        `controls` are wrong answers of the same shape, and `control` says what they are.
        """
        found = {"published": f"{np.size(printed)} values", "control": control}
        found["criterion"] = f"rms distance in {unit}"
        if runs is not None and np.size(runs):
            repeats = np.asarray(runs, float).reshape(-1, *np.shape(printed))
            ours = criteria.distance(printed, repeats.mean(axis=0))
            noise = np.sqrt(repeats.var(axis=0, ddof=min(len(repeats) - 1, 1)).mean())
            tolerance = max(criteria.TOLERANCE, criteria.SPREADS * noise)
            wrong = np.array([criteria.distance(printed, each) for each in controls])
            found |= {"ours": f"{ours:.3f}", "spread": f"{noise:.3f}"}
            found["criterion"] += f" at most {tolerance:.3f}, which the control must exceed"
            if wrong.size:
                near = f" ({np.sum(wrong <= ours)} of {wrong.size} come as near as ours)"
                found["control"] += f": {criteria.typical(wrong):.3f}{near * (wrong.size > 1)}"
            found["verdict"] = criteria.by_distance(ours, tolerance, wrong)
        return self._add(item, claim, found | fields)

    def statement(
        self,
        item: str,
        claim: str,
        holds: ArrayLike | None,
        of_others: ArrayLike = (),
        *,
        criterion: str,
        **fields: str,
    ) -> Claim:
        """A claim in words. `holds` says whether it meets the criterion, once or in each repeat.

        `of_others` is the control: whether it would, with each other method in its subject's place.
        """
        found = {"published": "stated", "criterion": criterion}
        if holds is None or not np.size(holds):
            return self._add(item, claim, found | fields | {"ours": "", "control": ""})
        truth = np.ravel(holds).astype(bool)
        found |= {"ours": "true" if truth.mean() > 0.5 else "false"}
        found["spread"] = f"holds in {truth.sum()} of {len(truth)}" * (len(truth) > 1)
        if (others := np.ravel(of_others)).size:
            found["control"] = f"as true of {others.sum()} of {others.size} other methods"
        found["verdict"] = criteria.by_repeats(truth, others)
        return self._add(item, claim, found | fields)

    def gain(
        self,
        item: str,
        claim: str,
        gains: ArrayLike | None,
        control: tuple[str, ArrayLike] | None = None,
        *,
        unit: str,
        **fields: str,
    ) -> Claim:
        """A claim of being better, from the gain on each data set.

        `control` names a gain that is surely real, to show whether the test could detect one.
        """

        def summary(values: ArrayLike) -> str:
            low, high = criteria.interval(np.asarray(values, float))
            return f"{np.mean(np.asarray(values)):+.3f} ({low:+.3f} to {high:+.3f})"

        rule = f"interval of the mean gain in {unit} above 0; it differs if below"
        found = {"published": "stated", "criterion": f"{rule} {criteria.WORTHWHILE}"}
        if gains is not None and np.size(gains):
            known = np.asarray(control[1], float) if control else None
            found["verdict"] = criteria.by_interval(np.asarray(gains, float), known)
            found |= {"ours": summary(gains), "spread": f"{np.size(gains)} data sets"}
            found["control"] = f"{control[0]}: {summary(control[1])}" if control else "no gain: 0"
        return self._add(item, claim, found | fields)

    def described(self, item: str, claim: str, **fields: str) -> Claim:
        return self._add(item, claim, {"verdict": "described"} | fields)

    def enter_cells(self, item: str, cells: pd.DataFrame, **fields: str) -> None:
        """Printed numbers beside ours, with no verdict. `cells` has some of the columns `CELLS`."""
        self.cells.append(
            cells.assign(paper=self.paper, item=item, **fields).reindex(columns=CELLS)
        )

    def all(self) -> pd.DataFrame:
        rows = [row._replace(caption=self.captions.get(row.exhibit, "")) for row in self.rows]
        return pd.DataFrame(rows, columns=list(Claim._fields))

    def _add(self, item: str, claim: str, fields: dict[str, str]) -> Claim:
        fields = {"notebook": self.notebook, "exhibit": self.exhibit} | fields
        self.rows.append(Claim(self.paper, item, claim, **fields))
        return self.rows[-1]


def _digits(ours: float, printed: str) -> str:
    return f"{ours:.{len(printed.partition('.')[2])}f}"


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
    """An item with the caption of our version of it or, failing that, its first claim."""
    captions = (caption for caption in rows["caption"] if caption.startswith(f"{item}. "))
    return next(captions, f"{item}. {rows['claim'].iloc[0]}")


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
