"""What a column holds, judged by most of its cells: measurements, levels, codes or dates."""

import re

import numpy as np
import pandas as pd

from irvis.beyond.score.table import matches

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
ZONE = r"(?:z|utc|[a-z]{1,3}t)?\s?(?:[+-][\d:]+)?"
TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]m)?\s?{ZONE}"
DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:\d\d?[- ])?{MONTH}[- ](?:\d\d?,? )?\d{{2,4}}"
BARE_DAY = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
DATE = rf"(?i:(?:{DAY})(?:[t, ]+{TIME})?|{TIME}|\d{{8}}t\d{{4,6}}z?|\d{{4}}-(?:0\d|1[0-2]))"
UNIX_TIME = r"1\d{9}(?:\d{3})?"
BAND = r"\D?[\d.,]+\pL?\s?(?:-|–|to)\s?\D?\d.*"
GAP_CODES = [-1, -7, -8, -9, 9, -9.9, -99.9, -99.99, -999.9, 99.9, 99.99, 999.9, 9999.9] + [
    sign * int(digits[0] * length + digits[1])
    for sign in (1, -1)
    for digits in ("77", "88", "97", "98", "99")
    for length in range(1, 9)
]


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
    steps = np.diff(np.sort(values))
    ties, adjacent = (steps == 0).sum(), (steps == 1).sum()
    if adjacent >= np.clip(len(steps), 9, 20) and ties < adjacent / 10:
        return True
    # A measurement varies in width, is not padded, and is rounded if it is huge.
    width = int(text.str.len().mode().iloc[0])
    fixed = matches(text, rf"\d{{{min(width, 99)}}}")
    padded = matches(text, r"0\d+").sum() > max(1, len(text) / 20)
    long = width >= 9 and (values % 1000 == 0).mean() < 0.5
    return bool(fixed.mean() > 0.8 and (padded or long or matches(text, BARE_DAY).mean() > 0.8))


def why_not_levels(text: pd.Series, codes: bool) -> str | None:
    """Why a column of words or codes is not worth comparing by equality, if it is not."""
    if text.empty:
        return "empty"
    if matches(text, f"{DATE}|{BARE_DAY}").mean() > 0.5 or matches(text, UNIX_TIME).all():
        return "dates or times"
    if text.nunique() > max(len(text) / 2, 2):
        prose = not codes and matches(text, r"(?s:(?:.*\pL\PL*\s){2}.*)").mean() > 0.5
        return "free text" if prose else "identifier"
    return None


def named_as_codes(name: str, values: pd.Series) -> bool:
    """Whether a name hints at codes or dates. That earns a note, and decides nothing."""
    words = re.sub(r"([a-z])([A-Z])", r"\1_\2", name).lower()
    hints = "id|code|zip|zipcode|postcode|phone|sku|isbn|mrn|ean|key|ref|serial|date|dob|timestamp"
    named = re.search(rf"(?<![a-z])(?:{hints})$|^id(?![a-z])", words)
    return bool(named and values.nunique() > 2 and (values % 1 == 0).all())


def gap_codes(values: pd.Series) -> pd.Series:
    """Counts of the values, such as -9 or 999, that recur and stand apart from their column."""
    counts = values.value_counts().sort_index()
    heaped = counts > 3 * counts.median()
    coded = counts.index.isin(GAP_CODES)
    ends = counts.index.isin([*counts.index[:1], *counts.index[-1:]])
    found, others = [], values[~values.isin(GAP_CODES)].dropna()
    for code in counts.index[(counts >= 3) & (coded | (ends & heaped & (counts >= 10)))]:
        rest = others[others != code].to_numpy()
        if len(levels := np.unique(rest)) < (2 if code in GAP_CODES[1:] else 5):
            continue
        low, high = np.quantile(rest, [0.01, 0.99])
        distance, step = np.abs(levels - code).min(), np.median(np.diff(levels))
        near_is_enough = heaped[code] and code in GAP_CODES
        apart = distance > max(2 * step, 0 if near_is_enough else (high - low) / 2)
        if code < 0 <= levels[0] or (apart and not low <= code <= high):
            found.append(code)
    return counts.loc[found]
