# %% [markdown]
# # 18. Worked solutions
#
# For the lessons on [the outlier factor](16-lesson-outlier-factor.ipynb),
# [DTization](17-lesson-dtization.ipynb) and [auditing a result](21-lesson-audit.ipynb). Each goes
# through the same check as a student's answer, and this notebook stops if one fails.

# %% tags=["parameters"]
seed = 0  # for the example of a wild value

# %% tags=["hide-input"]
import numpy as np

from irvis import IRVIS, DTization, outlier_factor
from irvis.classroom import audit
from irvis.classroom.audit import archived, public, run
from irvis.classroom.exercises import check
from irvis.study import published
from irvis.study.page import Page

page = Page("lessons/solutions", seed=seed)
page.record_data(audit.NAMES)
seed = page.parameters["seed"]
table = published.table_1()
S = IRVIS(table, lam=0.5)


def solved(number, answer):
    feedback = check(number, answer)
    assert feedback.correct, feedback
    value = "" if callable(answer) else f" {sorted(answer) if isinstance(answer, set) else answer}"
    print(f"{feedback}{value}")


# %% [markdown]
# ## The outlier factor
#
# **Exercise 1.** Divide the difference by the range of a3.

# %%
solved(1, round((80 - 40) / (80 - 10), 3))

# %% [markdown]
# **Exercise 2.** The known values of a2 are 100, 200 and 300; that 200 occurs twice does not count.
# The gap equals the 300 of o5 with one chance in three, and the distance is the other two.

# %%
solved(2, round(1 - 1 / 3, 3))

# %% [markdown]
# **Exercise 3.** It takes `all`, not `any`, and `<=`, not `<`: on a2, o1 and o5 are exactly one
# half apart.


# %%
def tolerance_class(P, o, lam):
    return {y for y in S.objects if all(S.distance(a, o, y) <= lam for a in P)}


solved(3, tolerance_class)

# %% [markdown]
# **Exercise 4.** The classes of o4 and o6 on a2 both hold o1, which is outside $g$. Only o2 is
# sure, and only because its gap leaves it alone in its class.

# %%
g = {"o2", "o4", "o6"}
classes = {o: tolerance_class(["a2"], o, 0.5) for o in S.objects}
lower = {o for o in S.objects if classes[o] <= g}
solved(4, lower)

# %% [markdown]
# **Exercise 5.** The upper approximation adds o4 and o6, and also o1 and o5, which resemble o4.

# %%
upper = {o for o in S.objects if classes[o] & g}
assert upper == g | {"o1", "o5"}
solved(5, len(lower) / len(upper))

# %% [markdown]
# **Exercise 6.** The weight is largest for a granule of one. In Table 1 every gap makes one, so
# each object but o4 gets that weight somewhere.


# %%
def weight(size, n):
    return 1 - (size / n) ** (1 / 3)


solved(6, weight)

# %% [markdown]
# **Exercise 7.** On a2, o4 had the largest granule in the table. With the gap it has the smallest.

# %%
blanked = table.copy()
blanked.loc["o4", "a2"] = np.nan
o4 = table.index.get_loc("o4")
before, after = (outlier_factor(each, 0.5)[o4] for each in (table, blanked))
solved(7, round(after, 3))
page.say(f"The factor of o4 rises from {before:.3f} to {after:.3f}.")

# %% [markdown]
# **Exercise 8.** Attribute a1 has four known values, so a gap is equally far from each of them. The
# class of o3 stays a single object until $\lambda$ reaches that distance, and then takes in every
# object with a value.

# %%
solved(8, 1 - 1 / 4)

# %% [markdown]
# **The discussion.** A gap is evidence when the reason for it is tied to the row: a sensor that
# fails beyond its range, a question that some people skip. A lost form is not. To make a gap
# neutral, give it its column's mean term; [notebook 14](14-joint-factor.ipynb) measures the gain.
#
# ## DTization
#
# **Exercise 9.** Quartiles hardly move when a wild value joins the column, unlike its extremes.


# %%
def robust(x):
    q1, q3 = np.quantile(x, [0.25, 0.75])
    return (x - q1) / (q3 - q1)


solved(9, robust)

x = np.random.default_rng(seed).normal(size=200)
shift = np.abs(robust(np.append(x, 1e9))[:-1] - robust(x)).max()
page.say(f"When a billion joins {len(x)} normal values, none of them moves by over {shift:.2f}.")

# %% [markdown]
# **Exercise 10.** The last depth with a positive weight is $nf - 1$, so stop counting there.


# %%
def depth_weight(d, nf):
    return 2 ** ((nf - min(d, nf - 1)) / nf) - 1


solved(10, depth_weight)

# %% [markdown]
# **Exercise 11.** The test classes must not be touched. In a `Pipeline`, scikit-learn sees to that.


# %%
def scale_test_rows(X_train, y_train, X_test, y_test):
    return DTization().fit(X_train, y_train).transform(X_test)


solved(11, scale_test_rows)

# %% [markdown]
# **The discussion.** Linear regression undoes a weight in its coefficient, and a tree looks only at
# the order of values. Scaling matters where a model measures distance or penalises its
# coefficients.
#
# ## Audit a result
#
# **Exercise 12.** Such a lead could come from a better method, from luck, from settings or data
# sets chosen after the fact, or from unequal inputs.


# %%
def lead(aucs):
    means = aucs.mean()
    return round(means["DB"] - means.drop("DB").max(), 3)


reported = audit.reported()
solved(12, lead(reported))

# %% [markdown]
# **Exercise 13.** Ties matter: a column with few values is full of them.


# %%
def auc(scores, is_outlier):
    differences = np.subtract.outer(scores[is_outlier], scores[~is_outlier])
    return np.mean(differences > 0) + np.mean(differences == 0) / 2


solved(13, auc)

# %% [markdown]
# **Exercise 14.** The rivals come out to the last digit. So our data and our AUC are the authors',
# and what differs concerns the winner alone.

# %%
fair = run(public())
page.table(fair, caption="AUCs on the public tables")
solved(14, {method for method in reported if (reported[method] != fair[method]).any()})

# %% [markdown]
# **Exercise 15.** The winner's tables have one column more. By itself it has an AUC of 1 on every
# set: it is the label, coded as 2 and 4.

# %%
sets = archived("DB")
perfect = [{c for c in X if auc(X[c].to_numpy(), truth) == 1} for X, truth in sets.values()]
(suspect,) = set.intersection(*perfect)
solved(15, suspect)

# %% [markdown]
# **Exercise 16.** Without it, we get exactly our own run. The column explains the whole difference.


# %%
def without(sets, column):
    return {name: (X.drop(columns=column), is_outlier) for name, (X, is_outlier) in sets.items()}


cleaned = run(without(sets, suspect), "DB")["DB"]
assert cleaned.equals(fair["DB"])
solved(16, round(cleaned.mean(), 3))

# %% [markdown]
# **Exercise 17.** If the authors were right, other columns would cost about as much.

# %%
others = [f"c{j}" for j in range(1, 11) if f"c{j}" != suspect]
lowest = min(run(without(sets, column), "DB")["DB"].mean() for column in others)
solved(17, round(lowest, 3))
whole = reported["DB"].mean()
page.say(
    f"Dropping the suspect costs {whole - cleaned.mean():.3f} in mean AUC. "
    f"No other of these columns costs more than {whole - lowest:.3f}."
)

# %% [markdown]
# **Exercise 18.** New data come without a label, so no method may see it.

# %%
solved(18, lead(fair))
page.say(f"With the label shown to all four, the lead would be {lead(run(sets)):+.3f}.")

# %% [markdown]
# **The discussion.** We have shown that the label was among the winner's inputs, and that the lead
# goes with it. We have not shown intent: one wrong slice of a table is enough. Nor do three data
# sets show that the winner is worse than its rivals. Handing everyone the label is equal but
# useless, since it measures who profits most from the answer. Without an archive, one can only run
# each explanation and see which fits the printed numbers. That is an inference.
#
# ## Conclusion
#
# The lessons end on the same habit: ask what a score can see. The factor sees gaps, a supervised
# scaler sees classes, and the study's winner saw the answer.
# [The ledger](19-ledger.ipynb) closes the study.

# %% tags=["hide-input"]
page.finish()
