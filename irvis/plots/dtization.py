"""Figures for the DTization notebooks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, SKY, VERMILION


def weighted_tree(tree: Any, first_depths: pd.Series, weight: Callable) -> Figure:
    """A classification tree, with each feature's first split, and the `weight` of each depth."""
    nodes = tree.tree_
    depth = nodes.compute_node_depths() - 1
    # Nodes are numbered depth first, so the leaves come left to right and children after parents.
    x = np.cumsum(nodes.feature < 0, dtype=float)
    figure, (ax,) = style.panels(height=4)
    for node in reversed(range(nodes.node_count)):
        feature, level = nodes.feature[node], depth[node]
        if feature < 0:
            label = tree.classes_[nodes.value[node].argmax()]
            text, colour = f"class {label}\nn = {nodes.n_node_samples[node]}", "white"
        else:
            children = [nodes.children_left[node], nodes.children_right[node]]
            x[node] = x[children].mean()
            ax.plot([x[children[0]], x[node], x[children[1]]], [level + 1, level, level + 1], GREY)
            text = f"{first_depths.index[feature]}\n≤ {nodes.threshold[node]:.4g}"
            colour = SKY if level == first_depths.iloc[feature] else PALE
        box = {"boxstyle": "round", "color": colour}
        ax.text(x[node], level, text, ha="center", va="center", bbox=box)
    levels = range(depth.max())
    ax.set_yticks(levels, [f"depth {d}\nweight {weight(d):.3f}" for d in levels])
    ax.set(xticks=[], ylim=(depth.max() + 0.4, -0.4))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    figure.suptitle("The tree for Wine: a feature's shallowest use (blue) sets its weight")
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


def gains(gains: pd.DataFrame, tests: pd.DataFrame) -> Figure:
    """A line per column: its gain on each data set (row), and its mean and interval in `tests`."""
    figure, (ax,) = style.panels(height=3.2, width=8)
    lines = np.arange(len(tests))
    ax.scatter(gains, np.broadcast_to(lines - 0.2, gains.shape), 16, GREY, label="a data set")
    ax.hlines(lines, tests["from"], tests["to"], BLUE, lw=2.5, label="95% interval")
    ax.plot(tests["mean gain"], lines, "D", color=BLUE, label="mean")
    ax.axvline(0, color=BLACK, lw=0.8)
    ax.set_yticks(lines, tests.index)
    ax.set_xlabel("gain in MCC (classification) or R² (regression)")
    ax.invert_yaxis()
    figure.suptitle("DTization's gain over each ordinary scaler, and over none")
    style.legend(figure)
    return figure
