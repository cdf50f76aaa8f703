"""Figures for the audit of the outlier paper."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, VERMILION, panels

COLOURS = {"label-free": BLUE, "inferred": VERMILION, "with label": GREY}


def fans(
    curves: Mapping[str, Mapping[str, pd.DataFrame]], printed: Mapping[str, pd.Series]
) -> Figure:
    """For each set and reading, OF's outliers found (a column per λ) under the printed counts."""
    figure, axes = panels(len(curves), height=3.2, width=4.5 * len(curves) + 0.5)
    for ax, name, readings in style.titled(axes, curves):
        for (reading, found), colour in zip(readings.items(), (BLUE, VERMILION), strict=True):
            ax.plot(found, color=colour, lw=1, alpha=0.7, label=f"ours, {reading}: a line per λ")
        ax.plot(printed[name], "o", color=BLACK, label="printed")
        ax.set(xlabel="rows examined", ylabel="outliers found")
    figure.suptitle("OF where no mask and no subset is needed")
    style.legend(figure)
    return figure


def glance(
    free: Mapping[str, pd.DataFrame],
    labelled: Mapping[str, pd.DataFrame],
    printed: Mapping[str, pd.DataFrame],
) -> Figure:
    """Fig. 3 for OF alone, under both readings, over the range of the label-free baselines."""
    figure, axes = panels(len(free), height=2.1)
    for ax, name, found in style.titled(axes, free):
        others = found.drop(columns="OF")
        band = found.index, others.min(axis=1), others.max(axis=1)
        ax.fill_between(*band, color=PALE, label="baselines, label-free")
        ax.plot(found["OF"], color=BLUE, label="OF, label-free")
        ax.plot(labelled[name]["OF"], color=VERMILION, label="OF, with label (inferred)")
        ax.plot(printed[name]["OF"], "o", ms=4, color=BLACK, label="OF, printed")
        ax.locator_params(nbins=4, integer=True)
    figure.suptitle("Outliers found (up) among the rows examined (across)")
    style.legend(figure)
    return figure


def against_print(ours: Mapping[str, pd.DataFrame], printed: pd.DataFrame) -> Figure:
    """Our AUC minus the printed one: a panel per reading, a dot per data set and method."""
    figure, axes = panels(len(ours), height=3.2, sharey=True)
    for ax, _, table in style.titled(axes, ours):
        ax.axhline(0, color=BLACK, lw=0.8)
        for x, method in enumerate(printed):
            gap, colour = table[method] - printed[method], VERMILION if method == "OF" else GREY
            ax.plot(x + np.linspace(-0.18, 0.18, len(gap)), gap, "o", ms=4, alpha=0.7, color=colour)
            ax.plot([x - 0.35, x + 0.35], [gap.mean()] * 2, color=colour, lw=2.5)
        ax.set_xticks(range(printed.shape[1]), printed.columns)
    axes[0].set_ylabel("our AUC − printed AUC")
    figure.suptitle("Each dot is a data set, and the bar is their mean")
    return figure


def specification_curve(specs: pd.DataFrame, outcome: str, printed: float, mark: str) -> Figure:
    """The outcome of each specification (a row), sorted, above the choices (other columns)."""
    specs = specs.sort_values(outcome, ignore_index=True)
    choices = [name for name in specs if name != outcome]
    figure = Figure(figsize=(9, 7.6), layout="constrained")
    heights = [14, *(specs[name].nunique() + 0.5 for name in choices)]
    top, *rest = figure.subplots(
        len(heights), squeeze=False, sharex=True, height_ratios=heights
    ).flat
    colours = specs["reading"].map(COLOURS)
    for reading, own in specs.groupby("reading"):
        top.plot(own[outcome], "|", ms=9, color=COLOURS[str(reading)], label=reading)
    top.axhline(0, color=PALE, zorder=0)
    top.axhline(printed, color=BLACK, ls="--", label=mark)
    top.set_ylabel(outcome)
    top.legend(loc="upper left", ncols=2, markerscale=1.5)
    for ax, name in zip(rest, choices, strict=True):
        rows, levels = pd.factorize(specs[name], sort=True)
        ax.scatter(specs.index, rows, s=26, c=colours, marker="|", lw=0.7)
        ax.set_yticks(range(len(levels)), [f"{x:g}" if isinstance(x, float) else x for x in levels])
        ax.set(ylabel=name, ylim=(-0.7, len(levels) - 0.3))
    rest[-1].set_xlabel("specifications, in the order of their outcome")
    figure.align_ylabels()
    figure.suptitle(f"{len(specs):,} ways to run the experiment")
    return figure


def calibration(papers: pd.DataFrame, printed: pd.Series) -> Figure:
    """The evidence from simulated papers (rows, with their `reading`), and from the print."""
    figure, (ax,) = panels(height=3.9, width=7.5)
    ax.axhline(0, color=PALE, zorder=0)
    ax.axvline(0, color=PALE, zorder=0)
    for reading, own in papers.groupby("reading", sort=False):
        look = {"ms": 4, "alpha": 0.6, "color": COLOURS[str(reading)]}
        ax.plot(own["OF"], own["baselines"], "o", label=f"simulated: {reading}", **look)
    ax.plot(
        printed["OF"], printed["baselines"], "*", ms=17, color=BLACK, mec="w", label="the paper"
    )
    ax.set(xlabel="evidence that OF saw the label", ylabel="evidence that the baselines did")
    figure.suptitle("Papers of known origin, and the real one")
    style.legend(figure)
    return figure


def contests(ranks: pd.DataFrame) -> Figure:
    """Each method's (row's) mean rank in each contest (column)."""
    figure, axes = panels(ranks.shape[1], height=2.6, sharey=True, sharex=True)
    for ax, (title, rank) in zip(axes, ranks.items(), strict=True):
        colours = np.where(rank.index == "OF", VERMILION, GREY)
        ax.bar_label(ax.barh(rank.index, rank, color=colours), fmt="%.2f", padding=2)
        ax.set(title=title, xlabel="mean rank (1 is best)", xlim=(0, len(rank)))
    axes[0].invert_yaxis()
    figure.suptitle("The fair contest: no method scores the decision column")
    return figure
