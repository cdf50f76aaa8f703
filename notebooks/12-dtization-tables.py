# %% [markdown]
# # 12. How were Tables III and IV made?
#
# The paper's evidence for [DTization](10-dtization.ipynb) is two tables. On each of
# [ten data sets](11-dtization-data.ipynb) they compare it with "Others", one row that stands for
# min-max, standard, log and robust scaling alike. The text says that Table III comes from a
# k-nearest-neighbours (KNN) classifier with $k = 3$, and Table IV from linear regression.
#
# **Does that experiment give those tables? If not, what does?** We go in three steps:
#
# 1. **The clues**: what follows from the published digits alone, with no data and no fitting.
# 2. **The recipe** that the clues suggest.
# 3. **The test** of that recipe, and of the experiment as described, on the data.
#
# We found no code for the paper's experiments, so the recipe stays an inference.

# %% tags=["parameters"]
datasets = "dtization"  # all of that paper's sets, or a list of names
splits = 100  # random splits of a small data set; larger ones get fewer
full_credit_card = False  # fetch the whole credit-card file (151 MB) and run its cells; slow
quick = False  # five splits, and by default only the smaller data sets
seed = 0  # for the splits

# %% tags=["hide-input"]
import math
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from irvis.errors import InputError
from irvis.plots import dtization as draw
from irvis.study import published
from irvis.study.criteria import SPREADS, TOLERANCE, WORTHWHILE, holds, near, rounding, rounds_to
from irvis.study.page import Page
from irvis.study.paper_table import NOT_RUN, PaperTable
from irvis.study.scaling import tables
from irvis.study.scaling.matrices import fitting_matrices
from irvis.study.scaling.models import Problem
from irvis.study.scaling.scalers import AS_CODED, ORDINARY
from irvis.study.scaling.tables import PUBLISHED, TITLES, Reading

page = Page(
    "12-dtization-tables",
    "dtization",
    datasets=datasets,
    splits=splits,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
)
usual = list(PUBLISHED.index.unique("dataset"))
asked = page.parameters.get("datasets", [])
if not page.parameters["full_credit_card"]:  # the sample cannot stand in for the paper's file
    usual.remove("credit-card")
    if "credit-card" in asked:
        raise InputError("datasets names credit-card, which here needs full_credit_card")

# %% [markdown]
# ## The clues
#
# Here are the two published tables. MCC is Matthews' correlation coefficient, which is 1 for
# perfect predictions and 0 for guessing. MAE and MSE are the mean absolute and the mean squared
# error. We keep the numbers as text, so that we know how each was rounded.

# %%
cells = published.read("dtization")
table_3, table_4 = (
    part.pivot_table("value", ["dataset", "approach"], "metric", "first", sort=False)
    for _, part in cells.groupby("table")
)
page.table(table_3.rename(TITLES), caption="Table III, as published")
page.table(table_4.rename(TITLES), caption="Table IV, as published")

ROWS = ["Others", "DTization"]
facts = published.numbers("dtization-data").pivot_table("value", "dataset", "quantity")
samples = facts["samples"].astype(int)  # from Tables I and II

# %% [markdown]
# ### Clue 1: a fifth of the rows were test rows
#
# The paper does not say how it split its data. But an accuracy is a fraction, the correct cases
# over the test cases, and only some denominators give four published digits. We try nine usual
# shares on the three smaller data sets, rounding up as scikit-learn does.


# %%
def share_fits(share, name):
    cases = math.ceil(share * samples[name])
    possible = np.arange(cases + 1) / cases
    return all(rounds_to(possible, digits).any() for digits in table_3.loc[name, "accuracy"])


shares = [0.1, 0.15, 0.2, 0.25, 0.3, 0.33, 0.35, 0.4, 0.5]
share_fit = pd.DataFrame(
    {
        f"{share:.0%}": {
            name: share_fits(share, name) for name in ("wine", "yeast", "fetal-health")
        }
        for share in shares
    }
)
shown = share_fit.map(lambda fits: "fits" if fits else "").rename(TITLES)
page.table(shown, caption="Which share of test rows can give both published accuracies?")
assert list(share_fit.columns[share_fit.all()]) == ["20%"]
test_cases = samples.map(tables.rows_held_out)

# %% [markdown]
# ### Clue 2: the metrics were given the predictions first
#
# All five scores of a row come from one *confusion matrix*, which counts the test cases by their
# true and their predicted class. Five scores of four digits say a good deal about a small matrix.
# So we search for every matrix that gives a row, with precision, recall and F1 averaged over the
# classes. (Yeast has ten classes, which is too many.)
#
# A scikit-learn metric takes two arguments, and expects the truth first. We put the first argument
# in the matrix's rows. Its row totals then count the classes in the first argument, and its column
# totals those in the second. The scores do not say which class is which, so we sort the counts.


# %%
def counts_of(matrix):
    """The cases of each class that are correct, in the first argument, and in the second."""
    counts = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    return tuple(tuple(sorted(each, reverse=True)) for each in counts)


totals = {}
for name, row in product(["wine", "fetal-health", "sepsis", "credit-card"], ROWS):
    classes = int(facts["classes"][name])
    matrices = fitting_matrices(table_3.loc[name, row], test_cases[name], classes)
    assert len({counts_of(matrix) for matrix in matrices}) == 1  # all that fit agree
    totals[name, row] = len(matrices), *counts_of(matrices[0])

columns = ["matrices that fit", "correct", "first argument", "second argument"]
totals = pd.DataFrame(totals, columns).T.rename_axis(["dataset", "row"])
shown = totals.map(lambda cell: " / ".join(map(str, np.ravel(cell))))
caption = "The test cases of each class, in the matrices that give Table III"
page.table(shown.rename(TITLES), "dtization-matrices", caption=caption)

# %% [markdown]
# Read the two lines for Sepsis. In the second argument, both have 1,603 cases of the rare class.
# In the first argument, one has 547 and the other 511. Two rows that share a test set share its
# true classes, and differ only in their predictions. So the truth went in second. Wine and Credit
# card say the same. It follows that the columns headed precision and recall have changed places;
# accuracy, F1 and MCC are the same either way.

# %%
for name in "wine", "sepsis", "credit-card":
    assert totals.loc[name, "second argument"].nunique() == 1
    assert totals.loc[name, "first argument"].nunique() == 2
assert list(totals.loc["sepsis", "first argument"]) == [(21494, 547), (21530, 511)]
assert totals.loc[("sepsis", "Others"), "second argument"] == (20438, 1603)
assert totals.loc[("fetal-health", "Others")].tolist()[:2] == [5, (315, 34, 33)]
assert totals.loc[("fetal-health", "Others"), "second argument"] == (331, 57, 38)

# %% [markdown]
# ### Clue 3: R² has lost its sign, and its arguments are swapped too
#
# By the paper's equation 11, $R^2 = 1 - \mathrm{MSE}/\text{variance of the truth}$. It can never
# exceed 1, yet five published values do. It *can* fall below −1, so they may have lost a minus.
#
# Signs are not all. Turn the equation round: $\mathrm{MSE}/(1 - R^2)$ is the variance of the truth,
# on which two rows that share a test set must agree. We try both signs in both rows, and allow for
# the rounding of the published digits.


# %%
def rounding_limits(digits):
    """The lowest and the highest number that would be published with these digits."""
    return float(digits) - rounding(digits), float(digits) + rounding(digits)


def possible_variances(row):
    """For each sign that R² may have, the range of variances that a row allows."""
    corners = list(product(rounding_limits(row["mse"]), rounding_limits(row["r2"])))
    ranges = []
    for sign in 1, -1:
        variances = [mse / (1 - sign * r2) for mse, r2 in corners]
        if min(variances) > 0:  # as a variance must be
            ranges.append(pd.Interval(min(variances), max(variances)))
    return ranges


variances = table_4.apply(possible_variances, axis=1).unstack()[ROWS]
shown = variances.map(lambda ranges: " or ".join(f"{each.mid:.3g}" for each in ranges))
page.table(shown.rename(TITLES), caption="The variance of the truth that each row implies")

assert (table_4["r2"].astype(float) > 1).sum() == 5
for _, (of_others, of_dtization) in variances.iterrows():
    assert not any(one.overlaps(other) for one, other in product(of_others, of_dtization))

# %% [markdown]
# On none of the five data sets can the two rows agree. Either they had different test sets, which
# Table III's rows did not, or this is the variance of the *predictions*. That is what the metric
# computes when it is given them first, as in clue 2.
#
# ### Clue 4: Table IV comes from three neighbours
#
# Shifting and stretching cannot change what linear regression predicts. Multiply a feature by a
# constant, and least squares divides its coefficient by that constant; shift it, and the intercept
# takes up the shift. DTization, as the paper's prose and its code have it, does only those two
# things. So do the ordinary scalers, but for the logarithm, and the paper says that none of them
# changed anything. So the two rows of Table IV should be equal, and they never are.
#
# The digits point to another model. NBA's target is a whole number, and Possum's moves in halves.
# If a prediction is the mean of $k$ such values, as in KNN, then every error is a multiple of
# $\mathrm{step}/k$, and MAE and MSE can only fall on a grid. A linear model's errors would land on
# that grid only by chance.


# %%
def on_grid(k):
    for name, step in {"nba": 1, "possum": 0.5}.items():
        for metric, power in {"mae": 1, "mse": 2}.items():
            unit = (step / k) ** power / test_cases[name]
            for digits in table_4.loc[name, metric]:
                yield rounds_to(round(float(digits) / unit) * unit, digits)


on_grids = pd.DataFrame({f"k = {k}": [*on_grid(k)] for k in range(1, 8)})
shown = on_grids.sum().to_frame(f"of {len(on_grids)}").T
page.table(shown, caption="Published errors that lie on the grid")
assert on_grids.all().idxmax() == "k = 3"

# %% [markdown]
# The smallest $k$ that fits them all is 3, the $k$ of Table III. (Its multiples must fit too.) The
# MAE values carry this argument, since the grids for MSE are almost as fine as the digits. And
# Possum is weak evidence, because we [chose its target](11-dtization-data.ipynb) partly for its
# steps.
#
# ### Clue 5: the ordinary scalers changed nothing
#
# The paper says so itself, and calls it noteworthy: none of the four improved any result, which is
# why one row can stand for them all. But KNN is sensitive to scale, and four different scalers
# would hardly give the same digits on every data set. They would if they never reached the model.
#
# ### A puzzle that stays
#
# The two rows for Fetal health are the same in all five scores. Nothing below explains that.

# %%
assert table_3.loc["fetal-health"].nunique().eq(1).all()

# %% [markdown]
# ## The recipe
#
# The clues suggest one random split with a fifth of the rows for testing, shared by both rows of a
# data set, and four departures from the text. We add a fifth from the author's published scaler.
#
# 1. The metrics were given the **predictions first** and the truth second (clues 2 and 3).
# 2. $R^2$ is published **without its sign** (clue 3).
# 3. Table IV comes from a **KNN regressor** with $k = 3$, not from linear regression (clue 4).
# 4. "Others" is **unscaled** data (clue 5).
# 5. DTization follows **its author's code**, which gives unused features the top weight. Its
#    quartiles come from a global variable, which we take for the whole data set.
#
# We chose this recipe after seeing the tables. It is one recipe for all the data sets, though, with
# nothing tuned for any of them but the choice of Possum's target.

# %%
inferred = Reading(swapped=True, unsigned=True, regressor="knn", others="none", dtization=AS_CODED)

# %% [markdown]
# ## The test
#
# Only now do we load the data. **Credit card, which holds the largest published gain in MCC, is
# run only with `full_credit_card`.**

# %%
sets = page.datasets(usual)
if page.quick and not asked:
    sets = {name: data for name, data in sets.items() if len(data.y) < 1000}
    page.say("This quick run leaves out sets of 1,000 rows or more, and its spreads are rough.")

# %% [markdown]
# ### Why no recipe can give the digits
#
# To get the digits we would need the paper's very split. Clue 2 tells us how many test cases of
# each class it had, so we can look for it without running any model. We try scikit-learn's
# `train_test_split` without shuffling, stratified by class, and with each of the first seeds. A way
# of splitting stays in only as long as it gives those counts.


# %%
def gives_the_counts(name, stratified=False, **options):
    y = sets[name].y.to_numpy()
    stratify = y if stratified else None
    _, test = train_test_split(y, test_size=0.2, stratify=stratify, **options)
    _, counts = np.unique(test, return_counts=True)
    return tuple(sorted(counts, reverse=True)) == totals.loc[(name, "Others"), "second argument"]


SEEDS = 100 if page.quick else 3000
ways = {"not shuffled": {"shuffle": False}, "stratified": {"stratified": True, "random_state": 0}}
ways |= {f"seed {each}": {"random_state": each} for each in range(SEEDS)}
still_in = {"at first": len(ways)}
for name in "wine", "fetal-health", "sepsis":
    if name in sets:
        ways = {way: options for way, options in ways.items() if gives_the_counts(name, **options)}
        still_in[f"after {TITLES[name]}"] = len(ways)
shown = pd.DataFrame(still_in, ["ways of splitting that are still in"])
page.table(shown, "dtization-splits", caption="The search for the paper's split")
if "wine" in sets:
    assert not ways.keys() & {"not shuffled", "stratified", "seed 0", "seed 1", "seed 42"}

# %% [markdown]
# Wine alone rules out the usual seeds 0, 1 and 42. In the committed run, which is the full run that
# comes with this project, no single seed fits all three data sets. If our files' rows are in the
# author's order, we infer that **the split was almost certainly unseeded**, which is scikit-learn's
# default. In any case we cannot recover it.
#
# So we test something weaker. We draw many random splits, and ask where each published number falls
# among ours. The unit is the standard deviation (sd) of our splits, and a right recipe should be
# about 1 sd away. No seed is chosen for its fit.
#
# Two details are ours. The logarithm is $\mathrm{sign}(x)\log(1 + |x|)$, since most data sets hold
# zeros. And of equally near neighbours we take the earliest in the shuffled training rows, which
# matters for Sepsis, where most rows have many copies.

# %%
problems = {name: Problem.of(d.X, d.y, d.entry.task) for name, d in sets.items()}
runs = tables.run(problems, page.parameters["splits"], page.parameters["seed"])
page.runs(runs)
scores = runs.pivot(index=tables.SCORE_KEY, columns="split", values="value")
printed = PUBLISHED.astype(float)


def ours(reading):  # a row for each published cell, and a column for each split
    return tables.our_cells(scores, reading)


def miss(reading):  # for each cell: (our mean − the published value) / the sd of our splits
    return tables.standardised_misses(ours(reading)).mean(axis=1)


def distance(misses):  # about 1 if the published split were one of ours
    return (misses**2).mean() ** 0.5


# %% [markdown]
# ### The recipe against the text
#
# A *reading* is one account of how the tables were made. We set the **inferred** recipe beside the
# experiment **as described**. To give the text its best chance, "Others" is there whichever of the
# four ordinary scalers comes nearest on each data set.

# %%
squares = pd.DataFrame({name: miss(Reading(others=name)) ** 2 for name in ORDINARY})
nearest = squares.groupby("dataset").sum().round(4).idxmin(axis=1)
described = Reading(others=nearest.to_dict())
readings = {"as described": described, "inferred": inferred}

drawn = runs.groupby("dataset", sort=False)["split"].nunique().to_frame("splits")
drawn["nearest ordinary scaler"] = nearest
page.table(drawn.rename(TITLES), caption="The data sets that ran")
places = pd.DataFrame({how: -miss(reading) for how, reading in readings.items()}).dropna()
lines = [f"{TITLES[name]}, {approach}" for _, name, approach, _ in places.index]
alt = "As described, many published cells lie far from our splits; as inferred, they gather."
page.figure(draw.placed_cells(places.set_axis(lines), SPREADS), "dtization-tables", alt)

# %% [markdown]
# Each dot is a published number, and the grey band is where most of our own splits fall. Beyond the
# band the scale is logarithmic. Here are the numbers: under each published row stand our means by
# the two readings. Where the two rows of a regression differ as described, "Others" is the
# logarithm.

# %% tags=["hide-input"]
TABLES = {
    "III": ("dtization-table3", "Classification by KNN", "classification"),
    "IV": ("dtization-table4", "Regression errors", "regression"),
}
SETS = {table: PUBLISHED[table].index.unique("dataset") for table in TABLES}
for table, (name, caption, _) in TABLES.items():
    shown = {"published": PUBLISHED[table]}
    for how, suffix in {"as described": "described", "inferred": "recipe"}.items():
        cells = ours(readings[how]).loc[table]
        mean, spread = cells.mean(axis=1), cells.std(axis=1)
        tidy = pd.DataFrame({"published": printed[table], "ours": mean, "spread": spread})
        tidy = tidy.reset_index(names=["dataset", "row", "column"])
        page.save(tidy, f"{name}-{suffix}")
        page.cells(f"Table {table}", tidy, reading=how)
        shown[how] = mean.map(lambda x: f"{x:.4f}" if x < 100 else f"{x:.0f}", na_action="ignore")
    shown = pd.DataFrame(shown, dtype=str).fillna(NOT_RUN).stack()
    order = shown.index.droplevel("metric").unique(), shown.index.unique("metric")
    shown = shown.unstack("metric").loc[order]
    page.form(PaperTable(shown.rename(TITLES), f"Table {table}. {caption}"), name)

# %% [markdown]
# We judge each table as a whole, by its *distance*: the root mean square of its cells' misses. Two
# wrong answers stand beside it as controls. In one, DTization does nothing to the data, and in the
# other, the two rows change places.


# %%
def controls(reading):
    exchanged = replace(reading, others=reading.dtization, dtization=reading.others)
    return {"DTization does nothing": replace(reading, dtization="none"), "rows swapped": exchanged}


def fit(table, reading, without=()):
    def kept(cells):
        return cells.loc[table].drop([*without], level="dataset").dropna(how="all")

    misses = kept(tables.standardised_misses(ours(reading)))
    wrong = [kept(miss(each)) for each in controls(reading).values()]
    control = "the nearer of DTization doing nothing and the rows swapped"
    target, splits = np.zeros(len(misses)), tables.complete_splits(misses)
    return near(target, splits, wrong, control, "sd of our splits", tolerance=SPREADS)


fits = {}
for table, (how, reading) in product(TABLES, readings.items()):
    found = fit(table, reading)
    distances = [distance(miss(each)[table]) for each in (reading, *controls(reading).values())]
    cells_run = miss(reading)[table].count()
    fits[f"Table {table}", how] = [cells_run, *distances, found.verdict, found.tells_apart]

columns = ["cells run", "distance", *controls(inferred), "verdict", "controls rejected"]
fits = pd.DataFrame(fits, columns).T.rename_axis(["table", "reading"]).infer_objects()
caption = "Distance from the published tables, in sd of our splits, and that of the two controls"
page.table(fits, "dtization-distances", caption=caption, digits=1)

# %% tags=["hide-input"]
for table, (name, _, task) in TABLES.items():
    without_possum = {"Possum left out": fit(table, described, without=["possum"])}
    found = fit(table, described).unless_changed_by(without_possum)
    absent = [TITLES[key] for key in SETS[table] if key not in sets]
    not_run = f"; not run: {', '.join(absent)}" if absent else ""
    page.judge(
        f"Table {table}",
        f"DTization and the ordinary scalers give the published {task} scores",
        found.checked_on(sets, SETS[table]),
        name,
        "as described",
        published=f"{len(printed[table])} values{not_run}",
    )

# %% [markdown]
# In the committed run the recipe fits both tables, and the text neither. But Table III would also
# fit if DTization did nothing, so Table IV carries the evidence for the recipe. And the cells of a
# row move together, so they are not so many separate confirmations.
#
# The cells of $R^2$, some of them impossible, weigh heavily against the text. It is still far off
# without them.

# %%
rest = distance(places.drop("r2", level="metric", errors="ignore"))
caption = "Distance from both tables"
page.table(rest.to_frame("without R²").T, "dtization-without-r2", caption=caption, digits=1)

# %% [markdown]
# ### Is every departure needed?
#
# Try enough recipes and one may fit by luck. So we undo the five departures one at a time. Each
# result is a rival explanation: that "Others" really was scaled, say, and only the rest is right.
# The author may also have done something that we have not thought of.

# %%
undone = {
    "the truth goes first": replace(inferred, swapped=False),
    "R² keeps its sign": replace(inferred, unsigned=False),
    "Table IV is linear regression": replace(inferred, regressor="linear"),
    "Others is standard scaling": replace(inferred, others="standard"),
    "DTization is ours, not as coded": replace(inferred, dtization="DTization"),
}
kinds = {"reading": readings, "one departure undone": undone, "control": controls(inferred)}
accounts = pd.DataFrame(
    [(name, kind, distance(miss(r))) for kind in kinds for name, r in kinds[kind].items()],
    columns=["account", "kind", "distance"],
).set_index("account")
caption = "Distance from both tables, in sd of our splits"
page.table(accounts, "dtization-recipe-ingredients", caption=caption, digits=1)
within = [name for name in undone if not accounts["distance"][name] > SPREADS]
page.say(f"Rivals that these distances do not rule out: *{'; '.join(within) or 'none'}*.")

# %% [markdown]
# ## What the paper says about its tables
#
# Only the experiment as described decides these verdicts; our recipe decides none. First comes the
# remark of clue 5, that the ordinary scalers changed nothing.


# %%
def by_split(model, metric):
    part = runs.query("model == @model and metric == @metric and not swapped")
    wide = part.pivot(index=["dataset", "split"], columns="scaler", values="value")
    return wide.reindex(columns=["none", *ORDINARY, "DTization"]).astype(float)


mcc = by_split("knn", "mcc").groupby("dataset").mean().rename(TITLES).rename_axis("data set")
page.table(mcc, "dtization-ordinary-scalers", caption="Mean MCC of KNN under each scaler")


@page.claim("Section IV-E", "dtization-ordinary-scalers", run=not mcc.empty)
def none_helps():
    """None of the ordinary scalers improved the classification of the chosen data sets."""
    gain = mcc[ORDINARY].max(axis=1) - mcc["none"]
    found = holds(gain.max() < WORTHWHILE).with_fields(
        criterion=f"on no data set does one raise the mean MCC by {WORTHWHILE}",
        ours=f"the best raises it by {gain.max():.2f} on {gain.idxmax()}",
    )
    return found.checked_on(sets, SETS["III"])


# %%
errors = by_split("linear", "mae")
change = (errors.drop(columns="none").div(errors["none"], axis=0) - 1).abs().max()
assert not (change.drop("log") > 1e-8).any()  # as clue 4 says
caption = f"What scaling does to linear regression's MAE, over {len(errors)} splits"
page.table(100 * change.to_frame("largest change (%)").T, "dtization-linear", caption=caption)


def unchanged_by(scalers):
    largest = change[scalers].max()
    return holds(largest < 1e-8).with_fields(ours=f"MAE changes by up to {largest:.0%}")


@page.claim("Section IV-E", "dtization-linear", run=not errors.empty)
def linear_unchanged():
    """The ordinary scalers made no change to the results of linear regression.

    Under min-max, standard and robust scaling, MAE is the same in every split.
    """
    with_log = {"our form of the logarithm counted too": unchanged_by(ORDINARY)}
    found = unchanged_by(["min-max", "standard", "robust"]).unless_changed_by(with_log)
    return found.checked_on(sets, SETS["IV"])


# %% [markdown]
# The text also draws five statements from the tables. We test each on the two rows of one split,
# and count the splits in which it holds. A gain of a stated size may fall 0.05 short of it. The
# paper reports one split, so a statement that is not typical may still be true of that split.


# %%
def gained(cells, name, metric):
    """DTization's gain over Others; for MAE, the share by which it falls."""
    old, new = (cells.droplevel("table").loc[name, row, metric] for row in ROWS)
    return np.round(1 - new / old if metric == "mae" else new - old, 8)


def nearly_as_published(name, metric):
    least = gained(printed, name, metric) - TOLERANCE
    return name, metric, f"a gain of at least {least:.3f}", lambda gain: gain >= least


any_gain = "a gain", lambda gain: gain > 0
no_change = f"a change of at most {TOLERANCE}", lambda gain: abs(gain) <= TOLERANCE
statements = {  # the data set, the metric, and the test in words and in code
    "raises the accuracy on Wine from 75% to 94%": nearly_as_published("wine", "accuracy"),
    "raises the MCC on Sepsis from 0.0631 to 0.0718": ("sepsis", "mcc", *any_gain),
    "raises the MCC on Credit card from 0.28 to 0.83": nearly_as_published("credit-card", "mcc"),
    "scores the same as the others on Fetal health": ("fetal-health", "mcc", *no_change),
    "worsens linear regression's MAE on two data sets, but improves it on three, by 63% on "
    "Productivity": nearly_as_published("productivity", "mae"),
}


def in_splits(reading, name, metric, test):
    return holds(test(gained(ours(reading), name, metric).dropna()))


# %% tags=["hide-input"]
labels = {"accuracy": "accuracy", "mcc": "MCC", "mae": "relative MAE"}
tallies = {}
for words, (name, metric, rule, test) in statements.items():
    by_reading = {how: in_splits(reading, name, metric, test) for how, reading in readings.items()}
    choices = {
        f"{scaler} scaling as Others": in_splits(Reading(scaler), name, metric, test)
        for scaler in ORDINARY
    }
    page.judge(
        "Section IV-E",
        f"DTization {words}",
        by_reading["as described"].unless_changed_by(choices),
        "dtization-prose",
        "as described",
        criterion=f"in a split of {TITLES[name]}, {labels[metric]} shows {rule}",
        published=f"{gained(printed, name, metric):+.3f}",
    )
    tallies[words] = {how: found.ours or NOT_RUN for how, found in by_reading.items()}
tallies = pd.DataFrame(tallies).T.rename_axis("DTization …")
page.table(tallies, "dtization-prose", caption="The splits in which each statement holds")

# %% [markdown]
# Under the inferred reading, a gain is a gain over no scaling at all.
#
# ## Conclusion

# %%
scope = "" if "credit-card" in sets else " (its largest gain, on credit cards, is not run)"
text_fails = (fits["verdict"][:, "as described"] == "differs").any()
page.conclude(
    f"**DTization's results do not reproduce as described**{scope}. They do fit a recipe in "
    f"which the ordinary scalers leave the data unscaled. That is our inference.{page.scope(sets)}",
    not page.quick and text_fails and distance(miss(inferred)) <= SPREADS,
    finding="7-dtization-tables",
)

# %% [markdown]
# The clues are arithmetic, and anyone can check them. The recipe is an inference: it matches
# spreads, not digits, and it does not explain the two equal rows for Fetal health.
#
# If the recipe is right, each departure would be an easy slip. The author's scaler changes its
# input in place, for instance, and scikit-learn's scalers, called the same way, would return a
# result that is then lost. That cause is only a guess.
#
# None of this shows that DTization is a poor scaler, only that these tables seem not to test it
# against the ordinary scalers. [The next notebook](13-dtization-comparison.ipynb) does.

# %% tags=["hide-input"]
page.finish()
