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
from irvis.plots import against_published as draw
from irvis.study import published
from irvis.study.comparison.significance import ranks
from irvis.study.criteria import exact, holds, holds_on, near, not_tested
from irvis.study.outlier import ranking
from irvis.study.outlier.methods import RECOVERED_EXACTLY, REPRODUCED
from irvis.study.outlier.replication import (
    DOUBTS,
    RECONSTRUCTED,
    RECONSTRUCTION,
    at_each_lam,
    aucs_by_repeat,
    replace_factor_column,
)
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
claim = "A prediction has four possible outcomes"
page.judge("Table 17", claim, not_tested("it is a definition"), "outlier-table17")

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
for name, table in published.detection_counts().items():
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
printed, ours, each = published.auc(), result.auc(), aucs_by_repeat(result)
figure = draw.aucs(printed, ours, RECONSTRUCTION, approximated=["CBLOF", "FRGOD"])
alt = "Published AUCs against ours. Five baselines lie on the diagonal; OF lies above it."
page.figure(figure, "outlier-auc", alt)
caption, known = "AUC, published / ours", RECONSTRUCTION == "exact"
page.beside("Table 18", "outlier-table18", caption, printed, each, digits=4, fixed=known)

# %% [markdown]
# Do the published AUCs agree with the published counts? The counts pin down much of a ranking: put
# each stretch's outliers first for the highest AUC that they allow, and last for the lowest.

# %%
page.source(ranking.auc_bounds)
bounds = {
    (name, method): ranking.auc_bounds(h, *paper.loc[name, ["objects", "outliers"]])
    for name, table in published.detection_counts().items()
    for method, h in table.items()
}
depths = published.detection_counts()[shown].index  # the bounds do hold for a ranking that we know
found = pd.Series(ranking.found(run.scores, run.truth, depths), depths)
lowest, highest = ranking.auc_bounds(found, len(run.truth), run.truth.sum())
assert lowest <= ranking.auc(run.scores, run.truth) <= highest

bounds = pd.DataFrame(bounds, ["lowest", "highest"]).T.assign(printed=printed.stack())
outside = bounds[~bounds["printed"].between(bounds["lowest"] - 5e-5, bounds["highest"] + 5e-5)]
caption = "Published AUCs outside the bounds of their counts"
page.table(outside.rename_axis(["dataset", "method"]), "outlier-bounds", caption=caption, digits=4)

# %% [markdown]
# That one cell need not be a mistake. The bounds assume that no rows tie, and DB's scores are whole
# numbers, which often do. A count breaks a tie by row order, while an AUC counts it as a half. Here
# is a made-up ranking with one large tie, which gives DB's counts on glass and an AUC as high.

# %%
place = np.arange(1, 86)
is_outlier = np.isin(place, [1, 2, 6, 11, 12, 50, 51, 52, 53])
tied_scores = -np.where((place >= 18) & (place <= 53), 18.0, place)
glass_counts = published.detection_counts()["glass"]["DB"]
assert all(ranking.found_in_row_order(tied_scores, is_outlier, glass_counts.index) == glass_counts)
assert ranking.auc(tied_scores, is_outlier) >= printed["DB"]["glass"]

# %% [markdown]
# The baselines on HCV and CSM are [notebook 4's](04-baselines.ipynb) to check, and the table's
# ranks [notebook 8's](08-ranks.ipynb). That leaves OF, and the data sets whose gaps we had to draw.
# Of those we take the ones that [are not in doubt](05-detection.ipynb).
#
# The paper does not state its λ, so we also run OF at other values, from 0.02 to 0.5. It may
# have differed between data sets, so in each repeat every data set also takes the λ that comes
# nearest to its published AUC.

# %%
drawn = RECONSTRUCTION.index[RECONSTRUCTION == "near"].difference(list(DOUBTS), sort=False)
both = RECONSTRUCTION.index[known]
complete = len(sets) == len(printed)
once = page.experiment | {"repeats": 1, "beside": ["OF", *RECOVERED_EXACTLY]}
with_label = compare({}, sets, with_label=True, **once).auc()  # the control
at_lam = {f"λ = {lam:g}": runs for lam, runs in at_each_lam(sets, page.experiment).items()}
each_at_lam = {
    choice: replace_factor_column(each, aucs_by_repeat(runs)) for choice, runs in at_lam.items()
}


def exact_aucs(table):
    return exact({name: (printed["OF"][name], table["OF"].get(name)) for name in both})


@page.claim("Table 18", "outlier-table18")
def factor_on_known_tables():
    """On HCV and CSM, OF has the published AUCs."""
    choices = {choice: exact_aucs(tables[0]) for choice, tables in each_at_lam.items()}
    return exact_aucs(ours).unless_changed_by(choices).checked_on(sets, both)


def at_nearest_lam(repeat):
    """OF's AUC in one repeat, where each data set takes the λ nearest to its published AUC."""
    tried = pd.DataFrame({lam: tables[repeat]["OF"] for lam, tables in each_at_lam.items()})
    misses = tried.sub(printed["OF"], axis=0).abs()
    return [tried.loc[name, misses.loc[name].idxmin()] for name in drawn]


@page.claim("Table 18", "outlier-table18", run=complete)
def factor_elsewhere():
    """On the data sets with random gaps, OF has the published AUCs.

    Only those count whose data are not in doubt.
    """
    target = printed["OF"][drawn]
    runs = [table["OF"][drawn] for table in each]
    nearest = [at_nearest_lam(repeat) for repeat in range(len(each))]
    wrong = with_label["OF"][drawn]
    return near(target, runs, [wrong], "with the label", "AUC", other_runs=nearest)


@page.claim("Table 18", "outlier-table18", run=complete)
def baselines_elsewhere():
    """On the data sets with random gaps, DB, KNN, SEQ and NOOF have the published AUCs.

    Only those count whose data are not in doubt, which we decided partly by these four methods.
    """
    runs = [table.loc[drawn, RECOVERED_EXACTLY] for table in each]
    wrong = with_label.loc[drawn, RECOVERED_EXACTLY]
    return near(printed.loc[drawn, RECOVERED_EXACTLY], runs, [wrong], "with the label", "AUC")


# %% [markdown]
# ## Highest, and steadiest?
#
# The paper says that OF's curves lie higher than the others. It gives no measure, so we choose a
# mild one: on most data sets, OF's curve is the highest along most of its length. As in notebook 5,
# OF meets the five baselines that we can reproduce, on the data sets that we could reconstruct.

# %%
SIX = ["OF", *REPRODUCED]


def mostly_highest(table):
    """Whether OF is highest or tied at most points of one data set's curves."""
    return (table["OF"] >= table[SIX].max(axis=1)).mean() > 0.5


def lies_higher(tables):
    return holds_on([mostly_highest(table) for table in tables], most=True)


assert (
    lies_higher([published.detection_counts()[name] for name in RECONSTRUCTED]).verdict
    == "consistent"
)


@page.claim("Fig. 5", "outlier-fig5", run=complete)
def highest_curve():
    """OF's ROC curve lies higher, and further left, than those of the other methods.

    On most data sets, its mean curve is the highest at most false positive rates.
    """
    choices = {
        choice: lies_higher(
            [curves[name].assign(OF=runs.roc(name)["OF"]) for name in RECONSTRUCTED]
        )
        for choice, runs in at_lam.items()
    }
    return lies_higher([curves[name] for name in RECONSTRUCTED]).unless_changed_by(choices)


# %% [markdown]
# The paper also calls OF relatively stable from one data set to the next. That can be measured in
# two ways. A method's *worst shortfall* is the most that it falls below the best AUC on a data set,
# so it is the most that you could lose by choosing it. Or we take the standard deviation of its
# AUCs, although some data sets are simply hard for everyone.


# %%
def worst_shortfall(auc):
    return auc.rsub(auc.max(axis=1), axis=0).max()


def steadiest(tables, measure=worst_shortfall):
    return holds([measure(table.loc[RECONSTRUCTED, SIX]).idxmin() == "OF" for table in tables])


assert steadiest([printed]).verdict == "consistent"


@page.claim("Section 7", "outlier-table18", run=complete)
def stable():
    """OF stays relatively stable from one data set to the next, while the others fluctuate.

    Its worst shortfall is the smallest of the six.
    """
    choices = {choice: steadiest(tables) for choice, tables in each_at_lam.items()}
    choices["the standard deviation as the measure"] = steadiest(each, pd.DataFrame.std)
    return steadiest(each).unless_changed_by(choices)


# %% [markdown]
# Table 4 also calls SEQ good, and DB and IE erratic. Those three are ours to test, among the five
# baselines that we can run as the paper did.

# %%
five = [table.loc[table.index.isin(RECONSTRUCTED), REPRODUCED] for table in each]


@page.claim("Table 4", "outlier-table18", on=five, run=complete)
def seq_is_good(auc):
    """SEQ has a high performance.

    By mean rank it is no worse than the middle one of the five.
    """
    return ranks(auc).mean()["SEQ"] <= ranks(auc).mean().median()


@page.claim("Table 4", "outlier-table18", on=five, run=complete)
def erratic(auc):
    """The performance of DB and of IE is unstable.

    By worst shortfall neither is better than the middle one of the five.
    """
    return worst_shortfall(auc)[["DB", "IE"]].min() >= worst_shortfall(auc).median()


# %% [markdown]
# ## Conclusion

# %%
above = (printed - ours).loc[RECONSTRUCTED].dropna()
cases = [
    f" On {name.upper()} it is {printed['OF'][name]:.3f}, and we get {ours['OF'][name]:.3f}."
    for name in both.intersection(sets)
]
page.conclude(
    "**OF's published results do not follow from its definition.** "
    f"On {len(above)} of the data sets, its published AUC is on average {above['OF'].mean():.2f} "
    f"above what its definition gives at λ = {page.parameters['lam']:g}."
    f"{''.join(cases)}{page.scope(sets)}",
    above["OF"].mean() > 2 * above[RECOVERED_EXACTLY].mean().abs().max(),
    finding="3-factor",
)

# %% [markdown]
# Do the paper's conclusions survive? See [the rank tests, and what λ does](08-ranks.ipynb).

# %% tags=["hide-input"]
page.finish()
