"""What a column's text means: gaps, numbers such as 1.234,5 and (12) and $3, codes or dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

GAPS = {"", "?", "*", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "nan", "\\n"}
# Among words the further ones may well be a level ("None", or the "-" of +/-).
NUMBER_GAPS = GAPS | {"none", "nil", "-", "--", "–", "—", ".", "..", "...", ":"}
GAP_CODE = re.compile(r"9|-[1789]|-?(?:77+|88+|9+[789]|9+\.9+)")
UNITS = "amounts in several units"
TIMES = "times, or dates in no one clear format"

QUOTED = r'^"([^"]*)"$'  # a space after the delimiter leaves a cell in its quotation marks
CURRENCY = "[$€£¥₹₩₽₺₪₫฿¢]"
EXPONENT = r"(?:[eE][+-]?\d+)?"
POINT = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d\d)*(?:,\d{{3}})+)(?:\.\d*)?|\.\d+){EXPONENT}"
COMMA = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)(?:,\d*)?|,\d+){EXPONENT}"
SPACED = r"[+-]?\d{1,3}(?:[\pZ'’]\d{3})+(?:[.,]\d*)?"
BOUND = r"^(?:[<>]=?|[≤≥])\pZ*(.*\d.*)$|^(.*\d)\+$"  # <0.5 from a laboratory, 4+ from a survey
# The footnotes of official statistics: 78115 b, 12*, 40 [1]. No common unit is spelt this way.
FOOTNOTE = r"^(.*\d)(?:\pZ\(?(?:[a-fnprsuxz]{1,3}|[EPR])\)?|\pZ?(?:[*†‡]+|\[\w\]))$"
UNIT = re.compile(r"[-+−(]?[\d.,\s]*\d\s?(%|°?[^\W\d_]{1,4}(?:/[^\W\d_]{1,3})?)\.?\)?")
AMOUNT = r"[\d.,]+ \pL[\pL. ]+"
WITH_UNIT = r".*\d\pZ?\pL{1,4}\.?"
UNPADDED = re.compile(r"^0*(\d+)(?:\.0+)?$")
BAND = r"\D?[\d.,]+\pL?\s?(?:-|–|to)\s?\D?\d.*"

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
ZONE = r"(?:z|utc|[a-z]{1,3}t)?\s?(?:[+-][\d:]+)?"
TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]m)?\s?{ZONE}"
DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:\d\d?[- ])?{MONTH}[- ](?:\d\d?,? )?\d{{2,4}}"
BARE_DAY = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
DATE = rf"(?i:(?:{DAY})(?:[t, ]+{TIME})?|{TIME}|\d{{8}}t\d{{4,6}}z?|\d{{4}}-(?:0\d|1[0-2]))"
UNIX_TIME = r"1\d{9}(?:\d{3})?"


def matches(text: pd.Series, pattern: str) -> pd.Series:
    """Which cells match from end to end. Patterns are RE2's, whatever the version of pandas."""
    found = pc.match_substring_regex(pa.array(text), f"^(?:{pattern})$")
    return pd.Series(np.array(found), text.index)


def replace(text: pd.Series, pattern: str, by: str) -> pd.Series:
    return pd.Series(pc.replace_substring_regex(pa.array(text), pattern, by), text.index, str)


def read_numbers(text: pd.Series) -> pd.DataFrame:
    """Trimmed cells read with each decimal mark, under "." and ",". NaN where it makes no sense.

    So 12 is the same in both columns, 0,5 is in one only, and 1,234 differs between them.
    """
    digits, readings = pa.array(_bare(text)), {}
    for mark, thousands, pattern in (".", ",", POINT), (",", ".", COMMA):
        cells = pc.if_else(pc.match_substring_regex(digits, f"^{pattern}$"), digits, None)
        cells = pc.replace_substring(pc.replace_substring(cells, thousands, ""), mark, ".")
        readings[mark] = np.array(cells.cast("double"))
    return pd.DataFrame(readings, text.index)


def with_mark(readings: pd.DataFrame, mark: str) -> pd.Series:
    """One reading of each cell: with this decimal mark, unless only the other makes sense."""
    numbers = readings[mark].fillna(readings["," if mark == "." else "."])
    return numbers.where(np.isfinite(numbers))


def evidence(readings: pd.DataFrame) -> Counter[str]:
    """For each of two ways to read a column, how many cells make sense in that way alone."""
    return +Counter(dict(readings.count() - len(readings.dropna())))


def _bare(text: pd.Series) -> pd.Series:
    """Take off bounds, the column's unit and spaces between thousands; put the sign in front."""
    if (wide := matches(text, ".*[０-９].*")).any():
        text = text.mask(wide, text.str.normalize("NFKC"))
    figures = matches(text, r".*\d.*")
    dressed = figures & ~matches(text, r"[+-]?[\d.,]+")
    if not dressed.any():
        return text
    cells = replace(replace(text[dressed], "[−–]", "-"), BOUND, r"\1\2")
    sample = list(cells.iloc[:: len(cells) // 1000 + 1])
    # Only one unit and one currency come off, so that 3 lb among kg is reported and not misread.
    units = Counter(found[1] for cell in sample if (found := UNIT.fullmatch(cell.lower())))
    unit, count = (units.most_common(1) or [("", 0)])[0]
    shared = count / len(sample) * len(cells) > figures.sum() / 2
    # A unit goes with different numbers. The ends of 3rd, 5th and 1Fam are parts of names.
    if shared and unit != "th" and cells[matches(cells, rf"(?i).*{unit}\.?\)?")].nunique() > 1:
        cells = replace(cells, rf"(?i)\pZ?{unit}\.?(\)?)$", r"\1")
    few = len(cells) < figures.sum() / 2 or cells.nunique() > len(cells) / 2  # not 1 a, 1 b, 2 a
    if few and (not shared or unit in ("b", "e", "p")):
        cells = replace(cells, FOOTNOTE, r"\1")
    for symbol, _ in Counter(re.findall(CURRENCY, "".join(sample))).most_common(1):
        cells = replace(cells, rf"^([-+(]?)[{symbol}]\pZ*|\pZ*[{symbol}](\)?)$", r"\1\2")
    cells = replace(cells, r"(\d[.,])-+$", r"\1")  # 1.550,- is a whole amount, not a debt
    cells = replace(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
    return text.mask(dressed, cells.mask(matches(cells, SPACED), replace(cells, r"[\pZ'’]", "")))


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("’", "'").split()))


def levels(text: pd.Series, known: Collection[str] = ()) -> pd.Series:
    """Categories, with spacing and the letter case of yes and no making no difference.

    A code is spelt as the `known` levels have it, since other formats turn 007 into 7 or 7.0.
    """
    spelling = {UNPADDED.sub(r"\1", name): name for name in known}

    def level(cell: str) -> str:
        name = cell.lower() if cell.lower() in ("true", "false", "yes", "no") else tidy(cell)
        return name if name in known else spelling.get(UNPADDED.sub(r"\1", name), name)

    codes, cells = pd.factorize(text)
    return pd.Series(pd.Categorical(cells.map(level))[codes], text.index)


def are_numbers(values: pd.Series, words: pd.Series) -> bool:
    """Whether a column is its numbers with some stray words, and not one scale of levels."""
    distinct = values.nunique()
    if len(words) and distinct <= 1:
        return False
    is_scale = distinct <= 12 and len(words) > (len(values) + len(words)) / 10
    if is_scale and (words.nunique() >= distinct or matches(words, BAND).any()):
        return False  # such as 0, 1-2 and 3+
    return len(values) >= max(len(words), 1) or distinct > 5 * words.nunique()


def are_codes(text: pd.Series, values: pd.Series) -> bool:
    """Whether whole numbers were handed out and not measured: serial, padded, long, or dates."""
    if (values % 1 != 0).any():
        return False
    # A measurement ties about half as often as it lands one apart. Serial numbers do not.
    # Nor does a meter, but that runs in order and by uneven steps.
    steps = np.diff(np.sort(values))
    ties, adjacent = (steps == 0).sum(), (steps == 1).sum()
    meter = abs(np.sign(values.diff()).mean()) > 0.8 > adjacent / len(values)
    if adjacent >= np.clip(len(steps), 9, 20) and ties < adjacent / 10 and not meter:
        return True
    # A measurement varies in width, is not padded, and is rounded if it is huge.
    text = text.str.removesuffix(".0")  # as pandas writes a column that has gaps
    width = text.str.len().mode()[0]
    fixed = matches(text, rf"\d{{{min(width, 99)}}}")
    padded = matches(text, r"0\d+").sum() > max(1, len(text) / 20)
    long = width >= 9 and (values % 1000 == 0).mean() < 0.5
    return fixed.mean() > 0.8 and (padded or long or matches(text, BARE_DAY).mean() > 0.8)


def are_amounts(text: pd.Series) -> bool:
    """Whether nearly all cells are a number with a unit, such as 2 cups."""
    return matches(text, AMOUNT).mean() > 0.8


def why_not_levels(text: pd.Series, codes: bool) -> str | None:
    """Why a column of words or codes is not worth comparing by equality, if it is not."""
    if text.empty:
        return "empty"
    if matches(text, f"{DATE}|{BARE_DAY}").mean() > 0.5 or matches(text, UNIX_TIME).all():
        return TIMES
    if text.nunique() > max(len(text) / 2, 2):
        if are_amounts(text):
            return UNITS
        prose = not codes and matches(text, r"(?s:(?:.*\pL\PL*\s){2}.*)").mean() > 0.5
        return "free text" if prose else "identifier"
    return None


def gap_codes(values: pd.Series) -> pd.Series:
    """Counts of the values, such as -9, 999 or 0, that recur and stand apart from their column."""
    counts = values.value_counts()
    recurring, found = counts.index[counts >= 3], []
    codes = [code for code in recurring if GAP_CODE.fullmatch(f"{code:.15g}")]
    for code in recurring.intersection([0, *codes]):
        rest = values[~values.isin([code, *codes])].dropna()
        if len(levels := np.unique(rest)) < (5 if abs(code) <= 1 else 2):
            continue
        low, high = rest.quantile([0.01, 0.99])
        reach = (high - low) / (20 if counts[code] > 3 * counts.median() else 2)  # less for a heap
        apart = abs(levels - code).min() > max(2 * np.median(np.diff(levels)), reach)
        if code < 0 <= levels[0] or (apart and not low <= code <= high):
            found.append(code)
    return counts.loc[found]
