"""Tables III and IV over random splits, and the printed cells placed among the results."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from irvis.study import runner
from irvis.study.scaling import models
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import AUTHOR, ORDINARY, Array, Problem

TEST_SHARE = 0.2
FEWEST_SPLITS = 16
CHEAP_ROWS = 700
JOBS = 4  # for each data set: every job costs a hash of the set and a file in the cache
CELL = ["dataset", "approach", "metric"]
# The scalers that a reading may pair with a KNN regressor.
REGRESSED = ["none", "standard", "DTization", AUTHOR]


class Reading(NamedTuple):
    """One account of how the tables were made. The defaults are the paper's."""

    others: str | dict[str, str] = "standard"  # a row's scaler, or its scaler for each data set
    dtization: str | dict[str, str] = "DTization"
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
    """A row per model, scaler, order of arguments, data set and metric; a column per split."""
    jobs = {
        (name, part[0]): (problem, seed, part.tolist())
        for name, problem in problems.items()
        for part in np.array_split(range(splits_for(len(problem.y), splits)), min(JOBS, splits))
    }
    parts = runner.run(some_splits, list(jobs.values()), prefer="threads")
    named = [part.assign(dataset=name) for (name, _), part in zip(jobs, parts, strict=True)]
    keys = ["model", "scaler", "swapped", "dataset", "metric"]
    return pd.concat(named).pivot(index=keys, columns="split", values="value")


def cells(printed: pd.DataFrame, runs: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Our value of each printed cell (row) in each split (column); NaN where it was not run."""
    keys = []
    for table, name, approach, metric in printed[["table", *CELL]].to_numpy():
        scaler = reading.others if approach == "Others" else reading.dtization
        scaler = scaler if isinstance(scaler, str) else scaler.get(name, "")
        model = "knn" if table == "III" else reading.regressor
        keys.append((model, scaler, reading.swapped, name, metric))
    ours = runs.reindex(keys).set_axis(pd.MultiIndex.from_frame(printed[CELL]))
    if reading.unsigned:
        ours.loc[(printed["metric"] == "r2").to_numpy()] = ours.abs()
    return ours


def misses(printed: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """(ours − printed)/sd for each cell that was run. No sd is below the print's rounding."""
    half = 0.5 * 10.0 ** -printed["value"].str.partition(".")[2].str.len().to_numpy()
    gaps = ours.sub(printed["value"].to_numpy(float), axis=0)
    return gaps.div(np.maximum(ours.std(axis=1), half), axis=0).dropna(how="all")


def whole_tables(ours: pd.DataFrame) -> Array:
    """(splits, cells), without gaps: a set with fewer splits takes them again in turn."""
    return np.transpose([np.resize(row[~np.isnan(row)], len(row)) for row in ours.to_numpy()])


def nearest_readings(paper: pd.DataFrame, candidates: Sequence[pd.DataFrame]) -> Array:
    """For each of `paper`'s whole tables taken as the print, the candidate nearest to it in sd.

    All are results of `cells`. The split that plays the print is left out of every candidate.
    """
    prints, counts = whole_tables(paper), paper.count(axis=1).to_numpy()
    used, n = np.arange(len(prints))[:, None] % counts, counts - 1
    squares = []
    for ours in candidates:
        centre = ours.mean(axis=1).to_numpy()
        values = ours.to_numpy() - centre[:, None]
        own = values[np.arange(len(values)), used]
        variance = (np.nansum(values**2, axis=1) - own**2 * counts / n) / np.maximum(n - 1, 1)
        squares.append(((prints - centre + own / n) ** 2 / np.maximum(variance, 1e-12)).mean(1))
    return np.argmin(squares, axis=0)
