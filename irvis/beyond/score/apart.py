"""The values that stand far apart from the rest of their column, however many they are.

A detector takes what is common for normal, so it passes a mistake that many rows share. This check
only looks for a break in a column, since a true tail thins out gradually:

- Among numbers and dates, a break is an empty stretch so wide that the same stretch just before it
  holds a good part of the column. The more cells lie just beyond it, the smaller that part may be.
  Numbers that are never negative are compared by their ratios.
- Among categories, it is a drop from one level to the next commonest.

What lies beyond a break is not always wrong: it may be the trucks among cars. So it gets a note.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from irvis.beyond.score.values import gap_codes
from irvis.beyond.score.wording import brief, counted, listed

GOOD_PART = 0.5  # of the values before a break, divided by the number of cells just beyond it
CLUSTER = 10  # cells just beyond a break, after which more make no difference
FEWEST = 40  # distinct values beside a break, on both sides together, unless that is all there are
LEAST_FACTOR = 10  # that makes a break beside one or two distinct values, which have no spacing
WIDER = 10  # a break is at least so many times the spacing of the values before it
RARER = 10  # the drop in the number of rows that makes a break between levels


def groups(data: pd.DataFrame) -> Iterator[tuple[pd.Series, pd.Series]]:
    """Each group of cells that stands apart in a table, with the rest of its column.

    A group of nothing but codes for a gap, such as -9, is left out: it has a note of its own.
    """
    for _, column in data.items():
        cells = column.dropna()
        sides = [_rare_levels(cells)] if cells.dtype == "category" else _below_and_above(cells)
        is_apart = np.any(sides, axis=0)
        if not is_apart.any():
            continue
        rest = cells[~is_apart]
        if _are_ratios(cells):
            rest = rest[rest > 0]  # 0 has no ratio, and belongs to neither
        for group in (cells[side] for side in sides if side.any()):
            if cells.dtype != float or not group.isin(gap_codes(cells).index).all():
                yield group, rest


def note(group: pd.Series, rest: pd.Series, text: pd.DataFrame) -> str:
    """A sentence that names a group's values and rows, as the file's `text` spells them."""
    name = str(group.name)
    rows = f"{'row' if len(group) == 1 else 'rows'} {listed(group.index)}"
    if group.dtype == "category":
        levels = listed(repr(brief(level, 60)) for level in group.unique())
        return f"Far rarer than the other values of {brief(name)}: {levels}, in {rows}."
    return (
        f"Far from the other values of {brief(name)} ({_span(rest, text[name])}): "
        f"{counted(len(group), 'cell')} with {_span(group, text[name])}, in {rows}."
    )


def _span(cells: pd.Series, text: pd.Series) -> str:
    ends = dict.fromkeys([cells.idxmin(), cells.idxmax()])
    return " to ".join(brief(text[row], 60) for row in ends)


def _are_ratios(cells: pd.Series) -> bool:
    return cells.dtype == float and (cells >= 0).all()


def _below_and_above(cells: pd.Series) -> list[np.ndarray]:
    """Which numbers or dates lie beyond the first break on each side of their median."""
    always_far = np.inf
    if cells.dtype.kind == "M":
        positions = (cells - cells.min()).dt.total_seconds().to_numpy()
    elif _are_ratios(cells):
        positions = np.log(cells.mask(cells == 0)).to_numpy()
        always_far = np.log(LEAST_FACTOR) - 1e-9  # the logarithms are rounded
    else:
        positions = cells.to_numpy()
    known = np.sort(positions[~np.isnan(positions)])
    if not len(known):
        return [np.zeros(len(cells), bool)]
    median = known[len(known) // 2]
    upper_group_from = _start_beyond_break(known, median, always_far)
    lower_group_to = -_start_beyond_break(-known[::-1], -median, always_far)
    return [positions <= lower_group_to, positions >= upper_group_from]


@np.errstate(over="ignore", invalid="ignore")
def _start_beyond_break(known: np.ndarray, median: float, always_far: float) -> float:
    """Of sorted positions, the first after the first break above the median, or else infinity."""
    distinct = np.unique(known)
    # An empty stretch lies between each two neighbours. We lay it down again on either side.
    starts, ends, widths = distinct[:-1], distinct[1:], np.diff(distinct)
    all_before = np.arange(1, len(distinct))
    first_before = distinct.searchsorted(starts - widths)
    just_before = all_before - first_before
    just_beyond = distinct.searchsorted(ends + widths, "right") - all_before
    cells_beyond = known.searchsorted(ends + widths, "right") - known.searchsorted(ends)
    spacing = (starts - distinct[first_before]) / np.maximum(just_before - 1, 1)

    above_median = starts >= median
    wide = just_before / all_before >= GOOD_PART / cells_beyond.clip(1, CLUSTER)
    no_chance = (just_before + just_beyond >= FEWEST) | (just_before == all_before)
    no_mere_step = np.where(just_before >= 3, widths >= WIDER * spacing, widths >= always_far)
    return ends[above_median & wide & no_chance & no_mere_step].min(initial=np.inf)


def _rare_levels(cells: pd.Series) -> np.ndarray:
    """Which cells have a level below the first break in the levels' counts."""
    counts = cells.value_counts()
    counts = counts[counts > 0]
    is_break = counts.shift() >= RARER * counts
    if len(counts) > 1 and counts.iloc[1] > 1:
        is_break.iloc[1] = False  # the second level may be the rare answer to a question
    return cells.isin(counts.index[is_break.cummax()]).to_numpy()
