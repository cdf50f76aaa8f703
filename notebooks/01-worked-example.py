# %% [markdown]
# # 1. The outlier factor, step by step
#
# Most outlier detectors need a full table, so people fill the gaps first and hope. Zhao, Yang, Li
# and Yu (*Outlier detection for incomplete real-valued data via rough set theory and granular
# computing*) propose a score that takes the table as it is. The idea fits in a sentence: **a row is
# strange if, column by column, few other rows resemble it, and the other columns do not explain
# those few.**
#
# **Do its definitions give the numbers of its Example 3.6?** Each step here gives the idea, the
# definition and the code, and asserts the paper's printed value. If this notebook runs, they do.

# %% tags=["parameters"]
# For the explorer at the end. The walkthrough itself keeps the example's values.
lam = 0.5  # λ: how far apart two values may be and still count as alike
mu = 0.35  # μ: the factor above which an object is an outlier

# %% tags=["hide-input"]
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd

from irvis import IRVIS, outlier_factor
from irvis.classroom.explorer import Explorer
from irvis.factor.definitions import Definitions
from irvis.factor.labels import braces
from irvis.plots import example as draw
from irvis.study import published
from irvis.study.criteria import exact, holds, not_tested
from irvis.study.page import Page

page = Page("01-worked-example", lam=lam, mu=mu)

# %%
LAM, MU = 0.5, 0.35
page.fixed = {"lam": LAM, "mu": MU}  # the saved tables are labelled with these
compared = []


def agrees(printed, ours):
    """Stop unless our values give the printed ones, to their last digit."""
    evidence = exact(dict(enumerate(zip(printed, ours, strict=True))))
    assert evidence.verdict == "exact", evidence.ours
    compared.extend(printed)
    return evidence


# %% [markdown]
# ## The route
#
# The paper's Fig. 1 shows its workflow. Ours is drawn from its definitions, and is also the plan of
# this notebook.

# %% tags=["hide-input"]
stages = {
    "Table\nwith gaps": "Def. 2.2",
    "Distances\nof cells": "Def. 2.4",
    "Tolerance\nclasses": "Def. 2.5",
    "Approxima-\ntions": "Def. 2.7, 3.1",
    "Degree\nand weight": "Def. 3.2, 3.3",
    "Outlier\nfactor": "Def. 3.4",
    "Set of\noutliers": "Def. 3.5",
}
alt = "Seven steps lead from a table with gaps, through granules and factors, to the outliers."
page.figure(draw.workflow(stages), "outlier-fig1", alt)
claim = "The method leads from a table with gaps to a set of outliers"
page.judge("Fig. 1", claim, not_tested("it is a diagram"), "outlier-fig1")

# %% [markdown]
# ## Seven objects, some values unknown (Table 1)
#
# The paper calls a row an *object*, a column an *attribute*, and such a table an incomplete
# real-valued information system, or IRVIS. The class `irvis.IRVIS` has a method for each of the
# definitions that follow, and we show the code that each one runs. A star is a gap. Before reading
# on, pick the row that you find strangest.

# %%
table = published.table_1()
S = IRVIS(table, LAM)
page.table(table, "outlier-table01", caption="Table 1. The example's table", digits=1, missing="*")

# %% [markdown]
# $V_a^*$ is the set of values known to occur in attribute $a$.


# %%
@page.claim("Table 1", "outlier-table01")
def known_values():
    """The example's three attributes have the published sets of known values."""
    printed = ["{15.5, 18.3, 23.6, 25.4}", "{100, 200, 300}", "{10, 40, 80}"]
    return agrees(printed, [braces(f"{x:g}" for x in S.known_values(a)) for a in table])


# %% [markdown]
# ## How far apart are two cells? (Definition 2.4)
#
# For two numbers, take their difference as a share of the column's range $\hat a$. A gap might hide
# any known value, so it equals a given one with chance $1/|V_a^*|$, and its distance is the chance
# that it does not.
#
# $$
# d(a(o), a(o')) = \begin{cases}
# 0 & o = o' \\
# 1 - 1/|V_a^*|^2 & \text{both are gaps} \\
# 1 - 1/|V_a^*| & \text{one is a gap} \\
# |a(o) - a(o')| / \hat a & \text{neither is}
# \end{cases}
# $$

# %%
page.source(Definitions.distance)

# %%
objects = list(table.index)
assert np.isclose(S.distance("a1", "o1", "o7"), (25.4 - 23.6) / (25.4 - 15.5))
assert S.distance("a1", "o1", "o3") == 1 - 1 / 4  # one gap, four known values
assert S.distance("a1", "o3", "o6") == 1 - 1 / 16  # two gaps

page.table(S.distances("a1").rename_axis(index="distance on a1", columns=None))

# %% [markdown]
# Look at o3 and o6. A gap is far from everything, and furthest from another gap. This will matter.
#
# ## Who resembles whom? (Definition 2.5, Table 2)
#
# Choose a tolerance $\lambda$; the example takes one half. The *tolerance class* of $o$ holds the
# objects within $\lambda$ of it on every attribute of a set $P$:
#
# $$P_\lambda(o) = \{\, o' : d(a(o), a(o')) \le \lambda \text{ for all } a \in P \,\}$$
#
# A class on a single attribute is called a *granule*.

# %%
page.source(Definitions.granule, Definitions.tolerance_class)
alt = "On each attribute, the objects inside the window around o1 form its class."
page.figure(draw.tolerance_classes(table, "o1", LAM), "outlier-example-classes", alt)

# %% [markdown]
# On a3, o1 is a gap, so it has no window and stands alone. Do the same for every object, and you
# have Table 2.

# %%
classes = S.tolerance_classes().map(braces)
page.table(classes, "outlier-table02", caption="Table 2. The tolerance class of each object")


@page.claim("Table 2", "outlier-table02")
def table_2():
    """At λ = 0.5 the example's objects have the published tolerance classes."""
    # Column by column, with 157 for {o1, o5, o7}.
    digits = "157 24 3 24 157 6 157   1456 2 3 1456 145 146 7   1 246 37 246 5 246 37"
    printed = [braces(f"o{digit}" for digit in members) for members in digits.split()]
    return agrees(printed, classes.unstack())


# %% [markdown]
# Resemblance does not chain. On a2, o5 resembles o1 and o1 resembles o6, yet o5 and o6 are a whole
# range apart. So classes overlap, which is why the paper speaks of tolerance and not of
# equivalence.
#
# > **Misprint.** Algorithm 1 adds an object to the class as soon as *any* attribute tolerates it,
# > which is a union. Definition 2.5 asks for *all*, and the example's numbers need that.

# %%
P = ["a2", "a3"]
union = {o: set().union(*(S.tolerance_class({a}, o) for a in P)) for o in objects}
same = [o for o in objects if union[o] == S.tolerance_class(P, o)]
page.say(f"On a2 and a3, the union is the right class for {len(same)} of {len(objects)} objects.")

# %% [markdown]
# ## Can the other attributes describe a granule? (Definitions 2.7 and 3.1)
#
# Take the granule $g_1 = \{o_1, o_5, o_7\}$, cover column a1, and try to find its members from a
# set $E$ of the other attributes. An object whose whole $E$-class lies in $g$ is surely a member;
# these form the *lower approximation*. One whose class merely touches $g$ might be; these form the
# *upper approximation*. The *accuracy* is the ratio of sure to possible.
#
# $$
# \underline{E_\lambda}(g) = \{o : E_\lambda(o) \subseteq g\} \qquad
# \overline{E_\lambda}(g) = \{o : E_\lambda(o) \cap g \ne \emptyset\} \qquad
# \alpha_E^\lambda(g) = \frac{|\underline{E_\lambda}(g)|}{|\overline{E_\lambda}(g)|}
# $$

# %%
page.source(Definitions.lower_approximation, Definitions.upper_approximation, Definitions.accuracy)
granule = {a: S.tolerance_class({a}, "o1") for a in table}  # g1, g2 and g3
both = [braces(S.tolerance_class(P, o)) for o in objects]
page.table(classes[P].assign(both=both), caption="Each object's class: does it lie inside g1?")

# %% [markdown]
# Together, a2 and a3 pick out $g_1$ perfectly; either alone blurs it. The example does the same for
# all three granules of o1, and the explorer at the end draws them.

# %%
rows = []
for a, g in granule.items():
    b, c = table.columns.drop(a)
    for E in {b, c}, {c}, {b}:
        sets = (
            g,
            E,
            S.lower_approximation(E, g),
            S.upper_approximation(E, g),
        )
        rows.append([*map(braces, sets), S.accuracy(E, g)])
accuracies = pd.DataFrame(rows, columns=["g", "E", "lower", "upper", "accuracy"])
caption = "The approximations of o1's three granules"
page.table(accuracies, "outlier-example-accuracies", caption=caption, digits=4)


@page.claim("Example 3.6", "outlier-example-accuracies")
def nine_accuracies():
    """The granules of o1 have the nine published accuracies."""
    printed = ["1.0000", "0.5000", "0.2000", "0.6000", "0.4000", "0.1667", *["0.0000"] * 3]
    return agrees(printed, accuracies["accuracy"])


# %% [markdown]
# ## How odd is a granule? (Definition 3.2)
#
# A granule is ordinary when it is large and well described. Let $C$ be the $s$ attributes that did
# not make it, and $n$ the number of objects. The *degree of outlierness* averages the accuracy
# under $C$ with those under $C$ less one attribute, scales by the granule's share, and subtracts
# from one:
#
# $$
# DO(g) = 1 - \frac{|g|}{n} \cdot
# \frac{\alpha_C(g) + \sum_{b \in C} (\alpha_{C - \{b\}}(g) + 1)/2}{s + 1}
# $$

# %%
page.source(Definitions.degree_of_outlierness)
degree = {a: S.degree_of_outlierness({a}, granule[a]) for a in table}

# %% [markdown]
# > **Misprints.** Step (2) of the example adds the second term where equation 18 subtracts it, and
# > its third line has $|g_2|$ for $|g_3|$. The printed results follow the equation.

# %%
as_written = 1 - 3 * 1 / (7 * 3) + 3 * (0.5 + 1 + 0.2 + 1) / 2 / (7 * 3)
assert as_written > 1
page.say(f"As written, the first line gives {as_written:.4f}, not {degree['a1']:.4f}.")

# %% [markdown]
# ## How rare is the object there? (Definition 3.3)
#
# The *weight* looks at size alone. It is 0 when everyone resembles $o$, and the cube root makes it
# climb fastest among the smallest granules.
#
# $$\omega_a(o) = 1 - \sqrt[3]{|\{a\}_\lambda(o)| / n}$$

# %%
page.source(Definitions.weight)
weight = {a: S.weight(a, "o1") for a in table}
terms = pd.DataFrame({"weight": weight, "degree": degree}).rename_axis("o1 on")
terms["product"] = terms["weight"] * terms["degree"]
page.table(terms, "outlier-example-terms", caption="The terms of o1's factor", digits=4)


@page.claim("Example 3.6", "outlier-example-terms")
def degrees_and_weights():
    """The granules of o1 have the published degrees and weights."""
    printed = ["0.6643", "0.6413", "0.9524", "0.2461", "0.1702", "0.4772"]
    return agrees(printed, [*degree.values(), *weight.values()])


# %% [markdown]
# ## The factor and the outliers (Definitions 3.4 and 3.5)
#
# The *outlier factor* is the mean of those products over the $m$ attributes, and an *outlier* is an
# object whose factor exceeds a threshold $\mu$.
#
# $$OF(o) = \frac{1}{m} \sum_{a} \omega_a(o) \, DO(\{a\}_\lambda(o))$$

# %%
page.source(Definitions.factor, Definitions.outliers)
factors = S.factors().rename_axis(None)
ranked = factors.sort_values(ascending=False).to_frame("factor").T
page.table(ranked, "outlier-example-factors", caption=f"The ranking, where μ = {MU}", digits=4)


@page.claim("Example 3.6", "outlier-example-factors")
def seven_factors():
    """The seven objects have the published factors, and o3 is the outlier."""
    printed = ["0.2424", "0.3013", "0.3656", "0.1862", "0.2681", "0.2651", "0.2838"]
    printed += ["o4 < o1 < o6 < o5 < o7 < o2 < o3", "{o3}"]
    order = " < ".join(factors.sort_values().index)
    return agrees(printed, [*factors, order, braces(S.outliers(MU))])


# %% [markdown]
# Was o3 your pick? Its one known value is shared with o7. It wins by having the most gaps, and o4,
# the only complete row, comes last. [Notebook 6](06-missing-rate.ipynb) measures how general that
# is.
#
# `explain` writes out the whole working for any row. Here it is for o3, which the paper does not
# show.

# %%
S.explain("o3")

# %% [markdown]
# Sets are good for reading and hopeless for large tables. `irvis.outlier_factor` computes the same
# numbers in compiled code, and the rest of the study uses it.

# %%
gaps = table.isna().sum(axis=1)
assert (gaps.idxmax(), gaps.idxmin()) == ("o3", "o4")
assert np.allclose(outlier_factor(table, LAM), factors, rtol=0, atol=1e-12)

# %% [markdown]
# ## The paper's propositions, tried on this table
#
# Proposition 2.6 and Theorems 2.8 and 2.9 say, in short, that more attributes or a smaller
# $\lambda$ give finer classes, tighter approximations and higher accuracy. Examples prove nothing,
# but they do catch misprints. We try every set of attributes, three tolerances, and the granules of
# Table 2.


# %%
at = {tolerance: IRVIS(table, tolerance) for tolerance in (0.2, LAM, 0.8)}


def low(P, X, tolerance=LAM):
    return at[tolerance].lower_approximation(P, X)


def up(P, X, tolerance=LAM):
    return at[tolerance].upper_approximation(P, X)


U, nobody = S.objects, frozenset()
subsets = [frozenset(P) for size in (1, 2, 3) for P in combinations(table, size)]
granules = sorted(set(map(frozenset, S.tolerance_classes().stack())), key=sorted)
# Each case is a coarse view (P, λ) and a finer one.
more_attributes = [(P, LAM, Q, LAM) for P, Q in product(subsets, subsets) if P < Q]
less_tolerance = [(P, b, P, a) for P in subsets for a, b in pairwise(at)]
pairs = list(product(subsets, granules, granules))


def classes_shrink(cases):
    return all(
        at[fine].tolerance_class(Q, o) <= at[coarse].tolerance_class(P, o)
        for (P, coarse, Q, fine), o in product(cases, U)
    )


def approximations_tighten(cases):
    return all(
        low(P, X, coarse) <= low(Q, X, fine) and up(Q, X, fine) <= up(P, X, coarse)
        for (P, coarse, Q, fine), X in product(cases, granules)
    )


def accuracy_rises(cases):
    return all(
        at[coarse].accuracy(P, X) <= at[fine].accuracy(Q, X)
        for (P, coarse, Q, fine), X in product(cases, granules)
    )


# %%
statements = {
    "Proposition 2.6": {
        "(1) More attributes, smaller classes": classes_shrink(more_attributes),
        "(2) Smaller λ, smaller classes": classes_shrink(less_tolerance),
    },
    "Theorem 2.8": {
        "(1) The empty and the full set are exact": all(
            low(P, X) == up(P, X) == X for P in subsets for X in (nobody, U)
        ),
        "(2) lower(X) ⊆ X ⊆ upper(X)": all(low(P, X) <= X <= up(P, X) for P, X, _ in pairs),
        "(3) A larger set has larger approximations": all(
            low(P, X) <= low(P, X | Y) and up(P, X) <= up(P, X | Y) for P, X, Y in pairs
        ),
        "(4) More attributes, tighter approximations": approximations_tighten(more_attributes),
        "(5) Smaller λ, tighter approximations": approximations_tighten(less_tolerance),
        "(6) lower(X ∩ Y) = lower(X) ∩ lower(Y)": all(
            low(P, X & Y) == low(P, X) & low(P, Y) for P, X, Y in pairs
        ),
        "(6, corrected) upper(X ∪ Y) = upper(X) ∪ upper(Y)": all(
            up(P, X | Y) == up(P, X) | up(P, Y) for P, X, Y in pairs
        ),
        "(7) Complement swaps lower and upper": all(
            low(P, U - X) == U - up(P, X) and up(P, U - X) == U - low(P, X) for P, X, _ in pairs
        ),
    },
    "Theorem 2.9": {
        "(1) More attributes, higher accuracy": accuracy_rises(more_attributes),
        "(2) Smaller λ, higher accuracy": accuracy_rises(less_tolerance),
    },
}
assert all(all(parts.values()) for parts in statements.values())

# %% tags=["hide-input"]
tried = pd.concat({item: pd.Series(parts) for item, parts in statements.items()})
tried = tried.rename_axis(["item", "part"]).to_frame("holds in every case")
page.table(tried, "outlier-example-theorems", caption="The propositions, tried on Table 1")
backwards = [(Q, fine, P, coarse) for P, coarse, Q, fine in more_attributes]
when_finer = "with more attributes or with a smaller λ"
when_corrected = "with the misprint that the errata list corrected"
for item, claim, law, when in [
    (
        "Proposition 2.6",
        "A finer view never enlarges a tolerance class",
        classes_shrink,
        when_finer,
    ),
    ("Theorem 2.8", "The approximations obey seven laws", approximations_tighten, when_corrected),
    ("Theorem 2.9", "A finer view never lowers an accuracy", accuracy_rises, when_finer),
]:
    passes_backwards = law(backwards)
    control = f"its law on more attributes, turned round: {str(passes_backwards).lower()}"
    evidence = holds(all(statements[item].values())).controlled(control, not passes_backwards)
    criterion = f"no counterexample in Table 1, {when}"
    page.judge(item, claim, evidence, "outlier-example-theorems", criterion=criterion)

# %% [markdown]
# All hold, once one is corrected. Part (6) of Theorem 2.8 is printed as
# $\overline{P}(X \cap Y) = \overline{P}(X) \cup \overline{P}(Y)$, where the left side needs a
# union. Any two objects make a counterexample.

# %%
P, X, Y = frozenset({"a1"}), frozenset({"o1"}), frozenset({"o2"})
left, right = up(P, X & Y), up(P, X) | up(P, Y)
assert left != right
page.say(
    f"For {braces(X)} and {braces(Y)} on a1, the sides are {braces(left)} and {braces(right)}."
)

# %% [markdown]
# ## Try it
#
# Here is every step at once; a dot marks a member of a set. Raise $\lambda$ past two thirds and the
# gaps of a2 and a3 suddenly tolerate every value. Go back to one half, blank a cell of o4, and
# watch its factor rise in the ranking at the bottom.

# %%
Explorer(table, page.parameters["lam"], page.parameters["mu"])

# %% [markdown]
# ## Conclusion
#
# Every number in Example 3.6 reproduces to its last printed digit, and the misprints change no
# result. The example also shows something that the paper does not remark on: a gap makes a granule
# of one, the strongest evidence of strangeness that the factor knows.
#
# Next come [the data sets](02-data-sets.ipynb) on which the paper tests it.

# %%
page.conclude(
    f"**The outlier paper's worked example reproduces exactly**, in all {len(compared)} of its "
    "published values.",
    finding="1-example",
)
page.finish()
