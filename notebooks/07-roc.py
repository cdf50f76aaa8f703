# %% [markdown]
# # 7. ROC curves and their areas (Table 17, Fig. 5, Table 18)
#
# A count at one depth depends on the depth. The ROC curve shows all depths at once, and the area
# under it, the AUC, is the number on which the paper rests its conclusion.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from irvis.plots import experiments as draw
from irvis.study import grid, published, ranking
from irvis.study.outlier.grid import AS_PRINTED, LABEL_FREE, METHODS, PROTOCOLS, where
from irvis.study.page import Page

page = Page("07-roc", "outlier")
sets = page.datasets("outlier")
runs = grid.run(sets, METHODS, [lam], [missing_rate], 1 if quick else repeats, seed)

# %% [markdown]
# ## One threshold: Table 17
#
# The paper's Table 17 is an empty confusion matrix. We fill it for the original breast cancer set,
# label-free, flagging the rows whose factor reaches $\mu$.

# %%
run = where(runs, dataset="breast-cancer-original", protocol=LABEL_FREE, method="OF").iloc[0]
flagged = run.scores >= ranking.threshold(run.scores, run.truth)
(TP, FN), (FP, TN) = matrix = [
    [(actual & predicted).sum() for predicted in (flagged, ~flagged)]
    for actual in (run.truth, ~run.truth)
]
table_17 = pd.DataFrame(matrix, ["outlier", "inlier"], ["predicted outlier", "predicted inlier"])
page.table(table_17.rename_axis("actual"), "outlier-table17")
page.claims.described("Table 17", "The confusion matrix, filled in for one data set")

TPR, FPR = TP / (TP + FN), FP / (FP + TN)  # equation 23
page.say(f"The true positive rate is {TPR:.3f}, and the false positive rate {FPR:.3f}.")

# %% [markdown]
# That pair is one point of the curve. The area has a meaning of its own: the chance that a random
# outlier outscores a random inlier, a tie counting half.

# %%
curve = np.column_stack(ranking.roc(run.scores, run.truth))
assert np.isclose(curve, [FPR, TPR]).all(axis=1).any()
lead = np.subtract.outer(run.scores[run.truth], run.scores[~run.truth]).round(10)
assert np.isclose(run.auc, (lead > 0).mean() + (lead == 0).mean() / 2)
assert np.isclose(run.auc, roc_auc_score(run.truth, run.scores.round(10)))

# %% [markdown]
# ## Every threshold: Fig. 5
#
# Each curve is the mean of the repeats' curves.

# %%
false_rates = np.linspace(0, 1, 201)
runs["curve"] = [
    np.interp(false_rates, *ranking.roc(run.scores, run.truth)) for run in runs.itertuples()
]
for protocol, file in {AS_PRINTED: "outlier-fig5", LABEL_FREE: "outlier-fig5-label-free"}.items():
    panels = dict.fromkeys(sets)
    for name, own in where(runs, protocol=protocol).groupby("dataset", observed=True):
        curves = {m: np.mean(list(where(own, method=m)["curve"]), axis=0) for m in METHODS}
        panels[name] = pd.DataFrame(curves, false_rates)
    page.figure(draw.roc(panels, f"Fig. 5. ROC curves: {grid.OURS[protocol]}"), file)

# %% [markdown]
# ## Table 18
#
# Each set has three lines: the paper's AUC, and ours under each protocol. Ranks are in brackets.

# %%
cells = published.read("auc").set_index(["dataset", "method"])["auc"]
auc = {"paper": published.auc()}
text = {"paper": cells.unstack().loc[list(sets), METHODS]}
for protocol in PROTOCOLS:
    own = where(runs, protocol=protocol)
    auc[protocol], text[protocol] = grid.by_dataset(own, "method"), grid.with_spread(own, "method")
    for name in sets:
        for method in METHODS:
            ours = where(own, dataset=name, method=method)["auc"]
            claim = f"{name}, {protocol}: AUC of {method}"
            page.claims.estimate("Table 18", claim, cells[name, method], ours)

for source, table in auc.items():
    ranks = table.rank(axis=1, ascending=False).map(lambda rank: f" ({rank:g})")
    text[source] = (text[source].fillna("") + ranks).where(table.notna())
table_18 = pd.concat(text, names=["source"]).swaplevel().loc[list(sets)]
page.table(table_18.rename_axis(columns=None), "outlier-table18")

# %% [markdown]
# ## Conclusion

# %%
ran = auc[AS_PRINTED].dropna().index
page.table(pd.DataFrame({s: t.loc[ran].mean() for s, t in auc.items()}).T.rename_axis("mean AUC"))
wins = {source: (table.loc[ran].idxmax(axis=1) == "OF").sum() for source, table in auc.items()}
for protocol in PROTOCOLS:
    claim = f"{protocol}: OF's curve encloses the most area on most sets"
    evidence = f"on {wins[protocol]} of {len(ran)}"
    page.claims.statement("Fig. 5", claim, wins[protocol] > len(ran) / 2, evidence)
miss = {p: (auc[p] - auc["paper"]).abs().mean() for p in PROTOCOLS}
nearer_with = [m for m in METHODS if miss[AS_PRINTED][m] < miss[LABEL_FREE][m]]
page.say(
    f"Of these {len(ran)} sets, OF has the highest AUC on {wins['paper']} in the paper, on "
    f"{wins[AS_PRINTED]} in our run with the decision column, and on {wins[LABEL_FREE]} without "
    f"it. The column brings our AUCs nearer the paper's for {len(nearer_with)} of the methods "
    f"({', '.join(nearer_with) or 'none'}); [the audit](09-audit.ipynb) takes that up. First, "
    f"[the rank tests](08-ranks.ipynb)."
)
