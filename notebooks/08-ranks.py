# %% [markdown]
# # 8. Are the differences real? (Friedman, Nemenyi, Fig. 6)
#
# Among eight methods on twelve sets, one must come first. **Is OF's lead more than luck?** We redo
# the paper's tests from its own numbers, and then on ours.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import shuffles
from irvis.study.outlier.friedman import friedman, ranks
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, readings, tidy
from irvis.study.page import Page

page = Page("08-ranks", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick)
sets = list(page.datasets("outlier"))
results = readings(sets, **page.experiment)
page.runs(tidy(results))
READINGS = [LABEL_FREE, INFERRED]

# %% [markdown]
# ## The two tests
#
# Rank the $k$ methods on each of the $N$ sets, and let $r_i$ be method $i$'s mean rank. If all were
# equally good, the mean ranks would sit close together. Friedman's test measures how far they
# spread, and rejects "all equal" when $F_F$ exceeds a critical value of the $F$ distribution.
#
# $$
# \chi_F^2 = \frac{12N}{k(k+1)} \left( \sum_i r_i^2 - \frac{k(k+1)^2}{4} \right) \qquad
# F_F = \frac{(N-1)\chi_F^2}{N(k-1) - \chi_F^2}
# $$
#
# Nemenyi's test then says which pairs differ: those whose mean ranks are at least
# $CD = q_\alpha \sqrt{k(k+1)/6N}$ apart. The paper takes $\alpha = 0.1$.

# %%
printed = published.auc()
paper = friedman(printed)
tests = {"the paper's AUCs": paper} | {reading: results[reading].friedman() for reading in READINGS}

# %% [markdown]
# ## Fig. 6
#
# The left panel comes from the paper's Table 18, and the others from [ours](07-roc.ipynb): with no
# method seeing the label, and under the [inferred reading](03-outlier-factors.ipynb), in which OF
# alone does. The grey band is OF's bar, so a method whose bar misses it differs from OF. First see
# where OF stands in each panel; then whether our dots sit in the rings, the printed mean ranks,
# which are drawn only if all twelve sets were run.

# %% tags=["hide-input"]
METHODS = list(printed)
complete = set(printed.index) <= set(sets)
alike = set(sets) == set(printed.index) and list(tests[INFERRED].mean_ranks.index) == METHODS
figure = draw.mean_ranks(tests, "Fig. 6. Mean ranks", paper.mean_ranks if alike else None)
alt = "Mean ranks with their critical differences: from the paper, label-free, and inferred."
page.figure(figure, "outlier-fig6", alt)
if not alike:
    page.say("We ran other sets or methods than the paper, so its mean ranks are not laid on ours.")

# %% [markdown]
# The same in numbers. The last column counts the methods that are significantly behind OF.

# %% tags=["hide-input"]
table = {
    name: {
        **test.mean_ranks,
        "F": test.f,
        "critical F": test.critical_f,
        "CD": test.critical_difference,
    }
    for name, test in tests.items()
}
table = pd.DataFrame(table).T.rename_axis("source")
table["behind OF"] = [len(test.behind("OF")) for test in tests.values()]
page.table(table, "outlier-fig6-ranks", caption="Mean ranks and their tests", digits=2)

# %% [markdown]
# ## Do the paper's statistics follow from its table?

# %% tags=["hide-input"]
means = ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"]
means, own = pd.Series(means, METHODS), ranks(printed)
pairs = {f"mean rank of {m}": (means[m], paper.mean_ranks[m]) for m in METHODS}
for cell in published.read("auc").itertuples():
    pairs[f"{cell.method} on {cell.dataset}"] = cell.rank, own.loc[cell.dataset, cell.method]
statistics = {"F": ("7.614", paper.f), "critical value": ("1.796", paper.critical_f)}
for item, claim, values in [
    ("Table 18", "The printed ranks and mean ranks follow from the printed AUCs", pairs),
    ("Section 6", "Friedman's F and its critical value follow from the printed AUCs", statistics),
]:
    assert page.claims.facts(item, claim, values).verdict == "exact", claim

behind = paper.behind("OF")
claim = "By the printed AUCs, six methods are significantly behind OF (Section 6)"
page.claims.facts("Fig. 6", claim, {"methods": ("6", len(behind))}, ours=str(len(behind)))
page.say(
    f"The ranks, the mean ranks, $F_F$ = {paper.f:.3f} and its critical value "
    f"{paper.critical_f:.3f} all reproduce. One sentence does not. The paper finds six methods "
    f"significantly behind OF; but the critical difference is {paper.critical_difference:.3f}, and "
    f"SEQ is only {paper.mean_ranks['SEQ'] - paper.mean_ranks['OF']:.3f} behind. That leaves "
    f"{len(behind)}: {', '.join(behind)}. The miscount does not touch OF's first place."
)

# %% [markdown]
# ## Do its conclusions hold in our runs?
#
# The paper draws its masks once, as far as it says. So we run the tests on each of our repeats
# alone, and ask how often each conclusion would have been reached. The mean ranks are compared as a
# list, on a scale from 0 (always first) to 1 (always last).

# %% tags=["hide-input"]
conclusions = {  # the item, the criterion, its test, and the number to report
    "The eight methods are not all equally good": (
        "Section 6",
        "Friedman's F exceeds its critical value at α = 0.1",
        lambda test: test.f > test.critical_f,
        lambda test: f"F = {test.f:.2f}",
    ),
    "OF has the best mean rank": (
        "Table 18",
        "no method has a lower mean rank",
        lambda test: test.mean_ranks["OF"] == test.mean_ranks.min(),
        lambda test: (
            f"{test.mean_ranks['OF']:.2f}; the best baseline has "
            f"{test.mean_ranks.drop('OF').min():.2f}"
        ),
    ),
    "OF is significantly ahead of six methods": (
        "Fig. 6",
        "Friedman's and Nemenyi's tests at α = 0.1 place at least six behind OF",
        lambda test: len(test.behind("OF")) >= 6,
        lambda test: f"ahead of {len(test.behind('OF'))}",
    ),
}
held, last = {}, len(METHODS) - 1
for reading in READINGS:
    singly, pooled = [], None
    if complete:
        runs = results[reading].runs.set_index(["repeat", "dataset", "method"])["auc"].unstack()
        tables = [runs.loc[i].loc[printed.index, METHODS] for i in runs.index.unique("repeat")]
        singly, pooled = [friedman(t) for t in tables], friedman(sum(tables) / len(tables))
    ours = pd.DataFrame([test.mean_ranks for test in singly], columns=METHODS, dtype=float)
    fit = page.claims.distance(
        "Fig. 6",
        "The eight methods have the printed mean ranks",
        (means.astype(float) - 1) / last,
        (ours - 1) / last,
        shuffles((ours.mean() - 1) / last),
        control="our mean ranks with the methods shuffled",
        unit="mean rank, scaled from 0 to 1",
        reading=reading,
        exhibit="figure-outlier-fig6",
    )
    held[reading] = {fit.claim: fit.verdict + f" (distance {fit.ours})" * complete}
    cells = pd.DataFrame(
        {"published": means.astype(float), "ours": ours.mean(), "spread": ours.std()}
    )
    page.claims.enter_cells(
        "Fig. 6", cells.assign(column=METHODS), row="mean rank", reading=reading
    )
    for claim, (item, criterion, holds, number) in conclusions.items():
        entered = page.claims.statement(
            item,
            f"{claim} (Section 6)",
            [holds(test) for test in singly],
            criterion=criterion,
            ours=number(pooled) if complete else "",
            reading=reading,
            exhibit="table-outlier-fig6-conclusions",
        )
        held[reading][claim] = entered.verdict + f" ({entered.spread})" * bool(entered.spread)
held = pd.DataFrame(held).rename_axis("claim")
page.table(held, "outlier-fig6-conclusions", caption="The conclusions of Section 6, in our repeats")

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
rank = {source: test.mean_ranks["OF"] for source, test in tests.items()}
ahead = {reading: len(tests[reading].behind("OF")) or "none" for reading in READINGS}
page.say(
    "The paper's statistics follow from its table, but for one miscount. There OF has a mean rank "
    f"of {paper.mean_ranks['OF']:.2f}.\n\n"
    f"On the {len(sets)} sets that we ran, the inferred reading gives it {rank[INFERRED]:.2f}, "
    f"significantly ahead of {ahead[INFERRED]} of the others. Label-free it has "
    f"{rank[LABEL_FREE]:.2f}, and is significantly ahead of {ahead[LABEL_FREE]}. "
    "[The audit](09-audit.ipynb) asks how far that inference can be trusted, and whether tuning "
    "would change the contest."
)
page.verdicts()
page.finish()
