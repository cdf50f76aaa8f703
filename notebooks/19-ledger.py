# %% [markdown]
# # 19. The ledger
#
# **Which of the papers' claims hold?** Each notebook has judged the tables, figures and statements
# as it met them. Here they all are. The same rows are in `claims.csv`, and the single printed
# numbers, beside ours, in `cells.csv`.

# %% tags=["parameters"]
papers = ["outlier", "dtization"]  # whose claims to show

# %% tags=["hide-input"]
from irvis.study import criteria, ledger
from irvis.study.page import Page

page = Page("19-ledger", papers=papers)
papers = page.parameters["papers"]
claims, source = ledger.latest()
claims = claims[claims["paper"].isin(papers)]
page.say(f"There are {len(claims):,} claims, from {source}.")

# %% [markdown]
# ## The criteria
#
# They are the same for both papers. We committed them before the run that applies them, but we set
# them **knowing the earlier results** of a cell-by-cell comparison, so they are no preregistration.
# After that run we tightened two: a statement as true of other methods, and a distance that any of
# a few named controls would pass, are now inconclusive.
# Earlier runs also chose λ, the missing rate and the two inferred readings.

# %% tags=["hide-input"]
page.say(criteria.RULE)
tested = claims[claims["verdict"] != "described"]
if older := sorted(set(tested.loc[tested["criterion"] == "", "notebook"])):
    page.say(
        f"The claims of {', '.join(older)} come from an earlier release, which judged each cell "
        "alone and had no controls. Run those notebooks again to apply these criteria."
    )

# %% [markdown]
# ## Claim by claim
#
# Where a paper leaves its experiment open, a claim stands once for each *reading*. The outlier
# paper is read as *label-free*, or as *inferred*: OF with the label and the baselines without.
# DTization is read *as described*, or by the *inferred* recipe. The readings exclude one another,
# so even a faultless table must differ from one of them.
#
# Open an item, and click a claim to see the table or figure behind it.

# %% tags=["hide-input"]
for paper in papers:
    page.say(f"### {ledger.PAPERS[paper]}")
    for item, rows in ledger.by_item(claims, paper):
        verdicts = ", ".join(f"{count} {name}" for name, count in ledger.counts(rows).items())
        page.form(ledger.form(rows, f"{ledger.title(item, rows)} [{verdicts}]"), folded=True)

# %% [markdown]
# ## Conclusion
#
# The totals are no score for a paper, since claims differ in weight. Read them across: how does the
# picture change from one reading to the other?

# %% tags=["hide-input"]
tally = ledger.tally(claims.replace({"reading": {"": "any"}}), ["paper", "reading"])
page.table(tally.sort_index(), caption="Verdicts, by paper and reading")

# %% [markdown]
# [The report](../docs/report.md) says what we make of them.

# %% tags=["hide-input"]
page.finish()
