# %% [markdown]
# # 2. The twelve data sets
#
# The outlier paper proposes a score for finding the unusual rows of a table, the **outlier factor**
# (OF) of [notebook 1](01-worked-example.ipynb), and tests it on twelve public data sets. We want to
# repeat those tests, and a score can come out the same only if it is given the same data. But the
# paper does not always say which rows it took. It also removes cells at random, and for its main
# results does not say how many. **Can we reconstruct the data sets that the paper used?**
#
# We first meet the data sets, then compare their sizes with the published ones, and last estimate
# how many cells were removed from each.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
repeats: int = 6  # how many times the cells to remove are drawn, at each missing rate
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd

import irvis
from irvis import PaperTable
from irvis.study import published
from irvis.study.criteria import SPREADS, distance, exact
from irvis.study.datasets import REGISTRY
from irvis.study.outlier.methods import RECOVERED_EXACTLY
from irvis.study.outlier.replication import counts, settings_of
from irvis.study.outlier.trials import COMMON_RATE
from irvis.study.page import Page
from irvis.study.side_by_side import both_sources, cell_by_cell, side_by_side

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "02-data-sets", repeats=repeats, seed=seed, quick=quick, datasets=datasets, out=out, job=job
)

# %% [markdown]
# ## What the data sets are about
#
# To test a detector of outliers, we must know which rows it ought to find. The paper gets that
# answer from one column of each data set, the **decision column**, which holds a class or an
# outcome such as a diagnosis. The rows whose class is rare, or whose outcome is extreme, count as
# the **true outliers**. We hide the decision column from the detector. It sees only the other
# columns, the **features**, and it does well if it gives the true outliers its highest scores.
#
# Here are four rows of the data set `glass`. Each is a piece of glass, and its features are its
# refractive index (RI) and its content of eight elements. The decision column is `type`. Type 2 is
# window glass, and the few pieces of type 6, which is tableware, are the true outliers.

# %%
glass = irvis.load_dataset("glass")  # X holds the features, and y the decision column
glass_rows = glass.X.assign(type=glass.y, is_outlier=glass.is_outlier)
glass_rows.groupby("type").head(2)

# %% [markdown]
# All twelve data sets come from the Machine Learning Repository of the University of California,
# Irvine (UCI). We call them by these short names throughout.
#
# | Data set | A row is | The true outliers are |
# |:--|:--|:--|
# | bone-marrow | a child who had a bone marrow transplant | the children who died |
# | breast-cancer-original | a sample of cells from a breast tumour | the malignant tumours |
# | breast-cancer-prognostic | a patient after breast cancer surgery | those who relapsed |
# | computer-hardware | a model of computer, with its specifications | the most powerful models |
# | glass | a piece of glass, with its chemical content | the pieces of tableware |
# | hcv | the blood test of a donor or of a patient | the patients with liver disease |
# | csm | a film, with its budget, takings and online likes | the worst and the best rated films |
# | airfoil | a test of a wing section in a wind tunnel | the quietest and the loudest tests |
# | climate | a run of a climate simulation, with its settings | the runs that crashed |
# | winequality-red | a red wine, with its chemical analysis | the wines that tasters rated worst |
# | thoracic | a patient who had surgery for lung cancer | those who died within a year |
# | blood-transfusion | a blood donor's past donations | those who gave again in a given month |
#
# Two of the names are abbreviations that will come up often. **HCV** stands for the hepatitis C
# virus, which damages the liver. **CSM** stands for conventional and social media, the two sources
# of the facts about the films.
#
# A few columns hold text, such as a computer's vendor. OF needs numbers, so each different text is
# given a number of its own.
#
# A true outlier need not look unusual. A donor who gave blood again may be much like one who did
# not, and on such a data set we should expect no detector to do well.
#
# About half of these data sets come with irvis. The others are downloaded at first use, and a run
# that cannot get one says so and leaves it out.

# %%
loaded = page.datasets()  # each data set that is available, under its name

# %% [markdown]
# ## Rows, columns and outliers (Table 3)
#
# The paper's Table 3 gives three numbers for each data set: its *objects*, which are its rows; its
# *dimensions*, which are its columns; and its *outlier ratio*, the percentage of the rows that are
# true outliers. We count the same in our copies. Like the paper, we leave out a column that only
# identifies a row. We include the decision column, as Table 3 nearly always does.


# %%
def size_of(data):
    """Return Table 3's three numbers for one data set."""
    n_rows, n_features = data.X.shape
    return {
        "objects": n_rows,
        "dimensions": n_features + 1,  # with the decision column
        "outlier_pct": 100 * data.is_outlier.mean(),
    }


our_sizes = pd.DataFrame({name: size_of(data) for name, data in loaded.items()}).T
published_sizes = published.sets()[our_sizes.columns]

# %% [markdown]
# `side_by_side` sets the published numbers beside ours. A number with a tick is the same in both.
# In any other cell, the published value stands before the slash and ours after it. Ours reads
# "not run" if the data set is not in this run.

# %%
headings = {
    "objects": "objects (rows)",
    "dimensions": "dimensions (columns)",
    "outlier_pct": "outlier ratio (%)",
}


def sizes_table(names, caption):
    """Return the published sizes of the named data sets beside ours."""
    theirs = published_sizes.loc[names].rename(columns=headings)
    ours = our_sizes.rename(columns=headings)
    return side_by_side(theirs, [ours], caption, digits=2, fixed=True)  # nothing here is random


table_3 = sizes_table(published_sizes.index, "Table 3. The sizes of all twelve data sets")
table_3

# %% tags=["hide-input"]
page.table(both_sources(published_sizes, [our_sizes]), "outlier-table03", caption=table_3.caption)
page.cells("Table 3", cell_by_cell(published_sizes, [our_sizes]))

# %% [markdown]
# Take the row of glass. The paper has 85 pieces of glass, and 10.59% of them, which is nine pieces,
# are true outliers. Its columns, "9 / 10", are the one mismatch among all twelve data sets. We saw
# above that glass has nine features and a decision column, which makes ten. For this data set
# alone, Table 3 seems to count only the features. So we take the mismatch for a difference in
# counting, and not for a sign of other data.
#
# ## Which of those matches are a test?
#
# The ticks prove less than they seem to. For seven data sets, the paper's text does not say which
# rows it took, or what it says does not give the numbers of Table 3. There we looked for a plain
# rule that does give them, and a match that we arranged ourselves tests nothing.
#
# The next table has our rule for every data set, written as a pandas query. For example, we keep
# the rows of glass whose type is 2 or 6, and call those of type 6 outliers. Where *outliers kept*
# is not "all", we then drop the other outliers from the table. The names in a query, such as `ERP`
# (a computer's estimated relative performance), are the file's own columns, and the table at the
# top of this notebook says in words what each rule picks. `REGISTRY` holds these rules, with each
# file's source and credit, and is read from `data/datasets.toml`.

# %%
described = ["breast-cancer-original", "airfoil", "climate", "thoracic", "blood-transfusion"]

rules = {}
for name in published_sizes.index:
    entry = REGISTRY[name]
    rules[name] = {
        "rule from": "the paper" if name in described else "us",
        "rows kept": entry.keep or "all",
        "true outliers": entry.outlier,
        "outliers kept": f"the first {entry.outliers_kept}" if entry.outliers_kept else "all",
    }
PaperTable.from_frame(pd.DataFrame(rules).T, "How each data set is made from its file")

# %% [markdown]
# These are our reasons for the seven rules that we had to choose. Some of them mention the
# **baselines**, the older detectors with which the paper compares OF. The next section explains how
# their published results can check a data set.

# %%
chosen_by_us = published_sizes.index.drop(described)
page.say("\n".join(f"- **{name}.** {REGISTRY[name].note}" for name in chosen_by_us))

# %% [markdown]
# That leaves five data sets that the paper describes fully, and we judge Table 3 on those alone.
# Glass is not among them, so neither its two matches nor its mismatch count.

# %%
sizes_table(described, "The part of Table 3 that we judge: five data sets, with three values each")

# %% [markdown]
# The function `exact` compares each published value with ours. Its **verdict** is *exact* if all of
# ours have the published digits, *differs* if any has not, and *not run* if none of the five data
# sets is in this run.

# %%
size_pairs = {}
for name in described:
    for column in published_sizes:
        our_value = our_sizes[column].get(name)  # None if the data set is not in this run
        size_pairs[f"{name}, {column}"] = (published_sizes.loc[name, column], our_value)
sizes_verdict = exact(size_pairs).checked_on(loaded, described)
sizes_verdict

# %% tags=["hide-input"]
page.judge(
    "Table 3",
    "The data sets have the published numbers of rows and columns, and shares of outliers",
    sizes_verdict,
    "outlier-table03",
    criterion="We count only the five data sets that we could rebuild without guessing; "
    + sizes_verdict.criterion,
)

# %% [markdown]
# ## How many cells were removed?
#
# The paper is about tables with **missing values**, which are cells without a value. By its account
# six of the data sets have some of their own: bone-marrow, the two on breast cancer, HCV, CSM and
# red wine. From the other six it removes cells at random, and it does not say how many for its main
# results. The share of the cells that are removed is the **missing rate**. To estimate it, **we
# borrow two things from later notebooks**, and this is all that you need to know of them.
#
# - The paper reports a detector's result as **counts**. It sorts the rows by their score, takes the
#   **top k** for several values of k, and counts the true outliers among them.
#   [Notebook 5](05-detection.ipynb) is about these counts.
# - We have **recovered** four of the paper's baselines, which means that we found formulas that
#   give their published counts exactly on HCV and CSM. They are DB (distance-based), KNN (k-th
#   nearest neighbour), SEQ (sequence-based) and NOOF (neighbourhood-based object outlier factor).
#   [Notebook 4](04-baselines.ipynb) shows how they work, which does not matter here.
#
# Here are the published counts of those four on glass.

# %%
glass_counts = published.detection_counts()["glass"][RECOVERED_EXACTLY].astype(int)
PaperTable.from_frame(
    glass_counts.rename_axis("top k"), "The published counts on glass, from the paper's Table 9"
)

# %%
top_k = glass_counts.index[2]
page.say(
    f"For example, of the {top_k} rows that KNN scores highest, {glass_counts.loc[top_k, 'KNN']} "
    "are true outliers."
)

# %% [markdown]
# Such counts work like a fingerprint of the data. If we give the four baselines the paper's data
# set with the paper's missing rate, they should return nearly the published counts. With other rows
# or another rate, they will tend to miss.
#
# So we try five rates. At each, `irvis.compare` removes cells and runs the four baselines. It does
# so several times, since the cells are drawn at random, and we call each time a **repeat**. Note
# that **this fits each data set's missing rate to published numbers**. OF takes no part in it, so
# OF's own published results remain a fair test for later.


# %%
def remove_at_random(values, rate, rng):
    """Return the values, each of which has become NaN with the probability `rate`."""
    return np.where(rng.random(values.shape) < rate, np.nan, values)


rates = [0, 0.02, 0.04, 0.06, 0.08]
result = irvis.compare(
    {},  # no methods of our own
    list(loaded),
    beside=RECOVERED_EXACTLY,
    missing_rate=rates,
    gaps=remove_at_random,  # our own draws, which are independent of those in later notebooks
    repeats=page.parameters["repeats"],  # one in a quick run
    seed=int(seed),  # papermill passes NumPy's integers as text
    progress=False,
    errors="raise",  # a method that fails stops the notebook
)

# %% tags=["hide-input"]
page.runs(result.runs)

# %% [markdown]
# We sum up each data set and rate by two numbers. Each is a **root mean square**, a kind of average
# size, over all the counts of the four baselines.
#
# - The **miss** is how far the mean of our repeats lies from the published counts.
# - The **luck** is how far our own repeats scatter around their mean (their standard deviation). We
#   cannot know *which* cells the paper removed, so even the right rate will miss by about as much.
#
# Below, `counts` returns our table of counts for each repeat, and `distance` is the root mean
# square of the differences between two lists.


# %%
def miss_and_luck(name, runs):
    """Return the miss and the luck of one data set, from the runs at one missing rate."""
    published_counts = np.ravel(published.detection_counts()[name][RECOVERED_EXACTLY])
    our_counts = pd.DataFrame([np.ravel(table) for table in counts(runs, name)])  # a row per repeat
    scatter = our_counts.std().fillna(0)  # a single repeat has none
    return {"miss": distance(our_counts.mean(), published_counts), "luck": distance(scatter, 0)}


measured = []
for rate in rates:
    runs_at_rate = result.at(missing_rate=rate)
    for name in result.datasets:
        measured.append({"dataset": name, "rate": rate} | miss_and_luck(name, runs_at_rate))
miss = pd.DataFrame(measured).pivot_table("miss", index="dataset", columns="rate", sort=False)
luck = pd.DataFrame(measured).pivot_table("luck", index="dataset", columns="rate", sort=False)
settings = settings_of(result)  # the repeats and the seed, in words

miss_table = PaperTable.from_frame(
    miss.rename(columns="{:.0%}".format).rename_axis(index=None, columns=None),
    f"The miss of the four baselines, in outliers, at each missing rate ({settings})",
    digits=1,
)
miss_table

# %% tags=["hide-input"]
page.table(miss_table, "outlier-rates-miss")

# %%
first = miss.index[0]
page.say(
    f"Take {first} at 2%. With that share of its cells removed, our counts typically lie "
    f"{miss.loc[first, 0.02]:.1f} outliers from the published ones, and luck alone moves them by "
    f"{luck.loc[first, 0.02]:.1f} ({settings})."
)

# %% [markdown]
# If HCV and CSM are in this run, their miss at 0% is zero: with no cell removed, every count is the
# published one. That is strong evidence that these two are the paper's data sets, cell by cell.
#
# ## Our estimate for each data set
#
# Elsewhere the smallest miss is a poor guide, since the misses at several rates often differ by
# less than the luck. We say that a rate **fits** if its miss is at most twice its luck. (At 0%
# nothing is random, so only a miss of zero fits.) Then we decide as follows.
#
# 1. If the miss at 0% is zero, the rate is 0, and we have reconstructed the data set **exactly**.
# 2. Otherwise we take 2% if it fits. That is the lowest rate that the paper names, in the
#    experiment of [notebook 6](06-missing-rate.ipynb). If it does not fit, we take the rate with
#    the smallest miss.
# 3. If the rate that we took fits, we have reconstructed the data set **nearly**. If not, it is
#    **not reconstructed**.


# %%
def estimate(name):
    """Return a data set's estimated missing rate, and how well it then matches the paper's."""
    misses = miss.loc[name]
    fits = misses <= SPREADS * luck.loc[name]  # SPREADS is 2
    if misses[0] == 0:
        return {"missing rate": 0, "match": "exact"}
    best_rate = COMMON_RATE if fits[COMMON_RATE] else misses.idxmin()  # COMMON_RATE is 2%
    if fits[best_rate]:
        return {"missing rate": best_rate, "match": "near"}
    has_scatter = luck.loc[name].any()
    return {"missing rate": best_rate, "match": "none" if has_scatter else "too few repeats"}


def all_estimates():
    """Return a row for each data set, with its estimate and the ratio that tells if 2% fits."""
    table = pd.DataFrame([estimate(name) for name in miss.index], index=miss.index)
    miss_over_luck = miss / luck.where(luck > 0)
    table["miss over luck at 2%"] = miss_over_luck[COMMON_RATE]
    return table


# %%
in_words = {"exact": "exactly", "near": "nearly", "none": "not reconstructed"}
estimates = all_estimates()
chosen_rates = estimates["missing rate"]
estimate_rows = pd.DataFrame(
    {
        "missing rate": chosen_rates.map("{:.0%}".format),
        "reconstructed": estimates["match"].replace(in_words),
        "miss": [miss.loc[name, rate] for name, rate in chosen_rates.items()],
        "luck": [luck.loc[name, rate] for name, rate in chosen_rates.items()],
    }
)
estimates_table = PaperTable.from_frame(
    estimate_rows, f"Our estimate of each missing rate ({settings})", digits=2
)
estimates_table

# %% tags=["hide-input"]
page.table(estimates, "outlier-rates", caption=estimates_table.caption)

# %% [markdown]
# A row that reads "2%, nearly" says that with 2% of the cells removed, the baselines come about as
# near to the published counts as chance allows. The last two columns are the miss and the luck at
# that rate, and the rate fits if the first is at most twice the second. With so few repeats these
# estimates are rough, and another seed can move a data set across that line. The rule can also pass
# over a smaller miss at 0%, as it does for bone-marrow and climate with the default parameters.
#
# ## Conclusion
#
# The later notebooks do not repeat this search. They read its result for the default parameters
# from `data/datasets.toml`, so we check that this run agrees with that file.

# %%
found = all_estimates()
stored_rates = [REGISTRY[name].missing_rate for name in found.index]
stored_matches = [REGISTRY[name].match for name in found.index]
agrees = (found["missing rate"] == stored_rates) & (found["match"] == stored_matches)

lines = [f"The later notebooks use these estimates ({settings}).{page.scope(found.index)}", ""]
for match, words in in_words.items():
    members = found.index[found["match"] == match]
    lines.append(f"- **{words.capitalize()}:** {', '.join(members) or 'none in this run'}.")
page.conclude(
    "\n".join(lines),
    holds=agrees.all(),
    otherwise=f"its estimates ({settings}) are not those that the later notebooks use, for "
    + ", ".join(found.index[~agrees]),
)

# %% [markdown]
# With the default parameters and all data sets, we have reconstructed ten of the twelve: HCV and
# CSM exactly, and eight more as nearly as the random removal lets this test tell. Most of those
# eight fit a missing rate of 2%. Both breast cancer data sets seem to have lost cells too, though
# they have missing values of their own. Bone-marrow may have, but 0% suits it about as well. A
# stricter test in [notebook 5](05-detection.ipynb) will leave some doubt about glass and climate.
#
# We could not reconstruct computer-hardware and winequality-red, although they have the published
# sizes. Where our results differ from the paper's on those two, that says nothing against the
# paper. On HCV and CSM, on the other hand, neither the rows nor the luck of a draw is likely to
# explain a difference.
#
# **Next:** [3. The outlier factor on real data](03-outlier-factors.ipynb)

# %% tags=["hide-input"]
page.finish()
