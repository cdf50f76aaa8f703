"""Our results against what the outlier paper prints."""

from collections.abc import Mapping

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


@styled
def aucs(printed: pd.DataFrame, ours: pd.DataFrame, match: pd.Series, stand_ins: list) -> Figure:
    """Each printed AUC against ours, a panel per method. `match` is each set's."""
    ours, known = ours.reindex_like(printed), match == "exact"

    def draw(ax: Axes, method: str) -> None:
        x, y = ours[method], printed[method]
        same = known & (x.round(4) == y)
        differs = known & ~same
        ax.axline((0.5, 0.5), slope=1, color=GREY, lw=0.8, zorder=0)
        ax.vlines(x[differs], x[differs], y[differs], VERMILION, lw=1, zorder=0)
        for label, which, marker, size, colour, fill in [
            ("same data: exact", same, "*", 15, GREEN, GREEN),
            ("same data: differs", differs, "D", 7, VERMILION, VERMILION),
            ("other random gaps", match == "near", "o", 5, BLUE, BLUE),
            ("data not reconstructed", match == "none", "o", 5, GREY, "none"),
        ]:
            ax.plot(
                x[which], y[which], marker, ms=size, c=colour, mfc=fill, zorder=size, label=label
            )
        ax.set(xlim=(0.38, 1.04), ylim=(0.38, 1.04))

    methods = {f"{m} (our approximation)" if m in stand_ins else m: m for m in printed}
    title = f"{ours.count().sum()} published AUCs against ours: above the line, theirs is higher"
    return grid(methods, draw, title, "our AUC", "published AUC", sharex=True, sharey=True)


@styled
def by_method(
    ours: Tables, printed: Mapping[str, Mapping[str, pd.Series]], title: str, x: str, y: str
) -> Figure:
    """A row per data set, with a stretch per method: our line, and the paper's dots."""
    figure, axes = panels(len(ours), columns=1, height=1.05)
    for ax, (name, curves) in zip(axes, ours.items(), strict=True):
        right = curves.index[-1]
        for j, method in enumerate(curves):
            start, dots = 1.1 * right * j, printed[name][method]
            ax.axvline(start, color=BLACK, lw=0.8)
            colour = VERMILION if method == "OF" else BLUE
            ax.plot(start + curves.index, curves[method], color=colour, lw=1.8)
            ax.plot(start + dots.index, dots, ".", ms=4.5, color=BLACK)
            if ax is axes[0]:
                ax.text(
                    start + right / 2, 1.1, method, ha="center", transform=ax.get_xaxis_transform()
                )
        ax.set(xticks=[0, right], xlim=(0, start + 1.05 * right), ylim=0)
        ax.set_ylabel(name.replace("-", "\n"), rotation=0, ha="right", va="center")
    figure.suptitle(title)
    figure.supxlabel(f"Across, for each method anew: {x}. Up: {y}. Dots: printed. Line: ours.")
    return figure


@styled
def auc_ranges(runs: Mapping[str, pd.Series], published: pd.Series) -> Figure:
    """A row for each data set, with its published AUC and a bar for each kind of run.

    Each of the up to three `runs` holds AUCs, indexed by data set. Its bar spans all of them.
    """
    figure, (ax,) = panels(height=0.45 * len(published) + 0.6, width=8)
    rows = pd.Series(range(len(published)), published.index)
    looks = [(-0.24, BLUE), (0, SKY), (0.24, GREY)]  # each bar's place in its row, and its colour
    for (kind, aucs), (shift, colour) in zip(runs.items(), looks, strict=False):
        span = aucs.groupby(level=0).agg(["min", "max"])
        ax.hlines(rows[span.index] + shift, span["min"], span["max"], colour, lw=5, label=kind)
    ax.plot(published, rows, "D", color=VERMILION, ms=7, label="published")

    ax.set_yticks(rows, rows.index)
    ax.set_yticks(rows[1:] - 0.5, minor=True)  # for the lines between the rows
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(axis="y", which="minor", color=PALE)
    ax.set(xlabel="AUC of OF", ylim=(len(rows) - 0.5, -0.5))
    figure.suptitle("OF's published AUC, and the range of our runs")
    legend(figure)
    return figure
