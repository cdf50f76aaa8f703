# %% [markdown]
# # 12. How were Tables III and IV made?
#
# The paper's evidence for [DTization](10-dtization.ipynb) is two tables. On each of
# [ten data sets](11-dtization-data.ipynb) they compare it with "Others", one row that stands for
# min-max, standard, log and robust scaling alike.
#
# Does the experiment that the paper describes give those tables? If not, what does? We read the
# printed numbers for clues, infer a recipe, and then test both the recipe and our way of finding
# it. The author's repository holds no experiment code, so the recipe stays an inference.

# %% tags=["parameters"]
splits = 100  # random splits of a small data set; larger ones get fewer
full_credit_card = False  # fetch the whole credit-card file (151 MB) and run its cells; slow
quick = False  # a few splits, and only the smaller data sets
seed = 0  # for the splits

# %% tags=["hide-input"]
from itertools import product

import numpy as np
import pandas as pd

from irvis.plots import dtization as plots
from irvis.study import criteria, published
from irvis.study.criteria import SPREADS, TOLERANCE, WORTHWHILE, rounds_to
from irvis.study.forms import NOT_RUN, Form
from irvis.study.page import Page
from irvis.study.scaling import models, tables
from irvis.study.scaling.data import FRAUDS, TITLES, whole_credit_card
from irvis.study.scaling.metrics import LABELS, binary_confusions
from irvis.study.scaling.models import AUTHOR, ORDINARY
from irvis.study.scaling.tables import Reading

page = Page(
    "12-dtization-tables",
    "dtization",
    splits=splits,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
)
splits, seed = page.parameters["splits"], page.parameters["seed"]
printed = published.read("dtization")
value = printed.set_index(tables.CELL)["value"].sort_index()

whole = whole_credit_card(page.parameters["full_credit_card"], page.say)
sets = page.datasets() | {"credit-card": whole}
problems = models.problems({name: sets.get(name) for name in printed["dataset"]})
if page.quick:
    splits = min(splits, 5)
    problems = {name: p for name, p in problems.items() if len(p.y) < 1000}
    page.say("This quick run leaves out sets of 1,000 rows or more, and its spreads are rough.")

# %% [markdown]
# ## The experiment
#
# The paper gives neither its split nor a seed, so we cannot expect its digits. We draw many random
# 80/20 splits and ask where each printed number falls among them. No seed is chosen for its fit.
#
# Three more things are left open. Precision, recall and F1 are averaged over the classes. The
# logarithm is $\mathrm{sign}(x)\log(1 + |x|)$, since most sets hold zeros. And of equally near
# neighbours the earliest in the shuffled training rows is taken, which matters for Sepsis, where
# most rows have many copies.

# %%
runs = tables.run(problems, splits, seed)

# %% tags=["hide-input"]
drawn = runs.count(axis=1).groupby("dataset").max()[list(problems)]
page.table(drawn.rename(TITLES).rename_axis(None).to_frame("splits").T, caption="Splits drawn")

# %% [markdown]
# A *reading* is one account of how the tables were made. The first is **as described**: KNN with
# $k = 3$ for Table III, linear regression for Table IV, and an ordinary scaler for "Others". To
# give the print its best chance, each set takes whichever of the four comes nearest to it.
#
# The second is **inferred**, and departs from the text in five ways. We argue for them below.
#
# 1. "Others" is **unscaled** data. The paper itself reports that the ordinary scalers changed
#    nothing; we infer that they never took effect.
# 2. Table IV comes from a **KNN regressor** with $k = 3$, not from linear regression.
# 3. The metrics were given the **predictions first** and the truth second.
# 4. $R^2$ is printed **without its sign**.
# 5. DTization follows **its author's code**, which gives unused features the top weight. Its
#    quartiles come from a global variable, which we take for the whole data set.
#
# We chose this recipe after seeing the tables. It is one recipe for all the sets, though, with
# nothing tuned for any of them but the choice of [Possum's target](11-dtization-data.ipynb).


# %%
def ours(reading):  # a row for each printed cell, and a column for each split
    return tables.cells(printed, runs, reading)


def miss(reading):  # for each cell: (our mean - the print) / the sd of our splits
    return tables.misses(printed, ours(reading)).mean(axis=1)


def distance(reading):  # about 1 if the print were one of our own splits
    return criteria.distance(miss(reading), 0)


squares = pd.DataFrame({name: miss(Reading(others=name)) ** 2 for name in ORDINARY})
nearest = squares.groupby("dataset").sum().round(4).idxmin(axis=1).to_dict()

described = Reading(others=nearest)
inferred = Reading(others="none", dtization=AUTHOR, regressor="knn", swapped=True, unsigned=True)
readings = {"as described": described, "inferred": inferred}

# %% tags=["hide-input"]
places = pd.DataFrame({name: -miss(reading) for name, reading in readings.items()})
page.figure(
    plots.placed_cells(
        places.set_axis([f"{TITLES[d]}, {row}" for d, row, _ in places.index]), SPREADS
    ),
    "dtization-tables",
    alt="As described, many printed cells lie far from our splits; as inferred, they gather.",
)
far = {name: distance(reading) for name, reading in readings.items()}
page.say(
    "Each dot is a printed number, and the grey band is where most of our own splits fall. Beyond "
    "the band the scale is logarithmic. As described, the print lies "
    f"{far['as described']:.1f} standard deviations from us (root mean square). By the inferred "
    f"recipe it lies {far['inferred']:.1f} away, where one of our own splits would score about 1."
    + " **Credit card is missing**, and it holds the largest printed gain in MCC."
    * ("credit-card" not in problems)
)
rest = {name: criteria.distance(z.drop("r2", level="metric"), 0) for name, z in places.items()}
page.say(
    "The cells of $R^2$, some of them impossible, weigh heavily. Without them the two distances "
    f"are {rest['as described']:.1f} and {rest['inferred']:.1f}."
)

# %% [markdown]
# ## The tables themselves
#
# Under each printed pair stand our means by the two readings, with the better of a pair in bold.
# In Table III, compare the printed "Others" row for Wine with the two below it.


# %% tags=["hide-input"]
def short(number, table):
    if table == "III" or abs(number) < 10:
        return f"{number:.{4 if table == 'III' else 3}f}".replace("-", "−")
    size, word = next((s, w) for s, w in [(1e9, " bn"), (1e6, " m"), (1, "")] if number >= s)
    return f"{number / size:,.{int(number / size < 1000)}f}{word}"


def controls(reading):
    exchanged = reading._replace(others=reading.dtization, dtization=reading.others)
    return {"DTization does nothing": reading._replace(dtization="none"), "rows swapped": exchanged}


wholes = []


def report(table, number, caption):
    part = printed[printed["table"] == table]
    sources = {"printed": part.set_index(tables.CELL)["value"].astype(float)}
    name, item = f"dtization-table{number}", f"Table {table}"
    for (how, reading), kind in zip(readings.items(), ["described", "recipe"], strict=True):
        cells = tables.cells(part, runs, reading)
        sources[how] = cells.mean(axis=1).dropna()
        tidy = {"published": sources["printed"], "ours": cells.mean(axis=1)}
        tidy = pd.DataFrame(tidy | {"spread": cells.std(axis=1)})
        tidy = tidy.rename_axis(["dataset", "row", "column"]).reset_index()
        page.save(tidy, f"{name}-{kind}")
        page.cells(item, tidy, reading=how)

    metrics, lines, bold = part["metric"].unique(), {}, []
    sources = {how: cells.unstack().reindex(columns=metrics) for how, cells in sources.items()}
    for key, (how, cells) in product(part["dataset"].unique(), sources.items()):
        if key not in cells.index:
            lines[key, how] = ["", how, "both", *[NOT_RUN] * len(metrics)]
            bold.append([False] * len(metrics))
            continue
        pair = cells.loc[key].loc[["Others", "DTization"]]
        text = pair.map(short, table=table)
        merit = pair * np.where(pair.columns.isin(["mae", "mse"]), -1, 1)
        wins = (merit == merit.max()) & (text.nunique() > 1)
        bold += list((wins & ((pair.columns != "r2") | (how == "as described"))).to_numpy())
        for row in pair.index:
            rival = f" ({nearest[key]})" if (how, row) == ("as described", "Others") else ""
            title = TITLES[key] * ((how, row) == ("printed", "Others"))
            lines[key, how, row] = [title, how * (row == "Others"), row + rival, *text.loc[row]]
    columns = ["data set", "source", "approach", *map(LABELS.get, metrics)]
    shown = pd.DataFrame(list(lines.values()), columns=columns).set_index(columns[:3])
    page.form(Form(shown, f"{item}. {caption}", np.array(bold)), name)

    found = {}
    for how, reading in readings.items():
        ran, *wrong = (
            tables.misses(part, tables.cells(part, runs, each))
            for each in [reading, *controls(reading).values()]
        )
        repeats = tables.whole_tables(ran)
        repeats += ran.mean(axis=1).to_numpy() - repeats.mean(axis=0)  # splits taken again
        apart = [criteria.distance(each.mean(axis=1), 0) for each in [ran, *wrong]]
        means = [each.mean(axis=1) for each in wrong]
        control = "the nearer of DTization doing nothing and the rows swapped"
        found[how] = criteria.near(np.zeros(len(ran)), repeats, means, control, "sd of our splits")
        wholes.append((item, how, len(ran), *apart, found[how].verdict))
    own, other = found.values()
    absent = ", ".join(TITLES[key] for key in part["dataset"].unique() if key not in problems)
    page.judge(
        item,
        f"DTization and the ordinary scalers give the printed {caption.split()[0].lower()} scores",
        own,
        name,
        "as described",
        published=f"{len(part)} values" + (f"; not run: {absent}" if absent else ""),
        ours=f"{own.ours} (by our inferred recipe, {other.ours})" if own.ours else "",
    )


report("III", 3, "Classification by KNN")

# %% [markdown]
# In Table IV, "m" is million and "bn" billion. An $R^2$ that may have lost its sign has no winner.

# %% tags=["hide-input"]
report("IV", 4, "Regression errors")

# %% [markdown]
# We judge each table as a whole, by its distance. A small distance means little unless wrong
# answers lie further off, so two controls stand beside it: DTization does nothing to the data, and
# the two rows change places.

# %% tags=["hide-input"]
columns = ["table", "reading", "cells run", "distance", *controls(inferred), "verdict"]
judged = pd.DataFrame(wholes, columns=columns).set_index(["table", "reading"])
page.table(
    judged,
    "dtization-distances",
    caption="Distance from the print, in sd of our splits, and that of the two controls",
    digits=1,
)
weak = judged.xs("inferred", level="reading")["DTization does nothing"].loc[lambda d: d <= SPREADS]
if len(weak):
    page.say(
        f"The tolerance is about {SPREADS} sd. In {' and '.join(weak.index)}, doing nothing is "
        "within it too, which makes that weaker evidence for the recipe."
    )
counts = [(miss(r).abs() <= SPREADS).sum() for r in [inferred, *controls(inferred).values()]]
page.say(
    f"Why not count the cells that fit? The recipe puts {counts[0]} of {len(places)} within "
    f"{SPREADS} sd. But doing nothing puts {counts[1]} there, and swapped rows {counts[2]}, since "
    "on many sets the two rows hardly differ. We do not use the count as evidence."
)

# %% [markdown]
# ## Why the text cannot be the whole story
#
# The paper says that the four ordinary scalers changed nothing. For KNN they change a good deal.


# %% tags=["hide-input"]
def by_split(model, metric):
    return runs.loc[model].xs((False, metric), level=[1, 3]).stack().dropna().unstack("scaler")


mcc = by_split("knn", "mcc")[["none", *ORDINARY, "DTization"]]
by_set = mcc.groupby("dataset").mean()
page.table(
    by_set.rename(TITLES).rename_axis(index="data set", columns=None),
    "dtization-ordinary-scalers",
    caption="Mean MCC under each scaler",
)
page.judge(
    "Section IV-E",
    "The four ordinary scalers give one and the same classification result (Section IV-E)",
    mcc[ORDINARY].nunique(axis=1) == 1,
    "dtization-ordinary-scalers",
    criterion="their MCC is the same in a split",
)
gain = by_set[ORDINARY].max(axis=1) - by_set["none"]
page.judge(
    "Section IV-E",
    "No ordinary scaler improves classification on any data set (Section IV-E)",
    gain.max() < WORTHWHILE,
    "dtization-ordinary-scalers",
    criterion=f"on no set does one raise the mean MCC by {WORTHWHILE}",
    ours=f"the best raises it by {gain.max():.2f} on {TITLES[gain.idxmax()]}",
)

# %% [markdown]
# With linear regression the trouble is the reverse: it cannot show a difference. Multiply a
# feature by a constant and least squares divides its coefficient by the same constant; shift it and
# the intercept takes up the shift. DTization does only those two things, as do all the ordinary
# scalers but the logarithm. We assert it on every split.

# %%
errors = by_split("linear", "mae")
change = (errors.div(errors["none"], axis=0) - 1).abs()
assert change[["min-max", "standard", "robust", "DTization", AUTHOR]].max(axis=None) < 1e-8

# %% tags=["hide-input"]
page.table(
    100 * change[[*ORDINARY, "DTization"]].max().to_frame("largest change (%)").T,
    "dtization-linear",
    caption=f"What scaling does to linear regression's MAE, over {len(errors)} splits",
    digits=1,
)
page.judge(
    "Section IV-E",
    "The ordinary scalers leave linear regression's errors as they are (Section IV-E)",
    change[ORDINARY].max(axis=None) < 1e-8,
    "dtization-linear",
    criterion="for each of the four scalers, MAE changes by under one part in 10⁸ in every split",
    ours=f"the logarithm changes MAE by up to {change['log'].max():.0%}",
)
page.say("So where Table IV's two rows differ as described, that is the logarithm's doing.")

# %% [markdown]
# ## Clues in the printed numbers
#
# These need no data and no seed: they are arithmetic on the print.
#
# ### R² above 1
#
# Equation 11 cannot exceed 1, but it can fall below −1. Lost signs would explain such values. But
# even with signs restored, $\mathrm{MSE}/(1 - R^2)$ is the variance of the truth, which two rows
# that share a split must agree on.

# %% tags=["hide-input"]
regression = value.astype(float).unstack().dropna(subset="r2")
above_one = int((regression["r2"] > 1).sum())
page.judge(
    "Table IV",
    "The printed R² can come from equation 11",
    above_one == 0,
    "dtization-table4",
    criterion="no printed value exceeds 1",
    ours=f"{above_one} of the {len(regression)} values exceed 1",
)
house = regression.loc["house-price"]
variance = pd.DataFrame({sign: house["mse"] / (1 - sign * house["r2"]) for sign in (1, -1)}) / 1e9
page.say(
    f"{above_one} of the {len(regression)} printed values exceed 1. For House price the variance, "
    "in billions, comes to {:.0f} or {:.0f} for Others, depending on the sign, ".format(
        *variance.loc["Others"]
    )
    + "but {:.0f} or {:.0f} for DTization. ".format(*variance.loc["DTization"])
    + "Either the rows had very different test sets, or this is the variance of the "
    "*predictions*: the metric was given its two arguments in the wrong order."
)

# %% [markdown]
# ### The credit-card confusion matrices
#
# Five metrics to four decimals say a good deal about a $2 \times 2$ matrix. We search every matrix
# that a 20% test set allows, with the metric's first argument in the rows.

# %%
sizes = published.read("dtization-data").query("quantity == 'samples'").set_index("dataset")
held_out = {name: tables.test_rows(int(rows)) for name, rows in sizes["value"].items()}

found = {}
for row in ("Others", "DTization"):
    cells = value["credit-card", row].to_dict()
    (matrix,) = binary_confusions(cells, held_out["credit-card"], FRAUDS)  # one fits, no more
    found[row] = {
        "frauds in the first argument": matrix[1].sum(),
        "frauds in the second": matrix[:, 1].sum(),
        "frauds in both": matrix[1, 1],
        "in the first only": matrix[1, 0],
        "in the second only": matrix[0, 1],
        "in neither": matrix[0, 0],
    }
found = pd.DataFrame(found).T
page.table(found, "dtization-credit-card-matrices", caption="The one matrix that fits each row")

(frauds,) = set(found["frauds in the second"])
assert found["frauds in the first argument"].nunique() == 2

# %% tags=["hide-input"]
caught = found["frauds in both"]
page.say(
    f"Both rows have {frauds} frauds in the *second* argument, and disagree in the first. On a "
    "shared split only the truth stays the same, so the truth went in second, and the columns "
    f"headed precision and recall have changed places. Others caught {caught['Others']} of the "
    f"{frauds} frauds, and DTization {caught['DTization']}."
)

# %% [markdown]
# ### Errors that come in thirds
#
# NBA's target is a whole number and Possum's moves in halves. If a prediction is the mean of $k$
# such values, every error is a multiple of $\mathrm{step}/k$, and MAE and MSE can only fall on a
# grid. A linear model's errors would land on it only by chance. For each $k$ we count the printed
# errors that do.


# %%
def on_grid(name, step, k):
    for metric, power in (("mae", 1), ("mse", 2)):
        unit = (step / k) ** power / held_out[name]
        for text in value[name].xs(metric, level="metric"):
            yield rounds_to(round(float(text) / unit) * unit, text)


hits = {k: [*on_grid("nba", 1, k), *on_grid("possum", 0.5, k)] for k in range(1, 8)}

# %% tags=["hide-input"]
counts = {f"k = {k}": f"{sum(each)} of {len(each)}" for k, each in hits.items()}
page.table(pd.DataFrame(counts, ["on the grid"]), caption="Printed errors that k neighbours allow")
page.say(
    f"The smallest $k$ that fits them all is {min(k for k in hits if all(hits[k]))}, the $k$ of "
    "Table III. (Its multiples must fit too.) The MAE values carry this argument, since the MSE "
    "grids are almost as fine as the print. And Possum's is weak evidence, because we chose its "
    "target partly for its steps."
)

# %% [markdown]
# ## Is every ingredient needed?
#
# We undo the five departures one at a time. Each result is also a rival explanation: that "Others"
# really was scaled, say, and only the rest of the recipe is right.

# %%
undone = {
    "Others is standard scaling": inferred._replace(others="standard"),
    "Table IV is linear regression": inferred._replace(regressor="linear"),
    "the truth goes first": inferred._replace(swapped=False),
    "R² keeps its sign": inferred._replace(unsigned=False),
    "DTization is ours, not as coded": inferred._replace(dtization="DTization"),
}

# %% tags=["hide-input"]
kinds = {"reading": readings, "one departure undone": undone, "control": controls(inferred)}
fits = pd.DataFrame(
    [(name, kind, distance(r)) for kind, group in kinds.items() for name, r in group.items()],
    columns=["account", "kind", "distance"],
).set_index("account")
page.save(fits, "dtization-recipe-ingredients")
page.figure(
    plots.distances(fits["distance"], fits["kind"], SPREADS),
    "dtization-recipe-ingredients",
    alt="Bars of the distance from the print, for both readings, five rivals and two controls.",
)
within = [name for name in undone if fits.loc[name, "distance"] <= SPREADS]
page.say(
    f"Of the {len(undone)} rivals, {len(undone) - len(within)} lie beyond the tolerance, so those "
    "departures are needed."
    + f" The distance alone does not rule out these: *{'*; *'.join(within)}*."
    * bool(within)
    + " Another rival, the literal pseudo-code, is tried on Wine in "
    "[notebook 10](10-dtization.ipynb)."
)

# %% [markdown]
# ## Would we have been fooled?
#
# Try enough recipes and one may fit by luck. So we test the procedure on papers whose making we
# know. Each of our own splits, under a known reading, plays the print, and is left out of our
# means. The procedure then names the nearest of all the ways to make or undo the five departures.

# %%
choices = [["standard", "none"], ["DTization", AUTHOR], ["linear", "knn"], *[[False, True]] * 2]
as_told = [Reading(others=name) for name in ORDINARY]
candidates = list(dict.fromkeys([*as_told, *(Reading(*each) for each in product(*choices))]))
results = {each: ours(each).dropna(how="all") for each in candidates}


def named(truth):  # for each simulated paper
    return [candidates[i] for i in tables.nearest_readings(results[truth], [*results.values()])]


# %% tags=["hide-input"]
truths = {"as described": as_told, "inferred": [inferred]}
truths |= {f"inferred, but {name}": [reading] for name, reading in undone.items()}
trials = pd.DataFrame(
    [
        (name, pick == truth, pick == inferred, pick.others == "none")
        for name, group in truths.items()
        for truth in group
        for pick in named(truth)
    ],
    columns=["made", "names the right reading", "names the inferred", "calls Others unscaled"],
).groupby("made", sort=False)
calibration = trials.size().to_frame("papers").join(trials.sum())
page.table(calibration, "dtization-calibration", caption="Simulated papers, and what we would say")
told, choice = calibration.loc["as described"], min(candidates, key=distance)
page.say(
    f"Of {told['papers']} papers made as described, with each ordinary scaler in turn, the "
    f"procedure names the inferred recipe for {told['names the inferred']}, and calls Others "
    f"unscaled for {told['calls Others unscaled']}. For the real print, the nearest of the "
    f"{len(candidates)} candidates is {'' if choice == inferred else 'not '}the inferred recipe."
)

# %% [markdown]
# The procedure need not name the exact reading, since some differ little or not at all: under
# linear regression, most scalers give the same Table IV. The last row shows how easily our
# DTization passes for the author's, which makes the fifth departure the least sure.
#
# This test has limits. The simulated papers are not independent, since the larger sets have few
# splits to share among them. And the true recipe is always among the candidates here, whereas the
# author may have done something that we have not thought of.
#
# ## The paper's prose
#
# The text draws several statements from the tables. We test each on the two rows of one split, and
# count the splits in which it holds. A gain with a stated size must be positive, and at most the
# project's tolerance short of that size. The paper reports one split, so a statement that is not
# typical may still be true of the author's.
#
# The verdict is on the experiment as described. "Others" stands for all four ordinary scalers, so
# in each split we take the median of the four gains.


# %% tags=["hide-input"]
def gained(cells, name, metric):
    """DTization's gain over Others; for MAE, the share by which it falls."""
    old, new = cells.loc[name, "Others", metric], cells.loc[name, "DTization", metric]
    return np.round(1 - new / old if metric == "mae" else new - old, 8)


def sized(name, metric):
    size = gained(value.astype(float), name, metric)
    rule = f"a gain of at least {size - TOLERANCE:.3f}" if size > TOLERANCE else "a gain"
    return [name], metric, lambda gain: (gain > 0) & (gain >= size - TOLERANCE), rule


prose = {
    "raises accuracy on Wine from 75% to 94%": sized("wine", "accuracy"),
    "raises MCC on Sepsis": sized("sepsis", "mcc"),
    "raises MCC on Credit card from 0.28 to 0.83": sized("credit-card", "mcc"),
    "scores the same as the others on Fetal health": (
        ["fetal-health"],
        "mcc",
        lambda gain: abs(gain) < 5e-5,
        "no change to four decimals",
    ),
    "lowers MAE on Productivity by 63%": sized("productivity", "mae"),
    "lowers MAE on NBA and House price": (
        ["nba", "house-price"],
        "mae",
        lambda gain: gain > 0,
        "a gain on both",
    ),
    "worsens MAE on Possum": (["possum"], "mae", lambda gain: gain < 0, "a loss"),
    "worsens MAE on Medical cost": (["medical-cost"], "mae", lambda gain: gain < 0, "a loss"),
}
made = {"as described": [ours(each) for each in as_told], "inferred": [ours(inferred)]}
outcomes = {}
for words, (keys, metric, test, rule) in prose.items():
    true = {}
    for how, versions in made.items():
        gains = [np.median([gained(each, key, metric) for each in versions], 0) for key in keys]
        true[how] = test(pd.DataFrame(gains).dropna(axis=1)).all()
    outcomes[words] = {how: f"{x.sum()} of {len(x)}" if len(x) else None for how, x in true.items()}
    text = "true in {as described} splits (by our inferred recipe, in {inferred})"
    page.judge(
        "Section IV-E",
        f"DTization {words} (Section IV-E)",
        true["as described"],
        "dtization-prose",
        "as described",
        criterion=f"in a split, {'relative ' * (metric == 'mae')}{LABELS[metric]} shows {rule} "
        "against the median of the four ordinary scalers",
        published=" and ".join(f"{gained(value.astype(float), key, metric):+.3f}" for key in keys),
        ours=text.format_map(outcomes[words]) if len(true["inferred"]) else "",
    )
page.table(
    pd.DataFrame(outcomes).T.rename_axis("DTization …"),
    "dtization-prose",
    caption="The splits in which each statement holds",
)

# %% [markdown]
# Read these with the rival in mind. Under the inferred reading, a gain is over no scaling. As
# described, MAE can neither rise nor fall: against all but the logarithm, linear regression ties.
#
# ## What no reading explains

# %% tags=["hide-input"]
worst = miss(inferred).abs().idxmax()
notes = [
    f"The recipe's worst cell is {TITLES[worst[0]]}, {worst[1]}, {LABELS[worst[2]]}, at "
    f"{abs(miss(inferred)[worst]):.1f} sd. Among {len(places)} cells, a few beyond {SPREADS} sd "
    "are to be expected.",
    "We match spreads, not digits: this notebook searches for no seed.",
    "Possum's printed range belongs to [none of its columns](11-dtization-data.ipynb).",
]
if "fetal-health" in problems:
    ties = outcomes["scores the same as the others on Fetal health"]
    notes.insert(
        0,
        "Fetal health's two printed rows agree in all five metrics. Our two rows tie in MCC in "
        f"{ties['as described']} splits as described, and in {ties['inferred']} as inferred. A row "
        "copied by mistake would explain it; we cannot tell.",
    )
page.say("\n".join(f"- {note}" for note in notes))

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
scope = " (its largest gain, on credit cards, is not run)" * ("credit-card" not in problems)
if page.quick or not far["inferred"] <= SPREADS < far["as described"]:
    finding = "This run cannot tell how the DTization paper's tables were made: the recipe that we "
    finding += f"infer lies {far['inferred']:.1f} standard deviations from the print{scope}."
else:
    finding = (
        f"**Does not reproduce: DTization's two tables of results**{scope}. They do fit a recipe "
        "in which its rivals leave the data unscaled. That is our inference."
    )
page.conclude(finding, finding="7-dtization-tables")

# %% [markdown]
# If the recipe is right, each departure would be an easy slip. The author's scaler changes its
# input in place, for instance, and scikit-learn's scalers, called the same way, would return a
# result that is then lost. That cause is only a guess.
#
# None of this shows that DTization is a poor scaler, only that these tables do not test it against
# its rivals. [The next notebook](13-dtization-comparison.ipynb) does.

# %% tags=["hide-input"]
page.finish()
