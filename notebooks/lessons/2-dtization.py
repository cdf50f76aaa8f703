# %% [markdown]
# # 17. Lesson: scaling that looks at the classes
#
# About 20 minutes, with [the DTization walkthrough](10-dtization.ipynb) open beside you.
#
# **Aims.** By the end you can scale a feature robustly, turn a depth in a tree into a weight, and
# test a supervised scaler without fooling yourself.
#
# **Prerequisites.** Quartiles, NumPy arrays, and the idea of a decision tree, of nearest neighbours
# and of a test set. No network.
#
# **How it works.** Run the cells in order, also those that show an earlier run's output.
# Replace each `...` and run the cell. The numbering goes on from
# [the first lesson](16-lesson-outlier-factor.ipynb), which you do not need.
# [Worked solutions](18-solutions.ipynb) are there when you have tried.
#
# **To start afresh.** Work in a copy: first choose *File → Save Notebook As*, call it
# `notebooks/my-17.ipynb`, and discard any changes to the original. For a clean start, make another
# copy. If you have saved over this lesson, close it and
# [restore both its files](../docs/teaching.md#reset-a-lesson), the `.ipynb` and the `.py`.
#
# | Notation | In code | Meaning |
# |---|---|---|
# | $x$ | `x` | one feature's values |
# | $Q_1$, $Q_3$ | `np.quantile(x, 0.25)`, `np.quantile(x, 0.75)` | its quartiles |
# | $nf$ | `nf` | the number of features |
# | $d$ | `d` | the depth at which the tree first uses a feature; the root is 0 |
# | $S$ | `DTization().fit(X, y).weights_` | the features' weights |

# %% [markdown]
# ## An equal footing (5 minutes)
#
# Nearest neighbours add up differences, so a feature in milligrams drowns one in grams.
#
# **Exercise 9.** Scale the array `x` so that its first quartile lands on 0 and its third on 1.

# %%
import numpy as np

from irvis import DTization
from irvis.classroom.exercises import check


def robust(x):
    return ...


check(9, robust)

# %% [markdown]
# ## An unequal one (5 minutes)
#
# DTization then weights each feature by $2^{(nf - d)/nf} - 1$.
#
# **Exercise 10.** Write that weight. A deep feature should count for little, but never for nothing
# or less: past the last depth with a positive weight, keep that weight.


# %%
def depth_weight(d, nf):
    return ...


check(10, depth_weight)

# %% [markdown]
# ## A scaler that can cheat (10 minutes)
#
# Here are tables of pure noise, with classes that have nothing to do with them. No model can beat a
# coin, but for a few points of luck. We cross-validate twice: scaling the whole table first, and
# scaling inside each fold.

# %% tags=["parameters"]
seed = 0  # for the tables of noise
quick = False  # fewer of them

# %%
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from irvis.study.page import Page

page = Page("lessons/2-dtization", "dtization", seed=seed, quick=quick)
rng, accuracies = np.random.default_rng(page.parameters["seed"]), []
for _ in range(2 if page.quick else 10):
    X, y = rng.normal(size=(60, 200)), np.arange(60) % 2
    first = cross_val_score(KNeighborsClassifier(), DTization().fit_transform(X, y), y)
    inside = cross_val_score(make_pipeline(DTization(), KNeighborsClassifier()), X, y)
    accuracies.append([first.mean(), inside.mean()])
first, inside = np.mean(accuracies, axis=0)
page.say(f"Mean accuracy is {first:.0%} when we scale first, and {inside:.0%} when inside.")

# %% [markdown]
# Scaled first, the tree saw the test rows' classes, and picked the features that happen to fit
# them.
#
# **Exercise 11.** Return the test rows, scaled by a `DTization()` in a way that cannot cheat. You
# may not need every argument.


# %%
def scale_test_rows(X_train, y_train, X_test, y_test):
    return ...


check(11, scale_test_rows)

# %% [markdown]
# ## Conclusion
#
# A scaler that looks at the classes is part of the model, and must be fitted with it.
#
# **To discuss.** Multiplying a feature by a weight changes nothing for linear regression, or for a
# tree. Why? For which models could DTization matter? [The
# comparison](13-dtization-comparison.ipynb) measures how much it does.

# %% tags=["hide-input"]
page.finish()
