"""Figures for the DTization notebooks. Sizes of figures are in inches, and all others in points."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, plot_tree

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, SKY, VERMILION, styled

INCHES_PER_LINE = 0.22  # in `placed_cells`: room for one label
DOTS_ABOVE_LINE = 0.2  # in `gains`, as a share of the lines' spacing: clear of the interval


@styled
def weighted_tree(tree: DecisionTreeClassifier, depths: pd.Series, weights: pd.Series) -> Figure:
    """Draw the tree for Wine, and mark each feature's shallowest split with its depth and weight.

    The arguments are a fitted DTization's `tree_`, `depths_` and `weights_`, the last two indexed
    by the features' names. The title names the tree's seed.
    """
    figure, (ax,) = style.panels(height=4.6)
    texts = plot_tree(
        tree, feature_names=list(weights.index), label="root", impurity=False, fontsize=7, ax=ax
    )
    boxes = [text for text in texts if text.get_bbox_patch()]  # not the arrows' "True" and "False"
    node_depths = tree.tree_.compute_node_depths() - 1  # scikit-learn counts from 1
    for box, feature, depth in zip(boxes, tree.tree_.feature, node_depths, strict=True):
        is_split = feature >= 0  # a leaf has a negative feature number
        if is_split and depth == depths.iloc[feature]:
            text = f"{box.get_text()}\ndepth {depth}, weight {weights.iloc[feature]:.3f}"
            box.set(text=text, backgroundcolor=SKY)
    figure.suptitle(
        f"Fig. 1. The tree for Wine (seed {tree.random_state}): "
        "a feature's highest split (blue) sets its weight"
    )
    return figure


@styled
def bare_tree(tree: DecisionTreeClassifier, title: str) -> Figure:
    """Draw a small tree with only its questions and its leaves' classes, for an exercise.

    `tree` is the `tree_` of a DTization that was fitted to a DataFrame.
    """
    figure, (ax,) = style.panels(height=0.42 * tree.get_depth() + 0.3, width=5)
    texts = plot_tree(tree, fontsize=9, ax=ax)
    boxes = [text for text in texts if text.get_bbox_patch()]
    nodes = tree.tree_
    for box, feature, cut_off, shares in zip(
        boxes, nodes.feature, nodes.threshold, nodes.value, strict=True
    ):
        if feature >= 0:  # a leaf has a negative feature number
            box.set(text=f"{tree.feature_names_in_[feature]} ≤ {cut_off:g}?", backgroundcolor=SKY)
        else:
            box.set_text(tree.classes_[shares.argmax()])
    for text in texts:
        text.set_text(text.get_text().replace("True", "yes").replace("False", "no"))
    figure.suptitle(title, fontsize=10)
    return figure


@styled
def placed_cells(places: pd.DataFrame, near: float) -> Figure:
    """Draw how far each published value lies from our mean, in standard deviations of our splits.

    `places` has a row per published value, and a column per panel. Rows with the same index label
    share a line. A band marks the distances up to `near`, and beyond it the scale is logarithmic.
    """
    line_of_row, line_names = places.index.factorize()

    def draw_panel(ax: Axes, distances: pd.Series) -> None:
        ax.axvspan(-near, near, color=PALE, label=f"within {near} sd of our mean")
        ax.plot(
            distances,
            line_of_row,
            "o",
            color=VERMILION,
            alpha=0.7,
            markersize=5,
            label="a published value",
        )
        ax.set_xscale("symlog", linthresh=near, linscale=0.5)
        ax.set_xticks([-100, -10, -near, 0, near, 10, 100])
        ax.xaxis.set_major_formatter("{x:g}")
        ax.set_yticks(range(len(line_names)), line_names)
        ax.yaxis.set_inverted(True)
        ax.grid(axis="y", color=PALE)

    return style.grid(
        dict(places),
        draw_panel,
        "Tables III and IV: where the published values fall among our random splits",
        "published less our mean, in sd of our splits",
        height=INCHES_PER_LINE * len(line_names) + 0.8,
        width=8,
        sharex=True,
        sharey=True,
    )


@styled
def gains(gains: pd.DataFrame, tests: pd.DataFrame) -> Figure:
    """Draw a line per comparison: its gain on each data set, and their mean and 95% interval.

    `gains` has a row per data set and a column per comparison. `tests` has a row per comparison,
    in the same order, and the columns "mean gain", "from" and "to".
    """
    figure, (ax,) = style.panels(height=3.2, width=8)
    lines = np.arange(len(tests))
    dot_heights = np.broadcast_to(lines - DOTS_ABOVE_LINE, gains.shape)
    ax.scatter(gains, dot_heights, s=16, c=GREY, label="a data set")
    ax.hlines(
        lines,
        tests["from"],
        tests["to"],
        colors=BLUE,
        linewidth=2.5,
        label="95% confidence interval",
    )
    ax.plot(tests["mean gain"], lines, "D", color=BLUE, label="mean")
    ax.axvline(0, color=BLACK, linewidth=0.8)
    ax.set_yticks(lines, tests.index)
    ax.set_xlabel("gain in MCC (classification) or R² (regression)")
    ax.invert_yaxis()
    figure.suptitle("DTization's gain over each ordinary scaler, and over no scaling")
    style.legend(figure)
    return figure
