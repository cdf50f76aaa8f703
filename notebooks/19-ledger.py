# %% [markdown]
# # 19. The ledger
#
# Each notebook has entered the papers' claims as it met them. Here they all are: the printed value,
# ours, and a verdict. The same rows are in `claims.csv`.

# %% tags=["parameters"]
papers = ["outlier", "dtization"]  # whose claims to show

# %%
import pandas as pd

from irvis.study import ledger
from irvis.study.page import Page

page = Page("19-ledger", papers=papers)
papers = page.parameters["papers"]
claims, source = ledger.latest()
claims = claims[claims["paper"].isin(papers)]
page.say(f"There are {len(claims):,} claims, from {source}.")

# %% [markdown]
# ## The rule
#
# One rule gives every verdict. It is the same for both papers, and was fixed before any verdict was
# computed. Exploratory runs came earlier: they chose $\lambda$, the missing rate and the DTization
# recipe.

# %%
page.say(ledger.RULE)
page.table(ledger.tally(claims, ["paper"]))
page.say(ledger.CAUTION)

# %% [markdown]
# ## Item by item
#
# Click an item to see its claims. The spread is the standard deviation over our repeats.

# %%
for paper in papers:
    page.say(f"### {ledger.PAPERS[paper]}")
    for item, rows in ledger.by_item(claims, paper):
        verdicts = ", ".join(f"{count} {name}" for name, count in ledger.counts(rows).items())
        made_in = " and ".join(name[:2].lstrip("0") for name in rows["notebook"].unique())
        columns = ["claim", "published", "ours", "spread", "verdict"]
        page.folded(f"{item}: {verdicts} (notebook {made_in})", rows[columns])

# %% [markdown]
# ## Conclusion
#
# Here the printed results are sorted by the way in which we ran them, with the share that is exact
# or consistent among those that we could test. Only claims that name their `reading` count.

# %%
cells = claims[claims["item"].str.startswith("Table") & (claims["published"] != "stated")]
tally = ledger.tally(cells[cells["reading"] != ""], ["paper", "reading"])
tested = tally[["exact", "consistent", "differs"]].sum(axis=1)
agree = pd.DataFrame({"tested": tested, "agree (%)": 100 * (1 - tally["differs"] / tested)})
page.table(agree, digits=0)

# %% [markdown]
# What a paper defines in full, we can rebuild. Its experiments are another matter, for they rest on
# choices that it does not state. [The audit](09-audit.ipynb) and
# [the DTization tables](12-dtization-tables.ipynb) give our best account of those choices, and
# [the comparison](13-dtization-comparison.ipynb) of what remains when they are made soundly.

# %%
page.finish()
