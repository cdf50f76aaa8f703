# %% [markdown]
# # 22. When do gaps help?
#
# > **The paper has no such experiment.** Nothing here is a claim of its authors.
#
# The outlier paper is about incomplete data, yet it removes cells only at random. There OF
# suffers, since it [counts gaps](06-missing-rate.ipynb), and random gaps say nothing. Real gaps
# often have causes. **Is there a kind of gap that helps OF?**
#
# The experiment is one call of [`irvis.compare`](../docs/compare.md), so you can copy it for a
# study of your own.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # OF's λ
missing_rates = [0.05, 0.15, 0.3]  # 0 is run too; on all sets, MAR allows at most 0.75
repeats = 1  # draws of the gaps for each set
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
from irvis.errors import InputError
from irvis.study.page import Page

page = Page(
    "extensions/when-gaps-help",
    datasets=datasets,
    lam=lam,
    missing_rates=missing_rates,
    repeats=repeats,
    seed=seed,
    quick=quick,
)
sets = list(page.datasets())
rates = sorted(set(page.parameters["missing_rates"]) - {0})
if not rates:
    raise InputError("missing_rates must hold a rate above 0")

# %% [markdown]
# ## Four kinds of gap, and four rivals
#
# | `gaps` | A cell goes missing more often if | As when |
# |---|---|---|
# | MCAR, missing completely at random | never: all cells are alike | a sample is dropped |
# | MAR, missing at random | another column, kept whole, is high in its row | the old skip a test |
# | MNAR, missing not at random | its own value is high | the rich withhold their income |
# | outliers | its row is an outlier: three times as fast | a failing machine drops its readings |
#
# Only the last kind is made from the label, so only there must a gap be evidence. The **count of
# gaps** is our control: it shows how much the gaps alone give away, and one half means nothing.
# `OutlierFactor` is our variant of OF that takes a gap for no evidence. The other two are what
# people usually do: fill in medians and measure the distance to the 20th neighbour, with or without
# a column that marks each column's gaps. Nothing is tuned. By default each set's gaps are drawn
# once, so the lines are rough: the control strays from one half even under MCAR.

# %%
from sklearn.impute import SimpleImputer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import irvis


def knn(X, indicators=False):
    filled = SimpleImputer(strategy="median", add_indicator=indicators).fit_transform(X)
    scaled = StandardScaler().fit_transform(filled)
    return NearestNeighbors(n_neighbors=20).fit(scaled).kneighbors()[0][:, -1]


COUNT, FILLED, MARKED = "count of gaps", "medians + kNN", "medians + indicators + kNN"
rivals = {
    COUNT: lambda X: X.isna().sum(axis=1),
    "OutlierFactor": lambda X: irvis.OutlierFactor().fit(X).outlier_factor_,
    FILLED: knn,
    MARKED: lambda X: knn(X, indicators=True),
}
kinds = ["MCAR", "MAR", "MNAR", "outliers"]
result = irvis.compare(
    rivals, sets, beside="OF", gaps=kinds, missing_rate=[0, *rates], **page.experiment
)
page.runs(result.runs)
alt = "AUC by missing rate: OF rises when outliers lose more cells, and otherwise falls."
page.figure(result.figure(4), "outlier-mechanisms", alt)

# %% [markdown]
# ## Is it more than luck?
#
# At the middle rate we set OF against each rival, set by set. The interval is Student's, at 95%,
# and `corrected` is Wilcoxon's p after Holm's correction for four rivals.

# %%
import pandas as pd

rate = rates[len(rates) // 2]
tests = pd.concat(
    {kind: result.at(gaps=kind, missing_rate=rate).p_values("OF") for kind in kinds}, names=["gaps"]
)
page.table(tests, "outlier-mechanisms-tests", caption=f"OF's gain in AUC at β = {rate:.0%}")

# %% [markdown]
# ## Conclusion

# %%
gain = tests["mean gain"].unstack()
blind, telling = gain.loc[kinds[:3], FILLED], gain.loc["outliers"]
page.conclude(
    "**In one trial of our own, gaps helped OF when outliers lost more cells than other rows.** "
    f"Its AUC then led that of simply counting a row's gaps by {telling[COUNT]:.2f} "
    f"(p = {tests['corrected']['outliers', COUNT]:.2f}), with {rate:.0%} of the cells missing and "
    f"λ = {page.parameters['lam']:g}. When gaps had other causes, it did worse than filling in "
    f"medians and measuring the distance to a row's neighbours.{page.scope(sets)}",
    blind.max() < 0 < telling[FILLED] and telling[COUNT] < telling[FILLED] / 2,
    finding="6-mechanisms",
)
unsure = tests.loc["outliers"].query("corrected > 0.05").index
page.say(f"Not significantly beaten even when outliers lose more: {', '.join(unsure) or 'none'}.")

# %% [markdown]
# One λ and, by default, one draw are too little for advice on when to choose OF. The last kind of
# gap is our own invention, and we chose its strength: a weaker link would help OF less.
# Our MNAR hides high values, and other causes may act otherwise. With some labelled rows you
# can check which case is yours: see whether the count of gaps alone has an AUC well above one half.

# %% tags=["hide-input"]
page.finish()
