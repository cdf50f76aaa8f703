"""Figures 2 to 6 of the outlier paper. A panel whose data is `None` is marked as not run."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from irvis.plots import style
from irvis.plots.style import BLUE, GREY, METHOD_COLOURS, VERMILION, panels, titled

DASHES = {"CBLOF": ":", "DB": "--", "SEQ": "-.", "NOOF": "--", "FRGOD": ":"}


def _looks(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A line style for each method. OF and those that the paper lacks stand out."""
    own = itertools.cycle(itertools.product(["-", "--", ":"], style.OWN_COLOURS))
    looks = {}
    for name in methods:
        known = name in METHOD_COLOURS
        dash, colour = (DASHES.get(name, "-"), METHOD_COLOURS[name]) if known else next(own)
        weight = {"lw": 1.2} if known and name != "OF" else {"lw": 2.2, "zorder": 3}
        # A legend leaves out labels that begin with an underscore.
        looks[name] = {"color": colour, "ls": dash, "label": f" {name}", **weight}
    return looks


def _finish(figure: Figure, axes: Sequence[Any], title: str, x: str, y: str) -> Figure:
    figure.suptitle(title)
    for ax in axes:
        place = ax.get_subplotspec()
        lowest = place.num1 + place.get_gridspec().ncols >= len(axes)
        ax.set(xlabel=x if lowest else "", ylabel=y if place.is_first_col() else "")
    style.legend(figure)
    return figure


def factors(
    results: Mapping[str, tuple[np.ndarray, np.ndarray, float, float] | None], title: str
) -> Figure:
    """Each row's factor. A result is (scores, truth, our μ, the printed μ)."""
    figure, axes = panels(len(results), height=2.2)
    for ax, _, (scores, truth, mu, printed) in titled(axes, results):
        row = np.arange(1, len(scores) + 1)
        ax.plot(row[~truth], scores[~truth], ".", ms=2.5, color=GREY, label="ordinary row")
        ax.plot(row[truth], scores[truth], "^", ms=3, color=VERMILION, label="outlier")
        ax.axhline(mu, color="black", lw=1, label="μ, ours")
        ax.axhline(printed, color=BLUE, lw=1.3, ls="--", label="μ, printed")
    return _finish(figure, axes, title, "row", "outlier factor")


def detection(results: Mapping[str, pd.DataFrame | None], title: str) -> Figure:
    """Outliers found (a column per method) against rows examined (the index)."""
    figure, axes = panels(len(results), height=2.2)
    for ax, _, found in titled(axes, results):
        for method, look in _looks(found).items():
            ax.plot([0, *found.index], [0, *found[method]], **look)
        ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return _finish(figure, axes, title, "rows examined", "outliers found")


def roc(results: Mapping[str, pd.DataFrame | None], title: str) -> Figure:
    """True positive rate (a column per method) against false positive rate (the index)."""
    figure, axes = panels(len(results), height=2.2)
    for ax, _, curves in titled(axes, results):
        ax.plot([0, 1], [0, 1], color=style.PALE)
        for method, look in _looks(curves).items():
            ax.plot([0, *curves.index], [0, *curves[method]], **look)
    return _finish(figure, axes, title, "false positive rate", "true positive rate")


def surfaces(results: Mapping[str, pd.DataFrame | None], title: str) -> Figure:
    """Outliers found, over missing rate (the columns) and rows examined (the index)."""
    figure, axes = panels(len(results), columns=3, height=3.0, subplot_kw={"projection": "3d"})
    for ax, _, found in titled(axes, results):
        rate, top = np.meshgrid(100 * found.columns.to_numpy(float), found.index)
        ax.plot_surface(rate, top, found.to_numpy(), cmap="cividis", edgecolor="white", lw=0.2)
        ax.set(xlabel="β (%)", ylabel="rows examined")
        ax.set_box_aspect(None, zoom=0.92)
        ax.view_init(22, -55)
        ax.locator_params(nbins=4, integer=True)
        ax.tick_params(pad=0)
    figure.suptitle(title)
    return figure


def slices(results: Mapping[str, pd.DataFrame | None], title: str) -> Figure:
    """The same surfaces from the side: a line per missing rate."""
    figure, axes = panels(len(results), columns=3)
    for ax, _, found in titled(axes, results):
        shades = colormaps["cividis"](np.linspace(0, 0.9, found.shape[1]))
        for rate, shade in zip(found, shades, strict=True):
            ax.plot(found.index, found[rate], color=shade, label=f"β = {rate:.0%}")
    return _finish(figure, axes, title, "rows examined", "outliers found")


def trends(
    means: Mapping[str, pd.DataFrame],
    spreads: Mapping[str, pd.DataFrame],
    title: str,
    x: str,
    printed: pd.Series | None = None,
) -> Figure:
    """AUC along a parameter: a line per protocol, from tables with a row per data set."""
    first = next(iter(means.values()))
    present = {name: None if row.isna().all() else name for name, row in first.iterrows()}
    figure, axes = panels(len(present), columns=4 if len(present) > 6 else 3, height=2.1)
    for ax, name, _ in titled(axes, present):
        for (protocol, table), dash in zip(means.items(), ("-", "--"), strict=True):
            mean, sd = table.loc[name], spreads[protocol].loc[name].fillna(0)
            ax.plot(mean.index, mean, dash, color=VERMILION, label=f"OF, {protocol} (± 1 sd)")
            ax.fill_between(mean.index, mean - sd, mean + sd, color=VERMILION, alpha=0.15, lw=0)
        if printed is not None:
            ax.axhline(printed[name], color=BLUE, ls=":", label="Table 18")
    return _finish(figure, axes, title, x, "AUC")


def mean_ranks(tests: Mapping[str, Any], title: str) -> Figure:
    """Friedman tests' mean ranks, with bars one critical difference long."""
    count = max(len(test.mean_ranks) for test in tests.values())
    figure, axes = panels(len(tests), height=0.9 + 0.23 * count)
    for ax, _, test in titled(axes, tests):
        looks, half = _looks(test.mean_ranks.index), np.nan_to_num(test.critical_difference) / 2
        ranks = test.mean_ranks.sort_values(kind="stable")
        centre = ranks.get("OF", ranks.iloc[0])
        ax.axvspan(centre - half, centre + half, color=style.PALE)
        for row, (method, rank) in enumerate(ranks.items()):
            ax.errorbar(rank, row, xerr=half, fmt="o", color=looks[method]["color"])
        ax.set_yticks(range(len(ranks)), ranks.index)
        ax.set(xlabel="mean rank (1 is best)", xlim=(0, count + 1), ylim=(len(ranks) - 0.5, -0.5))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    rule = "two methods differ significantly if their bars do not overlap"
    figure.suptitle(f"{title}: {rule if half else 'no test, which takes two sets and two methods'}")
    return figure


def against_print(ours: Mapping[str, pd.DataFrame], printed: pd.DataFrame, title: str) -> Figure:
    """Our AUC minus the printed one: a panel per protocol, a dot per data set and method."""
    figure, axes = panels(len(ours), height=3.2, sharey=True)
    for ax, _, table in titled(axes, ours):
        ax.axhline(0, color="black", lw=0.8)
        for x, method in enumerate(table):
            gap = (table[method] - printed[method]).dropna()
            beside = x + np.linspace(-0.18, 0.18, len(gap))
            ax.plot(beside, gap, "o", ms=4, alpha=0.75, color=METHOD_COLOURS[method])
            ax.plot([x - 0.35, x + 0.35], [gap.mean()] * 2, color=METHOD_COLOURS[method], lw=2.5)
        ax.set_xticks(range(table.shape[1]), table.columns)
    axes[0].set_ylabel("our AUC − printed AUC")
    figure.suptitle(title)
    return figure
