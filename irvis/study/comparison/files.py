"""The contents of the files that a comparison saves."""

import io

import pandas as pd
from matplotlib.figure import Figure

from irvis.plots.style import styled

FORMULA_START = r"^([=+@-])"  # a spreadsheet runs a cell that begins with one of these


def as_csv(table: pd.DataFrame) -> bytes:
    """Return the table as CSV, with an apostrophe before any text that begins like a formula."""
    return table.replace(FORMULA_START, r"'\1", regex=True).to_csv(index=False).encode()


@styled
def as_pdf(figures: list[Figure]) -> bytes:
    """Return a PDF with a page for each figure."""
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import

    buffer = io.BytesIO()
    with PdfPages(buffer) as pages:
        for figure in figures:
            pages.savefig(figure)
    return buffer.getvalue()
