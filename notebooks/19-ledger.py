# %% [markdown]
# # 19. The ledger
#
# **Which of the papers' claims hold?** Each notebook has judged the tables, figures and statements
# as it met them. Here they all are. The same rows are in `claims.csv`, and the single printed
# numbers, beside ours, in `cells.csv`.

# %% tags=["parameters"]
papers = ["outlier", "dtization"]  # whose claims to show

# %%
import pandas as pd

from irvis.study import criteria, datasets, ledger
from irvis.study.page import Page

page = Page("19-ledger", papers=papers)
papers = page.parameters["papers"]
claims, source = ledger.latest(page.notebook)
claims = claims[claims["paper"].isin(papers)]

page.say(f"There are {len(claims):,} claims, from {source}.")
for name, overridden in sorted({*zip(claims["notebook"], claims["overridden"], strict=True)}):
    if overridden:
        page.say(f"**{name} ran with other values of {overridden}.**")

# %% [markdown]
# ## The criteria
#
# They are the same for both papers. We set them, and the test of each claim, **knowing earlier
# results**, so they are no preregistration.

# %% tags=["hide-input"]
page.say(criteria.RULE)
if older := ledger.of_first_release(page.notebook):
    page.say(
        f"The claims of {', '.join(older)} come from an earlier release, which judged each cell "
        "alone and had no controls. Run those notebooks again to apply these criteria."
    )

# %% [markdown]
# ## Claim by claim
#
# Each claim stands once. Its verdict is on the method as its paper describes it, with no label
# shown to a detector. What we only infer, such as [DTization's recipe](12-dtization-tables.ipynb),
# never decides a verdict.
#
# Open an item, and click a claim to see the table or figure behind it.

# %%
for paper in papers:
    page.say(f"### Claims of {datasets.PAPERS[paper]}")
    for title, counts, rows in ledger.by_item(claims, paper):
        verdicts = ", ".join(f"{count} {name}" for name, count in counts.items())
        page.form(ledger.form(rows, f"{title} [{verdicts}]"), folded=True)

# %% [markdown]
# ## Conclusion

# %%
totals = pd.crosstab(claims["paper"], claims["verdict"])
page.table(totals.reindex(columns=criteria.VERDICTS, fill_value=0), caption="Verdicts, by paper")
page.finish()

# %% [markdown]
# The totals are no score for a paper, since claims differ in weight, and many follow from one
# cause: OF's gap, say, stands once for each table that shows it. [The report](../docs/report.md)
# says what we make of them.
