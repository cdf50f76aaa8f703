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
from irvis.plots import printed as draw
from irvis.study import published
from irvis.study.criteria import MOSTLY, exact, holds, near
from irvis.study.outlier.methods import IDENTIFIED, REPRODUCED
from irvis.study.outlier.printed import HELD, MATCH, counts, doubt, swaps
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
# Our CBLOF and FRGOD are [stand-ins](04-baselines.ipynb), so their misses mean little.

# %%
sets, paper, printed = list(page.datasets()), published.sets(), published.found()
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
    caption = f"{name}: of {paper['outliers'][name]} outliers, those found, printed / ours"
    fixed = MATCH[name] == "exact"
    page.beside(*place(name), caption, table, runs[name], fixed=fixed, dataset=name)

# %% [markdown]
# ## How near is that?
#
# We judge OF's column and the identified baselines' columns apart, so that neither can hide a miss
# by the other. On HCV and CSM a count is exact or wrong. Elsewhere we measure the distance in
# *coverage*, the share of the set's outliers. The control is a wrong answer: the same methods,
# shown the label.

# %%
once = page.experiment | {"repeats": 1, "beside": ["OF", *IDENTIFIED]}
with_label = compare({}, sets, with_label=True, **once)


def fit(name, columns):
    def coverage(table):
        return table[columns].to_numpy() / paper["outliers"][name]

    ours, wrong = [*map(coverage, runs[name])], map(coverage, counts(with_label, name))
    found = near(coverage(printed[name]), ours, wrong, "with the label", "coverage")
    fitted = "; the missing rate was fitted to these counts" if columns == IDENTIFIED else ""
    return found._replace(criterion=found.criterion + fitted).doubted(doubt(name))


fits = {}
for name, table in printed.items():
    (item, exhibit), ours = place(name), means.get(name, pd.DataFrame())
    if MATCH[name] == "exact":  # notebook 4 has judged the baselines there
        own = {f"top {k}": (int(x), ours.get("OF", {}).get(k)) for k, x in table["OF"].items()}
        found = {"OF": exact(own)}
    else:
        found = {"OF": fit(name, ["OF"]), "DB, KNN, SEQ and NOOF": fit(name, IDENTIFIED)}
    for who, evidence in found.items():
        page.judge(item, f"On {name}, the counts of {who} are as printed", evidence, exhibit)
    fits[name] = {who: f"{e.verdict} ({e.ours or 'no data'})" for who, e in found.items()}
    fits[name]["distance of one of our own draws, for OF"] = found["OF"].spread

fits = pd.DataFrame(fits).T.rename_axis("dataset")
page.table(fits, "outlier-detection-fit", caption="Each table's verdicts", missing="see notebook 4")

# %% [markdown]
# *Inconclusive* with a small distance means near, but no nearer than the control could be. The
# baselines are judged by their worst column, which is stricter than
# [notebook 2's](02-data-sets.ipynb) pooled test. Where they fail it, the paper's gaps may have been
# an unusual draw, or its table not quite ours, and OF's miss there counts for less.
#
# ## What the paper says about its tables
#
# Section 5.3 comments on each table, in words such as "good" and "leading". We test what it says
# of OF, against the five baselines that we can reproduce; fewer rivals can only help it. A method's
# *yield* at a depth is the outliers that it found, over the most that it could have found. We fixed
# these meanings with the print in view.

# %%
EARLY, LATE = slice(3), slice(-5, None)


def good(y, depths=slice(None)):
    return y["OF"].iloc[depths].mean() >= MOSTLY


def first(y):
    """At each depth, whether OF is first or tied for first."""
    return (y["OF"] >= y.max(axis=1)).to_numpy()


def top(y, depths=slice(None)):
    return y.iloc[depths].mean().max() == y["OF"].iloc[depths].mean()


always = "OF is best at every depth", lambda y: first(y).all()
late = "OF leads at the later depths", lambda y: first(y)[LATE].all()
leading = {
    "bone-marrow": always,
    "breast-cancer-prognostic": ("OF is best, with FRGOD", top),
    "glass": always,
    "hcv": late,
    "csm": ("OF is best, with FRGOD", top),
    "climate": late,
    "thoracic": ("OF is best, above all at the start", lambda y: top(y) and top(y, EARLY)),
    "blood-transfusion": always,
}
comments = leading | {
    "breast-cancer-original": ("OF starts very well", lambda y: good(y, EARLY)),
    "computer-hardware": ("OF does well", good),
    "airfoil": ("OF is behind SEQ", lambda y: y["OF"].mean() < y["SEQ"].mean()),
    "winequality-red": ("OF does very well", good),
}

# %% [markdown]
# Each comment is true of the printed table, which we assert. Is it true of our runs? As a control
# we put each baseline in OF's place.


# %%
def yields(name, table):
    return table[["OF", *REPRODUCED]].div(np.minimum(table.index, paper["outliers"][name]), axis=0)


said = {}
for name in printed:
    comment, test = comments[name]
    assert test(yields(name, printed[name]))
    own = [yields(name, run) for run in runs[name]]
    others = swaps(yields(name, means[name])) if own else []
    found = holds([*map(test, own)], [*map(test, others)]).doubted(doubt(name))
    claim, rule = f"On {name}, {comment} (Section 5.3)", "by yield, among OF and five baselines"
    page.judge(place(name)[0], claim, found, "outlier-detection-comments", criterion=rule)
    said[name] = comment, found.verdict, found.ours, found.control

said = pd.DataFrame(said, ["comment", "verdict", "ours", "control"]).T.rename_axis("dataset")
page.table(said, "outlier-detection-comments", caption="The paper's comment on each table")

# %% [markdown]
# Of Fig. 3 as a whole, the paper says that OF is always in the front rank.

# %%
complete = set(HELD) <= set(sets)


@page.claim("Fig. 3", "outlier-fig3", run=complete)
def front_rank():
    """On every set, OF leads either early or late.

    It is first or tied at one of the first three or the last five depths.
    """
    leads = {name: first(yields(name, means[name])) for name in HELD}
    true = [each[EARLY].any() or each[LATE].any() for each in leads.values()]
    return holds(all(true))._replace(ours=f"on {sum(true)} of the {len(true)} tables that we hold")


# %% [markdown]
# ## Conclusion

# %%
off = {name: (printed[name] - means[name]).abs().mean() / paper["outliers"][name] for name in sets}
off = pd.DataFrame(off).T.reindex(HELD).mean()
verdicts = said["verdict"][[name for name in sets if name in leading]]
page.conclude(
    "The identified baselines follow the print, and OF does not. On the tables that we hold, the "
    f"mean miss in coverage is at most {off[IDENTIFIED].max():.3f} for them, and {off['OF']:.3f} "
    f"for OF. The paper's comments are true of its tables. Of {len(verdicts)} that put OF in "
    f"the lead, ours bear out {verdicts.eq('consistent').sum()}.{page.scope(sets)}",
    off["OF"] > 2 * off[IDENTIFIED].max(),
)

# %% [markdown]
# Next: what happens as [more cells go missing](06-missing-rate.ipynb).

# %% tags=["hide-input"]
page.finish()
