# %% [markdown]
# # 5. How many outliers are near the top?
#
# An outlier detector gives each row of a table a score, and an analyst then examines the rows with
# the highest scores. There is time for only so many, so what counts is how many true outliers are
# among them. The paper's main evidence is twelve tables of such counts, one for each data set, in
# which its **outlier factor** (OF) usually finds the most. **Do we find as many outliers as the
# paper does?**
#
# OF scores a row highly if, column by column, few other rows resemble it. The paper compares it
# with seven older methods, the **baselines**. [Notebook 4](04-baselines.ipynb) worked out how the
# paper seems to have run them, with more success for some than for others.
#
# | Baseline | Its name stands for | Our version is |
# |---|---|---|
# | DB | distance-based detection | recovered exactly |
# | KNN | k nearest neighbours | recovered exactly |
# | SEQ | sequence-based detection | recovered exactly |
# | NOOF | neighbourhood-based outlier factor | recovered exactly |
# | IE | information entropy | recovered nearly: one term was fitted to the published values |
# | CBLOF | cluster-based local outlier factor | our approximation |
# | FRGOD | outlier detection by fuzzy rough granules | our approximation |
#
# In the code, `RECOVERED_EXACTLY` lists the first four, and `REPRODUCED` lists all five **recovered
# baselines**. They are a check on our own work. Where their counts match the published ones, our
# data and our way of counting are probably the paper's, and OF's counts should match too.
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
from inspect import getdoc

import numpy as np
import pandas as pd

import irvis
from irvis import PaperTable
from irvis.plots.against_published import by_method
from irvis.plots.experiments import curves
from irvis.study import published
from irvis.study.criteria import exact, holds, holds_on, near, not_run
from irvis.study.outlier.beside_published import counts_beside_published
from irvis.study.outlier.count_runs import count_runs, verdicts_by_dataset
from irvis.study.outlier.methods import RECOVERED_EXACTLY, REPRODUCED
from irvis.study.outlier.ranking import found_in_row_order
from irvis.study.outlier.replication import (
    DOUBTS,
    LAMS,
    RECONSTRUCTED,
    RECONSTRUCTION,
    counts,
    has_recovered_baselines,
    mean_counts,
    runs_with_counts,
    settings_of,
    swap_factor_with_each_baseline,
)
from irvis.study.page import Page
from irvis.study.side_by_side import cell_by_cell

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "05-detection",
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
# ## Counting outliers in a small example
#
# We sort the rows by their scores, highest first, and call the first k of them the **top k**. The
# paper describes them by three numbers.
#
# - The **count** is the number of true outliers in the top k.
# - The **coverage** is that count as a share of all the outliers in the data set.
# - The **top ratio** is k as a share of all the rows.
#
# Here are five made-up rows, A to E, of which two are outliers.

# %%
example = pd.DataFrame(
    {"score": [0.2, 0.9, 0.5, 0.5, 0.1], "outlier": [False, True, False, True, False]},
    index=["A", "B", "C", "D", "E"],
)
ranked = example.sort_values("score", ascending=False, kind="stable")
ranked["k"] = range(1, len(ranked) + 1)
ranked["count"] = ranked["outlier"].cumsum()
ranked["coverage"] = ranked["count"] / ranked["outlier"].sum()
ranked["top ratio"] = ranked["k"] / len(ranked)
ranked

# %% [markdown]
# Take the line where k is 2. The top 2 are B and C, so the top ratio is 2/5 = 0.4. Only B is an
# outlier, so the count is 1, and the coverage is 1/2.
#
# Rows C and D have the same score, which is a **tie**. We left them in the order of the file. Had D
# come first, the count would have been 2. The baselines give their published counts with ties in
# file order, so this notebook uses that order too. It can flatter a method if a file is sorted by
# class, and we use it only to compare our counts with the published ones.
#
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
published_counts = published.detection_counts()  # for each data set, the counts by k and method

# %% tags=["hide-input"]
page.runs(runs_with_counts(result, found_in_row_order))

# %% [markdown]
# ## The outliers found by each method (Fig. 3)
#
# This is the figure that the paper describes, drawn from our runs. Each panel is a data set, with
# the letter that the paper gives it, and each line is a method, with OF as the thick one. A line
# shows how the count grows as we examine more rows, so the higher line belongs to the better
# method. `mean_counts` averages the counts over the repeats, `curves` draws them, and `settings_of`
# names the parameters in the title.

# %%
fig_3 = curves(
    {paper.loc[name, "panel"]: table for name, table in mean_counts(result).items()},
    f"Fig. 3. Outliers found among the top k rows, in our runs\n({settings_of(result)})",
    x="k, the rows examined",
    y="outliers found",
)
fig_3

# %% tags=["hide-input"]
page.figure(fig_3, "outlier-fig3", "Our counts of outliers, with a panel for each data set.")

# %% [markdown]
# The paper says that OF's line is always among the leading ones. With the default parameters, ours
# mostly runs inside the bundle of the others.
#
# ## Our lines against the published counts
#
# Is our OF worse than the paper's, or are our baselines better? To find out, `by_method` takes each
# panel apart. In the next figure, which is not in the paper, **a row is a data set, and a column is
# a method**. Each small grey panel has one line from the figure above, and the counts that the
# paper publishes for it as black dots. Where we reproduce the paper, the line runs through the
# dots. Where the dots lie above the line, the paper reports more outliers than we find.

# %%
fig_3_published = by_method(
    mean_counts(result),
    published_counts,
    f"Our counts against the published ones, method by method\n({settings_of(result)})",
    x="k, the rows examined",
    y="outliers found",
)
fig_3_published

# %% tags=["hide-input"]
page.figure(
    fig_3_published,
    "outlier-fig3-published",
    "Our counts as lines and the published ones as dots, by data set and method.",
)

# %% [markdown]
# Read down a column to follow one method. With the default parameters and all data sets, the lines
# of DB, KNN, SEQ, NOOF and IE run through their dots on most data sets, while OF's dots mostly lie
# above its line. CBLOF and FRGOD miss too, but ours are only approximations, so that means little.
#
# Read along a row to judge a data set. If the recovered baselines miss as well, as on red wine,
# then our copy of the data is probably not the paper's. Notebook 2 sorted the data sets into three
# kinds. In the code, `RECONSTRUCTION` gives each one's kind, and `RECONSTRUCTED` lists the ten of
# the first two kinds.
#
# - Two are **reconstructed exactly**: HCV (blood tests for the hepatitis C virus) and CSM
#   (conventional and social media figures on films). They have missing values of their own and we
#   remove no more, so nothing is random, and a correct method must give the published counts.
# - Eight are **reconstructed nearly**. We cannot know which cells the paper removed, so our counts
#   can only come close.
# - Two are **not reconstructed**: computer hardware and red wine.
#
# ## The twelve tables
#
# The paper's Tables 5 to 16 give the numbers behind the dots. `counts_beside_published` sets each
# table as the paper does, and puts a line of ours under every published line.
#
# - A row's label is the top ratio, with k in brackets. (The paper heads this column as a
#   percentage, but its values are fractions.)
# - A cell is the count, with the coverage in brackets. Ours is the mean over the repeats, so it
#   need not be a whole number.
# - The highest count of each line is bold, so you can see whether the same method wins in both.
# - On HCV and CSM, a tick (✓) marks each count of ours that equals the published one.
#
# Above each table we give the paper's comment on it, from its Section 5.3, in our own words. We
# test the counts and the comments after the last table.
#
# ### Bone marrow (Table 5)
#
# The paper finds OF the best method at every k.
#
# Take the first cell. The top 10 rows are 0.06 of the 158 rows, and the paper reports that OF
# has 10 outliers among them, which is 18% of all 56. The cell is bold because no method has more.
# The cell below it gives the same two numbers for our OF.

# %%
table_5 = counts_beside_published(result, "bone-marrow")
table_5

# %% tags=["hide-input"]
page.table(table_5, "outlier-table05")

# %% [markdown]
# ### Breast cancer, original (Table 6)
#
# The paper says that OF, SEQ, NOOF, IE and FRGOD all start very well, and that IE is then slightly
# ahead of OF.

# %%
table_6 = counts_beside_published(result, "breast-cancer-original")
table_6

# %% tags=["hide-input"]
page.table(table_6, "outlier-table06")

# %% [markdown]
# ### Breast cancer, prognostic (Table 7)
#
# The paper says that all methods do poorly here, with OF and FRGOD slightly ahead. It heads this
# table "Diagnostic", but the size is that of the prognostic data set, and Table 18 calls it so.

# %%
table_7 = counts_beside_published(result, "breast-cancer-prognostic")
table_7

# %% tags=["hide-input"]
page.table(table_7, "outlier-table07")

# %% [markdown]
# ### Computer hardware (Table 8)
#
# The paper says that OF, NOOF, IE and FRGOD all do well. We could not reconstruct this data set, so
# our lines need not match.

# %%
table_8 = counts_beside_published(result, "computer-hardware")
table_8

# %% tags=["hide-input"]
page.table(table_8, "outlier-table08")

# %% [markdown]
# ### Glass (Table 9)
#
# The paper finds OF the best method at every k. With only 9 outliers, a single one moves the
# coverage by 11 percentage points.

# %%
table_9 = counts_beside_published(result, "glass")
table_9

# %% tags=["hide-input"]
page.table(table_9, "outlier-table09")

# %% [markdown]
# ### HCV (Table 10)
#
# The paper says that OF starts slightly behind CBLOF, DB and KNN, and then takes the lead. Nothing
# is random here with the default parameters, so look at which columns have ticks all the way down.

# %%
table_10 = counts_beside_published(result, "hcv")
table_10

# %% tags=["hide-input"]
page.table(table_10, "outlier-table10")

# %% [markdown]
# ### CSM (Table 11)
#
# The paper says that no method does very well, but that OF does better than the others. As on HCV,
# a method that is the paper's should have a tick at every k.

# %%
table_11 = counts_beside_published(result, "csm")
table_11

# %% tags=["hide-input"]
page.table(table_11, "outlier-table11")

# %% [markdown]
# ### Airfoil (Table 12)
#
# The paper says that no method does very well, and that OF is behind SEQ and FRGOD.

# %%
table_12 = counts_beside_published(result, "airfoil")
table_12

# %% tags=["hide-input"]
page.table(table_12, "outlier-table12")

# %% [markdown]
# ### Climate (Table 13)
#
# The paper says that no method does very well, and that OF starts slightly behind CBLOF and then
# takes the lead.

# %%
table_13 = counts_beside_published(result, "climate")
table_13

# %% tags=["hide-input"]
page.table(table_13, "outlier-table13")

# %% [markdown]
# ### Red wine (Table 14)
#
# The paper calls OF, SEQ, NOOF and IE excellent here. We could not reconstruct this data set, so
# our lines need not match.

# %%
table_14 = counts_beside_published(result, "winequality-red")
table_14

# %% tags=["hide-input"]
page.table(table_14, "outlier-table14")

# %% [markdown]
# ### Thoracic surgery (Table 15)
#
# The paper says that OF beats all seven baselines, and most clearly where k is small.

# %%
table_15 = counts_beside_published(result, "thoracic")
table_15

# %% tags=["hide-input"]
page.table(table_15, "outlier-table15")

# %% [markdown]
# ### Blood transfusion (Table 16)
#
# The paper says that OF beats all seven baselines at every k.

# %%
table_16 = counts_beside_published(result, "blood-transfusion")
table_16

# %% tags=["hide-input"]
page.table(table_16, "outlier-table16")
for name, table in published_counts.items():  # the cells of all twelve tables
    page.cells(
        f"Table {paper.loc[name, 'table']}", cell_by_cell(table, counts(result, name)), dataset=name
    )

# %% [markdown]
# ## Are the counts the published ones?
#
# A miss need not be the paper's fault, since we had to choose some settings ourselves. So before we
# judge, `count_runs` makes three more kinds of run, and returns their tables of counts with ours.
#
# - `at_lam` has OF at other values of λ. They run from 0.02 to 0.5, unless you list your own in the
#   parameter `other_lams`. An empty list is faster, but then a result can count against the paper
#   although another λ would have left the matter open.
# - `nothing_removed` has OF at those values with no cell removed. It covers the data sets that have
#   missing values of their own, where the paper mentions no removal.
# - `with_label` is a **negative control**, an experiment that is wrong on purpose. The methods get
#   the **label**, the column from which the true outliers are read, as if it were ordinary data. A
#   useful test should find that these counts are not the published ones.

# %%
lams = page.parameters.get("other_lams", LAMS) or [experiment["lam"]]  # by default, all of LAMS
all_runs = count_runs(result, experiment, lams)
lacks_baselines = not_run("the test needs the five recovered baselines")

# %% [markdown]
# On HCV and CSM the test is simple, and `exact` makes it. The verdict is *exact* if all of OF's
# counts are the published ones, and *differs* if not. It would be *inconclusive* if another λ
# changed it. (Notebook 4 has already checked the baselines on these two data sets.)


# %%
def same_counts(name, tables):
    """Judge whether OF has exactly the published counts in the first of these tables."""
    ours = tables[0]["OF"] if tables else {}  # there is no table if the data set was not run
    theirs = published_counts[name]["OF"]
    return exact({f"the top {k}": (int(count), ours.get(k)) for k, count in theirs.items()})


def judge_exactly(runs, name):
    """Judge OF's published counts on a data set where nothing is random."""
    choices = {f"λ = {value:g}": same_counts(name, at[name]) for value, at in runs.at_lam.items()}
    return same_counts(name, runs.ours[name]).unless_changed_by(choices)


# %% [markdown]
# On the other ten data sets, `near` measures the **distance** between a method's published
# coverages and ours, which is the root mean square of their differences. If we miss by one outlier
# in twenty at every k, the distance is 0.05. The verdict is *consistent* if the mean of our repeats
# is within 0.05, *differs* if every single run is further away, for OF at every λ, and
# *inconclusive* otherwise.
#
# We judge OF apart from the four exactly recovered baselines, so that neither can hide a miss by
# the other. The baselines are judged by the worst of the four, which is stricter than notebook 2's
# test. On the other hand, notebook 2 fitted the missing rates to these very counts, which helps
# them.
#
# Five data sets are **in doubt**, and `DOUBTS` holds the reason for each. On computer hardware,
# glass, climate and red wine, no run brings the baselines within 0.05 (with the default
# parameters), so our data may not be the paper's. On bone marrow we had to guess which rows the
# paper kept. On these five a mismatch is only *inconclusive*, for OF as for the baselines.


# %%
def coverages(name, tables, methods):
    """Return the methods' counts in each table, as shares of the data set's outliers."""
    n_outliers = paper.loc[name, "outliers"]
    return [table[methods].to_numpy() / n_outliers for table in tables]


def judge_distance(runs, name, methods):
    """Judge the methods' published counts on a data set by their distance from ours."""
    if methods != ["OF"] and not has_baselines:
        return lacks_baselines
    other_tables = []
    if methods == ["OF"]:  # the baselines do not depend on λ
        other_tables += runs.nothing_removed[name]
        for at in runs.at_lam.values():
            other_tables += at[name]
    evidence = near(
        published_counts[name][methods] / paper.loc[name, "outliers"],
        coverages(name, runs.ours[name], methods),
        controls=coverages(name, runs.with_label[name], methods),
        control="with the label",
        unit="coverage",
        other_runs=coverages(name, other_tables, methods),
    )
    return evidence.doubted(DOUBTS.get(name, ""))


# %%
count_verdicts = {}
for name in paper.index:
    if RECONSTRUCTION[name] == "exact":
        count_verdicts[name, "OF"] = judge_exactly(all_runs, name)
    else:
        count_verdicts[name, "OF"] = judge_distance(all_runs, name, ["OF"])
        of_baselines = judge_distance(all_runs, name, RECOVERED_EXACTLY)
        count_verdicts[name, "DB, KNN, SEQ and NOOF"] = of_baselines.with_fields(
            criterion=f"{of_baselines.criterion}; the missing rate was fitted to these counts"
        )

count_verdict_rows = pd.DataFrame(
    count_verdicts.values(),
    index=pd.MultiIndex.from_tuples(count_verdicts, names=["data set", "methods"]),
)
count_verdict_table = PaperTable.from_frame(
    count_verdict_rows[["verdict", "ours", "control"]],
    f"Are the counts the published ones? ({all_runs.settings})",
)
count_verdict_table

# %% tags=["hide-input"]
page.table(
    verdicts_by_dataset(count_verdicts),
    "outlier-detection-fit",
    caption=count_verdict_table.caption,
)
for (name, judged), evidence in count_verdicts.items():
    page.judge(
        f"Table {paper.loc[name, 'table']}",
        f"On {name}, the counts of {judged} are as published",
        evidence,
        f"outlier-table{paper.loc[name, 'table']:02}",
    )

# %% [markdown]
# Take the first row, which judges OF on bone marrow. The column *ours* gives two distances from the
# published coverages: that of our mean, and that of the single run that came nearest, which for OF
# may be any of the further runs above. (The mean can be the nearer one, since averaging cancels
# luck.) Even if both are above 0.05, the verdict is only *inconclusive*, because this data set is
# in doubt. The last column gives the distance of the negative control. Where that is below 0.05, a
# wrong experiment would have passed too, so a match on that data set says little.
#
# With the default parameters and all data sets, the control brings OF *nearer* to the published
# counts on most data sets, and on blood transfusion it passes. That does not show that the paper's
# OF saw the label, since anything that lifts the outliers would bring OF nearer too.
# [Notebook 9](09-audit.ipynb) tests that idea, and finds that it does not fit.
#
# ## Are the paper's comments true of our runs?
#
# The paper's comments use words such as "good" and "leading", which we must turn into tests. We
# test only what they say of OF, and only against the five recovered baselines. Leaving out two
# baselines can only make it easier for OF to lead.
#
# The tests use a method's **yield**: the outliers that it found in the top k, divided by the most
# that it could have found. On a data set with 9 outliers, finding 3 in the top 5 is a yield of 3/5,
# and finding 6 in the top 20 is a yield of 6/9. We take "early" to mean the first three values of k
# in a table, and "late" the last five.

# %%
SIX_METHODS = ["OF", *REPRODUCED]  # OF and the five recovered baselines


def yields(name, table):
    """Return the six methods' yields, from a table of counts on the named data set."""
    most_possible = np.minimum(table.index, paper.loc[name, "outliers"])
    return table[SIX_METHODS].div(most_possible, axis="index")


def of_leads(table):
    """Return, for each k, whether OF is first or tied for first."""
    return table["OF"] >= table.to_numpy().max(axis=1)


# %% [markdown]
# Each of the next seven functions takes a table of yields, and returns whether the sentence in its
# docstring is true of it. We chose these meanings with the published tables in view.


# %%
def always_leads(table):
    """OF is first or tied at every k."""
    return of_leads(table).all()


def leads_late(table):
    """OF is first or tied at the last five values of k."""
    return of_leads(table).tail(5).all()


def best_on_average(table):
    """OF has the highest mean yield."""
    mean_yields = table.mean()
    return mean_yields["OF"] == mean_yields.max()


def best_early_too(table):
    """OF has the highest mean yield, both over all k and over the first three."""
    return best_on_average(table) and best_on_average(table.head(3))


# %%
def does_well(table):
    """OF has a mean yield of at least 80%."""
    return table["OF"].mean() >= 0.8


def starts_well(table):
    """OF has a mean yield of at least 80% over the first three values of k."""
    return does_well(table.head(3))


def behind_seq(table):
    """OF has a lower mean yield than SEQ."""
    return table["OF"].mean() < table["SEQ"].mean()


# %% [markdown]
# Now we pair each comment with its test. A fair test must pass on the paper's own table, so we
# assert that it does. In the comments, a *stage* is a value of k, and the method with the best
# *detection rate* is the one that has found the most outliers there.
#
# We judge each comment first with the settings of the parameters cell, which are *our first
# choice*, and then see whether another λ would change the verdict.

# %%
comments = {
    "bone-marrow": ("OF has the best detection rate at every stage", always_leads),
    "breast-cancer-original": ("OF and four others start very well", starts_well),
    "breast-cancer-prognostic": (
        "all do poorly, but OF and FRGOD slightly better",
        best_on_average,
    ),
    "computer-hardware": ("OF, NOOF, IE and FRGOD all do well", does_well),
    "glass": ("OF is the best at every stage", always_leads),
    "hcv": ("OF starts slightly behind three others, and leads later", leads_late),
    "csm": ("no method does very well, but OF does relatively better", best_on_average),
    "airfoil": ("no method does very well, and OF is behind SEQ and FRGOD", behind_seq),
    "climate": ("no method does very well; OF starts slightly behind, and leads later", leads_late),
    "winequality-red": ("OF, SEQ, NOOF and IE are all excellent", does_well),
    "thoracic": ("OF beats the others, most of all at the start", best_early_too),
    "blood-transfusion": ("OF beats the others at every stage", always_leads),
}
for name, (comment, test) in comments.items():
    assert test(yields(name, published_counts[name])), comment

# %% [markdown]
# Every comment passes our test on the published table. Is it true of our runs? `holds` gives the
# verdict *consistent* if a statement is true in at least 80% of the repeats, *differs* if it is
# true in at most 20%, and *inconclusive* in between. A verdict also becomes *inconclusive* if
# another λ up to 0.3 would change it, and so does a mismatch on a data set in doubt. (Above 0.3, OF
# does worse on most data sets, and the published thresholds of
# [notebook 3](03-outlier-factors.ipynb) point to lower values.)
#
# As a negative control, `swap_factor_with_each_baseline` puts each baseline in OF's place in our
# mean table. If a comment is as true of the baselines as of OF, it says little about OF itself.


# %%
def judge_comment(runs, name, test):
    """Judge whether a comment's test passes in our repeats on the named data set."""
    tables = runs.ours[name]
    if not tables:
        return not_run("this run did not include the data set")
    if not has_baselines:
        return lacks_baselines
    swapped = swap_factor_with_each_baseline(yields(name, sum(tables) / len(tables)))
    evidence = holds(
        [test(yields(name, table)) for table in tables],
        of_others=[test(table) for table in swapped],
    )
    choices = {}
    for value, at in runs.at_lam.items():
        if value <= 0.3:
            choices[f"λ = {value:g}"] = holds([test(yields(name, table)) for table in at[name]])
    return evidence.unless_changed_by(choices).doubted(DOUBTS.get(name, ""))


# %%
comment_verdicts = {
    name: judge_comment(all_runs, name, test) for name, (_, test) in comments.items()
}
comment_rows = pd.DataFrame(comment_verdicts.values(), index=pd.Index(comments, name="dataset"))
comment_rows["comment"] = [comment for comment, _ in comments.values()]
comment_table = PaperTable.from_frame(
    comment_rows[["comment", "verdict", "ours", "doubt", "control"]],
    f"The paper's comment on each table, tested on our runs ({all_runs.settings})",
)
comment_table

# %% tags=["hide-input"]
page.table(comment_table, "outlier-detection-comments")
for name, (comment, test) in comments.items():
    page.judge(
        f"Table {paper.loc[name, 'table']}",
        f"On {name}, {comment} (Section 5.3)",
        comment_verdicts[name],
        "outlier-detection-comments",
        criterion=f"with the five baselines that we recovered, {getdoc(test).rstrip('.')}",
    )

# %% [markdown]
# In the first row, the paper says that OF is always the best on bone marrow. The column *ours* says
# in how many of our repeats that is so, *doubt* says why a verdict is inconclusive, and *control*
# says for how many of the five baselines the same comment would be true. Where nothing is random,
# there is only one run, and the statement is simply true or false.
#
# ## Is OF always among the leaders?
#
# The paper also comments on Fig. 3 as a whole. It calls OF excellent on four data sets, and says
# that on all the remaining ones OF leads either early or late. We test the five remaining ones that
# are not in doubt: the prognostic breast cancer data, CSM, airfoil, thoracic surgery and blood
# transfusion. The test is a mild one: on each, OF's mean count must be first or tied for at least
# one early or late k. `holds_on` requires that of every data set.

# %%
excellent = ["breast-cancer-original", "computer-hardware", "hcv", "winequality-red"]
remaining = [name for name in paper.index if name not in excellent and name not in DOUBTS]


def leads_early_or_late(name, tables):
    """Return whether, in the mean of these tables, OF is first or tied at an early or late k."""
    leads = of_leads(yields(name, sum(tables) / len(tables)))
    return leads.head(3).any() or leads.tail(5).any()


def among_the_leaders(tables_by_name):
    """Judge whether OF leads early or late on each of the remaining data sets."""
    return holds_on([leads_early_or_late(name, tables_by_name[name]) for name in remaining])


assert len(remaining) == 5
for name in remaining:  # the published tables pass this test too
    assert leads_early_or_late(name, [published_counts[name]])

# %%
if not has_baselines:
    leaders_verdict = lacks_baselines
elif all(all_runs.ours[name] for name in remaining):
    leaders_verdict = among_the_leaders(all_runs.ours).unless_changed_by(
        {f"λ = {value:g}": among_the_leaders(at) for value, at in all_runs.at_lam.items()}
    )
else:
    leaders_verdict = not_run(f"the test needs all of these data sets: {', '.join(remaining)}")
leaders_verdict

# %% tags=["hide-input"]
page.judge(
    "Fig. 3",
    "OF is excellent on four data sets; on the rest it is in the top tier, early or late",
    leaders_verdict,
    "outlier-fig3",
    criterion="on each of the rest whose data are not in doubt, its mean count is first or tied "
    "at one of the first three or the last five values of k",
)

# %% [markdown]
# ## Conclusion
#
# To sum up, we take each method's **miss**: the difference between its published coverage and ours,
# without its sign, averaged over all k and over the reconstructed data sets. We conclude that OF
# stands apart only if its miss is more than twice that of every exactly recovered baseline.

# %%
misses = {
    name: (published_counts[name] - table).abs().mean() / paper.loc[name, "outliers"]
    for name, table in mean_counts(result).items()
    if name in RECONSTRUCTED
}
if misses and has_baselines:
    mean_miss = pd.DataFrame(misses).mean(axis="columns")
    baselines_miss = mean_miss[RECOVERED_EXACTLY].max()
    page.say(
        f"On the reconstructed data sets, OF misses the published coverage by "
        f"{mean_miss['OF']:.3f}, and the exactly recovered baselines by at most "
        f"{baselines_miss:.3f} ({settings_of(result)}).{page.scope(result.datasets)}"
    )
    page.conclude(
        "The recovered baselines follow the published counts, and OF does not.",
        holds=mean_miss["OF"] > 2 * baselines_miss,
        otherwise="on these data sets OF's miss is not more than twice that of the baselines",
    )
else:
    page.say("A conclusion needs a reconstructed data set and the recovered baselines.")

# %% [markdown]
# The clearest evidence comes from HCV and CSM, where the recovered baselines miss by nothing at
# all. Both have to be downloaded. A run without them rests on data sets where chance moves every
# method's counts, and on glass the baselines miss widely too. So in a run without a network, OF's
# miss may be less than twice the baselines'.
#
# With the default parameters and all data sets, the paper's comments all pass our tests on its own
# tables, and the recovered baselines come close to those tables on most data sets. OF, computed
# from its definition, usually finds fewer outliers than the paper reports, and on HCV and CSM no λ
# that we tried gives its published counts. That shows a mismatch, but not its cause, which
# [notebook 9](09-audit.ipynb) will look for. First we follow the paper to its next experiment, in
# which more and more cells go missing.
#
# **Next:** [6. More and more missing values](06-missing-rate.ipynb)

# %% tags=["hide-input"]
page.finish()
