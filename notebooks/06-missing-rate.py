# %% [markdown]
# # 6. More and more gaps (Fig. 4)
#
# A method made for incomplete tables should lose its grip slowly as cells disappear. The paper
# takes its six complete sets, removes a share $\beta$ of the cells at random (equation 22), and
# reports that on all six the factor finds fewer outliers as $\beta$ grows. **Does it, and does it
# cope with gaps better than filling them in would?**
#
# Within a repeat, each higher rate removes the same cells and some more, so that the rates differ
# by the gaps and not by luck.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rates = [0.02, 0.04, 0.06, 0.08, 0.10, 0.12, 0.14, 0.16]
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import compare, outlier_factor
from irvis.plots import experiments as draw
from irvis.study import datasets, published
from irvis.study.criteria import WORTHWHILE
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, readings
from irvis.study.page import Page

page = Page(
    "06-missing-rate", lam=lam, missing_rates=missing_rates, repeats=repeats, seed=seed, quick=quick
)
sets = [name for name, data in page.datasets("outlier").items() if data.entry.masked]
rates = sorted(set(page.parameters["missing_rates"]))
results = readings(sets, **page.experiment, missing_rate=rates, beside=["OF"])
READINGS = [LABEL_FREE, INFERRED]

# %% [markdown]
# ## Fig. 4
#
# The paper draws a surface for each set, and prints none of its numbers. We take the depths of its
# [detection tables](05-detection.ipynb), and keep each set's letter from Fig. 2. If the paper is
# right, every surface slopes down as $\beta$ grows. First the
# [inferred reading](03-outlier-factors.ipynb), in which OF sees the label.

# %% tags=["hide-input"]
printed, letters = published.found(), published.sets()["letter"]
six = [name for name in printed if datasets.REGISTRY[name].masked]
complete = set(six) <= set(sets)
hits, surfaces = {r: {} for r in READINGS}, {r: {} for r in READINGS}
for reading in READINGS:
    for name in sets:
        own = results[reading].at(dataset=name)
        depths = own.at(missing_rate=rates[0], repeat=0).found(name).index
        counts = np.reshape(own.each(ranking.found, depths), (len(rates), -1, len(depths)))
        hits[reading][name] = counts.mean(axis=2)  # rates × repeats
        surfaces[reading][name] = pd.DataFrame(counts.mean(axis=1).T, depths, rates)

title = "Fig. 4. Outliers found by OF as cells go missing: {} reading"
alt = "For each set, a surface of outliers found over missing rate and rows examined, {}."
figure = draw.surfaces(surfaces[INFERRED], title.format(INFERRED), letters)
page.figure(figure, "outlier-fig4", alt.format("with the label"))

# %% [markdown]
# Label-free, a surface can fall only if OF was finding outliers to begin with. Where it was close
# to guessing, expect a plane that is level along $\beta$.

# %% tags=["hide-input"]
figure = draw.surfaces(surfaces[LABEL_FREE], title.format(LABEL_FREE), letters)
page.figure(figure, "outlier-fig4-label-free", alt.format("label-free"))

# %% [markdown]
# A surface is hard to read a number from. Seen from the side, the inferred surfaces are fans of
# lines; the darker the line, the fewer the gaps. The rings are OF's counts in the detection tables,
# whose $\beta$ the paper does not state. If we run what it ran, they lie within the fan.

# %% tags=["hide-input"]
figure = draw.slices(surfaces[INFERRED], "Fig. 4 from the side: inferred reading", printed, letters)
page.figure(figure, "outlier-fig4-lines", "A line per missing rate, under OF's printed counts.")

# %% [markdown]
# Plainer still is one number per ranking, its AUC: the chance that an outlier outscores an ordinary
# row, where one half is guessing. Look at each line's slope, and at whether it ever meets the
# printed AUC.

# %% tags=["hide-input"]
auc = {r: results[r].runs.set_index(["dataset", "repeat", "missing_rate"])["auc"] for r in READINGS}
auc = {reading: runs.unstack() for reading, runs in auc.items()}
means, spreads = (
    {reading: runs.groupby("dataset").agg(how).loc[sets] for reading, runs in auc.items()}
    for how in ("mean", "std")
)
title = "Fig. 4 as one number per ranking"
figure = draw.trends(means, spreads, title, published.auc()["OF"], letters)
page.figure(figure, "outlier-fig4-auc", "OF's AUC by missing rate on each set, under two readings.")
page.save(pd.concat(means, names=["reading"]), "outlier-fig4-auc")

# %% [markdown]
# ## Does detection fall on every set?
#
# Noise alone makes a slope negative half the time, so a fall must have a size. From the lowest rate
# to the highest, we ask for two things: fewer outliers found, on average over the depths, and a
# loss of AUC as large as the least that we would call a gain.


# %%
def falls(reading, name):
    """For each repeat, whether detection falls from the lowest rate to the highest."""
    found, area = hits[reading][name], auc[reading].loc[name].to_numpy().T
    return (found[-1] < found[0]) & (area[0] - area[-1] >= WORTHWHILE)


# %% tags=["hide-input"]
change = pd.DataFrame(index=pd.Index(sets, name="dataset"))
for r in READINGS:
    change[f"{r}, outliers found"] = [np.mean(hits[r][n][-1] - hits[r][n][0]) for n in sets]
    change[f"{r}, AUC"] = means[r].iloc[:, -1] - means[r].iloc[:, 0]
    change[f"{r}, repeats that fall"] = [falls(r, name).sum() for name in sets]
caption = f"The change from β = {rates[0]:.0%} to {rates[-1]:.0%}"
page.table(change, "outlier-fig4-change", caption=caption)

testable = complete and len(rates) > 1
falling = {
    r: change.index[(change[f"{r}, outliers found"] < 0) & (change[f"{r}, AUC"] <= -WORTHWHILE)]
    for r in READINGS
}
for reading in READINGS:
    page.claims.statement(
        "Fig. 4",
        "On all six complete sets, OF finds fewer outliers as more cells go missing (Section 5.4)",
        np.all([falls(reading, name) for name in six], axis=0) if testable else None,
        criterion="on each set, from the lowest rate to the highest, fewer outliers are found and "
        f"the AUC falls by at least {WORTHWHILE}",
        ours=f"on {falling[reading].isin(six).sum()} of {len(six)} sets",
        reading=reading,
    )
    page.claims.gain(
        "Fig. 4",
        "On average over the six sets, OF detects better with fewer gaps (Section 5.4)",
        -change.loc[six, f"{reading}, AUC"] if testable else None,
        unit="AUC",
        reading=reading,
    )

# %% [markdown]
# ## Is it better than filling the gaps?
#
# Table 4 counts the handling of gaps as OF's strength. The plainest alternative is to put each
# column's median in its gaps, and then to compute the same factor. We try both at the highest rate,
# label-free, on the same masks.

# %%
filled = {"gaps filled first": lambda X: outlier_factor(X.fillna(X.median()).fillna(0), lam)}
duel = compare(filled, sets, **page.experiment, missing_rate=rates[-1], beside="OF", progress=False)

# %% tags=["hide-input"]
duel = duel.auc().rename(columns={"OF": "gaps kept"})
duel["gain from keeping"] = duel["gaps kept"] - duel["gaps filled first"]
caption = f"OF's label-free AUC at β = {rates[-1]:.0%}"
page.table(duel, "outlier-fig4-filled", caption=caption)
_ = page.claims.gain(
    "Table 4",
    "OF deals well with missing values, which we take to mean better than filling in medians",
    duel.loc[six, "gain from keeping"] if complete else None,
    unit="AUC",
    reading=LABEL_FREE,
)

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
free, gain = means[LABEL_FREE].mean(), duel["gain from keeping"]
spared = [name for name in sets if name not in falling[LABEL_FREE]]
trend = (
    f"Detection falls with β on {len(falling[INFERRED])} of {len(sets)} sets under the inferred "
    f"reading, and on {len(falling[LABEL_FREE])} label-free"
    + (f" (not on {', '.join(spared)})" if spared else "")
    + f". From β = {rates[0]:.0%} to {rates[-1]:.0%}, the label-free mean AUC goes from "
    f"{free.iloc[0]:.3f} to {free.iloc[-1]:.3f}."
)
if len(rising := change.index[change[f"{LABEL_FREE}, AUC"] > 0]):
    trend += f" On {', '.join(rising)} it rises."
page.say(
    (trend if len(rates) > 1 else "One missing rate can show no trend.")
    + "\n\nThe paper puts the fall down to lost information, which filling the gaps cannot "
    f"restore. Filling does better than keeping them on {(gain < 0).sum()} of {len(sets)} sets, "
    f"and changes the mean AUC by {-gain.mean():+.3f}. [The audit](09-audit.ipynb) tests a second "
    "cause: the gaps themselves are scored as strange. Next come [the ROC curves](07-roc.ipynb)."
)
page.verdicts()
page.finish()
