"""Sliders over a small table. Where widgets cannot run, a still picture shows instead."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from irvis.factor.definitions import IRVIS
from irvis.plots import example, style


class Explorer:
    """Move λ and μ, or blank a cell, and watch classes, approximations and ranking change."""

    def __init__(self, table: pd.DataFrame, lam: float, mu: float) -> None:
        self.table = table
        slider = {"min": 0, "max": 1, "step": 0.01, "continuous_update": False}
        self.lam = widgets.FloatSlider(lam, description="λ", **slider)
        self.mu = widgets.FloatSlider(mu, description="μ", **slider)
        self.object = widgets.Dropdown(options=list(table.index), description="object")
        self.attribute = widgets.Dropdown(options=list(table.columns), description="granule on")
        self.blanks = {
            (o, a): widgets.ToggleButton(
                description="*" if pd.isna(value) else f"{value:g}",
                disabled=bool(pd.isna(value)),
                tooltip=f"blank or restore {a} of {o}",
                layout={"width": "64px", "height": "24px"},
            )
            for o, row in table.iterrows()
            for a, value in row.items()
        }
        self.picture = widgets.Image(format="png", layout={"max_width": "1000px", "width": "100%"})
        self.message = widgets.Label()
        controls = [self.lam, self.mu, self.object, self.attribute]
        for control in (*controls, *self.blanks.values()):
            control.observe(self.redraw, "value")
        cells = [widgets.Label(text) for text in ("", *table.index)]
        for a in table:
            cells += [widgets.Label(a), *(self.blanks[o, a] for o in table.index)]
        grid = {"grid_template_columns": f"28px repeat({len(table)}, 68px)"}
        top = [widgets.VBox(controls), widgets.GridBox(cells, layout=grid)]
        row = widgets.HBox(top, layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self.message, self.picture])
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        table = self.table.copy()
        for (o, a), button in self.blanks.items():
            if button.value:
                table.loc[o, a] = np.nan
            button.description = "*" if pd.isna(table.loc[o, a]) else f"{table.loc[o, a]:g}"
        if empty := list(table.columns[table.isna().all()]):
            self.message.value = f"{empty[0]} has no value left, so no distance: restore a cell."
            self.picture.layout.visibility = "hidden"
            return
        self.message.value = "Click a value to blank it, and again to restore it."
        self.picture.layout.visibility = "visible"
        choices = (self.object, self.attribute, self.lam, self.mu)
        self.picture.value = style.png(example.overview(IRVIS(table), *(c.value for c in choices)))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"image/png": bytes(self.picture.value), "text/plain": "The explorer"}
        return self.box._repr_mimebundle_(**options) | still
