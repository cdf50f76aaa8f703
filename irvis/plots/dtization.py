"""Figures, and tables laid out to be read, for the DTization notebooks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.style import BLACK, BLUE, GREY, PALE, SKY, VERMILION

FAR = 6  # standard deviations at which a printed value leaves the picture


def distance_shares(shares: pd.DataFrame) -> Figure:
    """Each feature's (row's) share of the squared distance under each scaling (column)."""
    figure, axes = style.panels(shares.shape[1], height=2.8, sharey=True)
    for ax, (name, share) in zip(axes, shares.items(), strict=True):
        ax.bar_label(ax.barh(shares.index, 100 * share), fmt="{:.1f}", padding=2, size=8)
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


def mean_and_sd(rows: pd.DataFrame) -> pd.Series:
    """Each row's mean ± sd as text to show; missing where it was not run."""

    def text(mean: float, sd: float) -> str:
        digits = ".3f" if abs(mean) < 10 else ".1f" if abs(mean) < 1e3 else ",.0f"
        return f"{mean:{digits}} ± {sd:{digits}}"

    return rows["mean"].combine(rows["sd"], text).where(rows["mean"].notna())


def beside_print(cells: pd.DataFrame) -> pd.DataFrame:
    """The paper's layout, with a line of ours under each printed line."""
    lines = cells.assign(ours=mean_and_sd(cells)).set_index(["data set", "row", "metric"])
    text = lines[["printed", "ours"]].stack(future_stack=True)
    table = text.unstack("metric").reindex(text.index.droplevel("metric").unique())
    return table[cells["metric"].unique()].rename_axis(columns=None)


def by_scaler(summary: pd.DataFrame) -> pd.DataFrame:
    """A comparison's summary with a row per scaler and a column per data set."""
    scalers, sets = (summary.index.unique(level) for level in (0, 1))
    table = mean_and_sd(summary).unstack().loc[scalers, sets].rename_axis(columns=None)
    return table.join(summary["mean rank"].groupby(level=0).first())


def placed_cells(cells: pd.DataFrame, titles: Mapping[str, str], heading: str) -> Figure:
    """Every printed cell among our random splits, in standard deviations; a panel per metric."""
    columns = cells.groupby("metric", sort=False)
    figure, axes = style.panels(len(columns), columns=5, height=3.3, sharex=True, sharey=True)
    for ax, (metric, column) in zip(axes, columns, strict=True):
        ax.axvspan(-2, 2, color=PALE, alpha=0.5, lw=0)
        for y, cell in enumerate(column.itertuples()):
            if not cell.runs.size:
                ax.text(0, y, "not run", ha="center", va="center", color=GREY)
                continue
            ours = (cell.runs - cell.mean) / cell.sd
            ax.plot(ours, np.full(len(ours), y), "|", color=BLUE, alpha=0.3, label="our splits")
            shown = np.clip(cell.distance, -FAR, FAR)
            if shown == cell.distance:
                ax.plot(shown, y, "D", color=VERMILION, ms=5, label="printed")
            else:
                marker = ">" if shown > 0 else "<"
                ax.plot(shown, y, marker, color=VERMILION, label="printed, off the scale")
        ax.set(title=titles[metric], xlim=(-FAR - 0.6, FAR + 0.6), xticks=[-4, -2, 0, 2, 4])
    rows = [f"{titles[cell.dataset]}, {cell.approach}" for cell in column.itertuples()]
    axes[0].set_yticks(range(len(rows)), rows)
    axes[0].set_ylim(len(rows) - 0.5, -0.5)
    axes[len(axes) // 2].set_xlabel("standard deviations from our mean")
    figure.suptitle(heading)
    style.legend(figure)
    return figure


def gains(
    means: pd.DataFrame, pairs: Sequence[tuple[str, str]], order: Sequence[str], heading: str
) -> Figure:
    """For each pair of scalers, the first's mean score minus the second's on each data set."""
    figure, axes = style.panels(len(pairs), columns=5, height=0.27 * len(order) + 0.7, sharey=True)
    for ax, (method, rival) in zip(axes, pairs, strict=True):
        gain = (means[method] - means[rival]).reindex(order).to_numpy()
        ax.barh(range(len(order)), gain, color=np.where(gain > 0, BLUE, VERMILION))
        ax.axvline(0, color=BLACK, lw=0.8)
        ax.set_title(f"{method}\n− {rival}")
        for y in np.flatnonzero(np.isnan(gain)):
            ax.text(0, y, " not run", va="center", color=GREY)
    reach = 1.05 * max((means[method] - means[rival]).abs().max() for method, rival in pairs)
    for ax in axes:
        ax.set_xlim(-reach, reach)
    axes[0].set_yticks(range(len(order)), order)
    axes[0].set_ylim(len(order) - 0.5, -0.5)
    figure.suptitle(heading)
    figure.supxlabel("difference in MCC (classification) or R² (regression)")
    return figure
