"""The figures of the outlier paper's experiments, drawn from our runs.

Each function takes a mapping with an entry for each panel, under the panel's title. OF is the
paper's outlier factor, and the other methods in `LINES` are the baselines that it is compared with.
"""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import NamedTuple, Protocol, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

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
    PanelOptions,
    grid,
    styled,
)

Tables = Mapping[str, pd.DataFrame]


class Line(NamedTuple):
    """How a method's line is drawn. A bold line is thicker, and lies on top of the others."""

    dashes: str
    colour: str
    bold: bool = False


# Each of the paper's methods looks the same in every figure.
LINES = {
    "OF": Line("-", VERMILION, bold=True),
    "CBLOF": Line(":", GREY),
    "DB": Line("--", SKY),
    "KNN": Line("-", BLUE),
    "SEQ": Line("-.", GREEN),
    "NOOF": Line("--", PINK),
    "IE": Line("-", ORANGE),
    "FRGOD": Line(":", BLACK),
    "OF, published": Line("--", BLACK),
}
# For any other method. Seven colours and four dashes, taken in step, give 28 different lines.
OTHER_COLOURS = ["#6A1B9A", "#7B4A12", "#6B8E00", "#00606B", "#C2185B", "#1A237E", "#455A64"]
OTHER_DASHES = ["-", "--", ":", "-."]


class RankTest(Protocol):
    """What `mean_ranks` reads of Friedman's test, which compares methods across data sets."""

    @property
    def mean_ranks(self) -> pd.Series:
        """Each method's rank, averaged over the data sets."""

    @property
    def critical_difference(self) -> float:
        """The least difference between two mean ranks that is significant."""

    @property
    def p(self) -> float:
        """The p-value of the hypothesis that all methods do equally well."""

    @property
    def alpha(self) -> float:
        """The level of significance."""

    @property
    def untested(self) -> str:
        """Why the test could not be made, or "" if it was."""


@styled
def factors(results: Mapping[str, pd.Series], title: str) -> Figure:
    """Draw the outlier factor of every row, and the threshold μ at which a row is flagged.

    Each result is one run. It has the arrays `scores` and `truth` (true for an outlier), our
    threshold `mu`, and the published threshold `published`.
    """

    def draw(ax: Axes, run: pd.Series) -> None:
        scores = pd.Series(run.scores, index=range(1, len(run.scores) + 1))
        ax.plot(scores[~run.truth], ".", ms=2.5, color=GREY, label="ordinary row")
        ax.plot(scores[run.truth], "^", ms=3, color=VERMILION, label="true outlier")
        ax.axhline(run.mu, color=BLACK, lw=1, label="μ, ours")
        ax.axhline(run.published, color=BLUE, lw=1.6, ls="--", label="μ, published")

    return grid(results, draw, title, "row", "outlier factor", height=2.2)


@styled
def curves(
    results: Tables, title: str, x: str, y: str, mark: str = "", **options: Unpack[PanelOptions]
) -> Figure:
    """Draw each column of each table, which is a method, as a line against the table's index.

    `x` and `y` label the axes, `mark` is a Matplotlib marker for the points, and `options` go to
    `style.panels`.
    """

    def draw(ax: Axes, table: pd.DataFrame) -> None:
        for method, line in _lines(table.columns).items():
            ax.plot(
                table[method],
                marker=mark,
                color=line.colour,
                ls=line.dashes,
                lw=2.2 if line.bold else 1.2,
                zorder=3 if line.bold else 2,
                label=f" {method}",  # without the space, a legend would skip a name such as "_a"
            )

    return grid(results, draw, title, x, y, **options)


@styled
def surfaces(results: Tables, title: str) -> Figure:
    """Draw the number of outliers found among the top k rows as a surface in three dimensions.

    Each table has a row for each k, and a column for each missing rate β between 0 and 1.
    """

    def draw(ax: Axes3D, outliers_found: pd.DataFrame) -> None:
        percentages = 100 * outliers_found.columns.to_numpy(float)
        x, y = np.meshgrid(percentages, outliers_found.index)
        ax.plot_surface(x, y, outliers_found.to_numpy(), cmap="cividis", edgecolor="white", lw=0.2)
        ax.set(xlabel="missing rate β (%)", ylabel="top k rows", zlabel="outliers found")
        ax.locator_params(axis="y", nbins=4)  # seen at a slant, more ticks would touch
        ax.view_init(elev=22, azim=-55)
        ax.set_box_aspect(None, zoom=0.77)  # the layout leaves no room for labels in 3D

    return grid(results, draw, title, columns=3, height=3.3, projection="3d")


@styled
def mean_ranks(tests: Mapping[str, RankTest], title: str) -> Figure:
    """Draw each method's mean rank, best first, on a bar that is one critical difference long.

    A grey band extends the bar of OF, or without OF that of the best method, across the panel.
    The last test decides the height of the figure, and the advice on the line below `title`.
    """

    def draw(ax: Axes, test: RankTest) -> None:
        lines = _lines(test.mean_ranks.index)
        half_bar = np.nan_to_num(test.critical_difference) / 2
        ranks = test.mean_ranks.sort_values(kind="stable")
        highlighted = "OF" if "OF" in ranks else ranks.index[0]
        ax.axvspan(ranks[highlighted] - half_bar, ranks[highlighted] + half_bar, color=PALE)
        for row, (method, rank) in enumerate(ranks.items()):
            ax.errorbar(rank, row, xerr=half_bar, fmt="o", color=lines[method].colour)
        ax.set_yticks(range(len(ranks)), ranks.index)
        ax.set(
            xlabel=f"mean rank (1 is best); the grey band is the bar of {highlighted}",
            xlim=(0, len(ranks) + 1),
            ylim=(len(ranks) - 0.5, -0.5),
        )

    last_test = list(tests.values())[-1]
    if last_test.untested:
        advice = f"There is no test, as {last_test.untested}"
    elif len(tests) == 1 and last_test.p > last_test.alpha:
        advice = f"No difference is significant (Friedman's p = {last_test.p:.2g})"
    else:
        advice = "Two methods differ significantly if their bars do not overlap"
    height = 1.1 + 0.23 * len(last_test.mean_ranks)  # for the labels, and for a row per method
    return grid(tests, draw, f"{title}\n{advice}", height=height)


def _lines(methods: Iterable[str]) -> dict[str, Line]:
    """Return a line for each method. One that the paper lacks, such as the user's own, is bold."""
    dashes = cycle(OTHER_DASHES)
    colours = cycle(OTHER_COLOURS)
    lines = {}
    for method in methods:
        if method in LINES:
            lines[method] = LINES[method]
        else:
            lines[method] = Line(next(dashes), next(colours), bold=True)
    return lines
