"""Find the header among a file's first rows, below any titles, comments and other preamble.

The guess rests on each row's *likeness* to data: the number of its cells that are like the rest of
their column, less the number of its words in columns of numbers. A header's likeness is thus
negative or 0, and that of a row of data is usually positive. A *row of words* is one whose likeness
is negative.

Rows are counted from 0 here.
"""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from irvis.beyond.score.missing import MARKERS_AMONG_NUMBERS
from irvis.beyond.score.notation import CURRENCY
from irvis.errors import InputError

MAX_PREAMBLE_ROWS = 12  # further down, a blank row is taken for a break within the data
# A word that exceeds both limits in its column is a category, and so is like data. A rarer one may
# be the column's name, which occurs twice if the header is repeated.
MAX_NAME_OCCURRENCES = 2
MAX_NAME_SHARE = 0.02

NUMBER_OR_DATE = re.compile(
    rf"""
    (?: [-+−(<>\s] | {CURRENCY} )*              # any sign, bracket, bound or currency
    [.,]? \d                                    # the first digit
    (?: [-+\d\s.,'/:%)eETZ] | {CURRENCY} )*     # the rest of 1,234.5 €, 1e-3 or 2024-01-31T09:30Z
    """,
    re.VERBOSE,
)
YEAR = re.compile(r"(19|20)\d\d")
COMMENT_START = re.compile(r"#(\s|$)")  # "# made by" or a lone "#", but not "#items"

Rows = dict[int, list[str]]  # the trimmed cells of some rows, by the row's position


class TableStart(NamedTuple):
    """The position of a table's first row, and whether that row is a header or already data."""

    position: int
    has_header: bool


def find_start(head: list[list[str]]) -> TableStart:
    """Return where the table starts among the first rows of a file.

    >>> find_start([["Survey"], [], ["age", "income"], ["34", "1200"], ["51", "980"]])
    TableStart(position=2, has_header=True)
    """
    rows = _without_blanks_and_comments(head)
    if not rows:
        raise InputError("the file is empty")
    likeness = _likeness_to_data(rows)
    top = _top_row_of_table(rows, likeness)
    if _are_numbered_names(rows[top]):
        return TableStart(top, has_header=True)
    if likeness[top] <= 0:
        return TableStart(_best_row_of_names(top, rows, likeness), has_header=True)

    # The row is data. Narrower rows of data may come before it, and a narrow header before those.
    above_data = top - 1
    while likeness.get(above_data, 0) > 0:
        above_data -= 1
    if above_data in rows:  # and so is no blank row, no comment, and not before the file's start
        return TableStart(above_data, has_header=True)
    return TableStart(above_data + 1, has_header=False)


def is_number_or_date(cell: str) -> bool:
    """Return whether a trimmed cell looks like a number, or like a date written in digits."""
    return NUMBER_OR_DATE.fullmatch(cell) is not None


def is_blank(row: list[str]) -> bool:
    """Return whether a row has nothing but spaces in its cells."""
    return not "".join(row).strip()


def _without_blanks_and_comments(head: list[list[str]]) -> Rows:
    """Return the rows with their cells trimmed, without blank rows and comments.

    A row that starts with # is a comment, unless it is as wide as some row that does not, or all
    rows start with #.
    """
    rows = {}
    for position, row in enumerate(head):
        if not is_blank(row):
            rows[position] = [cell.strip() for cell in row]
    ordinary_widths = {len(row) for row in rows.values() if not row[0].startswith("#")}
    if not ordinary_widths:
        return rows
    # Every row without a # has one of these widths, so only comments are dropped.
    return {position: row for position, row in rows.items() if len(row) in ordinary_widths}


def _likeness_to_data(rows: Rows) -> dict[int, int]:
    """Return each row's likeness to data. Missing values count neither way."""
    likeness = dict.fromkeys(rows, 0)
    for column in zip_longest(*rows.values(), fillvalue=""):
        cells = {
            position: cell
            for position, cell in zip(rows, column, strict=True)
            if cell.lower() not in MARKERS_AMONG_NUMBERS
        }
        numeric = {position for position, cell in cells.items() if is_number_or_date(cell)}
        is_column_of_numbers = len(numeric) >= len(cells) / 2
        counts = Counter(cells.values())
        for position, cell in cells.items():
            if is_column_of_numbers:
                likeness[position] += 1 if position in numeric else -1
            elif counts[cell] > MAX_NAME_OCCURRENCES and counts[cell] / len(cells) > MAX_NAME_SHARE:
                likeness[position] += 1
    return likeness


def _top_row_of_table(rows: Rows, likeness: dict[int, int]) -> int:
    """Return the position of the first wide row, or of a later one that is more like a header.

    A row is wide if it fills over half as many cells as the fullest row, which titles do not.
    A preamble such as "Exported by,Ann" may be wide too, but a blank row or a comment follows it.
    So a wide row of words just after such a break is a candidate as well, if it is near the top.
    The candidate that is least like data wins.
    """
    filled = {position: len(row) - row.count("") for position, row in rows.items()}
    most_filled = max(filled.values())
    wide = [position for position in rows if filled[position] > most_filled / 2]
    candidates = [wide[0]]
    for position in wide[1:]:
        follows_break = position - 1 not in rows
        if follows_break and position < MAX_PREAMBLE_ROWS and likeness[position] < 0:
            candidates.append(position)
    return min(candidates, key=lambda position: likeness[position])


def _are_numbered_names(row: list[str]) -> bool:
    """Return whether a row's numbers are names: rising years, or the 0, 1, 2 of unnamed columns."""
    numbers = [cell for cell in row if is_number_or_date(cell)]
    if len(numbers) <= 1:
        return False
    are_years = all(YEAR.fullmatch(cell) for cell in numbers)
    are_rising = numbers == sorted(set(numbers))
    are_positions = numbers == [str(position) for position in range(len(numbers))]
    return (are_years and are_rising) or are_positions


def _best_row_of_names(first: int, rows: Rows, likeness: dict[int, int]) -> int:
    """Return the header among the row `first` and the rows of words directly below it.

    It is the row with the most distinct cells, because a row of units or of group headings repeats
    itself. Among equals, it is the first that is no comment.
    """
    last = first
    while likeness.get(last + 1, 0) < 0:
        last += 1

    def merit(position: int) -> tuple[int, bool]:
        row = rows[position]
        names = set(row) - {""}
        return len(names), not COMMENT_START.match(row[0])

    return max(range(first, last + 1), key=merit)


def may_lack_first_name(header: list[str], rows: list[list[str]]) -> bool:
    """Return whether all rows are one cell wider than the header, and their first cells differ.

    R writes tables in this way, with row names in the first column.
    """
    if len(header) <= 1:
        return False  # under one name, two cells are more likely a number with a decimal comma
    have_one_more_cell = all(len(row) == len(header) + 1 for row in rows)
    first_cells = {row[0] for row in rows}
    return have_one_more_cell and len(first_cells) == len(rows)
