# %% [markdown]
# # 7. ROC curves and their areas
#
# [Notebook 5](05-detection.ipynb) counted the true outliers among the k rows that a method scores
# highest. Which method wins can then depend on k. The **ROC curve** (receiver operating
# characteristic) shows all values of k at once, and the **AUC**, the area under that curve, sums it
# up in one number between 0 and 1. We build both step by step below. The paper's conclusion, that
# its **outlier factor** (OF) is the best of eight methods, rests on a table of AUCs. **Do we get
# the published AUCs?**
#
# OF scores a row highly if, column by column, few other rows resemble it. The other seven methods
# are the **baselines** of [notebook 4](04-baselines.ipynb).
#
# - Four are **recovered exactly**, so that they give the published digits wherever we have the
#   paper's data: DB (distance-based), KNN (k nearest neighbours), SEQ (sequence-based) and NOOF
#   (neighbourhood-based outlier factor).
# - IE (information entropy) is **recovered nearly**, since one of its terms was fitted to those
#   digits. It and the four above are *the five recovered baselines*.
# - CBLOF (cluster-based local outlier factor) and FRGOD (outlier detection by fuzzy rough granules)
#   are only **our approximations**.
#
# The paper leaves two settings open. The **tolerance λ** is the largest distance at which OF counts
# two values as alike, as a share of their column's range. We take 0.18, with which the paper seems
# to have run its baselines. The **missing rate** is the share of cells that are removed at random
# before scoring, and we take the estimates of [notebook 2](02-data-sets.ipynb). We draw the cells
# to remove several times, and call each time a **repeat**.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
methods: str or list = "all"  # the paper's eight methods, or a list of some of them, with OF
lam: float = 0.18  # the tolerance λ
other_lams: str or list = "all"  # the values of λ at which to repeat each test; [] skips that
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
from irvis.plots.against_published import aucs, by_method
from irvis.plots.experiments import curves
from irvis.plots.style import panels
from irvis.study import published
from irvis.study.comparison.significance import ranks
from irvis.study.criteria import exact, holds, holds_on, near, not_run, not_tested
from irvis.study.outlier import ranking
from irvis.study.outlier.beside_published import aucs_beside_published
from irvis.study.outlier.methods import RECOVERED_EXACTLY, REPRODUCED
from irvis.study.outlier.replication import (
    DOUBTS,
    LAMS,
    RECONSTRUCTED,
    RECONSTRUCTION,
    at_each_lam,
    aucs_at_each_lam,
    aucs_by_repeat,
    factor_curves,
    has_recovered_baselines,
    run_with_label,
    settings_of,
)
from irvis.study.page import Page
from irvis.study.side_by_side import cell_by_cell

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "07-roc",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
    methods=methods,
    other_lams=other_lams,
    out=out,
    job=job,
)

# %% [markdown]
# ## Running the eight methods
#
# `irvis.compare` removes the cells and runs all eight methods on each data set. Its first argument
# is for methods of your own, and we have none. No method sees which rows are the true outliers. If
# the parameter `methods` leaves out any of the five recovered baselines, the tests that need them
# are not run.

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
result = irvis.compare({}, names, beside=page.parameters.get("methods"), **experiment)  # None: all
has_baselines = has_recovered_baselines(result)  # unless `methods` leaves some of them out

paper = published.sets()  # what the paper says of each data set, such as its number of outliers
published_counts = published.detection_counts()  # the counts of notebook 5, by data set
published_aucs = published.auc()  # a row for each data set, and a column for each method

# %% tags=["hide-input"]
page.runs(result.runs)

# %% [markdown]
# ## The confusion matrix (Table 17)
#
# To turn scores into decisions, we choose a **threshold** and flag every row whose score reaches
# it. A row is either an outlier or an **inlier**, an ordinary row, so there are four outcomes. A
# **confusion matrix** counts them.
#
# | | Predicted outlier (flagged) | Predicted inlier |
# |---|---|---|
# | **Actual outlier** | true positive (TP) | false negative (FN) |
# | **Actual inlier** | false positive (FP) | true negative (TN) |
#
# The paper's Table 17 is only this scheme, so it has no number to check. We fill it in for one run
# of OF, on the original breast cancer data if this run includes them. `ranking.threshold` gives the
# paper's threshold μ, which is placed so that as many rows reach it as there are outliers, and
# `settings_of` names the parameters in the caption.


# %%
def confusion_matrix(scores, truth, threshold):
    """Count the four outcomes, if the rows whose score reaches the threshold are flagged."""
    flagged = scores >= threshold
    outcomes = {
        "predicted outlier": [np.sum(flagged & truth), np.sum(flagged & ~truth)],
        "predicted inlier": [np.sum(~flagged & truth), np.sum(~flagged & ~truth)],
    }
    return pd.DataFrame(outcomes, index=pd.Index(["outlier", "inlier"], name="actual"))


shown = "breast-cancer-original" if "breast-cancer-original" in names else names[0]
of_on_shown = result.at(dataset=shown, method="OF")
run = of_on_shown.rankings.iloc[0]  # the first repeat, with each row's `scores` and `truth`
matrix = confusion_matrix(run.scores, run.truth, ranking.threshold(run.scores, run.truth))
table_17 = PaperTable.from_frame(
    matrix,
    f"Table 17. OF's confusion matrix on {shown}, in the first repeat ({settings_of(of_on_shown)})",
)
table_17

# %% tags=["hide-input"]
page.table(table_17, "outlier-table17")
page.judge(
    "Table 17",
    "A prediction has four possible outcomes",
    not_tested("it is a definition"),
    "outlier-table17",
)

# %% [markdown]
# ## The true and false positive rates (equation 23)
#
# Two shares sum up the matrix. The **true positive rate** (TPR) is the share of the outliers that
# are flagged, which notebook 5 called the coverage. The **false positive rate** (FPR) is the share
# of the inliers that are flagged by mistake. We want the first to be high, and the second low.
#
# $$\mathrm{TPR} = \frac{TP}{TP + FN}, \qquad \mathrm{FPR} = \frac{FP}{FP + TN}$$


# %%
def rates(matrix):
    """Return the false and the true positive rate of a confusion matrix."""
    share_flagged = matrix["predicted outlier"] / matrix.sum(axis="columns")
    return {"FPR": share_flagged["inlier"], "TPR": share_flagged["outlier"]}


point = rates(matrix)
page.say(
    f"In the matrix above, OF flags {matrix.loc['outlier', 'predicted outlier']} of the "
    f"{matrix.loc['outlier'].sum()} outliers, so its TPR is {point['TPR']:.3f}. It also flags "
    f"{matrix.loc['inlier', 'predicted outlier']} of the {matrix.loc['inlier'].sum()} inliers, so "
    f"its FPR is {point['FPR']:.3f} ({settings_of(of_on_shown)})."
)

# %% [markdown]
# ## From the rates to a curve and its area
#
# A lower threshold flags more rows, so both rates rise. The ROC curve plots the TPR against the FPR
# for every threshold, from flagging nothing, at (0, 0), to flagging everything, at (1, 1). Here it
# is for five made-up rows. The two outliers score 0.9 and 0.5, and the three inliers 0.5, 0.2 and
# 0.1.

# %%
example_scores = np.array([0.9, 0.5, 0.5, 0.2, 0.1])
example_truth = np.array([True, True, False, False, False])
example_curve = pd.DataFrame(
    rates(confusion_matrix(example_scores, example_truth, threshold))
    for threshold in [1, 0.9, 0.5, 0.2, 0.1]
)

example_figure, (ax,) = panels(width=4.5, height=2.8)
ax.plot(example_curve["FPR"], example_curve["TPR"], "o-", label="ROC curve")
ax.fill_between(example_curve["FPR"], example_curve["TPR"], alpha=0.15, label="its area, the AUC")
ax.plot([0, 1], [0, 1], ":", color="grey", label="guessing")
ax.set(xlabel="false positive rate", ylabel="true positive rate")
ax.legend(loc="lower right")
example_figure.suptitle("The ROC curve of five made-up rows")
example_figure

# %% [markdown]
# The threshold 0.9 flags one of the two outliers and no inlier, which gives the point (0, 0.5). At
# 0.5 an outlier and an inlier have the same score, which is a **tie**. They are flagged together,
# so the curve goes up and to the right at once, to (1/3, 1).
#
# A perfect method reaches the top left corner, and has an AUC of 1. Guessing follows the diagonal,
# and has an AUC of 0.5. The area also has a meaning of its own: it is **the chance that a random
# outlier scores higher than a random inlier**, with a tie counting as a half. Of the six such pairs
# in the example, the outlier wins five and ties one, so the AUC is 5.5/6, or about 0.92.
#
# We check both ways of computing it. We also check that `ranking.roc` and `ranking.auc`, which the
# package uses, agree with our own functions on the real run above.


# %%
def share_of_pairs_won(scores, truth):
    """Return the share of (outlier, inlier) pairs in which the outlier scores higher."""
    leads = np.subtract.outer(scores[truth], scores[~truth]).round(10)  # without rounding error
    return np.mean(leads > 0) + np.mean(leads == 0) / 2


assert np.isclose(np.trapezoid(example_curve["TPR"], example_curve["FPR"]), 5.5 / 6)
assert np.isclose(share_of_pairs_won(example_scores, example_truth), 5.5 / 6)

false_rates, true_rates = ranking.roc(run.scores, run.truth)
assert np.any(np.isclose(false_rates, point["FPR"]) & np.isclose(true_rates, point["TPR"]))
assert np.isclose(ranking.auc(run.scores, run.truth), share_of_pairs_won(run.scores, run.truth))

# %% [markdown]
# ## The ROC curves of the eight methods (Fig. 5)
#
# This is the figure that the paper describes, drawn from our runs by `curves`. Each panel is a data
# set, with the letter that the paper gives it. Each line is a method's ROC curve, averaged over the
# repeats, with OF as the thick one. The nearer a curve comes to the top left corner, the better the
# method. One that starts above 0 has risen straight up the left edge, since its highest scores are
# all outliers.

# %%
roc_curves = {name: result.roc(name) for name in result.datasets}
roc_settings = settings_of(result)
fig_5 = curves(
    {paper.loc[name, "panel"]: table for name, table in roc_curves.items()},
    f"Fig. 5. ROC curves, in our runs\n({roc_settings})",
    x="false positive rate",
    y="true positive rate",
    sharex=True,
    sharey=True,
)
fig_5

# %% tags=["hide-input"]
page.figure(fig_5, "outlier-fig5", "Our ROC curves, with a panel for each data set.")

# %% [markdown]
# ## Our curves against the published counts
#
# The paper gives no coordinates for its curves, but its tables of counts imply some. If the top k
# rows hold h outliers, then the other k − h are false positives. On glass, for instance, the paper
# has 3 of the 9 outliers in OF's top 5. The other 2 are among the 76 inliers, so OF's published
# curve passes through the point (2/76, 3/9).
#
# `by_method` draws the next figure, which is not in the paper. **A row is a data set, and a column
# is a method.** Each small grey panel has one of our curves as a line, and those published points
# as black dots. Where we reproduce the paper, the line runs through the dots. The dots stop where
# the paper's table does.


# %%
def implied_points(name, found):
    """Return the TPRs that a method's published counts imply, indexed by their FPRs."""
    n_outliers = paper.loc[name, "outliers"]
    n_inliers = paper.loc[name, "objects"] - n_outliers
    false_positives = found.index - found
    return pd.Series(found.to_numpy() / n_outliers, index=false_positives / n_inliers)


published_points = {}
for name, table in published_counts.items():
    published_points[name] = {method: implied_points(name, table[method]) for method in table}

fig_5_published = by_method(
    roc_curves,
    published_points,
    f"Our ROC curves against the points that the published counts imply\n({roc_settings})",
    x="false positive rate",
    y="true positive rate",
)
fig_5_published

# %% tags=["hide-input"]
page.figure(
    fig_5_published,
    "outlier-fig5-published",
    "Our ROC curves as lines, and the points that the published counts imply as dots.",
)

# %% [markdown]
# Read down a column to follow one method. With the default parameters and all data sets, the five
# recovered baselines mostly run through their dots, while OF's dots mostly lie above its curve.
#
# ## The areas and their ranks (Table 18)
#
# How close we can come depends on the data set, and notebook 2 found three kinds.
#
# - Two are **reconstructed exactly**: HCV (blood tests for the hepatitis C virus) and CSM
#   (conventional and social media figures on films). We remove no cell from them, so nothing is
#   random, and a correct method must give the published digits. (Three of CSM's outliers we had to
#   identify from the baselines' published counts.)
# - Eight are **reconstructed nearly**, since we cannot know which cells the paper removed.
# - Two are **not reconstructed**: computer hardware and red wine.
#
# The first two kinds together are *the ten reconstructed data sets*.
#
# `aucs_beside_published` sets the table as the paper does, and puts a line of ours under every
# published line. A cell is an AUC, and ours is the mean over the repeats. In brackets is its
# **rank** among the eight methods of that line, from 1 for the highest AUC, which is bold, to 8 for
# the lowest. On HCV and CSM, a tick (✓) marks each AUC of ours that has the published digits.

# %%
table_18 = aucs_beside_published(result)
table_18

# %% tags=["hide-input"]
page.table(table_18, "outlier-table18")
page.cells("Table 18", cell_by_cell(published_aucs, aucs_by_repeat(result)))

# %% [markdown]
# Take the first cell. On bone marrow, the paper's OF scores a random outlier above a random
# inlier with a chance of 0.7980, which is the best of the eight. The cell below it gives our AUC
# for OF, and its rank among our eight.
#
# The last two lines give each method's **average rank** over the data sets, where lower is better.
# OF's published 1.8333 is the paper's main result. Here we only show the ranks. Whether they follow
# from the published AUCs, and whether their differences are more than chance, is tested later, in
# [notebook 8](08-ranks.ipynb).
#
# ## All the AUCs in one picture
#
# `aucs` draws the same numbers. Each panel is a method, and each mark is a data set, with our AUC
# across and the published one upwards. A mark on the diagonal is a value that we reproduce, and
# above the diagonal the published AUC is the higher one. Look first at HCV and CSM, if this run has
# them. They appear as green stars where we get the published digits, and where we do not, as orange
# diamonds with a line to the diagonal.

# %%
auc_figure = aucs(
    published_aucs[result.methods],
    result.auc(),
    RECONSTRUCTION,
    approximated=["CBLOF", "FRGOD"],
    settings=settings_of(result),
)
auc_figure

# %% tags=["hide-input"]
page.figure(
    auc_figure,
    "outlier-auc",
    "Published AUCs against ours. Five baselines lie on the diagonal; OF lies above it.",
)

# %% [markdown]
# With the default parameters, OF's marks lie on or above the diagonal, while those of the recovered
# baselines scatter around it. FRGOD's lie above it much as OF's do, which may point to an input
# that the two shared in the paper. Our FRGOD is only an approximation, so that is no more than a
# hint.
#
# ## Do the published AUCs fit the published counts?
#
# Perhaps Table 18 was simply copied wrongly. We can check that without any run of ours, because the
# counts of notebook 5 limit the AUC. Suppose that five rows hold two outliers (O) and three inliers
# (I), and that the top 2 hold one outlier. The best such order is O I O I I, in which the outliers
# win 5 of the 6 pairs. The worst is I O I I O, in which they win 2. `ranking.auc_bounds` finds
# these two **bounds** for any list of counts. We try it on that example, and on our real run.

# %%
assert np.allclose(ranking.auc_bounds(pd.Series({2: 1}), rows=5, outliers=2), [2 / 6, 5 / 6])

top_k = published_counts[shown].index
run_counts = pd.Series(ranking.found(run.scores, run.truth, top_k), index=top_k)
lowest, highest = ranking.auc_bounds(run_counts, len(run.truth), run.truth.sum())
assert lowest <= ranking.auc(run.scores, run.truth) <= highest

# %% [markdown]
# Now we compute the bounds for all 96 published AUCs, and list any AUC that lies outside them.

# %%
bounds_by_cell = {}
for name, table in published_counts.items():
    for method in table:
        bounds_by_cell[name, method] = ranking.auc_bounds(
            table[method], paper.loc[name, "objects"], paper.loc[name, "outliers"]
        )
bounds = pd.DataFrame(bounds_by_cell, index=["lowest", "highest"]).T
bounds["published"] = published_aucs.stack()

rounding = 0.00005  # the paper gives four decimals
is_within = bounds["published"].between(bounds["lowest"] - rounding, bounds["highest"] + rounding)
outside = bounds[~is_within].rename_axis(["dataset", "method"])
bounds_table = PaperTable.from_frame(
    outside, "Published AUCs outside the bounds that their published counts allow", digits=4
)
bounds_table

# %% tags=["hide-input"]
page.table(
    outside.rename(columns={"published": "printed"}), "outlier-bounds", caption=bounds_table.caption
)

# %% [markdown]
# Only one is listed: DB's published AUC on glass, 0.8099, is above the highest that its counts
# allow. All of OF's AUCs lie within their bounds, so this check finds no slip in them.
#
# Even that one cell need not be a mistake. The bounds assume that no rows tie, but DB's scores are
# whole numbers, which often do. A count breaks a tie by the order of the file, while the AUC counts
# it as a half. Here is a made-up ranking of the 85 rows of glass, with one large tie. It has DB's
# published counts, and an AUC at least as high as the published one.

# %%
place = np.arange(1, 86)
is_outlier = np.isin(place, [1, 2, 6, 11, 12, 50, 51, 52, 53])
tied_scores = np.where((place >= 18) & (place <= 53), -18.0, -place)  # places 18 to 53 tie

db_counts = published_counts["glass"]["DB"]
assert all(ranking.found_in_row_order(tied_scores, is_outlier, db_counts.index) == db_counts)
assert ranking.auc(tied_scores, is_outlier) >= published_aucs.loc["glass", "DB"]

# %% [markdown]
# ## Are the AUCs the published ones?
#
# A miss might mean only that the paper used another λ. So `at_each_lam` runs OF again at other
# values, and `aucs_at_each_lam` puts those AUCs into each repeat's table. The values run from 0.02
# to 0.5, unless you list your own in the parameter `other_lams`. An empty list is faster, but then
# a result can count against the paper although another λ would have left the matter open.
#
# `run_with_label` makes a **negative control**, an experiment that is wrong on purpose. In it the
# methods get the **label**, the column from which the true outliers are read, as if it were
# ordinary data. A useful test should find that its AUCs are not the published ones.

# %%
our_aucs = aucs_by_repeat(result)  # a table of AUCs for each repeat
lams = page.parameters.get("other_lams", LAMS) or [experiment["lam"]]  # by default, all of LAMS
at_lam = at_each_lam(names, experiment, lams)  # a result of OF alone for each λ
aucs_at_lam = aucs_at_each_lam(result, at_lam)  # for each λ, a table of AUCs for each repeat
aucs_with_label = run_with_label(result, experiment).auc()  # one table, of one repeat

has_all_data = len(names) == len(paper)
lacks_data = not_run("the test is made only in a run with all twelve data sets")
can_compare = has_all_data and has_baselines
cannot_compare = (
    not_run("the test needs the five recovered baselines") if has_all_data else lacks_data
)

# %% [markdown]
# ### OF on HCV and CSM
#
# Notebook 4 has shown that the recovered baselines have the published AUCs on these two data sets.
# Does OF? `exact` gives the verdict *exact* if we get the published digits, and *differs* if we do
# not. The verdict would be *inconclusive* if another λ changed it.

# %%
exact_sets = RECONSTRUCTION.index[RECONSTRUCTION == "exact"]


def same_aucs(table):
    """Judge whether OF has the published AUCs on HCV and CSM, in a table of our AUCs."""
    pairs = {name: (published_aucs.loc[name, "OF"], table["OF"].get(name)) for name in exact_sets}
    return exact(pairs)


exact_choices = {f"λ = {value:g}": same_aucs(tables[0]) for value, tables in aucs_at_lam.items()}
at_any_lam = same_aucs(result.auc()).unless_changed_by(exact_choices)
exact_verdict = at_any_lam.checked_on(names, exact_sets)  # this says so if a data set is absent
exact_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 18",
    "On HCV and CSM, OF has the published AUCs",
    exact_verdict,
    "outlier-table18",
)

# %% [markdown]
# ### OF where cells were removed at random
#
# Of the eight nearly reconstructed data sets we leave out three that are **in doubt**, as notebook
# 5 explained: on glass and climate the baselines miss too, and on bone marrow we had to guess the
# rows. On the other five, `near` measures the **distance** between the published AUCs and ours,
# which is the root mean square of their differences. The verdict is *consistent* if the mean of our
# repeats is within 0.05, *differs* if no single run is, and *inconclusive* otherwise.
#
# The paper may have used another λ on each data set. To allow for that, we also give each data set
# the λ that comes nearest to its published AUC. Such a run can be our nearest one, but does not
# enter our mean.

# %%
random_sets = [
    name for name in paper.index if RECONSTRUCTION[name] == "near" and name not in DOUBTS
]


def at_nearest_lam(name, repeat):
    """Return OF's AUC on a data set in one repeat, at the λ that comes nearest to the paper."""
    tried = np.array([tables[repeat].loc[name, "OF"] for tables in aucs_at_lam.values()])
    misses = np.abs(tried - published_aucs.loc[name, "OF"])
    return tried[misses.argmin()]


# %%
if has_all_data:
    nearest_runs = []
    for repeat in range(len(our_aucs)):
        nearest_runs.append([at_nearest_lam(name, repeat) for name in random_sets])
    factor_verdict = near(
        published_aucs.loc[random_sets, "OF"],
        [table.loc[random_sets, "OF"] for table in our_aucs],
        controls=[aucs_with_label.loc[random_sets, "OF"]],
        control="with the label",
        unit="AUC",
        other_runs=nearest_runs,
    )
else:
    factor_verdict = lacks_data
factor_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 18",
    "On the data sets with random missing values, OF has the published AUCs",
    factor_verdict,
    "outlier-table18",
    criterion="a distance in AUC of at most 0.05, on the data sets that we trust to be the paper's",
)

# %% [markdown]
# The control is rejected if its distance is above 0.05. With the default parameters it happens to
# equal that of our mean, although the label changes the single AUCs a good deal: with the label our
# AUCs are mostly too high, and without it they are too low by about as much.
#
# ### The baselines where cells were removed at random
#
# The four exactly recovered baselines take the same test, and the worst of them decides. This is
# not an independent check, because we chose the five data sets partly by these same methods.

# %%
if can_compare:
    baselines_verdict = near(
        published_aucs.loc[random_sets, RECOVERED_EXACTLY],
        [table.loc[random_sets, RECOVERED_EXACTLY] for table in our_aucs],
        controls=[aucs_with_label.loc[random_sets, RECOVERED_EXACTLY]],
        control="with the label",
        unit="AUC",
    )
else:
    baselines_verdict = cannot_compare
baselines_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 18",
    "On the data sets with random missing values, DB, KNN, SEQ and NOOF have the published AUCs",
    baselines_verdict,
    "outlier-table18",
    criterion="a distance in AUC of at most 0.05, on the data sets that we trust to be the paper's "
    "(which we judged partly by these same four methods)",
)

# %% [markdown]
# ## Is OF's curve the highest?
#
# The paper says that OF's curves lie higher, and further to the left, than the others. It gives no
# measure, so we choose a mild one: on more than half of the ten reconstructed data sets, OF's curve
# must be the highest, or tie with it, along more than half of its length. As in notebook 5, we
# compare OF only with the five recovered baselines. A fair test must pass on the paper's own
# numbers, so we first assert that it does on the published counts.

# %%
SIX_METHODS = ["OF", *REPRODUCED]  # OF and the five recovered baselines


def mostly_highest(table):
    """Return whether OF is highest or tied in more than half of a table's rows."""
    is_highest = table["OF"] >= table[SIX_METHODS].max(axis="columns")
    return is_highest.mean() > 0.5


def lies_higher(tables):
    """Judge whether OF is mostly highest on most reconstructed data sets, given their tables."""
    return holds_on([mostly_highest(tables[name]) for name in RECONSTRUCTED], most=True)


assert lies_higher(published_counts).verdict == "consistent"

# %% [markdown]
# The verdict is *consistent* if the statement is true of our curves, and *differs* if it is false,
# unless another λ changes the answer. `factor_curves` gives OF's curves at one λ.

# %%
if can_compare:
    curve_choices = {}
    for value, of_alone in at_lam.items():
        of_curves = factor_curves(of_alone)
        curves_at_value = {name: roc_curves[name].assign(OF=of_curves[name]) for name in names}
        curve_choices[f"λ = {value:g}"] = lies_higher(curves_at_value)
    curve_verdict = lies_higher(roc_curves).unless_changed_by(curve_choices)
else:
    curve_verdict = cannot_compare
curve_verdict

# %% tags=["hide-input"]
page.judge(
    "Fig. 5",
    "OF's ROC curve lies higher, and further left, than those of the other methods",
    curve_verdict,
    "outlier-fig5",
    criterion="on most data sets, its mean curve is the highest at most false positive rates",
)

# %% [markdown]
# ## Is OF the most stable?
#
# In its Section 7, the paper calls OF relatively stable from one data set to the next. We measure
# that by a method's **worst shortfall**: the most by which its AUC falls below the best AUC on a
# data set. If a method is 0.02 behind the best on one data set and 0.10 behind on another, its
# worst shortfall is 0.10, and that is the most that you could lose by choosing it. We ask whether
# OF's is the smallest of the six, on the reconstructed data sets.
#
# `holds` gives the verdict *consistent* if a statement is true in at least 80% of the repeats,
# *differs* if it is true in at most 20%, and *inconclusive* in between. The verdict is also
# *inconclusive* if another λ would change it, or another measure. As that other measure we try the
# standard deviation of a method's AUCs, although some data sets are simply hard for every method.


# %%
def worst_shortfall(table):
    """Return the most by which each method falls below the best AUC of a data set."""
    best = table.max(axis="columns")
    return table.rsub(best, axis="index").max()  # `rsub` subtracts the table from `best`


def most_stable(tables, measure):
    """Judge whether, in each table of AUCs, OF has the lowest `measure` of the six methods."""
    winners = [measure(table.loc[RECONSTRUCTED, SIX_METHODS]).idxmin() for table in tables]
    return holds([winner == "OF" for winner in winners])


assert most_stable([published_aucs], worst_shortfall).verdict == "consistent"

# %%
if can_compare:
    stability_choices = {
        f"λ = {value:g}": most_stable(tables, worst_shortfall)
        for value, tables in aucs_at_lam.items()
    }
    by_deviation = most_stable(our_aucs, pd.DataFrame.std)
    stability_choices["the standard deviation as the measure"] = by_deviation
    stability_verdict = most_stable(our_aucs, worst_shortfall).unless_changed_by(stability_choices)
else:
    stability_verdict = cannot_compare
stability_verdict

# %% tags=["hide-input"]
page.judge(
    "Section 7",
    "OF stays relatively stable from one data set to the next, while the others fluctuate",
    stability_verdict,
    "outlier-table18",
    criterion="of OF and the five recovered baselines, OF has the smallest worst shortfall",
)

# %% [markdown]
# ## What the paper says of three baselines
#
# The paper's Table 4, which notebook 4 showed, credits SEQ with a high performance, and calls DB
# and IE unstable. We can test those remarks among the five recovered baselines, again on the
# reconstructed data sets. We say that SEQ performs well if its average rank among the five is no
# worse than the middle one.


# %%
def seq_performs_well(table):
    """Return whether SEQ's average rank is no worse than the middle one of the five baselines."""
    average_ranks = ranks(table.loc[RECONSTRUCTED, REPRODUCED]).mean()
    return average_ranks["SEQ"] <= average_ranks.median()


if can_compare:
    seq_verdict = holds([seq_performs_well(table) for table in our_aucs])
else:
    seq_verdict = cannot_compare
seq_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 4",
    "SEQ has a high performance",
    seq_verdict,
    "outlier-table18",
    criterion="by average rank it is no worse than the middle one of the five recovered baselines",
)

# %% [markdown]
# We say that DB and IE are unstable if neither has a smaller worst shortfall than the middle one.


# %%
def db_and_ie_are_unstable(table):
    """Return whether neither DB nor IE has a worst shortfall below the middle one of the five."""
    shortfalls = worst_shortfall(table.loc[RECONSTRUCTED, REPRODUCED])
    return shortfalls[["DB", "IE"]].min() >= shortfalls.median()


if can_compare:
    unstable_verdict = holds([db_and_ie_are_unstable(table) for table in our_aucs])
else:
    unstable_verdict = cannot_compare
unstable_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 4",
    "The performance of DB and of IE is unstable",
    unstable_verdict,
    "outlier-table18",
    criterion="by worst shortfall neither is better than the middle one of the five recovered "
    "baselines",
)

# %% [markdown]
# ## Conclusion
#
# To sum up, we take each method's **excess**: its published AUC minus ours, averaged over the
# reconstructed data sets. We conclude that OF stands apart only if its excess is more than twice as
# large as that of any exactly recovered baseline, in either direction.

# %%
mean_aucs = result.auc()
excess = (published_aucs - mean_aucs).loc[RECONSTRUCTED].dropna(subset="OF")
baselines_excess = excess[RECOVERED_EXACTLY].mean().abs().max()
our_lam = result.runs["lam"].iloc[0]
exact_cases = "".join(
    f" On {name.upper()} it is {published_aucs.loc[name, 'OF']:.3f}, and we get "
    f"{mean_aucs.loc[name, 'OF']:.3f}."
    for name in exact_sets.intersection(mean_aucs.index)
)
if excess.empty:
    reason = "it has none of the reconstructed data sets"
elif not has_baselines:
    reason = "it does not have the five recovered baselines"
else:
    reason = f"at λ = {our_lam:g} OF's excess is not more than twice that of the baselines"
    page.say(
        f"OF's excess is {excess['OF'].mean():+.3f}, and that of an exactly recovered baseline at "
        f"most {baselines_excess:.3f} in either direction ({settings_of(result)})."
    )
page.conclude(
    "**OF's published results do not follow from its definition.** "
    f"Over {len(excess)} of the data sets (those that we could reconstruct), its published AUC is "
    f"on average {excess['OF'].mean():.2f} above what its definition gives at λ = {our_lam:g}."
    f"{exact_cases}{page.scope(mean_aucs.index)}",
    holds=has_baselines and excess["OF"].mean() > 2 * baselines_excess,
    finding="3-factor",
    otherwise=reason,
)

# %% [markdown]
# With the default parameters and all data sets, the AUCs tell the same story as the counts of
# notebook 5. The recovered baselines have the published AUCs exactly where nothing is random, and
# come close on most other data sets. OF's published AUCs fit its published counts, but they are
# mostly higher than those that we get from its definition, and no λ that we tried gives the
# published digits on HCV and CSM.
#
# That does not tell us why they are higher, which [notebook 9](09-audit.ipynb) will ask. Nor does
# it show that OF is a poor detector. Whether it still beats the baselines in our runs is the next
# question.
#
# **Next:** [8. Are the differences real?](08-ranks.ipynb)

# %% tags=["hide-input"]
page.finish()
