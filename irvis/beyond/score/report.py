"""One self-contained page: the spread of scores, every flagged row, and the pattern of gaps."""

from typing import Any

import jinja2
import numpy as np
import pandas as pd

from irvis.beyond.score import summary
from irvis.beyond.score.loading import notes
from irvis.beyond.score.messages import brief, printable
from irvis.beyond.score.scoring import Scored

BINS = 60
STRIPS = 120  # stretches of rows in the map of gaps


def render(scored: Scored, title: str) -> str:
    """The page. It has no scripts, and the template escapes everything put into it."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("irvis.beyond.score", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        title=printable(title),
        findings=summary.findings(scored),
        notes=notes(scored.table, scored.columns),
        histogram=_histogram(scored),
        rows=summary.listing(scored, scored.shown).to_dict("records"),
        top=scored.top,
        cells=scored.cells,
        words=scored.wording,
        brief=brief,
        gaps=_gaps(scored.columns.data),
    )


def _histogram(scored: Scored) -> dict[str, Any]:
    """Bars on a logarithmic scale, so that a single far row shows beside thousands."""
    scores, flagged = scored.rows["score"].round(9), scored.rows["flag"]
    counts, edges = np.histogram(scores, BINS)
    marked = np.histogram(scores[flagged], edges)[0]
    heights = np.log1p([counts, marked]) / np.log1p(counts.max())
    return {
        "bars": list(zip(edges[:-1], counts, *heights, strict=True)),
        "ticks": np.linspace(edges[0], edges[-1], 6),
        "levels": [
            (10**power, np.log1p(10**power) / np.log1p(counts.max()))
            for power in range(len(str(counts.max())))
        ],
        "threshold": scored.threshold,
        "cut": (scored.threshold - edges[0]) / (edges[-1] - edges[0]),
    }


def _gaps(data: pd.DataFrame) -> list[tuple[str, int, float, list[float]]]:
    """For each column with gaps: their count, their share, and their share along the file."""
    absent = data.isna()
    strips = absent.groupby(np.arange(len(data)) * min(STRIPS, len(data)) // len(data)).mean()
    return [
        (brief(name), count, count / len(data), strips[name].tolist())
        for name, count in absent.sum().items()
        if count
    ]
