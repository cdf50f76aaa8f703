# %% [markdown]
# # 9. Why are OF's published results higher than ours?
#
# The outlier paper compares its **outlier factor** (OF), a score of how unusual each row of a table
# is, with seven older methods, the **baselines**. On two of its data sets nothing is random: the
# hepatitis C data (HCV), and the data on films in conventional and social media (CSM). There our
# code for five of the baselines [gives every published digit](04-baselines.ipynb), in one case with
# a term that we fitted. So we very likely have the paper's data, and count as it counted.
#
# Yet on those same data, with the default parameters, our OF [falls well short](07-roc.ipynb) of
# its published results, and it does so on most of the other data sets too. **What could account for
# the difference?** We found no code for the paper's experiments, so we cannot look the reason up.
# We can ask three questions, one for each thing that the paper leaves open:
#
# 1. **Is it λ?** The **tolerance λ** (lambda) is the largest distance at which OF counts two values
#    as alike, as a share of their column's range. The paper never states it, so we had to guess.
# 2. **Is it luck?** The paper removed cells at random before scoring, and we removed other cells.
# 3. **Is it the label?** Each file has a column, the **label**, that tells which rows are the true
#    outliers. We hide it from every method.
#
# We test only whether each idea could give the published numbers. We do not claim that the authors
# did any of these things.
#
# Our measure is mostly the **AUC**, the area under the receiver operating characteristic curve. It
# is the chance that a true outlier scores above an ordinary row, so 1 is perfect and 0.5 is
# guessing. The paper also publishes **counts**: the number of true outliers among the **top k**
# rows, which are the k rows with the highest scores, for several values of k.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
lam: float = 0.18  # the tolerance λ, wherever we do not vary it
# fmt: off
lams: list = [
    0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5
]  # the values of λ to try
# fmt: on
missing_rate: float or None = None  # the share of cells to remove; None takes our estimates
repeats: int = 10  # how many times the cells to remove are drawn, at each λ
draws: int = 150  # how many times they are drawn for the question of luck
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, five draws and larger steps of λ, only as a check
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd
from IPython.display import display

import irvis
from irvis import PaperTable
from irvis.plots import against_published as draw
from irvis.study import published
from irvis.study.outlier import ranking, trials
from irvis.study.outlier.methods import REPRODUCED, factor
from irvis.study.outlier.replication import RECONSTRUCTED, RECONSTRUCTION, settings_of
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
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
    out=out,
    job=job,
)

# %% [markdown]
# ## The runs that we start from
#
# A difference means little where our data may not be the paper's. So we leave out computer hardware
# and red wine, which [notebook 2](02-data-sets.ipynb) could not **reconstruct** (rebuild from the
# public files), unless no other data set was asked for. We reconstructed HCV and CSM exactly,
# though we had to identify three of CSM's outliers from the baselines' published counts. On the
# other eight we have to remove cells at random. The share that we remove is the **missing rate**,
# and each time that we do so is a **repeat**.
#
# `irvis.compare` removes the cells and runs the methods. We call it once for all eight methods at
# our λ, and once for OF alone at every value in `lams`.

# %%
data = page.datasets()
names = [name for name in data if name in RECONSTRUCTED] or list(data)
exact_names = [name for name in names if RECONSTRUCTION[name] == "exact"]  # HCV and CSM
random_names = [name for name in names if name not in exact_names]
published_auc = published.auc()["OF"]

experiment = {
    "lam": lam,
    "missing_rate": missing_rate,
    "repeats": page.parameters["repeats"],  # one in a quick run
    "seed": int(seed),  # papermill passes NumPy's integers as text
    "progress": False,
    "errors": "raise",  # a method that fails stops the notebook
}
result = irvis.compare({}, list(data), **experiment)

all_lams = sorted({lam, *page.parameters["lams"]})
over_lams = irvis.compare({}, list(data), beside="OF", **experiment | {"lam": all_lams})
auc_by_lam = over_lams.runs.pivot_table("auc", index="dataset", columns="lam").loc[names]

# %% [markdown]
# ## Question 1: is it the tolerance λ?
#
# We give each data set the λ that does best on it, in hindsight. If λ were the reason, the last
# column of this table would be near 0.

# %%
best = pd.DataFrame({"published": published_auc[names]})
best["at our λ"] = result.auc()["OF"]
best["best λ"] = auc_by_lam.idxmax(axis=1)
best["at the best λ"] = auc_by_lam.max(axis=1)
best["excess left"] = best["published"] - best["at the best λ"]
best_table = PaperTable.from_frame(
    best, f"OF's AUC at our λ and at the best λ ({settings_of(result)})"
)
display(best_table)

example = best.iloc[0]
page.say(
    f"Take the first row. On {example.name} the published AUC is {example['published']:.3f}, and "
    f"ours is {example['at our λ']:.3f}. The best λ there is {example['best λ']:g}, which gives "
    f"{example['at the best λ']:.3f}. The published AUC minus ours is the **excess**, and at "
    f"the best λ it is {example['excess left']:.3f}."
)

# %% tags=["hide-input"]
page.table(best_table, "outlier-audit-lambda")

# %% [markdown]
# On HCV and CSM there is a sharper test. The paper removed no cells there, so the right λ would
# give the published counts exactly. We try every λ from 0 to 1 in steps of 0.01, or of 0.05 in a
# quick run. For each we add up, over the paper's values of k, how far our count is from the
# published one. This **summed miss** is 0 for a match, as it is for the five baselines.
#
# `ranking.found_in_row_order` gives the counts. It breaks ties by row order, as the paper does.
# (If you set `missing_rate`, cells are removed here too, and no exact match can be expected.)


# %%
def best_of(runs, name):
    """Return the best that any of these runs does on a data set, beside the published values."""
    target = published.detection_counts()[name]["OF"]  # the published count at each k
    pairs = zip(runs["scores"], runs["truth"], strict=True)
    found = [ranking.found_in_row_order(scores, truth, target.index) for scores, truth in pairs]
    counts = pd.DataFrame(found, columns=target.index)  # a row for each run
    summed_miss = (counts - target).abs().sum(axis=1)
    return {
        "dataset": name,
        "least summed miss": int(summed_miss.min()),
        "highest AUC": runs["auc"].max(),
        "published AUC": published_auc[name],
        "most outliers in the top 40": counts[40].max(),
        "published outliers in the top 40": int(target[40]),
    }


# %%
def at_any_lam(caption, with_label):
    """Run OF on HCV and CSM at every λ from 0 to 1, and return a table of the best that it does."""
    every_lam = np.linspace(0, 1, 21 if page.quick else 101)
    options = experiment | {"lam": every_lam, "repeats": 1, "with_label": with_label}
    sweep = irvis.compare({}, exact_names, beside="OF", **options)
    rows = [best_of(sweep.at(dataset=name).rankings, name) for name in exact_names]
    frame = pd.DataFrame(rows).set_index("dataset")
    removal = "no cell removed" if experiment["missing_rate"] is None else settings_of(sweep)
    return PaperTable.from_frame(frame, f"{caption} ({removal})")


if exact_names:
    any_lam_table = at_any_lam("The best that any λ does", with_label=False)
    display(any_lam_table)
else:
    page.say("This test is skipped, since it needs the HCV or the CSM data.")

# %% tags=["hide-input"]
if exact_names:
    page.table(any_lam_table, "outlier-audit-any-lambda")

# %% [markdown]
# Each of our columns holds the best value at any λ, and so two columns may come from different λ.
# In the row for CSM, for example, the last column says that the paper finds 10 outliers among the
# top 40 rows. The column before it is the most that we find there, whichever λ we take.
#
# **So λ is part of the answer at most.** With the default parameters and all data sets, a small λ
# removes most of the excess on HCV. But no λ gives the counts of either data set. CSM's summed miss
# is the smaller number, but the worse for its size, since CSM has 21 outliers and HCV has 75. The
# paper may well have varied λ: [notebook 3](03-outlier-factors.ipynb) found for each data set the λ
# that best gives its published threshold, the score at which it flags a row. But those are mostly
# not the values in the column *best λ* above.
#
# ## Question 2: is it luck in which cells were removed?
#
# We call a missing value a **gap** for short. [Notebook 6](06-missing-rate.ipynb) showed that OF
# gives high scores to rows with gaps. So if the paper's gaps happened to fall on outliers, OF would
# look better than it usually is. To see how much luck can do, we draw the gaps many times, and
# count the draws that reach the published AUC.
#
# (On bone marrow and the two breast cancer data sets, the paper mentions removing no cells. By
# default we remove 2% there too. The baselines' published results suggest that for the breast
# cancer data, and allow it for bone marrow.)
#
# Then we give luck more room. Each draw also takes a random λ, and a random missing rate among
# those that the paper names, from 2% to 16%. That is generous, since the baselines point to
# [a rate of about 2%](02-data-sets.ipynb). Even so, the best of these draws can fall below the best
# draw in which only the gaps vary, since most of them have a higher rate or a poorer λ.
#
# Below, `trials.papers_table` codes a data set as numbers, `trials.draw` removes its cells just as
# `irvis.compare` does, and `factor` computes OF.


# %%
def auc_of_draw(name, table, number, lam, rate):
    """Return OF's AUC on a data set's table, with the gaps of the draw that has this number."""
    trial = trials.draw(name, table, rate, experiment["seed"], number)
    scores = factor(trial.values, lam)
    return ranking.auc(scores, trial.truth)


GAPS_VARY = "the gaps vary"
ALL_VARY = "gaps, rate and λ vary"
paper_rates = np.arange(1, 9) * 0.02

# %%
rng = np.random.default_rng(experiment["seed"])
n_draws = page.parameters["draws"]  # five in a quick run
our_rate = experiment["missing_rate"]
draw_rows = []
for name in random_names:
    table = trials.papers_table(data[name])
    for number in range(n_draws):
        gaps_only = auc_of_draw(name, table, number, experiment["lam"], our_rate)
        all_three = auc_of_draw(name, table, number, rng.choice(all_lams), rng.choice(paper_rates))
        draw_rows.append((name, number, gaps_only, all_three))
lucky = pd.DataFrame(draw_rows, columns=["dataset", "draw", GAPS_VARY, ALL_VARY])
lucky = lucky.set_index("dataset")

rate_words = "our estimated missing rates" if our_rate is None else f"missing rate {our_rate:g}"
draw_words = "1 draw" if n_draws == 1 else f"{n_draws} draws"
luck_settings = f"λ = {experiment['lam']:g}, {rate_words}, {draw_words}, seed {experiment['seed']}"

# %%
luck = published_auc[lucky.index.unique()].to_frame("published")
for kind in [GAPS_VARY, ALL_VARY]:
    reaches_published = lucky[kind] >= published_auc[lucky.index]
    luck[f"{kind}: highest AUC"] = lucky[kind].groupby("dataset").max()
    luck[f"{kind}: draws that reach the published"] = reaches_published.groupby("dataset").sum()
luck_caption = f"OF's AUC in the luckiest draw (“{GAPS_VARY}” has {luck_settings})"
luck_table = PaperTable.from_frame(luck, luck_caption)

if luck.empty:
    page.say("This test is skipped, since it needs a data set from which cells are removed.")
else:
    display(luck_table)
    first = luck.index[0]
    highest = luck.loc[first, f"{GAPS_VARY}: highest AUC"]
    n_reaching = luck.loc[first, f"{GAPS_VARY}: draws that reach the published"]
    page.say(
        f"Take the first row. On {first} the published AUC is {published_auc[first]:.3f}. When "
        f"only the gaps vary, our luckiest draw gives {highest:.3f}, and the number of draws "
        f"that reach the published AUC is {n_reaching}. The last two columns say the same "
        "of the draws in which the missing rate and λ are random too."
    )

# %% tags=["hide-input"]
page.table(luck_table, "outlier-audit-gaps")

# %% [markdown]
# The figure sums up the first two questions. Each bar runs from the lowest AUC that we got to the
# highest. The dark blue bar is for the values of λ in `lams`, the light blue bar for the draws of
# the gaps, and the grey bar for every single run of either question. HCV and CSM have only the
# first, which leaves out our finer search on those two. A diamond is a published AUC, so one to the
# right of all its bars was reached by none of our runs.

# %%
lam_runs = over_lams.runs.sort_values("lam", kind="stable").set_index("dataset").loc[names]
every_auc = pd.concat([lucky[ALL_VARY], lucky[GAPS_VARY], lam_runs["auc"].drop(exact_names)])
ranges = {
    "λ varies (mean over the repeats)": auc_by_lam.stack(),
    "only the gaps vary": lucky[GAPS_VARY],
    "every single run of questions 1 and 2": every_auc,
}
range_figure = draw.auc_ranges(ranges, published_auc[names])
range_figure.suptitle(
    "OF's published AUC, and the range of our runs\n"
    f"(dark blue: {settings_of(over_lams)};\nlight blue: {luck_settings})"
)
range_figure

# %% tags=["hide-input"]
page.figure(
    range_figure,
    "outlier-audit-ranges",
    "On most data sets, OF's published AUC lies above all that λ and the random gaps give.",
)
page.runs(
    pd.concat(
        [lam_runs, lucky.melt("draw", var_name="varied", value_name="auc", ignore_index=False)]
    )
)

# %% [markdown]
# **So luck is not enough.** With the default parameters and all data sets, OF's published AUC is
# within ordinary luck on airfoil, and close to that on the original breast cancer data. On a few
# others the luckiest runs come near, but the paper would have needed such luck on all of them at
# once. And luck cannot help on HCV and CSM, which have no random gaps.
#
# ## Question 3: is it the label?
#
# The label is the column from which the true outliers are read, such as a diagnosis. Outliers have
# a rare value there, so OF would score them higher if it could see that column. The paper's Table 3
# counts the label among the columns of every data set but glass, which makes this worth a look. We
# repeat the sharper test on HCV and CSM with the label left in, and the table is read as before.

# %%
if exact_names:
    label_table = at_any_lam("The best that any λ does, with the label", with_label=True)
    display(label_table)
else:
    page.say("This test is skipped, since it needs the HCV or the CSM data.")

# %% tags=["hide-input"]
if exact_names:
    page.table(label_table, "outlier-audit-label")

# %% [markdown]
# With the default parameters and all data sets, the label lets OF reach both published AUCs, but
# not the counts. On HCV the least summed miss is far smaller than without the label, but it is not
# 0. (The count in the top 40 is again the most at any λ, so it can exceed the paper's.) On CSM it
# still falls short of the published count in the top 40.
#
# ### A second test, on the blood transfusion data
#
# On this data set, OF with the label [comes near the published counts](05-detection.ipynb). But the
# label would lift *every* outlier, even those that stay far down the ranking, and we can check
# that. The published counts stop at the top 180 rows. We call the rows below them the **tail**, and
# ask what the AUC is among those rows alone. With the label it should be well above 0.5.
#
# The paper does not give that AUC, but it follows from what the paper does give:
#
# 1. Pair each outlier with each ordinary row. The AUC is the share of these pairs that the outlier
#    *wins*, by scoring higher.
# 2. The counts say roughly where the outliers of the top 180 stand. So they nearly fix the share of
#    pairs that are won *outside* the tail, which means that at least one of the two rows is in the
#    top 180. `ranking.auc_bounds` gives the lowest and the highest AUC that the counts allow.
# 3. The rest of the published AUC must come from pairs that lie wholly inside the tail. So the AUC
#    inside the tail is (published AUC − share won outside) / (the tail's share of all pairs).
#
# This assumes that the counts and the AUC come from the same run, and that few rows tie.

# %%
BLOOD = "blood-transfusion"
blood_counts = published.detection_counts()[BLOOD]["OF"]
n_rows = published.sets().loc[BLOOD, "objects"]
n_outliers = published.sets().loc[BLOOD, "outliers"]
top_k = blood_counts.index[-1]

tail_outliers = n_outliers - blood_counts[top_k]
tail_ordinary = n_rows - top_k - tail_outliers
tail_share = tail_outliers * tail_ordinary / (n_outliers * (n_rows - n_outliers))  # of all pairs

lowest_auc, highest_auc = ranking.auc_bounds(blood_counts, n_rows, n_outliers)
least_outside = lowest_auc  # the lowest AUC wins no pair inside the tail
most_outside = highest_auc - tail_share  # the highest wins all of them, so we take them off
implied_from = (published_auc[BLOOD] - most_outside) / tail_share
implied_to = (published_auc[BLOOD] - least_outside) / tail_share
page.say(
    f"The paper's tail holds {tail_outliers:.0f} outliers and {tail_ordinary:.0f} ordinary rows, "
    f"which make {tail_share:.3f} of all pairs. The pairs won outside it are {least_outside:.3f} "
    f"to {most_outside:.3f} of all, and the published AUC is {published_auc[BLOOD]:.3f}. So the "
    f"outliers win {implied_from:.2f} to {implied_to:.2f} of the pairs inside the tail."
)

# %% [markdown]
# In our own runs we have every score, so we can measure the AUC inside the tail directly. We do so
# at each value in `lams`, without the label and with it.


# %%
def tail_auc(scores, truth):
    """Return the AUC among the rows below the top k."""
    tail = np.argsort(-scores, kind="stable")[top_k:]
    return ranking.auc(scores[tail], truth[tail])


tails = {"the published numbers imply": [implied_from, implied_to]}
if BLOOD in names:
    for how, with_label in {"without the label": False, "with the label": True}.items():
        blood_options = experiment | {"lam": all_lams, "repeats": 1, "with_label": with_label}
        blood = irvis.compare({}, BLOOD, beside="OF", **blood_options)
        aucs = [tail_auc(run.scores, run.truth) for run in blood.rankings.itertuples()]
        tails[f"{how}, over our values of λ"] = [min(aucs), max(aucs)]
    tail_note = settings_of(blood)
else:
    tail_note = "our own rows are skipped, since this run lacks that data set"
tail_table = PaperTable.from_frame(
    pd.DataFrame(tails, index=["from", "to"]).T.rename_axis("AUC inside the tail"),
    f"Blood transfusion: the AUC among the rows below the top {top_k} ({tail_note})",
    digits=2,
)
tail_table

# %% tags=["hide-input"]
page.table(tail_table, "outlier-audit-tail")

# %% [markdown]
# Each row gives a lowest and a highest value. The first is the range that we have just derived. It
# lies at about 0.5, so in the paper's run the outliers in the tail seem to rank no better than
# chance. With the label, and the default parameters, they rank well above chance at every λ.
#
# **So the label does not fit either.** It seems that some outliers rose in the paper's ranking, and
# others did not.
#
# ## One baseline is above ours too
#
# OF is not alone. FRGOD (outlier detection with fuzzy rough granules) is a baseline by other
# authors, and its published AUCs also lie above ours. For each method we take the excess, the
# published AUC minus ours, as we did for OF in question 1. Then we ask whether it is large on the
# same data sets as OF's. The **correlation** measures that: it is 1 if the two rise and fall
# exactly together, and about 0 if they are unrelated.
#
# The table also has the five baselines that [notebook 4](04-baselines.ipynb) **recovered**, so that
# they give the published digits on HCV and CSM. The code calls them `REPRODUCED`. They are DB
# (distance-based), KNN (k nearest neighbours), SEQ (sequence-based), NOOF (neighbourhood-based
# object outlier factor) and IE (information entropy). For FRGOD and CBLOF (cluster-based local
# outlier factor) we have only our approximations.

# %%
excess = (published.auc() - result.auc()).loc[names, ["OF", "FRGOD", *REPRODUCED, "CBLOF"]]
excess_summary = excess.mean().to_frame("mean excess").rename_axis("method")
if len(names) > 2:
    excess_summary["correlation with OF's excess"] = excess.corr()["OF"]
else:
    page.say("The correlations are left out, since they need at least three data sets.")
excess_table = PaperTable.from_frame(
    excess_summary, f"The published AUC minus ours ({settings_of(result)})", missing="undefined"
)
display(excess_table)
page.say(
    "Take the second row. Averaged over the data sets, FRGOD's published AUC minus ours is "
    f"{excess['FRGOD'].mean():+.3f}. A negative excess means that our AUC is the higher one."
)

# %% tags=["hide-input"]
page.table(excess_table, "outlier-audit-excess")

# %% [markdown]
# An excess that a baseline shares with OF would fit an input or a step that the paper's runs of the
# two had in common. This needs care, though. Our FRGOD is only an approximation, and with the
# default parameters and all data sets our other approximation, CBLOF, is about as far off in the
# other direction. Also, our FRGOD scores almost as our OF does, so their excesses would tend to
# move together whatever the cause.
#
# ## Conclusion

# %%
mean_excess = (published.auc() - result.auc()).loc[names].mean()
of_excess = mean_excess["OF"]
least_excess = (published_auc[names] - auc_by_lam.max(axis=1)).mean()
is_reconstructed = set(names) <= set(RECONSTRUCTED)
page.conclude(
    "**We do not know why OF's published results are higher.** Its published AUC exceeds ours by "
    f"{of_excess:.3f} on average at λ = {experiment['lam']:g}, and the best λ for each data set "
    f"only cuts that to {least_excess:.3f}. The published AUC of FRGOD, a baseline, also lies "
    f"{mean_excess['FRGOD']:.3f} above our approximation of it, so the paper's runs of both may "
    f"share a step that it does not report.{page.scope(data)}",
    holds=is_reconstructed and min(least_excess, mean_excess["FRGOD"]) > of_excess / 2,
    finding="4-audit",
    otherwise=(
        f"either a better λ removes at least half of OF's excess at λ = {experiment['lam']:g}, "
        "or FRGOD's excess is at most half of OF's"
        if is_reconstructed
        else "it has none of the data sets that we could reconstruct"
    ),
)

# %% [markdown]
# With the default parameters and all data sets, λ alone, luck alone and the label alone do not give
# the published numbers. We do not know what does. We do not know whether OF and FRGOD were given
# the same table as the other methods, or whether the paper's code computes exactly the published
# definition. Many things could lift some outliers and not others, and these few numbers cannot
# choose between them. Whatever it is, it may not be peculiar to OF, since FRGOD shows an excess on
# the same data sets. Only the authors can settle it, and
# [the report](../docs/report.md#questions-for-the-authors) has our questions for them.
#
# That ends our study of the outlier paper. The second paper is about scaling a table's columns.
#
# **Next:** [10. DTization, step by step](10-dtization.ipynb)

# %% tags=["hide-input"]
page.finish()
