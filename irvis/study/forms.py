"""A table as a paper sets it, with a caption and bold winners: for a notebook and for LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

NOT_RUN = "not run"
SPECIAL = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\n": " ",
}


@dataclass(frozen=True, eq=False, repr=False)
class Form:
    """`cells` holds text, `bold` marks those to set in bold, and `links` has a URL for each row."""

    cells: pd.DataFrame
    caption: str
    bold: np.ndarray | bool = False
    links: Sequence[str] = ()

    def __repr__(self) -> str:
        return f"{self.caption}\n{self.cells.to_string()}"

    def _repr_html_(self) -> str:
        cells = self._quoted(escape, "<b>%s</b>")
        for row, link in enumerate(self.links):
            cells.iat[row, 0] = f'<a href="{escape(link)}">{cells.iat[row, 0]}</a>'
        classes = "tex2jax_ignore mathjax_ignore"
        html = cells.to_html(index=has_index(self.cells), escape=False, classes=classes, border=0)
        caption = f"<caption>{escape(self.caption)}</caption>" if self.caption else ""
        return html.replace("<thead>", caption + "<thead>", 1)

    def latex(self) -> str:
        """A `table` environment, shrunk if it is too wide. It needs only the graphicx package."""
        # The braces keep a name that begins with [ or * from being read as an argument of \\.
        cells = self._quoted(lambda text: "{" + tex(text) + "}", r"\textbf%s")
        tabular = cells.to_latex(column_format="l" * cells.index.nlevels + "r" * cells.shape[1])
        return (
            rf"\begin{{table}}[htbp]\centering\caption{{{tex(self.caption)}}}\medskip"
            "\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
            + re.sub(r"\\(top|mid|bottom)rule", r"\\hline", tabular.strip())
            + r"}\end{table}"
        )

    def _quoted(self, quote: Callable[[str], str], bold: str) -> pd.DataFrame:
        """All its text made safe, with the name of a plain index in the corner."""
        cells = self.cells.map(quote)
        cells = cells.mask(np.broadcast_to(self.bold, cells.shape), cells.map(lambda x: bold % x))
        cells = cells.rename(index=str, columns=str).rename(index=quote, columns=quote)
        *outer, inner = (name and quote(name) for name in cells.index.names)
        if outer:
            return cells.rename_axis(index=[*outer, inner], columns=None)
        return cells.rename_axis(index=None, columns=inner)


def has_index(frame: pd.DataFrame) -> bool:
    return not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None


def tex(text: str) -> str:
    """Text for pdfLaTeX. A character that its standard fonts lack is written as its code point."""

    def one(character: str) -> str:
        if character in SPECIAL or " " <= character <= "~":
            return SPECIAL.get(character, character)
        name = unicodedata.name(character, "?").lower().replace("lamda", "lambda")
        if "α" <= character <= "ω" and character not in "ος":
            return f"$\\{name.split()[-1]}$"
        return character if "À" <= character <= "ÿ" else f"[U+{ord(character):04X}]"

    return "".join(map(one, unicodedata.normalize("NFC", text)))


def latex_document(sections: Mapping[str, Sequence[Form]]) -> str:
    lines = [
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx}"
        r"\usepackage[a4paper,landscape,margin=15mm]{geometry}\begin{document}"
    ]
    for title, forms in sections.items():
        lines.append(rf"\clearpage\section*{{{tex(title)}}}")
        # LaTeX holds back only so many tables while it looks for their places.
        lines += [f.latex() + ("" if i % 12 else r"\clearpage") for i, f in enumerate(forms, 1)]
    return "\n\n".join([*lines, r"\end{document}", ""])
