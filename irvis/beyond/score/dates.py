"""Read cells as dates: find a column's format, and the century of its two-digit years."""

import datetime
from itertools import product

import numpy as np
import pandas as pd

from irvis.beyond.score.missing import USUAL_RANGE
from irvis.beyond.score.patterns import matches, replace, spread_sample

DAY_FIRST = "day first"
MONTH_FIRST = "month first"

# What looks like a date or a time. These patterns match more than `read_dates` can read.
MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"  # jan. or january
NUMERIC_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"  # 2024-01-31 or 31.1.24
NAMED_DAY = rf"(?:\d\d?[- ])?{MONTH_NAME}[- ](?:\d\d?,? )?\d{{2,4}}"  # 31-jan-24 or jan 31, 2024
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"  # 9:30 or 09:30:15.25
ZONE = r"(?:z|utc|[a-z]{1,3}t)?\s?(?:[+-][\d:]+)?"  # z, cet, gmt+1, +01:00, or nothing
TIME = rf"{CLOCK}\s?(?:[ap]m)?\s?{ZONE}"  # 9:30 pm est
DAY_AND_ANY_TIME = rf"(?:{NUMERIC_DAY}|{NAMED_DAY})(?:[t, ]+{TIME})?"  # 2024-01-31t09:30
COMPACT_TIMESTAMP = r"\d{8}t\d{4,6}z?"  # 20240131t093000z
YEAR_AND_MONTH = r"\d{4}-(?:0\d|1[0-2])"  # 2024-01
DATE_OR_TIME = f"(?i:{DAY_AND_ANY_TIME}|{TIME}|{COMPACT_TIMESTAMP}|{YEAR_AND_MONTH})"

COMPACT_DAY = (  # 20240131
    r"(?:19|20)\d\d"  # the year
    r"(?:0[1-9]|1[0-2])"  # the month
    r"(?:0[1-9]|[12]\d|3[01])"  # the day
)
UNIX_TIME = r"1\d{9}(?:\d{3})?"  # 1700000000: seconds or milliseconds, from 2001 to 2033
WITH_SHORT_YEAR = (  # 31.01.24 or 31 Jan 24 09:30
    r"\d\d?[-/. ]+"
    r"(?:\d\d?|\pL+)[-/., ]+"
    r"\d\d(?:\D.*)?"  # only two digits, and perhaps a time
)

# The formats that are tried. Their parts are separated by spaces, and their months have three
# letters, because `read_dates` first rewrites 31/01/2024 as 31 01 2024, and January as Jan.
DAY_OR_MONTH = r"(\d\d?|\pL{3})\pL*"  # the group is 31 in 31st, and Jan in January
FIRST_TWO_PARTS = rf"^{DAY_OR_MONTH}[-/. ]+{DAY_OR_MONTH}[-/., ]+"
DAY_FORMATS = ["%d %m %Y", "%d %m %y", "%d %b %Y", "%d %b %y", "%b %d %Y"]
TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
FORMATS = ["ISO8601", *(day + time for day, time in product(DAY_FORMATS, TIME_FORMATS))]
SAMPLE_SIZE = 500  # cells on which every format is tried; more would only take longer

DAYS_IN_SHORTEST_MONTH = 28
CENTURY = 100
MIN_EMPTY_YEARS = 20  # so long a stretch without a date shows where a column's hundred years end
MAX_FUTURE_YEARS = 10  # how far ahead of today the middle of a column may lie


def read_dates(text: pd.Series) -> pd.DataFrame:
    """Return the readings of cells as dates in UTC, in the columns DAY_FIRST and MONTH_FIRST.

    A reading is NaT where it makes no sense. The two agree for a format that names the month or
    starts with the year. The result has no rows unless one format fits most cells, and fits more
    of them than any other does.

    >>> read_dates(pd.Series(["04/05/2024", "28/10/2024"]))
       day first month first
    0 2024-05-04  2024-04-05
    1 2024-10-28         NaT
    """
    text = replace(text, FIRST_TWO_PARTS, r"\1 \2 ")
    sample = spread_sample(text, SAMPLE_SIZE)
    fit_counts = pd.Series({each: _count_fitting(sample, each) for each in FORMATS})
    best_format = str(fit_counts.idxmax())
    best_count, second_best_count = fit_counts.nlargest(2)

    if best_format.startswith("%d %m %y"):
        year_first_format = best_format.replace("%d %m %y", "%y %m %d")
        if _starts_with_year(_parse(sample, year_first_format), best_count):
            return _parse_both_ways(text, year_first_format)
    if best_count > len(sample) / 2 and best_count > second_best_count:
        return _parse_both_ways(text, best_format)
    return _parse_both_ways(text.head(0), best_format)


def _count_fitting(text: pd.Series, date_format: str) -> int:
    """Count the cells that a format can read with either order of day and month."""
    return _parse_both_ways(text, date_format).notna().any(axis=1).sum()


def _parse_both_ways(text: pd.Series, date_format: str) -> pd.DataFrame:
    """Return the readings with a format as it is, and with its numeric day and month swapped."""
    day_first = _parse(text, date_format)
    if date_format.startswith("%d %m"):
        month_first = _parse(text, date_format.replace("%d %m", "%m %d"))
    else:
        month_first = day_first
    return pd.DataFrame({DAY_FIRST: day_first, MONTH_FIRST: month_first})


def _parse(text: pd.Series, date_format: str) -> pd.Series:
    in_utc = pd.to_datetime(text, format=date_format, errors="coerce", utc=True)
    return in_utc.dt.tz_localize(None)


def _starts_with_year(year_first: pd.Series, year_last_count: int) -> bool:
    """Return whether cells such as 24-01-31 start with the year, given their dates if they do.

    That reading must fit half of the cells, and no fewer than the `year_last_count` that fit with
    the year last. Its days must also reach the end of a month, and vary more than its years.
    """
    if year_first.count() < max(year_last_count, len(year_first) / 2):
        return False
    days = year_first.dt.day
    years = year_first.dt.year
    return days.max() >= DAYS_IN_SHORTEST_MONTH and days.nunique() > years.nunique()


def have_short_years(text: pd.Series) -> bool:
    """Return whether there are cells, and all of them are dates with a year of two digits."""
    return not text.empty and matches(text, WITH_SHORT_YEAR).all()


def in_likely_century(dates: pd.Series, reference: pd.Series | None) -> pd.Series:
    """Move dates whose years had two digits by whole centuries, to where they lie closest together.

    Given the dates of a `reference`, move them to within fifty years of the middle of those.
    """
    years = dates.dt.year
    if reference is None:
        first_year = _likely_first_year(years.to_numpy())
    else:
        earliest, latest = reference.dt.year.quantile(USUAL_RANGE)
        middle = int(earliest + latest) // 2
        first_year = middle - CENTURY // 2
    likely_years = first_year + (years - first_year) % CENTURY
    shifts = likely_years - years
    shifted = [group + pd.DateOffset(years=int(shift)) for shift, group in dates.groupby(shifts)]
    return pd.concat(shifted).sort_index()


def _likely_first_year(years: np.ndarray) -> int:
    """Return the start of the hundred years in which some two-digit years most likely lie.

    Put the endings 00 to 99 on a circle. The years start after the longest empty stretch, in the
    latest century that does not put their median too far into the future.
    """
    this_year = datetime.date.today().year
    endings = np.unique(years % CENTURY)
    since_previous = np.diff(endings, prepend=endings[-1] - CENTURY)
    if since_previous.max() < MIN_EMPTY_YEARS:
        return this_year - CENTURY + 1  # they fill a century, as the births of the living do
    first_ending = endings[since_previous.argmax()]
    median_after_start = int(np.median((years - first_ending) % CENTURY))
    latest_start = this_year + MAX_FUTURE_YEARS - median_after_start
    years_back_to_ending = (latest_start - first_ending) % CENTURY
    return int(latest_start - years_back_to_ending)
