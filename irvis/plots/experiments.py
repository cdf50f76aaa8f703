"""The outlier paper's figures, from our runs.

Results are keyed by data set, and `letters` gives the paper's panel letter for each.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, METHOD_COLOURS, VERMILION, panels

DASHES = {"CBLOF": ":", "DB": "--", "SEQ": "-.", "NOOF": "--", "FRGOD": ":"}

Tables = Mapping[str, pd.DataFrame]
Letters = Mapping[str, str] | None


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


def _titled(axes: Sequence[Any], names: Iterable[str], letters: Letters) -> Iterator[tuple]:
    for ax, name in zip(axes, names, strict=True):
        letter = letters.get(name) if letters is not None else None
        ax.set_title(f"({letter}) {name}" if letter else name, y=1)  # a fixed y draws faster
        yield ax, name


def finish(figure: Figure, axes: Sequence[Any], title: str, x: str, y: str) -> Figure:
    figure.suptitle(title)
    for ax in axes:
        place = ax.get_subplotspec()
        lowest = place.num1 + place.get_gridspec().ncols >= len(axes)
        ax.set(xlabel=x if lowest else "", ylabel=y if place.is_first_col() else "")
    style.legend(figure)
    return figure


def factors(results: pd.DataFrame, title: str, letters: Letters = None) -> Figure:
    """Each row's factor, from a table of data sets: `scores`, `truth`, our `mu`, the `printed`."""
    figure, axes = panels(len(results), height=2.2)
    for ax, name in _titled(axes, results.index, letters):
        scores, truth, mu, printed = results.loc[name, ["scores", "truth", "mu", "printed"]]
        row = np.arange(1, len(scores) + 1)
        ax.plot(row[~truth], scores[~truth], ".", ms=2.5, color=GREY, label="ordinary row")
        ax.plot(row[truth], scores[truth], "^", ms=3, color=VERMILION, label="outlier")
        ax.axhline(mu, color=BLACK, lw=1, label="μ, ours")
        ax.axhline(printed, color=BLUE, lw=1.6, ls="--", label="μ, printed")
        ax.locator_params(nbins=4)
    return finish(figure, axes, title, "row", "outlier factor")


def _curves(results: Tables, title: str, x: str, y: str) -> Figure:
    figure, axes = panels(len(results), height=2.4)
    for ax, name in _titled(axes, results, None):
        for method, look in _looks(results[name]).items():
            ax.plot([0, *results[name].index], [0, *results[name][method]], **look)
        ax.locator_params(nbins=4, integer=results[name].index.dtype == int)
    return finish(figure, axes, title, x, y)


def detection(results: Tables, title: str) -> Figure:
    """Outliers found (a column per method) against rows examined (the index)."""
    return _curves(results, title, "rows examined", "outliers found")


def roc(results: Tables, title: str) -> Figure:
    """True positive rate (a column per method) against false positive rate (the index)."""
    figure = _curves(results, title, "false positive rate", "true positive rate")
    for ax in figure.axes:
        ax.plot([0, 1], [0, 1], color=style.PALE, zorder=0)
    return figure


def surfaces(results: Tables, title: str, letters: Letters = None) -> Figure:
    """Outliers found, over missing rate (the columns) and rows examined (the index)."""
    figure, axes = panels(len(results), columns=3, height=3.1, subplot_kw={"projection": "3d"})
    figure.set_layout_engine(None)  # no engine sees the labels of a third axis
    tall = figure.get_figheight()
    figure.subplots_adjust(0, 0.4 / tall, 0.96, 1 - 0.7 / tall, 0.12, 0.25)
    for ax, name in _titled(axes, results, letters):
        found = results[name]
        rate, top = np.meshgrid(100 * found.columns.to_numpy(float), found.index)
        ax.plot_surface(rate, top, found.to_numpy(), cmap="cividis", edgecolor="white", lw=0.2)
        ax.set(xlabel="β (%)", ylabel="rows examined", zlabel="outliers found")
        ax.view_init(22, -55)
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True))
            axis.labelpad = -2
        ax.tick_params(pad=-1)
    figure.suptitle(title)
    return figure


def trends(results: Tables, title: str, letters: Letters = None) -> Figure:
    """AUC (a column per method) against the missing rate (the index)."""
    figure, axes = panels(len(results), columns=3, height=2.1)
    for ax, name in _titled(axes, results, letters):
        for method, look in _looks(results[name]).items():
            ax.plot(100 * results[name].index, results[name][method], marker=".", **look)
        ax.locator_params(nbins=4)
    return finish(figure, axes, title, "missing rate β (%)", "AUC")


def mean_ranks(tests: Mapping[str, Any], title: str) -> Figure:
    """Friedman tests' mean ranks, with bars one critical difference long."""
    count = max(len(test.mean_ranks) for test in tests.values())
    figure, axes = panels(len(tests), height=0.9 + 0.23 * count)
    for ax, name in _titled(axes, tests, None):
        test = tests[name]
        looks, half = _looks(test.mean_ranks.index), np.nan_to_num(test.critical_difference) / 2
        ranks = test.mean_ranks.sort_values(kind="stable")
        banded = "OF" if "OF" in ranks else ranks.index[0]
        ax.axvspan(ranks[banded] - half, ranks[banded] + half, color=style.PALE)
        for row, (method, rank) in enumerate(ranks.items()):
            ax.errorbar(rank, row, xerr=half, fmt="o", color=looks[method]["color"])
        ax.set_yticks(range(len(ranks)), ranks.index)
        ax.set_xlabel(f"mean rank (1 is best); the grey band is the bar of {banded}")
        ax.set(xlim=(0, count + 1), ylim=(len(ranks) - 0.5, -0.5))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    rule = "two methods differ significantly if their bars do not overlap"
    figure.suptitle(f"{title}: {rule if half else 'no test, which takes two sets and two methods'}")
    return figure


def growth(timings: Tables) -> Figure:
    """Seconds against rows. Each table is indexed by rows, with a column for each program."""
    figure, axes = panels(len(timings), height=2.8, sharex=True, sharey=True)
    for ax, name in _titled(axes, timings, None):
        seconds = timings[name]
        rows, start = seconds.index.to_numpy(), seconds["irvis"].iloc[0]
        ax.loglog(seconds["irvis"], "o-", color=VERMILION, lw=2.2, label="OF, our code")
        ax.loglog(seconds["IsolationForest"], "s-", color=BLUE, ms=4, label="IsolationForest")
        for power, dash, label in [(2, "--", "n² (Algorithm 1)"), (1, ":", "n (Algorithm 2)")]:
            slope = start * (rows / rows[0]) ** power
            ax.loglog(rows, slope, dash, color=BLACK, lw=1, label=f"growth as {label}")
    title = "Time against rows, beside the growth that the paper states"
    return finish(figure, axes, title, "rows, n", "seconds")
