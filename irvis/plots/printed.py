"""Our results against what the outlier paper prints."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.experiments import Tables, finish
from irvis.plots.style import BLACK, BLUE, GREEN, GREY, PALE, VERMILION, panels


def aucs(printed: pd.DataFrame, ours: pd.DataFrame, match: pd.Series, stand_ins: list) -> Figure:
    """Each printed AUC against ours, a panel per method. `match` is each set's."""
    figure, axes = panels(printed.shape[1], height=2.45, sharex=True, sharey=True)
    ours = ours.reindex_like(printed)
    known = match == "exact"
    for ax, method in zip(axes, printed, strict=True):
        x, y = ours[method], printed[method]
        same = known & (x.round(4) == y)
        ax.axline((0.5, 0.5), slope=1, color=GREY, lw=0.8, zorder=0)
        for label, which, marker, size, colour, fill in [
            ("same table: exact", same, "*", 15, GREEN, GREEN),
            ("same table: differs", known & ~same, "D", 7, VERMILION, VERMILION),
            ("near table, random gaps", match == "near", "o", 5, BLUE, BLUE),
            ("table not found", match == "none", "o", 5, GREY, "none"),
        ]:
            look = {"ms": size, "color": colour, "mfc": fill, "zorder": 1 + size / 20}
            ax.plot(x[which], y[which], marker, label=label, **look)
        for name in printed.index[known & ~same & x.notna()]:
            ax.plot([x[name]] * 2, [x[name], y[name]], color=VERMILION, lw=1, zorder=0)
        ax.set_title(f"{method} (ours is a stand-in)" if method in stand_ins else method)
        ax.set(xlim=(0.38, 1.04), ylim=(0.38, 1.04), xticks=[0.4, 0.6, 0.8, 1])
    title = f"{ours.count().sum()} printed AUCs against ours: above the line, the print is higher"
    return finish(figure, axes, title, "our AUC", "printed AUC")


def by_method(
    ours: Tables, printed: Mapping[str, Mapping[str, pd.Series]], title: str, x: str, y: str
) -> Figure:
    """A row of panels per data set, and a column per method: our line, and the paper's dots."""
    methods = list(next(iter(ours.values())))
    figure = Figure(figsize=(style.WIDTH, height := len(ours) + 1.5))
    grid = figure.subplots(len(ours), len(methods), squeeze=False)
    figure.subplots_adjust(0.115, 0.85 / height, 0.99, 1 - 0.65 / height, 0.08, 0.38)
    for axes, (name, curves) in zip(grid, ours.items(), strict=True):
        right, top = curves.index[-1], max(max(each) for _, each in printed[name].items())
        top = max(top, curves.max(axis=None))
        for ax, method in zip(axes, methods, strict=True):
            ax.plot(curves, color=PALE, lw=0.8)
            ax.plot(curves[method], color=VERMILION if method == "OF" else BLUE, lw=1.8)
            ax.plot(printed[name][method], ".", ms=4.5, color=BLACK)
            ax.set(xticks=[], yticks=[], ylim=(0, 1.07 * top))
        axes[0].set(xticks=[0, right], yticks=[0, round(top)])
        axes[0].set_ylabel(name.replace("-", "\n"), rotation=0, ha="right", va="center")
        axes[0].tick_params(labelsize=7.5, length=2, pad=1)
    for ax, method in zip(grid[0], methods, strict=True):
        ax.set_title(method)
    figure.suptitle(title, y=1 - 0.1 / height)
    key = "Dots: printed. Coloured line: ours. Pale lines: our other methods."
    figure.supxlabel(f"Across: {x}. Up: {y}.\n{key}", y=0.12 / height)
    return figure


def explanations(fits: Tables, printed: Mapping[str, pd.Series], title: str) -> Figure:
    """Outliers found by the definition (the first column), by each explanation, and in print."""
    figure, axes = panels(len(fits), height=2.2)
    looks = [(GREY, "-", 4), (BLUE, "-", 1.5), (VERMILION, "--", 1.5), (GREEN, "-.", 1.5)]
    for ax, name, lines in style.titled(axes, fits):
        for (label, found), (colour, dash, width) in zip(lines.items(), looks, strict=True):
            ax.plot(found, dash, color=colour, lw=width, alpha=1 - width / 8, label=label)
        ax.plot(printed[name], "o", ms=4, color=BLACK, label="printed")
        ax.locator_params(nbins=4, integer=True)
    return finish(figure, axes, title, "rows examined", "outliers found")
