# %% [markdown]
# # 6. More and more gaps (Fig. 4)
#
# A method made for incomplete tables should lose its grip slowly as cells disappear. The paper
# takes its six complete sets, removes a share $\beta$ of the cells at random (equation 22), and
# reports that on all six the factor finds fewer outliers as $\beta$ grows. **Does it, and why?**
#
# Within a repeat, each higher rate removes the same cells and some more, so that the rates differ
# by the gaps and not by luck.

# %% tags=["parameters"]
datasets = "outlier"  # that paper's six complete sets, or a list of any of its sets
lam = 0.18  # λ
missing_rates = [0.02, 0.04, 0.06, 0.08, 0.10, 0.12, 0.14, 0.16]
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import warnings

import pandas as pd

from irvis import compare, outlier_factor
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import WORTHWHILE, gain, holds
from irvis.study.page import Page

page = Page(
    "06-missing-rate",
    lam=lam,
    missing_rates=missing_rates,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
)

# %% [markdown]
# ## Fig. 4
#
# The paper draws a surface for each set, and prints none of its numbers. We take the depths of its
# [detection tables](05-detection.ipynb). If it is right, every surface slopes down as $\beta$
# grows.
#
# We run two more scores on the same gaps, for later: the same factor after each gap has been given
# its column's median, and the mere number of gaps in a row.

# %%
paper = published.sets()
complete_sets = list(paper.index[~paper["has_gaps"]])
sets = list(page.datasets(complete_sets))
rates = sorted(set(page.parameters["missing_rates"]))
FILLED, GAPS = "OF, gaps filled first", "number of gaps"
probes = {
    FILLED: lambda X: outlier_factor(X.fillna(X.median()).fillna(0), page.parameters["lam"]),
    GAPS: lambda X: X.isna().sum(axis=1),
}
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*no better than guessing")  # as the count of gaps must be
    result = compare(probes, sets, **page.experiment, missing_rate=rates, beside="OF")
page.runs(result.runs)

at = {rate: result.at(missing_rate=rate, method="OF") for rate in rates}
found = {name: pd.DataFrame({rate: at[rate].found(name)["OF"] for rate in rates}) for name in sets}
panels = {paper["panel"][name]: found[name] for name in sets}
figure = draw.surfaces(panels, "Fig. 4. Outliers found by OF as cells go missing")
page.figure(figure, "outlier-fig4", "A surface of outliers found over missing rate and depth.")

# %% [markdown]
# A surface is hard to read. Plainer is one number for each ranking, its AUC: the chance that an
# outlier outscores an ordinary row, where one half is guessing. (A single rate makes no surface.)

# %%
auc = result.runs.pivot_table("auc", ["dataset", "missing_rate"], "method", sort=False)
lines = {paper["panel"][name]: auc.loc[name, ["OF", FILLED]] for name in sets}
figure = draw.curves(lines, "Fig. 4 as one number for each ranking", "β", "AUC", ".", columns=3)
page.figure(figure, "outlier-fig4-auc", "OF's AUC by missing rate, with gaps kept and filled.")

lowest, highest = (auc.xs(rate, level="missing_rate") for rate in (rates[0], rates[-1]))
fall = lowest["OF"] - highest["OF"]
complete = set(sets) == set(complete_sets)
testable = complete and len(rates) > 1


@page.claim("Fig. 4", "outlier-fig4", run=testable)
def falls():
    """On all six complete sets, OF finds fewer outliers as more cells go missing.

    On each, it finds fewer at the highest rate than at the lowest, on average over the depths.
    """
    spared = [
        name for name in sets if found[name][rates[-1]].mean() >= found[name][rates[0]].mean()
    ]
    guessing = spared and (lowest["OF"][spared] < 0.5).all()
    evidence = holds(not spared)._replace(ours=f"on {6 - len(spared)} of 6 sets")
    return evidence.doubted("on the rest our OF starts no better than guessing" if guessing else "")


# %% [markdown]
# That claim is about the counts, which are the paper's measure. The AUC drifts towards one half, so
# it can rise on a set where OF starts below guessing.
#
# ## Why it falls
#
# The paper's reason is that the missing values cover the outliers up. [Notebook
# 1](01-worked-example.ipynb) showed how they might: a gap makes a granule of one, the strongest
# evidence that the factor knows. These gaps are random, so they say nothing about their rows. Does
# OF follow them all the same?

# %%
knn = compare({}, sets, **page.experiment, missing_rate=rates[-1], beside="KNN")
last = pd.concat([result.at(missing_rate=rates[-1]).rankings, knn.rankings])
scores = last.set_index(["dataset", "repeat", "method"])["scores"].unstack()
follows = scores.apply(lambda run: pd.DataFrame(dict(run)).corr("spearman")[GAPS], axis=1)
follows = follows[["OF", "KNN", FILLED]].groupby("dataset").mean()
caption = f"Rank correlation with the number of gaps in a row, at β = {rates[-1]:.0%}"
page.table(follows, "outlier-gaps", caption=caption, digits=2)


@page.claim("Section 5.4", "outlier-gaps", run=testable)
def covered_up():
    """Detection falls because the missing values cover the outliers up.

    On average it falls, and on each set OF's ranking follows the gaps: a correlation over 0.5.
    """
    true = fall.mean() >= WORTHWHILE and (follows["OF"] > 0.5).all()
    control = f"with the gaps filled first, {follows[FILLED].mean():.2f}"
    return holds(true)._replace(ours=f"correlation {follows['OF'].mean():.2f}", control=control)


# %% [markdown]
# The committed run, on all six sets, bears the paper out. The cause lies in Definition 2.4, which
# puts a gap far from everything; KNN on that distance follows the gaps too. Yet Table 4 counts the
# handling of gaps as OF's strength. The plainest rival is to fill them first.


# %%
@page.claim("Table 4", "outlier-fig4-auc", run=complete and rates[-1] > 0)
def handles_gaps():
    """OF deals well with missing values, which we take to mean better than filling in medians."""
    return gain(highest["OF"] - highest[FILLED], "AUC at the highest rate")


# %% [markdown]
# ## Conclusion

# %%
page.save(auc, "outlier-fig4-change")
page.conclude(
    f"**With {rates[-1]:.0%} of the cells removed at random, OF largely counts a row's gaps.** "
    f"Filling them with medians first does better on {(highest[FILLED] > highest['OF']).sum()} "
    f"of {len(sets)} sets.{page.scope(sets)}",
    follows["OF"].mean() > 0.5,
    finding="6-gaps",
)

# %% [markdown]
# Gaps that do not fall at random have [a notebook of their own](22-when-gaps-help.ipynb). Next
# come [the ROC curves](07-roc.ipynb).

# %% tags=["hide-input"]
page.finish()
