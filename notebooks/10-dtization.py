# %% [markdown]
# # 10. DTization, step by step
#
# Ordinary scalers put every feature on an equal footing, useful or not. DTization asks a decision
# tree which features matter, and stretches those further. **What exactly is the method, and do the
# paper's algorithms describe it?** We build it on the Wine data, from the paper's equations, and
# check each step against `irvis.DTization`.

# %% tags=["parameters"]
quick = False  # measure the cost on small tables only
seed = 0  # for the trees' ties, the split and the synthetic tables

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn import metrics, preprocessing
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from irvis import DTization
from irvis.dtization.scaler import first_depths
from irvis.plots import dtization as draw
from irvis.study import datasets
from irvis.study.criteria import DESCRIBED, TOLERANCE, holds
from irvis.study.page import Page

page = Page("10-dtization", "dtization", quick=quick, seed=seed)
seed = page.parameters["seed"]

# %%
wine = datasets.load("wine")
X, y = wine.X, wine.y
page.table(wine.table.loc[[0, 70, 140], ["alcohol", "hue", "proline", "cultivar"]], digits=2)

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

# %%
tree = DecisionTreeClassifier(random_state=seed).fit(X, y)
depth = pd.Series(first_depths(tree), X.columns)  # infinite for a feature that is never used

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
page.figure(draw.weighted_tree(tree, depth, S), "dtization-fig1", alt)
claim = "Features high in the tree get large weights, from 1 downwards"
page.judge("Fig. 1", claim, DESCRIBED, "dtization-fig1")

# %% [markdown]
# ## The whole method (Algorithm 1, as the prose tells it)
#
# Scale robustly, and multiply by the weight. That is all, and it is what `irvis.DTization` does.

# %%
scaler = DTization(random_state=seed).fit(X, y)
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


@page.claim("Algorithm 2", "dtization-pseudo-code")
def weights_fall():
    """The algorithm gives weights between 0 and 1, the largest at the root (Section III).

    on Wine, line 10 gives no weight above 1, and the root's feature the largest
    """
    top = literal_S.max()
    found = holds(top <= 1 and literal_S.idxmax() == root)
    return found._replace(ours=f"from {literal_S[root]:.3f} at the root up to {top:.3f}")


@page.claim("Algorithm 1", "dtization-product")
def scales_robustly():
    """The algorithm multiplies each weight by the robust scaler's output (Section III).

    on Wine, the factor in line 12 equals equation 15
    """
    values = X["proline"].sort_values(ignore_index=True)
    shown = {"proline": values, "equation 15": robust(values), "line 12": product(values, values)}
    page.table(
        pd.DataFrame(shown)[::35],
        "dtization-product",
        caption="What the weight multiplies",
        digits=1,
    )
    found = holds(np.allclose(product(X, X), robust(X)))
    return found._replace(ours="it multiplies by (x − q1)(x − q3)")


# %% [markdown]
# Taken literally, the deeper a feature, the heavier. The product is a parabola, so a low value and
# a high one become neighbours, and it squares the units that scaling should remove.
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
# The paper puts the cost at $O(nd)$ for $n$ rows and $d$ features, the same as any scaler's: a
# fixed number of passes over the table. But each node of the tree looks at every feature of every
# row that reaches it, so each *level* is a pass, before any sorting.
#
# We count the passes on synthetic tables, which needs no clock. The tree stops at depth $d$, as
# ours does, since deeper splits change no weight.
#
# If a cost does not depend on $n$, its slope against $n$ on logarithmic axes is 0. We fit that
# slope at each width, and accept a bound if the slope is within the project's tolerance. Finite
# tables cannot prove or refute a limit, so the verdicts are about the sizes that we try.

# %%
sizes = [200, 1000] if page.quick else [200, 1000, 5000, 25000]


def grown(n, d):
    table = make_classification(n, d, n_informative=5, flip_y=0.05, random_state=seed)
    nodes = DecisionTreeClassifier(max_depth=d, random_state=seed).fit(*table).tree_
    return {"passes": nodes.n_node_samples[nodes.feature >= 0].sum() / n, "nodes": nodes.node_count}


trees = {(n, d): grown(n, d) for n in sizes for d in (10, 30)}
cost = pd.DataFrame(trees).T.unstack()
cost.columns = [f"{measure}, {d} features" for measure, d in cost]
caption = "The tree's passes over the table, and its nodes"
page.table(cost.rename_axis("rows"), "dtization-cost", caption=caption, digits=1)

for item, claim, measure in [
    ("Equation 2", "DTization takes O(nd) time, as other scalers do", "passes"),
    ("Equation 3", "The tree takes O(d) space", "nodes"),
]:
    slopes, _ = np.polyfit(np.log(sizes), np.log(cost.filter(like=measure)), 1)  # by width
    page.judge(
        item,
        f"{claim} (Section III-A)",
        slopes <= TOLERANCE,
        "dtization-cost",
        criterion=f"at each width, the log-log slope of the tree's {measure} against the rows, "
        f"from {sizes[0]:,} to {sizes[-1]:,}, is at most {TOLERANCE}",
        ours="slopes {:.2f} and {:.2f}".format(*slopes),
        control="an ordinary scaler, by its formula: 0",
    )
claim = "The space is O(nd) in all, since a tree has under 2n nodes"
page.judge("Equation 3", claim, DESCRIBED, "dtization-cost")

# %% [markdown]
# Under the paper's bounds each column would be constant. Only the limit on the tree's depth stops
# the passes from growing, at $d$, so the bound is $O(nd^2)$ before sorting.
# [docs/benchmarks.md](../docs/benchmarks.md) times it against an ordinary scaler.
#
# ## Conclusion
#
# DTization is robust scaling with a weight that falls with a feature's depth in one tree. The
# paper's stated intent, equation 1 and the author's code agree on that. The pseudo-code does not:
# it favours deep features and folds each one in two. The cost is that of growing a tree, which is
# more than $O(nd)$.
#
# Next come [the ten data sets](11-dtization-data.ipynb) on which the paper tests it.

# %% tags=["hide-input"]
page.finish()
