# %% [markdown]
# # 2. The twelve data sets (Table 3)
#
# The paper tests the factor on twelve classification and regression sets from the UCI repository,
# and calls a rare class "the outliers". It gives each set's size and share of outliers, but not
# always which rows it took. Before we compare any score: **are we looking at the same
# tables?**

# %% tags=["parameters"]
seed = 0  # for the rows that must be drawn at random

# %% tags=["hide-input"]
import pandas as pd

from irvis.study import datasets, published
from irvis.study.criteria import rounds_to
from irvis.study.forms import Form
from irvis.study.page import NOT_RUN, Page

page = Page("02-data-sets", seed=seed)
sets = page.datasets("outlier")

# %% [markdown]
# ## Table 3, printed beside ours
#
# We count every column but identifiers, the *decision column* included. That is the column from
# which the outlier label is read.

# %%
ours = {}
for name, data in sets.items():
    data = data.draw(seed)
    ours[name] = {
        "dimensions": data.table.shape[1],
        "objects": len(data.table),
        "outlier_pct": 100 * data.is_outlier.mean(),
        "gaps": int(data.table.isna().sum().sum()),
    }

# %% tags=["hide-input"]
printed = published.read("datasets").set_index("dataset")
measures = {"dimensions": "Columns", "objects": "Rows", "outlier_pct": "Outliers (%)"}
rows, pairs = {}, {key: {} for key in measures}
for name in printed.index:
    own, rows[name] = ours.get(name, {}), {}
    for key, label in measures.items():
        pairs[key][name] = printed.loc[name, key], own.get(key)
        rows[name] |= {f"{label}, printed": printed.loc[name, key], f"{label}, ours": own.get(key)}
    rows[name]["Gaps in the file"] = own.get("gaps")
table_3 = pd.DataFrame(rows, dtype=object).T.rename_axis("dataset")
page.save(table_3, "outlier-table03")

wrong = {
    key: [name for name, (a, b) in column.items() if b is not None and not rounds_to(b, a)]
    for key, column in pairs.items()
}
bold = pd.DataFrame(False, table_3.index, table_3.columns)
for key, label in measures.items():
    bold.loc[wrong[key], f"{label}, ours"] = True
text = table_3.map(lambda x: f"{x:.2f}" if isinstance(x, float) else str(x))
caption = "Table 3. The data sets; in bold, where ours differs from the print"
page.form(Form(text.mask(table_3.isna(), NOT_RUN), caption, bold.to_numpy()), "outlier-table03")

for key, claim in {
    "objects": "The data sets have the printed numbers of rows",
    "dimensions": "The data sets have the printed numbers of columns, counting the decision column",
    "outlier_pct": "The data sets have the printed shares of outliers",
}.items():
    page.claims.facts("Table 3", claim, pairs[key])
    cells = pd.DataFrame(pairs[key], ["published", "ours"]).T.astype(float)
    page.claims.enter_cells("Table 3", cells.assign(dataset=cells.index, column=key))

gappy = [name for name in printed.index if not datasets.REGISTRY[name].masked]
surprises = [n for n in printed.index if n in ours and (ours[n]["gaps"] > 0) != (n in gappy)]
_ = page.claims.statement(
    "Table 3",
    "Six named sets come with gaps of their own, and the other six with none (Section 5.2)",
    not surprises if surprises or set(printed.index) <= set(ours) else None,
    criterion="a file has an empty cell if and only if the paper says so",
    ours=f"true, but for {', '.join(surprises)}" if surprises else "true",
)

# %% [markdown]
# Look for the bold cells, and at the last column. The paper names six sets that come with gaps, and
# removes cells at random from the other six.

# %% tags=["hide-input"]
lines = [
    f"- **{name}**: {measures[key].lower()} {pairs[key][name][1]:.4g}, where the paper has "
    f"{pairs[key][name][0]}."
    for key, names in wrong.items()
    for name in names
]
lines += [f"- **{n}**: {ours[n]['gaps']} gaps, against the paper's account." for n in surprises]
page.say("\n".join(lines) or "Nothing differs.")

# %% [markdown]
# ## From file to table
#
# One registry, `data/datasets.toml`, holds each file's source, checksum and credit, and the rule
# that cuts the paper's table from it. Where the text was not enough, we looked for the plainest
# rule that gives Table 3's counts, and the note says so. For those sets a match shows that such a
# rule exists, not that it was the authors'. No rule was chosen by looking at a score.

# %% tags=["hide-input"]
rules = {
    name: {"outliers": entry.outlier, "rows": entry.keep or "all", "note": entry.note}
    for name, entry in datasets.REGISTRY.items()
    if name in sets
}
page.table(pd.DataFrame(rules).T, caption="How each table is cut from its file")

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
ran = [name for name in printed.index if name in ours]
matching = [name for name in ran if not any(name in names for names in wrong.values())]
drawn = [name for name in ran if sets[name].entry.outliers_drawn]
page.say(
    f"Of the {len(ran)} sets that we could load, {len(matching)} match Table 3 in rows, columns "
    f"and outliers. For {' and '.join(drawn)} we cannot know which outliers the paper kept, so "
    "every experiment draws them anew in each repeat.\n\n"
    f"On {len(ran) - len(wrong['dimensions'])} sets the printed number of columns counts the "
    "decision column. That may be only a way of counting. The "
    "[next notebook](03-outlier-factors.ipynb) begins to ask whether the column was also scored."
)
page.verdicts()
page.finish()
