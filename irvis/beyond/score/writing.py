"""Write the table of `-o`: every row of the input as it was, with a score, rank, flag and reason.

CSV, TSV and Parquet are written here, and workbooks in `excel_output`. In every format the user's
text stays text: a spreadsheet must never run it as a formula.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from irvis.beyond.score.columns import ADDED_COLUMNS, Columns
from irvis.beyond.score.excel_output import write_workbook
from irvis.beyond.score.notation import CURRENCY
from irvis.beyond.score.output_types import typed_cells
from irvis.beyond.score.patterns import matches
from irvis.beyond.score.table import Table
from irvis.beyond.score.wording import SHORT_CHARACTERS, counted, listed, one_line, with_remark

MAX_LISTED_COLUMNS = 100  # in one remark, since a cell of a workbook has a limited length
# Unlike NumPy's types, these can be empty in the rows that were not scored.
NULLABLE_TYPES = {"score": "double[pyarrow]", "rank": "int64[pyarrow]", "flag": "bool[pyarrow]"}

# A spreadsheet takes a cell that starts with one of these signs for a formula.
FORMULA = r"(?s)\s*[=+\-@].*"
# It does no harm, though, in a row of dashes, or in an amount such as -1.5, +$3 or -12kg.
SIGNED_AMOUNT = (
    rf"[+-]{CURRENCY}? ?"
    r"[.,]?\d[\d.,'’\pZ]*"  # digits, with any separators; \pZ is a space of any kind
    r"(?:[eE][+-]?\d+)?"
    rf"(?:%|{CURRENCY}|\pL{{1,4}})?"  # a unit; \pL is a letter
)
HARMLESS = rf" *(?:-+|{SIGNED_AMOUNT}) *"


def write_table(columns: Columns, rows: pd.DataFrame, path: Path) -> list[str]:
    """Write the format that the suffix of `path` names, and return any notes for the user.

    `rows` has the columns score, rank, flag and reason, for each scored row of `columns`.
    """
    added = _added_columns(columns, rows)
    if path.suffix == ".parquet":
        _write_parquet(columns, added, path)
        return []
    if path.suffix == ".xlsx":
        write_workbook(columns, added, path)
        return []
    escaped = _write_text(columns, added, path)
    if escaped == 0:
        return []
    return [f"Put ' before {counted(escaped, 'cell')} that a spreadsheet would run as a formula."]


def _added_columns(columns: Columns, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the four columns to add, for every row of the file, scored or not.

    The reasons also say which rows, columns and cells were not scored.
    """
    table = columns.table
    added = rows.astype(NULLABLE_TYPES).reindex(table.text.index)
    added.loc[list(table.unscored_rows), "reason"] = [
        f"not scored: {why}" for why in table.unscored_rows.values()
    ]
    for remark, remarked_rows in _remarks_on_unscored(columns):
        added["reason"] = with_remark(added["reason"], remarked_rows, remark)
    return added.set_axis(_unused_names(table), axis="columns")


def _unused_names(table: Table) -> list[str]:
    """Return the names of the added columns, with _2 or _3 and so on if the table has them."""
    taken = set(table.text.columns.str.lower())
    names = list(ADDED_COLUMNS)
    number = 1
    while taken.intersection(names):
        number += 1
        names = [f"{name}_{number}" for name in ADDED_COLUMNS]
    return names


def _remarks_on_unscored(columns: Columns) -> Iterator[tuple[str, pd.Index]]:
    """Yield remarks on the columns and cells that were not scored, each with the rows it is for.

    A column with values that were worth checking is named in every scored row. Identifiers and the
    like are named once, in the first.
    """
    scored_rows = columns.data.index
    worth_checking, others = columns.unchecked()
    if others:
        yield f"not scored in any row: {_list_with_reasons(others)}", scored_rows[:1]
    if worth_checking:
        yield f"not scored: {_list_with_reasons(worth_checking)}", scored_rows
    for remark, stray_cells in columns.unreadable_cells.items():  # such as words among numbers
        if not stray_cells.empty:
            yield remark, stray_cells.index


def _list_with_reasons(left_out: dict[str, str]) -> str:
    """Return a list of columns such as "id (identifier), notes (free text)"."""
    entries = [f"{one_line(name, SHORT_CHARACTERS)} ({why})" for name, why in left_out.items()]
    return listed(entries, MAX_LISTED_COLUMNS)


def _write_text(columns: Columns, added: pd.DataFrame, path: Path) -> int:
    """Write CSV or TSV in the input's encoding and dialect. Return how many cells were escaped."""
    table = columns.table
    header, total_escaped = _escape_formulas(pd.Series([*table.header, *added.columns]))
    frame = table.text.join(added)
    for name, cells in frame.items():
        if cells.dtype == "str":
            frame[name], escaped = _escape_formulas(cells)
            total_escaped += escaped
    _score, _rank, flag, _reason = added.columns
    frame[flag] = frame[flag].astype(str).str.lower()  # "true" and "false"

    was_text_file = table.delimiter is not None
    frame.to_csv(
        path,
        sep=_output_delimiter(table, path),
        header=list(header),
        index=False,
        decimal=columns.decimal if was_text_file else ".",
        encoding=table.encoding,
        errors="backslashreplace",  # a reference's levels may hold letters that the encoding lacks
        lineterminator="\r\n",
    )
    return total_escaped


def _escape_formulas(cells: pd.Series) -> tuple[pd.Series, int]:
    """Return the cells with ' before each one that would be run as a formula, and their number.

    >>> cells, count = _escape_formulas(pd.Series(["=1+1", "-5"]))
    >>> cells.tolist(), count
    (["'=1+1", '-5'], 1)
    """
    starts_like_formula = matches(cells, FORMULA)
    if not starts_like_formula.any():
        return cells, 0
    is_formula = starts_like_formula & ~matches(cells, HARMLESS)
    return cells.mask(is_formula, "'" + cells), int(is_formula.sum())


def _output_delimiter(table: Table, path: Path) -> str:
    """Return a tab for TSV. CSV keeps the input's delimiter, unless it had none or a tab."""
    if path.suffix == ".tsv":
        return "\t"
    if table.delimiter is None or table.delimiter == "\t":
        return ","
    return table.delimiter


def _write_parquet(columns: Columns, added: pd.DataFrame, path: Path) -> None:
    """Write Parquet. An input that was Parquet too keeps its schema."""
    arrow_table = columns.table.parquet
    if arrow_table is None:
        arrow_table = pa.table({name: _arrow_column(columns, name) for name in columns.table.text})
    for name, cells in added.items():
        arrow_table = arrow_table.append_column(name, pa.array(cells))
    pq.write_table(arrow_table, path)


def _arrow_column(columns: Columns, name: str) -> pa.Array:
    """Return a column as numbers, dates or booleans if all its cells are, and otherwise as text."""
    text = columns.table.text[name]
    cells = typed_cells(columns, name).astype(object).where(text != "", None)
    types = set(map(type, cells)) - {type(None)}
    has_one_type = len(types) == 1 or types == {int, float}
    return pa.array(cells if has_one_type else text)
