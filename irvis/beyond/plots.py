"""Figures for the joint outlier factor."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots import style
from irvis.plots.style import BLUE, GREY, PALE, VERMILION, panels


def rankings(table: pd.DataFrame, scores: Mapping[str, np.ndarray], row: int, top: int) -> Figure:
    """The first two columns, with each method's `top` rows and the rank that it gives `row`."""
    x, y = table.iloc[:, 0], table.iloc[:, 1]
    figure, axes = panels(len(scores), height=3.4, sharey=True)
    for ax, name, score in style.titled(axes, scores):
        highest = np.argsort(-score, kind="stable")[:top]
        ax.plot(x, y, ".", ms=4, color=GREY, label="row")
        ax.plot(x.iloc[highest], y.iloc[highest], "o", color=BLUE, label=f"{top} highest scores")
        ax.plot(x[row], y[row], "o", ms=13, mfc="none", color=VERMILION, label="the wrong row")
        rank = f"rank {(score > score[row]).sum() + 1} of {len(score)}"
        ax.annotate(rank, (x[row], y[row]), (0, 11), textcoords="offset points", ha="center")
        ax.set(title=name, xlabel=x.name)
    axes[0].set_ylabel(y.name)
    axes[0].margins(y=0.1)
    figure.suptitle("A row that is odd only in combination")
    style.legend(figure)
    return figure


def granules(table: pd.DataFrame, row: int, lam: float, nearest: np.ndarray) -> Figure:
    """One row's granule in each of the first two columns, and its `nearest` rows in both."""
    x, y = table.iloc[:, 0], table.iloc[:, 1]
    figure, axes = panels(3, height=2.9, sharey=True)
    for ax, column, band in zip(axes, (x, y), (axes[0].axvspan, axes[1].axhspan), strict=False):
        radius = lam * (column.max() - column.min())
        inside = (column - column[row]).abs() <= radius
        band(column[row] - radius, column[row] + radius, color=PALE, zorder=0)
        ax.plot(x[inside], y[inside], ".", ms=4, color=BLUE, zorder=3, label="in the granule")
        ax.set_title(f"By {column.name} alone: {inside.sum()} rows")
    for other in nearest:
        axes[2].plot(x[[row, other]], y[[row, other]], lw=0.6, color=BLUE)
    axes[2].plot(x[nearest], y[nearest], ".", ms=4, color=BLUE, zorder=3)
    axes[2].set_title("By both: even the nearest rows are far")
    for ax in axes:
        ax.plot(x, y, ".", ms=4, color=GREY, label="other row")
        ax.plot(x[row], y[row], "o", color=VERMILION, zorder=4, label="the wrong row")
        ax.set_xlabel(x.name)
    axes[0].set_ylabel(y.name)
    figure.suptitle("Granules of one column, and of two")
    style.legend(figure)
    return figure


def leads(auc: Mapping[str, pd.DataFrame], ours: str, rival: str) -> Figure:
    """Each method's AUC less ours, per data set (a row) and kind of gap (a panel)."""
    figure, axes = panels(len(auc), height=3.9, sharex=True, sharey=True)
    for ax, _, table in style.titled(axes, auc):
        behind = table.drop(columns=ours).sub(table[ours], axis=0)
        ax.axvline(0, color=VERMILION, label=ours)
        ax.grid(axis="y", color=PALE)
        for method, lead in behind.items():
            look = ("o", BLUE, rival, 3) if method == rival else (".", GREY, "other peers", 2)
            ax.plot(lead, lead.index, look[0], color=look[1], label=look[2], zorder=look[3])
        ax.set_xlabel("peer's AUC less ours")
    axes[0].set_xscale("symlog", linthresh=0.1, linscale=1)
    axes[0].set_xticks([-0.5, -0.1, 0, 0.1], ["−0.5", "−0.1", "0", "0.1"])
    axes[0].minorticks_off()
    axes[0].invert_yaxis()
    figure.suptitle("Set by set: a peer to the right of the line beats the joint factor")
    style.legend(figure)
    return figure
