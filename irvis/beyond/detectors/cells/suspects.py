"""Describe the cells that score above a threshold: what was expected, and on what grounds."""

import datetime
from collections.abc import Hashable
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from irvis.beyond.detectors.cells.blame import Verdict
from irvis.beyond.detectors.cells.column_model import ColumnModel
from irvis.beyond.detectors.cells.number_profile import NumberProfile
from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.related_columns import largest
from irvis.beyond.detectors.cells.rows import Rows
from irvis.beyond.detectors.cells.table_model import ColumnScorer
from irvis.encoding import Column

MAX_REASONS = 3  # the columns named in `rests_on`; a reader can check no more at a glance
# The rest of the row counts as a reason if it adds this much oddness, a factor of about 1.5.
MIN_ADDED_ODDNESS = 0.4
# A reason must weigh more than this share of the weightiest one, and of MIN_ADDED_ODDNESS. So a
# cell has no reasons if many columns each add only a little.
MIN_WEIGHT_SHARE = 0.5
# NumPy's units of time, from the coarsest to the finest, and their lengths in seconds.
TIME_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


class Suspect(NamedTuple):
    """One line of the table that `CellOutlierFactor.suspects` returns."""

    row: Hashable
    column: Hashable
    value: object
    expected: object
    low: object
    high: object
    rests_on: tuple[Hashable, ...]
    score: float


def list_suspects(
    frame: pd.DataFrame,
    rows: Rows,
    verdict: Verdict,
    scorers: list[ColumnScorer],
    encodings: list[Column],
    *,
    threshold: float,
    max_usual_score: float,
) -> pd.DataFrame:
    """Return a table with a line for each cell that scores above `threshold`, highest first.

    Parameters
    ----------
    frame, rows, verdict : DataFrame, Rows, Verdict
        The same rows as the user gave them, as the models read them, and as they were judged.
    scorers, encodings : list of ColumnScorer, list of Column
        The models and the encoding of each column.
    threshold : float
        The score above which a cell is listed.
    max_usual_score : float
        The score at the ends of a number's usual range.
    """
    suspects: list[Suspect] = []
    for column, (scorer, encoding) in enumerate(zip(scorers, encodings, strict=True)):
        scores = verdict.scores[:, column]
        is_listed = scores > threshold
        if not is_listed.any():
            continue
        # A cell is described as it was judged: without the culprit, unless it is the culprit.
        as_judged = rows.hide(verdict.is_culprit & scorer.main.is_other_column)
        for model, model_decides in scorer.deciding_models(as_judged):
            chosen = is_listed & model_decides
            if chosen.any():
                suspects += _describe_cells(
                    frame[chosen],
                    as_judged[chosen],
                    scores[chosen],
                    model,
                    encoding,
                    max_usual_score,
                )

    # As objects, since one column of the result mixes numbers, dates and levels.
    table = pd.DataFrame(suspects, columns=list(Suspect.__annotations__), dtype=object)
    table["row"] = table["row"].infer_objects()
    table["score"] = table["score"].astype(float)
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _describe_cells(
    frame: pd.DataFrame,
    rows: Rows,
    scores: np.ndarray,
    model: ColumnModel,
    encoding: Column,
    max_usual_score: float,
) -> list[Suspect]:
    """Return a line for the cell of the model's column in each of the rows."""
    cells = frame.iloc[:, model.column]
    usual = model.usual_values(rows, max_usual_score)
    profile = model.profiles[model.column]
    expected, low, high = (_decode(values, encoding, profile, cells.iloc[0]) for values in usual)
    reasons = [tuple(frame.columns[columns]) for columns in _reason_columns(model, rows)]
    return [
        Suspect(label, cells.name, value, expected[i], low[i], high[i], reasons[i], scores[i])
        for i, (label, value) in enumerate(cells.items())
    ]


def _reason_columns(model: ColumnModel, rows: Rows) -> list[np.ndarray]:
    """Return, for each row, the columns that make its cell odder than it is by itself.

    A column's weight is the oddness that is lost by hiding it, plus the oddness that is gained by
    showing it alone. The second part credits each of two columns that say the same thing.
    """
    oddness_alone = model.oddness(rows.hide(model.is_other_column))
    added_by_row = model.oddness(rows) - oddness_alone

    weights = np.zeros((len(rows), len(model.input_columns)))
    for k, column in enumerate(model.input_columns):
        is_this_column = np.arange(len(model.profiles)) == column
        oddness_with_only_it = model.oddness(rows.hide(model.is_other_column & ~is_this_column))
        oddness_without_it = model.oddness(rows.hide(is_this_column))
        # This is (with the whole row − without it) + (with only it − alone), rearranged.
        weights[:, k] = added_by_row + oddness_with_only_it - oddness_without_it
    weights[added_by_row < MIN_ADDED_ODDNESS] = 0

    reasons = []
    for row_weights in weights:
        min_weight = MIN_WEIGHT_SHARE * row_weights.max(initial=MIN_ADDED_ODDNESS)
        weightiest = largest(row_weights, at_most=MAX_REASONS, above=min_weight)
        reasons.append(model.input_columns[weightiest])
    return reasons


def _decode(values: np.ndarray, encoding: Column, profile: Profile, example: object) -> list:
    """Return a column's encoded values as levels, numbers or times.

    `example` is one of the user's cells. Times get its period length or its time zone.
    """
    if encoding.levels is not None:
        level_of_code = pd.Series(list(encoding.levels), dtype=object)
        return list(level_of_code.reindex(values))
    if encoding.kind == "numbers":
        return list(values + encoding.origin)
    if isinstance(example, pd.Period):
        return list(pd.PeriodIndex.from_ordinals(values.round().astype(int), freq=example.freq))

    # Durations, and dates since 1970, are encoded as seconds from the column's origin.
    precision = cast(NumberProfile, profile).rounding_step
    durations = np.timedelta64(encoding.origin, "s") + _as_durations(values, precision)
    if encoding.kind == "durations":
        return list(pd.TimedeltaIndex(durations))
    moments = pd.DatetimeIndex(np.datetime64("1970-01-01") + durations, tz="UTC")
    if type(example) is datetime.date:  # a day without a time
        return list(moments.round("D").date)
    return list(moments.tz_convert(getattr(example, "tzinfo", None)))


def _as_durations(seconds: np.ndarray, precision: float) -> np.ndarray:
    """Return seconds as durations, rounded to the coarsest unit that is within the precision.

    >>> _as_durations(np.array([0.4567]), precision=0.02)
    array([457], dtype='timedelta64[ms]')
    """
    unit = next((name for name, length in TIME_UNITS.items() if length <= precision), "ns")
    return (seconds / TIME_UNITS[unit]).round().astype(f"timedelta64[{unit}]")
