"""`irvis.compare`: the outlier paper's experiment, with any methods on any data sets."""

import warnings
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import joblib
import numpy as np
import pandas as pd

from irvis.study import datasets as registry
from irvis.study import runner
from irvis.study.outlier import trials
from irvis.study.outlier.methods import BUILTIN, EIGHT, Builtin, check, foreign_scores
from irvis.study.outlier.results import LEVELS, Comparison
from irvis.study.parameters import checked

MOST_ROWS = 5000  # for the paper's baselines, some of which compare all pairs of rows
FEWEST_ROWS, FEWEST_COLUMNS = 6, 3  # for the original KNN, and for equation 18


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
    lams = _sweep("lams", lam)
    rates = [None] if missing_rate is None else _sweep("missing_rates", missing_rate)
    repeats, seed = checked("repeats", repeats), checked("seed", seed)
    chosen, sets = _methods(methods or {}, beside), _sets(datasets)
    _check_shapes(sets, [name for name in chosen if isinstance(chosen[name], Builtin)])
    drawn = {
        (name, rate, repeat): trials.draw(name, sets[name], rate, seed, repeat, with_label, gaps)
        for name, rate, repeat in product(sets, rates, range(repeats))
    }
    digests = {key: joblib.hash([trial.values, trial.codes]) for key, trial in drawn.items()}

    # Runs that must give the same scores share a job: those at another λ, or with no gap drawn.
    foreign, builtin, runs = {}, {}, []
    for name, title, each, rate, repeat in product(sets, chosen, lams, rates, range(repeats)):
        method, trial = chosen[title], drawn[name, rate, repeat]
        if isinstance(method, Builtin):
            settings = method.given(lam=each, seed=trial.seed)
            job: tuple = method.function, digests[name, rate, repeat], *settings.items()
            builtin[job] = method, trial.values, trial.codes, settings
        else:
            job = title, name, rate, repeat
            foreign[job] = method, trial, f"Method {title!r}, on data set {name!r},"
        runs.append((name, title, each, trial.rate, repeat, job, trial.truth))

    # Users' methods go first, so that a fault shows at once. They may not be safe in threads.
    scores = runner.run(foreign_scores, foreign, "Your methods" if progress else "", threads=False)
    label = "The paper's methods" if progress else ""
    scores |= runner.run_once(Builtin.scores, builtin, label, list(builtin))
    rankings = pd.DataFrame(runs, columns=[*LEVELS, "scores", "truth"])
    rankings["scores"] = [scores[job] for job in rankings["scores"]]
    reading = "with label" if with_label else "label-free"
    return Comparison(rankings, {"repeats": repeats, "seed": seed, "reading": reading})


def _sweep(name: str, given: Any) -> list[Any]:
    values = checked(name, list(given) if np.iterable(given) else [given])
    return list(dict.fromkeys(round(x, 12) for x in values))


def _methods(own: Mapping[str, Any], beside: Iterable[str] | None) -> dict[str, Any]:
    if not isinstance(own, Mapping) or not all(isinstance(name, str) for name in own):
        raise TypeError('methods must map names to methods, as in {"Mine": method}.')
    names = list(EIGHT if beside is None else [beside] if isinstance(beside, str) else beside)
    for name in names:
        if name not in BUILTIN:
            raise ValueError(f"The paper has no method {name!r}; it has {', '.join(BUILTIN)}.")
        if name in own:
            raise ValueError(f"{name!r} is one of the paper's methods; give yours another name.")
    for name, method in own.items():
        check(name, method)
    chosen = {name: BUILTIN[name] for name in names} | dict(own)
    if not chosen:
        raise ValueError("There is no method to run.")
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
        elif loaded := registry.load_all([item]):
            sets |= loaded
        else:
            absent.append(f"{item} ({registry.absent[item]})")
    if not sets:
        raise ValueError(f"There is no data set to run on: {'; '.join(absent) or 'none is named'}.")
    if absent:
        warnings.warn(f"Not run, for want of data: {'; '.join(absent)}.", stacklevel=3)
    return sets


def _check_shapes(sets: Mapping[str, Any], paper: list[str]) -> None:
    for name, data in sets.items():
        if paper and isinstance(data, trials.Trial):
            n, m = len(data.values), (~np.isnan(data.values[:, :-1])).any(axis=0).sum()
            if n < FEWEST_ROWS or m < FEWEST_COLUMNS or (n > MOST_ROWS and paper != ["OF"]):
                raise ValueError(
                    f"Data set {name!r} has {n:,} rows and {m} columns that hold a value. The "
                    f"paper's methods need {FEWEST_ROWS} rows and {FEWEST_COLUMNS} columns, and "
                    f"all but OF take at most {MOST_ROWS:,} rows. Leave them out of `beside`."
                )
