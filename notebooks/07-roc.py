# %% [markdown]
# # 7. ROC curves and their areas (Table 17, Fig. 5, Table 18)
#
# A count at one depth depends on the depth. The ROC curve shows all depths at once, and the area
# under it, the AUC, is the number on which the paper rests its conclusion. **Do we get its AUCs?**

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import compare
from irvis.plots import printed as draw
from irvis.study import published
from irvis.study.contest.significance import ranks
from irvis.study.criteria import DESCRIBED, exact, holds, near
from irvis.study.outlier import ranking
from irvis.study.outlier.methods import IDENTIFIED, REPRODUCED
from irvis.study.outlier.printed import HELD, MATCH, aucs, swaps
from irvis.study.page import Page

page = Page(
    "07-roc",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
)

# %% [markdown]
# ## One threshold: Table 17
#
# The paper's Table 17 is an empty confusion matrix, with no number to compare. We fill it for the
# original breast cancer set (or else the first that is named), flagging the rows whose factor
# reaches $\mu$.

# %%
sets, paper = list(page.datasets()), published.sets()
result = compare({}, sets, **page.experiment)
page.runs(result.runs)

shown = "breast-cancer-original" if "breast-cancer-original" in sets else sets[0]
run = result.at(dataset=shown, method="OF").rankings.iloc[0]
flagged = run.scores >= ranking.threshold(run.scores, run.truth)
matrix = [
    [(actual & said).sum() for said in (flagged, ~flagged)] for actual in (run.truth, ~run.truth)
]
table = pd.DataFrame(matrix, ["outlier", "inlier"], ["predicted outlier", "predicted inlier"])
page.table(table.rename_axis("actual"), "outlier-table17", caption="Table 17. A confusion matrix")
page.judge("Table 17", "A threshold sorts the rows into four cells", DESCRIBED, "outlier-table17")

# %% [markdown]
# Its false and true positive rates (equation 23) are one point of the curve. The area has a meaning
# of its own: the chance that a random outlier outscores a random inlier, a tie counting half.

# %%
(TP, FN), (FP, TN) = matrix
curve = np.column_stack(ranking.roc(run.scores, run.truth))
assert np.isclose(curve, [FP / (FP + TN), TP / (TP + FN)]).all(axis=1).any()

lead = np.subtract.outer(run.scores[run.truth], run.scores[~run.truth]).round(10)
assert np.isclose(ranking.auc(run.scores, run.truth), (lead > 0).mean() + (lead == 0).mean() / 2)

# %% [markdown]
# ## Every threshold: Fig. 5
#
# The paper prints no coordinates for its curves, but its [detection tables](05-detection.ipynb)
# imply some: if the top $k$ rows hold $h$ outliers, the other $k - h$ are false positives. The
# nearer a curve comes to the top left corner, the better. Read down a column to follow a method.

# %%
points = {}
for name, table in published.found().items():
    rows, outliers = paper.loc[name, ["objects", "outliers"]]
    points[name] = {
        m: (h / outliers).set_axis((h.index - h) / (rows - outliers)) for m, h in table.items()
    }

curves = {name: result.roc(name) for name in sets}
figure = draw.by_method(
    curves, points, "Fig. 5. ROC curves", "false positive rate", "true positive rate"
)
page.figure(
    figure, "outlier-fig5", "Our ROC curves, under the points that the printed counts imply."
)

# %% [markdown]
# ## Table 18
#
# Here is the whole study in one picture. A point on the diagonal reproduces. Look for the stars,
# which need HCV and CSM, and then at OF's panel.

# %%
printed, ours, each = published.auc(), result.auc(), aucs(result)
figure = draw.aucs(printed, ours, MATCH, stand_ins=["CBLOF", "FRGOD"])
alt = "Printed AUCs against ours. Five baselines lie on the diagonal; OF lies above it."
page.figure(figure, "outlier-auc", alt)
caption, known = "AUC, printed / ours", MATCH == "exact"
page.beside("Table 18", "outlier-table18", caption, printed, each, digits=4, fixed=known)

# %% [markdown]
# One printed cell cannot be right, as the print itself shows. The counts pin down much of a
# ranking: put each stretch's outliers first for the highest AUC that they allow, and last for the
# lowest.


# %%
def auc_bounds(found, rows, outliers):
    hits = np.diff(found, prepend=0, append=outliers)  # in each stretch between two depths
    others = np.diff(found.index, prepend=0, append=rows) - hits
    behind, pairs = rows - outliers - others.cumsum(), outliers * (rows - outliers)
    return hits @ behind / pairs, hits @ (behind + others) / pairs


bounds = {
    (name, method): auc_bounds(h, *paper.loc[name, ["objects", "outliers"]])
    for name, table in published.found().items()
    for method, h in table.items()
}
depths = published.found()[shown].index  # the bounds do hold for a ranking that we know
found = pd.Series(ranking.found(run.scores, run.truth, depths), depths)
lowest, highest = auc_bounds(found, len(run.truth), run.truth.sum())
assert lowest <= ranking.auc(run.scores, run.truth) <= highest

bounds = pd.DataFrame(bounds, ["lowest", "highest"]).T.assign(printed=printed.stack())
outside = bounds[~bounds["printed"].between(bounds["lowest"] - 5e-5, bounds["highest"] + 5e-5)]
caption = "Printed AUCs that the printed counts rule out"
page.table(outside.rename_axis(["dataset", "method"]), "outlier-bounds", caption=caption, digits=4)


@page.claim("Table 18", "outlier-bounds")
def within_bounds():
    """The printed AUCs agree with the printed counts of Tables 5 to 16.

    Each lies within the bounds that its counts set.
    """
    return holds(outside.empty)._replace(ours=f"{len(bounds) - len(outside)} of {len(bounds)} do")


# %% [markdown]
# The baselines on HCV and CSM are [notebook 4's](04-baselines.ipynb) to check, and the table's
# ranks [notebook 8's](08-ranks.ipynb). That leaves OF, and the sets whose gaps we had to draw.

# %%
drawn, both = MATCH.index[MATCH == "near"], MATCH.index[known]
complete = len(sets) == len(printed)
once = page.experiment | {"repeats": 1, "beside": ["OF", *IDENTIFIED]}
with_label = compare({}, sets, with_label=True, **once).auc()  # the control


@page.claim("Table 18", "outlier-table18")
def factor_on_known_tables():
    """On HCV and CSM, OF has the printed AUCs."""
    pairs = {name: (printed["OF"][name], ours["OF"].get(name)) for name in both}
    return exact(pairs).checked_on(sets, both)


@page.claim("Table 18", "outlier-table18", run=complete)
def factor_elsewhere():
    """On the tables that we hold but for their gaps, OF has the printed AUCs."""
    runs = [table["OF"][drawn] for table in each]
    return near(printed["OF"][drawn], runs, [with_label["OF"][drawn]], "with the label", "AUC")


@page.claim("Table 18", "outlier-table18", run=complete)
def baselines_elsewhere():
    """On the tables that we hold but for their gaps, DB, KNN, SEQ and NOOF have the printed AUCs.

    The impossible cell counts as the nearest AUC that its counts allow.
    """
    possible = bounds["printed"].clip(bounds["lowest"], bounds["highest"]).unstack()
    wrong = with_label.loc[drawn, IDENTIFIED]
    runs = [table.loc[drawn, IDENTIFIED] for table in each]
    return near(possible.loc[drawn, IDENTIFIED], runs, [wrong], "with the label", "AUC")


# %% [markdown]
# ## Highest, and steadiest?
#
# Some sets are hard for everyone, so we measure a method against the best on each set. Its *worst
# shortfall* is the most that you could lose by choosing it. As in notebook 5, OF meets the five
# baselines that we can reproduce, on the tables that we hold.

# %%
among = [table.loc[table.index.isin(HELD), ["OF", *REPRODUCED]] for table in each]


def worst_shortfall(auc):
    return auc.rsub(auc.max(axis=1), axis=0).max()


@page.claim("Fig. 5", "outlier-fig5", on=among, control=swaps(among[0]), run=complete)
def highest(auc):
    """OF's ROC curve lies above those of the other methods.

    It has the highest AUC on more than half of the sets.
    """
    return (auc.idxmax(axis=1) == "OF").mean() > 0.5


@page.claim("Section 7", "outlier-table18", run=complete)
def steadiest():
    """OF is stable from set to set, while the other methods fluctuate.

    Its worst shortfall from each set's best AUC is the smallest of the six; it is in doubt if, in
    the first repeat, its AUC varies more than most.
    """
    found, spread = holds([worst_shortfall(auc).idxmin() == "OF" for auc in among]), among[0].std()
    return found.doubted("its AUC varies more than most" if spread["OF"] > spread.median() else "")


assert (printed.loc[HELD].idxmax(axis=1) == "OF").mean() > 0.5  # both are true of the print
assert worst_shortfall(printed.loc[HELD]).idxmin() == "OF"

# %% [markdown]
# Table 4 also calls SEQ good, and DB and IE erratic. Those three are ours to test, among the five
# baselines that we can run as the paper did.

# %%
five = [table[REPRODUCED] for table in among]


@page.claim("Table 4", "outlier-table18", on=five, run=complete)
def seq_is_good(auc):
    """SEQ detects well.

    By mean rank it is no worse than the middle one of the five.
    """
    return ranks(auc).mean()["SEQ"] <= ranks(auc).mean().median()


@page.claim("Table 4", "outlier-table18", on=five, run=complete)
def erratic(auc):
    """DB and IE are erratic.

    By worst shortfall neither is better than the middle one of the five.
    """
    return worst_shortfall(auc)[["DB", "IE"]].min() >= worst_shortfall(auc).median()


# %% [markdown]
# ## Conclusion

# %%
above = (printed - ours).loc[HELD].dropna()
cases = [
    f" On {name.upper()} it prints {printed['OF'][name]:.3f}, and we get {ours['OF'][name]:.3f}."
    for name in both.intersection(sets)
]
page.conclude(
    "**Does not reproduce: the results of OF itself.** "
    f"On {len(above)} of the sets, its printed AUC is on average {above['OF'].mean():.2f} above "
    f"what its definition gives at λ = {page.parameters['lam']:g}."
    f"{''.join(cases)}{page.scope(sets)}",
    above["OF"].mean() > 2 * above[IDENTIFIED].mean().abs().max(),
    finding="3-factor",
)

# %% [markdown]
# Do the paper's conclusions survive? See [the rank tests and the fair contest](08-ranks.ipynb).

# %% tags=["hide-input"]
page.finish()
