"""Pictures of the definitions, for a table of a few rows."""

from collections.abc import Hashable, Mapping, Set

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from irvis.factor.information_system import IRVIS
from irvis.factor.labels import braces
from irvis.plots.style import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    PALE,
    SKY,
    VERMILION,
    grid,
    panels,
    styled,
)

# Places along the axis of a column, where its smallest value is at 0 and its largest at 1.
MISSING_AT = 1.3  # the missing values stand to the right of the known ones
DIVIDER_AT = 1.15
MARGIN = 0.1

BOX_WIDTH = 0.82  # of a stage of the workflow, as a share of the distance between two stages


@styled
def workflow(stages: Mapping[str, str]) -> Figure:
    """Draw a row of boxes joined by arrows, one for each stage, which `stages` maps to its note."""
    figure, (ax,) = panels(height=0.8)
    ax.set(xlim=(-0.5, len(stages) - 0.5), ylim=(-1, 0.6))
    ax.set_axis_off()
    for x, (name, note) in enumerate(stages.items()):
        ax.bar(x, height=1, width=BOX_WIDTH, bottom=-0.5, color=PALE, edgecolor=GREY)
        ax.text(x, 0, name, ha="center", va="center")
        ax.text(x, -0.85, note, ha="center")
    for x in range(1, len(stages)):
        start = (x - 1 + BOX_WIDTH / 2, 0)
        end = (x - BOX_WIDTH / 2, 0)
        ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLACK})
    figure.suptitle("Fig. 1. From a table with missing values to a set of outliers")
    return figure


@styled
def tolerance_classes(
    table: pd.DataFrame, o: Hashable, lam: float, classes: Mapping[Hashable, Set] | None = None
) -> Figure:
    """Draw a panel for each column, in which the tolerance class of the row o is marked.

    `classes` maps each column to the rows to mark. By default they are those that `IRVIS` finds.
    """
    S = IRVIS(table, lam)
    marked = {a: S.tolerance_class(a, o) for a in table} if classes is None else classes
    columns = {f"Class of {o} on {a}: {braces(marked[a])}": a for a in table}

    def draw(ax: Axes, a: Hashable) -> None:
        _draw_class(ax, S, a, o, marked[a])

    title = f"The objects (blue) that resemble {o} (red) on each attribute, at λ = {lam:g}"
    return grid(columns, draw, title, y="object", height=2.2)


@styled
def approximations(
    classes: Mapping[Hashable, Set], g: Set, lower: Set, upper: Set, title: str
) -> Figure:
    """Draw the set g between its approximations, as three nested boxes around a line of objects.

    `classes` maps each object to the class from which the approximations were found.
    """
    figure, (ax,) = panels(height=1.15, width=8)
    in_order = sorted(classes, key=lambda o: (o not in lower, o not in g, o not in upper))
    for x, o in enumerate(in_order):
        ax.text(x, 0.3, str(o), ha="center", va="center", fontsize=12, fontweight="bold")
        ax.text(x, -0.3, braces(classes[o]), ha="center", va="center")

    boxes = [
        ("upper approximation: possibly in g", upper, PALE),
        ("the set g", g, "white"),
        ("lower approximation: surely in g", lower, SKY),
    ]
    for (name, members, colour), level in zip(boxes, [2, 1, 0], strict=True):
        left = -0.55 - 0.07 * level
        bottom = -0.7 - 0.15 * level
        top = 1.3 + 0.65 * level
        width = len(members) - 0.5 - left
        ax.add_patch(Rectangle((left, bottom), width, top - bottom, fc=colour, ec=BLACK))
        ax.text(left + 0.05, top - 0.33, name, va="center", fontsize=8.5)
    if len(upper) < len(classes):
        ax.text(
            (len(upper) + len(classes) - 1) / 2, 0.97, "surely not in g", ha="center", va="center"
        )
    ax.set(xlim=(-0.72, len(classes) - 0.5), ylim=(-1.05, 2.65))
    ax.set_axis_off()
    figure.suptitle(title, fontsize=10)
    return figure


def _draw_class(ax: Axes, S: IRVIS, a: Hashable, o: Hashable, members: Set) -> None:
    """Draw each row as a dot at its value of a, over the band of values within λ of o's."""
    column = S.table[a]
    known = column.dropna().unique()
    low = known.min()
    span = known.max() - low

    reach = S.lam * span
    ax.axvspan(column[o] - reach, column[o] + reach, color=ORANGE, alpha=0.25, linewidth=0)

    fills = dict.fromkeys(column.index, "white")
    fills.update(dict.fromkeys(members, BLUE))
    fills[o] = VERMILION
    missing_x = low + MISSING_AT * span
    xs = column.fillna(missing_x)
    ax.scatter(xs, column.index, s=60, c=list(fills.values()), edgecolors=GREY, zorder=3)

    # A white box hides the part of the band that would reach the missing values.
    divider_x = low + DIVIDER_AT * span
    ax.axvspan(divider_x, missing_x + span, facecolor="white", edgecolor=GREY, linestyle=":")
    ax.set_xticks([*known, missing_x], [*(f"{x:g}" for x in known), "missing"])
    ax.set_xlabel(f"value of {a}")
    ax.set_xlim(low - MARGIN * span, missing_x + MARGIN * span)
    ax.set_ylim(len(column) - 0.4, -0.6)  # the first row at the top
