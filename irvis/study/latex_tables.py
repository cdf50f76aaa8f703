"""The LaTeX around a table's cells: its environment, and a document that holds many tables."""

import re
from collections.abc import Mapping, Sequence

from irvis.latex import escape

PREAMBLE = (
    r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx}"
    r"\usepackage[a4paper,landscape,margin=15mm]{geometry}\begin{document}"
)
# The width of a table: its natural one, or that of the line if that is less.
TABLE_WIDTH = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
# LaTeX can hold back only so many tables while it looks for their places. A page break places them.
MAX_WAITING_TABLES = 12


def table(tabular: str, caption: str) -> str:
    """Return a `table` environment around a `tabular` from pandas, shrunk if it is too wide."""
    heading = r"\begin{table}[htbp]\centering\caption{" + escape(caption) + r"}\medskip"
    return heading + "\n" + _fitted(tabular) + r"\end{table}"


def table_in_text(tabular: str, caption: str) -> str:
    r"""Return the same table for a notebook's export, in which it must stay beside its prose.

    The caption is a plain paragraph, since Jupyter's export hides the text of every `\caption`.
    """
    heading = r"\begin{center}\textbf{" + escape(caption) + r"}\par\nopagebreak\medskip"
    return heading + "\n" + _fitted(tabular) + r"\end{center}"


def _fitted(tabular: str) -> str:
    """Return a `tabular` from pandas in a box that is at most as wide as the line."""
    # pandas writes the rules of the booktabs package, which a user's document may not load.
    tabular = re.sub(r"\\(top|mid|bottom)rule", r"\\hline", tabular.strip())
    return r"\resizebox{" + TABLE_WIDTH + "}{!}{%\n" + tabular + "}"


def document(sections: Mapping[str, Sequence[str]]) -> str:
    """Return a whole document, given the title of each section and the LaTeX of its tables."""
    paragraphs = [PREAMBLE]
    for title, tables in sections.items():
        paragraphs.append(r"\clearpage\section*{" + escape(title) + "}")
        for number, source in enumerate(tables, start=1):
            page_break = r"\clearpage" if number % MAX_WAITING_TABLES == 0 else ""
            paragraphs.append(source + page_break)
    return "\n\n".join([*paragraphs, r"\end{document}", ""])
