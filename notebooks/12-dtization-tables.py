# %% [markdown]
# # 12. How were Tables III and IV made?
#
# The paper's evidence for [DTization](10-dtization.ipynb) is two tables. On each of
# [ten data sets](11-dtization-data.ipynb) they compare it with "Others", one row that stands for
# min-max, standard, log and robust scaling alike.
#
# We first run the experiment as the paper describes it. Then we read the printed numbers for clues
# to what was really run, and test that recipe. The author's repository holds the scaler but no
# experiment code, so the recipe is an inference and stays one.

# %% tags=["parameters"]
splits = 100  # random splits of a small data set; larger ones get fewer
full_credit_card = False  # fetch the whole credit-card file (151 MB) and run its cells; slow
quick = False  # a few splits, and only the smaller data sets
seed = 0  # for the splits

# %%
import numpy as np
import pandas as pd

from irvis.plots import dtization as plots
from irvis.study import datasets, published
from irvis.study.page import Page
from irvis.study.scaling import models, tables
from irvis.study.scaling.data import TITLES, whole_credit_card
from irvis.study.scaling.metrics import LABELS, binary_confusions, rounds_to
from irvis.study.scaling.models import AUTHOR, ORDINARY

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
names = TITLES | LABELS

whole = whole_credit_card(page.parameters["full_credit_card"], page.say)
sets = page.datasets("dtization") | {"credit-card": whole}
problems = models.problems(sets)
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
drawn = runs.groupby("dataset", sort=False)["split"].nunique().reindex(list(sets))
page.table(drawn.astype("Int64").rename(TITLES).rename_axis(None).to_frame("splits").T)
READINGS = {"described": "as described", "recipe": "inferred"}


def report(cells, table, kind, how):
    """Show one table beside the print, and enter each of its cells in the ledger."""
    cells = cells[cells["table"] == table]
    name = f"dtization-table{ {'III': 3, 'IV': 4}[table] }-{kind}"
    numbers = cells.replace({"dataset": TITLES, "metric": LABELS})
    numbers = numbers.rename(columns={"dataset": "data set", "approach": "row"})
    columns = ["data set", "row", "metric", "scaler", "printed", "mean", "sd", "verdict"]
    page.save(numbers[columns].reset_index(drop=True), name)
    page.say("Under each printed line is our mean ± standard deviation over the splits.")
    page.table(plots.beside_print(numbers))
    page.figure(plots.placed_cells(cells, names, f"Table {table}, {how}"), name)
    for c in cells.itertuples():
        closest = kind == "described" and c.approach == "Others" and c.runs.size
        row = f"Others ({c.scaler}, the closest of the four)" if closest else c.approach
        claim = f"{names[c.dataset]}, {row}: {names[c.metric]}, {how}"
        page.claims.estimate(f"Table {table}", claim, c.printed, c.runs, reading=READINGS[kind])
    fit, run = tables.fitting(cells)
    page.say(f"By [the ledger's rule](19-ledger.ipynb), {fit} of the {run} cells that we ran fit.")


# %% [markdown]
# ## As the paper describes it
#
# ### Table III
#
# The model is KNN with $k = 3$, and every scaler learns from the training rows. The paper says that
# the four ordinary scalers all gave the same result. They do not:

# %%
plain = runs[~runs["swapped"]].pivot(
    index=["model", "metric", "dataset", "split"], columns="scaler", values="value"
)
plain = plain.sort_index()
mcc = plain.loc["knn", "mcc"][["none", *ORDINARY, "DTization"]]
classified = [name for name in sets if datasets.REGISTRY[name].task == "classification"]
by_set = mcc.groupby("dataset").mean().reindex(classified)
page.table(by_set.rename(TITLES).rename_axis(index="mean MCC", columns=None))

alike = mcc[ORDINARY].nunique(axis=1) == 1
page.claims.statement(
    "Section IV-E",
    "The four ordinary scalers give one and the same classification result",
    alike.all(),
    f"their MCC is the same in {alike.sum()} of {len(alike)} splits",
)
gain = by_set[ORDINARY].max(axis=1) - by_set["none"]
_ = page.claims.statement(
    "Section IV-E",
    "No ordinary scaler improves classification on any data set",
    gain.max() <= 0,
    f"the best raises MCC by {gain.max():.2f} on {TITLES[gain.idxmax()]}",
)

# %% [markdown]
# To give the print its best chance, each "Others" row below, in both tables, uses whichever of the
# four comes closest to it.

# %%
described = tables.place_as_described(printed, runs)
report(described, "III", "described", "as described")

# %% [markdown]
# ### Table IV
#
# Here the paper's model is linear regression, and that cannot show a difference. Multiply a
# feature by a constant and least squares divides its coefficient by the same constant; shift it and
# the intercept takes up the shift. DTization does only those two things, as do all the ordinary
# scalers but the logarithm. We assert it on every split.

# %%
errors = plain.loc["linear", "mae"]
change = errors.div(errors["none"], axis=0) - 1
affine = ["min-max", "standard", "robust", "DTization", AUTHOR]
assert change[affine].abs().max(axis=None) < 1e-8
page.say(
    f"In all {len(errors)} splits, no affine scaler changes the mean absolute error by one part in "
    f"$10^8$. The logarithm changes it by up to {change['log'].abs().max():.0%}."
)
page.claims.statement(
    "Section IV-E",
    "DTization changes the errors of linear regression, mostly for the better",
    change["DTization"].abs().max() >= 1e-8,
    f"unchanged in all {len(errors)} splits",
)
page.claims.statement(
    "Section IV-E",
    "No ordinary scaler changes the errors of linear regression",
    change[ORDINARY].abs().max(axis=None) < 1e-8,
    f"true of the three affine ones; the log changes MAE by up to {change['log'].abs().max():.0%}",
)
page.say("So where our two rows for a set differ below, Others is the logarithm.")
report(described, "IV", "described", "as described")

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
regression = value.astype(float).unstack().dropna(subset="r2")
above_one = int((regression["r2"] > 1).sum())
page.claims.statement(
    "Table IV",
    "The printed R² can come from equation 11",
    above_one == 0,
    f"{above_one} of the {len(regression)} values exceed 1",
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
FRAUDS = 492  # in the whole file, so no test set has more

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
page.table(found, "dtization-credit-card-matrices")

(frauds,) = set(found["frauds in the second"])
assert found["frauds in the first argument"].nunique() == 2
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
counts = {f"k = {k}": f"{sum(each)} of {len(each)}" for k, each in hits.items()}
page.table(pd.DataFrame(counts, ["on the grid"]))
page.say(
    f"The smallest $k$ that fits them all is {min(k for k in hits if all(hits[k]))}, the $k$ of "
    "Table III. (Its multiples must fit too.) The MAE values carry this argument, since the MSE "
    "grids are almost as fine as the print. And Possum's is weak evidence, because we chose its "
    "target partly for its steps."
)

# %% [markdown]
# ## The inferred recipe
#
# Those clues, and how much the "Others" row for Wine looks like no scaling at all, suggest four
# departures from the text:
#
# 1. "Others" is **unscaled** data. The paper itself reports that the ordinary scalers changed
#    nothing; we infer that they never took effect.
# 2. Table IV comes from a **KNN regressor** with $k = 3$, not from linear regression.
# 3. The metrics were given the **predictions first** and the truth second.
# 4. $R^2$ is printed **without its sign**.
#
# For DTization we now follow the rules of the author's code. It reads only the upper levels of the
# tree, gives the top weight to features not found there, and leaves a column with $Q_1 = Q_3$ in
# its own units. Its quartiles come from a global variable, which we take for the whole data set.
#
# We chose this recipe after seeing the tables. It is one recipe for all ten sets, though, with
# nothing tuned for any of them but the choice of [Possum's target](11-dtization-data.ipynb).

# %%
recipe = tables.Reading(
    others="none", dtization=AUTHOR, regressor="knn", swapped=True, unsigned=True
)
inferred = tables.place(printed, runs, recipe)
report(inferred, "III", "recipe", "by the inferred recipe")

# %%
report(inferred, "IV", "recipe", "by the inferred recipe")
misfits = [
    f"{names[c.dataset]}, {c.approach}, {names[c.metric]} ({c.distance:+.1f} sd)"
    for c in inferred.query("verdict == 'differs'").itertuples()
]
page.say(
    f"Cells of either table that the recipe misses: {'; '.join(misfits) or 'none'}. Even under the "
    "true recipe, about one cell in twenty would fall outside two standard deviations."
)

# %% [markdown]
# ### Is every ingredient needed?
#
# We undo them one at a time. If the print were one of our own splits, its distances from our means
# would have a root mean square near 1. The cells of a row move together, so they are not so many
# independent confirmations.

# %%
readings = {
    "the inferred recipe": inferred,
    **{
        f"… but {change}": tables.place(printed, runs, recipe._replace(**undone))
        for change, undone in {
            "Others is standard scaling": {"others": "standard"},
            "Table IV is linear regression": {"regressor": "linear"},
            "the truth goes first": {"swapped": False},
            "R² keeps its sign": {"unsigned": False},
            "DTization is ours, not as coded": {"dtization": "DTization"},
        }.items()
    },
    "as described": described,
}
fits = pd.DataFrame(
    [
        (name, *tables.fitting(c), np.sqrt((c["distance"] ** 2).mean()), c["distance"].abs().max())
        for name, c in readings.items()
    ],
    columns=["reading", "cells that fit", "cells run", "rms distance (sd)", "worst (sd)"],
).set_index("reading")
page.table(fits, "dtization-recipe-ingredients", digits=1)
rms = fits["rms distance (sd)"]
undone = rms.iloc[1:-1]
page.say(
    f"Undoing an ingredient worsens the fit in {(undone > rms.iloc[0]).sum()} of the {len(undone)} "
    f"cases: the root mean square goes from {rms.iloc[0]:.1f} to between {undone.min():.1f} and "
    f"{undone.max():.1f}."
)

# %% [markdown]
# ## The paper's prose
#
# The text draws a few gains from the tables. We take each as the difference between the two rows
# on the same split, under both readings.

# %%
gains = {
    ("wine", "accuracy"): "raises accuracy on Wine",
    ("sepsis", "mcc"): "raises MCC on Sepsis",
    ("credit-card", "mcc"): "raises MCC on Credit card",
    ("productivity", "mae"): "lowers MAE on Productivity, as a share",
}
before = len(page.claims.rows)
for (name, metric), words in gains.items():
    for reading, how, cells in [
        ("as described", "as described", described),
        ("inferred", "by the inferred recipe", inferred),
    ]:
        pair = cells.set_index(tables.CELL).sort_index().xs((name, metric), level=[0, 2])
        (old, new), (was, now) = pair.loc[["Others", "DTization"], ["runs", "printed"]].T.to_numpy()
        if metric == "mae":
            stated, ours = f"{1 - float(now) / float(was):.2f}", (1 - new / old).round(6) + 0
        else:
            stated, ours = f"{float(now) - float(was):.4f}", new - old
        scaler = pair.loc["Others", "scaler"].replace("none", "no")
        rival = f" (against {scaler} scaling)" if old.size else ""
        page.claims.estimate(
            "Section IV-E", f"DTization {words}, {how}{rival}", stated, ours, reading=reading
        )

fetal = inferred.query("dataset == 'fetal-health' and metric == 'mcc'")["runs"]
ties = np.equal(*fetal)
page.claims.statement(
    "Section IV-E",
    "The two rows for Fetal health come out the same, by the inferred recipe",
    ties.any() if ties.size else None,
    f"the same MCC in {ties.sum()} of {ties.size} splits",
    reading="inferred",
)
page.table(page.claims.frame().iloc[before:].drop(columns="item").set_index("claim"))

# %% [markdown]
# Fetal health's two printed rows agree in all five metrics. Each is plausible alone, but two
# different scalings would hardly ever tie so exactly. A row copied by mistake would explain it; we
# cannot tell.
#
# ## Conclusion

# %%
(fit, run), (as_told, _) = tables.fitting(inferred), tables.fitting(described)
headline = (
    "DTization's printed gains appear to be over no scaling, not over other scalers"
    if fit > as_told
    else "This run cannot tell how the DTization paper's tables were made"
)
page.finding(
    "5-dtization-tables",
    f"**{headline}.** Run as the paper describes, {as_told} of the {run} cells of Tables III and "
    "IV that we could test fit the print, and DTization cannot change Table IV's linear regression "
    f'at all. With one other recipe, {fit} fit: "Others" is unscaled data, the regressor is KNN, '
    "the metrics have their arguments swapped, R² has lost its sign, and the scaler follows its "
    "author's code. We inferred that recipe "
    "from the printed numbers: the author's repository has no experiment code.",
)

# %% [markdown]
# If the recipe is right, each departure would be an easy slip. The author's scaler changes its
# input in place, for instance, and scikit-learn's scalers, called the same way, would return a
# result that is then lost. That cause is only a guess.
#
# None of this shows that DTization is a poor scaler, only that these tables do not test it against
# its rivals. [The next notebook](13-dtization-comparison.ipynb) does.

# %%
page.finish()
