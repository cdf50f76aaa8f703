# %% [markdown]
# # 0. Overview: two papers, run again
#
# A published result is useful only if others can get it too. These notebooks take two
# machine-learning papers, build each method from the paper's own definitions, and then try to
# reproduce every table and figure. **What are the two methods, and do the published results follow
# from them?**
#
# You need to know pandas, and nothing about either paper. This notebook explains each method with
# one picture, and says what we found and where to read on. It ends with a [glossary](#Glossary),
# and with an [index](#Index) for a reader who has a paper open and wants to look something up.

# %% tags=["parameters"]
lam: float = 0.2  # the tolerance λ in the first picture
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd

import irvis
from irvis.plots import overview as draw
from irvis.study import index
from irvis.study.page import Page

# Every notebook makes a page, which checks its parameters and records its results.
page = Page("00-overview", lam=lam, out=out, job=job)
page.record_data(["wine"])

# %% [markdown]
# ## The outlier factor
#
# An **outlier** is a row of a table that is unlike the others, such as a faulty measurement or a
# rare illness. Most methods that look for outliers need a complete table, so missing values have to
# be guessed first. Zhao, Yang, Li and Yu (2023), in
# [*Outlier detection for incomplete real-valued data via rough set theory and granular
# computing*](https://doi.org/10.3233/JIFS-230737), propose a score that takes the table as it is.
# We call their paper *the outlier paper*, and their score the **outlier factor**, or **OF**.
#
# OF looks at one column at a time. Two values count as alike if they differ by at most λ (lambda)
# times their column's range. The number λ is called the **tolerance**. A row scores high if, in
# many columns, few other rows are alike. Here are seven made-up patients.

# %%
patients = pd.DataFrame(
    {
        "pulse": [68, 72, 70, 75, 66, 118, 71],
        "temperature": [36.6, 36.8, 36.7, 37.0, 36.5, 39.8, np.nan],
        "weight": [70, 74, 95, 72, 68, 71, 73],
    },
    index=["A", "B", "C", "D", "E", "F", "G"],
)
draw.resemblance(irvis.IRVIS(patients, lam))

# %% [markdown]
# The darker a cell, the fewer other rows are alike in that column. With the default λ of 0.2, two
# pulses are alike if they differ by at most a fifth of the range from 66 to 118. So the pulse of
# patient A is like five others, and that of F like none. F is alone in two columns, and gets the
# highest factor.
#
# Now look at G. Nothing that we know of this patient is unusual, yet G scores about as high as C,
# who is much heavier than the rest. The paper's definition puts a missing value far from every
# other value, so it counts as a sign of strangeness. [Notebook 1](01-worked-example.ipynb) gives
# the full definition, which also asks how well the other columns explain each group of alike rows.
#
# ## DTization
#
# Many models predict from the rows that lie nearest to a new row. Distance depends on the units of
# the columns, or **features**, so one first **scales** them to a similar spread. Ordinary scalers
# treat a useless feature just like a useful one. Islam (2024), in [*DTization: A New Method for
# Supervised Feature Scaling*](https://arxiv.org/abs/2404.17937), proposes to weight them as well.
#
# **DTization** first grows a **decision tree**, a model that sorts the rows into their classes by a
# series of yes-or-no questions, each about one feature. A feature that the tree asks about first
# keeps its full spread. One that it asks about later, or never, is shrunk. Here are two of the 13
# chemical measurements of some wines, which come from three varieties of grape.

# %%
wine = irvis.load_dataset("wine")
scaler = irvis.DTization(random_state=0).set_output(transform="pandas")
weighted = scaler.fit_transform(wine.X, wine.y)
unweighted = weighted / scaler.weights_

depth = pd.Series(scaler.depths_, index=wine.X.columns)  # how late the tree asks about a feature
assert depth["proline"] == 0 and depth["alcalinity"] == np.inf
labels = {
    "proline": "proline (the tree asks about it first)",
    "alcalinity": "alcalinity (the tree never asks)",
}
panels = {
    "Ordinary scaling": unweighted[list(labels)].rename(columns=labels),
    "DTization": weighted[list(labels)].rename(columns=labels),
}
draw.stretching(panels, "variety " + wine.y.astype(str))

# %% [markdown]
# Each mark is a wine. On the left both features have a similar spread, so alcalinity has as much
# say as proline in which wines are neighbours. On the right alcalinity has been shrunk almost to
# nothing, and a wine's neighbours are those with about as much proline.
# [Notebook 10](10-dtization.ipynb) builds the method step by step.
#
# ## What we found
#
# These are the findings of the full run, with the default parameters and all the data sets. The
# outlier paper compares OF with seven older methods, its **baselines**, on twelve data sets.
#
# - **The outlier paper's worked example reproduces exactly**
#   ([notebook 1](01-worked-example.ipynb)). So do five of its baselines on two of its data sets,
#   with settings that we found by search ([notebook 4](04-baselines.ipynb)).
# - **OF's published results are higher than its definition gives us**
#   ([notebook 7](07-roc.ipynb)), and we do not know why ([notebook 9](09-audit.ipynb)).
# - **Whether OF beats the baselines depends on λ**, which the paper does not state
#   ([notebook 8](08-ranks.ipynb)).
# - **DTization's tables do not reproduce as described.** We infer that the results shown for the
#   ordinary scalers were computed on unscaled data ([notebook 12](12-dtization-tables.ipynb)). In a
#   comparison of our own, we measure no gain over ordinary scaling
#   ([notebook 13](13-dtization-comparison.ipynb)).
#
# ## How to read on
#
# - **Notebooks [1](01-worked-example.ipynb) to 9** follow the outlier paper, from its definitions
#   to its statistical tests.
# - **Notebooks [10](10-dtization.ipynb) to 13** follow the DTization paper. You can start there.
# - **Notebook [14](14-ledger.ipynb)** is the **ledger**: a list of what the papers claim, with our
#   verdict on each claim.
# - **The [extensions](extensions/joint-factor.ipynb)** go beyond the papers, and let you try
#   [your own method](extensions/your-method.ipynb) and
#   [your own data](extensions/your-own-data.ipynb), or [sweep over λ](extensions/sweep.ipynb).
# - **The [lessons](lessons/1-outlier-factor.ipynb)** hold exercises for a class, with solutions.
#   [Teaching](../docs/teaching.md) adds slides, a handout and homework.
#
# Every notebook runs by itself. Its first code cell holds its parameters. To try other values,
# change them there and choose *Run → Run Selected Cell and All Below*. You can run any cell again.
# A folded cell only records a result for the ledger, so you can pass over it.
#
# About half of the data sets come with the project, and the others are downloaded at their first
# use. Without a network, a notebook runs on those that it has, and says which it left out.
#
# ## Glossary
#
# ### Words for this study
#
# - **Claim**: something that a paper says, in our words.
# - **Control**: the same test on an answer that we already know. A *negative control* is wrong on
#   purpose, and should fail. A *positive control* is a real effect, and should pass.
# - **Finding**: a conclusion of our own, as opposed to a paper's claim.
# - **First choice**: the settings, such as λ, and the reading of the paper with which we test a
#   claim first. We then try other reasonable choices, to see whether the verdict changes.
# - **Published value**: a number as it stands in the paper.
# - **Reconstruct**: to rebuild a paper's data set from the public file, with the same rows, columns
#   and outliers.
# - **Recover**: to find a formula and settings with which a baseline gives its published results.
#   *The five recovered baselines* are DB, KNN, SEQ and NOOF, which we recovered exactly, and IE.
# - **Repeat**: one run of an experiment, with its own random draws.
# - **Seed**: the number from which the random draws start. The same seed gives the same draws.
# - **Verdict**: the outcome of our test of a claim. It is *exact* if we get the published digits,
#   and *consistent* if we come as near as random draws allow, or find the statement true. It is
#   *differs* if we clearly do not, and *inconclusive* if we cannot tell. A claim is *not tested* if
#   there is nothing to measure, and *not run* if a run lacked the data. It gets *no verdict* if a
#   computation failed. [The ledger](14-ledger.ipynb) has the exact rules.
#
# ### The outlier factor's terms
#
# [Notebook 1](01-worked-example.ipynb) defines these by formulas, in this order.
#
# - **Object** and **attribute**: the paper's words for a row and a column.
# - **IRVIS**, an incomplete real-valued information system: a table of numbers with missing values.
#   The paper writes a missing value as a star, and we sometimes call it a *gap*.
# - **Distance** between two values: their difference as a share of their column's range.
# - **Tolerance λ**: the largest distance at which two values count as alike.
# - **Tolerance class** of a row: the rows that are alike to it in each of some chosen columns.
# - **Granule**: a tolerance class on one column. *Granular computing* works with such groups of
#   rows, and not with single ones.
# - **Lower** and **upper approximation** of a set of rows: the rows that surely belong to it, and
#   those that may, if we can see only some columns. *Rough set theory* describes sets in this way.
# - **Accuracy** of an approximation: the size of the lower one divided by that of the upper one.
# - **Degree of outlierness** of a granule: high if it is small, and the other columns describe it
#   badly.
# - **Weight** of a row in a column: high if its granule there is small.
# - **Outlier factor, OF**: the mean, over the columns, of a row's weight times its granule's
#   degree.
# - **Threshold μ** (mu): the factor above which a row is flagged as an outlier. In the
#   experiments, a row that just reaches μ is flagged too.
#
# ### Testing an outlier detector
#
# - **True outlier**: a row of the rare class that the paper chose for a data set. The other rows
#   are *ordinary*, or *inliers*.
# - **Decision column**, or **label**: the column from which the true outliers are read. A detector
#   must not see it.
# - **HCV** and **CSM**: two of the twelve data sets, on the hepatitis C virus and on conventional
#   and social media figures for films. The paper removes no cells from them, so nothing there is
#   random.
# - **Missing rate β** (beta): the share of cells that are removed before scoring.
# - **MCAR**, **MAR** and **MNAR**: values are missing completely at random, at random given the
#   other columns, or not at random because of the value itself.
# - **Baseline**: an older method with which a new one is compared. [Notebook 4](04-baselines.ipynb)
#   explains the paper's seven: CBLOF (cluster-based local outlier factor), DB (distance-based), KNN
#   (k nearest neighbours), SEQ (sequence-based), NOOF (neighbourhood-based object outlier factor),
#   IE (information entropy) and FRGOD (fuzzy rough granules).
# - **Top k**: the k rows that a method scores highest. The **top ratio** is k as a share of all
#   rows, and the **coverage** is the share of the true outliers that are among them.
# - **True positive rate** and **false positive rate**: the shares of the true outliers, and of the
#   ordinary rows, that are flagged.
# - **ROC curve** (receiver operating characteristic): the first of those rates against the second,
#   as the threshold falls.
# - **AUC**, the area under that curve: the chance that a true outlier scores above an ordinary row.
#   It is 1 for a perfect method, and 0.5 for guessing.
#
# ### Scaling and prediction
#
# - **Feature** and **target**: a column from which a model predicts, and the one that it predicts.
#   The task is *classification* if the target is a class, and *regression* if it is a number.
# - **Ordinary scalers**: *min-max* scaling divides by a feature's range, *standard* scaling by its
#   standard deviation, and *robust* scaling by the range of its middle half. The paper also counts
#   taking the logarithm.
# - **Depth** of a feature: how many questions a decision tree asks before it first uses it.
# - **KNN** (k nearest neighbours), as a model: it predicts from the k known rows that are nearest.
# - **Split**: a division of the rows into some to learn from and some to test on.
#   **Cross-validation** cuts them into *folds*, and tests on each fold in turn.
# - **Pipeline**: a scaler and a model joined, so that both learn from the same training rows.
# - **Precision** and **recall** of a class: the share of its predictions that are right, and the
#   share of its rows that are found. The **F1-score** is a mean of the two.
# - **MCC** (Matthews' correlation coefficient) and **R²**: scores for classification and for
#   regression. Both are 1 at best, and about 0 or less for a model that has learnt nothing.
# - **MAE** and **MSE**: the mean absolute error and the mean squared error, where less is better.
#
# ### Statistics
#
# - **Confidence interval** (95%): the range of values that the data leave plausible for a mean. A
#   gain is *measurable* if its whole interval lies above 0.
# - **p-value**: the chance of a difference at least as large as ours, if there were really none. A
#   result is *significant* if p is below a chosen level α (alpha).
# - **Rank**: a method's place on one data set, where 1 is the best.
# - **Friedman's test** asks whether the methods' average ranks differ by more than chance.
#   **Nemenyi's test** then says which pairs differ: those that are at least the **critical
#   difference** apart.
#
# ## Index
#
# Here is every numbered item of the two papers, in the order in which they appear. Click an item to
# go to its place in a notebook. *File* is our table or figure from the full run or, for a
# definition, the code that carries it out.
#
# The first number under *Notebook* is that place, and any further notebook tests more claims about
# the item. A paper may claim several things about one item, so "2 consistent, 1 differs" means that
# we tested three claims. A definition cannot be right or wrong, but a published number can check
# that we read it as the authors did: "exact (through Table 2)" means that our code for it gives
# Table 2 exactly.

# %%
run = page.others()
page.say(f"The verdicts below come from {run.source}.")

# %% [markdown]
# ### Index of the outlier paper

# %%
page.say(index.as_markdown("outlier", run.claims))

# %% [markdown]
# ### Index of the DTization paper

# %%
page.say(index.as_markdown("dtization", run.claims))

# %% [markdown]
# ## Conclusion
#
# Both methods rest on a simple idea: count the rows that are alike, or let a tree say which
# features matter. Whether those ideas work as well as published is the subject of the notebooks
# that follow. The first of them builds the outlier factor on a table small enough to check by hand.
#
# **Next:** [1. The outlier factor, step by step](01-worked-example.ipynb)

# %% tags=["hide-input"]
page.finish()
