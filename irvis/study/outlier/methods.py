"""The paper's eight methods, and anyone else's, as scores: one per row, higher meaning stranger."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any, Self

import numpy as np
import pandas as pd

from irvis.factor.fast import factors
from irvis.study.comparison.entries import in_rows
from irvis.study.outlier import baselines, originals
from irvis.study.outlier.trials import Trial, as_floats

IMPUTER = """\
It cannot take a table with gaps, or perhaps a row that is all gaps.
Cells are removed at the rate `missing_rate`, and a data set may have gaps of its own.
Put an imputer before the method:

    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline

    make_pipeline(SimpleImputer(strategy="median"), detector)  # for a detector
    lambda X: function(SimpleImputer(strategy="median").fit_transform(X))  # for a function"""


class Builtin:
    """One of the paper's methods: a function of an n × m array with gaps, and its settings."""

    settings: dict = {}

    def __init__(self, function: Callable[..., np.ndarray]) -> None:
        self.function, self.takes = function, [*inspect.signature(function).parameters]

    def set_params(self, **settings: Any) -> Self:
        for name in settings.keys() - (known := self.takes[1:]):
            raise ValueError(f"There is no setting {name!r} in the method that takes {known}.")
        self.settings = settings
        return self

    def given(self, **offered: Any) -> dict:
        """Its settings, with those of the offered ones that it takes."""
        return {name: offered[name] for name in offered if name in self.takes} | self.settings

    def run(self, X: np.ndarray, codes: np.ndarray, settings: dict) -> dict:
        """Its `scores` on the columns that hold a value, and `seconds`. `codes` marks text."""
        seen, start = ~np.isnan(X).all(axis=0), perf_counter()
        # No method depends on the unit. Dividing by 16 is exact, and lets no range overflow.
        scores = self.function(X[:, seen] / 16, **self.given(codes=codes[seen]) | settings)
        _refuse_missing_scores(scores)
        return {"scores": scores, "seconds": perf_counter() - start}


def factor(X: np.ndarray, lam: float = baselines.RADIUS) -> np.ndarray:
    """`irvis.outlier_factor` for an array that needs no checking."""
    return factors(X.T, lam)


NAMES = ["CBLOF", "DB", "KNN", "SEQ", "NOOF", "IE", "FRGOD"]
RECOVERED_EXACTLY = ["DB", "KNN", "SEQ", "NOOF"]  # these give the printed digits; see notebook 4
REPRODUCED = [*RECOVERED_EXACTLY, "IE"]  # so does IE, but its last term was fitted to them
PAPERS_METHODS = {"OF": Builtin(factor)} | {
    n: Builtin(getattr(baselines, n.lower())) for n in NAMES
}
ORIGINALS = {f"{n} (original)": Builtin(getattr(originals, n.lower())) for n in NAMES}
BUILTIN = PAPERS_METHODS | ORIGINALS


def check(name: str, method: Any) -> None:
    """Refuse what is neither a function nor a detector, before anything runs."""
    detects = _kind(last := _last_step(method)) not in ("classifier", "regressor", "clusterer")
    if not (detects if hasattr(method, "fit") else callable(method)):
        raise TypeError(
            f"Method {name!r} must be a function from a table to scores, a scikit-learn or PyOD "
            f"outlier detector, or a pipeline that ends in one; not {type(last).__name__}."
        )


def foreign_scores(method: Any, trial: Trial) -> dict:
    """The scores of a user's method. It gets the rows shuffled, as files may be sorted by class."""
    order = np.random.default_rng([trial.seed, 1]).permutation(len(trial.truth))
    X = trial.frame.mask(np.isnan(trial.values)).iloc[order].reset_index(drop=True)
    try:
        start = perf_counter()
        return {"scores": _scores(method, X)[order.argsort()], "seconds": perf_counter() - start}
    except Exception as error:
        if text := ", ".join(map(str, X.select_dtypes(exclude=["number", bool]))):
            error.add_note(f"If it needs numbers, encode the columns of text: {text}.")
        if X.isna().any(axis=None):
            with suppress(Exception):  # does it work without them?
                _scores(method, X.ffill().bfill().fillna(0))
                error.add_note(IMPUTER)
        raise


def _scores(method: Any, X: pd.DataFrame) -> np.ndarray:
    given = _fitted_scores(method, X) if hasattr(method, "fit") else method(X.copy())
    scores = as_floats(in_rows(given, X, "scores")).squeeze()
    if scores.ndim != 1:
        raise ValueError(f"it gave scores of shape {scores.shape}, not one for each row.")
    _refuse_missing_scores(scores)
    return scores


def _refuse_missing_scores(scores: np.ndarray) -> None:
    if np.isnan(scores).any():
        raise ValueError(f"it gave no score (NaN) for {np.isnan(scores).sum()} rows.")


def _fitted_scores(detector: Any, X: pd.DataFrame) -> Any:
    """The training rows' scores, from those sources alone whose sign is a library's promise."""
    detector.fit(X.copy())
    last = _last_step(detector)
    if hasattr(last, "decision_scores_"):  # PyOD
        return last.decision_scores_
    if hasattr(last, "negative_outlier_factor_"):  # LOF, where no row may be its own neighbour
        return -last.negative_outlier_factor_
    known = _kind(last) == "outlier_detector" or last.__module__.startswith("sklearn.")
    if known and hasattr(detector, "score_samples"):
        return -detector.score_samples(X)
    raise TypeError(
        "it is no outlier detector whose scores have a known sign. Let its fit set "
        "decision_scores_, higher meaning stranger, or pass a function that returns such scores: "
        "lambda X: Mine().fit(X).decision_function(X), with a minus if that falls with strangeness."
    )


def _kind(step: Any) -> str | None:
    return step.__sklearn_tags__().estimator_type if hasattr(step, "__sklearn_tags__") else None


def _last_step(method: Any) -> Any:
    return _last_step(method[-1]) if hasattr(method, "named_steps") else method
