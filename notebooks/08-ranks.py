# %% [markdown]
# # 8. Are the differences real?
#
# The outlier paper compares its **outlier factor** (OF), a score of how unusual each row of a table
# is, with seven older methods, the **baselines**. It runs all eight on twelve data sets, and OF
# does best on the whole. But among eight methods one must come first, even if all are equally good.
# **Is OF's lead more than luck?**
#
# We first redo the paper's two statistical tests from its own numbers. Then we run the methods
# ourselves, and measure OF's lead. The measure throughout is the **AUC** of
# [notebook 7](07-roc.ipynb), the area under the receiver operating characteristic curve. It is the
# chance that a true outlier, a row known to be unusual, scores above an ordinary row. So 1 is
# perfect, and 0.5 is guessing.
#
# Our own runs need two settings that the paper does not state. The **tolerance λ** (lambda) is the
# largest distance at which OF counts two values as alike, as a share of their column's range. The
# **missing rate** is the share of the cells that are removed at random before scoring. We remove
# cells several times, and call each time a **repeat**.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
lam: float = 0.18  # the tolerance λ, wherever we do not vary it
# fmt: off
lams: list = [
    0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5
]  # the values of λ to try
# fmt: on
missing_rate: float or None = None  # the share of cells to remove; None takes our estimates
repeats: int = 10  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat and skips the tuning, only as a check
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd
from IPython.display import display
from scipy import stats

import irvis
from irvis import PaperTable
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.comparison.significance import friedman, ranks
from irvis.study.criteria import exact, gain, holds, interval, not_run
from irvis.study.outlier.methods import BASELINE_NAMES, ORIGINALS, REPRODUCED
from irvis.study.outlier.replication import (
    RECONSTRUCTED,
    at_each_lam,
    aucs_by_repeat,
    replace_factor_column,
    settings_of,
)
from irvis.study.page import Page
from irvis.study.side_by_side import side_by_side

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "08-ranks",
    lam=lam,
    lams=lams,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
    out=out,
    job=job,
)

# %% [markdown]
# ## Ranking the methods (Table 18)
#
# Some data sets are easy for every method and others are hard, so the paper's tests do not use the
# AUCs themselves. They use each method's **rank** on each data set: 1 for the highest AUC there,
# 2 for the next, and so on down to 8. Methods that tie share the mean of their places. A method's
# **mean rank** is the average of its twelve ranks, and a lower one is better.
#
# The baselines were the subject of [notebook 4](04-baselines.ipynb). Their names stand for:
#
# | Name | Method | Our version |
# |---|---|---|
# | DB | distance-based | recovered exactly |
# | KNN | k nearest neighbours | recovered exactly |
# | SEQ | sequence-based | recovered exactly |
# | NOOF | neighbourhood-based object outlier factor | recovered exactly |
# | IE | information entropy | nearly recovered |
# | CBLOF | cluster-based local outlier factor | our approximation |
# | FRGOD | outlier detection with fuzzy rough granules | our approximation |
#
# **Recovered** means that our code gives the baseline's published results on the two data sets
# where nothing is random. For IE it does so only with a term that we fitted to those results.
#
# Table 18 gives both the AUCs and the ranks. We rank its AUCs with `ranks`, and compare.

# %%
published_auc = published.auc()  # a row for each data set, and a column for each method
table_18 = published.numbers("auc")
published_ranks = table_18.pivot_table("rank", "dataset", "method").reindex_like(published_auc)
recomputed_ranks = ranks(published_auc)
rank_table = side_by_side(
    published_ranks,
    [recomputed_ranks],
    "Table 18. The published ranks, with a tick where the published AUCs give us the same",
    fixed=True,
)
rank_table

# %% tags=["hide-input"]
page.table(rank_table, "outlier-published-ranks")

# %% [markdown]
# The first cell says that OF has the highest published AUC on the bone-marrow data, and so rank 1.
# A rank that we did not confirm would be followed by a slash and our own.
#
# ## Friedman's test: do the methods differ at all?
#
# Suppose that all $k = 8$ methods were equally good. Then their order on each of the $N = 12$ data
# sets would be a matter of chance, and every mean rank $r_i$ would lie near 4.5. **Friedman's
# statistic** measures how far the mean ranks are spread out. It is computed in two steps, and the
# paper reports the second number, $F$:
#
# $$
# \chi^2 = \frac{12N}{k(k+1)} \left( \sum_i r_i^2 - \frac{k(k+1)^2}{4} \right) \qquad
# F = \frac{(N-1)\chi^2}{N(k-1) - \chi^2}
# $$
#
# $F$ is 0 if all mean ranks are equal, but chance alone makes it somewhat larger. So we need a
# limit. The **significance level α** (alpha) is the risk that we accept of declaring a difference
# where there is none, and the paper takes α = 0.1. The **critical value** is the number that $F$
# would exceed only with probability α if the methods were equally good. It is looked up in a
# standard distribution, the F distribution. An $F$ above it is called **significant**.

# %%
alpha = 0.1
N, k = published_auc.shape
mean_ranks = recomputed_ranks.mean()

chi_squared = 12 * N / (k * (k + 1)) * ((mean_ranks**2).sum() - k * (k + 1) ** 2 / 4)
F = (N - 1) * chi_squared / (N * (k - 1) - chi_squared)
critical_value = stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1))
page.say(f"From the published AUCs, F = {F:.3f}, and the critical value is {critical_value:.3f}.")

# %% [markdown]
# The same question can be answered by a **p-value**: the probability that chance alone gives an $F$
# at least as large as ours. A result is significant if its p-value is at most α.
#
# The F distribution is only an approximation, and a poor one on few data sets. So irvis finds the
# p-value by a **permutation test**. It shuffles the ranks within each data set, as if the methods
# were equally good, and does so 9,999 times. The p-value is the share of all 10,000 tables, the
# real one included, whose $F$ is at least the real one's. It cannot be below 0.0001.
#
# The package's `friedman` does all of this. We check that it agrees with our formulas.

# %%
published_test = friedman(published_auc, alpha)
assert np.isclose(published_test.f, F)
assert np.isclose(published_test.critical_f, critical_value)
assert published_test.p < alpha
page.say(f"The permutation test on the published AUCs gives {published_test.p_in_words}.")

# %% [markdown]
# So chance alone would hardly give the published ranks: some methods do differ. That does not yet
# say which ones, or that OF is the best of them.
#
# ## Nemenyi's test: which methods differ?
#
# If Friedman's test is significant, **Nemenyi's test** compares the methods in pairs. Two methods
# differ significantly if their mean ranks are at least the **critical difference** (CD) apart:
#
# $$
# CD = q_\alpha \sqrt{\frac{k(k+1)}{6N}}
# $$
#
# The square root is the typical distance that chance puts between two mean ranks. The factor
# $q_\alpha$ allows for our looking at all 28 pairs. It is set so that, among equally good methods,
# even the best and the worst would lie that far apart only with probability α. SciPy has it in the
# distribution of the *studentized range*, which describes how far the largest of $k$ random means
# lies from the smallest.

# %%
q_alpha = stats.studentized_range.ppf(1 - alpha, k, np.inf) / np.sqrt(2)
typical_distance = np.sqrt(k * (k + 1) / (6 * N))
critical_difference = q_alpha * typical_distance

lag = mean_ranks - mean_ranks["OF"]  # how far each method is behind OF
behind = list(lag.index[lag >= critical_difference])

assert np.isclose(published_test.critical_difference, critical_difference)
assert published_test.behind("OF") == behind
page.say(
    f"The critical difference is {critical_difference:.3f}, and {len(behind)} methods are at least "
    f"that far behind OF: {', '.join(behind)}."
)

# %% [markdown]
# ## The published statistics beside ours
#
# Here is every number that the paper gives for these tests, beside what we have just computed from
# its AUCs. For the critical difference, its text gives the formula but no value, so there is
# nothing to compare. Its Fig. 6 may show one, but we had only the text and not the pictures.

# %%
published_mean_ranks = pd.Series(
    ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"],
    index=["OF", "CBLOF", "DB", "KNN", "SEQ", "NOOF", "IE", "FRGOD"],
)
# Each entry is a pair: the published value, as text so that it keeps its digits, and then ours.
mean_rank_pairs = {
    f"mean rank of {method}": (value, mean_ranks[method])
    for method, value in published_mean_ranks.items()
}
friedman_pairs = {"Friedman's F": ("7.614", F), "critical value of F": ("1.796", critical_value)}
behind_pair = {"the number of methods significantly behind OF": ("6", len(behind))}
difference_pair = {"critical difference": ("not stated", critical_difference)}

all_pairs = mean_rank_pairs | friedman_pairs | difference_pair | behind_pair
statistics = pd.DataFrame(all_pairs, index=["published", "ours"], dtype=object).T
statistics_table = PaperTable.from_frame(
    statistics.rename_axis("statistic"),
    f"The paper's statistics, and ours from its published AUCs (α = {alpha})",
    digits=4,
)
statistics_table

# %% tags=["hide-input"]
page.table(statistics_table, "outlier-fig6-statistics")

# %% [markdown]
# The first row says that the paper gives OF a mean rank of 1.8333, and that its AUCs give us the
# same. Nothing here is random, so we judge with `exact`. Its verdict is *exact* if all our values
# round to the published digits, and *differs* otherwise.
#
# The paper's first claim is that the methods have its 96 ranks and its eight mean ranks.

# %%
rank_pairs = {
    cell: (f"{rank:g}", recomputed_ranks.loc[cell])
    for cell, rank in published_ranks.stack().items()
}
ranks_verdict = exact(rank_pairs | mean_rank_pairs)
assert ranks_verdict.verdict == "exact"
ranks_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 18",
    "The methods have the published ranks and mean ranks, given the published AUCs",
    ranks_verdict,
    "outlier-fig6-statistics",
)

# %% [markdown]
# Its second claim is that $F$ is 7.614, above the critical value of 1.796.

# %%
friedman_verdict = exact(friedman_pairs)
assert friedman_verdict.verdict == "exact"
friedman_verdict

# %% tags=["hide-input"]
page.judge(
    "Section 6",
    "Friedman's statistic F is 7.614, above the critical value 1.796, given the published AUCs",
    friedman_verdict,
    "outlier-fig6-statistics",
)

# %% [markdown]
# Its third claim is that six methods are significantly behind OF.

# %%
behind_verdict = exact(behind_pair)
behind_verdict

# %% tags=["hide-input"]
page.judge(
    "Fig. 6",
    "By Nemenyi's test, six methods are significantly behind OF, given the published AUCs",
    behind_verdict,
    "outlier-fig6-statistics",
)

# %% [markdown]
# This is a small matter, and it does not touch OF's first place. The sixth method, SEQ, only just
# misses the critical difference. The count of six would be right by **Bonferroni and Dunn's test**,
# which compares only one method with each of the others. With seven pairs to allow for in place of
# 28, it has a smaller critical difference.

# %%
dunn_difference = stats.norm.isf(alpha / (2 * (k - 1))) * typical_distance
assert dunn_difference <= lag["SEQ"] < critical_difference
assert (lag >= dunn_difference).sum() == 6
page.say(
    f"SEQ is {lag['SEQ']:.3f} behind OF. Nemenyi's test asks for {critical_difference:.3f}, and "
    f"Bonferroni and Dunn's for {dunn_difference:.3f}."
)

# %% [markdown]
# ## The mean ranks, published and ours (Fig. 6)
#
# So far we have taken the published AUCs on trust. Now `irvis.compare` removes the cells and runs
# all eight methods, and we make the same tests on our own AUCs, averaged over the repeats.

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
result = irvis.compare({}, names, **experiment)

# %% tags=["hide-input"]
page.runs(result.runs)

# %% [markdown]
# In the figure, a dot is a method's mean rank, and the best method is at the top. The bar through
# each dot is one critical difference long, so two methods are that far apart if their bars do not
# overlap. They then differ significantly, provided that Friedman's test is significant too.
#
# The grey band continues OF's bar up and down. On the left, the bars of FRGOD and SEQ reach the
# band, and the other five do not. On the right, CBLOF and FRGOD are our approximations.

# %%
our_test = result.friedman(alpha)
tests = {
    "from the published AUCs": published_test,
    f"from our AUCs, on {our_test.data_sets} of the {N} data sets": our_test,
}
fig_6 = draw.mean_ranks(tests, f"Fig. 6. Mean ranks by AUC (ours with {settings_of(result)})")
display(fig_6)

if our_test.untested:
    page.say("We cannot test our own AUCs, since that takes at least two data sets.")
else:
    page.say(
        f"On our own AUCs, OF's mean rank is {our_test.mean_ranks['OF']:.2f}. Friedman's test has "
        f"F = {our_test.f:.3f} and {our_test.p_in_words}, and the number of methods significantly "
        f"behind OF is {len(our_test.behind('OF'))}."
    )

# %% tags=["hide-input"]
page.figure(fig_6, "outlier-fig6", "The methods' mean ranks, from the published AUCs and ours.")
page.table(
    pd.concat(
        {"from the published AUCs": published_test.to_frame(), "from ours": our_test.to_frame()},
        names=["source"],
    ),
    "outlier-fig6-ranks",
    caption="The mean ranks of Fig. 6, with their tests",
)

# %% [markdown]
# With the default parameters and all data sets, our $F$ is significant at the paper's α = 0.1,
# though only just. The bars of the best and the worst method just fail to overlap. OF is in the
# middle of the field, and differs significantly from no other method. But that is at one λ, and we
# had to guess it.
#
# ## What the tolerance λ does
#
# Our default, 0.18, is the **radius** that the baselines SEQ, NOOF and IE turned out to have, which
# is their own limit for counting two values as alike. The paper may have given OF another value.
# So `at_each_lam` runs OF again at each value in `lams`, with the same cells removed. The cell also
# makes one run that we need further down, in which OF and those three baselines all get 0.1.

# %%
our_lam = experiment["lam"]
at_lam = at_each_lam(names, experiment, {our_lam, *page.parameters["lams"]})
of_auc = pd.DataFrame({value: runs.auc()["OF"] for value, runs in at_lam.items()})  # a column per λ
baselines = result.at(method=BASELINE_NAMES)  # these do not depend on λ
baseline_auc = baselines.auc()

narrow_settings = {
    "OF": {"lam": 0.1},
    "SEQ": {"radius": 0.1},
    "NOOF": {"radius": 0.1},
    "IE": {"radius": 0.1},
}
narrow = irvis.compare({}, names, beside=narrow_settings, **experiment)

# %% [markdown]
# Each panel of the next figure is a data set, and the thick line is OF's AUC as λ grows. The thin
# lines are the five recovered baselines, which the code calls `REPRODUCED`. They are flat, since λ
# is not their parameter, and two with nearly the same AUC hide each other. The black dashes are
# OF's published AUC. A data set is marked *not reconstructed* if [notebook 2](02-data-sets.ipynb)
# could not rebuild it as the paper had it.

# %%
panels = {}
for name in of_auc.index:
    panel = of_auc.loc[name].to_frame("OF")
    for method in REPRODUCED:
        panel[method] = baseline_auc.loc[name, method]
    panel["OF, published"] = published_auc.loc[name, "OF"]
    title = name if name in RECONSTRUCTED else f"{name}\n(not reconstructed)"
    panels[title] = panel
lam_figure = draw.curves(
    panels, f"OF's AUC against λ, on each data set\n({settings_of(baselines)})", "λ", "AUC"
)
lam_figure

# %% tags=["hide-input"]
page.figure(
    lam_figure,
    "outlier-lambda",
    "OF's AUC changes with λ, and on most data sets stays below the published value at every λ.",
)
page.table(
    of_auc.rename_axis(columns="λ").stack().to_frame("auc"),
    "outlier-lambda-auc",
    caption="OF's AUC on each data set, at each λ",
)

# %% [markdown]
# Each panel has its own scale. With the default parameters and all data sets, no λ is best
# everywhere: a small one helps a good deal on the hepatitis C data (HCV), and hurts on climate.
#
# ## Does OF beat the baselines?
#
# Ranks say who wins, but not by how much. So we define OF's **lead** on a data set as its AUC minus
# the mean AUC of the five recovered baselines, and we average that over the data sets. Here we
# count all twelve, since a comparison of our own does not need them to be the paper's.
#
# Other data sets would give another average. A 95% **confidence interval** shows how much that
# matters: it is a range around our average, made by a rule that captures the true mean lead in 95%
# of such studies. `interval` computes the usual one, from Student's t distribution. We call OF
# *ahead* if the whole interval lies above 0, *behind* if it lies below, and *unclear* otherwise.


# %%
def lead(auc, against=REPRODUCED):
    """Return OF's lead on each data set, from a table of AUCs with a column for each method."""
    return auc["OF"] - auc[against].mean(axis=1)


def summary(leads):
    """Return the mean of some leads, the ends of its confidence interval, and OF's standing."""
    low, high = interval(leads)
    standing = "unclear"
    if low > 0:
        standing = "ahead"
    elif high < 0:
        standing = "behind"
    return {"lead": leads.mean(), "from": low, "to": high, "standing": standing}


# %% [markdown]
# There are three ways to choose λ:
#
# - **Fixed**: one value for all the data sets.
# - **Chosen on the other data sets**: each data set gets the λ with the best mean AUC on the rest.
#   A user who has labelled examples from elsewhere could do that.
# - **The best in hindsight**: each data set gets the λ that does best on that same data set. This
#   takes knowing its outliers already, so it is an upper limit and not a usable method.


# %%
def leads_by_choice(of_auc, baseline_auc):
    """Return OF's lead on each data set (the rows), for each way to choose λ (the columns)."""
    choices = {f"fixed at {value:g}": of_auc[value] for value in of_auc.columns}
    if len(of_auc) > 1:
        chosen = {}
        for name in of_auc.index:
            best_elsewhere = of_auc.drop(name).mean().idxmax()
            chosen[name] = of_auc.loc[name, best_elsewhere]
        choices["chosen on the other data sets"] = pd.Series(chosen)
    choices["the best in hindsight"] = of_auc.max(axis=1)
    return pd.DataFrame({way: lead(baseline_auc.assign(OF=auc)) for way, auc in choices.items()})


# %% [markdown]
# We add two rows to these. A small value may suit the baselines as well as OF, so one row is the
# run in which OF, SEQ, NOOF and IE all get 0.1. The last row is the lead in the published AUCs.

# %%
leads = leads_by_choice(of_auc, baseline_auc)
narrow_auc = narrow.auc().join(baseline_auc[["DB", "KNN"]])
leads["0.1 for OF, SEQ, NOOF and IE"] = lead(narrow_auc)
leads["published"] = lead(published_auc)

lead_summaries = pd.DataFrame([summary(leads[way]) for way in leads], index=leads.columns)
lead_table = PaperTable.from_frame(
    lead_summaries.rename_axis("λ"),
    "OF's mean lead in AUC and its 95% confidence interval, for each choice of λ "
    f"({settings_of(baselines)})",
)
lead_table

# %% tags=["hide-input"]
page.table(lead_table, "outlier-lambda-leads")

# %%
first_row = lead_table.numbers.iloc[0]
page.say(
    f"Take the first row. With λ {first_row.name}, OF's AUC minus the baselines' is "
    f"{first_row['lead']:+.3f} on average. The interval runs from {first_row['from']:+.3f} to "
    f"{first_row['to']:+.3f}, so OF's standing is *{first_row['standing']}*."
)

# %% [markdown]
# With the default parameters and all data sets, the answer changes down the table: OF is ahead at
# some values of λ, and not at others. That does not prove an advantage, since we tried many values
# and tuned OF alone. It does mean that a verdict of "no advantage" would come from our choice of λ,
# and not from the data. So we judge the paper's two conclusions at every λ.
#
# The first conclusion is that OF detects outliers better than the baselines. `gain` calls this
# *consistent* with our results if the interval of the lead lies above 0, however small that lead
# is. Otherwise the verdict is *differs* if the whole interval lies below 0.02, so that any lead is
# too small to matter, and *inconclusive* if it does not. `unless_changed_by` also makes it
# *inconclusive* if another λ gives another verdict. The published lead is our **positive control**,
# an effect that is large enough for any useful test to detect.

# %%
our_leads = leads_by_choice(of_auc, baseline_auc)
positive_control = ("the published lead", lead(published_auc)[of_auc.index])
gain_at = {}
for value in of_auc.columns:
    gain_at[f"λ = {value:g}"] = gain(our_leads[f"fixed at {value:g}"], "AUC", positive_control)

gain_at_our_lam = gain_at[f"λ = {our_lam:g}"]
lead_verdict = gain_at_our_lam.unless_changed_by(gain_at).checked_on(names, published_auc.index)
lead_verdict

# %% tags=["hide-input"]
page.judge(
    "Section 7",
    "On the whole, OF detects outliers better than the baselines (also Sections 1.2 and 5.3)",
    lead_verdict,
    "outlier-lambda-leads",
    criterion=f"Against the mean of the five recovered baselines; {lead_verdict.criterion}",
)

# %% [markdown]
# The "mean gain" in this verdict is OF's mean lead, and "our result" is the one at the λ of the
# parameters cell.
#
# The second conclusion is that OF has the best mean rank of all eight methods. The paper seems to
# have removed cells only once, so we ask this of each repeat alone. `holds` calls the statement
# *consistent* if it is true in at least 80% of the repeats, and *differs* if in at most 20%. Again
# the verdict is *inconclusive* between those, or if another λ changes it.


# %%
def ranks_first(auc):
    """Return whether no method has a better mean rank than OF, in a table of AUCs."""
    means = ranks(auc).mean()
    return means["OF"] == means.min()


if len(of_auc) == len(published_auc):
    baseline_tables = aucs_by_repeat(baselines)  # a table of AUCs for each repeat
    first_at = {}
    for each_lam, runs in at_lam.items():
        tables_with_of = replace_factor_column(baseline_tables, aucs_by_repeat(runs))
        first_at[f"λ = {each_lam:g}"] = holds([ranks_first(auc) for auc in tables_with_of])
    first_verdict = first_at[f"λ = {our_lam:g}"].unless_changed_by(first_at)
else:
    first_verdict = not_run("the mean rank needs all twelve data sets")
first_verdict

# %% tags=["hide-input"]
page.judge(
    "Section 6",
    "OF has the best mean rank",
    first_verdict,
    "outlier-fig6",
    criterion="No other of the eight has a lower one; two of them are our approximations",
)

# %% [markdown]
# ## The same chance for every method
#
# Above, OF could try many values of λ while each baseline had one setting. This last comparison
# treats all methods alike. It is our own, and judges no claim of the paper. To **tune** a method is
# to try several values of its main setting and keep the best, and every method gets five values.
#
# We also add a second group of baselines. The recovered ones are not quite the methods that their
# own authors define, so `ORIGINALS` holds all seven as we read those definitions. They cannot take
# missing values, so each missing value is replaced by its column's commonest value.

# %%
radii = [0.05, 0.1, 0.18, 0.3, 0.45]
neighbours = [1, 2, 5, 10, 20]
bins = [2, 3, 4, 5, 6]  # the number of intervals into which each column is cut
candidates = {
    "OF": {"lam": radii},
    "DB": {"reach": [0.1, 0.2, 0.3, 0.4, 0.5]},  # a row that is further away than this is far
    "KNN": {"k": neighbours},
    "SEQ": {"radius": radii},
    "NOOF": {"radius": radii},
    "IE": {"radius": radii},
    "NOOF (original)": {"radius": radii},
    "DB (original)": {"reach": [None, 0.25, 0.5, 0.75, 0.9]},  # None lets the method choose
    "KNN (original)": {"k": neighbours},
    "FRGOD (original)": {"narrowness": [4, 2, 1, 0.75, 0.5]},  # a larger one shrinks its radius
    "CBLOF (original)": {"bins": bins},
    "SEQ (original)": {"bins": bins},
    "IE (original)": {"bins": bins},
}

# %% [markdown]
# Given such lists, `irvis.compare` gives each data set the value that does best on the other data
# sets. It keeps all its trials in `tried`, from which we also take the best in hindsight. Tuning is
# slow, so it uses one repeat.

# %%
originals = irvis.compare({}, names, beside=list(ORIGINALS), **experiment)
auc_tables = {"not tuned": result.auc().join(originals.auc())}
untuned_settings = settings_of(result)

if page.quick or len(names) == 1:
    page.say("The tuning is skipped, since this is a quick run or has only one data set.")
else:
    one_repeat = experiment | {"repeats": 1}
    tuned = irvis.compare({}, names, beside=candidates, **one_repeat)
    auc_tables["tuned on the other data sets"] = tuned.auc()
    auc_tables["tuned in hindsight"] = tuned.tried.pivot_table("auc", "dataset", "method", "max")

# %%
groups = {"the five recovered": REPRODUCED, "the seven originals": list(ORIGINALS)}
rows = {}
for group, members in groups.items():
    for comparison, auc_table in auc_tables.items():
        rows[group, comparison] = summary(lead(auc_table, members))
alike = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["baselines", "comparison"])
alike_table = PaperTable.from_frame(
    alike,
    "OF's mean lead in AUC and its 95% confidence interval, with every method treated alike "
    f"(not tuned: {untuned_settings}; tuned: the first repeat)",
)
alike_table

# %% tags=["hide-input"]
page.table(
    alike.drop(columns="standing").rename_axis(["baselines", "contest"]),
    "outlier-contests",
    caption=alike_table.caption,
)

# %% [markdown]
# The columns are those of the previous table. The first row is one that we have seen there: OF, at
# the λ of the parameters cell, against the five recovered baselines. Here the baselines get
# hindsight too, so *tuned in hindsight* is no upper limit on OF's lead. With the default parameters
# and all data sets, every interval here includes 0, so we cannot tell OF from the baselines.
#
# ## Conclusion

# %%
mean_leads = leads_by_choice(of_auc, baseline_auc).mean()
fixed_leads = mean_leads.filter(like="fixed")
published_lead = lead(published_auc)[of_auc.index].mean()
page.conclude(
    "**OF's lead over the baselines depends on λ, which the paper does not state.** In AUC it is "
    f"{fixed_leads[f'fixed at {our_lam:g}']:+.3f} at λ = {our_lam:g}, and runs from "
    f"{fixed_leads.min():+.3f} to {fixed_leads.max():+.3f} over the values that we tried. The best "
    f"λ for each data set, in hindsight, gives {mean_leads['the best in hindsight']:+.3f}. The "
    f"published lead is {published_lead:+.3f}.{page.scope(of_auc.index)}",
    holds=len(fixed_leads) > 1,
    finding="5-contest",
    otherwise="it tried only one value of λ",
)

# %% [markdown]
# The paper's statistics follow from its published AUCs, except that Nemenyi's test puts five
# methods behind OF and not six. The real difficulty lies in the AUCs themselves. With the default
# parameters and all data sets, our OF is slightly ahead at some values of λ and behind at the
# largest ones, and we can measure no lead once every method is tuned alike. No choice of λ that we
# tried comes near the published lead, so the next notebook asks what else could account for it.
#
# **Next:** [9. Why are OF's published results higher than ours?](09-audit.ipynb)

# %% tags=["hide-input"]
page.finish()
