"""`irvis.compare_scalers`: scalers before KNN, inside repeated cross-validation."""

import warnings
from collections.abc import Iterable, Mapping
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.utils import assert_all_finite

from irvis.dtization.target import read_target
from irvis.encoding import learn
from irvis.study.comparison import entries, seeded
from irvis.study.parameters import checked
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import K, Problem, knn, told
from irvis.study.scaling.results import ScalerComparison
from irvis.study.scaling.scalers import ORDINARY, SCALERS, Array

LEVELS = ["method", "dataset", "fold", "task", "candidate"]
USUAL = ["none", *ORDINARY, "DTization"]
LARGE = 5000  # rows above which a set is cross-validated once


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
    """Score KNN (k = 3) after your scalers and the DTization paper's, all on the same folds.

    The score is MCC for classes and R² for a quantity. A scaler learns from training rows alone.

    Parameters
    ----------
    scalers : {name: transformer}
        Of a list of such candidates, each data set gets the one that does best on the others.
    datasets : names, {name: (X, y)} or {name: (X, y, task)}, or a list of these
        By default the paper's ten. The task is "classification" or "regression".
    folds, repeats, seed : int
        The cross-validation. A set of more than 5,000 rows gets one round.
    beside : names, or {name: settings}
        By default "none", "min-max", "standard", "log", "robust" and "DTization".
    errors : "warn" or "raise"
        What a failed run does: give a warning and NaN, or stop the call with a ValueError.
    progress : bool
        Show a progress bar.
    """
    folds, repeats, seed = map(checked, ["folds", "repeats", "seed"], [folds, repeats, seed])
    errors = checked("errors", errors)
    own = scalers or {}
    field = entries.methods(own, USUAL if beside is None else beside, SCALERS, _check)
    jobs = {}
    for name, data in entries.sets(datasets, "dtization", _problem, field, most=3).items():
        problem, columns = (
            _problem(data.X, data.y, data.entry.task) if hasattr(data, "entry") else data
        )
        if (n := len(problem.y)) < K * folds:
            raise ValueError(f"Data set {name!r} has {n} rows; {folds} folds need {K * folds}.")
        if problem.has_classes and np.bincount(problem.y).max() < folds:
            raise ValueError(
                f"Data set {name!r} has no class with {folds} rows, one for each fold. "
                'If y is a quantity, pass (X, y, "regression").'
            )
        # Shuffled, so that a file's order breaks no tie between neighbours, and tells no label.
        mixed = problem.rows((rng := np.random.default_rng(seed)).permutation(n))
        kind = RepeatedStratifiedKFold if problem.has_classes else RepeatedKFold
        splitter = kind(n_splits=folds, n_repeats=1 if n > LARGE else repeats, random_state=seed)
        # MCC does not need every class in every fold, as the splitter warns.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            for fold, rows in enumerate(splitter.split(mixed.X, mixed.y)):
                drawn = int(rng.integers(2**31))
                for (title, candidate), scaler in field.items():
                    job = title, name, fold, problem.task, candidate
                    jobs[job] = scaler, drawn, mixed, columns, *rows
    # Users' scalers go first, so that if all of them fail, the rest need not run.
    done: dict = {}
    for mine in True, False:
        part = {job: jobs[job] for job in jobs if (job[0] in own) == mine}
        done |= seeded.run(one_fold, part, "Folds" * progress)
    runs = [dict(zip(LEVELS, job, strict=True)) | done[job] for job in jobs]
    return ScalerComparison.of(runs, own, errors, folds=folds, repeats=repeats, seed=seed)


def one_fold(scaler: Any, problem: Problem, columns: Any, *rows: Array) -> dict:
    """KNN's score on the test rows, and the seconds that scaling took, as in a pipeline."""
    train, test = map(problem.rows, rows)
    X, new = (pd.DataFrame(part.X, columns=columns) for part in (train, test))
    start, y = perf_counter(), train.y.copy()
    if hasattr(told(scaler, train), "fit_transform"):
        scaled = scaler.fit_transform(X, y)
    else:
        scaled = scaler.fit(X, y).transform(X)
    scaled_new, seconds = scaler.transform(new), perf_counter() - start
    X, new = _dense(scaled, X), _dense(scaled_new, new)
    unit = 2.0 ** np.frexp(abs(X).max())[1]  # exact, and keeps the squares within float32
    predicted = knn(train._replace(X=X / unit), new / unit, {"none": SCALERS["none"]})["none"]
    if not (train.has_classes or np.ptp(test.y)):
        raise ValueError("y is constant in a test fold, so R² is undefined. Use fewer folds.")
    *_, score = metrics(test.y, predicted, train.has_classes).values()  # the last is MCC or R²
    return {"score": score, "seconds": seconds}


def _dense(scaled: Any, given: Any) -> Array:
    rows = entries.in_rows(scaled.toarray() if issparse(scaled) else scaled, given, "scaled rows")
    assert_all_finite(values := np.array(rows, float))
    return values


def _check(name: str, scaler: Any) -> None:
    if not hasattr(scaler, "transform"):
        raise TypeError(
            f"{name!r} must be a scikit-learn transformer, with fit and transform. "
            "Wrap a function in FunctionTransformer."
        )


def _problem(X: Any, y: Any, task: str = "auto") -> tuple:
    """A table, checked, and the names of its columns."""
    frame, y = entries.labelled(X, y)
    learn(frame, numbers_only=True)  # which refuses text
    for name in frame.columns[frame.isna().any()]:
        raise ValueError(f"column {name!r} has gaps, which KNN cannot take. Drop or fill them.")
    return Problem.of(frame, y, read_target(y, checked("task", task))[0]), frame.columns
