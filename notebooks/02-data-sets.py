# %% [markdown]
# # 2. The twelve data sets (Table 3)
#
# The paper tests the factor on twelve classification and regression sets from the UCI repository,
# and calls a rare class "the outliers". It gives each set's size and share of outliers, but not
# always which rows it took. Before comparing any score we must be looking at the same tables.

# %% tags=["parameters"]
seed = 0  # for the rows that must be drawn at random

# %%
import pandas as pd

from irvis.study import datasets, published
from irvis.study.page import Page

page = Page("02-data-sets", seed=seed)
sets = page.datasets("outlier")

# %% [markdown]
# ## From file to table
#
# One registry, `data/datasets.toml`, holds each file's source, checksum and credit, and the rule
# that cuts the paper's table from it. Where the text was not enough, we looked for the plainest
# rule that gives Table 3's counts, and the note says so. No rule was chosen by looking at a score.

# %%
rules = {
    name: {"outliers": entry.outlier, "rows": entry.keep or "all", "note": entry.note}
    for name, entry in datasets.REGISTRY.items()
    if name in sets
}
page.table(pd.DataFrame(rules).T)

# %% [markdown]
# ## Table 3, printed beside ours
#
# We count every column but identifiers, the *decision column* included. That is the column from
# which the outlier label is read.

# %%
printed = published.read("datasets").set_index("dataset")
measures = {"dimensions": "Columns", "objects": "Rows", "outlier_pct": "Outliers (%)"}
rows = {}
for name in printed.index:
    data = sets[name]
    ours, rows[name] = dict.fromkeys([*measures, "gaps"]), {}
    if data is not None:
        data = data.draw(seed)
        ours["objects"], ours["dimensions"] = data.table.shape
        ours["outlier_pct"] = 100 * data.is_outlier.mean()
        ours["gaps"] = int(data.table.isna().sum().sum())
    for key, label in measures.items():
        page.claims.fact("Table 3", f"{name}: {label.lower()}", printed.loc[name, key], ours[key])
        rows[name] |= {f"{label}, printed": printed.loc[name, key], f"{label}, ours": ours[key]}
    rows[name]["Gaps in the file"] = ours["gaps"]
    if not datasets.REGISTRY[name].masked:
        has_gaps = None if data is None else ours["gaps"] > 0
        page.claims.statement("Table 3", f"{name} has gaps", has_gaps, f"{ours['gaps']} gaps")
table_3 = pd.DataFrame(rows, dtype=object).T.rename_axis("dataset")
page.table(table_3, "outlier-table03", digits=2)

# %% [markdown]
# ## What does not match

# %%
claims = page.claims.frame()
page.table(claims.query("verdict == 'differs'")[["claim", "published", "ours"]].set_index("claim"))

counted = table_3.dropna()
counted = counted["Columns, printed"].astype(int) == counted["Columns, ours"]
page.say(
    f"The printed number of columns includes the decision column in "
    f"{counted.sum()} of the {len(counted)} sets that we could load."
)

# %% [markdown]
# ## Conclusion
#
# We can rebuild the paper's tables, with the exceptions listed above. For bone marrow and red wine
# we match the counts but cannot know the rows, so every experiment draws them anew in each repeat.
#
# That Table 3 counts the decision column may be only a way of counting. The
# [next notebook](03-outlier-factors.ipynb) begins to ask whether the column was also scored.

# %%
page.finish()
