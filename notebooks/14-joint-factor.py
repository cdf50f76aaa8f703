# %% [markdown]
# # 14. The joint outlier factor
#
# > **This notebook goes beyond the papers.** The method is ours, and nothing here is a replication.
#
# The published factor [counts gaps](06-missing-rate.ipynb), and it is close to a
# [sum of per-column densities](03-outlier-factors.ipynb). `irvis.OutlierFactor` mends the first by
# treating a gap as no evidence. Here we take on the second, and then ask: does the result keep up
# with what people usually do with an incomplete table?

# %% tags=["parameters"]
repeats = 1  # draws of the gaps for each set and condition
seed = 0
quick = False  # one repeat, on two small sets

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import CellOutlierFactor, JointOutlierFactor, OutlierFactor, compare
from irvis.beyond import peers
from irvis.beyond import plots as draw
from irvis.beyond.peers import JOINT, OURS, PEERS, PER_COLUMN, PUBLISHED
from irvis.study.criteria import interval
from irvis.study.outlier import trials
from irvis.study.page import Page

page = Page("14-joint-factor", repeats=repeats, seed=seed, quick=quick)

# %% [markdown]
# ## What the factor misses
#
# We make up a clinic's records, lose some cells, and slip in an eight-year-old who is 185 cm tall.
# Plenty of patients are about eight, and plenty are about 185 cm.

# %%
rng = np.random.default_rng(seed)
age = rng.uniform(2, 30, 400)
clinic = pd.DataFrame(
    {
        "age": age,
        "height": np.minimum(78 + 6 * age, 174) * rng.normal(1, 0.045, 400),
        "pulse": rng.normal(75, 9, 400),
    }
).mask(rng.random((400, 3)) < 0.05)
child = 0
clinic.loc[child] = 8, 185, 75

per_column, joint = OutlierFactor().fit(clinic), JointOutlierFactor().fit(clinic)
scores = {PER_COLUMN: per_column.outlier_factor_, JOINT: joint.outlier_factor_}
alt = "Height against age, with the tall child's rank under each of the two factors."
page.figure(draw.rankings(clinic, scores, child, top=5), "joint-missed", alt=alt)

# %% [markdown]
# The ringed point is the child. No single column gives it away, so only a score that looks at
# columns together can put it near the top.
#
# ## The idea
#
# The paper asks how many rows tolerate this one *in each attribute*, and both of the child's
# granules are crowded. We ask about all attributes at once. A fixed tolerance would then leave
# almost every granule empty, so we turn the question round: fix the granule's size, and measure how
# far we must go to fill it. The right-hand panel sketches that with the five nearest rows.

# %% tags=["hide-input"]
pair = clinic[["age", "height"]].dropna()
apart = ((pair - pair.loc[child]).abs() / pair.std()).sum(axis=1).drop(child)
nearest = apart.nsmallest(5).index.to_numpy()
alt = "The child has many neighbours in age and in height, but none nearby in both."
page.figure(draw.granules(pair, child, per_column.lam, nearest), "joint-granules", alt=alt)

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
new = pd.DataFrame(
    [[8, 185, 75], [None, 185, 75], [25, 185, 75], [25, 175, 755]], columns=clinic.columns
)
parts = joint.explain(new).add_prefix("from ")
verdicts = {"score": parts.sum(axis=1), "flagged": np.where(joint.predict(new) < 0, "yes", "no")}
reasons = new.astype("Int64").join(parts).assign(**verdicts)
page.table(reasons, caption="Four new rows, and the reasons", digits=1, missing="gap")

# %% [markdown]
# ## From strange rows to wrong cells
#
# The joint factor ranks the child high, but not high enough to flag it, and unrelated columns
# would drown the signal. Nor can it say what the record should have been. `CellOutlierFactor` takes
# the paper's question, whether the other attributes can describe this one, down to the cell: *given
# the rest of its row, how improbable is this value?* It predicts each column from the others, and
# how far off that prediction usually is. A row scores its worst cell
# ([docs/cells.md](../docs/cells.md)).

# %%
suspects = CellOutlierFactor().fit(clinic).suspects(new)
suspects["rests_on"] = suspects["rests_on"].str.join(", ")
page.table(suspects, caption="The suspect cells of the four new rows", digits=1)

# %% [markdown]
# `low` and `high` bound what is usual for such a row. Either of two cells that contradict each
# other may be the wrong one, so read `rests_on` too. A wrong cell and a rare class are different
# things, and the paper's outliers are classes. So the rest of this notebook is about strange rows.
#
# ## Against the usual detectors
#
# We use the paper's data sets without their decision column, as a user would have them, under
# four conditions:
#
# - **as they come**, with only their own gaps, which are few;
# - **10%** and **30% at random**, removed on top of those;
# - **30% by value**, where the chance of a gap rises from 0 for a column's lowest value to 60% for
#   its highest. The gaps then hide the very cells that make many outliers stand out.
#
# The peers fill gaps with medians or by iterative regression, except IsolationForest, which takes
# them as they are. kNN is the distance to the 20th neighbour after standard scaling, and LOF uses
# 20 neighbours. The peers see text as integer codes, and ours compare it by equality. Every method
# has one setting for all sets and gets the same masks. By default each mask is drawn once, so a
# single set's figure is rough; the intervals below, taken over the sets, include that noise.
#
# This is not a blind test. Our design was chosen mainly on other tables, but some of those share a
# source with these, and we looked at the paper's to reject changes that did not carry over.

# %%
sets = page.datasets()
small = ["computer-hardware", "glass"]
sets = {name: data for name, data in sets.items() if name in small or not page.quick}
OWN = "as they come"
conditions = {
    OWN: (trials.gaps_at_random, 0),
    "10% at random": (trials.gaps_at_random, 0.1),
    "30% at random": (trials.gaps_at_random, 0.3),
    "30% by value": (peers.gaps_by_value, 0.3),
}

options = page.experiment | {"beside": [], "progress": False}
runs = pd.concat(
    compare(OURS | PEERS, list(sets), missing_rate=rate, gaps=remove, **options).runs.assign(
        condition=condition
    )
    for condition, (remove, rate) in conditions.items()
).rename(columns={"auc": "AUC", "average_precision": "AP"})


def mean(runs, value):
    return runs.pivot_table(value, "method", "condition", sort=False).rename_axis(columns=None)


# %% [markdown]
# Read along a row to see what gaps cost a method, and down a column to compare the methods.

# %% tags=["hide-input"]
auc = mean(runs, "AUC")
with_gaps = [name for name, data in sets.items() if data.X.isna().any(axis=None)]
shown = auc.copy()
if with_gaps:
    own = mean(runs[runs["dataset"].isin(with_gaps)], "AUC")[OWN]
    shown.insert(1, f"the {len(with_gaps)} with gaps of their own", own)
page.table(shown, "joint-auc", caption="Mean ROC AUC over the sets")

# %% [markdown]
# Average precision cares more about the top of the ranking.

# %% tags=["hide-input"]
precision = mean(runs, "AP")
page.table(precision, "joint-average-precision", caption="Mean average precision over the sets")

# %% [markdown]
# How sure are the differences? For each condition we take the peer with the best mean AUC, and our
# difference from it on each set. An interval that includes 0 shows no lead.

# %% tags=["hide-input"]
by_set = {
    condition: part.pivot_table("AUC", "dataset", "method", sort=False)[[JOINT, *PEERS]]
    for condition, part in runs.groupby("condition", sort=False)
}
best = auc.loc[list(PEERS)].idxmax()
lead = pd.DataFrame({c: table[JOINT] - table[best[c]] for c, table in by_set.items()})
ends = pd.DataFrame([interval(lead[c].to_numpy()) for c in lead], lead.columns, ["from", "to"])
summary = pd.DataFrame({"best peer": best, "ours less its AUC": lead.mean()}).join(ends)
page.table(
    summary.assign(**{"sets won": (lead > 0).sum(), "sets": len(lead)}).rename_axis("condition"),
    "joint-leads",
    caption="The joint factor against the best peer, with 95% intervals",
)
heavy = auc["30% at random"]

# %% [markdown]
# ## Where ours loses
#
# A mean hides a good deal. The scale below is even up to ±0.1 and compressed beyond.

# %% tags=["hide-input"]
rival = auc.loc[list(PEERS)].mean(axis=1).idxmax()
alt = "For each set and kind of gap, how far each peer's AUC lies above or below ours."
page.figure(draw.leads(by_set, JOINT, rival), "joint-by-set", alt=alt)

# %% [markdown]
# These are the sets on which some peer does better, on average over the four conditions. Picking
# the peer set by set uses the labels, which a user would not have.

# %% tags=["hide-input"]
overall = runs.pivot_table("AUC", "dataset", "method")
rivals = overall[list(PEERS)]
losses = pd.DataFrame(
    {"ours": overall[JOINT], "best peer": rivals.idxmax(axis=1), "its AUC": rivals.max(axis=1)}
)
losses["difference"] = losses["ours"] - losses["its AUC"]
losses = losses[losses["difference"] < 0].sort_values("difference")
page.table(losses, "joint-losses", caption="The sets on which a peer does better")

# %% tags=["hide-input"]
hard = overall.index[overall.max(axis=1) < 0.65]
if len(hard):
    page.say(
        f"On {len(hard)} of the {len(overall)} sets ({', '.join(hard)}) no method reaches 0.65: "
        "the rows that the paper calls outliers are a class, and hardly stranger than the rest."
    )
page.say(
    f"When gaps depend on the value, our mean AUC is {auc.loc[JOINT, '30% by value']:.3f}, against "
    f"{heavy[JOINT]:.3f} with as many at random. Such a gap *is* evidence, and we ignore it by "
    f"design. The published factor, which counts gaps, moves from {heavy[PUBLISHED]:.3f} to "
    f"{auc.loc[PUBLISHED, '30% by value']:.3f}."
)

# %% [markdown]
# ## Conclusion
#
# Granules over several columns see what the paper's factor cannot, keep its reasons per cell, and
# need no imputer. We claim no lead in AUC over the usual detectors: these sets are few, and we
# consulted them. No method wins everywhere, and gaps that depend on the value remain a weakness.

# %% tags=["hide-input"]
page.conclude(
    "**Beyond the papers, our detectors need no gap filled**, and the joint one is level with the "
    f"best usual detector: on the paper's sets their mean AUCs are {lead.mean().abs().max():.3f} "
    "apart at most.",
    finding="9-joint",
)

# %% [markdown]
# [docs/detectors.md](../docs/detectors.md) has a larger comparison. Next, try it on
# [your own data](15-your-own-data.ipynb).

# %%
page.finish()
