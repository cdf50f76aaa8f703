# %% [markdown]
# # 9. An audit of the outlier paper
#
# The worked example reproduces exactly; the experiments do not. This notebook looks for the causes,
# and then answers the question that a user would ask: **is OF better than the seven baselines when
# no method sees the label?**
#
# The authors' code is not public. What we *show* is how our runs compare with the print. What they
# ran, we can only *infer*, and nothing here bears on intent: a decision column is easily left in.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
lams = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45]  # for the sensitivity to λ
repeats = 10
seed = 0
quick = False  # one repeat, and every third λ

# %%
import numpy as np
import pandas as pd
from scipy.stats import spearmanr, wilcoxon

from irvis import compare
from irvis.factor.exact import term
from irvis.factor.granules import granulate
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.outlier import ranking
from irvis.study.outlier.friedman import friedman
from irvis.study.outlier.readings import LABEL_FREE, WITH_LABEL, readings
from irvis.study.page import Page

page = Page(
    "09-audit",
    lam=lam,
    missing_rate=missing_rate,
    lams=lams,
    repeats=repeats,
    seed=seed,
    quick=quick,
)
sets = page.datasets("outlier")
printed = published.auc()
ran, METHODS = [name for name in printed.index if sets[name]], list(printed)
BASELINES = METHODS[1:]
results = readings(ran, **page.experiment)
auc = {reading: result.auc() for reading, result in results.items()}

# %% [markdown]
# ## Was the decision column scored?
#
# A rare class is, by construction, a rare value of the decision column. A detector that sees the
# column is handed part of the answer. Below, each dot is our AUC minus the printed one on one data
# set, and the bar is their mean. A method whose dots straddle zero fits that protocol.

# %%
ours = {"decision column in": auc[WITH_LABEL], "out (label-free)": auc[LABEL_FREE]}
title = f"Which protocol gives the paper's AUCs? ({len(ran)} of {len(sets)} data sets run)"
page.figure(
    draw.against_print({k: t[METHODS] for k, t in ours.items()}, printed, title),
    "outlier-audit-protocols",
)

error = {p: (auc[p][METHODS] - printed).loc[ran] for p in results}
fit = {
    (measure, p): table.mean()
    for measure, tables in {
        "mean difference": error,
        "mean absolute difference": {p: e.abs() for p, e in error.items()},
    }.items()
    for p, table in tables.items()
}
page.table(pd.DataFrame(fit).T.rename_axis(["ours − printed", "reading"]), "outlier-audit-fit")

# %%
distance = pd.DataFrame({p: error[p].abs().mean() for p in results})
closer = distance.idxmin(axis=1)
without = [method for method in BASELINES if closer[method] == LABEL_FREE]
mixed = auc[LABEL_FREE][METHODS].assign(OF=auc[WITH_LABEL]["OF"])
tables = {"paper": printed.loc[ran], "all": auc[WITH_LABEL][METHODS], "OF alone": mixed}
rank = {name: friedman(table).mean_ranks["OF"] for name, table in tables.items()}
page.finding(
    "2-decision-column",
    f"**OF's printed AUCs are nearer to ours with the decision column "
    f"{'scored as an attribute' if closer['OF'] == WITH_LABEL else 'left out'}.** Over {len(ran)} "
    f"data sets, ours miss the print by {distance.loc['OF', WITH_LABEL]:.3f} on average with the "
    f"column in, and by {distance.loc['OF', LABEL_FREE]:.3f} with it out. Of the {len(BASELINES)} "
    f"baselines, {len(without)} are nearer with it out. OF's mean rank is {rank['paper']:.2f} in "
    f"the paper; ours is {rank['all']:.2f} if every method sees the column, and "
    f"{rank['OF alone']:.2f} if OF alone does. What the authors ran is an inference: their code is "
    f"not public, we chose λ and the missing rate for this fit, and the baselines' settings are "
    f"ours.",
)

# %% [markdown]
# The limits of this evidence:
#
# - We chose $\lambda$ and the missing rate after looking at the print, so some fit is expected.
# - The fit is of averages. Single sets miss by much more, and no setting gives a table to the
#   digit.
# - The baselines' settings are ours. Weaker settings, with the column in, could also lower their
#   AUCs to the printed level; so the case is weaker for them than for OF, which is fully defined.
# - Not everything fits the idea that OF alone saw the column. FRGOD's printed AUCs lie between our
#   two protocols, and on red wine the printed baselines are far above our label-free ones.
#
# ## Could another λ explain it?
#
# If some $\lambda$ reached the printed AUCs label-free, we would need no story about the column. We
# stay below one half, where gaps in yes-or-no columns start to tolerate every value.

# %%
grid = sorted(set(page.parameters["lams"][:: 3 if page.quick else 1]))
sweep = readings(ran, **page.experiment | {"lam": grid}, beside=["OF"])
sweep = {p: result.runs.assign(mu=result.each(ranking.threshold)) for p, result in sweep.items()}
means, spreads, mus = (
    {p: sweep[p].pivot_table(value, "dataset", "lam", how, sort=False, dropna=False) for p in sweep}
    for value, how in [("auc", "mean"), ("auc", "std"), ("mu", "mean")]
)
figure = draw.trends(means, spreads, "The factor's AUC along λ", "λ", printed["OF"])
page.figure(figure, "outlier-audit-lambda")

# %% [markdown]
# The printed thresholds can test the idea of a different $\lambda$ for each set. For each set and
# protocol we take the $\lambda$ whose $\mu$ is nearest the printed $\mu$, which uses no AUC, and
# then read off the AUC. This is a fit per data set towards printed numbers, and it is used nowhere
# else.

# %%
printed_mu = published.numbers("datasets").set_index("dataset")["mu"]
implied = pd.DataFrame({"printed AUC": printed["OF"]})
for p in results:
    best = mus[p].loc[ran].sub(printed_mu[ran], axis=0).abs().idxmin(axis=1)
    implied[f"λ from μ, {p}"] = best
    implied[f"AUC there, {p}"] = pd.Series({name: means[p].loc[name, best[name]] for name in ran})
implied["best AUC at any λ, label-free"] = means[LABEL_FREE].max(axis=1)
page.table(implied, "outlier-audit-lambda")

short = (printed["OF"] - implied["best AUC at any λ, label-free"]).dropna()
miss = {p: (implied[f"AUC there, {p}"] - printed["OF"]).abs().mean() for p in results}
page.say(
    f"Even with the best λ for each set, the label-free AUC is more than 0.05 short of the print "
    f"on {(short > 0.05).sum()} of {len(short)} sets. At the λ that each threshold implies, the "
    f"mean absolute miss is {miss[WITH_LABEL]:.3f} with the column and {miss[LABEL_FREE]:.3f} "
    f"without, against {distance.loc['OF', WITH_LABEL]:.3f} and "
    f"{distance.loc['OF', LABEL_FREE]:.3f} at one λ for all; so a λ per set "
    f"{'improves' if miss[WITH_LABEL] < distance.loc['OF', WITH_LABEL] else 'does not improve'} "
    f"the fit, though some of these lie at the edge of our grid. "
    f"Label-free, the mean AUC ranges from {means[LABEL_FREE].mean().min():.3f} to "
    f"{means[LABEL_FREE].mean().max():.3f} over these λ."
)

# %% [markdown]
# ## What do the approximations add?
#
# They are the rough-set heart of the method, nearly all of its cost, and the only place where one
# column meets another. So we take them out: set every accuracy to zero, leaving a function of
# granule sizes alone, and compare the rankings, label-free.
#
# The same table asks how far the factor just counts gaps, with the number of gaps in a row as a
# ninth detector.


# %%
def size_terms(X):
    """The terms of equation 21 with every accuracy set to 0."""
    (n, m), attributes = X.shape, [granulate(column, lam) for column in X.to_numpy().T]
    share = np.column_stack([a.sizes()[a.rank] / n for a in attributes])
    return pd.DataFrame(term(share, (m - 1) / (2 * m)), columns=X.columns)


def neutral_gaps(X):
    terms = size_terms(X).mask(X.isna())
    return terms.fillna(terms.mean()).mean(axis=1)


GAP_COUNT, NO_APPROXIMATIONS = "number of gaps", "OF without approximations"
NEUTRAL_GAPS = "the same, a gap scoring its column's mean"
probes = {
    GAP_COUNT: lambda X: X.isna().sum(axis=1),
    NO_APPROXIMATIONS: lambda X: size_terms(X).mean(axis=1),
}
probed = compare(probes, ran, **page.experiment, beside=["OF"], progress=False)


def correlation_with_factor(method):
    """Spearman's correlation with OF among the ordinary rows, per data set."""
    of, other = (probed.at(method=m).rankings for m in ("OF", method))
    values = [
        spearmanr(a[~truth], b[~truth]).statistic if np.ptp(b[~truth]) else np.nan
        for a, b, truth in zip(of["scores"], other["scores"], of["truth"], strict=True)
    ]
    return pd.Series(values, list(of["dataset"])).groupby(level=0).mean()


parts = pd.DataFrame(
    {
        "AUC of OF": auc[LABEL_FREE]["OF"],
        "AUC without approximations": probed.auc()[NO_APPROXIMATIONS],
        "AUC of the number of gaps": probed.auc()[GAP_COUNT],
        "correlation, without approximations": correlation_with_factor(NO_APPROXIMATIONS),
        "correlation, number of gaps": correlation_with_factor(GAP_COUNT),
    },
    printed.index,
)
page.table(parts.loc[ran], "outlier-audit-parts", missing="no gaps")

# %% [markdown]
# A gap removed at random says nothing about its row, so the count of such gaps is a useless
# detector; yet the factor follows it. To see what that costs, we score the complete sets whole and
# with cells removed, and then again with the same gaps but no extra charge for them.

# %%
masked = {name: data for name, data in sets.items() if data and data.entry.masked}
rates = sorted({0.0, missing_rate, 0.16})
probes = {NO_APPROXIMATIONS: probes[NO_APPROXIMATIONS], NEUTRAL_GAPS: neutral_gaps}
cost = compare(
    probes, list(masked), **page.experiment | {"missing_rate": rates}, beside=["OF"], progress=False
)
cost = cost.runs.pivot_table("auc", "method", "missing_rate", sort=False)
page.table(cost.rename_axis(index=f"mean AUC, {len(masked)} sets"), "outlier-audit-gaps")

page.finding(
    "4-gaps",
    f"**The factor is close to a per-column density plus a count of gaps.** Without its rough-set "
    f"approximations, its ranking of ordinary rows has a mean Spearman correlation of "
    f"{parts['correlation, without approximations'].mean():.4f} with the full one. On the "
    f"{len(masked)} sets from which cells are removed at random, its correlation with a row's "
    f"number of gaps is {parts.loc[list(masked), 'correlation, number of gaps'].mean():.2f}. "
    f"There, removing {rates[-1]:.0%} of the cells takes the label-free mean AUC from "
    f"{cost.loc['OF', 0]:.3f} to {cost.loc['OF', rates[-1]]:.3f}; if gaps are treated as no "
    f"evidence, to {cost.loc[NEUTRAL_GAPS, rates[-1]]:.3f}.",
)

# %% [markdown]
# ## Does the paper agree with itself?
#
# A detection table pins down much of a ranking. Put each stretch's outliers first and you have the
# highest AUC that the counts allow; put them last and you have the lowest. Table 18 must lie
# between. This check uses printed numbers only.

# %%
sizes = published.numbers("datasets").set_index("dataset")
bounds = {}
for (name, method), counts in published.numbers("detection").groupby(["dataset", "method"]):
    n = sizes.loc[name, "objects"]
    outliers = round(n * sizes.loc[name, "outlier_pct"] / 100)
    low, high = ranking.auc_bounds(counts["top_k"], counts["found"], n, outliers)
    bounds[name, method] = {"lowest": low, "printed": printed.loc[name, method], "highest": high}
bounds = pd.DataFrame(bounds).T.rename_axis(["dataset", "method"])
inside = bounds["printed"].between(bounds["lowest"] - 5e-5, bounds["highest"] + 5e-5)
page.table(bounds, "outlier-audit-bounds", show=False)

claim = "the paper's AUCs: within the bounds set by Tables 5 to 16"
page.claims.fact("Table 18", claim, len(bounds), inside.sum())
page.say(f"{inside.sum()} of the {len(bounds)} printed AUCs do. The rest:")
page.table(bounds[~inside], digits=4)

# %% [markdown]
# ## Errata
#
# None of these changes the method's definition.
#
# | Where | What | Shown in |
# |---|---|---|
# | Theorem 2.8 (6) | An intersection where a union is meant | [1](01-worked-example.ipynb) |
# | Example 3.6 (2) | A plus for a minus; the wrong granule | [1](01-worked-example.ipynb) |
# | Algorithm 1 | A union where the definition intersects | [1](01-worked-example.ipynb) |
# | Algorithm 2 | An approximation is costed as one step | [4](04-baselines.ipynb) |
# | Section 5.3 | Three outlier rules do not give Table 3 | [2](02-data-sets.ipynb) |
# | Section 5.2 | The red wine file has no gaps | [2](02-data-sets.ipynb) |
# | Table 7 | Titled Diagnostic; the set is Prognostic | [2](02-data-sets.ipynb) |
# | Tables 5 to 16 | "Top ratio (%)" is a fraction | [5](05-detection.ipynb) |
# | Tables 9 and 18 | DB's counts and AUC on Glass cannot both hold | above |
# | Section 6 | Five methods differ significantly from OF, not six | [8](08-ranks.ipynb) |
#
# ## Conclusion
#
# Here is OF against each baseline, label-free. The last column is Wilcoxon's signed-rank test over
# data sets, uncorrected for making seven comparisons.

# %%
fair = auc[LABEL_FREE].loc[ran, METHODS]
lead = fair[list(BASELINES)].rsub(fair["OF"], axis=0)
duels = {
    "its mean AUC": fair.mean()[lead.columns],
    "OF's lead": lead.mean(),
    "sets OF wins": (lead > 0).sum(),
    "sets OF loses": (lead < 0).sum(),
    "p": lead.apply(lambda differences: wilcoxon(differences).pvalue),
}
page.table(pd.DataFrame(duels).rename_axis("baseline"), "outlier-audit-duels")

test = friedman(fair)
better = test.mean_ranks.idxmin() == "OF" and bool(test.behind("OF"))
claim = "label-free: OF detects outliers better than the seven baselines"
others = f"{duels['its mean AUC'].min():.3f} to {duels['its mean AUC'].max():.3f}"
evidence = f"mean AUC {fair['OF'].mean():.3f}; the others {others}"
page.claims.statement("Section 7", claim, better, evidence)
page.finding(
    "3-label-free",
    f"**When no method sees the label, OF is {'' if better else 'not '}better than the seven "
    f"baselines.** Over {len(ran)} data sets its mean AUC is {fair['OF'].mean():.3f}, against "
    f"{others} for the others. Its mean rank among the eight is {test.mean_ranks['OF']:.2f}, and "
    f"it is significantly ahead of {len(test.behind('OF')) or 'none'} of them.",
)

# %% [markdown]
# The idea of scoring a table without filling it in is still a good one, and we
# [return to it](14-joint-factor.ipynb). First, the second paper: [DTization](10-dtization.ipynb).

# %%
page.finish()
