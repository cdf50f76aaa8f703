"""Turn the text of a table's columns into numbers, dates and categories.

This takes two passes, because one column may show how another is written:

1. Drop each column's missing values and decide what it holds. Categories are then finished.
   Numbers and dates wait, as *readings* in both *conventions*: with a decimal point and a decimal
   comma, or with the day first and the month first.
2. Pool the whole file's *evidence*, the cells that only one convention can read, and choose a
   convention for each waiting column (`conventions.py`).

Both passes add to the table's notes.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype

from irvis.beyond.score import conventions, kinds, notation
from irvis.beyond.score.account import Columns
from irvis.beyond.score.conventions import FileEvidence
from irvis.beyond.score.dates import read_dates
from irvis.beyond.score.missing import MARKERS_AMONG_NUMBERS, MissingMarkers, notes_on_codes
from irvis.beyond.score.names import matching_columns
from irvis.beyond.score.patterns import QUOTED, is_mostly_true, matches, replace
from irvis.beyond.score.reading_options import ReadingOptions
from irvis.beyond.score.table import Table
from irvis.beyond.score.values import evidence, with_mark
from irvis.beyond.score.wording import listed, one_line

Dtype: TypeAlias = np.dtype | pd.CategoricalDtype
ANY_CATEGORIES = pd.CategoricalDtype([])  # the type of categories of which none is known yet

EVIDENCE_ROWS = 5000  # rows of an unscored column that are searched; more would only take longer
ENDS_IN_UNIT = r".*\d\pZ?\pL{1,4}\.?"  # 1.6K or 12 oz.
LETTER_CODE = "[A-Z]{2,5}"  # US or EMEA, among which NA may be Namibia or North America


class NumberCells(NamedTuple):
    """A column's cells, without its missing values, after an attempt to read them as numbers."""

    readings: pd.DataFrame  # of every cell, with each decimal mark
    values: pd.Series  # of the cells that are numbers, with the decimal point where there is doubt
    text: pd.Series  # of the same cells
    words: pd.Series  # the cells that are neither numbers nor markers such as "-" or "none"


class DateCells(NamedTuple):
    """A column's cells, without its missing values, after an attempt to read them as dates."""

    text: pd.Series
    readings: pd.DataFrame  # day first and month first
    must_be_dates: bool  # because they are dates in the reference


def parse_columns(
    table: Table,
    options: ReadingOptions,
    dtypes: Mapping[str, Dtype | None],
    reference: Columns | None = None,
) -> Columns:
    """Read the columns that `dtypes` names, and the label if the options name one.

    A column gets the type that `dtypes` gives it. Where that is None, its cells decide, and it may
    be left out. A `reference` helps to settle doubtful numbers and dates.
    """
    parser = _Parser(table, options, reference)
    labels = matching_columns(options.label, table.text.columns) if options.label else []
    labels_not_in_dtypes = [name for name in labels if name not in dtypes]
    for name in [*dtypes, *labels_not_in_dtypes]:
        if name in labels:
            parser.read_label(name)
        else:
            parser.read_column(name, dtypes[name])

    in_file = parser.pooled_evidence(already_read=dtypes)
    parser.settle_dates(in_file)
    decimal = options.decimal or conventions.usual_mark(in_file.marks or parser.in_reference.marks)
    parser.settle_numbers(in_file, decimal)
    table.notes += parser.markers.notes()

    in_order = {name: parser.finished[name] for name in dtypes if name in parser.finished}
    return Columns(
        table=table,
        data=pd.DataFrame(in_order, index=parser.rows),
        left_out=parser.left_out,
        unreadable_cells=parser.unreadable_cells,
        label=parser.label,
        decimal=decimal,
        evidence=in_file,
    )


class _Parser:
    """The steps of `parse_columns`, and what they have found so far."""

    def __init__(self, table: Table, options: ReadingOptions, reference: Columns | None) -> None:
        self.table = table
        self.options = options
        self.rows = table.data_rows()
        self.markers = MissingMarkers(extra=options.gap, exempt=options.not_gap)
        self.in_reference = reference.evidence if reference else FileEvidence()
        self.reference_data = reference.data if reference else pd.DataFrame()

        # After the first pass, each column is in one of these four, under its name.
        self.waiting_numbers: dict[str, pd.DataFrame] = {}  # the readings
        self.waiting_dates: dict[str, DateCells] = {}
        self.finished: dict[str, pd.Series] = {}
        self.left_out: dict[str, str] = {}  # the reason

        self.unreadable_cells: dict[str, pd.Series] = {}
        self.label: pd.Series | None = None

    # The first pass

    def read_label(self, name: str) -> None:
        """Read the column of known outliers, which is not scored."""
        self.label = kinds.as_categories(self._non_missing_cells(name))
        self.left_out[name] = "the label"

    def read_column(self, name: str, dtype: Dtype | None) -> None:
        """Read a column as categories, floats or dates, as `dtype` says, or by a guess if None."""
        text = self._non_missing_cells(name)
        if dtype is None:
            self._read_by_guess(name, text)
        elif isinstance(dtype, pd.CategoricalDtype):
            self._add_categories(name, text, known=dtype.categories)
        elif is_float_dtype(dtype):
            self._add_numbers(name, self._try_numbers(name, text))
        else:
            self.waiting_dates[name] = DateCells(text, read_dates(text), must_be_dates=True)

    def _read_by_guess(self, name: str, text: pd.Series) -> None:
        """Read a column as what it seems to hold.

        If the user has chosen the columns, none is left out and no numbers are taken for codes.
        """
        is_chosen = bool(self.options.columns)
        cells = self._try_numbers(name, text)
        has_numbers = kinds.are_numbers(cells.values, cells.words)
        has_codes = has_numbers and not is_chosen and kinds.are_codes(cells.text, cells.values)
        if has_numbers and not has_codes:
            self._add_numbers(name, cells)
            return

        objection = kinds.why_not_categories(text, has_codes)
        if objection == kinds.TIMES:  # they may yet be clear dates, as `settle_dates` will find
            self.waiting_dates[name] = DateCells(text, read_dates(text), must_be_dates=False)
        elif is_chosen:
            self._add_categories(name, text)
        elif objection:
            self.left_out[name] = objection
        else:
            if has_codes or kinds.are_amounts(text):
                self._note(f"Took {name} for categories: it has codes, or several units.")
            self._add_categories(name, text)

    def _trimmed_cells(self, name: str) -> pd.Series:
        """Return a column's cells in the rows of data, without outer spaces and quotation marks."""
        text = self.table.text[name].loc[self.rows].str.strip()
        return replace(text, QUOTED, r"\1")

    def _non_missing_cells(self, name: str) -> pd.Series:
        """Return a column's trimmed cells, without those that mark a missing value."""
        return self.markers.drop_from_text(name, self._trimmed_cells(name))

    def _try_numbers(self, name: str, text: pd.Series) -> NumberCells:
        readings = self.table.numbers(name, text)
        values = with_mark(readings, ".")
        is_number = values.notna()
        others = text[~is_number]
        words = others[~others.str.lower().isin(MARKERS_AMONG_NUMBERS)]
        return NumberCells(readings, values[is_number], text[is_number], words)

    def _add_numbers(self, name: str, cells: NumberCells) -> None:
        """Keep a column of numbers for the second pass, and note the cells that were not plain."""
        self.waiting_numbers[name] = cells.readings
        if not notation.are_plain(cells.text):
            self._note_notation(name, cells.text)
        self._note_cells(f"Not a number in {name}, so taken as a gap", cells.words)
        self.unreadable_cells[f"{name} is not a number"] = cells.words

    def _note_notation(self, name: str, text: pd.Series) -> None:
        """Note the numbers that have a bound or a footnote, or that lack their column's unit."""
        bounds = text[matches(text, notation.BOUND)]
        self._note_cells(f"Taken at its bound in {name}", bounds)
        footnoted = text[matches(text, notation.FOOTNOTE)]
        self._note_cells(f"Read without its mark in {name}", footnoted)
        has_unit = matches(text, ENDS_IN_UNIT)
        if is_mostly_true(has_unit):
            example = text[has_unit].iloc[0]
            remark = f"Read on the scale of {example!r} in {name}, though without its unit"
            self._note_cells(remark, text[~has_unit])

    def _add_categories(self, name: str, text: pd.Series, known: Collection[str] = ()) -> None:
        """Finish a column of categories, and note an NA that may have been one of them."""
        self.finished[name] = kinds.as_categories(text, known)
        na_may_be_code = "na" in self.markers.usual and matches(text, LETTER_CODE).all()
        if na_may_be_code and (self._trimmed_cells(name) == "NA").any():
            self._note(f"NA in {name} is taken as a gap; if it is a code, add --not-gap NA.")

    # The second pass

    def pooled_evidence(self, already_read: Collection[str]) -> FileEvidence:
        """Return the evidence in the waiting columns, and in those that have not been read."""
        first_rows = self.table.text.loc[self.rows[:EVIDENCE_ROWS]]
        in_file = conventions.evidence_in(self.table, first_rows.drop(columns=list(already_read)))
        for readings in self.waiting_numbers.values():
            in_file.marks += evidence(readings)
        for cells in self.waiting_dates.values():
            in_file.orders += evidence(cells.readings)
        return in_file

    def settle_dates(self, in_file: FileEvidence) -> None:
        """Finish the waiting dates, with a missing value for each cell that is no clear date.

        A column without any clear date is left out, or taken for categories if the user chose the
        columns. But if it holds dates in the reference, it stays, with every value missing.
        """
        for name, cells in self.waiting_dates.items():
            days = conventions.settled_dates(
                self.table, name, cells.readings, in_file.orders, self.in_reference.orders
            )
            if not days.empty or cells.must_be_dates:
                self.finished[name] = conventions.with_centuries(
                    self.table, name, days, cells.text, self.reference_data.get(name)
                )
                unclear = cells.text.drop(days.index)
                self._note_cells(f"Not a clear date in {name}, so taken as a gap", unclear)
                self.unreadable_cells[f"{name} is not a clear date"] = unclear
            elif self.options.columns:
                self.finished[name] = kinds.as_categories(cells.text)
                self._note(f"Took {name} for categories: it has {kinds.TIMES}.")
            else:
                self.left_out[name] = kinds.TIMES

    def settle_numbers(self, in_file: FileEvidence, file_mark: str) -> None:
        """Finish the waiting numbers, each column with its own decimal mark.

        `file_mark` is the file's usual one. It serves only to read and to suggest `--gap` values.
        """
        for name, readings in self.waiting_numbers.items():
            mark = self._decimal_mark(name, readings, in_file)
            numbers = self.markers.mask_in_numbers(name, with_mark(readings, mark), file_mark)
            self.table.notes += notes_on_codes(name, numbers, file_mark)
            self.finished[name] = numbers

    def _decimal_mark(self, name: str, readings: pd.DataFrame, in_file: FileEvidence) -> str:
        """Return a column's decimal mark. If the user gave it, note cells that need the other."""
        given = self.options.decimal
        if given is None:
            reference = self.reference_data.get(name)
            return conventions.decimal_mark(self.table, name, readings, in_file.marks, reference)
        needs_other_mark = readings[given].isna() & readings.notna().any(axis=1)
        cells = self.table.text.loc[readings.index[needs_other_mark], name]
        self._note_cells(f"Read with the other decimal mark than asked in {name}", cells)
        return given

    # Notes

    def _note(self, sentence: str) -> None:
        self.table.notes.append(sentence)

    def _note_cells(self, remark: str, cells: pd.Series) -> None:
        """Note a remark on some cells, if there are any, with their text and rows."""
        if not cells.empty:
            self._note(f"{remark}: {_describe_cells(cells)}.")


def _describe_cells(cells: pd.Series) -> str:
    """List each text with its first row, the rarest first, since a long list is cut short.

    >>> _describe_cells(pd.Series({2: "ERR", 5: "ERR", 9: "2..5"}))
    "'2..5' in row 9, 'ERR' in row 2 (2 times)"
    """
    counts = Counter(cells)
    first_row = {cell: row for row, cell in cells.drop_duplicates().items()}
    descriptions = []
    for cell in sorted(counts, key=lambda each: counts[each]):
        times = f" ({counts[cell]:,} times)" if counts[cell] > 1 else ""
        descriptions.append(f"{one_line(cell)!r} in row {first_row[cell]}{times}")
    return listed(descriptions)
