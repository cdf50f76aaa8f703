"""The result of `irvis.compare`, in the forms of the paper's tables, figures and tests."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.style import context

from irvis.plots import style
from irvis.plots.experiments import curves, mean_ranks
from irvis.study import published
from irvis.study.forms import Form, latex_document
from irvis.study.outlier import ranking
from irvis.study.outlier.friedman import Friedman, friedman, ranks

LEVELS = ["dataset", "method", "lam", "missing_rate", "repeat"]
SWEPT = ["lam", "missing_rate"]
FALSE_RATES = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`rankings` has a row for each combination of `LEVELS`, with its `scores` and the `truth`.

    Tables and figures are means over the repeats, at one λ and one missing rate a set: see `at`.
    """

    rankings: pd.DataFrame
    settings: dict[str, Any]

    def __repr__(self) -> str:
        means = self.runs.pivot_table("auc", "method", self._varied() or "lam", sort=False)
        return f"Mean AUC on {', '.join(self.datasets)}\n{means.round(3)}"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Tidy numbers: the `LEVELS`, `auc` and `average_precision`."""
        return self.rankings[LEVELS].assign(
            auc=self.each(ranking.auc), average_precision=self.each(ranking.average_precision)
        )

    @property
    def datasets(self) -> list[str]:
        return list(self.rankings["dataset"].unique())

    def each(self, measure: Any, *arguments: Any) -> list[Any]:
        """`measure(scores, truth, *arguments)` for each run."""
        pairs = zip(self.rankings["scores"], self.rankings["truth"], strict=True)
        return [measure(*pair, *arguments) for pair in pairs]

    def at(self, **levels: Any) -> "Comparison":
        """The runs at some levels, such as `at(lam=0.3)` or `at(method=["OF", "KNN"])`."""
        kept = self.rankings
        for level, wanted in levels.items():
            if level not in LEVELS:
                raise TypeError(f"There is no level {level!r}; there are {', '.join(LEVELS)}.")
            values = [round(x, 12) if isinstance(x, float) else x for x in np.ravel(wanted)]
            kept, before = kept[kept[level].isin(values)], kept
            if kept.empty:
                there = before[level].unique().tolist()
                raise ValueError(f"No run has {level} = {wanted!r}; they have {there}.")
        return Comparison(kept.reset_index(drop=True), self.settings)

    def auc(self, measure: str = "auc", statistic: str = "mean") -> pd.DataFrame:
        """Table 18's numbers: a row per data set, a column per method."""
        runs = self._single().runs
        return runs.pivot_table(measure, "dataset", "method", statistic, sort=False, dropna=False)

    def found(self, dataset: str) -> pd.DataFrame:
        """Tables 5 to 16's numbers: the outliers among the top k rows, a column per method.

        The depths k are the paper's or, for another set, each twentieth of its upper half.
        """
        own = self._single().at(dataset=dataset)
        tops = np.unique(np.ceil(np.arange(1, 11) * len(own.rankings["truth"][0]) / 20))
        if dataset in published.found():
            tops = published.found()[dataset].index
        tops = pd.Index(tops, int, name="top_k")
        return own._by_method(own.each(ranking.found, tops), tops)

    def roc(self, dataset: str) -> pd.DataFrame:
        """Fig. 5's numbers: the true positive rate at each false one, a column per method."""
        own = self._single().at(dataset=dataset)
        rates = [np.interp(FALSE_RATES, *curve) for curve in own.each(ranking.roc)]
        return own._by_method(rates, pd.Index(FALSE_RATES, name="false_positive_rate"))

    def confusion(self) -> pd.DataFrame:
        """Table 17's numbers, for each data set and method."""
        cells = pd.DataFrame(self._single().each(ranking.confusion))
        return cells.groupby([self.rankings[level] for level in LEVELS[:2]], sort=False).mean()

    def friedman(self, alpha: float = 0.1) -> Friedman:
        """The Friedman and Nemenyi tests on `auc()`."""
        return friedman(self.auc(), alpha)

    def detection_table(self, dataset: str) -> Form:
        """Tables 5 to 16 in the paper's form."""
        found, truth = self.found(dataset), self.at(dataset=dataset).rankings["truth"][0]
        cells = found.map(lambda hits: f"{_count(hits)} ({100 * hits / truth.sum():.0f}%)")
        depths = [f"{k / len(truth):.2f} ({k})" for k in found.index]
        cells.index = pd.Index(depths, name="top ratio (rows)")
        return Form(cells, f"{dataset}: outliers found (coverage)", _best(found.round(1)))

    def auc_table(self) -> Form:
        """Table 18 in the paper's form: AUC (rank), each set's best in bold, and average ranks."""
        auc = self.auc()
        cells = auc.map("{:.3f}".format) + ranks(auc).map(" ({:g})".format)
        average = ranks(auc).mean().to_frame("average rank").T
        cells = pd.concat([cells, average.map("{:.2f}".format)]).rename_axis("data set")
        return Form(cells, "AUC (rank)", _best(pd.concat([auc, -average])))

    @context([*style.LOOK, {"text.parse_math": False}])  # a name may hold dollar signs
    def figure(self, number: int) -> Figure:
        """Fig. 3 (outliers found), 5 (ROC curves) or 6 (mean ranks)."""
        setting = self._setting()
        if number == 3:
            found = {name: self.found(name) for name in self.datasets}
            return curves(found, f"Outliers found: {setting}", "rows examined", "outliers found")
        if number == 5:
            roc = {name: self.roc(name) for name in self.datasets}
            return curves(
                roc, f"ROC curves: {setting}", "false positive rate", "true positive rate"
            )
        if number == 6:
            return mean_ranks({setting: self.friedman()}, "Mean ranks")
        raise ValueError(f"There are figures 3, 5 and 6, not {number!r}.")

    @context(style.LOOK)
    def save(self, folder: str | Path) -> None:
        """Write CSV files, tables.tex and a PDF per figure, for each λ and missing rate."""
        from matplotlib.backends.backend_pdf import PdfPages  # slow to import

        groups = self.rankings.groupby(self._varied() or "lam", sort=False)
        parts = [Comparison(rows.reset_index(drop=True), self.settings) for _, rows in groups]
        tidy = [part._tidy() for part in parts]
        numbers = {"runs": self.runs} | {k: pd.concat(each[k] for each in tidy) for k in tidy[0]}
        (out := Path(folder)).mkdir(parents=True, exist_ok=True)
        for name, frame in numbers.items():
            # A spreadsheet would run a name that begins like a formula.
            frame = frame.replace(r"^([=+@-])", r"'\1", regex=True).assign(**self.settings)
            frame.to_csv(out / f"{name}.csv", index=False, lineterminator="\n")
        sections = {part._setting(): part._forms() for part in parts}
        (out / "tables.tex").write_text(latex_document(sections), "utf-8")
        for number in (3, 5, 6):
            with PdfPages(out / f"fig{number}.pdf") as pages:
                for part in parts:
                    pages.savefig(part.figure(number))

    def _varied(self) -> list[str]:
        """Which of λ and the missing rate have several values on one data set."""
        by_set = self.rankings.groupby("dataset")
        return [level for level in SWEPT if by_set[level].nunique().max() > 1]

    def _single(self) -> "Comparison":
        for level in self._varied():
            first = self.rankings[level][0]
            raise ValueError(f"Choose one {level} first, as in .at({level}={first}).")
        return self

    def _swept(self) -> pd.Series:
        """λ and the missing rate, which is NaN if each set has its own."""
        levels = self._single().rankings[SWEPT]
        return levels.iloc[0].where(levels.nunique() == 1)

    def _setting(self) -> str:
        lam, rate = self._swept()
        beta = "each set's own β" if np.isnan(rate) else f"β = {rate:g}"
        return f"{self.settings['reading']}, λ = {lam:g}, {beta}"

    def _by_method(self, rows: list[np.ndarray], index: pd.Index) -> pd.DataFrame:
        table = pd.DataFrame(np.array(rows), self.rankings["method"], index)
        return table.groupby("method", sort=False).mean().T

    def _tidy(self) -> dict[str, pd.DataFrame]:
        """What `save` writes as CSV, by name."""
        found = {name: self.found(name).stack() for name in self.datasets}
        areas = {"auc": self.auc(), "sd": self.auc("auc", "std"), "rank": ranks(self.auc())}
        areas["average_precision"] = self.auc("average_precision")
        tables = {
            "detection": pd.concat(found, names=["dataset"]).to_frame("found"),
            "confusion": self.confusion(),
            "auc": pd.concat(areas, axis=1).stack(),
            "tests": self.friedman().frame(),
        }
        swept = self._swept().to_frame().T
        return {k: swept.merge(table.reset_index(), "cross") for k, table in tables.items()}

    def _forms(self) -> list[Form]:
        confusion = self.confusion().map(_count)
        return [
            *map(self.detection_table, self.datasets),
            *(Form(confusion.loc[name], f"{name}: confusion matrices") for name in self.datasets),
            self.auc_table(),
            self.friedman().form(),
        ]


def _best(table: pd.DataFrame) -> np.ndarray:
    return np.isclose(table.T, table.max(axis=1), 0, 1e-12).T


def _count(mean: float) -> str:
    return f"{mean:.1f}".removesuffix(".0")
