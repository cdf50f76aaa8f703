"""Our results against what the outlier paper prints."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.experiments import Tables
from irvis.plots.style import BLACK, BLUE, GREEN, GREY, VERMILION, grid, panels, styled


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
