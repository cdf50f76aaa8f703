"""The result of `irvis.compare`, in the forms of the paper's tables, figures and tests."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots.experiments import curves
from irvis.plots.style import literally, styled
from irvis.study import published
from irvis.study.comparison.results import Comparison, best, means_of
from irvis.study.outlier import ranking
from irvis.study.paper_table import PaperTable, text

FALSE_RATES = pd.Index(np.linspace(0, 1, 201), name="false_positive_rate")


class DetectorComparison(Comparison):
    """A comparison of detectors. Its `records` also hold each run's `scores` and the `truth`."""

    MAKER = "irvis.compare"
    MEASURE = "auc"
    TITLES = {"auc": "AUC", "average_precision": "average precision"}
    auc, auc_table = Comparison.scores, Comparison.score_table  # Table 18

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """The `runs`, with their `scores` and the `truth`."""
        return self.records.query("chosen").reset_index(drop=True)

    def each(self, measure: Any, *arguments: Any) -> list:
        """`measure(scores, truth, *arguments)` for each run."""
        return [measure(*pair, *arguments) for pair in self.rankings[["scores", "truth"]].values]

    def found(self, dataset: str) -> pd.DataFrame:
        """Tables 5 to 16's numbers: the outliers among the top k rows, a column per method.

        The depths k are the paper's or, for another set, each twentieth of its upper half.
        """
        own = self.at(dataset=dataset)
        tops = np.unique(np.ceil(np.arange(1, 11) * len(own.rankings.truth[0]) / 20))
        if dataset in published.found():
            tops = published.found()[dataset].index
        return own._mean(own.each(ranking.found, tops), pd.Index(tops, int, name="top_k")).T

    def roc(self, dataset: str) -> pd.DataFrame:
        """Fig. 5's numbers: the true positive rate at each false one, a column per method."""
        own = self.at(dataset=dataset)
        rates = [np.interp(FALSE_RATES, *curve) for curve in own.each(ranking.roc)]
        return own._mean(rates, FALSE_RATES).T

    def confusion(self) -> pd.DataFrame:
        """Table 17's numbers, for each data set and method."""
        return self._mean(self.each(ranking.confusion), None, "dataset")

    def detection_table(self, dataset: str) -> PaperTable:
        """Tables 5 to 16 in the paper's form."""
        found, truth = self.found(dataset), self.at(dataset=dataset).rankings.truth[0]
        cells = _counts(found) + text(found / truth.sum(), " ({:.0%})").replace("failed", "")
        cells.index = found.index.map(lambda k: f"{k / len(truth):.2f} ({k})")
        caption = f"{dataset}: outliers found (coverage)"
        return PaperTable(cells.rename_axis("top ratio (rows)"), caption, best(found.round(1)))

    @styled
    def figure(self, number: int = 6) -> Figure:
        """Fig. 3 (outliers found), 4 (AUC by missing rate), 5 (ROC curves) or 6 (mean ranks)."""
        if number == 4 and "missing_rate" in self._varied():
            kinds = self._single("missing_rate", "gaps").groupby("gaps", sort=False)
            auc = {
                k: means_of(runs, "auc", "missing_rate", "method").sort_index() for k, runs in kinds
            }
            title = f"Mean AUC over the data sets (N = {len(self.datasets)}){self._failures()}"
            figure = curves(auc, title, "missing rate β", "AUC", "o", height=3.2, sharey=True)
            return literally(figure)
        if number == 6:
            return super().figure()
        if number not in CURVES:
            raise ValueError("There are figures 3, 5 and 6, and with several missing rates 4.")
        numbers, title, *axes = CURVES[number]
        panels = {name: numbers(self, name) for name in self.datasets}
        return literally(curves(panels, f"{title}: {self._title()}", *axes))

    def _title(self) -> str:
        lam, rate, gaps = self._swept()
        beta = "each set's own β" if np.isnan(rate) else f"β = {rate:g}"
        tolerance = "" if np.isnan(lam) else f"λ = {lam:g}, "  # NaN if OF was given its own
        return (
            f"{self.settings['reading']}, {tolerance}{beta}, {gaps}, "
            f"{self.runs.missing_share.mean():.1%} missing in all{self._failures()}"
        )

    def _mean(self, rows: list, columns: Any, *by: str) -> pd.DataFrame:
        """Each method's mean of a row of numbers for each run."""
        levels = [self._single()[level] for level in (*by, "method")]
        return pd.DataFrame(rows, columns=columns).groupby(levels, sort=False).mean(skipna=False)

    def _tidy(self) -> dict:
        found = {name: self.found(name).stack() for name in self.datasets}
        detection = pd.concat(found, names=["dataset"]).rename("found")
        return super()._tidy() | {"detection": detection, "confusion": self.confusion()}

    def _forms(self) -> list:
        confusion = _counts(self.confusion())
        return [
            *super()._forms(),
            *map(self.detection_table, self.datasets),
            *(
                PaperTable(confusion.loc[name], f"{name}: confusion matrices")
                for name in self.datasets
            ),
        ]

    def _figures(self) -> dict:
        parts = dict.fromkeys([3, 5, 6], self._parts(*self._varied()))
        if "missing_rate" in self._varied():
            parts[4] = self._parts("lam")
        return {f"fig{n}": [part.figure(n) for part in parts[n]] for n in parts}


CURVES: dict = {
    3: (DetectorComparison.found, "Outliers found", "rows examined", "outliers found"),
    5: (DetectorComparison.roc, "ROC curves", "false positive rate", "true positive rate"),
}


def _counts(means: pd.DataFrame) -> pd.DataFrame:
    return text(means, "{:.1f}").replace(r"\.0$", "", regex=True)
