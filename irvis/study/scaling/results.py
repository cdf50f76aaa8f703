"""The result of `irvis.compare_scalers`, whose tables say how each data set was scored."""

from dataclasses import replace

import pandas as pd

from irvis.study.comparison.results import Comparison
from irvis.study.paper_table import PaperTable

METRICS = {"classification": "MCC", "regression": "R²"}


class ScalerComparison(Comparison):
    """A comparison of scalers. A set's score is MCC or R², by its task."""

    MAKER = "irvis.compare_scalers"
    MEASURE = "score"
    TITLES = {"score": "MCC or R²"}

    def tasks(self) -> pd.DataFrame:
        """A row per data set, with its `task` and the `metric` that scored it."""
        task = self.runs.groupby("dataset", sort=False)["task"].first()
        return pd.DataFrame({"task": task, "metric": task.map(METRICS)})

    def score_table(self) -> PaperTable:
        """`scores()` with their ranks, each set's best in bold, and its task and metric."""
        form = super().score_table()
        tasks = self.tasks()
        cells = form.cells.copy()
        scored_as = (tasks["task"] + " (" + tasks["metric"] + ")").reindex(cells.index).fillna("")
        cells.insert(cells.shape[1], "task (metric)", scored_as, allow_duplicates=True)
        bold = pd.DataFrame(form.bold).assign(task=False).to_numpy()
        return replace(form, cells=cells, bold=bold)

    def summary_table(self, method: str, alpha: float = 0.05) -> PaperTable:
        """`summary()` and `p_values(method)` as a table to publish."""
        form = super().summary_table(method, alpha)
        return replace(form, caption=f"{form.caption} {self._tasks_in_words()}")

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._tasks_in_words()}"

    def _tasks_in_words(self) -> str:
        groups = self.tasks().groupby("task", sort=False).groups
        return " ".join(
            f"Scored as {task}, by {METRICS[str(task)]}: {', '.join(names)}."
            for task, names in groups.items()
        )

    def _title(self) -> str:
        design = "KNN, folds: {folds}, repeats: at most {repeats}".format(**self.settings)
        return design + self._failures()

    def _tidy(self) -> dict:
        tables = super()._tidy()
        return tables | {"score": tables["score"].join(self.tasks(), on="dataset")}

    def _figures(self) -> dict:
        return {"ranks": [self.figure()]}
