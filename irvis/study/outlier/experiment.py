"""`irvis.compare`: the outlier paper's experiment, with any methods on any data sets.

The steps are:

1. Check the arguments, and load the data sets.
2. Draw a trial for each data set, mechanism, missing rate and repeat.
3. Run each candidate on each trial, at each λ.
4. Choose among the candidates, and warn of failed runs and of likely mistakes.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import TypeVar
from warnings import warn

import numpy as np

from irvis.factor.checks import MIN_COLUMNS
from irvis.study import checks
from irvis.study.comparison import candidates, inputs, records
from irvis.study.comparison.candidates import Candidate
from irvis.study.comparison.results import CONDITION_DECIMALS
from irvis.study.outlier import trials, users_methods
from irvis.study.outlier.methods import AVAILABLE_METHODS, PAPERS_METHODS, SETTING_CHECKS
from irvis.study.outlier.missingness import MECHANISMS, RemovalFunction
from irvis.study.outlier.results import DetectorComparison
from irvis.study.outlier.runs import MIN_ROWS, Run, execute

MAX_ROWS = 5000  # for the paper's baselines, some of which compare all pairs of rows
SUSPICIOUS_AUC = 0.55  # guessing gives 0.5, so a mean AUC below this suggests a mistake

Value = TypeVar("Value")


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
    gaps: Iterable[str] | RemovalFunction | None = None,
    errors: str = "warn",
    progress: bool = True,
) -> DetectorComparison:
    """Compare your outlier detectors with the outlier paper's methods.

    Cells are removed from each data set at random, and every method then scores the same table,
    without its labels. The measure is the AUC: the chance that an outlier scores above an ordinary
    row.

    Parameters
    ----------
    methods : dict, optional
        Your methods, as `{name: method}`. A method is a function from a DataFrame to one score for
        each row (higher is stranger), a scikit-learn or PyOD detector, or a pipeline that ends in
        one. If you give a list of such candidates, each data set gets the one that does best on
        the other data sets.
    datasets : str, Dataset, dict or list, optional
        Names of the paper's data sets, your own as `{name: (X, is_outlier)}`, or a list of both.
        What `load_dataset` returns may stand in place of a name.
        By default all twelve of the paper's run.
    lam : float or list of float, default 0.18
        The tolerance λ of the outlier factor (OF), from 0 to 1.
    missing_rate : float or list of float, optional
        The share β of cells to remove, from 0 to 0.9. By default each of the paper's data sets
        loses the share that we estimate the paper removed. For your own data sets, or if you give
        `gaps`, the default is 0.02.
    repeats : int, default 10
        How many times the cells to remove are drawn.
    seed : int, default 0
        The seed of those draws, and of methods that draw at random.
    beside : str, list of str or dict, optional
        Which of the paper's methods run too. By default all eight do: "OF", "CBLOF", "DB", "KNN",
        "SEQ", "NOOF", "IE" and "FRGOD". A name such as "KNN (original)" is a baseline as its own
        authors define it. A dict gives settings, as in `{"KNN": {"k": 20}}`, or candidates, as in
        `{"KNN": {"k": [5, 20]}}`.
    with_label : bool, default False
        Whether the label stays in the table as its last column. That gives the answer away, and is
        meant for audits.
    gaps : str, list of str or function, optional
        How cells go missing: "MCAR" (completely at random, the default), "MAR" (by the value of
        another column), "MNAR" (by their own value) or "outliers" (more often in outliers). A
        function `(values, rate, rng)` gets an array of floats, and returns it with more NaN.
    errors : {"warn", "raise"}, default "warn"
        Whether a failed run gives a warning and NaN, or stops the call.
    progress : bool, default True
        Whether to show a progress bar.

    Returns
    -------
    DetectorComparison
        The runs, with methods that give tables, tests and figures.

    Raises
    ------
    ValueError
        If an argument or a data set cannot be used, if all runs of all your methods fail, or if
        any run fails and `errors` is "raise".
    TypeError
        If your methods have no names, or one is not of a kind listed above.

    Examples
    --------
    >>> import irvis
    >>> def distance_from_centre(X):
    ...     return ((X - X.mean()) / X.std()).abs().mean(axis=1)
    >>> mine = {"Mine": distance_from_centre}
    >>> result = irvis.compare(mine, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
    >>> result.auc().round(2)
    method     DB  KNN  Mine
    dataset
    glass    0.68  0.8  0.78
    """
    lams = _checked_numbers("lam", lam, checks.fraction)
    rates = _checked_rates(missing_rate)
    mechanisms = _checked_mechanisms(gaps)
    repeats = checks.whole_number("repeats", repeats)
    seed = checks.seed("seed", seed)
    with_label = checks.switch("with_label", with_label)
    errors = checks.one_of("errors", errors, records.ON_ERROR)
    progress = checks.switch("progress", progress)

    if beside is None:
        beside = list(PAPERS_METHODS)
    users = candidates.from_user(methods, users_methods.check_kind)
    papers = candidates.from_paper(beside, AVAILABLE_METHODS, SETTING_CHECKS)
    all_candidates = candidates.combine(papers, users)
    if any("lam" in candidate.method.settings for candidate in papers):
        if len(lams) > 1:
            raise ValueError("Give several values of lam either as `lam` or in `beside`, not both.")
        lams = [np.nan]  # OF uses the λ in `beside`, which the column `candidate` records

    read_users = partial(trials.users_table, with_label=with_label)
    tables = inputs.load_datasets(datasets, "outlier", trials.papers_table, read_users, n_parts=[2])
    candidates.check_choice_is_possible(all_candidates, len(tables))
    for name, table in tables.items():
        _check_size(name, table, papers)

    runs = []
    for name, mechanism, rate, repeat in product(tables, mechanisms, rates, range(repeats)):
        trial = trials.draw(name, tables[name], rate, seed, repeat, with_label, mechanism)
        for candidate, each_lam in product(all_candidates, lams):
            runs.append(Run(name, _mechanism_name(mechanism), repeat, trial, candidate, each_lam))
    all_records = records.tabulate(execute(runs, progress), "auc", errors)

    reading = "with label" if with_label else "label-free"
    settings: dict[str, int | str] = {"repeats": repeats, "seed": seed, "reading": reading}
    users_names = candidates.method_names(users)
    result = DetectorComparison(all_records, settings, users_names)
    for name in users_names:
        _warn_of_likely_mistake(result, name)
    return result


def _distinct_values(
    name: str, given: object, check: Callable[[str, object], Value]
) -> list[Value]:
    """Return an argument that is one value or several as a checked list without duplicates."""
    values = [check(name, value) for value in inputs.as_list(given)]
    if not values:
        raise checks.refusal(name, "one value or a list of at least one", given)
    return list(dict.fromkeys(values))


def _checked_numbers(
    name: str, given: object, check: Callable[[str, object], float]
) -> list[float]:
    """Return one number or several as a list: checked, rounded, and without duplicates."""

    def check_and_round(name: str, value: object) -> float:
        return round(check(name, value), CONDITION_DECIMALS)

    return _distinct_values(name, given, check_and_round)


def _checked_rates(missing_rate: object) -> Sequence[float | None]:
    """Return the missing rates to run. None stands for each data set's default."""
    if missing_rate is None:
        return [None]
    return _checked_numbers("missing_rate", missing_rate, checks.missing_rate)


def _checked_mechanisms(gaps: object) -> Sequence[str | RemovalFunction | None]:
    """Return the ways in which cells go missing. None stands for the paper's own."""
    if gaps is None:
        return [None]
    if not callable(gaps):
        return _distinct_values("gaps", gaps, partial(checks.one_of, choices=MECHANISMS))
    try:
        inspect.signature(gaps).bind("values", "rate", "rng")
    except TypeError:
        raise checks.refusal("gaps", "a function of (values, rate, rng)", gaps) from None
    except ValueError:
        pass  # a compiled function may not tell its signature
    return [gaps]


def _mechanism_name(mechanism: str | RemovalFunction | None) -> str:
    """Return what the column `gaps` of the results says for a mechanism."""
    if callable(mechanism):
        return "custom"
    return mechanism or "MCAR"


def _check_size(name: str, table: trials.LabelledTable, papers: list[Candidate]) -> None:
    """Refuse a user's table that is too small or too large for the paper's methods in `papers`."""
    if not table.is_users or not papers:
        return
    n_rows = len(table.features)
    n_columns = (~np.isnan(table.features)).any(axis=0).sum()
    has_baselines = any(candidate.name != "OF" for candidate in papers)
    if n_rows < MIN_ROWS or n_columns < MIN_COLUMNS or (has_baselines and n_rows > MAX_ROWS):
        raise ValueError(
            f"Data set {name!r} has {n_rows:,} rows and {n_columns} columns that hold a value. The "
            f"paper's methods need {MIN_ROWS} rows and {MIN_COLUMNS} columns, and "
            f"all but OF take at most {MAX_ROWS:,} rows. Leave them out of `beside`."
        )


def _warn_of_likely_mistake(result: DetectorComparison, method: str) -> None:
    """Warn if a user's method gives predictions in place of scores, or only guesses."""
    runs = result.at(method=method).rankings
    distinct_scores = set(np.unique(np.concatenate(runs["scores"])))
    if distinct_scores in ({0, 1}, {-1, 1}):  # the predictions of PyOD and of scikit-learn
        warn(f"{method!r} gives two values only: predictions? An AUC needs scores.", stacklevel=3)
    elif runs["auc"].mean() < SUSPICIOUS_AUC:
        warn(
            f"{method!r} is no better than guessing. Are its scores backwards, or not in the "
            "order of the shuffled rows that it was given?",
            stacklevel=3,
        )
