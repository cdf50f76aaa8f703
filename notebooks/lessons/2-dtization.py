# %% [markdown]
# # Lesson 2. Scaling that looks at the classes
#
# A model that measures distances depends on the units of its **features**, the columns from which
# it predicts. So we usually **scale** them to comparable sizes first. **DTization** goes further.
# It grows a decision tree (hence "DT") to predict each row's **class**, and gives more weight to
# the features that the tree uses early. **How does such a scaler work, and how do we test it
# without fooling ourselves?**
#
# The lesson takes about 25 minutes, with [notebook 10](../10-dtization.ipynb) open beside you. Its
# exercises are numbered on from [lesson 1](1-outlier-factor.ipynb), which you do not need.
#
# **Aims.** By the end you can scale a feature so that a wild value does no harm, turn a depth in a
# tree into a weight, and test a scaler that looks at the classes.
#
# **Prerequisites.** You need quartiles, NumPy arrays, and the idea of a decision tree, of nearest
# neighbours and of test rows. You need no network.
#
# **How it works.** Run the cells in order, also those that show the output of an earlier run. In
# each exercise, replace the `...` by your answer and run the cell. `check` then says what is wrong,
# if anything. [Worked solutions](solutions.ipynb) are there when you have tried.
#
# **To start afresh**, run these two lines in a new cell, and follow the link that appears. It leads
# to a clean copy of this lesson. Your answers so far stay where they are.
#
# ```python
# from irvis.classroom.afresh import start_afresh
# start_afresh(2)
# ```
#
# | Notation | In code | Meaning |
# |---|---|---|
# | $x$ | `x` | one feature's values |
# | | `X`, `y` | a table of features, and the class of each of its rows |
# | $Q_1$, $Q_3$ | `np.quantile(x, 0.25)`, `np.quantile(x, 0.75)` | the first and third quartile |
# | $nf$ | `nf` | the number of features |
# | $d$ | `d` | the depth at which the tree first uses a feature; the root has depth 0 |
# | | `DTization().fit(X, y).depths_` | every feature's $d$, or `inf` if the tree never uses it |
# | $S$ | `DTization().fit(X, y).weights_` | every feature's weight |

# %% tags=["parameters"]
seed: int = 0  # the seed of the tables of noise; the exercises do not depend on it
quick: bool = False  # True draws two tables of noise in place of ten
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from irvis import DTization
from irvis.classroom.dtization_exercises import loans
from irvis.classroom.exercises import check
from irvis.plots import dtization as draw
from irvis.study.page import Page

page = Page(
    "lessons/2-dtization", "dtization", seed=seed, quick=quick, out=out, job=job
)  # checks the parameters

# %% [markdown]
# ## An equal footing (5 minutes)
#
# To find a row's nearest neighbours, we add up its differences from other rows over all features.
# So a feature in milligrams drowns one in grams. **Robust scaling** mends that with the
# **quartiles**: a quarter of a feature's values lie below $Q_1$, and a quarter above $Q_3$.
#
# **Exercise 9.** Scale the array `x` so that its first quartile lands on 0 and its third on 1.


# %%
def robust(x):
    """Return the array x, scaled so that Q1 becomes 0 and Q3 becomes 1."""
    return ...


check(9, robust)

# %% [markdown]
# ## An unequal one (10 minutes)
#
# A decision tree begins at its **root**, with the question that best tells the classes apart. The
# **depth** of a later question is the number of questions that come before it. DTization takes a
# feature that the tree uses early to be important, and multiplies each scaled feature by the
# **weight** $2^{(nf - d)/nf} - 1$. Here $nf$ is a single name, for the number of features, and $d$
# is the depth. This is notebook 10's formula, with its exponent $\log(2)/nf$ filled in.
#
# **Exercise 10.** Write that weight. A deep feature should count for little, but its weight must
# never be 0 or less. The formula reaches 0 at $d = nf$, so from there on, use the weight of the
# depth $nf - 1$.


# %%
def depth_weight(d, nf):
    """Return the weight of one of nf features, which the tree first uses at depth d."""
    return ...


check(10, depth_weight)

# %% [markdown]
# Here is a tree for some made-up applications for a loan. They have four features: `age`, `debt`,
# `income` and `savings`. Each blue box is a question, and each white one is a class.

# %%
applicants, decisions = loans()
loan_tree = DTization().fit(applicants, decisions).tree_
draw.bare_tree(loan_tree, "Is the loan granted? At each question, yes leads to the left")

# %% [markdown]
# **Exercise 10b.** Read each feature's depth off the tree, and give the four weights in the order
# age, debt, income, savings, as a list such as `[0.25, 0.25, 0.25, 0.25]`. For a feature that the
# tree never uses, take $d = nf - 1$. Give each weight to two decimals or more.

# %%
check("10b", ...)

# %% [markdown]
# ## A scaler that can cheat (10 minutes)
#
# The next cell draws tables of pure noise, with two classes that have nothing to do with them. So a
# model's **accuracy**, the share of the test rows whose class it gets right, should be 50%, give or
# take a few points of luck.
#
# We measure it by **cross-validation**. The rows are split into five **folds**, and each fold in
# turn is the test rows for a model that learns from the other four, the **training rows**. We do so
# in two ways. The first scales the whole table beforehand. The second puts the scaler and the model
# into a **pipeline**, which fits both anew to each fold's training rows.


# %%
def accuracies_on_noise(rng):
    """Draw a table of noise, and return the accuracy when scaling beforehand and in a pipeline."""
    X = rng.normal(size=(60, 200))
    y = np.arange(60) % 2
    scaled = DTization().fit_transform(X, y)
    beforehand = cross_val_score(KNeighborsClassifier(), scaled, y)
    in_pipeline = cross_val_score(make_pipeline(DTization(), KNeighborsClassifier()), X, y)
    return beforehand.mean(), in_pipeline.mean()


generator = np.random.default_rng(seed)
n_tables = 2 if page.quick else 10
accuracies = [accuracies_on_noise(generator) for _ in range(n_tables)]
mean_beforehand, mean_in_pipeline = np.mean(accuracies, axis=0)
page.say(
    f"On {n_tables} tables of noise (seed {seed}), the mean accuracy is {mean_beforehand:.0%} when "
    f"we scale beforehand, and {mean_in_pipeline:.0%} in a pipeline."
)

# %% [markdown]
# The pipeline's accuracy is within luck of 50%, but the other is not. When we scaled beforehand,
# the tree saw the classes of the test rows too, and picked the features that happen to fit them.
# This is called a **leak**, and it makes a model look better than it is.
#
# **Exercise 11.** Return the test rows, scaled by a `DTization()` in a way that cannot cheat. You
# may not need every argument.


# %%
def scale_test_rows(X_train, y_train, X_test, y_test):
    """Return X_test, scaled by a DTization that cannot cheat."""
    return ...


check(11, scale_test_rows)

# %% [markdown]
# ## Conclusion
#
# DTization is robust scaling, followed by a weight for each feature. Since the weights come from
# the classes, the scaler is part of the model, and must be fitted to the training rows alone.
#
# **To discuss.** Multiplying a feature by a weight changes nothing for linear regression, or for a
# tree. Why? For which models could DTization matter?
# [Notebook 13](../13-dtization-comparison.ipynb) measures how much it does.
#
# **Next:** [Lesson 3. Audit a result](3-audit.ipynb)

# %% tags=["hide-input"]
page.finish()
