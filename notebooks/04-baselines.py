# %% [markdown]
# # 4. The baselines
#
# A detector of outliers is good only in comparison with others. The outlier paper compares its
# **outlier factor** (OF) with seven older detectors, the **baselines**, and to repeat that
# comparison we need the same seven. The paper gives no formula or setting for any of them, but it
# does publish their results. On two of [its data sets](02-data-sets.ipynb) it seems to have removed
# no cell at random: **HCV**, blood tests for the hepatitis C virus, and **CSM**, films as seen in
# conventional and social media. There the right formula must give the published results to the last
# digit. **Can we work out which formulas and settings the paper ran?**
#
# We introduce the seven baselines, write five of them out, and test those against the published
# results. At the end we check what the paper says about the cost of OF. The parameters below matter
# only to the last table, which times the methods. To try another setting of a baseline, edit its
# function.

# %% tags=["parameters"]
lam: float = 0.18  # OF's tolerance λ, the largest distance at which two values count as alike
missing_rate: float or None = None  # the share of cells to remove; None takes notebook 2's estimate
seed: int = 0  # the seed of the random choice of those cells
quick: bool = False  # True times a smaller data set, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd
from IPython.display import display
from sklearn.metrics import roc_auc_score

from irvis import PaperTable
from irvis.factor.definitions import Definitions
from irvis.study import published
from irvis.study.criteria import exact, holds, not_tested
from irvis.study.outlier.baselines import outlier_degree
from irvis.study.outlier.methods import ORIGINALS, PAPERS_METHODS
from irvis.study.outlier.ranking import found_in_row_order
from irvis.study.outlier.stored_matches import matches_frame, stored_table
from irvis.study.outlier.trials import draw, papers_table
from irvis.study.page import Page
from irvis.study.side_by_side import side_by_side

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "04-baselines", lam=lam, missing_rate=missing_rate, seed=seed, quick=quick, out=out, job=job
)

# %% [markdown]
# ## The eight methods (Table 4)
#
# Every method gives each row a score, and a higher score means a stranger row. Two baselines rest
# on the distances between whole rows.
#
# - **KNN**, the *k-th nearest neighbour* method (Ramaswamy, Rastogi and Shim, 2000), scores a row
#   by how far away its k-th nearest row is. A row in a crowd has near neighbours, and an outlier
#   has not.
# - **DB**, *distance-based* detection (Knorr, Ng and Tucakov, 2000), calls a row an outlier if most
#   other rows are further from it than a fixed distance.
#
# Four rest, as OF does, on a row's **class**: the rows that resemble it in one column, or in
# several columns at once. A small class means a rare row.
#
# - **NOOF**, the *neighbourhood-based object outlier factor* (Chen, Miao and Zhang, 2010), asks how
#   much the size of a row's class differs from the usual size, column by column.
# - **SEQ**, *sequence-based* detection (Jiang, Sui and Cao, 2009), starts with all columns and
#   drops them one at a time. An ordinary row's class grows on the way, and an outlier's stays
#   small.
# - **IE**, detection by *information entropy* (Jiang, Sui and Cao, 2010), measures how varied the
#   table is by its **entropy**, which is high if the rows fall into many small classes. A row is
#   strange if its classes are small and the entropy falls when it is taken out.
# - **FRGOD**, *fuzzy rough granule-based outlier detection* (Yuan, Chen, Li, Sang and Wang, 2021),
#   is OF's closest relative. Its classes are *fuzzy*: a row belongs to one to a degree between 0
#   and 1, where OF says only yes or no.
#
# The last one rests on clusters.
#
# - **CBLOF**, the *cluster-based local outlier factor* (He, Xu and Deng, 2003), first sorts the
#   rows into groups of similar ones. A row is strange if its group is small, or if it is unlike the
#   large groups.
#
# The full references are near the end of this notebook. The paper's Table 4 names a strength and a
# weakness of each method. Here they are in our words, after a reminder of each idea.

# %%
views = {
    "OF": ["few rows resemble it, column by column", "takes missing values; detects well", "slow"],
    "CBLOF": ["its cluster is small or remote", "finds local outliers", "detects poorly"],
    "DB": ["it is far from most rows", "simple", "erratic"],
    "KNN": ["even its near neighbours are far", "easy to build", "slow"],
    "SEQ": ["its class stays small as columns go", "detects well", "numbers must be binned"],
    "NOOF": ["its classes have unusual sizes", "simple", "leaves much data unused"],
    "IE": ["its class adds much entropy", "uses each row's share of entropy", "erratic"],
    "FRGOD": ["its fuzzy classes are small", "takes numbers and text", "slow; needs much memory"],
}
table_4 = PaperTable.from_frame(
    pd.DataFrame(views, index=["A row is strange when", "Strength", "Weakness"]).T,
    "Table 4. The eight methods, with their strengths and weaknesses as the paper sees them",
)
table_4

# %% [markdown]
# Where this table says "slow", the paper speaks of a high **time complexity**: the time that the
# method takes grows quickly with the size of the table.

# %% tags=["hide-input"]
page.table(table_4, "outlier-table04")
page.judge(
    "Table 4",
    "OF and KNN have a high time complexity, and FRGOD a fairly high one",
    not_tested("it names no bound"),
    "outlier-table04",
)
page.judge(
    "Table 4",
    "OF deals effectively with missing values",
    not_tested("it names no measure; notebook 6 tries our own"),
    "outlier-table04",
)

# %% [markdown]
# The row of SEQ, for example, says that in the paper's view it detects well, but that numbers must
# first be *binned*, that is, cut into a few intervals. A *local* outlier, in the row of CBLOF, is
# odd only compared with the rows near it.
#
# Such remarks come with no measure or bound. We record those on speed and on missing values with
# the verdict *not tested*. [Notebook 7](07-roc.ipynb) will find a measure for the remarks on SEQ,
# DB and IE.
#
# ## One distance for all
#
# None of the seven baselines, as its own authors define it, can take a missing value. From the
# matches below we infer that the paper did not fill those values in, but rebuilt the baselines on
# its own **distance** $d_a$, which [notebook 1](01-worked-example.ipynb) introduced (Definition
# 2.4). On a column $a$, two known values are as far apart as their difference, divided by the
# column's range. A missing value is far from everything: if the column has $v$ distinct values, it
# is $1 - 1/v$ from a known value, and $1 - 1/v^2$ from another missing one.


# %%
def distances(X):
    """Return the array d, in which d[a, x, y] is the distance of rows x and y on column a."""
    n_rows, n_columns = X.shape
    d = np.empty((n_columns, n_rows, n_rows))
    for a, column in enumerate(X.T):
        is_missing = np.isnan(column)
        known = np.unique(column[~is_missing])
        d[a] = np.abs(column[:, None] - column) / (known.max() - known.min())
        d[a][is_missing[:, None] | is_missing] = 1 - 1 / len(known)
        d[a][is_missing[:, None] & is_missing] = 1 - 1 / len(known) ** 2
        np.fill_diagonal(d[a], 0)  # every row is at distance 0 from itself
    return d


# %% [markdown]
# ## Five formulas
#
# We found the following formulas and settings by searching for ones that give the published
# results. Each takes the array `d`, and returns a score for every row.
#
# **KNN and DB** add up the distances over all $m$ columns, $D = \sum_a d_a$. KNN scores a row by
# $D$ to its tenth nearest neighbour. DB counts the rows that are further from it than $0.3\,m$, and
# we call that 0.3 its **reach**.


# %%
def knn(d, k=10):
    """Return each row's distance to its k-th nearest other row."""
    total = d.sum(axis=0)
    return np.sort(total, axis=1)[:, k]  # position 0 is the row itself


def db(d, reach=0.3):
    """Return, for each row, the number of rows that are out of its reach."""
    total = d.sum(axis=0)
    return (total > reach * len(d)).sum(axis=1)  # len(d) is the number of columns


# %% [markdown]
# The other three need classes. Two rows are alike on a column if their distance there is at most a
# **radius** of 0.18, which does for these baselines what the tolerance λ does for OF. We write
# $p_a(x)$ for the share of all rows that are like row $x$ on column $a$, and $\bar p_a$ for its
# mean over the rows.
#
# **NOOF** adds up how far a row's shares lie from those means.
#
# $$\mathrm{NOOF}(x) = \sum_a \big(p_a(x) - \bar p_a\big)^2$$


# %%
def noof(d, radius=0.18):
    """Return how much the sizes of each row's classes differ from the mean sizes."""
    p = (d <= radius).mean(axis=2)  # p[a, x]
    mean_p = p.mean(axis=1, keepdims=True)
    return ((p - mean_p) ** 2).sum(axis=0)


# %% [markdown]
# **SEQ** drops columns until only one is left. Only the start and the end of that process enter the
# score. To find the column that is left, $\ell$, we list each column's different classes, and take
# the column where their sizes have the least variance. From the start to the end, the class of $x$
# grows from $p_A(x)$, the share of the rows that are like $x$ on *all* columns, to $p_\ell(x)$. The
# first factor below is large if the class grows little, and the second if the row is rare in the
# single columns.
#
# $$
# \mathrm{SEQ}(x) = \big(m - 1 - (p_\ell(x) - p_A(x))\big)
# \cdot \frac{1}{m} \sum_a \big(1 - p_a(x)\big)
# $$


# %%
def size_variance(alike):
    """Return the variance of the sizes of one column's distinct classes."""
    sizes = {members.tobytes(): members.sum() for members in alike}  # equal classes share a key
    return np.var(list(sizes.values()))


def seq(d, radius=0.18):
    """Return a score that is high if a row's classes are small, and grow little as columns go."""
    alike = d <= radius
    p = alike.mean(axis=2)
    p_all = alike.all(axis=0).mean(axis=1)
    last = np.argmin([size_variance(on_column) for on_column in alike])
    growth = p[last] - p_all
    return (len(d) - 1 - growth) * (1 - p).mean(axis=0)


# %% [markdown]
# **IE** averages over $2m$ groups of columns $B$. The first $m$ groups are the single columns. The
# others are the column of highest entropy, the two of highest entropy, and so on up to all $m$. As
# before, $p_B(x)$ is the share of the rows that are like $x$ on all columns of $B$.
#
# $$\mathrm{IE}(x) = 1 - \frac{1}{2m} \sum_B \big(1 - OD_B(x)\big) \sqrt{p_B(x)}$$
#
# The term $OD$ is a small correction, which IE's authors call the *outlier degree*. (It has nothing
# to do with OF's degree of outlierness.) It is the share of the entropy that is lost if $x$ is
# taken out, with more weight where the class of $x$ is small. We take it from irvis, and
# `outlier_degree??` in a new cell shows its code.


# %%
def ie(d, radius=0.18):
    """Return a score that is high if a row's classes are small, and add much entropy."""
    alike = d <= radius
    p = alike.mean(axis=2)
    entropy = -(p * np.log(p)).sum(axis=1)
    highest_first = np.argsort(-entropy, kind="stable")
    # Who is alike on the first of those columns, on both the first two, on the first three, ...
    alike_on_first_columns = np.logical_and.accumulate(alike[highest_first])
    terms = []
    for on_group in [*alike, *alike_on_first_columns]:
        terms.append((1 - outlier_degree(on_group)) * np.sqrt(on_group.mean(axis=1)))
    return 1 - np.mean(terms, axis=0)


# %% [markdown]
# ## The published results on HCV and CSM
#
# Now we score both data sets with all five formulas. `papers_table` turns a data set into arrays.
# Its `features` are the columns that a detector may see. They leave out the **decision column**,
# the diagnosis or the film's rating, which says which rows are the **true outliers**. Its `truth`
# marks those rows.
#
# HCV and CSM do not come with irvis, and are downloaded at first use. If that fails, the cells
# below say so, and show the results that are stored in the folder `data/results` instead.

# %%
to_time = "glass" if page.quick else "airfoil"  # for the last table of this notebook
loaded = page.datasets(["hcv", "csm", to_time])
tables = {name: papers_table(loaded[name]) for name in ["hcv", "csm"] if name in loaded}

formulas = {"KNN": knn, "DB": db, "NOOF": noof, "SEQ": seq, "IE": ie}
d_of = {name: distances(table.features) for name, table in tables.items()}
scores = {}
for name, d in d_of.items():
    scores[name] = {method: formula(d) for method, formula in formulas.items()}

# %% [markdown]
# The paper reports two kinds of result. Later notebooks study each, and a sentence will do here.
#
# - A **count** is the number of true outliers among the **top k** rows, those with the k highest
#   scores ([notebook 5](05-detection.ipynb)). `found_in_row_order` computes it, and lets the
#   earlier row go first where two scores are equal.
# - The **AUC**, the area under the receiver operating characteristic curve, is the chance that a
#   true outlier scores higher than an ordinary row ([notebook 7](07-roc.ipynb)). It is 1 for a
#   perfect detector, and 0.5 for guessing.


# %%
def published_counts(name):
    """Return the paper's counts on a data set, with a row for each k and a column per formula."""
    return published.detection_counts()[name][list(formulas)].rename_axis("top k")


def count_outliers(name, row_scores):
    """Return the number of true outliers among the top k rows, for each of the paper's k."""
    top_k = published_counts(name).index
    return pd.Series(found_in_row_order(row_scores, tables[name].truth, top_k), index=top_k)


our_counts = {}
our_aucs = pd.DataFrame(np.nan, index=["hcv", "csm"], columns=list(formulas))
for name in tables:
    our_counts[name] = pd.DataFrame(index=published_counts(name).index)
    for method, row_scores in scores[name].items():
        our_counts[name][method] = count_outliers(name, row_scores)
        # Rounding keeps equal scores equal, whatever the order in which their terms were added.
        our_aucs.loc[name, method] = roc_auc_score(tables[name].truth, row_scores.round(10))

# %% [markdown]
# In the next three tables, a number with a tick is both the published value and ours. In any other
# cell the published value stands before a slash, and ours after it. For example, the first cell
# says that by the paper's count, 9 of the 10 rows of HCV that KNN scores highest are true outliers.


# %%
def counts_table(name, caption):
    """Return the published counts on a data set beside ours."""
    ours = [our_counts[name]] if name in our_counts else []
    return side_by_side(published_counts(name), ours, caption, fixed=True)  # nothing is random


counts_table("hcv", "The true outliers among the top k rows of HCV, from the paper's Table 10")

# %%
counts_table("csm", "The true outliers among the top k rows of CSM, from the paper's Table 11")

# %%
published_aucs = published.auc().loc[["hcv", "csm"], list(formulas)]
side_by_side(
    published_aucs, [our_aucs], "The AUCs, from the paper's Table 18", digits=4, fixed=True
)

# %% tags=["hide-input"]
if tables:
    page.table(
        matches_frame(our_counts, our_aucs),
        "outlier-exact",
        caption="Our counts and AUCs of five baselines on HCV and CSM",
    )

# %% [markdown]
# The next cell stops the notebook if any of those numbers differs. It also checks that our five
# short functions give the same scores as the versions in irvis, `PAPERS_METHODS`, which need less
# memory and serve the rest of the study. If you have edited a formula, expect it to fail, and go on
# with the cell after it. If a data set is absent, it shows the stored result.

# %%
for name, table in tables.items():
    for method in formulas:
        assert list(our_counts[name][method]) == list(published_counts(name)[method])
        assert round(our_aucs.loc[name, method], 4) == published_aucs.loc[name, method]
        assert np.allclose(scores[name][method], PAPERS_METHODS[method].function(table.features))

if len(tables) == 2:
    page.say("Every count and every AUC is the published one, and irvis gives the same scores.")
else:
    display(stored_table("outlier-exact"))

# %% [markdown]
# ## Could that be luck?
#
# We found these formulas by search, and a wide search can find a good fit by chance. So we try
# **negative controls**, answers that are wrong on purpose, to see whether they would have matched
# too. They are the same formulas with their one setting a step smaller or larger (by one neighbour
# for KNN, and by 0.01 for the others), the same formulas with the decision column (the *label*)
# left among the features, and the methods as their own authors define them, which irvis keeps as
# `ORIGINALS`. For those, each missing value is first filled with its column's commonest value.


# %%
def miss(name, method, row_scores):
    """Return by how many outliers these scores miss a method's published counts, over all k."""
    differences = count_outliers(name, row_scores) - published_counts(name)[method]
    return int(differences.abs().sum())


def variants(name, method):
    """Return a method's scores on a data set, in our form and in four wrong ones."""
    formula = formulas[method]
    table = tables[name]
    smaller = {"KNN": 9, "DB": 0.29}.get(method, 0.17)  # the other three take a radius
    larger = {"KNN": 11, "DB": 0.31}.get(method, 0.19)
    is_text = table.is_categorical[:-1]  # without the decision column, which is the last
    original = ORIGINALS[f"{method} (original)"].run(table.features, is_text, {})
    return {
        "as above": scores[name][method],
        "with its setting one step smaller": formula(d_of[name], smaller),
        "with its setting one step larger": formula(d_of[name], larger),
        "with the label": formula(distances(table.values)),
        "as their authors define them": original["scores"],
    }


# %%
records = []
for name in tables:
    for method in formulas:
        for form, row_scores in variants(name, method).items():
            records.append({"form": form, "method": method, "miss": miss(name, method, row_scores)})

if tables:
    misses = pd.DataFrame(records).pivot_table("miss", "form", "method", "sum", sort=False)
    controls_table = PaperTable.from_frame(
        misses, f"The outliers by which each form misses the counts on {' and '.join(tables)}"
    )
else:
    controls_table = stored_table("outlier-controls")
controls_table

# %% tags=["hide-input"]
if tables:
    page.table(controls_table, "outlier-controls")

# %% [markdown]
# A cell adds up the differences from the published counts, over all values of k and both data sets.
# So a 0 means that every count is right. The cell in the column KNN and the second row is the total
# error of KNN if it takes the ninth nearest neighbour in place of the tenth. With both data sets,
# only the first row has zeros, so even a small change of a setting spoils the match.
#
# We can now judge three claims: that these five baselines have the published counts on HCV, that
# they have them on CSM, and that they have the published AUCs on both. The **verdict** of `exact`
# is *exact* if all our values have the published digits, *differs* if any has not, and *not run*
# without the data. We add the negative control that came nearest.


# %%
def verdict_on(theirs, ours, names):
    """Judge a table of published values, given as text, against ours on the named data sets."""
    our_values = ours.stack().dropna()
    pairs = {cell: (text, our_values.get(cell)) for cell, text in theirs.stack().items()}
    evidence = exact(pairs).checked_on(tables, names)
    criterion = f"{evidence.criterion}, in forms that we found by search"
    if tables:
        least = misses.drop("as above").min(axis=None)
        control = f"each wrong version of a baseline miscounts by at least {least} outliers in all"
        evidence = evidence.controlled(control, tells_apart=least > 0)
    return evidence.with_fields(criterion=criterion)


def verdict_on_counts(name):
    """Judge the published counts on one data set."""
    theirs = published_counts(name).map("{:.0f}".format)
    return verdict_on(theirs, our_counts.get(name, pd.DataFrame()), [name])


hcv_verdict = verdict_on_counts("hcv")
hcv_verdict

# %%
csm_verdict = verdict_on_counts("csm")
csm_verdict

# %%
auc_verdict = verdict_on(published_aucs.map("{:.4f}".format), our_aucs, ["hcv", "csm"])
auc_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 10",
    "On HCV, KNN, DB, NOOF, SEQ and IE find the published numbers of outliers",
    hcv_verdict,
    "outlier-exact",
)
page.judge(
    "Table 11",
    "On CSM, KNN, DB, NOOF, SEQ and IE find the published numbers of outliers",
    csm_verdict,
    "outlier-exact",
)
page.judge(
    "Table 18",
    "On HCV and CSM, KNN, DB, NOOF, SEQ and IE have the published AUCs",
    auc_verdict,
    "outlier-exact",
)

# %% [markdown]
# ## Which baselines have we recovered?
#
# A setting that was chosen to fit some numbers is best tested on other numbers. So we search for
# each setting again, using only the counts on HCV. If just one value fits those, then the AUCs on
# HCV and all results on CSM were not needed to choose it, and they are a real test.

# %%
radii = np.arange(10, 31) / 100
to_try = {"KNN": range(1, 21), "DB": np.arange(20, 41) / 100, "NOOF": radii, "SEQ": radii}

if "hcv" in tables:
    search = {}
    for method, values in to_try.items():
        fitting = []
        for value in values:
            if miss("hcv", method, formulas[method](d_of["hcv"], value)) == 0:
                fitting.append(f"{value:g}")
        search[method] = {
            "settings tried": len(values),
            "those that give HCV's counts": ", ".join(fitting) or "none",
        }
    settings_table = PaperTable.from_frame(
        pd.DataFrame(search), "The settings that give the published counts on HCV"
    )
else:
    settings_table = stored_table("outlier-settings")
settings_table

# %% tags=["hide-input"]
if "hcv" in tables:
    page.table(settings_table, "outlier-settings")

# %% [markdown]
# For KNN we tried each k from 1 to 20, and the second row lists those that give all its counts on
# HCV. For DB it lists the reach, and for NOOF and SEQ the radius.
#
# We call a baseline **recovered exactly** only if it also matches numbers that took no part in the
# search. The results with both data sets support the following.
#
# - **KNN and DB** are recovered exactly. We found them on HCV, and they then held on CSM.
# - **NOOF and SEQ** are recovered exactly. They are their authors' formulas, applied to the classes
#   above. On HCV only the radius 0.18 fits, for both methods, and it then gives their results on
#   CSM too.
# - **IE** is only **nearly recovered**. It gives every digit, but a few forms of its term $OD$ do
#   so equally well, and we chose one with both data sets in view.
# - For **CBLOF and FRGOD** we found no form that gives the published numbers. What later notebooks
#   run under these names is **our approximation**: their authors' methods, on the same distance and
#   radius. In CBLOF, values within the radius count as equal. In FRGOD, two such values are alike
#   to the degree $1 - d_a$. A mismatch of these two with the paper means little.
#
# CSM is not a wholly untouched test. The paper's rule for its true outliers gives three fewer than
# its Table 3 counts, and we used these baselines to find the three, which are the best-rated films.
#
# [The manual](../docs/outlier-factor.md#searches) says what else we searched for. The methods as
# their authors define them return in [notebook 8](08-ranks.ipynb), in a comparison of our own.
#
# ## What does the factor cost? (Algorithms 1 and 2)
#
# Table 4 calls OF slow, and the paper's Section 4 says how slow. For $n$ rows and $m$ columns, it
# puts Algorithm 1, which finds the rows' classes, at $O(n^2 m)$ steps. This **bound** means that
# the work grows no faster than $n^2 m$: twice the rows take at most four times the steps, and twice
# the columns at most twice. It puts Algorithm 2, which finds the factors, at $O(nm^2)$. There,
# twice the rows should take at most twice the steps, and twice the columns four times.
#
# A clock would measure our code rather than the algorithms, so we count how often they need a
# distance. `Definitions` is irvis's plain version of the paper's definitions, as in notebook 1. We
# make it note every distance that it is asked for, at λ = 1. That is the worst case: all rows are
# alike, so no comparison stops early.


# %%
class Counting(Definitions):
    """The paper's definitions on a made-up table, with a list of the distances asked for."""

    def __init__(self, n_rows, n_columns):
        """Make a table of that size, in which all values differ."""
        values = np.arange(n_rows * n_columns).reshape(n_rows, n_columns)
        super().__init__(pd.DataFrame(values).to_dict(), lam=1)
        self.asked = []

    def distance(self, a, o, other):
        """Note the question, and return the distance of rows o and other on column a."""
        self.asked.append((a, o, other))
        return super().distance(a, o, other)


# %%
def distances_needed(n_rows, n_columns):
    """Return how many distances each algorithm asks for, to deal with all rows of a table."""
    first = Counting(n_rows, n_columns)
    second = Counting(n_rows, n_columns)
    for row in range(n_rows):
        first.tolerance_class(first.attributes, row)
        second.factor(row)
    return {
        "Algorithm 1": len(first.asked),
        "Algorithm 2": len(second.asked),
        "Algorithm 2, each distance once": len(set(second.asked)),
    }


shapes = {"4 × 3": (4, 3), "twice the rows": (8, 3), "twice the columns": (4, 6)}
cost = pd.DataFrame({label: distances_needed(*shape) for label, shape in shapes.items()}).T
cost_table = PaperTable.from_frame(cost.rename_axis("table"), "The number of distances computed")
cost_table

# %% tags=["hide-input"]
page.table(cost_table, "outlier-operations")

# %% [markdown]
# On a table of 4 rows and 3 columns, Algorithm 1 compares 4 × 4 pairs of rows on each of 3 columns,
# which makes the 48 distances of the first cell. Algorithm 2 asks for the same distances many times
# over. To be fair to it, the last column counts each only once, as if it had remembered them.
#
# The verdict of `holds` is *consistent* if a statement is true, and *differs* if it is false. We
# first test the bound of Algorithm 1. As a negative control, we try the same bound on the larger
# numbers of Algorithm 2, which should break it.

# %%
growth = cost.drop("4 × 3") / cost.loc["4 × 3"]  # by what factor each doubling raises the count


def verdict_on_bound(column, for_rows, for_columns):
    """Judge whether doubling the rows, or the columns, raises a count by at most these factors."""
    by_rows = growth.loc["twice the rows", column]
    by_columns = growth.loc["twice the columns", column]
    ours = (
        f"twice the rows need {by_rows:.2g} times the distances, and twice the columns "
        f"{by_columns:.2g} times, where the bound allows {for_rows} and {for_columns}"
    )
    return holds(by_rows <= for_rows and by_columns <= for_columns).with_fields(ours=ours)


wrong_bound = verdict_on_bound("Algorithm 2", for_rows=4, for_columns=2)
first_verdict = verdict_on_bound("Algorithm 1", for_rows=4, for_columns=2).controlled(
    f"for Algorithm 2 as written, which repeats distances, {wrong_bound.ours}",
    tells_apart=wrong_bound.verdict == "differs",
)
first_verdict

# %% tags=["hide-input"]
page.judge(
    "Algorithm 1",
    "At worst, Algorithm 1 takes O(n²m) time for n rows and m columns",
    first_verdict,
    "outlier-operations",
    criterion="Twice the rows need at most four times the distances, and twice the columns twice. "
    "The bound is also plain from its three loops",
)

# %% [markdown]
# Now we test Algorithm 2 against its own bound, counting each distance only once.

# %%
second_verdict = verdict_on_bound("Algorithm 2, each distance once", for_rows=2, for_columns=4)
second_verdict

# %% tags=["hide-input"]
page.judge(
    "Algorithm 2",
    "At worst, Algorithm 2 takes O(nm²) time for n rows and m columns",
    second_verdict,
    "outlier-operations",
    criterion="Twice the rows need at most twice the distances, and twice the columns four times, "
    "even if each distance is computed only once",
)

# %% [markdown]
# The paper's bound is right under another way of counting. Algorithm 2 computes $nm^2$
# *accuracies*, each of which says how well some columns describe a class, and the bound holds if
# each counts as one step. But an accuracy rests on the classes of Algorithm 1, which compares all
# pairs of rows. Our compiled code avoids most of those comparisons, as
# [the benchmarks](../docs/benchmarks.md) show.
#
# ## How long do the methods take?
#
# Last, we time all eight methods on one data set, from which `draw` removes cells at random as the
# experiments do. These are the times of our code on this machine, and they judge no claim. Our OF
# is compiled and skips most comparisons, so it need not be the slowest here.

# %%
trial = draw(to_time, papers_table(loaded[to_time]), missing_rate, seed, repeat=0)
options = {"lam": lam, "seed": seed}
conditions = f"{to_time}, missing rate {trial.missing_rate:g}, λ = {lam:g}, seed {seed}"
page.say(f"The table to score has {len(trial.values):,} rows ({conditions}).")

# %% tags=["timed"]
milliseconds = {}
for title, detector in PAPERS_METHODS.items():
    arguments = detector.arguments(**options)  # those of the options that this method takes
    two_runs = [detector.run(trial.values, trial.is_categorical, arguments) for _ in range(2)]
    milliseconds[title] = 1000 * min(run["seconds"] for run in two_runs)
PaperTable.from_frame(
    pd.DataFrame(milliseconds, index=["milliseconds"]),
    f"The time to score all rows, in the faster of two runs ({conditions})",
    digits=1,
)

# %% [markdown]
# ## Where the baselines were published
#
# - CBLOF: He, Xu and Deng, "Discovering cluster-based local outliers", *Pattern Recognition
#   Letters* 24 (2003).
# - DB: Knorr, Ng and Tucakov, "Distance-based outliers: algorithms and applications", *The VLDB
#   Journal* 8 (2000).
# - FRGOD: Yuan, Chen, Li, Sang and Wang, "Outlier detection based on fuzzy rough granules in mixed
#   attribute data", *IEEE Transactions on Cybernetics* 52(8) (online in 2021).
# - IE: Jiang, Sui and Cao, "An information entropy-based approach to outlier detection in rough
#   sets", *Expert Systems with Applications* 37 (2010).
# - KNN: Ramaswamy, Rastogi and Shim, "Efficient algorithms for mining outliers from large data
#   sets", *Proceedings of ACM SIGMOD* (2000).
# - NOOF: Chen, Miao and Zhang, "Neighborhood outlier detection", *Expert Systems with Applications*
#   37 (2010).
# - SEQ: Jiang, Sui and Cao, "Some issues about outlier detection in rough set theory", *Expert
#   Systems with Applications* 36 (2009).
#
# ## Conclusion

# %%
if len(tables) == 2:
    n_counts = sum(table.size for table in our_counts.values())
    page.conclude(
        "**Five of the outlier paper's seven baselines reproduce exactly on two of the twelve data "
        "sets**, in forms that we found by search. KNN, DB, NOOF, SEQ and IE give all "
        f"{n_counts} published counts and {our_aucs.size} AUCs on HCV and CSM. The match is partly "
        "by construction: we used those numbers to choose one term of IE's formula, and to work "
        "out three of the rows that CSM counts as outliers.",
        holds={hcv_verdict.verdict, csm_verdict.verdict, auc_verdict.verdict} == {"exact"},
        finding="2-baselines",
        otherwise="a formula does not give all the published numbers",
    )
else:
    page.conclude(
        "**This run could not check the exact match of five baselines**, which needs both HCV and "
        "CSM. The result of a run that had them is stored in `data/results/outlier-exact.csv`.",
        finding="2-baselines",
    )

# %% [markdown]
# With both data sets at hand, all five give the published digits. We call KNN, DB, NOOF and SEQ
# recovered exactly, since they also match numbers that took no part in the search, and IE only
# nearly. We can only approximate CBLOF and FRGOD. A match to the last digit tells us more than the
# baselines' settings. It is strong evidence that we have the paper's two data sets, its distance
# and its way of counting, and that these baselines did not see the decision column. It is also
# where our λ = 0.18 for OF comes from: the paper states none, so we borrow the baselines' radius.
#
# If the baselines come out exactly on HCV and CSM, we may hope that OF does too. The next notebook
# puts it to the same test.
#
# **Next:** [5. How many outliers are near the top?](05-detection.ipynb)

# %% tags=["hide-input"]
page.finish()
