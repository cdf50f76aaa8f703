# %% [markdown]
# # 19. The ledger
#
# **Which of the papers' claims hold?** Each row of this ledger is something that one of the two
# papers says, in our words and with its authors' hedges. The other notebooks tested these claims as
# they met them, and here they stand together. The same rows are in `claims.csv`, and the single
# published numbers, beside ours, in `cells.csv`.
#
# Our own findings and the papers' misprints are no claims of theirs, so they are
# [listed apart](#our-own-findings), after the ledger.

# %% tags=["parameters"]
papers = ["outlier", "dtization"]  # whose claims to show

# %% tags=["hide-input"]
import pandas as pd

from irvis.study import criteria, datasets, ledger
from irvis.study.page import Page

page = Page("14-ledger", papers=papers)
papers = page.parameters["papers"]
run = ledger.latest(page.notebook)
claims = run.claims[run.claims["paper"].isin(papers)]

page.say(f"There are {len(claims):,} claims, from {run.source}.")
for name, overridden in sorted({*zip(claims["notebook"], claims["overridden"], strict=True)}):
    if overridden:
        page.say(f"**{name} ran with other values of {overridden}.**")

# %% [markdown]
# ## The rules
#
# They are the same for both papers. We set them, and the test of each claim, **knowing earlier
# results**, so they were not fixed in advance.

# %% tags=["hide-input"]
page.say(criteria.RULE)
if run.by_earlier_rules:
    page.say(
        f"The claims of {', '.join(run.by_earlier_rules)} come from an earlier release, which "
        "judged them by other rules. Run those notebooks again to apply these."
    )

# %% [markdown]
# Here are the four made-up examples as code. `near` takes the published numbers and our runs, and
# then a control, which we leave out.

# %%
assert criteria.exact({"a factor": ("0.2424", 0.24244)}).verdict == "exact"
for runs, verdict in [
    ([0.86, 0.90], "consistent"),
    ([0.70, 0.80], "differs"),
    ([0.78, 0.88], "inconclusive"),
]:
    assert criteria.near([0.90], runs, [], "", "AUC").verdict == verdict

# %% [markdown]
# ## Claim by claim
#
# A verdict is on the method as its paper describes it. Where the paper is silent, as on the
# baselines' settings, we may search, and the criterion then says so. A reading that departs from
# the text, such as [DTization's recipe](12-dtization-tables.ipynb), never decides a verdict.
# *Differs* means that we did not get what the paper reports. It says nothing about why.
#
# Open an item, and click a claim to see the table or figure behind it.

# %% tags=["hide-input"]
for paper in papers:
    page.say(f"### Claims of {datasets.PAPERS[paper]}")
    for title, counts, rows in ledger.by_item(claims, paper):
        verdicts = ", ".join(f"{count} {name}" for name, count in counts.items())
        page.form(ledger.form(rows, f"{title} [{verdicts}]"), folded=True)

# %% [markdown]
# ## Our own findings
#
# These are the notebooks' conclusions. They are ours, and the papers' authors do not answer for
# them.

# %% tags=["hide-input"]
lines = [f"- {text} (Notebook {int(name[:2])}.)" for name, text in run.findings]
page.say("\n".join(lines) or "The notebooks of this run state none.")

# %% [markdown]
# ## Errata
#
# Misprints and slips are listed in the manual, for
# [the outlier paper](../docs/outlier-factor.md#errata) and for
# [DTization](../docs/dtization.md#errata). Where a misprint is plain, the ledger judges what was
# meant.
#
# ## Conclusion

# %% tags=["hide-input"]
totals = {paper: ledger.count_verdicts(rows) for paper, rows in claims.groupby("paper", sort=False)}
totals = pd.DataFrame(totals, list(ledger.count_verdicts(claims))).fillna(0).astype(int)
page.table(totals.T, caption="Verdicts, by paper")
page.finish()

# %% [markdown]
# The totals are no score for a paper. Claims differ in weight, and many follow from one cause: OF's
# shortfall, for one, shows in several tables. [The report](../docs/report.md) says what we make of
# them.
