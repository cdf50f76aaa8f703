"""The table among a file's rows: its header, its data, and the titles and totals around them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from itertools import chain, count, islice, takewhile, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from irvis.beyond.score.values import CURRENCY, NUMBER_GAPS, QUOTED, read_numbers
from irvis.beyond.score.wording import brief, counted, listed
from irvis.errors import InputError

LIMITS = {"bytes": 1_000_000_000, "rows": 5_000_000, "columns": 1_000, "cells": 50_000_000}
HEAD = 200  # rows looked at to find the header
BLOCK = 2_000  # rows held as Python objects at one time
TOTAL = r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|mean|summe|gesamt|totale|totaal|suma):?"
is_number_or_date = re.compile(
    rf"(?:[-+−(<>\s]|{CURRENCY})*[.,]?\d(?:[-+\d\s.,'/:%)eETZ]|{CURRENCY})*"
).fullmatch


@dataclass
class Table:
    """Every row below the header, indexed by the row number that a spreadsheet would show."""

    header: list[str]  # as written, so possibly blank or repeated
    text: pd.DataFrame  # every cell as text, under distinct names
    stored: pd.DataFrame  # the same cells with their types; no columns if the file has no types
    parquet: pa.Table | None = None  # a Parquet file's own table
    delimiter: str | None = None  # a text file's
    encoding: str = "utf-8"
    row_names: str | None = None  # the first column, if the header had no cell for it
    aside: dict[int, str] = field(default_factory=dict)  # rows that are not data, and what they are
    notes: list[str] = field(default_factory=list)

    def numbers(self, name: str, text: pd.Series) -> pd.DataFrame:
        """`read_numbers` for some cells of a column. One stored as a number needs no reading."""
        if name not in self.stored or self.stored[name].dtype.kind not in "iufOm":
            return read_numbers(text)
        cells = self.stored[name].loc[text.index]
        stored = (cells if cells.dtype.kind in "iuf" else cells.map(_number)).astype(float)
        return read_numbers(text[stored.isna()]).reindex(text.index).apply(stored.fillna)


def _number(cell: Any) -> float:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return float(cell) if type(cell) in (int, float, Decimal) else np.nan


def as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # a workbook has no other kind of whole number
    return "" if cell is None else str(cell)


def check_size(rows: int = 0, columns: int = 0, size: int = 0) -> None:
    for unit, found in zip(LIMITS, [size, rows, columns, rows * columns], strict=True):
        if found > LIMITS[unit]:
            raise InputError(f"the file has {found:,} {unit}, and the limit is {LIMITS[unit]:,}")


def distinct_names(header: Iterable[str]) -> list[str]:
    """Names to call the columns by: `column 3` for a blank one, `age (2)` for a repeat."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = stem = re.sub(QUOTED, r"\1", " ".join(cell.split())) or f"column {place}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def tabulate(
    rows: Iterator[list[Any]], total: int, header: int | None, delimiter: str | None = None
) -> Table:
    """The table in about `total` rows of text or, without a delimiter, of a sheet's typed cells."""
    head = list(islice(rows, HEAD + (header or 0)))
    check_size(columns=max(map(len, head), default=0))
    words = [list(map(as_text, row)) for row in head]
    first, named = (header - 1, True) if header else _find_header(words)
    if not 0 <= first < len(head) or not "".join(words[first]).strip():
        raise InputError(f"row {header} is empty, so it cannot be the header")
    named = named and header != 0
    written = words[first] if named else distinct_names([""] * len(head[first]))
    data_rows = [row for row in words[first + 1 :] if row]
    one_short = bool(named and delimiter) and _may_lack_a_first_name(written, data_rows)
    has_row_names = one_short and any(row[-1].strip() for row in data_rows)
    if has_row_names:
        written = ["", *written]
    names, start = distinct_names(written), first + named
    check_size(total - first - 1, len(names))
    table = Table(written, pd.DataFrame(), pd.DataFrame(), delimiter=delimiter)
    if has_row_names:
        table.row_names = names[0]
        table.notes.append(
            "The header is one cell short, so the first column is taken for row names."
        )
    elif one_short:
        table.notes.append(
            "The header is one cell short, and each row's last cell is empty and was dropped. "
            "If the first column holds row names instead, give it a heading."
        )
    if above := [brief(" ".join(row)) for row in words[:first] if "".join(row).strip()]:
        table.notes.append(f"Skipped above the table: {listed(map(repr, above), 3)}.")
    if not named and header is None:
        table.notes.append(
            f"Found no header; if row {first + 1} holds the names, add --header {first + 1}."
        )

    body = _rectangular(enumerate(chain(head[start:], rows), start + 1), table)
    blocks = []
    while block := dict(islice(body, BLOCK)):
        check_size(max(block) - start, len(names))  # a lone quotation mark misleads `total`
        blocks.append(pd.DataFrame.from_dict(block, "index", str if delimiter else object, names))
    if not blocks:
        raise InputError("the file has no rows below its header")
    cells = pd.concat(blocks)
    if not delimiter:
        table.stored, cells = cells, cells.map(as_text)
    # In one piece, because Arrow compiles a pattern anew for each piece of a column.
    table.text = pa.table(cells).combine_chunks().to_pandas().astype(str)
    _set_aside(table)
    return table


def _find_header(head: list[list[str]]) -> tuple[int, bool]:
    """Where the table starts among a file's first rows, and whether that row holds names."""
    rows = {i: [cell.strip() for cell in row] for i, row in enumerate(head) if "".join(row).strip()}
    # A line that starts with # is a comment, unless it is shaped like the other lines.
    widths = {len(row) for row in rows.values() if not row[0].startswith("#")}
    rows = {i: row for i, row in rows.items() if len(row) in widths or not widths}
    if not rows:
        raise InputError("the file is empty")
    likeness = _likeness_to_data(rows)
    filled = {i: sum(map(bool, row)) for i, row in rows.items()}
    wide = [i for i in rows if filled[i] > max(filled.values()) / 2]
    # Export details can be as wide as a narrow table, but then a blank row sets them apart.
    apart = [i for i in wide if 0 < i < 12 and i - 1 not in rows and likeness[i] < 0]
    first = min([wide[0], *apart], key=likeness.__getitem__)
    if _names_in_series(rows[first]):
        return first, True
    if likeness[first] <= 0:
        # Of several rows of words, the names are the first that tells most columns apart.
        words = [first, *takewhile(lambda i: likeness.get(i, 0) < 0, count(first + 1))]
        merit = {i: (len({*rows[i]} - {""}), rows[i][0][:2].strip() != "#") for i in words}
        return max(words, key=merit.__getitem__), True
    while likeness.get(first - 1, 0) > 0:
        first -= 1
    return (first - 1, True) if first - 1 in rows else (first, False)


def _likeness_to_data(rows: dict[int, list[str]]) -> dict[int, int]:
    """For each row, its cells that are like the rest of their column less those that are not."""
    likeness = dict.fromkeys(rows, 0)
    for column in zip_longest(*rows.values(), fillvalue=""):
        cells = {i: c for i, c in zip(rows, column, strict=True) if c.lower() not in NUMBER_GAPS}
        numbers = {i for i, cell in cells.items() if is_number_or_date(cell)}
        counts = Counter(cells.values())
        for i, cell in cells.items():
            if len(numbers) >= len(cells) / 2:
                likeness[i] += 1 if i in numbers else -1
            else:
                likeness[i] += counts[cell] > max(2, len(cells) / 50)
    return likeness


def _may_lack_a_first_name(header: list[str], rows: list[list[str]]) -> bool:
    """Whether each row has one more cell and starts with a name of its own, as R writes tables."""
    if len(header) < 2:
        return False  # under one name, two cells are more likely a number with a decimal comma
    one_more = all(len(row) == len(header) + 1 for row in rows)
    return one_more and len({row[0] for row in rows}) == len(rows)


def _names_in_series(row: list[str]) -> bool:
    """Whether a row's numbers are names: rising years, or the 0, 1, 2 of unnamed columns."""
    cells = [cell for cell in row if is_number_or_date(cell)]
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells) and cells == sorted({*cells})
    return len(cells) > 1 and (years or cells == [str(i) for i in range(len(cells))])


def _rectangular(rows: Iterator[Any], table: Table) -> Iterator[Any]:
    """Numbered rows at the header's width. A blank line is dropped, a ragged row refused."""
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


def _ragged(number: int, row: list[str], width: int) -> InputError:
    advice = "mend the row, or name the --delimiter or the --header row"
    if width == 1 and row[1].isdigit():
        advice = "if its commas are decimal marks, add --delimiter ';'"
    elif any(cell.startswith(' "') for cell in row):
        advice = "take out the space before its quotation mark"
    cells = counted(len(row), "cell")
    return InputError(f"row {number} has {cells} where the table has {width}; {advice}")


def _set_aside(table: Table) -> None:
    """Mark the rows that are kept but not scored: blanks, units, repeated headers and totals."""
    text, aside = table.text.apply(lambda column: column.str.strip()), table.aside
    for what, cells in ("repeats the header", [*map(str.strip, table.header)]), ("blank", ""):
        aside |= dict.fromkeys(text.index[(text == cells).all(axis=1)], what)
    text = text.drop(index=list(aside))
    while len(text) > 3 and _describes_columns(text.head(HEAD)):
        aside[text.index[0]] = "units or notes"
        text = text.iloc[1:]
    while len(text) > 3 and (what := _below_the_data(table, text)):
        aside[text.index[-1]] = what
        text = text.iloc[:-1]


def _describes_columns(head: pd.DataFrame) -> bool:
    """Whether the first row has only words of its own, above numbers and more numbers or levels."""
    first, numbers = head.iloc[0], head.map(is_number_or_date).notna()
    words, numeric = ~first.str.lower().isin(NUMBER_GAPS), numbers.mean() > 0.5
    data = head[numbers.any(axis=1)]
    if numbers.iloc[0].any() or (data == first).any()[words].any() or not numeric[words].any():
        return False
    return (numeric | (data.nunique() < len(data) / 4))[words].sum() > 1


def _below_the_data(table: Table, text: pd.DataFrame) -> str:
    """What the last row is, if it is a total by its label or its sums, or a remark."""
    last = text.iloc[-1]
    last = last[last != ""]
    label, above = last.iloc[0], text[last.index[0]].iloc[:-1]
    if re.fullmatch(TOTAL, label) and (above != label).all():
        return "totals"
    numeric = [name for name, cell in last.items() if is_number_or_date(cell)]
    if len(numeric) > 1 and all(_ends_in_its_sum(table.numbers(n, text[n])) for n in numeric):
        return "totals"
    alone = len(last) == 1 < text.shape[1] and not numeric and " " in label
    if alone and (table.aside.get(last.name - 1) == "blank" or above.str.len().max() < len(label)):
        return "a remark"
    return ""


def _ends_in_its_sum(readings: pd.DataFrame) -> bool:
    above = readings.iloc[:-1].fillna(0)
    return any(np.isclose(above.sum(), readings.iloc[-1], 1e-4, 0) & ((above != 0).sum() > 2))
