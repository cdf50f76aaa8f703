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
from irvis.study import grid, published, ranking
from irvis.study.outlier.grid import AS_PRINTED, LABEL_FREE, METHODS, PROTOCOLS
from irvis.study.page import NOT_RUN, Page

page = Page("05-detection", "outlier")
sets = page.datasets("outlier")
runs = grid.run(sets, METHODS, [lam], [missing_rate], 1 if quick else repeats, seed)

cells = published.numbers("detection")
number = cells.groupby("dataset")["table"].first()
printed = {
    name: table.pivot(index="top_k", columns="method", values="found")[METHODS]
    for name, table in cells.groupby("dataset")
}

# %% [markdown]
# For every printed cell we count the outliers found in each repeat, under both
# [protocols](03-outlier-factors.ipynb).

# %%
rows = []
for (name, protocol, method), group in runs.groupby(grid.LEVELS[:3], observed=True):
    tops = printed[name].index
    hits = np.array([ranking.found(run.scores, run.truth, tops) for run in group.itertuples()])
    rows += [(name, protocol, method, k, each) for k, each in zip(tops, hits.T, strict=True)]
levels = ["dataset", "protocol", "method", "top_k"]
hits = pd.DataFrame(rows, columns=[*levels, "hits"]).set_index(levels)["hits"].sort_index()
found, spread = hits.map(np.mean), hits.map(lambda h: pd.Series(h).std())


def ours(name, protocol, values=found):
    """One of our tables in the paper's layout, or None if its data could not be had."""
    return values[name, protocol].unstack("method")[METHODS] if sets[name] else None


# %% [markdown]
# ## Fig. 3
#
# First from the paper's tables; then ours, as means over the repeats.

# %%
title = "Fig. 3. Outliers found: "
theirs = {name: printed[name] for name in sets}
page.figure(draw.detection(theirs, title + "from the paper's tables"), "outlier-fig3-paper")
for protocol, file in {AS_PRINTED: "outlier-fig3", LABEL_FREE: "outlier-fig3-label-free"}.items():
    tables = {name: ours(name, protocol) for name in sets}
    page.figure(draw.detection(tables, title + grid.OURS[protocol]), file)

# %% [markdown]
# ## Tables 5 to 16
#
# Click a title to open its table. Each depth has three lines: the paper's count with its coverage
# (the percentage of all outliers), then ours under each protocol, with the standard deviation over
# repeats. The paper heads its first column "Top ratio (%)", but prints a fraction.

# %%
sizes = published.numbers("datasets").set_index("dataset")
coverage = cells.set_index(["dataset", "top_k", "method"])["coverage_pct"]


def our_cell(name, protocol, method, k):
    if sets[name] is None:
        return NOT_RUN
    key, outliers = (name, protocol, method, k), sets[name].draw(seed).is_outlier.sum()
    sd = f" ± {spread[key]:.1f}" if spread[key] > 1e-9 else ""
    return f"{found[key]:.1f}{sd} ({found[key] / outliers:.0%})"


for name in sets:
    lines = []
    for k, counts in printed[name].iterrows():
        depth = f"{k / sizes.loc[name, 'objects']:.2f} ({k})"
        text = [f"{counts[m]} ({coverage[name, k, m] / 100:.0%})" for m in METHODS]
        lines.append([depth, "paper", *text])
        for protocol in PROTOCOLS:
            lines.append([depth, protocol, *(our_cell(name, protocol, m, k) for m in METHODS)])
            for method in METHODS:
                claim = f"{name}, {protocol}: {method} in the top {k}"
                runs_of_cell = hits.get((name, protocol, method, k))
                page.claims.estimate(f"Table {number[name]}", claim, counts[method], runs_of_cell)
    table = pd.DataFrame(lines, columns=["Top ratio (rows)", "Source", *METHODS])
    page.table(table, f"outlier-table{number[name]:02}", show=False)
    page.folded(f"Table {number[name]}: {name}" + ("" if sets[name] else f" ({NOT_RUN})"), table)

# %% [markdown]
# How close are we? This is the percentage of printed cells that the [ledger's](19-ledger.ipynb)
# rule calls exact or consistent.

# %%
ledger = page.claims.frame().query("verdict != 'not run'")
parts = ledger["claim"].str.extract(r", (?P<protocol>.+): (?P<method>\w+) in")
agree = (ledger["verdict"] != "differs").groupby([parts["protocol"], parts["method"]]).mean()
page.table(100 * agree.unstack()[METHODS], "outlier-detection-agreement", digits=0)


# %% [markdown]
# ## What the paper says about them
#
# The text says that OF is best at every depth on three sets, and that on every set it leads either
# early or late. We take "leads" to include a tie, and "early or late" to mean at any printed depth.


# %%
def leads(table):
    return table["OF"] >= table.drop(columns="OF").max(axis=1) - 1e-9


everywhere = ["bone-marrow", "glass", "blood-transfusion"]
sources = {"the paper's tables": printed} | {p: {n: ours(n, p) for n in sets} for p in PROTOCOLS}
share = {}
for source, tables in sources.items():
    lead = {name: leads(table) for name, table in tables.items() if table is not None}
    share[source] = pd.Series({name: f"{x.sum()} of {len(x)}" for name, x in lead.items()})
    for name in everywhere:
        holds = lead[name].all() if name in lead else None
        claim, evidence = f"{name}, {source}: OF is best at every depth", share[source].get(name)
        page.claims.statement(f"Table {number[name]}", claim, holds, f"at {evidence} depths")
    somewhere = sum(x.any() for x in lead.values())
    claim = f"{source}: on every set, OF leads at some depth"
    page.claims.statement("Fig. 3", claim, somewhere == len(lead), f"on {somewhere} of {len(lead)}")
    share[source]["all"] = f"{sum(map(sum, lead.values()))} of {sum(map(len, lead.values()))}"
share = pd.DataFrame(share).reindex([*sets, "all"]).rename_axis("depths where OF leads")
page.table(share, "outlier-detection-leads")

# %% [markdown]
# ## Conclusion

# %%
in_print, as_printed, label_free = share.loc["all"]
page.say(
    f"In the paper's tables OF leads, or shares the lead, at {in_print} depths. In ours it does so "
    f"at {as_printed} when every method sees the decision column, and at {label_free} when none "
    f"does. Of OF's own printed counts, {agree[AS_PRINTED, 'OF']:.0%} agree with ours with the "
    f"column in, and {agree[LABEL_FREE, 'OF']:.0%} with it out. Next: what happens as "
    f"[more cells go missing](06-missing-rate.ipynb)."
)
