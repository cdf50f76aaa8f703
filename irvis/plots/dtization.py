"""Figures for the DTization notebooks."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.tree import plot_tree

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, SKY, VERMILION, styled


@styled
def weighted_tree(tree: Any, first_depths: pd.Series, weights: pd.Series) -> Figure:
    """A classification tree, with each feature's weight at its shallowest split."""
    figure, (ax,) = style.panels(height=4.6)
    drawn = plot_tree(
        tree, feature_names=[*weights.index], label="root", impurity=False, fontsize=7, ax=ax
    )
    nodes, boxes = tree.tree_, (text for text in drawn if text.get_bbox_patch())
    for box, feature, level in zip(boxes, nodes.feature, nodes.compute_node_depths(), strict=True):
        if feature >= 0 and level - 1 == first_depths.iloc[feature]:
            text = f"{box.get_text()}\ndepth {level - 1}, weight {weights.iloc[feature]:.3f}"
            box.set(text=text, backgroundcolor=SKY)
    figure.suptitle("The tree for Wine: a feature's shallowest use (blue) sets its weight")
    return figure


@styled
def placed_cells(places: pd.DataFrame, near: float) -> Figure:
    """Printed cells in sd from our mean, on the line that the index names; a panel per column."""
    lines, names = places.index.factorize()

    def draw(ax: Any, place: pd.Series) -> None:
        ax.axvspan(-near, near, color=PALE, label=f"within {near} sd of our mean")
        ax.plot(place, lines, "o", color=VERMILION, alpha=0.7, ms=5, label="a published number")
        ax.set_xscale("symlog", linthresh=near, linscale=0.5)
        ax.set_xticks([-100, -10, -near, 0, near, 10, 100])
        ax.xaxis.set_major_formatter("{x:g}")
        ax.set_yticks(range(len(names)), names)
        ax.yaxis.set_inverted(True)
        ax.grid(axis="y", color=PALE)

    return style.grid(
        dict(places),
        draw,
        "Tables III and IV: where the published numbers fall among our random splits",
        "published less our mean, in sd of our splits",
        height=0.22 * len(names) + 0.8,
        width=8,
        sharex=True,
        sharey=True,
    )


@styled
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
