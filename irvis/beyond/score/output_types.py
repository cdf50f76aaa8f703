"""Give the input's cells their types again, for the output formats that have types.

A cell of a text file becomes a number only where that cannot change what it says. This is stricter
than reading a column in order to score it, where "12 kg" is the number 12.
"""

import pandas as pd

from irvis.beyond.score.columns import Columns
from irvis.beyond.score.missing import MISSING_MARKERS
from irvis.beyond.score.patterns import matches
from irvis.beyond.score.values import evidence, read_numbers

WHOLE_NUMBER = r"-?(?:0|[1-9]\d{0,14})"  # not padded like 007, and within Excel's 15 digits
SHORT_EXPONENT = r"[eE][+-]?\d\d?"


def typed_cells(columns: Columns, name: str) -> pd.Series:
    """Return a column as the file stored it or, from a text file, with its numbers as numbers."""
    table = columns.table
    if name in table.stored:
        return table.stored[name]

    text = table.text[name]
    scored_type = columns.data.dtypes.get(name)  # None if the column was not scored
    scored_as_numbers = scored_type == "float64"
    pattern = WHOLE_NUMBER
    if scored_type != "category":  # among categories, 1.10 may be a version and not 1.1
        pattern += rf"(?:[{columns.decimal}]\d+)?"
    if scored_as_numbers:  # elsewhere, 12E3 may be the name of a part
        pattern += f"(?:{SHORT_EXPONENT})?"
    is_number = matches(text, pattern)

    if not scored_as_numbers:
        is_missing = text.str.lower().isin(MISSING_MARKERS)
        if not (is_number | is_missing).all():
            return text  # among codes such as 007, 123 is a code too
    numbers = _unambiguous_numbers(text[is_number], columns.decimal, table.delimiter)
    return numbers.astype(object).combine_first(text)


def _unambiguous_numbers(text: pd.Series, decimal_mark: str, delimiter: str | None) -> pd.Series:
    """Return the cells as ints if all are whole, and else as floats.

    Where the decimal mark was only guessed, a cell such as 1.234 that depends on it is left out.
    """
    readings = read_numbers(text)  # a column for each decimal mark
    column_shows_mark = decimal_mark in evidence(readings)
    is_ordinary_csv = delimiter == "," and decimal_mark == "."
    if not column_shows_mark and not is_ordinary_csv:
        readings = readings[readings["."] == readings[","]]
    are_whole = matches(text, WHOLE_NUMBER).all()
    return readings[decimal_mark].astype(int if are_whole else float)
