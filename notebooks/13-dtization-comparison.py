# %% [markdown]
# # 13. Does DTization beat ordinary scaling?
#
# [The paper's tables](12-dtization-tables.ipynb) seem to compare DTization with no scaling at all,
# on one split. Here we run the comparison that they were meant to be. **Does DTization beat the
# four ordinary scalers?**

# %% tags=["parameters"]
datasets = "dtization"  # all of that paper's sets, or a list of names
repeats = 3  # rounds of cross-validation; a set of more than 5,000 rows gets one
folds = 5  # folds in each round
forest = False  # also try our variant with a forest's weights, on the other data; slow
trees = 100  # in that forest
full_credit_card = False  # fetch and use the whole credit-card file (151 MB); slow
quick = False  # two folds of about 100 rows from each set, and tiny forests
seed = 0  # for the folds

# %% tags=["hide-input"]
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris

from irvis import DTization, compare_scalers
from irvis.plots import dtization as draw
from irvis.study.comparison.significance import contrasts
from irvis.study.criteria import gain, not_tested
from irvis.study.datasets import load_dataset, names
from irvis.study.page import Page
from irvis.study.scaling.scalers import AS_CODED, ORDINARY, SCALERS

page = Page(
    "13-dtization-comparison",
    "dtization",
    datasets=datasets,
    repeats=repeats,
    folds=folds,
    forest=forest,
    trees=trees,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
)
design = page.experiment | {"folds": page.parameters["folds"]}
trees = page.parameters["trees"]
if page.quick:
    page.say("This quick run only shows the method: it uses too few rows to answer the question.")

# %% [markdown]
# ## The design
#
# [`irvis.compare_scalers`](../docs/compare.md#scalers) runs it, and takes a scaler of yours too.
#
# - **The model** is KNN with $k = 3$ throughout, since
#   [linear regression ignores scaling](12-dtization-tables.ipynb). Nothing is tuned.
# - **The score** is MCC for classification and $R^2$ for regression. Both are 1 at best, and 0 or
#   less for a model that has learnt nothing.
# - **Everything is fitted inside the fold**, trees and quartiles too, and all scalers share the
#   same folds, stratified by class.
# - **The unit of evidence is a data set.** Folds share rows, so we average them first.
#
# In case our [interpretations](10-dtization.ipynb) are to blame for the result, "DTization as
# coded" follows the rules of the author's code, but learns its quartiles inside the fold. A set
# marked *sample* is not the paper's: it is [far richer in fraud](11-dtization-data.ipynb).


# %%
def contest(problems, own, beside, name):
    """Show and return the mean score of each scaler (column) on each set (row), and the runs."""
    if page.quick:
        problems = {
            key: (X[:: len(y) // 100], y[:: len(y) // 100], task)
            for key, (X, y, task) in problems.items()
        }
    result = compare_scalers(own, problems, beside=beside, **design)
    runs = result.runs.rename(columns={"dataset": "data set", "method": "scaling"})
    scores = runs.groupby(["scaling", "data set"], sort=False)["score"]
    page.save(scores.agg(mean="mean", sd="std").loc[runs["scaling"].unique()], name)
    page.table(result.scores(), caption="Mean MCC or R²")
    return result.scores(), runs


sets = page.datasets()
problems = {d.entry.title: (d.X, d.y, d.entry.task) for d in sets.values()}
means, runs = contest(problems, {}, list(SCALERS), "dtization-comparison")

# %% [markdown]
# ## The answer
#
# We subtract each rival's score from DTization's, set by set, and put Student's 95% interval
# around the mean. It mixes two metrics, so it is a rough measure of size.
#
# Failing to find a gain is not the same as finding none, since a test on a few sets may be blind.
# So we give it a **positive control**, a gain that nobody doubts: standard scaling over no scaling.
# We set this test knowing roughly how the scalers score, so it is not a blind one.


# %%
def over(method, rivals, means=means):
    return pd.DataFrame({f"{method} − {rival}": means[method] - means[rival] for rival in rivals})


control = means["standard"] - means["none"]
gains = over("DTization", [*ORDINARY, "none"])
gains["control: standard − none"] = control
tests = contrasts(gains)

alt = "Each set's gain, with the mean and its interval, for five rivals and the control."
page.figure(draw.gains(gains, tests), "dtization-comparison", alt)
page.table(tests, "dtization-comparison-tests", caption="Mean gains, with their 95% intervals")

# %% [markdown]
# Read the bottom line first: the test can see a gain if that interval lies above 0. The top four
# are the paper's claim. It speaks of the ordinary scalers as one, so we judge it against standard
# scaling, and ask whether any of the other three would change the verdict.

# %%
SAMPLE = "Credit card (sample)"
sampled = SAMPLE in means.index
unit = "MCC or R² (Credit card is a sample)" if sampled else "MCC or R²"
against = {
    f"{rival} scaling": gain(gains[f"DTization − {rival}"], unit, ("standard over none", control))
    for rival in ORDINARY
}


@page.claim("Abstract", "dtization-comparison", run=not page.quick)
def better():
    """DTization does noticeably better than the traditional scalers (Abstract, Section V).

    Against standard scaling
    """
    found = against["standard scaling"].unless_changed_by(against)
    return found.checked_on(sets, names("dtization"))


# %% tags=["hide-input"]
claim = "By experiment, weights that fall exponentially with depth give better results"
evidence = not_tested("the paper does not say with what they were compared")
page.judge("Section III", claim, evidence, "dtization-comparison")

# %% [markdown]
# Does the answer hang on our choices? Here is the same test with the rules of the author's code
# and, if the credit-card sample was used, without that sample.

# %%
checks = contrasts(over(AS_CODED, ORDINARY))
if sampled:
    checks = pd.concat([checks, contrasts(gains.drop(SAMPLE).add_suffix(", without the sample"))])
page.table(checks, "dtization-comparison-author", caption="The same test, varied")

# %% [markdown]
# ## A check on other data
#
# In fairness to DTization we also set it against standard scaling on eight sets that its paper does
# not use: four that scikit-learn ships, and four whole files of
# [the other paper's](02-data-sets.ipynb). Again, only an interval above 0 shows a gain.
#
# Weighting features by their worth is a sound idea, and depth in one tree may simply measure worth
# badly. Set `forest` to try our own variant too: standard scaling, times the square root of each
# feature's importance in a random forest. We chose it as the best of many on the paper's sets,
# where it would look good by luck alone, so only these other sets can test it.


# %%
def whole_file(name, target, *unused):  # not the outlier paper's cut
    page.record_data([name])
    raw = load_dataset(name).raw
    return raw.drop(columns=[target, *unused]), raw[target]


tasks = {
    "classification": {
        "Iris": load_iris(return_X_y=True),
        "Digits": load_digits(return_X_y=True),
        "Breast cancer": load_breast_cancer(return_X_y=True),
        "Glass": whole_file("glass", "type", "id"),
    },
    "regression": {
        "Diabetes": load_diabetes(return_X_y=True, scaled=False),
        "Airfoil": whole_file("airfoil", "level"),
        "Wine quality (red)": whole_file("winequality-red", "quality"),
        "Computer hardware": whole_file("computer-hardware", "PRP", "vendor", "model", "ERP"),
    },
}
fresh = {name: (*pair, task) for task in tasks for name, pair in tasks[task].items()}
assert not fresh.keys() & problems.keys()
variant = DTization(base="standard", weighting="forest", n_estimators=trees)
own = {"forest weights": variant} if page.parameters["forest"] else {}
others, other_runs = contest(fresh, own, ["standard", "DTization"], "dtization-fresh")
page.runs(pd.concat([runs, other_runs], ignore_index=True))

elsewhere = pd.concat(contrasts(over(name, ["standard"], others)) for name in ["DTization", *own])
page.table(elsewhere, "dtization-fresh-tests", caption="Mean gains on the other data sets")

# %% [markdown]
# ## Conclusion

# %%
standard = tests.loc["DTization − standard"]
caveat = " One data set is a fraud-rich sample of the credit cards." if sampled else ""
page.conclude(
    "**We measure no gain of DTization over standard scaling.** Its mean gain in MCC or R² is "
    f"{standard['mean gain']:+.3f}, with a 95% interval from {standard['from']:+.3f} to "
    f"{standard['to']:+.3f}.{caveat}{page.scope(sets)}",
    not page.quick and len(sets) > 2 and standard["from"] <= 0,
    finding="8-dtization-comparison",
)
if not page.quick:
    page.conclude("It shows no gain on the eight other sets.", elsewhere["from"].iloc[0] <= 0)

# %% [markdown]
# Another `seed` moves these intervals by a hundredth or two, so a small gain is not ruled out.
# And these results are for one model, on tables of modest width. With many useless features,
# weighting may have more to gain. On your own data, put the scaler in a pipeline and let
# cross-validation choose between it and standard scaling.
#
# That ends the two papers. Next we go [beyond them](14-joint-factor.ipynb).

# %% tags=["hide-input"]
page.finish()
