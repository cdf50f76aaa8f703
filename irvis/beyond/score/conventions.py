"""Settle how a file writes numbers and dates, where a cell such as 1.234 or 04/05/24 does not tell.

A *convention* is a decimal mark, or an order of day and month. A column comes here as `readings`:
a table with a column for each of two conventions, and NaN where one makes no sense of a cell. A
cell that only one convention can read is *evidence* for it. A cell that the two read differently
is *ambiguous*.

The column's own evidence decides if there is enough, then that of the whole file, and then the
reference. Whatever the column does not settle by itself is added to the table's notes.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from irvis.beyond.score import dates
from irvis.beyond.score.dates import DATE_OR_TIME, DAY_FIRST, MONTH_FIRST
from irvis.beyond.score.missing import MARKERS_AMONG_NUMBERS
from irvis.beyond.score.patterns import is_mostly_true, matches, mostly_match
from irvis.beyond.score.table import Table
from irvis.beyond.score.values import OTHER_MARK, evidence
from irvis.beyond.score.wording import counted
from irvis.errors import InputError

MAX_SLIP_SHARE = 0.05  # up to this share of cells may be slips, and so prove nothing
HAS_MARK_BETWEEN_DIGITS = r".*\d[.,]\d.*"  # 0,5 or $1.25


@dataclass
class FileEvidence:
    """For each decimal mark and each order of day and month, how many cells it alone can read."""

    marks: Counter[str] = field(default_factory=Counter)
    orders: Counter[str] = field(default_factory=Counter)


def evidence_in(table: Table, unscored: pd.DataFrame) -> FileEvidence:
    """Return the evidence in `unscored`, a part of the table's text that is not otherwise read."""
    found = FileEvidence()
    for name, cells in unscored.items():
        text = cells.str.strip()
        text = text[~text.str.lower().isin(MARKERS_AMONG_NUMBERS)]
        if mostly_match(text, DATE_OR_TIME):
            found.orders += evidence(dates.read_dates(text))
        elif matches(text, HAS_MARK_BETWEEN_DIGITS).any():
            readings = table.numbers(str(name), text)
            is_number = readings.notna().any(axis=1)
            if is_mostly_true(is_number):
                found.marks += evidence(readings)
    return found


def usual_mark(marks: Counter[str]) -> str:
    """Return the decimal mark with more evidence, or the point if neither has more."""
    return "," if marks[","] > marks["."] else "."


def decimal_mark(
    table: Table,
    name: str,
    readings: pd.DataFrame,
    in_file: Counter[str],
    reference: pd.Series | None,
) -> str:
    """Return the decimal mark, "." or ",", for the cells of the column `name` that allow both.

    A cell such as 0,5 allows only one, and `values.with_mark` reads it so whatever is returned.
    `in_file` is the whole file's evidence, and `reference` holds the column's values in the
    reference, if there is one.
    """
    in_column = evidence(readings)
    # Only a text file has a mark of its own. Stored numbers become text with a point.
    file_mark = usual_mark(in_file) if table.delimiter else "."
    unusual_mark = OTHER_MARK[file_mark]
    if unusual_mark in in_column:
        table.notes.append(
            f"Read {unusual_mark!r} in {name} as a decimal mark, unlike elsewhere in the file; "
            f"if those cells are lists or codes, name the column in --categories."
        )
    is_ambiguous = _is_ambiguous(readings)
    if not is_ambiguous.any():
        return "."  # either mark gives the same numbers
    if len(in_column) == 1 and _is_enough(in_column, is_ambiguous):
        return usual_mark(in_column)
    return _guess_mark(table, name, readings, in_file, reference)


def _guess_mark(
    table: Table,
    name: str,
    readings: pd.DataFrame,
    in_file: Counter[str],
    reference: pd.Series | None,
) -> str:
    """Return the decimal mark of a column that does not settle it, and note the guess.

    Raise an InputError if nothing speaks for a mark and the choice would change the scores.
    """
    row = _is_ambiguous(readings).idxmax()  # the first ambiguous cell serves as the example
    cell = table.text.at[row, name].strip()
    is_point_in_csv = table.delimiter == "," and "." in cell
    changes_scores = not _differ_by_one_factor(readings)

    mark = _agreed(in_file) or _commonest(evidence(readings))
    if mark is None:
        mark = "." if is_point_in_csv else _mark_that_fits(readings, reference)
    if mark is None and changes_scores:
        raise InputError(
            f"{cell!r} in row {row} of {name} can be read two ways: "
            f"add --decimal point for {readings.at[row, '.']:g}, "
            f"or --decimal comma for {readings.at[row, ',']:g}"
        )
    if mark is None:
        # Spreadsheets separate cells by semicolons where the comma is the decimal mark.
        mark_by_delimiter = "," if table.delimiter == ";" else "."
        mark = _commonest(in_file) or mark_by_delimiter

    is_beyond_doubt = is_point_in_csv and not changes_scores and "," not in in_file
    if not is_beyond_doubt:
        value = readings.at[row, mark]
        table.notes.append(f"Read {cell!r} in {name} as {value:g}; --decimal changes that.")
    return mark


def _differ_by_one_factor(readings: pd.DataFrame) -> bool:
    """Return whether the two readings of a column's numbers are in the same ratio throughout."""
    ratios = (readings["."] / readings[","]).dropna()
    return np.allclose(ratios, ratios.iloc[0])


def _mark_that_fits(readings: pd.DataFrame, reference: pd.Series | None) -> str | None:
    """Return the mark that alone puts the numbers within the reference's range, if one does."""
    if reference is None:
        return None
    is_within = (readings >= reference.min()) & (readings <= reference.max())
    return _agreed(evidence(readings.where(is_within)))


def settled_dates(
    table: Table,
    name: str,
    readings: pd.DataFrame,
    in_file: Counter[str],
    in_reference: Counter[str],
) -> pd.Series:
    """Return the dates of the column `name`, without the cells that stay in doubt.

    `in_file` and `in_reference` are the evidence on the order of day and month in the two files.
    The result is empty if the order matters and there is no evidence for it anywhere.
    """
    in_column = evidence(readings)
    if len(in_column) > 1:
        return _dates_in_both_orders(table, name, readings)
    order = _agreed(in_column)
    is_ambiguous = _is_ambiguous(readings)
    if not is_ambiguous.any() or _is_enough(in_column, is_ambiguous):
        return readings[order or DAY_FIRST].dropna()

    order = _agreed(in_file) or order or _agreed(in_reference)
    if order is None:
        return readings[DAY_FIRST].head(0)
    example = table.text.at[is_ambiguous.idxmax(), name].strip()
    table.notes.append(f"Read {example!r} in {name} {order}, like the dates that leave no doubt.")
    return readings[order].dropna()


def _dates_in_both_orders(table: Table, name: str, readings: pd.DataFrame) -> pd.Series:
    """Return the dates of a column that has evidence for both orders, and note that it has.

    If one order is so rare as to be a slip, its cells are dropped. Otherwise each cell is read in
    the order that makes sense of it, and the ambiguous cells are dropped.
    """
    order = _agreed(evidence(readings))
    is_ambiguous = _is_ambiguous(readings)

    has_one_reading = readings.count(axis=1) == 1
    examples = []
    for each_order, days in readings[has_one_reading].items():
        row = days.first_valid_index()
        cell = table.text.at[row, name].strip()
        examples.append(f"{days.count():,} {each_order}, such as {cell!r} in row {row}")
    outcome = f"Read {order}" if order else "Taken as gaps"
    table.notes.append(
        f"Both orders of day and month occur in {name}: {', and '.join(examples)}. "
        f"{outcome}: {counted(is_ambiguous.sum(), 'date')} that could be either."
    )

    if order:
        return readings[order].dropna()
    in_either_order = readings[DAY_FIRST].fillna(readings[MONTH_FIRST])
    return in_either_order[~is_ambiguous].dropna()


def with_centuries(
    table: Table, name: str, days: pd.Series, text: pd.Series, reference: pd.Series | None
) -> pd.Series:
    """Return a column's `days`. If its `text` has two-digit years, choose and note their centuries.

    `reference` holds the column's dates in the reference, if there is one.
    """
    if not dates.have_short_years(text[days.index]):
        return days
    days = dates.in_likely_century(days, reference)
    ends = [f"{text[row]!r} as {days[row]:%Y-%m-%d}" for row in (days.idxmin(), days.idxmax())]
    table.notes.append(f"The years in {name} have two digits; read from {' to '.join(ends)}.")
    return days


def _is_ambiguous(readings: pd.DataFrame) -> pd.Series:
    """Return, for each cell, whether both conventions can read it, with different results."""
    one = readings.iloc[:, 0]
    other = readings.iloc[:, 1]
    return one.notna() & other.notna() & (one != other)


def _is_enough(in_column: Counter[str], is_ambiguous: pd.Series) -> bool:
    """Return whether a column's evidence is more than a few slips among its ambiguous cells."""
    return in_column.total() > MAX_SLIP_SHARE * is_ambiguous.sum()


def _commonest(counts: Counter[str]) -> str | None:
    """Return the convention with the most evidence, or None if there is no evidence."""
    return max(counts, key=lambda convention: counts[convention], default=None)


def _agreed(counts: Counter[str]) -> str | None:
    """Return the convention that all the evidence but some slips speaks for, if there is one."""
    commonest = _commonest(counts)
    if commonest and counts[commonest] >= (1 - MAX_SLIP_SHARE) * counts.total():
        return commonest
    return None
