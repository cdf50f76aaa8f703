# %% [markdown]
# # 6. More and more missing values
#
# The outlier paper's **outlier factor** (OF) is a score for finding the unusual rows of a table,
# and it is meant for tables with **missing values**, or **gaps** for short. So it matters how well
# it copes as the gaps multiply. The paper takes the six of [its data sets](02-data-sets.ipynb) that
# have none, removes more and more of their cells at random, and reports that on all six OF then
# finds fewer of the **true outliers**, the rows that it ought to find. **Does it, and why?**

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the paper's six data sets without gaps, or a list of names
lam: float = 0.18  # the tolerance λ, the largest distance at which OF counts two values as alike
missing_rates: list = [0.02, 0.04, 0.06, 0.08, 0.10, 0.12, 0.14, 0.16]  # the shares to remove
repeats: int = 10  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import warnings

import pandas as pd

import irvis
from irvis import PaperTable
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import WORTHWHILE, holds, holds_on, interval, not_run, not_tested
from irvis.study.outlier import ranking
from irvis.study.outlier.replication import runs_with_counts, settings_of
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "06-missing-rate",
    lam=lam,
    missing_rates=missing_rates,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
    out=out,
    job=job,
)

# %% [markdown]
# ## The missing rate (equation 22)
#
# The **missing rate β** is the share of a table's cells that are gaps. For $n$ rows and $m$
# columns,
#
# $$\beta = \frac{\text{number of missing values}}{m\,n}.$$
#
# The paper raises β from 2% to 16%, in steps of 2%. The data set glass, for example, has 85 rows
# and 9 columns for OF to score, so at β = 2% we remove 15 of its 765 cells. We never remove cells
# from the column that says which rows are the true outliers, and OF never sees it. (If you choose a
# data set that has gaps of its own, the removed cells come on top of those.)
#
# Since the cells are chosen at random, we draw them several times, and call each time a **repeat**.
# Within a repeat, each higher rate removes the same cells and some more, so that the rates differ
# by their gaps and not by luck. The paper does not state its **tolerance λ**, the largest distance
# at which two values count as alike. As in [notebook 3](03-outlier-factors.ipynb), we take 0.18.
#
# Beside OF we run two scores of our own on the same tables, which will help to explain the result.
# One is OF after each gap has been filled with its column's median. The other merely counts the
# gaps in a row.


# %%
def filled_first(X):
    """Return each row's OF, after filling each gap with the median of its column."""
    filled = X.fillna(X.median()).fillna(0)  # a column that has lost all its values has no median
    return irvis.outlier_factor(filled, lam)


def number_of_gaps(X):
    """Return the number of missing values in each row."""
    return X.isna().sum(axis=1)


FILLED = "OF, gaps filled first"
GAPS = "number of gaps"
paper = published.sets()  # what the paper says of each data set
complete = list(paper.index[~paper["has_gaps"]])

# %% [markdown]
# `irvis.compare` removes the cells, and runs OF and our two scores at each missing rate.

# %%
names = list(page.datasets(complete))
scope = page.scope(names)  # a sentence for the conclusion, if any of the six is absent
rates = sorted(set(page.parameters["missing_rates"]))
experiment = {
    "lam": lam,
    "repeats": page.parameters["repeats"],  # one in a quick run
    "seed": int(seed),  # papermill passes NumPy's integers as text
    "progress": False,
    "errors": "raise",  # a method that fails stops the notebook
}
with warnings.catch_warnings():
    # Counting random gaps is meant to be no better than guessing, so we need no warning of that.
    warnings.filterwarnings("ignore", ".*no better than guessing")
    our_scores = {FILLED: filled_first, GAPS: number_of_gaps}
    result = irvis.compare(our_scores, names, beside="OF", missing_rate=rates, **experiment)

# %% tags=["hide-input"]
page.runs(runs_with_counts(result, ranking.found))

# %% [markdown]
# ## The outliers found at each missing rate (Fig. 4)
#
# As in [notebook 5](05-detection.ipynb), we sort the rows by their score and count the true
# outliers among the **top k**. The paper draws these counts as a surface for each data set, and
# publishes none of the numbers, so we take the values of k from its Tables 5 to 16.
#
# In each panel, the height is the number of true outliers that OF finds, as a mean over the
# repeats, and the colour only repeats the height. It must rise towards the back, where k is larger
# and more rows are examined. What matters is the other direction: if the paper is right, every
# surface comes nearer to the floor as β grows. A slight slope is hard to see in perspective, so the
# table below the figure gives numbers. The panels have the same letters as in Fig. 2. (A run with a
# single rate has no surface to draw.)


# %%
def outliers_found(comparison, name):
    """Return OF's mean counts on a data set, with a row for each k and a column for each rate."""
    runs = comparison.at(dataset=name, method="OF")
    each_rate = runs.runs["missing_rate"].unique()
    return pd.DataFrame({rate: runs.at(missing_rate=rate).found(name)["OF"] for rate in each_rate})


surfaces = {paper.loc[name, "panel"]: outliers_found(result, name) for name in names}
fig_4 = draw.surfaces(
    surfaces,
    f"Fig. 4. The true outliers that OF finds as cells go missing\n({settings_of(result)})",
)
for ax in fig_4.axes:
    ax.set(xlabel="missing rate β (%)", ylabel="top k rows")
fig_4

# %% tags=["hide-input"]
page.figure(
    fig_4, "outlier-fig4", "For each data set, a surface of the outliers found, by β and top k."
)

# %% [markdown]
# We take two edges of each surface, those at the lowest and at the highest rate, and average each
# over all k.


# %%
def edges(comparison):
    """Return OF's count at the lowest and the highest rate, averaged over k, by data set."""
    ends = sorted({rates[0], rates[-1]})
    at_ends = comparison.at(missing_rate=ends)
    return pd.DataFrame({name: outliers_found(at_ends, name).mean() for name in names}).T


PaperTable.from_frame(
    edges(result).rename(columns=lambda rate: f"β = {100 * rate:g}%"),
    f"The true outliers that OF finds, as a mean over all k ({settings_of(result)})",
    digits=1,
)

# %% [markdown]
# A cell says how many true outliers OF typically has among its top k rows of that data set. The
# paper's claim is that on each of its six data sets, the second number is below the first.
#
# The **verdict** of `holds_on` is *consistent* if that is true on all six, and *differs* if not. It
# should not hang on our choice of λ, so we run the two rates again with λ = 0.1 and λ = 0.3. If
# either gives another verdict, ours becomes *inconclusive*. Without all six data sets or without
# two rates, it is *not run*.


# %%
def finds_fewer(comparison):
    """Judge whether OF finds fewer outliers at the highest rate than at the lowest, everywhere."""
    found = edges(comparison)
    return holds_on(list(found[rates[-1]] < found[rates[0]]))


def can_be_judged():
    """Return whether this run has just the paper's six data sets, and at least two rates."""
    return set(names) == set(complete) and len(rates) > 1


untestable = not_run("the test needs just the paper's six data sets without gaps, and two rates")

# %%
if can_be_judged():
    with_other_lam = {}
    for other_lam in [0.1, 0.3]:
        options = experiment | {"lam": other_lam, "missing_rate": [rates[0], rates[-1]]}
        other_result = irvis.compare({}, names, beside="OF", **options)
        with_other_lam[f"λ = {other_lam:g}"] = finds_fewer(other_result)
    fall_verdict = finds_fewer(result).unless_changed_by(with_other_lam)
else:
    fall_verdict = untestable
fall_verdict

# %% tags=["hide-input"]
page.judge(
    "Fig. 4",
    "On all six complete data sets, OF finds fewer outliers as more cells go missing",
    fall_verdict,
    "outlier-fig4",
    criterion="On each, it finds fewer at the highest rate than at the lowest, on average over "
    "the values of k",
)

# %% [markdown]
# ## The same with one number for each ranking
#
# The counts are the paper's measure here. A plainer picture comes from the **AUC**, the area under
# the receiver operating characteristic curve, which [notebook 7](07-roc.ipynb) will explain. For
# now it is enough that the AUC is the chance that a true outlier scores higher than an ordinary
# row. It is 1 for a perfect detector, and 0.5 for guessing.
#
# Each panel below has a line for OF, and one for OF with the gaps filled first, to which we return
# later. A line that falls means that detection gets worse as β grows. Each panel has its own
# vertical scale, so read the axis before comparing slopes.


# %%
def mean_aucs(comparison):
    """Return the mean AUC, with a row for each data set and rate, and a column for each score."""
    by = ["dataset", "missing_rate"]
    return comparison.runs.pivot_table("auc", index=by, columns="method", sort=False)


aucs = mean_aucs(result)
lines = {paper.loc[name, "panel"]: aucs.loc[name, ["OF", FILLED]] for name in names}
auc_figure = draw.curves(
    lines,
    f"The experiment of Fig. 4, measured by the AUC\n({settings_of(result)})",
    x="missing rate β",
    y="AUC",
    mark=".",
    columns=3,
)
auc_figure

# %% tags=["hide-input"]
page.figure(auc_figure, "outlier-fig4-auc", "OF's AUC by missing rate, with gaps kept and filled.")

# %% [markdown]
# Gaps push OF's AUC towards 0.5, that is, towards guessing. So the line can also *rise*, on a data
# set where OF starts out worse than guessing. With the default parameters that happens on blood
# transfusion, although its counts fell. The two measures can disagree, since the counts see only
# the top rows, and the AUC sees them all.
#
# ## Why does OF find fewer?
#
# The paper explains, in its Section 5.4, that the missing values cover the outliers up.
# [Notebook 1](01-worked-example.ipynb) showed how that could happen. The paper's distance puts a
# gap far from every other value, so in that column the row resembles no row but itself. To OF, that
# is the strongest possible sign of an outlier. Yet our gaps fall at random, and say nothing about
# their rows. Does OF follow them all the same?
#
# We measure the **rank correlation** (Spearman's) between a score and the number of gaps in a row,
# at the highest rate. It is 1 if the two put the rows in the same order, about 0 if they are
# unrelated, and negative if rows with more gaps get lower scores. For comparison we add **KNN**,
# which scores a row by how far away its k-th nearest neighbour is. As
# [notebook 4](04-baselines.ipynb) found, it uses the same distance as OF.


# %%
def correlations_with_gaps(rankings):
    """Return each score's rank correlation with the number of gaps, as a mean for each data set."""
    correlations = {}
    for (name, repeat), runs in rankings.groupby(["dataset", "repeat"]):
        row_scores = pd.DataFrame(dict(runs.set_index("method")["scores"]))  # a column per score
        correlations[name, repeat] = row_scores.corr(method="spearman")[GAPS].drop(GAPS)
    return pd.DataFrame(correlations).T.groupby(level=0).mean().rename_axis("dataset")


def at_highest_rate():
    """Return the part of our result in which the most cells were removed."""
    return result.at(missing_rate=rates[-1])


knn = irvis.compare({}, names, beside="KNN", missing_rate=rates[-1], **experiment)
with_knn = pd.concat([at_highest_rate().rankings, knn.rankings])
gaps_table = PaperTable.from_frame(
    correlations_with_gaps(with_knn)[["OF", "KNN", FILLED]],
    f"The rank correlation with the number of gaps in a row ({settings_of(at_highest_rate())})",
    digits=2,
    missing="undefined",  # if all rows have the same score, or the same number of gaps
)
gaps_table

# %% tags=["hide-input"]
page.table(gaps_table, "outlier-gaps")

# %% [markdown]
# A value of 0.9 in the column OF would mean that, on that data set, sorting the rows by OF is
# almost the same as sorting them by their number of gaps.
#
# We take the paper's explanation to hold if two things are true. First, OF's AUC, averaged over the
# data sets, must fall by at least 0.02 from the lowest rate to the highest. Second, on every data
# set its correlation with the gaps must be above 0.5. We also try a **negative control**, a case in
# which the test ought to fail: OF with the gaps filled first should not rise with them. (It tends
# to fall, because a median is a very ordinary value.)


# %%
def covers_up():
    """Judge whether OF's AUC falls, and its ranking follows the gaps on every data set."""
    follows = correlations_with_gaps(at_highest_rate().rankings)
    if follows.isna().any(axis=None):
        return not_tested("a score is the same for all rows, so it has no correlation")
    follows_everywhere = (follows > 0.5).all()
    auc_by_rate = mean_aucs(result)["OF"].groupby("missing_rate").mean()
    fall = auc_by_rate[rates[0]] - auc_by_rate[rates[-1]]
    evidence = holds(fall >= WORTHWHILE and follows_everywhere["OF"])  # WORTHWHILE is 0.02
    ours = (
        f"the mean AUC changes by {-fall:+.3f}, and OF's correlation with the number of missing "
        f"values is {follows['OF'].mean():.2f} on average and {follows['OF'].min():.2f} at least"
    )
    control = f"with those filled in first, the mean correlation is {follows[FILLED].mean():.2f}"
    return evidence.with_fields(ours=ours).controlled(control, not follows_everywhere[FILLED])


cover_verdict = covers_up() if can_be_judged() else untestable
cover_verdict

# %% tags=["hide-input"]
page.judge(
    "Section 5.4",
    "Detection falls because the missing values cover the outliers up",
    cover_verdict,
    "outlier-gaps",
    criterion="On average the AUC falls, and on each data set OF's ranking follows the missing "
    "values: a correlation over 0.5",
)

# %% [markdown]
# With the default parameters and all six data sets, this bears the paper out. KNN follows the gaps
# too, which points to the distance that the two share (Definition 2.4) as the cause.
#
# ## Would it be better to fill the gaps?
#
# This question is our own, and the paper makes no such comparison. The table has the AUC of all
# three scores at the highest rate. Its last column should be near 0.5, since the number of random
# gaps in a row can only guess.

# %%
PaperTable.from_frame(
    mean_aucs(result).xs(rates[-1], level="missing_rate"),
    f"The mean AUC at the highest rate ({settings_of(at_highest_rate())})",
)

# %% tags=["hide-input"]
page.table(mean_aucs(result), "outlier-fig4-change", caption="The mean AUC at each missing rate")

# %% [markdown]
# Filling helps on a data set if its second number is above its first. We call the difference the
# **gain**. `interval` gives the **95% confidence interval** of the mean gain, the range of true
# means that these few data sets leave plausible. If it includes 0, they do not show that filling
# helps in general.


# %%
def gains_by_filling():
    """Return, for each data set, how much filling the gaps raises OF's AUC at the highest rate."""
    highest = at_highest_rate().auc()
    return highest[FILLED] - highest["OF"]


gains = gains_by_filling()
low, high = interval(gains)
spread = f"The 95% interval runs from {low:+.3f} to {high:+.3f}."
page.say(
    f"Filling changes the mean AUC by {gains.mean():+.3f} ({settings_of(at_highest_rate())}). "
    + (spread if len(gains) > 1 else "A single data set gives no interval.")
)

# %% [markdown]
# ## Conclusion

# %%
mean_correlation = correlations_with_gaps(at_highest_rate().rankings)["OF"].mean()
n_better = (gains_by_filling() > 0).sum()
conditions = settings_of(at_highest_rate())
page.conclude(
    f"**With {100 * rates[-1]:g}% of the cells removed at random, a row's OF mostly reflects how "
    f"many of its values are missing** ({conditions}). Filling them with medians first does better "
    f"on {n_better} out of {len(names)} data sets.{scope}",
    holds=mean_correlation > 0.5,
    finding="6-gaps",
    otherwise=f"OF's mean correlation with the number of missing values in a row is not above 0.5 "
    f"({conditions})",
)

# %% [markdown]
# With the default parameters and all six data sets, we see what the paper reports, and for the
# reason that it gives. OF takes a missing value for a sign of strangeness. When many cells are
# missing at random, the rows that happened to lose the most rise to the top, and push the true
# outliers down. Filling the gaps first helps on most of these data sets, though six are too few to
# show that it helps in general.
#
# Real gaps do not always fall at random. If outliers lose their values more often than other rows,
# the same habit could help, and [an extension](extensions/when-gaps-help.ipynb) tests that.
#
# **Next:** [7. ROC curves and their areas](07-roc.ipynb)

# %% tags=["hide-input"]
page.finish()
