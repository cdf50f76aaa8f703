# %% [markdown]
# # Handout: the outlier factor and DTization
#
# ## The outlier factor (Zhao, Yang, Li and Yu, 2023)
#
# An **outlier** is a row that is unlike the rest of its table. The outlier factor scores each row
# without filling in the missing values. A row is called an **object**, and a column an
# **attribute**. The table has *n* objects and *m* attributes, and a star marks a missing value.

# %% tags=["parameters"]
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
# For the teacher: the prose and the outputs of this notebook are the handout. docs/handout.pdf is
# a print of them, and docs/teaching.md says how to make another.
import numpy as np
import pandas as pd
from IPython.display import display

from irvis import IRVIS, DTization, PaperTable
from irvis.classroom.printing import print_style
from irvis.factor.labels import braces
from irvis.plots import example as draw
from irvis.study.outlier.ranking import auc
from irvis.study.page import Page

page = Page("lessons/handout", out=out, job=job)
print_style(points=9.5)

S = IRVIS.example()
MU = 0.35  # the example's threshold

# %% [markdown]
# 1. **Distance** (Definition 2.4). On one attribute, let *v* be the number of *different* known
#    values. Two known values *x* and *y* are **|*x* − *y*| / range** apart, where the range is the
#    largest known value minus the smallest. A missing value is **1 − 1/*v*** from a known one, and
#    **1 − 1/*v*²** from another missing one. An object is always at distance 0 from itself.
# 2. **Tolerance class** (Definition 2.5). Choose a **tolerance λ**. The class of an object on some
#    attributes holds the objects, itself included, that are at most λ from it on *each* of them. A
#    class on one attribute is called a **granule**. A class on several is the intersection of the
#    object's granules on them.
# 3. **Approximations** (Definition 2.7). Try to recognise a granule *g* by some other attributes,
#    and go through all *n* objects. The **lower approximation** holds those whose class on these
#    attributes lies inside *g*. The **upper approximation** holds those whose class overlaps *g*.
# 4. **Accuracy** (Definition 3.1). It is **α = size of the lower / size of the upper**.
# 5. **Degree of outlierness** (Definition 3.2). Let there be three attributes, and let *g* be a
#    granule on one. Let α₀ be its accuracy by the other two together, and α₁ and α₂ that by each of
#    them alone. With |*g*| for the size of *g*, the degree is\
#    **DO = 1 − (|*g*| / *n*) × (α₀ + (α₁ + 1)/2 + (α₂ + 1)/2) / 3**.\
#    With more attributes, α₁, α₂, α₃ and so on each leave one of the others out; divide by *m*.
# 6. **Weight** (Definition 3.3). An object whose granule is *g* has the weight
#    **ω = 1 − (|*g*|/*n*)<sup>1/3</sup>** on that attribute.
# 7. **Outlier factor** (Definitions 3.4 and 3.5). An object has *m* granules, one on each
#    attribute, and so *m* products ω × DO. Its factor **OF is the mean of these products**. It is
#    an outlier if OF is above a **threshold μ**.
#
# ## The paper's Example 3.6

# %%
classes = S.tolerance_classes()
factors = S.factors()
values = S.table.map(lambda x: "*" if pd.isna(x) else f"{x:g}")
PaperTable.from_frame(
    values.join(classes.add_prefix("class on ")).assign(factor=factors),
    f"The table, its tolerance classes at λ = {S.lam}, and the factors that we will find",
    digits=4,
)

# %%
a1 = S.table["a1"]
n_known = len(S.known_values("a1"))
g = S.tolerance_class("a1", "o1")
page.say(
    f"On a1, o1 and o7 are ({a1['o7']} − {a1['o1']}) / ({a1.max()} − {a1.min()}) = "
    f"{S.distance('a1', 'o1', 'o7'):.2f} apart, which is within λ. There are {n_known} different "
    f"known values, so the missing value of o3 is 1 − 1/{n_known} = "
    f"{S.distance('a1', 'o1', 'o3')} from o1, which is not. From the missing value of o6 it is "
    f"1 − 1/{n_known}² = {S.distance('a1', 'o3', 'o6'):.2f}. Classes may overlap, as on a2. "
    f"On a1 and a2 together, the class of o1 is {braces(g)} ∩ "
    f"{braces(S.tolerance_class('a2', 'o1'))} = {braces(S.tolerance_class({'a1', 'a2'}, 'o1'))}."
    f"\n\nNow take *g* = {braces(g)}, the granule of o1 on a1, and try to recognise it by a3 alone."
)
draw.approximations(
    classes["a3"].to_dict(),
    g,
    S.lower_approximation("a3", g),
    S.upper_approximation("a3", g),
    "Below each object is its class on a3",
)

# %% [markdown]
# The classes of o1 and o5 lie inside *g*. The class of o3 and o7 lies partly inside, so both are in
# doubt. The factor of o1 needs three such accuracies for each of its three granules.


# %%
def descriptions(a):
    """Return a row for each way in which the other attributes describe the granule of o1 on a."""
    granule = S.tolerance_class(a, "o1")
    others = S.table.columns.drop(a).tolist()
    rows = []
    for E in [set(others), {others[1]}, {others[0]}]:
        lower = S.lower_approximation(E, granule)
        upper = S.upper_approximation(E, granule)
        row = {"o1 on": a, "granule": granule, "by": E, "lower": lower, "upper": upper}
        rows.append(row | {"accuracy": f"{len(lower)}/{len(upper)}"})
    return rows


def degree_and_weight(a):
    """Return two lines with the working for the degree and the weight of o1 on a."""
    share = f"{len(S.tolerance_class(a, 'o1'))}/{len(S.objects)}"
    with_all, first, second = (row["accuracy"] for row in descriptions(a))
    return (
        f"- On {a}, DO = 1 − ({share}) × ({with_all} + ({first} + 1)/2 + ({second} + 1)/2) / 3 = "
        f"{S.degrees_of_outlierness().loc['o1', a]:.4f},  \n  "
        f"and ω = 1 − ({share})<sup>1/3</sup> = {S.weight(a, 'o1'):.4f}."
    )


accuracies = pd.DataFrame([row for a in S.table for row in descriptions(a)])
display(PaperTable.from_frame(accuracies, "The nine accuracies of o1"))
page.say("\n".join(degree_and_weight(a) for a in S.table))

# %%
terms = zip(S.weights().loc["o1"], S.degrees_of_outlierness().loc["o1"], strict=True)
products = " + ".join(f"{weight:.4f} × {degree:.4f}" for weight, degree in terms)
(outlier,) = S.outliers(MU)
assert outlier == S.table.isna().sum(axis="columns").idxmax()
page.say(
    f"So the factor of o1 is ({products}) / 3 = **{factors['o1']:.4f}**. At μ = {MU} the only "
    f"outlier is {outlier}. It has the most missing values, and each leaves it alone in a granule."
)

# %% [markdown]
# ## DTization (Islam, 2024)
#
# A model predicts a row's **label** from the other columns, its **features**. DTization scales the
# features beforehand. It grows a **decision tree**, a series of yes-or-no questions that leads to a
# label, and gives more weight to the features that the tree asks about early.
#
# 1. **Depth.** The depth of a question is the number of questions above it, so the first has depth
#    0. A feature's depth *d* is that of the topmost question about it.
# 2. **A feature's weight.** Let *nf* be the number of features, used or not. The weight is
#    **2<sup>(*nf* − *d*)/*nf*</sup> − 1**. For a feature that the tree never uses, or that is
#    deeper than *nf* − 1, take *d* = *nf* − 1.
# 3. **Quartiles.** Sort a feature's *n* values, and count from 1. The first quartile, *Q*₁, is at
#    the position (*n*&nbsp;+&nbsp;3)/4 from the bottom, and the third, *Q*₃, as far from the top.
#    If the position is not a whole number, interpolate between its neighbours.
# 4. **Scaled value.** A value *x* becomes **weight × (*x* − *Q*₁) / (*Q*₃ − *Q*₁)**.

# %%
X = pd.DataFrame(
    {
        "fever": [36, 36, 36, 36, 36, 39, 39, 39, 39],
        "age": [10, 20, 30, 40, 50, 10, 20, 60, 70],
        "height": [170] * 9,
    }
)
scaler = DTization().fit(X, ["well"] * 5 + ["cold", "cold", "flu", "flu"])
assert scaler.depths_.tolist() == [0, 1, np.inf]
of_fever, of_age, of_height = scaler.weights_
q1 = scaler.center_[1]
q3 = q1 + scaler.scale_[1]
age = X["age"][0]
page.say(
    "Suppose that there are three features. The tree asks first about fever, then about age, and "
    f"never about height. Their weights are 2<sup>3/3</sup> − 1 = {of_fever:g}, "
    f"2<sup>2/3</sup> − 1 = {of_age:.3f} and 2<sup>1/3</sup> − 1 = {of_height:.3f}. The nine ages "
    f"{', '.join(map(str, sorted(X['age'])))} have *Q*₁ = {q1:g}, the third from the bottom, and "
    f"*Q*₃ = {q3:g}. So the age {age} is scaled to {of_age:.3f} × ({age} − {q1:g}) / "
    f"({q3:g} − {q1:g}) = −{-scaler.transform(X)[0, 1]:.3f}."
)

# %% [markdown]
# ## Judging a detector: the AUC
#
# Pair each true outlier with each ordinary row. A pair counts 1 if the outlier scores higher, ½ if
# the two scores tie, and 0 otherwise. The **AUC** (area under the curve) is the mean over all the
# pairs, so 1 is perfect and 0.5 is guessing.

# %%
of_outliers = np.array([0.9, 0.4])
of_others = np.array([0.6, 0.4, 0.1])
margins = np.subtract.outer(of_outliers, of_others)
scores = np.append(of_outliers, of_others)
is_outlier = np.arange(len(scores)) < len(of_outliers)
page.say(
    f"If two outliers score {of_outliers[0]} and {of_outliers[1]}, and three ordinary rows score "
    f"{of_others[0]}, {of_others[1]} and {of_others[2]}, then {np.sum(margins > 0)} of the "
    f"{margins.size} pairs are won and {np.sum(margins == 0)} is tied. The AUC is "
    f"({np.sum(margins > 0)} + {np.sum(margins == 0)}/2) / {margins.size} = "
    f"{auc(scores, is_outlier):g}."
)

# %% tags=["hide-input"]
page.finish()
