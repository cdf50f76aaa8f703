# %% [markdown]
# # 9. Why does OF lie above its definition?
#
# On HCV and CSM, five baselines [give every printed digit](04-baselines.ipynb). So we hold the
# tables that they had, and count as the paper counted. On those same tables OF's definition [falls
# well short](07-roc.ipynb) of OF's printed results. The committed run shows that much. **What was
# different for OF?**
#
# The authors' code is not public, so we can only try explanations. This notebook fits them to
# printed numbers, and no other uses its fits.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ, where an explanation does not vary it
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
lams = [k / 100 for k in range(5, 50)]  # the values of t to try
repeats = 3  # simulated papers of each origin
seed = 0
quick = False  # one simulated paper of each origin

# %% tags=["hide-input"]
from itertools import product

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.outlier import ranking, trials
from irvis.study.outlier.methods import factor
from irvis.study.outlier.printed import HELD, MATCH
from irvis.study.page import Page

settings = {"lam": lam, "missing_rate": missing_rate, "repeats": repeats, "seed": seed}
page = Page("09-audit", **settings, lams=lams, quick=quick, datasets=datasets)
lam, missing_rate, repeats, seed = (page.parameters[name] for name in settings)
lams = sorted(set(page.parameters["lams"]))

# %% [markdown]
# ## Three explanations, and a fourth
#
# Each has one free number, $t$, which may differ from set to set, and gets the same values to try.
#
# - **Another λ.** The paper never states OF's. It may not be the baselines' radius.
# - **The label.** A rare class is a rare value of the decision column. If that column stayed among
#   OF's attributes, it would lift the outliers. Here too $t$ is λ.
# - **More gaps in the outliers' rows.** OF [counts gaps](06-missing-rate.ipynb). If its table had
#   lost more cells in those rows, they would rise. A share of up to a fifth goes, as $t$ grows.
#
# The fourth is **none of these**, and it must be able to win. All are probes of the numbers, not
# accounts of what anyone did.


# %%
def another_lam(table, t, rng):
    return factor(table.values[:, :-1], t)


def the_label(table, t, rng):
    return factor(table.values, t)


def more_gaps(table, t, rng):
    X = table.values[:, :-1]
    lost = table.truth[:, None] & (rng.random(X.shape) < np.interp(t, [0.05, 0.5], [0, 0.2]))
    return factor(np.where(lost, np.nan, X), lam)


explanations = {"another λ": another_lam, "the label": the_label, "more gaps": more_gaps}

# %% [markdown]
# The paper prints three kinds of number about OF on each set: an AUC, a threshold $\mu$, and counts
# of outliers. We work out what it would have printed under each explanation and each $t$, with
# fresh random gaps every time.

# %%
sets, paper = page.datasets(), published.sets()
counts = {name: table["OF"] for name, table in published.found().items()}
KINDS = {"AUC": slice(0, 1), "μ": slice(1, 2), "counts": slice(2, None)}


def would_print(name, how, t, draw):
    table = trials.draw(name, sets[name], missing_rate, seed, draw, with_label=True)
    scores, truth = how(table, t, np.random.default_rng([seed, draw])), table.truth
    found = ranking.found_in_row_order(scores, truth, counts[name].index)
    return np.array([ranking.auc(scores, truth), ranking.threshold(scores, truth), *found])


in_print = {n: np.array([published.auc()["OF"][n], paper["mu"][n], *counts[n]]) for n in sets}
runs = {
    (name, why): np.array([would_print(name, how, t, i) for i, t in enumerate(lams)])
    for name in sets
    for why, how in explanations.items()
}
tidy = {key: pd.DataFrame(own[:, :2], lams, ["auc", "mu"]) for key, own in runs.items()}
page.runs(pd.concat(tidy, names=["dataset", "explanation", "t"]))

# %% [markdown]
# ## Where nothing is random
#
# On HCV and CSM the first two explanations leave nothing to chance. If either were the whole truth,
# it would give the printed counts exactly, as the baselines do. Here we try λ's whole range.

# %%
least = {}
for name, why in product(
    MATCH.index[MATCH == "exact"].intersection(list(sets)), list(explanations)[:2]
):
    grid = np.linspace(0, 1, 21 if page.quick else 101)
    every = np.array([would_print(name, explanations[why], t, 0) for t in grid])
    least[name, why] = {
        "least summed miss in the counts": np.abs(every - in_print[name])[:, 2:].sum(axis=1).min(),
        "highest AUC": every[:, 0].max(),
        "printed AUC": in_print[name][0],
    }
if least:
    least = pd.DataFrame(least).T.rename_axis(["dataset", "explanation"]).convert_dtypes()
    page.table(least, "outlier-audit-least", caption="The best that any λ from 0 to 1 does")
else:
    page.say("**Not run**: this needs the HCV or the CSM data.")

# %% [markdown]
# ## Fit on one kind of number, judge on the others
#
# With a free number, an explanation may hit a printed AUC, and that proves nothing. So we choose
# $t$ on one kind of number, and look at the other two kinds. The runs are first smoothed along $t$,
# so that no explanation profits from a lucky draw. The figure fits the AUC and shows the counts: a
# true explanation would thread the dots.


# %%
def apart(target, ours):
    """The rms distance in each kind of number."""
    return np.array([np.sqrt(((ours - target)[..., k] ** 2).mean(axis=-1)) for k in KINDS.values()])


def fits(target, expected):
    """What an explanation would print, with t fitted to each kind of number in turn."""
    return expected[apart(target, expected).argmin(axis=1)]


window = len(lams) // 3 + 1
expected = {k: savgol_filter(own, window, min(2, window - 1), axis=0) for k, own in runs.items()}
curves = {}
for name in sets:
    defined = np.mean([would_print(name, another_lam, lam, i) for i in range(3)], axis=0)
    fitted = {why: fits(in_print[name], expected[name, why])[0] for why in explanations}
    lines = {"the definition": defined} | fitted | {"in print": in_print[name]}
    curves[name] = pd.DataFrame(lines)[2:].set_axis(counts[name].index)
title = "OF's printed counts, and three explanations fitted to its AUC"
figure = draw.curves(curves, title, "rows examined", "outliers found")
page.figure(figure, "outlier-audit-curves", "No one explanation follows the dots on every set.")

# %% [markdown]
# Each kind takes its turn to be fitted, which gives six misses on numbers that were held out. How
# large may they be? We let each of an explanation's own runs play the print. The explanation
# *survives* if the real print misses by no more than the worst of those do.


# %%
def misses(target, key):
    each = [apart(target, fit) for fit in fits(target, expected[key])]
    return np.array(each)[~np.eye(3, dtype=bool)]


worst_own = {key: np.max([misses(run, key) for run in own], axis=0) for key, own in runs.items()}


def excess(name, target):
    """Each explanation's largest miss, over its own worst. At most 1, it survives."""
    ratios = {w: misses(target, (name, w)) / worst_own[name, w].clip(5e-5) for w in explanations}
    return pd.Series({why: each.max() for why, each in ratios.items()})


table = pd.DataFrame({name: excess(name, in_print[name]) for name in sets}).T.rename_axis("dataset")
survives = table <= 1
table["survivors"] = [
    ", ".join(row.index[row]) or "none of these" for _, row in survives.iterrows()
]
table["our table"] = MATCH.replace({"exact": "the paper's", "none": "not the paper's"})
page.table(table, "outlier-audit", caption="Misses on held-out numbers; up to 1 survives", digits=2)

# %% [markdown]
# Where another λ survives, the definition is already near the print, and there is little to
# explain. A figure near 1 can fall on either side with another `seed`. And the test is strictest
# where an explanation leaves least to chance, which favours *more gaps* on HCV and CSM.
#
# ## Can "none of these" win?
#
# A test is worth what it does to papers whose origin we know. We simulate a few, with a new $t$ and
# new gaps on every set. Two origins are not on our list: OF on the half of the columns that suit
# the label best, and OF with a lift for a random third of the outliers.


# %%
def best_columns(table, t, rng):
    X = table.values[:, :-1]
    worth = [abs(ranking.auc(np.nan_to_num(column), table.truth) - 0.5) for column in X.T]
    return factor(X[:, np.argsort(worth)[-max(3, len(worth) // 2) :]], t)


def lift(table, t, rng):
    return another_lam(table, lam, rng) + t / 3 * table.truth * (
        rng.random(len(table.truth)) < 1 / 3
    )


held, rng = [name for name in sets if name in HELD] or list(sets), np.random.default_rng(seed)
simulated = {}
for origin, how in (explanations | {"the best columns": best_columns, "a lift": lift}).items():
    made = [(n, rng.uniform(lams[0], lams[-1]), 1000 + i) for i in range(repeats) for n in held]
    alive = pd.DataFrame([excess(n, would_print(n, how, t, i)) <= 1 for n, t, i in made])
    simulated[origin] = {
        "tables": len(alive),
        **alive.sum(),
        "none of these": (~alive.any(axis=1)).sum(),
    }

simulated = pd.DataFrame(simulated).T.rename_axis("made by")
caption = "Simulated papers: on how many of their tables each explanation survives"
page.table(simulated, "outlier-audit-simulated", caption=caption)

# %%
listed, unlisted = simulated.loc[list(explanations)], simulated.drop(list(explanations))
recognised = np.trace(listed[list(explanations)]) / listed["tables"].sum()
wrongly, rightly = (
    rows["none of these"].sum() / rows["tables"].sum() for rows in (listed, unlisted)
)
works = recognised > 0.5 and rightly > wrongly
page.conclude(
    f"A true explanation survives on {recognised:.0%} of its tables. *None of these* wins on "
    f"{rightly:.0%} where it is right, and on {wrongly:.0%} where it is wrong. So it can win, but "
    "a false explanation often survives: to be rejected means more than to survive.",
    works,
)

# %% [markdown]
# ## Conclusion

# %%
alive = survives.loc[held]
tally = ", ".join(f"{why} on {count}" for why, count in alive.sum().items())
page.conclude(
    f"Of the {len(held)} tables that we hold, the explanations survive thus: {tally}. "
    f"*None of these* wins on {', '.join(alive.index[~alive.any(axis=1)]) or 'no set'}.",
    works and held[0] in HELD,
)
page.conclude(
    "**We do not know why OF's printed results are higher.** We tried three explanations. None "
    f"fits every set, and on {(~alive.any(axis=1)).sum()} of {len(held)} none fits."
    + page.scope(sets),
    works and held[0] in HELD and not alive.any(axis=1).all(),
    finding="4-audit",
)

# %% [markdown]
# We tried each explanation alone. A mixture has more freedom than these few numbers can test, and
# the truth may be something that we have not thought of. FRGOD's printed results also lie above our
# stand-in's, so the two may share a cause; but we have not identified FRGOD.
# Only the authors can settle it, and [the report](../docs/report.md) has our questions for them.
#
# Now the second paper: [DTization](10-dtization.ipynb).

# %% tags=["hide-input"]
page.finish()
