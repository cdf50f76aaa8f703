# %% [markdown]
# # 10. DTization, step by step
#
# Ordinary scalers put every feature on an equal footing, useful or not. DTization asks a decision
# tree which features matter, and stretches those further. We build it here on the Wine data, from
# the paper's equations and algorithms, and check each step against `irvis.DTization`.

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
from sklearn.tree import DecisionTreeClassifier

from irvis import DTization
from irvis.dtization.scaler import first_depths
from irvis.plots import dtization as plots
from irvis.study import criteria, datasets
from irvis.study.page import Page
from irvis.study.scaling.models import Problem, knn

page = Page("10-dtization", "dtization", quick=quick, seed=seed)
seed = page.parameters["seed"]
wine = datasets.load("wine")
X, y = wine.X, wine.y
page.say(f"Wine has {len(X)} rows, {X.shape[1]} chemical measurements and {y.nunique()} cultivars.")
page.table(X.iloc[[0, 70, 140], [0, 4, 6, 10, 12]].assign(cultivar=y), digits=2)

# %% [markdown]
# A nearest-neighbour model adds up squared differences. Proline is in the hundreds and hue is near
# one, so without scaling the model sees proline and little else.
#
# ## The four ordinary scalers (equations 12 to 15)
#
# $$\frac{X - X_{\min}}{X_{\max} - X_{\min}} \qquad \frac{X - \mu}{\sigma} \qquad \log X \qquad
# \frac{X - Q_1}{Q_3 - Q_1}$$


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

ordinary = {"unscaled": X, "min-max": min_max(X), "standard": standard(X)}
ordinary |= {"log": np.log(X), "robust": robust(X)}
spreads = pd.DataFrame({name: table.std(ddof=0) for name, table in ordinary.items()})
page.table(spreads.loc[["proline", "hue"]].rename_axis("standard deviation"), digits=2)
assert_allclose(np.log(1000 * X).std(), np.log(X).std())  # the logarithm removes units too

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
# $e^{x \cdot nf} - 1$ as the top weight and solves for the exponent:
#
# $$e^{x \cdot nf} - 1 = 1 \quad\Longrightarrow\quad x = \frac{\log 2}{nf}.$$
#
# The paper's own formula for the other weights rises with depth, as we shall see. So we take ours
# from the author's code, which fits equation 1 and the stated intent: a feature first used at depth
# $d$ gets $e^{x(nf - d)} - 1$. That reaches zero at $d = nf$, and the paper does not say what
# becomes of deeper or unused features. We give them the last positive weight. The author's code
# gives unused features the *top* weight; [the comparison](13-dtization-comparison.ipynb) runs both.

# %%
nf = X.shape[1]
x = np.log(2) / nf


def weight(d):
    return np.exp(x * np.maximum(nf - d, 1)) - 1


S = weight(depth)
assert np.isclose(weight(0), 1) and (S > 0).all()

# %% tags=["hide-input"]
page.figure(
    plots.weighted_tree(tree, S, weight(np.arange(nf))),
    "dtization-fig1",
    alt="A small decision tree, with the weight of each level falling from 1 at the root.",
)
claim = "Features high in the tree get large weights, from 1 downwards"
page.judge("Fig. 1", claim, criteria.DESCRIBED, "dtization-fig1")
page.say(
    f"The tree uses {np.isfinite(depth).sum()} of the {nf} features. "
    f"The other {np.isinf(depth).sum()} get {weight(np.inf):.3f}."
)

# %% [markdown]
# ## The whole method (Algorithm 1, as the prose tells it)
#
# Scale robustly, and multiply by the weight. That is all, and it is what `irvis.DTization` does.

# %%
scaled = S * robust(X)

scaler = DTization(random_state=seed).fit(X, y)
assert_allclose(scaler.weights_, S)
assert_allclose(scaler.transform(X), scaled)

# %% tags=["hide-input"]
variances = pd.DataFrame(
    {"unscaled": X.var(), "robust": robust(X).var(), "DTization": scaled.var()}
).loc[depth.sort_values(kind="stable").index]
page.figure(
    plots.distance_shares(variances / variances.sum()),
    "dtization-distance-shares",
    alt="Unscaled, proline is nearly all the distance; DTization shares it among a few.",
)

# %% [markdown]
# Robust scaling gives every feature a say. With our rule for unused features, DTization then all
# but silences those that the tree left out. Among the rest the weights differ far less, so on Wine
# it mostly selects features.
#
# ## The pseudo-code, taken literally
#
# The printed algorithms describe a different method. Line 10 of Algorithm 2, and a sentence beside
# it, set the weight to $e^{x d'}$, where the level $d'$ counts up from 1 at the root. Line 12 of
# Algorithm 1 *multiplies* by $(X - Q_1)(X - Q_3)$.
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
assert literal_S.min() > 1 and literal_S.idxmin() == root
mirrored = X.quantile(0.25) + X.quantile(0.75) - X  # low values become high ones
assert_allclose(product(mirrored, X), product(X, X), atol=1e-8)

# %% tags=["hide-input"]
levels = np.arange(nf)
values = X[root].sort_values()
figure = plots.two_readings(
    pd.DataFrame({"prose": weight(levels), "pseudo-code": np.exp(x * (levels + 1))}),
    pd.DataFrame(
        {
            "prose": robust(values),
            "pseudo-code": product(values, values) / product(values, values).abs().max(),
        }
    ).set_axis(pd.Index(values, name=f"{root} (the product is shrunk to fit)")),
)
alt = "The prose has falling weights and a straight line; the pseudo-code, rising and a parabola."
page.figure(figure, "dtization-pseudo-code", alt=alt)

page.judge(
    "Algorithm 2",
    "The algorithm gives weights between 0 and 1, the largest at the root (Section III)",
    literal_S.max() <= 1 and literal_S.idxmax() == root,
    "dtization-pseudo-code",
    criterion="on Wine, line 10 gives no weight above 1, and the root's feature the largest",
    ours=f"from {literal_S[root]:.3f} at the root up to {literal_S.max():.3f}",
)
page.judge(
    "Algorithm 1",
    "The algorithm multiplies each weight by the robust scaler's output (Section III)",
    np.allclose(product(X, X), robust(X)),
    "dtization-pseudo-code",
    criterion="on Wine, the factor in line 12 equals equation 15",
    ours="it multiplies by (x − q1)(x − q3)",
)
page.say(
    f"On Wine the literal weights run from {literal_S[root]:.3f} for the root's feature up to "
    f"{literal_S.max():.3f}: the deeper, the heavier. The product is a parabola, so a low value "
    "and a high one become neighbours, and it squares the units that scaling should remove."
)

# %% [markdown]
# ## The metrics (equations 4 to 11)
#
# To score a scaling, we hold out some wines and let their three nearest neighbours vote. The
# paper's classification metrics are for two classes, so we try them on the question "is it
# cultivar 2?". Equation 4 prints PP where FP is meant.

# %%
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
train = Problem(X_train.to_numpy(), y_train.to_numpy(), "classification")
truth, called = y_test.to_numpy() == 2, knn(train, X_test.to_numpy(), np.asarray) == 2

TP, FP = np.sum(called & truth), np.sum(called & ~truth)
FN, TN = np.sum(~called & truth), np.sum(~called & ~truth)
precision, recall = TP / (TP + FP), TP / (TP + FN)
mcc = (TP * TN - FP * FN) / np.sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN))

# For regression, predict a wine's alcohol from the rest.
alcohol = Problem(X_train.to_numpy()[:, 1:], X_train["alcohol"].to_numpy(), "regression")
actual, guess = X_test["alcohol"].to_numpy(), knn(alcohol, X_test.to_numpy()[:, 1:], np.asarray)
error = actual - guess

formulas = {
    4: ("accuracy", (TP + TN) / (TP + FP + TN + FN), metrics.accuracy_score),
    5: ("precision", precision, metrics.precision_score),
    6: ("recall", recall, metrics.recall_score),
    7: ("F1", 2 * precision * recall / (precision + recall), metrics.f1_score),
    8: ("MCC", mcc, metrics.matthews_corrcoef),
    9: ("MAE", np.mean(np.abs(error)), metrics.mean_absolute_error),
    10: ("MSE", np.mean(error**2), metrics.mean_squared_error),
    11: ("R²", 1 - np.sum(error**2) / np.sum((actual - actual.mean()) ** 2), metrics.r2_score),
}
for number, (name, ours, function) in formulas.items():
    pair = (truth, called) if number <= 8 else (actual, guess)
    assert np.isclose(ours, function(*pair)), name
page.table(pd.DataFrame({name: [ours] for name, ours, _ in formulas.values()}, ["unscaled"]))

# %% [markdown]
# Two facts will matter for [the paper's tables](12-dtization-tables.ipynb). Exchange the truth and
# the prediction, and precision and recall change places. And $R^2$ can be negative, but it can
# never exceed 1.
#
# Now the same held-out wines under each scaling, learnt from the training rows.

# %%
weights = pd.Series(calculate_sf(X_train, y_train, dict.fromkeys(X, 1.0)))


def literally(rows):
    return (weights * product(pd.DataFrame(rows, columns=X.columns), X_train)).to_numpy()


scalings = {
    "unscaled": np.asarray,
    "robust": preprocessing.RobustScaler().fit(train.X).transform,
    "DTization": DTization(random_state=seed).fit(train.X, train.y).transform,
    "pseudo-code": literally,
}
accuracy = {
    name: np.mean(knn(train, X_test.to_numpy(), scale) == y_test)
    for name, scale in scalings.items()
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


def synthetic(n, d):
    return make_classification(n, d, n_informative=5, flip_y=0.05, random_state=seed)


def passes_of(nodes):
    return nodes.n_node_samples[nodes.feature >= 0].sum() / nodes.n_node_samples[0]


trees = {
    (n, d): DecisionTreeClassifier(max_depth=d, random_state=seed).fit(*synthetic(n, d)).tree_
    for n in sizes
    for d in (10, 30)
}
passes = pd.Series({shape: passes_of(nodes) for shape, nodes in trees.items()}).unstack()
nodes = pd.Series({shape: tree.node_count for shape, tree in trees.items()}).unstack()


def slopes(cost):  # one for each width
    return np.polyfit(np.log(cost.index), np.log(cost), 1)[0]


# %% tags=["hide-input"]
page.figure(plots.cost(passes), "dtization-cost", alt="The passes rise with the number of rows.")
few, many = sizes[0], sizes[-1]
for item, claim, name, cost in [
    ("Equation 2", "DTization takes O(nd) time, as other scalers do", "passes", passes),
    ("Equation 3", "The tree takes O(d) space", "nodes", nodes),
]:
    page.judge(
        item,
        f"{claim} (Section III-A)",
        slopes(cost) <= criteria.TOLERANCE,
        "dtization-cost",
        criterion=f"at each width, the log-log slope of the tree's {name} against the rows, from "
        f"{few:,} to {many:,}, is at most {criteria.TOLERANCE}",
        ours="slopes " + " and ".join(f"{slope:.2f}" for slope in slopes(cost)),
        control="an ordinary scaler, by its formula: 0",
    )
claim = "The space is O(nd) in all, since a tree has under 2n nodes"
page.judge("Equation 3", claim, criteria.DESCRIBED, "dtization-cost")
growth = (
    f"{passes.loc[few, 30]:.1f} passes over the table at {few:,} rows and "
    f"{passes.loc[many, 30]:.1f} at {many:,}, with 30 features"
)
page.say(
    f"Under $O(nd)$ these lines would be flat. Instead the tree makes {growth}. Only the limit on "
    "its depth stops that growth, at $d$ passes, so the bound is $O(nd^2)$ before sorting. "
    "[docs/benchmarks.md](../docs/benchmarks.md) times it against an ordinary scaler."
)

# %% [markdown]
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
