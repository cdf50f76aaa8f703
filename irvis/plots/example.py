"""Pictures of the definitions, for a table of a few rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.factor import definitions as rough
from irvis.factor.definitions import IRVIS
from irvis.plots.style import BLUE, GREY, ORANGE, PALE, VERMILION, panels


def braces(items: Iterable[Hashable]) -> str:
    """A set as the paper writes it."""
    names = sorted(map(str, items))
    return "{" + ", ".join(names) + "}" if names else "∅"


def workflow(stages: Sequence[tuple[str, str]]) -> Figure:
    """Boxes in a row, each with a name and a caption."""
    figure, (ax,) = panels(height=0.9)
    ax.set(xlim=(-0.5, len(stages) - 0.5), ylim=(-1, 0.7))
    ax.set_axis_off()
    box = {"boxstyle": "round,pad=0.6", "facecolor": PALE, "edgecolor": GREY}
    previous = None
    for x, (name, caption) in enumerate(stages):
        text = ax.text(x, 0, name, ha="center", va="center", bbox=box)
        ax.text(x, -0.7, caption, ha="center", va="center", size=9)
        if previous:
            arrow = {"arrowstyle": "->", "shrinkA": 8, "shrinkB": 8}
            ax.annotate("", (0, 0.5), (1, 0.5), text, previous, arrowprops=arrow)
        previous = text
    figure.suptitle("Fig. 1. From a table with gaps to a set of outliers")
    return figure


def draw_class(ax: Axes, S: IRVIS, a: Hashable, o: Hashable, lam: float) -> None:
    """Each object at its value of a, with the window around o. Gaps stand to the right."""
    objects, members = sorted(S.objects, key=str), rough.tolerance_class(S, {a}, o, lam)
    low, high = min(S.known[a]), max(S.known[a])
    span = high - low or 1
    aside = high + 0.3 * span
    if (centre := S.value[a][o]) is not None:
        reach = lam * (high - low)
        window = max(centre - reach, low - 0.08 * span), min(centre + reach, high + 0.08 * span)
        ax.axvspan(*window, color=ORANGE, alpha=0.25, lw=0)
    for row, y in enumerate(objects):
        value = S.value[a][y]
        colour = VERMILION if y == o else BLUE if y in members else "white"
        edge = colour if y in members else GREY
        ax.scatter(aside if value is None else value, row, s=60, color=colour, edgecolor=edge)
    ax.axvline(high + 0.17 * span, color=GREY, lw=0.8, ls=":")
    ticks = sorted(S.known[a])
    ax.set_xticks([*ticks, aside], [*(f"{x:g}" for x in ticks), "gap"])
    ax.set_yticks(range(len(objects)), map(str, objects))
    ax.set(xlim=(low - 0.1 * span, aside + 0.1 * span), ylim=(len(objects) - 0.4, -0.6))
    ax.set_title(f"Class of {o} on {a}: {braces(members)}", size=9)


def tolerance_classes(S: IRVIS, o: Hashable, lam: float) -> Figure:
    figure, axes = panels(len(S.value), height=2.0)
    for ax, a in zip(axes, S.value, strict=True):
        draw_class(ax, S, a, o, lam)
    figure.suptitle(f"Filled dots are tolerant of {o} (red) at λ = {lam:g}; the band is its window")
    return figure


def draw_approximation(ax: Axes, S: IRVIS, E: Set[Hashable], g: Set[Hashable], lam: float) -> None:
    """A line per object with the members of its E-class; the columns of g are shaded."""
    objects = sorted(S.objects, key=str)
    lower = rough.lower_approximation(S, E, g, lam)
    upper = rough.upper_approximation(S, E, g, lam)
    for i, o in enumerate(objects):
        if o in g:
            ax.axvspan(i - 0.5, i + 0.5, color=ORANGE, alpha=0.25, lw=0)
        place = "lower, upper" if o in lower else "upper" if o in upper else ""
        look: dict[str, Any] = {"color": BLUE if o in upper else GREY, "marker": "s"}
        columns = sorted(objects.index(y) for y in rough.tolerance_class(S, E, o, lam))
        ax.plot(columns, [i] * len(columns), mfc=BLUE if o in lower else "white", lw=0.8, **look)
        ax.text(len(objects) - 0.3, i, place, va="center", color=BLUE, size=9)
    ax.set_xticks(range(len(objects)), map(str, objects))
    ax.set_yticks(range(len(objects)), [f"E({o})" for o in objects])
    ax.set(xlim=(-0.5, len(objects) + 2.6), ylim=(len(objects) - 0.4, -0.6))
    ax.set_title(f"E = {braces(E)}: accuracy {len(lower)}/{len(upper)}", size=9)


def approximations(
    S: IRVIS, relations: Sequence[Set[Hashable]], g: Set[Hashable], lam: float
) -> Figure:
    figure, axes = panels(len(relations), height=2.2)
    for ax, E in zip(axes, relations, strict=True):
        draw_approximation(ax, S, E, g, lam)
    figure.suptitle(f"Each object's class against the granule {braces(g)} (shaded)")
    return figure


def draw_ranking(ax: Axes, factors: Mapping[Hashable, float], mu: float) -> None:
    ranked = sorted(factors, key=lambda o: (-factors[o], str(o)))
    colours = [VERMILION if factors[o] > mu else BLUE for o in ranked]
    bars = ax.bar(list(map(str, ranked)), [factors[o] for o in ranked], color=colours)
    ax.bar_label(bars, fmt="%.4f", size=9, label_type="center", color="white")
    ax.axhline(mu, color="black", ls="--", lw=1)
    ax.set(ylabel="outlier factor", ylim=(0, max(0.5, mu + 0.02)))
    ax.set_title(f"Above μ = {mu:g} (dashed): {braces(o for o in ranked if factors[o] > mu)}")


def ranking(factors: Mapping[Hashable, float], mu: float) -> Figure:
    figure, (ax,) = panels(height=2.0, width=6)
    draw_ranking(ax, factors, mu)
    figure.suptitle("The objects, ranked by their outlier factors")
    return figure
