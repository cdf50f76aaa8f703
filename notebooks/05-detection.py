# %% [markdown]
# # 5. How many outliers are near the top? (Tables 5 to 16, Fig. 3)
#
# An analyst has time to examine only so many rows. The paper's main tables ask how many true
# outliers are among the first $k$ of each method's ranking. **Do we find as many, and is what the
# paper says of these tables true of ours?**
#
# Several methods give many rows the same score, and several files are sorted by class, so breaking
# ties by row order would hand out free hits. We count the average over all ways to break a tie.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import MOSTLY, SPREADS, TOLERANCE, distance, shuffles
from irvis.study.forms import Form
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, readings
from irvis.study.outlier.results import detection_form
from irvis.study.page import Page

page = Page(
    "05-detection", lam=lam, missing_rate=missing_rate, repeats=repeats, seed=seed, quick=quick
)
sets = list(page.datasets("outlier"))
results = readings(sets, **page.experiment)
READINGS = [LABEL_FREE, INFERRED]
found = {reading: {name: results[reading].found(name) for name in sets} for reading in READINGS}
printed, paper = published.found(), published.sets()

# %% [markdown]
# ## Fig. 3
#
# Here is the paper's figure, redrawn from its tables. The higher a curve, the better. OF, the thick
# line, is at or near the top of nearly every panel.

# %% tags=["hide-input"]
title, letters = "Fig. 3. Outliers found: ", paper["letter"]
figure = draw.detection(printed, title + "from the paper's tables", letters=letters)
page.figure(figure, "outlier-fig3-paper", "The printed counts, with OF at or near the top.")

# %% [markdown]
# Now ours, as means over the repeats, under the [inferred reading](03-outlier-factors.ipynb): OF
# sees the label and the baselines do not. The printed counts lie on top. **Follow the rings**,
# which are OF's: where we reproduce the paper, the thick line threads them. The small dots are the
# baselines' printed counts, each in its method's colour.

# %% tags=["hide-input"]
alt = "Our counts of outliers found, {}, as lines under the printed counts as points."
title_inferred = title + "inferred reading (OF with the label, the baselines without)"
figure = draw.detection(found[INFERRED], title_inferred, printed, letters)
page.figure(figure, "outlier-fig3", alt.format("under the inferred reading"))

# %% [markdown]
# Take the label away from OF, and change nothing else. Where the thick line now leaves the rings,
# our agreement with the paper depended on the label.

# %% tags=["hide-input"]
figure = draw.detection(found[LABEL_FREE], title + "label-free reading", printed, letters)
page.figure(figure, "outlier-fig3-label-free", alt.format("label-free"))

# %% [markdown]
# ## How near is that?
#
# We turn each count into *coverage*, the share of the set's outliers that it holds, and take the
# root mean square distance from the print. A distance means little alone, since all these curves
# rise alike. So we ask which of our eight methods comes nearest to OF's printed curves. It should
# be OF.

# %% tags=["hide-input"]
METHODS = list(published.auc())
BASELINES = METHODS[1:]
ran = [name for name in printed if name in sets]
complete = len(ran) == len(printed)
sizes, hits = {}, {reading: {} for reading in READINGS}  # hits: repeats × depths × methods
for reading in READINGS:
    for name in ran:
        own = results[reading].at(dataset=name)
        counts = np.array(own.each(ranking.found, printed[name].index))
        hits[reading][name] = np.stack([counts[own.rankings["method"] == m] for m in METHODS], -1)
        sizes[name] = len(own.rankings["truth"][0]), own.rankings["truth"][0].sum()

target = {name: table.to_numpy() / paper.loc[name, "outliers"] for name, table in printed.items()}
coverage = {r: {name: hits[r][name] / sizes[name][1] for name in ran} for r in READINGS}
all_target = np.concatenate([target[name] for name in ran])
all_ours = {r: np.concatenate(list(coverage[r].values()), axis=1) for r in READINGS}

from_of = pd.DataFrame(
    [[distance(all_target[:, 0], curve) for curve in all_ours[r].mean(0).T] for r in READINGS],
    pd.Index(READINGS, name="reading"),
    METHODS,
)
page.save(from_of, "outlier-detection-distance")
caption = f"Distance of each of our methods from OF's printed curves, on {len(ran)} sets"
nearest = from_of.eq(from_of.min(axis=1), axis=0).to_numpy()
page.form(Form(from_of.map("{:.3f}".format), caption, nearest), "outlier-detection-distance")

whole = np.concatenate(list(target.values()))
curves = {}
for reading, ours in all_ours.items():
    curves[reading] = page.claims.distance(
        "Fig. 3",
        "OF's detection curves on the twelve sets are as printed",
        whole[:, 0],
        ours[..., 0] if complete else None,
        ours.mean(0).T[1:],
        control="each of our baselines in OF's place",
        unit="coverage",
        reading=reading,
    )
baselines = page.claims.distance(
    "Fig. 3",
    "The seven baselines' detection curves on the twelve sets are as printed",
    whole[:, 1:],
    all_ours[LABEL_FREE][..., 1:] if complete else None,
    shuffles(all_ours[LABEL_FREE].mean(0)[:, 1:]),
    control="our baselines' curves under one another's names",
    unit="coverage",
    reading=LABEL_FREE,
    exhibit="figure-outlier-fig3-label-free",
)

# %% [markdown]
# The nearest in each row is in bold.
#
# ### Why we do not count matching cells
#
# It is tempting to pass each printed count that lies within two standard deviations of our mean, or
# within 2% of it, and to report the share that pass. Give that rule a control: hold each of our
# columns against the printed columns of the seven *wrong* methods.

# %%
passes = {}
for reading in READINGS:
    ours = np.concatenate(list(hits[reading].values()), axis=1)
    mean, sd = ours.mean(axis=0), ours.std(axis=0, ddof=min(len(ours) - 1, 1))
    margin = np.maximum(SPREADS * sd, 0.02 * mean).clip(0.5)  # half a count is rounding
    cells = np.concatenate([printed[name] for name in ran])
    shares = [np.mean(abs(mean - np.roll(cells, i, axis=1)) <= margin) for i in range(len(METHODS))]
    passes[reading] = {"right method": 100 * shares[0], "wrong methods": 100 * np.mean(shares[1:])}

# %% tags=["hide-input"]
passes = pd.DataFrame(passes).T.rename_axis("reading")
caption = "Percentage of printed cells that pass, against the right and the wrong columns"
page.table(passes, "outlier-detection-agreement", caption=caption, digits=0)
right, wrong = passes.loc[LABEL_FREE]
page.say(
    f"Label-free, the rule passes {right:.0f}% of the right cells and {wrong:.0f}% of the wrong "
    "ones. Many cells sit at a ceiling that any method reaches, and many columns nearly coincide. "
    "So we judge each table as a whole, and against a control."
)

# %% [markdown]
# ## Tables 5 to 16
#
# Click a title to open its table: the paper's, then ours under each reading, with the best of each
# row in bold. The paper heads its first column "Top ratio (%)", but prints a fraction.

# %% tags=["hide-input"]
fits = {}
for name, counts in printed.items():
    number = paper.loc[name, "table"]
    item, file = f"Table {number}", f"outlier-table{number:02}"
    tables = {"paper": counts} | {r: found[r][name] for r in READINGS if name in ran}
    page.save(pd.concat(tables, names=["source"]).swaplevel().loc[counts.index], file)
    forms = {
        source: detection_form(
            table,
            *(paper.loc[name, ["objects", "outliers"]] if source == "paper" else sizes[name]),
            "",
        )
        for source, table in tables.items()
    }
    text = pd.concat({source: f.cells for source, f in forms.items()}, names=["source"])
    bold = pd.concat([pd.DataFrame(f.bold, columns=f.cells.columns) for f in forms.values()])
    caption = f"{item}. {name}: outliers found (coverage)"
    page.form(Form(text.fillna(""), caption, bold.eq(True).to_numpy()), file, folded=True)

    for reading in READINGS:
        ours = coverage[reading].get(name)
        fits[name, reading] = page.claims.distance(
            item,
            f"On {name}, the eight methods find the printed numbers of outliers",
            target[name],
            ours,
            [] if ours is None else shuffles(ours.mean(axis=0)),
            control="our table with the methods shuffled",
            unit="coverage",
            reading=reading,
        )
        cells = counts.stack().rename_axis(["row", "column"]).reset_index(name="published")
        if name in ran:
            runs = pd.DataFrame(hits[reading][name].reshape(len(ours), -1))
            cells = cells.assign(ours=runs.mean(), spread=runs.std())
        page.claims.enter_cells(item, cells, dataset=name, reading=reading)

# %% [markdown]
# Here is each table's distance from the print, in coverage. The control is our own table with the
# methods shuffled. This is a hard test: seven of the eight columns are baselines whose settings we
# had to guess. *Inconclusive* means near, but no nearer than a shuffled table could be. The
# baselines can also dilute a miss by OF, so its own distance stands beside the table's.

# %% tags=["hide-input"]
summary = {}
for name in ran:
    row = summary[f"{paper.loc[name, 'table']}. {name}"] = {}
    for reading in READINGS:
        mean = coverage[reading][name].mean(axis=0)
        control = np.median([distance(target[name], each) for each in shuffles(mean)])
        row[reading, "distance"] = float(fits[name, reading].ours)
        row[reading, "control"] = control
        row[reading, "OF alone"] = distance(target[name][:, 0], mean[:, 0])
        row[reading, "verdict"] = fits[name, reading].verdict
summary = pd.DataFrame(summary).T.rename_axis("table")
summary.columns = [", ".join(column) for column in summary]
page.table(summary, "outlier-detection-fit", caption="Tables 5 to 16, each as a whole")

# %% [markdown]
# ## What the paper says about them
#
# Section 5.3 comments on each table, in words such as "good" and "leading". To test them we need
# numbers. A method's *yield* at a depth is the outliers that it found, over the most that it could
# have found. We fixed these meanings with the printed tables in view, and chose generous ones.


# %%
def early(y):
    return y.iloc[:3]


def late(y):
    return y.iloc[-5:]


def good(y):
    return y.mean() >= MOSTLY


def place(y):
    """Each method's place by mean yield, with ties sharing the better one."""
    return y.mean().round(9).rank(ascending=False, method="min")


def leads(y):
    """At each depth, whether OF is first or tied for first."""
    return y["OF"] >= y.max(axis=1) - 1e-9


# %% tags=["hide-input"]
GOOD = f"a mean yield of at least {MOSTLY}"
NONE = f"no method has {GOOD}"
LATE = "OF is first or tied at each of the last five depths"
always = "OF is best at every depth", "first or tied at each depth", lambda y: leads(y).all()
comments = {  # the comment in our words, our criterion, and its test on a table of yields
    "bone-marrow": always,
    "breast-cancer-original": (
        "OF, SEQ, NOOF, IE and FRGOD start very well, and OF then falls slightly behind IE",
        f"each has {GOOD} over the first three depths; over the last five IE leads OF by at most "
        f"{TOLERANCE}",
        lambda y: (
            good(early(y))[["OF", "SEQ", "NOOF", "IE", "FRGOD"]].all()
            and 0 < late(y["IE"] - y["OF"]).mean() <= TOLERANCE
        ),
    ),
    "breast-cancer-prognostic": (
        "all methods do poorly, OF and FRGOD a little less so",
        f"{NONE}, and these two have the highest",
        lambda y: not good(y).any() and place(y)[["OF", "FRGOD"]].max() <= 2,
    ),
    "computer-hardware": (
        "OF, NOOF, IE and FRGOD all do well",
        f"each has {GOOD}",
        lambda y: good(y)[["OF", "NOOF", "IE", "FRGOD"]].all(),
    ),
    "glass": always,
    "hcv": (
        "OF starts behind CBLOF, DB and KNN, and leads later",
        f"OF's mean yield over the first three depths is no higher than any of theirs; {LATE}",
        lambda y: (
            (place(early(y))[["CBLOF", "DB", "KNN"]] <= place(early(y))["OF"]).all()
            and leads(late(y)).all()
        ),
    ),
    "csm": (
        "no method does well, but OF is among the better",
        f"{NONE}, and OF's is one of the two highest",
        lambda y: not good(y).any() and place(y)["OF"] <= 2,
    ),
    "airfoil": (
        "no method does well, and OF is behind SEQ and FRGOD",
        f"{NONE}, and OF's is below both of theirs",
        lambda y: not good(y).any() and place(y)[["SEQ", "FRGOD"]].max() < place(y)["OF"],
    ),
    "climate": (
        "no method does well; OF starts behind CBLOF, and leads later",
        f"{NONE}; OF's over the first three depths is no higher than CBLOF's; {LATE}",
        lambda y: (
            not good(y).any()
            and place(early(y))["CBLOF"] <= place(early(y))["OF"]
            and leads(late(y)).all()
        ),
    ),
    "winequality-red": (
        "OF, SEQ, NOOF and IE all do very well",
        f"each has {GOOD}",
        lambda y: good(y)[["OF", "SEQ", "NOOF", "IE"]].all(),
    ),
    "thoracic": (
        "OF beats the other seven, above all at the start",
        "OF has the highest mean yield, over all depths and over the first three",
        lambda y: place(y)["OF"] == place(early(y))["OF"] == 1,
    ),
    "blood-transfusion": always,
}


def yields(name, counts, outliers):
    most = np.minimum(printed[name].index.to_numpy(), outliers)[:, None]
    return pd.DataFrame(counts / most, columns=METHODS)


def in_place_of_of(y, method):
    return y.rename(columns={"OF": method, method: "OF"})


in_print = {n: yields(n, t.to_numpy(), paper.loc[n, "outliers"]) for n, t in printed.items()}
each = {r: {n: [yields(n, h, sizes[n][1]) for h in hits[r][n]] for n in ran} for r in READINGS}
means = {r: {n: yields(n, hits[r][n].mean(0), sizes[n][1]) for n in ran} for r in READINGS}
said = {}
for name, (comment, criterion, test) in comments.items():
    row = said[f"{paper.loc[name, 'table']}. {name}"] = {"comment": comment}
    row["true of the print"] = "yes" if test(in_print[name]) else "no"
    for reading in READINGS:
        runs = each[reading].get(name, [])
        others = runs and [test(in_place_of_of(means[reading][name], m)) for m in BASELINES]
        row[reading] = page.claims.statement(
            f"Table {paper.loc[name, 'table']}",
            f"On {name}, {comment} (Section 5.3)",
            [test(y) for y in runs],
            others,
            criterion=criterion,
            reading=reading,
            exhibit="table-outlier-detection-comments",
        ).verdict
said = pd.DataFrame(said).T.rename_axis("table")
page.table(said, "outlier-detection-comments", caption="The paper's comment on each table, tested")
true_of_print = (said["true of the print"] == "yes").sum()
_ = page.claims.statement(
    "Section 5.3",
    "The comments on Tables 5 to 16 are true of the paper's own tables",
    true_of_print == len(said),
    criterion="each comment's criterion, which we set with those tables in view",
    ours=f"{true_of_print} of {len(said)}",
)

# %% [markdown]
# A comment is *consistent* if it holds in most of our repeats, and *differs* if it fails in most.
# One that names several methods can fail through a baseline alone, and "best at every depth" by a
# single row. The list of claims at the foot of the page gives each criterion and its control.
#
# Of Fig. 3 as a whole the paper says two things: that OF is excellent on four sets, and that on
# each of the others it leads either early or late. This table counts the depths at which it leads.

# %% tags=["hide-input"]
share = {"paper": in_print} | means
share = {source: {n: leads(y).sum() for n, y in tables.items()} for source, tables in share.items()}
share["depths"] = {name: len(table) for name, table in printed.items()}
share = pd.DataFrame(share, dtype="Int64").rename_axis("dataset")
page.table(share, "outlier-detection-leads", caption="Depths at which OF is first or tied")

FOUR = ["breast-cancer-original", "computer-hardware", "hcv", "winequality-red"]
overall = {
    "OF detects excellently on breast cancer (original), computer hardware, HCV and red wine": (
        f"{GOOD} on each of the four",
        FOUR,
        lambda y: good(y)["OF"],
    ),
    "On each of the other eight sets, OF leads either early or late": (
        "on each set, first or tied at one of the first three or the last five depths",
        [name for name in printed if name not in FOUR],
        lambda y: leads(early(y)).any() or leads(late(y)).any(),
    ),
}
lines = []
for claim, (criterion, names, test) in overall.items():
    line = f"- *{claim}.* In the print, {sum(test(in_print[n]) for n in names)} of {len(names)}."
    for reading in READINGS:
        holds, others, fields = None, [], {}
        if set(names) <= set(ran):
            holds = np.all([[test(y) for y in each[reading][n]] for n in names], axis=0)
            tables = [means[reading][n] for n in names]
            others = [all(test(in_place_of_of(y, m)) for y in tables) for m in BASELINES]
            fields["ours"] = f"on {sum(map(test, tables))} of {len(names)} sets"
        entered = page.claims.statement(
            "Fig. 3",
            f"{claim} (Section 5.3)",
            holds,
            others,
            criterion=criterion,
            reading=reading,
            **fields,
        )
        line += f" {reading.capitalize()}{', ' * bool(fields)}{entered.ours}: {entered.verdict}."
    lines.append(line)
page.say("\n".join(lines))

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
fitting = {r: sum(fits[name, r].verdict == "consistent" for name in ran) for r in READINGS}
holding = {r: (said[r] == "consistent").sum() for r in READINGS}
first = share.dropna().sum()
worst = max(ran, key=lambda name: float(fits[name, INFERRED].ours))
text = (
    f"**OF's curves.** On these {len(ran)} sets, ours are {from_of.loc[INFERRED, 'OF']:.3f} in "
    f"coverage from the print under the inferred reading, and {from_of.loc[LABEL_FREE, 'OF']:.3f} "
    f"label-free. The nearest baseline is {from_of.loc[INFERRED, BASELINES].min():.3f} away. "
)
if complete:
    text += f"The verdict on the inferred curves, at our tolerance: {curves[INFERRED].verdict}. "
text += (
    f"In print OF leads at {first['paper']} of these sets' {first['depths']} depths. We get "
    f"{first[INFERRED]} when it alone sees the label, and {first[LABEL_FREE]} when no method "
    "does.\n\n"
    f"**Whole tables.** We match {fitting[INFERRED] or 'none'} of {len(ran)} under the inferred "
    f"reading, and {fitting[LABEL_FREE] or 'none'} label-free. We are furthest off on {worst}, "
    f"where the baselines' mean coverage is {target[worst][:, 1:].mean():.2f} in print and "
    f"{coverage[INFERRED][worst][..., 1:].mean():.2f} in our runs. "
)
if complete:
    mixed = shuffles(all_ours[LABEL_FREE].mean(0)[:, 1:])
    mixed = np.median([distance(whole[:, 1:], each) for each in mixed])
    text += (
        f"Our baselines are {baselines.ours} from the print, and would be {mixed:.3f} away under "
        "one another's names. "
    )
page.say(
    text + "We guessed the baselines' settings, so a miss is no evidence of a mistake in the paper."
    f"\n\n**The comments** are true of the paper's own tables in {true_of_print} of {len(said)} "
    f"cases. In ours they hold in {holding[INFERRED]} of {len(ran)} under the inferred reading, "
    f"and in {holding[LABEL_FREE]} label-free.\n\n"
    "Next: what happens as [more cells go missing](06-missing-rate.ipynb)."
)
page.verdicts()
page.finish()
