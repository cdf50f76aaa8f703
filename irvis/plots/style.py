"""What all figures share: their colours and fonts, their layout in panels, and their file formats.

Decorate a drawing function with `styled`, and let it start from `grid` or `panels`. Figures are
made without pyplot, which would keep each of them in a global list. Sizes are in inches.
"""

import base64
import io
import math
from collections.abc import Callable, Mapping
from typing import TypedDict, TypeVar, Unpack

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.typing import RcStyleType
from PIL import Image

# Okabe and Ito's palette, which readers with colour blindness can tell apart, and two greys.
VERMILION = "#D55E00"
BLUE = "#0072B2"
GREEN = "#009E73"
ORANGE = "#E69F00"
SKY = "#56B4E9"
PINK = "#CC79A7"
BLACK = "#000000"
GREY = "#8C8C8C"
PALE = "#E4E4E4"

WIDTH = 10.0  # of a figure, unless it asks for another
PANELS_PER_ROW = 4  # unless a figure asks for another number
TITLE_AND_LEGEND_HEIGHT = 0.6  # added to the height of the panels
DOTS_PER_INCH = 200  # twice a screen's resolution, so that a figure stays sharp when enlarged
PIXEL_RATIO = 2  # the pixels of a saved figure per pixel of that figure in a notebook

# Estimates of the size of a legend at our font size, from which its number of columns is chosen.
LEGEND_CHARACTERS_PER_INCH = 15
LEGEND_MARKER_CHARACTERS = 9  # the width of an entry's marker and of the space around it
LEGEND_ROW_HEIGHT = 0.2

# These styles are applied in order.
STYLES: RcStyleType = [
    "default",  # so that the user's own settings do not change our figures
    "tableau-colorblind10",  # for lines that name no colour
    {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "figure.titlesize": 12,
        "figure.labelsize": 10,
        "font.size": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,  # embed fonts as TrueType
    },
]
# A decorator: our styles hold while a function runs, and the user's settings return after it.
styled = matplotlib.style.context(STYLES)

Result = TypeVar("Result")


class PanelOptions(TypedDict, total=False):
    """The arguments of `panels` that other functions pass on to it."""

    columns: int
    height: float
    width: float
    sharex: bool
    sharey: bool
    projection: str


class NotebookFigure(Figure):
    """A Matplotlib figure that a notebook shows when a cell ends in it.

    An ordinary figure is shown only after pyplot has been used. This one is also kept small.
    """

    def _repr_mimebundle_(self, **_: object) -> tuple[dict, dict]:
        """Return the picture and its title, and then their metadata. Jupyter calls this."""
        small = picture(self).reduce(PIXEL_RATIO)
        title = self.get_suptitle() or "untitled"
        output = {"image/png": base64.b64encode(png(small)).decode(), "text/plain": title}
        return output, {"image/png": {"alt": title, "width": small.width}}


def grid(
    results: Mapping[str, Result],
    draw: Callable[[Axes, Result], None],
    title: str,
    x: str = "",
    y: str = "",
    **options: Unpack[PanelOptions],
) -> Figure:
    """Return a figure with a panel for each result, and one legend for all of them.

    Parameters
    ----------
    results : mapping
        What each panel shows, under the panel's title.
    draw : callable
        It is called as `draw(ax, result)` to fill each panel.
    title : str
        The title of the whole figure.
    x, y : str
        The axis labels, for the lowest panel of each column and the first of each row.
    **options
        Passed to `panels`.
    """
    figure, axes = panels(len(results), **options)
    columns = min(options.get("columns", PANELS_PER_ROW), len(axes))
    for ax in axes:
        ax.locator_params(nbins=5, steps=[1, 2, 5, 10])  # few ticks, at round numbers
    for position, (name, result) in enumerate(results.items()):
        ax = axes[position]
        is_lowest = position + columns >= len(axes)
        is_leftmost = position % columns == 0
        ax.set_title(name, y=1)  # a fixed y saves Matplotlib from searching for one
        ax.set_xlabel(x if is_lowest else "")
        ax.set_ylabel(y if is_leftmost else "")
        draw(ax, result)
    figure.suptitle(title)
    legend(figure)
    return figure


@styled
def panels(
    count: int = 1,
    columns: int = PANELS_PER_ROW,
    height: float = 2.4,
    width: float = WIDTH,
    *,
    sharex: bool = False,
    sharey: bool = False,
    projection: str | None = None,
) -> tuple[Figure, list[Axes]]:
    """Return a figure and a list of its `count` empty axes, row by row.

    A row has at most `columns` panels. `height` is that of one row, and `width` that of the whole
    figure. `sharex`, `sharey` and `projection` mean what they do in Matplotlib.
    """
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    size = (width, rows * height + TITLE_AND_LEGEND_HEIGHT)
    figure = NotebookFigure(figsize=size, layout="constrained")
    FigureCanvasAgg(figure)  # this attaches a canvas, which is needed to measure text
    array_of_axes = figure.subplots(
        rows,
        columns,
        squeeze=False,
        sharex=sharex,
        sharey=sharey,
        subplot_kw={"projection": projection},
    )
    axes = list(array_of_axes.flat)
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def legend(figure: Figure) -> None:
    """Add one legend below the panels, with each label once. The figure grows to make room."""
    handle_by_label = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        for handle, label in zip(handles, labels, strict=True):
            handle_by_label[label] = handle
    if not handle_by_label:
        return
    characters_per_row = figure.get_figwidth() * LEGEND_CHARACTERS_PER_INCH
    characters_per_entry = max(map(len, handle_by_label)) + LEGEND_MARKER_CHARACTERS
    columns = max(1, int(characters_per_row / characters_per_entry))
    further_rows = math.ceil(len(handle_by_label) / columns) - 1  # there is room for one already
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW_HEIGHT * further_rows)
    figure.legend(
        handle_by_label.values(), handle_by_label.keys(), loc="outside lower center", ncols=columns
    )


def without_math(figure: Figure) -> Figure:
    """Make the figure show its text as it is written, and return it.

    Matplotlib takes text between dollar signs for a formula, and a user's names may hold them.
    """
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    return figure


@styled
def picture(figure: Figure) -> Image.Image:
    """Draw the figure at `DOTS_PER_INCH`, and return its pixels as an RGB image."""
    canvas = figure.canvas
    # A notebook shows a figure and then saves it. Drawing takes seconds, so do it only once.
    if figure.stale or figure.dpi != DOTS_PER_INCH or not isinstance(canvas, FigureCanvasAgg):
        figure.set_dpi(DOTS_PER_INCH)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def png(picture: Image.Image) -> bytes:
    """Return the bytes of a PNG file of the picture, in 256 colours to keep notebooks small."""
    buffer = io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(buffer, "png")
    return buffer.getvalue()


@styled
def pdf(figure: Figure) -> bytes:
    """Return the bytes of a PDF file of a figure that `picture` has drawn.

    The file keeps the picture's layout and has no date, so every run gives the same bytes.
    """
    figure.set_layout_engine(None)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()
