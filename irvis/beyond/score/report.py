"""Show the outcome to people: as text for the terminal, and as one self-contained web page."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import jinja2
import numpy as np
import pandas as pd

from irvis.beyond.score.explaining import ExplainedCell
from irvis.beyond.score.scoring import Scored
from irvis.beyond.score.wording import SHORT_CHARACTERS, counted, one_line, printable

OUR_HEADINGS = ["rank", "row", "score", "flag", "reason"]
BARS = 60  # of the histogram
BARS_PER_TICK = 12
SCORE_DECIMALS = 9  # scores that differ only by rounding errors are too close to divide into bins
STRETCHES = 120  # parts of the file, each with its own shade in the map of missing values

RIGHT_TO_LEFT_LETTER = r"[\u0590-\u08ff]"  # Hebrew, Arabic and related scripts
# The whole pattern is one group, so that `split` returns the phrases too, as every second part.
RIGHT_TO_LEFT_PHRASE = re.compile(
    rf"""(
        {RIGHT_TO_LEFT_LETTER}
        (?:[^a-z,;:=()]*{RIGHT_TO_LEFT_LETTER})?  # more of them, until our own words or signs
        (?:[ ]?\d+|[ ]\([^a-z()]+\))*             # numbers or brackets that belong to the name
    )""",
    re.VERBOSE,
)


@dataclass
class ShownRow:
    """A top row or a flagged row, as the page lists it."""

    number: int  # in the file
    name: str  # its cell in the column that names the rows, or "" if there is no such column
    rank: int
    score: float
    flagged: bool
    reason: str
    cells: list[ExplainedCell]


class Bar(NamedTuple):
    """A bar of the histogram. Its heights are shares of the tallest bar's."""

    lowest_score: float
    rows: int
    height: float
    flagged_height: float


class Histogram(NamedTuple):
    """The distribution of the scores, ready to draw."""

    bars: list[Bar]
    ticks: list[float]  # scores to write at even steps, from the left edge to the right
    grid_lines: dict[int, float]  # the heights that stand for 1, 10, 100 rows and so on
    threshold_position: float  # 0 at the left edge and 1 at the right; it may lie outside


class MissingValues(NamedTuple):
    """How many values one column lacks, and where."""

    column: str
    cells: int
    share: float
    share_by_stretch: list[float]  # from the start of the file to its end


def as_text(scored: Scored) -> str:
    """Return the findings, a table of the top rows if there are any, and how the file was read."""
    lines = list(scored.findings)
    top_rows = list(scored.cells)[: scored.top]
    if top_rows:
        lines += ["", *_table_lines(scored, top_rows)]
    further_rows = len(scored.cells) - len(top_rows)
    if further_rows:
        lines.append(
            f"And {counted(further_rows, 'more flagged row')}: see all with -o or --report."
        )
    lines += ["", *scored.columns.account()]
    return "\n".join(lines)


def as_html(scored: Scored, title: str) -> str:
    """Return the web page. It has no scripts, and all text that goes into it is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("irvis.beyond.score", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["one_line"] = one_line
    environment.filters["split_by_direction"] = RIGHT_TO_LEFT_PHRASE.split
    names = _row_names(scored, list(scored.cells))
    rows = _shown_rows(scored, names)
    return environment.get_template(
        "report.html.jinja"
    ).render(
        title=printable(title),
        findings=scored.findings,
        moved_columns=len(scored.columns.shift_notes),  # the first findings are about these
        histogram=_histogram(scored),
        threshold=scored.threshold,
        top_rows=rows[: scored.top],
        other_rows=rows[scored.top :],
        n_whole=scored.n_whole,
        name_heading=None if names is None else names.name,
        cells_are_predicted=any(cell.is_predicted for row in rows for cell in row.cells),
        describer=scored.describer,
        missing_values=_missing_values(scored.columns.data),
        how_read=scored.columns.account(),
    )


def _table_lines(scored: Scored, rows: list[int]) -> list[str]:
    """Return a line of headings, and a line for each of `rows`."""
    results = scored.rows.loc[rows]
    table = results[["rank"]].assign(row=rows)
    names = _row_names(scored, rows)
    if names is not None:
        table[names.name] = names
    table["score"] = results["score"]
    table["flag"] = np.where(results["flag"], "*", "")
    lines = table.to_string(index=False, float_format="{:.3f}".format).splitlines()
    # The reasons are added afterwards, since pandas would align them on the right.
    reasons = ["reason", *results["reason"]]
    return [f"{line}  {reason}" for line, reason in zip(lines, reasons, strict=True)]


def _row_names(scored: Scored, rows: list[int]) -> pd.Series | None:
    """Return the rows' cells in the column that names them best, or None if no column does.

    The name of the series is the heading to show, which is never one of `OUR_HEADINGS`.
    """
    column = scored.columns.identifier()
    if not column:
        return None
    heading = one_line(column)
    if heading in OUR_HEADINGS:
        heading += " (file)"
    cells = scored.columns.table.text.loc[rows, column]
    return cells.apply(one_line, most=SHORT_CHARACTERS).rename(heading)


def _shown_rows(scored: Scored, names: pd.Series | None) -> list[ShownRow]:
    """Return the top rows and the flagged rows, strangest first."""
    return [
        ShownRow(
            number=result.Index,
            name="" if names is None else names.at[result.Index],
            rank=result.rank,
            score=result.score,
            flagged=result.flag,
            reason=result.reason,
            cells=scored.cells[result.Index],
        )
        for result in scored.rows.loc[list(scored.cells)].itertuples()
    ]


def _histogram(scored: Scored) -> Histogram:
    """Return bars on a logarithmic scale, so that a single far row shows beside thousands."""
    scores = scored.rows["score"].round(SCORE_DECIMALS)
    counts, edges = np.histogram(scores, BARS)
    flagged_counts, _ = np.histogram(scores[scored.rows["flag"]], edges)
    largest_count = counts.max()

    def height(rows: int) -> float:
        return np.log1p(rows) / np.log1p(largest_count)

    bars = [
        Bar(lowest_score, rows, height(rows), height(flagged_rows))
        for lowest_score, rows, flagged_rows in zip(edges[:-1], counts, flagged_counts, strict=True)
    ]
    digits = len(str(largest_count))
    powers_of_ten = [10**exponent for exponent in range(digits)]
    return Histogram(
        bars=bars,
        ticks=list(edges[::BARS_PER_TICK]),
        grid_lines={rows: height(rows) for rows in powers_of_ten},
        threshold_position=(scored.threshold - edges[0]) / (edges[-1] - edges[0]),
    )


def _missing_values(data: pd.DataFrame) -> list[MissingValues]:
    """Return a summary for each column that has missing values."""
    stretch_of_row = np.arange(len(data)) * STRETCHES // len(data)
    summaries = []
    for column, is_missing in data.isna().items():
        if is_missing.any():
            by_stretch = is_missing.groupby(stretch_of_row).mean().tolist()
            summaries.append(MissingValues(column, is_missing.sum(), is_missing.mean(), by_stretch))
    return summaries
