"""`irvis.compare_scalers`: scalers before KNN, inside repeated cross-validation.

The steps are:

1. Check the arguments, and load the data sets.
2. Shuffle each data set, and split it into folds.
3. For each fold and candidate, fit the scaler on the training rows, and score KNN on the test rows.
4. Choose among the candidates, and warn of failed runs.
"""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from time import perf_counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import sparray, spmatrix
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.utils import assert_all_finite

from irvis.dtization.target import read_target
from irvis.encoding import learn_encoding
from irvis.study import checks
from irvis.study.comparison import candidates, inputs, records, seeded
from irvis.study.comparison.candidates import Candidate, Method
from irvis.study.comparison.seeded import Outcome
from irvis.study.datasets import Dataset
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import N_NEIGHBOURS, Problem, knn, with_task
from irvis.study.scaling.results import ScalerComparison
from irvis.study.scaling.scalers import ORDINARY, SCALERS

DEFAULT_SCALERS = ["none", *ORDINARY, "DTization"]
MAX_ROWS_TO_REPEAT = 5000  # a larger data set is cross-validated once, to save time


class Table(NamedTuple):
    """A data set as arrays, and the names of its columns."""

    problem: Problem
    columns: pd.Index


@dataclass(frozen=True, eq=False)
class Fold:
    """One split of a data set into training rows and test rows."""

    dataset: str
    number: int  # counts on through all repeats
    table: Table  # with its rows shuffled
    train_rows: np.ndarray
    test_rows: np.ndarray
    seed: int  # for scalers that draw at random


def compare_scalers(
    scalers: Mapping | None = None,
    datasets: Iterable | None = None,
    *,
    folds: int = 5,
    repeats: int = 3,
    seed: int = 0,
    beside: Iterable[str] | None = None,
    errors: str = "warn",
    progress: bool = True,
) -> ScalerComparison:
    """Compare your feature scalers with DTization and the usual ones.

    Each scaler is followed by k-nearest neighbours (KNN) with k = 3, in cross-validation on the
    same folds, and learns from the training rows alone. The score is the Matthews correlation
    coefficient (MCC) for classes, and R² for a quantity.

    Parameters
    ----------
    scalers : dict, optional
        Your scalers, as `{name: transformer}`. Any scikit-learn transformer will do, supervised or
        not. If you give a list of candidates, each data set gets the one that does best on the
        other data sets.
    datasets : str, Dataset, dict or list, optional
        Names of the DTization paper's data sets, your own as `{name: (X, y)}`, or a list of both.
        What `load_dataset` returns may stand in place of a name.
        By default all ten of the paper's run. `X` holds numbers, without missing values. The task
        is read from `y`, unless you give `(X, y, "classification")` or `(X, y, "regression")`.
    folds : int, default 5
        The number of folds.
    repeats : int, default 3
        How many times the cross-validation is done. A data set of more than 5,000 rows gets one.
    seed : int, default 0
        The seed of the folds, and of scalers that draw at random.
    beside : str, list of str or dict, optional
        Which of the paper's scalers run too. By default "none", "min-max", "standard", "log",
        "robust" and "DTization" do, and there is also "DTization as coded". A dict gives settings,
        as in `{"DTization": {"base": "standard"}}`, and a list of values there gives candidates.
    errors : {"warn", "raise"}, default "warn"
        Whether a failed run gives a warning and NaN, or stops the call.
    progress : bool, default True
        Whether to show a progress bar.

    Returns
    -------
    ScalerComparison
        The runs, with methods that give tables, tests and a figure.

    Raises
    ------
    ValueError
        If an argument or a data set cannot be used, if all runs of all your scalers fail, or if
        any run fails and `errors` is "raise".
    TypeError
        If your scalers have no names, or one is not a transformer.

    Examples
    --------
    >>> import irvis
    >>> from sklearn.preprocessing import MaxAbsScaler
    >>> mine = {"Mine": MaxAbsScaler()}
    >>> result = irvis.compare_scalers(mine, "wine", beside="none", repeats=1, progress=False)
    >>> result.scores().round(2)
    method   none  Mine
    dataset
    wine     0.55  0.94
    """
    folds = checks.folds("folds", folds)
    repeats = checks.whole_number("repeats", repeats)
    seed = checks.seed("seed", seed)
    errors = checks.one_of("errors", errors, records.ON_ERROR)
    progress = checks.switch("progress", progress)

    if beside is None:
        beside = DEFAULT_SCALERS
    users = candidates.from_user(scalers, _check_kind)
    papers = candidates.from_paper(beside, SCALERS, {"task": checks.task})
    all_candidates = candidates.combine(papers, users)
    tables = inputs.load_datasets(datasets, "dtization", _papers_table, _table, n_parts=[2, 3])
    candidates.check_choice_is_possible(all_candidates, len(tables))

    all_folds = []
    for name, table in tables.items():
        _check_size(name, table.problem, folds)
        all_folds += _split(name, table, folds, repeats, seed)

    # The user's scalers go first: if all of them fail, the paper's need not run.
    outcomes = _run(all_folds, users, progress)
    outcomes |= _run(all_folds, papers, progress)
    rows = [
        _row(fold, candidate, outcomes[fold, candidate])
        for fold, candidate in product(all_folds, all_candidates)
    ]
    return ScalerComparison(
        records.tabulate(rows, "score", errors),
        settings={"folds": folds, "repeats": repeats, "seed": seed},
        users_methods=candidates.method_names(users),
    )


def _check_kind(name: str, scaler: Method) -> None:
    """Refuse what is not a transformer, before anything runs."""
    can_fit = hasattr(scaler, "fit") or hasattr(scaler, "fit_transform")
    if not can_fit or not hasattr(scaler, "transform"):
        raise TypeError(
            f"{name!r} must be a scikit-learn transformer, with fit and transform. "
            "Wrap a function in FunctionTransformer."
        )


def _papers_table(data: Dataset) -> Table:
    return _table(data.X, data.y, data.entry.task)


def _table(X: ArrayLike | pd.DataFrame, y: ArrayLike, task: str = "auto") -> Table:
    """Return a data set, checked. If the task is "auto", it is read from y as DTization does."""
    frame, labels = inputs.frame_and_labels(X, y)
    inputs.check_no_column_is_the_label(frame, labels)
    learn_encoding(frame, numbers_only=True)  # which refuses text
    incomplete = frame.columns[frame.isna().any()].tolist()
    if incomplete:
        raise ValueError(
            f"column {incomplete[0]!r} has gaps, which KNN cannot take. Drop or fill them."
        )
    task, _ = read_target(labels, checks.task("task", task))
    return Table(Problem.of(frame, labels, task), frame.columns)


def _check_size(name: str, problem: Problem, n_folds: int) -> None:
    """Refuse a data set that has too few rows for the folds."""
    n_rows = len(problem.y)
    if n_rows < N_NEIGHBOURS * n_folds:
        raise ValueError(
            f"Data set {name!r} has {n_rows} rows; {n_folds} folds need {N_NEIGHBOURS * n_folds}."
        )
    if problem.has_classes and np.bincount(problem.y).max() < n_folds:
        raise ValueError(
            f"Data set {name!r} has no class with {n_folds} rows, one for each fold. "
            'If y is a quantity, pass (X, y, "regression").'
        )


def _split(name: str, table: Table, n_folds: int, repeats: int, seed: int) -> list[Fold]:
    """Return the folds of all repeats. Classes are spread evenly over them."""
    # The rows are shuffled, so that a file's order neither breaks ties between neighbours nor
    # gives the label away.
    rng = np.random.default_rng(seed)
    n_rows = len(table.problem.y)
    problem = table.problem.rows(rng.permutation(n_rows))
    shuffled = Table(problem, table.columns)

    splitter_class = RepeatedStratifiedKFold if problem.has_classes else RepeatedKFold
    n_repeats = repeats if n_rows <= MAX_ROWS_TO_REPEAT else 1
    splitter = splitter_class(n_splits=n_folds, n_repeats=n_repeats, random_state=seed)
    # The splitter warns of a class that is too small to be in every fold, but MCC allows that.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = list(splitter.split(problem.X, problem.y))

    folds = []
    for number, (train_rows, test_rows) in enumerate(splits):
        scalers_seed = int(rng.integers(seeded.SEED_LIMIT))
        folds.append(Fold(name, number, shuffled, train_rows, test_rows, scalers_seed))
    return folds


def _run(folds: list[Fold], scalers: list[Candidate], progress: bool) -> dict[Hashable, Outcome]:
    """Return the outcome of each scaler on each fold, under the key (fold, scaler)."""
    jobs: dict[Hashable, seeded.Job] = {}
    for fold, scaler in product(folds, scalers):
        evaluate = partial(_evaluate, fold=fold)
        jobs[fold, scaler] = seeded.Job(scaler, fold.dataset, fold.seed, evaluate)
    return seeded.run(jobs, "Folds" if progress else "")


def _row(fold: Fold, scaler: Candidate, outcome: Outcome) -> Outcome:
    """Return a run's row of the results. If it failed, its score and seconds are NaN."""
    return {
        "method": scaler.name,
        "dataset": fold.dataset,
        "fold": fold.number,
        "task": fold.table.problem.task,
        "candidate": scaler.label,
        "score": outcome.get("score", np.nan),
        "seconds": outcome.get("seconds", np.nan),
        "error": outcome.get("error", ""),
    }


def _evaluate(scaler: Method, fold: Fold) -> Outcome:
    """Return KNN's "score" on the fold's test rows, and the "seconds" that the scaling took."""
    train = fold.table.problem.rows(fold.train_rows)
    test = fold.table.problem.rows(fold.test_rows)
    train_frame = pd.DataFrame(train.X, columns=fold.table.columns)
    test_frame = pd.DataFrame(test.X, columns=fold.table.columns)
    labels = train.y.copy()  # a scaler might write to them
    scaler = with_task(scaler, train)

    start = perf_counter()
    if hasattr(scaler, "fit_transform"):  # a pipeline prefers it too, and its result may differ
        scaled_train = scaler.fit_transform(train_frame, labels)
    else:
        scaled_train = scaler.fit(train_frame, labels).transform(train_frame)
    scaled_test = scaler.transform(test_frame)
    seconds = perf_counter() - start

    train = Problem(_checked_output(scaled_train, train_frame), train.y, train.task)
    test = Problem(_checked_output(scaled_test, test_frame), test.y, test.task)
    return {"score": _knn_score(train, test), "seconds": seconds}


def _checked_output(scaled: np.ndarray | pd.DataFrame | sparray, given: pd.DataFrame) -> np.ndarray:
    """Return a scaler's output as a dense array of finite floats, with a row for each given one."""
    if isinstance(scaled, sparray | spmatrix):
        scaled = scaled.toarray()
    inputs.check_rows_pair_up(scaled, given, "scaled rows")
    values = np.array(scaled, dtype=float)
    assert_all_finite(values)
    return values


def _knn_score(train: Problem, test: Problem) -> float:
    """Return the MCC or R² of KNN on rows that are scaled already."""
    if not train.has_classes and np.ptp(test.y) == 0:
        raise ValueError("y is constant in a test fold, so R² is undefined. Use fewer folds.")

    # `knn` compares squared distances in float32, where huge or tiny ones do not fit. So all values
    # are divided by the power of two just above the largest, which changes no digit.
    _, exponent = np.frexp(np.abs(train.X).max())
    unit = 2.0**exponent
    in_units = Problem(train.X / unit, train.y, train.task)
    predicted = knn(in_units, test.X / unit, {"none": SCALERS["none"]})["none"]

    metric = "mcc" if train.has_classes else "r2"
    return metrics(test.y, predicted, train.has_classes)[metric]
