# %% [markdown]
# # 3. The outlier factor on real data
#
# [Notebook 1](01-worked-example.ipynb) showed that our code gives the paper's numbers on a table of
# seven rows. The paper's claims, however, rest on twelve real data sets. Its Fig. 2 shows the
# **outlier factor** (OF) of each of their rows: a score between 0 and 1 that is high if, column by
# column, few other rows resemble that row. **Do we get the same factors on real data?** If we do
# not, every later table could differ too.
#
# We have to supply two settings that the paper does not state.
#
# - The **tolerance λ** is the largest distance at which two values count as alike, as a share of
#   their column's range. We take 0.18. That is the value with which the paper seems to have run the
#   older methods that it compares OF with, as [notebook 4](04-baselines.ipynb) will show. You need
#   nothing else from that notebook here.
# - The **missing rate** is the share of the cells that are removed at random before scoring. We
#   take the rate that [notebook 2](02-data-sets.ipynb) estimated for each data set.
#
# Neither was fitted to OF's published results. Since the cells are removed at random, we do so
# several times, and call each time a **repeat**. To try other values, change them in the next cell
# and choose *Run → Run Selected Cell and All Below*.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
lam: float = 0.18  # the tolerance λ
missing_rate: float or None = None  # the share of cells to remove; None takes our estimates
repeats: int = 10  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd

import irvis
from irvis import PaperTable
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import near, not_run
from irvis.study.outlier import baselines, ranking
from irvis.study.outlier.replication import RECONSTRUCTED, at_each_lam, settings_of
from irvis.study.page import Page
from irvis.study.side_by_side import cell_by_cell, side_by_side

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "03-outlier-factors",
    datasets=datasets,
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    out=out,
    job=job,
)

# %% [markdown]
# ## Scoring every row
#
# `irvis.compare` removes the cells and runs the methods that it is given. Its first argument is for
# methods of your own, and here we want only OF. The method never sees which rows are the true
# outliers.

# %%
names = list(page.datasets())
experiment = {
    "lam": lam,
    "missing_rate": missing_rate,
    "repeats": page.parameters["repeats"],  # one in a quick run
    "seed": int(seed),  # papermill passes NumPy's integers as text
    "progress": False,
    "errors": "raise",  # a method that fails stops the notebook
}
result = irvis.compare({}, names, beside="OF", **experiment)

# %% [markdown]
# A row is flagged as an outlier if its factor reaches a **threshold μ**. The paper places μ so that
# as many rows reach it as the data set has true outliers, and its text gives μ for each data set.
# We place ours in the same way. (So here a factor that equals μ counts, which in the definition of
# notebook 1 it does not.)


# %%
def with_thresholds(comparison):
    """Return a row for each data set and repeat, with its `scores` and its threshold `mu`."""
    runs = comparison.rankings
    pairs = zip(runs["scores"], runs["truth"], strict=True)
    return runs.assign(mu=[ranking.threshold(scores, truth) for scores, truth in pairs])


paper = published.sets()  # what the paper says of each data set, including its μ

# %% tags=["hide-input"]
page.runs(result.runs.assign(mu=with_thresholds(result)["mu"]))

# %% [markdown]
# ## The factor of every row (Fig. 2)
#
# Each panel is a data set, and each mark is one of its rows, in the order of the file. Several
# files are sorted by class, so their true outliers, the triangles, sit together. A good detector
# puts the triangles above the solid line, which is our μ. The dashed line is the published μ, so
# where we agree with the paper the two lines coincide.

# %%
first_repeat = with_thresholds(result).query("repeat == 0").set_index("dataset")
first_repeat["published"] = paper["mu"]
panels = {paper.loc[name, "panel"]: run for name, run in first_repeat.iterrows()}
fig_2 = draw.factors(
    panels, f"Fig. 2. The outlier factor of every row, in the first repeat\n({settings_of(result)})"
)
fig_2

# %% tags=["hide-input"]
page.figure(fig_2, "outlier-fig2", "Each row's factor, with our threshold and the published one.")

# %% [markdown]
# ## Are the thresholds the published ones?
#
# The published μ are the only numbers in the paper's experiments that show how *large* the factor
# is. All the others show only how it orders the rows. In the table, each cell gives the published μ
# first, and then the mean of ours over the repeats.


# %%
def thresholds_of(comparison):
    """Return the threshold μ, with a row for each repeat and a column for each data set."""
    runs = with_thresholds(comparison)
    return runs.pivot_table("mu", index="repeat", columns="dataset", sort=False)


our_thresholds = [row.to_frame("mu") for _, row in thresholds_of(result).iterrows()]
threshold_table = side_by_side(
    paper[["mu"]],
    our_thresholds,
    f"Fig. 2. The threshold μ, published / ours ({settings_of(result)})",
    digits=4,
)
threshold_table

# %% tags=["hide-input"]
page.table(threshold_table, "outlier-fig2-thresholds")
page.cells("Fig. 2", cell_by_cell(paper[["mu"]], our_thresholds))

# %% [markdown]
# Take the first row. The paper flags the rows of the bone-marrow data whose factor reaches 0.1608,
# and the number after the slash is the factor at which we flag equally many.
#
# A miss might mean only that the paper used another λ, since a larger λ tends to lower μ. So we run
# OF again at other values, from 0.02 to 0.5, and ask which comes nearest to each published μ. A row
# of the next table names that λ, and then says how far our μ still is from the published one.

# %%
at_lam = at_each_lam(names, experiment)  # a result for each λ
thresholds_by_lam = pd.concat({value: thresholds_of(each) for value, each in at_lam.items()})
misses = (thresholds_by_lam.groupby(level=0).mean() - paper.loc[names, "mu"]).abs()
nearest_lam = pd.DataFrame({"λ": misses.idxmin(), "miss in μ": misses.min()}).rename_axis("dataset")
nearest_lam_table = PaperTable.from_frame(
    nearest_lam, f"The λ that comes nearest to each published threshold (seed {experiment['seed']})"
)
nearest_lam_table

# %% tags=["hide-input"]
page.table(nearest_lam_table, "outlier-fig2-lambda")

# %% [markdown]
# Now we can judge the paper's claim that the thresholds have the published values. With a λ of its
# own for each data set, almost any threshold could be matched, and the test could not fail. So each
# run of the test gives all data sets the same λ. It uses the ten data sets that notebook 2 could
# reconstruct.
#
# `near` measures the **distance** between the published list and ours, which is the root mean
# square of their differences. The verdict is *consistent* if the mean of our repeats is within 0.05
# of the published list, *differs* if every run at every λ is further away, and *inconclusive*
# otherwise. Since the paper may in fact have used another λ on each data set, `doubted` softens
# *differs* to *inconclusive*. We also try a **negative control**, an answer that is wrong on
# purpose: the same μ for every data set. A useful test should find that answer more than 0.05 away.

# %%
if set(RECONSTRUCTED) <= set(names):
    ours = thresholds_of(result)[RECONSTRUCTED].to_numpy()
    thresholds_verdict = near(
        paper.loc[RECONSTRUCTED, "mu"],
        ours,
        controls=[np.full(len(RECONSTRUCTED), ours.mean())],
        control="with one μ for all data sets",
        unit="μ",
        other_runs=thresholds_by_lam[RECONSTRUCTED].to_numpy(),
    ).doubted("the paper may have used another λ on each data set")
else:
    thresholds_verdict = not_run("the test needs all ten data sets that we could reconstruct")
thresholds_verdict

# %% tags=["hide-input"]
page.judge(
    "Fig. 2",
    "The thresholds μ have the published values",
    thresholds_verdict,
    "outlier-fig2-thresholds",
)

# %% [markdown]
# ## What is the factor made of?
#
# In notebook 1, each term of the factor had two ingredients. One was the size of a row's *granule*,
# the set of rows that resemble it in one column. The other was the *accuracy* with which the other
# columns describe that granule. The accuracies are what makes this a rough-set method, and they
# take nearly all of its time. If we set every accuracy in equation 18 to zero, only the sizes are
# left. Does that simpler score order the rows any differently? (With $m$ columns, notebook 1's mean
# $M$ then has one term of 0 and $m - 1$ terms of a half, so $M = (m - 1)/(2m)$.)
#
# We compare the two orders by their **rank correlation** (Spearman's), which is 1 if they are the
# same and about 0 if they are unrelated.


# %%
def without_accuracies(X):
    """Return each row's factor (equation 21), with every accuracy set to zero."""
    share = baselines.shares(X.to_numpy(), experiment["lam"])  # |granule| / n, by column and row
    n_columns = X.shape[1]
    weight = 1 - np.cbrt(share)
    degree = 1 - share * (n_columns - 1) / (2 * n_columns)
    return np.mean(weight * degree, axis=0)


one_repeat = experiment | {"repeats": 1}
both = irvis.compare({"simpler": without_accuracies}, names, beside="OF", **one_repeat)
scores = both.rankings.pivot(index="dataset", columns="method", values="scores").loc[names]
correlations = pd.Series(
    {
        name: pd.Series(row["OF"]).corr(pd.Series(row["simpler"]), method="spearman")
        for name, row in scores.iterrows()
    }
)
correlation_table = PaperTable.from_frame(
    correlations.rename_axis("dataset").to_frame("rank correlation"),
    f"OF against the same score without its accuracies ({settings_of(both)})",
    digits=4,
)
correlation_table

# %% tags=["hide-input"]
page.table(correlation_table, "outlier-approximations")

# %% [markdown]
# ## Conclusion

# %%
threshold_miss = (thresholds_of(result).mean() - paper.loc[names, "mu"]).abs()
page.conclude(
    f"Our threshold is within 0.01 of the published one on {(threshold_miss < 0.01).sum()} of the "
    f"{len(names)} data sets, and furthest from it on {threshold_miss.idxmax()} "
    f"({settings_of(result)})."
)

# %%
page.conclude(
    f"The rank correlation with the simpler score is at least {correlations.min():.3f} on every "
    f"data set ({settings_of(both)}), so the accuracies hardly change the order of the rows.",
    holds=correlations.min() > 0.99,
    otherwise="on some data set the accuracies do change the order of the rows",
)

# %% [markdown]
# With the default parameters and all twelve data sets, our factors are of about the published size
# on most of them, though not the same. On glass our threshold is more than twice the published one.
# A miss may mean no more than another λ, and [notebook 9](09-audit.ipynb) will ask whether another
# λ also gives the paper's other results. We have also learnt what the factor measures in practice:
# it is very nearly an average of how rare a row is in each column, one column at a time.
#
# Whether that makes a *good* detector depends on what it is compared with.
#
# **Next:** [4. The baselines](04-baselines.ipynb)

# %% tags=["hide-input"]
page.finish()
