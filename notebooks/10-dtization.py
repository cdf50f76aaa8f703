# %% [markdown] slideshow={"slide_type": "slide"}
# # 10. DTization, step by step
#
# Here the study turns to its second paper, *DTization: A New Method for Supervised Feature
# Scaling*. You need nothing from the earlier notebooks.
#
# A model predicts one column of a table, the **target**, from the others, the **features**. Many
# models are misled if the features come in very different units. **Feature scaling** mends that, by
# bringing each feature to a similar size. Ordinary scalers treat all features alike, useful or not.
# **DTization** asks a decision tree (DT) which features matter, and makes those count for more. It
# is called **supervised** because it learns from the target.

# %% [markdown] slideshow={"slide_type": "skip"}
# The paper gives the method both in words and as pseudo-code. **What exactly is DTization, and do
# the two accounts agree?** We build it by hand, and check each step against `irvis.DTization`, the
# scaler that the later notebooks use.

# %% slideshow={"slide_type": "skip"} tags=["parameters"]
quick: bool = False  # True measures the cost on smaller tables, only as a check
seed: int = 0  # the seed that breaks ties in the trees, and chooses the wines that we test on
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %% slideshow={"slide_type": "skip"}
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler
from sklearn.tree import DecisionTreeClassifier

from irvis import DTization, PaperTable, load_dataset
from irvis.classroom.dtization_exercises import loans
from irvis.plots import dtization as draw
from irvis.study.criteria import holds, not_tested
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page("10-dtization", "dtization", quick=quick, seed=seed, out=out, job=job)
page.record_data(["wine"])  # It also notes which data we use.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why features need scaling
#
# `load_dataset` gives us Wine, one of the paper's data sets. Each row holds the chemical
# measurements of a wine. The target is its *cultivar*, one of three varieties of grape. Here are
# three of the wines, with three of their features.

# %%
wine = load_dataset("wine")
X = wine.X
y = wine.y
X.join(y).loc[[0, 70, 140], ["alcohol", "hue", "proline", "cultivar"]]

# %% [markdown] slideshow={"slide_type": "slide"}
# The paper predicts a class by **k nearest neighbours** (KNN): find the k known wines that are most
# like a new one, and let them vote. We take k = 3, as the paper does.
#
# KNN measures the distance between two wines by adding up the squared differences of their
# features. Proline is in the hundreds, and hue is near one. How much of that sum does proline
# supply? Over all pairs of wines, a feature's share of it is its share of the variance.

# %%
share_of_distance = X.var() / X.var().sum()
share_of_distance.nlargest(3).round(4).to_frame("share")

# %% slideshow={"slide_type": "skip"}
page.say(
    f"Proline supplies {share_of_distance['proline']:.1%} of the squared distances. So without "
    f"scaling, KNN hardly sees the other {X.shape[1] - 1} features."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Robust scaling
#
# DTization starts from an ordinary scaler, which uses each feature's **quartiles**. A quarter of
# the values lie below the first quartile, $Q_1$, and three quarters lie below the third, $Q_3$.
# **Robust scaling**, the paper's equation 15, moves $Q_1$ to 0 and $Q_3$ to 1:
#
# $$\frac{X - Q_1}{Q_3 - Q_1}.$$


# %% slideshow={"slide_type": "skip"}
def robust(X):
    """Return each column scaled so that its first quartile is 0 and its third is 1."""
    q1 = X.quantile(0.25)
    q3 = X.quantile(0.75)
    return (X - q1) / (q3 - q1)


# %% slideshow={"slide_type": "slide"}
robust(X).loc[[0, 70, 140], ["alcohol", "hue", "proline"]].round(2)

# %% [markdown]
# These are the same three wines, and their features are now of one size. The first wine's alcohol
# is above 1, so it is among the strongest quarter of the wines. But the scaler has not looked at
# the cultivars, so a useless feature now counts as much as a useful one.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How a decision tree ranks the features
#
# A **decision tree** predicts a class by asking a series of questions, such as "is proline at most
# 755?". Each question is a **split**: it divides the rows into two groups, and each group gets a
# question of its own. The first split is the **root**. A group that is split no further is a
# **leaf**.
#
# The **depth** of a split is the number of splits above it, so the root has depth 0. A tree asks
# the most telling question first. So the depth at which a feature first appears is a rough measure
# of its worth, and that is the idea behind DTization.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Choosing a split
#
# The **Gini impurity**, or Gini index, says how mixed a group is. It is the chance that two rows
# drawn from the group at random are of different classes, so it is 0 if the group has only one
# class. The tree tries every feature and every cut-off, and takes the split that lowers the
# impurity most. (If the target is a quantity and not a class, its variance takes the place of the
# impurity.)


# %% slideshow={"slide_type": "skip"}
def gini(classes):
    """Return the Gini impurity of a group: 1 less the sum of its classes' squared shares."""
    return 1 - (classes.value_counts(normalize=True) ** 2).sum()


is_low = X["proline"] <= 755
after_split = is_low.mean() * gini(y[is_low]) + (~is_low).mean() * gini(y[~is_low])
page.say(
    f"All the wines together have an impurity of {gini(y):.3f}. After the question about proline, "
    f"the two groups have {after_split:.3f} on average, counting each by its size."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## From depth to weight (equation 1)
#
# Each feature gets a **weight** between 0 and 1, which the paper calls its *scaling factor*. The
# weights are to fall exponentially with depth. With $nf$ features, the weight at the root is to be
# $e^{x \cdot nf} - 1$, and each level further down will lower the $nf$ in it by one. The paper sets
# the root's weight to 1, and solves for the **exponent** $x$, where log is the natural logarithm:
#
# $$e^{x \cdot nf} - 1 = 1 \quad\Longrightarrow\quad x = \frac{\log(2)}{nf}.$$

# %%
nf = X.shape[1]
x = np.log(2) / nf
print(f"nf = {nf}, x = {x:.4f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### The other weights
#
# The paper's own formula for the other weights rises with depth, as we shall see. So we take the
# formula from [the author's code](https://github.com/NifulIslam/DTization), which fits both
# equation 1 and the stated intent. A feature's weight is
#
# $$e^{x \, (nf - \text{depth})} - 1 = 2^{(nf - \text{depth})/nf} - 1.$$


# %% slideshow={"slide_type": "skip"}
def weight(depth):
    """Return the weight of a feature that the tree first uses at this depth."""
    return np.exp(x * np.maximum(nf - depth, 1)) - 1


assert_allclose(weight(0), 1)
some_depths = pd.Index([0, 1, 2, 3, nf - 1, nf], name="depth")
some_weights = pd.DataFrame({"weight": weight(some_depths)}, some_depths)

# %%
PaperTable.from_frame(some_weights.T, "Some weights, by depth")

# %% [markdown]
# The root's feature gets 1, and each further level gets a little less. The formula would reach zero
# at depth $nf$, and the paper does not say what becomes of features that are so deep, or that the
# tree never uses. We give them the last positive weight.

# %% [markdown] slideshow={"slide_type": "skip"}
# That is what `np.maximum` does above. The author's code gives unused features the *top* weight.
# [Notebook 13](13-dtization-comparison.ipynb) will try both rules.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## The tree and its weights (Fig. 1)
#
# The paper's Fig. 1 is a sketch of a tree with weights. We draw the real one for Wine. A fitted
# `DTization` keeps its tree as `tree_`, and the depth of each feature's first split as `depths_`.

# %% slideshow={"slide_type": "skip"}
scaler = DTization(random_state=seed).fit(X, y)
depths = pd.Series(scaler.depths_, X.columns)
weights = weight(depths)
assert depths["proline"] == 0
fig_1 = draw.weighted_tree(scaler.tree_, depths, weights)

# %% slideshow={"slide_type": "slide"}
fig_1

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.figure(
    fig_1,
    "dtization-fig1",
    "A small decision tree, with the weight of each level falling from 1 at the root.",
)
page.runs(pd.DataFrame({"depth": depths, "weight": weights}).rename_axis("feature"))

# %% [markdown] slideshow={"slide_type": "slide"}
# Read the tree from the top. A box gives its question, the number of wines that reach it, and in
# square brackets how many of them are of each cultivar. Wines for which the answer is yes go to the
# left. A box without a question is a leaf.
#
# A box is blue if no split on its feature lies higher, and it then shows the feature's depth and
# weight. The root asks our question about proline, so proline has depth 0 and weight 1.

# %% [markdown] slideshow={"slide_type": "skip"}
# We give each of the paper's claims a verdict. Fig. 1 only illustrates that features high in the
# tree get large weights. It has no number to check, so its verdict is *not tested*.

# %% slideshow={"slide_type": "skip"}
fig_1_verdict = not_tested("it is a diagram")
fig_1_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Fig. 1",
    "Features high in the tree get large weights, from 1 downwards",
    fig_1_verdict,
    "dtization-fig1",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The whole method (Algorithm 1)
#
# As the paper's text describes it, Algorithm 1 scales each feature robustly and then multiplies it
# by its weight.

# %% [markdown] slideshow={"slide_type": "skip"}
# We check that `irvis.DTization` does exactly that.

# %% slideshow={"slide_type": "skip"}
assert_allclose(scaler.weights_, weights)
assert_allclose(scaler.transform(X), weights * robust(X))

is_unused = np.isinf(depths)  # A feature that the tree never uses has an infinite depth.
page.say(
    f"With seed {scaler.random_state}, the tree uses {(~is_unused).sum()} of the {nf} features, "
    f"and their weights are at least {weights[~is_unused].min():.3f}. By our rule the other "
    f"{is_unused.sum()} get {weight(np.inf):.3f}. So on Wine, DTization in effect keeps some "
    "features and drops the rest."
)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Try it: weights from a tree
#
# These made-up applications for a loan have the features age, debt, income and savings. What is the
# weight of each? This is exercise 10b of [lesson 2](lessons/2-dtization.ipynb).

# %%
loan_tree = DTization().fit(*loans()).tree_
draw.bare_tree(loan_tree, "Is the loan granted?")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The weights in the pseudo-code (Algorithm 2)
#
# Taken literally, the published pseudo-code describes a different method. Algorithm 2 grows the
# tree, and sets a feature's weight to $e^{x d'}$, as does a sentence beside it. The **level** $d'$
# is 1 at the root and counts upwards. A feature is dropped from a branch once it has been used.

# %% [markdown] slideshow={"slide_type": "skip"}
# In words, it finds the best split of its rows, gives that split's feature a weight, and calls
# itself on the rows of each side, one level further down. It stops when no row is left, or when the
# level is one more than the number of features that are left. The comments in our copy give the
# paper's line numbers. We make three repairs that it needs in order to run sensibly.
#
# - Where it asks for the highest Gini index, we take the best split.
# - We stop at a leaf, as the paper's text says.
# - When we come to scale, we leave unused features at weight 1.


# %% slideshow={"slide_type": "skip"}
def literal_weights(D, y, seed, level=1):
    """Return the weight that Algorithm 2 gives each feature that it uses in the table D."""
    if D.shape[1] + 1 == level or D.empty:  # lines 4 to 6, where D.shape[1] features are left
        return {}
    best_split = DecisionTreeClassifier(max_depth=1, random_state=seed).fit(D, y).tree_
    if best_split.node_count == 1:  # a leaf
        return {}
    f = D.columns[best_split.feature[0]]  # line 8
    split_point = best_split.threshold[0]  # line 9
    S = {f: np.exp(x * level)}  # line 10
    for side in (D[f] < split_point, D[f] >= split_point):  # lines 11 to 14
        S.update(literal_weights(D[side].drop(columns=f), y[side], seed, level + 1))
    return S


# %% slideshow={"slide_type": "skip"}
literal = pd.Series(literal_weights(X, y, scaler.random_state))
assert literal.min() > 1
assert literal.idxmin() == "proline"
both_weights = pd.DataFrame(
    {
        "depth": depths,
        "our weight": weights,
        "level": (np.log(literal) / x).round(),
        "pseudo-code": literal,
    }
)
weight_table = PaperTable.from_frame(
    both_weights.loc[literal.index].rename_axis("feature").convert_dtypes(),
    f"The weights of the features that Algorithm 2 uses (seed {scaler.random_state})",
)

# %% slideshow={"slide_type": "slide"}
weight_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(weight_table, "dtization-pseudo-code")


# %% [markdown] slideshow={"slide_type": "skip"}
# The columns *depth* and *our weight* come from our Fig. 1, which follows the paper's stated
# intent, and the other two from Algorithm 2. It grows a tree of its own, since it never reuses a
# feature in a branch, and a feature that it meets in two branches keeps its level in the branch
# that it visits last. So a level need not be the depth plus one, and the two trees need not use the
# same features.

# %% [markdown]
# In the first row, proline is at the root, and so has the top weight of 1. The pseudo-code gives it
# the *smallest* weight in the table, $e^x$. Taken literally, it makes deep features the heaviest,
# and all its weights exceed 1, although the paper says that they lie between 0 and 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The product in the pseudo-code
#
# There is a second difference. Line 12 of Algorithm 1 does not multiply the weight by the robustly
# scaled value, but by the product $(X - Q_1)(X - Q_3)$. We compare the two on some values of
# proline, from low to high.


# %% slideshow={"slide_type": "skip"}
def product(D, known):
    """Return (D − Q1)(D − Q3), as in line 12 of Algorithm 1, with the quartiles of `known`."""
    return (D - known.quantile(0.25)) * (D - known.quantile(0.75))


proline = X["proline"].sort_values(ignore_index=True)
both_forms = pd.DataFrame(
    {"proline": proline, "equation 15": robust(proline), "line 12": product(proline, proline)}
)
product_table = PaperTable.from_frame(
    both_forms[::35], "What the weight multiplies: robust scaling, or the product", digits=1
)

# %% slideshow={"slide_type": "slide"}
product_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(product_table, "dtization-product")


# %% [markdown]
# The first row is the wine with the least proline. Robust scaling puts it a little below 0, and the
# later rows rise steadily from there. The product starts high, falls, and rises again, so a wine
# with little proline and one with much can become neighbours. It also squares the units that
# scaling should remove.
#
# We take both the weight and the product for misprints, and list them among
# [the errata](../docs/dtization.md#errata).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Trying both versions
#
# To test a scaler, we set a fifth of the wines aside as **test rows**. The scaler and KNN learn
# from the rest, the **training rows**. The **accuracy** is the share of the test rows whose
# cultivar KNN then predicts correctly.

# %% [markdown] slideshow={"slide_type": "skip"}
# First we wrap the pseudo-code as a scikit-learn scaler.


# %% slideshow={"slide_type": "skip"}
def literal_scaler(X_train, y_train, seed):
    """Return a scaler that follows the pseudo-code, and has learnt from these training rows."""
    S = pd.Series(literal_weights(X_train, y_train, seed)).reindex(X_train.columns, fill_value=1)

    def scale(D):
        """Return line 12 of Algorithm 1 for the table D."""
        return S * product(D, X_train)

    return FunctionTransformer(scale)


# %% slideshow={"slide_type": "skip"}
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
scalers = {
    "no scaling": "passthrough",
    "robust scaling": RobustScaler(),
    "DTization": DTization(random_state=seed),
    "the pseudo-code": literal_scaler(X_train, y_train, seed),
}
accuracy = {}
for name, candidate in scalers.items():
    pipeline = make_pipeline(candidate, KNeighborsClassifier(3)).fit(X_train, y_train)
    accuracy[name] = pipeline.score(X_test, y_test)
accuracy_table = PaperTable.from_frame(
    pd.Series(accuracy).to_frame("accuracy"), f"KNN on {len(y_test)} test wines (seed {seed})"
)

# %% slideshow={"slide_type": "slide"}
accuracy_table

# %% [markdown]
# An accuracy of 0.750 would mean that three wines in four were named correctly. With the default
# seed, robust scaling and DTization both do much better than no scaling, and the pseudo-code does
# worse even than no scaling.
#
# So few test rows can show a large difference, but not a small one. Whether DTization beats robust
# scaling is therefore a question for [notebook 13](13-dtization-comparison.ipynb).

# %% [markdown] slideshow={"slide_type": "skip"}
# ## What it costs (equations 2 and 3)
#
# For a table of $n$ rows and $d$ features, the paper puts both the time (equation 2) and the memory
# (equation 3) at $O(nd)$. That notation means that they grow no faster than the number of cells in
# the table, as for any ordinary scaler.
#
# The paper reasons that one Gini index takes a pass over the $n$ rows, and that this is repeated
# $d$ times. But to choose a split, the tree needs the index of *every* feature. So each level of
# the tree takes a pass over the whole table, and there can be $d$ levels. That makes $O(nd^2)$,
# before any sorting.

# %% [markdown] slideshow={"slide_type": "skip"}
# ### The hardest tables
#
# Here are tables on which that happens. They hold every possible row of $d$ zeros and ones, and the
# class says whether the number of ones is odd. No row's class is known until all its features have
# been asked about.
#
# For the time, we count the cells that the tree reads. For the memory, we count the numbers that
# are kept: one for each split or leaf, and the scaled table. We divide both by the table's size.


# %% slideshow={"slide_type": "skip"}
def cost_of(d, seed):
    """Return the cost of growing a tree on the hardest table with d features."""
    table = np.indices([2] * d).reshape(d, -1).T  # every row of d zeros and ones
    is_odd = table.sum(axis=1) % 2
    tree = DecisionTreeClassifier(random_state=seed).fit(table, is_odd).tree_
    is_split = tree.feature >= 0
    cells_read = tree.n_node_samples[is_split].sum() * d
    return {
        "rows": len(table),
        "cells read, per cell": cells_read / table.size,
        "numbers kept, per cell": (tree.node_count + table.size) / table.size,
    }


# %% slideshow={"slide_type": "skip"}
widths = pd.Index([4, 6, 8] if page.quick else [4, 8, 12], name="features")
cost = pd.DataFrame([cost_of(d, seed) for d in widths], widths)
assert_allclose(cost["cells read, per cell"], widths)
cost_table = PaperTable.from_frame(cost, "The cost of the tree on the hardest tables", digits=2)
cost_table

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.table(cost_table, "dtization-cost")

# %% [markdown] slideshow={"slide_type": "skip"}
# The first table has 4 features and 16 rows, and the tree reads each of its cells 4 times. With 8
# features it reads each cell 8 times.
#
# ### The verdict on the time
#
# If a cost is $O(nd)$, then the cost per cell does not keep growing with the table. So we ask
# whether it is at most as large in the last row as in the first. `holds` turns the answer into a
# verdict: *consistent* if our result agrees with the claim, and *differs* if it contradicts it.


# %% slideshow={"slide_type": "skip"}
def stays_bounded(column):
    """Return the verdict on whether a column of the costs does not grow with the table."""
    per_cell = cost[column]
    listed = ", ".join(per_cell.map("{:.2f}".format))
    verdict = holds(per_cell.iloc[-1] <= per_cell.iloc[0])
    return verdict.with_fields(ours=f"as the table grows, the {column}, are {listed}")


time_verdict = stays_bounded("cells read, per cell")
time_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Equation 2",
    "For n rows and d features, DTization takes O(nd) time, as other scalers do (Section III-A)",
    time_verdict,
    "dtization-cost",
    criterion="The cells read, per cell of the table, do not grow with the table",
)

# %% [markdown] slideshow={"slide_type": "skip"}
# That is the worst case. Real trees are often shallower, and
# [docs/benchmarks.md](../docs/benchmarks.md) times DTization against an ordinary scaler.
#
# ### The verdict on the memory
#
# The same test applies to the numbers that are kept. Passing a test means little unless the test
# can fail, so we add a **negative control**, a case that it should reject. Our count of the cells
# that are read is such a case, since we know that it grows too fast.

# %% slideshow={"slide_type": "skip"}
memory_verdict = stays_bounded("numbers kept, per cell").controlled(
    time_verdict.ours, tells_apart=time_verdict.verdict == "differs"
)
memory_verdict

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.judge(
    "Equation 3",
    "DTization takes O(nd) space in all, as other scalers do (Section III-A)",
    memory_verdict,
    "dtization-cost",
    criterion="The numbers kept, per cell of the table, do not grow with the table",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Conclusion

# %% slideshow={"slide_type": "skip"}
page.conclude(
    "DTization's memory stays within the paper's $O(nd)$, but its time does not: on the hardest "
    f"table with {cost.index[-1]} features, the tree reads each cell "
    f"{cost['cells read, per cell'].iloc[-1]:.0f} times.",
    holds=memory_verdict.verdict == "consistent" and time_verdict.verdict == "differs",
    otherwise="the costs did not grow as we expected",
)

# %% [markdown]
# DTization is robust scaling, times a weight that falls with a feature's depth in one decision
# tree. The paper's stated intent, its equation 1 and the author's code agree on that, and it is the
# method that we test from here on. The pseudo-code does not agree: it favours deep features, and
# makes a feature's low values look like its high ones.

# %% [markdown] slideshow={"slide_type": "skip"}
# Before we can check the paper's results, we need its measures of success and its data.
#
# **Next:** [11. The DTization paper's measures, data and baselines](11-dtization-data.ipynb)

# %% slideshow={"slide_type": "skip"} tags=["hide-input"]
page.finish()
