"""Recognise missing values: the usual markers, the user's own, and numbers that may be codes."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from irvis.beyond.score.names import is_same_name
from irvis.beyond.score.wording import counted

#: What marks a missing value in any column, in lower case. Database dumps write \N.
MISSING_MARKERS = {"", "?", "*", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "nan", "\\n"}
#: What marks one among numbers. Among words, "None" or the "-" of +/- may well be a category.
MARKERS_AMONG_NUMBERS = MISSING_MARKERS | {
    "none",
    "nil",
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "...",
    ":",
}

#: The numbers that surveys and instruments write for "no value".
CUSTOMARY_CODE = re.compile(
    r"""
      9
    | -[1789]               # -1, -7, -8, -9
    | -? (?: 77+ | 88+ )    # 77, -888
    | -? 9+ [789]           # 97, 998, -9999
    | -? 9+ \. 9+           # 99.9, -999.99
    """,
    re.VERBOSE,
)

# When a number is suspected of being a code. Laxer values find more codes, and also give more
# needless notes.
MIN_OCCURRENCES = 3
MIN_OTHER_VALUES = 2  # distinct ones, without which the column has no spacing to compare with
MIN_OTHER_VALUES_FOR_0_OR_MINUS_1 = 5  # these two are ordinary points of a short scale
MIN_DISTANCE_IN_STEPS = 2  # to the nearest other value, in median steps between other values
SPIKE_FACTOR = 3  # a value is a spike if it is so many times commoner than the median value
RANGE_DIVISOR = 2  # a code lies further from any other value than their range divided by this
RANGE_DIVISOR_FOR_SPIKE = 20  # a spike is suspect already, so it may lie closer

#: The quantiles that bound a column's usual range. A few slips cannot stretch them.
USUAL_RANGE = [0.01, 0.99]


class MissingMarkers:
    """The markers of a missing value in one file, with a count of what the user's own ones match.

    `extra` holds the values of `--gap`, each a VALUE or a COLUMN=VALUE. `exempt` holds those of
    `--not-gap`, which are taken out of the usual markers.
    """

    def __init__(self, extra: Iterable[str], exempt: Iterable[str]) -> None:
        self.usual = MISSING_MARKERS - {marker.lower() for marker in exempt}
        #: For each value of `--gap`, how many cells it has matched in each column.
        self.match_counts = {option: Counter[str]() for option in extra}

    def drop_from_text(self, name: str, text: pd.Series) -> pd.Series:
        """Return the cells of the column `name` that are not markers, in any letter case."""
        text = text[~text.str.lower().isin(self.usual)]
        for option, counts in self.match_counts.items():
            is_marker = text.str.lower() == _marker_in_column(option, name).lower()
            counts[name] += is_marker.sum()
            text = text[~is_marker]
        return text

    def mask_in_numbers(self, name: str, numbers: pd.Series, decimal: str) -> pd.Series:
        """Return a column with NaN where it equals a user's marker, as -999.0 equals -999.

        `decimal` is the decimal mark with which the markers are written.
        """
        for option, counts in self.match_counts.items():
            marker = _marker_in_column(option, name).replace(decimal, ".")
            is_marker = numbers == pd.to_numeric(marker, errors="coerce")
            counts[name] += is_marker.sum()
            numbers = numbers.mask(is_marker)
        return numbers

    def notes(self) -> list[str]:
        """Return a sentence on what each of the user's markers has matched."""
        notes = []
        for option, counts in self.match_counts.items():
            places = [f"{counted(n, 'cell')} in {name}" for name, n in counts.items() if n]
            notes.append(f"--gap {shlex.quote(option)} matches {', '.join(places) or 'nothing'}.")
        return notes


def _marker_in_column(option: str, name: str) -> str:
    """Return the text that a value of `--gap` marks as missing in the column `name`.

    Another column's COLUMN=VALUE is returned whole, since it could itself be a cell's text.
    """
    column, equals_sign, value = option.rpartition("=")
    if equals_sign and is_same_name(column, name):
        return value.strip()
    return option.strip()


def notes_on_codes(name: str, numbers: pd.Series, decimal: str) -> list[str]:
    """Return a note on each suspected code in the column `name`, with the `--gap` that drops it."""
    notes = []
    for code, count in suspected_codes(numbers).items():
        written = f"{code:.15g}".replace(".", decimal)
        option = shlex.quote(f"{name}={written}")
        notes.append(
            f"{written} stands apart in {name}, {count:,} times; "
            f"if it means no value, add --gap {option}."
        )
    return notes


def suspected_codes(values: pd.Series) -> pd.Series:
    """Return how often each suspected code for a missing value occurs, indexed by the code.

    A suspect is 0 or a customary code, such as -9 or 999, that recurs and stands apart from the
    column's other values.

    >>> suspected_codes(pd.Series([1.0, 2, 3, 4, 5, 99, 99, 99])).to_dict()
    {99.0: 3}
    """
    counts = values.value_counts()
    recurring = counts.index[counts >= MIN_OCCURRENCES]
    customary = [value for value in recurring.tolist() if CUSTOMARY_CODE.fullmatch(f"{value:.15g}")]
    ordinary = values[values.notna() & ~values.isin(customary)].to_numpy()
    codes = []
    for candidate in recurring.intersection([0, *customary]):
        others = ordinary[ordinary != candidate]
        is_spike = counts[candidate] > SPIKE_FACTOR * counts.median()
        if _stands_apart(candidate, others, is_spike):
            codes.append(candidate)
    return counts.loc[codes]


def _stands_apart(candidate: float, others: np.ndarray, is_spike: bool) -> bool:
    """Return whether a number is the only negative one, or far outside the others' usual range."""
    distinct = np.unique(others)
    needed = MIN_OTHER_VALUES_FOR_0_OR_MINUS_1 if candidate in (0, -1) else MIN_OTHER_VALUES
    if len(distinct) < needed:
        return False
    if candidate < 0 <= distinct.min():
        return True
    low, high = np.quantile(others, USUAL_RANGE)
    if low <= candidate <= high:
        return False
    distance = np.abs(distinct - candidate).min()
    step = np.median(np.diff(distinct))
    divisor = RANGE_DIVISOR_FOR_SPIKE if is_spike else RANGE_DIVISOR
    return distance > max(MIN_DISTANCE_IN_STEPS * step, (high - low) / divisor)
