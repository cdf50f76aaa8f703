"""The outcome for people: in the terminal, and as one self-contained page."""

import re
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from irvis.beyond.score.scoring import Scored
from irvis.beyond.score.wording import brief, counted, printable

BINS = 60
STRIPS = 120  # stretches of rows in the map of gaps
# Words in Hebrew or Arabic, with any number or bracket after them. An English word ends the phrase.
RIGHT_TO_LEFT = re.compile(
    r"([\u0590-\u08ff](?:[^a-z,;:=()]*[\u0590-\u08ff])?(?: ?\d+| \([^a-z()]+\))*)"
)


def as_text(scored: Scored) -> str:
    """The findings, the top rows if there are any, and how the file was read."""
    rows = _listing(scored, list(scored.cells)[: scored.top])
    rows["flag"] = np.where(rows["flag"], "*", "")
    reasons = ["reason", *rows.pop("reason")]
    aligned = rows.to_string(index=False, float_format="{:.3f}".format).splitlines()
    lines = ["", *map("  ".join, zip(aligned, reasons, strict=True))] if scored.top else []
    if unseen := len(scored.cells) - len(rows):
        lines.append(f"And {counted(unseen, 'more flagged row')}: see all with -o or --report.")
    return "\n".join([*scored.findings, *lines, "", *scored.columns.account()])


def as_html(scored: Scored, title: str) -> str:
    """The page. It has no scripts, and the template escapes everything put into it."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("irvis.beyond.score", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        vars(scored),
        title=printable(title),
        histogram=_histogram(scored),
        rows=_listing(scored, list(scored.cells)).to_dict("records"),
        brief=brief,
        split=RIGHT_TO_LEFT.split,
        gaps=_gaps(scored.columns.data),
    )


def _listing(scored: Scored, rows: list[int]) -> pd.DataFrame:
    """Some rows, each under its row number and whatever names it best."""
    found = scored.rows.loc[rows].assign(row=rows)[["rank", "row", "score", "flag", "reason"]]
    if name := scored.columns.identifier():
        heading = f"{name} (file)" if name in found else brief(name)
        found.insert(2, heading, scored.columns.table.text.loc[rows, name].apply(brief, most=60))
    return found


def _histogram(scored: Scored) -> dict[str, Any]:
    """Bars on a logarithmic scale, so that a single far row shows beside thousands."""
    scores = scored.rows["score"].round(9)
    counts, edges = np.histogram(scores, BINS)
    flagged, _ = np.histogram(scores[scored.rows["flag"]], edges)
    levels, full = 10 ** np.arange(len(str(counts.max()))), np.log1p(counts.max())
    return {
        "bars": zip(edges, counts, *np.log1p([counts, flagged]) / full, strict=False),
        "ticks": edges[:: BINS // 5],
        "levels": zip(levels, np.log1p(levels) / full, strict=True),
        "cut": (scored.threshold - edges[0]) / np.ptp(edges),
    }


def _gaps(data: pd.DataFrame) -> list[tuple[str, int, float, pd.Series]]:
    """For each column with gaps: their count, their share, and their share along the file."""
    strips = np.arange(len(data)) * STRIPS // len(data)
    return [
        (brief(name), gaps.sum(), gaps.mean(), gaps.groupby(strips).mean())
        for name, gaps in data.isna().items()
        if gaps.any()
    ]
