# %% [markdown]
# # 8. Are the differences real? (Friedman, Nemenyi, Fig. 6)
#
# Among eight methods on twelve sets, one must come first. The paper asks whether OF's lead is more
# than luck. We redo its tests from its own numbers, and then on ours.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %%
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.outlier.friedman import friedman
from irvis.study.outlier.readings import readings, tidy
from irvis.study.page import Page

page = Page("08-ranks", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick)
sets = [name for name, data in page.datasets("outlier").items() if data]
results = readings(sets, **page.experiment)
page.runs(tidy(results))
complete = set(sets) == set(published.auc().index)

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
#
# ## From the printed AUCs

# %%
paper = friedman(published.auc())
ranks = published.auc().rank(axis=1, ascending=False).stack()
printed_ranks = published.numbers("auc").set_index(["dataset", "method"])["rank"]
same = (ranks - printed_ranks == 0).sum()
printed_means = ["1.8333", "6.8333", "5.0833", "5.0000", "4.5000", "5.2500", "4.8333", "2.6667"]
printed_means = dict(zip(published.auc(), printed_means, strict=True))

for item, claim, printed, ours in [
    ("Table 18", "ranks that follow from them", len(printed_ranks), same),
    *(("Table 18", f"mean rank of {m}", r, paper.mean_ranks[m]) for m, r in printed_means.items()),
    ("Fig. 6", "Friedman's F", "7.614", paper.f),
    ("Fig. 6", "critical value of F", "1.796", paper.critical_f),
]:
    assert page.claims.fact(item, f"the paper's AUCs: {claim}", printed, ours) == "exact", claim

# %%
behind = paper.behind("OF")
page.claims.fact("Fig. 6", "the paper's AUCs: methods significantly behind OF", 6, len(behind))
page.say(
    f"The ranks, the mean ranks, $F_F$ = {paper.f:.3f} and its critical value "
    f"{paper.critical_f:.3f} all reproduce. One sentence does not. The paper finds six methods "
    f"significantly behind OF; but the critical difference is {paper.critical_difference:.3f}, and "
    f"SEQ is only {paper.mean_ranks['SEQ'] - paper.mean_ranks['OF']:.3f} behind. That leaves "
    f"{len(behind)}: {', '.join(behind)}."
)

# %% [markdown]
# ## From ours
#
# We rank the mean AUCs, as in [Table 18](07-roc.ipynb). To see how much the masks matter, we also
# run the tests on each repeat alone.

# %%
tests, summary = {"the paper's AUCs": paper}, {}
for reading, result in results.items():
    tests[reading] = test = result.friedman()
    singly = [result.at(repeat=i).friedman() for i in range(page.parameters["repeats"])]
    for method, printed in printed_means.items():
        ours = [each.mean_ranks[method] for each in singly] if complete else None
        page.claims.estimate("Table 18", f"{reading}: mean rank of {method}", printed, ours)
    ours = [each.f for each in singly] if complete else None
    page.claims.estimate("Fig. 6", f"{reading}: Friedman's F", "7.614", ours)
    rank, count = test.mean_ranks["OF"], len(test.behind("OF"))
    first = rank == test.mean_ranks.min()
    page.claims.statement("Fig. 6", f"{reading}: OF has the best mean rank", first, f"{rank:.2f}")
    claim = f"{reading}: six methods are significantly behind OF"
    page.claims.statement("Fig. 6", claim, count >= 6, f"{count}, on {test.data_sets} sets")
    summary[reading] = pd.Series([each.mean_ranks["OF"] for each in singly])

page.figure(draw.mean_ranks(tests, "Fig. 6. Mean ranks"), "outlier-fig6")

# %%
table = {
    name: {
        **test.mean_ranks,
        "F": test.f,
        "critical F": test.critical_f,
        "CD": test.critical_difference,
        "behind OF": len(test.behind("OF")),
    }
    for name, test in tests.items()
}
page.table(pd.DataFrame(table).T.rename_axis("source"), "outlier-fig6-ranks", digits=2)

# %% [markdown]
# ## Conclusion

# %%
page.say(
    "The paper's statistics follow from its table, but for one miscount. "
    + " ".join(
        f"With the decision column {side}, our mean rank for OF is "
        f"{tests[reading].mean_ranks['OF']:.2f} "
        f"(single repeats give {each.min():.2f} to {each.max():.2f}), and it is significantly "
        f"ahead of {len(tests[reading].behind('OF')) or 'none'} of the seven."
        for side, (reading, each) in zip(("in", "out"), summary.items(), strict=True)
    )
    + f" The paper has {paper.mean_ranks['OF']:.2f}. [The audit](09-audit.ipynb) looks for why."
)

# %%
page.finish()
