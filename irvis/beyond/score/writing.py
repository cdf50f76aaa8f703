"""Write the input's rows again with their scores, as CSV, TSV, Excel or Parquet."""

import csv
import datetime
import math
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from irvis.beyond.score.columns import ADDED
from irvis.beyond.score.messages import counted, progress
from irvis.beyond.score.numbers import CURRENCY, GAPS
from irvis.beyond.score.scoring import Scored
from irvis.beyond.score.table import TEXT, Table, matches, replace

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767
BLOCK = 20_000
FORMULA = r"(?s)\s*[=+\-@].*"
SIGNED_NUMBER = (
    rf" *(?:-+|[+-]{CURRENCY}? ?[.,]?\d[\d.,'’\pZ]*(?:[eE][+-]?\d+)?(?:%|{CURRENCY}|\pL{{1,4}})?) *"
)
TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def check_fits(table: Table, suffix: str) -> None:
    """Refuse a format that would lose part of the table."""
    if suffix != ".xlsx":
        return
    if len(table.text) > EXCEL_ROWS:
        raise ValueError(f"a sheet holds {EXCEL_ROWS:,} rows; write .csv or .parquet")
    for name, cells in table.text.items():
        if (lengths := cells.str.len()).max() > EXCEL_CHARACTERS:
            place = f"row {lengths.idxmax()} of {name}"
            raise ValueError(f"{place} is too long for an Excel cell; write .csv or .parquet")


def write_table(scored: Scored, path: Path, suffix: str) -> list[str]:
    """Write the format that `suffix` names, and return any notes for the user."""
    added = _added_columns(scored)
    if suffix == ".parquet":
        _write_parquet(scored, added, path)
    elif suffix == ".xlsx":
        _write_workbook(scored, added, path)
    elif guarded := _write_text(scored, added, path, suffix):
        return [
            f"Put ' before {counted(guarded, 'cell')} that a spreadsheet would run as a formula."
        ]
    return []


def _added_columns(scored: Scored) -> pd.DataFrame:
    """Score, rank, flag and reason for every row of the file, under names that it does not use."""
    table = scored.table
    added = scored.rows.astype({"rank": "Int64", "flag": "boolean"}).reindex(table.text.index)
    reasons = added["reason"].astype(object).fillna("not scored: nothing but gaps")
    reasons.loc[list(table.aside)] = [f"not scored: {what}" for what in table.aside.values()]
    for name, words in scored.columns.strays.items():
        before = reasons.loc[words.index]
        before = before.where(before == "", before + "; ")
        reasons.loc[words.index] = before + f"{name} is not a number"
    added["reason"] = reasons.astype(TEXT)
    taken, names, copy = {name.lower() for name in table.text}, list(ADDED), 1
    while taken & {*names}:
        copy += 1
        names = [f"{name}_{copy}" for name in ADDED]
    return added.set_axis(names, axis=1)


def _write_text(scored: Scored, added: pd.DataFrame, path: Path, suffix: str) -> int:
    """Write in the input's own encoding and dialect. Returns how many cells were disarmed."""
    table = scored.table
    delimiter = "\t" if suffix == ".tsv" else (table.delimiter or ",").replace("\t", ",")
    score, rank, flag, reason = (column.astype(TEXT).fillna("") for _, column in added.items())
    score = score.str.replace(".", scored.columns.decimal if table.delimiter else ".", regex=False)
    columns = [*(cells for _, cells in table.text.items()), score, rank, flag.str.lower(), reason]
    header = pd.Series([*table.header, *added], dtype=TEXT)
    guarded, safe = 0, []
    for cells in [header, *columns]:
        live = matches(cells, FORMULA) & ~matches(cells, SIGNED_NUMBER)
        guarded += int(live.sum())
        safe.append(cells.mask(live, replace(cells, "(?s)^(.+)", r"'\1")) if live.any() else cells)
    with path.open("w", encoding=table.encoding, errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(safe[0])
        writer.writerows(_rows(safe[1:]))
    return guarded


def _write_parquet(scored: Scored, added: pd.DataFrame, path: Path) -> None:
    table = scored.table
    if table.schema is not None and table.stored is not None:
        data = pa.table([pa.array(cells) for _, cells in table.stored.items()], schema=table.schema)
    else:
        data = pa.table(
            {name: _one_type(_typed(scored, name), cells) for name, cells in table.text.items()}
        )
    for name, cells in added.items():
        data = data.append_column(name, pa.array(cells))
    pq.write_table(data, path)


def _one_type(cells: pd.Series, text: pd.Series) -> pa.Array:
    """A column as numbers, dates or booleans if all of it is; otherwise as its text."""
    cells = cells.astype(object).where((text != "").astype(bool), None)
    kinds = {float if kind is int else kind for kind in set(map(type, cells))} - {type(None)}
    return pa.array(cells if len(kinds) == 1 else text)


def _write_workbook(scored: Scored, added: pd.DataFrame, path: Path) -> None:
    table = scored.table
    columns = [*(_typed(scored, name) for name in table.text), *(c for _, c in added.items())]
    options = {"constant_memory": True, "use_zip64": True}
    with path.open("wb") as file:
        book = xlsxwriter.Workbook(file, options)
        sheet, bold = book.add_worksheet("scores"), book.add_format({"bold": True})
        formats = {kind: book.add_format({"num_format": f}) for kind, f in TIME_FORMATS.items()}
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 18)
        for j, name in enumerate([*table.header, *added]):
            sheet.write_string(0, j, name, bold)
        for i, row in enumerate(_rows(columns), 1):
            for j, cell in enumerate(row):
                if cell is None or cell == "":
                    continue
                if isinstance(cell, bool):
                    sheet.write_boolean(i, j, cell)
                elif isinstance(cell, float) and math.isfinite(cell):
                    sheet.write_number(i, j, cell)
                elif isinstance(cell, int | Decimal) and Decimal(f"{cell:.15g}") == cell:
                    sheet.write_number(i, j, float(cell))
                elif _is_excel_time(cell):
                    kind = next(kind for kind in type(cell).__mro__ if kind in formats)
                    sheet.write_datetime(i, j, cell, formats[kind])
                else:
                    sheet.write_string(i, j, str(cell))  # never a formula or a link
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _is_excel_time(cell: Any) -> bool:
    """Whether Excel can hold it: no zone, past its false 29 February 1900, not rounded to 10000."""
    if isinstance(cell, datetime.date) and not "1900-03" <= str(cell) <= "9999-12-31 23:59:59":
        return False
    return isinstance(cell, tuple(TIME_FORMATS)) and getattr(cell, "tzinfo", None) is None


def _typed(scored: Scored, name: str) -> pd.Series:
    """A column as the file stored it or, from text, with its plain numbers as numbers."""
    table, mark = scored.table, scored.columns.decimal
    if table.stored is not None:
        return table.stored[name]
    text = table.text[name]
    if matches(text, r"[+-]?0\d+|\d{16,}").any():
        return text  # codes such as 007, among which 123 is a code too
    plain = matches(text, rf"-?\d{{1,15}}(?:[{mark}]\d+)?(?:[eE][+-]?\d\d?)?")
    kind = scored.columns.data.dtypes.get(name)
    if kind != "float64":  # then 12E3 may be a part's name, and 1.10 a version
        digits = r"-?\d+" if kind == "category" else rf"-?[\d{mark}]+"
        if not (matches(text, digits) | text.str.lower().isin(GAPS)).all():
            return text
    doubtful = matches(text, r"-?[1-9]\d{0,2}[.,]\d{3}")
    shows_mark = (plain & ~doubtful & text.str.contains(mark, regex=False)).any()
    if not shows_mark and (table.delimiter, mark) != (",", "."):
        plain &= ~doubtful
    digits = text[plain].str.replace(",", ".", regex=False)
    numbers = digits.astype(
        "int64[pyarrow]" if matches(digits, r"-?\d+").all() else "float64[pyarrow]"
    )
    return text.astype(object).mask(plain, numbers.astype(object).reindex(text.index))


def _rows(columns: list[pd.Series]) -> Iterator[tuple[Any, ...]]:
    """Plain Python rows, made a block at a time."""
    for start in progress(range(0, len(columns[0]), BLOCK), "Writing"):
        block = (cells.iloc[start : start + BLOCK] for cells in columns)
        yield from zip(
            *(list(c) if c.dtype == object else pa.array(c).to_pylist() for c in block), strict=True
        )
