"""Every step of the definitions on a small table, as HTML whose controls need no kernel.

All frames are computed here, and the page's script only chooses among them. Where scripts may not
run, the first frame stays as a still.
"""

from collections.abc import Hashable, Iterable
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from irvis.factor import definitions as rough
from irvis.factor.fast import outlier_factor
from irvis.plots.example import braces


class Explorer:
    """Move λ and μ, or blank a cell, and watch classes, approximations and ranking change."""

    def __init__(self, table: pd.DataFrame, lam: float, mu: float) -> None:
        if empty := list(table.columns[table.isna().all()]):
            raise ValueError(f"{empty[0]} has no value left, so no distance: restore a cell")
        self.table, self.lam, self.mu = table, lam, mu
        #: the frames of the table as it is (""), and with one cell blanked ("row,column")
        self.frames = {"": frames(table)}
        for i, j in np.argwhere(table.notna() & (table.count() > 1)):
            blanked = table.astype(float)
            blanked.iloc[i, j] = np.nan
            self.frames[f"{i},{j}"] = frames(blanked)

    def __repr__(self) -> str:
        return "The explorer: tolerance classes, approximations and the ranking, as λ and μ move"

    def _repr_html_(self) -> str:
        template = files(__package__).joinpath("explorer.html").read_text("utf-8")
        return jinja2.Template(template, autoescape=True, trim_blocks=True).render(
            lam=self.lam,
            mu=self.mu,
            objects=list(map(str, self.table.index)),
            attributes=list(map(str, self.table)),
            cells=self.table.map(lambda x: "*" if pd.isna(x) else f"{x:g}").to_numpy(),
            relations=[[braces(E) for E in _relations(self.table, a)] for a in self.table],
            frames=self.frames,
            still=[each for each in self.frames[""] if rough.within(each["from"], self.lam)][-1],
        )


def frames(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A frame for each λ at which a class changes: at 0, and at each distance that occurs."""
    S, pairs = rough.IRVIS(table), list(combinations(table.index, 2))
    distances = {rough.distance(S, a, o, y) for a in table for o, y in pairs}
    return [_frame(S, table, lam) for lam in sorted({0.0, *distances})]


def _relations(table: pd.DataFrame, a: Hashable) -> list[set[Hashable]]:
    """The sets of attributes that describe a granule on a, in equation 18."""
    C = set(table) - {a}
    return [C, *(C - {b} for b in table if b != a)]


def _frame(S: rough.IRVIS, table: pd.DataFrame, lam: float) -> dict[str, Any]:
    """`classes` and `bounds` go by object and attribute. In a set, bit i stands for row i."""

    def bits(holds: Iterable) -> int:
        return sum(1 << i for i, member in enumerate(holds) if member)

    @cache
    def classes(*E: Hashable) -> list[rough.Objects]:
        return [rough.tolerance_class(S, E, o, lam) for o in table.index]

    def bounds(a: Hashable, g: rough.Objects) -> list[int]:
        """For each relation, the lower approximation and then the upper."""
        tests = g.issuperset, g.intersection
        return [bits(map(test, classes(*E))) for E in _relations(table, a) for test in tests]

    granules = list(zip(*map(classes, table), strict=True))
    factors = zip(map(str, table.index), outlier_factor(table, lam).round(8), strict=True)
    return {
        "from": lam,
        "classes": [[bits(o in g for o in table.index) for g in own] for own in granules],
        "bounds": [list(map(bounds, table, own)) for own in granules],
        "ranking": sorted(factors, key=lambda pair: -pair[1]),
    }
