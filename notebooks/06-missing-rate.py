# %% [markdown]
# # 6. More and more gaps (Fig. 4)
#
# A method made for incomplete tables should lose its grip slowly as cells disappear. The paper
# takes its six complete sets, removes a share $\beta$ of the cells at random (equation 22), and
# reports that the factor finds fewer outliers as $\beta$ grows.
#
# Within a repeat, each higher rate removes the same cells and some more, so that the rates differ
# by the gaps and not by luck.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rates = [0.02, 0.04, 0.06, 0.08, 0.10, 0.12, 0.14, 0.16]
repeats = 10
seed = 0
quick = False  # one repeat

# %%
import numpy as np
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study.outlier.readings import LABEL_FREE, WITH_LABEL, readings
from irvis.study.page import Page

page = Page(
    "06-missing-rate", lam=lam, missing_rates=missing_rates, repeats=repeats, seed=seed, quick=quick
)
sets = [name for name, data in page.datasets("outlier").items() if data and data.entry.masked]
rates = sorted(set(page.parameters["missing_rates"]))
results = readings(sets, **page.experiment, missing_rate=rates, beside=["OF"])
surfaces = {
    reading: {
        name: pd.DataFrame({rate: result.at(missing_rate=rate).found(name)["OF"] for rate in rates})
        for name in sets
    }
    for reading, result in results.items()
}

# %% [markdown]
# ## Fig. 4
#
# The paper draws surfaces. We take the depths of its [detection tables](05-detection.ipynb).

# %%
title = "Fig. 4. Outliers found by OF as cells go missing: "
page.figure(draw.surfaces(surfaces[WITH_LABEL], title + WITH_LABEL), "outlier-fig4")
page.figure(draw.surfaces(surfaces[LABEL_FREE], title + LABEL_FREE), "outlier-fig4-label-free")

# %% [markdown]
# A surface is hard to read a number from. Seen from the side, the first set of surfaces is a fan of
# lines; the darker the line, the fewer the gaps.

# %%
page.figure(draw.slices(surfaces[WITH_LABEL], title + WITH_LABEL), "outlier-fig4-lines")

# %% [markdown]
# Plainer still is one number per ranking, its AUC: the chance that an outlier outscores an ordinary
# row, where one half is guessing.

# %%
means, spreads = (
    {
        p: r.runs.pivot_table("auc", "dataset", "missing_rate", how, sort=False, dropna=False)
        for p, r in results.items()
    }
    for how in ("mean", "std")
)
figure = draw.trends(means, spreads, "Fig. 4 as one number per ranking", "missing rate β")
page.figure(figure, "outlier-fig4-auc")
page.save(pd.concat(means, names=["reading"]), "outlier-fig4-auc")

# %% [markdown]
# ## Does detection fall on every set?
#
# We average each surface over its depths and fit a straight line along $\beta$. The table gives the
# line's change from the lowest rate to the highest, in outliers found; the claim holds where it is
# negative.

# %%
change = pd.DataFrame(np.nan, pd.Index(sets, name="dataset"), list(results))
for reading in results:
    for name, found in surfaces[reading].items():
        holds = None
        if len(rates) > 1:
            slope = np.polyfit(rates, found.mean(), 1)[0]
            change.loc[name, reading] = round(slope * np.ptp(rates), 9)
            holds = change.loc[name, reading] < 0
        claim = f"{name}, {reading}: fewer outliers are found as β grows"
        page.claims.statement("Fig. 4", claim, holds, f"{change.loc[name, reading]:+.1f} outliers")
page.table(change, "outlier-fig4-change", digits=1)

# %% [markdown]
# ## Conclusion

# %%
falls, auc = (change < 0).sum(), {p: means[p].mean() for p in results}
page.say(
    f"Detection falls with β on {falls[WITH_LABEL]} of {change[WITH_LABEL].count()} sets with the "
    f"decision column, and on {falls[LABEL_FREE]} without. From β = {rates[0]:.0%} to "
    f"{rates[-1]:.0%} the mean AUC goes from {auc[WITH_LABEL].iloc[0]:.3f} to "
    f"{auc[WITH_LABEL].iloc[-1]:.3f} with it, and from {auc[LABEL_FREE].iloc[0]:.3f} to "
    f"{auc[LABEL_FREE].iloc[-1]:.3f} without. The paper puts the fall down to lost information. "
    f"[The audit](09-audit.ipynb) tests a second cause: the gaps themselves are scored as strange."
)

# %%
page.finish()
