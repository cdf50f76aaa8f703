"""Why a row is strange, in words. Everything said is read off a table of the row's cells.

That table is `CellOutlierFactor.suspects`. The other detectors expect nothing of a cell, so theirs
holds its contribution, beside what is usual in its whole column.
"""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from irvis.beyond.score.messages import brief

TAIL = 0.05  # a column's usual range leaves out this share of its values at each end
MOST = 3  # cells described in one reason
UNREADABLE = re.compile(r"-?(?:[\d.,]+[eE][+-]?\d+|[1-9]\d{6,}(?:[.,]0+)?|\d+[.,]\d{12,})")


def contributions(parts: pd.DataFrame, data: pd.DataFrame, learnt: pd.DataFrame) -> pd.DataFrame:
    """`explain` in the shape of `suspects`, with each column's own range or commonest level."""
    lines = []
    for name, column in learnt.items():
        if column.dtype == "category":
            usual = {"expected": column.mode()[0], "low": np.nan, "high": np.nan}
        else:
            low, middle, high = column.quantile([TAIL, 0.5, 1 - TAIL], interpolation="nearest")
            usual = {"expected": middle, "low": low, "high": high}
        values = data.loc[parts.index, name].dropna().astype(object)
        found = {"column": name, "value": values, "score": parts.loc[values.index, name]}
        lines.append(pd.DataFrame(found | usual).assign(rests_on=None))
    cells = pd.concat(lines).rename_axis("row").reset_index()
    return cells.sort_values("score", ascending=False, kind="stable")


def _places(column: pd.Series) -> int:
    """How many decimals a column is written with. More would be false precision."""
    values = column.dropna().unique()[:1000].tolist()
    return next((p for p in range(12) if all(round(x, p) == x for x in values)), 400)


class Wording:
    """Puts lines of that table into words, quoting cells as the file's `text` spells them."""

    def __init__(
        self, data: pd.DataFrame, text: pd.DataFrame, learnt: pd.DataFrame, decimal: str
    ) -> None:
        self.data, self.text = data, text
        self.marks = str.maketrans(".,", ",." if decimal == "," else ".,")
        self.places = {
            name: _places(column) for name, column in learnt.select_dtypes(float).items()
        }

    def reason(self, cells: list[Any], flagged: bool) -> str:
        """One row's reason, from its cells, strangest first."""
        if not flagged:
            return f"not flagged; highest score: {self._clause(cells[0])}"
        said = "; ".join(map(self._clause, cells[:MOST]))
        if cells[MOST:]:
            said += "; also " + ", ".join(brief(cell.column) for cell in cells[MOST:])
        return said

    def _clause(self, cell: Any) -> str:
        said = f"{brief(cell.column)} is {self.value(cell.row, cell.column)}"
        expected, usual = self.expected(cell), self.usual(cell)
        if cell.rests_on is None:
            usual = f"usual range is {usual}" if usual else f"commonest value is {expected}"
            return f"{said} (the column's {usual})"
        if usual == expected or not usual:
            said += ", as expected" if cell.expected == cell.value else f", expected {expected}"
        else:
            said += f", expected about {expected} (usually {usual})"
        return f"{said} given {self.given(cell)}" if cell.rests_on else said

    def value(self, row: int, name: str) -> str:
        """A cell as the file has it, unless that is as hard to read as 7.7e+006."""
        text, value = self.text.at[row, name].strip(), self.data.at[row, name]
        if isinstance(value, float) and not math.isnan(value) and UNREADABLE.fullmatch(text):
            return self._number(value if value % 1 == 0 else float(f"{value:.10g}"))
        return "(gap)" if pd.isna(value) else brief(text)

    def given(self, cell: Any) -> str:
        """The columns that an expectation rests on, with this row's values."""
        return ", ".join(f"{brief(n)} = {self.value(cell.row, n)}" for n in cell.rests_on or ())

    def expected(self, cell: Any) -> str:
        level = isinstance(cell.expected, str)
        return brief(cell.expected) if level else self._rounded(cell.expected, cell)

    def usual(self, cell: Any) -> str:
        """The usual range of a number; nothing for a level."""
        ends = [self._rounded(end, cell) for end in (cell.low, cell.high) if not pd.isna(end)]
        return " to ".join(dict.fromkeys(ends))

    def _rounded(self, x: float, cell: Any) -> str:
        """To three digits of itself or of the range's width, but never onto or past the value."""
        x, value = float(x), float(cell.value)
        size = min(abs(x), float(cell.high) - float(cell.low)) or abs(x)
        if not 0 < size < math.inf:
            return self._number(x)
        places = min(2 - math.floor(math.log10(size)), self.places[cell.column])
        if abs(x) < 10_000:
            places = max(places, 0)  # it may be a year
        while x != value and np.sign(round(x, places) - value) != np.sign(x - value):
            places += 1
        return self._number(round(x, places))

    def _number(self, x: float) -> str:
        """As people write it: 0.00002, 2207 and 7,700,000."""
        if x and not 1e-9 <= abs(x) < 1e16:
            return f"{x:g}".translate(self.marks)
        if abs(x) < 10_000:
            return np.format_float_positional(x + 0.0, trim="-").translate(self.marks)
        return f"{x:,}".removesuffix(".0").translate(self.marks)
