"""The ledger's claims laid out for reading: as HTML, as plain text and as LaTeX.

Each form has a list for each item of a paper. Whatever a claim holds is escaped, and so stays text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import pandas as pd

from irvis import latex
from irvis.study import ledger
from irvis.study.paper_table import NO_MATHJAX

#: The columns of the ledger that are shown below a claim, with their labels.
LABELS = {
    "reading": "Reading",
    "published": "Published",
    "criterion": "Criterion",
    "ours": "Our result",
    "spread": "Spread",
    "doubt": "In doubt",
    "control": "Control",
    "tells_apart": "Control judged correctly",
    "overridden": "Changed parameters",
}
NONE = "This run has no such claims."


@dataclass(frozen=True, eq=False, repr=False)
class ClaimList:
    """Show rows of the ledger item by item, each with its verdict and a link to its evidence.

    Attributes
    ----------
    claims : DataFrame
        The rows, with the columns `ledger.CLAIMS`.
    folded : bool
        Whether an item shows only its title and its verdicts until it is clicked.
    notebooks : str
        What precedes a notebook's name in a link, if the list is not shown beside the notebooks.
    """

    claims: pd.DataFrame
    folded: bool = True
    notebooks: str = ""

    def __repr__(self) -> str:
        """Return the lists as plain text."""
        lines = []
        for item in self._items():
            lines += ["", item.title]
            for _, claim in item.claims.iterrows():
                lines.append(f"- {_headline(claim)}")
                lines += [f"    {label}: {text}." for label, text in _details(claim)]
                lines.append(f"    See {_place(claim)}.")
        return "\n".join(lines).strip() or NONE

    def _repr_latex_(self) -> str:
        """Return the lists for a notebook's export to LaTeX."""
        lines = []
        for item in self._items():
            lines += [rf"\subsubsection*{{{latex.escape(item.title)}}}", r"\begin{itemize}"]
            for _, claim in item.claims.iterrows():
                lines.append(rf"\item \textbf{{{latex.escape(_headline(claim))}}}")
                for label, text in _details(claim):
                    lines.append(rf"\emph{{{label}:}} {latex.escape(text)}.")
                lines.append(f"See {latex.escape(_place(claim))}.")
            lines.append(r"\end{itemize}")
        return "\n".join(lines) or NONE

    def _repr_html_(self) -> str:
        """Return the lists as HTML. It is one line, so that it can stand in Markdown too."""
        items = "".join(self._item_html(item) for item in self._items())
        return f'<div class="claims {NO_MATHJAX}">{items or NONE}</div>'.replace("\n", " ")

    def _items(self) -> Iterator[ledger.Item]:
        for paper in self.claims["paper"].unique():
            yield from ledger.by_item(self.claims, paper)

    def _item_html(self, item: ledger.Item) -> str:
        counts = [
            _badge(verdict, f"{count}\N{NO-BREAK SPACE}{verdict}")
            for verdict, count in item.verdict_counts.items()
        ]
        entries = [self._claim_html(claim) for _, claim in item.claims.iterrows()]
        opening = "<details>" if self.folded else "<details open>"
        summary = f"<summary>{escape(item.title)} – {', '.join(counts)}</summary>"
        return f"{opening}{summary}<ul>{''.join(entries)}</ul></details>"

    def _claim_html(self, claim: pd.Series) -> str:
        anchor = ledger.anchor(claim["section"], claim["exhibit"])
        link = f"{self.notebooks}{claim['notebook']}.ipynb#{anchor}".removesuffix("#")
        lines = [
            f"{_badge(claim['verdict'], claim['verdict'].capitalize())}: {escape(claim['claim'])}.",
            *(f"<i>{label}:</i> {escape(text)}." for label, text in _details(claim)),
            f'See <a href="{escape(link)}">{escape(_place(claim))}</a>.',
        ]
        return f'<li style="margin: .5em 0">{"<br>".join(lines)}</li>'


def _headline(claim: pd.Series) -> str:
    return f"{claim['verdict'].capitalize()}: {claim['claim']}."


def _details(claim: pd.Series) -> list[tuple[str, str]]:
    """Return (label, text) for each column that says something about the claim."""
    says_nothing = ("", "stated")  # "stated" stands for the published value of a claim in words.
    details = [(label, claim.get(column, "")) for column, label in LABELS.items()]
    return [(label, text) for label, text in details if text not in says_nothing]


def _place(claim: pd.Series) -> str:
    """Return where the evidence for a claim is, in words."""
    notebook = f"notebook {ledger.short_name(claim['notebook'])}"
    within = claim["section"] or claim["caption"]
    return f"{notebook}, “{within}”" if within else notebook


def _badge(verdict: str, text: str) -> str:
    """Return the text in bold, with the classes by which the book colours it."""
    return f'<b class="verdict {escape(verdict)}">{escape(text)}</b>'
