r"""Apply a regular expression to a whole column of text at once.

Arrow does the work, so the patterns are in the syntax of its engine, RE2, whatever the version of
pandas. RE2 has no verbose mode, so long patterns are put together from named parts. It adds some
classes that Python's `re` lacks: `\pL` is any letter, `\PL` anything else, and `\pZ` any space,
including the non-breaking one.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

#: A cell in quotation marks, with its content as group 1. A CSV reader leaves the marks in place
#: if a space follows the delimiter.
QUOTED = r'^"([^"]*)"$'


def matches(text: pd.Series, pattern: str) -> pd.Series:
    """Return, for each cell, whether the pattern matches it from end to end."""
    found = pc.match_substring_regex(pa.array(text), f"^(?:{pattern})$")
    return pd.Series(np.array(found), index=text.index)


def mostly_match(text: pd.Series, pattern: str) -> bool:
    """Return whether the pattern matches more than half of the cells."""
    return is_mostly_true(matches(text, pattern))


def is_mostly_true(flags: pd.Series) -> bool:
    """Return whether more than half of some booleans are true."""
    return bool(flags.sum() > len(flags) / 2)


def replace(text: pd.Series, pattern: str, replacement: str) -> pd.Series:
    """Return the cells with each match replaced. A group that took no part in it is empty."""
    replaced = pc.replace_substring_regex(pa.array(text), pattern, replacement)
    return pd.Series(replaced, index=text.index, dtype=str)


def spread_sample(text: pd.Series, size: int) -> pd.Series:
    """Return at most `size` cells, evenly spaced along the column."""
    step = len(text) // size + 1
    return text.iloc[::step]
