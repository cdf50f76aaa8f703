# %% [markdown]
# # Lesson 1. The outlier factor
#
# An **outlier** is a row that is unlike the rest of its table. Most methods that look for one need
# a complete table, but real tables have missing values. The **outlier factor** (OF) of
# [Zhao, Yang, Li and Yu (2023)](https://doi.org/10.3233/JIFS-230737), which we call *the paper*,
# scores each row of the table as it is. **What makes that score high, and what does a missing value
# do to it?**
#
# The lesson takes about 55 minutes, with [notebook 1](../01-worked-example.ipynb) open beside you.
# That notebook follows the first row of a small table through the paper's definitions, whose
# numbers are in its headings. You will follow the other rows.
#
# **Aims.** By the end you can measure a distance that involves a missing value, find the rows that
# resemble a row, work out a degree of outlierness, and name the outlier factor's weak spot.
#
# **Prerequisites.** You need sets (⊆, ∩), and enough Python to write a function with a
# comprehension. You need no rough set theory, and no network.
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
# start_afresh(1)
# ```
#
# Here is the notation, to look back at. Each term is explained when you reach it.
#
# | Notation | In code | Meaning |
# |---|---|---|
# | $o$, $n$ | `o`, `n` | an object (a row) of `table`, and how many there are |
# | $a$; $P$, $E$ | `a`; `P`, `E` | an attribute (a column); sets of attributes |
# | $*$ | `None` | a missing value |
# | $V_a^*$ | `S.known_values(a)` | the different known values of $a$ |
# | $d(a(o), a(o'))$ | `S.distance(a, o, other)` | how far apart two cells are, from 0 to 1 |
# | $\lambda$ | `lam` | the tolerance: the largest distance that counts as alike |
# | $P_\lambda(o)$ | `tolerance_class(P, o, lam)` | the objects that resemble $o$ on all of $P$ |
# | $g$ | `g` | a granule: a tolerance class on one attribute |
# | $\underline{E_\lambda}(g)$, $\overline{E_\lambda}(g)$ | | lower and upper approximation |
# | $\alpha$, $DO$, $\omega$ | | accuracy, degree of outlierness, weight |
# | $OF(o)$ | `IRVIS(table, lam).factors()` | the outlier factor of every object |
# | $\mu$ | `mu` | the threshold: an object with a higher factor is an outlier |

# %% tags=["parameters"]
lam: float = 0.5  # the tolerance λ at which the explorer starts; the exercises always use 0.5
mu: float = 0.35  # the threshold μ at which the explorer starts
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
from irvis import IRVIS, PaperTable
from irvis.classroom.exercises import check
from irvis.classroom.explorer import Explorer
from irvis.study.page import Page
from irvis.study.published import table_1

page = Page("lessons/1-outlier-factor", lam=lam, mu=mu, out=out, job=job)  # checks the parameters

table = table_1()  # the paper's example, as a DataFrame
S = IRVIS(table, lam=0.5)  # computes the paper's definitions on that table
n = len(table)

# %% [markdown]
# ## Distances (10 minutes)
#
# The paper calls a row an **object**, a column an **attribute**, and the whole table an
# **incomplete real-valued information system** (IRVIS). In its example, the object o1 has the value
# 23.6 on the attribute a1 and 200 on a2. The star says that its value on a3 is missing.

# %%
PaperTable.from_frame(table, "The paper's Table 1", digits=1, missing="*")

# %% [markdown]
# The **distance** between two values of an attribute runs from 0 to 1. Read notebook 1 as far as
# the end of its section on Definition 2.4, and then work these two on paper.
#
# **Exercise 1.** How far apart are o6 and o7 on a3?

# %%
check(1, ...)

# %% [markdown]
# **Exercise 2.** How far apart are o2 and o5 on a2, where the value of o2 is missing?

# %%
check(2, ...)

# %% [markdown]
# ## Who resembles whom (10 minutes)
#
# From here on, let the computer measure. This is the distance between o2 and o6 on a3.

# %%
S.distance("a3", "o2", "o6")

# %% [markdown]
# The **tolerance λ** is the largest distance at which two values count as alike. The **tolerance
# class** of an object holds the objects that resemble it on some chosen attributes.
#
# **Exercise 3.** Write Definition 2.5: the set of those `S.objects` that are within `lam` of `o` on
# the attributes in the set `P`. Try it before you read the code in notebook 1.


# %%
def tolerance_class(P, o, lam):
    """Return the set of the objects that resemble o on the attributes P."""
    return ...


check(3, tolerance_class)

# %% [markdown]
# ## Describing a granule (10 minutes)
#
# Read on in notebook 1 to the end of Definition 3.1. A **granule** is a tolerance class on one
# attribute. If we try to recognise its members from other attributes, its **lower approximation**
# holds the sure members, and its **upper approximation** the possible ones. The **accuracy** says
# how near the two come to each other.
#
# On a3, the granule of o2 is $g = \{o_2, o_4, o_6\}$. Now cover a3, and try to recognise the
# members of $g$ from a2 alone. List each object's class on a2 at λ = 0.5, with your function or
# from Table 2 in notebook 1.
#
# **Exercise 4.** What is the lower approximation of $g$? Give a set, such as `{"o1", "o7"}`.

# %%
g = {"o2", "o4", "o6"}
check(4, ...)

# %% [markdown]
# **Exercise 5.** Find the upper approximation too. What is the accuracy? Give only that number.

# %%
check(5, ...)

# %% [markdown]
# ## From granules to a score (15 minutes)
#
# Read on to Definition 3.5. A granule's **degree of outlierness** (DO) is high if the granule is
# small or its accuracies are low. It is $1 - (|g|/n) \cdot M$, where $M$ is a mean of accuracies.
# The first uses all the attributes that did not make $g$. Each of the others leaves one of those
# attributes out, and is moved half-way to 1, from α to (α + 1)/2.
#
# **Exercise 5b.** What is the degree of outlierness of the same $g$, which a3 made? You have its
# accuracy by a2 alone, and need two more. Work them on paper, from Table 2 or with your function.

# %%
check("5b", ...)

# %% [markdown]
# An object's **weight** says how rare it is on one attribute. Its outlier factor is the mean of
# weight × degree over the attributes, and it counts as an outlier if that is above the
# **threshold μ**.
#
# **Exercise 6.** Write the weight of an object whose granule holds `size` of the `n` objects. Then
# ask yourself which objects of Table 1 get the largest weight possible, and why.


# %%
def weight(size, n):
    """Return the weight of an object whose granule holds `size` of the n objects."""
    return ...


check(6, weight)

# %% [markdown]
# ## What a missing value does (10 minutes)
#
# The explorer shows every step at once, in three panels. The first ranks the objects by their
# outlier factors. The second is Table 1, where you can press a value to **blank** it, which makes
# it missing, and press it again to restore it. In the third, each column is a set, and a dot marks
# a member. It takes one granule, and describes it by all the other attributes, and then with each
# of those left out in turn. Each accuracy is the number of dots in the lower approximation, divided
# by that in the upper one.
#
# Before each move, guess what will happen. Only one value is blank at a time. To blank several, set
# them to `None` in a copy of `table`, and pass that copy. You can also pass a table of your own,
# with up to 12 rows and 3 or 4 columns.

# %%
Explorer(table, lam, mu)

# %% [markdown]
# **Exercise 7.** At λ = 0.5, the most ordinary object is o4. Suppose that its value on a2 had gone
# unrecorded: blank that cell. What is the factor of o4 now?

# %%
check(7, ...)

# %% [markdown]
# **Exercise 8.** Restore the cell, choose the object o3, and raise λ. What is the smallest λ at
# which its class on a1 holds more than o3 itself? Try to find that number without the slider.

# %%
check(8, ...)

# %% [markdown]
# ## Conclusion
#
# The factor is high for an object whose granules are small and hard to describe. Nothing about o4
# changed in exercise 7 but our knowledge of it, and yet it became stranger.
#
# **To discuss.** When is a missing value really a sign of an odd row, and when is it not? How would
# you change the factor so that a missing value is no evidence either way? Compare your idea with
# ours, which is in [the worked solutions](solutions.ipynb).
#
# **Next:** [Lesson 2. Scaling that looks at the classes](2-dtization.ipynb)

# %% tags=["hide-input"]
page.finish()
