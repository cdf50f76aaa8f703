"""A table as a paper sets it, with a caption and bold winners, for a notebook and for LaTeX.

pandas writes the table itself, through `to_html` and `to_latex`. Its `Styler` would not save the
rest. It sets bold type through a style sheet, which viewers strip from an untrusted notebook, and
its escaping for LaTeX leaves Greek letters in, which pdfLaTeX refuses.
"""

import html
from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from irvis import latex
from irvis.factor.labels import braces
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
    numbers : DataFrame or None
        The values before they were rounded, if the table was made by `from_frame`.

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
    numbers: pd.DataFrame | None = None

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        caption: str,
        *,
        digits: int = 3,
        missing: str = NOT_RUN,
        bold: np.ndarray | bool = False,
    ) -> "PaperTable":
        """Return a table that shows a DataFrame under a caption.

        Parameters
        ----------
        frame : DataFrame
            The values. A set is shown in braces, with its members sorted.
        caption : str
            The text above the table.
        digits : int, default 3
            The decimal places with which floating-point numbers are shown.
        missing : str, default "not run"
            The text that stands for a missing value.
        bold : array of bool, or bool, default False
            Which cells are bold.

        Returns
        -------
        PaperTable
            The table, with a copy of `frame` as its `numbers`.

        Examples
        --------
        >>> import irvis
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"AUC": [0.8034, None]}, index=["glass", "hcv"])
        >>> irvis.PaperTable.from_frame(frame, "KNN", digits=2)
        KNN
                   AUC
        glass     0.80
        hcv    not run
        """
        values = frame.astype(object).where(frame.notna(), missing)
        return cls(values.map(_as_text, digits=digits), caption, bold, numbers=frame.copy())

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
        return self._latex_pages(latex_tables.table)

    def _latex_pages(self, wrap: Callable[[str, str], str]) -> str:
        """Return the table in pages. `wrap` puts a page's `tabular` and its caption together."""
        cells = self._escaped_cells(_latex_group, bold_format=r"\textbf{}")
        with_index = has_index(self.cells)
        n_label_columns = cells.index.nlevels if with_index else 0
        alignments = "l" * n_label_columns + "r" * len(cells.columns)
        pages = []
        for start in range(0, len(cells), ROWS_PER_PAGE):
            rows = cells.iloc[start : start + ROWS_PER_PAGE]
            caption = self.caption if start == 0 else f"{self.caption} (continued)"
            # Labels that span rows would need the package `multirow`.
            tabular = rows.to_latex(column_format=alignments, index=with_index, multirow=False)
            pages.append(wrap(tabular, caption))
        return "\n".join(pages)

    def __repr__(self) -> str:
        """Return the caption and the cells as plain text."""
        if self.cells.empty:
            return f"{self.caption}\n(The table is empty.)"
        return f"{self.caption}\n{self.cells.to_string(index=has_index(self.cells))}"

    def _repr_latex_(self) -> str:
        """Return the table for a notebook's export to LaTeX, where it stays beside its prose."""
        return self._latex_pages(latex_tables.table_in_text)

    def _repr_html_(self) -> str:
        """Return the table as HTML. Jupyter calls this to show it."""
        cells = self._escaped_cells(html.escape, bold_format="<b>{}</b>")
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


def _as_text(value: object, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    if isinstance(value, Set):
        return braces(value)
    return str(value)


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
