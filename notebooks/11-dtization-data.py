# %% [markdown]
# # 11. The DTization paper's data (Tables I, II and V)
#
# **Do we hold the data that the paper used?**
#
# The paper tests [DTization](10-dtization.ipynb) on five classification and five regression data
# sets. It names them loosely, and gives neither their sources nor the columns it predicts. Its
# counts are therefore our evidence that we hold the same files and cut them the same way.

# %% tags=["parameters"]
full_credit_card = False  # fetch the whole credit-card file (151 MB) in place of the sample

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis.study import published
from irvis.study.criteria import exact, not_tested, rounds_to
from irvis.study.page import Page
from irvis.study.paper_table import NOT_RUN, PaperTable
from irvis.study.scaling.tables import TITLES

page = Page("11-dtization-data", "dtization", full_credit_card=full_credit_card)
sets = page.datasets()

# %% [markdown]
# ## Table I: classification
#
# We measure each file in the ways that the paper does. A cell holds one number if ours gives the
# printed digits, and otherwise ours stands beside it.

# %%
printed = published.read("dtization-data")
measure = {
    "samples": lambda data: len(data.X),
    "features": lambda data: data.X.shape[1],
    "classes": lambda data: data.y.nunique(),
    "features in the file": lambda data: data.raw.shape[1] - 1,
    "columns removed": lambda data: data.raw.shape[1] - data.X.shape[1] - 1,
    "target range": lambda data: np.ptp(data.y),
}


def ours(name, quantity):
    # The credit-card sample has the whole file's columns and classes, but not its rows.
    if name in sets and (sets[name].entry.name, quantity) != ("credit-card", "samples"):
        return measure[quantity](sets[name])


# The cells that rest on a guess of ours, each with that guess. They are discussed below.
GUESSES = {
    "Possum, features in the file": "we do not count Possum's target as a feature",
    "Possum, columns removed": "we do not count Possum's target as a removed column",
    "Possum, target range": "we had to guess Possum's target",
    "Medical cost, target range": "we take a range over all rows, not over a training split",
}


def compare(item, name, caption):
    """Show and save the item's published numbers beside ours, and test them."""
    pairs, rows, shown = {}, [], {}
    for _, key, quantity, text in printed[printed["item"] == item].to_numpy():
        value = ours(key, quantity)
        pairs[f"{TITLES[key]}, {quantity}"] = text, value
        rows.append((key, quantity, float(text), value))
        if value is None:
            text += f" ({NOT_RUN})"
        elif not rounds_to(value, text):
            text += f" (ours: {value:.10g})"
        shown.setdefault(quantity, {})[TITLES[key]] = text
    cells = pd.DataFrame(rows, columns=["dataset", "column", "published", "ours"])
    page.save(cells, name)
    page.cells(item, cells)
    page.form(PaperTable(pd.DataFrame(shown), f"{item}. {caption}"), name)
    found = exact(pairs)
    without_guesses = exact({cell: pair for cell, pair in pairs.items() if cell not in GUESSES})
    if without_guesses.verdict == "exact":
        found = found.doubted("; ".join(guess for cell, guess in GUESSES.items() if cell in pairs))
    return found.checked_on(sets, cells["dataset"].unique())


# %%
@page.claim("Table I", "dtization-table1")
def classification():
    """The five classification sets have the published numbers of rows, features and classes."""
    return compare("Table I", "dtization-table1", "The classification sets")


FRAUDS = 492  # in the whole credit-card file, as its makers state
if "credit-card" in sets:
    fraud = sets["credit-card"].y
    assert fraud.sum() == FRAUDS
    page.say(f"Our credit-card table has {len(fraud):,} rows, and {fraud.mean():.1%} are frauds.")

# %% [markdown]
# **The credit-card sample is not the credit-card file.** That file is large, and is fetched only if
# you set `full_credit_card`. The sample keeps every fraud and drops most other rows, which makes
# fraud far easier to find. It never stands in for the file in
# [Table III](12-dtization-tables.ipynb). In [our own comparison](13-dtization-comparison.ipynb) it
# is simply another data set.
#
# ## Table II: regression
#
# Table II counts the features in each file, but the rows left after incomplete ones are dropped.
# The range of the target is the paper's only clue to which column it predicts. The text beside the
# table gives the features that remain once non-numeric columns are removed.


# %%
@page.claim("Table II", "dtization-table2")
def regression():
    """The five regression sets have the published rows, features and ranges of the target."""
    return compare("Table II", "dtization-table2", "The regression sets")


@page.claim("Section IV-C", "dtization-columns")
def columns_kept():
    """The regression sets keep and lose the stated numbers of columns (Section IV-C)."""
    caption = "The columns that the regression sets keep and lose"
    return compare("Section IV-C", "dtization-columns", caption)


# %% [markdown]
# ## The cells that differ
#
# **Possum.** The paper counts one more column than we do, and removes one more. It may have
# counted the target, or a column of row labels; the features that remain are the same in number.
# The printed range is the harder puzzle, so we look for it in every numeric column.

# %%
promised = printed.query("quantity == 'target range'").set_index("dataset")["value"].astype(float)
possum = sets["possum"]
ranges = possum.X.join(possum.y).apply(np.ptp)
page.table(ranges.to_frame("range").T, caption="Possum's numeric columns", digits=1)
assert not np.isclose(ranges, promised["possum"]).any()

# %% [markdown]
# No column has it, so our target, `belly`, is an inference. It is the file's last column, and its
# half-centimetre steps fit the errors printed in [Table IV](12-dtization-tables.ipynb).
#
# **Medical cost.** The printed range has ten digits, which is enough to ask which two charges lie
# that far apart.

# %%
charges = np.sort(sets["medical-cost"].y)
pairs = np.argwhere(abs(charges[:, None] - charges - promised["medical-cost"]) < 5e-6)
assert pairs.tolist() == [[len(charges) - 2, 0]]

# %% [markdown]
# One pair does: the smallest and the second largest. So the file and the target are the paper's,
# and its range probably comes from a subset, such as a training split, that lacked the largest.
#
# ## Can these sets take a logarithm?
#
# One of the paper's four rival scalers is $\log X$ (equation 14), which needs positive values.
# The paper does not say what it did about any others, so in
# [notebook 12](12-dtization-tables.ipynb) we have to choose a form of our own.

# %%
lowest = pd.Series({data.entry.title: float(data.X.min(axis=None)) for data in sets.values()})
shown = lowest.rename_axis("data set").to_frame("lowest value")
page.table(shown, "dtization-lowest", caption="The lowest value of any feature", digits=2)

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
claim = "None of seven recent studies offers a supervised scaler for general use"
page.judge("Table V", claim, not_tested("we have not read those studies"), "dtization-table5")

# %% [markdown]
# The studies either apply existing scalers or choose among features, and DTization does neither.
# Its closer relatives are the methods that weight features for nearest-neighbour models, which the
# table leaves out.
#
# ## Conclusion

# %%
page.say(
    "Of the printed counts and ranges that we can check, only Possum's and Medical cost's differ. "
    "So the files that we checked are very likely the paper's, and the one real doubt is Possum's "
    f"target.{page.scope(sets)}"
)

# %% [markdown]
# [docs/data.md](../docs/data.md) gives the files' credits and licences. Next come
# [the paper's results](12-dtization-tables.ipynb).

# %% tags=["hide-input"]
page.finish()
