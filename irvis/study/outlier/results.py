"""The result of `irvis.compare`, in the forms of the paper's tables, figures and tests."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.plots.experiments import curves
from irvis.plots.style import styled, without_math
from irvis.study import published
from irvis.study.comparison.records import pivot
from irvis.study.comparison.results import Comparison, is_row_maximum
from irvis.study.outlier import ranking
from irvis.study.paper_table import FAILED, PaperTable, format_numbers

# The numbers of the paper's figures.
DETECTION_FIGURE = 3
MISSING_RATE_FIGURE = 4
ROC_FIGURE = 5
RANKS_FIGURE = 6

#: The points at which ROC curves are read, so that several can be averaged: steps of 0.005.
FALSE_POSITIVE_RATES = pd.Index(np.linspace(0, 1, 201), name="false_positive_rate")


class DetectorComparison(Comparison):
    """The result of `irvis.compare`: its runs, and the tables, tests and figures made from them.

    Tables and figures are means over a data set's repeats, at one λ, one missing rate and one kind
    of gap. If you ran several, choose one with `at` first. A mean with a failed run in it is NaN,
    and ranks last. Table and figure numbers are those of the outlier paper.

    Attributes
    ----------
    settings : dict
        The call's `repeats` and `seed`, and its `reading`: "label-free" or "with label".

    Examples
    --------
    >>> import irvis
    >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
    >>> result
    Means on glass
              auc average_precision
    method
    DB      0.678             0.215
    KNN     0.803             0.279
    """

    _MAKER = "irvis.compare"
    _MEASURE = "auc"
    _HEADINGS = {"auc": "AUC", "average_precision": "average precision"}

    @cached_property
    def rankings(self) -> pd.DataFrame:
        """The runs, each with the score that it gave every row.

        Returns
        -------
        DataFrame
            The rows of `runs`. The further columns `scores` and `truth` hold an array in each
            cell: the score of each row of the data set, and whether that row is an outlier.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.rankings["scores"][0].shape
        (85,)
        """
        return self._records[self._records["chosen"]].reset_index(drop=True)

    def auc(self) -> pd.DataFrame:
        """Return each method's mean AUC on each data set (Table 18).

        The AUC is the chance that an outlier scores above an ordinary row.

        Returns
        -------
        DataFrame
            A row for each data set and a column for each method. NaN means that a run failed.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.auc().round(2)
        method     DB  KNN
        dataset
        glass    0.68  0.8
        """
        return self.scores()

    def auc_table(self) -> PaperTable:
        """Return `auc()` as a table to publish (Table 18).

        Returns
        -------
        PaperTable
            Each AUC with its rank in brackets, and each data set's best in bold. The last row
            holds the average ranks.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.auc_table().cells
        method               DB        KNN
        dataset
        glass         0.678 (2)  0.803 (1)
        average rank       2.00       1.00
        """
        return self.score_table()

    def found(self, dataset: str) -> pd.DataFrame:
        """Return how many outliers each method finds among its top k rows (Tables 5 to 16).

        Parameters
        ----------
        dataset : str
            The name of a data set.

        Returns
        -------
        DataFrame
            A row for each k and a column for each method. The values of k are the paper's or, for
            your own data set, 5%, 10% and so on up to 50% of the rows. Tied rows share their
            places, so a count need not be whole.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.found("glass").head(2)
        method  KNN
        top_k
        5       1.0
        10      2.0
        """
        runs = self._rankings_on(dataset)
        top_k = _top_k(dataset, n_rows=len(runs["truth"][0]))
        counts = [ranking.found(*pair, top_k) for pair in _scores_and_truth(runs)]
        return _mean_by(runs, ["method"], pd.DataFrame(counts, columns=top_k)).T

    def roc(self, dataset: str) -> pd.DataFrame:
        """Return each method's mean ROC curve (Fig. 5).

        Parameters
        ----------
        dataset : str
            The name of a data set.

        Returns
        -------
        DataFrame
            The true positive rates, with a column for each method and a row for each false
            positive rate from 0 to 1, in steps of 0.005.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.roc("glass").shape
        (201, 2)
        """
        runs = self._rankings_on(dataset)
        true_rates = [
            np.interp(FALSE_POSITIVE_RATES, *ranking.roc(*pair)) for pair in _scores_and_truth(runs)
        ]
        return _mean_by(runs, ["method"], pd.DataFrame(true_rates, columns=FALSE_POSITIVE_RATES)).T

    def confusion(self) -> pd.DataFrame:
        """Return the mean confusion matrices (Table 17).

        Each method flags as many rows as there are outliers.

        Returns
        -------
        DataFrame
            A row for each data set and method, with the numbers of true positives `TP`, false
            negatives `FN`, false positives `FP` and true negatives `TN`.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.confusion()
                         TP   FN   FP    TN
        dataset method
        glass   KNN     2.0  7.0  7.0  69.0
        """
        self._require_one_condition()
        matrices = [ranking.confusion(*pair) for pair in _scores_and_truth(self.rankings)]
        return _mean_by(self.rankings, ["dataset", "method"], pd.DataFrame(matrices))

    def detection_table(self, dataset: str) -> PaperTable:
        """Return `found(dataset)` as a table to publish (Tables 5 to 16).

        Parameters
        ----------
        dataset : str
            The name of a data set.

        Returns
        -------
        PaperTable
            Each count with its share of all outliers in brackets, and each row's best in bold. A
            row's heading is k as a share of all rows, and then k itself.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.detection_table("glass").cells.head(2)
        method                KNN
        top ratio (rows)
        0.06 (5)          1 (11%)
        0.12 (10)         2 (22%)
        """
        found = self.found(dataset)
        truth = self._rankings_on(dataset)["truth"][0]
        coverage = format_numbers(found / truth.sum(), " ({:.0%})").replace(FAILED, "")
        cells = _format_counts(found) + coverage
        headings = [f"{k / len(truth):.2f} ({k})" for k in found.index]
        cells.index = pd.Index(headings, name="top ratio (rows)")
        caption = f"{dataset}: outliers found (coverage)"
        return PaperTable(cells, caption, bold=is_row_maximum(found.round(1)))  # as they are shown

    @styled
    def figure(self, number: int = RANKS_FIGURE) -> Figure:
        """Draw one of the paper's figures from these runs.

        Parameters
        ----------
        number : {3, 4, 5, 6}, default 6
            Figure 3 shows the outliers found, 5 the ROC curves, and 6 the mean ranks. Figure 4
            shows the AUC against the missing rate, and needs several rates.

        Returns
        -------
        matplotlib.figure.Figure
            The figure, which a notebook shows and `savefig` saves.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside="KNN", repeats=1, progress=False)
        >>> result.figure(5).axes[0].get_title()
        'glass'
        """
        if number == DETECTION_FIGURE:
            panels = {name: self.found(name) for name in self.datasets}
            title = f"Outliers found: {self._title()}"
            return without_math(curves(panels, title, "rows examined", "outliers found"))
        if number == MISSING_RATE_FIGURE and "missing_rate" in self._varied:
            return self._missing_rate_figure()
        if number == ROC_FIGURE:
            panels = {name: self.roc(name) for name in self.datasets}
            title = f"ROC curves: {self._title()}"
            return without_math(curves(panels, title, "false positive rate", "true positive rate"))
        if number == RANKS_FIGURE:
            return super().figure()
        raise ValueError("There are figures 3, 5 and 6, and with several missing rates 4.")

    def _missing_rate_figure(self) -> Figure:
        """Draw the mean AUC against the missing rate, with a panel for each mechanism."""
        self._require_one_condition(may_vary=("missing_rate", "gaps"))
        panels = {
            mechanism: pivot(runs, "auc", "missing_rate", "method").sort_index()
            for mechanism, runs in self.runs.groupby("gaps", sort=False)
        }
        title = f"Mean AUC over the data sets (N = {len(self.datasets)}){self._failure_note()}"
        figure = curves(panels, title, "missing rate β", "AUC", "o", height=3.2, sharey=True)
        return without_math(figure)

    def _rankings_on(self, dataset: str) -> pd.DataFrame:
        """Return the `rankings` of one data set, which must all have the same condition."""
        part: DetectorComparison = self.at(dataset=dataset)
        part._require_one_condition()
        return part.rankings

    def _title(self) -> str:
        conditions = self._condition_values()
        clauses = [str(self.settings["reading"])]
        if not np.isnan(conditions["lam"]):  # it is NaN if OF got its λ through `beside`
            clauses.append(f"λ = {conditions['lam']:g}")
        if np.isnan(conditions["missing_rate"]):
            clauses.append("each set's own β")
        else:
            clauses.append(f"β = {conditions['missing_rate']:g}")
        clauses.append(str(conditions["gaps"]))
        clauses.append(f"{self.runs['missing_share'].mean():.1%} missing in all")
        return ", ".join(clauses) + self._failure_note()

    def _numbers_to_save(self) -> dict[str, pd.DataFrame]:
        found = {name: self.found(name).stack() for name in self.datasets}
        detection = pd.concat(found, names=["dataset"]).to_frame("found")
        return super()._numbers_to_save() | {"detection": detection, "confusion": self.confusion()}

    def _tables_to_save(self) -> list[PaperTable]:
        tables = super()._tables_to_save()
        tables += [self.detection_table(name) for name in self.datasets]
        confusion = _format_counts(self.confusion())
        for name in self.datasets:
            tables.append(PaperTable(confusion.loc[name], f"{name}: confusion matrices"))
        return tables

    def _figures_to_save(self) -> dict[str, list[Figure]]:
        figures = {}
        parts = [self.at(**condition) for condition in self._combinations_of(self._varied)]
        for number in (DETECTION_FIGURE, ROC_FIGURE, RANKS_FIGURE):
            figures[f"fig{number}"] = [part.figure(number) for part in parts]

        if "missing_rate" in self._varied:  # one page shows all rates and mechanisms, at one λ
            each_lam = self._combinations_of(["lam"] if "lam" in self._varied else [])
            pages = [self.at(**lam).figure(MISSING_RATE_FIGURE) for lam in each_lam]
            figures[f"fig{MISSING_RATE_FIGURE}"] = pages
        return figures


def _top_k(dataset: str, n_rows: int) -> pd.Index:
    """Return the numbers of top rows in which outliers are counted: the paper's, if it has any.

    >>> _top_k("mine", n_rows=40).tolist()
    [2, 4, 6, 8, 10, 12, 14, 16, 18, 20]
    """
    published_counts = published.detection_counts()
    if dataset in published_counts:
        top_k = published_counts[dataset].index
    else:
        percentages = np.arange(5, 51, 5)
        top_k = np.unique(np.ceil(percentages * n_rows / 100))
    return pd.Index(top_k, dtype=int, name="top_k")


def _scores_and_truth(runs: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    return zip(runs["scores"], runs["truth"], strict=True)


def _mean_by(runs: pd.DataFrame, columns: list[str], numbers: pd.DataFrame) -> pd.DataFrame:
    """Average `numbers`, which has a row for each run, over the runs that agree in `columns`."""
    groups = [runs[column] for column in columns]
    return numbers.groupby(groups, sort=False).mean(skipna=False)


def _format_counts(means: pd.DataFrame) -> pd.DataFrame:
    """Return mean counts as text with one decimal, or with none if that is 0."""
    return format_numbers(means, "{:.1f}").replace(r"\.0$", "", regex=True)
