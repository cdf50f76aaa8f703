"""Put things into words: counts, lists, the user's own text made safe, and a row's reason."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

MOST = 3  # cells described in one reason
ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
UNREADABLE = re.compile(r"-?(?:[\d.,]+[eE][+-]?\d+|[1-9]\d{6,}(?:[.,]0+)?|\d+[.,]\d{12,})")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[Any], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def brief(text: str, most: int = 500) -> str:
    """A cell or a name on one line. One that is longer than a paragraph loses its middle."""
    text = " ".join(text.split())
    return printable(f"{text[: most // 2]}...{text[-most // 4 :]}" if text[most:] else text)


def printable(text: str) -> str:
    """Text with those characters spelt out that could act on a terminal or reorder a line."""
    return ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def with_remark(reasons: pd.Series, rows: pd.Index, remark: str) -> pd.Series:
    """The rows' reasons, some of which may be empty, with a remark added to those of `rows`."""
    extended = (reasons.loc[rows] + f"; {remark}").str.removeprefix("; ")
    return reasons.mask(reasons.index.isin(rows), extended)


class Wording:
    """Words for the lines of `CellOutlierFactor.suspects`, or of a table like it.

    Nothing is said that is not in the line. Cells are quoted as the file's `text` spells them.
    """

    def __init__(
        self, data: pd.DataFrame, text: pd.DataFrame, learnt: pd.DataFrame, decimal: str
    ) -> None:
        self.data, self.text = data, text
        self.marks = str.maketrans(".,", ",." if decimal == "," else ".,")
        self.places = learnt.select_dtypes(float).apply(_decimal_places)

    def reason(self, cells: list[Any], flagged: bool) -> str:
        """One row's reason, from its cells, strangest first."""
        if not flagged:
            return f"not flagged; highest score: {self._clause(cells[0])}"
        said = "; ".join(map(self._clause, cells[:MOST]))
        others = ", ".join(brief(cell.column) for cell in cells[MOST:])
        return f"{said}; also {others}" if others else said

    def _clause(self, cell: Any) -> str:
        said = f"{brief(cell.column)} is {self.value(cell.row, cell.column)}"
        expected, usual = self.rounded(cell.expected, cell), self.usual(cell)
        if cell.rests_on is None:
            usual = f"usual range is {usual}" if usual else f"commonest value is {expected}"
            return f"{said} (the column's {usual})"
        if usual in (expected, ""):
            said += ", as expected" if cell.expected == cell.value else f", expected {expected}"
        else:
            said += f", expected about {expected} (usually {usual})"
        return f"{said} given {self.given(cell)}" if cell.rests_on else said

    def value(self, row: int, name: str) -> str:
        """A cell as the file has it, unless that is as hard to read as 7.7e+006."""
        text, value = self.text.at[row, name].strip(), self.data.at[row, name]
        if pd.isna(value):
            return "(gap)"
        if name in self.places and UNREADABLE.fullmatch(text):
            return self._number(value if value % 1 == 0 else float(f"{value:.10g}"))
        return brief(text)

    def given(self, cell: Any) -> str:
        """The columns that an expectation rests on, with this row's values."""
        return ", ".join(f"{brief(n)} = {self.value(cell.row, n)}" for n in cell.rests_on)

    def usual(self, cell: Any) -> str:
        """The usual range of a number; nothing for a level."""
        ends = [self.rounded(end, cell) for end in (cell.low, cell.high) if pd.notna(end)]
        return " to ".join(dict.fromkeys(ends))

    def rounded(self, x: Any, cell: Any) -> str:
        """A number to three digits of itself or of the range's width, but never past the value."""
        if isinstance(x, pd.Timestamp):  # to the day, if the cell is a day
            x = str(x.round("D").date() if cell.value == cell.value.normalize() else x)
        if isinstance(x, str):
            return brief(x)
        x, value = float(x), cell.value
        size = min(abs(x), cell.high - cell.low) or abs(x)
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
        x += 0.0  # never -0
        small = 1e-9 <= abs(x) < 10_000
        text = np.format_float_positional(x, trim="-") if small else f"{x:,.15g}"
        return text.translate(self.marks)


def _decimal_places(column: pd.Series) -> int:
    """How many decimals a column is written with. More would be false precision."""
    values = column.dropna().unique()[:1000].tolist()
    return next((p for p in range(12) if all(round(x, p) == x for x in values)), 400)
