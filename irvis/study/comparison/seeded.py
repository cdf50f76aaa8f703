"""Runs that repeat from a seed, and whose failures are recorded instead of raised."""

import random
import traceback
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from irvis.study import parallel


def attempt(function: Callable, *job: Any) -> dict:
    """What the function returns, or its `error`."""
    try:
        return function(*job)
    except Exception as error:
        return {"error": "".join(traceback.format_exception_only(error)).strip()}


def without_error_texts(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs fit to be published: of each `error`, only the name of the exception remains.

    Its text comes from other people's code, and may quote a password, a path or private data.
    """
    if "error" not in runs:
        return runs
    kind = runs["error"].astype(str).str.extract(r"^([\w.]+)(?::|$)", expand=False)
    described = "the run failed with " + kind.fillna("an error")
    return runs.assign(error=described.where(runs["error"].fillna("") != "", ""))


def run(function: Callable, jobs: Mapping, label: str) -> dict:
    """`function(method, *rest)` for each job (method, seed, *rest), under (name, data set, …).

    If all fail there is nothing to keep, and the first one's error is raised.
    """
    done = parallel.run(partial(attempt, _seeded, function), jobs, label)
    if done and all("error" in outcome for outcome in done.values()):
        first = next(iter(jobs))
        name, dataset = first[:2]
        failure = ValueError(
            f"{name!r} failed on {dataset}, which it got as a pandas DataFrame: "
            f"{done[first]['error']}"
        )
        try:
            _seeded(function, *jobs[first])  # once more, for the traceback
        except Exception as cause:
            raise failure from cause
        raise failure
    return done


def _seeded(function: Callable, method: Any, seed: int, *rest: Any) -> dict:
    """Call it on a fresh copy of the method, with the global generators seeded meanwhile."""
    numpys, pythons = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        if hasattr(method, "fit"):
            _set_seeds(method := _unfitted(method), count(seed))
        return function(method, *rest)
    finally:
        np.random.set_state(numpys)
        random.setstate(pythons)


def _unfitted(method: Any) -> Any:
    """A copy or, if it has been fitted, a clone. That alone would lose settings in `**kwargs`."""
    from sklearn import clone  # slow to import

    fresh = clone(method, safe=False)
    learnt = any(name.endswith("_") for name in {*dir(method)} - {*dir(fresh)})
    return fresh if learnt else deepcopy(method)


def _set_seeds(part: Any, seeds: Iterator) -> None:
    """Give each unset `random_state` a seed of its own, in members of any depth."""
    if getattr(part, "random_state", 0) is None:
        part.random_state = next(seeds)
    if hasattr(type(part), "get_params"):
        part = [*part.get_params(deep=False).values()]
    if isinstance(part, list | tuple):
        for member in part:
            _set_seeds(member, seeds)
