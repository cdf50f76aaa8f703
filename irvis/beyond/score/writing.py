"""Write the input's rows again with their scores: never over an input, and whole or not at all."""

import datetime
import math
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from irvis.beyond.score.columns import ADDED, Columns
from irvis.beyond.score.table import Table
from irvis.beyond.score.values import CURRENCY, GAPS, evidence, matches, read_numbers
from irvis.beyond.score.wording import brief, counted, listed, with_remark
from irvis.errors import InputError

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767
WHOLE = r"-?(?:0|[1-9]\d{0,14})"  # neither padded, nor longer than Excel can hold
FORMULA = r"(?s)\s*[=+\-@].*"
SIGNED_NUMBER = (
    rf" *(?:-+|[+-]{CURRENCY}? ?[.,]?\d[\d.,'’\pZ]*(?:[eE][+-]?\d+)?(?:%|{CURRENCY}|\pL{{1,4}})?) *"
)
TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    pd.Timestamp: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
    pd.Timedelta: "[h]:mm:ss",
}


@contextmanager
def draft_of(
    path: Path | None, suffixes: Sequence[str], inputs: Sequence[Path]
) -> Iterator[Path | None]:
    """A draft that takes the place of `path`, if one is given, only once it is whole.

    Enter it before the work: it refuses a path that cannot be written, or that is an input.
    """
    if not path:
        yield None
        return
    real, suffix = path.resolve(), path.suffix.lower()
    if real.exists() and any(map(real.samefile, filter(Path.exists, inputs))):
        raise InputError(f"writing {path} would overwrite the input; choose another name")
    if suffix not in suffixes:
        raise InputError(f"{path} must end in {' or '.join(suffixes)}")
    if not real.parent.is_dir() or (real.exists() and not real.is_file()):
        raise InputError(f"cannot write {path}: it has no folder, or it is no ordinary file")
    draft = real.with_name(f".irvis-draft-{os.urandom(6).hex()}{suffix}")
    try:
        draft.touch(exist_ok=False)
        if real.exists():
            real.open("r+b").close()  # Windows refuses this while another program holds the file
            shutil.copymode(real, draft)
        yield draft
        draft.replace(real)
    except PermissionError:
        raise InputError(
            f"no permission to write {path}; if it is open in Excel or another program, close it"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def check_fits_excel(table: Table) -> None:
    """Refuse a table of which a workbook would lose a part."""
    if len(table.text) > EXCEL_ROWS:
        raise InputError(f"a sheet holds {EXCEL_ROWS:,} rows; write .csv or .parquet")
    for name, cells in table.text.items():
        if (lengths := cells.str.len()).max() > EXCEL_CHARACTERS:
            place = f"row {lengths.idxmax()} of {name}"
            raise InputError(f"{place} is too long for an Excel cell; write .csv or .parquet")


def write_table(columns: Columns, rows: pd.DataFrame, path: Path) -> list[str]:
    """Write the format that the suffix names, and return any notes for the user."""
    added = _added_columns(columns, rows)
    if path.suffix == ".parquet":
        _write_parquet(columns, added, path)
    elif path.suffix == ".xlsx":
        _write_workbook(columns, added, path)
    elif count := _write_text(columns, added, path):
        return [f"Put ' before {counted(count, 'cell')} that a spreadsheet would run as a formula."]
    return []


def _added_columns(columns: Columns, rows: pd.DataFrame) -> pd.DataFrame:
    """Score, rank, flag and reason for every row of the file, under names that it does not use."""
    table = columns.table
    kinds = {"score": "double[pyarrow]", "rank": "int64[pyarrow]", "flag": "bool[pyarrow]"}
    added = rows.astype(kinds).reindex(table.text.index)
    added.loc[list(table.aside), "reason"] = [f"not scored: {why}" for why in table.aside.values()]
    for remark, where in _not_checked(columns):
        added["reason"] = with_remark(added["reason"], where, remark)
    names, copy = list(ADDED), 1
    while table.text.columns.str.lower().isin(names).any():
        copy += 1
        names = [f"{name}_{copy}" for name in ADDED]
    return added.set_axis(names, axis=1)


def _not_checked(columns: Columns) -> Iterator[tuple[str, pd.Index]]:
    """Remarks on what the scores leave out, each with the rows that it belongs in.

    A column that was worth checking is named in every scored row. Identifiers and the like are
    named once, in the first.
    """
    rows = columns.data.index
    worth_checking, others = columns.unchecked()
    if others:
        yield f"not scored in any row: {_with_reasons(others)}", rows[:1]
    if worth_checking:
        yield f"not scored: {_with_reasons(worth_checking)}", rows
    for remark, words in columns.strays.items():
        if len(words):
            yield remark, words.index


def _with_reasons(left_out: dict[str, str]) -> str:
    """Columns in a few words, since a cell of a workbook is limited."""
    return listed((f"{brief(name, 60)} ({why})" for name, why in left_out.items()), 100)


def _write_text(columns: Columns, added: pd.DataFrame, path: Path) -> int:
    """Write in the input's own encoding and dialect. Returns how many cells were disarmed."""
    table, flag, count = columns.table, added.columns[2], 0

    def disarmed(cells: pd.Series) -> pd.Series:
        nonlocal count
        if cells.dtype != "str":
            return cells
        live = matches(cells, FORMULA) & ~matches(cells, SIGNED_NUMBER)
        count += live.sum()
        return cells.mask(live, "'" + cells) if live.any() else cells

    frame = table.text.join(added).apply(disarmed)
    frame[flag] = frame[flag].astype(str).str.lower()
    frame.to_csv(
        path,
        sep="\t" if path.suffix == ".tsv" else (table.delimiter or ",").replace("\t", ","),
        header=list(disarmed(pd.Series([*table.header, *added]))),
        index=False,
        decimal=columns.decimal if table.delimiter else ".",
        encoding=table.encoding,
        errors="backslashreplace",  # a reference's levels may hold letters that the encoding lacks
        lineterminator="\r\n",
    )
    return count


def _write_parquet(columns: Columns, added: pd.DataFrame, path: Path) -> None:
    data = columns.table.parquet
    if data is None:
        text = columns.table.text
        data = pa.table({name: _one_type(_typed(columns, name), text[name]) for name in text})
    for name, cells in added.items():
        data = data.append_column(name, pa.array(cells))
    pq.write_table(data, path)


def _one_type(cells: pd.Series, text: pd.Series) -> pa.Array:
    """A column as numbers, dates or booleans if all of it is; otherwise as its text."""
    cells = cells.astype(object).where((text != ""), None)
    kinds = {float if kind is int else kind for kind in set(map(type, cells))} - {type(None)}
    return pa.array(cells if len(kinds) == 1 else text)


def _write_workbook(columns: Columns, added: pd.DataFrame, path: Path) -> None:
    table = columns.table
    typed = [*(_typed(columns, name) for name in table.text), *(added[name] for name in added)]
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        sheet, bold = book.add_worksheet("scores"), book.add_format({"bold": True})
        formats = {kind: book.add_format({"num_format": f}) for kind, f in TIME_FORMATS.items()}
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(typed) - 1, 18)
        for j, name in enumerate([*table.header, *added]):
            sheet.write_string(0, j, name, bold)
        for i, row in enumerate(zip(*typed, strict=True), 1):
            for j, cell in enumerate(row):
                if _excel_holds(cell):
                    sheet.write(i, j, cell, formats.get(type(cell)))
                elif cell is not pd.NA and cell != "":
                    sheet.write_string(i, j, str(cell))  # never a formula or a link
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _excel_holds(cell: Any) -> bool:
    """Whether it is a number, a boolean or a time that Excel can hold unchanged."""
    if isinstance(cell, float):
        return math.isfinite(cell)
    if isinstance(cell, int | Decimal):
        return Decimal(f"{cell:.15g}") == cell
    if isinstance(cell, datetime.date) and not "1900-03" <= str(cell) <= "9999-12-31 23:59:59":
        return False  # Excel has a false 29 February 1900, and rounds up to the year 10000
    return type(cell) in TIME_FORMATS and not getattr(cell, "tzinfo", None)


def _typed(columns: Columns, name: str) -> pd.Series:
    """A column as the file stored it or, from text, with its plain numbers as numbers."""
    table, mark = columns.table, columns.decimal
    if name in table.stored:
        return table.stored[name]
    text, kind = table.text[name], columns.data.dtypes.get(name)
    fraction = "" if kind == "category" else rf"(?:[{mark}]\d+)?"  # or 1.10 is a version
    exponent = r"(?:[eE][+-]?\d\d?)?" if kind == "float64" else ""  # or 12E3 is a part's name
    plain = matches(text, WHOLE + fraction + exponent)
    if kind != "float64" and not (plain | text.str.lower().isin(GAPS)).all():
        return text  # among codes such as 007, 123 is a code too
    readings = read_numbers(text[plain])
    if mark not in evidence(readings) and (table.delimiter, mark) != (",", "."):
        readings = readings[readings["."] == readings[","]]  # 1.234 stays text
    numbers = readings[mark].astype(int if matches(text[plain], WHOLE).all() else float)
    return numbers.astype(object).combine_first(text)
