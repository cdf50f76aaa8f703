"""Pictures of the definitions, for a table of a few rows."""

from collections.abc import Hashable, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.factor.information_system import IRVIS
from irvis.factor.labels import braces
from irvis.plots.style import BLUE, GREY, ORANGE, PALE, VERMILION, grid, panels, styled

# Places along the axis of a column, where its smallest value is at 0 and its largest at 1.
MISSING_AT = 1.3  # the missing values stand to the right of the known ones
DIVIDER_AT = 1.15
MARGIN = 0.1


@styled
def workflow(stages: Mapping[str, str]) -> Figure:
    """Draw a row of arrows, one for each stage, which `stages` maps to its caption."""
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
    """Draw a panel for each column, in which the tolerance class of the row o is marked."""
    S = IRVIS(table, lam)
    columns = {f"Class of {o} on {a}: {braces(S.tolerance_class(a, o))}": a for a in table}
    title = f"Filled dots are tolerant of {o} (red) at λ = {lam:g}; the band is its window"
    return grid(columns, lambda ax, a: _draw_class(ax, S, a, o), title, height=2)


def _draw_class(ax: Axes, S: IRVIS, a: Hashable, o: Hashable) -> None:
    """Draw each row as a dot at its value of a, over the band of values within λ of o's."""
    column = S.table[a]
    known = column.dropna().unique()
    low = known.min()
    span = known.max() - low

    reach = S.lam * span
    ax.axvspan(column[o] - reach, column[o] + reach, color=ORANGE, alpha=0.25, linewidth=0)

    fills = dict.fromkeys(column.index, "white")
    fills.update(dict.fromkeys(S.tolerance_class(a, o), BLUE))
    fills[o] = VERMILION
    missing_x = low + MISSING_AT * span
    xs = column.fillna(missing_x)
    ax.scatter(xs, column.index, s=60, c=list(fills.values()), edgecolors=GREY, zorder=3)

    # A white box hides the part of the band that would reach the missing values.
    divider_x = low + DIVIDER_AT * span
    ax.axvspan(divider_x, missing_x + span, facecolor="white", edgecolor=GREY, linestyle=":")
    ax.set_xticks([*known, missing_x], [*(f"{x:g}" for x in known), "gap"])
    ax.set_xlim(low - MARGIN * span, missing_x + MARGIN * span)
    ax.set_ylim(len(column) - 0.4, -0.6)  # the first row at the top
