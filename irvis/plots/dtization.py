"""Figures for the DTization notebooks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, SKY, VERMILION


def distance_shares(shares: pd.DataFrame) -> Figure:
    """Each feature's (row's) share of the squared distance under each scaling (column)."""
    figure, axes = style.panels(shares.shape[1], height=2.8, sharey=True)
    for ax, (name, share) in zip(axes, shares.items(), strict=True):
        ax.bar_label(ax.barh(shares.index, 100 * share), fmt="{:.1f}", padding=2, size=9)
        ax.set(title=name, xlim=(0, 115 * shares.max(axis=None)), xticks=[])
        ax.spines["bottom"].set_visible(False)
    axes[0].invert_yaxis()
    figure.suptitle("Each feature's share of the squared distance between two wines (%)")
    return figure


def weighted_tree(tree: Any, weights: pd.Series, level_weights: Sequence[float]) -> Figure:
    """A classification tree, with the splits that set a weight picked out."""
    nodes = tree.tree_
    depth = nodes.compute_node_depths() - 1
    # Nodes are numbered depth first, so the leaves come left to right and children after parents.
    x = np.cumsum(nodes.feature < 0, dtype=float)
    figure, (ax,) = style.panels(height=4)
    for node in reversed(range(nodes.node_count)):
        feature, level = nodes.feature[node], depth[node]
        if feature < 0:
            text = f"class {tree.classes_[nodes.value[node].argmax()]}\n"
            text += f"n = {nodes.n_node_samples[node]}"
            box = {"fc": "white", "ec": "white"}
        else:
            children = [nodes.children_left[node], nodes.children_right[node]]
            x[node] = x[children].mean()
            ax.plot([x[children[0]], x[node], x[children[1]]], [level + 1, level, level + 1], GREY)
            text = f"{weights.index[feature]}\n≤ {nodes.threshold[node]:.4g}"
            first = np.isclose(weights.iloc[feature], level_weights[level])
            box = {"fc": SKY if first else PALE, "ec": "none"}
        ax.text(x[node], level, text, ha="center", va="center", bbox={"boxstyle": "round", **box})
    levels = range(depth.max())
    ax.set_yticks(levels, [f"depth {d}\nweight {level_weights[d]:.3f}" for d in levels])
    ax.set(xticks=[], ylim=(depth.max() + 0.4, -0.4))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    figure.suptitle("The tree for Wine: a feature's shallowest use (blue) sets its weight")
    return figure


def two_readings(weights: pd.DataFrame, values: pd.DataFrame) -> Figure:
    """Weight against depth, and output against input; a column per reading, the prose first."""
    figure, (left, right) = style.panels(2, height=2.6)
    for name, colour in zip(weights, [BLUE, VERMILION], strict=True):
        left.plot(weights[name], "o-", color=colour, label=name)
        right.plot(values[name], color=colour)
    left.set(xlabel="depth", ylabel="weight", ylim=(0, None), title="The weight")
    right.set(xlabel=values.index.name, ylabel="output", title="The value that is weighted")
    right.axhline(0, color=PALE, zorder=0)
    style.legend(figure)
    return figure


def cost(passes: pd.DataFrame) -> Figure:
    """Passes over the table against its rows (index), with a line per width (column)."""
    figure, (ax,) = style.panels(height=2.6, width=6.5)
    for features, line in passes.items():
        ax.semilogx(line, "o-", label=f"{features} features")
    ax.set(xlabel="rows", ylabel="passes over the table", ylim=(0, None))
    figure.suptitle("The tree's work, divided by rows × features")
    style.legend(figure)
    return figure


def placed_cells(places: pd.DataFrame, near: float) -> Figure:
    """Printed cells in sd from our mean, on the line that the index names; a panel per column."""
    lines, names = places.index.factorize()
    height = 0.22 * len(names) + 0.8
    figure, axes = style.panels(places.shape[1], height=height, width=8, sharex=True, sharey=True)
    for ax, (reading, place) in zip(axes, places.items(), strict=True):
        ax.axvspan(-near, near, color=PALE, label=f"within {near} sd of our mean")
        ax.plot(place, lines, "o", color=VERMILION, alpha=0.7, ms=5, label="a printed cell")
        ax.set_xscale("symlog", linthresh=near, linscale=0.5)
        ticks = [-100, -10, -near, 0, near, 10, 100]
        ax.set_xticks(ticks, [f"{tick}".replace("-", "−") for tick in ticks])
        ax.set(title=reading, xlabel="print less our mean, in sd of our splits")
        ax.grid(axis="y", color=PALE)
    axes[0].set_yticks(range(len(names)), names)
    axes[0].invert_yaxis()
    figure.suptitle("Tables III and IV: where the print falls among our random splits")
    style.legend(figure)
    return figure


def distances(distance: pd.Series, kinds: pd.Series, near: float) -> Figure:
    """Each account's distance from the print, in a colour for its kind."""
    figure, (ax,) = style.panels(height=0.27 * len(distance) + 0.6, width=8)
    for kind, colour in zip(kinds.unique(), style.PALETTE, strict=False):
        part = distance[kinds == kind]
        ax.bar_label(ax.barh(part.index, part, color=colour, label=kind), fmt="{:.1f}", padding=2)
    ax.axvline(near, color=BLACK, ls=":", zorder=0, label="tolerance")
    ax.set_xlabel("root mean square distance, in sd of our splits")
    ax.invert_yaxis()
    figure.suptitle("How far each account lies from Tables III and IV")
    style.legend(figure)
    return figure


def gains(gains: pd.DataFrame, heading: str, interval: Callable) -> Figure:
    """A line per column: its gain on each data set (row), and their mean with its interval."""
    figure, (ax,) = style.panels(height=0.4 * gains.shape[1] + 0.8, width=8)
    for y, name in enumerate(gains):
        gain = gains[name].to_numpy()
        ax.plot(gain, np.full(len(gain), y - 0.2), "o", ms=4, color=GREY, label="a data set")
        ax.plot(interval(gain), [y, y], color=BLUE, lw=2.5, label="95% interval")
        ax.plot(gain.mean(), y, "D", color=BLUE, label="mean")
    ax.axvline(0, color=BLACK, lw=0.8)
    ax.set_yticks(range(gains.shape[1]), gains.columns)
    ax.set(xlabel="gain in MCC (classification) or R² (regression)", ylim=(y + 0.5, -0.7))
    figure.suptitle(heading)
    style.legend(figure)
    return figure
