"""Build a `Table` from the rows of a text file or a sheet.

1. Find the header (`header.py`), and skip what is above it.
2. Bring each row below it to the header's width, or refuse the row.
3. Set aside the rows that are not data (`non_data.py`).

A row's *position* counts from 0. Its *number* counts from 1, as in a spreadsheet.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa

from irvis.beyond.score.header import TableStart, find_start, is_blank, may_lack_first_name
from irvis.beyond.score.names import distinct_names
from irvis.beyond.score.non_data import REMARK, set_aside_non_data
from irvis.beyond.score.table import Table, as_text, check_size
from irvis.beyond.score.wording import counted, listed, one_line
from irvis.errors import InputError

Row = list[Any]  # text from a text file; from a sheet also numbers, dates and booleans

HEAD_ROWS = 200  # rows looked at to tell the header from data
BLOCK_ROWS = 2_000  # rows held as Python objects at one time, since those take much more memory
TITLES_QUOTED = 3  # skipped rows that a note shows; the rest are counted
COMMENT = re.compile(r"#(?!\w)")  # "# checked" or "##", but not "#12" or "#N/A"


def tabulate(
    rows: Iterator[Row], row_count: int, header_row: int | None, delimiter: str | None = None
) -> Table:
    """Return the table among a file's rows.

    Parameters
    ----------
    rows
        Every row of the file, with an empty list for an empty line.
    row_count
        About how many there are, so that a file that is too large is refused early.
    header_row
        The number of the header's row, 0 if there is no header, or None to guess.
    delimiter
        A text file's delimiter. None means that the rows hold a sheet's typed cells.
    """
    if header_row is not None and not 0 <= header_row <= sys.maxsize - HEAD_ROWS:
        raise InputError(f"there is no row {header_row}, so it cannot be the header")
    head = list(islice(rows, HEAD_ROWS + (header_row or 0)))
    check_size(columns=max(map(len, head), default=0))
    head_text = [[as_text(cell) for cell in row] for row in head]
    start = _table_start(head_text, header_row)
    table = _table_with_header(head_text, start, delimiter)
    check_size(rows=row_count - start.position - 1, columns=len(table.header))
    _note_titles(table, head_text[: start.position])
    if not start.has_header and header_row is None:
        number = start.position + 1
        table.notes.append(
            f"Found no header; if row {number} holds the names, add --header {number}."
        )

    rows_above_data = start.position + 1 if start.has_header else start.position
    numbered_rows = enumerate(chain(head[rows_above_data:], rows), start=rows_above_data + 1)
    _fill(table, _at_header_width(numbered_rows, table), rows_above_data)
    set_aside_non_data(table)
    return table


def _table_start(head: list[list[str]], header_row: int | None) -> TableStart:
    """Return where the table starts, as the user says or else by a guess."""
    if header_row is None:
        return find_start(head)
    if header_row == 0:
        return TableStart(find_start(head).position, has_header=False)
    position = header_row - 1
    if position >= len(head) or is_blank(head[position]):
        raise InputError(f"row {header_row} is empty, so it cannot be the header")
    return TableStart(position, has_header=True)


def _table_with_header(head: list[list[str]], start: TableStart, delimiter: str | None) -> Table:
    """Return a table that has its header, and no rows yet."""
    first_row = head[start.position]
    if not start.has_header:
        return Table(distinct_names([""] * len(first_row)), delimiter=delimiter)

    table = Table(first_row, delimiter=delimiter)
    rows_below = [row for row in head[start.position + 1 :] if not is_blank(row)]
    if not delimiter or not may_lack_first_name(first_row, rows_below):
        return table
    if any(row[-1].strip() for row in rows_below):
        table.header = ["", *first_row]
        table.row_names = distinct_names(table.header)[0]
        table.notes.append(
            "The header is one cell short, so the first column is taken for row names."
        )
    else:
        table.notes.append(
            "The header is one cell short, and each row's last cell is empty and was dropped. "
            "If the first column holds row names instead, give it a heading."
        )
    return table


def _note_titles(table: Table, rows_above: list[list[str]]) -> None:
    titles = [repr(one_line(" ".join(row))) for row in rows_above if not is_blank(row)]
    if titles:
        table.notes.append(f"Skipped above the table: {listed(titles, TITLES_QUOTED)}.")


def _at_header_width(rows: Iterable[tuple[int, Row]], table: Table) -> Iterator[tuple[int, Row]]:
    """Yield numbered rows, padded or cut to the width of the table's header.

    A row that has that width already, as a sheet's rows do unless they are empty, is yielded as it
    is. Of the others:

    - A blank one is dropped.
    - A comment, or a footer (a short row after a blank line), is yielded and also added to
      `table.unscored_rows`. But if data follows a footer of several cells, the footer was a damaged
      row of data after all, and is refused.
    - Any other is data. It is refused if it ends before the last column that has a name, or has
      text beyond the header's width.
    """
    width = len(table.header)
    named_width = max(number for number, name in enumerate(table.header, 1) if name.strip())
    follows_blank = False  # whether a blank line was dropped since the last ordinary row
    error_if_table_goes_on = None
    for number, row in rows:
        if len(row) == width:
            cells = row
        elif is_blank(row):
            follows_blank = True
            continue
        elif COMMENT.match(row[0]):
            table.unscored_rows[number] = REMARK
            whole_line = (table.delimiter or "").join(row)
            yield number, _resized([whole_line], width)
            continue
        elif follows_blank and _may_be_footer(row, width):
            table.unscored_rows[number] = REMARK
            if len(row) > 1 and error_if_table_goes_on is None:
                error_if_table_goes_on = _wrong_width_error(number, row, width)
            yield number, _resized(row, width)
            continue
        else:
            cells = _resized_without_loss(number, row, width, named_width)

        if error_if_table_goes_on and not is_blank(cells):
            raise error_if_table_goes_on
        follows_blank = False
        yield number, cells


def _may_be_footer(row: list[str], width: int) -> bool:
    """Return whether a row is at most half as wide as the table, and starts with no digit."""
    return len(row) <= width / 2 and not row[0][:1].isdigit()


def _resized(row: list[str], width: int) -> list[str]:
    padding = [""] * (width - len(row))
    return row[:width] + padding


def _resized_without_loss(number: int, row: list[str], width: int, named_width: int) -> list[str]:
    """Resize a row, but refuse one that ends before the last named column or would lose text."""
    if len(row) < named_width or not is_blank(row[width:]):
        raise _wrong_width_error(number, row, width)
    return _resized(row, width)


def _wrong_width_error(number: int, row: list[str], width: int) -> InputError:
    """Return the error for a row with too few or too many cells, with the likeliest remedy."""
    if width == 1 and row[1].isdigit():
        advice = "if its commas are decimal marks, add --delimiter ';'"
    elif any(cell.startswith(' "') for cell in row):
        advice = "take out the space before its quotation mark"
    else:
        advice = "mend the row, or name the --delimiter or the --header row"
    cells = counted(len(row), "cell")
    return InputError(f"row {number} has {cells} where the table has {width}; {advice}")


def _fill(table: Table, rows: Iterator[tuple[int, Row]], rows_above_data: int) -> None:
    """Put numbered rows into the table's `text` and, if they are from a sheet, its `stored`."""
    names = distinct_names(table.header)
    dtype = str if table.delimiter else object
    blocks = []
    while block := dict(islice(rows, BLOCK_ROWS)):
        # The `row_count` that `tabulate` checked is too low if the file has a lone quotation mark.
        last_row_number = max(block)
        check_size(rows=last_row_number - rows_above_data, columns=len(names))
        blocks.append(pd.DataFrame.from_dict(block, orient="index", dtype=dtype, columns=names))
    if not blocks:
        raise InputError("the file has no rows below its header")
    cells = pd.concat(blocks)
    if not table.delimiter:
        table.stored = cells
        cells = cells.map(as_text)
    # The blocks are joined, because Arrow compiles a pattern anew for each piece of a column.
    table.text = pa.table(cells).combine_chunks().to_pandas().astype(str)
