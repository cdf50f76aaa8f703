"""What the notebook on your own data needs beside `read_table`: a path, a file's text, reasons."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from irvis.beyond.detectors.cells import CellOutlierFactor
from irvis.beyond.score.explaining import contributing_cells, suspect_cells
from irvis.beyond.score.reading import read_file
from irvis.beyond.score.reading_options import ReadingOptions
from irvis.beyond.score.reasons import CellDescriber
from irvis.beyond.score.scoring import AnyDetector

NOTEBOOK_FOLDER = "notebooks/extensions"  # where JupyterLab starts that notebook's kernel


def find_file(file: str | Path) -> Path:
    """Return the path of a user's file, which in JupyterLab may also start at the project's folder.

    A relative path starts at the working directory. If it leads nowhere from the notebook's own
    folder, it is tried from the folder that holds notebooks/, which the file browser shows.
    """
    path = Path(file).expanduser()
    if path.exists() or not Path.cwd().match(NOTEBOOK_FOLDER):
        return path
    from_project = Path("..", "..", path)
    return from_project if from_project.exists() else path


def read_as_written(
    path: Path,
    *,
    sheet: str | None = None,
    header: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return a file's cells as text, in all its columns, with the row numbers of `read_table`.

    The arguments are those of `read_table` that say where the cells are.
    """
    options = ReadingOptions(sheet=sheet, header=header, delimiter=delimiter, encoding=encoding)
    table = read_file(path, options)
    return table.text.loc[table.data_rows()].rename_axis("row")


def reasons(detector: AnyDetector, table: pd.DataFrame, rows: Sequence[int]) -> pd.Series:
    """Return a sentence for each of some rows that names its strangest cells, and what is usual.

    `table` comes from `read_table`, and `detector` has been fitted to it. The sentences are those
    of `irvis score`, but all numbers have a decimal point and all dates begin with the year.
    """
    chosen = table.loc[rows]
    if isinstance(detector, CellOutlierFactor):
        cells = suspect_cells(detector, chosen, len(chosen), detector.threshold_)
    else:
        cells = contributing_cells(detector, chosen, len(chosen), table)
    describer = CellDescriber(chosen, chosen.apply(_as_text), table, decimal_mark=".")
    is_flagged = pd.Series(detector.outlier_factor_ > detector.threshold_, index=table.index)
    sentences = {}
    for row in rows:
        blamed = [cell for cell in cells[row] if cell.blamed]
        sentences[row] = describer.reason(blamed, is_flagged[row])
    return pd.Series(sentences).rename_axis("row")


def _as_text(column: pd.Series) -> pd.Series:
    """Return numbers with all their digits, and dates with a time only if the column has one."""
    if column.dtype == float:
        return column.map(lambda number: np.format_float_positional(number, trim="-"))
    return column.astype(str)
