"""Strip what people write around a number: bounds, units, footnote marks and currencies.

The result is still text, because the decimal mark is not known yet. `values.py` reads it.
"""

import re
from collections import Counter

import pandas as pd

from irvis.beyond.score.patterns import matches, replace, spread_sample

SAMPLE_SIZE = 1000  # cells that choose a column's unit and currency; more would only take longer

PLAIN = r"[+-]?[\d.,]+"  # -1,234.5, from which there is nothing to strip
HAS_DIGIT = r".*\d.*"
HAS_FULL_WIDTH_DIGIT = ".*[０-９].*"  # ４５, as East Asian keyboards type 45
CURRENCY = "[$€£¥₹₩₽₺₪₫฿¢]"

# In each of these alternatives, the group is the number.
AFTER_COMPARISON = r"^(?:[<>]=?|[≤≥])\pZ*(.*\d.*)$"  # <0.5 or ≥ 90, from a laboratory
BEFORE_PLUS = r"^(.*\d)\+$"  # 4+, from a survey
BOUND = f"{AFTER_COMPARISON}|{BEFORE_PLUS}"

IN_BRACKETS = r"^\((.+)\)$"  # (12), as accountants write -12
BEFORE_MINUS = r"^(.+)-$"  # 12-
NEGATIVE = f"{IN_BRACKETS}|{BEFORE_MINUS}"
DASH_FOR_NO_CENTS = r"(\d[.,])-+$"  # 1.550,- is a whole amount, and not a negative one

# The footnote marks of official statistics. The letters leave out g, k, l and m, which are far more
# often units. The d of days and the s of seconds are in, so a note says when a mark comes off.
FOOTNOTE_LETTERS = r"\pZ\(?(?:[a-fnprsuxz]{1,3}|[EPR])\)?"  # the ends of 78115 b, 5 ep and 7 (P)
FOOTNOTE_SYMBOLS = r"\pZ?(?:[*†‡]+|\[\w\])"  # the ends of 12* and 40 [1]
FOOTNOTE = rf"^(.*\d)(?:{FOOTNOTE_LETTERS}|{FOOTNOTE_SYMBOLS})$"
#: Break in series, estimated and provisional. If most cells end in one of these, it comes off as
#: their unit. But it is really a footnote, so the column's other letters may be footnotes too.
COMMON_FOOTNOTES = ("b", "e", "p")

THOUSANDS_SPACER = r"[\pZ'’]"
SPACED_THOUSANDS = rf"[+-]?\d{{1,3}}(?:{THOUSANDS_SPACER}\d{{3}})+(?:[.,]\d*)?"  # 1 200,5 or 1'000

NUMBER_WITH_UNIT = re.compile(
    r"""
    [-+−(]? [\d.,\s]* \d \s?        # the number
    (?P<unit>
        %
      | °? [^\W\d_]{1,4}            # up to four letters: kg, °c
        (?: / [^\W\d_]{1,3} )?      # km/h
    )
    \.? \)?                         # 12 oz. and (12 kg)
    """,
    re.VERBOSE,
)
ORDINAL_ENDING = "th"  # 4th, 5th and 6th are names, though they look like numbers with one unit
# A column in which several of these end cells has names, such as the school classes 1a and 1b, and
# no unit. But if all except its commonest letter make up at most this share, they are slips.
CLASS_LETTERS = ("a", "b", "c", "d")
MAX_SLIP_SHARE = 0.1


def bare_numbers(text: pd.Series) -> pd.Series:
    """Return the cells with their numbers reduced to a sign, digits, points and commas.

    Only the column's commonest unit and currency come off, so that 3 lb among kilograms stays
    unreadable and is reported. Cells without a digit stay as they are.

    >>> bare_numbers(pd.Series(["<5 kg", "1 200,5 kg", "(12 kg)", "3 lb", "lost"])).tolist()
    ['5', '1200,5', '-12', '3 lb', 'lost']
    """
    if are_plain(text):
        return text
    is_full_width = matches(text, HAS_FULL_WIDTH_DIGIT)
    if is_full_width.any():
        text = text.mask(is_full_width, text.str.normalize("NFKC"))
    has_digit = matches(text, HAS_DIGIT)
    is_decorated = has_digit & ~matches(text, PLAIN)
    if not is_decorated.any():
        return text
    stripped = _strip(text[is_decorated], number_count=has_digit.sum())
    return text.mask(is_decorated, stripped)


def are_plain(text: pd.Series) -> bool:
    """Return whether no cell has anything but a sign, digits, points and commas."""
    return bool(matches(text, PLAIN).all())


def _strip(cells: pd.Series, number_count: int) -> pd.Series:
    """Strip the cells that have a digit and are not plain.

    `number_count` is how many cells of the whole column have a digit, plain ones included.
    """
    cells = replace(cells, "[−–]", "-")  # the typographic minus and the en dash
    cells = replace(cells, BOUND, r"\1\2")
    sample = spread_sample(cells, SAMPLE_SIZE).tolist()

    unit = _shared_unit(sample, len(cells), number_count)
    if unit:
        cells = _without_unit(cells, unit)
    if _may_have_footnotes(cells, unit, number_count):
        cells = replace(cells, FOOTNOTE, r"\1")
    cells = _without_currency(cells, sample)

    cells = replace(cells, DASH_FOR_NO_CENTS, r"\1")
    cells = replace(cells, NEGATIVE, r"-\1\2")
    is_spaced = matches(cells, SPACED_THOUSANDS)
    return cells.mask(is_spaced, replace(cells, THOUSANDS_SPACER, ""))


def _shared_unit(sample: list[str], decorated_count: int, number_count: int) -> str | None:
    """Return, in lower case, the unit that over half of a column's numbers have, if there is one.

    The column has `number_count` numbers. The sample is from the `decorated_count` of them that
    are not plain.
    """
    units = Counter[str]()
    for cell in sample:
        if found := NUMBER_WITH_UNIT.fullmatch(cell.lower()):
            units[found["unit"]] += 1
    if not units or _are_class_letters(units):
        return None
    unit, count_in_sample = units.most_common(1)[0]
    count_in_column = count_in_sample / len(sample) * decorated_count
    return unit if count_in_column > number_count / 2 else None


def _are_class_letters(endings: Counter[str]) -> bool:
    """Return whether the counted ends of some cells are several letters that name classes."""
    counts = [endings[letter] for letter in CLASS_LETTERS]
    beside_commonest = sum(counts) - max(counts)
    return beside_commonest > MAX_SLIP_SHARE * endings.total()


def _without_unit(cells: pd.Series, unit: str) -> pd.Series:
    """Take a unit off the ends of the cells, unless it is rather a part of a name.

    A unit goes with different numbers, while the ends of 3rd and 1Fam go with only one.
    """
    with_unit = cells[matches(cells, rf"(?i).*{unit}\.?\)?")]
    if unit == ORDINAL_ENDING or with_unit.nunique() <= 1:
        return cells
    return replace(cells, rf"(?i)\pZ?{unit}\.?(\)?)$", r"\1")  # a closing bracket stays


def _may_have_footnotes(cells: pd.Series, unit: str | None, number_count: int) -> bool:
    """Return whether letters after the numbers may be footnote marks.

    They are not if the column has a unit, or if they fill it with a few repeating names, such as
    the school classes 1 a, 1 b and 2 a.
    """
    if unit and unit not in COMMON_FOOTNOTES:
        return False
    are_minority = len(cells) < number_count / 2
    are_mostly_distinct = cells.nunique() > len(cells) / 2
    return are_minority or are_mostly_distinct


def _without_currency(cells: pd.Series, sample: list[str]) -> pd.Series:
    """Take the sample's commonest currency symbol off the cells. Signs and brackets stay."""
    symbols = Counter(re.findall(CURRENCY, "".join(sample)))
    if not symbols:
        return cells
    symbol = re.escape(max(symbols, key=lambda each: symbols[each]))
    in_front = rf"^([-+(]?){symbol}\pZ*"  # $3, -$3 or ($3)
    behind = rf"\pZ*{symbol}(\)?)$"  # 3 € or (3 €)
    return replace(cells, f"{in_front}|{behind}", r"\1\2")
