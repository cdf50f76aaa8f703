"""Scalers compared inside repeated cross-validation, and tested across data sets."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from irvis.study import criteria, runner
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import Problem, fitted, knn
from irvis.study.scaling.scalers import Scalers

LARGE = 5000  # rows above which a set is cross-validated once


def one_fold(train: Problem, test: Problem, scalers: Scalers) -> dict[str, float]:
    """KNN's MCC or R² under each scaler."""
    metric = "mcc" if train.has_classes else "r2"
    return {
        name: metrics(test.y, predicted, train.has_classes)[metric]
        for name, predicted in knn(train, test.X, fitted(scalers, train)).items()
    }


def cross_validate(
    problems: dict[str, Problem],
    scalers: Scalers,
    folds: int,
    repeats: int,
    seed: int,
    most_rows: int | None = None,
) -> pd.DataFrame:
    """A score for each data set, fold and scaler. The scalers share their folds."""
    jobs = {}
    for name, problem in problems.items():
        # Shuffled, so that a file's order breaks no tie between neighbours.
        order = np.random.default_rng(seed).permutation(len(problem.y))[:most_rows]
        mixed, rounds = problem.rows(order), 1 if len(order) > LARGE else repeats
        kind = RepeatedStratifiedKFold if problem.has_classes else RepeatedKFold
        splitter = kind(n_splits=folds, n_repeats=rounds, random_state=seed)
        # MCC does not need every class in every fold, as the splitter warns.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            for fold, (train, test) in enumerate(splitter.split(mixed.X, mixed.y)):
                jobs[name, fold] = mixed.rows(train), mixed.rows(test), scalers
    done = runner.run(one_fold, jobs)
    records = [(*job, *score) for job in done for score in done[job].items()]
    return pd.DataFrame(records, columns=["data set", "fold", "scaling", "score"])


def contrasts(gains: pd.DataFrame) -> pd.DataFrame:
    """For each column of gains, with a row per data set: the mean, its interval, and the tally."""
    rows = [
        (gain.mean(), *criteria.interval(gain), sum(gain > 1e-10), sum(gain < -1e-10))
        for _, gain in gains.items()
    ]
    columns = ["mean gain", "from", "to", "wins", "losses"]
    return pd.DataFrame(rows, gains.columns.rename("comparison"), columns)
