# %% [markdown]
# # 11. The DTization paper's data (Tables I, II and V)
#
# The paper tests [DTization](10-dtization.ipynb) on five classification and five regression data
# sets. It names them loosely, and gives neither their sources nor the columns it predicts. Its
# counts are therefore our evidence that we hold the same files and cut them the same way.

# %% tags=["parameters"]
full_credit_card = False  # fetch the whole credit-card file (151 MB) in place of the sample

# %%
import numpy as np
import pandas as pd

from irvis.study import datasets, published
from irvis.study.page import Page
from irvis.study.scaling.data import TITLES, whole_credit_card

page = Page("11-dtization-data", "dtization", full_credit_card=full_credit_card)
sets = page.datasets("dtization")
entries = [datasets.REGISTRY[name] for name in sets]
page.table(
    pd.DataFrame(
        [(e.title, e.target, e.credit, e.licence, e.note) for e in entries],
        columns=["data set", "target", "credit", "licence", "note"],
    ),
    "dtization-sources",
)

# %% [markdown]
# ## Table I: classification

# %%
printed = published.read("dtization-data")
measure = {
    "samples": lambda data: len(data.X),
    "features": lambda data: data.X.shape[1],
    "classes": lambda data: data.y.nunique(),
    "features in the file": lambda data: data.raw.shape[1] - 1,
    "columns removed": lambda data: data.raw.shape[1] - data.table.shape[1],
    "target range": lambda data: np.ptp(data.y),
}
whole = whole_credit_card(page.parameters["full_credit_card"], page.say)


def ours(name, quantity):
    # The sample has the whole file's columns and classes, but not its rows.
    from_whole = name == "credit-card" and (whole or quantity == "samples")
    data = whole if from_whole else sets[name]
    return None if data is None else measure[quantity](data)


def compare(item, name):
    """Enter an item's cells in the ledger, and show each beside ours."""
    rows = []
    for cell in printed[printed["item"] == item].itertuples():
        value, title = ours(cell.dataset, cell.quantity), TITLES[cell.dataset]
        verdict = page.claims.fact(item, f"{title}: {cell.quantity}", cell.value, value)
        found = None if value is None else f"{value:.10g}"
        rows.append((title, cell.quantity, cell.value, found, verdict))
    table = pd.DataFrame(rows, columns=["data set", "quantity", "printed", "ours", "verdict"])
    page.table(table.set_index(["data set", "quantity"]), name)


compare("Table I", "dtization-table1")

# %% [markdown]
# ## Table II: regression
#
# Table II counts the features in each file, but the rows left after incomplete ones are dropped.
# The range of the target is the paper's only clue to which column it predicts.

# %%
compare("Table II", "dtization-table2")

# %% [markdown]
# The text beside the table gives the features that remain once non-numeric columns are removed.

# %%
compare("Section IV-C", "dtization-columns")

# %% [markdown]
# One of the paper's four rival scalers is $\log X$ (equation 14), which needs positive values.

# %%
lowest = pd.Series({name: data.X.min(axis=None) for name, data in sets.items() if data is not None})
evidence = f"{(lowest <= 0).sum()} of the {len(lowest)} sets that we hold have values of 0 or less"
page.claims.statement("Equation 14", "log X can scale these data sets", lowest.min() > 0, evidence)
page.say(f"But {evidence}, and the paper does not say what it did about them.")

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
page.table(ranges.to_frame("range").T, digits=1)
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
page.say(
    f"One pair does, among {len(charges):,} charges: the smallest and the second largest. "
    "So the file and the target are the paper's, and its range probably comes from a "
    "subset, such as a training split, that lacked the largest charge."
)

# %% [markdown]
# ## Table V: related work
#
# Table V sets DTization beside seven earlier studies. We summarise the paper's account of them,
# under its reference numbers, and have not checked it against the studies themselves.

# %%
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
page.table(pd.DataFrame(related, columns=columns), "dtization-table5")
page.claims.described("Table V", "None of seven related studies proposes a supervised scaler")

# %% [markdown]
# The studies either apply existing scalers or choose among features, and DTization does neither.
# Its closer relatives are the methods that weight features for nearest-neighbour models, which the
# table leaves out.
#
# ## Conclusion

# %%
claims = page.claims.frame()
cells = claims[claims["item"].isin(["Table I", "Table II"])]
count = cells["verdict"].value_counts()
differing = "; ".join(cells.loc[cells["verdict"] == "differs", "claim"])
page.say(
    f"Of the {len(cells)} cells of Tables I and II, {count.get('exact', 0)} match exactly, "
    f"{count.get('differs', 0)} differ ({differing}) and {count.get('not run', 0)} could not be "
    "run. With the doubt about Possum's target noted, we go on to "
    "[the paper's results](12-dtization-tables.ipynb)."
)
page.finish()
