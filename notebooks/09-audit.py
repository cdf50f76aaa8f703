# %% [markdown]
# # 9. Why are OF's published results higher than ours?
#
# On two data sets, HCV and CSM, five baselines [give every published digit](04-baselines.ipynb). So
# we very likely have the data that they had, and we count as the paper counted. Yet on the same
# data, the outlier factor (OF) [falls well short](07-roc.ipynb) of its published results. It does
# so on most of the other data sets too. That much is shown by the committed run, which is the full
# run that comes with this project.
#
# We found no code for the paper's experiments, so we cannot look the reason up. We can ask three
# questions, one for each thing that the paper leaves open:
#
# 1. **Is it λ?** The paper never states this parameter, and we had to guess it.
# 2. **Is it luck in the random gaps?** The paper removed cells at random, and we removed others.
# 3. **Is it the label?** Each file has a column that says which rows are the outliers.
#
# These are probes of the published numbers, not accounts of what anyone did. Our measure is mostly
# the *AUC*, the chance that an outlier scores above an ordinary row: 1 is perfect, and 0.5 is
# guessing. The paper also publishes *counts*, the number of outliers among the top k rows.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ, where it is not varied
lams = [0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5]  # λ to try
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
repeats = 10  # draws of the gaps at each λ
draws = 150  # draws of the gaps for the question of luck
seed = 0
quick = False  # one repeat, five draws, and larger steps of λ on HCV and CSM

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import compare
from irvis.plots import against_published as draw
from irvis.study import published
from irvis.study.outlier import ranking, trials
from irvis.study.outlier.methods import REPRODUCED, factor
from irvis.study.outlier.replication import RECONSTRUCTED, RECONSTRUCTION, at_each_lam
from irvis.study.page import Page

page = Page(
    "09-audit",
    lam=lam,
    lams=lams,
    missing_rate=missing_rate,
    repeats=repeats,
    draws=draws,
    seed=seed,
    quick=quick,
    datasets=datasets,
)
lam = page.parameters["lam"]
lams = sorted({lam, *page.parameters["lams"]})
missing_rate = page.parameters["missing_rate"]
draws = page.parameters["draws"]
seed = page.parameters["seed"]

# %% [markdown]
# We leave out computer hardware and red wine, which we
# [could not reconstruct](02-data-sets.ipynb), unless no other data set was asked for.

# %%
data = page.datasets()
sets = [name for name in data if name in RECONSTRUCTED] or list(data)
without_random_gaps = [name for name in sets if RECONSTRUCTION[name] == "exact"]  # HCV and CSM
with_random_gaps = [name for name in sets if name not in without_random_gaps]
tables = {name: trials.papers_table(data[name]) for name in sets}
published_auc = published.auc()["OF"][sets]
published_counts = {name: published.detection_counts()[name]["OF"] for name in sets}


def run_of(name, lam, draw=0, rate=missing_rate, with_label=False):
    """OF's scores on one draw of a data set's gaps, and which rows are truly outliers."""
    trial = trials.draw(name, tables[name], rate, seed, draw, with_label)
    return factor(trial.values, lam), trial.truth


# %% [markdown]
# ## 1. Is it λ?
#
# We give each data set the λ that does best on it, in hindsight. If λ were the reason, the last
# column would be near 0.

# %%
at_lam = at_each_lam(data, page.experiment, lams)
by_lam = pd.DataFrame({each: runs.auc()["OF"] for each, runs in at_lam.items()}).loc[sets]
best = pd.DataFrame({"published": published_auc, "at our λ": by_lam[lam]})
best["best λ"] = by_lam.idxmax(axis=1)
best["at the best λ"] = by_lam.max(axis=1)
best["still short by"] = best["published"] - best["at the best λ"]
page.table(best, "outlier-audit-lambda", caption=f"OF's AUC, where our λ is {lam:g}")

shortfall = (best["published"] - best["at our λ"]).mean()
page.say(
    f"The mean shortfall is {shortfall:.3f} at our λ, and {best['still short by'].mean():.3f} with "
    "the best λ for each data set."
)

# %% [markdown]
# On HCV and CSM there is a sharper test. The paper removed no cells there, so nothing is random,
# and the right λ would give the published counts exactly. We try every λ from 0 to 1, in steps of
# 0.01. The *summed miss* adds up how far the counts are from the published ones; it is 0 for a
# match, as it is for the five baselines.


# %%
def nearest_at_any_lam(name, with_label):
    target = published_counts[name]
    every_lam = np.linspace(0, 1, 21 if page.quick else 101)
    runs = [run_of(name, each, with_label=with_label) for each in every_lam]
    counts = [ranking.found_in_row_order(*run, target.index) for run in runs]
    counts = pd.DataFrame(counts, columns=target.index)
    return {
        "least summed miss": int((counts - target).abs().sum(axis=1).min()),
        "highest AUC": max(ranking.auc(*run) for run in runs),
        "published AUC": published_auc[name],
        "most outliers in the top 40": counts[40].max(),
        "published outliers in the top 40": int(target[40]),
    }


def show_nearest(table_name, caption, with_label):
    if not without_random_gaps:
        page.say("**Not run**: this test needs the HCV or the CSM data.")
        return
    rows = [nearest_at_any_lam(name, with_label) for name in without_random_gaps]
    table = pd.DataFrame(rows, pd.Index(without_random_gaps, name="dataset"))
    page.table(table, table_name, caption=caption)


show_nearest("outlier-audit-any-lambda", "The best that any λ does", with_label=False)

# %% [markdown]
# **λ is part of the answer at most.** In the committed run a small λ closes most of the distance
# on HCV. But no λ gives the counts of either data set, and on CSM none comes close. The published
# thresholds do [suggest that λ varied](03-outlier-factors.ipynb) between data sets, though not
# towards the values with the best AUC.
#
# ## 2. Is it luck in the random gaps?
#
# The paper does not say which cells it removed, and OF [follows the gaps](06-missing-rate.ipynb).
# If its gaps happened to fall on outliers, OF would look better than it usually is. So we draw the
# gaps many times, and count the draws that reach the published AUC.
#
# (On bone marrow and the two breast cancer sets the paper mentions removing no cells. We remove 2%
# there too, since the baselines suggest it.)
#
# Then we give luck more room. Each draw also takes a random λ, and a random missing rate among
# those that the paper names, from 2% to 16%. That is generous, since the baselines point to
# [a rate of about 2%](02-data-sets.ipynb).

# %%
rng = np.random.default_rng(seed)
RATES = np.arange(1, 9) * 0.02
rows = []
for name in with_random_gaps:
    for i in range(draws):
        only_gaps = run_of(name, lam, i)
        all_three = run_of(name, rng.choice(lams), i, rng.choice(RATES))
        rows.append((name, i, ranking.auc(*only_gaps), ranking.auc(*all_three)))

GAPS, ALL = "the gaps vary", "gaps, rate and λ vary"
lucky = pd.DataFrame(rows, columns=["dataset", "draw", GAPS, ALL]).set_index("dataset")
highest = lucky[[GAPS, ALL]].groupby("dataset", sort=False).max()
reached = lucky[[GAPS, ALL]].ge(published_auc[lucky.index], axis=0).groupby("dataset").sum()

luck = published_auc[with_random_gaps].to_frame("published")
for kind in GAPS, ALL:
    luck[f"{kind}: highest AUC"] = highest[kind]
    luck[f"{kind}: draws that reach it"] = reached[kind]
page.table(luck, "outlier-audit-gaps", caption=f"The luckiest of {draws} draws")

# %% [markdown]
# The figure sums up both questions. Each bar runs from the lowest AUC that we got to the highest.
# A diamond to the right of all its bars is a published AUC that none of our runs reached.

# %%
every_run = pd.concat(runs.runs for runs in at_lam.values()).set_index("dataset").loc[sets]
page.runs(pd.concat([every_run, lucky.melt("draw", None, "varied", "auc", ignore_index=False)]))
ranges = {
    "λ varies (mean over the draws)": by_lam.stack(),
    f"{GAPS}, at λ = {lam:g}": lucky[GAPS],
    f"all our runs, where {ALL}": pd.concat(
        [lucky[ALL], lucky[GAPS], every_run["auc"].drop(without_random_gaps)]
    ),
}
alt = "On most data sets, OF's published AUC lies above all that λ and the random gaps give."
page.figure(draw.auc_ranges(ranges, published_auc), "outlier-audit-ranges", alt)

# %% [markdown]
# **Luck is not enough.** In the committed run, OF's published AUC is an ordinary draw on airfoil,
# and close to one on the original breast cancer set. On a few others the luckiest runs come near,
# but the paper would have needed such luck on all of them at once. And luck cannot help on HCV and
# CSM, which have no random gaps.
#
# ## 3. Is it the label?
#
# The *label* is the column from which the outliers are read, such as the diagnosis. Outliers have a
# rare value there, so OF would score them higher if that column were among its attributes. Table 3
# counts the label among the columns, which makes this worth a look. We repeat the sharp test with
# the label left in.

# %%
show_nearest("outlier-audit-label", "The best that any λ does, with the label", with_label=True)

# %% [markdown]
# In the committed run the label can reach both published AUCs, but not the counts. It comes near on
# HCV, though never exactly, and on CSM it still falls short in the top 40.
#
# On the blood transfusion data, the label [comes near the published counts](05-detection.ipynb).
# But it would lift *every* outlier, even those that stay far down the ranking, and that allows
# another test. The published counts stop at the top 180 rows, and many outliers
# lie below. Call those lower rows the *tail*. An AUC is a share of pairs, each of an outlier and an
# ordinary row. The counts nearly fix how many pairs the outliers of the top 180 win, so the
# published AUC tells us how many are left for the outliers in the tail.
# (We assume that the counts and the AUC come from the same run, and that few rows tie.)

# %%
BLOOD = "blood-transfusion"
counts = published.detection_counts()[BLOOD]["OF"]
objects, outliers = published.sets().loc[BLOOD, ["objects", "outliers"]]
top = counts.index[-1]
tail_outliers = outliers - counts[top]
tail_ordinary = objects - top - tail_outliers
tail_share = tail_outliers * tail_ordinary / (outliers * (objects - outliers))  # of all pairs

# The lowest AUC that the counts allow wins no pair inside the tail, and the highest wins them all.
lowest_auc, highest_auc = ranking.auc_bounds(counts, objects, outliers)
won_at_least = published.auc()["OF"][BLOOD] - (highest_auc - tail_share)
won_at_most = published.auc()["OF"][BLOOD] - lowest_auc
tails = {"the published numbers imply": [won_at_least / tail_share, won_at_most / tail_share]}


def tail_auc(scores, truth):
    tail = np.argsort(-scores, kind="stable")[top:]
    return ranking.auc(scores[tail], truth[tail])


if BLOOD in sets:
    for how, with_label in {"without the label": False, "with the label": True}.items():
        aucs = [tail_auc(*run_of(BLOOD, each, with_label=with_label)) for each in lams]
        tails[f"{how}, over our values of λ"] = [min(aucs), max(aucs)]
tails = pd.DataFrame(tails, ["from", "to"]).T.rename_axis("AUC inside the tail")
caption = f"Blood transfusion: how the outliers below the top {top} rank among the rows there"
page.table(tails, "outlier-audit-tail", caption=caption, digits=2)

# %% [markdown]
# **The label does not fit either.** In the paper's run, the outliers in the tail seem to rank no
# better than chance. With the label, in the committed run, they rank well above it at every λ. So
# it seems that some outliers rose in the paper's ranking, and others did not.
#
# ## FRGOD shows an excess too
#
# OF is not alone. FRGOD is one of the paper's baselines, a method by other authors, and its
# published AUCs also lie above ours. For each method, we take the *excess* of the published AUC
# over ours, and ask whether it is large on the same data sets as OF's.

# %%
ours = compare({}, list(data), **page.experiment).auc()
excess = (published.auc() - ours).loc[sets, ["OF", "FRGOD", *REPRODUCED, "CBLOF"]]
shared = excess.mean().to_frame("mean excess").rename_axis("method")
if len(sets) > 2:
    shared["correlation with OF's excess"] = excess.corr()["OF"]
page.table(shared, "outlier-audit-excess", caption="The published AUC less ours")

# %% [markdown]
# An excess that a rival method shares would fit an input or a step that the paper's runs of the two
# had in common. This needs care, though. Our FRGOD is only [an approximation](04-baselines.ipynb),
# and our other approximation, CBLOF, is about as far off in the other direction. And our FRGOD
# scores almost as our OF does, so their excesses would tend to move together whatever the cause.
#
# ## Conclusion

# %%
page.conclude(
    "**We do not know why OF's published results are higher.** The best λ for each data set only "
    f"cuts the mean shortfall in AUC from {shortfall:.3f} to {best['still short by'].mean():.3f}. "
    f"FRGOD, a rival method, also lies {excess['FRGOD'].mean():.3f} above our approximation of it, "
    f"so the paper's runs of the two may share a step.{page.scope(data)}",
    sets[0] in RECONSTRUCTED
    and min(best["still short by"].mean(), excess["FRGOD"].mean()) > shortfall / 2,
    finding="4-audit",
)

# %% [markdown]
# The committed run shows that λ alone, luck alone and the label alone do not give the published
# numbers. We do not know what does. We do not know whether OF and FRGOD were given the same table
# as the other methods, or whether the paper's code computes exactly the published definition. Many
# things could lift some outliers and not others, and these few numbers cannot choose between them.
# Whatever it is, it may not be peculiar to OF, since FRGOD shows an excess on the same data sets.
# Only the authors can settle it, and [the report](../docs/report.md#questions-for-the-authors) has
# our questions for them.
#
# Now the second paper: [DTization](10-dtization.ipynb).

# %% tags=["hide-input"]
page.finish()
