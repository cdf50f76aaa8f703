# %% [markdown]
# # A quick sweep over λ
#
# > **This notebook goes beyond the papers.** It only measures, and tests no claim of their authors.
#
# The first paper's **outlier factor** (OF) scores a row highly if few other rows resemble it. Its
# one setting is the **tolerance λ**: the largest distance at which two values count as alike, as a
# share of their column's range. A **sweep** runs the same experiment at many values of a setting.
# **How well does OF find outliers at each λ?**
#
# The experiment is that of [notebook 7](../07-roc.ipynb). We remove some cells of each data set at
# random, let OF score the rows, and call that one **repeat**. Notebook 7 takes one λ at a time, and
# spends most of its time on the paper's other methods, its figures and its claims. This notebook
# leaves those out, and takes a whole list of values. The share of cells to remove is the **missing
# rate**, which [notebook 2](../02-data-sets.ipynb) estimates for each data set.

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
methods: str or list = ["OF"]  # OF and any of the paper's baselines, such as KNN, or "all"
lams: list = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5]  # the values of the tolerance λ
missing_rate: float or None = None  # the share of cells to remove; None takes our estimates
repeats: int = 10  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import irvis
from irvis import PaperTable
from irvis.plots.experiments import curves
from irvis.study.outlier.replication import settings_of
from irvis.study.page import Page

# A `Page` checks a notebook's parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "extensions/sweep",
    datasets=datasets,
    methods=methods,
    lams=lams,
    missing_rate=missing_rate,
    repeats=repeats,
    seed=seed,
    quick=quick,
    out=out,
    job=job,
)

# %% [markdown]
# ## Running the sweep
#
# `irvis.compare` removes the same cells at every λ, so that only λ differs between the results. If
# you add a **baseline**, one of the older methods of [notebook 4](../04-baselines.ipynb), it runs
# once for each repeat, since it does not depend on λ. The first argument is for methods of your
# own, and we have none.

# %%
result = irvis.compare(
    {},
    list(page.datasets()),
    beside=page.parameters.get("methods"),  # None stands for all eight
    lam=sorted(page.parameters["lams"]),
    missing_rate=missing_rate,
    repeats=page.parameters["repeats"],  # one in a quick run
    seed=int(seed),  # papermill passes NumPy's integers as text
    progress=False,
    errors="raise",  # a method that fails stops the notebook
)

# %% tags=["hide-input"]
page.runs(result.runs)

# %% [markdown]
# ## The AUC at each λ
#
# We measure a method by its **AUC**, the area under the receiver operating characteristic curve. It
# is the chance that a true outlier scores higher than an ordinary row, so 1 is perfect and 0.5 is
# guessing. Each panel is a data set, and a line is a method's mean AUC over the repeats. Each panel
# has its own vertical scale.

# %%
mean_aucs = result.runs.pivot_table("auc", index=["dataset", "lam"], columns="method", sort=False)
sweep_figure = curves(
    {name: mean_aucs.loc[name] for name in result.datasets},
    f"The AUC as the tolerance grows\n({settings_of(result)})",
    x="tolerance λ",
    y="AUC",
    mark=".",
)
sweep_figure

# %% tags=["hide-input"]
page.figure(sweep_figure, "sweep-auc", "The AUC against λ, with a panel for each data set.")

# %% [markdown]
# The table averages those panels. A cell is a method's mean AUC over all the data sets, at the λ of
# its row.

# %%
auc_by_lam = result.runs.pivot_table("auc", index="lam", columns="method", sort=False)
sweep_table = PaperTable.from_frame(
    auc_by_lam.rename(index="{:g}".format).rename_axis("λ"),
    f"The mean AUC ({settings_of(result)})",
)
sweep_table

# %% tags=["hide-input"]
page.table(auc_by_lam, "sweep-auc", caption=sweep_table.caption)

# %% [markdown]
# ## Conclusion

# %%
of_aucs = result.runs.query("method == 'OF'").groupby("lam")["auc"].mean()
page.conclude(
    f"OF's mean AUC is highest at λ = {of_aucs.idxmax():g}, with {of_aucs.max():.3f}, and lowest "
    f"at λ = {of_aucs.idxmin():g}, with {of_aucs.min():.3f} ({settings_of(result)})."
    f"{page.scope(result.datasets)}"
)

# %% [markdown]
# The best λ was picked after seeing the results, so its AUC flatters OF.
# [Notebook 8](../08-ranks.ipynb) shows how to choose λ fairly. To run this or any other notebook
# many times without opening it, and to gather the results, see [Batch runs](../../docs/batch.md).
#
# **Next:** [When do gaps help?](when-gaps-help.ipynb)

# %% tags=["hide-input"]
page.finish()
