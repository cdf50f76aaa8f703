# %% [markdown]
# # Your method against the papers'
#
# Whoever proposes a method has to compare it with the existing ones, on the same data and under the
# same rules. **How does a detector or a scaler of yours fare in the papers' comparisons?**
# `irvis.compare` runs your outlier detectors beside the outlier paper's eight methods, and
# `irvis.compare_scalers` runs your scalers beside DTization. Our replication makes the same calls,
# in notebooks [7](../07-roc.ipynb) and [13](../13-dtization-comparison.ipynb), and
# [the manual](../../docs/compare.md) has all their options.
#
# Put your own methods into `my_detectors` and `my_scalers` below, as many as you like and under any
# names that the papers' methods do not have. Then choose *Run → Run All Cells*.

# %% tags=["parameters"]
datasets: str or list = [
    "glass",
    "computer-hardware",
    "bone-marrow",
    "winequality-red",
]  # the data sets on which the detectors run; "outlier" stands for all twelve of the paper
lams: list = [0.1, 0.3]  # the values of the outlier factor's tolerance λ in the sweep at the end
repeats: int = 5  # how many times the cells to remove are drawn
seed: int = 0  # the seed of those random draws, and of the scalers' folds
quick: bool = False  # True makes one repeat, only to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
from IPython.display import display
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

import irvis
from irvis import PaperTable
from irvis.study.outlier.replication import settings_of
from irvis.study.page import Page

# The page checks the parameters, and tells us which of the data sets are at hand.
page = Page(
    "extensions/your-method",
    lams=lams,
    repeats=repeats,
    seed=seed,
    quick=quick,
    datasets=datasets,
    out=out,
    job=job,
)
names = list(page.datasets())

# %% [markdown]
# ## Your detectors
#
# A **detector** gives each row of a table a score, which is higher the stranger the row is. It can
# be a function from a DataFrame to the scores, or a detector of scikit-learn or of PyOD, a library
# of outlier detectors. The table has missing values, so a detector that cannot take them needs an
# **imputer**, which fills them in.
#
# We give two examples. The first is a row's mean **z-score**, without its sign: how many standard
# deviations its values lie from their columns' means. The second is the **local outlier factor**
# (LOF), which is high if a row's surroundings are emptier than those of its nearest neighbours.
#
# LOF needs a number of neighbours, and we do not know the best. So we give a list of
# **candidates**. Each data set then gets the candidate that does best on the *other* data sets, so
# that its own answers play no part in the choice.


# %%
def mean_z_score(X):
    """Return each row's mean distance from the columns' means, in standard deviations."""
    z_scores = (X - X.mean()) / X.std()
    return z_scores.abs().mean(axis=1)


def lof(n_neighbours):
    """Return a pipeline that fills in the columns' means, scales them, and applies LOF."""
    return make_pipeline(SimpleImputer(), StandardScaler(), LocalOutlierFactor(n_neighbours))


# Choosing among candidates takes at least two data sets.
lof_candidates = [lof(20), lof(50)] if len(names) > 1 else [lof(20)]
my_detectors = {"Mean |z|": mean_z_score, "LOF": lof_candidates}

# %% [markdown]
# ## The comparison of detectors
#
# `irvis.compare` removes a share of each data set's cells, the **missing rate β**, and lets every
# method score what is left. By default each data set has a β of its own, which
# [notebook 2](../02-data-sets.ipynb) estimated from the paper. The cells are removed several times,
# and each time is a **repeat**. All methods get the same table, and none sees the **label**, which
# says which rows are the true outliers.
#
# Your detectors run beside the paper's **outlier factor** (OF) and its seven **baselines**, the
# older methods of [notebook 4](../04-baselines.ipynb):
#
# | Name | Stands for | Our version |
# |---|---|---|
# | DB | distance-based outliers | recovered exactly, so that it gives the published digits |
# | KNN | the distance to the k-th nearest neighbour | recovered exactly |
# | SEQ | sequence-based outliers | recovered exactly |
# | NOOF | the neighbourhood-based object outlier factor | recovered exactly |
# | IE | information entropy | recovered nearly: we fitted part of its formula to those digits |
# | CBLOF | the cluster-based local outlier factor | our approximation |
# | FRGOD | outlier detection by fuzzy rough granules | our approximation |
#
# A method's **AUC** is the chance that it scores a true outlier above an ordinary row, so 1 is
# perfect and 0.5 is guessing. In the caption, "label-free" says that no method saw the label, and
# MCAR that the cells went **missing completely at random**. The share "missing in all" also counts
# the values that a data set lacked from the start. The **tolerance λ** is the largest distance at
# which OF takes two values for alike, as a share of their column's range.

# %%
experiment = {
    "repeats": page.parameters["repeats"],  # one in a quick run
    "seed": int(seed),  # papermill passes NumPy's integers as text
    "progress": False,
    "errors": "warn",  # if a method of yours fails on one data set, the others go on
}
result = irvis.compare(my_detectors, names, **experiment)

# %%
aucs = result.auc()
page.say(
    f"Each cell is a mean over the repeats ({settings_of(result)}). The first says that "
    f"{aucs.columns[0]} has an AUC of {aucs.iloc[0, 0]:.3f} on {aucs.index[0]}. In brackets is the "
    "method's **rank** on that data set, where 1 is the best."
)
result.auc_table()

# %% [markdown]
# That table has the form of the paper's Table 18, but the numbers are ours. Our OF follows the
# paper's definition, and [scores below the published values](../07-roc.ipynb), and CBLOF and FRGOD
# are our approximations. Please say so if you cite the table.
#
# The result also draws the paper's figures, by their numbers. Its Fig. 5 shows **ROC curves**
# (receiver operating characteristic). Go down a method's ranking, from the strangest row on. The
# **true positive rate** is the share of the true outliers that you have passed, and the **false
# positive rate** is that of the ordinary rows. So a good curve keeps close to the top left corner.
# The AUC is the *area under the curve*, which gives it its name.

# %%
page.say(f"These curves come from the same runs ({settings_of(result)}).")
result.figure(5)

# %% [markdown]
# ## Are the differences more than luck?
#
# `summary_table` tests one method against each of the others, so we show one table for each of your
# detectors. A row begins with a method's means over the data sets: of its AUC, its average
# precision, its rank, and the seconds that one run takes. For each true outlier, **average
# precision** takes the share of outliers among the rows that score at least as high, and then it
# averages those shares. It cares more about the top of the ranking than the AUC does.
#
# The column *won–lost* is always told from the side of your detector, which the caption names.
# "3–1" would mean that it had the higher AUC on three data sets, and that row's method on one. The
# **p value** is the chance of so uneven a result, in either direction, if the two were equally
# good. Wilcoxon's signed-rank test computes it, and Holm's correction raises it to allow for the
# number of methods tested. A difference with a small p, marked *, is called **significant**.
#
# The four data sets of the default run are too few for that. Even four wins of four have p = 2/2⁴ =
# 0.125, which Holm's correction multiplies by the nine comparisons, and then caps at 1. That is why
# every p below is 1. Set `datasets = "outlier"` to use all twelve.

# %% tags=["timed"]
for detector_name in my_detectors:
    display(result.summary_table(detector_name))

# %% [markdown]
# `result.runs` holds the numbers of every run, and `result.save("detectors")` writes all tables and
# figures into a folder of that name, as CSV, LaTeX and PDF.
#
# ## Your scalers
#
# A **scaler** brings a table's columns to comparable sizes before a model sees them. Any
# scikit-learn transformer, which is an object with the methods `fit` and `transform`, will do. Our
# example replaces each value by its quantile in its column.

# %%
my_scalers = {"Quantiles": QuantileTransformer(n_quantiles=50)}

# %% [markdown]
# `irvis.compare_scalers` splits each data set into five parts, or **folds**, and tests on each in
# turn. The scaler learns from the other four, and so does a model that predicts from a row's k
# nearest neighbours (KNN). Predicted classes are scored by the **Matthews correlation coefficient**
# (MCC), and predicted quantities by **R²**, the share of their variance that is explained. Both are
# 1 for perfect predictions, and about 0 or less for useless ones.
#
# Your scalers run beside no scaling and four usual scalers. Of these, *min-max* divides a column by
# its range, *standard* by its standard deviation and *robust* by the range of its middle half,
# while *log* takes its logarithm. They also run beside **DTization**, which weights each column by
# how early a decision tree uses it ([notebook 10](../10-dtization.ipynb)). We take three of that
# paper's ten data sets. The table reads like the one above, and again so few data sets cannot give
# a small p. We divide the rows only once here, and R² on the small Possum data varies a good deal
# with that division, so the means are not those of notebook 13.

# %%
scaler_datasets = ["wine", "yeast", "possum"]
page.record_data(scaler_datasets)  # notes their checksums for the record of this run
one_repeat = experiment | {"repeats": 1}
scaled = irvis.compare_scalers(my_scalers, scaler_datasets, **one_repeat)

# %% tags=["timed"]
page.say(f"The folds were drawn with seed {scaled.settings['seed']}.")
for scaler_name in my_scalers:
    display(scaled.summary_table(scaler_name))

# %% [markdown]
# This result is saved in the same way, into a folder of its own: `scaled.save("scalers")`.
#
# ## A sweep
#
# A **sweep** repeats an experiment for several values of one setting. To make one, pass a list for
# `lam`, for `missing_rate`, or for `gaps`, which says how the cells go missing.
# [The previous notebook](when-gaps-help.ipynb) is a whole study made in that way. Here we vary λ
# for OF, and keep KNN beside it. KNN has no λ, so its AUC is the same in every row.

# %%
sweep = irvis.compare({}, names, lam=page.parameters["lams"], beside=["OF", "KNN"], **experiment)
auc_by_lam = sweep.runs.pivot_table("auc", index="lam", columns="method").rename_axis("λ")
PaperTable.from_frame(auc_by_lam, f"The mean AUC over the data sets ({settings_of(sweep)})")

# %% tags=["hide-input"]
page.runs(sweep.runs)

# %% [markdown]
# To spread a sweep over jobs or machines, let the program **papermill** run a notebook once for
# each value, with one output folder for all. `irvis.load_runs` then returns all their results as
# one table. [Batch runs](../../docs/batch.md) shows how.
#
# ## Conclusion
#
# `result.friedman()` compares all detectors at once, as [notebook 8](../08-ranks.ipynb) does.
# **Friedman's test** asks whether their average ranks differ by more than chance, and **Nemenyi's
# test** then says which of them do.

# %%
test = result.friedman()
best_rank = test.mean_ranks.min()
best = test.mean_ranks.index[test.mean_ranks == best_rank]
behind = test.behind(best[0])
if test.untested:
    significance = f"There is no test of significance, as {test.untested}."
elif behind:
    significance = f"These methods are significantly behind: {', '.join(behind)}."
else:
    significance = "No method is significantly behind."
page.conclude(
    f"On {', '.join(result.datasets)}, the best average rank is {best_rank:.2f}, and belongs to "
    f"{' and '.join(best)} ({settings_of(result)}). {significance}"
)

# %% [markdown]
# One call puts a method of yours through the same experiment as the papers' methods. Two things
# make such a comparison convincing. Use many data sets, since a few cannot tell skill from luck.
# And if you chose a setting by looking at these data sets, it flatters your method, so list all the
# values that you tried as candidates.
#
# **Next:** [Your own data](your-own-data.ipynb)

# %% tags=["hide-input"]
page.finish()
