"""A table as a paper sets it, with a caption and bold winners, for a notebook and for LaTeX.

pandas writes the table itself, through `to_html` and `to_latex`. Its `Styler` would not save the
rest. It sets bold type through a style sheet, which viewers strip from an untrusted notebook, and
its escaping for LaTeX leaves Greek letters in, which pdfLaTeX refuses.
"""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from irvis import latex
from irvis.study import latex_tables

NOT_RUN = "not run"  # stands in a cell whose data set was not at hand
FAILED = "failed"  # stands in a cell whose run failed
ROWS_PER_PAGE = 32  # as many rows of a table as fit on a landscape A4 page
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"  # CSS classes that keep a $ from starting a formula

SeriesOrFrame = TypeVar("SeriesOrFrame", pd.Series, pd.DataFrame)


@dataclass(frozen=True, eq=False, repr=False)
class PaperTable:
    """A table of text with a caption, ready to show or to publish.

    The methods of a comparison whose names end in `_table` return one. It shows as HTML in a
    notebook and as plain text when printed, and `latex()` gives it for a document. All its text is
    escaped, so a name may hold any character.

    Attributes
    ----------
    cells : DataFrame
        The text of each cell. Its index and columns are the headings.
    caption : str
        The text above the table.
    bold : array of bool, or bool
        Which cells are bold, in the shape of `cells`. By default none is.
    links : sequence of str
        A URL for each row, to which its first cell links in HTML. By default there are none.

    Examples
    --------
    >>> import irvis
    >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
    >>> table = result.auc_table()
    >>> table.cells.loc["average rank"].to_dict()
    {'DB': '2.00', 'KNN': '1.00'}
    """

    cells: pd.DataFrame
    caption: str
    bold: np.ndarray | bool = False
    links: Sequence[str] = ()

    def latex(self) -> str:
        r"""Return the table as LaTeX, for a document that loads `graphicx` and T1 `fontenc`.

        Returns
        -------
        str
            A `table` environment, shrunk if it is wider than the line. A table that is too long
            for a page continues in further environments.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.auc_table().latex().startswith(r"\begin{table}")
        True
        """
        cells = self._escaped_cells(_latex_group, bold_format=r"\textbf{}")
        alignments = "l" * cells.index.nlevels + "r" * len(cells.columns)
        pages = []
        for start in range(0, len(cells), ROWS_PER_PAGE):
            rows = cells.iloc[start : start + ROWS_PER_PAGE]
            caption = self.caption if start == 0 else f"{self.caption} (continued)"
            pages.append(latex_tables.table(rows.to_latex(column_format=alignments), caption))
        return "\n".join(pages)

    def __repr__(self) -> str:
        """Return the caption and the cells as plain text."""
        return f"{self.caption}\n{self.cells.to_string()}"

    def _repr_html_(self) -> str:
        """Return the table as HTML. Jupyter calls this to show it."""
        cells = self._escaped_cells(html.escape, bold_format="<b>{}</b>")
        for row, link in enumerate(self.links):
            cells.iat[row, 0] = f'<a href="{html.escape(link)}">{cells.iat[row, 0]}</a>'
        table = cells.to_html(
            index=has_index(self.cells), escape=False, classes=NO_MATHJAX, border=0
        )
        if not self.caption:
            return table
        caption = f"<caption>{html.escape(self.caption)}</caption>"
        return table.replace("<thead>", caption + "<thead>", 1)

    def _escaped_cells(self, escape: Callable[[str], str], bold_format: str) -> pd.DataFrame:
        """Return the cells and headings escaped, with the bold cells put into `bold_format`."""
        cells = self.cells.map(str).map(escape)
        is_bold = np.broadcast_to(self.bold, cells.shape)
        cells = cells.mask(is_bold, cells.map(bold_format.format))
        cells = cells.rename(index=str, columns=str).rename(index=escape, columns=escape)

        index_names = [escape(name) if name else name for name in cells.index.names]
        if len(index_names) > 1:
            return cells.rename_axis(index=index_names, columns=None)
        # pandas gives the name of the index a row of its own, but sets that of the columns in the
        # corner. So a single name looks better as that of the columns.
        return cells.rename_axis(index=None, columns=index_names[0])


def _latex_group(text: str) -> str:
    """Return the text escaped and in braces.

    Without them, a leading [ or * would be read as part of the command that ends the row above.
    """
    return "{" + latex.escape(text) + "}"


def format_numbers(numbers: SeriesOrFrame, template: str = "{:.3f}") -> SeriesOrFrame:
    """Return a comparison's numbers as text. NaN marks a failed run, and becomes "failed".

    >>> format_numbers(pd.Series([0.5, np.nan])).tolist()
    ['0.500', 'failed']
    """
    return numbers.map(template.format).astype(str).mask(numbers.isna(), FAILED)


def has_index(frame: pd.DataFrame) -> bool:
    """Return whether the index is worth showing, which pandas' unnamed row numbers are not."""
    return not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None
