"""Tables III and IV over random splits, and the printed cells placed among the results."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from irvis.study import ledger, runner
from irvis.study.scaling import models
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import AUTHOR, ORDINARY, Problem

TEST_SHARE = 0.2
FEWEST_SPLITS = 16
CHEAP_ROWS = 700
JOBS = 4  # for each data set: every job costs a hash of the set and a file in the cache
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


def some_splits(problem: Problem, seed: int, splits: list[int]) -> pd.DataFrame:
    """Every scaler's metrics on these random splits, with their arguments in both orders."""
    records = []
    for split in splits:
        order = np.random.default_rng([seed, split]).permutation(len(problem.y))
        test, train = map(problem.rows, np.split(order, [test_rows(len(order))]))
        scalers = models.fit_scalers(["none", *ORDINARY, "DTization"], train)
        scalers[AUTHOR] = models.as_coded(train, quartiles_of=problem.X)
        names = list(scalers) if train.has_classes else REGRESSED
        answers = models.knn_each(train, test.X, [scalers[name] for name in names])
        made = {("knn", name): answer for name, answer in zip(names, answers, strict=True)}
        if not train.has_classes:
            made |= {
                ("linear", name): models.linear(train, test.X, scalers[name]) for name in scalers
            }
        for key, predicted in made.items():
            for swapped, pair in [(False, (test.y, predicted)), (True, (predicted, test.y))]:
                scores = metrics(*pair, train.has_classes)
                records += [(split, *key, swapped, *score) for score in scores.items()]
    return pd.DataFrame(records, columns=["split", "model", "scaler", "swapped", "metric", "value"])


def run(problems: Mapping[str, Problem], splits: int, seed: int) -> pd.DataFrame:
    """One row per data set, split, model, scaler, order of arguments and metric."""
    jobs = {
        (name, part[0]): (problem, seed, part.tolist())
        for name, problem in problems.items()
        for part in np.array_split(range(splits_for(len(problem.y), splits)), min(JOBS, splits))
    }
    parts = runner.run(some_splits, list(jobs.values()), prefer="threads")
    named = [part.assign(dataset=name) for (name, _), part in zip(jobs, parts, strict=True)]
    return pd.concat(named, ignore_index=True)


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
