# %% [markdown]
# # 14. The joint outlier factor
#
# > **This notebook goes beyond the papers.** The method is ours, and nothing here is a replication.
#
# The published factor [counts gaps](06-missing-rate.ipynb), and it is close to a
# [sum of per-column densities](03-outlier-factors.ipynb). `irvis.OutlierFactor` mends the first by
# treating a gap as no evidence, and here we take on the second. **Do granules over all columns at
# once keep up with what people usually do with an incomplete table?**

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
repeats = 1  # draws of the gaps for each set and condition
seed = 0
quick = False  # one repeat, and by default only the two smallest sets

# %% tags=["hide-input"]
import warnings

import numpy as np
import pandas as pd

from irvis import JointOutlierFactor, compare
from irvis.beyond import plots as draw
from irvis.beyond.peers import HARMLESS_WARNINGS, PEERS
from irvis.study.criteria import interval
from irvis.study.page import Page

page = Page("extensions/joint-factor", datasets=datasets, repeats=repeats, seed=seed, quick=quick)

# %% [markdown]
# ## What the factor misses
#
# We make up a clinic's records, lose some cells, and slip in an eight-year-old who is 185 cm tall.

# %%
rng = np.random.default_rng(seed)
age = rng.uniform(2, 30, 400)
height = np.minimum(78 + 6 * age, 174) * rng.normal(1, 0.045, 400)
clinic = pd.DataFrame({"age": age, "height": height, "pulse": rng.normal(75, 9, 400)})
clinic = clinic.mask(rng.random(clinic.shape) < 0.05)
child = 0
clinic.loc[child] = 8, 185, 75

# %% [markdown]
# The paper asks how many rows tolerate this one *in each attribute*. Plenty of patients are about
# eight, and plenty are about 185 cm, so both of the child's granules are crowded. We ask about all
# attributes at once. A fixed tolerance would then leave almost every granule empty, so we turn the
# question round: fix the granule's size, and measure how far we must go to fill it.

# %%
pair = clinic[["age", "height"]].dropna()
apart = (pair - pair.loc[child]).abs()
tolerant = apart <= 0.2 * (pair.max() - pair.min())
granules = {f"By {name} alone": pair.index[tolerant[name]] for name in pair}
granules["By both, the nearest"] = (apart / pair.std()).sum(axis=1).drop(child).nsmallest(5).index
alt = "The child has many neighbours in age and in height, but none nearby in both."
page.figure(draw.granules(pair, child, granules), "joint-granules", alt)

# %% [markdown]
# Three more things make a detector of it ([docs/detectors.md](../docs/detectors.md) has formulas).
#
# 1. **A gap is no evidence.** A row is compared on the cells that it has. Each contributes its
#    distance from the granule, less what is usual for a row with that many gaps.
# 2. **A clump cannot vouch for itself.** We seek one granule among all rows, and another in the
#    denser half of the table. The second sets the score, unless the first is much the further.
# 3. **One wild value is enough.** A sum over many columns hardly notices one cell. So a cell far
#    outside its own column adds an unbounded *surprise*.
#
# The score is still a sum over cells, so it comes with reasons. Here are new rows: the child, the
# child with no age, an adult of that height, and a pulse typed without its decimal point.

# %%
joint = JointOutlierFactor().fit(clinic)
new = pd.DataFrame(
    [[8, 185, 75], [None, 185, 75], [25, 185, 75], [25, 175, 755]], columns=clinic.columns
)
parts = joint.explain(new).add_prefix("from ")
reasons = new.astype("Int64").join(parts)
reasons = reasons.assign(score=parts.sum(axis=1), flagged=joint.predict(new) < 0)
page.table(reasons, caption="Four new rows, and the reasons", digits=1, missing="gap")

# %% [markdown]
# The automatic threshold is cautious: the child outscores the adult, but need not be flagged. Among
# many unrelated columns its signal would drown. To find a wrong cell, and what it should be, see
# [notebook 15](15-your-own-data.ipynb). The paper's outliers are classes, so the rest of this
# notebook is about strange rows.
#
# ## Against the usual detectors
#
# We use the paper's data sets without their decision column, under three conditions:
#
# - **as they come**, with only their own gaps, which are few;
# - **30% at random**, removed on top of those;
# - **30% by value**, where the chance of a gap rises with a value's rank in its column (MNAR). The
#   gaps then hide the very cells that make many outliers stand out.
#
# The peers fill gaps with medians or by iterative regression. kNN is the distance to the 20th
# neighbour after standard scaling, and LOF uses 20 neighbours. The peers see text as integer codes,
# and ours compares it by equality. Every method has one setting for all sets and gets the same
# masks. [docs/detectors.md](../docs/detectors.md) has a larger comparison, with IsolationForest
# and the per-column factors.
#
# This is not a blind test. Our design was chosen mainly on other tables, but some of those share a
# source with these, and we looked at the paper's to reject changes that did not carry over.

# %%
sets = page.datasets()
names = list(sets)
if page.quick and "datasets" not in page.parameters:
    names = sorted(sets, key=lambda name: sets[name].X.size)[:2]
JOINT = "JointOutlierFactor"
conditions = {
    "as they come": {"missing_rate": 0},
    "30% at random": {"missing_rate": 0.3},
    "30% by value": {"gaps": "MNAR", "missing_rate": 0.3},
}
text = {column for name in names for column in sets[name].X.select_dtypes(exclude="number")}


def joint_scores(X):  # `compare` hands over text as codes
    levels = dict.fromkeys(text & {*X}, "category")
    return JointOutlierFactor().fit(X.astype(levels)).outlier_factor_


def measure(condition):
    options = page.experiment | conditions[condition]
    result = compare({JOINT: joint_scores} | PEERS, names, beside=[], **options)
    return result.runs.assign(condition=condition)


with warnings.catch_warnings():
    warnings.filterwarnings("ignore", HARMLESS_WARNINGS)
    runs = pd.concat(map(measure, conditions))
page.runs(runs)

# %% [markdown]
# Read along a row to see what gaps cost a method, and down a column to compare the methods.
# Average precision cares more about the top of the ranking than the AUC does.

# %%
means = runs.pivot_table(["auc", "average_precision"], "method", "condition", sort=False)
auc, precision = means["auc"], means["average_precision"]
page.table(auc, "joint-auc", caption="Mean ROC AUC over the sets")
page.table(precision, "joint-average-precision", caption="Mean average precision over the sets")

# %% [markdown]
# A mean hides a good deal, so here is each set. By default each mask is drawn once, which makes a
# single set's figure rough.

# %%
by_set = runs.pivot_table("auc", ["condition", "dataset"], "method", sort=False)
ahead = by_set[list(PEERS)].sub(by_set[JOINT], axis=0)
alt = "For each set and kind of gap, how far each peer's AUC lies above or below ours."
page.figure(draw.leads(ahead), "joint-by-set", alt)

# %% [markdown]
# How sure are the differences? For each condition we take the peer with the best mean AUC, and our
# difference from it on each set. An interval that includes 0 shows no lead.

# %%
best = auc.drop(JOINT).idxmax()
lead = pd.DataFrame({condition: -ahead.loc[condition, peer] for condition, peer in best.items()})
summary = pd.DataFrame({"best peer": best, "ours less its AUC": lead.mean()})
summary[["from", "to"]] = [interval(lead[condition]) for condition in lead]
summary["sets won"], summary["sets"] = (lead > 0).sum(), len(lead)
caption = "The joint factor against the best peer, with 95% intervals"
page.table(summary.rename_axis("condition"), "joint-leads", caption=caption)

# %% [markdown]
# ## Conclusion
#
# Granules over several columns see what the paper's factor cannot, keep its reasons per cell, and
# need no imputer. We claim no lead in AUC over the usual detectors: these sets are few, and we
# consulted them. A gap that depends on the value *is* evidence, and we ignore it by design.

# %%
distance = lead.mean().abs().max()
page.conclude(
    "**Beyond the papers, our detectors need no gap filled**, and the joint one is level with the "
    f"best usual detector: on the paper's sets their mean AUCs are {distance:.3f} apart at most."
    + page.scope(names),
    distance < 0.05 and len(lead) > 2,
    finding="9-joint",
)

# %% [markdown]
# Next, try the detectors on [your own data](15-your-own-data.ipynb).

# %% tags=["hide-input"]
page.finish()
