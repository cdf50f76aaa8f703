"""Score the rows of a table, flag the strangest, and give each of those its reason.

`score` takes these steps:

1. Fit the detector, and score every row.
2. Flag the rows above a threshold.
3. Explain the flagged rows and the top rows, which are the ones to be shown.
4. Sum up the findings in sentences.
5. Note the values that stand apart from their column, and that no flag accounts for.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from irvis.beyond.detectors.cells import CellOutlierFactor
from irvis.beyond.detectors.joint import JointOutlierFactor
from irvis.beyond.detectors.per_column import OutlierFactor
from irvis.beyond.score import apart
from irvis.beyond.score.columns import Columns
from irvis.beyond.score.explaining import (
    CellsByRow,
    ExplainedCell,
    contributing_cells,
    suspect_cells,
)
from irvis.beyond.score.reasons import CellDescriber
from irvis.beyond.score.wording import counted, listed, one_line, printable, with_remark
from irvis.errors import InputError

AnyDetector = CellOutlierFactor | JointOutlierFactor | OutlierFactor


class Method(NamedTuple):
    """A choice of `--method`."""

    detector_class: type[AnyDetector]
    full_name: str


METHODS = {
    "cells": Method(CellOutlierFactor, "cell outlier factor"),
    "joint": Method(JointOutlierFactor, "joint outlier factor"),
    "per-column": Method(OutlierFactor, "per-column outlier factor"),
}
DEFAULT_TOP = 10  # flagged rows that are printed, so that the output fits on a screen
REPORT_CELLS = 30_000  # the report lists whole rows up to so many cells, which fill a few megabytes
COUNTED_COLUMNS = 10  # named in the sentence "Flags by column", so that it fits on a phone's screen
LABEL_VALUES = 2  # one for the outliers, and one for the other rows
YES_NO_LABELS = [["1", "0"], ["true", "false"], ["yes", "no"]]  # the outliers' value is first


@dataclass(frozen=True)
class ScoringOptions:
    """The options of `irvis score` that bear on scoring. None means that one was not given."""

    method: str  # a key of METHODS
    lam: float | None
    threshold: float | None
    flag: int | float | None  # an int is a number of rows to flag, and a float a share of them
    top: int | None
    reference: Path | None  # the file that the training data came from, if not the scored one
    with_report: bool


@dataclass
class Scored:
    """All that the outputs are made from. Rows are identified by their number in the file."""

    columns: Columns  # the table, and how it was read
    rows: pd.DataFrame  # the score, rank, flag and reason of every scored row
    top: int  # how many of the strangest rows are shown first
    n_whole: int  # how many of the strangest rows have all their cells in `cells`
    # The cells of each top row and each flagged row. After the first `n_whole` rows, only the
    # blamed cells are there. Both the rows and their cells come strangest first.
    cells: CellsByRow
    describer: CellDescriber
    threshold: float  # rows that score above it are flagged
    findings: list[str]  # sentences on what was scored, and what was flagged by which rule


class KnownOutliers(NamedTuple):
    """What the column of `--label` says."""

    label: str  # the value that marks an outlier
    is_outlier: pd.Series  # for each scored row that has a label


def score(columns: Columns, training_data: pd.DataFrame, options: ScoringOptions) -> Scored:
    """Fit a detector to `training_data`, and return its judgement of the rows of `columns`.

    Without a reference, `training_data` must be `columns.data` itself.
    """
    data = columns.data
    # The label comes first, so that a mistake in it is reported before the wait.
    known = None if columns.label is None else _known_outliers(columns.label, data.index)

    detector = _new_detector(options).fit(training_data)
    if options.reference:
        # As in scikit-learn, `score_samples` is lower for stranger rows.
        scores = pd.Series(-detector.score_samples(data), index=data.index)
    else:
        scores = pd.Series(detector.outlier_factor_, index=data.index)

    threshold, rule = _threshold_and_rule(detector, scores, options.flag)
    flags = scores > threshold
    ranks = scores.rank(method="min", ascending=False).astype(int)

    top = options.top or min(flags.sum(), DEFAULT_TOP)
    rows_to_explain = ranks.sort_values(kind="stable").index[: max(top, flags.sum())]
    n_whole = max(top, REPORT_CELLS // len(data.columns)) if options.with_report else top
    cells = _explain(detector, data.loc[rows_to_explain], n_whole, threshold, training_data)
    describer = CellDescriber(data, columns.table.text, training_data, columns.decimal)
    reasons, blamed_for_flags = _reasons(cells, flags, describer)

    findings = [*columns.shift_notes, *_describe_scoring(data, training_data, options)]
    if known is not None:
        findings.append(_compare_with_label(known, scores, flags))
    findings.append(f"Flagged {counted(flags.sum(), 'row')}: {rule}.")
    if blamed_for_flags:
        findings.append(_count_by_column(blamed_for_flags))

    for group in _unexplained_groups(data, blamed_for_flags):
        note = apart.note(group.cells, group.rest, columns.table.text)
        findings.append(f"{note} No flag names these cells.")
        remark = f"{one_line(group.cells.name)} stands apart from its column"
        reasons = with_remark(reasons, group.cells.index, remark)

    return Scored(
        columns=columns,
        rows=pd.DataFrame({"score": scores, "rank": ranks, "flag": flags, "reason": reasons}),
        top=top,
        n_whole=n_whole,
        cells=cells,
        describer=describer,
        threshold=threshold,
        findings=[printable(finding) for finding in findings],
    )


def _known_outliers(labels: pd.Series, rows: pd.Index) -> KnownOutliers:
    """Read a column of two values. Outliers are 1, true or yes, or else the rarer value."""
    labels = labels.reindex(rows).dropna().astype(str)
    labels = labels.str.replace(r"[.,]0+$", "", regex=True)  # 1.0 is 1
    counts = labels.value_counts().sort_index(ascending=False)
    values = list(counts.index)
    if len(values) != LABEL_VALUES:
        found = listed(map(one_line, values)) or "none"
        raise InputError(f"--label needs a column with two values, and this one has {found}")
    outlier_label = values[0] if values in YES_NO_LABELS else counts.idxmin()
    return KnownOutliers(outlier_label, is_outlier=labels == outlier_label)


def _new_detector(options: ScoringOptions) -> AnyDetector:
    detector = METHODS[options.method].detector_class(threshold=options.threshold)
    if options.lam is not None:
        detector.set_params(lam=options.lam)
    return detector


def _threshold_and_rule(
    detector: AnyDetector, scores: pd.Series, flag: int | float | None
) -> tuple[float, str]:
    """Return the score above which rows are flagged, and in words how it was chosen.

    `flag` asks for a number or a share of the rows. Without it the detector decides.
    """
    if flag is None:
        return detector.threshold_, detector.rule_
    count = flag if isinstance(flag, int) else max(1, round(flag * len(scores)))
    highest = scores.nlargest(count)
    threshold = np.nextafter(highest.min(), -np.inf)  # the float just below the last of them
    rule = f"the {counted(len(highest), 'highest score')}, as asked"
    if (scores > threshold).sum() > len(highest):
        rule += ", and the rows tied with the last of them"
    return threshold, rule


def _explain(
    detector: AnyDetector,
    strangest_rows: pd.DataFrame,
    n_whole: int,
    threshold: float,
    training_data: pd.DataFrame,
) -> CellsByRow:
    """Return the cells that account for the scores of some rows, in the way the detector allows."""
    if strangest_rows.empty:
        return {}
    if isinstance(detector, CellOutlierFactor):
        return suspect_cells(detector, strangest_rows, n_whole, threshold)
    return contributing_cells(detector, strangest_rows, n_whole, training_data)


def _reasons(
    cells: CellsByRow, flags: pd.Series, describer: CellDescriber
) -> tuple[pd.Series, list[ExplainedCell]]:
    """Return every row's reason, and the cells that the flagged rows blame, in the file's order.

    A row that is not in `cells` gets an empty reason.
    """
    reasons = {}
    blamed_for_flags = []
    for row in sorted(cells):
        blamed = [cell for cell in cells[row] if cell.blamed]
        is_flagged = flags.at[row]
        reasons[row] = describer.reason(blamed, is_flagged)
        if is_flagged:
            blamed_for_flags += blamed
    return pd.Series(reasons, dtype=str).reindex(flags.index, fill_value=""), blamed_for_flags


def _describe_scoring(
    data: pd.DataFrame, training_data: pd.DataFrame, options: ScoringOptions
) -> list[str]:
    """Return sentences on what was scored, by which method, and against which reference."""
    method = METHODS[options.method].full_name
    if options.lam is not None:
        method += f" (lambda = {options.lam:g})"
    rows, columns = data.shape
    missing_values = data.isna().sum().sum()
    sentences = [
        f"Scored {counted(rows, 'row')} on {counted(columns, 'column')}, "
        f"with {counted(missing_values, 'gap')}, by the {method}."
    ]
    if options.reference:
        training_rows = counted(len(training_data), "row")
        sentences.append(f"Learnt from {training_rows} of {options.reference}.")
    return sentences


def _compare_with_label(known: KnownOutliers, scores: pd.Series, flags: pd.Series) -> str:
    """Return two sentences on how well the scores and the flags find the known outliers."""
    labelled_rows = known.is_outlier.index
    auc = roc_auc_score(known.is_outlier, scores[labelled_rows])
    outliers = known.is_outlier.sum()
    flagged_outliers = (known.is_outlier & flags[labelled_rows]).sum()
    return (
        f"ROC AUC against the label: {auc:.3f}, taking '{one_line(known.label)}' for an outlier. "
        f"Of {counted(outliers, 'such row')}, the rule flagged {flagged_outliers:,}."
    )


def _count_by_column(blamed: list[ExplainedCell]) -> str:
    """Return a sentence that counts the blamed cells of the columns that have the most."""
    counts = Counter(cell.column for cell in blamed).most_common()
    entries = [f"{one_line(column)}: {count:,}" for column, count in counts[:COUNTED_COLUMNS]]
    other_counts = [count for _, count in counts[COUNTED_COLUMNS:]]
    if other_counts:
        entries.append(f"and {sum(other_counts):,} in {counted(len(other_counts), 'other column')}")
    return f"Flags by column: {', '.join(entries)}."


def _unexplained_groups(data: pd.DataFrame, blamed: list[ExplainedCell]) -> list[apart.Group]:
    """Return the groups of cells that stand apart from their column, without the blamed cells."""
    groups = []
    for group in apart.groups(data):
        blamed_rows = [cell.row for cell in blamed if cell.column == group.cells.name]
        unexplained = group.cells.drop(blamed_rows, errors="ignore")
        if not unexplained.empty:
            groups.append(apart.Group(unexplained, group.rest))
    return groups
