# %% [markdown]
# # Your own data
#
# > **This notebook goes beyond the papers.** The detectors are ours, and nothing is replicated.
#
# A real table holds slips, such as a lost decimal point or a value in the wrong unit, and nobody
# has time to read every row. **Which cells of a table deserve a second look, and why?** This
# notebook reads a CSV, TSV, Excel or Parquet file as the command `irvis score` does, and shows its
# strangest rows. You need not fill in its missing values.
#
# Set `file` in the next cell and choose *Run → Run Selected Cell and All Below*, or type this in a
# terminal:
#
# ```sh
# irvis reproduce your-own-data -p file sales.xlsx
# ```
#
# In a terminal, a relative path starts at the folder in which you type the command, and that holds
# too for papermill, a program that runs notebooks. In JupyterLab it starts at this notebook's
# folder or, if the file is not there, at the project's folder, which holds `notebooks/`. Without a
# file we use a **sample**: a made-up table of health checks, in which we have planted some faults.

# %% tags=["parameters"]
file: str = ""  # the path of the table to score; empty for the made-up sample
ignore: str or list = ""  # columns to leave out, as in ["id", "notes"]
method: str = "cells"  # the detector whose rows are shown: "cells", "joint" or "per-column"
top: int = 5  # how many rows to show
# The rest are needed only if the notes below show that the file was misread.
sheet: str = ""  # the sheet of an Excel workbook; empty for the largest
header: int = -1  # the number of the row with the column names; 0 if there is none, -1 to find it
delimiter: str = ""  # the character between cells, such as ";"; empty to detect it
encoding: str = ""  # the encoding of a text file, such as "cp1251"; empty to detect it
decimal: str = ""  # the decimal mark, "." or ","; empty to detect it
gap: str or list = ""  # further values that stand for a missing value, as in ["-999"]
not_gap: str or list = ""  # real values that look like missing ones, as in ["NA"] for Namibia
columns: str or list = ""  # score only these columns, even if they look like identifiers
categories: str or list = ""  # columns to treat as categories, even if they hold numbers
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import pandas as pd

from irvis import CellOutlierFactor, JointOutlierFactor, OutlierFactor, PaperTable, read_table
from irvis.beyond.score.notebook import find_file, read_as_written, reasons
from irvis.paths import DATA
from irvis.plots.style import panels
from irvis.study.page import Page

# The page checks the parameters, and turns text from a command line into lists.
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
    out=out,
    job=job,
)

# %% [markdown]
# ## What is in the file
#
# `read_table` decides what each column is. Numbers and dates are compared by their distance.
# **Categories**, such as the names of clinics, are either equal or different. Free text and
# **identifiers**, such as a customer's number, differ from row to row anyway, and are not scored.
# Read the notes that are printed below, since a misread column makes the scores meaningless.
#
# Two helpers go with it. `find_file` follows the rule for relative paths, and `read_as_written`
# keeps every column as text, so that we can show each row with its identifier.

# %%
sample = DATA / "examples" / "checkups.csv"
path = find_file(file) if file else sample
layout = {
    "sheet": sheet,
    "header": None if header == -1 else header,
    "delimiter": delimiter,
    "encoding": encoding,
}
lists = ["ignore", "gap", "not_gap", "columns", "categories"]
choices = {name: page.parameters[name] for name in lists}
table = read_table(path, decimal=decimal, **layout, **choices)
written = read_as_written(path, **layout)
print(f"How {path.name} was read:", *table.attrs["notes"], sep="\n")

# %% [markdown]
# Here are the first rows. They keep the numbers that a spreadsheet shows, so the first row below
# the column names is usually row 2. An empty cell is a missing value, and it is never filled in.

# %%
PaperTable(written.head(), f"The first rows of {path.name}")

# %% [markdown]
# ## The strangest rows
#
# A **detector** gives every row a **score**, which is higher the stranger the row is. It **flags**
# the rows whose score is above a **threshold** of its own choosing. irvis has three detectors.
#
# | `method` | Detector | What it looks for |
# |---|---|---|
# | `"cells"` | `CellOutlierFactor` | a cell that is far from what the rest of its row predicts |
# | `"joint"` | [`JointOutlierFactor`](joint-factor.ipynb) | a row that is far from all others |
# | `"per-column"` | `OutlierFactor` | values that are rare in their column, much as in the paper |
#
# We fit all three, and follow the one that `method` names. The code below also collects what the
# next tables show of its strangest rows. `reasons` puts into words which cells account for a row's
# score.
#
# A row is **flagged** if its score is above the detector's **threshold**. That is set so high that
# a row with nothing wrong in it, a *clean* row, is hardly ever flagged. The printed line says at
# most what share of clean rows should be.

# %%
detectors = {
    "cells": CellOutlierFactor().fit(table),
    "joint": JointOutlierFactor().fit(table),
    "per-column": OutlierFactor().fit(table),
}
scores = pd.DataFrame({name: each.outlier_factor_ for name, each in detectors.items()}, table.index)
ranks = scores.rank(ascending=False, method="min").astype(int)  # 1 is the strangest

detector = detectors[method]
score = scores[method]
is_flagged = score > detector.threshold_
rows = score.nlargest(top).index
strangest = written.loc[rows]
why = reasons(detector, table, rows)
cell_scores = detector.explain(table.loc[rows])

is_sample = path == sample
settings = f"{path.name}, method {method}"
print(f"Flagged {is_flagged.sum():,} of {len(table):,} rows ({settings}): {detector.rule_}.")

# %% [markdown]
# These are the strangest rows as the file has them, with the strangest first.

# %%
PaperTable(strangest, f"The strangest rows ({settings})")

# %% [markdown]
# ## Why they are strange
#
# With the method `"cells"`, a row's **reason** names the cell that fits worst, the value that was
# expected there, and the range that is usual for such a row. (These are rounded, so the expected
# value can be an end of the range.) After "given" come the cells on which that prediction rests.
# When cells contradict each other, any of them may be the wrong one. A total that does not fit its
# quantity and price may be blamed for a wrong quantity, so check the whole row above. For a row
# that is not flagged, the reason names the cell with the "highest score". The other two methods
# predict nothing, and set a cell beside its whole column.

# %%
findings = pd.DataFrame({"score": score.loc[rows], "reason": why})
PaperTable.from_frame(findings, f"The reason for each row ({settings})", digits=2)

# %% [markdown]
# The detector's `explain` gave us a score for every cell of those rows. With the method `"cells"`,
# a cell's score is about minus the natural logarithm of the probability that a correct value would
# be so odd, so 3 means about 1 in 20. A row's score is that of its highest cell. With the other two
# methods it is the sum over its cells, and a very ordinary cell can count for less than 0. A
# missing value counts for nothing.

# %%
PaperTable.from_frame(cell_scores, f"Each cell's score ({settings})", digits=2, missing="missing")

# %%
first_row = cell_scores.iloc[0]
print(
    f"Take row {first_row.name}. Its cell in {first_row.idxmax()} scores {first_row.max():.2f}, "
    f"and no other cell of that row scores higher ({settings})."
)

# %% [markdown]
# ## Do the detectors agree?
#
# A row's **rank** is its place when all rows are sorted by score, so rank 1 is the strangest of the
# whole table. If `"per-column"` gives a row a much later place than the other two do, each of its
# values is probably common, and only their combination is odd.

# %%
PaperTable.from_frame(ranks.loc[rows], f"The ranks of the same rows by each detector ({settings})")

# %% [markdown]
# ## How far out they are
#
# Some row always comes first, even in a faultless table. What matters is whether the highest scores
# stand apart from the rest. Each bar counts the rows with about that score, on a logarithmic scale
# so that a single row shows. The rows to the right of the dashed line are flagged. For a bar that
# touches the line, the table of reasons has the exact score.

# %%
figure, (axes,) = panels(width=6)
axes.hist(score.round(9), bins=50, log=True)  # rounded, as NumPy cannot bin nearly equal scores
axes.axvline(detector.threshold_, color="black", linestyle="--", label="threshold")
axes.set(xlabel="score", ylabel="number of rows")
axes.legend()
figure.suptitle(f"The scores of all rows ({settings})", parse_math=False)
figure

# %% [markdown]
# ## Conclusion
#
# For the sample we know the answer. Row 8 has a weight that lost its decimal point, and row 143 is
# a child with an adult's height.

# %%
if is_sample:
    rank = score.rank(ascending=False, method="min").astype(int)
    page.conclude(
        f"Of the sample's {len(rank)} rows, row 8 has rank {rank[8]} and row 143 has rank "
        f"{rank[143]} ({settings})."
    )
else:
    print(f"Only you can tell which of the rows above are really wrong ({settings}).")

# %% [markdown]
# A high score says that a value is unlike the others, and not that it is wrong. So see what was
# expected, and then check the source. If most reasons name one column, look at its values. It may
# use a code such as -999 for a missing value, which you can declare in the parameter `gap`.
#
# To keep a score and a reason beside every row, or to pass on a report, use the command, whose
# options are in [the manual](../../docs/own-data.md):
#
# ```sh
# irvis score sales.xlsx -o scored.xlsx --report report.html
# ```
#
# That ends the extensions. The lessons that follow are exercises for a class, or for yourself.
#
# **Next:** [Lesson 1. The outlier factor](../lessons/1-outlier-factor.ipynb)

# %% tags=["hide-input"]
page.finish()
