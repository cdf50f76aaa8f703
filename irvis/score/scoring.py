"""Score a table's rows, flag some, and give each of those its reason."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from irvis.detectors.joint import JointOutlierFactor
from irvis.detectors.per_column import OutlierFactor
from irvis.score.columns import Columns
from irvis.score.messages import brief, counted, listed, progress, waiting
from irvis.score.reasons import Reasons
from irvis.score.table import Table


@dataclass
class Scored:
    """The outcome. Frames are indexed by row number in the file."""

    table: Table
    columns: Columns
    rows: pd.DataFrame  # score, rank, flag and reason of every scored row
    parts: pd.DataFrame  # the contributions of the top rows, strangest first
    usual: dict[str, str]  # each column's usual range or commonest level
    method: str
    rule: str
    threshold: float
    validation: str | None = None  # how well the scores agree with the label, if there is one

    @property
    def top(self) -> pd.DataFrame:
        return self.rows.loc[self.parts.index]


def score_table(
    table: Table,
    columns: Columns,
    *,
    method: str | None = None,
    lam: float | None = None,
    threshold: float | None = None,
    flag: int | float | None = None,
    top: int = 10,
    all_reasons: bool = True,
) -> Scored:
    """`flag` is a count of rows, or as a float a share. The `top` rows always get a reason."""
    if method not in (None, "joint", "per-column"):
        raise ValueError(f"the method must be joint or per-column, not {method!r}")
    data = columns.data
    truth = _outliers_in(columns.label, data.index) if columns.label is not None else None
    joint = method == "joint" or (method is None and lam is None)
    kind = JointOutlierFactor if joint else OutlierFactor
    detector = kind(contamination="strict", threshold=threshold)
    if lam is not None:
        detector.set_params(lam=lam)
    with waiting(f"Scoring {counted(len(data), 'row')}"):
        scores = detector.fit(data).outlier_factor_
    ranks = rankdata(-scores, "min").astype(int)
    cut, rule = detector.threshold_, detector.rule_
    flagged = scores > cut
    if flag is not None:
        count = min(len(data), flag if isinstance(flag, int) else max(1, round(flag * len(data))))
        flagged = ranks <= count
        cut = scores[flagged].min()
        rule = f"the {counted(count, 'highest score')}, as asked"
        rule += ", and the rows tied with the last of them" if flagged.sum() > count else ""

    order = np.argsort(ranks, kind="stable")[: max(top, flagged.sum() * all_reasons)]
    with waiting("Explaining"):
        parts = detector.explain(data.iloc[order])
    reasons, words = Reasons(data, table.text, joint=joint), np.full(len(data), "", dtype=object)
    for row, part in zip(progress(order.tolist(), "Giving reasons"), parts.to_numpy(), strict=True):
        words[row] = reasons.of(row, part)
    rows = pd.DataFrame(
        {"score": scores, "rank": ranks, "flag": flagged, "reason": words}, data.index
    )
    usual = {name: reasons.usual(j) for j, name in enumerate(data)}
    name = "joint outlier factor" if joint else "per-column outlier factor"
    name += "" if lam is None else f" (lambda = {lam:g})"
    scored = Scored(table, columns, rows, parts.head(top), usual, name, rule, float(cut))
    if truth is not None:
        level, outliers = truth
        known = rows.loc[outliers.index]
        scored.validation = (
            f"ROC AUC against the label: {roc_auc_score(outliers, known['score']):.3f}, "
            f"taking {brief(level)!r} for an outlier. Of {counted(outliers.sum(), 'such row')}, "
            f"the rule flagged {known['flag'][outliers].sum():,}."
        )
    return scored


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
