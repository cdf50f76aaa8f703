"""The ledger: a table of the papers' claims, each with our verdict and the evidence for it.

Each notebook saves its own part, as claims/<notebook>.csv in the output folder. It may also save
*cells*, which are single published numbers beside ours, and *findings*, which are conclusions of
our own. This module gathers those parts, and `claim_list` lays the claims out for reading.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from irvis.errors import InputError
from irvis.paths import RESULTS
from irvis.study import contents, folder, provenance, published
from irvis.study.evidence import VERDICTS

#: The columns of claims.csv, which docs/reproduce.md explains.
CLAIMS = [
    "paper",
    "item",  # the place in the paper, such as "Table 4"
    "claim",
    "published",
    "ours",
    "spread",
    "verdict",
    "notebook",
    "reading",  # which interpretation of the paper was tested, if there are several
    "criterion",
    "control",
    "exhibit",  # the anchor of our table or figure that shows the evidence
    "caption",
    "tells_apart",
    "doubt",
    "section",  # the heading in the notebook under which the exhibit stands
]
#: The further columns of claims.csv that say how a claim's job differs from the default run.
QUALIFIERS = ["overridden", "other_code"]
#: The columns of cells.csv.
CELLS = [
    "paper",
    "item",
    "reading",
    "dataset",
    "row",
    "column",
    "published",
    "ours",
    "spread",
    "notebook",
]
#: Titles for the sections that hold several claims. data/published/items.csv has the other items'.
SUBJECTS = {
    "Section 6": "The ranks and their test",
    "Section 7": "The conclusions",
    "Section IV-E": "The discussion of the results",
}
MARKUP = re.compile(r"[`*_~\[\]<>&]")  # the signs that mean something within a line of Markdown


class Finding(NamedTuple):
    """A conclusion of our own, in Markdown, and the notebook that reached it."""

    notebook: str
    text: str


class Item(NamedTuple):
    """A table, figure or section of a paper, with the ledger's rows about it."""

    title: str
    verdict_counts: dict[str, int]
    claims: pd.DataFrame


class Run(NamedTuple):
    """What the ledger's notebook shows of one run of the pipeline."""

    source: str  # which run it is, in words
    claims: pd.DataFrame
    findings: list[Finding]

    @property
    def digest(self) -> str:
        """A hash of what the run shows, which tells whether a summary of it is current."""
        return provenance.digest([self.source, csv(self.claims), self.findings])


def latest(out: Path | None) -> Run:
    """Return the run in the folder `out` or, if that has no claims, the committed run.

    The overview and the ledger, which ask, have no claims or findings of their own.
    """
    if out:
        with folder.locked(out):
            records = folder.kept_beside(contents.SUMMARIES, folder.read(out))
            require_parts(out, records)
            table = _claims(parts(out, records), records)
            if len(table):
                return Run("this run", table, findings(out, records))
    table = read([RESULTS / "claims.csv"], [*CLAIMS, *QUALIFIERS])
    source = "the run whose results come with irvis"
    return Run(source, table, findings(RESULTS, folder.read(RESULTS)))


def require_parts(out: Path, records: folder.Records) -> None:
    """Raise `InputError` if a file with some notebook's claims, cells or findings was deleted."""
    for notebook, record in records.items():
        for name in record["files"]:
            if name.startswith(("claims/", "cells/", "findings/")) and not (out / name).exists():
                raise InputError(f"{out / name} is gone; run {notebook} again to make it")


def csv(table: pd.DataFrame) -> str:
    """Return claims or cells as CSV, with twelve digits, which hides floating-point noise."""
    return table.to_csv(index=False, float_format="%.12g", lineterminator="\n")


def read(files: Iterable[Path | io.StringIO], columns: list[str] = CLAIMS) -> pd.DataFrame:
    """Return CSV files as one table of text. Any of the `columns` that a file lacks is empty."""
    tables = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    return pd.concat([pd.DataFrame(columns=columns), *tables], ignore_index=True).fillna("")


def parts(out: Path, records: folder.Records) -> dict[str, str]:
    """Return the text of each file of claims or cells that these notebooks saved, by its name.

    One that was deleted is left out, since that must not stop other jobs from saving.
    """
    names = [name for name in folder.files(records) if name.startswith(("claims/", "cells/"))]
    return {name: (out / name).read_text("utf-8") for name in names if (out / name).exists()}


def combined(parts: Mapping[str, str], records: folder.Records) -> dict[str, str]:
    """Return the text of claims.csv and of cells.csv, given the notebooks' parts and records."""
    return {
        "claims.csv": csv(_claims(parts, records)),
        "cells.csv": csv(_joined(parts, "cells/", CELLS)),
    }


def _claims(parts: Mapping[str, str], records: folder.Records) -> pd.DataFrame:
    """Return the claims among the parts, with the `QUALIFIERS` from their notebooks' records.

    `overridden` lists the changed parameters, and `other_code` is "yes" if the notebook or irvis
    was not that of the default run.
    """
    overridden = {}
    other_code = {}
    for name, record in records.items():
        overridden[name] = ", ".join(record["overridden"])
        other_code[name] = "yes" if provenance.ran_other_code(name, record) else ""
    claims = _joined(parts, "claims/", CLAIMS)
    notebooks = claims["notebook"]
    return claims.assign(overridden=notebooks.map(overridden), other_code=notebooks.map(other_code))


def _joined(parts: Mapping[str, str], subfolder: str, columns: list[str]) -> pd.DataFrame:
    """Return the parts that lie in a subfolder as one table, in the order of the notebooks."""
    names = sorted(name for name in parts if name.startswith(subfolder))
    return read([io.StringIO(parts[name]) for name in names], columns)


def findings(out: Path, records: folder.Records) -> list[Finding]:
    """Return the findings that the notebooks in `records` saved in `out`, sorted by file name."""
    by_file = {}
    for notebook, record in records.items():
        for name in record["files"]:
            if name.startswith("findings/"):
                by_file[name] = Finding(notebook, (out / name).read_text("utf-8").strip())
    return [by_file[name] for name in sorted(by_file)]


def short_list(claims: pd.DataFrame) -> str:
    """Return one notebook's verdicts as a Markdown list. Each links to its section there."""
    lines = ["When they were last run, the folded cells above recorded these verdicts:", ""]
    for row in claims.itertuples():
        item = as_markdown(row.item)
        target = anchor(row.section, row.exhibit)
        place = f"[{item}](#{target})" if target else item
        lines.append(f"- {place}: {as_markdown(row.claim)}. **{row.verdict.capitalize()}.**")
    return "\n".join(lines)


def anchor(section: str, exhibit: str) -> str:
    """Return what follows # in a link to a claim's evidence: its section, or else its exhibit.

    The exhibit serves for the claims of an earlier release, which name no section, and for a
    heading that JupyterLab cannot reach: see `contents.anchor`.

    >>> anchor("The areas (Table 18)", "table-a"), anchor("What λ does", "table-a")
    ('The-areas-(Table-18)', 'table-a')
    """
    heading = contents.anchor(section)
    is_encoded = "%" in heading
    return exhibit if is_encoded or not heading else heading


def list_of_findings(findings: Iterable[Finding], notebooks: str = "") -> str:
    """Return findings as a Markdown list. Each links to its notebook, in the folder `notebooks`."""
    lines = []
    for notebook, text in findings:
        link = f"[notebook {short_name(notebook)}]({notebooks}{notebook}.ipynb)"
        lines.append(f"- {' '.join(text.splitlines())} (See {link}.)")
    return "\n".join(lines)


def short_name(notebook: str) -> str:
    """Return what follows the word "notebook" in prose: its number, if it has one.

    >>> short_name("07-roc"), short_name("lessons/3-audit"), short_name("14-joint-factor")
    ('7', 'lessons/3-audit', 'extensions/joint-factor')
    """
    name = contents.present_name(notebook)
    number = name.partition("-")[0]
    return str(int(number)) if number.isdigit() else name


def as_markdown(text: str) -> str:
    """Return Markdown that shows the text as it is.

    >>> as_markdown("a <b> *c*")
    'a &#60;b&#62; &#42;c&#42;'
    """
    escaped = MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(text.splitlines()))
    # Jupyter would set $...$ and \(...\) as formulas, unless a tag stands between their parts.
    return escaped.replace("$", "<span>&#36;</span>").replace("\\", "<span>&#92;</span>")


def by_item(claims: pd.DataFrame, paper: str) -> Iterator[Item]:
    """Yield a paper's claims item by item: its tables, then its figures, then all the rest."""
    of_paper = claims[claims["paper"] == paper]
    for item in sorted(set(of_paper["item"]), key=_reading_order):
        rows = of_paper[of_paper["item"] == item]
        yield Item(_title(item, rows), count_verdicts(rows), rows)


def _reading_order(item: str) -> tuple[int, str, list[int], str]:
    """Return the key by which items are sorted.

    >>> sorted(["Section 6", "Fig. 1", "Table 10", "Table 9"], key=_reading_order)
    ['Table 9', 'Table 10', 'Fig. 1', 'Section 6']
    """
    first_kinds = ["Table", "Fig."]
    kind = item.split()[0]
    rank = first_kinds.index(kind) if kind in first_kinds else len(first_kinds)
    numbers = [int(digits) for digits in re.findall(r"\d+", item)]
    return rank, kind, numbers, item  # The Roman numerals I to VIII sort correctly as text.


def _title(item: str, claims: pd.DataFrame) -> str:
    """Return an item with its subject or, if that is not known, with its only claim."""
    first = claims.iloc[0]
    numbered = published.read("items").set_index(["paper", "item"])["subject"]
    subject = numbered.get((first["paper"], item), SUBJECTS.get(item))
    if subject:
        return f"{item}. {subject}"
    return f"{item}. {first['claim']}" if len(claims) == 1 else item


def count_verdicts(claims: pd.DataFrame) -> dict[str, int]:
    """Return how many claims have each verdict that occurs, in the order of `VERDICTS`.

    A verdict that only an earlier release gave comes last.
    """
    counts = claims["verdict"].value_counts()
    known = [verdict for verdict in VERDICTS if verdict in counts]
    unknown = [verdict for verdict in counts.index if verdict not in VERDICTS]
    return {verdict: counts[verdict] for verdict in known + unknown}
