# %% [markdown]
# # 5. How many outliers are near the top? (Tables 5 to 16, Fig. 3)
#
# An analyst has time to examine only so many rows. The paper's main tables ask how many true
# outliers are among the first $k$ of each method's ranking.
#
# Several methods give many rows the same score, and several files are sorted by class, so breaking
# ties by row order would hand out free hits. We count the average over all ways to break a tie.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %%
import numpy as np
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import LABEL_FREE, WITH_LABEL, readings
from irvis.study.page import Page

page = Page(
    "05-detection", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick
)
sets = [name for name, data in page.datasets("outlier").items() if data]
results = readings(sets, **page.experiment)
printed = published.found()
number = published.numbers("detection").groupby("dataset")["table"].first()
found = {k: {name: result.found(name) for name in sets} for k, result in results.items()}

# %% [markdown]
# ## Fig. 3
#
# First from the paper's tables; then ours, as means over the repeats.

# %%
title = "Fig. 3. Outliers found: "
page.figure(draw.detection(printed, title + "from the paper's tables"), "outlier-fig3-paper")
for reading, file in {WITH_LABEL: "outlier-fig3", LABEL_FREE: "outlier-fig3-label-free"}.items():
    page.figure(draw.detection(found[reading], f"{title}ours, {reading}"), file)

# %% [markdown]
# ## Tables 5 to 16
#
# Click a title to open its table. Each depth has three lines: the paper's count, then ours under
# each reading. The paper heads its first column "Top ratio (%)", but prints a fraction.

# %%
verdicts = []
for name, counts in printed.items():
    item = f"Table {number[name]}"
    for reading, result in results.items():
        for method, column in counts.astype(int).items():
            hits = np.empty((0, len(column)))
            if name in sets:
                hits = result.at(dataset=name, method=method).each(ranking.found, column.index)
            for (k, count), ours in zip(column.items(), np.transpose(hits), strict=True):
                claim = f"{name}, {reading}: {method} in the top {k}"
                verdict = page.claims.estimate(item, claim, count, ours, reading=reading)
                verdicts.append((reading, method, verdict))
    lines = {"paper": counts} | {k: tables[name] for k, tables in found.items() if name in sets}
    table = pd.concat(lines, names=["source"]).swaplevel().loc[counts.index]
    page.save(table, f"outlier-table{number[name]:02}")
    page.folded(f"{item}: {name}", table.round(1).reset_index())

# %% [markdown]
# How close are we? This is the percentage of printed cells that the [ledger's](19-ledger.ipynb)
# rule calls exact or consistent.

# %%
ledger = pd.DataFrame(verdicts, columns=["reading", "method", "verdict"])
ledger = ledger.query("verdict != 'not run'").assign(agrees=ledger["verdict"] != "differs")
agree = ledger.groupby(["reading", "method"], sort=False)["agrees"].mean()
page.table(100 * agree.unstack(sort=False), "outlier-detection-agreement", digits=0)


# %% [markdown]
# ## What the paper says about them
#
# The text says that OF is best at every depth on three sets, and that on every set it leads either
# early or late. We take "leads" to include a tie, and "early or late" to mean at any printed depth.


# %%
def leads(table):
    return table["OF"] >= table.drop(columns="OF").max(axis=1) - 1e-9


everywhere = ["bone-marrow", "glass", "blood-transfusion"]
share = {}
for source, tables in ({"the paper's tables": printed} | found).items():
    lead = {name: leads(table) for name, table in tables.items()}
    share[source] = {name: x.sum() for name, x in lead.items()}
    for name in everywhere:
        holds = lead[name].all() if name in lead else None
        claim = f"{name}, {source}: OF is best at every depth"
        evidence = f"at {share[source].get(name)} of {len(printed[name])} depths"
        page.claims.statement(f"Table {number[name]}", claim, holds, evidence)
    somewhere = sum(x.any() for x in lead.values())
    claim = f"{source}: on every set, OF leads at some depth"
    page.claims.statement("Fig. 3", claim, somewhere == len(lead), f"on {somewhere} of {len(lead)}")
share["depths"] = {name: len(table) for name, table in printed.items()}
share = pd.DataFrame(share, dtype="Int64").rename_axis("depths where OF leads")
page.table(share, "outlier-detection-leads")

# %% [markdown]
# ## Conclusion

# %%
in_print, with_label, label_free, depths = share.dropna().sum()
page.say(
    f"In the paper's tables OF leads, or shares the lead, at {in_print} of {depths} depths. In "
    f"ours it does so at {with_label} when every method sees the decision column, and at "
    f"{label_free} when none does. "
    f"Of OF's own printed counts, {agree[WITH_LABEL, 'OF']:.0%} agree with ours with the "
    f"column in, and {agree[LABEL_FREE, 'OF']:.0%} with it out. Next: what happens as "
    f"[more cells go missing](06-missing-rate.ipynb)."
)

# %%
page.finish()
