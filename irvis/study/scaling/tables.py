"""Tables III and IV over random splits, and the printed cells placed among the results."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn import clone
from threadpoolctl import threadpool_limits

from irvis.study import parallel, published
from irvis.study.criteria import rounding
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import Problem, knn, linear, told
from irvis.study.scaling.scalers import AS_CODED, SCALERS, AsCoded

PRINTED = published.read("dtization").set_index(["table", "dataset", "approach", "metric"])["value"]
SCORE = ["dataset", "model", "scaler", "swapped", "metric"]  # what names a score within a split
FEWEST_SPLITS = 16
CHEAP_ROWS = 700  # a larger set gets fewer splits, in proportion to its rows
REGRESSED = ["none", "standard", "DTization", AS_CODED]  # the scalers that a KNN regressor gets


class Reading(NamedTuple):
    """One account of how the tables were made. The defaults are the paper's."""

    others: str | dict[str, str]  # a row's scaler, or its scaler for each data set
    dtization: str | dict[str, str] = "DTization"
    regressor: str = "linear"
    swapped: bool = False  # the metrics get the predictions first
    unsigned: bool = False  # R² loses its sign


def held_out(rows: int) -> int:
    """The test rows of an 80/20 split."""
    return math.ceil(0.2 * rows)


def one_split(problem: Problem, seed: list[int]) -> list[tuple]:
    """Records of every scaler's metrics on a random split, with their arguments in both orders."""
    order = np.random.default_rng(seed).permutation(len(problem.y))
    test, train = map(problem.rows, np.split(order, [held_out(len(order))]))
    scalers = clone(SCALERS) | {AS_CODED: AsCoded(quartiles_of=problem.X)}
    for scaler in scalers.values():
        told(scaler, train).fit(train.X, train.y)
    asked = scalers if train.has_classes else {key: scalers[key] for key in REGRESSED}
    made = {"knn": knn(train, test.X, asked)}
    if not train.has_classes:
        made["linear"] = {key: linear(train, test.X, scalers[key]) for key in scalers}
    return [
        (model, scaler, swapped, metric, value)
        for model in made
        for scaler, predicted in made[model].items()
        for swapped, pair in [(False, (test.y, predicted)), (True, (predicted, test.y))]
        for metric, value in metrics(*pair, train.has_classes).items()
    ]


def run(problems: dict[str, Problem], splits: int, seed: int) -> pd.DataFrame:
    """A row for each score on each split."""
    jobs = {
        (split, name): (problem, [seed, split])
        for name, problem in problems.items()
        for split in range(min(splits, max(FEWEST_SPLITS, splits * CHEAP_ROWS // len(problem.y))))
    }
    with parallel_config("threading"), threadpool_limits(1):  # idle BLAS threads would spin
        done = parallel.run(one_split, jobs)
    records = [(*job, *record) for job in done for record in done[job]]
    return pd.DataFrame(records, columns=["split", *SCORE, "value"])


def cells(scores: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Our value of each printed cell (row) in each split (column); NaN where it was not run.

    `scores` holds the runs, with a row for each `SCORE` and a column for each split.
    """
    keys = []
    for table, name, approach, metric in PRINTED.index:
        scaler = reading.others if approach == "Others" else reading.dtization
        scaler = scaler if isinstance(scaler, str) else scaler[name]
        model = "knn" if table == "III" else reading.regressor
        keys.append((name, model, scaler, reading.swapped, metric))
    ours = scores.reindex(keys).set_axis(PRINTED.index).astype(float)
    if reading.unsigned:
        ours[ours.index.isin(["r2"], "metric")] = ours.abs()
    return ours


def misses(ours: pd.DataFrame) -> pd.DataFrame:
    """(ours − printed)/sd for each of those cells. No sd is below the print's rounding."""
    spread = np.maximum(ours.std(axis=1), PRINTED.map(rounding))
    return ours.sub(PRINTED.astype(float), axis=0).div(spread, axis=0)


def whole_tables(ours: pd.DataFrame) -> pd.DataFrame:
    """Splits by cells, without gaps: a set with fewer takes them again in turn, at its own mean."""
    whole = ours.T.apply(lambda cell: np.resize(cell.dropna(), len(cell)))
    return whole - whole.mean() + ours.mean(axis=1)
