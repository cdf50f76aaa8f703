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
quick = False  # two folds of 100 rows from each set, and tiny forests
seed = 0  # for the folds

# %% tags=["hide-input"]
import pandas as pd

from irvis import DTization
from irvis.plots import dtization as draw
from irvis.study.criteria import DESCRIBED, WORTHWHILE, gain
from irvis.study.page import Page
from irvis.study.scaling.comparison import contrasts, cross_validate
from irvis.study.scaling.data import other_problems
from irvis.study.scaling.models import Problem
from irvis.study.scaling.scalers import AUTHOR, ORDINARY, SCALERS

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
design = {name: page.parameters[name] for name in ("folds", "repeats", "seed")}
trees = 4 if page.quick else page.parameters["trees"]
if page.quick:
    design |= {"folds": 2, "most_rows": 100}
    page.say("This quick run only shows the method: it uses too few rows to answer the question.")

# %% [markdown]
# ## The design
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
sets = page.datasets()
problems = {d.entry.title: Problem.of(d.X, d.y, d.entry.task) for d in sets.values()}
runs = cross_validate(problems, SCALERS, **design)


def summarise(runs, name):
    """Show and return the mean score of each scaler (column) on each set (row)."""
    scores = runs.groupby(["scaling", "data set"], sort=False)["score"]
    page.save(scores.agg(mean="mean", sd="std").loc[runs["scaling"].unique()], name)
    means = runs.pivot_table("score", "data set", "scaling", sort=False)
    page.table(means, caption="Mean MCC or R²")
    return means


means = summarise(runs, "dtization-comparison")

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
page.say(
    "Read the bottom line first: the test can see a gain only if that interval lies above 0. The "
    "top four are the paper's claim. One *differs* only if the control is seen and its own "
    f"interval rules out a gain of {WORTHWHILE}."
)

# %%
SAMPLE = "Credit card (sample)"
sampled = SAMPLE in problems
unit = "MCC or R² (Credit card is a sample)" if sampled else "MCC or R²"
verdicts = {}
for rival in ORDINARY:
    lead = [] if page.quick else gains[f"DTization − {rival}"]
    found = gain(lead, unit, ("standard scaling over none", control))
    claim = f"DTization does better than {rival} scaling across the data sets (Abstract, Section V)"
    verdicts[rival] = page.judge("Abstract", claim, found, "dtization-comparison").verdict

tests["verdict"] = [*verdicts.values(), "", ""]
page.table(tests, "dtization-comparison-tests", caption="Mean gains, with their 95% intervals")
claim = "Exponentially falling weights did better in a trial not shown (Section III)"
page.judge("Section III", claim, DESCRIBED, "dtization-comparison")

# %% [markdown]
# Does the answer hang on our choices? Here is the same test with the rules of the author's code
# and, if the credit-card sample was used, without that sample.

# %%
checks = contrasts(over(AUTHOR, ORDINARY))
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
methods = {"DTization": DTization()}
if page.parameters["forest"]:
    methods["forest weights"] = DTization(base="standard", weighting="forest", n_estimators=trees)
scalers = {"standard": SCALERS["standard"], **methods}
other_runs = cross_validate(other_problems(), scalers, **design)
page.runs(pd.concat([runs, other_runs], ignore_index=True))

other_means = summarise(other_runs, "dtization-fresh")
elsewhere = pd.concat(contrasts(over(name, ["standard"], other_means)) for name in methods)
page.table(elsewhere, "dtization-fresh-tests", caption="Mean gains on the other data sets")

# %% [markdown]
# ## Conclusion

# %%
caveat = " One set is a fraud-rich sample of the credit cards." if sampled else ""
if sampled and checks["from"].iloc[-1] <= 0:
    caveat += " Without it our positive control fails, so this is not firm."
page.conclude(
    "**DTization shows no measurable gain over standard scaling**: its mean gain in MCC or R² is "
    f"{gains['DTization − standard'].mean():+.3f}.{caveat}",
    verdicts["standard"] == "differs",
    finding="8-dtization-comparison",
)
if not page.quick:
    page.conclude("It shows no gain on the eight other sets.", elsewhere["from"].iloc[0] <= 0)
if unsure := [rival for rival in ORDINARY if verdicts[rival] == "inconclusive"]:
    page.say(f"Against {' or '.join(unsure)} scaling we cannot tell.")

# %% [markdown]
# These results are for one model, on tables of modest width. With many useless features, weighting
# may have more to gain. On your own data, put the scaler in a pipeline and let cross-validation
# choose between it and standard scaling.
#
# That ends the two papers. Next we go [beyond them](14-joint-factor.ipynb).

# %% tags=["hide-input"]
page.finish()
