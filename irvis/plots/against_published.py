"""Figures that set our results beside those that the outlier paper publishes.

OF is the paper's outlier factor. AUC is the area under the ROC curve: the chance that an outlier
scores above an ordinary row.
"""

from collections.abc import Collection, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.experiments import Tables
from irvis.plots.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    PALE,
    SKY,
    VERMILION,
    grid,
    legend,
    panels,
    styled,
)

PUBLISHED_DECIMALS = 4  # of the paper's AUCs
AUC_LIMITS = (0.38, 1.04)  # of both axes in `aucs`
METHOD_SPACING = 1.1  # in `by_method`, from one curve's start to the next, in widths of a curve
BAR_SPACING = 0.24  # in `auc_ranges`, between the bars of one data set, in heights of a row


@styled
def aucs(
    printed: pd.DataFrame, ours: pd.DataFrame, match: pd.Series, approximated: Collection[str]
) -> Figure:
    """Draw each published AUC against ours, in a panel for each method.

    Parameters
    ----------
    printed, ours : DataFrame
        The published AUCs and ours, with a row for each data set and a column for each method.
    match : Series
        How well we could reconstruct each data set: "exact", "near" (the same but for which
        values are missing) or "none".
    stand_ins : collection of str
        The methods that we could only approximate. Their titles say so.
    """
    ours = ours.reindex_like(printed)
    same_data = match == "exact"

    def draw(ax: Axes, method: str) -> None:
        x = ours[method]
        y = printed[method]
        agrees = same_data & (x.round(PUBLISHED_DECIMALS) == y)
        differs = same_data & ~agrees

        def mark(
            where: pd.Series, label: str, marker: str, size: int, colour: str, hollow: bool = False
        ) -> None:
            """Mark some of the data sets. Larger markers lie on top of smaller ones."""
            fill = "none" if hollow else colour
            ax.plot(
                x[where], y[where], marker, ms=size, c=colour, mfc=fill, zorder=size, label=label
            )

        ax.axline((0.5, 0.5), slope=1, color=GREY, lw=0.8, zorder=0)
        # On the same data, a vertical line joins an AUC that differs to the diagonal.
        ax.vlines(x[differs], ymin=x[differs], ymax=y[differs], colors=VERMILION, lw=1, zorder=0)
        mark(agrees, "same data: exact", "*", 15, GREEN)
        mark(differs, "same data: differs", "D", 7, VERMILION)
        mark(match == "near", "other random gaps", "o", 5, BLUE)
        mark(match == "none", "data not reconstructed", "o", 5, GREY, hollow=True)
        ax.set(xlim=AUC_LIMITS, ylim=AUC_LIMITS)

    method_by_title = {}
    for method in printed.columns:
        panel_title = f"{method} (our approximation)" if method in approximated else method
        method_by_title[panel_title] = method
    title = f"{ours.count().sum()} published AUCs against ours: above the line, theirs is higher"
    return grid(method_by_title, draw, title, "our AUC", "published AUC", sharex=True, sharey=True)


@styled
def by_method(
    ours: Tables, printed: Mapping[str, Mapping[str, pd.Series]], title: str, x: str, y: str
) -> Figure:
    """Draw our curves as lines and the published points as dots, in a row for each data set.

    Within a row the methods stand side by side on one pair of axes, each shifted to the right of
    the one before.

    Parameters
    ----------
    ours : mapping
        For each data set, a table with a column for each method, indexed by rising x.
    printed : mapping
        For each data set and then each method, the published values, indexed by x.
    title, x, y : str
        The title, and what the horizontal and the vertical axis measure.
    """
    figure, axes = panels(len(ours), columns=1, height=1.05)
    for ax, (data_set, curves) in zip(axes, ours.items(), strict=True):
        curve_width = curves.index[-1]
        shifts = [METHOD_SPACING * curve_width * i for i in range(len(curves.columns))]
        for method, shift in zip(curves.columns, shifts, strict=True):
            dots = printed[data_set][method]
            colour = VERMILION if method == "OF" else BLUE
            ax.axvline(shift, color=BLACK, lw=0.8)
            ax.plot(shift + curves.index, curves[method], color=colour, lw=1.8)
            ax.plot(shift + dots.index, dots, ".", ms=4.5, color=BLACK)
            if ax is axes[0]:  # name the method above the top row
                centre = shift + curve_width / 2
                ax.text(centre, 1.1, method, ha="center", transform=ax.get_xaxis_transform())
        ax.set_xticks([0, curve_width])
        ax.set_xlim(0, shifts[-1] + 1.05 * curve_width)
        ax.set_ylim(bottom=0)
        ax.set_ylabel(data_set.replace("-", "\n"), rotation=0, ha="right", va="center")
    figure.suptitle(title)
    figure.supxlabel(f"Across, for each method anew: {x}. Up: {y}. Dots: printed. Line: ours.")
    return figure


@styled
def auc_ranges(runs: Mapping[str, pd.Series], published: pd.Series) -> Figure:
    """Draw a row for each data set, with OF's published AUC and the range of our AUCs.

    `published` is indexed by data set. `runs` has up to three kinds of run, under their labels.
    Each holds many AUCs for a data set, which is the first level of its index, and is drawn as a
    bar from the lowest of them to the highest.
    """
    figure, (ax,) = panels(height=0.45 * len(published) + 0.6, width=8)
    rows = pd.Series(range(len(published)), index=published.index)
    shifts = [-BAR_SPACING, 0, BAR_SPACING]
    colours = [BLUE, SKY, GREY]
    for label, shift, colour in zip(runs, shifts, colours, strict=False):
        ranges = runs[label].groupby(level=0).agg(["min", "max"])
        heights = rows[ranges.index] + shift
        ax.hlines(heights, ranges["min"], ranges["max"], colour, lw=5, label=label)
    ax.plot(published, rows, "D", color=VERMILION, ms=7, label="published")

    ax.set_yticks(rows, rows.index)
    ax.set_yticks(rows.iloc[1:] - 0.5, minor=True)  # for the lines between the rows
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(axis="y", which="minor", color=PALE)
    ax.set(xlabel="AUC of OF", ylim=(len(rows) - 0.5, -0.5))
    figure.suptitle("OF's published AUC, and the range of our runs")
    legend(figure)
    return figure
