# %% [markdown]
# # 15. Your own data
#
# Which rows of a table deserve a second look, and why? This notebook takes a CSV, TSV, Excel or
# Parquet file through the same steps as the command `irvis score`. Set `file` below, or run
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
method = "joint"  # or "per-column"
top = 5  # how many rows to show
sheet = ""  # this and the next five are needed only where the file leaves doubt
header = -1  # the row of column names, 0 for none, or -1 to find it
delimiter = ""
encoding = ""
decimal = ""  # "." or ","
not_gap = ""  # values that only look like gaps, as in ["NA"] for Namibia

# %% tags=["hide-input"]
from irvis.paths import DATA
from irvis.plots.own_data import scores_and_gaps
from irvis.score import summary
from irvis.score.notebook import read
from irvis.score.scoring import score_table
from irvis.study.page import Page

page = Page(
    "15-your-own-data",
    "outlier",
    file=file,
    ignore=ignore,
    method=method,
    top=top,
    sheet=sheet,
    header=header,
    delimiter=delimiter,
    encoding=encoding,
    decimal=decimal,
    not_gap=not_gap,
)
file, method, top = (page.parameters[name] for name in ("file", "method", "top"))

# %% [markdown]
# ## What is in the file
#
# We read every cell as it was saved, and then decide what each column is. Numbers are compared by
# distance and categories by equality. Identifiers, dates and free text differ in nearly every row,
# so they cannot tell us which rows are strange, and we leave them out. Gaps stay gaps: nothing is
# filled in.

# %%
table, columns = read(file or DATA / "examples" / "checkups.csv", page.parameters)
page.table(table.text.head().rename_axis("row"))
print(*summary.notes(table, columns), sep="\n")

# %% [markdown]
# ## The strangest rows
#
# By default the scores come from the [joint outlier factor](14-joint-factor.ipynb), which sees a
# row as a whole. A reason names the cells that add most to the score, and sets each beside what
# is usual: the middle nine tenths of its column, or of the rows that are alike in another column.

# %%
scored = score_table(table, columns, method=method, top=top)
print(*summary.findings(scored), sep="\n")
page.table(summary.top_rows(scored))

# %% [markdown]
# A score is a sum with one contribution for each cell, so we can take it apart.

# %%
page.table(scored.parts.rename_axis("row"), missing="gap")

# %% [markdown]
# ## How far out they are
#
# Some row always comes first, even in a faultless table. What matters is whether the top scores
# stand apart from the rest, as the left panel shows. The right panel is a check on the method: a
# row should not score higher merely for having more gaps.

# %%
gaps = columns.data.isna().sum(axis=1)
page.figure(scores_and_gaps(scored.rows["score"], gaps, scored.threshold))

# %% [markdown]
# ## One column at a time, or all together
#
# The paper's factor judges each column separately. Here is where the same rows come under both
# factors. A row that only the joint factor ranks high is likely to be odd in combination.

# %%
ranks = summary.top_rows(scored).drop(columns=["rank", "score", "flag", "reason"])
for name in ["joint", "per-column"]:
    outcome = scored if name == method else score_table(table, columns, method=name, top=1)
    ranks[f"{name} rank"] = outcome.rows.loc[ranks["row"], "rank"].to_numpy()
page.table(ranks)

# %% tags=["hide-input"]
if not file:
    ids = table.text["id"]
    rank = {id_: scored.rows.at[ids.index[ids == id_][0], "rank"] for id_ in ["007", "142"]}
    page.say(
        f"We planted two rows in the sample. Of {len(scored.rows)}, id 007 (a weight that lost its "
        f"decimal point) comes at rank {rank['007']}, and id 142 (a child with an adult's height) "
        f"at rank {rank['142']}."
    )

# %% [markdown]
# ## Conclusion
#
# A high score says that a row is unlike the others, not that it is wrong: read the reason, then
# check the source. To keep the scores beside every row, or to pass on a page of results, run
#
# ```
# irvis score sales.xlsx -o scored.xlsx --report report.html
# ```
#
# `irvis score --help` lists the options for choosing columns, gap markers and the threshold.

# %% tags=["hide-input"]
page.finish()
