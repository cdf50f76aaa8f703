# %% [markdown]
# # 14. The ledger
#
# Notebooks 1 to 13 went through two papers, and tested what each says as they met it. The *outlier
# paper* proposes the **outlier factor** (OF), a score for how unusual each row of a table with
# missing values is. The *DTization paper* proposes **DTization**, which scales a table's columns by
# how early a decision tree uses them. Someone who wants to cite or use either method needs the
# results in one place. **Which of the papers' claims hold?**
#
# A **claim** is one thing that a paper says, such as the numbers of a table or a sentence about
# which method is best. We put it in our own words, and keep its authors' reservations. A
# **verdict** is the outcome of our test of that claim. The **ledger** is the list of all claims
# with their verdicts. This notebook runs no experiment. It only gathers what the others recorded.
#
# We first explain the verdicts. If you know them, go straight to the claims of
# [the outlier paper](#Claims-of-the-outlier-paper) or of
# [the DTization paper](#Claims-of-the-DTization-paper), or to [the totals](#Conclusion).

# %% tags=["parameters"]
papers: list = ["outlier", "dtization"]  # the papers whose claims to show
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import pandas as pd

from irvis import PaperTable
from irvis.study.claim_list import ClaimList
from irvis.study.criteria import RULE, exact, near
from irvis.study.ledger import as_markdown, count_verdicts, list_of_findings
from irvis.study.page import Page

page = Page("14-ledger", papers=papers, out=out, job=job)

# %% [markdown]
# `page.others` reads the claims that the other notebooks have saved in the output folder. If there
# are none, it reads the results that come with irvis. The claims are a DataFrame with a row for
# each, and the same rows are in the file `claims.csv`. The file `cells.csv` beside it has each
# single published number next to ours.

# %%
run = page.others()
claims = run.claims[run.claims["paper"].isin(page.parameters["papers"])]

how_many = "is one claim" if len(claims) == 1 else f"are {len(claims)} claims"
page.say(f"There {how_many}, from {run.source}.")
for notebook, changed in claims.groupby("notebook")["overridden"].first().items():
    if changed:
        page.say(f"**{notebook} ran with other values of {changed}**, which can change a verdict.")
by_other_code = claims.loc[claims["other_code"] == "yes", "notebook"].unique()
if len(by_other_code):
    page.say(
        f"**The claims of {', '.join(by_other_code)} come from other code** than the default "
        "run's: edited cells, an edited irvis, or another release. That code may have judged them "
        "by other rules than those below."
    )

# %% [markdown]
# ## What the verdicts mean
#
# The rules are the same for both papers. We chose them, and the test of each claim, when we already
# knew earlier results, so they were not fixed in advance. A **run** of a test is one repetition of
# its experiment.

# %%
page.say(RULE)

# %% [markdown]
# Here are the rules at work on made-up numbers. `exact` is the test for a value that involves
# nothing random. It takes the published value as text, so that it knows how many digits to compare.

# %%
exact({"a factor": ("0.2424", 0.24244)})

# %% [markdown]
# `near` is the test for values that depend on random draws. Suppose that a paper gives a score of
# 0.90, and that we run its experiment twice. Each row of the next table is one way in which our two
# runs could turn out.

# %%
outcomes = pd.DataFrame({"first run": [0.86, 0.78, 0.70], "second run": [0.90, 0.88, 0.80]})
verdicts = [
    near([0.90], runs, controls=[], control="", unit="score").verdict
    for runs in outcomes.to_numpy()
]
PaperTable.from_frame(
    outcomes.assign(mean=outcomes.mean(axis="columns"), verdict=verdicts),
    "Made-up runs, judged against a published 0.90",
    digits=2,
)

# %% [markdown]
# In the first row our mean is only 0.02 from the published value, so the claim is *consistent*. In
# the last row even the nearer run is 0.10 away, so it *differs*. In the middle row the mean is too
# far away, but one run comes near. The paper may have had such a run, so the result is
# *inconclusive*.
#
# A verdict is on the method as its paper describes it. Where a paper is silent, as on the settings
# of the methods that it compares with, we may search for settings that fit, and the entry then says
# so. A recipe that departs from the paper's text, like the one in
# [notebook 12](12-dtization-tables.ipynb), never decides a verdict. *Differs* means that we did not
# get what the paper reports. It does not say why.
#
# ## How to read an entry
#
# The entries use the papers' own short names.
#
# - A **baseline** is an older method that OF is compared with. There are seven: distance-based
#   outliers (DB), the k nearest neighbours (KNN), a sequence-based method (SEQ), a
#   neighbourhood-based one (NOOF), information entropy (IE), the cluster-based local outlier factor
#   (CBLOF) and fuzzy rough granules (FRGOD). [Notebook 4](04-baselines.ipynb) explains them.
# - **HCV** (hepatitis C virus) and **CSM** (conventional and social media movies) are two of the
#   outlier paper's twelve data sets. [Notebook 2](02-data-sets.ipynb) describes them all.
# - The **tolerance λ** is the largest distance at which OF counts two values as alike, and the
#   **threshold μ** is the factor from which it flags a row.
# - The **AUC**, the area under the receiver operating characteristic (ROC) curve, is the chance
#   that an outlier scores above an ordinary row. It is 1 for a perfect method, and 0.5 for a guess.
# - A method's **top k** are the k rows that it scores highest. Its **coverage** is the share of all
#   outliers that are among them, and its **yield** is their number divided by the most possible.
# - A method's **worst shortfall** is the most by which its AUC falls below the best on a data set.
# - **O(…)** bounds how fast the time or the memory of an algorithm grows with its input.
# - Matthews' correlation coefficient (**MCC**) grades predicted classes, and **R²** predicted
#   numbers. For both, 1 is perfect. The mean absolute error (**MAE**) is better the lower it is.
#
# [The glossary](00-overview.ipynb#Glossary) has the other terms. `ClaimList` shows rows of the
# ledger as entries. As an example we take one that has a control, if this run has any.

# %%
with_control = claims[claims["control"] != ""]
about_aucs = with_control[with_control["item"] == "Table 18"].tail(1)
example = pd.concat([about_aucs, with_control, claims]).head(1)  # the first that there is
ClaimList(example, folded=False)

# %%
for entry in example.map(as_markdown).itertuples():
    page.say(
        f"This entry is about the paper's {entry.item}. The claim, in our words, is "
        f"“{entry.claim}”. Our test's result was “{entry.ours}”. So the verdict, with which the "
        f"entry begins, is *{entry.verdict}*."
    )
    if entry.control:
        outcome = "correctly" if entry.tells_apart == "yes" else "wrongly, so it is a weak test"
        page.say(f"The control gave “{entry.control}”. The test judged that case {outcome}.")

# %% [markdown]
# An entry has only those of the following lines that apply to it.
#
# - *Reading* says which interpretation of the paper we tested, if there are several.
# - *Published* is the paper's value, or how many values it gives.
# - *Criterion* is what had to hold for the claim to pass, and *Our result* is what we found.
# - *Spread* is the standard deviation of our runs, or the number of data sets behind the result.
#   The mean and the spread are for our first choice of settings, whereas *our nearest run* may have
#   any settings that we tried.
# - *In doubt* says why a verdict is inconclusive.
# - *Control* is the result of the control. One made "with the label" lets a method see the column
#   that holds the right answers, which it must not do in a fair experiment.
# - *Changed parameters* names those that did not have their default values in this test.
#
# The last line leads to the section of the notebook that shows the evidence.
#
# ## Claims of the outlier paper
#
# Each line is a table, a figure or another item of the paper, with the number of its claims that
# got each verdict. Click a line to open its entries. To see only one verdict, filter the rows, as
# in `ClaimList(claims.query("verdict == 'differs'"))`.

# %%
ClaimList(claims[claims["paper"] == "outlier"])

# %% [markdown]
# ## Claims of the DTization paper
#
# This paper numbers its tables and sections with Roman numerals.

# %%
ClaimList(claims[claims["paper"] == "dtization"])

# %% [markdown]
# ## Our own findings
#
# A **finding** is a conclusion that one of our notebooks reached. It is no claim of the papers, so
# it gets no verdict, and their authors do not answer for it. Some come from the extensions, which
# follow this notebook and try ideas of our own. One of those is the *joint factor*, our variant of
# OF that compares rows in all their columns at once.

# %%
page.say(list_of_findings(run.findings) or "The notebooks of this run state no finding.")

# %% [markdown]
# ## Errata
#
# The papers' misprints and slips are not counted as claims either. The manual lists them, for
# [the outlier paper](../docs/outlier-factor.md#errata) and for
# [DTization](../docs/dtization.md#errata). Where a misprint is plain, the ledger judges what was
# meant.
#
# ## Conclusion
#
# The table counts the claims. A cell says how many claims of the paper in its column got the
# verdict in its row.

# %%
totals = pd.crosstab(claims["verdict"], claims["paper"]).loc[list(count_verdicts(claims))]
PaperTable.from_frame(totals, f"The number of claims with each verdict, in {run.source}")

# %%
agreeing = claims["verdict"].isin(["exact", "consistent"])
differing = claims["verdict"] == "differs"
page.conclude(
    f"Our results agree with {agreeing.sum()} of the claims, exactly or within our limits, and "
    f"differ from {differing.sum()}. That leaves {(~agreeing & ~differing).sum()} undecided.",
    holds=len(claims) > 0,
    otherwise="it has no claims of the chosen papers",
)

# %% [markdown]
# These totals are no score for a paper. Some claims matter far more than others, and many share one
# cause: if OF scores lower for us than in the paper, that shows in a dozen tables at once.
#
# With the default parameters and all data sets, the pattern is this. The outlier paper's worked
# example holds exactly, and five of its baselines give the published results on two data sets, in
# forms that we found by search. OF's own published results are mostly higher than its definition
# gives us, and we do not know why. DTization, as its paper describes it, does not give us its
# published results either. Many other claims stay undecided, often because our copy of a data set
# may not be the authors'. [The report](../docs/report.md) says what we make of all this.
#
# That ends the study of the two papers. The extensions go beyond them, and the lessons are for a
# course.
#
# **Next:** [The joint outlier factor](extensions/joint-factor.ipynb)

# %% tags=["hide-input"]
page.finish()
