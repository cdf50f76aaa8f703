"""Write the table of `-o` as an Excel workbook.

Cells are written one by one, and not with `DataFrame.to_excel`. That lets us store as text whatever
Excel would change or run, and keeps only one row of the workbook in memory.
"""

import datetime
import math
from decimal import Decimal
from pathlib import Path

import pandas as pd
import xlsxwriter

from irvis.beyond.score.columns import Columns
from irvis.beyond.score.output_types import typed_cells
from irvis.beyond.score.table import Table
from irvis.errors import InputError

# Excel's own limits.
MAX_ROWS = 1_048_575  # below the header
MAX_CELL_CHARACTERS = 32_767
MAX_DIGITS = 15
EARLIEST_DATE = "1900-03-01"  # Excel has a false 29 February 1900, so earlier dates are a day off
LATEST_DATE = "9999-12-31 23:59:59"  # a later moment may be rounded up to the year 10000

COLUMN_WIDTH = 18  # in characters, which is room for a date with its time
TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    pd.Timestamp: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
    pd.Timedelta: "[h]:mm:ss",
}


def check_fits(table: Table) -> None:
    """Raise an `InputError` if a workbook would lose some of the table's rows or text."""
    if len(table.text) > MAX_ROWS:
        raise InputError(f"a sheet holds {MAX_ROWS:,} rows; write .csv or .parquet")
    for name, cells in table.text.items():
        lengths = cells.str.len()
        if lengths.max() > MAX_CELL_CHARACTERS:
            place = f"row {lengths.idxmax()} of {name}"
            raise InputError(f"{place} is too long for an Excel cell; write .csv or .parquet")


def write_workbook(columns: Columns, added: pd.DataFrame, path: Path) -> None:
    """Write one sheet, with the input's columns and then the `added` ones."""
    header = [*columns.table.header, *added.columns]
    body = [typed_cells(columns, name) for name in columns.table.text]
    body += [added[name].astype(object) for name in added]  # Arrow's types are slow to loop over
    with path.open("wb") as file:
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        _add_sheet(workbook, header, body)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps, such as a full disk


def _add_sheet(workbook: xlsxwriter.Workbook, header: list[str], body: list[pd.Series]) -> None:
    """Add a sheet with a frozen header, and below it a column for each series of `body`."""
    sheet = workbook.add_worksheet("scores")
    bold = workbook.add_format({"bold": True})
    format_by_type = {
        cell_type: workbook.add_format({"num_format": pattern})
        for cell_type, pattern in TIME_FORMATS.items()
    }
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(header) - 1, COLUMN_WIDTH)
    for column, name in enumerate(header):
        sheet.write_string(0, column, name, bold)
    for row, cells in enumerate(zip(*body, strict=True), start=1):
        for column, cell in enumerate(cells):
            if _excel_can_hold(cell):
                sheet.write(row, column, cell, format_by_type.get(type(cell)))
            elif cell is not pd.NA and cell != "":
                # Unlike `write`, this never makes a formula or a link of the text.
                sheet.write_string(row, column, str(cell))


def _excel_can_hold(cell: object) -> bool:
    """Return whether a cell is a number, a boolean or a time that Excel can store unchanged."""
    if isinstance(cell, str):  # the commonest case first, for speed
        return False
    if isinstance(cell, float):
        return math.isfinite(cell)
    if isinstance(cell, int | Decimal):  # a boolean is an int too
        return Decimal(f"{cell:.{MAX_DIGITS}g}") == cell
    return type(cell) in TIME_FORMATS and _excel_can_hold_time(cell)


def _excel_can_hold_time(cell: object) -> bool:
    """Return whether a date, time or duration is within Excel's range, and has no time zone."""
    # Compared as text, which works alike for dates with and without a time.
    if isinstance(cell, datetime.date) and not EARLIEST_DATE <= str(cell) <= LATEST_DATE:
        return False
    has_time_zone = isinstance(cell, datetime.datetime | datetime.time) and cell.tzinfo is not None
    return not has_time_zone
