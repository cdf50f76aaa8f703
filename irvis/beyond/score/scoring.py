"""Score a table's rows, flag some, and give each of those its reason."""

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from irvis.beyond.detectors.cells import CellOutlierFactor
from irvis.beyond.detectors.joint import JointOutlierFactor
from irvis.beyond.detectors.per_column import OutlierFactor
from irvis.beyond.score import apart
from irvis.beyond.score.columns import Columns
from irvis.beyond.score.wording import MOST, Wording, brief, counted, listed, printable, with_remark
from irvis.errors import InputError

METHODS = {
    "cells": (CellOutlierFactor, "cell outlier factor"),
    "joint": (JointOutlierFactor, "joint outlier factor"),
    "per-column": (OutlierFactor, "per-column outlier factor"),
}
TOP = 10  # flagged rows shown in full, unless the user asks for a number of rows


@dataclass
class Scored:
    """The outcome. Rows go by their number in the file."""

    columns: Columns
    rows: pd.DataFrame  # score, rank, flag and reason of every scored row
    # The top rows and the flagged ones, strangest first: all cells of a top row, and of another
    # those that its reason names.
    cells: dict[int, list[Any]]
    top: int
    wording: Wording
    threshold: float
    findings: list[str]  # what was scored, and what was flagged by which rule


def score(columns: Columns, learnt: pd.DataFrame, options: Namespace) -> Scored:
    """Judge the rows by those of `learnt`."""
    data = columns.data
    truth = _outliers_in(columns.label, data.index) if options.label else None
    kind, method = METHODS[options.method]
    detector = kind(threshold=options.threshold)
    if options.lam is not None:
        detector.set_params(lam=options.lam)
        method += f" (lambda = {options.lam:g})"
    detector.fit(learnt)
    found = -detector.score_samples(data) if options.reference else detector.outlier_factor_
    scores = pd.Series(found, data.index)
    cut, rule = (
        _highest(scores, options.flag) if options.flag else (detector.threshold_, detector.rule_)
    )
    ranks, flags = scores.rank(method="min", ascending=False).astype(int), scores > cut
    top = options.top or min(flags.sum(), TOP)
    shown = ranks.sort_values(kind="stable").index[: max(top, flags.sum())]

    cells: dict[int, list[Any]] = {row: [] for row in shown}
    if cells:
        if options.method == "cells":
            lines = _suspects(detector, data.loc[shown], cut, top)
        else:
            lines = _contributions(detector, data.loc[shown], learnt)
        lines["named"] |= ~lines["row"].duplicated()
        for cell in lines[lines["named"] | lines["row"].isin(shown[:top])].itertuples():
            cells[cell.row].append(cell)
    wording = Wording(data, columns.table.text, learnt, columns.decimal)
    named = {row: [cell for cell in cells[row] if cell.named] for row in cells}
    reason = [wording.reason(named[row], flags[row]) if row in named else "" for row in data.index]
    rows = pd.DataFrame({"score": scores, "rank": ranks, "flag": flags, "reason": reason})

    findings = [
        *columns.moved,
        f"Scored {counted(len(data), 'row')} on {counted(data.shape[1], 'column')}, "
        f"with {counted(data.size - data.count().sum(), 'gap')}, by the {method}.",
    ]
    if options.reference:
        findings.append(f"Learnt from {counted(len(learnt), 'row')} of {options.reference}.")
    if truth:
        level, outliers = truth
        findings.append(
            f"ROC AUC against the label: {roc_auc_score(outliers, scores[outliers.index]):.3f}, "
            f"taking '{brief(level)}' for an outlier. Of {counted(outliers.sum(), 'such row')}, "
            f"the rule flagged {(flags & outliers).sum():,}."
        )
    findings.append(f"Flagged {counted(flags.sum(), 'row')}: {rule}.")
    blamed = Counter(cell.column for row in flags.index[flags] for cell in named[row])
    if by_column := ", ".join(f"{brief(name)}: {n:,}" for name, n in blamed.most_common()):
        findings.append(f"Flags by column: {by_column}.")
    explained = {(row, cell.column) for row in flags.index[flags] for cell in named[row]}
    for group, rest in apart.groups(data):
        passed = group[[(row, group.name) not in explained for row in group.index]]
        if len(passed):
            findings.append(
                f"{apart.note(passed, rest, columns.table.text)} No flag names these cells."
            )
            remark = f"{brief(str(group.name))} stands apart from its column"
            rows["reason"] = with_remark(rows["reason"], passed.index, remark)
    return Scored(columns, rows, cells, top, wording, cut, [*map(printable, findings)])


def _highest(scores: pd.Series, flag: int | float) -> tuple[float, str]:
    """The threshold that flags a count of rows, or as a float a share, and that rule in words."""
    highest = scores.nlargest(flag if isinstance(flag, int) else max(1, round(flag * len(scores))))
    cut = np.nextafter(highest.min(), -np.inf)
    ties = ", and the rows tied with the last of them" if sum(scores > cut) > len(highest) else ""
    return cut, f"the {counted(len(highest), 'highest score')}, as asked{ties}"


def _suspects(detector: Any, data: pd.DataFrame, cut: float, top: int) -> pd.DataFrame:
    """All cells of the first `top` rows, and those above `cut` in the rest. The odd are named."""
    lines = detector.suspects(data.iloc[:top], -np.inf)
    if len(data) > top:
        lines = pd.concat([lines, detector.suspects(data.iloc[top:], cut)], ignore_index=True)
    return lines.assign(named=lines["score"] > max(cut, detector.threshold_))


def _contributions(detector: Any, data: pd.DataFrame, learnt: pd.DataFrame) -> pd.DataFrame:
    """`explain` in the shape of `suspects`. The largest parts of a row's score are named.

    These detectors expect nothing of a cell, so it stands beside its whole column's middle 90%
    or commonest level.
    """
    parts, columns = detector.explain(data), []
    for name, column in learnt.items():
        if column.dtype == "category":
            low, middle, high = np.nan, column.mode()[0], np.nan
        else:
            low, middle, high = column.quantile([0.05, 0.5, 0.95], interpolation="nearest")
        found = pd.DataFrame({"value": data[name].astype(object), "score": parts[name]})
        found = found.assign(column=name, expected=middle, low=low, high=high, rests_on=None)
        columns.append(found.dropna(subset="value").reset_index(names="row"))
    lines = pd.concat(columns, ignore_index=True).sort_values(
        "score", ascending=False, kind="stable"
    )
    scores = lines.groupby("row")["score"]
    large = lines["score"] > scores.transform("max").abs() / 3
    return lines.assign(named=large & (scores.cumcount() < MOST))


def _outliers_in(label: pd.Series, rows: pd.Index) -> tuple[str, pd.Series]:
    """The level that marks an outlier (1, true, yes, or else the rarer), and the rows with it."""
    label = label.reindex(rows).dropna().astype(str).str.replace(r"[.,]0+$", "", regex=True)
    counts = label.value_counts().sort_index(ascending=False)
    if len(counts) != 2:
        found = listed(map(brief, counts.index)) or "none"
        raise InputError(f"--label needs a column with two values, and this one has {found}")
    plain = "/".join(counts.index) in ("1/0", "true/false", "yes/no")
    level = counts.index[0] if plain else counts.idxmin()
    return level, label == level
