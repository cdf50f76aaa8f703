"""Read one sheet of an Excel or OpenDocument workbook into a `Table`."""

import io
import zipfile

import python_calamine as calamine

from irvis.beyond.score.layout import Row, tabulate
from irvis.beyond.score.table import Table, check_size
from irvis.beyond.score.wording import counted, listed
from irvis.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"  # .xlsx and .ods
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"  # .xls
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE)
MEDIA_TYPE_BYTES = 200  # an OpenDocument file names its type within so many bytes of its start
SHEETS_LISTED = 20  # in the error about an unknown sheet; the rest are counted

Position = tuple[int, int]  # a row and a column, counted from 0 at the sheet's cell A1


def read_workbook(content: bytes, sheet_name: str | None, header_row: int | None) -> Table:
    """Return the table in the named sheet, or else in the largest visible one."""
    # Calamine finds merged cells in Excel files only.
    is_excel = b"opendocument" not in content[:MEDIA_TYPE_BYTES]
    try:
        book = _open(content)
        names = _candidate_sheets(book, sheet_name)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=is_excel) for name in names)
        sheet = max(sheets, key=lambda each: each.height * each.width)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"the file cannot be read as a workbook ({error})") from None
    check_size(rows=sheet.height, columns=sheet.width)

    first_row, first_column = sheet.start or (0, 0)  # Calamine skips what is empty before them
    rows: list[Row] = [[] for _ in range(first_row)]
    for row in sheet.to_python(preserve_errors=True):
        rows.append([cell.value if isinstance(cell, calamine.CellError) else cell for cell in row])
    merged_blocks = sheet.merged_cell_ranges if is_excel else None
    for top_left, bottom_right in merged_blocks or []:
        _fill_merged_block(rows, top_left, bottom_right, first_column)

    table = tabulate(iter(rows), sheet.height, header_row)
    table.encoding = "utf-8-sig"  # with the byte-order mark by which Excel knows UTF-8
    if merged_blocks:
        blocks = counted(len(merged_blocks), "merged block")
        table.notes.append(f"Filled {blocks} from the first cell.")
    other_names = [name for name in names if name != sheet.name]
    if other_names:
        table.notes.append(
            f"Read the largest sheet, {sheet.name}; --sheet chooses {listed(other_names)}."
        )
    return table


def _open(content: bytes) -> calamine.CalamineWorkbook:
    """Open a workbook, unless it would be too large once it is unpacked."""
    if content.startswith(ZIP_SIGNATURE):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        check_size(byte_count=sum(part.file_size for part in parts))
    return calamine.load_workbook(io.BytesIO(content))


def _candidate_sheets(book: calamine.CalamineWorkbook, given: str | None) -> list[str]:
    """Return the sheet that is called `given` in any letter case, or else all visible sheets."""
    if given:
        names = [name for name in book.sheet_names if name.casefold() == str(given).casefold()]
    else:
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
    if not names:
        existing = listed(book.sheet_names, SHEETS_LISTED)
        raise InputError(f"no sheet is called {given!r}; there are {existing}")
    return names


def _fill_merged_block(
    rows: list[Row], top_left: Position, bottom_right: Position, first_column: int
) -> None:
    """Copy a merged block's first cell into its other cells. The rows start at `first_column`.

    A cell that is alone in its row, such as a title, is copied only downwards. If it filled the
    row, it would look like a header.
    """
    top = top_left[0]
    bottom = bottom_right[0]
    left = top_left[1] - first_column
    right = bottom_right[1] - first_column
    if top >= len(rows) or not 0 <= left < len(rows[top]):
        return  # the block is empty, and starts outside the part of the sheet that is in use
    value = rows[top][left]
    filled_count = len(rows[top]) - rows[top].count("")
    if filled_count == 1:
        right = left
    for row in rows[top : bottom + 1]:
        for column in range(left, min(right + 1, len(row))):
            row[column] = value
