# %% [markdown]
# # 8. Are the differences real? (Friedman, Nemenyi, Fig. 6)
#
# Among eight methods on twelve sets, one must come first. **Is OF's lead more than luck?** We redo
# the paper's tests from its own numbers. Then we measure OF's lead ourselves, and find that it
# hangs on λ, the one parameter of the method, which the paper never states.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ, where it is not varied
lams = [0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5]  # λ to try
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
repeats = 10
seed = 0
quick = False  # one repeat, and no tuning

# %% tags=["hide-input"]
import pandas as pd
from scipy.stats import norm

from irvis import compare
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.comparison.significance import contrasts, friedman, ranks
from irvis.study.criteria import exact, gain, holds
from irvis.study.outlier.methods import ORIGINALS, REPRODUCED
from irvis.study.outlier.replication import (
    RECONSTRUCTED,
    at_each_lam,
    aucs_by_repeat,
    replace_factor_column,
)
from irvis.study.page import Page

page = Page(
    "08-ranks",
    lam=lam,
    lams=lams,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
)

# %% [markdown]
# ## The two tests
#
# Rank the $k$ methods on each of the $N$ sets, and let $r_i$ be method $i$'s mean rank. If all were
# equally good, the mean ranks would sit close together. Friedman's test measures how far they
# spread, and rejects "all equal" when $F_F$ exceeds a critical value of the $F$ distribution.
# That is an approximation, unsound on few sets, so we also get $p$ by permuting each set's ranks.
#
# $$
# \chi_F^2 = \frac{12N}{k(k+1)} \left( \sum_i r_i^2 - \frac{k(k+1)^2}{4} \right) \qquad
# F_F = \frac{(N-1)\chi_F^2}{N(k-1) - \chi_F^2}
# $$
#
# Nemenyi's test then says which pairs differ: those whose mean ranks are at least
# $CD = q_\alpha \sqrt{k(k+1)/6N}$ apart. The paper takes $\alpha = 0.1$. In the figure, the grey
# band is OF's bar, so a method whose bar misses it differs from OF. On the right, CBLOF and
# FRGOD are our approximations.

# %%
sets, printed = list(page.datasets()), published.auc()
result = compare({}, sets, **page.experiment)
page.runs(result.runs)

paper = friedman(printed)
tests = {"from the published AUCs": paper, "from ours": result.friedman()}
alt = "Mean ranks: OF is first in the paper, and in the middle in our runs at one λ."
page.figure(draw.mean_ranks(tests, "Fig. 6. Mean ranks"), "outlier-fig6", alt)
page.save(
    pd.concat({k: t.to_frame() for k, t in tests.items()}, names=["source"]), "outlier-fig6-ranks"
)
for source, test in tests.items():
    page.say(f"Friedman's test {source}, on {test.data_sets} data sets, has {test.p_in_words}.")

# %% [markdown]
# A $p$ below $\alpha$ says that some methods differ. It does not say that OF is the best of them.
#
# ## Do the paper's statistics follow from its table?

# %%
mean_ranks = ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"]


@page.claim("Table 18", "outlier-fig6")
def the_ranks():
    """The methods have the published ranks and mean ranks, given the published AUCs."""
    cells = published.read("auc").set_index(["dataset", "method"])["rank"]
    pairs = {cell: (rank, ranks(printed).loc[cell]) for cell, rank in cells.items()}
    return exact(pairs | dict(enumerate(zip(mean_ranks, paper.mean_ranks, strict=True))))


@page.claim("Section 6", "outlier-fig6")
def the_statistic():
    """Friedman's F is 7.614, above the critical value 1.796, given the published AUCs."""
    return exact({"F": ("7.614", paper.f), "critical value": ("1.796", paper.critical_f)})


@page.claim("Fig. 6", "outlier-fig6")
def six_behind():
    """By Nemenyi's test, six methods are significantly behind OF, given the published AUCs."""
    return exact({"methods": ("6", len(paper.behind("OF")))})


assert the_ranks.verdict == the_statistic.verdict == "exact"
assert paper.p < paper.alpha and "SEQ" not in paper.behind("OF")

# %% [markdown]
# They do, but for one miscount, which does not touch OF's first place: SEQ's bar just meets the
# band. The count of six would be right by Bonferroni and Dunn's test, which compares one method
# with each of the others and has a smaller critical difference.

# %%
N, k = printed.shape
dunn = norm.isf(paper.alpha / (2 * (k - 1))) * (k * (k + 1) / (6 * N)) ** 0.5
assert (paper.mean_ranks - paper.mean_ranks["OF"] >= dunn).sum() == 6
page.say(
    f"The critical difference is {paper.critical_difference:.3f} by Nemenyi's test, and {dunn:.3f} "
    "by Bonferroni and Dunn's."
)

# %% [markdown]
# ## What λ does
#
# λ says how far apart two values may be, as a share of their column's range, and still count as
# alike. So far we have used the radius that [the baselines](04-baselines.ipynb) turned out to have.
# That is a guess. Here is OF's AUC at other values, on the same gaps.
#
# In each panel the thick line is OF. The thin lines are the five baselines that we can run as the
# paper did; they are flat, since λ is not their parameter. The black dashes are OF's published AUC.

# %%
lam = page.parameters["lam"]
at_lam = at_each_lam(sets, page.experiment, {lam, *page.parameters["lams"]})
of_auc = pd.DataFrame({each: runs.auc()["OF"] for each, runs in at_lam.items()})
baseline_auc = result.auc()[REPRODUCED]
page.save(of_auc.rename_axis(columns="λ").stack().to_frame("auc"), "outlier-lambda-auc")

panels = {}
for name in sets:
    flat_lines = {**baseline_auc.loc[name], "OF, published": printed["OF"][name]}
    title = name if name in RECONSTRUCTED else f"{name}\n(not reconstructed)"
    panels[title] = of_auc.loc[name].to_frame("OF").assign(**flat_lines)
figure = draw.curves(panels, "OF's AUC against λ, on each data set", "λ", "AUC")
alt = "OF's AUC changes with λ, and on most data sets stays below the published value at every λ."
page.figure(figure, "outlier-lambda", alt)

# %% [markdown]
# Each panel has its own scale. No λ is best everywhere: in the committed run, which is the full run
# that comes with this project, a small one helps a good deal on HCV, and hurts on climate.
#
# ## Does OF beat the baselines?
#
# OF's *lead* on a data set is its AUC less the mean AUC of those five baselines. We average the
# lead over the data sets, and put Student's 95% interval around that mean. OF is measurably
# *ahead* if that interval lies above 0, and *behind* if it lies below. There are three ways to
# choose λ:
#
# - **Fixed**: one value for all the data sets.
# - **Chosen on the other data sets**: each data set gets the λ with the best mean AUC on the rest.
#   A user who has labelled examples from elsewhere could do that.
# - **The best in hindsight**: each data set gets the λ that does best on its own labels. Nobody who
#   needs a detector has those, so this is an upper limit.


# %%
def lead(auc, baselines=REPRODUCED):
    """OF's lead on each data set, from a table of AUCs with a column for each method."""
    return auc["OF"] - auc[baselines].mean(axis=1)


ways = {f"fixed at {each:g}": of_auc[each] for each in of_auc}
if len(sets) > 1:
    chosen = {name: of_auc.drop(name).mean().idxmax() for name in sets}
    ways["chosen on the other data sets"] = pd.Series({n: of_auc.loc[n, chosen[n]] for n in sets})
ways["the best in hindsight"] = of_auc.max(axis=1)
lam_leads = {way: lead(baseline_auc.assign(OF=auc)) for way, auc in ways.items()}

# %% [markdown]
# Two more rows help to read the table. A smaller radius may suit the baselines as well, so in one
# row the three that have a radius get the same value as OF. The last row is the paper's own lead.

# %%
SMALL = 0.1
narrower = {"OF": {"lam": SMALL}} | dict.fromkeys(["SEQ", "NOOF", "IE"], {"radius": SMALL})
all_small = compare({}, sets, **page.experiment, beside=narrower).auc()
all_small = all_small.join(baseline_auc[["DB", "KNN"]])
lam_leads[f"{SMALL}, and SEQ, NOOF and IE too"] = lead(all_small)
published_lead = lead(printed)[sets]
lam_leads["published"] = published_lead


def summary(leads):
    """A row for each list of leads, with its mean and the ends of its interval."""
    means = contrasts(pd.concat(leads.values(), axis=1, ignore_index=True)).set_axis(
        pd.Index(list(leads))
    )
    return means[["mean gain", "from", "to"]].rename(columns={"mean gain": "lead"})


by_lam = summary(lam_leads).rename_axis("λ")
by_lam["standing"] = "unclear"
by_lam.loc[by_lam["from"] > 0, "standing"] = "ahead"
by_lam.loc[by_lam["to"] < 0, "standing"] = "behind"
page.table(by_lam, "outlier-lambda-leads", caption="OF's lead in AUC, for each choice of λ")

# %% [markdown]
# In the committed run, the answer changes down the table: OF has a measurable lead at some values
# of λ, and none at others. That does not prove an advantage, since we tried many values and tuned
# OF alone. It does mean that a verdict of "no advantage" would be our choice, not the data's. So
# we judge the paper's two conclusions at every λ.

# %%
complete = len(sets) == len(printed)


@page.claim("Section 7", "outlier-lambda-leads")
def beats_the_baselines():
    """On the whole, OF detects outliers better than the baselines (also Sections 1.2 and 5.3).

    Against the mean of the five that we can run as the paper did
    """
    control = "the published lead", published_lead
    fixed = {each: gain(lam_leads[f"fixed at {each:g}"], "AUC", control) for each in of_auc}
    choices = {f"λ = {each:g}": evidence for each, evidence in fixed.items()}
    return fixed[lam].unless_changed_by(choices).checked_on(sets, printed.index)


def ranks_first(tables):
    """The paper seems to draw its gaps once, so we ask of each repeat alone."""
    return holds([ranks(auc).mean().idxmin() == "OF" for auc in tables])


@page.claim("Section 6", "outlier-fig6", run=complete)
def best_rank():
    """OF has the best mean rank.

    No other of the eight has a lower one; two of them are our approximations.
    """
    repeats = aucs_by_repeat(result)
    choices = {
        f"λ = {each:g}": ranks_first(replace_factor_column(repeats, aucs_by_repeat(runs)))
        for each, runs in at_lam.items()
    }
    return ranks_first(repeats).unless_changed_by(choices)


# %% [markdown]
# ## The same chance for every method
#
# This last comparison is our own, and judges no claim of the paper. Every method gets five values
# of its main setting, on one draw of the gaps, and chooses in the same two ways as OF did above.
# Beside the five baselines as the paper ran them, we try all seven as their own authors define
# them, with each gap given its column's commonest value.

# %%
originals = compare({}, sets, **page.experiment, beside=list(ORIGINALS))
comparisons = {"at the defaults": result.auc().join(originals.auc())}

radii, ks = [0.05, 0.1, 0.18, 0.3, 0.45], {"k": [1, 2, 5, 10, 20]}
settings = {
    "OF": {"lam": radii},
    "DB": {"reach": [0.1, 0.2, 0.3, 0.4, 0.5]},
    "KNN": ks,
    **dict.fromkeys(["SEQ", "NOOF", "IE", "NOOF (original)"], {"radius": radii}),
    "DB (original)": {"reach": [None, 0.25, 0.5, 0.75, 0.9]},
    "KNN (original)": ks,
    "FRGOD (original)": {"narrowness": [4, 2, 1, 0.75, 0.5]},
    **{f"{name} (original)": {"bins": range(2, 7)} for name in ("CBLOF", "SEQ", "IE")},
}
if not page.quick and len(sets) > 1:
    tuned = compare({}, sets, **page.experiment | {"repeats": 1}, beside=settings)
    comparisons["tuned on the other sets"] = tuned.auc()
    comparisons["tuned on own labels"] = tuned.tried.pivot_table("auc", "dataset", "method", "max")

# %%
groups = {"as the paper ran them": REPRODUCED, "as their authors define them": list(ORIGINALS)}
leads = {
    (group, comparison): lead(auc, baselines)
    for group, baselines in groups.items()
    for comparison, auc in comparisons.items()
}
alike = summary(leads).rename_axis(["baselines", "contest"])
page.table(alike, "outlier-contests", caption="OF's lead in AUC, with every method treated alike")

# %% [markdown]
# ## Conclusion

# %%
fixed_leads = by_lam["lead"].filter(like="fixed")
page.conclude(
    "**OF's lead over the baselines depends on λ, which the paper does not state.** In AUC it is "
    f"{fixed_leads[f'fixed at {lam:g}']:+.3f} at λ = {lam:g}, and runs from "
    f"{fixed_leads.min():+.3f} to {fixed_leads.max():+.3f} over the values that we tried. The best "
    f"λ for each data set, in hindsight, gives {by_lam['lead']['the best in hindsight']:+.3f}. The "
    f"published lead is {published_lead.mean():+.3f}.{page.scope(sets)}",
    len(of_auc.columns) > 1,
    finding="5-contest",
)

# %% [markdown]
# In the committed run, no choice of λ comes near the published lead. [The next
# notebook](09-audit.ipynb) asks what else could account for it.

# %% tags=["hide-input"]
page.finish()
