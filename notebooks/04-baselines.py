# %% [markdown]
# # 4. The seven baselines (Table 4)
#
# The paper sets the factor, OF, against seven older detectors. It names them and gives no setting,
# variant or preprocessing for any, so **every setting here is our choice**: a default from the
# method's own literature, the same for all data sets, never tuned on these.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
seed = 0
quick = False  # time only the smaller tables

# %%
import timeit
from functools import partial

import pandas as pd

from irvis import compare
from irvis.study import datasets, published
from irvis.study.outlier import trials
from irvis.study.outlier.methods import builtin_scores, of_the_paper
from irvis.study.page import Page

page = Page("04-baselines", lam=lam, missing_rate=missing_rate, seed=seed, quick=quick)

# %% [markdown]
# ## Table 4, in our words
#
# None of the seven can take a gap, so each gap first gets its column's most frequent value. Methods
# that measure distance see columns scaled to [0, 1]; methods that count equal values see three bins
# of equal width.

# %%
methods = {
    "OF": ("few rows resemble it, column by column", f"λ = {lam:g}", "Example 3.6"),
    "CBLOF": (
        "its cluster is small, or it is unlike the large clusters",
        "Squeezer clusters on bins, s = 3, α = 0.9, β = 5; rows shuffled",
        "published counts on one table",
    ),
    "DB": ("it is far from most rows", "sum of Euclidean distances", "published counts"),
    "KNN": ("even its near neighbours are far", "distance to the 5th neighbour", "PyOD's scores"),
    "SEQ": ("its class stays small as columns are dropped", "bins", "reference code, counts"),
    "NOOF": (
        "its neighbourhoods differ in size from other rows'",
        "radius 0.1",
        "formula unconfirmed; published counts on one table",
    ),
    "IE": ("its class adds much entropy", "bins", "reference code, counts"),
    "FRGOD": (
        "as for OF, with fuzzy granules",
        "radius of one standard deviation",
        "the authors' code, counts",
    ),
}
table_4 = pd.DataFrame(methods, ["A row is strange when", "Our choices", "Tested against"]).T
page.table(table_4.rename_axis("method"), "outlier-table04")
page.claims.described("Table 4", "The eight methods, in our words, with measured run times")
# %% [markdown]
# One caution: we could not obtain NOOF's paper, so its formula is a reconstruction, and its results
# count for less than the others'.
#
# On the seven objects of Table 1, they choose as follows.

# %%
example = published.table_1()
one_outlier = {"Table 1": (example, example.index == "o3")}
ranked = compare({}, one_outlier, lam=lam, missing_rate=0, repeats=1, progress=False).rankings
scores = pd.DataFrame(dict(zip(ranked["method"], ranked["scores"], strict=True)), example.index)
top = scores.round(10).apply(lambda s: ", ".join(s.index[s == s.max()]))
page.table(top.to_frame("strangest").T)

# %% [markdown]
# ## Run times
#
# Table 4 lists high time complexity as a weakness of OF, KNN and FRGOD. These are milliseconds on
# the machine that ran this notebook, for our implementations; they are shown but not saved, since
# no two runs agree.

# %%
data = [datasets.load("glass"), datasets.load("breast-cancer-original"), datasets.load("airfoil")]
times = {}
for each in data[:2] if page.quick else data:
    (trial,) = trials.draw(each.entry.name, each, [missing_rate], seed, 0, with_label=True)
    X = trial.values
    jobs = {
        name: partial(builtin_scores, m.function, X, trial.codes, m.given(lam=lam, seed=seed))
        for name, m in of_the_paper().items()
    }
    times[f"{each.entry.name} ({len(X)} × {X.shape[1]})"] = {
        name: 1000 * min(timeit.repeat(job, number=1, repeat=2)) for name, job in jobs.items()
    }
times = pd.DataFrame(times).T
page.table(times, digits=1)
page.say(f"On the last table, {times.iloc[-1].idxmax()} is the slowest.")

# %% [markdown]
# The paper puts OF's cost at $O(nm^2)$ for $n$ rows and $m$ columns, by counting an approximation
# as one step. Done directly, each of those steps compares $n^2$ pairs. Our code avoids most of
# that by working on sorted values.
#
# ## Conclusion
#
# Six baselines are checked against reference scores or published counts, and NOOF is a
# reconstruction. They need not be the forms that the paper ran, so a printed baseline number that
# differs from ours is no evidence of a mistake. Now [the race](05-detection.ipynb).

# %%
page.finish()
