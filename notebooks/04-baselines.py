# %% [markdown]
# # 4. The seven baselines (Table 4), and what the factor costs
#
# The paper sets the factor, OF, against seven older detectors. It names them and gives no setting,
# variant or preprocessing for any, so **every setting here is our choice**: a default from the
# method's own literature, the same for all data sets, never tuned on these. **Who are the
# rivals, and is the factor as cheap as the paper says?**

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
seed = 0
quick = False  # time only the smaller tables

# %% tags=["hide-input"]
import timeit
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd

from irvis import compare
from irvis.factor import definitions as rough
from irvis.paths import DATA
from irvis.plots import experiments as draw
from irvis.study import datasets, published
from irvis.study.forms import Form
from irvis.study.outlier import trials
from irvis.study.outlier.methods import builtin_scores, of_the_paper
from irvis.study.page import Page

page = Page("04-baselines", lam=lam, missing_rate=missing_rate, seed=seed, quick=quick)

# %% [markdown]
# ## Table 4, in our words
#
# First, what each method looks for, and what the paper holds for and against it.

# %% tags=["hide-input"]
views = {
    "OF": ("takes gaps as they are; detects well", "slow"),
    "CBLOF": ("sees local outliers", "detects poorly"),
    "DB": ("simple", "erratic"),
    "KNN": ("easy to build", "slow"),
    "SEQ": ("detects well", "numbers must be binned first"),
    "NOOF": ("simple", "leaves much of the data unused"),
    "IE": ("draws on relative entropy", "erratic"),
    "FRGOD": ("takes numbers and categories together", "slow, and needs much memory"),
}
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
table_4[["Strength", "Weakness"]] = pd.DataFrame(views).T
page.save(table_4.rename_axis("method"), "outlier-table04")
shown = table_4[["A row is strange when", "Strength", "Weakness"]]
page.form(Form(shown, "Table 4. The eight methods, as the paper sees them"), "outlier-table04")
_ = page.claims.described(
    "Table 4",
    "OF, KNN and FRGOD are costly in time",
    ours="as defined, each compares all pairs of rows; so does DB, which the paper calls simple",
)

# %% [markdown]
# Several of these views can be tested. [Notebook 6](06-missing-rate.ipynb) asks whether OF takes
# gaps well, [notebook 7](07-roc.ipynb) who detects well and who is erratic, and
# [notebook 8](08-ranks.ipynb) where OF stands. Cost comes below.
#
# ## What we ran
#
# None of the seven can take a gap, so each gap first gets its column's most frequent value. Methods
# that measure distance see columns scaled to [0, 1]; methods that count equal values see three bins
# of equal width.

# %% tags=["hide-input"]
page.table(table_4[["Our choices", "Tested against"]], caption="Our forms of the eight methods")

# %% [markdown]
# One caution: we could not obtain NOOF's paper, so its formula is a reconstruction, and its results
# count for less than the others'.
#
# On the seven objects of Table 1, they choose as follows. OF's choice depends on $\lambda$, so it
# need not be that of Example 3.6.

# %%
example = published.table_1()
one_outlier = {"Table 1": (example, example.index == "o3")}
ranked = compare({}, one_outlier, lam=lam, missing_rate=0, repeats=1, progress=False).rankings
scores = pd.DataFrame(dict(zip(ranked["method"], ranked["scores"], strict=True)), example.index)
top = scores.round(10).apply(lambda s: ", ".join(s.index[s == s.max()]))
page.table(top.to_frame("strangest").T, caption="The top of each method's ranking of Table 1")

# %% [markdown]
# ## What does the factor cost? (Section 4)
#
# For $n$ rows and $m$ columns, the paper puts Algorithm 1, which finds the tolerance classes, at
# $O(n^2 m)$, and Algorithm 2, which finds the factors, at $O(nm^2)$. A clock would measure our
# code, so we count instead. We run the definitions at $\lambda = 1$, the worst case, and note each
# distance and each accuracy that they ask for. A distance counts once however often it is needed,
# as if all were stored.


# %%
def count(step, work, n, m):
    """How often `work` asks for a distance or an accuracy, on a table of n rows and m columns."""
    S, asked = rough.IRVIS(np.arange(n * m).reshape(n, m)), []
    real = getattr(rough, step)
    with patch.object(rough, step, lambda S, *a: asked.append(a) or real(S, *a)):
        for o in S.objects:
            work(S, o)
    return len(set(asked)) if step == "distance" else len(asked)


def algorithm_1(S, o):
    return rough.tolerance_class(S, S.attributes, o, 1)


def algorithm_2(S, o):
    return rough.factor(S, o, 1)


steps = {
    "Algorithm 1, distances": ("distance", algorithm_1),
    "Algorithm 2, accuracies": ("accuracy", algorithm_2),
    "Algorithm 2, distances": ("distance", algorithm_2),
}
shapes = {"4 × 3": (4, 3), "twice the rows": (8, 3), "twice the columns": (4, 6)}
counts = pd.DataFrame(
    {shape: {name: count(*steps[name], *size) for name in steps} for shape, size in shapes.items()}
)

# %% tags=["hide-input"]
page.table(
    counts.rename_axis("steps"), "outlier-operations", caption="Steps counted, by table size"
)
growth = counts.iloc[:, 1:].div(counts.iloc[:, 0], axis=0)
for item, step, bound, most in [
    ("Algorithm 1", "Algorithm 1, distances", "O(n²m)", (4, 2)),
    ("Algorithm 2", "Algorithm 2, distances", "O(nm²)", (2, 4)),
]:
    page.claims.statement(
        item,
        f"{item} takes {bound} time for n rows and m columns (Section 4)",
        (growth.loc[step].to_numpy() <= most).all(),
        criterion="distances needed grow at most ×{} with twice the rows, and ×{} with twice the "
        "columns".format(*most),
        ours="×{:g} and ×{:g}".format(*growth.loc[step]),
        control="accuracies alone, each as one step: ×{:g} and ×{:g}".format(*growth.iloc[1])
        * (item == "Algorithm 2"),
    )

# %% [markdown]
# Read along each row. Algorithm 1 grows as the paper says. Algorithm 2 does ask for $nm^2$
# accuracies, and that is the paper's count. But an accuracy is not one step. It rests on the
# classes of Algorithm 1, so twice the rows need four times the distances.
#
# ## Run times
#
# Our code avoids most of those comparisons. Where rows have many tolerant neighbours, it searches
# sorted values and stops early. Where they have few, it lists the pairs of rows that matter, which
# is quadratic but cheap. Times show our code, not the paper's, and judge no claim.
#
# The figure is not measured here. It is drawn from `data/factor-timings.csv`, which
# `tests/benchmarks/factor_speed.py --update` wrote: 10 columns, 5% gaps and $\lambda = 0.2$,
# whatever this notebook's parameters. The black lines start at our first point to show slopes.

# %% tags=["hide-input"]
timings = pd.read_csv(DATA / "factor-timings.csv", index_col="rows")
kinds = {"normal": "Normal columns: many neighbours", "uniform": "Uniform columns: few neighbours"}
figure = draw.growth({title: timings[timings["kind"] == kind] for kind, title in kinds.items()})
alt = "Seconds against rows on logarithmic axes, for normal and for uniform columns"
page.figure(figure, "outlier-time-against-rows", alt)

# %% [markdown]
# With many neighbours, time grows no faster than about $n$. With few, it bends towards $n^2$. A
# little past the last uniform point the pairs become too many to list, and our code is much slower.
#
# Last, milliseconds on the machine that ran this notebook. They are not saved, since no two runs
# agree.

# %% tags=["hide-input"]
data = [datasets.load("glass"), datasets.load("breast-cancer-original"), datasets.load("airfoil")]
times = {}
for each in data[:2] if page.quick else data:
    (trial,) = trials.draw(each.entry.name, each, [missing_rate], seed, 0, with_label=False)
    X = trial.values
    jobs = {
        name: partial(builtin_scores, m.function, X, trial.codes, m.given(lam=lam, seed=seed))
        for name, m in of_the_paper().items()
    }
    times[f"{each.entry.name} ({len(X)} × {X.shape[1]})"] = {
        name: 1000 * min(timeit.repeat(job, number=1, repeat=2)) for name, job in jobs.items()
    }
page.table(pd.DataFrame(times).T, caption="Milliseconds to score a table", digits=1)

# %% [markdown]
# ## Conclusion
#
# Six baselines are checked against reference scores or published counts, and NOOF is a
# reconstruction. They need not be the forms that the paper ran, so a printed baseline number that
# differs from ours is no evidence of a mistake.
#
# Table 4 is right to call the factor costly, and Section 4 understates it: as written, the cost is
# at least quadratic in the rows, not linear. Now [the race](05-detection.ipynb).

# %% tags=["hide-input"]
page.verdicts()
page.finish()
