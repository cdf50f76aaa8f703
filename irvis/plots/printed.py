"""Our results against what the outlier paper prints."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.experiments import Tables
from irvis.plots.style import BLACK, BLUE, GREEN, GREY, PALE, VERMILION, WIDTH, grid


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
            ("same table: exact", same, "*", 15, GREEN, GREEN),
            ("same table: differs", differs, "D", 7, VERMILION, VERMILION),
            ("near table, random gaps", match == "near", "o", 5, BLUE, BLUE),
            ("table not found", match == "none", "o", 5, GREY, "none"),
        ]:
            ax.plot(
                x[which], y[which], marker, ms=size, c=colour, mfc=fill, zorder=size, label=label
            )
        ax.set(xlim=(0.38, 1.04), ylim=(0.38, 1.04))

    methods = {f"{m} (ours is a stand-in)" if m in stand_ins else m: m for m in printed}
    title = f"{ours.count().sum()} printed AUCs against ours: above the line, the print is higher"
    return grid(methods, draw, title, "our AUC", "printed AUC", sharex=True, sharey=True)


def by_method(
    ours: Tables, printed: Mapping[str, Mapping[str, pd.Series]], title: str, x: str, y: str
) -> Figure:
    """A row of panels per data set, and a column per method: our line, and the paper's dots."""
    methods = list(next(iter(ours.values())))
    figure = Figure(figsize=(WIDTH, height := len(ours) + 1.5))
    rows = figure.subplots(len(ours), len(methods), squeeze=False)
    figure.subplots_adjust(0.115, 0.85 / height, 0.99, 1 - 0.65 / height, 0.08, 0.38)
    for axes, (name, curves) in zip(rows, ours.items(), strict=True):
        top = max(curves.max(axis=None), *(printed[name][method].max() for method in methods))
        for ax, method in zip(axes, methods, strict=True):
            ax.plot(curves, color=PALE, lw=0.8)
            ax.plot(curves[method], color=VERMILION if method == "OF" else BLUE, lw=1.8)
            ax.plot(printed[name][method], ".", ms=4.5, color=BLACK)
            ax.set(xticks=[], yticks=[], ylim=(0, 1.07 * top))
            if ax in rows[0]:
                ax.set_title(method)
        axes[0].set(xticks=[0, curves.index[-1]], yticks=[0, round(top)])
        axes[0].set_ylabel(name.replace("-", "\n"), rotation=0, ha="right", va="center")
        axes[0].tick_params(labelsize=7.5, length=2, pad=1)
    figure.suptitle(title, y=1 - 0.1 / height)
    key = "Dots: printed. Coloured line: ours. Pale lines: our other methods."
    figure.supxlabel(f"Across: {x}. Up: {y}.\n{key}", y=0.12 / height)
    return figure
