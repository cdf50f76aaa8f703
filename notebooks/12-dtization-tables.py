# %% [markdown]
# # 12. How were Tables III and IV made?
#
# The paper's evidence for [DTization](10-dtization.ipynb) is two tables. On each of
# [ten data sets](11-dtization-data.ipynb) they compare it with "Others", one row that stands for
# min-max, standard, log and robust scaling alike.
#
# **Does the experiment that the paper describes give those tables? If not, what does?** The first
# question we can test. For the second we read the printed numbers for clues, and infer a recipe.
# The author's repository holds no experiment code, so the recipe stays an inference.

# %% tags=["parameters"]
datasets = "dtization"  # all of that paper's sets, or a list of names
splits = 100  # random splits of a small data set; larger ones get fewer
full_credit_card = False  # fetch the whole credit-card file (151 MB) and run its cells; slow
quick = False  # five splits, and by default only the smaller data sets
seed = 0  # for the splits

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis.errors import InputError
from irvis.plots import dtization as draw
from irvis.study import published
from irvis.study.criteria import SPREADS, TOLERANCE, WORTHWHILE, holds, near, rounds_to
from irvis.study.forms import NOT_RUN, Form
from irvis.study.page import Page
from irvis.study.scaling import tables
from irvis.study.scaling.data import FRAUDS, TITLES
from irvis.study.scaling.metrics import class_metrics
from irvis.study.scaling.models import Problem
from irvis.study.scaling.scalers import AUTHOR, ORDINARY
from irvis.study.scaling.tables import PRINTED, Reading

page = Page(
    "12-dtization-tables",
    "dtization",
    datasets=datasets,
    splits=splits,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
)
usual = list(PRINTED.index.unique("dataset"))
asked = page.parameters.get("datasets", [])
if not page.parameters["full_credit_card"]:  # the sample cannot stand in for the paper's file
    usual.remove("credit-card")
    if "credit-card" in asked:
        raise InputError("datasets names credit-card, which here needs full_credit_card")
sets = page.datasets(usual)
splits = page.parameters["splits"]
if page.quick and not asked:
    sets = {name: data for name, data in sets.items() if len(data.y) < 1000}
    page.say("This quick run leaves out sets of 1,000 rows or more, and its spreads are rough.")

# %% [markdown]
# ## The experiment
#
# The paper gives neither its split nor a seed, so we cannot expect its digits. We draw many random
# 80/20 splits and ask where each printed number falls among them. No seed is chosen for its fit.
# **Credit card, which holds the largest printed gain in MCC, is run only with `full_credit_card`.**
#
# Three more things are left open. Precision, recall and F1 are averaged over the classes. The
# logarithm is $\mathrm{sign}(x)\log(1 + |x|)$, since most sets hold zeros. And of equally near
# neighbours the earliest in the shuffled training rows is taken, which matters for Sepsis, where
# most rows have many copies.

# %%
problems = {name: Problem.of(d.X, d.y, d.entry.task) for name, d in sets.items()}
runs = tables.run(problems, splits, page.parameters["seed"])
page.runs(runs)
scores = runs.pivot(index=tables.SCORE, columns="split", values="value")
printed = PRINTED.astype(float)


def ours(reading):  # a row for each printed cell, and a column for each split
    return tables.cells(scores, reading)


def miss(reading):  # for each cell: (our mean − the print) / the sd of our splits
    return tables.misses(ours(reading)).mean(axis=1)


def distance(misses):  # about 1 if the print were one of our own splits
    return (misses**2).mean() ** 0.5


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
squares = pd.DataFrame({name: miss(Reading(others=name)) ** 2 for name in ORDINARY})
nearest = squares.groupby("dataset").sum().round(4).idxmin(axis=1)

described = Reading(others=nearest.to_dict())
inferred = Reading(others="none", dtization=AUTHOR, regressor="knn", swapped=True, unsigned=True)
readings = {"as described": described, "inferred": inferred}

drawn = runs.groupby("dataset", sort=False)["split"].nunique().to_frame("splits")
page.table(drawn.assign(nearest=nearest[drawn.index]).rename(TITLES), caption="The sets that ran")
places = pd.DataFrame({how: -miss(reading) for how, reading in readings.items()}).dropna()
lines = [f"{TITLES[name]}, {approach}" for _, name, approach, _ in places.index]
alt = "As described, many printed cells lie far from our splits; as inferred, they gather."
page.figure(draw.placed_cells(places.set_axis(lines), SPREADS), "dtization-tables", alt)

# %% [markdown]
# Each dot is a printed number, and the grey band is where most of our own splits fall. Beyond the
# band the scale is logarithmic.
#
# ## The tables themselves
#
# Under each printed row stand our means by the two readings.

# %% tags=["hide-input"]
TABLES = {
    "III": ("dtization-table3", "Classification by KNN", "classification"),
    "IV": ("dtization-table4", "Regression errors", "regression"),
}
SETS = {table: PRINTED[table].index.unique("dataset") for table in TABLES}
for table, (name, caption, _) in TABLES.items():
    shown = {"printed": PRINTED[table]}
    for how, suffix in {"as described": "described", "inferred": "recipe"}.items():
        cells = ours(readings[how]).loc[table]
        mean, spread = cells.mean(axis=1), cells.std(axis=1)
        tidy = pd.DataFrame({"published": printed[table], "ours": mean, "spread": spread})
        tidy = tidy.reset_index(names=["dataset", "row", "column"])
        page.save(tidy, f"{name}-{suffix}")
        page.cells(f"Table {table}", tidy, reading=how)
        shown[how] = mean.map("{:.4f}".format, na_action="ignore")
    shown = pd.DataFrame(shown, dtype=str).fillna(NOT_RUN).stack()
    order = shown.index.droplevel("metric").unique(), shown.index.unique("metric")
    shown = shown.unstack("metric").loc[order]
    page.form(Form(shown.rename(TITLES), f"Table {table}. {caption}"), name)

# %% [markdown]
# We judge each table as a whole, by its distance from the print: the root mean square of its cells'
# misses. A small distance means little unless wrong answers lie further off, so two controls stand
# beside it: DTization does nothing to the data, and the two rows change places. Only the reading as
# described decides the paper's claim.


# %%
def controls(reading):
    exchanged = reading._replace(others=reading.dtization, dtization=reading.others)
    return {"DTization does nothing": reading._replace(dtization="none"), "rows swapped": exchanged}


fits = {}
for table, (name, _, task) in TABLES.items():
    found = {}
    for how, reading in readings.items():
        misses = tables.misses(ours(reading)).loc[table].dropna(how="all")
        wrong = [miss(each)[table].dropna() for each in controls(reading).values()]
        control = "the nearer of DTization doing nothing and the rows swapped"
        repeats = tables.whole_tables(misses)
        found[how] = near(np.zeros(len(misses)), repeats, wrong, control, "sd of our splits")
        distances = map(distance, [misses.mean(axis=1), *wrong])
        fits[f"Table {table}", how] = [len(misses), *distances, found[how].verdict]
    own, other = found.values()
    if own.is_result:
        own = own._replace(ours=f"{own.ours} (by our inferred recipe, {other.ours})")
    absent = [TITLES[key] for key in SETS[table] if key not in sets]
    not_run = f"; not run: {', '.join(absent)}" if absent else ""
    page.judge(
        f"Table {table}",
        f"DTization and the ordinary scalers give the printed {task} scores",
        own.checked_on(sets, SETS[table]),
        name,
        "as described",
        published=f"{len(printed[table])} values{not_run}",
    )

columns = ["cells run", "distance", *controls(inferred), "verdict"]
fits = pd.DataFrame(fits, columns).T.rename_axis(["table", "reading"]).infer_objects()
caption = "Distance from the print, in sd of our splits, and that of the two controls"
page.table(fits, "dtization-distances", caption=caption, digits=1)

# %% [markdown]
# A table that would also fit if DTization did nothing is *inconclusive*, and weak evidence for the
# recipe. The cells of $R^2$, some of them impossible, weigh heavily, so we also leave them out.

# %%
rest = distance(places.drop("r2", level="metric", errors="ignore"))
page.table(rest.to_frame("without R²").T, caption="Distance from both tables", digits=1)

# %% [markdown]
# ## Why the text cannot be the whole story
#
# The paper says that the four ordinary scalers changed nothing. Is that so for KNN?


# %%
def by_split(model, metric):
    part = runs.query("model == @model and metric == @metric and not swapped")
    wide = part.pivot(index=["dataset", "split"], columns="scaler", values="value")
    return wide.reindex(columns=["none", *ORDINARY, "DTization"]).astype(float)


mcc = by_split("knn", "mcc")
by_set = mcc.groupby("dataset").mean().rename(TITLES).rename_axis("data set")
page.table(by_set, "dtization-ordinary-scalers", caption="Mean MCC under each scaler")


@page.claim("Section IV-E", "dtization-ordinary-scalers")
def all_alike():
    """The four ordinary scalers give one and the same classification result (Section IV-E).

    their MCC is the same in a split
    """
    return holds(mcc[ORDINARY].nunique(axis=1) == 1).checked_on(sets, SETS["III"])


@page.claim("Section IV-E", "dtization-ordinary-scalers", run=not mcc.empty)
def none_helps():
    """No ordinary scaler improves classification on any data set (Section IV-E)."""
    gain = by_set[ORDINARY].max(axis=1) - by_set["none"]
    found = holds(gain.max() < WORTHWHILE)._replace(
        criterion=f"on no set does one raise the mean MCC by {WORTHWHILE}",
        ours=f"the best raises it by {gain.max():.2f} on {gain.idxmax()}",
    )
    untried = found.verdict == "consistent" and len(gain) < 5
    return found.doubted("not all five sets ran" if untried else "").checked_on(sets, SETS["III"])


# %% [markdown]
# With linear regression the trouble is the reverse: it cannot show a difference. Multiply a
# feature by a constant and least squares divides its coefficient by the same constant; shift it and
# the intercept takes up the shift. DTization does only those two things, as do all the ordinary
# scalers but the logarithm. So where Table IV's two rows differ as described, that is the
# logarithm's doing.

# %%
errors = by_split("linear", "mae")
change = (errors.drop(columns="none").div(errors["none"], axis=0) - 1).abs()
assert (change.drop(columns="log") < 1e-8).all(axis=None)
caption = f"What scaling does to linear regression's MAE, over {len(errors)} splits"
largest = 100 * change.max().to_frame("largest change (%)").T
page.table(largest, "dtization-linear", caption=caption, digits=1)


@page.claim("Section IV-E", "dtization-linear", run=not errors.empty)
def linear_unchanged():
    """The ordinary scalers leave linear regression's errors as they are (Section IV-E).

    for each of the four scalers, MAE changes by under one part in 10⁸ in every split
    """
    evidence = f"the logarithm changes MAE by up to {change['log'].max():.0%}"
    unchanged = holds(change[ORDINARY].max(axis=None) < 1e-8)
    return unchanged._replace(ours=evidence).checked_on(sets, SETS["IV"])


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

# %%
regression = printed["IV"].unstack()


@page.claim("Table IV", "dtization-table4")
def r2_possible():
    """The printed R² can come from equation 11.

    no printed value exceeds 1
    """
    above = regression["r2"] > 1
    return holds(not above.any())._replace(
        ours=f"{above.sum()} of the {len(above)} values exceed 1"
    )


house = regression.loc["house-price"]
variance = {"R² positive": house.mse / (1 - house.r2), "R² negative": house.mse / (1 + house.r2)}
page.table(pd.DataFrame(variance) / 1e9, caption="House price's variance, in billions", digits=0)

# %% [markdown]
# No choice of signs makes the two rows agree. Either they had very different test sets, or this is
# the variance of the *predictions*: the metric was given its two arguments in the wrong order.
#
# ### The credit-card confusion matrices
#
# Five metrics to four decimals say a good deal about a $2 \times 2$ matrix. We search every matrix
# that a 20% test set allows, with the metric's first argument in the rows.

# %%
sizes = published.numbers("dtization-data").query("quantity == 'samples'").set_index("dataset")
held_out = sizes["value"].map(tables.held_out)

matrices, n = {}, held_out["credit-card"]
for row in ("Others", "DTization"):
    cells = PRINTED.xs(("III", "credit-card", row), level=[0, 1, 2])
    errors = np.flatnonzero(rounds_to(1 - np.arange(n + 1) / n, cells["accuracy"]))
    wrong, above, hits = np.meshgrid(errors, range(errors.max() + 1), range(FRAUDS + 1))
    every = np.array([[n - wrong - hits, above], [wrong - above, hits]])[..., above <= wrong]
    its = class_metrics(every.astype(float))
    fitting = np.all([rounds_to(its[metric], text) for metric, text in cells.items()], axis=0)
    assert fitting.sum() == 1
    (neither, second), (first, both) = every[..., fitting.argmax()]
    matrices[row] = {
        "frauds in the first argument": first + both,
        "frauds in the second": second + both,
        "frauds in both": both,
        "in the first only": first,
        "in the second only": second,
        "in neither": neither,
    }
matrices = pd.DataFrame(matrices).T
page.table(matrices, "dtization-credit-card-matrices", caption="The one matrix that fits each row")
assert matrices.nunique().iloc[:2].tolist() == [2, 1]

# %% [markdown]
# The rows agree on the frauds in the *second* argument, and disagree in the first. On a shared
# split only the truth stays the same. So we infer that the truth went in second, and that the
# columns headed precision and recall have changed places.
#
# ### Errors that come in thirds
#
# NBA's target is a whole number and Possum's moves in halves. If a prediction is the mean of $k$
# such values, every error is a multiple of $\mathrm{step}/k$, and MAE and MSE can only fall on a
# grid. A linear model's errors would land on it only by chance.


# %%
def on_grid(k):
    for name, step in {"nba": 1, "possum": 0.5}.items():
        for metric, power in {"mae": 1, "mse": 2}.items():
            unit = (step / k) ** power / held_out[name]
            for text in PRINTED.xs((name, metric), level=["dataset", "metric"]):
                yield rounds_to(round(float(text) / unit) * unit, text)


hits = pd.DataFrame({f"k = {k}": [*on_grid(k)] for k in range(1, 8)})
page.table(hits.sum().to_frame(f"of {len(hits)}").T, caption="Printed errors that lie on the grid")
assert hits.all().idxmax() == "k = 3"

# %% [markdown]
# The smallest $k$ that fits them all is 3, the $k$ of Table III. (Its multiples must fit too.) The
# MAE values carry this argument, since the MSE grids are almost as fine as the print. And Possum's
# is weak evidence, because we chose its target partly for its steps.
#
# ## Is every departure needed?
#
# Try enough recipes and one may fit by luck. So we undo the five departures one at a time. Each
# result is a rival explanation: that "Others" really was scaled, say, and only the rest is right.
# The author may also have done something that we have not thought of.

# %%
undone = {
    "Others is standard scaling": inferred._replace(others="standard"),
    "Table IV is linear regression": inferred._replace(regressor="linear"),
    "the truth goes first": inferred._replace(swapped=False),
    "R² keeps its sign": inferred._replace(unsigned=False),
    "DTization is ours, not as coded": inferred._replace(dtization="DTization"),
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
# ## The paper's prose
#
# The text draws several statements from the tables. We test each on the two rows of one split, and
# count the splits in which it holds. A gain with a stated size must be positive, and at most the
# project's tolerance short of that size. The paper reports one split, so a statement that is not
# typical may still be true of the author's.
#
# The verdict is on the experiment as described. "Others" stands for all four ordinary scalers, so
# in each split we take the median of the four gains.


# %%
def gained(cells, name, metric):
    """DTization's gain over Others; for MAE, the share by which it falls."""
    old, new = (cells.droplevel("table").loc[name, row, metric] for row in ("Others", "DTization"))
    return np.round(1 - new / old if metric == "mae" else new - old, 8)


def as_printed(name, metric):
    least = gained(printed, name, metric) - TOLERANCE
    return [name], metric, f"a gain of at least {least:.3f}", lambda gain: gain >= least


prose = {  # the sets, the metric, and the test in words and in code
    "raises accuracy on Wine from 75% to 94%": as_printed("wine", "accuracy"),
    "raises MCC on Sepsis": (["sepsis"], "mcc", "a gain", lambda gain: gain > 0),
    "raises MCC on Credit card from 0.28 to 0.83": as_printed("credit-card", "mcc"),
    "scores the same as the others on Fetal health": (
        ["fetal-health"],
        "mcc",
        "no change to four decimals",
        lambda gain: abs(gain) < 5e-5,
    ),
    "lowers MAE on Productivity by 63%": as_printed("productivity", "mae"),
    "lowers MAE on NBA and House price": (
        ["nba", "house-price"],
        "mae",
        "a gain on both",
        lambda gain: gain > 0,
    ),
    "worsens MAE on Possum": (["possum"], "mae", "a loss", lambda gain: gain < 0),
    "worsens MAE on Medical cost": (["medical-cost"], "mae", "a loss", lambda gain: gain < 0),
}


def true_in_splits(readings, names, metric, test):
    made = [*map(ours, readings)]
    gains = [np.median([gained(cells, name, metric) for cells in made], axis=0) for name in names]
    return test(pd.DataFrame(gains).dropna(axis=1)).all()


# %% tags=["hide-input"]
labels, tallies = {"accuracy": "accuracy", "mcc": "MCC", "mae": "relative MAE"}, {}
for words, (names, metric, rule, test) in prose.items():
    told = true_in_splits(map(Reading, ORDINARY), names, metric, test)
    both = [told, true_in_splits([inferred], names, metric, test)]
    own, other = tallies[words] = [f"{x.sum()} of {len(x)}" if len(x) else None for x in both]
    page.judge(
        "Section IV-E",
        f"DTization {words} (Section IV-E)",
        told,
        "dtization-prose",
        "as described",
        criterion=f"in a split, {labels[metric]} shows {rule} against the median of the four "
        "ordinary scalers",
        published=" and ".join(f"{gained(printed, name, metric):+.3f}" for name in names),
        ours=f"true in {own} splits (by our inferred recipe, in {other})" if own else "",
    )
tallies = pd.DataFrame(tallies, readings).T.rename_axis("DTization …")
page.table(tallies, "dtization-prose", caption="The splits in which each statement holds")

# %% [markdown]
# Read these with the rival in mind. Under the inferred reading, a gain is over no scaling. As
# described, MAE can neither rise nor fall: against all but the logarithm, linear regression ties.
#
# ## Conclusion

# %%
scope = "" if "credit-card" in sets else " (its largest gain, on credit cards, is not run)"
neither_fits = (fits["verdict"][:, "as described"] == "differs").all()
page.conclude(
    f"**Does not reproduce: DTization's two tables of results**{scope}. They do fit a recipe in "
    f"which its rivals leave the data unscaled. That is our inference.{page.scope(sets)}",
    not page.quick and neither_fits and distance(miss(inferred)) <= SPREADS,
    finding="7-dtization-tables",
)

# %% [markdown]
# A recipe matches spreads, not digits, and in the committed run no reading explains why Fetal
# health's two printed rows agree in all five metrics.
# A row copied by mistake would; we cannot tell.
#
# If the recipe is right, each departure would be an easy slip. The author's scaler changes its
# input in place, for instance, and scikit-learn's scalers, called the same way, would return a
# result that is then lost. That cause is only a guess.
#
# None of this shows that DTization is a poor scaler, only that these tables do not test it against
# its rivals. [The next notebook](13-dtization-comparison.ipynb) does.

# %% tags=["hide-input"]
page.finish()
