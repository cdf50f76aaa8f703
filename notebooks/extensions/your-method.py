# %% [markdown]
# # 20. Your method against the paper's
#
# **How does a detector or a scaler of yours fare in the papers' contests?** `irvis.compare` runs a
# detector beside the outlier paper's eight, and `irvis.compare_scalers` a scaler beside DTization.
# The replication makes the same calls, in notebooks [7](07-roc.ipynb) and
# [13](13-dtization-comparison.ipynb). [The manual](../docs/compare.md) has all their options.

# %% tags=["parameters"]
datasets = ["glass", "computer-hardware", "bone-marrow", "winequality-red"]  # "outlier" is all
lams = [0.1, 0.3]  # for the sweep at the end
repeats = 5
seed = 0
quick = False  # one repeat

# %%
from irvis.study.page import Page

page = Page(
    "extensions/your-method", lams=lams, repeats=repeats, seed=seed, quick=quick, datasets=datasets
)
sets = list(page.datasets())
page.experiment["errors"] = "warn"  # if a method of yours fails on one set, the others go on

# %% [markdown]
# ## A detector
#
# A method is a function from a table to scores, higher meaning stranger, or a scikit-learn or PyOD
# detector. It gets the table with its gaps, so one that cannot take gaps needs an imputer. All
# methods get the same rows and gaps, and none sees the label. Of a list of candidates, each data
# set gets the one that does best on the *other* sets.

# %%
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import irvis

mine = {
    "Mean |z|": lambda X: ((X - X.mean()) / X.std()).abs().mean(axis=1),
    "LOF": [
        make_pipeline(SimpleImputer(), StandardScaler(), LocalOutlierFactor(k))
        for k in (20, 50)[: len(sets)]  # choosing takes two sets
    ],
}
result = irvis.compare(mine, sets, **page.experiment)
result.auc_table()

# %% [markdown]
# That has the form of the paper's Table 18, but our numbers: OF follows its definition, which
# [scores below the print](07-roc.ipynb), and CBLOF and FRGOD are approximations. Say so if you
# cite it.
#
# Are the differences more than luck? Four sets cannot show it for a pair of methods: even four wins
# of four have p = 2/2⁴. Without `sets` the call uses all twelve.

# %%
result.summary_table("LOF")

# %% [markdown]
# `result.runs` holds every run's numbers, and `result.save("detectors")` writes all the tables and
# figures into that folder as CSV, LaTeX and PDF.
#
# ## A scaler
#
# Any scikit-learn transformer will do. It learns from each fold's training rows, and KNN is scored
# on the rest. The result has the same summary, and is saved in the same way into a folder of its
# own: `scaled.save("scalers")`. Here are three of the ten sets.

# %%
from sklearn.preprocessing import QuantileTransformer

scalers = {"Quantiles": QuantileTransformer(n_quantiles=50)}
scaling_sets = ["wine", "yeast", "possum"]
page.record_data(scaling_sets)
scaled = irvis.compare_scalers(scalers, scaling_sets, **page.experiment | {"repeats": 1})
scaled.summary_table("Quantiles")

# %% [markdown]
# ## A sweep
#
# Pass a list for `lam`, `missing_rate` or `gaps`. [Notebook 22](22-when-gaps-help.ipynb) is a whole
# study made so.

# %%
lams = page.parameters["lams"]
sweep = irvis.compare({}, sets, **page.experiment, lam=lams, beside=["OF", "KNN"])
page.runs(sweep.runs)
page.table(sweep.runs.pivot_table("auc", "lam", "method"), caption="Mean AUC; only OF has a λ")

# %% [markdown]
# To spread a sweep over jobs or machines, run any experiment's notebook once for each value. Runs
# that share an output folder each keep their own file, with their parameters as columns:
#
# ```sh
# export IRVIS_OUT=sweep
# papermill notebooks/07-roc.ipynb low.ipynb -p lam 0.1 -p datasets glass
# papermill notebooks/07-roc.ipynb high.ipynb -p lam 0.3 -p datasets glass
# ```
#
# ```py
# runs = pd.concat(map(pd.read_csv, Path("sweep/runs/07-roc").glob("*.csv")))
# ```
#
# ## Conclusion

# %%
test = result.friedman()
best = test.mean_ranks.index[test.mean_ranks == test.mean_ranks.min()]
significance = f"Significantly behind that: {', '.join(test.behind(best[0])) or 'none'}"
if test.untested:
    significance = f"There is no test of significance, as {test.untested}"
page.say(
    f"Data sets: {len(result.datasets)}. Best mean rank: {' and '.join(best)}. {significance}."
)
page.finish()

# %% [markdown]
# Settings that you chose by looking at these sets flatter your method. List them as candidates.
