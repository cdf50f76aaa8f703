"""Find the cells that account for the scores of the strangest rows.

The cell detector predicts each cell from the rest of its row, and `suspect_cells` passes on what it
expected. The other detectors predict nothing, so `contributing_cells` sets each cell beside its
whole column instead. Both return the same kind of record, which `reasons` puts into words.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from irvis.beyond.detectors.cells import CellOutlierFactor
from irvis.beyond.detectors.joint import JointOutlierFactor
from irvis.beyond.detectors.per_column import OutlierFactor

MAX_DESCRIBED_CELLS = 3  # in the reason of one row; more would make it hard to read
# A cell is not worth naming if the strangest cell of its row adds this many times as much, or more.
NEGLIGIBLE_FACTOR = 3
USUAL_RANGE_AND_MEDIAN = [0.05, 0.5, 0.95]  # the usual range of a column is its middle 90%

Value: TypeAlias = float | str | pd.Timestamp  # a number, a category or a date


@dataclass
class ExplainedCell:
    """A cell that is not missing, with its score and what would be usual in its place."""

    row: int  # its number in the file
    column: str
    value: Value
    expected: Value  # the prediction or, without one, the column's median or commonest category
    low: float | pd.Timestamp  # the ends of the usual range; NaN for a category
    high: float | pd.Timestamp
    rests_on: tuple[str, ...] | None  # the columns behind the prediction; None without one
    score: float
    blamed: bool  # whether the reason of its row names it

    @property
    def is_predicted(self) -> bool:
        """Whether the cell is set beside a prediction for its row, and not beside its column."""
        return self.rests_on is not None


CellsByRow = dict[int, list[ExplainedCell]]


def suspect_cells(
    detector: CellOutlierFactor, data: pd.DataFrame, n_whole: int, threshold: float
) -> CellsByRow:
    """Return all cells of the first `n_whole` rows of `data`, and the blamed cells of the rest.

    A cell is blamed if it is the strangest of its row, or if it scores above both `threshold` and
    the detector's own threshold. So a low threshold flags more rows, but blames no ordinary cell
    beside their strangest one. Each row's cells come strangest first.
    """
    cells = detector.suspects(data.iloc[:n_whole], -np.inf)
    if len(data) > n_whole:
        further_cells = detector.suspects(data.iloc[n_whole:], threshold)
        cells = pd.concat([cells, further_cells], ignore_index=True)
    cells["blamed"] = cells["score"] > max(threshold, detector.threshold_)
    return _by_row(cells, data.index, n_whole)


def contributing_cells(
    detector: JointOutlierFactor | OutlierFactor,
    data: pd.DataFrame,
    n_whole: int,
    training_data: pd.DataFrame,
) -> CellsByRow:
    """Return all cells of the first `n_whole` rows of `data`, and the blamed cells of the rest.

    A cell's score is what it adds to the score of its row, and the few cells that add most are
    blamed. What is usual is read off `training_data`. Each row's cells come strangest first.
    """
    contributions = detector.explain(data)
    cells_of_columns = []
    for name, training_column in training_data.items():
        low, middle, high = _usual_values(training_column)
        cells = pd.DataFrame({"value": data[name].astype(object), "score": contributions[name]})
        cells = cells.assign(column=name, expected=middle, low=low, high=high, rests_on=None)
        cells_of_columns.append(cells.dropna(subset="value").reset_index(names="row"))
    cells = pd.concat(cells_of_columns, ignore_index=True)
    cells = cells.sort_values("score", ascending=False, kind="stable")

    scores_by_row = cells.groupby("row")["score"]
    is_large = cells["score"] > scores_by_row.transform("max").abs() / NEGLIGIBLE_FACTOR
    is_among_first = scores_by_row.cumcount() < MAX_DESCRIBED_CELLS
    cells["blamed"] = is_large & is_among_first
    return _by_row(cells, data.index, n_whole)


def _usual_values(column: pd.Series) -> tuple[Value, Value, Value]:
    """Return a column's low, middle and high value. Categories have only a commonest one."""
    if column.dtype == "category":
        return np.nan, column.mode()[0], np.nan
    low, median, high = column.quantile(USUAL_RANGE_AND_MEDIAN, interpolation="nearest")
    return low, median, high


def _by_row(cells: pd.DataFrame, rows: pd.Index, n_whole: int) -> CellsByRow:
    """Turn a table with the fields of `ExplainedCell` into a list of cells for each of `rows`.

    Within each row the table must be sorted strangest first. That first cell is always blamed, so
    that every row has a reason. After the first `n_whole` rows, only blamed cells are kept.
    """
    is_first_of_row = ~cells["row"].duplicated()
    cells = cells.assign(blamed=cells["blamed"] | is_first_of_row)
    is_kept = cells["blamed"] | cells["row"].isin(rows[:n_whole])
    cells_by_row: CellsByRow = {row: [] for row in rows}
    for fields in cells[is_kept].to_dict("records"):
        cell = ExplainedCell(**fields)
        cells_by_row[cell.row].append(cell)
    return cells_by_row
