"""Read a CSV, TSV, Excel or Parquet file into a `Table`, changing no cell."""

import csv
import io
import re
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import python_calamine as calamine
from bs4 import UnicodeDammit

from irvis.beyond.score.table import LIMITS, Table, as_text, check_size, distinct_names, tabulate
from irvis.beyond.score.wording import counted, listed
from irvis.errors import InputError

SNIFFED = 50_000  # characters by which a text is judged
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
WITH_MARK = {"utf-8": "utf-8-sig"} | {f"utf-{n}{e}e": f"utf-{n}" for n in (16, 32) for e in "bl"}
NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}
NOT_ROWS = ("```", "\x1a")  # a Markdown fence, and the end-of-file mark of old Windows programs


def read_file(path: Path, options: Namespace) -> Table:
    """The table in a file, whose kind is told by its content and not by its name."""
    check_size(size=path.stat().st_size)
    content = path.read_bytes()
    if not content:
        raise InputError("the file is empty")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(content, options.sheet, options.header)
    if options.sheet:
        raise InputError("--sheet is for workbooks, and this file is not one")
    if content.startswith(b"PAR1") and b"\0" in content:
        return _read_parquet(content)
    return _read_text(content, options)


def _read_text(content: bytes, options: Namespace) -> Table:
    text, encoding = _decoded(content, options.encoding)
    delimiter, content = _delimiter(text[:SNIFFED], options.delimiter), text.encode()
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == " ", strict=True)
    users_limit = csv.field_size_limit(LIMITS["bytes"])  # the setting is the whole process's
    try:
        table = tabulate(_records(reader), _count_rows(content), options.header, delimiter)
    finally:
        csv.field_size_limit(users_limit)
    table.encoding = encoding
    if not options.encoding and not encoding.startswith("utf"):
        table.notes.append(f"Read as {encoding} text; if letters look wrong, name the --encoding.")
    return table


def _decoded(content: bytes, given: str | None) -> tuple[str, str]:
    """The text and its encoding, which writes a byte-order mark if the file has one."""
    guess: Any = UnicodeDammit(content, user_encodings=[given or "utf-8", "windows-1252"])
    encoding = WITH_MARK.get(guess.detector.sniffed_encoding) or given or guess.original_encoding
    with suppress(UnicodeError, LookupError):
        text = content.decode(encoding)
        if len(CONTROL.findall(text[:SNIFFED])) <= len(text[:SNIFFED]) / 20:
            return text, encoding
    raise InputError(
        "the file is not CSV, TSV, Excel or Parquet (if it is text, name its right --encoding)"
    )


def _delimiter(start: str, given: str | None) -> str:
    if given in NAMED_DELIMITERS:
        return NAMED_DELIMITERS[given]
    if given:
        if len(given) > 1 or given in '"\r\n':
            raise InputError(f"--delimiter must be one character, 'tab' or 'space', not {given!r}")
        return given
    start = re.sub(r"\A(?:#[ #].*\n)+(?=.)|\0", "", start)  # comments have no say
    dialect = clevercsv.Detector().detect(start, delimiters=list(",;\t|"))
    if dialect is None:
        raise InputError("it is not clear what separates the cells; name the --delimiter")
    return dialect.delimiter or ","  # a single column has none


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
        raise InputError(
            f"row {row + 1} has a quotation mark out of place ({error}); mend the row or, if "
            "spaces separate the cells, add --delimiter space"
        ) from None


def _read_workbook(content: bytes, name: str | None, header: int | None) -> Table:
    try:
        if content.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            check_size(size=sum(part.file_size for part in parts))
        book = calamine.load_workbook(io.BytesIO(content))
        if name:
            names = [
                sheet for sheet in book.sheet_names if sheet.casefold() == str(name).casefold()
            ]
        else:
            shown = calamine.SheetVisibleEnum.Visible
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        if not names:
            raise InputError(
                f"no sheet is called {name!r}; there are {listed(book.sheet_names, 20)}"
            )
        merges = b"opendocument" not in content[:200]  # the library finds them in Excel files only
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"the file cannot be read as a workbook ({error})") from None
    check_size(sheet.height, sheet.width)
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
    table = tabulate(iter(rows), sheet.height, header)
    table.encoding = "utf-8-sig"  # the mark by which Excel knows UTF-8
    if blocks:
        table.notes.append(f"Filled {counted(len(blocks), 'merged block')} from the first cell.")
    names.remove(sheet.name)
    if names:
        table.notes.append(
            f"Read the largest sheet, {sheet.name}; --sheet chooses {listed(names)}."
        )
    return table


def _read_parquet(content: bytes) -> Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        data = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"the file cannot be read as Parquet ({error})") from None
    named = data.rename_columns(distinct_names(data.column_names))
    stored = named.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    stored.index += 1
    text = pd.DataFrame({name: _spelt(named[name]) for name in stored}, stored.index, dtype=str)
    return Table(data.column_names, text, stored, data)


def _spelt(cells: pa.ChunkedArray) -> Any:
    """A Parquet column as text. Arrow spells the plain types, and Python the others."""
    if pa.types.is_primitive(cells.type) and not pa.types.is_duration(cells.type):
        return cells.cast("string").fill_null("")
    return list(map(as_text, cells.to_pylist()))
