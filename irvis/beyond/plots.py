"""Figures for the joint outlier factor."""

import pandas as pd
from matplotlib.figure import Figure

from irvis.plots.style import BLUE, GREY, PALE, VERMILION, legend, panels


def granules(table: pd.DataFrame, row: int, granules: dict[str, pd.Index]) -> Figure:
    """A table of two columns, with a panel for each named granule of one row."""
    x, y = table.columns
    figure, axes = panels(len(granules), height=2.9, sharey=True)
    for ax, (title, members) in zip(axes, granules.items(), strict=True):
        ax.plot(x, y, ".", data=table, color=GREY, label="other row")
        ax.plot(x, y, ".", data=table.loc[members], color=BLUE, label="in the granule")
        ax.plot(*table.loc[row], "o", color=VERMILION, label="the wrong row")
        ax.set(title=f"{title}: {len(members)} rows", xlabel=x)
    axes[0].set_ylabel(y)
    figure.suptitle("Granules of one column, and of two")
    legend(figure)
    return figure


def leads(lead: pd.DataFrame) -> Figure:
    """A panel for each condition of a table of peers' leads, by condition and data set."""
    conditions = lead.index.unique("condition")
    figure, axes = panels(len(conditions), height=3.9, sharex=True, sharey=True)
    for ax, condition in zip(axes, conditions, strict=True):
        ax.axvline(0, color=GREY)
        ax.grid(axis="y", color=PALE)
        for peer, values in lead.loc[condition].items():
            ax.plot(values, values.index, "o", label=peer)
        ax.set(title=condition, xlabel="peer's AUC less ours")
    axes[0].invert_yaxis()
    figure.suptitle("Set by set: a peer to the right of the line beats the joint factor")
    legend(figure)
    return figure
