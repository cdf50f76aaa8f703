# %% [markdown]
# # 3. The factor on real data (Fig. 2)
#
# Fig. 2 plots every row's factor on the twelve sets, with a threshold $\mu$ placed so that as many
# rows reach it as there are outliers. To redraw it we need three things that the paper leaves out.
#
# - **The tolerance $\lambda$** and **the share of cells removed** from the six complete sets. We
#   use one value of each for all sets. The defaults below were chosen, after looking, because they
#   fit the printed AUCs; [the audit](09-audit.ipynb) varies $\lambda$.
# - **Whether the decision column was scored.** We run every experiment under two *protocols*.
#   *As printed* keeps that column among the attributes, as Table 3's dimensions suggest.
#   *Label-free* leaves it out, which is what a user with unlabelled data would get. The first name
#   is short for "fits the factor's printed results": it is our inference, not the authors' word.
#
# Text is coded as integers in alphabetical order. Masks and unknown subsets are drawn anew in each
# repeat, and every method and both protocols get the same draws.

# %% tags=["parameters"]
lam = 0.2  # λ
missing_rate = 0.05  # β, the share of cells removed from the six complete sets
repeats = 10
seed = 0
quick = False  # one repeat

# %%
import pandas as pd

from irvis.plots import experiments as draw
from irvis.study import grid, published, ranking
from irvis.study.outlier.grid import AS_PRINTED, LABEL_FREE, where
from irvis.study.page import Page

page = Page("03-outlier-factors", "outlier")
sets = page.datasets("outlier")
runs = grid.run(sets, ["OF"], [lam], [missing_rate], 1 if quick else repeats, seed)
runs["mu"] = list(map(ranking.threshold, runs["scores"], runs["truth"]))
printed_mu = published.read("datasets").set_index("dataset")["mu"]


# %% [markdown]
# ## Fig. 2
#
# The first repeat, with rows in file order. Several files are sorted by class, so their outliers
# sit together.


# %%
def first_repeat(protocol):
    panels = dict.fromkeys(sets)
    for run in where(runs, protocol=protocol, repeat=0).itertuples():
        panels[run.dataset] = run.scores, run.truth, run.mu, float(printed_mu[run.dataset])
    return draw.factors(panels, f"Fig. 2. The outlier factor: {grid.OURS[protocol]} (λ = {lam:g})")


page.figure(first_repeat(AS_PRINTED), "outlier-fig2")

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
for name in sets:
    for protocol in grid.PROTOCOLS:
        ours = where(runs, dataset=name, protocol=protocol)["mu"]
        page.claims.estimate("Fig. 2", f"{name}, {protocol}: threshold μ", printed_mu[name], ours)
thresholds = grid.with_spread(runs, "protocol", "mu", digits=4)
page.table(pd.concat([printed_mu.rename("printed"), thresholds], axis=1), "outlier-fig2-thresholds")

# %%
error = (grid.by_dataset(runs, "protocol", "mu")[AS_PRINTED] - printed_mu.astype(float)).dropna()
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
