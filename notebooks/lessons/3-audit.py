# %% [markdown]
# # Lesson 3. Audit a result
#
# A study says that one outlier detector beats three others on every data set, and you are its
# referee. To **audit** a result is to compute it again, and to find the cause of any difference.
# **Is the winner really better?** The study is made up for this lesson. Its data and methods are
# real, and so is every number in its table. The lesson takes about 45 minutes.
#
# **Aims.** By the end you can say what the usual measure of a detector means, narrow down why a
# result does not reproduce, and test your explanation.
#
# **Prerequisites.** You need pandas columns and dictionaries, but no other lesson and no network.
#
# **How it works.** Run the cells in order, also those that show the output of an earlier run. In
# each exercise, replace the `...` by your answer and run the cell. `check` then says what is wrong,
# if anything. Give a number to two decimals or more, and make sure that every digit is right.
# [Worked solutions](solutions.ipynb) are there when you have tried.
#
# **To start afresh**, run these two lines in a new cell, and follow the link that appears. It leads
# to a clean copy of this lesson. Your answers so far stay where they are.
#
# ```python
# from irvis.classroom.afresh import start_afresh
# start_afresh(3)
# ```
#
# | In code | Meaning |
# |---|---|
# | `X`, `is_outlier` | a table, and for each of its rows whether it is truly an outlier |
# | `sets` | several data sets, as a dictionary `{name: (X, is_outlier)}` |
# | `audit.reported()` | the study's table of results |
# | `public()` | the data sets as anyone can get them |
# | `archived("KNN")` | the data sets as the authors' script handed them to that method |
# | `audit.run(sets)`, `audit.run(sets, "KNN")` | the results of all four methods, or of one |

# %% tags=["parameters"]
seed: int = 0  # the seed of the random scores; the exercises do not depend on it
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
from sklearn.metrics import roc_auc_score

from irvis.classroom import audit
from irvis.classroom.audit import archived, public
from irvis.classroom.exercises import check
from irvis.study.page import Page

page = Page("lessons/3-audit", seed=seed, out=out, job=job)  # checks the parameter
page.record_data(audit.NAMES)  # notes which data sets this run uses

# %% [markdown]
# ## The claim (5 minutes)
#
# A **detector** gives each row of a table a score, which is higher the stranger the row is. The
# study compares four, and you need not know how they work. **KNN** measures the distance to a row's
# k-th nearest neighbour, and **DB** (distance-based) its distances to all rows. **IE** (information
# entropy) and **SEQ** (sequence-based) start from how many rows resemble it.
#
# In the study's three data sets, the rows of a rare class count as the **true outliers**. A
# detector's **AUC** (area under the curve) is the chance that it scores a true outlier above an
# ordinary row. So 1 is perfect, and tossing a coin gives 0.5. Here are the study's AUCs.

# %%
reported = audit.reported()
reported

# %%
knn_on_glass = reported.loc["glass", "KNN"]
page.say(
    "Take the first cell. If we pick a true outlier and an ordinary row of the glass data at "
    f"random, KNN gives the outlier the higher score in {knn_on_glass:.1%} of the cases."
)

# %% [markdown]
# **Exercise 12.** By how much does the winner's mean AUC lead that of the best other method? Before
# you go on, write down three ways in which such a lead could arise.

# %%
check(12, ...)

# %% [markdown]
# ## Know your measure (10 minutes)
#
# **Exercise 13.** Write the AUC. Of all pairs of an outlier and an ordinary row, in what share does
# the outlier score higher? A tie counts one half. Both arguments are NumPy arrays.


# %%
def auc(scores, is_outlier):
    """Return the chance that a true outlier scores above an ordinary row."""
    return ...


check(13, auc)

# %% [markdown]
# How far does luck alone go? We score the rows with random numbers 100 times, and let scikit-learn
# compute each AUC. A cell of the study's table that lies in its data set's range could be luck
# alone.


# %%
def range_of_luck(is_outlier, rng):
    """Return the two AUCs between which nine in ten random scorings lie."""
    aucs = [roc_auc_score(is_outlier, rng.random(len(is_outlier))) for _ in range(100)]
    return np.quantile(aucs, [0.05, 0.95])


generator = np.random.default_rng(seed)
print(f"Nine in ten random AUCs (seed {seed}) lie")
for dataset, (_, true_outliers) in public().items():
    low, high = range_of_luck(true_outliers, generator)
    print(f"between {low:.2f} and {high:.2f} on {dataset}")

# %% [markdown]
# ## Run it yourself (5 minutes)
#
# **Exercise 14.** Run all four methods on the public data sets. For which methods do you not get
# the reported AUCs? Give a set of names.

# %%
sets = public()
check(14, ...)

# %% [markdown]
# ## Find a cause (10 minutes)
#
# You ask the authors, and they send the tables that their script handed to each method. The script
# had replaced the columns' names by c1, c2 and so on. Here is the start of one table. Each row is a
# piece of glass, and each column is something that was measured on it.

# %%
X, is_outlier = archived("KNN")["glass"]
X.head(3)

# %% [markdown]
# **Exercise 15.** Look through the other tables. One column should not be there: which? Your `auc`
# can judge a column as well as a detector. Give `check` a sentence, in quotation marks, that names
# the column and says what it is. It judges only the name.

# %%
check(15, ...)

# %% [markdown]
# ## Test your explanation (15 minutes)
#
# So far you have a suspect. If it is the cause, the winner's lead should go when the suspect goes.
#
# **Exercise 16.** Drop that column from the winner's three tables, and run the winner again. What
# is its mean AUC now? Give `check` that number, and then compare it with your run in exercise 14.


# %%
def without(sets, column):
    """Return the data sets with one column dropped from each."""
    return {name: (X.drop(columns=column), is_outlier) for name, (X, is_outlier) in sets.items()}


check(16, ...)

# %% [markdown]
# The authors reply: "Of course it fell. Any method suffers when you take a column away." They may
# be right, so you need a **negative control**: the same test on an explanation that is wrong on
# purpose. If dropping an innocent column costs as much, your test has shown nothing.
#
# **Exercise 17.** Keep the suspect, and drop each other column from c1 to c10 in turn. What is the
# lowest of the nine mean AUCs? Guess first, once as the authors would and once as yourself.

# %%
check(17, ...)

# %% [markdown]
# **Exercise 18.** Correct the study. In a comparison that says how the methods would do on new
# data, how large is the winner's lead? As in exercise 12, that is its mean AUC minus that of the
# best other method. It may be negative.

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
# tables? Try it. In [our audit of a real paper](../09-audit.ipynb), we did not have the authors'
# tables. What could you still do in that case?
#
# That ends the lessons. Two notebooks to print follow, and then
# [the worked solutions](solutions.ipynb).
#
# **Next:** [Handout: the outlier factor and DTization](handout.ipynb)

# %% tags=["hide-input"]
page.finish()
