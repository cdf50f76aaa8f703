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

# %% tags=["hide-input"]
import pandas as pd

from irvis.plots import dtization as plots
from irvis.study import published
from irvis.study.criteria import DESCRIBED, WORTHWHILE, gain, interval
from irvis.study.forms import Form
from irvis.study.page import Page
from irvis.study.scaling import comparison, models
from irvis.study.scaling.data import FRAUDS, whole_credit_card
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
sets = page.datasets()
if page.parameters["full_credit_card"]:
    sets["credit-card"] = whole_credit_card(True, page.say)
sample = None if page.parameters["full_credit_card"] else sets.get("credit-card")
sets = {data.entry.title: data for data in sets.values() if data}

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
#   less for a model that has learnt nothing.
# - **Everything is fitted inside the fold**, trees and quartiles too, and all scalers share the
#   same folds, stratified by class. The folds are drawn afresh in each round; the largest sets,
#   whose scores vary least, get one round.
# - **The unit of evidence is a data set.** Folds share rows, so we average them first.
#
# In case our [interpretations](10-dtization.ipynb) are to blame for the result, "DTization as
# coded" follows the rules of the author's code, which gives unused features the top weight, but
# learns its quartiles inside the fold. Two more scalers are variants, to which we return below.

# %%
scalers = ["none", *ORDINARY, "DTization", AUTHOR, ON_STANDARD, FOREST]
scores = comparison.cross_validate(models.problems(sets), scalers, **design)
means = comparison.means(scores)


# %% tags=["hide-input"]
def show(scores, name, caption):
    page.save(comparison.summary(scores, scores.index.unique("data set")), name)
    table = comparison.means(scores)
    text, best = table.map("{:.3f}".format), table.eq(table.max(axis=1), axis=0)
    ranks = comparison.mean_ranks(scores)
    text.loc["mean rank"], best.loc["mean rank"] = ranks.map("{:.1f}".format), ranks == ranks.min()
    page.form(Form(text, f"{caption}: mean MCC or R², the best in bold", best.to_numpy(bool)), name)


def record(test):
    return "{mean gain:+.3f} (interval {from:+.3f} to {to:+.3f})".format(**test)


show(scores, "dtization-comparison", "The paper's data sets")
if sample:
    sizes = published.numbers("dtization-data").set_index(["dataset", "quantity"])["value"]
    page.say(
        f"**One of these {len(means)} sets is not the paper's.** In the credit-card sample "
        f"{sample.y.mean():.1%} of the rows are frauds, against "
        f"{FRAUDS / sizes['credit-card', 'samples']:.2%} in the real file. So we also give the "
        "answer without it."
    )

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


control = over("standard", ["none"]).add_prefix("control: ")
gains = over("DTization", [*ORDINARY, "none"]).join(control)
tests = comparison.contrasts(gains)

# %% tags=["hide-input"]
page.figure(
    plots.gains(gains, "DTization's gain over each ordinary scaler, and over none", interval),
    "dtization-comparison",
    alt="Gains over the ordinary scalers gather at zero; gains over no scaling reach far beyond.",
)
verdicts = {
    rival: page.judge(
        "Abstract",
        f"DTization does better than {rival} scaling across the data sets (Abstract, Section V)",
        gain(
            None if page.quick else gains[f"DTization − {rival}"],
            "MCC or R²" + " (Credit card is a sample)" * bool(sample),
            ("standard scaling over none", control.iloc[:, 0]),
        ),
        "dtization-comparison",
    ).verdict
    for rival in ORDINARY
}
claim = "Exponentially falling weights did better in a trial not shown (Section III)"
page.judge("Section III", claim, DESCRIBED, "dtization-comparison")
sees = tests["from"].iloc[-1] > 0
page.say(
    "Read the bottom line first. "
    + (
        "Its interval lies above 0, so the test can see a gain of that size. "
        if sees
        else "Its interval includes 0, so this run is too weak to rule out any gain. "
    )
    + "Then the top four, which are the paper's claim. A claim *differs* only if the control is "
    f"seen and the interval also rules out a gain of {WORTHWHILE}. Otherwise an interval that "
    "includes 0 is *inconclusive*."
)
page.table(
    tests.assign(verdict=[*verdicts.values(), "", ""]),
    "dtization-comparison-tests",
    caption="Mean gains, with their 95% intervals",
)

# %% [markdown]
# Does the answer hang on our choices? Here is the same test with the rules of the author's code
# and, if the credit-card sample was used, without that sample.

# %% tags=["hide-input"]
checks = comparison.contrasts(over(AUTHOR, ORDINARY))
if sample:
    rest = gains.drop(sample.entry.title).add_suffix(", without the sample")
    checks = pd.concat([checks, comparison.contrasts(rest)])
page.table(checks, "dtization-comparison-author", caption="The same test, varied")
fragile = bool(sample) and sees and checks["from"].iloc[-1] <= 0
if fragile:
    page.say(
        "Without the sample, the control's interval includes 0. By our rule no claim could then "
        "*differ*, whatever its own interval. So that verdict leans on the sample."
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
chosen = comparison.contrasts(over(FOREST, ["standard", "DTization", ON_STANDARD]))
page.table(chosen, "dtization-forest-tests", caption="Forest weights, where they were chosen")

# %% [markdown]
# Those intervals flatter the variant. We picked it as the best of many in an exploratory trial
# on these same sets, not shown here, and the best of many looks good by luck alone.
#
# ## A check on other data
#
# So we try it on sets that played no part in the choice: four that scikit-learn ships, and up to
# four whole files from [the other paper's collection](02-data-sets.ipynb). The test that counts is
# forest weights against standard scaling; the other rows are there for context.

# %%
fresh = comparison.fresh_problems()
fresh_scores = comparison.cross_validate(
    fresh, [*ORDINARY, "DTization", ON_STANDARD, FOREST], **design
)
fresh_means = comparison.means(fresh_scores)
methods = ["DTization", ON_STANDARD, FOREST]
fresh_gains = pd.concat([over(name, ["standard"], fresh_means) for name in methods], axis=1)

# %% tags=["hide-input"]
page.figure(
    plots.gains(fresh_gains, "Data sets that played no part in choosing the variant", interval),
    "dtization-fresh",
    alt="The gains of DTization and two variants over standard scaling, each with its interval.",
)
check = comparison.contrasts(fresh_gains)
page.save(check, "dtization-fresh-tests")
forest, ranks = check.iloc[-1], comparison.mean_ranks(fresh_scores)
if page.quick:
    outcome = "A quick run cannot judge that."
else:
    outcome = f"So their advantage {'holds up' if forest['from'] > 0 else 'is not established'}."
page.say(
    f"Forest weights gained {chosen['mean gain'].iloc[0]:+.3f} over standard scaling where they "
    f"were chosen. Here they gain {record(forest)}. {outcome}\n\n"
    f"In fairness to DTization itself, its mean rank on these sets is {ranks['DTization']:.1f}, "
    f"against {ranks[ORDINARY].min():.1f} for the best ordinary scaler."
)
show(fresh_scores, "dtization-fresh", "The other data sets")

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
meanings = {
    "consistent": "DTization does better than {} scaling.",
    "differs": "A worthwhile mean gain over {} scaling is ruled out.",
    "inconclusive": "Against {} scaling we cannot tell.",
}
rivals = {verdict: [r for r in ORDINARY if verdicts[r] == verdict] for verdict in meanings}
page.say(" ".join(meanings[v].format(" or ".join(names)) for v, names in rivals.items() if names))
if fragile:
    page.say("Without the credit-card sample our positive control fails, so this is not firm.")
standard = tests.loc["DTization − standard"]
if page.quick:
    answer = "This run is too small to say whether DTization beats standard scaling"
else:
    answer = {
        "consistent": "DTization beats standard scaling",
        "differs": "DTization shows no measurable gain over standard scaling",
        "inconclusive": "We cannot tell whether DTization beats standard scaling",
    }[verdicts["standard"]]
page.conclude(
    f"**{answer}**: its mean gain in MCC or R² is {standard['mean gain']:+.3f}"
    f"{' (one set is a fraud-rich sample of the credit cards)' * bool(sample)}.",
    finding="8-dtization-comparison",
)

# %% [markdown]
# These results are for one model, on tables of modest width. With many useless features, weighting
# may have more to gain. On your own data, put the scaler in a pipeline and let cross-validation
# choose between it and standard scaling.
#
# That ends the two papers. Next we go [beyond them](14-joint-factor.ipynb).

# %% tags=["hide-input"]
page.finish()
