"""Rerun the DTization paper's Tables III and IV, and place the published values among the results.

The paper reports one split into training and test rows, which cannot be recovered. So:

1. `run` scores every scaler and model on many random splits.
2. `SplitScores.cells` picks, for one `Reading` of the paper, the scores that match its cells.
3. `SplitScores.misses` says how far the published values lie from those.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn import clone
from threadpoolctl import threadpool_limits

from irvis.errors import InputError
from irvis.study import parallel, published
from irvis.study.criteria import SPREADS, rounding
from irvis.study.datasets import REGISTRY
from irvis.study.paper_table import NOT_RUN, PaperTable
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import Problem, knn, linear, with_task
from irvis.study.scaling.scalers import AS_CODED, ORDINARY, SCALERS, AsCoded, Scalers

# What names a cell. The "approach" is the table's row: "Others" or "DTization".
CELL_KEY = ["table", "dataset", "approach", "metric"]
#: The published cells of Tables III and IV, as text.
PUBLISHED = published.read("dtization").set_index(CELL_KEY)["value"]

#: Each data set's title. In the paper's tables, "credit-card" is the whole file, not our sample.
TITLES = {name: entry.title for name, entry in REGISTRY.items()} | {"credit-card": "Credit card"}

# The heading of each metric's column in the paper.
HEADINGS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1-score",
    "mcc": "MCC",
    "mae": "MAE",
    "mse": "MSE",
    "r2": "R-squared",
}
DECIMALS = {"III": 4, "IV": 3}  # as each table is published

# The columns of `SplitScores.runs` that tell apart the scores of one split.
SCORE_KEY = ["dataset", "model", "scaler", "swapped", "metric"]

TEST_SHARE = 0.2  # of the rows; notebook 12 infers it from the published accuracies
MAX_ROWS_FOR_ALL_SPLITS = 700  # to save time, a larger data set gets fewer splits, in proportion
MIN_SPLITS = 16  # but so many at least, to estimate the spread of its scores
KNN_REGRESSION_SCALERS = ["none", "standard", "DTization", AS_CODED]  # all that notebook 12 needs


@dataclass(frozen=True)
class Reading:
    """One account of how the tables were made. The defaults are what the paper describes.

    Attributes
    ----------
    others, dtization : str or dict
        The name of the scaler behind the rows "Others" and "DTization", or a name per data set.
    regressor : {"linear", "knn"}
        The model behind Table IV. That of Table III is always KNN.
    swapped : bool
        Whether the metrics were given the predictions first and the truth second.
    unsigned : bool
        Whether R² was published without its sign.
    """

    others: str | dict[str, str]
    dtization: str | dict[str, str] = "DTization"
    regressor: str = "linear"
    swapped: bool = False
    unsigned: bool = False

    def scaler(self, approach: str, dataset: str) -> str:
        """Return the name of the scaler behind a data set's row "Others" or "DTization"."""
        choice = self.others if approach == "Others" else self.dtization
        return choice if isinstance(choice, str) else choice[dataset]


class Score(NamedTuple):
    """The value of one metric for one model and scaler, on one split."""

    model: str
    scaler: str
    swapped: bool  #: as in a `Reading`
    metric: str
    value: float


@dataclass(frozen=True, eq=False, repr=False)
class SplitScores:
    """The scores of every model and scaler on many random splits, as `run` returns them.

    Attributes
    ----------
    runs : DataFrame
        A row per score, with the columns "split", "dataset" and those of a `Score`.
    settings : str
        The parameters that made the scores, in words for a caption.
    """

    runs: pd.DataFrame
    settings: str

    @property
    def splits(self) -> pd.Series:
        """The number of splits of each data set that was run."""
        return self.runs.groupby("dataset", sort=False)["split"].nunique()

    @cached_property
    def _by_split(self) -> pd.DataFrame:
        return self.runs.pivot(index=SCORE_KEY, columns="split", values="value")

    def cells(self, reading: Reading) -> pd.DataFrame:
        """Return our value of each published cell (row) in each split (column), under a reading.

        A value is NaN where its data set or its split was not run. Raises `InputError` if the
        reading needs a pair of model and scaler that `run` never scores.
        """
        score_keys = []
        for table, dataset, approach, metric in PUBLISHED.index:
            model = "knn" if table == "III" else reading.regressor
            scaler = reading.scaler(approach, dataset)
            if table == "IV" and model == "knn" and scaler not in KNN_REGRESSION_SCALERS:
                raise InputError(f"KNN regression is run only with {KNN_REGRESSION_SCALERS}")
            if model not in ("knn", "linear") or scaler not in SCALERS:
                raise InputError(f"the models are knn and linear, and the scalers {list(SCALERS)}")
            score_keys.append((dataset, model, scaler, reading.swapped, metric))
        cells = self._by_split.reindex(score_keys).set_axis(PUBLISHED.index).astype(float)
        if reading.unsigned:
            is_r2 = cells.index.get_level_values("metric") == "r2"
            cells.loc[is_r2] = cells.loc[is_r2].abs()
        return cells

    def misses_by_split(self, reading: Reading) -> pd.DataFrame:
        """Return the `standardised_misses` of each published cell (row) in each split (column)."""
        return standardised_misses(self.cells(reading))

    def misses(self, reading: Reading) -> pd.Series:
        """Return (published − our mean)/spread for each published cell, or NaN if it wasn't run."""
        return self.misses_by_split(reading).mean(axis=1)

    def by_scaler(self, model: str, metric: str) -> pd.DataFrame:
        """Return a metric, truth first, with a row per data set and split and a column per scaler.

        The scalers are "none", the four ordinary ones and our DTization.
        """
        runs = self.runs
        chosen = runs[(runs["model"] == model) & (runs["metric"] == metric) & ~runs["swapped"]]
        wide = chosen.pivot(index=["dataset", "split"], columns="scaler", values="value")
        return wide.reindex(columns=["none", *ORDINARY, "DTization"]).astype(float)

    def beside_published(self, table: str, reading: Reading, caption: str) -> PaperTable:
        """Return Table "III" or "IV" in the paper's form, with cells "published / our mean".

        A star marks a miss of more than `SPREADS`. The table's `numbers` have a row for each cell,
        as `Page.cells` takes them, and its caption ends in the `settings`.
        """
        cells = self.cells(reading).loc[table]
        means = cells.mean(axis=1)
        our_text = means.map(f"{{:.{DECIMALS[table]}f}}".format).mask(means.isna(), NOT_RUN)
        text = PUBLISHED[table] + "\N{NO-BREAK SPACE}/ " + our_text
        is_far = self.misses(reading)[table].abs() > SPREADS
        text = text.mask(is_far, text + "\N{NO-BREAK SPACE}*")
        numbers = pd.DataFrame(
            {
                "published": PUBLISHED[table].astype(float),
                "ours": means,
                "spread": cells.std(axis=1),
            }
        )
        return PaperTable(
            with_titles(_metrics_as_columns(text)),
            f"{caption} ({self.settings})",
            numbers=numbers.reset_index(names=["dataset", "row", "column"]),
        )


def published_table(table: str) -> pd.DataFrame:
    """Return the DTization paper's Table "III" or "IV" as text, which keeps the published digits.

    >>> published_table("III").loc[("wine", "Others"), "accuracy"]
    '0.7500'
    """
    return _metrics_as_columns(PUBLISHED[table])


def with_titles(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table in the layout of Table III or IV with its rows and columns named in full."""
    titled = table.rename(index=TITLES, columns=HEADINGS)
    return titled.rename_axis(index=["Data set", "Approach"], columns=None)


def _metrics_as_columns(cells: pd.Series) -> pd.DataFrame:
    """Return one table's cells with a column per metric, keeping the paper's order."""
    rows = cells.index.droplevel("metric").unique()
    return cells.unstack("metric").loc[rows, cells.index.unique("metric")]


def run(problems: dict[str, Problem], splits: int, seed: int) -> SplitScores:
    """Score every model and scaler on at most so many random `splits` of each named data set."""
    jobs = {}
    for dataset, problem in problems.items():
        affordable_splits = max(MIN_SPLITS, splits * MAX_ROWS_FOR_ALL_SPLITS // len(problem.y))
        for split in range(min(splits, affordable_splits)):
            jobs[split, dataset] = problem, [seed, split]
    # Each core gets a thread. BLAS gets no more, since its idle threads would spin.
    with parallel_config("threading", n_jobs=-1), threadpool_limits(1):
        scores_by_job = parallel.run(score_one_split, jobs)

    records = []
    for (split, dataset), scores in scores_by_job.items():
        records += [(split, dataset, *score) for score in scores]
    runs = pd.DataFrame(records, columns=["split", *SCORE_KEY, "value"])
    return SplitScores(runs, settings=f"up to {splits} splits, seed {seed}")


def score_one_split(problem: Problem, seed: list[int]) -> list[Score]:
    """Return the metrics of every model and scaler on a random split, both swapped and not."""
    # `train_test_split` would draw other rows from the seed than the stored results rest on.
    shuffled = np.random.default_rng(seed).permutation(len(problem.y))
    n_test = rows_held_out(len(shuffled))
    test = problem.rows(shuffled[:n_test])
    train = problem.rows(shuffled[n_test:])

    # The author's code takes its quartiles from a global variable, which we take for all the rows.
    scalers = clone(SCALERS) | {AS_CODED: AsCoded(quartiles_of=problem.X)}
    for scaler in scalers.values():
        with_task(scaler, train).fit(train.X, train.y)

    scores = []
    for model, predictions in _predictions(train, test.X, scalers).items():
        for name, predicted in predictions.items():
            for metric, value in metrics(test.y, predicted, train.has_classes).items():
                scores.append(Score(model, name, swapped=False, metric=metric, value=value))
            for metric, value in metrics(predicted, test.y, train.has_classes).items():
                scores.append(Score(model, name, swapped=True, metric=metric, value=value))
    return scores


def rows_held_out(rows: int) -> int:
    """Return how many of so many rows are test rows, rounding up as scikit-learn does."""
    return math.ceil(TEST_SHARE * rows)


def standardised_misses(cells: pd.DataFrame) -> pd.DataFrame:
    """Return (published − ours)/spread for each value of `SplitScores.cells`.

    A cell's spread is its standard deviation over the splits, but no less than the rounding of
    its published value.
    """
    spread = np.maximum(cells.std(axis=1), PUBLISHED.map(rounding))
    return cells.rsub(PUBLISHED.astype(float), axis=0).div(spread, axis=0)


def complete_splits(cells: pd.DataFrame) -> pd.DataFrame:
    """Turn a table of cells × splits into one of splits × cells that has no missing value.

    A cell of a large data set has fewer splits than the rest. Its values are repeated in turn until
    they fill the column, and are then shifted so that their mean is what it was.

    >>> complete_splits(pd.DataFrame([[1.0, 2, 6], [0, 3, np.nan]]))
         0    1
    0  1.0  0.5
    1  2.0  3.5
    2  6.0  0.5
    """
    n_splits = cells.shape[1]
    repeated = cells.T.apply(lambda cell: np.resize(cell.dropna(), n_splits))
    return repeated - repeated.mean() + cells.mean(axis=1)


def _predictions(
    train: Problem, test: np.ndarray, scalers: Scalers
) -> dict[str, dict[str, np.ndarray]]:
    """Return the predictions for the test rows, by model and then by fitted scaler."""
    if train.has_classes:
        return {"knn": knn(train, test, scalers)}
    return {
        "knn": knn(train, test, {name: scalers[name] for name in KNN_REGRESSION_SCALERS}),
        "linear": {name: linear(train, test, scaler) for name, scaler in scalers.items()},
    }
