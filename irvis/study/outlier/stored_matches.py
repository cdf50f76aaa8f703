"""Notebook 4's exact matches as they are saved, and their stored copies for a run without data."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from irvis.paths import RESULTS
from irvis.study.paper_table import PaperTable

COUNTS = "outliers found, depth by depth"  # the column of outlier-exact.csv that holds the counts
PARAMETERS = ["lam", "missing_rate", "seed", "quick"]  # notebook 4's, which each of its files has


def matches_frame(counts: Mapping[str, pd.DataFrame], aucs: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each data set and method, with its counts as one text, and its AUC.

    `counts` has a table for each data set, with a row for each k and a column for each method.
    `aucs` has a row for each data set, and the same columns.
    """
    rows = []
    for dataset, table in counts.items():
        for method in table:
            as_text = " ".join(table[method].astype(str))
            rows.append([dataset, method, as_text, aucs.loc[dataset, method]])
    frame = pd.DataFrame(rows, columns=["dataset", "method", COUNTS, "AUC"])
    return frame.set_index(["dataset", "method"])


def stored_table(name: str) -> PaperTable:
    """Return one of notebook 4's tables from data/results, captioned as not made by this run."""
    file = f"{name}.csv"
    # Any number but an AUC is shown as it was saved.
    types: dict[str, type] = defaultdict(lambda: str, AUC=float)
    frame = pd.read_csv(RESULTS / file, index_col=0, dtype=types).drop(columns=PARAMETERS)
    frame = frame.rename(columns={COUNTS: "counts, from the smallest k to the largest"})
    caption = (
        "Stored, and not computed in this run, which lacks the data: "
        f"the result of a run with HCV and CSM, from data/results/{file}"
    )
    return PaperTable.from_frame(frame, caption, digits=4)
