"""Say why a row is strange, as in "weight is 684, expected about 70 (usually 58 to 83)"."""

import math
import re

import numpy as np
import pandas as pd

from irvis.beyond.score.explaining import MAX_DESCRIBED_CELLS, ExplainedCell, Value
from irvis.beyond.score.wording import one_line

EXPECTED_DIGITS = 3  # significant digits of an expected value, which is only an estimate
RESPELT_DIGITS = 10  # significant digits of a cell's own value, where we spell it anew
GROUPED_FROM = 10_000  # a smaller number may be a year, so it gets no separator of thousands
EXPONENT_BELOW = 1e-9  # a smaller number would have too many zeros to count
# How many distinct values of a column are looked at to find its number of decimals, and the most
# decimals that are tried. Numbers with more were computed, and have no precision of their own.
SAMPLED_VALUES = 1000
MAX_DECIMALS = 11

HARD_TO_READ = re.compile(
    r"""-?(?:
        [\d.,]+[eE][+-]?\d+      # an exponent: 7.7e+006
      | [1-9]\d{6,}(?:[.,]0+)?   # millions without separators: 7700000
      | \d+[.,]\d{12,}           # the noise of floating point: 0.30000000000000004
    )""",
    re.VERBOSE,
)


class CellDescriber:
    """Puts explained cells into words, in the notation of the user's file.

    Parameters
    ----------
    data : DataFrame
        The scored values.
    text : DataFrame
        The same cells as the file spells them.
    training_data : DataFrame
        The values that the detector learnt from. An expected value gets no more decimals than its
        column has here, unless it needs them to differ from the cell's own value.
    decimal_mark : str
        "." or ",".
    """

    def __init__(
        self, data: pd.DataFrame, text: pd.DataFrame, training_data: pd.DataFrame, decimal_mark: str
    ) -> None:
        # Taking a column out of a frame is slow, and would otherwise be done for every cell.
        self._values = dict(data.items())
        self._texts = dict(text.items())
        self._decimal_mark = decimal_mark
        numbers = training_data.select_dtypes(float)
        self._decimals = {name: _decimals_in(column) for name, column in numbers.items()}

    def reason(self, blamed_cells: list[ExplainedCell], flagged: bool) -> str:
        """Return the reason of one row, from its blamed cells with the strangest first."""
        if not flagged:
            return f"not flagged; highest score: {self._describe(blamed_cells[0])}"
        clauses = [self._describe(cell) for cell in blamed_cells[:MAX_DESCRIBED_CELLS]]
        other_columns = [one_line(cell.column) for cell in blamed_cells[MAX_DESCRIBED_CELLS:]]
        if other_columns:
            clauses.append(f"also {', '.join(other_columns)}")
        return "; ".join(clauses)

    def value(self, row: int, column: str) -> str:
        """Return a cell as the file spells it, unless it is a number that is `HARD_TO_READ`."""
        value = self._values[column].at[row]
        if pd.isna(value):
            return "(gap)"
        text = self._texts[column].at[row].strip()
        holds_numbers = column in self._decimals
        if not holds_numbers or not HARD_TO_READ.fullmatch(text):
            return one_line(text)
        if not value.is_integer():
            value = float(f"{value:.{RESPELT_DIGITS}g}")
        return self._spell_number(value)

    def expected(self, cell: ExplainedCell) -> str:
        """Return the value that was expected in a cell, rounded for reading."""
        return self._spell_estimate(cell.expected, cell)

    def usual_range(self, cell: ExplainedCell) -> str:
        """Return "58 to 83", or one value if both ends read the same, or "" for a category."""
        ends = [self._spell_estimate(end, cell) for end in (cell.low, cell.high) if pd.notna(end)]
        if len(set(ends)) == 1:
            return ends[0]
        return " to ".join(ends)

    def given(self, cell: ExplainedCell) -> str:
        """Return the cells that a prediction rests on, as in "age = 41, sex = f", or else ""."""
        columns = cell.rests_on or ()
        return ", ".join(f"{one_line(name)} = {self.value(cell.row, name)}" for name in columns)

    def _describe(self, cell: ExplainedCell) -> str:
        """Return a clause that says what a cell is, and what would be usual."""
        statement = f"{one_line(cell.column)} is {self.value(cell.row, cell.column)}"
        expected = self.expected(cell)
        usual_range = self.usual_range(cell)
        if not cell.is_predicted:
            if usual_range:
                return f"{statement} (the column's usual range is {usual_range})"
            return f"{statement} (the column's commonest value is {expected})"

        if usual_range and usual_range != expected:
            statement += f", expected about {expected} (usually {usual_range})"
        elif cell.expected == cell.value:
            statement += ", as expected"
        else:
            statement += f", expected {expected}"
        if cell.rests_on:
            statement += f" given {self.given(cell)}"
        return statement

    def _spell_estimate(self, estimate: Value, cell: ExplainedCell) -> str:
        """Return the text of a cell's expected value, or of an end of its usual range."""
        if isinstance(estimate, str):
            return one_line(estimate)
        if isinstance(estimate, pd.Timestamp):
            date = pd.Timestamp(cell.value)
            has_time_of_day = date != date.normalize()
            return str(estimate if has_time_of_day else estimate.round("D").date())
        return self._spell_number(self._round(float(estimate), cell))

    def _round(self, estimate: float, cell: ExplainedCell) -> float:
        """Round an estimate to `EXPECTED_DIGITS` digits of itself or of the usual range's width.

        Whichever of the two is smaller decides, so that a narrow range keeps its ends apart.
        """
        magnitude = min(abs(estimate), cell.high - cell.low)
        if magnitude == 0:
            magnitude = abs(estimate)
        if not 0 < magnitude < math.inf:
            return estimate

        # As for `round`, -1 decimals means tens, -2 hundreds, and so on.
        decimals = EXPECTED_DIGITS - 1 - math.floor(math.log10(magnitude))
        column_decimals = self._decimals[cell.column]
        if column_decimals is not None:
            decimals = min(decimals, column_decimals)
        if abs(estimate) < GROUPED_FROM:
            decimals = max(decimals, 0)  # the year 1978 must not become 1980

        # Rounding must not reach or pass the cell's value, or "10 (usually 1 to 9.9996)" would
        # read "10 (usually 1 to 10)".
        value = float(cell.value)
        side = np.sign(estimate - value)
        while estimate != value and np.sign(round(estimate, decimals) - value) != side:
            decimals += 1
        return round(estimate, decimals)

    def _spell_number(self, number: float) -> str:
        """Return a number as people write it: 0.00002, 2207 or 7,700,000."""
        if number == 0:
            return "0"  # and never "-0"
        if EXPONENT_BELOW <= abs(number) < GROUPED_FROM:
            text = np.format_float_positional(number, trim="-")
        else:
            text = f"{number:,.15g}"  # a float has 15 reliable digits
        if self._decimal_mark == ",":
            return text.translate(str.maketrans(".,", ",."))
        return text


def _decimals_in(column: pd.Series) -> int | None:
    """Return how many decimals a column's numbers have, or None if more than `MAX_DECIMALS`."""
    values = column.dropna().unique()[:SAMPLED_VALUES].tolist()
    for decimals in range(MAX_DECIMALS + 1):
        if all(round(value, decimals) == value for value in values):
            return decimals
    return None
