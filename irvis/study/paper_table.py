"""A table as a paper sets it, with a caption and bold winners: for a notebook and for LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

NOT_RUN = "not run"
# Each character that pdfLaTeX would misread or refuse, and then its command.
COMMANDS = r"""
& \& % \% $ \$ # \# _ \_ { \{ } \} - -{} \ \textbackslash{} ~ \textasciitilde{} ^ \textasciicircum{}
< \textless{} > \textgreater{} | \textbar{} " \textquotedbl{} ` \textasciigrave{} – --{} — ---{}
‘ `{} ’ '{} “ ``{} ” ''{} … \dots{} € \texteuro{} ≤ $\leq$ ≥ $\geq$ ≠ $\neq$ ≈ $\approx$ ∞ $\infty$
→ $\to$ ← $\gets$ − $-$ √ $\surd$ ∑ $\sum$ ∈ $\in$ ℓ $\ell$ ∆ $\Delta$ ∇ $\nabla$ ∂ $\partial$ ′ $'$
₀ $_0$ ₁ $_1$ ₂ $_2$ ₃ $_3$ α $\alpha$ β $\beta$ γ $\gamma$ δ $\delta$ ε $\varepsilon$ ϵ $\epsilon$
ζ $\zeta$ η $\eta$ θ $\theta$ ι $\iota$ κ $\kappa$ λ $\lambda$ μ $\mu$ ν $\nu$ ξ $\xi$ ο $o$ π $\pi$
ρ $\rho$ ς $\varsigma$ σ $\sigma$ τ $\tau$ υ $\upsilon$ φ $\varphi$ χ $\chi$ ψ $\psi$ ω $\omega$
Α A Β B Γ $\Gamma$ Δ $\Delta$ Ε E Ζ Z Η H Θ $\Theta$ Ι I Κ K Λ $\Lambda$ Μ M Ν N Ξ $\Xi$ Ο O Π $\Pi$
Ρ P Σ $\Sigma$ Τ T Υ $\Upsilon$ Φ $\Phi$ Χ X Ψ $\Psi$ Ω $\Omega$"""
SPECIAL = str.maketrans(dict(re.findall(r"(\S) (\S+)", COMMANDS)) | {"\n": " "})
MOST_ROWS = 32  # of a table on a page


@dataclass(frozen=True, eq=False, repr=False)
class PaperTable:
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
        """A `table` environment, shrunk if it is too wide, and continued if it is too long.

        It needs the graphicx package, and T1 fontenc for some letters.
        """
        # The braces keep a name that begins with [ or * from being read as an argument of \\.
        cells = self._quoted(lambda cell: "{" + tex(cell) + "}", r"\textbf%s")
        columns, parts = "l" * cells.index.nlevels + "r" * cells.shape[1], []
        for first in range(0, len(cells), MOST_ROWS):
            tabular = cells.iloc[first : first + MOST_ROWS].to_latex(column_format=columns)
            caption = tex(self.caption + (" (continued)" if first else ""))
            parts.append(
                rf"\begin{{table}}[htbp]\centering\caption{{{caption}}}\medskip"
                "\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
                + re.sub(r"\\(top|mid|bottom)rule", r"\\hline", tabular.strip())
                + r"}\end{table}"
            )
        return "\n".join(parts)

    def _quoted(self, quote: Callable[[str], str], bold: str) -> pd.DataFrame:
        """All its text made safe, with the name of a plain index in the corner."""
        cells = self.cells.map(quote)
        cells = cells.mask(np.broadcast_to(self.bold, cells.shape), cells.map(lambda x: bold % x))
        cells = cells.rename(index=str, columns=str).rename(index=quote, columns=quote)
        *outer, inner = (name and quote(name) for name in cells.index.names)
        if outer:
            return cells.rename_axis(index=[*outer, inner], columns=None)
        return cells.rename_axis(index=None, columns=inner)


def text(numbers: Any, style: str = "{:.3f}") -> Any:
    """A comparison's numbers as text. NaN marks a run that failed."""
    return numbers.map(style.format).astype(str).mask(numbers.isna(), "failed")


def has_index(frame: pd.DataFrame) -> bool:
    return not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None


def tex(words: str) -> str:
    """Text for pdfLaTeX. A character that its standard fonts lack is written as its code point."""
    quoted = unicodedata.normalize("NFC", words).translate(SPECIAL)
    return re.sub("[^ -~¡-ž]|[ĦħĸĿŀŉŦŧ]", lambda at: f"[U+{ord(at[0]):04X}]", quoted)


def latex_document(sections: Mapping[str, Sequence[PaperTable]]) -> str:
    lines = [
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx}"
        r"\usepackage[a4paper,landscape,margin=15mm]{geometry}\begin{document}"
    ]
    for title, forms in sections.items():
        lines.append(rf"\clearpage\section*{{{tex(title)}}}")
        # LaTeX holds back only so many tables while it looks for their places.
        lines += [f.latex() + ("" if i % 12 else r"\clearpage") for i, f in enumerate(forms, 1)]
    return "\n\n".join([*lines, r"\end{document}", ""])
