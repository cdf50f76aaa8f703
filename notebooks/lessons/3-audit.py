# %% [markdown]
# # 21. Lesson: audit a result
#
# About 45 minutes. A study says that one outlier detector beats three others on every data set, and
# you are its referee. The study is made up for this lesson. Its data and methods are real, and so
# is every number in its table.
#
# **Aims.** By the end you can say what an AUC measures, narrow down why a result does not
# reproduce, and test your explanation against a control.
#
# **Prerequisites.** pandas columns and dictionaries. No other lesson, and no network.
#
# **How it works.** Run the cells in order, also those that show an earlier run's output.
# Replace each `...` and run the cell; `check` says what is wrong, if anything.
# Give two decimals or more; every digit that you give must be right.
# [Worked solutions](18-solutions.ipynb) are there when you have tried.
#
# **To start afresh.** Work in a copy: first choose *File → Save Notebook As*, call it
# `notebooks/my-21.ipynb`, and discard any changes to the original. For a clean start, make another
# copy. If you have saved over this lesson, close it and
# [restore both its files](../docs/teaching.md#reset-a-lesson), the `.ipynb` and the `.py`.
#
# | In code | Meaning |
# |---|---|
# | `X`, `is_outlier` | a table, and for each of its rows whether it is truly an outlier |
# | `sets` | a dictionary `{name: (X, is_outlier)}` of data sets |
# | `audit.reported()` | the study's table of AUCs |
# | `public()` | the sets as anyone can get them |
# | `archived("KNN")` | the sets as the authors' script handed them to that method |
# | `audit.run(sets)`, `audit.run(sets, "KNN")` | a table of AUCs, for all four methods or for one |

# %% [markdown]
# ## The claim (5 minutes)
#
# A detector gives each row a score, higher meaning stranger. Its *AUC* is the
# chance that a true outlier scores above an ordinary row: 1 is perfect, and a coin gets one half.

# %%
from irvis.classroom import audit

audit.reported()  # the study's AUCs

# %% [markdown]
# **Exercise 12.** By how much does the winner's mean AUC lead that of its best rival? Before you go
# on, write down three ways in which such a lead could arise.

# %%
import numpy as np

from irvis.classroom.audit import archived, public
from irvis.classroom.exercises import check

check(12, ...)

# %% [markdown]
# ## Know your ruler (10 minutes)
#
# **Exercise 13.** Write the AUC. Of all pairs of an outlier and an ordinary row, in what share does
# the outlier score higher? A tie counts one half. Both arguments are NumPy arrays.


# %%
def auc(scores, is_outlier):
    return ...


check(13, auc)

# %% [markdown]
# How far does luck alone go? We score the rows with random numbers, many times. Which cells of the
# study's table could be luck?

# %% tags=["parameters"]
seed = 0  # for the random scores; the exercises do not depend on it

# %%
from sklearn.metrics import roc_auc_score

from irvis.study.page import Page

page = Page("lessons/3-audit", seed=seed)
page.record_data(audit.NAMES)
rng = np.random.default_rng(page.parameters["seed"])
lines = []
for name, (X, is_outlier) in public().items():
    luck = [roc_auc_score(is_outlier, rng.random(len(X))) for _ in range(100)]
    low, high = np.quantile(luck, [0.05, 0.95])
    lines.append(f"- On {name}, nine in ten random AUCs lie between {low:.2f} and {high:.2f}.")
page.say("\n".join(lines))

# %% [markdown]
# ## Run it yourself (5 minutes)
#
# **Exercise 14.** Run all four methods on the public sets. Which methods' reported AUCs do not come
# out? Give a set of names.

# %%
sets = public()
check(14, ...)

# %% [markdown]
# ## Find a cause (10 minutes)
#
# You ask the authors, and they send the tables that their script handed to each method. The script
# had dropped the columns' names. Here is the start of one.

# %%
X, is_outlier = archived("KNN")["glass"]
X.head(3)

# %% [markdown]
# **Exercise 15.** Look through the other tables. One column should not be there: which? Your `auc`
# can judge a column as well as a detector. Say in a sentence what that column is.

# %%
check(15, ...)

# %% [markdown]
# ## Test your explanation (15 minutes)
#
# So far you have a suspect. If it is the cause, the result should go when it goes.
#
# **Exercise 16.** Drop that column from the winner's three tables, and run the winner again. What
# is its mean AUC now? Does it match your run in exercise 14?


# %%
def without(sets, column):
    return {name: (X.drop(columns=column), is_outlier) for name, (X, is_outlier) in sets.items()}


check(16, ...)

# %% [markdown]
# The authors reply: "Of course it fell. Any method suffers when you take a column away." They may
# be right, so you need a *control*: the same treatment, given where it should do nothing.
#
# **Exercise 17.** Keep the suspect, and drop each other column from c1 to c10 in turn. What is the
# lowest of the nine mean AUCs? Guess first, once as the authors would and once as yourself.

# %%
check(17, ...)

# %% [markdown]
# **Exercise 18.** Correct the study. In a contest that says how the methods would do on new data,
# what is the lead of exercise 12? It may be negative.

# %%
check(18, ...)

# %% [markdown]
# ## Conclusion
#
# An audit has four steps: reproduce the result, find what differs, remove that, and show that
# removing something else would not have done as well.
#
# **To discuss.** Write your report in three sentences. What have you shown, and what do you only
# infer? Do you know that the authors meant it? Would it be fair to hand every method the winner's
# tables? Try it. [Our audit of a real paper](09-audit.ipynb) had no archive to look at: what could
# you still do?

# %% tags=["hide-input"]
page.finish()
