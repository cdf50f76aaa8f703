# %% [markdown]
# # 2. The twelve data sets (Table 3)
#
# The paper tests the factor on twelve sets from the UCI repository, and calls a rare class "the
# outliers". It does not always say which rows it took, and never how many cells it removed. Before
# we compare any score: **are we looking at the same tables?**

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
repeats = 6  # draws of the gaps at each rate
seed = 0
quick = False  # one repeat, which is too few to judge a table by

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import compare
from irvis.study import published
from irvis.study.criteria import SPREADS, distance, exact
from irvis.study.outlier import replication
from irvis.study.outlier.methods import RECOVERED_EXACTLY
from irvis.study.outlier.trials import COMMON_RATE
from irvis.study.page import Page

page = Page("02-data-sets", repeats=repeats, seed=seed, quick=quick, datasets=datasets)

# %% [markdown]
# ## Rows, columns and outliers
#
# We count every column but identifiers, the *decision column* included. That is the one from which
# the outliers are read. A tick marks a match; otherwise the printed number comes first.

# %%
sets, paper = page.datasets(), published.sets()
sizes = {}
for name, data in sets.items():
    n_rows, n_features = data.X.shape
    n_columns = n_features + 1  # with the decision column
    sizes[name] = [n_rows, n_columns, 100 * data.is_outlier.mean()]
sizes = pd.DataFrame(sizes, ["objects", "dimensions", "outlier_pct"]).T
table_3 = paper[sizes.columns]
page.beside("Table 3", "outlier-table03", "The data sets", table_3, [sizes], digits=2, fixed=True)

# %% [markdown]
# Most of that agreement is cheap. Where the paper's text does not say which rows it took, or its
# rule for the outliers does not give its own table, we looked for a plain rule that does. A match
# that we arranged tests nothing, so we judge Table 3 only on the five data sets that the text
# describes fully.

# %%
described = ["breast-cancer-original", "airfoil", "climate", "thoracic", "blood-transfusion"]


@page.claim("Table 3", "outlier-table03")
def sizes_match():
    """The data sets have the published numbers of rows and columns, and shares of outliers.

    Only the five data sets count for which we had to choose no rule.
    """
    pairs = {
        f"{name}, {column}": (table_3.loc[name, column], sizes[column].get(name))
        for name in described
        for column in table_3
    }
    return exact(pairs).checked_on(sets, described)


# %% [markdown]
# Here are the rules for all the data sets. They are kept in `data/datasets.toml`, with each file's
# source and credit.

# %% tags=["hide-input"]
rules = {n: [d.entry.outlier, d.entry.keep or "all", d.entry.note] for n, d in sets.items()}
page.table(pd.DataFrame(rules, ["outliers", "rows", "note"]).T, caption="From file to table")

# %% [markdown]
# ## A ruler for tables
#
# There is a far harder test. [Notebook 4](04-baselines.ipynb) identifies four of the paper's
# baselines: given the paper's table, they give its printed counts of outliers exactly. So they can
# measure our tables. We remove cells at random, at several rates, and ask how many outliers those
# four then miss the print by. **This fits each set's missing rate to printed numbers**, but OF
# takes no part.


# %%
def each_by_chance(X, rate, rng):  # draws that no later notebook uses
    return np.where(rng.random(X.shape) < rate, np.nan, X)


rates = [0, 0.02, 0.04, 0.06, 0.08]
options = page.experiment | {"beside": RECOVERED_EXACTLY, "gaps": each_by_chance}
result = compare({}, list(sets), missing_rate=rates, **options)
page.runs(result.runs)

miss, luck = pd.DataFrame(), pd.DataFrame()
for rate in rates:
    for name in sets:
        draws = np.array(
            [np.ravel(t) for t in replication.counts(result.at(missing_rate=rate), name)]
        )
        in_print = np.ravel(published.detection_counts()[name][RECOVERED_EXACTLY])
        miss.loc[name, rate] = distance(draws.mean(axis=0), in_print)
        spread = draws.std(axis=0, ddof=1) if len(draws) > 1 else np.zeros_like(in_print)
        luck.loc[name, rate] = distance(spread, 0)

caption = "Outliers by which the four baselines miss the print (rms), by share of cells removed"
page.table(miss.rename(columns="{:.0%}".format), "outlier-rates-miss", caption=caption, digits=1)

# %% [markdown]
# Two zeros stand out if HCV and CSM are at hand: those tables are the paper's, cell by cell.
# Elsewhere we cannot know which cells went, so some miss is luck. A rate *fits* if the miss is at
# most twice that of one of our own draws. A set gets the common rate, the lowest that the paper
# names, unless it rejects it; then it gets its nearest. With so few draws that is rough, and
# other draws can move a set across the line.

# %%
fits = miss <= SPREADS * luck
rate = miss.idxmin(axis=1).mask(fits[COMMON_RATE] & (miss[0] > 0), COMMON_RATE)
match = ["exact" if miss[0][n] == 0 else "near" if fits[rate[n]][n] else "none" for n in sets]
if page.parameters["repeats"] == 1:
    match = [each.replace("none", "too few draws") for each in match]
estimates = pd.DataFrame({"missing rate": rate, "match": match}).rename_axis("dataset")
estimates[f"miss over luck at {COMMON_RATE:.0%}"] = (miss / luck.where(luck > 0))[COMMON_RATE]
page.table(estimates, "outlier-rates", caption="Our estimate for each set", digits=2)

# %% [markdown]
# ## Conclusion

# %%
in_use = [(data.entry.missing_rate, data.entry.match) for data in sets.values()]
named = {
    kind: ", ".join(estimates.query("match == @kind").index) or "none" for kind in ("exact", "none")
}
page.conclude(
    f"Of these {len(sets)} tables, those that we hold cell by cell: {named['exact']}. Those that "
    f"we have not found: {named['none']}; a mismatch there says nothing against the paper. The "
    "rest are the paper's as nearly as random gaps allow. Both breast cancer sets seem to have "
    "lost cells too, though they have gaps of their own. The next notebooks use these rates."
    + page.scope(sets),
    in_use == list(zip(rate, match, strict=True)),
)

# %% [markdown]
# Next: [the factor on these tables](03-outlier-factors.ipynb).

# %% tags=["hide-input"]
page.finish()
