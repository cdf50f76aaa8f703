"""The outlier paper's Tables 5 to 16 and 18 in its own form, with our line under each of its lines.

Each line, published or ours, has its own best value in bold. A method that did not run is left out.
"""

import numpy as np
import pandas as pd

from irvis.study import published
from irvis.study.comparison.results import is_row_maximum
from irvis.study.comparison.significance import ranks
from irvis.study.outlier.replication import RECONSTRUCTION, aucs_by_repeat, counts, settings_of
from irvis.study.outlier.results import DetectorComparison
from irvis.study.paper_table import PaperTable, format_numbers
from irvis.study.side_by_side import both_sources

SPACE = "\N{NO-BREAK SPACE}"  # so that a narrow cell breaks only before its brackets
TICK = f"{SPACE}✓"
COUNT_DECIMALS = 1  # of a mean count
AUC_DECIMALS = 4  # as in the paper, which gives its average ranks with as many
AVERAGE_RANK = "average rank"


def counts_beside_published(result: DetectorComparison, dataset: str) -> PaperTable:
    """Return one of Tables 5 to 16, with a published line and a line of ours for each k.

    A row's label is the top ratio with k, and a cell is a count with its coverage. If `result`
    lacks the data set, only the published lines are shown. The table's `numbers` are those of
    `both_sources`.
    """
    facts = published.sets().loc[dataset]
    theirs = published.detection_counts()[dataset][result.methods]
    numbers = both_sources(theirs, counts(result, dataset))
    ours = numbers.xs("ours", level="source").dropna()

    lines = _interleaved(theirs, ours)
    shown = lines.round(COUNT_DECIMALS)
    coverage = format_numbers(lines / facts["outliers"], " ({:.0%})")
    cells = format_numbers(shown, "{:g}")
    if dataset in _with_the_papers_input(result):
        cells += _ticks(shown)
    cells += coverage
    labels = {k: f"{k / facts['objects']:.2f}{SPACE}({k})" for k in theirs.index}
    cells = cells.rename(index=labels, level=0).rename_axis(["top ratio (k)", "source"])

    note = "this run did not include the data set" if ours.empty else settings_of(result)
    caption = (
        f"Table {facts['table']}. Outliers found (coverage) on {dataset}, which has "
        f"{facts['outliers']} outliers in {facts['objects']} rows ({note})"
    )
    return PaperTable(cells, caption, bold=is_row_maximum(shown), numbers=numbers)


def aucs_beside_published(result: DetectorComparison) -> PaperTable:
    """Return Table 18, with a published line and a line of ours for each data set.

    A cell is an AUC with its rank, and the last two lines hold the average ranks. A data set that
    `result` lacks has only its published line. The table's `numbers` are those of `both_sources`.
    """
    their_ranks = published.numbers("auc").pivot_table("rank", "dataset", "method", sort=False)
    published_aucs = published.auc()[result.methods]
    theirs = published_aucs.loc[their_ranks.index]  # Table 18 has a row order of its own
    has_all_methods = theirs.shape == their_ranks.shape
    if not has_all_methods:
        their_ranks = ranks(theirs)
    numbers = both_sources(published_aucs, aucs_by_repeat(result))
    ours = numbers.xs("ours", level="source").dropna()

    aucs = _interleaved(theirs, ours).round(AUC_DECIMALS)
    places = _interleaved(their_ranks, ranks(ours))
    has_same_input = aucs.index.isin(_with_the_papers_input(result), level=0)
    ticks = _ticks(aucs[has_same_input]).reindex(aucs.index, fill_value="")
    digits = f"{{:.{AUC_DECIMALS}f}}"
    cells = format_numbers(aucs, digits) + ticks + format_numbers(places, " ({:g})")

    averages = pd.concat({AVERAGE_RANK: places.groupby(level=1, sort=False).mean()})
    cells = pd.concat([cells, format_numbers(averages, digits)]).rename_axis(["data set", "source"])
    is_best = is_row_maximum(-pd.concat([places, averages]))  # the best rank is the lowest

    caption = f"Table 18. AUC (rank) of each method ({settings_of(result)})"
    if len(ours) < len(theirs):
        caption += f". Our average ranks cover only {len(ours)} of the {len(theirs)} data sets"
    if not has_all_methods:
        caption += ". All ranks are among the methods shown"
    return PaperTable(cells, caption, bold=is_best, numbers=numbers)


def _interleaved(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Return each published row followed by ours, if we have it. A second level tells which."""
    both = pd.concat({"published": theirs, "ours": ours[theirs.columns]}).swaplevel()
    positions = theirs.index.get_indexer(both.index.get_level_values(0))
    return both.iloc[np.argsort(positions, kind="stable")].rename_axis(columns=None)


def _ticks(lines: pd.DataFrame) -> pd.DataFrame:
    """Return a tick for each of our cells that equals the published one above it, and else ""."""
    above = lines.groupby(level=0).shift()  # NaN for a published line, which is first in its pair
    return (lines == above).map(lambda is_match: TICK if is_match else "").astype(str)


def _with_the_papers_input(result: DetectorComparison) -> set[str]:
    """Return the data sets that we reconstructed exactly, and from which no cell was removed."""
    untouched = result.runs.loc[result.runs["missing_rate"] == 0, "dataset"]
    return set(untouched) & set(RECONSTRUCTION.index[RECONSTRUCTION == "exact"])
