"""Text as dates: the format of a column, and the century of its two-digit years."""

import datetime
from itertools import product

import numpy as np
import pandas as pd

from irvis.beyond.score.values import matches, replace

DAY_FIRST, MONTH_FIRST = "day first", "month first"
TIMES_OF_DAY = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
DAYS = ["%d %m %Y", "%d %m %y", "%d %b %Y", "%d %b %y", "%b %d %Y"]
FORMATS = ["ISO8601", *(day + time for day, time in product(DAYS, TIMES_OF_DAY))]
SAMPLE = 500  # cells that choose the format
SHORT_YEAR = r"\d\d?[-/. ]+(?:\d\d?|\pL+)[-/., ]+\d\d(?:\D.*)?"
EMPTY_YEARS = 20  # so long a stretch without a date shows where a column's hundred years end
FUTURE_YEARS = 10  # how far ahead of today the middle of a column may lie


def read_dates(text: pd.Series) -> pd.DataFrame:
    """Cells read day first and month first, in UTC, with NaT where that makes no sense.

    The two agree for a format that names the month or starts with the year. No cell is read unless
    one format fits most of them, and fits best.
    """
    text = replace(text, r"^(\d\d?|\pL{3})\pL*[-/. ]+(\d\d?|\pL{3})\pL*[-/., ]+", r"\1 \2 ")
    sample = text.iloc[:: len(text) // SAMPLE + 1]
    fits = pd.Series({form: _fitting(_both_ways(sample, form)) for form in FORMATS})
    form = str(fits.idxmax())
    if form.startswith("%d %m %y"):
        year_first = form.replace("%d %m %y", "%y %m %d")
        if _starts_with_the_year(_read(sample, year_first), fits.max()):
            return _both_ways(text, year_first)
    is_clear = fits.max() > max(len(sample) / 2, fits.nlargest(2).min())
    return _both_ways(text if is_clear else text[:0], form)


def have_short_years(text: pd.Series) -> bool:
    """Whether these cells, all of them dates, give the year in two digits."""
    return bool(len(text) and matches(text, SHORT_YEAR).all())


def in_likely_century(dates: pd.Series, reference: pd.Series | None) -> pd.Series:
    """Dates whose years had two digits, moved by centuries to where they lie closest together.

    With the dates of a `reference`, they are moved to within fifty years of those.
    """
    years = dates.dt.year
    if reference is None:
        first_year = _first_year(years.to_numpy())
    else:
        low, high = reference.dt.year.quantile([0.01, 0.99])
        first_year = int(low + high) // 2 - 50
    shifts = first_year + (years - first_year) % 100 - years
    moved = (group + pd.DateOffset(years=int(shift)) for shift, group in dates.groupby(shifts))
    return pd.concat(moved).sort_index()


def _first_year(years: np.ndarray) -> int:
    """The start of the hundred years in which two-digit years most likely lie."""
    this_year = datetime.date.today().year
    endings = np.unique(years % 100)
    empty_before = np.diff(endings, prepend=endings[-1] - 100)
    if empty_before.max() < EMPTY_YEARS:  # they fill a century, as the births of the living do
        return this_year - 99
    first_ending = endings[empty_before.argmax()]
    middle = int(np.median((years - first_ending) % 100))
    latest_start = this_year + FUTURE_YEARS - middle
    return int(latest_start - (latest_start - first_ending) % 100)


def _starts_with_the_year(year_first: pd.Series, fitting_otherwise: int) -> bool:
    """Whether 24-01-31 is in 2024: that reading fits as well, and its days run as days do."""
    days, years = year_first.dt.day, year_first.dt.year
    fits = year_first.count() >= max(fitting_otherwise, len(year_first) / 2)
    return fits and days.max() >= 28 and days.nunique() > years.nunique()


def _both_ways(text: pd.Series, form: str) -> pd.DataFrame:
    day_first = month_first = _read(text, form)
    if form.startswith("%d %m"):
        month_first = _read(text, form.replace("%d %m", "%m %d"))
    return pd.DataFrame({DAY_FIRST: day_first, MONTH_FIRST: month_first})


def _read(text: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None)


def _fitting(readings: pd.DataFrame) -> int:
    return readings.notna().any(axis=1).sum()
