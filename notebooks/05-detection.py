# %% [markdown]
# # 5. How many outliers are near the top? (Tables 5 to 16, Fig. 3)
#
# An analyst has time to examine only so many rows. The paper's main tables ask how many true
# outliers are among the first $k$ of each method's ranking. **Do we find as many?**
#
# As in the paper, tied rows keep their order in the file. That can hand out free hits where a file
# is sorted by class, so we do it only to set counts against the print.

# %% tags=["parameters"]
datasets = "outlier"  # all of that paper's sets, or a list of names
lam = 0.18  # λ
missing_rate = None  # β, the share of cells removed; None is our estimate for each set
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis import compare
from irvis.plots import against_published as draw
from irvis.study import published
from irvis.study.criteria import MOSTLY, exact, holds, holds_on, near
from irvis.study.outlier.methods import RECOVERED_EXACTLY, REPRODUCED
from irvis.study.outlier.replication import (
    DOUBTS,
    RECONSTRUCTED,
    RECONSTRUCTION,
    at_each_lam,
    counts,
    replace_factor_column,
    swap_factor_with_each_baseline,
)
from irvis.study.page import Page

page = Page(
    "05-detection",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
)

# %% [markdown]
# ## Fig. 3
#
# The paper draws eight lines in each panel. We give each method a column, so **read downwards**.
# Where a method reproduces, its line threads the dots. In the committed run that is so on most sets
# for DB, KNN, SEQ, NOOF and IE, while OF's dots mostly float above its line.
# Our CBLOF and FRGOD are [approximations](04-baselines.ipynb), so their misses mean little.

# %%
sets, paper, printed = list(page.datasets()), published.sets(), published.detection_counts()
result = compare({}, sets, **page.experiment)
page.runs(result.runs)
runs = {name: counts(result, name) for name in printed}  # a table for each distinct repeat
means = {name: sum(runs[name]) / len(runs[name]) for name in sets}

title = "Fig. 3. Outliers found among the top rows"
figure = draw.by_method(means, printed, title, "rows examined", "outliers found")
page.figure(figure, "outlier-fig3", "Our counts as lines and the printed ones as dots, by method.")

# %% [markdown]
# ## Tables 5 to 16
#
# Each cell is the printed count and then our mean. On HCV and CSM nothing is random, so if they
# ran, a tick marks each exact match.
# (The paper also gives each count as a percentage of the outliers, and
# each depth as a "top ratio (%)", which is a fraction.)


# %%
def place(name):
    return f"Table {paper['table'][name]}", f"outlier-table{paper['table'][name]:02}"


for name, table in printed.items():
    caption = f"Outliers found on {name}, out of {paper['outliers'][name]}: published / ours"
    fixed = RECONSTRUCTION[name] == "exact"
    page.beside(*place(name), caption, table, runs[name], fixed=fixed, dataset=name)

# %% [markdown]
# ## How near is that?
#
# We judge OF's column and the identified baselines' columns apart, so that neither can hide a miss
# by the other. On HCV and CSM a count is exact or wrong. Elsewhere we measure the distance in
# *coverage*, the share of the data set's outliers.
#
# The paper does not state its λ, so we also run OF at other values, from 0.02 to 0.5. On the data
# sets that have gaps of their own it mentions removing no cells, so we try that as well. OF's
# counts *differ* only if none of these runs comes near. The control is a wrong answer: the same
# methods, shown the label.

# %%
once = page.experiment | {"repeats": 1, "beside": ["OF", *RECOVERED_EXACTLY]}
with_label = compare({}, sets, with_label=True, **once)
at_lam = {  # for each λ and data set, a table for each repeat
    lam: {name: replace_factor_column(runs[name], counts(of_alone, name)) for name in printed}
    for lam, of_alone in at_each_lam(sets, page.experiment).items()
}


def with_no_cell_removed(name):
    """A table of OF's counts for each λ."""
    at_each = at_each_lam([name], page.experiment | {"missing_rate": 0, "repeats": 1})
    return [table for of_alone in at_each.values() for table in counts(of_alone, name)]


def fit(name, columns):
    def coverage(tables):
        return [table[columns].to_numpy() / paper["outliers"][name] for table in tables]

    (target,) = coverage([printed[name]])
    wrong = coverage(counts(with_label, name))
    others = [run for each in at_lam.values() for run in coverage(each[name])]
    if columns == ["OF"] and paper["has_gaps"][name] and name in sets:
        others += coverage(with_no_cell_removed(name))
    ours = coverage(runs[name])
    found = near(target, ours, wrong, "with the label", "share of outliers", other_runs=others)
    fitted = "; the missing rate was fitted to these counts" if columns == RECOVERED_EXACTLY else ""
    return found.with_fields(criterion=found.criterion + fitted).doubted(DOUBTS.get(name, ""))


def exact_fit(name, tables):
    ours = tables[0]["OF"] if tables else {}
    return exact({f"top {k}": (int(x), ours.get(k)) for k, x in printed[name]["OF"].items()})


fits = {}
for name in printed:
    if RECONSTRUCTION[name] == "exact":  # notebook 4 has judged the baselines there
        choices = {f"λ = {lam:g}": exact_fit(name, each[name]) for lam, each in at_lam.items()}
        found = {"OF": exact_fit(name, runs[name]).unless_changed_by(choices)}
    else:
        found = {"OF": fit(name, ["OF"]), "DB, KNN, SEQ and NOOF": fit(name, RECOVERED_EXACTLY)}
    item, exhibit = place(name)
    for who, evidence in found.items():
        page.judge(item, f"On {name}, the counts of {who} are as published", evidence, exhibit)
    fits[name] = {who: f"{e.verdict}: {e.ours or 'no data'}" for who, e in found.items()}
    fits[name]["distance of one of our own draws, for OF"] = found["OF"].spread

fits = pd.DataFrame(fits).T.rename_axis("dataset")
page.table(fits, "outlier-detection-fit", caption="Each table's verdicts", missing="see notebook 4")

# %% [markdown]
# The baselines are judged by their worst column, which is stricter than
# [notebook 2's](02-data-sets.ipynb) pooled test. In the committed run they miss on computer
# hardware, glass, climate and red wine. There our copy of the data may not be the paper's, so a
# mismatch is *inconclusive*, for OF as for them. The same goes for bone marrow, whose rows we had
# to guess.
#
# ## What the paper says about its tables
#
# Section 5.3 comments on each table, in words such as "good" and "leading". We test what it says
# of OF, against the five baselines that we can reproduce; fewer baselines can only help it. A
# method's *yield* among its top rows is the outliers that it found, over the most that it could
# have found. We fixed these meanings with the published tables in view.

# %%
EARLY, LATE = slice(3), slice(-5, None)  # the first three rows of a table, and the last five


def good(y, depths=slice(None)):
    return y["OF"].iloc[depths].mean() >= MOSTLY


def first(y):
    """In each row of the table, whether OF is first or tied for first."""
    return (y["OF"] >= y.max(axis=1)).to_numpy()


def top(y, depths=slice(None)):
    return y.iloc[depths].mean().max() == y["OF"].iloc[depths].mean()


# Each meaning, in words and in code.
always = "OF is first or tied in every row", lambda y: first(y).all()
late = "OF is first or tied in the last five rows", lambda y: first(y)[LATE].all()
highest = "OF finds the most outliers, on average over the rows", top
highest_early = f"{highest[0]}, in the first three rows too", lambda y: top(y) and top(y, EARLY)
high = f"on average OF finds {MOSTLY:.0%} of the outliers that it could", good
high_early = f"{high[0]}, in the first three rows", lambda y: good(y, EARLY)
behind = "on average OF finds fewer outliers than SEQ", lambda y: y["OF"].mean() < y["SEQ"].mean()
comments = {
    "bone-marrow": ("OF has the best detection rate at every stage", always),
    "breast-cancer-original": ("OF and four others start very well", high_early),
    "breast-cancer-prognostic": ("all do poorly, but OF and FRGOD slightly better", highest),
    "computer-hardware": ("OF, NOOF, IE and FRGOD all do well", high),
    "glass": ("OF is the best at every stage", always),
    "hcv": ("OF starts slightly behind three others, and leads later", late),
    "csm": ("no method does very well, but OF does relatively better", highest),
    "airfoil": ("no method does very well, and OF is behind SEQ and FRGOD", behind),
    "climate": ("no method does very well; OF starts slightly behind, and leads later", late),
    "winequality-red": ("OF, SEQ, NOOF and IE are all excellent", high),
    "thoracic": ("OF beats the others, most of all at the start", highest_early),
    "blood-transfusion": ("OF beats the others at every stage", always),
}

# %% [markdown]
# Each comment is true of the published table, which we assert. Is it true of our runs, and at
# every λ up to 0.3? (Above that OF does worse on most data sets, and
# [the published thresholds](03-outlier-factors.ipynb) point lower.) As a control we put each
# baseline in OF's place.


# %%
def yields(name, table):
    return table[["OF", *REPRODUCED]].div(np.minimum(table.index, paper["outliers"][name]), axis=0)


def in_each_run(test, name, tables):
    return [test(yields(name, table)) for table in tables]


said = {}
for name, (comment, (rule, test)) in comments.items():
    assert test(yields(name, printed[name]))
    others = swap_factor_with_each_baseline(yields(name, means[name])) if name in sets else []
    found = holds(in_each_run(test, name, runs[name]), [*map(test, others)])
    choices = {
        f"λ = {lam:g}": holds(in_each_run(test, name, each[name]))
        for lam, each in at_lam.items()
        if lam <= 0.3
    }
    found = found.unless_changed_by(choices).doubted(DOUBTS.get(name, ""))
    claim = f"On {name}, {comment} (Section 5.3)"
    criterion = f"with the five baselines that we recovered, {rule}"
    page.judge(place(name)[0], claim, found, "outlier-detection-comments", criterion=criterion)
    said[name] = comment, found.verdict, found.ours, found.doubt, found.control

said = pd.DataFrame(said, ["comment", "verdict", "ours", "doubt", "control"]).T
caption = "The paper's comment on each table"
page.table(said.rename_axis("dataset"), "outlier-detection-comments", caption=caption)

# %% [markdown]
# Of Fig. 3 as a whole, the paper says that OF is excellent on four data sets, and always among the
# leaders on the remaining ones. We test those of the remaining ones whose data are not in doubt.

# %%
excellent = ["breast-cancer-original", "computer-hardware", "hcv", "winequality-red"]
remaining = [name for name in printed if name not in excellent and name not in DOUBTS]


def leads_somewhere(name, tables):
    leads = first(yields(name, sum(tables) / len(tables)))
    return leads[EARLY].any() or leads[LATE].any()


def among_the_leaders(runs):
    return holds_on([leads_somewhere(name, runs[name]) for name in remaining])


assert among_the_leaders({name: [printed[name]] for name in remaining}).verdict == "consistent"


@page.claim("Fig. 3", "outlier-fig3", run=set(remaining) <= set(sets))
def front_rank():
    """OF is excellent on four data sets; on the rest it is in the top tier, early or late.

    On each of the rest whose data are not in doubt, its mean is first or tied in one of the first
    three or the last five rows.
    """
    choices = {f"λ = {lam:g}": among_the_leaders(each) for lam, each in at_lam.items()}
    return among_the_leaders(runs).unless_changed_by(choices)


# %% [markdown]
# ## Conclusion

# %%
off = {name: (printed[name] - means[name]).abs().mean() / paper["outliers"][name] for name in sets}
off = pd.DataFrame(off).T.reindex(RECONSTRUCTED).mean()
page.conclude(
    "The identified baselines follow the published counts, and OF does not. On the data sets that "
    f"we could reconstruct, the mean miss in coverage is at most "
    f"{off[RECOVERED_EXACTLY].max():.3f} for them, and {off['OF']:.3f} for OF at "
    f"λ = {page.parameters['lam']:g}. The paper's comments are "
    f"all true of its own tables.{page.scope(sets)}",
    off["OF"] > 2 * off[RECOVERED_EXACTLY].max(),
)

# %% [markdown]
# Next: what happens as [more cells go missing](06-missing-rate.ipynb).

# %% tags=["hide-input"]
page.finish()
