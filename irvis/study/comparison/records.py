"""The table of all runs of a comparison, and the choice among each method's candidates.

The table has a row for each run of each candidate. Besides its measurements, a row has the columns
`dataset`, `method`, `candidate`, `error` (empty unless the run failed) and `chosen`.
"""

from warnings import warn

import pandas as pd

from irvis.study.comparison.seeded import Outcome

#: The columns that one call may give several values. No mean is ever taken across them.
CONDITIONS = ["lam", "missing_rate", "gaps"]
ON_ERROR = ("warn", "raise")  # the values of the argument `errors`
TIE_DECIMALS = 8  # candidates whose totals agree to this many decimals tie, and the first wins


def tabulate(rows: list[Outcome], measure: str, errors: str) -> pd.DataFrame:
    """Return the table of the runs, with the candidates chosen by the column `measure`.

    A failed run gives a warning or, if `errors` is "raise", a ValueError.
    """
    records = pd.DataFrame(rows)
    for method, failed in records[records["error"] != ""].groupby("method"):
        where = ", ".join(failed["dataset"].unique())
        message = f"{method!r} failed on {where}: {failed['error'].iloc[0]}"
        if errors == "raise":
            raise ValueError(message)
        warn(message, stacklevel=3)
    records["chosen"] = _is_chosen(records, measure)
    return records


def varied_conditions(records: pd.DataFrame) -> list[str]:
    """Return the conditions that have several values on one data set.

    A missing rate that differs only between the data sets is not among them.
    """
    conditions = [name for name in CONDITIONS if name in records]
    by_dataset = records.groupby("dataset")
    return [name for name in conditions if by_dataset[name].nunique().max() > 1]


def pivot(
    runs: pd.DataFrame, measure: str, rows: str, columns: str, statistic: str = "mean"
) -> pd.DataFrame:
    """Return a pivot table of a measure, in the order of the runs.

    A cell with a failed run in it is NaN, whereas `pivot_table` would leave that run out.
    """
    cells = runs.groupby([rows, columns])[measure]
    is_complete = cells.count() == cells.size()
    table = cells.agg(statistic).where(is_complete).unstack()
    return table.loc[runs[rows].unique(), runs[columns].unique()]


def _is_chosen(records: pd.DataFrame, measure: str) -> pd.Series:
    """Return whether each run's candidate is the one that does best on the other data sets.

    The choice is made anew for each method and under each condition.
    """
    is_chosen = pd.Series(True, index=records.index)
    for _, runs in records.groupby(["method", *varied_conditions(records)]):
        if runs["candidate"].nunique() > 1:
            means = pivot(runs, measure, "dataset", "candidate")
            choice = {name: _best_candidate(means.drop(index=name)) for name in means.index}
            is_chosen[runs.index] = runs["candidate"] == runs["dataset"].map(choice)
    return is_chosen


def _best_candidate(means: pd.DataFrame) -> str:
    """Return the column with the highest total, among those that failed (NaN) on fewest rows.

    >>> _best_candidate(pd.DataFrame({"low": [0.1, 0.2], "high": [0.3, 0.4], "frail": [1, None]}))
    'high'
    """
    failures = means.isna().sum()
    most_reliable = means.loc[:, failures == failures.min()]
    return most_reliable.sum().round(TIE_DECIMALS).idxmax()
