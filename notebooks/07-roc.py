# %% [markdown]
# # 7. ROC curves and their areas (Table 17, Fig. 5, Table 18)
#
# A count at one depth depends on the depth. The ROC curve shows all depths at once, and the area
# under it, the AUC, is the number on which the paper rests its conclusion. **Do we get its AUCs,
# and is OF the highest and the steadiest of the eight?**

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import distance, shuffles
from irvis.study.forms import Form
from irvis.study.outlier import ranking
from irvis.study.outlier.friedman import ranks
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, readings, tidy
from irvis.study.outlier.results import auc_form
from irvis.study.page import Page

page = Page("07-roc", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick)
sets = list(page.datasets("outlier"))
results = readings(sets, **page.experiment)
page.runs(tidy(results))
READINGS = [LABEL_FREE, INFERRED]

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
TPR, FPR = TP / (TP + FN), FP / (FP + TN)  # equation 23

# %% tags=["hide-input"]
table_17 = pd.DataFrame(matrix, ["outlier", "inlier"], ["predicted outlier", "predicted inlier"])
caption = "Table 17. OF's confusion matrix on breast-cancer-original, label-free"
page.table(table_17.rename_axis("actual"), "outlier-table17", caption=caption)
page.claims.described("Table 17", "A threshold sorts the rows into a confusion matrix's four cells")
page.say(f"The true positive rate is {TPR:.3f}, and the false positive rate {FPR:.3f}.")

# %% [markdown]
# That pair is one point of the curve. The area has a meaning of its own: the chance that a random
# outlier outscores a random inlier, a tie counting half.

# %%
curve, area = (
    np.column_stack(ranking.roc(run.scores, run.truth)),
    ranking.auc(run.scores, run.truth),
)
assert np.isclose(curve, [FPR, TPR]).all(axis=1).any()
lead = np.subtract.outer(run.scores[run.truth], run.scores[~run.truth]).round(10)
assert np.isclose(area, (lead > 0).mean() + (lead == 0).mean() / 2)
assert np.isclose(area, roc_auc_score(run.truth, run.scores.round(10)))

# %% [markdown]
# ## Every threshold: Fig. 5
#
# The paper prints no coordinates for its curves, but its [detection tables](05-detection.ipynb)
# imply some. If the top $k$ rows hold $h$ outliers, the other $k - h$ are false positives.

# %%
paper, points = published.sets(), {}
for name, table in published.found().items():
    rows, outliers = paper.loc[name, ["objects", "outliers"]]
    points[name] = {
        method: pd.Series(h.to_numpy() / outliers, (h.index - h) / (rows - outliers))
        for method, h in table.items()
    }

# %% [markdown]
# We lay those points over our curves, which are means over the repeats. First the
# [inferred reading](03-outlier-factors.ipynb). The nearer a curve comes to the top left corner, the
# better; and where we reproduce the paper, OF's thick line threads the rings.


# %% tags=["hide-input"]
def figure_5(reading, title):
    curves = {name: results[reading].roc(name) for name in sets}
    return draw.roc(curves, f"Fig. 5. ROC curves: {title}", points, paper["letter"])


alt = "Our ROC curves, {}, under the points that the printed counts imply."
figure = figure_5(INFERRED, "inferred reading (OF with the label, the baselines without)")
page.figure(figure, "outlier-fig5", alt.format("under the inferred reading"))

# %% [markdown]
# Now label-free. Only the thick line moves. Watch for panels where it sinks from the rings towards
# the pale diagonal, which is guessing.

# %% tags=["hide-input"]
figure = figure_5(LABEL_FREE, "label-free reading")
page.figure(figure, "outlier-fig5-label-free", alt.format("label-free"))

# %% [markdown]
# ## Table 18
#
# The areas, with each set's ranks in brackets and its winner in bold. First the paper's table, with
# its rows in the order of Table 3.

# %% tags=["hide-input"]
printed = published.auc()
METHODS, ran = list(printed), [name for name in printed.index if name in sets]
complete = len(ran) == len(printed)
auc = {"paper": printed} | {reading: results[reading].auc() for reading in READINGS}
page.save(pd.concat(auc, names=["source"]).swaplevel().loc[sets], "outlier-table18")
page.form(auc_form(printed, "Table 18. AUC (rank), from the paper", 4), "outlier-table18-paper")

# %% [markdown]
# Ours under the inferred reading. Compare the first column with the paper's, and the last row.

# %% tags=["hide-input"]
caption = "Table 18. AUC (rank), inferred reading (OF with the label, the baselines without)"
page.form(auc_form(auc[INFERRED], caption), "outlier-table18")

# %% [markdown]
# And label-free. The baselines' AUCs are the same as above; see where the bold goes.

# %% tags=["hide-input"]
caption = "Table 18. AUC (rank), label-free reading"
page.form(auc_form(auc[LABEL_FREE], caption), "outlier-table18-label-free")

# %% [markdown]
# ### How near is that?
#
# For each method, the root mean square distance between its printed AUCs and ours. The last row is
# the control for OF: how near each of our label-free methods comes to *OF's* printed column.

# %% tags=["hide-input"]
each = {}  # for each reading, a table like the printed one for each repeat
for reading in READINGS:
    runs = results[reading].runs.set_index(["repeat", "dataset", "method"])["auc"].unstack()
    each[reading] = [runs.loc[i].loc[ran, METHODS] for i in runs.index.unique("repeat")]
mean = {source: table.loc[ran, METHODS] for source, table in auc.items()}
target = mean["paper"]
miss = {r: {m: distance(target[m], mean[r][m]) for m in METHODS} for r in READINGS}
miss["control for OF"] = {m: distance(target["OF"], mean[LABEL_FREE][m]) for m in METHODS}
miss = pd.DataFrame(miss).T.rename_axis("reading")
caption = f"Distance from the printed AUCs, on {len(ran)} sets"
page.table(miss, "outlier-table18-distance", caption=caption)

for reading in READINGS:
    page.claims.distance(
        "Table 18",
        "The eight methods have the printed AUCs on the twelve sets",
        printed,
        each[reading] if complete else None,
        shuffles(mean[reading]),
        control="our table with the methods shuffled",
        unit="AUC",
        reading=reading,
        exhibit="table-outlier-table18" + "-label-free" * (reading == LABEL_FREE),
    )
    page.claims.distance(
        "Fig. 5",
        "OF's twelve ROC curves enclose the areas that Table 18 prints",
        printed["OF"],
        [table["OF"] for table in each[reading]] if complete else None,
        [mean[reading][method] for method in METHODS[1:]],
        control="each of our baselines in OF's place",
        unit="AUC",
        reading=reading,
        exhibit="figure-outlier-fig5" + "-label-free" * (reading == LABEL_FREE),
    )
    sides = {"published": printed, "ours": auc[reading]}
    sides["spread"] = results[reading].auc(statistic="std")
    cells = pd.DataFrame({k: t.stack() for k, t in sides.items()}, printed.stack().index)
    cells = cells.rename_axis(["dataset", "column"]).reset_index()
    page.claims.enter_cells("Table 18", cells, reading=reading)

# %% [markdown]
# ## Highest, and steadiest?
#
# Section 6 says that OF's curve lies above the others. Sections 6 and 7 say that it is stable,
# while the other methods swing from set to set. Some sets are hard for everyone, so we measure a
# method against the best on each set. Its *worst shortfall* is the most that you could lose by
# choosing it.


# %%
def wins(table):
    return table.round(12).eq(table.round(12).max(axis=1), axis=0).sum()


def worst_shortfall(table):
    return table.rsub(table.max(axis=1), axis=0).max()


# %% tags=["hide-input"]
measures = {  # each with its format, and the sign that makes more better
    "sets won": (wins, "{:.0f}", 1),
    "mean AUC": (pd.DataFrame.mean, "{:.3f}", 1),
    "worst shortfall": (worst_shortfall, "{:.3f}", -1),
}
standing, text, bold = {}, {}, []
for name, (measure, digits, sign) in measures.items():
    for source, table in mean.items():
        row = standing[name, source] = measure(table)
        text[name, source] = row.map(digits.format)
        bold.append(sign * row == (sign * row).max())
standing, text = (pd.DataFrame(t).T.rename_axis(["measure", "source"]) for t in (standing, text))
page.save(standing, "outlier-table18-standing")
caption = f"How the methods stand on {len(ran)} sets; the best of each row in bold"
page.form(Form(text, caption, np.array(bold)), "outlier-table18-standing")


def judge(item, claim, test, reading, **fields):
    holds = [test(table) for table in each[reading]] if complete else None
    return page.claims.statement(item, claim, holds, reading=reading, **fields)


steady = {}
for reading in READINGS:
    won, short = wins(mean[reading]), worst_shortfall(mean[reading])
    judge(
        "Fig. 5",
        "OF's ROC curve lies above those of the other methods (Section 6)",
        lambda table: wins(table)["OF"] > len(table) / 2,
        reading,
        criterion="the highest AUC on more than half of the sets",
        ours=f"on {won['OF']} of {len(ran)}",
        control=f"the best baseline, {won.drop('OF').idxmax()}: on {won.drop('OF').max()}",
    )
    steady[reading] = judge(
        "Section 7",
        "OF is stable from set to set, while the other methods fluctuate (Sections 6 and 7)",
        lambda table: worst_shortfall(table).idxmin() == "OF",
        reading,
        criterion="its worst shortfall from each set's best AUC is the smallest of the eight",
        ours=f"{short['OF']:.3f} on the mean AUCs",
        control=f"the baselines: {short.drop('OF').min():.3f} to {short.drop('OF').max():.3f}",
    )

# %% [markdown]
# The same numbers test what [Table 4](04-baselines.ipynb) says of four baselines. We ask only
# whether each is in the right half of the field, label-free.

# %% tags=["hide-input"]
half, free, lines = len(METHODS) / 2, mean[LABEL_FREE], []
by_rank, by_shortfall = (lambda t: ranks(t).mean().rank()), (lambda t: worst_shortfall(t).rank())
for claim, criterion, places, names, test in [
    (
        "SEQ detects well, and CBLOF poorly",
        "by mean rank, SEQ is in the better half of the eight and CBLOF in the worse",
        by_rank,
        ["SEQ", "CBLOF"],
        lambda t: by_rank(t)["SEQ"] <= half < by_rank(t)["CBLOF"],
    ),
    (
        "DB and IE are erratic",
        "by worst shortfall, both are in the worse half of the eight",
        by_shortfall,
        ["DB", "IE"],
        lambda t: by_shortfall(t)[["DB", "IE"]].min() > half,
    ),
]:
    ours = "places " + " and ".join(f"{places(free)[name]:g}" for name in names) + " of 8"
    entered = judge("Table 4", claim, test, LABEL_FREE, criterion=criterion, ours=ours)
    evidence = f" They take {ours}." * complete
    lines.append(f"- *{claim}.*{evidence} Verdict: {entered.verdict}.")
page.say("\n".join(lines))

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
won, short = standing.loc["sets won", "OF"], standing.loc["worst shortfall"].loc[LABEL_FREE]
text = (
    f"On these {len(ran)} sets our OF is {miss.loc[INFERRED, 'OF']:.3f} from its printed AUCs "
    f"under the inferred reading, and {miss.loc[LABEL_FREE, 'OF']:.3f} label-free. (We chose the "
    "default λ and β for that first fit.) It has the highest AUC on "
    f"{won['paper']:.0f} of them in the paper, on {won[INFERRED]:.0f} under the inferred "
    f"reading, and on {won[LABEL_FREE]:.0f} label-free.\n\n"
    + ("Steadiness speaks for the authors. " if short.idxmin() == "OF" else "")
    + f"Label-free, OF's mean AUC is never more than {short['OF']:.3f} behind a set's best. For "
    f"the baselines that figure runs from {short.drop('OF').min():.3f} to "
    f"{short.drop('OF').max():.3f}."
)
if complete and len(each[LABEL_FREE]) > 1:
    single = pd.DataFrame(map(worst_shortfall, each[LABEL_FREE]))
    text += (
        " That averages over masks, and a user has only one. In single repeats OF's worst "
        f"shortfall averages {single['OF'].mean():.3f}, and its place by that measure "
        f"{single.rank(axis=1)['OF'].mean():.1f} of {len(METHODS)}. Our criterion asks for first "
        f"place, which {steady[LABEL_FREE].spread} repeats (verdict: {steady[LABEL_FREE].verdict})."
    )
page.say(text + "\n\nAre the differences more than luck? See [the rank tests](08-ranks.ipynb).")
page.verdicts()
page.finish()
