"""Read a CSV, TSV, Excel or Parquet file into a `Table`, changing no cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from bs4 import UnicodeDammit

from irvis.beyond.score.layout import tabulate
from irvis.beyond.score.names import distinct_names
from irvis.beyond.score.reading_options import ReadingOptions
from irvis.beyond.score.table import LIMITS, Table, as_text, check_size
from irvis.beyond.score.workbooks import WORKBOOK_SIGNATURES, read_workbook
from irvis.errors import InputError

PARQUET_SIGNATURE = b"PAR1"
SAMPLE_CHARACTERS = 50_000  # the start of a text, by which it is judged; more would take longer

DEFAULT_ENCODINGS = ["utf-8", "windows-1252"]
#: For each byte-order mark, as `UnicodeDammit` names it, the codec that writes such a mark.
CODEC_WITH_MARK = {
    "utf-8": "utf-8-sig",
    "utf-16be": "utf-16",
    "utf-16le": "utf-16",
    "utf-32be": "utf-32",
    "utf-32le": "utf-32",
}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")  # not tab, line ends or escape
MAX_CONTROL_SHARE = 0.05  # text has next to none, and random bytes have about 10%

DELIMITERS = [",", ";", "\t", "|"]
NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}
LEADING_COMMENTS = re.compile(
    r"""
    \A (?: \# [ #] .* \n )+     # lines at the very start that begin with "# " or "##"
    (?= . )                     # if some text follows them
    """,
    re.VERBOSE,
)
NOT_ROWS = ("```", "\x1a")  # a Markdown fence, and the end-of-file mark of old Windows programs


class Decoded(NamedTuple):
    """A file's text, and the encoding in which to write it again, with any byte-order mark."""

    text: str
    encoding: str


def read_file(path: Path, options: ReadingOptions) -> Table:
    """Return the table in a file, whose format is told by its content and not by its name."""
    check_size(byte_count=path.stat().st_size)
    content = path.read_bytes()
    if not content:
        raise InputError("the file is empty")
    if content.startswith(WORKBOOK_SIGNATURES):
        return read_workbook(content, options.sheet, options.header)
    if options.sheet:
        raise InputError("--sheet is for workbooks, and this file is not one")
    if content.startswith(PARQUET_SIGNATURE) and b"\0" in content:  # text may start with PAR1 too
        return _read_parquet(content)
    return _read_text(content, options)


def _read_text(content: bytes, options: ReadingOptions) -> Table:
    """Return the table in a file of delimited text."""
    text, encoding = _decode(content, options.encoding)
    if options.delimiter:
        delimiter = _given_delimiter(options.delimiter)
    else:
        delimiter = _detect_delimiter(text[:SAMPLE_CHARACTERS])

    utf8 = text.encode()  # a StringIO would take four bytes for each character
    lines = io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")
    previous_limit = csv.field_size_limit(LIMITS["bytes"])  # the setting is the whole process's
    try:
        table = tabulate(_csv_rows(lines, delimiter), _count_rows(utf8), options.header, delimiter)
    finally:
        csv.field_size_limit(previous_limit)

    table.encoding = encoding
    if not options.encoding and not encoding.startswith("utf"):
        table.notes.append(f"Read as {encoding} text; if letters look wrong, name the --encoding.")
    return table


def _decode(content: bytes, given: str | None) -> Decoded:
    """Decode a file by its byte-order mark, or else the `given` encoding, or else a guess.

    `UnicodeDammit` makes text of any bytes. So the file is refused if that took replacement
    characters, or another encoding than the stated one, or if the result is binary data.
    """
    result = UnicodeDammit(content, user_encodings=[given] if given else DEFAULT_ENCODINGS)
    text = result.unicode_markup or ""
    encoding = str(result.original_encoding)
    marked_encoding = result.detector.sniffed_encoding

    stated = marked_encoding or given
    is_overruled = stated and encoding != result.find_codec(stated)
    if (text and result.contains_replacement_characters) or is_overruled or _is_binary(text):
        raise InputError(
            "the file is not CSV, TSV, Excel or Parquet (if it is text, name its right --encoding)"
        )
    return Decoded(text, CODEC_WITH_MARK[marked_encoding] if marked_encoding else encoding)


def _is_binary(text: str) -> bool:
    sample = text[:SAMPLE_CHARACTERS]
    return len(CONTROL_CHARACTER.findall(sample)) > MAX_CONTROL_SHARE * len(sample)


def _given_delimiter(given: str) -> str:
    """Return the character that a value of `--delimiter` stands for."""
    if given in NAMED_DELIMITERS:
        return NAMED_DELIMITERS[given]
    if len(given) > 1 or given in '"\r\n':
        raise InputError(f"--delimiter must be one character, 'tab' or 'space', not {given!r}")
    return given


def _detect_delimiter(sample: str) -> str:
    """Return the delimiter in the start of a text. Comments above the table have no say."""
    sample = LEADING_COMMENTS.sub("", sample).replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=DELIMITERS)
    if dialect is None:
        raise InputError("it is not clear what separates the cells; name the --delimiter")
    return dialect.delimiter or ","  # a single column has none


def _count_rows(utf8: bytes) -> int:
    """Count the line ends outside quotation marks, which is much faster than parsing the rows."""
    line_end = "\r" if utf8.count(b"\r") > utf8.count(b"\n") else "\n"
    characters = np.frombuffer(utf8, dtype=np.uint8)
    is_line_end = characters == ord(line_end)
    is_quote = characters == ord('"')
    is_quoted = np.logical_xor.accumulate(is_quote)  # true after an odd number of quotation marks
    return int(np.count_nonzero(is_line_end & ~is_quoted))


def _csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Yield the cells of each row.

    `pandas.read_csv` cannot serve: it pads short rows, which then look like rows with missing
    values, and it needs to be told where the table starts.
    """
    is_aligned_by_spaces = delimiter == " "
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=is_aligned_by_spaces, strict=True
    )
    rows_read = 0
    try:
        for row in reader:
            rows_read += 1
            if len(row) == 1 and row[0].startswith(NOT_ROWS):
                yield []
            else:
                yield row
    except csv.Error as error:
        raise InputError(
            f"row {rows_read + 1} has a quotation mark out of place ({error}); mend the row or, if "
            "spaces separate the cells, add --delimiter space"
        ) from None


def _read_parquet(content: bytes) -> Table:
    """Return the table in a Parquet file. Its header is no row, so the data starts in row 1."""
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(rows=file.metadata.num_rows, columns=len(file.schema_arrow))
        original = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"the file cannot be read as Parquet ({error})") from None
    renamed = original.rename_columns(distinct_names(original.column_names))
    stored = renamed.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    stored.index += 1
    text_columns = {name: _column_as_text(renamed[name]) for name in stored}
    text = pd.DataFrame(text_columns, index=stored.index, dtype=str)
    return Table(original.column_names, text=text, stored=stored, parquet=original)


def _column_as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray | list[str]:
    """Return a Parquet column as text. Arrow converts the plain types, and Python the others."""
    if pa.types.is_primitive(cells.type) and not pa.types.is_duration(cells.type):
        return cells.cast("string").fill_null("")
    return [as_text(cell) for cell in cells.to_pylist()]
