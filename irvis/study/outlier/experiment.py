"""`irvis.compare`: the outlier paper's experiment, with any methods on any data sets."""

import itertools
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from irvis.study import datasets as registry
from irvis.study import runner
from irvis.study.download import Unavailable
from irvis.study.outlier import trials
from irvis.study.outlier.methods import (
    ORIGINALS,
    Builtin,
    builtin_scores,
    check,
    foreign_scores,
    of_the_paper,
)
from irvis.study.outlier.results import LABEL_FREE, LEVELS, WITH_LABEL, Comparison

COMMON_RATE = 0.02  # the share of cells that most of the paper's tables lost; see notebook 2
MOST_ROWS = 5000  # for the paper's baselines, some of which compare all pairs of rows
LEAST_SHAPE = (6, 3)  # the original KNN needs five other rows, and equation 18 three columns


def compare(
    methods: Mapping[str, Any] | None = None,
    datasets: str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]] | None = None,
    *,
    lam: float | Iterable[float] = 0.18,
    missing_rate: float | Iterable[float] | None = None,
    repeats: int = 10,
    seed: int = 0,
    beside: Iterable[str] | None = None,
    with_label: bool = False,
    gaps: trials.Gaps | None = None,
    progress: bool = True,
) -> Comparison:
    """Score data sets with your methods beside the paper's, all on the same rows and gaps.

    Parameters
    ----------
    methods : {name: method}
        A function from a DataFrame to scores (higher is stranger), a scikit-learn or PyOD
        detector, or a pipeline that ends in one.
    datasets : names, {name: (X, is_outlier)}, or a list of both
        By default the paper's twelve.
    lam, missing_rate : a number or a list
        OF's tolerance λ, and the share β of cells that are made missing. By default β is our
        estimate for each of the paper's sets, and 0.02 for yours or with `gaps`.
    repeats, seed : int
        How many times the gaps are drawn, and from which seed.
    beside : names
        Which of the paper's methods to run too. By default all eight. A name such as
        "KNN (original)" is a baseline as its own authors define it.
    with_label : bool
        Leave the decision column among the attributes, which gives the answer away.
    gaps : function (values, rate, rng) -> values
        Your own way to remove cells, applied to every set.
    progress : bool
        Show a progress bar.
    """
    lams = _shares("lam", lam, 1)
    given = [] if missing_rate is None else _shares("missing_rate", missing_rate, 0.9)
    for name, value, least in (("repeats", repeats, 1), ("seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
    chosen, sets = _methods(methods or {}, beside), _sets(datasets)
    _check_shapes(sets, chosen)
    rates = {
        name: given
        or [COMMON_RATE if gaps or isinstance(data, trials.Trial) else data.entry.missing_rate]
        for name, data in sets.items()
    }

    drawn = {
        (name, rate, repeat): trial
        for (name, data), repeat in itertools.product(sets.items(), range(repeats))
        for rate, trial in zip(
            rates[name],
            trials.draw(name, data, rates[name], seed, repeat, with_label, gaps),
            strict=True,
        )
    }
    foreign, builtin = {}, {}
    for ((name, rate, repeat), trial), (title, method) in itertools.product(
        drawn.items(), chosen.items()
    ):
        if isinstance(method, Builtin):
            for each in lams:
                job = method.function, trial.values, trial.codes
                settings = method.given(lam=each, seed=trial.seed)
                builtin[name, title, each, rate, repeat] = *job, settings
        else:
            place = f"Method {title!r}, on data set {name!r},"
            foreign[name, title, rate, repeat] = method, trial, place

    # Users' methods go first, so that a fault shows at once. They may not be safe in threads, so
    # they run one at a time unless joblib is configured otherwise.
    found = runner.spread(_foreign, [*foreign.values()], "processes", 1, "Your methods" * progress)
    scores: dict[tuple, np.ndarray] = dict(zip(foreign, found, strict=True))
    label = "The paper's methods" * progress
    kept = runner.run(builtin_scores, [*builtin.values()], prefer="threads", label=label)
    scores |= zip(builtin, kept, strict=True)

    rows = []
    for name in sets:
        for key in itertools.product([name], chosen, lams, rates[name], range(repeats)):
            _, title, _, rate, repeat = key
            own = scores[key] if key in builtin else scores[name, title, rate, repeat]
            rows.append((*key, own, drawn[name, rate, repeat].truth))
    rankings = pd.DataFrame(rows, columns=[*LEVELS, "scores", "truth"])
    reading = WITH_LABEL if with_label else LABEL_FREE
    return Comparison(rankings, {"repeats": repeats, "seed": seed, "reading": reading})


def _foreign(method: Any, trial: trials.Trial, place: str) -> np.ndarray:
    return foreign_scores(method, trial.shown(), trial.seed, place)


def _shares(name: str, given: Any, most: float) -> list[float]:
    values = list(given) if isinstance(given, Iterable) else [given]
    if not values or not all(isinstance(x, Real) and 0 <= float(x) <= most for x in values):
        raise ValueError(f"{name} must be a number from 0 to {most} or a list, not {given!r}.")
    return list(dict.fromkeys(round(float(x), 12) for x in values))


def _methods(own: Mapping[str, Any], beside: Iterable[str] | None) -> dict[str, Any]:
    if not isinstance(own, Mapping) or not all(isinstance(name, str) for name in own):
        raise TypeError('methods must map names to methods, as in {"Mine": method}.')
    paper = of_the_paper()
    names = list(paper if beside is None else [beside] if isinstance(beside, str) else beside)
    paper |= ORIGINALS
    for name in names:
        if name not in paper:
            raise ValueError(f"The paper has no method {name!r}; it has {', '.join(paper)}.")
        if name in own:
            raise ValueError(f"{name!r} is one of the paper's methods; give yours another name.")
    chosen = {name: paper[name] for name in names} | dict(own)
    if not chosen:
        raise ValueError("There is no method to run.")
    for name, method in chosen.items():
        check(name, method)
    return chosen


def _sets(given: Any) -> dict[str, registry.Dataset | trials.Trial]:
    known = registry.names("outlier")
    items = known if given is None else [given] if isinstance(given, str | Mapping) else given
    sets: dict[str, registry.Dataset | trials.Trial] = {}
    absent = []
    for item in items:
        if isinstance(item, Mapping):
            for name, pair in item.items():
                if not isinstance(name, str) or name in sets or name in known:
                    raise ValueError(f"Give your data set a name of its own, not {name!r}.")
                sets[name] = trials.own(name, pair)
        elif not isinstance(item, str) or item not in known:
            which = repr(item) if isinstance(item, str) else f"of type {type(item).__name__}"
            raise ValueError(
                f"There is no data set {which}. The paper's are {', '.join(known)}; "
                'add your own as {"name": (X, is_outlier)}.'
            )
        else:
            try:
                sets[item] = registry.load(item)
            except Unavailable as reason:
                absent.append(f"{item} ({reason})")
    if not sets:
        raise ValueError(f"There is no data set to run on: {'; '.join(absent) or 'none is named'}.")
    if absent:
        warnings.warn(f"Not run, for want of data: {'; '.join(absent)}.", stacklevel=3)
    return sets


def _check_shapes(sets: Mapping[str, Any], chosen: Mapping[str, Any]) -> None:
    paper = [name for name in of_the_paper() | ORIGINALS if isinstance(chosen.get(name), Builtin)]
    for name, data in sets.items():
        if paper and isinstance(data, trials.Trial):
            n, m = len(data.values), (~np.isnan(data.values[:, :-1])).any(axis=0).sum()
            if n < LEAST_SHAPE[0] or m < LEAST_SHAPE[1] or (n > MOST_ROWS and paper != ["OF"]):
                raise ValueError(
                    f"Data set {name!r} has {n:,} rows and {m} columns that hold a value. The "
                    f"paper's methods need {LEAST_SHAPE[0]} rows and {LEAST_SHAPE[1]} columns, and "
                    f"all but OF take at most {MOST_ROWS:,} rows. Leave them out of `beside`."
                )
