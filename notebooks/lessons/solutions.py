# %% [markdown]
# # Worked solutions
#
# Here are the answers to the lessons on [the outlier factor](1-outlier-factor.ipynb),
# [DTization](2-dtization.ipynb) and [auditing a result](3-audit.ipynb), which state the exercises
# in full. Try each one before you read on. A right number is of little use without its reason, so
# for each we ask: **why is this the answer?**

# %% tags=["parameters"]
seed: int = 0  # the seed of the random values in the example after exercise 9
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np

from irvis import IRVIS, DTization, PaperTable
from irvis.classroom import audit
from irvis.classroom.audit import archived, public
from irvis.classroom.exercises import check
from irvis.study.page import Page
from irvis.study.published import table_1

page = Page("lessons/solutions", seed=seed, out=out, job=job)  # checks the parameter
page.record_data(audit.NAMES)  # notes which data sets this run uses

# %% [markdown]
# Each solution goes through the same `check` as a student's answer, and this notebook stops if one
# fails.


# %%
def solved(number, answer):
    """Check the answer to an exercise, and show it unless it is a function."""
    feedback = check(number, answer)
    assert feedback.correct, feedback
    if callable(answer):
        print(feedback)
    elif isinstance(answer, set):
        print(f"{feedback} The answer is {{{', '.join(sorted(answer))}}}.")
    else:
        print(f"{feedback} The answer is {answer}.")


# %% [markdown]
# ## The outlier factor
#
# The exercises use the paper's Table 1. Its rows, o1 to o7, are called **objects**, and its columns
# **attributes**. Two values count as alike if their distance is at most the **tolerance λ**, which
# is 0.5 here. `S` computes the paper's definitions on that table.

# %%
table = table_1()
S = IRVIS(table, lam=0.5)
PaperTable.from_frame(
    table, "The paper's Table 1, where * is a missing value", digits=1, missing="*"
)

# %% [markdown]
# **Exercise 1.** On a3, o6 has the value 40 and o7 has 80. Divide their difference by the range of
# a3, which runs from 10 to 80.

# %%
solved(1, round((80 - 40) / (80 - 10), 3))

# %% [markdown]
# **Exercise 2.** The known values of a2 are 100, 200 and 300; that 200 occurs twice does not count.
# The missing value equals the 300 of o5 with one chance in three. The distance is the chance that
# they differ.

# %%
solved(2, round(1 - 1 / 3, 3))

# %% [markdown]
# **Exercise 3.** An object's **tolerance class** holds the objects that are alike to it on every
# attribute in `P`, so we need `all` and not `any`. We also need `<=` and not `<`, which matters on
# a2, where o1 and o5 are exactly 0.5 apart.


# %%
def tolerance_class(P, o, lam):
    """Return the objects that are within lam of o on every attribute in P."""
    return {y for y in S.objects if all(S.distance(a, o, y) <= lam for a in P)}


solved(3, tolerance_class)

# %% [markdown]
# **Exercise 4.** A **granule**, such as $g$, is a tolerance class on one attribute. Its **lower
# approximation** holds the objects whose whole class on a2 lies inside $g$. The classes of o4 and
# o6 both hold o1, which is outside $g$. Only o2 is left, and only because its missing value leaves
# it alone in its class.

# %%
g = {"o2", "o4", "o6"}
classes = {o: tolerance_class(["a2"], o, 0.5) for o in S.objects}
lower = {o for o in S.objects if classes[o] <= g}
solved(4, lower)

# %% [markdown]
# **Exercise 5.** The **upper approximation** holds the objects whose class on a2 overlaps $g$. It
# adds o4 and o6, and also o1 and o5, which resemble o4. The **accuracy** is the size of the lower
# approximation divided by that of the upper.

# %%
upper = {o for o in S.objects if classes[o] & g}
assert upper == g | {"o1", "o5"}
solved(5, len(lower) / len(upper))

# %% [markdown]
# **Exercise 5b.** The **degree of outlierness** needs three accuracies of $g$.
#
# - By a1 and a2 together, each member of $g$ is alone in its class, and no other class touches $g$.
#   So both approximations are $g$, and the accuracy is 1.
# - By a1 alone, the classes that touch $g$ are $\{o_2, o_4\}$ and $\{o_6\}$. They lie inside it, so
#   the accuracy is 1 again. Moved half-way to 1, it stays 1.
# - By a2 alone it is the 1/5 of exercise 5, which counts as (1/5 + 1)/2 = 0.6.
#
# Multiply the mean of these by the granule's share of the seven objects, and subtract from one.

# %%
assert S.accuracy({"a1", "a2"}, g) == S.accuracy({"a1"}, g) == 1
solved("5b", round(1 - (3 / 7) * (1 + 1 + 0.6) / 3, 3))

# %% [markdown]
# **Exercise 6.** The formula is the paper's Definition 3.3. The weight is largest for a granule of
# one object. In Table 1 every missing value makes such a granule, so each object but o4 gets that
# weight on some attribute.


# %%
def weight(size, n):
    """Return the weight of an object whose granule holds `size` of the n objects."""
    return 1 - (size / n) ** (1 / 3)


solved(6, weight)

# %% [markdown]
# **Exercise 7.** On a2, no object had a larger granule than o4. With the value missing, o4 is alone
# in its granule. So its **outlier factor**, the score of how strange it is, rises.

# %%
blanked = table.copy()
blanked.loc["o4", "a2"] = np.nan
before = S.factors()["o4"]
after = IRVIS(blanked, lam=0.5).factors()["o4"]
solved(7, round(after, 3))
page.say(f"The factor of o4 rises from {before:.3f} to {after:.3f}.")

# %% [markdown]
# **Exercise 8.** Attribute a1 has four different known values, so a missing value is 1 − 1/4 away
# from each of them. The class of o3 stays a single object until λ reaches that distance, and then
# takes in every object with a value.

# %%
solved(8, 1 - 1 / 4)

# %% [markdown]
# **The discussion.** A missing value is evidence when its cause is tied to the row, as with a
# sensor that fails beyond its range, or a question that some people skip. A lost form is no such
# cause. The factor is a mean of one term for each attribute. To make a missing value neutral, give
# it the term that is usual in its column. That is one of the changes in our variant,
# [`OutlierFactor`](../../docs/detectors.md#outlierfactor-one-column-at-a-time).
# [An extension](../extensions/when-gaps-help.ipynb) compares that variant with the paper's factor,
# for values that go missing from four different causes.
#
# ## DTization
#
# DTization scales each **feature**, or column, by its quartiles. It then weights the feature by how
# early a decision tree uses it to predict the rows' classes.
#
# **Exercise 9.** Subtract the first quartile, and divide by the distance between the quartiles.


# %%
def robust(x):
    """Return the array x, scaled so that Q1 becomes 0 and Q3 becomes 1."""
    q1, q3 = np.quantile(x, [0.25, 0.75])
    return (x - q1) / (q3 - q1)


solved(9, robust)

# %% [markdown]
# Unlike a column's smallest and largest values, its quartiles hardly move when a wild value joins
# it. That is why this scaling is called **robust**.

# %%
ordinary = np.random.default_rng(seed).normal(size=200)
with_wild_value = np.append(ordinary, 1e9)
shifts = np.abs(robust(with_wild_value)[:-1] - robust(ordinary))
page.say(
    f"When the value one billion joins {len(ordinary)} normally distributed values (seed {seed}), "
    f"the largest change in their scaled values is {shifts.max():.2f}."
)

# %% [markdown]
# **Exercise 10.** With $nf$ features, the last depth with a positive weight is $nf - 1$, so stop
# counting there.


# %%
def depth_weight(d, nf):
    """Return the weight of one of nf features, which the tree first uses at depth d."""
    return 2 ** ((nf - min(d, nf - 1)) / nf) - 1


solved(10, depth_weight)

# %% [markdown]
# **Exercise 10b.** The root asks about income, so that has depth 0, and the second question about
# income does not change it. Savings has depth 1. Two questions stand above that about debt, so its
# depth is 2, although both of them are about the same feature. The tree never asks about age, which
# therefore gets the smallest weight.

# %%
depths = {"age": np.inf, "debt": 2, "income": 0, "savings": 1}
solved("10b", {feature: round(depth_weight(d, nf=4), 3) for feature, d in depths.items()})

# %% [markdown]
# **Exercise 11.** The scaler must never see the classes of the test rows, so `y_test` is not used.
# In a pipeline, scikit-learn sees to that.


# %%
def scale_test_rows(X_train, y_train, X_test, y_test):
    """Return X_test, scaled by a DTization that has seen only the training rows."""
    return DTization().fit(X_train, y_train).transform(X_test)


solved(11, scale_test_rows)

# %% [markdown]
# **The discussion.** Linear regression undoes a weight in its coefficient, and a tree looks only at
# the order of values. Scaling matters where a model measures distance or is made to keep its
# coefficients small.
#
# ## Audit a result
#
# The made-up study compares four detectors by their **AUC** (area under the curve), the chance that
# a true outlier scores above an ordinary row. Its winner is **DB** (distance-based). The others are
# **KNN** (k-th nearest neighbour), **IE** (information entropy) and **SEQ** (sequence-based).
#
# **Exercise 12.** Such a lead could come from a better method, from luck, from settings or data
# sets chosen after the fact, or from unequal inputs.


# %%
def lead(aucs):
    """Return by how much the mean AUC of DB exceeds that of the best other method."""
    means = aucs.mean()
    return round(means["DB"] - means.drop("DB").max(), 3)


reported = audit.reported()
solved(12, lead(reported))

# %% [markdown]
# **Exercise 13.** Ties matter, because a column with few different values is full of them.


# %%
def auc(scores, is_outlier):
    """Return the chance that a true outlier scores above an ordinary row."""
    differences = np.subtract.outer(scores[is_outlier], scores[~is_outlier])
    return np.mean(differences > 0) + np.mean(differences == 0) / 2


solved(13, auc)

# %% [markdown]
# **Exercise 14.** We run the methods on the public data sets. Each cell is one method's AUC on one
# data set, so the first is that of KNN on glass.

# %%
fair = audit.run(public())
PaperTable.from_frame(fair, "The AUCs on the public data sets")

# %% [markdown]
# KNN, IE and SEQ come out as reported, to the last digit. So our data and our AUC are the authors',
# and what differs concerns the winner alone.

# %%
solved(14, {method for method in reported if (reported[method] != fair[method]).any()})

# %% [markdown]
# **Exercise 15.** The winner's tables have one column more. By itself it has an AUC of 1 on every
# data set. It is the **label**, which says whether a row is a true outlier, coded as 4 for yes and
# 2 for no. Each method's columns are numbered afresh, so in the tables of the other methods that
# name means another column.


# %%
def perfect_columns(X, is_outlier):
    """Return the columns that have an AUC of 1 when they are taken as the scores."""
    return {column for column in X if auc(X[column].to_numpy(), is_outlier) == 1}


sets = archived("DB")
perfect = [perfect_columns(X, is_outlier) for X, is_outlier in sets.values()]
(suspect,) = set.intersection(*perfect)  # the one column that is perfect in all three data sets
solved(15, suspect)

# %% [markdown]
# **Exercise 16.** Without that column we get exactly the AUCs of our own run, so it explains the
# whole difference.


# %%
def without(sets, column):
    """Return the data sets with one column dropped from each."""
    return {name: (X.drop(columns=column), is_outlier) for name, (X, is_outlier) in sets.items()}


cleaned = audit.run(without(sets, suspect), "DB")["DB"]
assert cleaned.equals(fair["DB"])
solved(16, round(cleaned.mean(), 3))

# %% [markdown]
# **Exercise 17.** This is the **negative control**, a test of explanations that are wrong on
# purpose. If the authors were right, dropping another column would cost about as much.

# %%
others = [f"c{j}" for j in range(1, 11) if f"c{j}" != suspect]
lowest = min(audit.run(without(sets, column), "DB")["DB"].mean() for column in others)
solved(17, round(lowest, 3))
reported_mean = reported["DB"].mean()
page.say(
    f"Dropping the suspect costs {reported_mean - cleaned.mean():.3f} in mean AUC. "
    f"No other of these columns costs more than {reported_mean - lowest:.3f}."
)

# %% [markdown]
# **Exercise 18.** New data come without a label, so no method may see it.

# %%
solved(18, lead(fair))
lead_with_label = lead(audit.run(sets))
page.say(f"If all four methods saw the label, the lead would be {lead_with_label:+.3f}.")

# %% [markdown]
# **The discussion.** We have shown that the label was among the winner's inputs, and that the lead
# goes with it. We have not shown intent: one wrong slice of a table is enough. Nor do three data
# sets show that the winner is worse than the others. Handing every method the label treats them
# equally but is useless, since it measures which of them profits most from the answer. Without the
# authors' tables, one can only run each explanation and see which fits the published values. That
# gives an inference, and no proof.
#
# ## Conclusion
#
# All three lessons teach the same habit, which is to ask what a method can see. The outlier factor
# sees which values are missing, DTization sees the classes, and the study's winner saw the answer.
#
# This is the last notebook. [The ledger](../14-ledger.ipynb) has our verdicts on the two papers.

# %% tags=["hide-input"]
page.finish()
