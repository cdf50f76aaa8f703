# %% [markdown]
# # 4. The baselines, to the digit (Table 4)
#
# The paper sets its factor, OF, against seven older detectors, and gives no setting for any. Yet it
# prints their results, and on two sets, HCV and CSM, nothing was drawn at random. **Can we work out
# what it ran?**

# %% tags=["parameters"]
lam = 0.18  # λ, for OF in the table of times; the baselines keep their own radius
missing_rate = None  # β, likewise; None is our estimate for each set
seed = 0
quick = False  # time a smaller table

# %% tags=["hide-input"]
import timeit
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from irvis.factor.definitions import Definitions
from irvis.study import criteria, published
from irvis.study.outlier import baselines, methods, ranking, trials
from irvis.study.page import Page

page = Page("04-baselines", lam=lam, missing_rate=missing_rate, seed=seed, quick=quick)
views = {
    "OF": ("few rows resemble it, column by column", "takes gaps; detects well", "slow"),
    "CBLOF": ("its cluster is small or remote", "sees local outliers", "detects poorly"),
    "DB": ("it is far from most rows", "simple", "erratic"),
    "KNN": ("even its near neighbours are far", "easy to build", "slow"),
    "SEQ": ("its class stays small as columns go", "detects well", "numbers must be binned"),
    "NOOF": ("its classes differ in size from others'", "simple", "leaves much data unused"),
    "IE": ("its class adds much entropy", "draws on relative entropy", "erratic"),
    "FRGOD": ("as for OF, with fuzzy granules", "takes mixed data", "slow; needs much memory"),
}
views = pd.DataFrame(views, ["A row is strange when", "Strength", "Weakness"]).T
page.table(views, "outlier-table04", caption="Table 4. The eight methods, as the paper sees them")

# %% [markdown]
# ## One distance for all
#
# None of the seven, as its own authors define it, can take a gap. From the matches below we infer
# that the paper did not fill the gaps, but rebuilt the baselines on
# [its own distance](01-worked-example.ipynb), $d_a$ of Definition 2.4. Here it is for all pairs of
# rows at once.


# %%
def distances(X):
    """d[a, x, y]."""
    d = np.empty((X.shape[1], len(X), len(X)))
    for a, column in enumerate(X.T):
        gap = np.isnan(column)
        V = np.unique(column[~gap])
        d[a] = np.abs(column[:, None] - column) / np.ptp(V)
        d[a][gap[:, None] | gap] = 1 - 1 / len(V)
        d[a][gap[:, None] & gap] = 1 - 1 / len(V) ** 2
        np.fill_diagonal(d[a], 0)
    return d


# %% [markdown]
# **KNN and DB** add up the $m$ columns, $D = \sum_a d_a$. KNN scores a row by $D$ to its tenth
# nearest neighbour, and DB by the number of rows further off than $0.3\,m$.


# %%
def knn(d, k=10):
    return np.sort(d.sum(axis=0), axis=1)[:, k]


def db(d, reach=0.3):
    return (d.sum(axis=0) > reach * len(d)).sum(axis=1)


# %% [markdown]
# **NOOF and SEQ** use tolerance classes, with a radius of 0.18. Let $p_B(x)$ be the share of rows
# that are so near to $x$ on every column of $B$. Let $A$ be all columns, and $\ell$ the one whose
# distinct classes vary least in size.
#
# $$
# \mathrm{NOOF}(x) = \sum_a \big(p_a(x) - \bar p_a\big)^2 \qquad
# \mathrm{SEQ}(x) = \big(m - 1 - p_\ell(x) + p_A(x)\big) \, \frac{1}{m} \sum_a \big(1 - p_a(x)\big)
# $$


# %%
def noof(d, radius=0.18):
    p = (d <= radius).mean(axis=2)
    return ((p - p.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)


def seq(d, radius=0.18):
    R = d <= radius
    p, p_all = R.mean(axis=2), R.all(axis=0).mean(axis=1)
    last = np.argmin([np.var([sum(c) for c in set(map(bytes, classes))]) for classes in R])
    return (len(d) - 1 - p[last] + p_all) * (1 - p).mean(axis=0)


# %% [markdown]
# **IE** averages over $2m$ sets of columns: each single one, and the first $j$ in falling order of
# entropy. Its last term, $OD$, is small: the share of the entropy that leaves with the row.
#
# $$\mathrm{IE}(x) = 1 - \frac{1}{2m} \sum_B \big(1 - OD_B(x)\big) \sqrt{p_B(x)}$$


# %%
def ie(d, radius=0.18):
    R = d <= radius
    p = R.mean(axis=2)
    nested = np.logical_and.accumulate(R[np.argsort((p * np.log(p)).sum(axis=1), kind="stable")])
    terms = [(1 - baselines.outlier_degree(B)) * np.sqrt(B.mean(axis=1)) for B in [*R, *nested]]
    return 1 - np.mean(terms, axis=0)


page.source(baselines.outlier_degree)

# %% [markdown]
# ## Against the print (Tables 10, 11 and 18)
#
# Tables 10 and 11 count the outliers among each method's top rows, with ties in row order, and
# Table 18 gives its AUC. If this cell runs on both sets, all those numbers reproduce.

# %%
timed = "glass" if page.quick else "airfoil"  # for the table of times, further down
sets = page.datasets(["hcv", "csm", timed])
tables = {name: trials.papers_table(sets[name]) for name in ("hcv", "csm") if name in sets}
d = {name: distances(table.features) for name, table in tables.items()}  # without the label
ours = {"KNN": knn, "DB": db, "NOOF": noof, "SEQ": seq, "IE": ie}
counts, rows = {}, {}
for name in "hcv", "csm":  # each printed count, and ours once it is known
    cells = published.detection_counts()[name][list(ours)].unstack()
    counts[name] = {cell: [count, None] for cell, count in cells.items()}

for name, table in tables.items():
    for method, formula in ours.items():
        scores, in_print = formula(d[name]), published.detection_counts()[name][method]
        found = ranking.found_in_row_order(scores, table.truth, in_print.index)
        auc = roc_auc_score(table.truth, scores.round(10))
        assert list(found) == list(in_print)
        assert round(auc, 4) == published.auc().loc[name, method]
        assert np.allclose(scores, methods.PAPERS_METHODS[method].function(table.features))

        counts[name] |= {
            (method, k): pair for k, *pair in zip(in_print.index, in_print, found, strict=True)
        }
        rows[name, method] = [" ".join(map(str, found)), auc]

# %% tags=["hide-input"]
if rows:
    shown = pd.DataFrame(rows, ["outliers found, depth by depth", "AUC"]).T
    caption = "Our counts and AUCs, each equal to the printed one"
    page.table(shown.rename_axis(["dataset", "method"]), "outlier-exact", caption=caption, digits=4)
if len(tables) < 2:
    page.say(
        "**The exact matches were not run** on a set that could not be had. HCV and CSM download "
        "on first use, and the committed copy of this notebook shows their results."
    )

# %% [markdown]
# Where the data are at hand, the last assertion ties these lines to the package, which computes
# the same scores in less memory for `irvis.compare` and the rest of the study.
#
# ## Could that be luck?
#
# These forms were found by search, and a wide search finds near misses. So here is what wrong
# answers score: the same formulas with a slightly different setting, or with the label left in, and
# the methods as their own authors define them. Each cell sums the misses over both tables' counts.


# %%
def miss(scores, method, name):
    in_print = published.detection_counts()[name][method]
    found = ranking.found_in_row_order(scores, tables[name].truth, in_print.index)
    return int(np.abs(found - in_print).sum())


def original(method, name):
    X, is_categorical = tables[name].features, tables[name].is_categorical[:-1]
    return methods.ORIGINALS[f"{method} (original)"].run(X, is_categorical, {})["scores"]


lower, higher = {"KNN": 9, "DB": 0.29}, {"KNN": 11, "DB": 0.31}
controls = {
    "as above": lambda m, name: ours[m](d[name]),
    "k = 9, reach 0.29, radius 0.17": lambda m, name: ours[m](d[name], lower.get(m, 0.17)),
    "k = 11, reach 0.31, radius 0.19": lambda m, name: ours[m](d[name], higher.get(m, 0.19)),
    "with the label": lambda m, name: ours[m](distances(tables[name].values)),
    "as their authors define them": original,
}
misses = pd.DataFrame(
    {m: [sum(miss(form(m, n), m, n) for n in tables) for form in controls.values()] for m in ours},
    list(controls),
)
if tables:
    page.table(misses.rename_axis("form"), "outlier-controls", caption="Summed miss in the counts")
else:
    page.say("**Not run**: the controls need the same data.")

# %% tags=["hide-input"]
in_print = published.auc().loc[list(counts), list(ours)].stack().map("{:.4f}".format)
aucs = {cell: (text, rows[cell][1] if cell in rows else None) for cell, text in in_print.items()}
five = "KNN, DB, NOOF, SEQ and IE"
least_miss = misses.drop("as above").min(axis=None)
control = f"nearby settings miss the counts of both data sets by at least {least_miss} in all"
for item, claim, pairs, claimed in [
    ("Table 10", f"On HCV, {five} find the published numbers of outliers", counts["hcv"], ["hcv"]),
    ("Table 11", f"On CSM, {five} find the published numbers of outliers", counts["csm"], ["csm"]),
    ("Table 18", f"On HCV and CSM, {five} have the published AUCs", aucs, ["hcv", "csm"]),
]:
    evidence = criteria.exact(pairs).checked_on(tables, claimed)
    criterion = f"{evidence.criterion}, in forms that we found by search"
    evidence = evidence.controlled(control, least_miss > 0)
    page.judge(item, claim, evidence, "outlier-exact", criterion=criterion)

# %% [markdown]
# Nor do the settings need all those numbers. Search on HCV's counts alone, and see what is left.
# Its AUCs, and all of CSM, are then a test.

# %%
grids = {"KNN": range(1, 21), "DB": np.arange(20, 41) / 100}
grids |= dict.fromkeys(["NOOF", "SEQ"], np.arange(10, 31) / 100)
if "hcv" in tables:
    left = {}
    for method, grid in grids.items():
        fitting = [x for x in grid if miss(ours[method](d["hcv"], x), method, "hcv") == 0]
        left[method] = len(grid), ", ".join(map("{:g}".format, fitting))
    left = pd.DataFrame(left, ["settings tried", "those that give HCV's counts"])
    page.table(left, "outlier-settings", caption="One table fixes each setting")
else:
    page.say("**Not run**: the search needs the HCV data.")

# %% [markdown]
# We call a form *identified* only if it matches numbers that took no part in the search. The
# committed run, which has both sets, supports the following.
#
# - **KNN and DB** are identified. They were found on HCV, and then held on CSM.
# - **NOOF and SEQ** are identified. They are their authors' formulas on tolerance classes, and the
#   one radius that either takes from HCV serves both on CSM.
# - **IE** gives every digit, but its last term is *not identified*. A few forms of that term do as
#   well, and we chose one with both tables in view.
# - **CBLOF and FRGOD** are *not identified*. As approximations we run their authors' methods on the
#   same distance and radius: tolerance replaces equality, and $1 - d_a$ is the fuzzy relation.
#
# CSM is not quite untouched. The paper's rule names three outliers fewer than its Table 3 counts,
# and these baselines found them: the three best-rated films.
#
# [The manual](../docs/outlier-factor.md#searches) says what we looked for. The originals stay too,
# as baselines in [our own comparison](08-ranks.ipynb).
#
# ## What does the factor cost? (Section 4)
#
# For $n$ rows and $m$ columns, the paper puts Algorithm 1, which finds the tolerance classes, at
# $O(n^2 m)$, and Algorithm 2, which finds the factors, at $O(nm^2)$. A clock would measure our
# code, so we count steps: how often the definitions compute a distance, at a λ that lets them skip
# none. If a bound is right, doubling the table multiplies that count by no more than it allows.


# %%
class Counting(Definitions):
    """The definitions, keeping a list of the distances that they are asked for."""

    def __init__(self, n, m):
        super().__init__(pd.DataFrame(np.arange(n * m).reshape(n, m)).to_dict(), lam=1)
        self.asked = []

    def distance(self, a, o, other):
        self.asked.append((a, o, other))
        return super().distance(a, o, other)


def steps(work, n, m):
    S = Counting(n, m)
    for o in S.objects:
        work(S, o)
    return S.asked


def classes(S, o):
    return S.tolerance_class(S.attributes, o)


def factors(S, o):
    return S.factor(o)


shapes = {"4 × 3": (4, 3), "twice the rows": (8, 3), "twice the columns": (4, 6)}
cost = pd.DataFrame(index=pd.Index(shapes, name="table"))
cost["Algorithm 1"] = [len(steps(classes, *shape)) for shape in shapes.values()]
steps_of_2 = [steps(factors, *shape) for shape in shapes.values()]
cost["Algorithm 2"] = [len(each) for each in steps_of_2]
cost["Algorithm 2, each distance once"] = [len(set(each)) for each in steps_of_2]
page.table(cost, "outlier-operations", caption="Distances computed")
growth = cost[1:] / cost.iloc[0]


@page.claim("Algorithm 1", "outlier-operations")
def first():
    """At worst, Algorithm 1 takes O(n²m) time.

    Twice the rows need at most four times the distances, and twice the columns twice. The bound is
    also plain from its three loops.
    """
    within = growth.le([4, 2], axis=0).all()
    control = f"the same bound for Algorithm 2: {str(within['Algorithm 2']).lower()}"
    return criteria.holds(within["Algorithm 1"]).controlled(control, not within["Algorithm 2"])


@page.claim("Algorithm 2", "outlier-operations")
def second():
    """At worst, Algorithm 2 takes O(nm²) time.

    Twice the rows need at most twice the distances, and twice the columns four times, even if each
    distance is computed only once.
    """
    once = growth["Algorithm 2, each distance once"]
    ours = f"twice the rows need {once['twice the rows']:g} times the distances"
    return criteria.holds(all(once <= [2, 4])).with_fields(ours=ours)


# %% [markdown]
# The paper's bound is right if an accuracy counts as one step, since Algorithm 2 asks for $nm^2$ of
# them. But an accuracy rests on the classes of Algorithm 1, which compares all pairs of rows. Our
# compiled code avoids most of those comparisons, as [the benchmarks](../docs/benchmarks.md) show.
# The times below are those of our code too, and judge no claim.

# %%
rate, seed = page.parameters["missing_rate"], page.parameters["seed"]
table = trials.draw(timed, trials.papers_table(sets[timed]), rate, seed, 0)
times = {}
for title, method in methods.PAPERS_METHODS.items():
    job = partial(
        method.run, table.values, table.is_categorical, method.arguments(**page.parameters)
    )
    times[title] = 1000 * min(timeit.repeat(job, number=1, repeat=2))
page.table(pd.DataFrame(times, [timed]), caption="Milliseconds to score a table", digits=0)

# %% tags=["hide-input"]
for claim, reason in {
    "OF and KNN have a high time complexity, and FRGOD a fairly high one": "it names no bound",
    "OF deals effectively with missing values": "it names no measure; notebook 6 tries our own",
}.items():
    page.judge("Table 4", claim, criteria.not_tested(reason), "outlier-table04")

# %% [markdown]
# ## Conclusion

# %%
page.conclude(
    "**Five of its seven baselines reproduce exactly on two of the twelve data sets**, in forms "
    f"that we found by search. {five} give all {sum(map(len, counts.values()))} published counts "
    f"and {len(aucs)} AUCs on HCV and CSM. We fitted one term of IE, and three of CSM's outliers."
    if len(tables) == 2
    else "**Not run: the exact match of five baselines**, which needs the HCV and CSM data.",
    finding="2-baselines",
)

# %% [markdown]
# The committed run's match to the digit tells us more than the baselines' settings: it is strong
# evidence that we have the paper's two data sets, its distance and its way of counting, and that
# these baselines did not see the label. Next we put OF to [the same test](05-detection.ipynb).

# %% tags=["hide-input"]
page.finish()
