"""Tables III and IV over random splits, and the printed cells placed among the results."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from irvis.study import ledger
from irvis.study.runner import workers
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import AUTHOR, ORDINARY, Problem, as_coded, fit_scaler, knn, linear

TEST_SHARE = 0.2
FEWEST_SPLITS = 16
CHEAP_ROWS = 700
CELL = ["dataset", "approach", "metric"]
# The scalers that a reading may pair with a KNN regressor.
REGRESSED = ["none", "standard", "DTization", AUTHOR]


class Reading(NamedTuple):
    """One account of how the tables were made. The defaults are the paper's."""

    others: str = "standard"
    dtization: str = "DTization"
    regressor: str = "linear"
    swapped: bool = False
    unsigned: bool = False


def test_rows(rows: int) -> int:
    return math.ceil(TEST_SHARE * rows)


def splits_for(rows: int, splits: int) -> int:
    """Larger sets get fewer splits, in proportion to their rows."""
    return min(splits, max(FEWEST_SPLITS, splits * CHEAP_ROWS // rows))


def one_split(problem: Problem, seed: list[int]) -> list[tuple[Any, ...]]:
    """Every scaler's metrics on one random split, with their arguments in both orders."""
    order = np.random.default_rng(seed).permutation(len(problem.y))
    test, train = map(problem.rows, np.split(order, [test_rows(len(order))]))
    scalers = {name: fit_scaler(name, train) for name in ["none", *ORDINARY, "DTization"]}
    scalers[AUTHOR] = as_coded(train, quartiles_of=problem.X)
    models = {"knn": scalers} if train.has_classes else {"knn": REGRESSED, "linear": scalers}
    records = []
    for model, names in models.items():
        for name in names:
            predicted = (knn if model == "knn" else linear)(train, test.X, scalers[name])
            for swapped, pair in [(False, (test.y, predicted)), (True, (predicted, test.y))]:
                scores = metrics(*pair, train.has_classes)
                records += [(model, name, swapped, *score) for score in scores.items()]
    return records


def run(problems: Mapping[str, Problem], splits: int, seed: int, n_jobs: int = -1) -> pd.DataFrame:
    """One row per data set, split, model, scaler, order of arguments and metric."""
    jobs = [(name, i) for name, p in problems.items() for i in range(splits_for(len(p.y), splits))]
    with workers():
        results = Parallel(n_jobs)(
            delayed(one_split)(problems[name], [seed, i]) for name, i in jobs
        )
    return pd.DataFrame(
        [(*job, *row) for job, rows in zip(jobs, results, strict=True) for row in rows],
        columns=["dataset", "split", "model", "scaler", "swapped", "metric", "value"],
    )


def place(printed: pd.DataFrame, runs: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Each printed cell with our `runs` of it, their mean and sd, and its distance in sd."""
    scaler = printed["approach"].map({"Others": reading.others, "DTization": reading.dtization})
    model = printed["table"].map({"III": "knn", "IV": reading.regressor})
    cells = printed.rename(columns={"value": "printed"}).assign(scaler=scaler, model=model)
    chosen = cells.merge(runs[runs["swapped"] == reading.swapped])
    if reading.unsigned:
        chosen["value"] = chosen["value"].mask(chosen["metric"] == "r2", chosen["value"].abs())
    summary = chosen.groupby(CELL)["value"].agg(runs=list, mean="mean", sd="std")
    cells = cells.join(summary, on=CELL)
    cells["runs"] = [np.array(v if isinstance(v, list) else []) for v in cells["runs"]]
    cells["distance"] = (cells["printed"].astype(float) - cells["mean"]) / cells["sd"]
    cells["verdict"] = [ledger.verdict(c.printed, c.runs, False) for c in cells.itertuples()]
    return cells


def place_as_described(printed: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """`place`, taking for each "Others" row the ordinary scaler that comes closest to the print."""
    options = [place(printed, runs, Reading(others=name)) for name in ORDINARY]
    row = [printed["dataset"], printed["approach"]]
    misfit = np.array([(o["distance"] ** 2).groupby(row).transform("sum") for o in options])
    # Rounded, so that scalers which give the same predictions tie and the first is named.
    best = misfit.round(4).argmin(axis=0)
    return pd.concat([cells[best == i] for i, cells in enumerate(options)]).sort_index()


def fitting(cells: pd.DataFrame) -> tuple[int, int]:
    """How many cells the ledger's rule accepts, and how many were run."""
    verdicts = cells["verdict"]
    return int(verdicts.isin(["exact", "consistent"]).sum()), int((verdicts != "not run").sum())


def side_by_side(cells: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    """The paper's layout, each cell reading "printed | our mean ± sd"."""
    text = [
        f"{c.printed} | {'not run' if np.isnan(c.mean) else mean_and_sd(c.mean, c.sd)}"
        for c in cells.itertuples()
    ]
    named = cells.assign(text=text).replace({"dataset": titles, "metric": titles})
    table = named.pivot_table("text", CELL[:2], "metric", aggfunc="first", sort=False)
    return table.rename_axis(index=["data set", "row"], columns=None)


def mean_and_sd(mean: float, sd: float) -> str:
    style = ".3f" if abs(mean) < 10 else ".1f" if abs(mean) < 1e3 else ",.0f"
    return f"{mean:{style}} ± {sd:{style}}"
