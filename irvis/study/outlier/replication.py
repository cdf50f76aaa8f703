"""Our runs in the shapes of the outlier paper's tables, to set against the print."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from irvis.study import published
from irvis.study.datasets import REGISTRY
from irvis.study.outlier import ranking
from irvis.study.outlier.experiment import compare
from irvis.study.outlier.results import DetectorComparison

#: How near each of our tables is to the paper's: "exact", "near" or "none".
MATCH = pd.Series({name: REGISTRY[name].match for name in published.sets().index})
RECONSTRUCTED = MATCH.index[MATCH != "none"]
#: The data sets on which no draw of ours brings the baselines within the tolerance (notebook 5).
BASELINES_MISS = ["computer-hardware", "glass", "climate", "winequality-red"]
#: Why a mismatch on a data set may be our own fault.
DOUBTS = {
    "bone-marrow": "the paper keeps only some rows of this data set, and we had to guess which",
    **dict.fromkeys(BASELINES_MISS, "the baselines miss here, so our data may not be the paper's"),
}
#: The values of λ under which a claim about OF is tested. They end at that of Example 3.6.
LAMS = [0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5]


def at_each_lam(
    sets: Iterable[str], experiment: dict[str, Any], lams: Iterable[float] = LAMS
) -> dict[float, DetectorComparison]:
    """OF's runs at each λ, on the same gaps as `compare` draws with the options `experiment`."""
    options: dict[str, Any] = experiment | {"lam": sorted(lams), "beside": "OF"}
    result = compare({}, list(sets), **options)
    return {lam: result.at(lam=lam) for lam in result.runs["lam"].unique()}


def counts(result: DetectorComparison, dataset: str) -> list[pd.DataFrame]:
    """Tables 5 to 16, ties in row order: a table for each repeat, or none if it was not run.

    If no cell was removed, all repeats have the same data, and only the first is given.
    """
    depths = published.found()[dataset].index
    all_runs = result.rankings.query("dataset == @dataset and (missing_rate > 0 or repeat == 0)")
    tables = []
    for _, runs in all_runs.groupby("repeat"):
        found = {
            run.method: ranking.found_in_row_order(run.scores, run.truth, depths)
            for run in runs.itertuples()
        }
        tables.append(pd.DataFrame(found, depths))
    return tables


def aucs(result: DetectorComparison) -> list[pd.DataFrame]:
    """Table 18, for each repeat."""
    return [result.at(repeat=i).auc() for i in range(result.settings["repeats"])]


def with_of(tables: list[pd.DataFrame], other_of: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Each repeat's table, with the column OF from the same repeat in `other_of`."""
    return [table.assign(OF=other["OF"]) for table, other in zip(tables, other_of, strict=True)]


def swaps(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Controls: the table with OF's name and each other method's exchanged."""
    return [table.rename(columns={"OF": name, name: "OF"}) for name in table if name != "OF"]
