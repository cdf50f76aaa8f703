"""The outcome in sentences, for the terminal and the report alike."""

import pandas as pd

from irvis.beyond.score.loading import notes
from irvis.beyond.score.messages import brief, counted, printable
from irvis.beyond.score.scoring import Scored


def findings(scored: Scored) -> list[str]:
    """What was scored, and what was flagged by which rule."""
    data = scored.columns.data
    gaps = int(data.isna().sum().sum())
    counts = ", ".join(f"{brief(name)}: {count:,}" for name, count in scored.by_column.items())
    return [
        f"Scored {counted(len(data), 'row')} on {counted(data.shape[1], 'column')}, "
        f"with {counted(gaps, 'gap')}, by the {scored.method}.",
        *map(printable, scored.remarks),
        f"Flagged {counted(scored.rows['flag'].sum(), 'row')}: {scored.rule}.",
        *([f"Flags by column: {counts}."] if counts else []),
    ]


def listing(scored: Scored, rows: pd.Index) -> pd.DataFrame:
    """Some rows, each under its row number and its first identifier, or else its date."""
    found = scored.rows.loc[rows].rename_axis("row").reset_index()
    found = found[["rank", "row", "score", "flag", "reason"]]
    left_out = scored.columns.left_out
    names = [name for name, why in left_out.items() if why == "identifier"]
    names += [name for name, why in left_out.items() if why == "dates or times"]
    for name in names[:1]:
        cells, heading = list(map(brief, scored.table.text.loc[rows, name])), brief(name)
        found.insert(2, f"{heading} (file)" if heading in found else heading, cells)
    return found


def as_text(scored: Scored) -> str:
    """Everything that `irvis score` prints."""
    top = listing(scored, scored.shown[: scored.top])
    top["score"] = top["score"].map("{:.3f}".format)
    top["flag"] = top["flag"].map({True: "*", False: ""})
    *cells, reasons = [[name, *map(str, column)] for name, column in top.items()]
    aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in cells]
    lines = ["  ".join(row) for row in zip(*aligned, reasons, strict=True)]
    if unseen := len(scored.shown) - len(top):
        lines.append(f"And {counted(unseen, 'more flagged row')}: see all with -o or --report.")
    return "\n\n".join(
        "\n".join(part) for part in (findings(scored), lines, notes(scored.table, scored.columns))
    )
