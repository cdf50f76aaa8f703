"""One look for every figure, in Okabe and Ito's colour-blind-safe palette."""

import io
import math
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

VERMILION, BLUE, GREEN, ORANGE = "#D55E00", "#0072B2", "#009E73", "#E69F00"
SKY, PINK, BLACK, GREY, PALE = "#56B4E9", "#CC79A7", "#000000", "#8C8C8C", "#E4E4E4"
WIDTH = 10.0

# For `matplotlib.style`: its defaults, in place of any settings of the user's, and then ours.
LOOK: Any = [
    "default",
    "tableau-colorblind10",  # for lines that name no colour
    {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "figure.titlesize": 12,
        "figure.labelsize": 10,
        "font.size": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,
    },
]
# A decorator: the look holds while a function runs, and the user's settings return after it.
styled = matplotlib.style.context(LOOK)


@styled
def panels(
    count: int = 1, columns: int = 4, height: float = 2.4, width: float = WIDTH, **options: Any
) -> tuple[Figure, list[Any]]:
    """A figure with `count` axes, in rows `height` inches high. `options` go to `subplots`."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, rows * height + 0.6), layout="constrained")
    FigureCanvasAgg(figure)
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def grid(
    results: Mapping[str, Any], draw: Callable, title: str, x: str = "", y: str = "", **options: Any
) -> Figure:
    """A titled panel for each result, filled by `draw(ax, result)`, and one legend for all.

    The outer axes are labelled x and y, and `options` go to `panels`.
    """
    figure, axes = panels(len(results), **options)
    columns = axes[0].get_gridspec().ncols
    for ax in axes:
        ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    for i, (ax, (name, result)) in enumerate(zip(axes, results.items(), strict=True)):
        ax.set_title(name, y=1)  # a fixed y draws faster
        ax.set(xlabel=x if i + columns >= len(axes) else "", ylabel="" if i % columns else y)
        draw(ax, result)
    figure.suptitle(title)
    legend(figure)
    return figure


def literally(figure: Figure) -> Figure:
    """The figure with its text set as it is written, since a user's name may hold dollar signs."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    return figure


def legend(figure: Figure) -> None:
    """One legend below the panels, with each label once."""
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    fitting = max(1, int(figure.get_figwidth() * 15 / (max(map(len, entries)) + 9)))
    figure.set_figheight(figure.get_figheight() + 0.2 * ((len(entries) - 1) // fitting))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=fitting)


@styled
def picture(figure: Figure) -> Image.Image:
    """The figure at 200 dpi, which is twice a screen's resolution."""
    figure.set_dpi(200)
    (canvas := FigureCanvasAgg(figure)).draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def png(picture: Image.Image) -> bytes:
    """The picture in 256 colours, which keeps notebooks small."""
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


@styled
def pdf(figure: Figure) -> bytes:
    """A figure that has been drawn, in that layout, and without a date: its bytes repeat."""
    figure.set_layout_engine(None)
    figure.savefig(buffer := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()
