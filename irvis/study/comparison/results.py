"""What the results of both comparisons have in common: runs, summaries, tests and saving.

A method may come in several versions, its *candidates*, such as KNN with k=5 and with k=20. All are
run, and one is *chosen* for each data set. A *condition* is λ, the missing rate or the kind of gap.
A comparison may have several values of each, and no mean is taken across those of one data set.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from irvis.plots.experiments import mean_ranks
from irvis.plots.style import styled, without_math
from irvis.study import checks, latex_tables, owned
from irvis.study.comparison import files, significance
from irvis.study.comparison.inputs import as_list
from irvis.study.comparison.records import CONDITIONS, pivot, varied_conditions
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.comparison.significance import SCORE_DECIMALS, FriedmanTest, ranks
from irvis.study.paper_table import PaperTable, format_numbers

#: A λ or a missing rate is rounded to this many decimals, so that 0.1 + 0.2 is found as 0.3.
CONDITION_DECIMALS = 12


class Comparison(ABC):
    """The base class of `DetectorComparison` and `ScalerComparison`.

    It is made from the table of `records.tabulate`, the settings that all runs share, and the
    names of the user's methods. A subclass sets three class attributes, and says how its results
    are titled and which figures are saved.
    """

    _MAKER: ClassVar[str]  # the public function that gives this kind of result; `save` records it
    _MEASURE: ClassVar[str]  # the column that ranks the methods
    _HEADINGS: ClassVar[dict[str, str]]  # the heading of each column that measures a run

    def __init__(
        self, records: pd.DataFrame, settings: dict[str, int | str], users_methods: list[str]
    ) -> None:
        self._records = records
        self._users_methods = users_methods
        self.settings = settings

    def __repr__(self) -> str:
        """Return each method's means under each condition, as plain text."""
        groups = self.runs.groupby(["method", *self._varied], sort=False)
        means = groups[list(self._HEADINGS)].mean(skipna=False)
        return f"Means on {', '.join(self.datasets)}\n{format_numbers(means)}"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The runs from which all tables and figures are made.

        Returns
        -------
        DataFrame
            A row for each run of each method's chosen candidate, with its `dataset`, `method`,
            `candidate`, `seconds` and `error`. A detector's run also has its `lam`,
            `missing_rate`, `repeat`, `gaps`, `missing_share`, `auc` and `average_precision`. A
            scaler's has its `fold`, `task` and `score`.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=2, progress=False)
        >>> result.runs[["dataset", "method", "repeat"]]
          dataset method  repeat
        0   glass    KNN       0
        1   glass    KNN       1
        """
        chosen = self.tried[self.tried["chosen"]]
        return chosen.drop(columns="chosen").reset_index(drop=True)

    @cached_property
    def tried(self) -> pd.DataFrame:
        """The runs of all candidates, also of those that were not chosen.

        Returns
        -------
        DataFrame
            The columns of `runs`, and `chosen`. That is True if, among the method's candidates,
            the run's candidate does best on the data sets other than the run's own.

        Examples
        --------
        >>> import irvis
        >>> sets, beside = ["glass", "bone-marrow"], {"KNN": {"k": [5, 20]}}
        >>> result = irvis.compare({}, sets, beside=beside, repeats=1, progress=False)
        >>> result.tried["candidate"].tolist()
        ['k=5', 'k=20', 'k=5', 'k=20']
        """
        array_columns = ["scores", "truth"]  # a detector's run keeps each row's score and label
        return self._records.drop(columns=array_columns, errors="ignore")

    @property
    def datasets(self) -> list[str]:
        """The names of the data sets that were run.

        Returns
        -------
        list of str
            The names in the order of the runs. A set that could not be downloaded is not there.

        Examples
        --------
        >>> import irvis
        >>> irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False).datasets
        ['glass']
        """
        return list(self.runs["dataset"].unique())

    @property
    def methods(self) -> list[str]:
        """The names of the methods that were run.

        Returns
        -------
        list of str
            The names in the order of the runs.

        Examples
        --------
        >>> import irvis
        >>> irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False).methods
        ['DB', 'KNN']
        """
        return list(self.runs["method"].unique())

    def at(self, **levels: ArrayLike) -> Self:
        """Return the part of the comparison that has certain values.

        Tables are means under one λ, one missing rate and one kind of gap. If you ran several,
        choose one with this method first.

        Parameters
        ----------
        **levels : a value or a list of values
            The values to keep, for any columns of `runs`.

        Returns
        -------
        DetectorComparison or ScalerComparison
            A comparison of the same kind, with those runs alone. No candidate is chosen anew.

        Raises
        ------
        TypeError
            If `tried` has no such column.
        ValueError
            If any of the values does not occur in that column of `tried`.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare(
        ...     {}, "glass", beside="KNN", missing_rate=[0, 0.1], repeats=1, progress=False
        ... )
        >>> len(result.runs), len(result.at(missing_rate=0.1).runs)
        (2, 1)
        """
        records = self._records
        for column, wanted in levels.items():
            if column not in records:
                raise TypeError(f"There is no level {column!r}; there are {list(self.runs)}.")
            values = as_list(wanted)
            if column in CONDITIONS:  # these were rounded before they were run
                values = [
                    round(value, CONDITION_DECIMALS) if isinstance(value, float) else value
                    for value in values
                ]
            present = records[column].unique().tolist()
            if not values or not set(values) <= set(present):
                raise ValueError(f"No run has {column} = {wanted!r}; they have {present}.")
            records = records[records[column].isin(values)]
        return type(self)(records, self.settings, self._users_methods)

    def scores(self, measure: str | None = None, statistic: str = "mean") -> pd.DataFrame:
        """Return each method's score on each data set.

        Parameters
        ----------
        measure : str, optional
            A numeric column of `runs`. By default it is the one that ranks the methods: "auc" for
            detectors, and "score" for scalers.
        statistic : str, default "mean"
            How the runs on one data set are summed up, such as "median" or "std".

        Returns
        -------
        DataFrame
            A row for each data set and a column for each method. A cell is NaN if one of its runs
            lacks the measure, as a failed run lacks its score. It is also NaN if the statistic is
            undefined, as "std" is for a single run.

        Raises
        ------
        ValueError
            If a data set was run with several values of λ, missing rates or kinds of gap. Choose
            one with `at` first.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.scores("average_precision").round(2)
        method     DB   KNN
        dataset
        glass    0.22  0.28
        """
        self._require_one_condition()
        measure = checks.one_of("measure", measure or self._MEASURE, list(self.runs))
        return pivot(self.runs, measure, "dataset", "method", statistic)

    def summary(self) -> pd.DataFrame:
        """Return each method's means over the data sets.

        Returns
        -------
        DataFrame
            A row for each method, with its mean scores, `rank` and `seconds`, and the number of
            data sets on which it `failed`. A data set's seconds are the median of its runs',
            since a first run may include compiling.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.summary()[["auc", "rank", "failed"]].round(2)
                 auc  rank  failed
        method
        DB      0.68   2.0       0
        KNN     0.80   1.0       0
        """
        by_dataset = self._by_dataset_and_method().drop(columns="sd")
        means = by_dataset.groupby("method", sort=False).mean(skipna=False)
        return means.assign(failed=self.scores().isna().sum())

    def p_values(self, method: str) -> pd.DataFrame:
        """Test one method against each other one, with a data set as the unit of evidence.

        Parameters
        ----------
        method : str
            The name of the method to test.

        Returns
        -------
        DataFrame
            A row for each other method. It holds the `mean gain` over that method, Student's 95%
            interval `from` and `to`, the numbers of `wins` and `losses`, the `p` of Wilcoxon's
            two-sided signed-rank test, and that p `corrected` by Holm's rule. If either method has
            a failed run, the p values are NaN, and that data set is neither a win nor a loss.

        Examples
        --------
        >>> import irvis
        >>> sets = ["glass", "bone-marrow"]
        >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.p_values("KNN")[["wins", "losses", "p"]]
                 wins  losses    p
        against
        DB          2       0  0.5
        """
        self.at(method=method)  # which refuses an unknown name
        return significance.p_values(self.scores(), method)

    def friedman(self, alpha: float = 0.1) -> FriedmanTest:
        """Test whether the methods' ranks differ, by Friedman's and Nemenyi's tests.

        Parameters
        ----------
        alpha : float, default 0.1
            The level of significance. The default is the outlier paper's.

        Returns
        -------
        FriedmanTest
            The mean ranks and the tests. With one method, one data set or a failed run there is
            no test, and its `untested` says so.

        Examples
        --------
        >>> import irvis
        >>> sets = ["glass", "bone-marrow"]
        >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.friedman().mean_ranks.to_dict()
        {'DB': 2.0, 'KNN': 1.0}
        """
        return significance.friedman(self.scores(), checks.fraction("alpha", alpha))

    def score_table(self) -> PaperTable:
        """Return `scores()` as a table to publish.

        Returns
        -------
        PaperTable
            Each score with its rank in brackets, and each data set's best in bold. The last row
            holds the average ranks.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.score_table().cells
        method               DB        KNN
        dataset
        glass         0.678 (2)  0.803 (1)
        average rank       2.00       1.00
        """
        scores = self.scores()
        places = ranks(scores)
        cells = format_numbers(scores) + format_numbers(places, " ({:g})")

        average_places = places.mean()
        cells.loc["average rank"] = format_numbers(average_places, "{:.2f}")

        places.loc["average rank"] = average_places  # so that the last row's best is bold too
        is_best = is_row_maximum(-places)  # the best rank is the lowest
        caption = f"{self._HEADINGS[self._MEASURE]} (rank): {self._title()}"
        return PaperTable(cells, caption, bold=is_best)

    def summary_table(self, method: str, alpha: float = 0.05) -> PaperTable:
        """Return `summary()` and `p_values(method)` as one table to publish.

        Parameters
        ----------
        method : str
            The name of the method that is tested against the others.
        alpha : float, default 0.05
            A corrected p at or below this level gets a star.

        Returns
        -------
        PaperTable
            A row for each method, with its means, the data sets that `method` won and lost
            against it, and the corrected p.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> list(result.summary_table("KNN").cells)
        ['AUC', 'average precision', 'rank', 'seconds', 'won–lost', 'p']
        """
        alpha = checks.fraction("alpha", alpha)
        summary = self.summary()
        cells = format_numbers(summary[list(self._HEADINGS)]).rename(columns=self._HEADINGS)
        cells["rank"] = format_numbers(summary["rank"], "{:.2f}")
        cells["seconds"] = format_numbers(summary["seconds"], "{:.4f}")

        tests = self.p_values(method).dropna(subset="p")  # p is NaN if either has a failed run
        stars = np.where(tests["corrected"] <= alpha, "*", "")
        cells["won–lost"] = tests["wins"].astype(str) + "–" + tests["losses"].astype(str)
        cells["p"] = format_numbers(tests["corrected"], "{:.2g}") + stars
        caption = (
            f"Means over the data sets (N = {len(self.datasets)}; {self._title()}), and the sets "
            f"that {method} won and lost against each method. p is from Wilcoxon's two-sided "
            f"signed-rank test, with Holm's correction; * marks p ≤ {alpha}."
        )
        return PaperTable(cells.fillna(""), caption)

    @styled
    def figure(self) -> Figure:
        """Draw the methods' mean ranks, with bars as long as Nemenyi's critical difference.

        Returns
        -------
        matplotlib.figure.Figure
            The figure, which a notebook shows and `savefig` saves.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare_scalers({}, "wine", beside="none", repeats=1, progress=False)
        >>> len(result.figure().axes)
        1
        """
        return without_math(mean_ranks({self._title(): self.friedman()}, "Mean ranks"))

    def save(self, folder: str | Path) -> None:
        """Write the numbers as CSV, the tables as `tables.tex`, and the figures as PDF.

        With several conditions, each CSV file holds them all, and each PDF has a page for each.
        The files replace those of an earlier `save` of the same kind of comparison. Any other
        file in the folder stays.

        Parameters
        ----------
        folder : str or Path
            The folder to write to. It is made if it does not exist.

        Raises
        ------
        ValueError
            If a file of yours is in the way, or the folder holds results of another kind. Nothing
            is written then.

        Examples
        --------
        >>> import irvis, pathlib, tempfile
        >>> result = irvis.compare_scalers({}, "wine", beside="none", repeats=1, progress=False)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     result.save(folder)
        ...     sorted(file.stem for file in pathlib.Path(folder).glob("*.csv"))
        ['p-values', 'runs', 'score', 'summary', 'tests', 'tried']
        """
        latex_sections = {}
        csv_pieces = defaultdict(list)  # for each file, a table for each condition
        csv_pieces["runs"].append(without_error_texts(self.runs))
        csv_pieces["tried"].append(without_error_texts(self.tried))
        for condition in self._combinations_of(self._varied):
            part: Comparison = self.at(**condition)
            latex_sections[part._title()] = [table.latex() for table in part._tables_to_save()]
            for name, numbers in part._numbers_to_save().items():
                csv_pieces[name].append(numbers.reset_index().assign(**part._condition_values()))

        contents = {"tables.tex": latex_tables.document(latex_sections).encode()}
        for name, pieces in csv_pieces.items():
            contents[f"{name}.csv"] = files.as_csv(pd.concat(pieces).assign(**self.settings))
        for name, figures in self._figures_to_save().items():
            contents[f"{name}.pdf"] = files.as_pdf(figures)
        owned.write(Path(folder), contents, self._MAKER)

    # Conditions: the values of λ, the missing rates and the kinds of gap.

    @cached_property
    def _varied(self) -> list[str]:
        """The names of the conditions that have several values on one data set."""
        return varied_conditions(self._records)

    def _require_one_condition(self, may_vary: tuple[str, ...] = ()) -> None:
        """Refuse to go on if a mean of the runs would mix conditions, other than `may_vary`."""
        for name in self._varied:
            if name not in may_vary:
                example = self.runs[name].tolist()[0]
                raise ValueError(f"Choose one {name} first, as in .at({name}={example!r}).")

    def _condition_values(self) -> dict:
        """Return each condition's value by name, with NaN for one that has several.

        That can happen even if none is `_varied`, since each data set may have its own missing
        rate.
        """
        return {
            name: values.iloc[0] if values.nunique() == 1 else np.nan
            for name, values in self.runs.filter(CONDITIONS).items()
        }

    def _combinations_of(self, conditions: list[str]) -> list[dict]:
        """Return each combination of these conditions that was run, as arguments for `at`."""
        if not conditions:
            return [{}]
        return self.runs[conditions].drop_duplicates().to_dict("records")

    # The parts of tables, captions and saved files.

    @abstractmethod
    def _title(self) -> str:
        """Return the settings of the runs, for a caption."""

    def _failure_note(self) -> str:
        """Return a clause to end a title, for each method that has failed runs."""
        failed = self.runs.loc[self.runs["error"] != "", "method"].unique()
        return "".join(
            f"; {name} has failed runs, which rank last on their sets" for name in failed
        )

    def _by_dataset_and_method(self) -> pd.DataFrame:
        """Return a table with a row for each pair of a data set and a method.

        It has the mean of each measure over the pair's runs, the standard deviation `sd` and the
        `rank` of the measure that ranks the methods, and the median `seconds`.
        """
        tables = {measure: self.scores(measure) for measure in self._HEADINGS}
        tables["sd"] = self.scores(statistic="std")
        tables["rank"] = ranks(tables[self._MEASURE])
        tables["seconds"] = self.scores("seconds", "median")
        return pd.concat(tables, axis=1).stack()

    def _methods_to_test(self) -> list[str]:
        """Return the methods whose p values are saved: the user's, or else the first."""
        names = list(self.runs["method"].unique())
        users = [name for name in names if name in self._users_methods]
        return users or names[:1]

    def _numbers_to_save(self) -> dict[str, pd.DataFrame]:
        """Return the tables of one condition, by the name of their CSV file."""
        p_values = {method: self.p_values(method) for method in self._methods_to_test()}
        return {
            self._MEASURE: self._by_dataset_and_method(),
            "summary": self.summary(),
            "p-values": pd.concat(p_values, names=["method"]),
            "tests": self.friedman().to_frame(),
        }

    def _tables_to_save(self) -> list[PaperTable]:
        """Return the tables of one condition for tables.tex."""
        summaries = [self.summary_table(method) for method in self._methods_to_test()]
        return [*summaries, self.score_table(), self.friedman().to_table()]

    @abstractmethod
    def _figures_to_save(self) -> dict[str, list[Figure]]:
        """Return the pages of each PDF file, by the file's name."""


def is_row_maximum(table: pd.DataFrame) -> np.ndarray:
    """Return which cells are the highest of their row, or tie with it."""
    shortfall = table.rsub(table.max(axis=1), axis=0)
    return (shortfall <= 10.0**-SCORE_DECIMALS).to_numpy()
