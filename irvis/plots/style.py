"""One look for every figure, in Okabe and Ito's colour-blind-safe palette."""

import io
import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

T = TypeVar("T")

VERMILION, BLUE, GREEN, ORANGE = "#D55E00", "#0072B2", "#009E73", "#E69F00"
SKY, PINK, BLACK, GREY, PALE = "#56B4E9", "#CC79A7", "#000000", "#8C8C8C", "#E4E4E4"
PALETTE = [BLUE, VERMILION, GREEN, ORANGE, SKY, PINK, BLACK, GREY]

METHOD_COLOURS = {
    "OF": VERMILION,
    "CBLOF": GREY,
    "DB": SKY,
    "KNN": BLUE,
    "SEQ": GREEN,
    "NOOF": PINK,
    "IE": ORANGE,
    "FRGOD": BLACK,
}
OWN_COLOURS = ["#6A1B9A", "#7B4A12", "#6B8E00", "#C2185B", "#00606B"]  # for other methods
WIDTH = 10.0


LOOK: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "figure.titlesize": 12,
    "figure.labelsize": 10,
    "font.size": 9,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "figure.dpi": 100,
    "pdf.fonttype": 42,
}


def use() -> None:
    matplotlib.rcParams.update(LOOK)


def panels(
    count: int = 1, columns: int = 4, height: float = 2.4, width: float = WIDTH, **options: Any
) -> tuple[Figure, list[Any]]:
    """A figure with `count` axes, in rows `height` inches high. `options` go to `subplots`."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, rows * height + 0.6), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def not_run(ax: Axes) -> None:
    """Mark a panel whose data could not be had."""
    ax.set_axis_off()
    ax.annotate("not run", (0.5, 0.5), xycoords="axes fraction", ha="center", color=GREY, size=12)


def titled(axes: list[Any], results: Mapping[str, T | None]) -> Iterator[tuple[Any, str, T]]:
    """Title a panel for each result, mark those not run, and yield the rest to be drawn."""
    for ax, (title, result) in zip(axes, results.items(), strict=True):
        ax.set_title(title)
        if result is None:
            not_run(ax)
        else:
            yield ax, title, result


def legend(figure: Figure) -> None:
    """One legend below the panels, with each label once."""
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    letters = max(map(len, entries), default=0)
    fitting = max(1, int(figure.get_figwidth() * 15 / (letters + 9)))
    figure.set_figheight(figure.get_figheight() + 0.2 * ((len(entries) - 1) // fitting))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=fitting)


def picture(figure: Figure, scale: int = 1) -> Image.Image:
    """The figure at `scale` times its own resolution."""
    canvas, dpi = FigureCanvasAgg(figure), figure.dpi
    figure.set_dpi(dpi * scale)
    canvas.draw()
    drawn = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    figure.set_dpi(dpi)
    return drawn


def png(figure: Figure | Image.Image) -> bytes:
    """The figure in 256 colours, which keeps notebooks small."""
    drawn, buffer = picture(figure) if isinstance(figure, Figure) else figure, io.BytesIO()
    drawn.quantize(method=Image.Quantize.MAXCOVERAGE).save(buffer, "png")
    return buffer.getvalue()


def pdf(figure: Figure) -> bytes:
    """A figure that has been drawn, in that layout, and without a date: its bytes repeat."""
    figure.set_layout_engine(None)
    figure.savefig(buffer := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()
