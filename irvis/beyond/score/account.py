"""The result of reading a file: the data for a detector, and an account of everything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from irvis.beyond.score.conventions import FileEvidence
from irvis.beyond.score.kinds import FREE_TEXT, IDENTIFIER, TIMES, UNITS
from irvis.beyond.score.patterns import matches
from irvis.beyond.score.table import BLANK, Table
from irvis.beyond.score.wording import listed, one_line, printable
from irvis.errors import InputError

# Why a column is left out, as the user reads it. `kinds.py` has further reasons.
CONSTANT = "one value throughout"
MOVED_ON = "moved on: most cells are outside the reference"
NOT_IN_REFERENCE = "not in the reference"
#: A column that is left out for one of these reasons holds data, whose mistakes go unnoticed.
WORTH_CHECKING = (MOVED_ON, NOT_IN_REFERENCE, TIMES, UNITS)

DECIMAL_FRACTION = r"-?\d*[.,]\d+"  # -1.5 or ,25


class Unchecked(NamedTuple):
    """The columns that are left out, each with its reason, in two groups."""

    worth_checking: dict[str, str]
    others: dict[str, str]  # identifiers, ignored columns and the like


@dataclass
class Columns:
    """What the detector sees of a table, and an account of everything else."""

    table: Table
    #: The rows and columns to be scored, as floats, dates and categories with NaN where missing.
    data: pd.DataFrame
    #: The other columns, each with the reason why it is not scored.
    left_out: dict[str, str]
    #: Cells that could not be read as their column's type, under a remark such as "age is not a
    #: number". They are missing in `data`.
    unreadable_cells: dict[str, pd.Series]
    #: The column that `--label` names, as categories.
    label: pd.Series | None
    #: The file's usual decimal mark, "." or ",".
    decimal: str
    #: What the file shows of its conventions. A reference lends this to the file that is scored.
    evidence: FileEvidence
    #: A sentence on each column whose values have moved away from those of the reference.
    shift_notes: Sequence[str] = ()

    def leave_out(self, reasons: dict[str, str]) -> None:
        """Drop the columns in `reasons`, and set aside the rows that then have no value."""
        self.left_out = reasons | self.left_out
        data = self.data.drop(columns=list(reasons), errors="ignore")
        if data.columns.empty:
            columns = listed(f"{name} ({reason})" for name, reason in self.left_out.items())
            advice = "; if it is several, name the --delimiter" if len(self.left_out) == 1 else ""
            raise InputError(f"no column can be scored: {columns}{advice}")
        self.data = data.dropna(how="all")
        if self.data.empty:
            raise InputError("the columns to be scored hold nothing but gaps")
        empty_rows = data.index.difference(self.data.index)
        self.table.unscored_rows |= dict.fromkeys(empty_rows, "nothing but gaps")

    def identifier(self) -> str | None:
        """Return the name of the column that best tells a reader which row is meant, if any does.

        In order of preference it is an identifier, a first column of distinct values other than
        fractions, free text or times, and dates.
        """
        candidates = list(self._left_out_as(IDENTIFIER))
        first_column = self.table.text.iloc[:, 0].loc[self.table.data_rows()]
        if first_column.is_unique and not matches(first_column, DECIMAL_FRACTION).any():
            candidates.append(first_column.name)
        candidates.extend(self._left_out_as(FREE_TEXT, TIMES))
        candidates.extend(self._names_of_type("datetime"))
        return candidates[0] if candidates else None

    def unchecked(self) -> Unchecked:
        """Return the columns that are left out: those with data worth checking, and the others."""
        worth_checking = self._left_out_as(*WORTH_CHECKING)
        others = {name: why for name, why in self.left_out.items() if name not in worth_checking}
        return Unchecked(worth_checking, others)

    def decisions(self) -> list[str]:
        """Return a sentence on each kind of row that is not scored, and then the table's notes."""
        rows_by_reason: dict[str, list[int]] = {}
        for row, reason in sorted(self.table.unscored_rows.items()):
            if reason != BLANK:
                rows_by_reason.setdefault(reason, []).append(row)
        not_scored = [
            f"Not scored ({reason}): row {listed(rows)}."
            for reason, rows in sorted(rows_by_reason.items())
        ]
        return not_scored + self.table.notes

    def account(self) -> list[str]:
        """Return lines for the user: how each column was treated, and then the decisions."""
        groups = {
            "Numbers": self._names_of_type("float"),
            "Dates": self._names_of_type("datetime"),
            "Categories": self._names_of_type("category"),
        }
        for name, reason in self.left_out.items():
            groups.setdefault(f"Left out ({reason})", []).append(name)
        lines = []
        for treatment, names in groups.items():
            if names:
                lines.append(f"{treatment}: {', '.join(map(one_line, names))}.")
        return [printable(line) for line in lines + self.decisions()]

    def _left_out_as(self, *reasons: str) -> dict[str, str]:
        return {name: reason for name, reason in self.left_out.items() if reason in reasons}

    def _names_of_type(self, dtype: str) -> list[str]:
        return list(self.data.select_dtypes(dtype).columns)


class Loaded(NamedTuple):
    """A file's columns, and the data to fit a detector to: the reference's, or else their own."""

    columns: Columns
    training_data: pd.DataFrame
