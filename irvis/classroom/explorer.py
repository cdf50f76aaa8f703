"""Every step of the definitions on a small table, as HTML whose controls need no kernel.

A *frame* is what the page shows at one position of the controls. All frames are computed here, and
the script in explorer.html only chooses among them. If scripts are blocked, it shows one frame.

irvis/factor/definitions.py defines the terms. A row's *granule* on a column is its tolerance class
on that column alone: the rows within the distance λ of it.
"""

import base64
import json
import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations
from typing import TypedDict

import jinja2
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.encoding import as_frame
from irvis.errors import InputError
from irvis.factor.checks import check_between_0_and_1
from irvis.factor.definitions import (
    Attributes,
    Definitions,
    Objects,
    RememberingDefinitions,
    within,
)
from irvis.factor.labels import braces
from irvis.factor.small_table import exact_values, read_small_table

# There is a frame for each blanked cell at each stop of the slider for λ. So the table must be
# small, and the larger it is, the fewer steps lead from λ = 0 to λ = 1.
MAX_ROWS = 12
MAX_COLUMNS = 4
STEPS_UP_TO_CELLS = {24: 100, 40: 20, MAX_ROWS * MAX_COLUMNS: 10}
FACTOR_DECIMALS = 8  # keeps the page small, and lets factors that differ only by rounding tie


class Frame(TypedDict):
    """All that the page shows for one table, from one λ up to the next frame's."""

    from_lam: float
    factors: list[float]  # one for each row
    # granules[row][column] holds that row's granule on that column, and then its lower and upper
    # approximation by each of the `_approximating_sets`. Each set of rows is a bit mask: a whole
    # number whose bit i is 1 if row i is a member.
    granules: list[list[list[int]]]


class Explorer:
    """Move λ and μ, or blank a cell, and watch classes, approximations and ranking change.

    `table` is any table that `irvis.IRVIS` takes, with at most 12 rows and 4 columns. `lam` and
    `mu` are where the sliders start: λ is the distance within which two values count as alike, and
    a row whose outlier factor exceeds μ is marked as an outlier.
    """

    def __init__(
        self, table: ArrayLike | pd.DataFrame | Mapping, lam: float = 0.5, mu: float = 0.35
    ) -> None:
        check_between_0_and_1("lam (λ)", lam)
        check_between_0_and_1("mu (μ)", mu)
        self.table = _read_table(table)
        self.lam = float(lam)
        self.mu = float(mu)
        self.steps = max(n for cells, n in STEPS_UP_TO_CELLS.items() if self.table.size <= cells)
        stops = sorted({self.lam, *(step / self.steps for step in range(self.steps + 1))})

        # The key "" is for the table as it is, and "i,j" for it with row i's column j blanked.
        self.frames = {"": _frames(self.table, stops)}
        can_be_blanked = self.table.notna() & (self.table.count() > 1)  # a column keeps one value
        for i, j in np.argwhere(can_be_blanked):
            blanked = self.table.copy()
            blanked.iloc[i, j] = np.nan
            self.frames[f"{i},{j}"] = _frames(blanked, stops)

    @property
    def _first_frame(self) -> Frame:
        """The frame at which the controls start, and the only one shown if scripts are blocked."""
        return [each for each in self.frames[""] if each["from_lam"] <= self.lam][-1]

    @property
    def _first_ranking(self) -> list[tuple[str, float]]:
        """Each row's label and factor in the first frame, the strangest first."""
        factors = zip(map(str, self.table.index), self._first_frame["factors"], strict=True)
        return sorted(factors, key=lambda label_and_factor: -label_and_factor[1])

    def __repr__(self) -> str:
        """Return the ranking at which the explorer starts, for a reader who gets no HTML."""
        width = max(len(label) for label, _ in self._first_ranking)
        lines = [f"The explorer's ranking by factor (λ = {self.lam:.4g}, μ = {self.mu:.4g})"]
        for label, factor in self._first_ranking:
            mark = "  outlier" if factor > self.mu else ""
            lines.append(f"{label:<{width}}  {factor:.4f}{mark}")
        lines.append("In JupyterLab and in the book, the explorer has sliders for λ and μ.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        source = files(__package__).joinpath("explorer.html").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True)
        columns = self.table.columns
        compressed_frames = zlib.compress(json.dumps(self.frames).encode())
        return template.render(
            lam=self.lam,
            mu=self.mu,
            lam_step=1 / self.steps,
            objects=list(map(str, self.table.index)),
            attributes=list(map(str, columns)),
            cells=self.table.map(lambda x: "*" if pd.isna(x) else f"{x:.7g}").to_numpy(),
            relations=[list(map(braces, _approximating_sets(columns, a))) for a in columns],
            can_be_blanked=self.frames.keys(),
            packed_frames=base64.b64encode(compressed_frames).decode(),
            still=self._first_frame,
            ranking=self._first_ranking,
        )


class _CachedDefinitions(RememberingDefinitions):
    """Definitions that also remember their approximations, which a frame needs several times."""

    lower_approximation = lru_cache(Definitions.lower_approximation)
    upper_approximation = lru_cache(Definitions.upper_approximation)


def _read_table(table: ArrayLike | pd.DataFrame | Mapping) -> pd.DataFrame:
    """Return the table as `IRVIS` reads it, or raise an InputError if it is too large to show."""
    frame = as_frame(table)
    rows, columns = frame.shape
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"the explorer takes at most {MAX_ROWS} rows and {MAX_COLUMNS} columns, and this table "
            f"is {rows:,} × {columns:,}. Give it a part of the table, with any names of "
            "rows as its index, or use irvis.IRVIS."
        )
    return read_small_table(frame)


def _frames(table: pd.DataFrame, stops: Sequence[float]) -> list[Frame]:
    """Return a frame for each of the rising values of λ at which some class has changed."""
    values = exact_values(table)
    rows = list(table.index)
    columns = list(table.columns)
    distance = Definitions(values, lam=0).distance  # which does not depend on λ
    distances = {distance(a, *pair) for pair in combinations(rows, 2) for a in columns}

    first_stops: dict[int, float] = {}  # by the number of distances that are within λ
    for lam in stops:
        first_stops.setdefault(sum(within(d, lam) for d in distances), lam)
    return [_frame(_CachedDefinitions(values, lam), rows, columns) for lam in first_stops.values()]


def _frame(definitions: Definitions, rows: list[Hashable], columns: list[Hashable]) -> Frame:
    """Return the frame at the λ of `definitions`, with the rows and columns in this order."""

    @cache
    def bit_mask(members: Objects) -> int:
        return sum(2**i for i, o in enumerate(rows) if o in members)

    @cache  # Rows often share a granule.
    def with_approximations(a: Hashable, g: Objects) -> list[int]:
        sets = [g]
        for E in _approximating_sets(columns, a):
            sets.append(definitions.lower_approximation(E, g))
            sets.append(definitions.upper_approximation(E, g))
        return list(map(bit_mask, sets))

    return Frame(
        from_lam=definitions.lam,
        factors=[round(definitions.factor(o), FACTOR_DECIMALS) for o in rows],
        granules=[
            [with_approximations(a, definitions.granule(a, o)) for a in columns] for o in rows
        ],
    )


def _approximating_sets(columns: Iterable[Hashable], a: Hashable) -> list[Attributes]:
    """Return the sets of columns by which a granule on column a is approximated (equation 18).

    The first holds all the other columns, and each of the rest leaves one of those out.
    """
    others = [b for b in columns if b != a]
    C = frozenset(others)
    return [C, *(C - {b} for b in others)]
