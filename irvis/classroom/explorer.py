"""Every step of the definitions on a small table, as HTML whose controls need no kernel.

A *frame* is what the page shows at one position of the controls. All frames are computed here, and
the script in explorer.html only chooses among them. If scripts are blocked, it shows one frame.

irvis/factor/definitions.py defines the terms. A row's *granule* on a column is its tolerance class
on that column alone: the rows within the distance λ of it.
"""

from collections.abc import Hashable, Iterable
from importlib.resources import files
from itertools import combinations
from typing import TypedDict

import jinja2
import numpy as np
import pandas as pd

from irvis.factor.definitions import (
    Attributes,
    Definitions,
    Objects,
    RememberingDefinitions,
    within,
)
from irvis.factor.labels import braces
from irvis.factor.small_table import exact_values, read_small_table

FACTOR_DECIMALS = 8  # keeps the page small, and lets factors that differ only by rounding tie


class Frame(TypedDict):
    """All that the page shows for one table, from one λ up to the next frame's.

    A set of rows is stored as a bit mask: a whole number whose bit i is 1 if row i is a member.
    """

    from_lam: float
    classes: list[list[int]]  # classes[row][column] is that row's granule on that column
    # approximations[row][column] holds that granule's approximations as [lower, upper, lower,
    # upper, ...], with one such pair for each set of columns in `_approximating_sets`.
    approximations: list[list[list[int]]]
    ranking: list[tuple[str, float]]  # each row's label and factor, the strangest first


class Explorer:
    """Move λ and μ, or blank a cell, and watch classes, approximations and ranking change.

    `table` has at least three numeric columns, and at most 32 rows, since the script's bit masks
    have 32 bits. `lam` and `mu` are where the sliders start: λ is the distance within which two
    values count as alike, and a row whose outlier factor exceeds μ is marked as an outlier.
    """

    def __init__(self, table: pd.DataFrame, lam: float, mu: float) -> None:
        empty = table.columns[table.isna().all()].tolist()
        if empty:
            raise ValueError(f"{empty[0]} has no value left, so no distance: restore a cell")
        self.table = read_small_table(table)
        self.lam = lam
        self.mu = mu
        # The key "" is for the table as it is, and "i,j" for it with row i's column j blanked.
        self.frames = {"": _frames(self.table)}
        can_be_blanked = self.table.notna() & (self.table.count() > 1)  # a column keeps one value
        for i, j in np.argwhere(can_be_blanked):
            blanked = self.table.copy()
            blanked.iloc[i, j] = np.nan
            self.frames[f"{i},{j}"] = _frames(blanked)

    @property
    def _first_frame(self) -> Frame:
        """The frame at which the controls start, and the only one shown if scripts are blocked."""
        return [each for each in self.frames[""] if within(each["from_lam"], self.lam)][-1]

    def __repr__(self) -> str:
        """Return the ranking at which the explorer starts, for a reader who gets no HTML."""
        ranking = self._first_frame["ranking"]
        width = max(len(label) for label, _ in ranking)
        lines = [f"The explorer's ranking by factor (λ = {self.lam:.4g}, μ = {self.mu:.4g})"]
        for label, factor in ranking:
            mark = "  outlier" if factor > self.mu else ""
            lines.append(f"{label:<{width}}  {factor:.4f}{mark}")
        lines.append("In JupyterLab and in the book, the explorer has sliders for λ and μ.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        source = files(__package__).joinpath("explorer.html").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True)
        columns = self.table.columns
        return template.render(
            lam=self.lam,
            mu=self.mu,
            objects=list(map(str, self.table.index)),
            attributes=list(map(str, columns)),
            cells=self.table.map(lambda x: "*" if pd.isna(x) else f"{x:g}").to_numpy(),
            relations=[list(map(braces, _approximating_sets(columns, a))) for a in columns],
            frames=self.frames,
            still=self._first_frame,
        )


def _frames(table: pd.DataFrame) -> list[Frame]:
    """Return a frame for each λ at which a class changes: 0, and each distance that occurs."""
    values = exact_values(table)
    distance = Definitions(values, lam=0).distance  # which does not depend on λ
    thresholds = {0.0}
    for o, other in combinations(table.index, 2):
        thresholds.update(distance(a, o, other) for a in table.columns)
    rows = list(table.index)
    columns = list(table.columns)
    return [
        _frame(RememberingDefinitions(values, lam), rows, columns) for lam in sorted(thresholds)
    ]


def _frame(definitions: Definitions, rows: list[Hashable], columns: list[Hashable]) -> Frame:
    """Return the frame at the λ of `definitions`, with the rows and columns in this order."""

    def bit_mask(members: Objects) -> int:
        return sum(2**i for i, o in enumerate(rows) if o in members)

    def approximations(a: Hashable, o: Hashable) -> list[int]:
        g = definitions.granule(a, o)
        masks = []
        for E in _approximating_sets(columns, a):
            masks.append(bit_mask(definitions.lower_approximation(E, g)))
            masks.append(bit_mask(definitions.upper_approximation(E, g)))
        return masks

    factors = [(str(o), round(definitions.factor(o), FACTOR_DECIMALS)) for o in rows]
    return Frame(
        from_lam=definitions.lam,
        classes=[[bit_mask(definitions.granule(a, o)) for a in columns] for o in rows],
        approximations=[[approximations(a, o) for a in columns] for o in rows],
        ranking=sorted(factors, key=lambda label_and_factor: -label_and_factor[1]),
    )


def _approximating_sets(columns: Iterable[Hashable], a: Hashable) -> list[Attributes]:
    """Return the sets of columns by which a granule on column a is approximated (equation 18).

    The first holds all the other columns, and each of the rest leaves one of those out.
    """
    others = [b for b in columns if b != a]
    C = frozenset(others)
    return [C, *(C - {b} for b in others)]
