"""How a file writes its numbers and dates, where a cell such as 1.234 or 04/05/24 does not tell.

A column comes here read in both ways, as a table with a column for each convention and NaN where
that makes no sense. A cell that only one convention can read is evidence for it. The column's own
evidence decides if there is enough, then that of the whole file, and then that of the reference.
Whatever the column does not settle by itself is reported.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from irvis.beyond.score import dates
from irvis.beyond.score.dates import DAY_FIRST, MONTH_FIRST
from irvis.beyond.score.table import Table
from irvis.beyond.score.values import DATE, NUMBER_GAPS, evidence, matches
from irvis.beyond.score.wording import counted
from irvis.errors import InputError

SLIPS = 0.05  # up to this share of cells may be slips, and so prove nothing


@dataclass
class FileEvidence:
    """For each decimal mark and each order of day and month, the cells that it alone can read."""

    marks: Counter[str] = field(default_factory=Counter)
    orders: Counter[str] = field(default_factory=Counter)


def evidence_in(table: Table, unscored: pd.DataFrame) -> FileEvidence:
    """What columns that are not scored show of how the file writes numbers and dates."""
    found = FileEvidence()
    for name, cells in unscored.items():
        text = cells.str.strip()
        text = text[~text.str.lower().isin(NUMBER_GAPS)]
        if matches(text, DATE).mean() > 0.5:
            found.orders += evidence(dates.read_dates(text))
        elif matches(text, r".*\d[.,]\d.*").any():
            readings = table.numbers(str(name), text)
            if readings.notna().any(axis=1).mean() > 0.5:
                found.marks += evidence(readings)
    return found


def decimal_mark(
    table: Table,
    name: str,
    readings: pd.DataFrame,
    in_file: Counter[str],
    reference: pd.Series | None,
) -> str:
    """A column's decimal mark, "." or ",". Doubts go into the table's notes.

    `reference` holds the column's values in the reference, whose range one reading may fit. If
    nothing settles the mark and it changes the scores, the file is refused.
    """
    own = evidence(readings)
    usual = max(".,", key=in_file.__getitem__) if table.delimiter else "."
    for mark in own.keys() - {usual}:
        table.notes.append(
            f"Read {mark!r} in {name} as a decimal mark, unlike elsewhere in the file; "
            f"if those cells are lists or codes, name the column in --categories."
        )
    ambiguous = _ambiguous(readings)
    if not ambiguous.any() or (len(own) == 1 and _is_enough(own, ambiguous)):
        return next(iter(own), ".")

    row = ambiguous.idxmax()
    cell = table.text.at[row, name].strip()
    point_in_csv = table.delimiter == "," and "." in cell
    only_scales = _differ_by_one_factor(readings)  # then the choice changes no score
    mark = (
        _agreed(in_file)
        or _commonest(own)
        or ("." if point_in_csv else "")
        or _mark_that_fits(readings, reference)
    )
    if not mark and only_scales:
        # Spreadsheets separate cells by semicolons where the comma is the decimal mark.
        mark = _commonest(in_file) or ("," if table.delimiter == ";" else ".")
    if not mark:
        point, comma = readings.loc[row, [".", ","]]
        raise InputError(
            f"{cell!r} in row {row} of {name} can be read two ways: "
            f"add --decimal point for {point:g}, or --decimal comma for {comma:g}"
        )
    beyond_doubt = point_in_csv and only_scales and "," not in in_file
    if not beyond_doubt:
        value = readings.at[row, mark]
        table.notes.append(f"Read {cell!r} in {name} as {value:g}; --decimal changes that.")
    return mark


def _differ_by_one_factor(readings: pd.DataFrame) -> bool:
    """Whether the two readings of a column's numbers are in the same ratio throughout."""
    ratios = (readings["."] / readings[","]).dropna()
    return np.allclose(ratios, ratios.iloc[0])


def _mark_that_fits(readings: pd.DataFrame, reference: pd.Series | None) -> str:
    """The mark that alone puts the numbers within the reference's range, or "" if none does."""
    if reference is None:
        return ""
    within = (readings >= reference.min()) & (readings <= reference.max())
    return _agreed(evidence(readings.where(within)))


def settled_dates(
    table: Table,
    name: str,
    readings: pd.DataFrame,
    in_file: Counter[str],
    in_reference: Counter[str],
) -> pd.Series:
    """A column's dates, without those that stay in doubt. Doubts go into the table's notes.

    There are none if nothing tells whether the day or the month comes first.
    """
    own = evidence(readings)
    ambiguous = _ambiguous(readings)
    order = _agreed(own)
    if len(own) > 1:
        table.notes.append(_both_orders(table, name, readings, order))
        if not order:
            return readings[DAY_FIRST].fillna(readings[MONTH_FIRST])[~ambiguous].dropna()
    elif ambiguous.any() and not _is_enough(own, ambiguous):
        order = _agreed(in_file) or order or _agreed(in_reference)
        if not order:
            return readings[DAY_FIRST].iloc[:0]
        row = ambiguous.idxmax()
        table.notes.append(
            f"Read {table.text.at[row, name].strip()!r} in {name} {order}, like the dates "
            "that leave no doubt."
        )
    return readings[order or DAY_FIRST].dropna()


def with_centuries(
    table: Table, name: str, days: pd.Series, text: pd.Series, reference: pd.Series | None
) -> pd.Series:
    """A column's dates. If its `text` has years of two digits, they get a century and a note."""
    if not dates.have_short_years(text[days.index]):
        return days
    days = dates.in_likely_century(days, reference)
    ends = [f"{text[row]!r} as {days[row]:%Y-%m-%d}" for row in (days.idxmin(), days.idxmax())]
    table.notes.append(f"The years in {name} have two digits; read from {' to '.join(ends)}.")
    return days


def _both_orders(table: Table, name: str, readings: pd.DataFrame, order: str) -> str:
    """The note on a column that has both orders, of which `order` is the usual one, if any is."""
    clear = readings[readings.isna().sum(axis=1) == 1]
    examples = []
    for each, days in clear.items():
        row = days.first_valid_index()
        cell = table.text.at[row, name].strip()
        examples.append(f"{days.count():,} {each}, such as {cell!r} in row {row}")
    either = counted(_ambiguous(readings).sum(), "date")
    outcome = f"Read {order}" if order else "Taken as gaps"
    return (
        f"Both orders of day and month occur in {name}: {', and '.join(examples)}. "
        f"{outcome}: {either} that could be either."
    )


def _ambiguous(readings: pd.DataFrame) -> pd.Series:
    """Which cells both conventions can read, with different results."""
    one, other = (reading for _, reading in readings.items())
    return one.notna() & other.notna() & (one != other)


def _is_enough(own: Counter[str], ambiguous: pd.Series) -> bool:
    return own.total() > SLIPS * ambiguous.sum()


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0] if counts else ""


def _agreed(counts: Counter[str]) -> str:
    """The convention that all the evidence but some slips speaks for, or "" if there is none."""
    commonest = _commonest(counts)
    return commonest if counts[commonest] >= (1 - SLIPS) * counts.total() else ""
