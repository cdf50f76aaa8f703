"""Scalers compared inside repeated cross-validation, and tested across data sets."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from irvis.study import criteria, datasets, runner
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.models import Array, Problem, fit_scalers, knn_each

LARGE = 5000  # rows above which a set is cross-validated once


def fresh_problems() -> dict[str, Problem]:
    """Eight sets that the DTization paper does not use, all at hand without a download."""
    shipped = {
        "Iris": (load_iris(), "classification"),
        "Digits": (load_digits(), "classification"),
        "Breast cancer": (load_breast_cancer(), "classification"),
        "Diabetes": (load_diabetes(scaled=False), "regression"),
    }
    found = {name: Problem.of(d.data, d.target, task) for name, (d, task) in shipped.items()}
    # Whole files, not the cuts of the outlier paper: the target, and columns to leave out.
    for name, task, target, unused in [
        ("glass", "classification", "type", ["id"]),
        ("airfoil", "regression", "level", []),
        ("winequality-red", "regression", "quality", []),
        ("computer-hardware", "regression", "PRP", ["vendor", "model", "ERP"]),
    ]:
        raw = datasets.load(name).raw
        X = raw.drop(columns=[target, *unused])
        found[datasets.REGISTRY[name].title] = Problem.of(X, raw[target], task)
    return dict(sorted(found.items(), key=lambda item: item[1].task))


def shuffled(problem: Problem, seed: int, most: int | None = None) -> Problem:
    """The rows, or `most` of them, in random order, so that a file's order breaks no tie."""
    return problem.rows(np.random.default_rng(seed).permutation(len(problem.y))[:most])


def folds_of(problem: Problem, folds: int, repeats: int, seed: int) -> list[tuple[Array, Array]]:
    kind = RepeatedStratifiedKFold if problem.has_classes else RepeatedKFold
    repeats = 1 if len(problem.y) > LARGE else repeats
    with warnings.catch_warnings():
        # MCC does not need every class in every fold.
        warnings.filterwarnings("ignore", "The least populated class")
        return list(kind(n_splits=folds, n_repeats=repeats, random_state=seed).split(*problem[:2]))


def one_fold(train: Problem, test: Problem, scalers: Sequence[str], trees: int) -> list[float]:
    """KNN's MCC or R² under each scaler."""
    metric = "mcc" if train.has_classes else "r2"
    predictions = knn_each(train, test.X, fit_scalers(scalers, train, trees).values())
    return [metrics(test.y, predicted, train.has_classes)[metric] for predicted in predictions]


def cross_validate(
    problems: Mapping[str, Problem],
    scalers: Sequence[str],
    *,
    folds: int,
    repeats: int,
    trees: int,
    seed: int,
    most_rows: int | None = None,
) -> pd.DataFrame:
    """A score for each data set and fold (rows) and scaler (columns), on shared folds."""
    mixed = {name: shuffled(problem, seed, most_rows) for name, problem in problems.items()}
    jobs = {
        (name, i): (problem.rows(train), problem.rows(test), scalers, trees)
        for name, problem in mixed.items()
        for i, (train, test) in enumerate(folds_of(problem, folds, repeats, seed))
    }
    scores = runner.run(one_fold, list(jobs.values()), prefer="threads")
    index = pd.MultiIndex.from_tuples(jobs, names=["data set", "fold"])
    return pd.DataFrame(scores, index, list(scalers))


def means(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.groupby("data set", sort=False).mean()


def mean_ranks(scores: pd.DataFrame) -> pd.Series:
    return means(scores).round(10).rank(axis=1, ascending=False).mean()


def summary(scores: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """Each scaler's mean and fold-to-fold sd on each set in `order`, and its mean rank."""
    sets = scores.rename_axis(columns="scaling").groupby("data set")
    both = {"mean": sets.mean(), "sd": sets.std()}
    table = pd.DataFrame(
        {name: each.reindex(order).T.stack(future_stack=True) for name, each in both.items()}
    )
    return table.join(mean_ranks(scores).rename("mean rank"), on="scaling")


def contrasts(gains: pd.DataFrame) -> pd.DataFrame:
    """For each column of gains, with a row per data set: the mean, its interval, and the tally."""
    ends = [criteria.interval(gains[name].to_numpy()) for name in gains]
    table = pd.DataFrame(ends, gains.columns, ["from", "to"]).rename_axis("comparison")
    table.insert(0, "mean gain", gains.mean())
    return table.assign(wins=(gains.round(10) > 0).sum(), losses=(gains.round(10) < 0).sum())
