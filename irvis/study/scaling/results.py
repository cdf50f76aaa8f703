"""The result of `irvis.compare_scalers`, whose tables say how each data set was scored."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from irvis.study.comparison.results import Comparison
from irvis.study.paper_table import PaperTable

METRIC_NAMES = {"classification": "MCC", "regression": "R²"}


class ScalerComparison(Comparison):
    """The result of `irvis.compare_scalers`: its runs, and the tables and tests made from them.

    A data set's score is the Matthews correlation coefficient (MCC) if it has classes, and R² if
    it has a quantity. Tables and figures are means over a data set's folds. A mean with a failed
    run in it is NaN, and ranks last.

    Attributes
    ----------
    settings : dict
        The call's `folds`, `repeats` and `seed`.

    Examples
    --------
    >>> import irvis
    >>> irvis.compare_scalers({}, "wine", beside=["none", "standard"], repeats=1, progress=False)
    Means on wine
              score
    method
    none      0.547
    standard  0.943
    Scored as classification, by MCC: wine.
    """

    _MAKER = "irvis.compare_scalers"
    _MEASURE = "score"
    _HEADINGS = {"score": "MCC or R²"}

    def __repr__(self) -> str:
        """Return each scaler's mean score, and how the data sets were scored, as plain text."""
        return f"{super().__repr__()}\n{self._tasks_in_words()}"

    def tasks(self) -> pd.DataFrame:
        """Return how each data set was scored.

        Returns
        -------
        DataFrame
            A row for each data set, with its `task` and the `metric` that goes with it.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare_scalers({}, "wine", beside="none", repeats=1, progress=False)
        >>> result.tasks()
                           task metric
        dataset
        wine     classification    MCC
        """
        task = self.runs.groupby("dataset", sort=False)["task"].first()
        return pd.DataFrame({"task": task, "metric": task.map(METRIC_NAMES)})

    def score_table(self) -> PaperTable:
        """Return `scores()` as a table to publish.

        Returns
        -------
        PaperTable
            Each score with its rank in brackets, and each data set's best in bold. The last row
            holds the average ranks, and the last column each data set's task and metric.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare_scalers({}, "wine", beside="none", repeats=1, progress=False)
        >>> list(result.score_table().cells)
        ['none', 'task (metric)']
        """
        table = super().score_table()
        tasks = self.tasks()
        scored_as = tasks["task"] + " (" + tasks["metric"] + ")"
        last_column = scored_as.reindex(table.cells.index).fillna("")  # "" for the average ranks

        cells = table.cells.copy()
        cells.insert(len(cells.columns), "task (metric)", last_column, allow_duplicates=True)
        bold = np.column_stack([table.bold, np.zeros(len(cells), dtype=bool)])
        return PaperTable(cells, table.caption, bold)

    def summary_table(self, method: str, alpha: float = 0.05) -> PaperTable:
        """Return `summary()` and `p_values(method)` as one table to publish.

        Parameters
        ----------
        method : str
            The name of the scaler that is tested against the others.
        alpha : float, default 0.05
            A corrected p at or below this level gets a star.

        Returns
        -------
        PaperTable
            A row for each scaler, with its means, the data sets that `method` won and lost
            against it, and the corrected p. The caption says how each data set was scored.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare_scalers({}, "wine", beside="none", repeats=1, progress=False)
        >>> list(result.summary_table("none").cells)
        ['MCC or R²', 'rank', 'seconds', 'won–lost', 'p']
        """
        table = super().summary_table(method, alpha)
        return replace(table, caption=f"{table.caption} {self._tasks_in_words()}")

    def _tasks_in_words(self) -> str:
        """Return a sentence for each task, which names its metric and its data sets."""
        sentences = [
            f"Scored as {task}, by {METRIC_NAMES[task]}: {', '.join(rows.index)}."
            for task, rows in self.tasks().groupby("task", sort=False)
        ]
        return " ".join(sentences)

    def _title(self) -> str:
        design = (
            f"KNN, folds: {self.settings['folds']}, repeats: at most {self.settings['repeats']}"
        )
        return design + self._failure_note()

    def _numbers_to_save(self) -> dict[str, pd.DataFrame]:
        numbers = super()._numbers_to_save()
        numbers["score"] = numbers["score"].join(self.tasks(), on="dataset")
        return numbers

    def _figures_to_save(self) -> dict[str, list[Figure]]:
        return {"ranks": [self.figure()]}
