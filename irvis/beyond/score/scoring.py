"""Score a table's rows, flag some, and give each of those its reason."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from irvis.beyond.detectors.cells import CellOutlierFactor
from irvis.beyond.detectors.joint import JointOutlierFactor
from irvis.beyond.detectors.per_column import OutlierFactor
from irvis.beyond.score.columns import Columns
from irvis.beyond.score.messages import brief, counted, listed, progress, waiting
from irvis.beyond.score.reasons import MOST, Wording, contributions
from irvis.beyond.score.table import Table

METHODS = {
    "cells": (CellOutlierFactor, "cell outlier factor"),
    "joint": (JointOutlierFactor, "joint outlier factor"),
    "per-column": (OutlierFactor, "per-column outlier factor"),
}


@dataclass
class Scored:
    """The outcome. Rows go by their number in the file."""

    table: Table
    columns: Columns
    rows: pd.DataFrame  # score, rank, flag and reason of every scored row
    shown: pd.Index  # the top rows and the flagged ones, strangest first
    top: int
    cells: dict[int, list[Any]]  # all cells of a top row; of another, those that its reason names
    by_column: pd.Series  # how many flagged rows each column accounts for
    wording: Wording
    method: str
    rule: str
    threshold: float
    remarks: list[str]  # on the reference and the label


def score_table(
    table: Table,
    columns: Columns,
    learnt: pd.DataFrame,
    *,
    method: str,
    lam: float | None = None,
    threshold: float | None = None,
    flag: int | float | None = None,
    top: int = 10,
) -> Scored:
    """Judge the rows by those of `learnt`. `flag` is a count of rows, or as a float a share."""
    data = columns.data
    truth = _outliers_in(columns.label, data.index) if columns.label is not None else None
    kind, name = METHODS[method]
    detector = kind(threshold=threshold)
    if lam is not None:
        detector.set_params(lam=lam)
        name += f" (lambda = {lam:g})"
    with waiting(f"Scoring {counted(len(data), 'row')}"):
        detector.fit(learnt)
        scores = detector.outlier_factor_ if learnt is data else -detector.score_samples(data)
    ranks = rankdata(-scores, "min").astype(int)
    cut, rule = detector.threshold_, detector.rule_
    if flag is not None:
        count = min(len(data), flag if isinstance(flag, int) else max(1, round(flag * len(data))))
        cut = np.nextafter(scores[ranks <= count].min(), -np.inf)
        rule = f"the {counted(count, 'highest score')}, as asked"
        rule += ", and the rows tied with the last of them" if (scores > cut).sum() > count else ""
    rows = pd.DataFrame({"score": scores, "rank": ranks, "flag": scores > cut}, data.index)
    flagged = set(rows.index[rows["flag"]])
    shown = data.index[np.argsort(ranks, kind="stable")[: max(top, len(flagged))]]

    with waiting("Explaining"):
        lines = _cells(detector, data.loc[shown], learnt, cut, top)
    cells: dict[int, list[Any]] = {row: [] for row in shown}
    for cell in lines.itertuples(index=False):
        cells[cell.row].append(cell)
    wording = Wording(data, table.text, learnt, columns.decimal)
    reasons = [
        wording.reason([cell for cell in cells[row] if cell.named], row in flagged)
        for row in progress(shown, "Giving reasons")
    ]
    # A reference's levels may hold letters that this file's encoding lacks.
    reasons = [r.encode(table.encoding, "backslashreplace").decode(table.encoding) for r in reasons]
    rows["reason"] = pd.Series(reasons, shown, object).reindex(rows.index, fill_value="")
    blamed = lines[lines["named"] & lines["row"].isin(flagged)]
    by_column = (blamed if method == "cells" else blamed.drop_duplicates("row"))["column"]
    remarks = [_agreement(rows, *truth)] if truth else []
    found = (rows, shown, top, cells, by_column.value_counts(), wording)
    return Scored(table, columns, *found, name, rule, float(cut), remarks)


def _cells(
    detector: Any, data: pd.DataFrame, learnt: pd.DataFrame, cut: float, top: int
) -> pd.DataFrame:
    """The cells that the rows' reasons name, and all other cells of the first `top` rows."""
    if isinstance(detector, CellOutlierFactor):
        lines = detector.suspects(data.iloc[:top], -np.inf)
        if len(data) > top:
            lines = pd.concat([lines, detector.suspects(data.iloc[top:], cut)], ignore_index=True)
        odd = lines["score"] > max(cut, detector.threshold_)
        return lines.assign(named=odd | ~lines["row"].duplicated())
    lines = contributions(detector.explain(data), data, learnt)
    scores = lines.groupby("row")["score"]
    large = (lines["score"] > scores.transform("max").abs() / 3) & (scores.cumcount() < MOST)
    lines["named"] = large | ~lines["row"].duplicated()
    return lines[lines["named"] | lines["row"].isin(data.index[:top])]


def _outliers_in(label: pd.Series, rows: pd.Index) -> tuple[str, pd.Series]:
    """The level that marks an outlier (1, true, yes, or else the rarer), and the rows with it."""
    label = label.reindex(rows).dropna().astype(str).str.replace(r"[.,]0+$", "", regex=True)
    counts = label.value_counts().sort_index(ascending=False)
    if len(counts) != 2:
        found = listed(map(brief, counts.index[::-1])) or "none"
        raise ValueError(f"--label needs a column with two values, and this one has {found}")
    plain = list(counts.index) in (["1", "0"], ["true", "false"], ["yes", "no"])
    level = counts.index[0] if plain else counts.idxmin()
    return level, label == level


def _agreement(rows: pd.DataFrame, level: str, outliers: pd.Series) -> str:
    known = rows.loc[outliers.index]
    return (
        f"ROC AUC against the label: {roc_auc_score(outliers, known['score']):.3f}, "
        f"taking '{brief(level)}' for an outlier. Of {counted(outliers.sum(), 'such row')}, "
        f"the rule flagged {known['flag'][outliers].sum():,}."
    )
