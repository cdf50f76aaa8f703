"""What the papers claim, what we find, and the one rule that compares them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.paths import RESULTS, output_folder
from irvis.study import folder

PAPERS = {"outlier": "The outlier paper", "dtization": "The DTization paper"}
VERDICTS = ["exact", "consistent", "differs", "not run", "described"]
SPREADS = 2
MARGIN = 0.02

RULE = f"""\
- **exact**: every run of ours rounds to the printed digits.
- **consistent**: the number depends on something that the paper leaves open (a mask, a split, a
  setting), and the print is within {SPREADS} standard deviations of our mean over repeats or within
  {MARGIN:.0%} of it. A statement in words is consistent if it is true of our results.
- **differs**: anything else that we could compute.
- **not run**: the data could not be had.
- **described**: the item makes no claim to test.
"""


CAUTION = """\
The totals are no score for a paper. A printed cell is entered once for each way in which we ran it,
and the ways exclude one another, so even a faultless table must differ from one of them. *Differs*
also covers every case where we had to guess a setting and guessed otherwise. In a claim, "as
printed" names our run with the decision column in, and "label-free" our run without it.
"""


class Claim(NamedTuple):
    paper: str
    item: str
    claim: str
    published: str
    ours: str
    spread: str
    verdict: str
    notebook: str
    reading: str


def decimals(printed: str) -> int:
    return len(printed.partition(".")[2])


def verdict(printed: str, runs: np.ndarray, determined: bool) -> str:
    """Apply `RULE` to a number. A `determined` one leaves nothing open, so it gets no margin."""
    if runs.size == 0 or np.isnan(runs).all():
        return "not run"
    value = float(printed)
    rounding = 0.5 * 10.0 ** -decimals(printed) * (1 + 1e-9)
    if (np.abs(runs - value) <= rounding).all():
        return "exact"
    mean = runs.mean()
    margin = max(SPREADS * _spread(runs), MARGIN * abs(mean), rounding)
    return "consistent" if not determined and abs(mean - value) <= margin else "differs"


def _spread(runs: np.ndarray) -> float:
    return float(runs.std(ddof=1)) if runs.size > 1 else 0.0


class Claims:
    """The claims of one notebook. Give printed numbers as text, to keep their digits.

    `None` for our side means that it was not run. A comparison returns its verdict. Where we run
    an item in several ways, `reading` names the way, such as "as printed" or "label-free".
    """

    def __init__(self, paper: str, notebook: str) -> None:
        self.paper, self.notebook = paper, notebook
        self.rows: list[Claim] = []

    def fact(
        self, item: str, claim: str, published: object, ours: object, *, reading: str = ""
    ) -> str:
        """Something that the paper determines fully: a count, a worked value, a set as text."""
        if isinstance(ours, str):
            outcome = "exact" if ours == published else "differs"
            return self._add(item, claim, reading, str(published), ours, "", outcome)
        return self._add(item, claim, reading, *_compare(str(published), ours, determined=True))

    def estimate(
        self, item: str, claim: str, published: object, runs: ArrayLike | None, *, reading: str = ""
    ) -> str:
        """A number that depends on choices the paper leaves open; `runs` holds our repeats."""
        return self._add(item, claim, reading, *_compare(str(published), runs, determined=False))

    def statement(
        self, item: str, claim: str, holds: bool | None, ours: str = "", *, reading: str = ""
    ) -> str:
        """A claim in words, with our evidence in `ours`."""
        if holds is None:
            return self._add(item, claim, reading, "stated", "", "", "not run")
        truth, outcome = ("true", "consistent") if holds else ("false", "differs")
        return self._add(item, claim, reading, "stated", ours or truth, "", outcome)

    def described(self, item: str, claim: str, *, reading: str = "") -> None:
        self._add(item, claim, reading, "", "", "", "described")

    def all(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=list(Claim._fields))

    def frame(self, item: str | None = None) -> pd.DataFrame:
        """The claims so far, or those of one item, to show."""
        rows = self.all()
        rows = rows if item is None else rows[rows["item"] == item]
        return rows.drop(columns=["paper", "notebook", "reading"]).reset_index(drop=True)

    def _add(self, item: str, claim: str, reading: str, *comparison: str) -> str:
        self.rows.append(
            Claim._make([self.paper, item, claim, *comparison, self.notebook, reading])
        )
        return self.rows[-1].verdict


def _compare(printed: str, ours: object, determined: bool) -> tuple[str, str, str, str]:
    """The printed number, our mean and spread to the same digits, and the verdict."""
    runs = np.asarray([] if ours is None else ours, dtype=float).ravel()
    outcome = verdict(printed, runs, determined)
    if outcome == "not run":
        return printed, "", "", outcome
    varies = bool(np.ptp(runs) > 1e-12)
    whole = not varies and runs[0].is_integer()
    digits = max(decimals(printed), 0 if whole else 1)
    spread = f"{_spread(runs):.{digits}f}" if varies else ""
    return printed, f"{runs.mean():.{digits}f}", spread, outcome


def csv(ledger: pd.DataFrame) -> bytes:
    return ledger.to_csv(index=False, lineterminator="\n").encode()


def read(files: Iterable[Path]) -> pd.DataFrame:
    """Claims files as one ledger. A file may lack the column `reading`."""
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
