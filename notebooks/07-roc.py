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

from irvis.study import published
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import LABEL_FREE, WITH_LABEL, readings, tidy
from irvis.study.page import Page

page = Page("07-roc", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick)
sets = [name for name, data in page.datasets("outlier").items() if data]
results = readings(sets, **page.experiment)
page.runs(tidy(results))

# %% [markdown]
# ## One threshold: Table 17
#
# The paper's Table 17 is an empty confusion matrix. We fill it for the original breast cancer set,
# label-free, flagging the rows whose factor reaches $\mu$.

# %%
run = results[LABEL_FREE].at(dataset="breast-cancer-original", method="OF").rankings.iloc[0]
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
assert np.isclose(ranking.auc(run.scores, run.truth), (lead > 0).mean() + (lead == 0).mean() / 2)
assert np.isclose(
    ranking.auc(run.scores, run.truth), roc_auc_score(run.truth, run.scores.round(10))
)

# %% [markdown]
# ## Every threshold: Fig. 5
#
# Each curve is the mean of the repeats' curves.

# %%
for reading, file in {WITH_LABEL: "outlier-fig5", LABEL_FREE: "outlier-fig5-label-free"}.items():
    page.figure(results[reading].figure(5), file)

# %% [markdown]
# ## Table 18
#
# Each set has three lines: the paper's AUC, and ours under each reading.

# %%
cells = published.read("auc").set_index(["dataset", "method"])["auc"]
auc = {"paper": published.auc()} | {reading: result.auc() for reading, result in results.items()}
for reading, result in results.items():
    ours = result.runs.groupby(["dataset", "method"])["auc"].agg(list)
    for (name, method), printed in cells.items():
        claim = f"{name}, {reading}: AUC of {method}"
        page.claims.estimate("Table 18", claim, printed, ours.get((name, method)), reading=reading)
page.table(pd.concat(auc, names=["source"]).swaplevel().loc[sets], "outlier-table18")

# %% [markdown]
# ## Conclusion

# %%
ran = auc["paper"].index.intersection(sets)
page.table(pd.DataFrame({s: t.loc[ran].mean() for s, t in auc.items()}).T.rename_axis("mean AUC"))
wins = {source: (table.loc[ran].idxmax(axis=1) == "OF").sum() for source, table in auc.items()}
for reading in results:
    claim = f"{reading}: OF's curve encloses the most area on most sets"
    evidence = f"on {wins[reading]} of {len(ran)}"
    page.claims.statement("Fig. 5", claim, wins[reading] > len(ran) / 2, evidence)
miss = {p: (auc[p] - auc["paper"]).abs().mean() for p in results}
nearer_with = [m for m in auc["paper"] if miss[WITH_LABEL][m] < miss[LABEL_FREE][m]]
page.say(
    f"Of these {len(ran)} sets, OF has the highest AUC on {wins['paper']} in the paper, on "
    f"{wins[WITH_LABEL]} in our run with the decision column, and on {wins[LABEL_FREE]} without "
    f"it. The column brings our AUCs nearer the paper's for {len(nearer_with)} of the methods "
    f"({', '.join(nearer_with) or 'none'}); [the audit](09-audit.ipynb) takes that up. First, "
    f"[the rank tests](08-ranks.ipynb)."
)

# %%
page.finish()
