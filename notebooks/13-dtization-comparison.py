# %% [markdown]
# # 13. Does DTization beat ordinary scaling?
#
# [The paper's tables](12-dtization-tables.ipynb) seem to compare DTization with no scaling at all,
# on one split. Here we run the comparison that they were meant to be. Then we try a variant with
# weights from a random forest, and check it on data that had no part in choosing it.

# %% tags=["parameters"]
repeats = 3  # rounds of cross-validation; a set of more than 5,000 rows gets one
folds = 5  # folds in each round
trees = 100  # in a forest; 30% as many above 5,000 training rows
full_credit_card = False  # fetch and use the whole credit-card file (151 MB); slow
quick = False  # two folds of 100 rows from each set, and tiny forests
seed = 0  # for the folds

# %%
import pandas as pd

from irvis.plots import dtization as plots
from irvis.study import datasets
from irvis.study.page import Page
from irvis.study.scaling import comparison, models
from irvis.study.scaling.data import whole_credit_card
from irvis.study.scaling.models import AUTHOR, FOREST, ON_STANDARD, ORDINARY

page = Page(
    "13-dtization-comparison",
    "dtization",
    repeats=repeats,
    folds=folds,
    trees=trees,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
)
sets = {datasets.REGISTRY[name].title: data for name, data in page.datasets("dtization").items()}
if page.parameters["full_credit_card"]:
    del sets[datasets.REGISTRY["credit-card"].title]
    sets[datasets.REGISTRY["credit-card-full"].title] = whole_credit_card(True, page.say)

LEVEL = 0.05
design = {name: page.parameters[name] for name in ("folds", "repeats", "trees", "seed")}
if page.quick:
    design |= {"folds": 2, "repeats": 1, "trees": 4, "most_rows": 100}
    page.say("This quick run only shows the method: it uses too few rows to answer the question.")

# %% [markdown]
# ## The design
#
# - **The model** is KNN with $k = 3$ throughout, since
#   [linear regression ignores scaling](12-dtization-tables.ipynb). Nothing is tuned.
# - **The score** is MCC for classification and $R^2$ for regression. Both are 1 at best, and 0 or
#   less for a model that has learnt nothing, as on Medical cost: the paper keeps only numeric
#   columns, which leaves out whether the patient smokes.
# - **Everything is fitted inside the fold**, trees and quartiles too, and all scalers share the
#   same folds, stratified by class. The folds are drawn afresh in each round; the largest sets,
#   whose scores vary least, get one round.
# - **The unit of evidence is a data set.** Folds share rows, so we average them first.
#
# In case our [interpretations](10-dtization.ipynb) are to blame for the result, "DTization as
# coded" follows the rules of the author's code, which gives unused features the top weight, but
# learns its quartiles inside the fold. The last two rows are variants, to which we return below.

# %%
scalers = ["none", *ORDINARY, "DTization", AUTHOR, ON_STANDARD, FOREST]
scores = comparison.cross_validate(models.problems(sets), scalers, **design)
means = comparison.means(scores)
page.say("Each cell is the mean ± the standard deviation over folds. Rank 1 is the best.")
summary = comparison.summary(scores, list(sets))
page.save(summary, "dtization-comparison")
page.table(plots.by_scaler(summary), digits=1)

# %% [markdown]
# ## The answer
#
# We subtract each rival's score from DTization's, set by set.

# %%
pairs = [("DTization", rival) for rival in ORDINARY]
figure = plots.gains(means, pairs, list(sets), "DTization against each ordinary scaler")
page.figure(figure, "dtization-comparison")

# %% [markdown]
# Wilcoxon's signed-rank test asks whether such differences lean one way, and Holm's correction
# allows for asking four times. The mean gain, with its 95% interval, mixes two metrics and is only
# a guide to size.

# %%
tests = comparison.contrasts(scores, "DTization", ORDINARY)
coded = comparison.contrasts(scores, AUTHOR, ORDINARY)
unscaled = comparison.contrasts(scores, "DTization", ["none"]).iloc[0]
page.table(tests, "dtization-comparison-tests")
page.table(coded, "dtization-comparison-author")


def beaten(tests):
    return list(tests.index[(tests["p (Holm)"] < LEVEL) & (tests["mean gain"] > 0)])


def record(test):
    return "{mean gain:+.3f} on average (won {wins:.0f}, lost {losses:.0f})".format(**test)


# Even a clean sweep has p = 2/2^n, so a few sets cannot pass the corrected test.
decisive = not page.quick and len(ORDINARY) * 2 / 2 ** len(means) < LEVEL
for name, table in {"DTization": tests, AUTHOR: coded}.items():
    for rival, test in table.iterrows():
        page.claims.statement(
            "Abstract",
            f"{name} beats {rival} scaling, in cross-validation across the data sets",
            rival in beaten(table) if decisive else None,
            f"{record(test)}; corrected p = {test['p (Holm)']:.2f}",
        )
page.claims.described(
    "Section III", "Exponentially falling weights did better in an experiment that is not shown"
)
page.say(
    f"Against no scaling at all, DTization gains {record(unscaled)}; p = {unscaled['p']:.2f}. "
    f"Plain standard scaling gains {(means['standard'] - means['none']).mean():+.3f}. A test on "
    f"{len(means)} sets can miss a real gain, so the interval is worth reading too: it allows a "
    f"mean lead of at most {tests.loc['standard', 'to']:+.3f} over standard scaling."
)

# %% [markdown]
# ## Can the idea be rescued?
#
# Weighting features by their worth is a sound idea, and DTization may simply measure worth badly.
# Depth in one tree is a noisy measure, and a deep enough tree uses every feature sooner or later.
# The quartiles are a doubtful base too, since they let a long-tailed feature stay large.
#
# `irvis.DTization` has an option for each. `base="standard"` keeps the depth weights and changes
# the base. Adding `weighting="forest"` weights each feature by the square root of its importance in
# a random forest, so that its share of the *squared* distance follows its importance. We call that
# pair "forest weights".

# %%
rivals = ["standard", "DTization", ON_STANDARD]
chosen = comparison.contrasts(scores, FOREST, rivals)
page.table(chosen, "dtization-forest-tests")
lead = means[FOREST] - means["standard"]
page.say(
    f"Over standard scaling, forest weights gain {record(chosen.loc['standard'])}. The largest "
    f"gain is on {lead.idxmax()}; without it the mean is {lead.drop(lead.idxmax()).mean():+.3f}."
)

# %% [markdown]
# Those p values flatter the variant. We picked it as the best of many in an exploratory trial
# on these same sets, not shown here, and the best of many looks good by luck alone.
#
# ## A check on other data
#
# So we try it on sets that played no part in the choice: four that scikit-learn ships, and four
# whole files from [the other paper's collection](02-data-sets.ipynb). The test that counts is
# forest weights against standard scaling; the other rows are there for context.

# %%
fresh = comparison.fresh_problems()
fresh_scores = comparison.cross_validate(
    fresh, [*ORDINARY, "DTization", ON_STANDARD, FOREST], **design
)
summary = comparison.summary(fresh_scores, list(fresh))
page.save(summary, "dtization-fresh")
page.table(plots.by_scaler(summary), digits=1)

pairs = [("DTization", "standard"), (ON_STANDARD, "standard"), (FOREST, "standard")]
heading = "Data sets that played no part in choosing the variant"
page.figure(
    plots.gains(comparison.means(fresh_scores), pairs, list(fresh), heading), "dtization-fresh"
)

# %%
check = pd.concat(
    {method: comparison.contrasts(fresh_scores, method, [rival]) for method, rival in pairs}
)
check = check.droplevel(1).drop(columns="p (Holm)").rename_axis("against standard scaling")
page.table(check, "dtization-fresh-tests")
fresh_ranks = comparison.mean_ranks(fresh_scores)
page.say(
    f"The gain of forest weights over standard scaling was {lead.mean():+.3f} where they were "
    f"chosen, and is {check.loc[FOREST, 'mean gain']:+.3f} here. DTization itself gains "
    f"{record(check.loc['DTization'])}, with an interval up to "
    f"{check.loc['DTization', 'to']:+.3f}. In fairness to it, its mean rank here is "
    f"{fresh_ranks['DTization']:.1f}, against {fresh_ranks[ORDINARY].min():.1f} for the best "
    "ordinary scaler."
)

forest = check.loc[FOREST]
if page.quick:
    outcome = "which a quick run cannot judge"
elif forest["mean gain"] <= 0:
    outcome = "so its advantage did not carry over"
elif forest["p"] < LEVEL:
    outcome = "so its advantage holds up"
else:
    outcome = "so its advantage is not established"

# %% [markdown]
# ## Conclusion

# %%
if not decisive:
    answer = "This run is too small to say whether DTization beats ordinary scaling"
elif not beaten(tests):
    answer = "DTization does not measurably beat any of the four ordinary scalers"
else:
    answer = f"Of the four ordinary scalers, DTization measurably beats {', '.join(beaten(tests))}"
against = tests.loc["standard"]
page.finding(
    "6-dtization-comparison",
    f"**{answer}.** With KNN in cross-validation on {len(means)} of the paper's data sets, it "
    f"moves MCC or R² by {against['mean gain']:+.3f} on average against standard scaling (95% "
    f"interval {against['from']:+.3f} to {against['to']:+.3f}), and by "
    f"{unscaled['mean gain']:+.3f} (p = {unscaled['p']:.2f}) against no scaling. "
    "Our variant with random-forest weights "
    f"beats standard scaling on {forest['wins']:.0f} of {len(fresh)} sets that played no part in "
    f"choosing it (mean {forest['mean gain']:+.3f}, p = {forest['p']:.2f}), {outcome}.",
)

# %% [markdown]
# These results are for one model, on tables of modest width. With many useless features, weighting
# may have more to gain. On your own data, put the scaler in a pipeline and let cross-validation
# choose between it and standard scaling.
#
# That ends the two papers. Next we go [beyond them](14-joint-factor.ipynb).

# %%
page.finish()
