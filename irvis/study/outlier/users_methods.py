"""Scores from a user's method: a function, a scikit-learn or PyOD detector, or a pipeline."""

from time import perf_counter

import numpy as np
import pandas as pd

from irvis.study.comparison.candidates import Method
from irvis.study.comparison.inputs import check_rows_pair_up
from irvis.study.comparison.seeded import Outcome
from irvis.study.outlier.methods import check_no_score_is_missing
from irvis.study.outlier.missingness import as_floats
from irvis.study.outlier.trials import Trial

NOT_DETECTORS = ("classifier", "regressor", "clusterer")  # among scikit-learn's estimator types
SHUFFLE_STREAM = 1  # joins the trial's seed, so that the shuffle differs from a method's own draws

IMPUTER_ADVICE = """\
It cannot take a table with gaps, or perhaps a row that is all gaps.
Cells are removed at the rate `missing_rate`, and a data set may have gaps of its own.
Put an imputer before the method:

    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline

    make_pipeline(SimpleImputer(strategy="median"), detector)  # for a detector
    lambda X: function(SimpleImputer(strategy="median").fit_transform(X))  # for a function"""


def evaluate(method: Method, trial: Trial) -> Outcome:
    """Return the method's n "scores", in the trial's order of rows, and the "seconds" it took.

    The method gets the rows shuffled, since a file may be sorted by class. If it fails, its
    exception gains advice on the likely cause.
    """
    order = np.random.default_rng([trial.seed, SHUFFLE_STREAM]).permutation(len(trial.values))
    shuffled = trial.to_frame().iloc[order].reset_index(drop=True)
    start = perf_counter()
    try:
        scores = _scores(method, shuffled)
    except Exception as error:
        _add_advice(error, method, shuffled)
        raise
    seconds = perf_counter() - start
    return {"scores": scores[order.argsort()], "seconds": seconds}


def check_kind(name: str, method: Method) -> None:
    """Refuse what is neither a function nor a detector, before anything runs."""
    last_step = _last_step(method)
    if hasattr(method, "fit"):
        is_usable = _estimator_type(last_step) not in NOT_DETECTORS
    else:
        is_usable = callable(method)
    if not is_usable:
        raise TypeError(
            f"Method {name!r} must be a function from a table to scores, a scikit-learn or PyOD "
            f"outlier detector, or a pipeline that ends in one; not {type(last_step).__name__}."
        )


def _scores(method: Method, X: pd.DataFrame) -> np.ndarray:
    """Return the method's score for each row of X, checked. The method gets a copy of X."""
    returned = _fit_and_score(method, X) if hasattr(method, "fit") else method(X.copy())
    check_rows_pair_up(returned, X, "scores")
    scores = as_floats(returned).squeeze()
    if scores.ndim != 1:
        raise ValueError(f"it gave scores of shape {scores.shape}, not one for each row.")
    check_no_score_is_missing(scores)
    return scores


def _fit_and_score(detector: Method, X: pd.DataFrame) -> np.ndarray:
    """Fit the detector, and return the scores of its training rows, higher meaning stranger.

    Libraries disagree on the sign of a score, so only those whose sign is documented are read.
    """
    detector.fit(X.copy())
    last_step = _last_step(detector)
    if hasattr(last_step, "decision_scores_"):  # PyOD
        return last_step.decision_scores_
    if hasattr(last_step, "negative_outlier_factor_"):  # LOF, where no row is its own neighbour
        return -last_step.negative_outlier_factor_

    is_scikit_learns = last_step.__module__.startswith("sklearn.")
    follows_scikit_learn = is_scikit_learns or _estimator_type(last_step) == "outlier_detector"
    if follows_scikit_learn and hasattr(detector, "score_samples"):
        return -detector.score_samples(X)
    raise TypeError(
        "it is no outlier detector whose scores have a known sign. Let its fit set "
        "decision_scores_, higher meaning stranger, or pass a function that returns such scores: "
        "lambda X: Mine().fit(X).decision_function(X), with a minus if that falls with strangeness."
    )


def _add_advice(error: Exception, method: Method, X: pd.DataFrame) -> None:
    """Add a note to a method's exception if text or missing values in X may have caused it."""
    text_columns = ", ".join(map(str, X.select_dtypes(exclude=["number", bool]).columns))
    if text_columns:
        error.add_note(f"If it needs numbers, encode the columns of text: {text_columns}.")
    if X.isna().any(axis=None) and _works_when_filled(method, X):
        error.add_note(IMPUTER_ADVICE)


def _works_when_filled(method: Method, X: pd.DataFrame) -> bool:
    """Return whether the method can score X once its missing values are filled in."""
    try:
        _scores(method, X.ffill().bfill().fillna(0))
    except Exception:
        return False
    return True


def _estimator_type(step: Method) -> str | None:
    """Return what scikit-learn calls this kind of estimator, if it knows."""
    return step.__sklearn_tags__().estimator_type if hasattr(step, "__sklearn_tags__") else None


def _last_step(method: Method) -> Method:
    """Return the last step of a pipeline, however nested, or else the method itself."""
    while hasattr(method, "named_steps"):
        method = method[-1]
    return method
