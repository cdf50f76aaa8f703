"""Read a CSV, TSV, Excel or Parquet file into a `Table`, changing no cell."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import python_calamine as calamine
from bs4 import UnicodeDammit

from irvis.beyond.score.layout import HEAD, find_header, set_aside
from irvis.beyond.score.messages import brief, counted, listed, progress
from irvis.beyond.score.table import MAX_BYTES, TEXT, Table, check_size, distinct_names

CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
NOT_ROWS = ("```", "\x1a")  # a Markdown fence, and the end-of-file mark of old Windows programs
WITH_MARK = {"utf-8": "utf-8-sig"} | {f"utf-{n}{e}e": f"utf-{n}" for n in (16, 32) for e in "bl"}
BLOCK = 2_000


def read_table(
    path: Path,
    *,
    sheet: str | None = None,
    header: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The table in a file of any supported kind. `header` is a row number, or 0 for none."""
    check_size(size=path.stat().st_size)
    content = path.read_bytes()
    if not content.strip():
        raise ValueError("the file is empty")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        table = _read_workbook(content, sheet, header)
    elif sheet is not None:
        raise ValueError("--sheet is for workbooks, and this file is not one")
    elif content.startswith(b"PAR1") and b"\0" in content:
        return _read_parquet(content)
    else:
        table = _read_text(content, header, delimiter, encoding)
    set_aside(table)
    return table


def _read_text(
    content: bytes, header: int | None, delimiter: str | None, encoding: str | None
) -> Table:
    known = [encoding] if encoding and encoding not in WITH_MARK.values() else []
    decoded = UnicodeDammit(content, known, user_encodings=["utf-8", "cp1252"])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    start, content = text[:50_000], text.encode()
    failed = decoded.contains_replacement_characters or (known and len(decoded.tried_encodings) > 1)
    if failed or len(CONTROL.findall(start)) > len(start) / 20:
        raise ValueError(
            "the file is not CSV, TSV, Excel or Parquet (if it is text, name its right --encoding)"
        )
    check_size(rows=(total := _count_rows(content)) - 1)
    if delimiter is None:
        start = re.sub(r"\A(?:#[ #].*\n)+(?=.)|\0", "", start)  # comments have no say
        dialect = clevercsv.Detector().detect(start, delimiters=list(",;\t|"))
        if dialect is None:
            raise ValueError("it is not clear what separates the cells; name the --delimiter")
        delimiter = dialect.delimiter or ","  # a single column has none
    csv.field_size_limit(MAX_BYTES)
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == " ", strict=True)
    table = _tabulate(_records(reader), header, total, delimiter)
    table.encoding = WITH_MARK.get(decoded.detector.sniffed_encoding or "", used)
    if not known and not used.startswith("utf"):
        name = used.replace("cp1252", "Windows-1252")
        table.notes.append(f"Read as {name} text; if letters look wrong, name the --encoding.")
    return table


def _count_rows(content: bytes) -> int:
    """The line ends outside quotation marks, so that a file too large is refused unread."""
    data = np.frombuffer(content, np.uint8)
    ends = data == ord(max(b"\n", b"\r", key=content.count))
    return int(np.count_nonzero(ends & ~np.logical_xor.accumulate(data == ord('"'))))


def _records(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    row = 0
    try:
        for record in reader:
            row += 1
            yield [] if len(record) == 1 and record[0].startswith(NOT_ROWS) else record
    except csv.Error as error:
        raise ValueError(f"row {row + 1} has a quotation mark out of place ({error})") from None


def _read_workbook(content: bytes, name: str | None, header: int | None) -> Table:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_size(size=sum(part.file_size for part in archive.infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        if name is None:
            shown = calamine.SheetVisibleEnum.Visible
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        else:
            names = [sheet for sheet in book.sheet_names if sheet.casefold() == name.casefold()]
        if not names:
            raise ValueError(
                f"no sheet is called {name!r}; there are {listed(book.sheet_names, 20)}"
            )
        merges = b"opendocument" not in content[:200]  # the library finds them in Excel files only
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"the file cannot be read as a workbook ({error})") from None
    check_size(rows=sheet.height, columns=sheet.width)
    top, left = sheet.start or (0, 0)
    rows: list[Any] = [[]] * top + [
        [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    blocks = sheet.merged_cell_ranges if merges else []
    for (i, j), (bottom, right) in blocks:
        if top <= i < len(rows) and 0 <= (j := j - left) < len(rows[i]):
            alone = sum(cell != "" for cell in rows[i]) == 1  # a title or a remark stays one cell
            block = slice(j, j + 1 if alone else right - left + 1)
            for row in rows[i : bottom + 1]:
                row[block] = [rows[i][j]] * len(row[block])
    table = _tabulate(iter(rows), header, sheet.height, None)
    if blocks:
        table.notes.append(f"Filled {counted(len(blocks), 'merged block')} from the first cell.")
    table.encoding = "utf_8_sig"  # the mark by which Excel knows UTF-8
    if others := [other for other in names if other != sheet.name]:
        table.notes.append(
            f"Read the largest sheet, {sheet.name}; --sheet chooses {listed(others)}."
        )
    return table


def _read_parquet(content: bytes) -> Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(rows=file.metadata.num_rows, columns=len(file.schema_arrow))
        data = file.read()
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"the file cannot be read as Parquet ({error})") from None
    names = distinct_names(data.column_names)
    stored = data.rename_columns(names).to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    stored.index = pd.RangeIndex(1, len(stored) + 1)
    text = pd.DataFrame({name: _column_as_text(stored[name]) for name in names}, stored.index)
    return Table(data.column_names, text, stored, data.schema)


def _column_as_text(cells: pd.Series) -> pd.Series:
    kind = cells.dtype.pyarrow_dtype
    if pa.types.is_primitive(kind) and not pa.types.is_duration(kind):
        return cells.astype(TEXT).fillna("")
    return pd.Series(list(map(_as_text, pa.array(cells).to_pylist())), cells.index, TEXT)


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # a workbook has no other kind of whole number
    return "" if cell is None else str(cell)


def _tabulate(
    rows: Iterator[list[Any]], header: int | None, total: int, delimiter: str | None
) -> Table:
    """Find the header, then gather the rows below it in blocks. A sheet has no delimiter."""
    typed = delimiter is None
    head = list(islice(rows, HEAD + (header or 0)))
    check_size(columns=max(map(len, head), default=0))
    words = [list(map(_as_text, row)) for row in head]
    first, named = (header - 1, True) if header else find_header(words)
    if first >= len(head) or not head[first]:
        raise ValueError(f"row {header} is empty, so it cannot be the header")
    named = named and header != 0
    names = distinct_names(words[first] if named else [""] * len(head[first]))
    check_size(rows=total - 1 - first, columns=len(names))
    table = Table(words[first] if named else names, pd.DataFrame(), delimiter=delimiter)
    if above := [brief(" ".join(row)) for row in words[:first] if "".join(row).strip()]:
        table.notes.append(f"Skipped above the table: {listed(map(repr, above), 3)}.")
    if not named and header is None:
        table.notes.append(
            f"Found no header; if row {first + 1} holds the names, add --header {first + 1}."
        )

    body = enumerate(chain(head[first + named :], rows), first + named + 1)
    body = _rectangular(progress(body, "Reading", total), table)
    index: list[int] = []
    stored: list[list[Any]] = []
    blocks = []
    while block := list(islice(body, BLOCK)):
        numbers, records = zip(*block, strict=True)
        index += numbers
        check_size(rows=len(index), columns=len(names))  # a lone " misleads the first count
        columns = zip(*records, strict=True)
        blocks.append(
            [pa.array(map(_as_text, c) if typed else c, pa.large_string()) for c in columns]
        )
        stored += records if typed else ()
    if not blocks:
        raise ValueError("the file has no rows below its header")
    text = pa.table([pa.concat_arrays(parts) for parts in zip(*blocks, strict=True)], names)
    table.text = text.to_pandas(types_mapper=pd.ArrowDtype).set_axis(index)
    table.stored = pd.DataFrame(stored, index, names, dtype=object) if typed else None
    return table


def _rectangular(rows: Iterator[tuple[int, list[Any]]], table: Table) -> Any:
    """The rows at the header's width. A blank line is dropped, and a ragged row is refused."""
    width = len(table.header)
    named = max(place for place, name in enumerate(table.header, 1) if name.strip())
    after_blank, footer = False, None
    for number, row in rows:
        if len(row) == width > 1:
            if footer and "".join(row).strip():
                raise footer  # the table goes on, so the short row was one of its own
            after_blank = False
        elif not row or (len(row) != width and not "".join(row).strip()):
            after_blank = True
            continue
        elif len(row) != width and re.match(r"#(?!\w)", row[0]):
            table.aside[number], row = "a remark", [(table.delimiter or "").join(row)]
        elif after_blank and len(row) <= width / 2 and not row[0][:1].isdigit():
            table.aside[number] = "a remark"
            footer = footer or (_ragged(number, row, width) if len(row) > 1 else None)
        elif len(row) < named or "".join(row[width:]).strip():
            raise _ragged(number, row, width)
        yield number, row if len(row) == width else (row + [""] * width)[:width]


def _ragged(number: int, row: list[str], width: int) -> ValueError:
    advice = "mend the row, or name the --delimiter or the --header row"
    if width == 1 and row[1].isdigit():
        advice = "if its commas are decimal marks, add --delimiter ';'"
    elif any(cell.startswith(' "') for cell in row):
        advice = "take out the space before its quotation mark"
    cells = counted(len(row), "cell")
    return ValueError(f"row {number} has {cells} where the table has {width}; {advice}")
