"""Runs that repeat from a seed, and whose failures are recorded rather than raised."""

import random
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from irvis.study import parallel
from irvis.study.comparison.candidates import Candidate, Method

#: What a run adds to its row of the results: its measurements by name, or else its "error".
Outcome = dict[str, Any]

SEED_LIMIT = 2**31  # a method's seed is below this, so that it fits any library's 32-bit integer


@dataclass(frozen=True, eq=False)
class Job:
    """One run of a candidate on a data set. `evaluate(method)` does the work."""

    candidate: Candidate
    dataset: str
    seed: int
    evaluate: Callable[[Method], Outcome]


def run(jobs: Mapping[Hashable, Job], progress_label: str) -> dict[Hashable, Outcome]:
    """Return each job's outcome under the job's key. An empty label shows no progress bar.

    If all jobs fail there is nothing to keep, so the first one's error is raised.
    """
    arguments = {key: (job,) for key, job in jobs.items()}
    outcomes = parallel.run(partial(attempt, _run_job), arguments, progress_label)
    if not jobs or any("error" not in outcome for outcome in outcomes.values()):
        return outcomes

    key, job = next(iter(jobs.items()))
    failure = ValueError(
        f"{job.candidate.name!r} failed on {job.dataset}, which it got as a pandas DataFrame: "
        f"{outcomes[key]['error']}"
    )
    try:
        _run_job(job)  # once more, since the outcome holds no traceback
    except Exception as cause:
        raise failure from cause
    raise failure


def attempt(function: Callable[..., Outcome], *arguments: object) -> Outcome:
    """Return what the function returns or, if it raises an exception, its text as "error".

    >>> attempt(lambda x: {"score": 1 / x}, 0)
    {'error': 'ZeroDivisionError: division by zero'}
    """
    try:
        return function(*arguments)
    except Exception as error:
        return {"error": "".join(traceback.format_exception_only(error)).strip()}


def without_error_texts(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the runs fit to be published: of each `error`, only the exception's name remains.

    Its text comes from other people's code, and may quote a password, a path or private data.
    """
    if "error" not in runs:
        return runs
    errors = runs["error"].fillna("").astype(str)
    exception_names = errors.str.extract(r"^([\w.]+)(?::|$)", expand=False)
    descriptions = "the run failed with " + exception_names.fillna("an error")
    return runs.assign(error=descriptions.where(errors != "", ""))


def _run_job(job: Job) -> Outcome:
    """Evaluate the job's method under its seed. An estimator is copied, and so left untouched."""
    method = job.candidate.method
    with _global_generators_seeded(job.seed):
        if hasattr(method, "fit"):
            method = _unfitted_copy(method)
            _fill_random_states(method, seeds=count(job.seed))
        return job.evaluate(method)


@contextmanager
def _global_generators_seeded(seed: int) -> Iterator[None]:
    """Seed `numpy.random` and `random` inside the block, and restore their states after it."""
    numpy_state = np.random.get_state()
    python_state = random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _unfitted_copy(estimator: Method) -> Method:
    """Return a copy of the estimator that remembers no earlier fit.

    scikit-learn's clone forgets a fit, but also any setting that was passed through `**kwargs`.
    So only a fitted estimator is cloned, and any other is copied as it is.
    """
    from sklearn import clone  # slow to import

    blank = clone(estimator, safe=False)
    # `check_is_fitted` would not do: it is also true of an estimator that is stateless, or whose
    # constructor sets such an attribute. Only those that a blank one lacks come from a fit.
    is_fitted = not _fitted_attributes(estimator) <= _fitted_attributes(blank)
    return blank if is_fitted else deepcopy(estimator)


def _fitted_attributes(estimator: Method) -> set[str]:
    """Return the attributes of an estimator or a pipeline's steps that end in an underscore.

    That ending is scikit-learn's mark for what `fit` has learnt.
    """
    if hasattr(estimator, "named_steps"):
        return set().union(*map(_fitted_attributes, estimator.named_steps.values()))
    return {name for name in getattr(estimator, "__dict__", {}) if name.endswith("_")}


def _fill_random_states(part: Method, seeds: Iterator[int]) -> None:
    """Give the next seed to each `random_state` that is None, in an estimator and all within it.

    `part` is the estimator or, in the recursion, any of its parameters. An ensemble's members get
    different seeds, or they would all be alike.
    """
    if hasattr(part, "random_state") and part.random_state is None:
        part.random_state = next(seeds)

    if hasattr(type(part), "get_params"):
        for parameter in part.get_params(deep=False).values():
            _fill_random_states(parameter, seeds)
    elif isinstance(part, list | tuple):
        for member in part:
            _fill_random_states(member, seeds)
