"""The figures of the notebook on the joint outlier factor."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.style import BLUE, GREY, PALE, VERMILION, grid, styled


@styled
def granules(table: pd.DataFrame, row: int, granules: dict[str, pd.Index]) -> Figure:
    """Draw a scatter plot of a table of two columns for each of one row's granules.

    `row` is that row's label, and `granules` maps each panel's title to the labels of the rows in
    the granule.
    """
    x, y = table.columns

    def draw(ax: Axes, members: pd.Index) -> None:
        ax.plot(x, y, ".", data=table, color=GREY, label="other row")
        ax.plot(x, y, ".", data=table.loc[members], color=BLUE, label="in the granule")
        ax.plot(table.loc[row, x], table.loc[row, y], "o", color=VERMILION, label="the wrong row")

    panels = {f"{name}: {len(members)} rows": members for name, members in granules.items()}
    return grid(panels, draw, "Granules of one column, and of two", x, y, height=2.9, sharey=True)


@styled
def leads(lead: pd.DataFrame) -> Figure:
    """Draw how far each peer is ahead of the joint factor, in one panel for each condition.

    `lead` has a column for each peer and a row for each condition and data set, which are the two
    levels of its index. Its values are the peer's AUC minus the joint factor's.
    """

    def draw(ax: Axes, by_dataset: pd.DataFrame) -> None:
        ax.axvline(0, color=GREY)
        lines = np.arange(len(by_dataset))
        offsets = np.linspace(-0.25, 0.25, len(by_dataset.columns))  # so that no dot hides another
        for peer, offset in zip(by_dataset.columns, offsets, strict=True):
            ax.plot(by_dataset[peer], lines + offset, "o", ms=4, label=peer)
        ax.set_yticks(lines, by_dataset.index)
        ax.grid(axis="y", color=PALE)
        ax.yaxis.set_inverted(True)  # the first data set at the top

    panels = {condition: lead.loc[condition] for condition in lead.index.unique("condition")}
    title = "Set by set: a peer to the right of the line beats the joint factor"
    return grid(panels, draw, title, "peer's AUC less ours", height=3.9, sharex=True, sharey=True)
