"""The outlier paper's figures, from our runs. `results` has an entry for each panel's title."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irvis.plots.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    PINK,
    SKY,
    VERMILION,
    grid,
    styled,
)

Tables = Mapping[str, pd.DataFrame]
LINES = {
    "OF": ("-", VERMILION),
    "CBLOF": (":", GREY),
    "DB": ("--", SKY),
    "KNN": ("-", BLUE),
    "SEQ": ("-.", GREEN),
    "NOOF": ("--", PINK),
    "IE": ("-", ORANGE),
    "FRGOD": (":", BLACK),
    "OF, published": ("--", BLACK),
}
# Seven colours and four dashes, taken in step, give 28 looks.
OTHER_COLOURS = ["#6A1B9A", "#7B4A12", "#6B8E00", "#00606B", "#C2185B", "#1A237E", "#455A64"]
OTHER_DASHES = ["-", "--", ":", "-."]


def _looks(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A line style for each method. OF and those that the paper lacks stand out."""
    others, looks = zip(cycle(OTHER_DASHES), cycle(OTHER_COLOURS)), {}
    for name in methods:
        dash, colour = LINES.get(name) or next(others)
        weight = {"lw": 1.2} if name in LINES and name != "OF" else {"lw": 2.2, "zorder": 3}
        # A legend leaves out labels that begin with an underscore.
        looks[name] = {"color": colour, "ls": dash, "label": f" {name}", **weight}
    return looks


@styled
def factors(results: Mapping[str, pd.Series], title: str) -> Figure:
    """Each row's factor, from a run's `scores` and `truth`, with our `mu` and the `printed` one."""

    def draw(ax: Axes, run: pd.Series) -> None:
        scores = pd.Series(run.scores, range(1, len(run.scores) + 1))
        ax.plot(scores[~run.truth], ".", ms=2.5, color=GREY, label="ordinary row")
        ax.plot(scores[run.truth], "^", ms=3, color=VERMILION, label="outlier")
        ax.axhline(run.mu, color=BLACK, lw=1, label="μ, ours")
        ax.axhline(run.printed, color=BLUE, lw=1.6, ls="--", label="μ, printed")

    return grid(results, draw, title, "row", "outlier factor", height=2.2)


@styled
def curves(results: Tables, title: str, x: str, y: str, mark: str = "", **options: Any) -> Figure:
    """A line for each method, which is a column, against the index."""

    def draw(ax: Axes, table: pd.DataFrame) -> None:
        for method, look in _looks(table).items():
            ax.plot(table[method], marker=mark, **look)

    return grid(results, draw, title, x, y, **options)


@styled
def surfaces(results: Tables, title: str) -> Figure:
    """Outliers found, over missing rate (the columns) and rows examined (the index)."""

    def draw(ax: Any, found: pd.DataFrame) -> None:
        rate, top = np.meshgrid(100 * found.columns.to_numpy(float), found.index)
        ax.plot_surface(rate, top, found.to_numpy(), cmap="cividis", edgecolor="white", lw=0.2)
        ax.set(xlabel="β (%)", ylabel="rows examined", zlabel="outliers found")
        ax.view_init(22, -55)
        ax.set_box_aspect(None, zoom=0.77)  # no layout sees the labels of three axes

    return grid(results, draw, title, columns=3, height=3.3, subplot_kw={"projection": "3d"})


@styled
def mean_ranks(tests: Mapping[str, Any], title: str) -> Figure:
    """Friedman tests' mean ranks, with bars one critical difference long."""

    def draw(ax: Axes, test: Any) -> None:
        looks, half = _looks(test.mean_ranks.index), np.nan_to_num(test.critical_difference) / 2
        ranks = test.mean_ranks.sort_values(kind="stable")
        banded = "OF" if "OF" in ranks else ranks.index[0]
        ax.axvspan(ranks[banded] - half, ranks[banded] + half, color=PALE)
        for row, (method, rank) in enumerate(ranks.items()):
            ax.errorbar(rank, row, xerr=half, fmt="o", color=looks[method]["color"])
        ax.set_yticks(range(len(ranks)), ranks.index)
        ax.set(
            xlabel=f"mean rank (1 is best); the grey band is the bar of {banded}",
            xlim=(0, len(ranks) + 1),
            ylim=(len(ranks) - 0.5, -0.5),
        )

    *_, last = tests.values()
    rule = "two methods differ significantly if their bars do not overlap"
    if len(tests) == 1 and last.p > last.alpha:
        rule = f"no difference is significant (Friedman's p = {last.p:.2g})"
    if last.untested:
        rule = f"no test, as {last.untested}"
    return grid(tests, draw, f"{title}: {rule}", height=0.9 + 0.23 * len(last.mean_ranks))
