# %% [markdown]
# # 8. Are the differences real? (Friedman, Nemenyi, Fig. 6)
#
# Among eight methods on twelve sets, one must come first. **Is OF's lead more than luck?** We redo
# the paper's tests from its own numbers, and then hold a fair contest of our own.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
repeats = 10
seed = 0
quick = False  # one repeat, and no tuning

# %% tags=["hide-input"]
import pandas as pd

from irvis import compare
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.contest.significance import friedman, ranks
from irvis.study.criteria import exact, gain, interval
from irvis.study.outlier.methods import ORIGINALS, REPRODUCED
from irvis.study.outlier.printed import aucs
from irvis.study.page import Page

page = Page(
    "08-ranks",
    lam=lam,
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
# FRGOD are our stand-ins.

# %%
sets, printed = list(page.datasets()), published.auc()
result = compare({}, sets, **page.experiment)
page.runs(result.runs)

paper = friedman(printed)
tests = {"from the printed AUCs": paper, "from ours": result.friedman()}
alt = "Mean ranks: OF is first in the paper, and in the middle in our runs."
page.figure(draw.mean_ranks(tests, "Fig. 6. Mean ranks"), "outlier-fig6", alt)
page.save(
    pd.concat({k: t.frame() for k, t in tests.items()}, names=["source"]), "outlier-fig6-ranks"
)
for source, test in tests.items():
    page.say(f"Friedman's p {source}, on {test.data_sets} data sets, is {test.p:.2g}.")

# %% [markdown]
# ## Do the paper's statistics follow from its table?

# %%
mean_ranks = ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"]


@page.claim("Table 18", "outlier-fig6")
def the_ranks():
    """The printed ranks and mean ranks follow from the printed AUCs."""
    cells = published.read("auc").set_index(["dataset", "method"])["rank"]
    pairs = {cell: (rank, ranks(printed).loc[cell]) for cell, rank in cells.items()}
    return exact(pairs | dict(enumerate(zip(mean_ranks, paper.mean_ranks, strict=True))))


@page.claim("Section 6", "outlier-fig6")
def the_statistic():
    """Friedman's F and its critical value follow from the printed AUCs."""
    return exact({"F": ("7.614", paper.f), "critical value": ("1.796", paper.critical_f)})


@page.claim("Fig. 6", "outlier-fig6")
def six_behind():
    """By the printed AUCs, six methods are significantly behind OF."""
    return exact({"methods": ("6", len(paper.behind("OF")))})


assert the_ranks.verdict == the_statistic.verdict == "exact"
assert paper.p < paper.alpha and "SEQ" not in paper.behind("OF")

# %% [markdown]
# They do, but for one miscount, which does not touch OF's first place: SEQ's bar just meets the
# band. Now the same conclusion from our runs. The paper seems to draw its gaps once, so we ask of
# each repeat alone.

# %%
complete = len(sets) == len(printed)


@page.claim("Section 6", "outlier-fig6", on=aucs(result), run=complete)
def best_rank(auc):
    """OF has the best mean rank.

    No other of the eight has a lower one; two of them are our stand-ins.
    """
    return ranks(auc).mean().idxmin() == "OF"


# %% [markdown]
# ## The fair contest
#
# Whatever the authors ran, a user has the definition and no label. Is that OF better than the
# baselines? We ask of two fields: the five that we can run as the paper did, and all seven as their
# own authors define them, with each gap given its column's commonest value.

# %%
originals = compare({}, sets, **page.experiment, beside=list(ORIGINALS))
fields = {
    "as the paper ran them": REPRODUCED,
    "as their authors define them": list(ORIGINALS),
}
contests = {"at the defaults": result.auc().join(originals.auc())}

# %% [markdown]
# Settings matter, so every method also gets the same chance to tune: five values of its main one,
# on one draw of the gaps. It may choose on the *other* sets, as a user could, or on each set's
# *own* labels, which flatters them all.

# %%
radii, ks = [0.05, 0.1, 0.18, 0.3, 0.45], {"k": [1, 2, 5, 10, 20]}
choices = {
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
    tuned = compare({}, sets, **page.experiment | {"repeats": 1}, beside=choices)
    contests["tuned on the other sets"] = tuned.auc()
    contests["tuned on own labels"] = tuned.tried.pivot_table("auc", "dataset", "method", "max")

# %% [markdown]
# Here is OF's lead in AUC over the mean of each field, with its 95% interval over the data sets.
# To show that this test can see a lead, the last row gives it the printed AUCs.

# %%
leads = {
    (field, contest): auc["OF"] - auc[rivals].mean(axis=1)
    for field, rivals in fields.items()
    for contest, auc in contests.items()
}
in_print = (printed["OF"] - printed[REPRODUCED].mean(axis=1))[sets]
leads["as the paper ran them", "in print"] = in_print
standing = {contest: [lead.mean(), *interval(lead)] for contest, lead in leads.items()}
standing = pd.DataFrame(standing, ["lead", "from", "to"]).T.rename_axis(["baselines", "contest"])
page.table(standing, "outlier-contests", caption="OF's lead in AUC over the mean baseline")


@page.claim("Section 7", "outlier-contests")
def beats_the_papers():
    """OF detects outliers better than the baselines as the paper ran them."""
    lead = leads["as the paper ran them", "at the defaults"]
    return gain(lead, "AUC", ("in print", in_print)).checked_on(sets, printed.index)


@page.claim("Section 7", "outlier-contests")
def beats_the_originals():
    """OF detects outliers better than the baselines as their own authors define them."""
    lead = leads["as their authors define them", "at the defaults"]
    return gain(lead, "AUC", ("in print", in_print)).checked_on(sets, printed.index)


# %% [markdown]
# ## Conclusion

# %%
usual = standing.xs("at the defaults", level="contest")["lead"]
page.conclude(
    "**In a fair contest OF is not measurably better than the baselines.** Its lead in AUC is "
    f"{usual.iloc[0]:+.3f} over them as the paper ran them, and {usual.iloc[1]:+.3f} as their own "
    f"authors define them. In print it is {in_print.mean():+.3f}.{page.scope(sets)}",
    len(sets) > 2 and "consistent" not in (beats_the_papers.verdict, beats_the_originals.verdict),
    finding="5-contest",
)

# %% [markdown]
# So where does the printed lead come from? That is [the audit's](09-audit.ipynb) one question.

# %% tags=["hide-input"]
page.finish()
