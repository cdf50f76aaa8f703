# %% [markdown]
# # 15. Your own data
#
# **Which cells of a table deserve a second look, and why?** This notebook reads a CSV, TSV, Excel
# or Parquet file as the command `irvis score` does, and scores it. Set `file` below, or run
#
# ```
# irvis reproduce 15 -p file sales.xlsx
# ```
#
# In JupyterLab, a relative path starts at this notebook's folder or else at the one above it.
# Without a file we use a made-up table of health checks, in which we have planted some faults.

# %% tags=["parameters"]
file = ""  # the table to score; empty for the made-up sample
ignore = ""  # columns to leave out, as in ["id", "notes"]
method = "cells"  # or "joint", or "per-column"
top = 5  # how many rows to show
sheet = ""  # this and the rest are needed only where the file leaves doubt
header = -1  # the row of column names, 0 for none, or -1 to find it
delimiter = ""
encoding = ""
decimal = ""  # "." or ","
gap = ""  # further gap markers, as in ["-999"]
not_gap = ""  # values that only look like gaps, as in ["NA"] for Namibia
columns = ""  # score these only, even if they look like identifiers
categories = ""  # compare these by equality, even if they hold numbers

# %% tags=["hide-input"]
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from irvis.paths import DATA
from irvis.study.page import Page

page = Page(
    "extensions/your-own-data",
    file=file,
    ignore=ignore,
    method=method,
    top=top,
    sheet=sheet,
    header=header,
    delimiter=delimiter,
    encoding=encoding,
    decimal=decimal,
    gap=gap,
    not_gap=not_gap,
    columns=columns,
    categories=categories,
)

# %% [markdown]
# ## What is in the file
#
# `read_table` decides what each column is. Numbers and dates are compared by distance, and
# categories by equality. Identifiers and free text, which differ from row to row, are left out.
# Gaps stay gaps: nothing is filled in. Rows keep the numbers that a spreadsheet shows.

# %%
from irvis import CellOutlierFactor, JointOutlierFactor, OutlierFactor, read_table

options = dict(page.parameters)
file, method, top, header = map(options.pop, ["file", "method", "top", "header"])
path = Path(file or DATA / "examples" / "checkups.csv").expanduser()
if Path.cwd().name == "notebooks" and not path.exists() and (".." / path).exists():
    path = ".." / path  # JupyterLab shows that folder, but starts its kernels in notebooks/
table = read_table(path, header=None if header < 0 else header, **options)
print(*table.attrs["notes"], sep="\n")
page.table(table.head().astype(str), missing="gap")

# %% [markdown]
# ## The strangest rows
#
# There are three detectors. The cell factor looks for a wrong cell, the
# [joint factor](14-joint-factor.ipynb) for a strange row, and the per-column factor stays close to
# the paper. `method` chooses whose strangest rows we follow. A row that the per-column factor
# ranks far lower than the others do is likely to be odd only in combination.

# %%
kinds = {"cells": CellOutlierFactor, "joint": JointOutlierFactor, "per-column": OutlierFactor}
fitted = {name: kind().fit(table) for name, kind in kinds.items()}
scores = pd.DataFrame({name: each.outlier_factor_ for name, each in fitted.items()}, table.index)
ranks = scores.rank(ascending=False, method="min").astype(int)

detector, score = fitted[method], scores[method]
flagged = score > detector.threshold_
rows = score.nlargest(top).index
print(f"Flagged {flagged.sum():,} of {len(table):,} rows: {detector.rule_}.")
page.table(ranks.add_suffix(" rank").assign(score=score, flagged=flagged).loc[rows])

# %% [markdown]
# `explain` gives the score of each cell in those rows.

# %%
page.table(detector.explain(table.loc[rows]), digits=2, missing="gap")

# %% [markdown]
# ## What the cell should be
#
# The cell factor's `suspects` lists the cells that it flags. Beside each are the value expected
# from the rest of its row, the usual range for such a row, and the columns that this rests on.


# %%
def readable(x):
    """A small number keeps three digits, which two decimals would round away."""
    return f"{x:.3g}" if isinstance(x, float) and abs(x) < 1 else x


suspects = fitted["cells"].suspects(table)
print("Suspects by column:", suspects["column"].value_counts().to_dict() or "none")
suspects["rests_on"] = suspects["rests_on"].map(", ".join)
page.table(suspects.head(top).map(readable), digits=2, missing="")

# %% [markdown]
# ## How far out they are
#
# Some row always comes first, even in a faultless table. What matters is whether the top scores
# stand apart from the rest, beyond the dashed threshold.

# %%
figure = Figure(figsize=(5, 2.6), layout="constrained")
panel = figure.add_subplot(xlabel="score", ylabel="rows")
panel.hist(score.round(9), 50, log=True)
panel.axvline(detector.threshold_, color="black", linestyle="--")
page.figure(figure, alt="A histogram of the scores, with the threshold")

# %%
if not file:
    page.say(
        f"We planted two rows in the sample. Row 8 (a weight that lost its decimal point) comes "
        f"at rank {ranks.at[8, method]}, and row 143 (a child with an adult's height) at rank "
        f"{ranks.at[143, method]}."
    )

# %% [markdown]
# ## Conclusion
#
# A high score says that a value is unlike the others, not that it is wrong: see what was expected,
# then check the source. To keep scores and reasons beside every row, or to pass on a report, run
#
# ```
# irvis score sales.xlsx -o scored.xlsx --report report.html
# ```
#
# `irvis score --help` lists the options for choosing columns, gap markers and the threshold.

# %% tags=["hide-input"]
page.finish()
