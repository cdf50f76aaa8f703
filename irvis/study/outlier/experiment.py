"""`irvis.compare`: the outlier paper's experiment, with any methods on any data sets."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import product
from typing import Any
from warnings import warn

import joblib
import numpy as np

from irvis.study import parallel
from irvis.study.comparison import entries, seeded
from irvis.study.outlier import trials
from irvis.study.outlier.methods import BUILTIN, PAPERS_METHODS, Builtin, check, foreign_scores
from irvis.study.outlier.ranking import auc, average_precision
from irvis.study.outlier.results import DetectorComparison
from irvis.study.parameters import checked

GUESSING = 0.55  # a mean AUC below which a mistake is likely
MOST_ROWS = 5000  # for the paper's baselines, some of which compare all pairs of rows
FEWEST_ROWS, FEWEST_COLUMNS = 6, 3  # for the original KNN, and for equation 18


def compare(
    methods: Mapping | None = None,
    datasets: Iterable | None = None,
    *,
    lam: float | Iterable[float] = 0.18,
    missing_rate: float | Iterable[float] | None = None,
    repeats: int = 10,
    seed: int = 0,
    beside: Iterable[str] | None = None,
    with_label: bool = False,
    gaps: Iterable[str] | Callable | None = None,
    errors: str = "warn",
    progress: bool = True,
) -> DetectorComparison:
    """Score data sets with your methods beside the paper's, all on the same rows and gaps.

    Parameters
    ----------
    methods : {name: method}
        A function from a DataFrame to scores (higher is stranger), a scikit-learn or PyOD
        detector, or a pipeline that ends in one. Of a list of such candidates, each data set gets
        the one that does best on the others.
    datasets : names, {name: (X, is_outlier)}, or a list of both
        By default the paper's twelve.
    lam, missing_rate : a number or a list
        OF's tolerance λ, and the share β of cells that are made missing. By default β is our
        estimate for each of the paper's sets, and 0.02 for yours or with `gaps`.
    repeats, seed : int
        How many times the gaps are drawn, and from which seed.
    beside : names, or {name: settings}
        Which of the paper's methods to run too. By default all eight. A name such as
        "KNN (original)" is a baseline as its own authors define it. Settings are such as
        {"k": 20}, or {"k": [5, 20]} for candidates.
    with_label : bool
        Leave the decision column among the attributes, which gives the answer away.
    gaps : "MCAR", "MAR", "MNAR", "outliers", or a list of those
        How cells go missing; by default MCAR. Or your own function (values, rate, rng) -> values.
    errors : "warn" or "raise"
        What a failed run does: give a warning and NaN, or stop the call with a ValueError.
    progress : bool
        Show a progress bar.
    """
    lams = _sweep("lams", lam)
    rates = [None] if missing_rate is None else _sweep("missing_rates", missing_rate)
    repeats, seed = checked("repeats", repeats), checked("seed", seed)
    errors = checked("errors", errors)
    kinds = entries.listed(gaps)
    if gaps is not None and not callable(gaps):
        checked("mechanisms", kinds)
    own = methods or {}
    field = entries.methods(own, [*PAPERS_METHODS] if beside is None else beside, BUILTIN, check)
    if any("lam" in field[key].settings for key in field if key[0] not in own):
        if len(lams) > 1:
            raise ValueError("Give several values of lam either as `lam` or in `beside`, not both.")
        lams = [np.nan]  # OF's own λ takes the argument's place, and stands under `candidate`
    sets = entries.sets(datasets, "outlier", partial(trials.own, with_label=with_label), field)
    paper = {name for name, _ in field} - {*own}
    _check_shapes(sets, paper)

    # Runs that must give the same scores share a job: those at another λ, or with no gap drawn.
    foreign, builtin, runs = {}, {}, []
    for name, kind, rate, repeat in product(sets, kinds, rates, range(repeats)):
        trial = trials.draw(name, sets[name], rate, seed, repeat, with_label, kind)
        digest = joblib.hash([trial.values, trial.codes])
        facts = {
            "missing_rate": trial.rate,
            "repeat": repeat,
            "gaps": "custom" if callable(kind) else kind or "MCAR",
            "missing_share": np.isnan(trial.values[:, : -with_label or None]).mean(),
            "truth": trial.truth,
            "scores": trial.truth * np.nan,  # unless the run succeeds
        }
        for (title, candidate), each in product(field, lams):
            method = field[title, candidate]
            if title in own:
                job: tuple = title, name, candidate, repeat, digest
                foreign[job] = method, trial.seed, trial
            else:
                settings = method.given(lam=each, seed=trial.seed)
                job = method.function, digest, *settings.items()
                builtin[job] = method, trial.values, trial.codes, settings
            run = {"dataset": name, "method": title, "lam": each, **facts, "candidate": candidate}
            runs.append((run, job))

    # Users' methods go first, so that if all of them fail, the rest need not run.
    done = seeded.run(foreign_scores, foreign, "Your methods" * progress)
    each = partial(seeded.attempt, Builtin.run)
    for name in paper:
        each(BUILTIN[name], np.eye(6), np.zeros(6, bool), {})  # no run's seconds include compiling
    done |= parallel.run_once(each, builtin, "The paper's methods" * progress, [*builtin])
    records = [_measured(run | {"seconds": np.nan} | done[job]) for run, job in runs]
    reading = "with label" if with_label else "label-free"
    result = DetectorComparison.of(
        records, own, errors, repeats=repeats, seed=seed, reading=reading
    )
    for name in own:
        mine = result.at(method=name).rankings
        if {*np.unique(np.concatenate(mine.scores))} in ({0, 1}, {-1, 1}):
            warn(f"{name!r} gives two values only: predictions? An AUC needs scores.", stacklevel=2)
        elif mine.auc.mean() < GUESSING:
            warn(
                f"{name!r} is no better than guessing. Are its scores backwards, or not in the "
                "order of the shuffled rows that it was given?",
                stacklevel=2,
            )
    return result


def _measured(run: dict) -> dict:
    pair = run["scores"], run["truth"]
    return run | {"auc": auc(*pair), "average_precision": average_precision(*pair)}


def _sweep(name: str, given: Any) -> list:
    return [*dict.fromkeys(round(x, 12) for x in checked(name, entries.listed(given)))]


def _check_shapes(sets: dict, paper: set) -> None:
    for name, data in sets.items():
        if paper and isinstance(data, trials.Trial):
            n, m = len(data.values), (~np.isnan(data.values[:, :-1])).any(axis=0).sum()
            if n < FEWEST_ROWS or m < FEWEST_COLUMNS or (n > MOST_ROWS and paper != {"OF"}):
                raise ValueError(
                    f"Data set {name!r} has {n:,} rows and {m} columns that hold a value. The "
                    f"paper's methods need {FEWEST_ROWS} rows and {FEWEST_COLUMNS} columns, and "
                    f"all but OF take at most {MOST_ROWS:,} rows. Leave them out of `beside`."
                )
