# %% [markdown]
# # 11. The DTization paper's data (Tables I, II and V)
#
# Do we hold the data that the paper used?
#
# The paper tests [DTization](10-dtization.ipynb) on five classification and five regression data
# sets. It names them loosely, and gives neither their sources nor the columns it predicts. Its
# counts are therefore our evidence that we hold the same files and cut them the same way.

# %% tags=["parameters"]
full_credit_card = False  # fetch the whole credit-card file (151 MB) in place of the sample

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis.study import criteria, datasets, published
from irvis.study.forms import Form
from irvis.study.page import Page
from irvis.study.scaling.data import FRAUDS, TITLES, whole_credit_card

page = Page("11-dtization-data", "dtization", full_credit_card=full_credit_card)
sets = page.datasets()
whole = whole_credit_card(page.parameters["full_credit_card"], page.say)

# %% [markdown]
# ## Table I: classification
#
# We measure each file in the ways that the paper does. A cell holds one number if ours gives the
# printed digits. Where it does not, the cell is bold and holds both.

# %%
measure = {
    "samples": lambda data: len(data.X),
    "features": lambda data: data.X.shape[1],
    "classes": lambda data: data.y.nunique(),
    "features in the file": lambda data: data.raw.shape[1] - 1,
    "columns removed": lambda data: data.raw.shape[1] - data.table.shape[1],
    "target range": lambda data: np.ptp(data.y),
}

# %% tags=["hide-input"]
printed = published.read("dtization-data")
checked = []


def ours(name, quantity):
    # The sample has the whole file's columns and classes, but not its rows.
    from_whole = name == "credit-card" and (whole or quantity == "samples")
    data = whole if from_whole else sets.get(name)
    return None if data is None else float(measure[quantity](data))


def compare(item, name, caption, claim):
    pairs, rows = {}, []
    for _, key, quantity, text in printed[printed["item"] == item].to_numpy():
        value = ours(key, quantity)
        pairs[f"{TITLES[key]}, {quantity}"] = text, value
        differs = value is not None and not criteria.rounds_to(value, text)
        note = " (not run)" if value is None else f" (ours: {value:.10g})" * differs
        rows.append((key, quantity, float(text), value, text + note, differs))
    cells = pd.DataFrame(rows, columns=["dataset", "column", "published", "ours", "text", "bold"])
    checked.append(cells)
    page.save(cells.iloc[:, :4], name)
    page.cells(item, cells)
    wide = cells.pivot(index="dataset", columns="column").loc[cells["dataset"].unique()]
    order = cells["column"].unique()
    shown = wide["text"][order].rename(TITLES).rename_axis("data set")
    page.form(Form(shown, caption, wide["bold"][order].to_numpy(bool)), name)
    page.judge(item, claim, criteria.exact(pairs), name)


compare(
    "Table I",
    "dtization-table1",
    "Table I. The classification sets",
    "The five classification sets have the printed numbers of rows, features and classes",
)

# %% [markdown]
# ### The credit-card sample is not the credit-card file
#
# The whole file is large, so by default we fetch only a sample. It keeps every fraud and drops
# most other rows, which makes fraud far easier to find.

# %% tags=["hide-input"]
rows = int(printed.query("dataset == 'credit-card' and quantity == 'samples'")["value"].item())
if "credit-card" in sets:
    fraud = sets["credit-card"].y
    assert fraud.sum() == FRAUDS
    shares = pd.DataFrame(
        {"rows": [rows, len(fraud)], "frauds": FRAUDS},
        pd.Index(["the whole file", "the sample"], name="credit card"),
    )
    shares["fraud (%)"] = 100 * shares["frauds"] / shares["rows"]
    page.table(shares, "dtization-credit-card-sample", caption="How rare fraud is", digits=2)
page.say(
    "The sample never stands in for the file in [Table III](12-dtization-tables.ipynb). In "
    "[our own comparison](13-dtization-comparison.ipynb) it is simply another data set."
)

# %% [markdown]
# ## Table II: regression
#
# Table II counts the features in each file, but the rows left after incomplete ones are dropped.
# The range of the target is the paper's only clue to which column it predicts.

# %% tags=["hide-input"]
compare(
    "Table II",
    "dtization-table2",
    "Table II. The regression sets",
    "The five regression sets have the printed rows, features and ranges of the target",
)

# %% [markdown]
# The text beside the table gives the features that remain once non-numeric columns are removed.

# %% tags=["hide-input"]
compare(
    "Section IV-C",
    "dtization-columns",
    "Section IV-C. The columns that the regression sets keep and lose",
    "The regression sets keep and lose the stated numbers of columns (Section IV-C)",
)

# %% [markdown]
# ## The cells that differ
#
# **Possum.** The paper counts one more column than we do, and removes one more. It may have
# counted the target, or a column of row labels; the features that remain are the same in number.
# The printed range is the harder puzzle, so we look for it in every numeric column.

# %%
promised = printed[printed["quantity"] == "target range"].set_index("dataset")["value"]
possum = sets["possum"].table
ranges = possum.max() - possum.min()
page.table(ranges.to_frame("range").T, caption="Possum's numeric columns", digits=1)

# %% tags=["hide-input"]
owners = ranges.index[np.isclose(ranges, float(promised["possum"]))]
page.say(
    f"Columns with a range of {promised['possum']}: {', '.join(owners) or 'none'}. So our target, "
    "`belly`, is an inference. It is the file's last column, and its half-centimetre steps fit "
    "the errors printed in [Table IV](12-dtization-tables.ipynb)."
)

# %% [markdown]
# **Medical cost.** The printed range has ten digits, which is enough to ask which two charges lie
# that far apart.

# %%
charges = np.sort(sets["medical-cost"].y)
gaps = charges[:, None] - charges
pairs = np.argwhere(np.abs(gaps - float(promised["medical-cost"])) < 5e-6)
assert pairs.tolist() == [[len(charges) - 2, 0]]

# %% tags=["hide-input"]
page.say(
    f"One pair does, among {len(charges):,} charges: the smallest and the second largest. "
    "So the file and the target are the paper's, and its range probably comes from a "
    "subset, such as a training split, that lacked the largest charge."
)

# %% [markdown]
# ## Can these sets take a logarithm?
#
# One of the paper's four rival scalers is $\log X$ (equation 14), which needs positive values.

# %% tags=["hide-input"]
lowest = pd.Series({data.entry.title: float(data.X.min(axis=None)) for data in sets.values()})
page.table(
    lowest.rename_axis("data set").to_frame("lowest value"),
    "dtization-lowest",
    caption="The lowest value of any feature",
    digits=2,
)
evidence = f"{(lowest <= 0).sum()} of the {len(lowest)} sets that we hold have values of 0 or less"
page.judge(
    "Equation 14",
    "The plain logarithm can scale the paper's data sets (Section IV-D)",
    lowest.min() > 0,
    "dtization-lowest",
    criterion="every value of every feature is positive",
    ours=evidence,
)
page.say(f"{evidence}, and the paper does not say what it did about them.")

# %% [markdown]
# ## Table V: related work
#
# Table V sets DTization beside seven earlier studies. We summarise the paper's account of them,
# under its reference numbers, and have not checked it against the studies themselves.

# %% tags=["hide-input"]
related = [
    ("Ahsan et al. [13]", "heart disease", "compares existing scalers", "classification"),
    ("Zhang and Zhao [14]", "fetal state", "reduces features by PCA", "classification"),
    ("Devi et al. [15]", "hypothyroidism", "reduces features by PCA or LDA", "classification"),
    ("Md et al. [16]", "liver disease", "pairs existing scalers and selectors", "classification"),
    ("Tripathi et al. [17]", "malware", "scales robustly, selects by χ²", "classification"),
    ("Shekhar et al. [18]", "any", "selects by mutual information", "both"),
    ("Albulayhi et al. [19]", "intrusions", "selects by information gain", "classification"),
    ("DTization", "any", "scales by depth in a tree", "both"),
]
columns = ["study", "field", "what it does to the features", "task"]
page.table(pd.DataFrame(related, columns=columns), "dtization-table5", caption="Table V")
claim = "None of seven related studies proposes a supervised scaler"
page.judge("Table V", claim, criteria.DESCRIBED, "dtization-table5")

# %% [markdown]
# The studies either apply existing scalers or choose among features, and DTization does neither.
# Its closer relatives are the methods that weight features for nearest-neighbour models, which the
# table leaves out.
#
# ## Where the files come from

# %% tags=["hide-input"]
entries = [datasets.REGISTRY[name] for name in datasets.names("dtization")]
sources = pd.DataFrame(
    [(e.title, e.target, e.credit, e.licence, e.note) for e in entries],
    columns=["data set", "target", "credit", "licence", "note"],
)
page.save(sources, "dtization-sources")
page.form(Form(sources, "Targets, credits and licences"), "dtization-sources", folded=True)

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
cells = pd.concat(checked).dropna(subset="ours")
doubts = " and ".join(TITLES[name] for name in cells.loc[cells["bold"], "dataset"].unique())
page.say(
    f"Of the {len(cells)} printed counts and ranges that we could check, {(~cells['bold']).sum()} "
    f"match. The rest belong to {doubts}. So we very likely hold the paper's files, and the one "
    "real doubt is Possum's target. Next come [the paper's results](12-dtization-tables.ipynb)."
)
page.finish()
