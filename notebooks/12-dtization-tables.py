# %% [markdown]
# # 12. How were Tables III and IV made?
#
# [DTization](10-dtization.ipynb) is a **scaler**: it changes the units of each **feature**, or
# input column, before a model learns from the data. It shrinks the features that a decision tree
# finds unimportant. The paper's whole evidence that this helps is two tables of results on
# [ten data sets](11-dtization-data.ipynb). Its text says that they come from two models:
#
# - Table III predicts classes by **k nearest neighbours** (KNN) with $k = 3$. A row gets the
#   commonest class among the three known rows that lie nearest to it.
# - Table IV predicts quantities by **linear regression**, which fits a weighted sum of the features
#   plus a constant.
#
# **Does that experiment give those tables? If not, what does?** We found no code for the paper's
# experiments, so we have to work as detectives do, in three steps.
#
# 1. We collect **clues** from the published digits alone, without loading any data.
# 2. We put them together into a **recipe**, which is our guess at how the tables were made.
# 3. We **test** both that recipe and the experiment as the paper describes it, on the real data.
#
# A model is scored on a **split** of its data set: it learns from the **training rows**, and
# predicts the other rows, the **test rows**. The parameters below say how many random splits we
# make in step 3. To try other values, change them and choose *Run → Run Selected Cell and All
# Below*.

# %% tags=["parameters"]
datasets: str or list = "dtization"  # the DTization paper's data sets, or a list of names
splits: int = 100  # how many random splits a small data set gets; larger ones get fewer
full_credit_card: bool = False  # True downloads the credit-card file (151 MB) and runs it; slow
quick: bool = False  # True makes five splits of the small data sets, only as a check
seed: int = 0  # the seed of the random splits
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import math
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from irvis import InputError, PaperTable
from irvis.plots import dtization as draw
from irvis.study import published
from irvis.study.criteria import (
    SPREADS,
    TOLERANCE,
    WORTHWHILE,
    holds,
    near,
    not_run,
    rounding,
    rounds_to,
)
from irvis.study.page import Page
from irvis.study.scaling import tables
from irvis.study.scaling.matrices import fitting_matrices
from irvis.study.scaling.models import Problem
from irvis.study.scaling.tables import TITLES, Reading

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "12-dtization-tables",
    "dtization",
    datasets=datasets,
    splits=splits,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
    out=out,
    job=job,
)

# %% [markdown]
# ## What the paper reports
#
# In both tables, each data set has two lines. One is for DTization. The other, **Others**, stands
# for all four **ordinary scalers** at once:
#
# - **min-max** scaling squeezes each feature into the range from 0 to 1;
# - **standard** scaling gives it a mean of 0 and a standard deviation of 1;
# - the **log** transformation takes its logarithm;
# - **robust** scaling moves its first quartile to 0 and its third to 1.
#
# Table III has five **measures** of how well the test rows' classes were predicted, and for each of
# them 1 is perfect. **Accuracy** is the share of right predictions. A class's **precision** is the
# share of the rows predicted as that class that truly belong to it, and its **recall** is the share
# of its true members that were found. The **F1-score** combines those two. **Matthews' correlation
# coefficient** (MCC) is 0 for guessing, even if one class is rare.
#
# `tables.published_table` gives the numbers as text, so that we know how each was rounded.

# %%
table_3 = tables.published_table("III")
PaperTable.from_frame(tables.with_titles(table_3), "Table III, as published")

# %% [markdown]
# The first cell says that, with the ordinary scalers, KNN put 75% of Wine's test rows in the right
# class. The cell below it says that DTization raised this to 94%.
#
# Table IV has three measures of how well a quantity, the **target**, was predicted. For the **mean
# absolute error** (MAE) and the **mean squared error** (MSE), lower is better. **R-squared** (R²)
# is 1 for perfect predictions, and 0 for always predicting the target's mean.

# %%
table_4 = tables.published_table("IV")
PaperTable.from_frame(tables.with_titles(table_4), "Table IV, as published")

# %% [markdown]
# Here the first cell says that, on the data about basketball players (NBA), a prediction was wrong
# by 97.719 on average.
#
# ## The clues
#
# ### Clue 1: a fifth of the rows were test rows
#
# The paper does not say how it split its data. But an accuracy is a fraction: the right predictions
# divided by the number of test rows. With few test rows, few fractions are possible, and most
# numbers of four digits cannot occur.
#
# So we try nine usual shares of test rows on the three smaller data sets of Table III. The paper's
# Tables I and II give each data set's size, and we round up as scikit-learn does. `rounds_to` says
# whether a number, when rounded, gives the published digits.

# %%
facts = published.numbers("dtization-data").pivot_table("value", "dataset", "quantity")
n_rows = facts["samples"].astype(int)


def share_fits(share, name):
    """Return whether this share of test rows can give both of a data set's accuracies."""
    n_test = math.ceil(share * n_rows[name])
    possible = np.arange(n_test + 1) / n_test
    return all(rounds_to(possible, digits).any() for digits in table_3.loc[name, "accuracy"])


smaller = ["wine", "yeast", "fetal-health"]
share_fit = pd.DataFrame(index=smaller)
for share in [0.1, 0.15, 0.2, 0.25, 0.3, 0.33, 0.35, 0.4, 0.5]:
    share_fit[f"{share:.0%}"] = [share_fits(share, name) for name in smaller]

assert list(share_fit.columns[share_fit.all()]) == ["20%"]
PaperTable.from_frame(
    share_fit.map({True: "fits", False: "no"}.get).rename(TITLES),
    "Which share of test rows can give both published accuracies?",
)

# %% [markdown]
# Take Wine at 20%. Of its 178 rows, 36 are then test rows. The published 0.7500 is 27/36 and 0.9444
# is 34/36, so that share fits. It is the only one that fits all three data sets, and from now on we
# know how many test rows each had.

# %%
n_test_rows = n_rows.map(tables.rows_held_out)  # a fifth, rounded up

# %% [markdown]
# ### Clue 2: the measures were given the predictions first
#
# scikit-learn computes a measure from two lists of classes, as in `recall_score(truth, predicted)`.
# The truth must be the first argument, but nothing warns you if it is not.
#
# All five measures on a line of Table III follow from one **confusion matrix**. That is a small
# table which counts the test rows by their class in the first argument and their class in the
# second. Five numbers of four digits say so much about it that we can work backwards.
# `fitting_matrices` searches for every matrix that gives a published line, with precision, recall
# and F1-score averaged over the classes. We leave out Yeast, whose ten classes are too many for the
# search. Here is the only matrix that fits the line "Others" of Sepsis, a data set of patients of
# whom few died.

# %%
APPROACHES = ["Others", "DTization"]


def matrices_behind(name, approach):
    """Return every confusion matrix that gives this line of Table III."""
    n_classes = int(facts.loc[name, "classes"])
    return fitting_matrices(table_3.loc[name, approach], n_test_rows[name], n_classes)


searched_lines = product(["wine", "fetal-health", "sepsis", "credit-card"], APPROACHES)
matrices = {line: matrices_behind(*line) for line in searched_lines}

assert np.array_equal(matrices["sepsis", "Others"], [[[19987, 1507], [451, 96]]])
sepsis_matrix = pd.DataFrame(
    matrices["sepsis", "Others"][0],
    index=["first argument: common class", "first argument: rare class"],
    columns=["second argument: common class", "second argument: rare class"],
)
PaperTable.from_frame(sepsis_matrix, "The confusion matrix behind the line Sepsis, Others")

# %% [markdown]
# The two arguments agree on 19,987 + 96 of the 22,041 test rows, which gives the published accuracy
# of 0.9112. The first argument holds 451 + 96 = 547 rows of the rare class, and the second holds
# 1,507 + 96 = 1,603. One of these is the true number, and the other is the number that KNN
# predicted. To learn which is which, we take the same totals for every line. The measures do not
# name the classes, so we list the counts from the largest to the smallest.


# %%
def in_order(counts):
    """Return the classes' counts as text, with the largest first."""
    return " / ".join(str(count) for count in sorted(counts, reverse=True))


def totals_of(matrix):
    """Return each class's count among the right predictions, and in each of the two arguments."""
    return {
        "correct": in_order(matrix.diagonal()),
        "first argument": in_order(matrix.sum(axis=1)),
        "second argument": in_order(matrix.sum(axis=0)),
    }


totals_by_line = {}
for key, fitting in matrices.items():
    assert all(totals_of(matrix) == totals_of(fitting[0]) for matrix in fitting)  # they agree
    totals_by_line[key] = {"matrices that fit": len(fitting), **totals_of(fitting[0])}

totals = pd.DataFrame.from_dict(totals_by_line, orient="index").rename_axis(["dataset", "row"])
totals_table = PaperTable.from_frame(
    totals.rename(TITLES), "The test rows of each class, in the matrices that give Table III"
)
totals_table

# %% tags=["hide-input"]
page.table(totals_table, "dtization-matrices")

# %% [markdown]
# Read the two lines for Sepsis. In the second argument, both have 1,603 rows of the rare class. In
# the first argument, one has 547 and the other 511. Two scalers that are tested on the same rows
# face the same true classes, and differ only in their predictions. So the two lines shared a split,
# and the truth went in second. Wine and Credit card say the same.
#
# It follows that the columns headed Precision and Recall have changed places. Accuracy, F1-score
# and MCC are the same in either order.

# %%
n_distinct = totals.groupby("dataset").nunique().loc[["wine", "sepsis", "credit-card"]]
assert (n_distinct["second argument"] == 1).all()  # a data set's two lines agree here
assert (n_distinct["first argument"] == 2).all()  # and differ here
assert list(totals.loc["sepsis", "first argument"]) == ["21494 / 547", "21530 / 511"]
assert totals.loc[("fetal-health", "Others"), "second argument"] == "331 / 57 / 38"

# %% [markdown]
# ### Clue 3: R² has lost its sign, and its arguments are swapped too
#
# The paper's equation 11 says that
#
# $$R^2 = 1 - \frac{\mathrm{MSE}}{\text{variance of the truth}}.$$
#
# This can never exceed 1, yet five values in Table IV do. It *can* fall below −1, if the
# predictions are poor, so those values may have lost a minus sign.
#
# We can check whether signs are all that is wrong. Turned round, the equation says that the
# variance of the truth is $\mathrm{MSE}/(1 - R^2)$. Two lines with the same test rows must give the
# same variance. We try both signs on each line, and allow for the rounding of the published digits:
# `rounding` gives half a unit of the last decimal place.


# %%
def rounding_limits(digits):
    """Return the lowest and the highest number that would be published with these digits."""
    return float(digits) - rounding(digits), float(digits) + rounding(digits)


def possible_variances(line):
    """Return the range of variances that a line of Table IV allows, for each sign of its R²."""
    extremes = list(product(rounding_limits(line["mse"]), rounding_limits(line["r2"])))
    ranges = []
    for sign in [1, -1]:
        values = [mse / (1 - sign * r2) for mse, r2 in extremes]
        if min(values) > 0:  # as a variance must be
            ranges.append(pd.Interval(min(values), max(values)))
    return ranges


# %%
def midpoints(ranges):
    """Return the middle of each range as text, to three digits."""
    rounded = [float(f"{each.mid:.3g}") for each in ranges]
    return " or ".join(f"{value:,.12g}" for value in rounded)


variances = table_4.apply(possible_variances, axis=1).unstack()[APPROACHES]

assert (table_4["r2"].astype(float) > 1).sum() == 5
for of_others, of_dtization in variances.to_numpy():
    assert not any(one.overlaps(other) for one, other in product(of_others, of_dtization))
PaperTable.from_frame(
    variances.map(midpoints).rename(TITLES).rename_axis(index="Data set", columns=None),
    "The variance that each line of Table IV implies",
)

# %% [markdown]
# Take Possum. Its line "Others" has an MSE of 7.012 and an R² that must be −1.628, which gives a
# variance of 7.012/2.628 = 2.67. Its line "DTization" gives 2.95. A cell holds two numbers where
# both signs are possible, but on none of the five data sets can the two lines agree. Even the
# nearest pair is further apart than the rounding of the published digits allows.
#
# So either the two lines had different test rows, which those of Table III did not, or this is the
# variance of the *predictions*. That is just what the measure computes if it is given the
# predictions first, as in clue 2.
#
# ### Clue 4: Table IV comes from three neighbours
#
# Shifting and stretching a feature cannot change what linear regression predicts. If you multiply a
# feature by ten, the fit divides its weight by ten. If you shift it, the constant takes up the
# shift. DTization, as the paper's prose and the author's code have it, does only those two things.
# So do the ordinary scalers, except the logarithm, and the paper says that none of them changed
# anything. A data set's two lines in Table IV should therefore be equal, and they never are.
#
# The digits point to another model. KNN can predict a quantity too, as the mean target of the $k$
# nearest rows. NBA's target is a whole number, so with $k = 3$ every error would be a whole number
# of thirds, and so would the sum of the errors. It is: the published MAE of 97.719 over 108 test
# rows is what a sum of 31,661 thirds gives. In general, if the target moves in steps, KNN's MAE and
# MSE can fall only on a **grid** of evenly spaced values. A linear model's errors would land on
# that grid only by chance.
#
# Possum's target moves in halves, so we can try eight published values: two measures on two lines
# of two data sets.


# %%
def count_on_grid(k):
    """Return how many published errors of NBA and Possum could come from k neighbours."""
    count = 0
    for name, step in {"nba": 1, "possum": 0.5}.items():
        for measure, power in {"mae": 1, "mse": 2}.items():
            spacing = (step / k) ** power / n_test_rows[name]
            for digits in table_4.loc[name, measure]:
                nearest_on_grid = round(float(digits) / spacing) * spacing
                count += int(rounds_to(nearest_on_grid, digits))
    return count


on_grid = pd.DataFrame({f"k = {k}": [count_on_grid(k)] for k in range(1, 8)}, index=["on the grid"])

assert rounds_to(31661 / 3 / n_test_rows["nba"], table_4.loc[("nba", "Others"), "mae"])
assert [k for k in range(1, 8) if count_on_grid(k) == 8] == [3, 6]
PaperTable.from_frame(on_grid, "How many of the eight published errors could come from KNN")

# %% [markdown]
# All eight values lie on the grid for $k = 3$, which is the $k$ of Table III, and no smaller $k$
# fits all eight. They must then fit $k = 6$ too, since a third is two sixths. The MAE values carry
# this argument, because the grids for MSE are almost as fine as the published digits. And Possum is
# weak evidence, because we had to [guess its target](11-dtization-data.ipynb), and chose it partly
# for its steps.
#
# ### Clue 5: the ordinary scalers changed nothing
#
# The paper reports this itself, as a finding: none of the four improved any result, which is why
# one line can stand for them all. But KNN measures distances, and distances depend on the units.
# Four different scalers would hardly give the same digits on every data set. They would, however,
# if the scaled data never reached the model.
#
# ### A puzzle that stays
#
# The two lines for Fetal health are the same in all five measures. Nothing below explains that.

# %%
assert table_3.loc["fetal-health", "Others"].equals(table_3.loc["fetal-health", "DTization"])

# %% [markdown]
# ## The recipe
#
# The clues suggest one split of each data set, with a fifth of its rows as test rows, and four
# **departures** from the paper's text. We add a fifth from the scaler that the author has
# published.
#
# 1. The measures were given the predictions first and the truth second (clues 2 and 3).
# 2. R² is published without its sign (clue 3).
# 3. Table IV comes from KNN with $k = 3$, not from linear regression (clue 4).
# 4. "Others" is unscaled data (clue 5).
# 5. DTization follows its author's code, which differs from ours in
#    [some details](../docs/dtization.md#interpretations). A feature that the tree does not use gets
#    the highest weight there, and the lowest in ours. The code also takes its quartiles from a
#    variable that it does not define, which we take to be the whole data set.
#
# We chose this recipe after seeing the tables. It is one recipe for all the data sets, though, and
# nothing in it is tuned for any of them, apart from our choice of Possum's target.
#
# We call an account of how the tables were made a **reading**, and write it down as a `Reading`.
# The recipe is the **inferred** reading.

# %%
inferred = Reading(
    swapped=True,  # departure 1
    unsigned=True,  # departure 2
    regressor="knn",  # departure 3
    others="none",  # departure 4
    dtization="DTization as coded",  # departure 5
)

# %% [markdown]
# ## The test
#
# Only now do we load the data. Credit card holds the largest published gain in MCC, but its file is
# large, and the sample that comes with this project cannot take its place. So **Credit card is run
# only if you set `full_credit_card`**, and otherwise its cells read "not run".

# %%
CLASSIFICATION = list(table_3.index.unique("dataset"))
REGRESSION = list(table_4.index.unique("dataset"))
asked_for = page.parameters.get("datasets", [])  # empty unless you gave a list

usual = CLASSIFICATION + REGRESSION
if not page.parameters["full_credit_card"]:
    usual.remove("credit-card")
    if "credit-card" in asked_for:
        raise InputError("datasets names credit-card, which here needs full_credit_card")

sets = page.datasets(usual)
if page.quick and not asked_for:
    sets = {name: data for name, data in sets.items() if len(data.y) < 1000}
    page.say("This quick run leaves out data sets of 1,000 rows or more, and has few splits.")

# %% [markdown]
# ### Why no recipe can give the very digits
#
# To get the published digits, we would need the paper's own split. Clue 2 told us how many of its
# test rows belong to each class, so we can look for it without running any model. We try
# scikit-learn's `train_test_split` in many ways: without shuffling, **stratified** (so that each
# class keeps its share), and with each seed from 0 to 2,999, or to 99 in a quick run. A way stays
# in the search only as long as it gives the right counts on one data set after another.


# %%
def gives_the_counts(name, stratified=False, **options):
    """Return whether this way of splitting gives the test rows the classes that clue 2 found."""
    y = sets[name].y.to_numpy()
    _, test = train_test_split(y, test_size=0.2, stratify=y if stratified else None, **options)
    _, counts = np.unique(test, return_counts=True)
    return in_order(counts) == true_counts[name]


true_counts = totals["second argument"].xs("Others", level="row").to_dict()

# %%
ways = {"not shuffled": {"shuffle": False}, "stratified": {"stratified": True, "random_state": 0}}
for candidate in range(100 if page.quick else 3000):
    ways[f"seed {candidate}"] = {"random_state": candidate}

still_in = {"at first": len(ways)}
for name in ["wine", "fetal-health", "sepsis"]:
    if name in sets:
        ways = {way: options for way, options in ways.items() if gives_the_counts(name, **options)}
        still_in[f"after {TITLES[name]}"] = len(ways)

if "wine" in sets:
    assert not ways.keys() & {"not shuffled", "stratified", "seed 0", "seed 1", "seed 42"}
search_table = PaperTable.from_frame(
    pd.DataFrame(still_in, index=["ways of splitting that are still in"]),
    "The search for the paper's split",
)
search_table

# %% tags=["hide-input"]
page.table(search_table, "dtization-splits")

# %% [markdown]
# The number under "after Wine" counts the ways that give Wine's test rows the right classes, as
# some will by chance. The popular seeds 0, 1 and 42 are not among them. With the default parameters
# and all data sets, no way is left at the end. If our files have their rows in the author's order,
# we infer that the split was almost certainly made without a seed, which is scikit-learn's default.
# In any case, we cannot recover it.
#
# ### Many random splits instead
#
# So we test something weaker. We make many random splits, and ask whether each published value
# looks like one of our results. No seed is chosen for its fit.
#
# `tables.run` scores the scalers and the models on each split, with the measures' arguments in both
# orders, so that every reading can pick its numbers from the one result. A `Problem` is a data set
# as plain arrays. This is the slow cell, and takes about half a minute.
#
# Two details are our own choice. Most of the data sets hold zeros, so our logarithm is
# $\mathrm{sign}(x)\log(1 + |x|)$. And among equally near neighbours we take the earliest of the
# shuffled training rows, which matters for Sepsis, where most rows have many copies.

# %%
problems = {name: Problem.of(data.X, data.y, data.entry.task) for name, data in sets.items()}
scores = tables.run(problems, page.parameters["splits"], page.parameters["seed"])

# %% tags=["hide-input"]
page.runs(scores.runs)

# %% [markdown]
# The tables mix very different units, so we need a common one. We use the **standard deviation**
# (sd) of a cell over our splits, which says how much that cell varies by luck. A cell's **miss** is
#
# $$\text{miss} = \frac{\text{published value} - \text{our mean}}{\text{sd of our splits}},$$
#
# and `scores.misses(reading)` gives it for every cell. Under the right reading, a typical miss is
# about 1 in either direction, and few are beyond 2.
#
# The second reading that we test is the experiment **as described**: the truth goes first, R² keeps
# its sign, Table IV is linear regression, and DTization is ours. These are the defaults of a
# `Reading`. But which scaler is "Others"? To give the text its best chance, we take on each data
# set whichever of the four comes nearest to the published values.

# %%
ORDINARY = ["min-max", "standard", "log", "robust"]


def as_described(scores):
    """Return the paper's experiment, with each data set's nearest ordinary scaler as Others."""
    misses = pd.DataFrame({scaler: scores.misses(Reading(others=scaler)) for scaler in ORDINARY})
    summed_squares = (misses**2).groupby("dataset").sum().round(4)  # rounded, so that ties are ties
    return Reading(others=summed_squares.idxmin(axis=1).to_dict())


def both_readings(scores):
    """Return the two readings that we test, by name."""
    return {"as described": as_described(scores), "inferred": inferred}


what_ran = scores.splits.to_frame("splits")
what_ran["nearest ordinary scaler"] = pd.Series(as_described(scores).others)
PaperTable.from_frame(what_ran.rename(TITLES), f"The data sets that ran ({scores.settings})")

# %% [markdown]
# Each line gives a data set's number of splits, and the scaler that plays "Others" on it.
#
# The figure shows every miss under both readings. Each of its lines is a line of Table III or IV,
# and each dot is one of the published values on that line. A dot in the grey band is within 2 sd of
# our mean, where most of our own splits fall too. Beyond the band the scale is logarithmic, so a
# dot near either end of the axis is very far off. The right reading should have nearly all its dots
# in the band.

# %%
cell_misses = pd.DataFrame(
    {how: scores.misses(reading) for how, reading in both_readings(scores).items()}
).dropna()
line_names = [f"{TITLES[name]}, {approach}" for _, name, approach, _ in cell_misses.index]
miss_figure = draw.placed_cells(cell_misses.set_axis(line_names), SPREADS)
miss_figure.suptitle(
    f"Tables III and IV: where the published values fall among our splits\n({scores.settings})"
)
miss_figure

# %% tags=["hide-input"]
page.figure(
    miss_figure,
    "dtization-tables",
    "As described, many published cells lie far from our splits; as inferred, they gather.",
)

# %% [markdown]
# ### How we judge a whole table
#
# We sum up a table's misses in one number, the **distance**, which is their root mean square. It is
# about 1 if the published split could have been one of ours. `near` turns it into a verdict:
#
# - *consistent* if our mean is within a distance of 2 (`SPREADS`) of the published table;
# - *differs* if not even one of our splits, which the verdict calls **runs**, comes that near;
# - *inconclusive* if the result lies in between, or changes with a reasonable choice of ours.
#
# A test that nothing can fail shows nothing. So we also try two **negative controls**, readings
# that are wrong on purpose. In one, DTization does nothing to the data. In the other, each data
# set's two lines are exchanged. A strong test **rejects** both, by finding them further than 2
# away.
#
# `near` compares a published list with our runs. A published value misses itself by 0, so we give
# it zeros as the published list, and each split's misses as one run.


# %%
def distance(misses):
    """Return the root mean square of the misses, leaving out cells that were not run."""
    return (misses**2).mean() ** 0.5


def controls(reading):
    """Return two deliberately wrong versions of a reading, by name."""
    return {
        "DTization does nothing": replace(reading, dtization="none"),
        "lines exchanged": replace(reading, others=reading.dtization, dtization=reading.others),
    }


# %%
def judge_table(scores, table, reading, without=()):
    """Return the verdict on Table "III" or "IV" under a reading, `without` some data sets."""
    misses = scores.misses_by_split(reading).loc[table]
    misses = misses.drop(list(without), level="dataset").dropna(how="all")
    wrong = [scores.misses(control)[table][misses.index] for control in controls(reading).values()]
    return near(
        np.zeros(len(misses)),  # the published table misses itself by nothing
        tables.complete_splits(misses),  # a row for each split; a large data set's few are reused
        controls=wrong,
        control="for the nearer of the two negative controls",
        unit="sd of our splits",
        tolerance=SPREADS,
    )


def judge_as_described(scores, table, names):
    """Return the verdict on the paper's claim that its experiment gives a table."""
    reading = as_described(scores)
    # We had to guess Possum's target, so the verdict must not depend on it.
    choices = {"Possum left out": judge_table(scores, table, reading, without=["possum"])}
    verdict = judge_table(scores, table, reading).unless_changed_by(choices)
    absent = [TITLES[name] for name in names if name not in scores.splits]
    note = f"; not run: {', '.join(absent)}" if absent else ""
    verdict = verdict.with_fields(published=f"{tables.published_table(table).size} values{note}")
    return verdict.checked_on(scores.splits.index, names)


# %% [markdown]
# ## The classification scores, published and ours (Table III)
#
# Here is the paper's table again. Each cell gives the published value, and after the slash our mean
# over the random splits. A star marks a cell whose miss is more than 2 sd. First comes the
# experiment as the paper describes it.

# %%
described_3 = scores.beside_published(
    "III", as_described(scores), "Table III. Classification by KNN, published / ours as described"
)
described_3

# %% tags=["hide-input"]
page.table(described_3, "dtization-table3-described")
page.cells("Table III", described_3.numbers, reading="as described")

# %% [markdown]
# Take the first cell. The paper gives Wine an accuracy of 0.7500 under the ordinary scalers, and
# the number after the slash is ours under whichever of them comes nearest. With the default
# parameters and all data sets, ours is far higher. The other stars are then on Sepsis, where our
# precision is close to the published recall and our recall to the published precision, as clue 2
# foretold.
#
# The paper's claim is that its experiment gives this table. Our verdict on it follows.

# %%
table_3_verdict = judge_as_described(scores, "III", CLASSIFICATION)
table_3_verdict

# %% tags=["hide-input"]
page.judge(
    "Table III",
    "DTization and the ordinary scalers give the published classification scores",
    table_3_verdict,
    "dtization-table3-described",
    "as described",
)

# %% [markdown]
# Now we make the same table by our recipe, in which "Others" is unscaled data and the measures are
# given the predictions first. Look for the stars again.

# %%
inferred_3 = scores.beside_published(
    "III", inferred, "Table III. Classification by KNN, published / ours by the inferred recipe"
)
inferred_3

# %% tags=["hide-input"]
page.table(inferred_3, "dtization-table3-recipe")
page.cells("Table III", inferred_3.numbers, reading="inferred")

# %% [markdown]
# ## The regression errors, published and ours (Table IV)
#
# Again each cell gives the published value and then our mean, and a star marks a miss of more than
# 2 sd. As described, the model is linear regression. So our numbers on a data set's two lines are
# equal, as clue 4 said they must be, except where the logarithm plays "Others".

# %%
described_4 = scores.beside_published(
    "IV", as_described(scores), "Table IV. Regression errors, published / ours as described"
)
described_4

# %% tags=["hide-input"]
page.table(described_4, "dtization-table4-described")
page.cells("Table IV", described_4.numbers, reading="as described")

# %% [markdown]
# Here too, the paper's claim is that its experiment gives the table. Linear regression is not
# changed by DTization, so the control in which DTization does nothing is at the same distance as we
# are.

# %%
table_4_verdict = judge_as_described(scores, "IV", REGRESSION)
table_4_verdict

# %% tags=["hide-input"]
page.judge(
    "Table IV",
    "DTization and the ordinary scalers give the published regression scores",
    table_4_verdict,
    "dtization-table4-described",
    "as described",
)

# %% [markdown]
# By our recipe, the model is KNN, and R² has its arguments swapped and its sign dropped. It can now
# exceed 1, as the published values do. A star or two is no objection, since luck alone puts about
# one cell in twenty more than 2 sd from the mean.

# %%
inferred_4 = scores.beside_published(
    "IV", inferred, "Table IV. Regression errors, published / ours by the inferred recipe"
)
inferred_4

# %% tags=["hide-input"]
page.table(inferred_4, "dtization-table4-recipe")
page.cells("Table IV", inferred_4.numbers, reading="inferred")

# %% [markdown]
# ## How strong is the evidence for the recipe?
#
# We put both readings to the same test, and set the distances of their two negative controls beside
# their own.


# %%
def summary_of(scores, table, reading):
    """Return a reading's distance from a table, the distances of its controls, and its verdict."""
    misses = scores.misses(reading)[table]
    summary = {"cells run": misses.count(), "distance": distance(misses)}
    for name, control in controls(reading).items():
        summary[f"control: {name}"] = distance(scores.misses(control)[table])
    evidence = judge_table(scores, table, reading)
    return summary | {"verdict": evidence.verdict, "controls rejected": evidence.tells_apart}


summaries = {
    (f"Table {table}", how): summary_of(scores, table, reading)
    for table, (how, reading) in product(["III", "IV"], both_readings(scores).items())
}
distance_table = PaperTable.from_frame(
    pd.DataFrame.from_dict(summaries, orient="index").rename_axis(["table", "reading"]),
    f"Distance from the published tables, and that of the two controls ({scores.settings})",
    digits=1,
)
distance_table

# %% tags=["hide-input"]
page.table(distance_table, "dtization-distances")

# %% [markdown]
# Take the last line, which is the recipe on Table IV. Its "distance" should be below 2 if the
# recipe is right. The next two numbers are the distances of the controls, and should be above 2 if
# the test can tell right from wrong. The last column says whether both are. That matters only where
# the reading itself fits.
#
# With the default parameters and all data sets, the recipe fits both tables, and the experiment as
# described fits neither. But Table III would also fit if DTization did nothing, so it is Table IV
# that carries the evidence for the recipe. Bear in mind too that the cells on one line rise and
# fall together, so they are not so many separate confirmations.
#
# The published values of R², some of which are impossible, weigh heavily against the paper's text.
# To be fair to it, we also take the distance without them. A number above 2 means that R² is not
# the only trouble.

# %%
without_r2 = {
    how: distance(scores.misses(reading).drop("r2", level="metric"))
    for how, reading in both_readings(scores).items()
}
without_r2_table = PaperTable.from_frame(
    pd.DataFrame(without_r2, index=["without R²"]),
    f"Distance from both tables together ({scores.settings})",
    digits=1,
)
without_r2_table

# %% tags=["hide-input"]
page.table(without_r2_table, "dtization-without-r2")

# %% [markdown]
# ### Is every departure needed?
#
# If we try enough recipes, one may fit by luck. So we undo the five departures one at a time. Each
# result is another possible account: that "Others" really was scaled, say, and that only the rest
# of the recipe is right. If its distance rises above 2, the departure that we undid is needed. The
# author may, of course, have done something that we have not thought of.

# %%
undone = {
    "the truth goes first": replace(inferred, swapped=False),
    "R² keeps its sign": replace(inferred, unsigned=False),
    "Table IV is linear regression": replace(inferred, regressor="linear"),
    "Others is standard scaling": replace(inferred, others="standard"),
    "DTization is ours, not as coded": replace(inferred, dtization="DTization"),
}
kinds = {
    "reading": both_readings(scores),
    "one departure undone": undone,
    "control": controls(inferred),
}
accounts = {}
for kind, readings in kinds.items():
    for account, reading in readings.items():
        accounts[account] = {"kind": kind, "distance": distance(scores.misses(reading))}
account_table = PaperTable.from_frame(
    pd.DataFrame.from_dict(accounts, orient="index").rename_axis("account"),
    f"Each account's distance from both tables together ({scores.settings})",
    digits=1,
)
account_table

# %% tags=["hide-input"]
page.table(account_table, "dtization-recipe-ingredients")

# %%
still_fit = [f"“{name}”" for name in undone if distance(scores.misses(undone[name])) <= SPREADS]
if still_fit:
    page.say(f"This run ({scores.settings}) does not rule out {' or '.join(still_fit)}.")
else:
    page.say(f"This run ({scores.settings}) rules out all five of these other accounts.")

# %% [markdown]
# With the default parameters and all data sets, the four departures that came from the clues are
# all needed, though the lost sign only narrowly. The fifth is not: the tables cannot tell the
# author's code from our DTization.
#
# ## What the paper says about its tables (Section IV-E)
#
# The paper's text draws seven statements from its tables. We judge them by the experiment as
# described. Our recipe is only an inference, so it decides no verdict.
#
# ### Do the ordinary scalers really change nothing?
#
# This is the remark of clue 5. `scores.by_scaler` gives one measure under every scaler, with the
# truth first. We begin with the classes.

# %%
mean_mcc = scores.by_scaler("knn", "mcc").groupby("dataset").mean()
mcc_table = PaperTable.from_frame(
    mean_mcc.rename(TITLES).rename_axis("data set"),
    f"The mean MCC of KNN under each scaler ({scores.settings})",
)
mcc_table

# %% tags=["hide-input"]
page.table(mcc_table, "dtization-ordinary-scalers")

# %% [markdown]
# On Wine's line, the number under "none" is the MCC without any scaling, and the next four are
# those of the ordinary scalers. The paper says that none of them improves on it, here or on any
# other data set. We count only a rise of at least 0.02 (`WORTHWHILE`) as an improvement. `holds`
# gives the verdict *consistent* if a statement is true, and *differs* if it is false.

# %%
best_rise = (mean_mcc[ORDINARY].max(axis=1) - mean_mcc["none"]).rename(TITLES)
if best_rise.empty:
    no_help_verdict = not_run("this run has no data set of Table III")
else:
    no_help_verdict = holds(best_rise.max() < WORTHWHILE).with_fields(
        criterion=f"on no data set does one raise the mean MCC by {WORTHWHILE}",
        ours=f"the best raises the mean MCC by {best_rise.max():.2f} on {best_rise.idxmax()}",
    )
no_help_verdict = no_help_verdict.checked_on(mean_mcc.index, CLASSIFICATION)
no_help_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E",
    "None of the ordinary scalers improved the classification of the chosen data sets",
    no_help_verdict,
    "dtization-ordinary-scalers",
)

# %% [markdown]
# The paper says the same of linear regression. For each scaler, we find the largest change that it
# makes to the MAE, in any split of any data set. So 0.000 means that it never made a difference.

# %%
NEGLIGIBLE = 1e-8  # a relative change below this is the computer's rounding error
mae = scores.by_scaler("linear", "mae")
largest_change = (mae.drop(columns="none").div(mae["none"], axis=0) - 1).abs().max()

assert not (largest_change.drop("log") > NEGLIGIBLE).any()  # as clue 4 says
change_table = PaperTable.from_frame(
    100 * largest_change.to_frame("largest change (%)").T,
    f"What scaling does to the MAE of linear regression ({scores.settings})",
)
change_table

# %% tags=["hide-input"]
page.table(change_table, "dtization-linear")

# %% [markdown]
# Only the logarithm can change the result, and its exact form was our choice. So we judge the
# statement on the other three. `unless_changed_by` then makes the verdict *inconclusive* if
# counting our logarithm would give another.


# %%
def unchanged_by(scalers):
    """Return the verdict on whether these scalers leave the MAE as it is in every split."""
    largest = largest_change[scalers].max()
    if largest < NEGLIGIBLE:
        listed = f"{', '.join(scalers[:-1])} or {scalers[-1]} scaling"
        return holds(True).with_fields(ours=f"the MAE never changes under {listed}")
    return holds(False).with_fields(ours=f"the MAE changes by up to {largest:.0%}")


if mae.empty:
    no_change_verdict = not_run("this run has no data set of Table IV")
else:
    with_log = {"our form of the logarithm counted too": unchanged_by(ORDINARY)}
    no_change_verdict = unchanged_by(["min-max", "standard", "robust"]).unless_changed_by(with_log)
no_change_verdict = no_change_verdict.checked_on(mae.index.unique("dataset"), REGRESSION)
no_change_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E",
    "The ordinary scalers made no change to the results of linear regression",
    no_change_verdict,
    "dtization-linear",
    criterion="under min-max, standard and robust scaling, the MAE is the same in every split",
)

# %% [markdown]
# ### Five statements about the gains of DTization
#
# The other five statements are each about a **gain**: how much better DTization does than "Others"
# on one data set, by one measure. For MAE, the gain is the share by which the error falls. We write
# each statement down with the range in which its gain should lie. A gain of a stated size may fall
# short of the published one by 0.05 (`TOLERANCE`).


# %%
class Statement(NamedTuple):
    """What the paper says that DTization does, and how we test it in one split."""

    words: str
    dataset: str
    measure: str
    wanted: pd.Interval  # the statement is true of a split whose gain lies in this range
    test: str  # the same in words


def gain(cells, name, measure):
    """Return DTization's gain over Others, from the published cells or from ours in each split."""
    by_line = cells.droplevel("table")
    others = by_line.loc[name, "Others", measure]
    dtization = by_line.loc[name, "DTization", measure]
    return np.round(1 - dtization / others if measure == "mae" else dtization - others, 8)


def nearly_as_published(words, name, measure):
    """Return the statement that a gain reaches the published one, less the tolerance."""
    least = gain(tables.PUBLISHED.astype(float), name, measure) - TOLERANCE
    wanted = pd.Interval(least, np.inf, closed="left")
    return Statement(words, name, measure, wanted, f"a gain of at least {least:.3f}")


# %% [markdown]
# We then test the statement in each of our splits. Given many results, `holds` calls a statement
# *consistent* if it is true in at least 80% of them, and says that it *differs* if it is true in at
# most 20%. The verdict is *inconclusive* in between, and also if it would change with another of
# the four scalers as "Others". The paper reports a single split, so a statement that is not typical
# may still be true of that one.


# %%
def true_in_splits(scores, statement, reading):
    """Return, for each split, whether the statement is true of it."""
    gains = gain(scores.cells(reading), statement.dataset, statement.measure).dropna()
    return [each in statement.wanted for each in gains]


def judge_statement(scores, statement):
    """Return the verdict on a statement, by the experiment as described."""
    choices = {}
    for scaler in ORDINARY:
        truths = true_in_splits(scores, statement, Reading(others=scaler))
        choices[f"{scaler} scaling as Others"] = holds(truths)
    verdict = holds(true_in_splits(scores, statement, as_described(scores)))
    published_gain = gain(tables.PUBLISHED.astype(float), statement.dataset, statement.measure)
    label = {"accuracy": "accuracy", "mcc": "MCC", "mae": "MAE"}[statement.measure]
    criterion = f"in a split of {TITLES[statement.dataset]}, {label} shows {statement.test}"
    if statement.measure == "mae":
        criterion += ", where a gain of 0.5 would mean that DTization halves the error"
    return verdict.unless_changed_by(choices).with_fields(
        criterion=criterion,
        published=f"{published_gain:+.3f}",
    )


# %% [markdown]
# First, the paper says that DTization raises the accuracy on Wine from 75% to 94%.

# %%
on_wine = nearly_as_published("raises the accuracy on Wine from 75% to 94%", "wine", "accuracy")
wine_verdict = judge_statement(scores, on_wine)
wine_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E", f"DTization {on_wine.words}", wine_verdict, "dtization-prose", "as described"
)

# %% [markdown]
# Second, it says that the MCC on Sepsis rises from 0.0631 to 0.0718. That gain is smaller than our
# allowance of 0.05, so we ask for any gain above zero.

# %%
on_sepsis = Statement(
    "raises the MCC on Sepsis from 0.0631 to 0.0718",
    "sepsis",
    "mcc",
    wanted=pd.Interval(0, np.inf, closed="neither"),
    test="a gain",
)
sepsis_verdict = judge_statement(scores, on_sepsis)
sepsis_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E",
    f"DTization {on_sepsis.words}",
    sepsis_verdict,
    "dtization-prose",
    "as described",
)

# %% [markdown]
# Third, it says that the MCC on Credit card rises from 0.28 to 0.83. This test needs
# `full_credit_card`.

# %%
on_cards = nearly_as_published(
    "raises the MCC on Credit card from 0.28 to 0.83", "credit-card", "mcc"
)
cards_verdict = judge_statement(scores, on_cards)
cards_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E", f"DTization {on_cards.words}", cards_verdict, "dtization-prose", "as described"
)

# %% [markdown]
# Fourth, it says that on Fetal health DTization scores the same as the others. We allow the MCC to
# change by 0.05 either way.

# %%
on_fetal = Statement(
    "scores the same as the others on Fetal health",
    "fetal-health",
    "mcc",
    wanted=pd.Interval(-TOLERANCE, TOLERANCE, closed="both"),
    test=f"a change of at most {TOLERANCE}",
)
fetal_verdict = judge_statement(scores, on_fetal)
fetal_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E", f"DTization {on_fetal.words}", fetal_verdict, "dtization-prose", "as described"
)

# %% [markdown]
# Fifth, it says that DTization worsens the MAE of linear regression on two data sets and improves
# it on three. We test the one figure that it gives, a fall of 63% on Productivity.

# %%
on_productivity = nearly_as_published(
    "worsens linear regression's MAE on two data sets, but improves it on three, by 63% on "
    "Productivity",
    "productivity",
    "mae",
)
productivity_verdict = judge_statement(scores, on_productivity)
productivity_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-E",
    f"DTization {on_productivity.words}",
    productivity_verdict,
    "dtization-prose",
    "as described",
)

# %% [markdown]
# The last table gathers these five counts, and adds those under our recipe. Its last line counts
# only the fall on Productivity, and by the recipe the model there is KNN.


# %%
def tallies(scores, reading):
    """Return, for each of the five statements, in how many splits it is true under a reading."""
    counts = {}
    for statement in [on_wine, on_sepsis, on_cards, on_fetal, on_productivity]:
        truths = true_in_splits(scores, statement, reading)
        count = f"true in {sum(truths)} of {len(truths)} splits"
        counts[statement.words] = count if truths else "not run"
    return counts


by_reading = {how: tallies(scores, reading) for how, reading in both_readings(scores).items()}
tally_table = PaperTable.from_frame(
    pd.DataFrame(by_reading).rename_axis("DTization …"),
    f"The splits in which each statement holds ({scores.settings})",
)
tally_table

# %% tags=["hide-input"]
page.table(tally_table, "dtization-prose")

# %% [markdown]
# Read the first line. As described, it counts the splits in which DTization beats an ordinary
# scaler on Wine by nearly the published amount. Under the inferred reading, it counts those in
# which DTization beats *no scaling at all* by that amount. With the default parameters and all data
# sets, the large published gains on Wine and Productivity appear only under the inferred reading.
#
# ## Conclusion

# %%
verdicts = [judge_table(scores, table, as_described(scores)).verdict for table in ["III", "IV"]]
if page.quick:
    objection = "a quick run has too few splits"
elif "differs" not in verdicts:
    objection = "the experiment as described is not ruled out on these data sets"
elif distance(scores.misses(inferred)) > SPREADS:
    objection = "the recipe does not fit these data sets"
else:
    objection = ""

cards = "" if "credit-card" in scores.splits else " (its largest gain, on Credit card, is not run)"
page.conclude(
    f"**DTization's results do not reproduce as described**{cards}. They do fit a recipe in which "
    "the ordinary scalers leave the data unscaled. That is our inference."
    + page.scope(scores.splits.index),
    holds=not objection,
    otherwise=objection,
    finding="7-dtization-tables",
)

# %% [markdown]
# The clues are arithmetic on the published digits, and anyone can check them. The recipe is an
# inference. It brings the published values within the range of our random splits, but it cannot
# give their very digits, and it does not explain the two equal lines for Fetal health.
#
# If the recipe is right, each departure would be an easy slip. The author's scaler changes its
# input in place, for instance. scikit-learn's scalers return a scaled copy instead, so if they were
# called in the same way, their result would be lost. That cause is only a guess.
#
# None of this shows that DTization is a poor scaler. It shows only that these tables seem not to
# compare it with the ordinary scalers, so we still have to make that comparison ourselves.
#
# **Next:** [13. Does DTization beat ordinary scaling?](13-dtization-comparison.ipynb)

# %% tags=["hide-input"]
page.finish()
