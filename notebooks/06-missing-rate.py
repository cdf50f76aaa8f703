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
from irvis.study.criteria import WORTHWHILE, holds, holds_on, interval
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

# %% [markdown]
# The paper's claim should not hang on our λ, so we repeat the lowest and the highest rate with a
# smaller λ and with a larger one.

# %%
ends = [rates[0], rates[-1]]
options = page.experiment | {"missing_rate": ends, "beside": "OF"}
other_lams = {f"λ = {lam:g}": compare({}, sets, **options | {"lam": lam}) for lam in (0.1, 0.3)}
testable = set(sets) == set(complete_sets) and len(rates) > 1


def finds_fewer(result):
    few_gaps, many_gaps = (result.at(missing_rate=rate, method="OF") for rate in ends)
    fewer = [
        many_gaps.found(name)["OF"].mean() < few_gaps.found(name)["OF"].mean() for name in sets
    ]
    return holds_on(fewer)


@page.claim("Fig. 4", "outlier-fig4", run=testable)
def falls():
    """On all six complete data sets, OF finds fewer outliers as more cells go missing.

    On each, it finds fewer at the highest rate than at the lowest, on average over the depths.
    """
    choices = {choice: finds_fewer(each) for choice, each in other_lams.items()}
    return finds_fewer(result).unless_changed_by(choices)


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
lowest, highest = (auc.xs(rate, level="missing_rate") for rate in ends)


@page.claim("Section 5.4", "outlier-gaps", run=testable)
def covered_up():
    """Detection falls because the missing values cover the outliers up.

    On average it falls, and on each set OF's ranking follows the gaps: a correlation over 0.5.
    """
    fall = lowest["OF"] - highest["OF"]
    follows_gaps = (follows > 0.5).all()
    found = holds(fall.mean() >= WORTHWHILE and follows_gaps["OF"])
    found = found.with_fields(ours=f"correlation {follows['OF'].mean():.2f}")
    control = f"with the gaps filled first: correlation {follows[FILLED].mean():.2f}"
    return found.controlled(control, not follows_gaps[FILLED])


# %% [markdown]
# The committed run, on all six sets, bears the paper out. The cause lies in Definition 2.4, which
# puts a gap far from everything; KNN on that distance follows the gaps too. Would OF do better if
# the gaps were filled first? That question is our own: the paper makes no such comparison.

# %%
gain = highest[FILLED] - highest["OF"]
low, high = interval(gain)
page.say(
    f"At the highest rate, filling changes the mean AUC by {gain.mean():+.3f}, with a 95% interval "
    f"from {low:+.3f} to {high:+.3f}."
)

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
