# %% [markdown] slideshow={"slide_type": "slide"}
# # 1. The outlier factor, step by step
#
# An **outlier** is a row that is unlike the rest of its table, such as a faulty measurement or a
# patient with a rare disease. Most methods that look for outliers need a complete table, so any
# missing values have to be guessed first. Zhao, Yang, Li and Yu propose a score that takes the
# table as it is, in *Outlier detection for incomplete real-valued data via rough set theory and
# granular computing*. They call it the **outlier factor** (OF). A row gets a high factor if, column
# by column, few other rows resemble it.
#
# The paper works through a table of seven rows, and publishes the numbers of each step. **Do its
# definitions give those numbers?** We need to know before we can trust our code on real data.

# %% [markdown] slideshow={"slide_type": "skip"}
# We turn each formula into a short Python function, and check the published values with `assert`,
# which stops with an error if its condition is false. The headings give the paper's own numbering,
# so that you can read the two side by side.

# %% [markdown] slideshow={"slide_type": "skip"}
# The functions are yours to edit. Change one, run its cell, and then run the cells below it to see
# what follows. A check that fails tells you that you have left the paper's method, and you can
# carry on with the next cell.
#
# The method has two settings, the tolerance λ (lambda) and the threshold μ (mu), which we explain
# when we reach them. The walkthrough always uses the paper's values. Those in the next cell are for
# the end of the notebook, where you experiment with an explorer and with a table of your own.

# %% slideshow={"slide_type": "skip"} tags=["parameters"]
lam: float = 0.5  # the tolerance λ: how far apart two values may be and still count as alike
mu: float = 0.35  # the threshold μ: a row whose factor is above it is an outlier
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %% slideshow={"slide_type": "skip"}
from collections import namedtuple
from itertools import combinations, pairwise, product
from math import isclose, isnan

import pandas as pd

import irvis
from irvis import PaperTable
from irvis.classroom.explorer import Explorer
from irvis.factor.labels import braces
from irvis.plots import example as draw
from irvis.study import published
from irvis.study.criteria import holds, not_tested
from irvis.study.page import Page
from irvis.study.worked_example import verdict_on

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page("01-worked-example", lam=lam, mu=mu, out=out, job=job)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The route (Fig. 1)
#
# The paper's Fig. 1 shows its workflow. We draw ours from its definitions, and it is also the plan
# of this notebook. Read it from left to right: each box is computed from those before it, by the
# definitions that are named below it.

# %% slideshow={"slide_type": "skip"}
stages = {
    "A table with\nmissing values": "Definition 2.2",
    "Distances\nbetween values": "Definition 2.4",
    "Tolerance\nclasses": "Definition 2.5",
    "Approximations\nand accuracies": "Definitions 2.7, 3.1",
    "Degrees\nand weights": "Definitions 3.2, 3.3",
    "Outlier\nfactors": "Definition 3.4",
    "The set of\noutliers": "Definition 3.5",
}
fig_1 = draw.workflow(stages)

# %%
fig_1

# %% [markdown] slideshow={"slide_type": "skip"}
# A diagram has no numbers to check, so the list of verdicts at the end calls it *not tested*.

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.figure(fig_1, "outlier-fig1", "Seven steps lead from a table to its outliers.")
page.judge(
    "Fig. 1",
    "The method leads from a table with missing values to a set of outliers",
    not_tested("it is a diagram"),
    "outlier-fig1",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Objects and attributes (equation 1, Definitions 2.1 and 2.2, Table 1)
#
# The paper calls a row an **object** and a column an **attribute**. Equation 1 names the set of the
# $n$ objects and the set of the $m$ attributes:
#
# $$O = \{o_1, \dots, o_n\} \qquad A = \{a_1, \dots, a_m\}$$
#
# A table that gives each object $o$ a value $a(o)$ on each attribute $a$ is an **information
# system** (Definition 2.1). It is **incomplete** if some values are missing, which the paper marks
# with a star. If the others are all numbers, it is an **incomplete real-valued information
# system**, or **IRVIS** (Definition 2.2).

# %% slideshow={"slide_type": "skip"}
table = published.table_1()  # a DataFrame, with NaN for a missing value
objects = set(table.index)
attributes = set(table.columns)
value = table.to_dict()  # value[a][o] is the paper's a(o)

# The settings of the paper's example.
EXAMPLE_LAM = 0.5
EXAMPLE_MU = 0.35

# A PaperTable shows a DataFrame under a caption.
table_1 = PaperTable.from_frame(table, "Table 1. The example's table", digits=1, missing="*")

# %% slideshow={"slide_type": "slide"}
table_1

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(table_1, "outlier-table01", lam=EXAMPLE_LAM, mu=EXAMPLE_MU)

# %% [markdown]
# The first row says that the object o1 has the value 23.6 on the attribute a1 and 200 on a2, and
# that its value on a3 is missing. Before you read on, pick the row that you find strangest.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The known values (equation 2, Example 2.3)
#
# The **known values** of an attribute are the different numbers in its column. They form a set, so
# a number that occurs twice counts once. Read the colon as "such that", and ∈ as "is in".
#
# $$V_a^* = \{\, a(o) : o \in O,\ a(o) \ne * \,\}$$


# %% slideshow={"slide_type": "skip"}
def known_values(a):
    """Return the set of the values of the attribute a that are not missing."""
    return {x for x in value[a].values() if not isnan(x)}


# %% [markdown] slideshow={"slide_type": "skip"}
# Example 2.3 lists the known values of Table 1, which gives us our first check. After each such
# check, `verdict_on` states the outcome as a **verdict** on the paper's claim. The verdict is
# *exact* if we get every published value to its last digit, and *differs* if we do not.

# %% slideshow={"slide_type": "skip"}
published_known = {"a1": {15.5, 18.3, 23.6, 25.4}, "a2": {100, 200, 300}, "a3": {10, 40, 80}}
our_known = {a: known_values(a) for a in attributes}
known_verdict = verdict_on(published_known, our_known)

assert our_known == published_known, known_verdict
known_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Table 1",
    "The example's three attributes have the published sets of known values",
    known_verdict,
    "outlier-table01",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The range of an attribute (equation 3)
#
# A difference of 10 would be huge on a1 and small on a2. To compare attributes, we will measure
# each difference against the attribute's **range**, its largest known value minus its smallest.
#
# $$\hat a = \max V_a^* - \min V_a^*$$


# %% slideshow={"slide_type": "skip"}
def value_range(a):
    """Return the largest known value of the attribute a minus the smallest."""
    known = known_values(a)
    return max(known) - min(known)


assert value_range("a2") == 300 - 100

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The distance between two values (Definition 2.4, equation 4)
#
# The **distance** between two known values is their difference as a share of the range. A missing
# value might be any of the known ones, so it equals a given one with the chance $1/|V_a^*|$, where
# the bars count the members of a set. For two missing values the paper squares that chance. In both
# cases, the distance is one minus the chance. In the formula, $o$ and $o'$ are the two objects, and
# the bars of the last line mean an absolute value.
#
# $$
# d(a(o), a(o')) = \begin{cases}
# 0 & \text{if } o = o' \\
# 1 - 1/|V_a^*|^2 & \text{if both values are missing} \\
# 1 - 1/|V_a^*| & \text{if one is missing} \\
# 0 & \text{if both are known and equal} \\
# |a(o) - a(o')| / \hat a & \text{otherwise}
# \end{cases}
# $$


# %% slideshow={"slide_type": "skip"}
def distance(a, o, other):
    """Return the distance between two objects on the attribute a, from 0 to 1."""
    x = value[a][o]
    y = value[a][other]
    if o == other:
        return 0.0
    if isnan(x) and isnan(y):
        return 1 - 1 / len(known_values(a)) ** 2
    if isnan(x) or isnan(y):
        return 1 - 1 / len(known_values(a))
    if x == y:
        return 0.0
    return abs(x - y) / value_range(a)


# %% [markdown] slideshow={"slide_type": "skip"}
# Here are three cases that you can check against Table 1, and then all the distances on a1.

# %% slideshow={"slide_type": "skip"}
assert isclose(distance("a1", "o1", "o7"), (25.4 - 23.6) / (25.4 - 15.5))
assert distance("a1", "o1", "o3") == 1 - 1 / 4  # one is missing, and a1 has four known values
assert distance("a1", "o3", "o6") == 1 - 1 / 16  # both are missing


# %% slideshow={"slide_type": "skip"}
def distances_from(o, a):
    """Return the distance on the attribute a from o to each object."""
    return {other: distance(a, o, other) for other in table.index}


distances = pd.DataFrame({o: distances_from(o, "a1") for o in table.index})
distance_table = PaperTable.from_frame(
    distances, "The distance on a1 between every two objects", digits=2
)

# %% slideshow={"slide_type": "slide"}
distance_table

# %% [markdown]
# In the row o1 and the column o7, 0.18 says that their values, 23.6 and 25.4, are 18% of the range
# apart. Now look at o3 and o6, whose values are missing. A missing value is far from every known
# one, and further still from another missing value. This will matter.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Try it: a distance
#
# How far apart are o2 and o5 on a2, where the value of o2 is missing? The other values of a2 are
# 200, 200, 300 and 100, and two more are missing.
#
# This is exercise 2 of [lesson 1](lessons/1-outlier-factor.ipynb), which checks your answer.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Tolerance classes (Definition 2.5, equations 5 and 6)
#
# The **tolerance λ** is the largest distance at which two values count as alike. The example takes
# 0.5. Two objects **resemble** each other on a set of attributes $P$ if they are within λ on
# *every* attribute of $P$. Equation 5 collects all such pairs into the **tolerance relation**
# $P_\lambda$. The **tolerance class** of $o$ holds the objects that resemble it (equation 6):
#
# $$P_\lambda(o) = \{\, o' \in O : d(a(o), a(o')) \le \lambda \text{ for all } a \in P \,\}$$


# %% slideshow={"slide_type": "skip"}
def resemble(P, o, other, lam):
    """Tell whether two objects are within lam of each other on every attribute of P."""
    return all(distance(a, o, other) <= lam for a in P)


def tolerance_class(P, o, lam):
    """Return the set of the objects that resemble o on the attributes P."""
    return {other for other in objects if resemble(P, o, other, lam)}


# %% [markdown] slideshow={"slide_type": "slide"}
# The figure shows the class of o1 on each single attribute. Each dot is an object, placed at its
# value, and the missing values stand to the right of the dotted line. The shaded band holds the
# values within λ of that of o1, so the filled dots form its class. On a3 the value of o1 is
# missing. There is no band, and o1 is alone in its class.

# %% slideshow={"slide_type": "skip"}
classes_of_o1 = {a: tolerance_class({a}, "o1", EXAMPLE_LAM) for a in attributes}
classes_figure = draw.tolerance_classes(table, "o1", EXAMPLE_LAM, classes_of_o1)

# %%
classes_figure

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.figure(
    classes_figure,
    "outlier-example-classes",
    "On each attribute, the objects inside the band around o1 form its class.",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# Every object resembles itself, and resemblance is mutual. But it does not pass from one object to
# the next: on a2, o5 resembles o1 and o1 resembles o6, yet o5 and o6 are a whole range apart. So
# classes can overlap, which is why they are called tolerance classes. *Equivalence* classes would
# split the objects into groups that do not overlap.

# %%
assert resemble({"a2"}, "o5", "o1", EXAMPLE_LAM)
assert resemble({"a2"}, "o1", "o6", EXAMPLE_LAM)
assert not resemble({"a2"}, "o5", "o6", EXAMPLE_LAM)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The granules (equation 16, Example 3.6, Table 2)
#
# The paper also calls a tolerance class a **granule**: a small group of objects that we treat as
# one. Equation 16 collects the granules of all objects, $\{P_\lambda(o) : o \in O\}$. The factor
# scores only the granules of single attributes, and from here on we mean those.
#
# Example 3.6, which we follow as far as the outliers, begins by listing them in Table 2.


# %% slideshow={"slide_type": "skip"}
def granules(a, lam):
    """Return the granule of each object on the attribute a."""
    return {o: tolerance_class({a}, o, lam) for o in table.index}


classes = pd.DataFrame({a: granules(a, EXAMPLE_LAM) for a in table.columns}, index=table.index)
table_2 = PaperTable.from_frame(
    classes, f"Table 2. The tolerance class of each object on each attribute (λ = {EXAMPLE_LAM})"
)

# %% slideshow={"slide_type": "slide"}
table_2

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(
    table_2.cells, "outlier-table02", caption=table_2.caption, lam=EXAMPLE_LAM, mu=EXAMPLE_MU
)

# %% [markdown]
# The first cell says that, judged by a1 alone, the objects that resemble o1 are o5, o7 and o1
# itself. The first row is the figure above.

# %% [markdown] slideshow={"slide_type": "skip"}
# Here is the published table, to check ours against.

# %% slideshow={"slide_type": "skip"}
published_rows = {
    "o1": [{"o1", "o5", "o7"}, {"o1", "o4", "o5", "o6"}, {"o1"}],
    "o2": [{"o2", "o4"}, {"o2"}, {"o2", "o4", "o6"}],
    "o3": [{"o3"}, {"o3"}, {"o3", "o7"}],
    "o4": [{"o2", "o4"}, {"o1", "o4", "o5", "o6"}, {"o2", "o4", "o6"}],
    "o5": [{"o1", "o5", "o7"}, {"o1", "o4", "o5"}, {"o5"}],
    "o6": [{"o6"}, {"o1", "o4", "o6"}, {"o2", "o4", "o6"}],
    "o7": [{"o1", "o5", "o7"}, {"o7"}, {"o3", "o7"}],
}
published_classes = pd.DataFrame(published_rows, index=["a1", "a2", "a3"]).T.stack()
classes_verdict = verdict_on(published_classes, classes.stack())

for (o, a), published_class in published_classes.items():
    assert classes.loc[o, a] == published_class, classes_verdict
classes_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Table 2",
    f"At λ = {EXAMPLE_LAM} the example's objects have the published tolerance classes",
    classes_verdict,
    "outlier-table02",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Lower and upper approximations (Definition 2.7, equations 9 and 10)
#
# Suppose that we are given a set of objects $X$, and must recognise its members from the attributes
# $P$ alone. An object whose whole class lies inside $X$ is surely a member, and such objects form
# the **lower approximation** of $X$. An object whose class overlaps $X$ is possibly a member, and
# such objects form the **upper approximation**. A line below $P$ marks the lower one, and a line
# above it the upper one.
#
# $$\underline{P_\lambda}(X) = \{\, o \in O : P_\lambda(o) \subseteq X \,\}$$
#
# $$\overline{P_\lambda}(X) = \{\, o \in O : P_\lambda(o) \cap X \ne \emptyset \,\}$$
#
# In Python, `<=` between sets is ⊆ ("lies inside"), and `&` is ∩ (the members that both share). The
# sign ∅ is the empty set.


# %% slideshow={"slide_type": "skip"}
def lower_approximation(P, X, lam):
    """Return the objects whose class on the attributes P lies inside the set X."""
    return {o for o in objects if tolerance_class(P, o, lam) <= X}


def upper_approximation(P, X, lam):
    """Return the objects whose class on the attributes P overlaps the set X."""
    return {o for o in objects if tolerance_class(P, o, lam) & X}


# %% [markdown] slideshow={"slide_type": "slide"}
# The first row of Table 2 holds three granules, which the example calls $g_1$, $g_2$ and $g_3$.
# Take $g_1 = \{o_1, o_5, o_7\}$, cover the column a1 that made it, and try to recognise it from a3.

# %% slideshow={"slide_type": "skip"}
g1 = classes.loc["o1", "a1"]
g2 = classes.loc["o1", "a2"]
g3 = classes.loc["o1", "a3"]

surely = lower_approximation({"a3"}, g1, EXAMPLE_LAM)
possibly = upper_approximation({"a3"}, g1, EXAMPLE_LAM)
print("surely in g1:  ", braces(surely))  # braces writes a set as the paper does
print("possibly in g1:", braces(possibly))

# %% slideshow={"slide_type": "skip"}
approximations_figure = draw.approximations(
    classes["a3"].to_dict(),
    g1,
    surely,
    possibly,
    "Recognising g = {o1, o5, o7} from a3. Below each object is its class on a3",
)

# %%
approximations_figure

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.figure(
    approximations_figure,
    "outlier-example-approximations",
    "A granule holds its lower approximation, and lies inside its upper one.",
)

# %% [markdown]
# The classes in the figure are the last column of Table 2. Those of o1 and o5 lie inside $g_1$. But
# o3 and o7 share a class, and only one of them is in $g_1$, so a3 leaves both in doubt. A set whose
# two approximations differ like this is a **rough set**, which gives the theory its name. If they
# are equal, it is an **exact set**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The accuracy (Definition 3.1, equations 11 and 17)
#
# The **accuracy** α (alpha) is the number of sure members divided by the number of possible ones.
# It is 1 if the attributes describe the set perfectly, and 0 if they make no member sure. Equation
# 11 defines it for any set. Definition 3.1 and equation 17 apply it to a granule $g$, and to a set
# $E$ of attributes that did not make that granule:
#
# $$\alpha_E^\lambda(g) = |\underline{E_\lambda}(g)| \; / \; |\overline{E_\lambda}(g)|$$


# %% slideshow={"slide_type": "skip"}
def accuracy(E, g, lam):
    """Return how well the attributes E describe the set g, from 0 to 1."""
    return len(lower_approximation(E, g, lam)) / len(upper_approximation(E, g, lam))


# %% [markdown]
# ### The nine accuracies of o1
#
# Step (1) of the example describes each granule of o1 in three ways: by both of the other
# attributes, and by each of them alone.


# %% slideshow={"slide_type": "skip"}
def described(g, E):
    """Return a row of the table: the approximations of g by the attributes E, and its accuracy."""
    return {
        "g": g,
        "E": E,
        "lower": lower_approximation(E, g, EXAMPLE_LAM),
        "upper": upper_approximation(E, g, EXAMPLE_LAM),
        "accuracy": accuracy(E, g, EXAMPLE_LAM),
    }


rows_of_g1 = [described(g1, E) for E in [{"a2", "a3"}, {"a3"}, {"a2"}]]
rows_of_g2 = [described(g2, E) for E in [{"a1", "a3"}, {"a3"}, {"a1"}]]
rows_of_g3 = [described(g3, E) for E in [{"a1", "a2"}, {"a2"}, {"a1"}]]
accuracies = pd.DataFrame(rows_of_g1 + rows_of_g2 + rows_of_g3)
accuracy_table = PaperTable.from_frame(
    accuracies, f"The approximations of the three granules of o1 (λ = {EXAMPLE_LAM})", digits=4
)

# %% slideshow={"slide_type": "slide"}
accuracy_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(
    accuracy_table.cells.assign(accuracy=accuracies["accuracy"]),
    "outlier-example-accuracies",
    caption=accuracy_table.caption,
    lam=EXAMPLE_LAM,
    mu=EXAMPLE_MU,
)

# %% [markdown] slideshow={"slide_type": "skip"}
# The second row is the case that we just saw: a3 gives $g_1$ two sure members and four possible
# ones, so the accuracy is 2/4. In the first row, a2 and a3 together describe $g_1$ perfectly. The
# paper publishes each accuracy with its two approximations, so we check those too.

# %% slideshow={"slide_type": "skip"}
published_accuracies = pd.DataFrame(
    [
        ({"o1", "o5", "o7"}, {"o1", "o5", "o7"}, 1),
        ({"o1", "o5"}, {"o1", "o3", "o5", "o7"}, 0.5),
        ({"o7"}, {"o1", "o4", "o5", "o6", "o7"}, 0.2),
        ({"o1", "o5", "o6"}, {"o1", "o2", "o4", "o5", "o6"}, 0.6),
        ({"o1", "o5"}, {"o1", "o2", "o4", "o5", "o6"}, 0.4),
        ({"o6"}, {"o1", "o2", "o4", "o5", "o6", "o7"}, 0.1667),
        (set(), {"o1", "o5"}, 0),
        (set(), {"o1", "o4", "o5", "o6"}, 0),
        (set(), {"o1", "o5", "o7"}, 0),
    ],
    columns=["lower", "upper", "accuracy"],
)
accuracies_verdict = verdict_on(published_accuracies["accuracy"], accuracies["accuracy"])

assert accuracies["lower"].equals(published_accuracies["lower"]), "a lower approximation differs"
assert accuracies["upper"].equals(published_accuracies["upper"]), "an upper approximation differs"
assert accuracies["accuracy"].round(4).equals(published_accuracies["accuracy"]), accuracies_verdict
accuracies_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Example 3.6",
    "The granules of o1 have the nine published accuracies",
    accuracies_verdict,
    "outlier-example-accuracies",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Try it: an accuracy
#
# On a3, the granule of o2 is $g = \{o_2, o_4, o_6\}$. Try to recognise it by a2 alone, with the
# tolerance classes that we found. What are its lower and its upper approximation, and what is the
# accuracy?
#
# These are exercises 4 and 5 of [lesson 1](lessons/1-outlier-factor.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The degree of outlierness (Definition 3.2, equations 18 and 19)
#
# A granule is ordinary if it is large and the other attributes describe it well. Its **degree of
# outlierness** (DO) is near 1 if it is small or badly described. Let the attributes $P$ have made
# the granule $g$, and let $C$ be the $s$ other attributes, of which there must be at least two.
#
# $$
# DO_P^\lambda(g) = 1 - \frac{|g|}{n} \cdot M
# $$
#
# $$
# M = \frac{\alpha_C^\lambda(g) + \sum_{b \in C} (\alpha_{C - \{b\}}^\lambda(g) + 1)/2}{s + 1}
# $$
#
# Here $|g|/n$ is the granule's share of all objects. What we call $M$ is a mean of $s + 1$ numbers:
# the accuracy with all of $C$, and then the accuracy with each attribute $b$ left out, moved
# half-way to 1. Equation 19 only shortens $DO_{\{a\}}$ to $DO_a$ where $P$ is a single attribute.


# %% slideshow={"slide_type": "skip"}
def degree_of_outlierness(P, g, lam):
    """Return how odd the granule g is, which the attributes P made."""
    C = attributes - P
    with_all = accuracy(C, g, lam)
    without_one = [(accuracy(C - {b}, g, lam) + 1) / 2 for b in C]
    share = len(g) / len(objects)
    return 1 - share * (with_all + sum(without_one)) / (len(C) + 1)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### One degree by hand
#
# Take $g_1 = \{o_1, o_5, o_7\}$, which a1 made. The other attributes are $C = \{a_2, a_3\}$, so
# $s = 2$. The accuracies are in the first three rows of the last table.
#
# 1. The granule holds 3 of the 7 objects, so its share is 3/7.
# 2. With both a2 and a3, the accuracy is 1.
# 3. Without a2 it is 0.5, which counts as (0.5 + 1)/2 = 0.75.
# 4. Without a3 it is 0.2, which counts as (0.2 + 1)/2 = 0.6.
#
# $$DO_{a_1}(g_1) = 1 - \frac{3}{7} \cdot \frac{1 + 0.75 + 0.6}{3} = 1 - 0.3357 = 0.6643$$

# %% slideshow={"slide_type": "skip"}
by_hand = 1 - (3 / 7) * (1 + 0.75 + 0.6) / 3
assert isclose(degree_of_outlierness({"a1"}, g1, EXAMPLE_LAM), by_hand)
round(by_hand, 4)

# %% [markdown] slideshow={"slide_type": "skip"}
# > **Two misprints.** Step (2) of the example writes this sum out as
# > $1 - (3/7)(1/3) + (3/7)(0.75 + 0.6)/3$, where the first plus should be a minus. And where it
# > computes the degree of $g_3$, it writes the size of $g_2$. The published results follow the
# > equation. We read the paper as text that was extracted from its pages, so a misprint that we
# > report in a formula may be a fault of that extraction.

# %% slideshow={"slide_type": "skip"}
with_a_plus = 1 - (3 / 7) * 1 / 3 + (3 / 7) * (0.75 + 0.6) / 3
print(f"With the plus sign, the degree would be {with_a_plus:.4f}, and not {by_hand:.4f}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Try it: a degree
#
# What is the degree of outlierness of $g = \{o_2, o_4, o_6\}$, which a3 made? You have its accuracy
# by a2 alone. You also need that by a1 alone, and that by a1 and a2 together.
#
# This is exercise 5b of [lesson 1](lessons/1-outlier-factor.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The weight (Definition 3.3, equation 20)
#
# The **weight** ω (omega) of an object on an attribute depends only on the size of its granule. It
# is 0 if every object resembles $o$, and grows as the granule shrinks. Because of the cube root, it
# grows fastest among the smallest granules.
#
# $$\omega_{\{a\}}^\lambda(o) = 1 - \sqrt[3]{\frac{|\{a\}_\lambda(o)|}{n}}$$


# %%
def weight(a, o, lam):
    """Return how rare the object o is on the attribute a."""
    share = len(tolerance_class({a}, o, lam)) / len(objects)
    return 1 - share ** (1 / 3)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### The degrees and weights of o1
#
# Steps (2) and (3) of the example give o1 a degree and a weight on each attribute. We also show
# their product, which the factor will need.

# %% slideshow={"slide_type": "skip"}
degrees = {a: degree_of_outlierness({a}, classes.loc["o1", a], EXAMPLE_LAM) for a in table.columns}
weights = {a: weight(a, "o1", EXAMPLE_LAM) for a in table.columns}
terms = pd.DataFrame({"weight": weights, "degree": degrees}).rename_axis("o1 on")
terms["product"] = terms["weight"] * terms["degree"]
terms_table = PaperTable.from_frame(
    terms, f"The weights and degrees of outlierness of o1 (λ = {EXAMPLE_LAM})", digits=4
)

# %%
terms_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(terms_table, "outlier-example-terms", lam=EXAMPLE_LAM, mu=EXAMPLE_MU)

# %% [markdown]
# The first row holds the degree that we found by hand, 0.6643, and the weight of a granule of three
# objects, $1 - \sqrt[3]{3/7} = 0.2461$. Both numbers are highest on a3, where o1 is alone because
# its value is missing.

# %% slideshow={"slide_type": "skip"}
published_terms = pd.DataFrame(
    {"weight": [0.2461, 0.1702, 0.4772], "degree": [0.6643, 0.6413, 0.9524]},
    index=["a1", "a2", "a3"],
)
terms_verdict = verdict_on(published_terms.stack(), terms.stack())

assert terms["degree"].round(4).equals(published_terms["degree"]), terms_verdict
assert terms["weight"].round(4).equals(published_terms["weight"]), terms_verdict
terms_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Example 3.6",
    "The granules of o1 have the published degrees and weights",
    terms_verdict,
    "outlier-example-terms",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The outlier factor (Definition 3.4, equation 21)
#
# The outlier factor of an object is the mean of those products over the $m$ attributes. There must
# be at least three, since each degree needs two other attributes.
#
# $$
# OF^\lambda(o) = \frac{1}{m} \sum_{a \in A}
# \omega_{\{a\}}^\lambda(o) \cdot DO_a^\lambda(\{a\}_\lambda(o))
# $$
#
# For o1 that is (0.1634 + 0.1091 + 0.4545) / 3, or about 0.242.


# %%
def factor(o, lam):
    """Return the outlier factor of the object o, from 0 to 1."""
    total = 0
    for a in table.columns:
        g = tolerance_class({a}, o, lam)
        degree = degree_of_outlierness({a}, g, lam)
        total += weight(a, o, lam) * degree
    return total / len(attributes)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## The outliers (Definition 3.5)
#
# An object is an outlier if its factor is above a **threshold μ**, which the user chooses. The
# example takes 0.35. The paper writes the set of outliers with a capital omega:
#
# $$\Omega_\mu^\lambda = \{\, o \in O : OF^\lambda(o) > \mu \,\}$$


# %% slideshow={"slide_type": "skip"}
def outliers(lam, mu):
    """Return the set of the objects whose factor is above mu."""
    return {o for o in objects if factor(o, lam) > mu}


assert "o3" not in outliers(EXAMPLE_LAM, mu=factor("o3", EXAMPLE_LAM))  # to equal μ is not enough

# %% [markdown] slideshow={"slide_type": "skip"}
# Now we can score all seven objects.

# %% slideshow={"slide_type": "skip"}
factors = pd.Series({o: factor(o, EXAMPLE_LAM) for o in table.index})
example_outliers = outliers(EXAMPLE_LAM, EXAMPLE_MU)

ranking = factors.sort_values(ascending=False).to_frame("factor").T
ranking_table = PaperTable.from_frame(
    ranking,
    f"The outlier factors, with the outliers in bold (λ = {EXAMPLE_LAM}, μ = {EXAMPLE_MU})",
    digits=4,
    bold=ranking.columns.isin(example_outliers),
)

# %%
ranking_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(ranking_table, "outlier-example-factors", lam=EXAMPLE_LAM, mu=EXAMPLE_MU)

# %% [markdown]
# The strangest object comes first. It is o3, whose factor of 0.3656 is the only one above 0.35.
# Steps (4) and (5) of the example publish the seven factors, their order and the outliers.

# %% slideshow={"slide_type": "skip"}
published_results = {
    "o1": 0.2424,
    "o2": 0.3013,
    "o3": 0.3656,
    "o4": 0.1862,
    "o5": 0.2681,
    "o6": 0.2651,
    "o7": 0.2838,
    "the rising order": ["o4", "o1", "o6", "o5", "o7", "o2", "o3"],
    "the outliers": {"o3"},
}
our_results = factors.round(4).to_dict()
our_results["the rising order"] = list(factors.sort_values().index)
our_results["the outliers"] = example_outliers
results_verdict = verdict_on(published_results, our_results)

assert our_results == published_results, results_verdict
results_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Example 3.6",
    "The seven objects have the published factors, and o3 is the outlier",
    results_verdict,
    "outlier-example-factors",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Why o3?
#
# Was o3 your pick? It has only one known value, and it shares that with o7. It comes first because
# it has the most missing values, each of which leaves it alone in a granule. The only complete row,
# o4, comes last. [Notebook 6](06-missing-rate.ipynb) will measure how general this is.

# %% slideshow={"slide_type": "skip"}
n_missing = table.isna().sum(axis="columns")
factors_and_gaps = pd.DataFrame({"factor": factors.round(4), "missing values": n_missing})

# %%
factors_and_gaps.sort_values("factor")

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Finding a class, step by step (Algorithm 1)
#
# The paper restates its method as two algorithms. The first finds a tolerance class. It starts from
# the empty set, goes through the attributes of $P$, and adds each object that is within λ of $o$.
# Here it is as published, with the paper's step numbers. (Step 4 also lets $o$ vary, but $o$ is an
# input, so we keep it fixed.)


# %% slideshow={"slide_type": "skip"}
def algorithm_1_as_published(P, o, lam):
    """Return the objects that Algorithm 1 puts into the class of o on the attributes P."""
    members = set()  # step 2
    for a in P:  # step 3
        for other in objects:  # step 4
            if distance(a, o, other) <= lam:  # steps 5 and 6
                members.add(other)  # step 7
    return members


print("Algorithm 1:   ", braces(algorithm_1_as_published({"a2", "a3"}, "o1", EXAMPLE_LAM)))
print("Definition 2.5:", braces(tolerance_class({"a2", "a3"}, "o1", EXAMPLE_LAM)))

# %% [markdown] slideshow={"slide_type": "skip"}
# > **A misprint.** The algorithm admits an object that is near on *any* attribute, which gives the
# > union of the granules. Definition 2.5 asks for *all* attributes, which gives their intersection.
#
# The authors evidently meant the definition. Their text speaks of an intersection, and the example
# counts o1 as surely in $g_1$ on a2 and a3, which the larger class would not allow. To mend the
# algorithm, start from all objects, and remove each one that is too far.


# %% slideshow={"slide_type": "skip"}
def algorithm_1(P, o, lam):
    """Return the class of o on the attributes P, by the corrected Algorithm 1."""
    members = set(objects)
    for a in P:
        for other in objects:
            if distance(a, o, other) > lam:
                members.discard(other)
    return members


assert not algorithm_1_as_published({"a2", "a3"}, "o1", EXAMPLE_LAM) <= g1
assert all(
    algorithm_1({"a2", "a3"}, o, EXAMPLE_LAM) == tolerance_class({"a2", "a3"}, o, EXAMPLE_LAM)
    for o in objects
)

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Finding the outliers, step by step (Algorithm 2)
#
# The second algorithm puts everything together. It starts with no outliers (step 2), and takes each
# object (step 3) and each attribute (step 4) in turn.
#
# - **Step 5** finds the object's granule on that attribute, by Algorithm 1.
# - **Steps 6 to 9** find its accuracy with all the other attributes, and with each one left out.
# - **Steps 10 and 11** turn those into the degree of outlierness, and find the weight.
# - **Step 13**, after the last attribute, averages the products into the factor.
# - **Steps 14 and 15** add the object to the outliers if its factor is above μ.
#
# The algorithms and the example cite formulas (2.4), (3.2), (3.3), (3.5) and (3.6), which the paper
# numbers as equations 4, 17, 18, 20 and 21.


# %% slideshow={"slide_type": "skip"}
def algorithm_2(lam, mu):
    """Return the set of outliers, and print a line about each object on the way."""
    found = set()  # step 2
    for o in table.index:  # step 3
        products = []
        for a in table.columns:  # step 4
            g = algorithm_1({a}, o, lam)  # step 5
            degree = degree_of_outlierness({a}, g, lam)  # steps 6 to 10
            products.append(weight(a, o, lam) * degree)  # step 11
        score = sum(products) / len(products)  # step 13
        if score > mu:  # step 14
            found.add(o)  # step 15
        listed = ", ".join(f"{each:.4f}" for each in products)
        print(f"{o}: the mean of {listed} is {score:.4f}. Outliers so far: {braces(found)}")
    return found  # step 18


# %% slideshow={"slide_type": "skip"}
assert algorithm_2(EXAMPLE_LAM, EXAMPLE_MU) == outliers(EXAMPLE_LAM, EXAMPLE_MU)

# %% [markdown] slideshow={"slide_type": "skip"}
# The first line repeats the three products of o1. Their mean is below μ, so the set of outliers
# stays empty until o3 is reached. [Notebook 4](04-baselines.ipynb) will count how much work the two
# algorithms take on larger tables.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## The package gives the same numbers
#
# The other notebooks do not use the functions on this page, but the package `irvis`. Its class
# `irvis.IRVIS` takes a small table and a λ, and has the same definitions as methods. We check that
# it agrees with our functions for every object and attribute, at three tolerances.


# %% slideshow={"slide_type": "skip"}
def check_against_the_package(lam):
    """Stop with an error unless irvis.IRVIS agrees with our functions at this tolerance."""
    package = irvis.IRVIS(table, lam)
    for o, a in product(objects, attributes):
        g = tolerance_class({a}, o, lam)
        C = attributes - {a}
        assert known_values(a) == package.known_values(a)
        assert all(isclose(distance(a, o, y), package.distance(a, o, y)) for y in objects)
        assert g == package.tolerance_class({a}, o)
        assert lower_approximation(C, g, lam) == package.lower_approximation(C, g)
        assert upper_approximation(C, g, lam) == package.upper_approximation(C, g)
        assert isclose(accuracy(C, g, lam), package.accuracy(C, g))
        assert isclose(degree_of_outlierness({a}, g, lam), package.degree_of_outlierness({a}, g))
        assert isclose(weight(a, o, lam), package.weight(a, o))
    assert all(isclose(factor(o, lam), score) for o, score in package.factors().items())
    assert outliers(lam, EXAMPLE_MU) == package.outliers(EXAMPLE_MU)


tolerances = [0.2, EXAMPLE_LAM, 0.8]
for tolerance in tolerances:
    check_against_the_package(tolerance)

# %% [markdown] slideshow={"slide_type": "skip"}
# Sets are easy to read, but far too slow for a large table. `irvis.outlier_factor` computes the
# same factors in compiled code, and the experiments of the later notebooks rely on it.

# %% slideshow={"slide_type": "skip"}
fast_factors = irvis.outlier_factor(table, EXAMPLE_LAM)
assert (factors - fast_factors).abs().max() < 1e-12

# %% [markdown] slideshow={"slide_type": "skip"}
# ## The paper's propositions
#
# The paper also states some laws that these definitions obey. The factor does not need them, so you
# may skip to [the explorer](#The-explorer) at a first reading. We try each law in many cases from
# Table 1. Examples cannot prove a law, but they can catch a misprint.
#
# The laws speak of sets of attributes, and of sets of objects. We try all seven sets of attributes
# that are not empty, and every different granule of Table 2.

# %% slideshow={"slide_type": "skip"}
attribute_sets = [{"a1"}, {"a2"}, {"a3"}, {"a1", "a2"}, {"a1", "a3"}, {"a2", "a3"}, attributes]
object_sets = {frozenset(g) for g in classes.stack()}  # a frozenset can be a member of a set


def always(law, *choices):
    """Tell whether the function `law` is true for every combination of the choices."""
    return all(law(*case) for case in product(*choices))


# %% [markdown] slideshow={"slide_type": "skip"}
# ### Coarse and fine views
#
# Most of the laws say one thing: a closer look tells more objects apart. Let us call a set of
# attributes together with a tolerance a **view** of the table. A view becomes **finer** if we add
# attributes, or if we lower λ. We list pairs of a coarse view and a finer one, of both kinds.

# %% slideshow={"slide_type": "skip"}
View = namedtuple("View", ["P", "lam"])

more_attributes = [
    (View(P, EXAMPLE_LAM), View(Q, EXAMPLE_LAM))
    for P, Q in product(attribute_sets, attribute_sets)
    if P < Q  # Q has all the attributes of P, and more
]
smaller_lam = [
    (View(P, larger), View(P, smaller))
    for P, (smaller, larger) in product(attribute_sets, pairwise(tolerances))
]

# %% [markdown] slideshow={"slide_type": "skip"}
# A law gets the verdict *consistent* if we find no case against it, and *differs* if we find one;
# `holds` turns a truth value into that verdict. We also try a **negative control**, a statement
# that is wrong on purpose: the law about more attributes, with its two views exchanged. If that
# passed too, our cases would be too few to tell a right law from a wrong one.


# %% slideshow={"slide_type": "skip"}
def verdict_with_control(parts, law, cases):
    """Return the verdict on all parts of a statement, with `law` turned round as its control."""
    exchanged = [(fine, coarse) for coarse, fine in more_attributes]
    control_passes = always(law, exchanged, cases)
    outcome = "still holds" if control_passes else "fails, as it should"
    control = f"with its two views exchanged, the law about more attributes {outcome}"
    return holds(all(parts.values())).controlled(control, tells_apart=not control_passes)


# %% [markdown] slideshow={"slide_type": "skip"}
# ### A finer view gives smaller classes (Proposition 2.6, equations 7 and 8)
#
# With more attributes (equation 7) or with a smaller λ (equation 8), it is harder for two objects
# to resemble each other. So a class can lose members, but never gain any.


# %% slideshow={"slide_type": "skip"}
def class_shrinks(views, o):
    """Tell whether the class of o in the finer view lies inside that in the coarse one."""
    coarse, fine = views
    return tolerance_class(fine.P, o, fine.lam) <= tolerance_class(coarse.P, o, coarse.lam)


proposition_2_6 = {
    "(1) More attributes, smaller classes": always(class_shrinks, more_attributes, objects),
    "(2) Smaller λ, smaller classes": always(class_shrinks, smaller_lam, objects),
}
proposition_2_6_verdict = verdict_with_control(proposition_2_6, class_shrinks, objects)

assert all(proposition_2_6.values())
proposition_2_6_verdict

# %% [markdown] slideshow={"slide_type": "skip"}
# ### Seven laws of the approximations (Theorem 2.8, equations 12 and 13)
#
# Theorem 2.8 has seven parts. To keep them short, we write `lower` and `upper` for the
# approximations at the example's λ.


# %% slideshow={"slide_type": "skip"}
def lower(P, X):
    """Return the lower approximation of X at the example's tolerance."""
    return lower_approximation(P, X, EXAMPLE_LAM)


def upper(P, X):
    """Return the upper approximation of X at the example's tolerance."""
    return upper_approximation(P, X, EXAMPLE_LAM)


# %% [markdown] slideshow={"slide_type": "skip"}
# Part (1) says that the empty set and the set of all objects are exact sets. Part (2) says that a
# set lies between its two approximations, and part (3) that a larger set has larger approximations.


# %% slideshow={"slide_type": "skip"}
def is_exact(P, X):
    """Tell whether both approximations of X are X itself."""
    return lower(P, X) == X == upper(P, X)


def lies_between(P, X):
    """Tell whether X holds its lower approximation, and lies inside its upper one."""
    return lower(P, X) <= X <= upper(P, X)


def grows_with_the_set(P, X, Y):
    """Tell whether, if X lies inside Y, its approximations lie inside those of Y."""
    if not X <= Y:
        return True  # the law says nothing about this case
    return lower(P, X) <= lower(P, Y) and upper(P, X) <= upper(P, Y)


# %% [markdown] slideshow={"slide_type": "skip"}
# Parts (4) and (5) say that more attributes (equation 12) or a smaller λ (equation 13) make the
# approximations tighter: the lower one can only grow, and the upper one can only shrink.


# %% slideshow={"slide_type": "skip"}
def tightens(views, X):
    """Tell whether the finer view has all the sure members of X, and no new possible ones."""
    coarse, fine = views
    coarse_lower = lower_approximation(coarse.P, X, coarse.lam)
    coarse_upper = upper_approximation(coarse.P, X, coarse.lam)
    fine_lower = lower_approximation(fine.P, X, fine.lam)
    fine_upper = upper_approximation(fine.P, X, fine.lam)
    return coarse_lower <= fine_lower and fine_upper <= coarse_upper


# %% [markdown] slideshow={"slide_type": "skip"}
# Part (6) says that the lower approximation of an intersection (`&`, ∩) is the intersection of the
# lower approximations. Likewise, the upper approximation of a union (`|`, ∪) is the union of the
# upper ones. Part (7) is about the **complement** of a set, the objects outside it. An object is
# surely outside if it is not possibly inside, and possibly outside if it is not surely inside.


# %% slideshow={"slide_type": "skip"}
def keeps_intersections(P, pair):
    """Tell whether the lower approximation of X ∩ Y is the intersection of theirs."""
    X, Y = pair
    return lower(P, X & Y) == lower(P, X) & lower(P, Y)


def keeps_unions(P, pair):
    """Tell whether the upper approximation of X ∪ Y is the union of theirs."""
    X, Y = pair
    return upper(P, X | Y) == upper(P, X) | upper(P, Y)


def swaps(P, X):
    """Tell whether the approximations of the complement of X follow from those of X."""
    outside = objects - X
    surely_outside = objects - upper(P, X)
    possibly_outside = objects - lower(P, X)
    return lower(P, outside) == surely_outside and upper(P, outside) == possibly_outside


# %% [markdown] slideshow={"slide_type": "skip"}
# > **A misprint.** The second half of part (6) is published with an intersection on its left side,
# > $\overline{P_\lambda}(X \cap Y) = \overline{P_\lambda}(X) \cup \overline{P_\lambda}(Y)$. That
# > must be a union, as we have it above. Any two objects show it, such as $X = \{o_1\}$ and
# > $Y = \{o_2\}$ on a1.

# %% slideshow={"slide_type": "skip"}
left_side = upper({"a1"}, {"o1"} & {"o2"})
right_side = upper({"a1"}, {"o1"}) | upper({"a1"}, {"o2"})
assert left_side != right_side
print(f"As published, the left side is {braces(left_side)}, and the right {braces(right_side)}.")

# %% [markdown] slideshow={"slide_type": "skip"}
# With that corrected, we try all seven parts.

# %% slideshow={"slide_type": "skip"}
set_pairs = list(combinations(object_sets, 2))
theorem_2_8 = {
    "(1) The empty and the full set are exact": always(is_exact, attribute_sets, [set(), objects]),
    "(2) lower(X) ⊆ X ⊆ upper(X)": always(lies_between, attribute_sets, object_sets),
    "(3) A larger set has larger approximations": always(
        grows_with_the_set, attribute_sets, object_sets, object_sets
    ),
    "(4) More attributes, tighter approximations": always(tightens, more_attributes, object_sets),
    "(5) Smaller λ, tighter approximations": always(tightens, smaller_lam, object_sets),
    "(6) lower(X ∩ Y) = lower(X) ∩ lower(Y)": always(
        keeps_intersections, attribute_sets, set_pairs
    ),
    "(6, corrected) upper(X ∪ Y) = upper(X) ∪ upper(Y)": always(
        keeps_unions, attribute_sets, set_pairs
    ),
    "(7) Complement swaps lower and upper": always(swaps, attribute_sets, object_sets),
}
theorem_2_8_verdict = verdict_with_control(theorem_2_8, tightens, object_sets)

assert all(theorem_2_8.values())
theorem_2_8_verdict

# %% [markdown] slideshow={"slide_type": "skip"}
# ### A finer view gives a higher accuracy (Theorem 2.9, equations 14 and 15)
#
# If the lower approximation grows and the upper one shrinks, their ratio cannot fall. So more
# attributes (equation 14) or a smaller λ (equation 15) never lower an accuracy.


# %% slideshow={"slide_type": "skip"}
def accuracy_rises(views, X):
    """Tell whether the finer view describes X at least as well as the coarse one."""
    coarse, fine = views
    return accuracy(coarse.P, X, coarse.lam) <= accuracy(fine.P, X, fine.lam)


theorem_2_9 = {
    "(1) More attributes, higher accuracy": always(accuracy_rises, more_attributes, object_sets),
    "(2) Smaller λ, higher accuracy": always(accuracy_rises, smaller_lam, object_sets),
}
theorem_2_9_verdict = verdict_with_control(theorem_2_9, accuracy_rises, object_sets)

assert all(theorem_2_9.values())
theorem_2_9_verdict

# %% [markdown] slideshow={"slide_type": "skip"}
# ### All the laws in one table
#
# Each row is one part of a statement. A "yes" in the first row means that, in every case that we
# tried, adding attributes left each class as it was or made it smaller.

# %% slideshow={"slide_type": "skip"}
statements = {
    "Proposition 2.6": pd.Series(proposition_2_6),
    "Theorem 2.8": pd.Series(theorem_2_8),
    "Theorem 2.9": pd.Series(theorem_2_9),
}
laws = pd.concat(statements, names=["item", "part"]).to_frame("holds in every case")
laws_table = PaperTable.from_frame(
    laws.replace({True: "yes", False: "no"}), "The propositions, tried on Table 1"
)
laws_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(
    laws, "outlier-example-theorems", caption=laws_table.caption, lam=EXAMPLE_LAM, mu=EXAMPLE_MU
)
page.judge(
    "Proposition 2.6",
    "More attributes, or a smaller λ, never enlarge a tolerance class",
    proposition_2_6_verdict,
    "outlier-example-theorems",
    criterion="no counterexample in Table 1, with more attributes or with a smaller λ",
)
page.judge(
    "Theorem 2.8",
    "The approximations obey seven laws",
    theorem_2_8_verdict,
    "outlier-example-theorems",
    criterion="no counterexample in Table 1, once the misprint in part (6) is corrected",
)
page.judge(
    "Theorem 2.9",
    "More attributes, or a smaller λ, never lower an accuracy",
    theorem_2_9_verdict,
    "outlier-example-theorems",
    criterion="no counterexample in Table 1, with more attributes or with a smaller λ",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The explorer
#
# The explorer shows every step at once. The bars rank all objects by their factors. Choose an
# object to see its granules and the approximations of one, where a dot marks a member of a set. It
# starts from the `lam` and `mu` at the top of this notebook, and uses the package's definitions, so
# your edits do not reach it.
#
# - Raise λ slowly, and watch for the point at which a missing value suddenly resembles every known
#   value of its attribute.
# - Go back to 0.5. Where would o4 rank if its value on a2 were missing? Guess, and then press that
#   value to blank it.

# %% slideshow={"slide_type": "slide"}
Explorer(table, lam, mu)

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.runs(irvis.IRVIS(table, lam).factors().rename_axis("object").to_frame("factor"))

# %% [markdown] slideshow={"slide_type": "skip"}
# ## A table of your own
#
# `irvis.IRVIS` takes any small table of numbers with at least three columns. Here are some made-up
# flats, with `None` for a missing value. Replace them with rows of your own.

# %% slideshow={"slide_type": "skip"}
my_table = pd.DataFrame(
    {
        "area": [48, 55, 62, 51, 70, 66, 190],
        "rooms": [2, 2, 3, 2, 3, 3, 8],
        "rent": [640, 700, None, 660, 890, 820, 2900],
    },
    index=["Ash Road", "Bell Lane", "Cliff Way", "Dock Street", "Elm Row", "Fern Hill", "Gate End"],
)
my_system = irvis.IRVIS(my_table, lam)

# %% slideshow={"slide_type": "skip"}
my_factors = my_system.factors().sort_values(ascending=False)
PaperTable.from_frame(
    my_factors.to_frame(),
    f"Your rows, with the outliers in bold (λ = {my_system.lam:g}, μ = {mu:g})",
    digits=4,
    bold=my_factors.to_frame() > mu,
)

# %% [markdown] slideshow={"slide_type": "skip"}
# The strangest row comes first. With our flats and the default parameters it is Gate End, which is
# far larger and dearer than the rest. Cliff Way is an ordinary flat, but its missing rent lifts it
# to second place. To try other settings, change `lam` or `mu` at the top, run that cell, and then
# run this section again.
#
# `Explorer(my_table, lam, mu)` shows your table too, if it has at most 12 rows and 4 columns.
#
# Finally, `explain` writes out the whole working for one row, as we did by hand for a degree of o1.

# %% slideshow={"slide_type": "skip"}
my_system.explain(my_system.factors().idxmax())

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Conclusion

# %% slideshow={"slide_type": "skip"}
n_published = (
    len(published_known)
    + published_classes.size
    + len(published_accuracies)
    + published_terms.size
    + len(published_results)
)
verdicts = [known_verdict, classes_verdict, accuracies_verdict, terms_verdict, results_verdict]
page.conclude(
    f"**The outlier paper's worked example reproduces exactly**, in all {n_published} of its "
    "published values.",
    holds=all(each.verdict == "exact" for each in verdicts),
    otherwise="the functions on this page do not give all the published values",
    finding="1-example",
)

# %% [markdown]
# A handful of short functions, taken straight from the paper's formulas, give every number of its
# example, and the package agrees with them. The misprints that we met change no result. So we can
# be confident that what we test in the later notebooks is the method that the paper defines.
#
# The example also shows something that the paper does not remark on. Unless λ is large, a missing
# value leaves its object alone in a granule, and that gives it the highest weight there is. A row
# can therefore look strange merely because we know little about it.

# %% [markdown] slideshow={"slide_type": "skip"}
# To practise on the other objects of Table 1, try [lesson 1](lessons/1-outlier-factor.ipynb). The
# study goes on to the real data on which the paper tests its factor.
#
# **Next:** [2. The twelve data sets](02-data-sets.ipynb)

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.finish()
