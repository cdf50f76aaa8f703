"""A table as a paper sets it, with a caption and bold winners: for a notebook and for LaTeX."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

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
        head, *body = self._rows(escape, "<b>%s</b>")
        labels = len(head) - self.cells.shape[1]
        for row, link in zip(body, self.links, strict=False):
            row[0] = f'<a href="{escape(link)}">{row[0]}</a>'

        def line(cells: list[str], headers: int) -> str:
            tags = ["th" if i < headers else "td" for i in range(len(cells))]
            return f"<tr>{''.join(map('<{0}>{1}</{0}>'.format, tags, cells))}</tr>\n"

        caption = f"<caption>{escape(self.caption)}</caption>" if self.caption else ""
        return (
            f'<table class="dataframe tex2jax_ignore mathjax_ignore">{caption}'
            f"<thead>{line(head, len(head))}</thead>"
            f"<tbody>{''.join(line(row, labels) for row in body)}</tbody></table>"
        )

    def latex(self) -> str:
        """A `table` environment, shrunk if it is too wide. It needs the graphicx package."""
        # The braces keep a name that begins with [ or * from being read as an argument of \\.
        head, *body = ("{}" + " & ".join(r) + r" \\" for r in self._rows(tex, r"\textbf{%s}"))
        columns = "l" * self.cells.index.nlevels + "r" * self.cells.shape[1]
        return "\n".join(
            [
                rf"\begin{{table}}[htbp]\centering\caption{{{tex(self.caption)}}}\medskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{columns}}}\hline",
                head + r"\hline",
                *body,
                r"\hline\end{tabular}}\end{table}",
            ]
        )

    def _rows(self, quote: Callable[[str], str], bold: str) -> Iterator[list[str]]:
        index, columns = self.cells.index, self.cells.columns
        labels = index.nlevels if has_index(self.cells) else 0
        names = [", ".join(map(str, c)) if isinstance(c, tuple) else c for c in columns]
        yield [quote(str(name)) for name in [*(n or "" for n in index.names[:labels]), *names]]
        marks = np.broadcast_to(self.bold, self.cells.shape)
        for name, row, marked in zip(index, self.cells.to_numpy(), marks, strict=True):
            cells = zip(map(quote, row), marked, strict=True)
            keys = (name if isinstance(name, tuple) else (name,))[:labels]
            yield [*(quote(str(k)) for k in keys), *(bold % c if m else c for c, m in cells)]


def side_by_side(
    printed: pd.DataFrame, ours: pd.DataFrame, caption: str, digits: int, fixed: Any
) -> Form:
    """Each cell as "printed / ours", or once with a tick if the two agree in a `fixed` row."""
    left = printed.map(lambda x: np.format_float_positional(x, digits, trim="-"))
    right = ours.map(lambda x: np.format_float_positional(x, digits or 1, trim="-"))
    same = (left == right).to_numpy() & np.reshape(fixed, (-1, 1))
    cells = (left + "\N{NO-BREAK SPACE}/ " + right.mask(ours.isna(), NOT_RUN)).mask(
        same, left + " ✓"
    )
    return Form(cells, caption, same)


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
    lines = [r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx}"]
    lines.append(r"\usepackage[a4paper,landscape,margin=15mm]{geometry}\begin{document}")
    for title, forms in sections.items():
        lines.append(rf"\clearpage\section*{{{tex(title)}}}")
        # LaTeX holds back only so many tables while it looks for their places.
        lines += [f.latex() + r"\clearpage" * (i % 12 == 0) for i, f in enumerate(forms, 1)]
    return "\n\n".join([*lines, r"\end{document}", ""])
