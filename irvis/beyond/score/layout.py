"""Which rows of a file are the header, the data, and the titles and totals around them."""

import re
from collections import Counter
from itertools import count, takewhile, zip_longest

import numpy as np
import pandas as pd

from irvis.beyond.score.messages import listed
from irvis.beyond.score.numbers import CURRENCY, GAPS, NUMBER_GAPS, read_numbers
from irvis.beyond.score.table import Table

HEAD = 200  # rows looked at to find the header
NUMBER_OR_DATE = re.compile(
    rf"(?:[-+−(<>\s]|{CURRENCY})*[.,]?\d(?:[-+\d\s.,'/:%)eETZ]|{CURRENCY})*"
)
TOTAL = r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|mean|summe|gesamt|totale|totaal|suma):?"


def find_header(head: list[list[str]]) -> tuple[int, bool]:
    """Where the table starts among a file's first rows, and whether that row holds names."""
    rows = {i: [cell.strip() for cell in row] for i, row in enumerate(head) if "".join(row).strip()}
    # A line that starts with # is a comment, unless it is shaped like the other lines.
    widths = {len(row) for row in rows.values() if not row[0].startswith("#")}
    rows = {i: row for i, row in rows.items() if len(row) in widths or not widths}
    if not rows:
        raise ValueError("the file is empty")
    likeness = _likeness_to_data(rows)
    filled = {i: sum(map(bool, row)) for i, row in rows.items()}
    wide = [i for i in rows if filled[i] > max(filled.values()) / 2]
    # Export details can be as wide as a narrow table, but then a blank row sets them apart.
    apart = [i for i in wide if 0 < i < 12 and i - 1 not in rows and likeness[i] < 0]
    first = min(apart, key=likeness.__getitem__, default=wide[0])
    if likeness[first] >= likeness[wide[0]]:
        first = wide[0]
    if _names_in_series(rows[first]):
        return first, True
    if likeness[first] <= 0:
        # Of several rows of words, the names are the first that tells most columns apart.
        words = [first, *takewhile(lambda i: likeness.get(i, 0) < 0, count(first + 1))]
        comment = {i: rows[i][0].split(" ")[0] == "#" for i in words}
        return max(words, key=lambda i: (len({*rows[i]} - {""}), not comment[i])), True
    while likeness.get(first - 1, 0) > 0:
        first -= 1
    return (first - 1, True) if first - 1 in rows else (first, False)


def _likeness_to_data(rows: dict[int, list[str]]) -> dict[int, int]:
    """For each row, its cells that are like the rest of their column less those that are not."""
    likeness = dict.fromkeys(rows, 0)
    for column in zip_longest(*rows.values(), fillvalue=""):
        cells = {
            i: c for i, c in zip(rows, column, strict=True) if c.lower() not in GAPS + NUMBER_GAPS
        }
        numbers = {i for i, cell in cells.items() if NUMBER_OR_DATE.fullmatch(cell)}
        counts = Counter(cells.values())
        for i, cell in cells.items():
            if len(numbers) >= len(cells) / 2:
                likeness[i] += 1 if i in numbers else -1
            else:
                likeness[i] += counts[cell] > max(2, len(cells) / 50)
    return likeness


def _names_in_series(row: list[str]) -> bool:
    """Whether a row's numbers are names: rising years, or the 0, 1, 2 of unnamed columns."""
    cells = [cell for cell in row if NUMBER_OR_DATE.fullmatch(cell)]
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells) and cells == sorted({*cells})
    return len(cells) > 1 and (years or cells == [str(i) for i in range(len(cells))])


def set_aside(table: Table) -> None:
    """Mark the rows that are kept but not scored: blanks, units, repeated headers and totals."""
    text = table.text.apply(lambda column: column.str.strip())
    filled = (text != "").astype(bool).sum(axis=1)
    repeated = (text == [name.strip() for name in table.header]).astype(bool).all(axis=1)
    table.aside |= dict.fromkeys(text.index[repeated], "repeats the header")
    table.aside |= dict.fromkeys(text.index[filled == 0], "blank")
    text = text.drop(index=list(table.aside))
    while len(text) > 3 and _describes_columns(text.head(HEAD)):
        table.aside[text.index[0]] = "units or notes"
        text = text.iloc[1:]
    while len(text) > 3 and (what := _below_the_data(table, text)):
        table.aside[text.index[-1]] = what
        text = text.iloc[:-1]
    for what in dict.fromkeys(table.aside.values()):
        if what != "blank":
            rows = sorted(row for row, kind in table.aside.items() if kind == what)
            table.notes.append(f"Not scored ({what}): row {listed(rows)}.")


def _describes_columns(head: pd.DataFrame) -> bool:
    """Whether the first row has only words of its own, above numbers and more numbers or levels."""
    numbers = head.map(lambda cell: bool(NUMBER_OR_DATE.fullmatch(cell))).astype(bool)
    words, numeric = ~head.iloc[0].str.lower().isin(GAPS + NUMBER_GAPS), numbers.mean() > 0.5
    data = head[numbers.any(axis=1)]
    recurs = (data == head.iloc[0].tolist()).any().astype(bool)
    if numbers.iloc[0].any() or (words & recurs).any() or not (words & numeric).any():
        return False
    return (words & (numeric | (data.nunique() < len(data) / 4))).sum() > 1


def _below_the_data(table: Table, text: pd.DataFrame) -> str | None:
    """What the last row is, if it is a total by its label or its sums, or a remark."""
    row, last = text.index[-1], text.iloc[-1]
    last = last[last != ""]
    if re.fullmatch(TOTAL, last.iloc[0]) and (text[last.index[0]] == last.iloc[0]).sum() == 1:
        return "totals"
    numbers = [name for name, cell in last.items() if NUMBER_OR_DATE.fullmatch(cell)]
    if len(numbers) > 1 and all(_ends_in_its_sum(table, text[name]) for name in numbers):
        return "totals"
    if len(last) == 1 < text.shape[1] and not numbers and " " in last.iloc[0]:
        above = text[last.index[0]].iloc[:-1]
        if table.aside.get(row - 1) == "blank" or (above.str.len() < len(last.iloc[0])).all():
            return "a remark"
    return None


def _ends_in_its_sum(table: Table, text: pd.Series) -> bool:
    readings = read_numbers(text, table.stored_numbers(text.name).loc[text.index]).readings
    return any(
        np.count_nonzero(x.iloc[:-1].dropna()) > 2
        and np.isclose(x.iloc[:-1].sum(), x.iloc[-1], 1e-4, 0)
        for x in readings.values()
    )
