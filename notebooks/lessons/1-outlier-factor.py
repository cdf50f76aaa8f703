# %% [markdown]
# # 16. Lesson: finding outliers in a table with gaps
#
# About 45 minutes, with [the walkthrough](01-worked-example.ipynb) open beside you. It follows o1;
# you will follow the other objects.
#
# **Aims.** By the end you can measure a distance that involves a gap, build tolerance classes and
# approximations, say what the outlier factor rewards, and name its weak spot.
#
# **Prerequisites.** Sets (⊆, ∩), and enough Python to write a function with a comprehension. No
# rough sets, and no network.
#
# **How it works.** Run the cells in order, also those that show an earlier run's output.
# Replace each `...` and run the cell; `check` says what is wrong, if anything.
# Give two decimals or more; every digit that you give must be right.
# [Worked solutions](18-solutions.ipynb) are there when you have tried.
#
# **To start afresh.** Work in a copy: first choose *File → Save Notebook As*, call it
# `notebooks/my-16.ipynb`, and discard any changes to the original. For a clean start, make another
# copy. If you have saved over this lesson, close it and
# [restore both its files](../docs/teaching.md#reset-a-lesson), the `.ipynb` and the `.py`.
#
# | Notation | In code | Meaning |
# |---|---|---|
# | $o$, $n$ | `o`, `n` | an object (a row) of `table`, and how many there are |
# | $a$; $P$, $E$ | `a`; `P`, `E` | an attribute (a column); sets of attributes |
# | $*$ | `None` | a gap |
# | $V_a^*$ | `S.known_values(a)` | the different known values of $a$ |
# | $d(a(o), a(o'))$ | `S.distance(a, o, y)` | how far apart two cells are, from 0 to 1 |
# | $\lambda$ | `lam` | the tolerance: the largest distance that counts as alike |
# | $P_\lambda(o)$ | `tolerance_class(P, o, lam)` | the objects alike to $o$ on all of $P$ |
# | $g$ | `g` | a granule: a class on one attribute |
# | $\underline{E_\lambda}(g)$, $\overline{E_\lambda}(g)$ | | lower and upper approximation |
# | $\alpha$, $DO$, $\omega$ | | accuracy, degree of outlierness, weight |
# | $OF(o)$, $\mu$ | `IRVIS(table, lam).factors()`, `mu` | every row's factor, and the threshold |

# %% tags=["hide-input"]
from irvis.study.published import table_1

table_1().astype(object).fillna("*")

# %% [markdown]
# ## Distances (10 minutes)
#
# Read the walkthrough as far as Definition 2.4. Work these two on paper.
#
# **Exercise 1.** How far apart are o6 and o7 on a3?

# %%
from irvis import IRVIS
from irvis.classroom.exercises import check
from irvis.study.published import table_1

table = table_1()
S, n = IRVIS(table, lam=0.5), len(table)

check(1, ...)

# %% [markdown]
# **Exercise 2.** How far apart are o2 and o5 on a2, where o2 has a gap?

# %%
check(2, ...)

# %% [markdown]
# ## Who resembles whom (10 minutes)
#
# From here on, let the computer measure.

# %%
S.distance("a3", "o2", "o6")

# %% [markdown]
# **Exercise 3.** Write Definition 2.5: the set of those `S.objects` that are within `lam` of `o` on
# the attributes `P`. Try it before you read the walkthrough's code.


# %%
def tolerance_class(P, o, lam):
    return ...


check(3, tolerance_class)

# %% [markdown]
# ## Describing a granule (10 minutes)
#
# Read the walkthrough on approximations. On a3, the granule of o2 is $g = \{o_2, o_4, o_6\}$. Now
# cover a3, and try to recognise the members of $g$ from a2 alone. List each object's class on a2,
# with your function or from the walkthrough's Table 2.
#
# **Exercise 4.** What is the lower approximation of $g$? Give a set, such as `{"o1", "o7"}`.

# %%
g = {"o2", "o4", "o6"}
check(4, ...)

# %% [markdown]
# **Exercise 5.** Find the upper approximation too. What is the accuracy?

# %%
check(5, ...)

# %% [markdown]
# ## From granules to a score (5 minutes)
#
# Read on to Definition 3.5.
#
# **Exercise 6.** Write the weight of an object whose granule holds `size` of the `n` objects. Then
# ask yourself which objects of Table 1 get the largest weight possible, and why.


# %%
def weight(size, n):
    return ...


check(6, weight)

# %% [markdown]
# ## What a gap does (10 minutes)
#
# The explorer shows every step at once. A dot marks a member of a set. Before each move, guess
# what will happen. To blank several cells, set them to `None` in a copy of `table`, and pass that.

# %% tags=["parameters"]
lam = 0.5  # where the explorer's λ starts; the exercises use one half
mu = 0.35  # where its μ starts

# %%
from irvis.classroom.explorer import Explorer
from irvis.study.page import Page

page = Page("lessons/1-outlier-factor", lam=lam, mu=mu)
Explorer(table, **page.parameters)

# %% [markdown]
# **Exercise 7.** The most ordinary object is o4. Suppose that its a2 had gone unrecorded: blank
# that cell. What is the factor of o4 now?

# %%
check(7, ...)

# %% [markdown]
# **Exercise 8.** Restore the cell, choose o3, and raise $\lambda$. What is the smallest $\lambda$
# at which its class on a1 holds more than o3 itself? Can you get the number without the slider?

# %%
check(8, ...)

# %% [markdown]
# ## Conclusion
#
# The factor is high for an object whose granules are small and hard to describe. Nothing about o4
# changed in exercise 7 but our knowledge of it, and yet it became stranger.
#
# **To discuss.** When is a gap really a sign of an odd row, and when is it not? How would you
# change the factor so that a gap is no evidence either way? Compare your idea with
# [ours](14-joint-factor.ipynb).

# %% tags=["hide-input"]
page.finish()
