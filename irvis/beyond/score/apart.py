"""Find the values that stand far apart from the rest of their column, however many they are.

A detector takes what is common for normal, so it passes a mistake that many rows share, such as
heights in metres among centimetres. This check looks for a *break* in a column instead, since the
tail of a true distribution thins out gradually:

- Among numbers and dates, a break is a wide empty stretch between two neighbouring values.
  `_first_beyond_break` says how wide. Numbers that are never negative are compared by their ratios.
- Among categories, it is a steep drop in the number of rows from one level to the next commonest.

What lies beyond a break is not always wrong: it may be the trucks among cars. So it gets a note,
and no flag. The limits below are a trade-off: laxer ones would find more mistakes, and also give
more notes on sound columns.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from irvis.beyond.score.missing import suspected_codes
from irvis.beyond.score.wording import SHORT_CHARACTERS, counted, listed, one_line

# The limits for a break among numbers. `_first_beyond_break` explains its windows and its tests.
# Test 1: the share of all lower values that the window before a break must hold. It is divided by
# the number of cells in the window beyond, but by no more than MAX_CELLS_COUNTED.
MIN_SHARE_BEFORE = 0.5
MAX_CELLS_COUNTED = 10
# Test 2: the number of distinct values that the two windows must hold together.
MIN_VALUES_NEARBY = 40
# Test 3: a break must be MIN_SPACINGS times as wide as the mean spacing of the values in the window
# before it. If those are too few to have a spacing, its two ends must differ by MIN_RATIO instead.
MIN_SPACINGS = 10
MIN_VALUES_FOR_SPACING = 3
MIN_RATIO = 10
LOGARITHM_ERROR = 1e-9  # allowed for, so that a ratio of exactly MIN_RATIO is a break

MIN_DROP = 10  # between levels, a break is where one is so many times as common as the next


class Group(NamedTuple):
    """Some cells that stand apart, and the ordinary ones. Both are parts of the same column."""

    cells: pd.Series
    rest: pd.Series


def groups(data: pd.DataFrame) -> Iterator[Group]:
    """Yield each group of cells that stands apart. A column may have one low and one high group.

    A group of nothing but codes for a missing value, such as -9, is left out, because it gets a
    note of its own when the file is read.

    >>> heights = pd.DataFrame({"height": [1.7, 1.8, *range(150, 200)]})
    >>> [group.cells.tolist() for group in groups(heights)]
    [[1.7, 1.8]]
    """
    for _, column in data.items():
        cells = column.dropna()
        if cells.dtype == "category":
            masks = [_has_rare_level(cells)]
        else:
            masks = _low_and_high_masks(cells)
        is_apart = np.any(masks, axis=0)
        if not is_apart.any():
            continue
        rest = cells[~is_apart]
        if _is_compared_by_ratio(cells):
            rest = rest[rest > 0]  # 0 has no ratio, so it is neither apart nor ordinary
        for mask in masks:
            if mask.any() and not _are_missing_value_codes(cells[mask], cells):
                yield Group(cells[mask], rest)


def note(cells: pd.Series, rest: pd.Series, text: pd.DataFrame) -> str:
    """Return a sentence on a `Group`'s values and rows, as the file's `text` spells them."""
    name = str(cells.name)
    row_or_rows = "row" if len(cells) == 1 else "rows"
    rows = f"{row_or_rows} {listed(cells.index)}"
    if cells.dtype == "category":
        levels = listed(repr(one_line(level, SHORT_CHARACTERS)) for level in cells.unique())
        return f"Far rarer than the other values of {one_line(name)}: {levels}, in {rows}."
    return (
        f"Far from the other values of {one_line(name)} ({_range_in_words(rest, text[name])}): "
        f"{counted(len(cells), 'cell')} with {_range_in_words(cells, text[name])}, in {rows}."
    )


def _range_in_words(cells: pd.Series, text: pd.Series) -> str:
    """Return "LOWEST to HIGHEST" as `text` spells them, or one value if all cells are equal."""
    lowest = one_line(text[cells.idxmin()], SHORT_CHARACTERS)
    highest = one_line(text[cells.idxmax()], SHORT_CHARACTERS)
    return lowest if cells.min() == cells.max() else f"{lowest} to {highest}"


def _is_compared_by_ratio(cells: pd.Series) -> bool:
    return cells.dtype == float and (cells >= 0).all()


def _are_missing_value_codes(cells: pd.Series, column: pd.Series) -> bool:
    return column.dtype == float and cells.isin(suspected_codes(column).index).all()


def _low_and_high_masks(cells: pd.Series) -> list[np.ndarray]:
    """Return a mask for each side of the median, of the cells beyond the break nearest to it."""
    # Each cell gets a position on a line. Only on a line of logarithms does a width mean the same
    # in any unit, so only there can a stretch be a break by its width alone.
    sufficient_width = np.inf
    if pd.api.types.is_datetime64_any_dtype(cells):
        positions = (cells - cells.min()).dt.total_seconds().to_numpy()
    elif _is_compared_by_ratio(cells):
        positions = np.log(cells.mask(cells == 0)).to_numpy()  # a 0 gets NaN
        sufficient_width = np.log(MIN_RATIO) - LOGARITHM_ERROR
    else:
        positions = cells.to_numpy()

    ascending = np.sort(positions[~np.isnan(positions)])
    if len(ascending) == 0:
        no_cell = np.zeros(len(cells), dtype=bool)
        return [no_cell, no_cell]
    median = ascending[len(ascending) // 2]
    high_group_start = _first_beyond_break(ascending, median, sufficient_width)
    mirrored = -ascending[::-1]  # the low side becomes the high side
    low_group_end = -_first_beyond_break(mirrored, -median, sufficient_width)
    return [positions <= low_group_end, positions >= high_group_start]


@np.errstate(over="ignore", invalid="ignore")  # widths between huge numbers may overflow
def _first_beyond_break(positions: np.ndarray, median: float, sufficient_width: float) -> float:
    """Return the position that follows the first break above the median, or infinity if none does.

    `positions` is sorted. An empty stretch lies between each two neighbouring distinct values, and
    is judged by the two windows of its own width on either side of it:

        . . .  . .. ... .. . .                 .  .
              [ window before ][ the stretch ][ window beyond ]
                             start           end

    It is a break if it passes all three tests below. The *lower values* are all those up to its
    start. The arrays have one entry for each stretch.
    """
    values = np.unique(positions)
    starts = values[:-1]
    ends = values[1:]
    widths = ends - starts

    # These count distinct values, except for `cells_beyond`. Before and beyond mean the windows.
    values_up_to_start = np.arange(1, len(values))
    first_in_window_before = values.searchsorted(starts - widths)
    values_before = values_up_to_start - first_in_window_before
    values_beyond = values.searchsorted(ends + widths, "right") - values_up_to_start
    cells_beyond = positions.searchsorted(ends + widths, "right") - positions.searchsorted(ends)

    # 1. It is wide: the window before it holds a good share of all the lower values. The more
    # cells lie together beyond it, the less they look like a tail, and the smaller a share will do.
    share_before = values_before / values_up_to_start
    is_wide = share_before >= MIN_SHARE_BEFORE / cells_beyond.clip(1, MAX_CELLS_COUNTED)

    # 2. It is not empty by chance: many values lie near it, or else all the lower ones do.
    has_many_nearby = values_before + values_beyond >= MIN_VALUES_NEARBY
    is_beyond_chance = has_many_nearby | (values_before == values_up_to_start)

    # 3. It is more than the next step of a coarse scale, such as 10, 20, 50: it is many times as
    # wide as the steps in the window before it. If that window holds too few values to show their
    # spacing, the stretch must have `sufficient_width` instead.
    steps_before = np.maximum(values_before - 1, 1)
    spacing = (starts - values[first_in_window_before]) / steps_before
    has_spacing = values_before >= MIN_VALUES_FOR_SPACING
    is_more_than_a_step = widths >= np.where(has_spacing, MIN_SPACINGS * spacing, sufficient_width)

    is_break = (starts >= median) & is_wide & is_beyond_chance & is_more_than_a_step
    return ends[is_break].min(initial=np.inf)


def _has_rare_level(cells: pd.Series) -> np.ndarray:
    """Return a mask of the cells whose level comes after the first break in the levels' counts."""
    counts = cells.value_counts()  # the commonest level first
    counts = counts[counts > 0]
    follows_break = counts.shift() >= MIN_DROP * counts
    # A steep drop to the second level is usual, as from "no" to a rare "yes". It is a break only if
    # that level occurs just once.
    if len(counts) > 1 and counts.iloc[1] > 1:
        follows_break.iloc[1] = False
    rare_levels = counts.index[follows_break.cummax()]  # from the first break onwards
    return cells.isin(rare_levels).to_numpy()
