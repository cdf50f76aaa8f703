"""A published table beside ours, cell by cell."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.study.paper_table import NOT_RUN, PaperTable


def side_by_side(
    published: pd.DataFrame,
    runs: Sequence[pd.DataFrame],
    caption: str,
    *,
    digits: int = 0,
    fixed: ArrayLike = False,
) -> PaperTable:
    """Return a table whose cells read "published value / the mean of our runs".

    Parameters
    ----------
    published : DataFrame
        The paper's table.
    runs : DataFrames
        Our table in each repeat. Rows that they lack read "not run".
    caption : str
        The text above the table.
    digits : int
        The decimal places to show. Our mean gets at least one.
    fixed : bool, or one for each row
        Whether nothing is random there. A match is then shown once, in bold and with a tick.
    """
    ours, _ = mean_and_spread(runs, like=published)
    published_text = published.map(np.format_float_positional, precision=digits, trim="-")
    our_text = ours.map(np.format_float_positional, precision=max(digits, 1), trim="-")
    is_match = (published_text == our_text).to_numpy() & np.reshape(fixed, (-1, 1))
    text = published_text + "\N{NO-BREAK SPACE}/ " + our_text.mask(ours.isna(), NOT_RUN)
    text = text.mask(is_match, published_text + " ✓")
    return PaperTable(text, caption, is_match, numbers=both_sources(published, runs))


def both_sources(published: pd.DataFrame, runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the published rows above the means of our runs, told apart by the level `source`."""
    ours, _ = mean_and_spread(runs, like=published)
    return pd.concat({"paper": published, "ours": ours}, names=["source"]).swaplevel()


def cell_by_cell(published: pd.DataFrame, runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return a row for each published number, with our mean and spread, as `Page.cells` takes."""
    ours, spread = mean_and_spread(runs, like=published)
    cells = pd.DataFrame(
        {"published": published.stack(), "ours": ours.stack(), "spread": spread.stack()}
    )
    row_level = "dataset" if published.index.name == "dataset" else "row"
    return cells.rename_axis([row_level, "column"]).reset_index()


def mean_and_spread(
    runs: Sequence[pd.DataFrame], like: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each cell's mean and standard deviation over the runs, in the layout of `like`.

    A cell that any run lacks is NaN, and so are all cells if there is no run.
    """
    aligned = [run.reindex_like(like) for run in runs] or [like * np.nan]
    by_row = pd.concat(aligned).groupby(level=0, sort=False)
    return by_row.mean(skipna=False), by_row.std(skipna=False)
