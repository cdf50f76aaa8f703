# %% [markdown]
# # When do gaps help?
#
# > **This notebook goes beyond the papers.** The experiment is ours, and nothing here is a claim of
# > their authors or a test of one.
#
# A **gap** is a missing value. The first paper's **outlier factor** (OF) scores a row highly if few
# other rows resemble it, and by its definition a gap resembles almost nothing. So every gap raises
# a row's score. The paper removes cells only at random. Such gaps say nothing about a row, and
# [notebook 6](../06-missing-rate.ipynb) showed that they make OF worse.
#
# Real gaps, however, often have causes, and a cause might be just what makes a row an outlier. **Is
# there a kind of gap that helps OF?**
#
# The experiment is a single call of [`irvis.compare`](../../docs/compare.md), so you can copy it
# for a study of your own. It has two main settings. The **missing rate β** is the share of the
# cells that we remove. OF's **tolerance λ** is the largest distance at which two values count as
# alike, as a share of their column's range.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
lam: float = 0.18  # the tolerance λ
missing_rates: list = [0.05, 0.15, 0.3]  # the missing rates β, up to 0.75; 0 is always run too
repeats: int = 1  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import irvis
from irvis import InputError, PaperTable
from irvis.study.outlier.replication import settings_of
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "extensions/when-gaps-help",
    datasets=datasets,
    lam=lam,
    missing_rates=missing_rates,
    repeats=repeats,
    seed=seed,
    quick=quick,
    out=out,
    job=job,
)

# %% [markdown]
# ## Four kinds of gap
#
# Statisticians sort gaps into three kinds, by what the chance of a gap depends on (Rubin, 1976).
# The names are easy to confuse, so here is each with an example, and with the way in which we make
# such gaps. The fourth kind is our own.
#
# - **Missing completely at random** (MCAR). The chance depends on nothing, as when a laboratory
#   drops a test tube. We give every cell the same chance, as the paper does.
# - **Missing at random** (MAR). Despite the name, the chance does depend on something, but only on
#   values that we can see, as when older patients skip a test more often. We pick one column and
#   keep it whole. The higher a row's value there, the more likely its other cells are to go.
# - **Missing not at random** (MNAR). The chance depends on the missing value itself, as when the
#   rich do not state their income. We make a value more likely to go the higher it is in its
#   column. This was the condition "by value" of [the previous notebook](joint-factor.ipynb).
# - **Outliers.** The chance depends on whether the row is an outlier, as when a failing machine
#   also drops its readings. We make an outlier's cells go three times as fast as other cells.
#
# Only the last kind is made from the true answer, so only there must a gap be evidence of an
# outlier. Under MAR and MNAR it may be, if the outliers happen to have high values.

# %%
KINDS = ["MCAR", "MAR", "MNAR", "outliers"]

# %% [markdown]
# ## Four methods to compare OF with
#
# Our **baselines**, the methods that we compare with, range from using nothing but the gaps to
# ignoring them. None of them is tuned.
#
# - The **count of gaps** scores a row by its number of gaps alone. It shows how much the gaps give
#   away by themselves.
# - **OutlierFactor** is not the paper's OF, but this project's variant of it,
#   `irvis.OutlierFactor`. It takes a gap as no evidence either way.
# - **Medians + kNN** is what people usually do. It fills each gap with its column's median, and
#   scores a row by the distance to its 20th nearest neighbour (kNN stands for k nearest
#   neighbours).
# - **Medians + indicators + kNN** does the same, but first adds **indicators**: columns of 0 and 1
#   that mark where the gaps were.
#
# For `irvis.compare`, a method is a function that takes a table and returns a score for each row.


# %%
def count_of_gaps(X):
    """Return the number of missing values in each row."""
    return X.isna().sum(axis=1)


def our_variant(X):
    """Return each row's outlier factor, with a missing value taken as no evidence."""
    return irvis.OutlierFactor().fit(X).outlier_factor_


def knn(X, indicators=False):
    """Return each row's distance to its 20th nearest neighbour, after filling in medians."""
    filled = SimpleImputer(strategy="median", add_indicator=indicators).fit_transform(X)
    scaled = StandardScaler().fit_transform(filled)
    distances, _ = NearestNeighbors(n_neighbors=20).fit(scaled).kneighbors()
    return distances[:, -1]


def knn_with_indicators(X):
    """Return the same distance, with further columns that mark the missing values."""
    return knn(X, indicators=True)


# %% [markdown]
# ## The experiment
#
# Given lists, `irvis.compare` runs every method under every kind of gap at every missing rate. Each
# draw of the cells to remove is a **repeat**.

# %%
rates = sorted({0, *page.parameters["missing_rates"]})
if rates == [0]:
    raise InputError("missing_rates must hold a rate above 0")

baselines = {
    "count of gaps": count_of_gaps,
    "OutlierFactor": our_variant,
    "medians + kNN": knn,
    "medians + indicators + kNN": knn_with_indicators,
}
result = irvis.compare(
    baselines,
    list(page.datasets()),
    beside="OF",
    gaps=KINDS,
    missing_rate=rates,
    lam=lam,
    repeats=page.parameters["repeats"],  # one in a quick run
    seed=int(seed),  # papermill passes NumPy's integers as text
    progress=False,
    errors="raise",  # a method that fails stops the notebook
)

# %% tags=["hide-input"]
page.runs(result.runs)

# %% [markdown]
# We measure a method by its **AUC**, the area under the receiver operating characteristic (ROC)
# curve. That is the chance that a true outlier scores higher than an ordinary row, so 1 is perfect
# and 0.5 is guessing.
#
# In the figure, each panel is a kind of gap and each line is a method. A line that rises from left
# to right belongs to a method that gains from the gaps, and one that falls to a method that suffers
# from them.

# %%
auc_figure = result.figure(4)  # in the style of the paper's Fig. 4: AUC against the missing rate
auc_figure.suptitle(f"The mean AUC over the data sets, by kind of gap ({settings_of(result)})")
auc_figure

# %% tags=["hide-input"]
page.figure(
    auc_figure,
    "outlier-mechanisms",
    "AUC by missing rate: OF rises when outliers lose more cells, and otherwise falls.",
)

# %% [markdown]
# With the default parameters and all twelve data sets, OF falls in the first three panels and rises
# steeply in the last. But there the plain count of gaps rises just as steeply. Medians + kNN falls
# there, as we should expect, since a row that is filled with medians looks ordinary. With a single
# repeat the lines are rough. You can see how rough from the count of gaps under MCAR, which can
# learn nothing from the cells that we remove, and still wanders.
#
# The line with indicators bends, and its scaling would explain that. An indicator is divided by its
# standard deviation, which is small if gaps are rare. So a rare gap counts heavily, which gives the
# dip in the first three panels. In the last panel the gaps are evidence, but each counts for less
# as they become common.
#
# ## Is it more than luck?
#
# We take the middle one of the missing rates above 0, and set OF against each baseline on one data
# set after another. OF's **gain** is its AUC minus the baseline's, so a negative gain means that OF
# is behind. `result.at` picks one kind and rate, and `p_values` gives these columns:
#
# - **from** and **to** are the ends of the 95% confidence interval of the mean gain (Student's),
#   the range of true gains that these data sets leave plausible.
# - **wins** and **losses** count the data sets on which OF is ahead and behind. A tie is neither.
# - **p** is the chance of so uneven a result, in either direction, if neither method were better,
#   by Wilcoxon's signed-rank test. It rewards a steady gain more than a large one, so a smaller
#   mean gain can have the smaller p.
# - **corrected** is that p, raised by Holm's rule to allow for our trying four baselines. We call a
#   difference **significant** if this is at most 0.05.


# %%
def middle_rate(comparison):
    """Return the middle one of a comparison's missing rates above 0, or the higher of two."""
    above_zero = sorted(set(comparison.runs["missing_rate"]) - {0})
    return above_zero[len(above_zero) // 2]


def gains_of(comparison):
    """Return OF's gain over each baseline under each kind of gap, at the middle rate."""
    at_rate = comparison.at(missing_rate=middle_rate(comparison))
    return pd.concat({kind: at_rate.at(gaps=kind).p_values("OF") for kind in KINDS}, names=["gaps"])


gain_table = PaperTable.from_frame(
    gains_of(result),
    f"OF's gain in AUC at β = {100 * middle_rate(result):g}% ({settings_of(result)})",
    digits=4,
)
gain_table

# %% tags=["hide-input"]
page.table(gain_table, "outlier-mechanisms-tests")

# %% [markdown]
# The row that matters most sets OF against the count of gaps when the outliers lose more cells,
# because it says whether OF does any more there than count. We read it aloud.

# %%
key_row = gains_of(result).loc["outliers", "count of gaps"]
page.say(
    f"When outliers lose more cells, OF's AUC minus that of the count of gaps is "
    f"{key_row['mean gain']:+.3f} on average ({settings_of(result)}). OF wins "
    f"{key_row['wins']:.0f} and loses {key_row['losses']:.0f} of the comparisons on single data "
    f"sets. The corrected p is {key_row['corrected']:.3f}, so the difference is "
    f"{'significant' if key_row['corrected'] <= 0.05 else 'not significant'}."
)

# %% [markdown]
# ## Conclusion
#
# With other parameters, our conclusion might not be true. So the code first looks for an objection
# to it, and `page.conclude` states the conclusion only if there is none.

# %%
gains = gains_of(result)
over_filling = gains["mean gain"].xs("medians + kNN", level="against")
over_counting = gains.loc["outliers", "count of gaps"]
if over_filling["outliers"] <= 0:
    objection = "OF does not beat medians + kNN even when outliers lose more cells"
elif over_filling.drop("outliers").max() >= 0:
    objection = "OF keeps up with medians + kNN under another kind of gap too"
elif over_counting["mean gain"] >= over_filling["outliers"] / 2:
    objection = "counting the gaps gives at most half of OF's gain over medians + kNN"
else:
    objection = ""

page.conclude(
    "**In one trial of our own, missing values helped OF when outliers lost more cells than other "
    f"rows.** Its AUC was then {over_filling['outliers']:.2f} above that of filling in medians and "
    "measuring the distance to a row's neighbours. But its gain over simply counting a row's "
    f"missing values was only {over_counting['mean gain']:+.2f} "
    f"(p = {over_counting['corrected']:.2f}), with {100 * middle_rate(result):g}% of the cells "
    f"removed ({settings_of(result)}). When values went missing for other reasons, OF did worse "
    f"than filling them in.{page.scope(result.datasets)}",
    holds=not objection,
    otherwise=objection,
    finding="6-mechanisms",
)

# %% [markdown]
# OF treats a gap as evidence of an outlier. With the default parameters and all twelve data sets,
# that paid when outliers really did lose more cells, though counting the gaps then did nearly as
# well. Under the other three kinds of gap, it was a handicap.
#
# This is too little for advice on when to choose OF. We tried one λ and, by default, one repeat.
# The last kind of gap is our own invention, and we chose its strength: a weaker link would help OF
# less. Our MNAR hides high values, and other causes may act in other ways.
#
# If you know for some of your own rows whether they are outliers, you can check which case is
# yours. See whether the count of gaps alone has an AUC well above 0.5.
#
# **Next:** [Your method against the papers'](your-method.ipynb)

# %% tags=["hide-input"]
page.finish()
