"""Guess from its cells what a column holds: measurements, codes, categories or something else.

Every function takes cells from which the missing values have been dropped. The thresholds are
rules of thumb, which the user can overrule with `--columns`, `--ignore` and `--categories`.
"""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from irvis.beyond.score.dates import COMPACT_DAY, DATE_OR_TIME, UNIX_TIME
from irvis.beyond.score.names import tidy
from irvis.beyond.score.patterns import matches, mostly_match

# Why a column is not taken for categories, as the user reads it.
EMPTY = "empty"
TIMES = "times, or dates in no one clear format"
UNITS = "amounts in several units"
FREE_TEXT = "free text"
IDENTIFIER = "identifier"

NEARLY_ALL = 0.8  # a share of cells that leaves room for slips
BINARY = 2  # so many distinct values are categories, however short the column is

MAX_SCALE_POINTS = 12  # more distinct numbers than this are no rating scale
MIN_WORD_SHARE_OF_SCALE = 0.1  # rarer words are slips, and not points of the scale
MIN_NUMBERS_PER_WORD = 5  # distinct ones of each, for numbers to outweigh commoner words

# A short column is serial only if all its steps are 1. A longer one may have holes.
MIN_SERIAL_STEPS = 9
ENOUGH_SERIAL_STEPS = 20
MIN_SERIAL_STEPS_PER_TIE = 10  # measurements have about 2
MIN_PADDED_SHARE = 0.05  # fewer leading zeros may be slips
LONG_CODE_DIGITS = 9  # a measurement of this size is usually rounded to thousands
MAX_CODE_DIGITS = 99  # RE2 refuses a pattern with a huge count of repetitions

BAND = (  # 1-2, $20k–$40k or 5 to 9 years
    r"\D?[\d.,]+\pL?"  # the lower end, perhaps with a currency before it and a letter after it
    r"\s?(?:-|–|to)\s?"
    r"\D?\d.*"  # the upper end
)
AMOUNT = r"[\d.,]+ \pL[\pL. ]+"  # 2 cups or 1.5 fl. oz.
END_OF_WORD = r"\pL\PL*\s"  # a word's last letter, any punctuation, and a space
PROSE = rf"(?s:(?:.*{END_OF_WORD}){{2}}.*)"  # two words with more after them: seen by Ann
PADDED_INTEGER = re.compile(r"^0*(\d+)(?:\.0+)?$")  # 007, 7 or 7.0, with 7 as group 1
BOOLEANS = ("true", "false", "yes", "no")


def are_numbers(numbers: pd.Series, words: pd.Series) -> bool:
    """Return whether a column is numbers with some stray words, and not a set of categories.

    `numbers` holds the values of the cells that are numbers, and `words` the other cells.
    """
    if not words.empty and numbers.nunique() <= 1:
        return False
    if _are_one_scale(numbers, words):
        return False
    if len(numbers) >= len(words):
        return not numbers.empty
    return numbers.nunique() > MIN_NUMBERS_PER_WORD * words.nunique()


def _are_one_scale(numbers: pd.Series, words: pd.Series) -> bool:
    """Return whether the numbers and words are the points of a short scale, such as 0, 1-2, 3+."""
    if words.empty:
        return False
    point_count = numbers.nunique()
    word_share = len(words) / (len(numbers) + len(words))
    if point_count > MAX_SCALE_POINTS or word_share <= MIN_WORD_SHARE_OF_SCALE:
        return False
    return words.nunique() >= point_count or matches(words, BAND).any()


def are_codes(text: pd.Series, numbers: pd.Series) -> bool:
    """Return whether numbers were handed out and not measured. `text` is how they are written."""
    if (numbers % 1 != 0).any():
        return False
    return _are_serial(numbers) or _are_fixed_width_codes(text, numbers)


def _are_serial(numbers: pd.Series) -> bool:
    """Return whether whole numbers are often one apart and hardly ever equal.

    Measurements are equal about half as often as they are one apart. The readings of a meter are
    never equal either, but they run in order and by uneven steps.
    """
    steps = np.diff(np.sort(numbers))
    ties = np.count_nonzero(steps == 0)
    unit_steps = np.count_nonzero(steps == 1)
    if unit_steps < np.clip(len(steps), MIN_SERIAL_STEPS, ENOUGH_SERIAL_STEPS):
        return False
    if unit_steps <= MIN_SERIAL_STEPS_PER_TIE * ties:
        return False
    direction = np.sign(numbers.diff()).mean()  # 1 if they always rise, and -1 if they always fall
    is_meter = abs(direction) > NEARLY_ALL and unit_steps / len(numbers) < NEARLY_ALL
    return not is_meter


def _are_fixed_width_codes(text: pd.Series, numbers: pd.Series) -> bool:
    """Return whether whole numbers have one width and are padded, long or dates like 20240131."""
    text = text.str.removesuffix(".0")  # as pandas writes whole numbers beside missing values
    width = text.str.len().mode()[0]
    if not _nearly_all_match(text, rf"\d{{{min(width, MAX_CODE_DIGITS)}}}"):
        return False
    padded_count = matches(text, r"0\d+").sum()
    are_padded = padded_count > 1 and padded_count / len(text) > MIN_PADDED_SHARE
    rounded_count = (numbers % 1000 == 0).sum()
    are_long = width >= LONG_CODE_DIGITS and rounded_count < len(numbers) / 2
    return are_padded or are_long or _nearly_all_match(text, COMPACT_DAY)


def are_amounts(text: pd.Series) -> bool:
    """Return whether nearly all cells are a number with a unit, such as 2 cups."""
    return _nearly_all_match(text, AMOUNT)


def _nearly_all_match(text: pd.Series, pattern: str) -> bool:
    return matches(text, pattern).mean() > NEARLY_ALL


def why_not_categories(text: pd.Series, has_codes: bool) -> str | None:
    """Return why a column is not worth comparing by equality, or None if it is.

    The column holds words or, if `has_codes`, numbers that are not measurements.
    """
    if text.empty:
        return EMPTY
    if mostly_match(text, f"{DATE_OR_TIME}|{COMPACT_DAY}") or matches(text, UNIX_TIME).all():
        return TIMES
    if text.nunique() <= max(len(text) / 2, BINARY):
        return None
    if are_amounts(text):
        return UNITS
    if not has_codes and mostly_match(text, PROSE):
        return FREE_TEXT
    return IDENTIFIER


def as_categories(text: pd.Series, known: Collection[str] = ()) -> pd.Series:
    """Return the cells as categories. Spacing, and the letter case of yes and no, are evened out.

    A code is spelt as it is among the `known` categories, since a program that saves a table
    again may turn 007 into 7 or 7.0.

    >>> as_categories(pd.Series(["Yes", "New  York", "7.0"]), known=["007"]).tolist()
    ['yes', 'New York', '007']
    """
    known_spelling = {_unpadded(category): category for category in known}

    def category_of(cell: str) -> str:
        category = cell.lower() if cell.lower() in BOOLEANS else tidy(cell)
        if category in known:
            return category
        return known_spelling.get(_unpadded(category), category)

    positions, distinct_cells = pd.factorize(text)  # so that each spelling is looked at only once
    categories = pd.Categorical(distinct_cells.map(category_of))
    return pd.Series(categories[positions], index=text.index)


def _unpadded(category: str) -> str:
    return PADDED_INTEGER.sub(r"\1", category)
