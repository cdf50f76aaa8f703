"""Our runs in the shapes of the outlier paper's tables, to set against the print."""

import numpy as np
import pandas as pd

from irvis.study import published
from irvis.study.datasets import REGISTRY
from irvis.study.outlier import ranking
from irvis.study.outlier.results import Detection

#: How near each of our tables is to the paper's: "exact", "near" or "none".
MATCH = pd.Series({name: REGISTRY[name].match for name in published.sets().index})
HELD = MATCH.index[MATCH != "none"]


def counts(result: Detection, dataset: str) -> list[pd.DataFrame]:
    """Tables 5 to 16, ties in row order: a table for each distinct repeat, or none if not run."""
    depths, tables = published.found()[dataset].index, {}
    for _, runs in result.rankings.query("dataset == @dataset").groupby("repeat"):
        found = {
            run.method: ranking.found_in_row_order(run.scores, run.truth, depths)
            for run in runs.itertuples()
        }
        tables[np.stack(runs["scores"]).tobytes()] = pd.DataFrame(found, depths)
    return list(tables.values())


def aucs(result: Detection) -> list[pd.DataFrame]:
    """Table 18, for each repeat."""
    return [result.at(repeat=i).auc() for i in range(result.settings["repeats"])]


def doubt(dataset: str) -> str:
    """Why a test on this set decides nothing, if so."""
    return "our table is not the paper's" if MATCH[dataset] == "none" else ""


def swaps(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Controls: the table with OF's name and each other method's exchanged."""
    return [table.rename(columns={"OF": name, name: "OF"}) for name in table if name != "OF"]
