"""Figures that set our results beside those that the outlier paper publishes.

OF is the paper's outlier factor. AUC is the area under the ROC curve: the chance that an outlier
scores above an ordinary row.
"""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from irvis.plots.experiments import Tables
from irvis.plots.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    PALE,
    PANELS_PER_ROW,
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

# The layout of `by_method`, in inches.
ROW_HEIGHT = 0.9
TOP_MARGIN = 1.1  # for the title, the legend and the names of the methods
BOTTOM_MARGIN = 0.55
LEGEND_FROM_TOP = 0.65
EDGE = 0.08  # between the figure's edge and the text nearest to it


@styled
def aucs(
    published: pd.DataFrame,
    ours: pd.DataFrame,
    match: pd.Series,
    approximated: Collection[str],
    settings: str,
) -> Figure:
    """Draw each published AUC against ours, in a panel for each method.

    Parameters
    ----------
    published, ours : DataFrame
        The published AUCs and ours, with a row for each data set and a column for each method.
    match : Series
        How well we could reconstruct each data set: "exact", "near" (the same but for which
        values are missing) or "none".
    approximated : collection of str
        The methods that we could only approximate. Their titles say so.
    settings : str
        The parameters of our runs, for the title.
    """
    ours = ours.reindex_like(published)
    same_data = match == "exact"

    def draw(ax: Axes, method: str) -> None:
        x = ours[method]
        y = published[method]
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
        mark(agrees, "same data, same AUC", "*", 15, GREEN)
        mark(differs, "same data, another AUC", "D", 7, VERMILION)
        mark(match == "near", "data nearly reconstructed", "o", 5, BLUE)
        mark(match == "none", "data not reconstructed", "o", 5, GREY, hollow=True)
        ax.set(xlim=AUC_LIMITS, ylim=AUC_LIMITS)
        if len(published.columns) < PANELS_PER_ROW:  # or it would be stretched to fill the row
            ax.set_box_aspect(1)

    method_by_title = {}
    for method in published.columns:
        panel_title = f"{method} (our approximation)" if method in approximated else method
        method_by_title[panel_title] = method
    n_aucs = ours.count().sum()
    how_many = "One published AUC" if n_aucs == 1 else f"{n_aucs} published AUCs"
    title = (
        f"{how_many} against ours: above the diagonal, the published one is higher\n({settings})"
    )
    return grid(method_by_title, draw, title, "our AUC", "published AUC", sharex=True, sharey=True)


@styled
def by_method(
    ours: Tables, published: Mapping[str, Mapping[str, pd.Series]], title: str, x: str, y: str
) -> Figure:
    """Draw our curves as lines and the published points as dots, by data set and method.

    The figure looks like a grid of small panels, with a row for each data set and a column for each
    method. Since Matplotlib takes seconds to lay out so many axes, each row is really one pair of
    axes, on which every method is shifted to the right of the one before.

    Parameters
    ----------
    ours : mapping
        For each data set, a table with a column for each method, indexed by rising x.
    published : mapping
        For each data set and then each method, the published values, indexed by x.
    title, x, y : str
        The title, of up to two lines, and what the horizontal and the vertical axis measure.
    """
    figure, axes = panels(len(ours), columns=1)
    for ax, (data_set, curves) in zip(axes, ours.items(), strict=True):
        _draw_row(ax, curves, published[data_set], name_methods=ax is axes[0])
        label = data_set.replace("-", "\n")
        ax.text(-0.05, 0.5, label, ha="right", va="center", transform=ax.transAxes)

    # Fixed margins spare Matplotlib from measuring every label.
    height = ROW_HEIGHT * len(ours) + TOP_MARGIN + BOTTOM_MARGIN
    figure.set_layout_engine(None)
    figure.set_figheight(height)
    top = 1 - TOP_MARGIN / height
    figure.subplots_adjust(0.15, BOTTOM_MARGIN / height, 0.995, top, hspace=0.4)
    figure.suptitle(title, y=1 - EDGE / height)
    figure.supxlabel(f"{x} (all panels of a row have the scales of its first)", y=EDGE / height)
    figure.supylabel(y, x=0.005)
    key = [
        Line2D([], [], color=BLACK, marker=".", ls="", label="published"),
        Line2D([], [], color=VERMILION, label="ours: OF"),
        Line2D([], [], color=BLUE, label="ours: a baseline"),
    ]
    below_title = (0.5, 1 - LEGEND_FROM_TOP / height)
    figure.legend(handles=key, loc="center", bbox_to_anchor=below_title, ncols=len(key))
    return figure


def _draw_row(
    ax: Axes, curves: pd.DataFrame, published: Mapping[str, pd.Series], name_methods: bool
) -> None:
    """Draw one data set's row of `by_method`: for each method a pale panel, a line and dots."""
    width = curves.index[-1]
    starts = METHOD_SPACING * width * np.arange(len(curves.columns))
    lines = []
    dots = []
    for method, start in zip(curves.columns, starts, strict=True):
        lines.append(np.column_stack([start + curves.index, curves[method]]))
        dots.append(np.column_stack([start + published[method].index, published[method]]))
        if name_methods:
            ax.text(start + width / 2, 1.1, method, ha="center", transform=ax.get_xaxis_transform())
    all_dots = np.concatenate(dots)
    highest = max(curves.max(axis=None), all_dots[:, 1].max())

    backgrounds = [(start, width) for start in starts]
    ax.broken_barh(backgrounds, (0, 1), color=PALE, alpha=0.5, transform=ax.get_xaxis_transform())
    colours = [VERMILION if method == "OF" else BLUE for method in curves.columns]
    ax.add_collection(LineCollection(lines, colors=colours, linewidths=1.8))
    ax.plot(*all_dots.T, ".", ms=4.5, color=BLACK, clip_on=False, zorder=3)
    ax.set(xlim=(0, starts[-1] + 1.05 * width), ylim=(0, 1.08 * highest))
    ax.set(xticks=[0, width], yticks=[0, np.ceil(highest.round(PUBLISHED_DECIMALS))])
    ax.spines["bottom"].set_bounds(0, width)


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
