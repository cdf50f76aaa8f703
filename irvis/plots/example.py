"""Pictures of the definitions, for a table of a few rows."""

from collections.abc import Hashable, Iterable, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.factor import definitions as rough
from irvis.factor.definitions import IRVIS
from irvis.plots.style import BLUE, GREY, ORANGE, PALE, VERMILION, grid, panels, styled


def braces(items: Iterable[Hashable]) -> str:
    """A set as the paper writes it."""
    names = sorted(map(str, items))
    return "{" + ", ".join(names) + "}" if names else "∅"


@styled
def workflow(stages: Mapping[str, str]) -> Figure:
    """Arrows in a row, each with a name and a caption."""
    figure, (ax,) = panels(height=0.9)
    ax.set(xlim=(-0.5, len(stages) - 0.4), ylim=(-1, 0.7))
    ax.set_axis_off()
    arrow = {"boxstyle": "rarrow,pad=0.4", "facecolor": PALE, "edgecolor": GREY}
    for x, (name, caption) in enumerate(stages.items()):
        ax.text(x, 0, name, ha="center", va="center", bbox=arrow)
        ax.text(x, -0.9, caption, ha="center")
    figure.suptitle("Fig. 1. From a table with gaps to a set of outliers")
    return figure


@styled
def tolerance_classes(table: pd.DataFrame, o: Hashable, lam: float) -> Figure:
    """Each object at its value of each attribute, with the window around o. Gaps stand aside."""
    classes = {a: rough.tolerance_class(IRVIS(table), {a}, o, lam) for a in table}

    def draw(ax: Axes, a: Hashable) -> None:
        column, known = table[a], table[a].dropna().unique()
        low, span = known.min(), known.max() - known.min()
        aside = low + 1.3 * span
        ax.axvspan(column[o] - lam * span, column[o] + lam * span, color=ORANGE, alpha=0.25, lw=0)
        fills = [VERMILION if y == o else BLUE if y in classes[a] else "white" for y in table.index]
        ax.scatter(column.fillna(aside), table.index, 60, fills, edgecolors=GREY, zorder=3)
        ax.axvspan(low + 1.15 * span, aside + span, facecolor="white", edgecolor=GREY, ls=":")
        ax.set_xticks([*known, aside], [*(f"{x:g}" for x in known), "gap"])
        ax.set(xlim=(low - 0.1 * span, aside + 0.1 * span), ylim=(len(table) - 0.4, -0.6))

    titles = {f"Class of {o} on {a}: {braces(classes[a])}": a for a in table}
    title = f"Filled dots are tolerant of {o} (red) at λ = {lam:g}; the band is its window"
    return grid(titles, draw, title, height=2)
