# %% [markdown]
# # The joint outlier factor
#
# > **This notebook goes beyond the papers.** The method is ours, and nothing here is a claim of
# > their authors or a test of one.
#
# The first paper's **outlier factor** (OF) gives each row of a table a score that is high if, one
# column at a time, few other rows resemble it. In practice it has two weaknesses. It takes a
# missing value as a sign of an outlier, as [notebook 6](../06-missing-rate.ipynb) showed. And it is
# very nearly an average over single columns, as [notebook 3](../03-outlier-factors.ipynb) showed,
# so it overlooks a row whose values are each ordinary but do not go together.
#
# This project's `irvis.OutlierFactor` mends the first weakness, by treating a missing value as no
# evidence either way. Here we meet `irvis.JointOutlierFactor`, which also takes on the second by
# comparing rows in all their columns at once. **Does it find outliers as well as the detectors that
# people usually run on an incomplete table?**

# %% tags=["parameters"]
datasets: str or list = "outlier"  # the outlier paper's twelve data sets, or a list of names
repeats: int = 1  # how many times the cells to remove are drawn, for each data set and condition
seed: int = 0  # the seed of those random draws, and of the made-up table
quick: bool = False  # True runs only the two smallest data sets, to check that the notebook runs
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import warnings

import numpy as np
import pandas as pd

import irvis
from irvis import JointOutlierFactor, PaperTable
from irvis.beyond import plots as draw
from irvis.beyond.peers import HARMLESS_WARNINGS, PEERS
from irvis.study.criteria import interval
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "extensions/joint-factor",
    datasets=datasets,
    repeats=repeats,
    seed=seed,
    quick=quick,
    out=out,
    job=job,
)

# %% [markdown]
# ## What the paper's factor misses
#
# We make up the records of a clinic with 400 patients, and lose 5% of the cells. Then we slip in a
# wrong row: an eight-year-old child who is 185 cm tall.

# %%
rng = np.random.default_rng(seed)
age = rng.uniform(2, 30, 400)
height = np.minimum(78 + 6 * age, 174) * rng.normal(1, 0.045, 400)  # growth stops near 174 cm
pulse = rng.normal(75, 9, 400)
clinic = pd.DataFrame({"age": age, "height": height, "pulse": pulse})
clinic = clinic.mask(rng.random(clinic.shape) < 0.05)

CHILD = 0
clinic.loc[CHILD] = [8, 185, 75]
clinic_label = f"a made-up clinic, seed {seed}"

# %% [markdown]
# A row's **granule** is the set of rows that resemble it. The paper forms one granule for each
# column, from the rows whose values differ from this row's by at most the **tolerance λ**, a share
# of the column's range. A small granule is its sign of an outlier.
#
# We want one granule for all columns at once. With many columns, though, hardly any row is within
# the tolerance in every one, and almost every granule would be empty. So we turn the question
# round. We fix the granule's size, here at five rows, and measure how far we must go to fill it.
#
# In each panel of the figure, a dot is a patient, the large dot is the child, and the blue dots are
# the child's granule.

# %%
patients = clinic[["age", "height"]].dropna()
differences = (patients - patients.loc[CHILD]).abs()
is_alike = differences <= 0.2 * (patients.max() - patients.min())  # a tolerance λ of 0.2
joint_distances = (differences / patients.std()).sum(axis=1).drop(CHILD)
granules = {
    "By age alone": patients.index[is_alike["age"]],
    "By height alone": patients.index[is_alike["height"]],
    "By both, the nearest": joint_distances.nsmallest(5).index,
}
granule_figure = draw.granules(patients, CHILD, granules)
granule_figure.suptitle(f"The child's granules in one column, and in two ({clinic_label})")
granule_figure

# %% tags=["hide-input"]
page.figure(
    granule_figure,
    "joint-granules",
    "The child has many neighbours in age and in height, but none nearby in both.",
)

# %% [markdown]
# Plenty of patients are about eight, and plenty are about 185 cm tall. So the granules in the first
# two panels are crowded, and the paper's factor sees nothing strange. In the third panel, even the
# nearest rows are far from the child. That distance is the heart of the joint factor.
#
# ## From a distance to a detector
#
# The detector adds three things to that idea. [Its manual](../../docs/detectors.md) has the
# formulas.
#
# 1. **A missing value is no evidence.** A row is compared only on the cells that it has. Each of
#    them adds its distance from the granule, minus the distance that is usual in its column. So an
#    incomplete row does not score higher or lower just for being incomplete.
# 2. **A cluster of outliers cannot hide.** Outliers that resemble each other would fill each
#    other's granules. So we seek a second granule in the most tightly packed half of the rows,
#    where such a cluster is unlikely to be. The score is a blend of the two distances.
# 3. **One wild value is enough.** A sum over many columns hardly notices one cell. So a cell that
#    lies far outside its own column adds a further amount, which has no upper limit.
#
# The score is still a sum over a row's cells, and `explain` gives each cell's part of it. We fit
# the detector to the clinic and show it four new rows. As in scikit-learn, `predict` returns −1 for
# a row that it **flags** as an outlier.

# %%
detector = JointOutlierFactor().fit(clinic)
new_rows = pd.DataFrame(
    [[8, 185, 75], [None, 185, 75], [25, 185, 75], [25, 175, 755]],
    index=["the tall child", "the same, with no age", "a tall adult", "a pulse of 75.5, mistyped"],
    columns=clinic.columns,
)
parts = detector.explain(new_rows)

reasons = new_rows.astype("Int64").join(parts.add_prefix("from "))
reasons["score"] = parts.sum(axis=1)
reasons["flagged"] = np.where(detector.predict(new_rows) == -1, "yes", "no")
reasons_caption = f"Four new rows ({clinic_label}; the threshold is {detector.threshold_:.1f})"
PaperTable.from_frame(reasons, reasons_caption, digits=1, missing="missing")

# %% [markdown]
# Read the first row. After the child's three values come the parts of the score that are due to
# each of them, and then their sum. A typical row scores about 0, and the child scores well above
# that. Without its age, it looks like any tall adult. The mistyped pulse gets a very high score,
# nearly all of it from that one cell.
#
# With the default seed, the child far outscores the adult, but is not flagged. The detector flags
# only a score above the **threshold** in the caption, which is set so high that an ordinary row
# hardly ever reaches it. So read the ranking, and not only the flags.
#
# If the table had many more columns, their noise would drown the child's odd age and height. To
# find a single wrong cell and what it should be, there is another detector, which a later notebook,
# [Your own data](your-own-data.ipynb), introduces. The paper's outliers are the rows of rare
# classes, so the rest of this notebook is about rows that are strange as a whole.
#
# ## Against the usual detectors
#
# We use the outlier paper's data sets, without the column that marks the outliers, under three
# **conditions**:
#
# - **as they come**, with only their own missing values, which are few;
# - **30% at random**, where that share of the cells is removed as well, each with the same chance;
# - **30% by value**, where as many are removed, but a value is more likely to go the higher it is
#   in its column. That hides the very cells that make many outliers stand out.
#
# The third condition is new. Statisticians call it **missing not at random** (MNAR), and the next
# notebook, [When do gaps help?](when-gaps-help.ipynb), explains it in full. The sentence above is
# all that you need here.
#
# Our **baselines**, the methods that we compare with, are in the dictionary `PEERS`. They are not
# the paper's baselines. Each must first fill in the missing values, either with the column's
# **median**, or by **iterative imputation**, which predicts them from the other columns. It then
# runs a well-known detector:
#
# - **kNN** (k nearest neighbours) scores a row by the distance to its 20th nearest neighbour, once
#   every column has a standard deviation of 1.
# - **LOF** (the local outlier factor) compares how crowded it is around a row with how crowded it
#   is around its 20 neighbours.
# - **ECOD** (outlier detection by empirical cumulative distributions) adds up how far out each cell
#   lies in its own column.
#
# The baselines see a column of text as numbered codes. The joint factor only asks whether two texts
# are equal, so we tell it which columns those are.

# %%
sets = page.datasets()
names = list(sets)
if page.quick and "datasets" not in page.parameters:
    sizes = pd.Series({name: data.X.size for name, data in sets.items()})
    names = list(sizes.nsmallest(2).index)

text_columns = set()
for name in names:
    text_columns.update(sets[name].X.select_dtypes(exclude="number").columns)


def joint_scores(X):
    """Return each row's joint factor. `irvis.compare` hands over text as numbered codes."""
    as_categories = {column: "category" for column in X.columns if column in text_columns}
    return JointOutlierFactor().fit(X.astype(as_categories)).outlier_factor_


# %% [markdown]
# `irvis.compare` removes the cells and runs every method on what is left, so all of them lose the
# same cells. Each method has one setting for all data sets. Each draw of the cells to remove is a
# **repeat**.
#
# This is not a blind test. We chose the joint factor's design mainly on other data sets, but some
# of those share a source with the paper's twelve, and we dropped changes to the design that did
# badly on the twelve. [The manual](../../docs/detectors.md) has a larger comparison, with more
# methods.

# %%
JOINT = "JointOutlierFactor"
methods = {JOINT: joint_scores} | PEERS
conditions = {
    "as they come": {"missing_rate": 0},
    "30% at random": {"missing_rate": 0.3},
    "30% by value": {"missing_rate": 0.3, "gaps": "MNAR"},
}
n_repeats = page.parameters["repeats"]  # one in a quick run
experiment = {"repeats": n_repeats, "seed": seed, "progress": False, "errors": "raise"}

runs_by_condition = []
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", HARMLESS_WARNINGS)  # scikit-learn's remarks on the baselines
    # With so many cells gone, a method may do no better than guessing. That is a result here.
    warnings.filterwarnings("ignore", ".*no better than guessing")
    for condition, removal in conditions.items():
        result = irvis.compare(methods, names, beside=[], **removal, **experiment)
        runs_by_condition.append(result.runs.assign(condition=condition))

runs = pd.concat(runs_by_condition)
settings = f"{n_repeats} {'repeat' if n_repeats == 1 else 'repeats'}, seed {seed}"

# %% tags=["hide-input"]
page.runs(runs)

# %% [markdown]
# We measure a method by its **AUC**, the area under the receiver operating characteristic (ROC)
# curve. That is the chance that a true outlier scores higher than an ordinary row, so 1 is perfect
# and 0.5 is guessing.

# %%
auc_table = PaperTable.from_frame(
    runs.pivot_table("auc", index="method", columns="condition", sort=False),
    f"The mean AUC over the data sets ({settings})",
)
auc_table

# %% tags=["hide-input"]
page.table(auc_table, "joint-auc")

# %% [markdown]
# The first cell is the joint factor's AUC on the data sets as they come, averaged over them. Read
# along a row to see what the missing values cost a method, and down a column to compare the
# methods.
#
# In practice you would inspect only the highest scores, and **average precision** gives more weight
# to those. For each true outlier, it takes the share of outliers among the rows that score at least
# as high, and then it averages those shares. Again 1 is perfect.

# %%
precision_table = PaperTable.from_frame(
    runs.pivot_table("average_precision", index="method", columns="condition", sort=False),
    f"The mean of the average precision over the data sets ({settings})",
)
precision_table

# %% tags=["hide-input"]
page.table(precision_table, "joint-average-precision")

# %% [markdown]
# A mean hides a good deal, so the figure shows each data set. A panel is a condition, and a dot is
# one baseline on one data set. The vertical line stands for the joint factor: a dot to its right is
# a baseline that did better, and a dot to its left is one that did worse. With a single repeat, as
# by default, any one dot is only a rough guide. A dot far out, like LOF's on
# breast-cancer-original, can account for much of a difference between the means.


# %%
def leads_of_baselines(runs):
    """Return each baseline's AUC minus the joint factor's, by condition and data set."""
    auc = runs.pivot_table("auc", index=["condition", "dataset"], columns="method", sort=False)
    return auc[list(PEERS)].sub(auc[JOINT], axis=0)


lead_figure = draw.leads(leads_of_baselines(runs))
lead_figure.suptitle(f"The baselines against the joint factor, on each data set ({settings})")
for ax in lead_figure.axes:
    ax.set_xlabel("baseline's AUC minus ours")
lead_figure

# %% tags=["hide-input"]
page.figure(
    lead_figure,
    "joint-by-set",
    "For each data set and condition, how far each baseline's AUC lies above or below ours.",
)

# %% [markdown]
# ## Are the differences more than chance?
#
# In each condition, we take the baseline with the best mean AUC. Our **lead** on a data set is the
# joint factor's AUC minus that baseline's, so a negative lead means that we are behind. `interval`
# gives the 95% **confidence interval** of the mean lead: the range of true leads that these data
# sets leave plausible.


# %%
def against_the_best(runs):
    """Return, for each condition, the joint factor's lead over the best baseline."""
    rows = {}
    for condition, theirs in leads_of_baselines(runs).groupby("condition", sort=False):
        best = theirs.mean().idxmax()
        lead = -theirs[best]
        low, high = interval(lead)
        rows[condition] = [best, lead.mean(), low, high, (lead > 0).sum(), len(lead)]
    columns = ["best baseline", "our mean lead", "from", "to", "data sets won", "out of"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("condition")


lead_table = PaperTable.from_frame(
    against_the_best(runs),
    f"The joint factor against the best baseline, with 95% intervals ({settings})",
)
lead_table

# %% tags=["hide-input"]
page.table(lead_table, "joint-leads")

# %% [markdown]
# Take the first row. It names the best baseline on the data sets as they come, and gives our mean
# lead over it. The interval runs between the next two numbers. If it includes 0, the data do not
# show that either method is the better one, though they do not show that the two are equal either.
# The last two columns say on how many data sets our AUC was the higher.
#
# ## Conclusion
#
# `page.conclude` states the next sentence only if this run's numbers bear it out.

# %%
mean_leads = against_the_best(runs)["our mean lead"]
page.conclude(
    "**Beyond the papers, our joint factor does about as well as the usual detectors, without "
    "filling in missing values.** On the outlier paper's data sets, its mean AUC differs from that "
    f"of the best of four by {mean_leads.min():+.3f} to {mean_leads.max():+.3f}, depending on "
    f"which cells are missing ({settings}).{page.scope(names)}",
    holds=len(names) > 2 and mean_leads.abs().max() < 0.05,
    otherwise=(
        "the joint factor's mean AUC is 0.05 or more from the best baseline's"
        if len(names) > 2
        else "it has fewer than three data sets"
    ),
    finding="9-joint",
)

# %% [markdown]
# A granule over several columns can see an odd combination that the paper's factor overlooks. The
# score still says which cells are to blame, and no missing value has to be filled in first.
#
# With the default parameters and all twelve data sets, the joint factor ranks the outliers about as
# well as the best usual detector, and every interval includes 0. We claim no lead, because these
# data sets are few and we consulted them. The detector also has a blind spot by design. Sometimes
# the very fact that a value is missing *is* evidence, and the next notebook asks when.
#
# **Next:** [A quick sweep over λ](sweep.ipynb)

# %% tags=["hide-input"]
page.finish()
