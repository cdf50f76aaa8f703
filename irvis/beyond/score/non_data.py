"""Recognise the rows that are not data: blanks, repeated headers, units, totals and remarks."""

import re

import numpy as np
import pandas as pd

from irvis.beyond.score.header import is_number_or_date
from irvis.beyond.score.missing import MARKERS_AMONG_NUMBERS
from irvis.beyond.score.table import BLANK, MIN_ROWS, Table

REMARK = "a remark"
HEAD_ROWS = 200  # rows looked at to tell a row of units from data
TOTAL_LABEL = re.compile(
    r"""
    (?: grand[ ] | sub-? )?
    (?: totals? | sum | average | mean
      | summe | gesamt | totale | totaal | suma     # German, Italian, Dutch and Spanish
    )
    :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
SUM_TOLERANCE = 1e-4  # relative, since a total and its terms may each have been rounded
MIN_SUM_TERMS = 3  # fewer numbers too often add up to the next by chance
MIN_ROWS_PER_CATEGORY = 4  # on average, for a column of words to count as categories


def set_aside_non_data(table: Table) -> None:
    """Add the rows that are not data to `table.unscored_rows`.

    Blank rows and repeated headers are found anywhere. Units are then taken off the top, and totals
    and remarks off the bottom, one row at a time, as long as MIN_ROWS are left.
    """
    text = table.text.apply(lambda column: column.str.strip())
    header = [name.strip() for name in table.header]
    repeats_header = (text == header).all(axis=1)
    is_empty = (text == "").all(axis=1)
    table.unscored_rows |= dict.fromkeys(text.index[repeats_header], "repeats the header")
    table.unscored_rows |= dict.fromkeys(text.index[is_empty], BLANK)

    text = text.drop(index=list(table.unscored_rows))
    while len(text) > MIN_ROWS and _first_row_describes_columns(text.head(HEAD_ROWS)):
        table.unscored_rows[text.index[0]] = "units or notes"
        text = text.iloc[1:]
    while len(text) > MIN_ROWS:
        if _last_row_is_total(table, text):
            table.unscored_rows[text.index[-1]] = "totals"
        elif _last_row_is_remark(table, text):
            table.unscored_rows[text.index[-1]] = REMARK
        else:
            break
        text = text.iloc[:-1]


def _first_row_describes_columns(head: pd.DataFrame) -> bool:
    """Return whether the first row holds units, questions or the like.

    Such a row has no numbers. None of its words recurs in the same column of the data, which here
    means the rows that have a number. One of its words stands above a column of numbers, and
    another above a column of numbers or categories.
    """
    first_row = head.iloc[0]
    is_number = head.map(is_number_or_date)
    if is_number.iloc[0].any():
        return False
    worded_columns = head.columns[~first_row.str.lower().isin(MARKERS_AMONG_NUMBERS)]
    data = head.loc[is_number.any(axis=1), worded_columns]
    if (data == first_row[worded_columns]).any(axis=None):
        return False
    is_numeric_column = is_number[worded_columns].sum() > len(head) / 2
    is_category_column = data.nunique() < len(data) / MIN_ROWS_PER_CATEGORY
    return is_numeric_column.any() and (is_numeric_column | is_category_column).sum() > 1


def _last_row_is_total(table: Table, text: pd.DataFrame) -> bool:
    """Return whether the last row starts with a label such as "Total", or its numbers are sums.

    A label that also occurs above, in the same spelling, is a category and does not count.
    """
    cells = _filled_cells_of_last_row(text)
    label = cells.iloc[0]
    above_label = text[cells.index[0]].iloc[:-1]
    if TOTAL_LABEL.fullmatch(label) and (above_label != label).all():
        return True
    numeric = [name for name, cell in cells.items() if is_number_or_date(cell)]
    if len(numeric) <= 1:
        return False  # one sum may be chance
    return all(_ends_in_its_sum(table.numbers(name, text[name])) for name in numeric)


def _ends_in_its_sum(readings: pd.DataFrame) -> bool:
    """Return whether a column's last number is the sum of the others, with either decimal mark."""
    terms = readings.iloc[:-1].fillna(0)
    is_sum = np.isclose(terms.sum(), readings.iloc[-1], rtol=SUM_TOLERANCE, atol=0)
    has_enough_terms = (terms != 0).sum() >= MIN_SUM_TERMS
    return (is_sum & has_enough_terms).any()


def _last_row_is_remark(table: Table, text: pd.DataFrame) -> bool:
    """Return whether the last row is empty but for one phrase, such as "Source: a survey".

    The phrase must be longer than every cell above it, or follow a row of empty cells (",,,").
    An empty line of the file does not count as such a row, because `layout.py` has dropped it.
    """
    cells = _filled_cells_of_last_row(text)
    if len(cells) > 1 or len(text.columns) == 1:
        return False
    phrase = cells.iloc[0]
    if is_number_or_date(phrase) or " " not in phrase:
        return False
    follows_blank = table.unscored_rows.get(text.index[-1] - 1) == BLANK
    above_phrase = text[cells.index[0]].iloc[:-1]
    return follows_blank or len(phrase) > above_phrase.str.len().max()


def _filled_cells_of_last_row(text: pd.DataFrame) -> pd.Series:
    last_row = text.iloc[-1]
    return last_row[last_row != ""]
