"""Small pieces of messages: counts, lists, and the user's own text made safe to print."""

import re
from collections.abc import Iterable

import pandas as pd

MAX_CHARACTERS = 500  # about a paragraph, so that hardly any real name or cell is shortened
SHORT_CHARACTERS = 60  # for a text that shares its line with several others

UNSAFE_CHARACTER = re.compile(
    r"["
    r"\x00-\x1f\x7f-\x9f"  # control characters, which can give commands to a terminal
    r"\u2028\u2029"  # separators of lines and paragraphs
    r"\u202a-\u202e\u2066-\u2069"  # marks that change the direction of writing
    r"\ud800-\udfff"  # surrogates, which cannot be encoded
    r"]"
)


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, in the singular or the plural.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def listed(items: Iterable[object], most: int = 5) -> str:
    """Return the first `most` items, and how many more there are.

    >>> listed("abcde", most=2)
    'a, b and 3 more'
    """
    items = list(items)
    first_items = ", ".join(str(item) for item in items[:most])
    if len(items) <= most:
        return first_items
    return f"{first_items} and {len(items) - most:,} more"


def one_line(text: str, most: int = MAX_CHARACTERS) -> str:
    """Return a cell or a name on one line, safe to print, and shortened if it is too long.

    A text of more than `most` characters keeps half of that number from its start, and a quarter
    from its end.

    >>> one_line("a  rather long name", most=12)
    'a rath...ame'
    """
    text = " ".join(text.split())
    if len(text) > most:
        text = f"{text[: most // 2]}...{text[-most // 4 :]}"
    return printable(text)


def printable(text: str) -> str:
    r"""Return the text with each `UNSAFE_CHARACTER` replaced by its escape sequence.

    >>> print(printable("\x1b[31m"))
    \x1b[31m
    """
    return UNSAFE_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def with_remark(reasons: pd.Series, rows: pd.Index, remark: str) -> pd.Series:
    """Return the reasons of all rows, with a remark added to those of `rows`.

    >>> with_remark(pd.Series(["odd", "", ""]), pd.Index([0, 1]), "late").tolist()
    ['odd; late', 'late', '']
    """
    extended = (reasons.loc[rows] + f"; {remark}").str.removeprefix("; ")
    return reasons.mask(reasons.index.isin(rows), extended)
