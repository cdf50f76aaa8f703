# %% [markdown]
# # 20. Your method against the paper's
#
# **How does a detector of yours fare in the outlier paper's contest?** `irvis.compare` runs it on
# the paper's data sets, beside the paper's eight methods, on the same rows and the same gaps. No
# method sees the label. The [replication](07-roc.ipynb) makes the same call.

# %% tags=["parameters"]
datasets = ["glass", "computer-hardware", "bone-marrow", "winequality-red"]  # "outlier" is all
lams = [0.1, 0.3]  # for the sweep at the end
repeats = 5
seed = 0
quick = False  # one repeat, and one λ

# %%
from irvis.study.page import Page

page = Page("20-your-method", lams=lams, repeats=repeats, seed=seed, quick=quick, datasets=datasets)
sets = list(page.datasets())

# %% [markdown]
# ## The whole experiment
#
# A method is a function from a table to scores, higher meaning stranger, or a scikit-learn or PyOD
# detector. It gets the table with its gaps, so one that cannot take gaps needs an imputer.

# %%
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import irvis

mine = {
    "Mean |z|": lambda X: ((X - X.mean()) / X.std()).abs().mean(axis=1),
    "LOF": make_pipeline(SimpleImputer(), StandardScaler(), LocalOutlierFactor()),
}
result = irvis.compare(mine, sets, **page.experiment)
result.auc_table()

# %% [markdown]
# That is the paper's Table 18 with two more columns. Its Fig. 6 asks whether the differences are
# more than luck; on so few sets the bars are long. Without `sets` the call uses all twelve.

# %%
page.figure(result.figure(6))

# %% [markdown]
# `result.runs` holds every run's numbers, and `result.save("out")` writes all the tables and
# figures as CSV, LaTeX and PDF. [The manual](../docs/compare.md) has the rest, your own data too.
#
# ## A sweep
#
# Pass a list for `lam` or `missing_rate`, and every value meets the same gaps.

# %%
lams = page.parameters["lams"][: 1 if page.quick else None]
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
page.say(
    f"Data sets: {len(result.datasets)}. Best mean rank: {' and '.join(best)}. "
    f"Significantly behind that: {', '.join(test.behind(best[0])) or 'none'}."
)
page.finish()

# %% [markdown]
# Choose your method's settings on other data than these, or its rank will flatter it.
