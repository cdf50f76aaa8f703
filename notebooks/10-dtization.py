# %% [markdown]
# # 10. DTization, step by step
#
# Ordinary scalers put every feature on an equal footing, useful or not. DTization asks a decision
# tree which features matter, and stretches those further. **What exactly is the method, and do the
# paper's algorithms describe it?** We build it on the Wine data, from the paper's equations, and
# check each step against `irvis.DTization`.

# %% tags=["parameters"]
quick = False  # measure the cost on small tables only
seed = 0  # for the trees' ties and the split

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn import metrics, preprocessing
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, export_text

from irvis import DTization
from irvis.plots import dtization as draw
from irvis.study import datasets
from irvis.study.criteria import holds, not_tested
from irvis.study.page import Page

page = Page("10-dtization", "dtization", quick=quick, seed=seed)
page.record_data(["wine"])
seed = page.parameters["seed"]

# %%
wine = datasets.load_dataset("wine")
X, y = wine.X, wine.y
page.table(X.join(y).loc[[0, 70, 140], ["alcohol", "hue", "proline", "cultivar"]], digits=2)

# %% [markdown]
# Each wine has its chemical measurements, and a cultivar to predict. A nearest-neighbour model adds
# up squared differences. Proline is in the hundreds and hue is near one, so without scaling the
# model sees proline and little else.
#
# ## The four ordinary scalers (equations 12 to 15)
#
# - **Min-max** (12): $\dfrac{X - X_{\min}}{X_{\max} - X_{\min}}$
# - **Standard** (13), by the mean and standard deviation: $\dfrac{X - \mu}{\sigma}$
# - **Log** (14): $\log X$
# - **Robust** (15), by the quartiles: $\dfrac{X - Q_1}{Q_3 - Q_1}$


# %%
def min_max(X):
    return (X - X.min()) / (X.max() - X.min())


def standard(X):
    return (X - X.mean()) / X.std(ddof=0)


def robust(X):
    return (X - X.quantile(0.25)) / (X.quantile(0.75) - X.quantile(0.25))


# The logarithm is `np.log`; the rest are checked against scikit-learn. Its robust scaler
# subtracts the median and not Q1, a shift that changes no distance.
assert_allclose(min_max(X), preprocessing.minmax_scale(X), atol=1e-12)
assert_allclose(standard(X), preprocessing.scale(X), atol=1e-12)
assert_allclose(robust(X) - robust(X).median(), preprocessing.robust_scale(X), atol=1e-12)

# %% [markdown]
# ## The tree (Fig. 1)
#
# None of those scalers looks at the classes. A decision tree does: it asks first about the feature
# that separates them best, and leaves the less telling ones for later, or out. So the depth at
# which a feature first appears is a rough measure of its worth.
#
# A fitted `DTization` keeps the tree that it grew as `tree_`, an ordinary scikit-learn tree in the
# data's own units. Here are its rules.

# %%
scaler = DTization(random_state=seed).fit(X, y)
print(export_text(scaler.tree_, feature_names=X.columns))

# %% [markdown]
# `depths_` holds the depth at which that tree first splits on each feature. The root has depth 0,
# and a feature that the tree never uses has an infinite depth.

# %%
depth = pd.Series(scaler.depths_, X.columns)
depth.sort_values(kind="stable")

# %% [markdown]
# ## From depth to weight (equation 1)
#
# With $nf$ features, the paper wants weights that fall exponentially from 1. It takes
# $e^{x \cdot nf} - 1$ as the top weight and solves for **the exponent** $x$:
#
# $$e^{x \cdot nf} - 1 = 1 \quad\Longrightarrow\quad x = \frac{\log(2)}{nf}.$$
#
# The paper's own formula for the other weights rises with depth, as we shall see. So we take ours
# from the author's code, which fits equation 1 and the stated intent: a feature first used at depth
# $d$ gets **the weight** $e^{x(nf - d)} - 1$. That reaches zero at $d = nf$, and the paper does not
# say what becomes of deeper or unused features. We give them the last positive weight. The author's
# code gives unused features the *top* weight; [the comparison](13-dtization-comparison.ipynb) runs
# both.

# %%
nf = X.shape[1]
x = np.log(2) / nf


def weight(d):
    return np.exp(x * np.maximum(nf - d, 1)) - 1


S = weight(depth)
assert np.isclose(weight(0), 1) and (S > 0).all()

alt = "A small decision tree, with the weight of each level falling from 1 at the root."
page.figure(draw.weighted_tree(scaler.tree_, depth, S), "dtization-fig1", alt)
claim = "Features high in the tree get large weights, from 1 downwards"
page.judge("Fig. 1", claim, not_tested("it is a diagram"), "dtization-fig1")

# %% [markdown]
# ## The whole method (Algorithm 1, as the prose tells it)
#
# Scale robustly, and multiply by the weight. That is all, and it is what `irvis.DTization` does.

# %%
assert_allclose(scaler.weights_, S)
assert_allclose(scaler.transform(X), S * robust(X))

page.say(
    f"The tree leaves out {np.isinf(depth).sum()} of the {nf} features, and by our rule they get "
    f"{weight(np.inf):.3f}. So on Wine, DTization mostly selects features."
)

# %% [markdown]
# ## The pseudo-code, taken literally
#
# The printed algorithms describe a different method. Line 10 of Algorithm 2, and a sentence beside
# it, set **the weight** to $e^{x d'}$, where the level $d'$ counts up from 1 at the root. Line 12
# of Algorithm 1 multiplies it by **the product** $(X - Q_1)(X - Q_3)$.
#
# Here they are line by line, with three repairs without which they cannot run sensibly. We read
# "highest Gini index" as the best split, stop at a leaf as the prose says, and leave unused
# features at weight 1.


# %%
def calculate_sf(D, y, S, level=1):  # Algorithm 2
    if D.shape[1] + 1 == level or D.empty:  # lines 4 to 6
        return S
    stump = DecisionTreeClassifier(max_depth=1, random_state=seed).fit(D, y).tree_
    if stump.node_count == 1:
        return S
    f, split_point = D.columns[stump.feature[0]], stump.threshold[0]  # lines 8 and 9
    S[f] = np.exp(x * level)  # line 10
    for side in (D[f] < split_point, D[f] >= split_point):  # lines 11 to 14
        calculate_sf(D[side].drop(columns=f), y[side], S, level + 1)
    return S


def product(D, train):  # Algorithm 1, line 12, before the weight
    return (D - train.quantile(0.25)) * (D - train.quantile(0.75))


literal_S = pd.Series(calculate_sf(X, y, {}))
root = depth.idxmin()
used = pd.DataFrame({"depth": depth, "prose": S, "pseudo-code": literal_S}).loc[literal_S.index]
caption = "The weights of the features that Algorithm 2 uses"
page.table(used.rename_axis("feature").convert_dtypes(), "dtization-pseudo-code", caption=caption)

assert (literal_S > 1).all() and literal_S.idxmin() == root

# %%
values = X["proline"].sort_values(ignore_index=True)
shown = {"proline": values, "equation 15": robust(values), "line 12": product(values, values)}
caption = "What the weight multiplies"
page.table(pd.DataFrame(shown)[::35], "dtization-product", caption=caption, digits=1)

# %% [markdown]
# Taken literally, the deeper a feature, the heavier. The product is a parabola, so a low value and
# a high one become neighbours, and it squares the units that scaling should remove. We take
# both for misprints, and list them among [the errata](../docs/dtization.md#errata).
#
# ## The metrics (equations 4 to 11)
#
# To score a scaling, we hold out some wines and let their three nearest neighbours vote. The
# paper's classification metrics are for two classes, so we try them on the question "is it
# cultivar 2?". Equation 4 prints PP where FP is meant. Each line checks one formula against
# scikit-learn's function of that name, and ends in the equation's number.

# %%
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
knn = KNeighborsClassifier(3)
truth, called = y_test == 2, knn.fit(X_train, y_train).predict(X_test) == 2

(TN, FP), (FN, TP) = metrics.confusion_matrix(truth, called)
precision, recall = TP / (TP + FP), TP / (TP + FN)
mcc = (TP * TN - FP * FN) / np.sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN))
assert_allclose(metrics.accuracy_score(truth, called), (TP + TN) / (TP + FP + TN + FN))  # 4
assert_allclose(metrics.precision_score(truth, called), precision)  # 5
assert_allclose(metrics.recall_score(truth, called), recall)  # 6
assert_allclose(metrics.f1_score(truth, called), 2 * precision * recall / (precision + recall))  # 7
assert_allclose(metrics.matthews_corrcoef(truth, called), mcc)  # 8

# For regression, predict a wine's alcohol from its proline.
model = KNeighborsRegressor(3).fit(X_train[["proline"]], X_train["alcohol"])
actual, guess = X_test["alcohol"], model.predict(X_test[["proline"]])
mse = np.mean((actual - guess) ** 2)
assert_allclose(metrics.mean_absolute_error(actual, guess), np.mean(abs(actual - guess)))  # 9
assert_allclose(metrics.mean_squared_error(actual, guess), mse)  # 10
assert_allclose(metrics.r2_score(actual, guess), 1 - mse / np.var(actual))  # 11

# %% [markdown]
# Two facts will matter for [the paper's tables](12-dtization-tables.ipynb). Exchange the truth and
# the prediction, and precision and recall change places. And $R^2$ can be negative, but it can
# never exceed 1.
#
# Now the same held-out wines under each scaling, learnt from the training rows.

# %%
weights = pd.Series(calculate_sf(X_train, y_train, dict.fromkeys(X, 1.0)))
scalers = {
    "unscaled": "passthrough",
    "robust": preprocessing.RobustScaler(),
    "DTization": DTization(random_state=seed),
    "pseudo-code": preprocessing.FunctionTransformer(lambda D: weights * product(D, X_train)),
}
accuracy = {
    name: make_pipeline(scaler, knn).fit(X_train, y_train).score(X_test, y_test)
    for name, scaler in scalers.items()
}
page.table(pd.DataFrame(accuracy, [f"accuracy on {len(y_test)} wines"]))

# %% [markdown]
# One small split can show a large difference but not a small one, so we leave the contest between
# DTization and robust scaling to [the comparison](13-dtization-comparison.ipynb).
#
# ## What it costs (equations 2 and 3)
#
# The paper puts both time and space at $O(nd)$ for $n$ rows and $d$ features, the same as any
# scaler's. It reasons that one Gini index takes $O(n)$, and that the step is repeated $d$ times.
# But to choose a feature, a node needs the index of *every* feature. So each level of the tree is a
# pass over the whole table, and there can be $d$ levels: $O(nd^2)$, before any sorting.
#
# Here are tables on which that happens, at any size. They hold every row of $d$ zeros and ones, and
# the class says whether the number of ones is odd. No row's class is known until all its features
# have been asked. We count the cells that the tree reads, and the numbers that are kept: the tree's
# nodes and the scaled table. Under the paper's bounds, neither may grow faster than the table.

# %%
widths = [4, 6, 8] if page.quick else [4, 8, 12]


def cost_for(d):
    table = np.indices([2] * d).reshape(d, -1).T
    is_odd = table.sum(axis=1) % 2
    nodes = DecisionTreeClassifier(random_state=seed).fit(table, is_odd).tree_
    rows_at_splits = nodes.n_node_samples[nodes.feature >= 0].sum()
    return {
        "rows": len(table),
        "cells read, per cell": rows_at_splits * d / table.size,
        "numbers kept, per cell": (nodes.node_count + table.size) / table.size,
    }


cost = pd.DataFrame([cost_for(d) for d in widths], pd.Index(widths, name="features"))
page.table(cost, "dtization-cost", caption="The cost of the tree on the hardest tables", digits=2)
assert list(cost["cells read, per cell"]) == widths
bounded = cost.iloc[-1] <= cost.iloc[0]


def along(column):
    return f"{column}: " + ", ".join(f"{each:.2f}" for each in cost[column])


@page.claim("Equation 2", "dtization-cost")
def time_taken():
    """DTization takes O(nd) time, as other scalers do (Section III-A).

    The cells read, per cell of the table, do not grow with the table.
    """
    return holds(bounded["cells read, per cell"]).with_fields(ours=along("cells read, per cell"))


@page.claim("Equation 3", "dtization-cost")
def space_taken():
    """DTization takes O(nd) space in all, as other scalers do (Section III-A).

    The numbers kept, per cell of the table, do not grow with the table.
    """
    found = holds(bounded["numbers kept, per cell"]).with_fields(
        ours=along("numbers kept, per cell")
    )
    return found.controlled(along("cells read, per cell"), not bounded["cells read, per cell"])


# %% [markdown]
# That is the worst case. Real trees are often shallower, and
# [docs/benchmarks.md](../docs/benchmarks.md) times DTization against an ordinary scaler.
#
# ## Conclusion
#
# DTization is robust scaling with a weight that falls with a feature's depth in one tree. The
# paper's stated intent, equation 1 and the author's code agree on that. The pseudo-code does not:
# it favours deep features and folds each one in two. The cost is that of growing a tree, which can
# be more than $O(nd)$.
#
# Next come [the ten data sets](11-dtization-data.ipynb) on which the paper tests it.

# %% tags=["hide-input"]
page.finish()
