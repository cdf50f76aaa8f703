"""The cells of a file before any column is interpreted, and the limits on their number."""

from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from irvis.beyond.score.values import read_numbers
from irvis.errors import InputError

#: The largest file that is read. The whole table is held in memory.
LIMITS = {"bytes": 1_000_000_000, "rows": 5_000_000, "columns": 1_000, "cells": 50_000_000}
MIN_ROWS = 3  # the fewest in which one row can differ from a majority
BLANK = "blank"  # what `Table.unscored_rows` calls a row whose cells are all empty


@dataclass
class Table:
    """Every row below a file's header, indexed by the row number that a spreadsheet would show."""

    #: The header's cells as written, so possibly blank or repeated.
    header: list[str]
    #: Every cell as text, under distinct column names.
    text: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: The same cells with the types that a workbook or Parquet file gives them. Empty for text.
    stored: pd.DataFrame = field(default_factory=pd.DataFrame)
    #: A Parquet file's own table, from which it can be written again unchanged.
    parquet: pa.Table | None = None
    #: What separates the cells of a text file. None for the other formats.
    delimiter: str | None = None
    #: The encoding in which to write the table as text.
    encoding: str = "utf-8"
    #: The name of the first column, if the header had no cell for it.
    row_names: str | None = None
    #: The rows that are kept but not scored, each with what it is, such as "totals".
    unscored_rows: dict[int, str] = field(default_factory=dict)
    #: A sentence for the user on each decision made in reading. Every step adds its own.
    notes: list[str] = field(default_factory=list)

    def data_rows(self) -> pd.Index:
        """Return the numbers of the rows that are not set aside."""
        return self.text.index.drop(list(self.unscored_rows))

    def numbers(self, name: str, text: pd.Series) -> pd.DataFrame:
        """Return what `read_numbers` does for `text`, some cells of the column `name`.

        A cell that the file stores as a number is not in doubt, and is that number in both
        readings.
        """
        stored = self._stored_numbers(name, text.index)
        if stored is None:
            return read_numbers(text)
        readings = read_numbers(text[stored.isna()])
        return pd.DataFrame({mark: stored.fillna(readings[mark]) for mark in readings})

    def _stored_numbers(self, name: str, rows: pd.Index) -> pd.Series | None:
        """Return some cells as floats, with NaN for those that are not stored as numbers.

        Return None if the column's type can hold no number.
        """
        if name not in self.stored:
            return None
        cells = self.stored[name].loc[rows]
        if cells.dtype.kind in "iuf":  # NumPy's letters for integers, unsigned ones and floats
            return cells.astype(float)
        if cells.dtype.kind in "Om":  # and for Python objects and durations
            return cells.map(_as_number).astype(float)
        return None


def _as_number(cell: object) -> float:
    """Return a stored number as a float, a duration in seconds, and NaN for anything else."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        return float(cell)
    return np.nan


def as_text(cell: object) -> str:
    """Return a stored cell as text. A workbook stores 7 as 7.0, so a final .0 is dropped."""
    if cell is None:
        return ""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell)


def check_size(*, rows: int = 0, columns: int = 0, byte_count: int = 0) -> None:
    """Raise an InputError if what is known so far of a file's size exceeds one of the LIMITS."""
    sizes = {"bytes": byte_count, "rows": rows, "columns": columns, "cells": rows * columns}
    for unit, size in sizes.items():
        if size > LIMITS[unit]:
            raise InputError(f"the file has {size:,} {unit}, and the limit is {LIMITS[unit]:,}")
