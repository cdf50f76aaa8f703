"""The overview's two pictures, one for the idea of each method."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.factor.information_system import IRVIS
from irvis.plots import style
from irvis.plots.style import BLUE, GREEN, GREY, ORANGE, VERMILION, styled

DARKEST = 0.6  # of the colour scale, so that black text stays readable on every cell
CLASS_MARKS = [("o", BLUE), ("^", ORANGE), ("s", GREEN)]


@styled
def resemblance(system: IRVIS) -> Figure:
    """Draw a table, shaded by how few rows resemble each cell, beside each row's factor."""
    table = system.table
    n_others = system.tolerance_classes().map(len) - 1  # A row always resembles itself.
    figure, (cells, bars) = style.panels(2, height=3.4, width=8, sharey=True)

    loneliness = 1 - n_others / (len(table) - 1)
    cells.imshow(DARKEST * loneliness, cmap="Oranges", vmin=0, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(table):
        shown = "missing" if np.isnan(value) else f"{value:g}"
        text = f"{shown}  ({n_others.iat[row, column]} alike)"
        cells.text(column, row, text, ha="center", va="center")
    cells.set_xticks(range(len(table.columns)), table.columns)
    cells.set_yticks(range(len(table)), table.index)
    cells.set_title("Each value, and how many other rows are alike there")

    drawn = bars.barh(range(len(table)), system.factors(), color=VERMILION)
    bars.bar_label(drawn, fmt="%.2f", padding=2)
    bars.set_xmargin(0.2)
    bars.set_title("The row's outlier factor")
    figure.suptitle(f"A row scores high if few others resemble it (λ = {system.lam:g})")
    return figure


@styled
def stretching(scaled: dict[str, pd.DataFrame], classes: pd.Series) -> Figure:
    """Draw two features against each other, in a panel for each way of scaling them.

    Each table has the two features as its columns, and `classes` gives the class of each row.
    """

    def draw(ax: Axes, table: pd.DataFrame) -> None:
        for (name, rows), (marker, colour) in zip(table.groupby(classes), CLASS_MARKS, strict=True):
            x, y = rows.to_numpy().T
            ax.scatter(x, y, s=14, marker=marker, color=colour, alpha=0.8, label=name)
        ax.set_aspect("equal")
        ax.grid(color=GREY, alpha=0.2)

    x_label, y_label = next(iter(scaled.values())).columns
    title = "DTization shrinks the features that a decision tree finds of little use"
    return style.grid(
        scaled, draw, title, x_label, y_label, height=4, width=6.5, sharex=True, sharey=True
    )
