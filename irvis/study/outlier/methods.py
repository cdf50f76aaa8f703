"""The paper's eight methods, and anyone else's, as scores: one per row, higher meaning stranger."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from irvis.factor.exact import factors
from irvis.study.outlier import baselines, originals
from irvis.study.outlier.trials import Trial

IMPUTER = """\
Cells are removed at the rate `missing_rate`, and a data set may have gaps of its own.
Put an imputer before the method:

    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline

    make_pipeline(SimpleImputer(strategy="median"), detector)  # for a detector
    lambda X: function(SimpleImputer(strategy="median").fit_transform(X))  # for a function"""


class Builtin:
    """One of the paper's methods: a function of an n × m array with gaps, and its settings."""

    def __init__(self, function: Callable[..., np.ndarray], **settings: Any) -> None:
        self.function, self.settings = function, settings
        self.takes = [*inspect.signature(function).parameters]

    def given(self, **offered: Any) -> dict[str, Any]:
        """Its settings, with those of the offered ones that it takes."""
        return {name: offered[name] for name in offered if name in self.takes} | self.settings

    def scores(self, X: np.ndarray, codes: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
        """Its scores on the columns that hold a value. `codes` marks those of coded text."""
        seen = ~np.isnan(X).all(axis=0)
        # No method depends on the unit. Dividing by 16 is exact, and lets no range overflow.
        return self.function(X[:, seen] / 16, **self.given(codes=codes[seen]) | settings)


def factor(X: np.ndarray, lam: float) -> np.ndarray:
    """`irvis.outlier_factor` for an array that needs no checking."""
    return factors(X.T, lam)


NAMES = ["CBLOF", "DB", "KNN", "SEQ", "NOOF", "IE", "FRGOD"]
IDENTIFIED = ["DB", "KNN", "SEQ", "NOOF"]  # these give the printed digits; see notebook 4
REPRODUCED = [*IDENTIFIED, "IE"]  # so does IE, but its last term was fitted to them
EIGHT = {"OF": Builtin(factor)} | {n: Builtin(getattr(baselines, n.lower())) for n in NAMES}
ORIGINALS = {f"{n} (original)": Builtin(getattr(originals, n.lower())) for n in NAMES}
BUILTIN = EIGHT | ORIGINALS


def check(name: str, method: Any) -> None:
    """Refuse what is neither a function nor a detector, before anything runs."""
    if isinstance(method, type):
        raise TypeError(f"Method {name!r} is a class; pass an instance: {method.__name__}().")
    last = _last_step(method)
    kind = last.__sklearn_tags__().estimator_type if hasattr(last, "__sklearn_tags__") else None
    detects = kind not in ("classifier", "regressor", "clusterer")
    if not (detects if hasattr(method, "fit") else callable(method) or type(method) is Builtin):
        raise TypeError(
            f"Method {name!r} must be a function from a table to scores, a scikit-learn or PyOD "
            f"outlier detector, or a pipeline that ends in one; not {type(last).__name__}."
        )


def foreign_scores(method: Any, trial: Trial, place: str) -> np.ndarray:
    """The scores of a user's method. `place` names it and the data set, for errors."""
    X = trial.shown()
    try:
        return _scores(method, X.copy(), trial.seed)
    except Exception as error:
        cause = f"failed: {type(error).__name__}: {error}"
        if text := ", ".join(map(str, X.select_dtypes(exclude=["number", bool]))):
            cause += f"\nIf it needs numbers, encode the columns of text: {text}."
        if X.isna().any(axis=None):
            with suppress(Exception):  # does it work without them?
                _scores(method, X.ffill().bfill().fillna(0), trial.seed)
                cause = f"cannot take a table with gaps. {IMPUTER}"
        raise ValueError(f"{place} {cause}") from error


def _scores(method: Any, X: pd.DataFrame, seed: int) -> np.ndarray:
    rows = X.index
    given = _fitted_scores(method, X, seed) if hasattr(method, "fit") else method(X)
    if isinstance(given, pd.Series) and given.index.sort_values().equals(rows):
        given = given.sort_index()
    scores: np.ndarray = np.ma.filled(np.ma.asarray(given, dtype=float), np.nan).squeeze()
    if scores.shape != rows.shape:
        raise ValueError(f"it gave scores of shape {scores.shape} for {len(rows)} rows")
    if np.isnan(scores).any():
        raise ValueError(f"it gave no score (NaN) for {np.isnan(scores).sum()} rows")
    return np.array(scores)


def _fitted_scores(method: Any, X: pd.DataFrame, seed: int) -> Any:
    """Fit a fresh copy, and read the training rows' scores with the paper's sign."""
    from sklearn.base import clone

    detector = clone(method, safe=False)
    for name, value in getattr(detector, "get_params", dict)().items():
        if name.endswith("random_state") and value is None:
            detector.set_params(**{name: seed})
    detector.fit(X)
    last = _last_step(detector)
    if hasattr(last, "decision_scores_"):  # PyOD
        return last.decision_scores_
    if hasattr(last, "negative_outlier_factor_"):  # LOF, where no row may be its own neighbour
        return -last.negative_outlier_factor_
    usualness = "score_samples" if hasattr(detector, "score_samples") else "decision_function"
    if not hasattr(detector, usualness):
        raise TypeError("it is no outlier detector: it has no decision_scores_ or score_samples")
    return -getattr(detector, usualness)(X)


def _last_step(method: Any) -> Any:
    return _last_step(method[-1]) if hasattr(method, "named_steps") else method
