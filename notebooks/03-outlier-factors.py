# %% [markdown]
# # 3. The factor on real data (Fig. 2)
#
# Fig. 2 plots every row's factor on the twelve sets, with a threshold $\mu$ placed so that as many
# rows reach it as there are outliers. To redraw it we need three things that the paper leaves out.
#
# - **The tolerance $\lambda$** and **the share of cells removed** from the six complete sets. We
#   use one value of each for all sets. The defaults below were chosen, after looking, because they
#   fit the printed AUCs; [the audit](09-audit.ipynb) varies $\lambda$.
# - **Whether the decision column was scored.** We run every experiment under two *readings*.
#   *With label* keeps that column among the attributes, as Table 3's dimensions suggest.
#   *Label-free* leaves it out, which is what a user with unlabelled data would get.
#
# Text is coded as integers in alphabetical order. Masks and unknown subsets are drawn anew in each
# repeat, and every method and both readings get the same draws.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %%

from irvis.plots import experiments as draw
from irvis.study import published
from irvis.study.outlier import ranking
from irvis.study.outlier.readings import LABEL_FREE, WITH_LABEL, readings
from irvis.study.page import Page

page = Page(
    "03-outlier-factors",
    lam=lam,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
)
sets = [name for name, data in page.datasets("outlier").items() if data]
results = readings(sets, **page.experiment, beside=["OF"])
mu = {k: r.runs.assign(mu=r.each(ranking.threshold)) for k, r in results.items()}
printed_mu = published.read("datasets").set_index("dataset")["mu"]


# %% [markdown]
# ## Fig. 2
#
# The first repeat, with rows in file order. Several files are sorted by class, so their outliers
# sit together.


# %%
def first_repeat(reading):
    panels = {}
    for run in results[reading].at(repeat=0).rankings.itertuples():
        ours = ranking.threshold(run.scores, run.truth)
        panels[run.dataset] = run.scores, run.truth, ours, float(printed_mu.get(run.dataset, "nan"))
    return draw.factors(panels, f"Fig. 2. The outlier factor: ours, {reading} (λ = {lam:g})")


page.figure(first_repeat(WITH_LABEL), "outlier-fig2")

# %% [markdown]
# Here is the same figure without the decision column. Compare hcv and blood transfusion, where the
# column lifts the whole rare class.

# %%
page.figure(first_repeat(LABEL_FREE), "outlier-fig2-label-free")

# %% [markdown]
# ## The thresholds
#
# The paper's text gives each $\mu$ to four digits. Ours are means over the repeats, with the
# standard deviation where anything is random.

# %%
thresholds = printed_mu.astype(float).to_frame("printed")
for reading, runs in mu.items():
    thresholds[reading] = runs.groupby("dataset")["mu"].mean()
    thresholds[f"{reading}, sd"] = runs.groupby("dataset")["mu"].std()
    for name, printed in printed_mu.items():
        ours = runs.loc[runs["dataset"] == name, "mu"]
        claim = f"{name}, {reading}: threshold μ"
        page.claims.estimate("Fig. 2", claim, printed, ours, reading=reading)
page.table(thresholds, "outlier-fig2-thresholds", digits=4)

# %%
error = (thresholds[WITH_LABEL] - thresholds["printed"]).dropna()
page.say(
    f"With the column in, our μ is a median {error.abs().median():.3f} from the paper's: higher on "
    f"{(error > 0).sum()} sets and lower on {(error < 0).sum()}, and furthest on "
    f"{error.abs().idxmax()} ({error[error.abs().idxmax()]:+.3f})."
)

# %% [markdown]
# ## Conclusion
#
# The factor runs on real tables, gaps and all, but few of its thresholds match the print, and they
# err in both directions. Since $\mu$ falls as $\lambda$ grows, the paper may have used a different
# $\lambda$ for each set. The audit tests that.
#
# Whether the factor is *good* depends on the competition: [the baselines](04-baselines.ipynb).

# %%
page.finish()
