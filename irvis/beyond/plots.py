"""Figures for the joint outlier factor."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.style import BLUE, GREY, PALE, VERMILION, grid, styled


@styled
def granules(table: pd.DataFrame, row: int, granules: dict[str, pd.Index]) -> Figure:
    """A table of two columns, with a panel for each named granule of one row."""
    x, y = table.columns

    def draw(ax: Axes, members: pd.Index) -> None:
        ax.plot(x, y, ".", data=table, color=GREY, label="other row")
        ax.plot(x, y, ".", data=table.loc[members], color=BLUE, label="in the granule")
        ax.plot(*table.loc[row], "o", color=VERMILION, label="the wrong row")

    titled = {f"{name}: {len(members)} rows": members for name, members in granules.items()}
    return grid(titled, draw, "Granules of one column, and of two", x, y, height=2.9, sharey=True)


@styled
def leads(lead: pd.DataFrame) -> Figure:
    """A panel for each condition of a table of peers' leads, by condition and data set."""

    def draw(ax: Axes, own: pd.DataFrame) -> None:
        ax.axvline(0, color=GREY)
        for peer in own:
            ax.plot(own[peer], own.index, "o", label=peer)
        ax.grid(axis="y", color=PALE)
        ax.yaxis.set_inverted(True)

    panels = {condition: lead.loc[condition] for condition in lead.index.unique("condition")}
    title = "Set by set: a peer to the right of the line beats the joint factor"
    return grid(panels, draw, title, "peer's AUC less ours", height=3.9, sharex=True, sharey=True)
