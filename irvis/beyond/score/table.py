"""A file's table as it was saved, and the limits on its size."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
TEXT = pd.ArrowDtype(pa.large_string())
QUOTED = r'^"([^"]*)"$'  # a space after the delimiter leaves a cell in its quotation marks


@dataclass
class Table:
    """Every row below the header, indexed by the row number that a spreadsheet would show."""

    header: list[str]  # as written, so possibly blank or repeated
    text: pd.DataFrame  # every cell as text, under distinct names
    stored: pd.DataFrame | None = None  # the same cells with their types, if the file has types
    schema: pa.Schema | None = None
    delimiter: str | None = None
    encoding: str = "utf-8"
    aside: dict[int, str] = field(default_factory=dict)  # rows that are not data, and what they are
    notes: list[str] = field(default_factory=list)

    def stored_numbers(self, name: str) -> pd.Series:
        """The cells that the file itself holds as numbers, whose spelling needs no reading."""
        numbers: Any = np.nan
        if self.stored is not None:
            cells = self.stored[name]
            if cells.dtype == object or cells.dtype.kind == "m":
                numbers = list(map(_number, cells))
            elif cells.dtype.kind in "iuf" or pa.types.is_decimal(cells.dtype.pyarrow_dtype):
                numbers = cells.to_numpy(float, na_value=np.nan)
        return pd.Series(numbers, self.text.index, dtype=float)


def _number(cell: Any) -> float:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return cell if type(cell) in (int, float) else np.nan


def matches(text: pd.Series, pattern: str) -> pd.Series:
    """Which cells match from end to end. Patterns are RE2's, whatever the version of pandas."""
    found = pc.match_substring_regex(pa.array(text, pa.large_string()), f"^(?:{pattern})$")
    return pd.Series(found.to_numpy(zero_copy_only=False), text.index, bool)


def replace(text: pd.Series, pattern: str, by: str) -> pd.Series:
    cells = pc.replace_substring_regex(pa.array(text, pa.large_string()), pattern, by)
    return pd.Series(cells, text.index, TEXT)


def distinct_names(header: Iterable[str]) -> list[str]:
    """Names to call the columns by: `column 3` for a blank one, `age (2)` for a repeat."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = stem = re.sub(QUOTED, r"\1", " ".join(cell.split())) or f"column {place}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def check_size(*, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    for count, limit, unit in [
        (size, MAX_BYTES, "bytes"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise ValueError(f"the file has {count:,} {unit}, and the limit is {limit:,}")
