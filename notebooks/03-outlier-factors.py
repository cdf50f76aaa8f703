# %% [markdown]
# # 3. The factor on real data (Fig. 2)
#
# Fig. 2 plots every row's factor on the twelve sets, with a threshold $\mu$ placed so that as many
# rows reach it as there are outliers. The text gives each $\mu$ to four digits. **Do we get the
# same factors?**
#
# ## Three readings of one experiment
#
# The paper does not say whether the decision column, from which the outliers are read, was among
# the attributes that a method scored. Table 3 [mostly counts it](02-data-sets.ipynb). So there are
# three ways to read the experiment:
#
# | Reading | OF sees the label | The baselines see it | Why we run it |
# |---|---|---|---|
# | **label-free** | no | no | It is what a user with unlabelled data would get |
# | **inferred** | yes | no | It is our best account of the printed numbers |
# | **with label** | yes | yes | It is a rival account, for [the audit](09-audit.ipynb) |
#
# The first two stand side by side from here on. *Inferred* is our inference from fit, and nothing
# that the authors state: their code is not public. The audit gives the evidence for and against it.
#
# ## Two settings that we chose
#
# The paper gives neither the tolerance $\lambda$ of its experiments nor the share $\beta$ of cells
# that it removed from the six complete sets. We use one value of each for all sets. **We chose the
# defaults below after looking at the print**, because they fit OF's printed AUCs with the label in.
# That favours the inferred reading wherever OF's ranking is compared, so the audit varies both.
#
# Text is coded as integers in alphabetical order. Masks and unknown subsets are drawn anew in each
# repeat, and every method and reading gets the same draws.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %% tags=["hide-input"]
from statistics import median

import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import TOLERANCE, distance, shuffles
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import INFERRED, LABEL_FREE, readings
from irvis.study.page import Page

page = Page(
    "03-outlier-factors",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
)
sets = list(page.datasets("outlier"))
results = readings(sets, **page.experiment, beside=["OF"])
paper = published.sets()

# %% [markdown]
# ## Fig. 2
#
# Each dot is a row, in file order, from the first repeat. Several files are sorted by class, so
# their outliers sit together. Where we agree with the paper, the dashed line lies on the solid one.


# %% tags=["hide-input"]
def figure_2(reading):
    panels = {}
    for run in results[reading].at(repeat=0).rankings.itertuples():
        ours = ranking.threshold(run.scores, run.truth)
        panels[run.dataset] = (
            run.scores,
            run.truth,
            ours,
            paper["mu"].get(run.dataset, float("nan")),
        )
    title = f"Fig. 2. The outlier factor of every row: {reading} reading, λ = {lam:g}"
    return draw.factors(panels, title, paper["letter"])


alt = "Each row's factor on each data set, {} the label, with our threshold and the printed one."
page.figure(figure_2(INFERRED), "outlier-fig2", alt.format("with"))

# %% [markdown]
# A good detector puts the triangles above the line. But here the factor has seen the label, and a
# rare label is a rare value like any other: it lifts every outlier at once. Take the column away,
# and see how far the triangles sink among the dots.

# %% tags=["hide-input"]
page.figure(figure_2(LABEL_FREE), "outlier-fig2-label-free", alt.format("without"))

# %% [markdown]
# ## The thresholds
#
# The printed $\mu$ are the only numbers of the experiments that show the factor's *size*; all the
# others show its order. We compare them as one list. The control is our own list with the sets
# shuffled: if that fits as well, we have matched the usual size of a factor and nothing more.

# %%
mu = {}
for reading in (LABEL_FREE, INFERRED):
    runs = results[reading].rankings.assign(mu=results[reading].each(ranking.threshold))
    mu[reading] = runs.pivot(index="repeat", columns="dataset", values="mu")

# %% tags=["hide-input"]
thresholds = paper["mu"].to_frame("printed")
for reading, runs in mu.items():
    thresholds[reading], thresholds[f"{reading}, sd"] = runs.mean(), runs.std().fillna(0)
caption = "The threshold μ: printed, and our mean and standard deviation over the repeats"
page.table(thresholds, "outlier-fig2-thresholds", caption=caption, digits=4)

complete, judged = set(paper.index) <= set(sets), {}
for reading, runs in mu.items():
    judged[reading] = page.claims.distance(
        "Fig. 2",
        "The twelve thresholds μ have the printed values (Section 5.3)",
        paper["mu"],
        runs[paper.index] if complete else None,
        shuffles(thresholds[reading]),
        control="our thresholds with the sets shuffled",
        unit="μ",
        reading=reading,
    )
    cells = {"published": paper["mu"], "ours": runs.mean(), "spread": runs.std()}
    cells = pd.DataFrame(cells, paper.index).reset_index()
    page.claims.enter_cells("Fig. 2", cells, column="mu", reading=reading)

# %% [markdown]
# ## Conclusion

# %% tags=["hide-input"]
error = (thresholds[INFERRED] - thresholds["printed"]).dropna()
free = (thresholds[LABEL_FREE] - thresholds["printed"]).dropna()
near, worst = error.abs() <= TOLERANCE, error.abs().idxmax()
text = (
    f"Our μ is within {TOLERANCE} of the print on {near.sum()} of {len(error)} sets under the "
    f"inferred reading, and on {(free.abs() <= TOLERANCE).sum()} label-free. Inferred, it is too "
    f"high on {(error > 0).sum()} of the sets and too low on {(error < 0).sum()}, and furthest "
    f"off on {worst} ({error[worst]:+.3f}). "
)
if complete:
    fit, other = judged[INFERRED], judged[LABEL_FREE]
    shuffled = median(distance(paper["mu"], each) for each in shuffles(thresholds[INFERRED]))
    text += (
        f"\n\nAs a whole the list is {fit.ours} from the print (verdict: {fit.verdict}), or "
        f"{other.ours} label-free ({other.verdict}). Shuffled, it would be {shuffled:.3f} away. "
        "One column among many moves μ little, so the thresholds are a poor test of the reading. "
    )
page.say(
    text + "A larger λ lowers μ and more gaps raise it, so a miss may mean only that the paper "
    "used other settings. [The audit](09-audit.ipynb) fits them to these thresholds.\n\n"
    "Whether the factor is *good* depends on the competition: [the baselines](04-baselines.ipynb)."
)
page.verdicts()
page.finish()
