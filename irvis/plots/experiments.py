"""Figures 2 to 6 of the outlier paper. Lines are ours; rings and dots are what the paper prints.

Results are keyed by data set, and `letters` gives the paper's panel letter for each.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, METHOD_COLOURS, VERMILION, panels

DASHES = {"CBLOF": ":", "DB": "--", "SEQ": "-.", "NOOF": "--", "FRGOD": ":"}
RING: dict[str, Any] = {"marker": "o", "ls": "", "ms": 5, "mfc": "none", "mec": BLACK, "zorder": 4}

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


def _finish(figure: Figure, axes: Sequence[Any], title: str, x: str, y: str) -> Figure:
    figure.suptitle(title)
    for ax in axes:
        place = ax.get_subplotspec()
        lowest = place.num1 + place.get_gridspec().ncols >= len(axes)
        ax.set(xlabel=x if lowest else "", ylabel=y if place.is_first_col() else "")
    style.legend(figure)
    return figure


def factors(
    results: Mapping[str, tuple[np.ndarray, np.ndarray, float, float]],
    title: str,
    letters: Letters = None,
) -> Figure:
    """Each row's factor. A result is (scores, truth, our μ, the printed μ)."""
    figure, axes = panels(len(results), height=2.2)
    for ax, name in _titled(axes, results, letters):
        scores, truth, mu, printed = results[name]
        row = np.arange(1, len(scores) + 1)
        ax.plot(row[~truth], scores[~truth], ".", ms=2.5, color=GREY, label="ordinary row")
        ax.plot(row[truth], scores[truth], "^", ms=3, color=VERMILION, label="outlier")
        ax.axhline(mu, color=BLACK, lw=1, label="μ, ours")
        ax.axhline(printed, color=BLUE, lw=1.6, ls="--", label="μ, printed")
        ax.locator_params(nbins=4)
    return _finish(figure, axes, title, "row", "outlier factor")


def _curves(ax: Any, curves: pd.DataFrame, points: Mapping[str, pd.Series] | None) -> None:
    """A line per method. Under printed points, the baselines step back so that OF can be read."""
    for method, look in _looks(curves).items():
        faint = {"lw": 1, "alpha": 0.6} if points is not None and method != "OF" else {}
        ax.plot([0, *curves.index], [0, *curves[method]], **look | faint)
    for method, own in () if points is None else points.items():
        if method == "OF":
            ax.plot(own.index, own, **RING, label="OF, printed")
        else:
            ax.plot(own.index, own, ".", ms=3.5, alpha=0.7, color=METHOD_COLOURS[method])
    if points is not None:
        ax.plot([], [], ".", color=GREY, label="others, printed (same colours)")


def detection(
    results: Tables, title: str, printed: Tables | None = None, letters: Letters = None
) -> Figure:
    """Outliers found (a column per method) against rows examined (the index)."""
    figure, axes = panels(len(results), height=2.4)
    for ax, name in _titled(axes, results, letters):
        _curves(ax, results[name], (printed or {}).get(name))
        ax.locator_params(nbins=4, integer=True)
    return _finish(figure, axes, title, "rows examined", "outliers found")


def roc(
    results: Tables,
    title: str,
    printed: Mapping[str, Mapping[str, pd.Series]] | None = None,
    letters: Letters = None,
) -> Figure:
    """True positive rate (a column per method) against false positive rate (the index)."""
    figure, axes = panels(len(results), height=2.4)
    for ax, name in _titled(axes, results, letters):
        ax.plot([0, 1], [0, 1], color=style.PALE)
        _curves(ax, results[name], (printed or {}).get(name))
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return _finish(figure, axes, title, "false positive rate", "true positive rate")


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


def slices(results: Tables, title: str, printed: Tables, letters: Letters = None) -> Figure:
    """The same surfaces from the side: a line per missing rate, under OF's printed counts."""
    figure, axes = panels(len(results), columns=3)
    for ax, name in _titled(axes, results, letters):
        found = results[name]
        shades = colormaps["cividis"](np.linspace(0, 0.9, found.shape[1]))
        for rate, shade in zip(found, shades, strict=True):
            ax.plot(found.index, found[rate], color=shade, label=f"β = {rate:.0%}")
        if name in printed:
            ax.plot(printed[name]["OF"], **RING, label="printed")
        ax.locator_params(nbins=4, integer=True)
    return _finish(figure, axes, title, "rows examined", "outliers found")


def trends(
    means: Tables, spreads: Tables, title: str, printed: pd.Series, letters: Letters = None
) -> Figure:
    """OF's AUC by missing rate: a line per reading, from tables with a row per data set."""
    names = next(iter(means.values())).index
    figure, axes = panels(len(names), columns=3, height=2.1)
    for ax, name in _titled(axes, names, letters):
        for (reading, table), colour in zip(means.items(), (BLUE, VERMILION), strict=True):
            mean, sd = table.loc[name], spreads[reading].loc[name].fillna(0)
            rate = 100 * mean.index
            ax.plot(rate, mean, ".-", color=colour, label=f"{reading} (± 1 sd)")
            ax.fill_between(rate, mean - sd, mean + sd, color=colour, alpha=0.15, lw=0)
        if name in printed:
            ax.axhline(printed[name], color=BLACK, ls=":", label="printed, at an unstated β")
        ax.locator_params(nbins=4)
    return _finish(figure, axes, title, "missing rate β (%)", "AUC")


def mean_ranks(tests: Mapping[str, Any], title: str, printed: pd.Series | None = None) -> Figure:
    """Friedman tests' mean ranks, with bars one critical difference long."""
    count = max(len(test.mean_ranks) for test in tests.values())
    figure, axes = panels(len(tests), height=0.9 + 0.23 * count)
    for ax, name in _titled(axes, tests, None):
        test = tests[name]
        looks, half = _looks(test.mean_ranks.index), np.nan_to_num(test.critical_difference) / 2
        ranks = test.mean_ranks.sort_values(kind="stable")
        centre = ranks.get("OF", ranks.iloc[0])
        ax.axvspan(centre - half, centre + half, color=style.PALE)
        for row, (method, rank) in enumerate(ranks.items()):
            ax.errorbar(rank, row, xerr=half, fmt="o", color=looks[method]["color"])
        if printed is not None:
            rings = printed.reindex(ranks.index)
            ax.plot(rings, range(len(ranks)), **RING | {"ms": 9}, label="printed mean rank")
        ax.set_yticks(range(len(ranks)), ranks.index)
        ax.set(xlabel="mean rank (1 is best)", xlim=(0, count + 1), ylim=(len(ranks) - 0.5, -0.5))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    rule = "two methods differ significantly if their bars do not overlap"
    figure.suptitle(f"{title}: {rule if half else 'no test, which takes two sets and two methods'}")
    if printed is not None:
        style.legend(figure)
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
    return _finish(figure, axes, title, "rows, n", "seconds")
