# %% [markdown]
# # 3. The factor on real data (Fig. 2)
#
# Fig. 2 plots every row's factor on the twelve sets, with a threshold $\mu$ placed so that as many
# rows reach it as there are outliers. The text gives each $\mu$. **Do we get the same factors?**
#
# We run the definition as published, on every column but the decision column. The paper does not
# state the $\lambda$ of its experiments. We take the radius that [its
# baselines](04-baselines.ipynb) turn out to have, and [each set's own missing
# rate](02-data-sets.ipynb). Neither was fitted to OF.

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
from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.criteria import near
from irvis.study.outlier import baselines, ranking
from irvis.study.outlier.replication import RECONSTRUCTED, RECONSTRUCTION, at_each_lam
from irvis.study.page import Page

page = Page(
    "03-outlier-factors",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
)

# %% [markdown]
# ## Fig. 2
#
# Each dot is a row, in file order, from the first repeat. Several files are sorted by class, so
# their outliers sit together. A good detector puts the triangles above the solid line, and where we
# agree with the paper the dashed line lies on it.

# %%
sets, paper = list(page.datasets()), published.sets()


def with_thresholds(result):
    """The result's runs, each with its threshold `mu`."""
    runs = result.rankings
    return runs.assign(mu=list(map(ranking.threshold, runs["scores"], runs["truth"])))


result = compare({}, sets, **page.experiment, beside="OF")
runs = with_thresholds(result)
page.runs(result.runs.assign(mu=runs["mu"]))

first = runs.query("repeat == 0").set_index("dataset").join(paper["mu"].rename("printed"))
panels = {paper["panel"][name]: run for name, run in first.iterrows()}
figure = draw.factors(panels, "Fig. 2. The outlier factor of every row")
page.figure(figure, "outlier-fig2", "Each row's factor, with our threshold and the printed one.")

# %% [markdown]
# ## The thresholds
#
# The printed $\mu$ are the only numbers of the experiments that show the factor's *size*; all the
# others show its order. We judge them as one list, on the data sets that we could reconstruct.
#
# A larger λ tends to lower μ. With a λ of its own for each data set, almost any threshold could be
# matched, and the test could not fail. So the test gives all data sets the same λ, and tries
# several values. Its control gives every data set the same threshold, our mean.

# %%
mu = [each.set_index("dataset")[["mu"]] for _, each in runs.groupby("repeat")]
caption, known = "The threshold μ, published / ours", RECONSTRUCTION == "exact"
page.beside("Fig. 2", "outlier-fig2-thresholds", caption, paper[["mu"]], mu, digits=4, fixed=known)


def thresholds_of(result):
    """A row for each repeat, and a column for each data set."""
    return with_thresholds(result).pivot_table("mu", "repeat", "dataset", sort=False)


by_lam = pd.concat(
    {lam: thresholds_of(each) for lam, each in at_each_lam(sets, page.experiment).items()}
)

# %% [markdown]
# We can also turn the question round, and ask which λ comes nearest to each published threshold.

# %%
misses = (by_lam.groupby(level=0).mean() - paper["mu"][sets]).abs()
implied = pd.DataFrame({"λ": misses.idxmin(), "miss in μ": misses.min()}).rename_axis("dataset")
page.table(implied, "outlier-fig2-lambda", caption="The λ that suits each published threshold")


@page.claim("Fig. 2", "outlier-fig2-thresholds", run=set(RECONSTRUCTED) <= set(sets))
def thresholds():
    """The thresholds μ have the published values."""
    ours = np.array([each["mu"][RECONSTRUCTED] for each in mu])
    alike = np.full(len(RECONSTRUCTED), ours.mean())
    others = by_lam[RECONSTRUCTED].to_numpy()
    found = near(paper["mu"][RECONSTRUCTED], ours, [alike], "one μ for all", "μ", other_runs=others)
    return found.doubted("the paper may have used another λ on each data set")


# %% [markdown]
# ## What is the factor made of?
#
# The approximations are the rough-set heart of the method, and nearly all of its cost. Set every
# accuracy in equation 18 to zero, and a function of granule sizes is left. Does it rank the rows
# any differently?


# %%
def without_approximations(X):
    p, m = baselines.shares(X.to_numpy(), page.parameters["lam"]), X.shape[1]
    return np.mean((1 - np.cbrt(p)) * (1 - p * (m - 1) / (2 * m)), axis=0)


once = page.experiment | {"repeats": 1, "beside": []}
plain = compare({"plain": without_approximations}, sets, **once).rankings["scores"]
pairs = zip(first["scores"], plain, strict=True)
alike = [pd.DataFrame(np.transpose(pair)).corr("spearman")[0][1] for pair in pairs]
alike = pd.DataFrame({"rank correlation": alike}, first.index)
page.table(alike, "outlier-approximations", caption="OF with and without them", digits=4)

# %% [markdown]
# ## Conclusion

# %%
off = (runs.groupby("dataset")["mu"].mean() - paper["mu"]).abs().dropna()
page.conclude(
    f"Our threshold is within 0.01 of the print on {(off < 0.01).sum()} of {len(off)} sets, and "
    f"furthest off on {off.idxmax()}. A miss may mean only that the paper used another λ there. "
    "[Notebook 9](09-audit.ipynb) asks whether another λ gives its other results."
)
page.conclude(
    "The approximations hardly change the ranking. The factor is, nearly, a sum of how rare a row "
    "is in each column.",
    alike.min(axis=None) > 0.99,
)

# %% [markdown]
# Whether the factor is *good* depends on the competition: [the baselines](04-baselines.ipynb).

# %% tags=["hide-input"]
page.finish()
