"""The result of a comparison: its runs, their summary and tests, and the files that hold them."""

import io
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self
from warnings import warn

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots.experiments import mean_ranks
from irvis.plots.style import literally, styled
from irvis.study import owned
from irvis.study.comparison.seeded import without_error_texts
from irvis.study.comparison.significance import Friedman, friedman, p_values, ranks
from irvis.study.paper_table import PaperTable, latex_document, text

CONDITIONS = ["lam", "missing_rate", "gaps"]  # those that may be swept, and are never averaged over


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ABC):
    """`records` has a row for each run of each candidate. `own` names the user's methods.

    Tables and figures are means over a data set's runs, under one condition: see `at`. A mean with
    a failed run in it is NaN, and ranks last.
    """

    records: pd.DataFrame
    settings: dict
    own: list
    MAKER: ClassVar[str]  # the public function that gives this kind of result
    MEASURE: ClassVar[str]  # the column that ranks the methods
    TITLES: ClassVar[dict[str, str]]  # the heading of each measure

    @classmethod
    def of(cls, runs: list, own: Any, errors: str, **settings: Any) -> Self:
        """The result, in which each data set has the candidate that does best on the others.

        A failed run gives a warning or, if `errors` is "raise", a ValueError.
        """
        records = pd.DataFrame(runs).assign(
            error=[run.get("error", "") for run in runs], chosen=True
        )
        result = cls(records, settings, [*own])
        for name, failed in records.query("error != ''").groupby("method"):
            where = ", ".join(failed.dataset.unique())
            message = f"{name!r} failed on {where}: {failed.error.iloc[0]}"
            if errors == "raise":
                raise ValueError(message)
            warn(message, stacklevel=3)
        for _, tried in records.groupby(["method", *result._varied()]):
            means = means_of(tried, cls.MEASURE, "dataset", "candidate").fillna(-1e6)  # the worst
            best = (means.sum() - means).round(8).idxmax(axis=1)
            records.loc[tried.index, "chosen"] = tried.candidate == tried.dataset.map(best)
        return result

    def __repr__(self) -> str:
        runs = self.runs.groupby(["method", *self._varied()], sort=False)[[*self.TITLES]]
        return f"Means on {', '.join(self.datasets)}\n{text(runs.mean(skipna=False))}"

    @cached_property
    def tried(self) -> pd.DataFrame:
        """Tidy numbers: a row for each run of each candidate, `chosen` or not."""
        return self.records.drop(columns=["scores", "truth"], errors="ignore")

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The same for the chosen candidates alone."""
        return self.tried.query("chosen").drop(columns="chosen").reset_index(drop=True)

    @property
    def datasets(self) -> list[str]:
        return [*self.runs.dataset.unique()]

    def at(self, **levels: Any) -> Self:
        """The runs at some levels, such as `at(lam=0.3)` or `at(method=["OF", "KNN"])`."""
        kept = self.records
        for level, wanted in levels.items():
            if level not in kept:
                raise TypeError(f"There is no level {level!r}; there are {[*self.runs]}.")
            values = [round(x, 12) if isinstance(x, float) else x for x in np.ravel(wanted)]
            kept, there = kept[kept[level].isin(values)], kept[level].unique().tolist()
            if not values or {*values} - {*there}:
                raise ValueError(f"No run has {level} = {wanted!r}; they have {there}.")
        return replace(self, records=kept)

    def scores(self, measure: str = "", statistic: str = "mean") -> pd.DataFrame:
        """A row per data set, and a column per method."""
        return means_of(self._single(), measure or self.MEASURE, "dataset", "method", statistic)

    def summary(self) -> pd.DataFrame:
        """A row per method: its means over the data sets, and on how many it `failed`.

        A set's seconds are the median of its runs', since a first run may include compiling.
        """
        return (
            self._by_set()
            .groupby("method", sort=False)
            .mean(skipna=False)
            .drop(columns="sd")
            .assign(failed=self.scores().isna().sum())
        )

    def p_values(self, method: str) -> pd.DataFrame:
        """Its gain over each other method, with Wilcoxon's p and that corrected by Holm's rule."""
        self.at(method=method)  # which refuses an unknown name
        return p_values(self.scores(), method)

    def friedman(self, alpha: float = 0.1) -> Friedman:
        """The Friedman and Nemenyi tests on `scores()`."""
        return friedman(self.scores(), alpha)

    def score_table(self) -> PaperTable:
        """`scores()` with their ranks, each set's best in bold, and average ranks."""
        place = ranks(table := self.scores())
        cells = text(table) + text(place, " ({:g})")
        place.loc["average rank"] = average = place.mean()
        cells.loc["average rank"] = text(average, "{:.2f}")
        return PaperTable(
            cells, f"{self.TITLES[self.MEASURE]} (rank): {self._title()}", best(-place)
        )

    def summary_table(self, method: str, alpha: float = 0.05) -> PaperTable:
        """`summary()` and `p_values(method)` as a table to publish."""
        summary, tests = self.summary(), self.p_values(method).dropna()
        cells = (
            text(summary[[*self.TITLES]])
            .rename(columns=self.TITLES)
            .assign(
                rank=text(summary["rank"], "{:.2f}"),
                seconds=text(summary.seconds, "{:.4f}"),
                **{"won–lost": text(tests.wins, "{}–") + text(tests.losses, "{}")},
                p=text(tests.corrected, "{:.2g}") + np.where(tests.corrected <= alpha, "*", ""),
            )
        )
        caption = (
            f"Means over the data sets (N = {len(self.datasets)}; {self._title()}), and the sets "
            f"that {method} won and lost against each method. p is from Wilcoxon's two-sided "
            f"signed-rank test, with Holm's correction; * marks p ≤ {alpha}."
        )
        return PaperTable(cells.fillna(""), caption)

    @styled
    def figure(self) -> Figure:
        """The mean ranks, with Nemenyi's critical difference."""
        return literally(mean_ranks({self._title(): self.friedman()}, "Mean ranks"))

    def save(self, folder: str | Path) -> None:
        """Write CSV files, tables.tex and a PDF per figure, for each condition.

        They replace an earlier `save` of the same kind of comparison. Any other file in the folder
        stays, and one that is in the way is refused before anything is written.
        """
        numbers = {"runs": without_error_texts(self.runs), "tried": without_error_texts(self.tried)}
        sections = {}
        for part in self._parts(*self._varied()):
            sections[part._title()] = part._forms()
            for name, table in part._tidy().items():
                table = table.reset_index().assign(**part._swept())
                numbers[name] = pd.concat([numbers.get(name), table])
        files = {"tables.tex": latex_document(sections).encode()}
        for name, table in numbers.items():
            files[f"{name}.csv"] = _as_csv(table.assign(**self.settings))
        for name, figures in self._figures().items():
            files[f"{name}.pdf"] = _as_pdf(figures)
        owned.write(Path(folder), files, self.MAKER)

    def _varied(self) -> list:
        """The conditions that have several values on one data set."""
        most = self.records.filter(CONDITIONS).groupby(self.records.dataset).nunique().max()
        return [*most.index[most > 1]]

    def _parts(self, *levels: str) -> list[Self]:
        groups = self.records.query("chosen").groupby(["chosen", *levels], sort=False, dropna=False)
        return [replace(self, records=records) for _, records in groups]

    def _single(self, *but: str) -> pd.DataFrame:
        """The runs, unless a mean of them would mix conditions."""
        for level in set(self._varied()) - {*but}:
            first = self.runs[level].tolist()[0]
            raise ValueError(f"Choose one {level} first, as in .at({level}={first!r}).")
        return self.runs

    def _swept(self) -> pd.Series:
        """Each condition's value, which is NaN if there are several."""
        levels = self.runs.filter(CONDITIONS)
        return levels.iloc[0].where(levels.nunique() == 1)

    def _failures(self) -> str:
        failed = self.runs.query("error != ''").method.unique()
        return "".join(map("; {} has failed runs, which rank last on their sets".format, failed))

    @abstractmethod
    def _title(self) -> str:
        """The settings of the runs, for a caption."""

    def _by_set(self) -> pd.DataFrame:
        means = {name: self.scores(name) for name in self.TITLES}
        more = {
            "sd": self.scores("", "std"),
            "rank": ranks(self.scores()),
            "seconds": self.scores("seconds", "median"),
        }
        return pd.concat(means | more, axis=1).stack()

    def _tested(self) -> list:
        """The user's methods, or else the first."""
        names = [*self.scores()]
        return [name for name in names if name in self.own] or names[:1]

    def _tidy(self) -> dict:
        """What `save` writes as CSV, by name."""
        tests = {name: self.p_values(name) for name in self._tested()}
        return {
            self.MEASURE: self._by_set(),
            "summary": self.summary(),
            "p-values": pd.concat(tests, names=["method"]),
            "tests": self.friedman().frame(),
        }

    def _forms(self) -> list:
        return [
            *map(self.summary_table, self._tested()),
            self.score_table(),
            self.friedman().form(),
        ]

    @abstractmethod
    def _figures(self) -> dict:
        """What `save` writes as PDF: the pages of each file, by name."""


def _as_csv(table: pd.DataFrame) -> bytes:
    # A spreadsheet would run a name that begins like a formula.
    return table.replace(r"^([=+@-])", r"'\1", regex=True).to_csv(index=False).encode()


@styled
def _as_pdf(figures: list[Figure]) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import

    buffer = io.BytesIO()
    with PdfPages(buffer) as pages:
        for figure in figures:
            pages.savefig(figure)
    return buffer.getvalue()


def means_of(runs: Any, measure: str, rows: str, columns: str, statistic: str = "mean") -> Any:
    """A pivot table in the order of the runs, with NaN where one failed."""
    table = runs.groupby([rows, columns])[measure].agg(statistic, skipna=False).unstack()
    return table.loc[runs[rows].unique(), runs[columns].unique()]


def best(table: pd.DataFrame) -> np.ndarray:
    """Which cells are the highest of their rows."""
    return np.isclose(table.T, table.max(axis=1), 0, 1e-12).T
