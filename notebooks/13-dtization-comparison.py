# %% [markdown]
# # 13. Does DTization beat ordinary scaling?
#
# A **scaler** brings the columns of a table, its **features**, to a similar size before a model
# learns from them. **DTization**, which we built in [notebook 10](10-dtization.ipynb), also gives
# more weight to the features that a decision tree finds useful. Its paper claims that this does
# noticeably better than four ordinary scalers, the **baselines**: min-max, standard, log and robust
# scaling, which [notebook 11](11-dtization-data.ipynb) defines.
#
# [Notebook 12](12-dtization-tables.ipynb) found that the paper's tables seem to compare DTization
# with no scaling at all, and on a single split of each data set. The paper itself notes that its
# four baselines changed nothing. That leaves the claim open, and it is the one that matters to
# anyone who has to choose a scaler. So we run the comparison ourselves.
# **Does DTization beat the four ordinary scalers?**

# %% tags=["parameters"]
datasets: str or list = "dtization"  # the DTization paper's ten data sets, or a list of names
repeats: int = 3  # how often the cross-validation is done; once for a data set of over 5,000 rows
folds: int = 5  # the number of parts into which cross-validation divides the rows
forest: bool = False  # True also tries our variant with a random forest's weights, which is slow
trees: int = 100  # the number of trees in that forest
full_credit_card: bool = False  # True downloads and uses the whole credit-card file (151 MB); slow
quick: bool = False  # True takes two folds and about 100 rows, only to check that the notebook runs
seed: int = 0  # the seed of the random division into folds
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris

from irvis import DTization, PaperTable, compare_scalers, load_dataset
from irvis.plots import dtization as draw
from irvis.study.comparison.significance import contrasts
from irvis.study.criteria import gain, not_run, not_tested
from irvis.study.datasets import names
from irvis.study.page import Page

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page(
    "13-dtization-comparison",
    "dtization",
    datasets=datasets,
    repeats=repeats,
    folds=folds,
    forest=forest,
    trees=trees,
    full_credit_card=full_credit_card,
    quick=quick,
    seed=seed,
    out=out,
    job=job,
)
TOO_FEW_ROWS = "a quick run uses too few rows to answer the question"
if page.quick:
    page.say(f"This run only shows the method, since {TOO_FEW_ROWS}.")

# %% [markdown]
# ## The design
#
# A model must be tested on rows that it has not learnt from, and a single split into training rows
# and test rows can be lucky. **Cross-validation** divides the rows at random into parts of equal
# size, called **folds**. Each fold in turn supplies the test rows, while the model learns from all
# the others. So every row is tested once. We then divide the rows afresh and do it all again, and
# call each round a **repeat**.
#
# - **The model** is k nearest neighbours (KNN), which predicts from the k = 3 training rows that
#   are most like a test row. Nothing is tuned. The paper names linear regression for predicting
#   quantities, but notebook 12 showed that multiplying a feature by a weight cannot change its
#   predictions, so we use KNN there too.
# - **The score** is Matthews' correlation coefficient (MCC) if the model predicts a class, and R²,
#   the coefficient of determination, if it predicts a quantity. Both are 1 at best, and about 0 or
#   less for a model that has learnt nothing.
# - **A scaler learns from the training rows alone**, so that it cannot peek at the test rows.
# - **All scalers get the same folds**, and each class is spread evenly over them.
#
# [`compare_scalers`](../docs/compare.md#scalers) does all that. Its first argument is for scalers
# of your own, and `beside` names those of the study that should run too.

# %%
design = {
    "folds": page.parameters["folds"],  # two in a quick run
    "repeats": page.parameters["repeats"],  # one in a quick run
    "seed": int(seed),  # papermill passes NumPy's integers as text
    "progress": False,
    "errors": "raise",  # a scaler that fails stops the notebook
}


def cross_validate(own_scalers, problems, beside):
    """Compare scalers on `problems`, which holds (features, target, task) for each data set."""
    chosen_rows = {}
    for title, (X, y, task) in problems.items():
        step = len(y) // 100 if page.quick else 1  # A quick run takes about 100 rows.
        chosen_rows[title] = (X[::step], y[::step], task)
    return compare_scalers(own_scalers, chosen_rows, beside=beside, **design)


def settings_of(comparison):
    """Return the parameters that made a comparison, as words for a caption."""
    settings = comparison.settings
    rounds = "1 repeat" if settings["repeats"] == 1 else f"up to {settings['repeats']} repeats"
    return f"{settings['folds']} folds, {rounds}, seed {settings['seed']}"


# %% [markdown]
# We run seven scalers. Besides the four baselines there is *none*, which leaves the features as
# they are, and there are two forms of DTization. Where the paper is silent we had to choose, and
# most notably we give the lowest weight to a feature that the tree never uses. In case
# [our choices](../docs/dtization.md#interpretations) are to blame for the result, *DTization as
# coded* follows the rules of the author's code, which gives such a feature the highest weight. It
# too learns only from the training rows.
#
# By default, one data set is marked *sample*. It is not the paper's credit-card file, but a part of
# it in which fraud is far more common (see notebook 11).

# %%
BASELINES = ["min-max", "standard", "log", "robust"]
data_sets = page.datasets()
problems = {data.entry.title: (data.X, data.y, data.entry.task) for data in data_sets.values()}
result = cross_validate({}, problems, ["none", *BASELINES, "DTization", "DTization as coded"])

# %% [markdown]
# ## The scores and the gains
#
# Each number in the table is a mean over all folds and repeats, and the best of a row is in bold.
# `runs_of` and `mean_and_sd` serve only the files that we record, which also have every fold's
# score and their standard deviation (sd).


# %%
def score_table_of(comparison):
    """Return each scaler's mean score on each data set, with the best of each row in bold."""
    scores = comparison.scores()
    frame = scores.assign(measure=comparison.tasks()["metric"]).rename_axis("data set")
    is_best = frame.eq(scores.max(axis=1), axis=0).to_numpy()
    caption = f"The mean score of KNN after each scaler ({settings_of(comparison)})"
    return PaperTable.from_frame(frame.rename_axis(columns=None), caption, bold=is_best)


def runs_of(comparison):
    """Return a row for each scaler, data set and fold, with its score."""
    return comparison.runs.rename(columns={"dataset": "data set", "method": "scaling"})


def mean_and_sd(comparison):
    """Return the mean and standard deviation of the score, for each scaler and data set."""
    runs = runs_of(comparison)
    scores = runs.groupby(["scaling", "data set"], sort=False)["score"]
    return scores.agg(mean="mean", sd="std").loc[runs["scaling"].unique()]


score_table = score_table_of(result)
score_table

# %% tags=["hide-input"]
page.table(mean_and_sd(result), "dtization-comparison", caption=score_table.caption)

# %%
first_row = result.scores().iloc[0]
page.say(
    f"Take the first row ({settings_of(result)}). On {first_row.name}, KNN scores "
    f"{first_row['none']:.3f} without scaling, {first_row['standard']:.3f} after standard scaling "
    f"and {first_row['DTization']:.3f} after DTization. So DTization's **gain** over standard "
    f"scaling, its score less the other's, is {first_row['DTization'] - first_row['standard']:+.3f}"
    " there. A negative gain is a loss."
)

# %% [markdown]
# One data set settles nothing, so we average the gains over all of them. Each data set counts once,
# since its folds share rows and are not separate pieces of evidence. The mean mixes MCC with R², so
# it is only a rough measure of size.
#
# Other data sets would give another mean. A 95% **confidence interval** is the range of true mean
# gains that fit our results: intervals made in this way cover the true mean 95 times in 100. We use
# Student's interval, which is wide if the data sets are few or disagree. Only an interval that lies
# wholly above 0 shows a gain.
#
# With so few data sets, the test might miss even a real gain. So we also give it a **positive
# control**, an effect that nobody doubts and that it should therefore find: the gain of standard
# scaling over no scaling. We chose this test when we already knew roughly how the scalers score, so
# it was not fixed in advance, and that knowledge may have swayed us.


# %%
def gains_over(comparison, scaler, others):
    """Return a scaler's gain on each data set (row) over each of the others (column)."""
    scores = comparison.scores()
    return pd.DataFrame({f"{scaler} − {other}": scores[scaler] - scores[other] for other in others})


def main_gains(comparison):
    """Return DTization's gains over the baselines and over no scaling, and the positive control."""
    of_dtization = gains_over(comparison, "DTization", [*BASELINES, "none"])
    control = gains_over(comparison, "standard", ["none"]).add_prefix("positive control: ")
    return of_dtization.join(control)


# %% [markdown]
# `contrasts` sums up each column of gains by its mean and its interval. In the figure, each line is
# one comparison, and each grey dot is the gain on one data set. The diamond is their mean, and the
# blue bar is its confidence interval. To the right of the vertical line at 0, the scaler that is
# named first did better.

# %%
gain_figure = draw.gains(main_gains(result), contrasts(main_gains(result)))
gain_figure.suptitle(f"{gain_figure.get_suptitle()}\n({settings_of(result)})")
gain_figure

# %% tags=["hide-input"]
page.figure(
    gain_figure,
    "dtization-comparison",
    "The gain on each data set, with the mean and its interval, over each of the four baselines "
    "and over no scaling, and for the positive control.",
)

# %% [markdown]
# Read the bottom line first. If its bar lies wholly to the right of 0, the test can see a real
# gain, at least a large one. The line above it asks whether DTization is better than no scaling.
# The top four lines are the paper's claim, and a bar that crosses 0 there shows no gain. If it also
# ends below 0.02, it rules out a gain worth having.
#
# The table gives the same in numbers. The interval runs between the columns *from* and *to*, and
# *wins* and *losses* count the data sets with a positive and with a negative gain.

# %%
gain_table = PaperTable.from_frame(
    contrasts(main_gains(result)),
    f"Mean gains, with their 95% confidence intervals ({settings_of(result)})",
)
gain_table

# %% tags=["hide-input"]
page.table(gain_table, "dtization-comparison-tests")


# %%
def in_words(row):
    """Return a row of `contrasts` as the mean gain and its interval."""
    if row["from"] == float("-inf"):
        return f"{row['mean gain']:+.3f}, with no interval since there is only one data set"
    return (
        f"{row['mean gain']:+.3f}, with a 95% interval from {row['from']:+.3f} to {row['to']:+.3f}"
    )


second_row = contrasts(main_gains(result)).loc["DTization − standard"]
page.say(
    f"The second row says that DTization's mean gain over standard scaling is "
    f"{in_words(second_row)} ({settings_of(result)}). It wins on {second_row['wins']:.0f} of the "
    f"data sets, and loses on {second_row['losses']:.0f}."
)

# %% [markdown]
# ## The verdict on the paper's claim
#
# The paper claims that DTization does noticeably better than the ordinary scalers. The function
# `gain` judges such a claim by its interval.
#
# - The verdict is *consistent* if the interval lies above 0.
# - It is *differs* if the interval reaches down to 0 and also stays below 0.02, the least that we
#   would call a gain.
# - Otherwise it is *inconclusive*: we have not shown a gain, but cannot rule one out.
#
# We first judge the claim against each baseline separately.


# %%
SAMPLE = "Credit card (sample)"


def verdicts_of(comparison):
    """Return the verdict on DTization's gain over each baseline."""
    gains = main_gains(comparison)
    control = ("standard scaling over none", gains["positive control: standard − none"])
    unit = "MCC or R² (Credit card is a sample)" if SAMPLE in gains.index else "MCC or R²"
    return {
        f"{baseline} scaling": gain(gains[f"DTization − {baseline}"], unit, control)
        for baseline in BASELINES
    }


verdict_words = {baseline: found.verdict for baseline, found in verdicts_of(result).items()}
PaperTable.from_frame(
    pd.Series(verdict_words).rename_axis("against").to_frame("verdict"),
    f"Is DTization noticeably better? ({settings_of(result)})",
)

# %% [markdown]
# The paper speaks of the ordinary scalers as one, so it needs one verdict. We take the one against
# standard scaling. But that is our choice, so if another baseline would change the verdict, we call
# the claim *inconclusive*. With the default parameters and all data sets that is what happens:
# against standard scaling alone the claim *differs*, but the interval against the logarithm leaves
# room for a gain.

# %%
if page.quick:
    verdict = not_run(TOO_FEW_ROWS)
else:
    against = verdicts_of(result)
    verdict = against["standard scaling"].unless_changed_by(against)
    verdict = verdict.checked_on(data_sets, names("dtization"))
verdict

# %% tags=["hide-input"]
page.judge(
    "Abstract",
    "DTization does noticeably better than the traditional scalers (Abstract, Section V)",
    verdict,
    "dtization-comparison",
    criterion=f"Against standard scaling; {verdicts_of(result)['standard scaling'].criterion}",
)

# %% [markdown]
# The paper's Section III also reports that, in its experiments, weights that fall exponentially
# with depth gave better results. We cannot repeat that experiment, so this claim is *not tested*.

# %%
exponential_verdict = not_tested("the paper does not say with what they were compared")
exponential_verdict

# %% tags=["hide-input"]
page.judge(
    "Section III",
    "By experiment, weights that fall exponentially with depth give better results",
    exponential_verdict,
    "dtization-comparison",
)

# %% [markdown]
# ## Does the answer depend on our choices?
#
# The first four rows of the next table repeat the test with the rules of the author's code. If the
# run has the credit-card sample among other data sets, further rows repeat it without that sample.

# %%
variations = [contrasts(gains_over(result, "DTization as coded", BASELINES))]
if SAMPLE in result.scores().index and len(result.scores()) > 1:
    without_sample = main_gains(result).drop(SAMPLE).add_suffix(", without the sample")
    variations.append(contrasts(without_sample))
varied_table = PaperTable.from_frame(
    pd.concat(variations), f"The same test, varied ({settings_of(result)})", digits=4
)
varied_table

# %% tags=["hide-input"]
page.table(varied_table, "dtization-comparison-author")

# %% [markdown]
# With the default parameters and all data sets, neither change does much to the intervals against
# the baselines. Without the sample, however, the intervals over no scaling reach just below 0, even
# that of the positive control. Scaling helps greatly on some data sets and not at all on others,
# which makes those intervals wide. It is a reminder that nine or ten data sets are few.
#
# ## A check on other data
#
# In fairness to DTization, we also set it against standard scaling on eight data sets that its
# paper does not use. Four come with scikit-learn. The other four are files that the outlier paper
# draws on ([notebook 2](02-data-sets.ipynb)), which we take whole.


# %%
def whole_file(name, target, unused=()):
    """Return the features and the target of a file, with all its rows."""
    page.record_data([name])
    raw = load_dataset(name).raw
    return raw.drop(columns=[target, *unused]), raw[target]


hardware = whole_file("computer-hardware", "PRP", unused=["vendor", "model", "ERP"])
other_problems = {
    "Iris": (*load_iris(return_X_y=True), "classification"),
    "Digits": (*load_digits(return_X_y=True), "classification"),
    "Breast cancer": (*load_breast_cancer(return_X_y=True), "classification"),
    "Glass": (*whole_file("glass", "type", unused=["id"]), "classification"),
    "Diabetes": (*load_diabetes(return_X_y=True, scaled=False), "regression"),
    "Airfoil": (*whole_file("airfoil", "level"), "regression"),
    "Wine quality (red)": (*whole_file("winequality-red", "quality"), "regression"),
    "Computer hardware": (*hardware, "regression"),
}

# %% [markdown]
# Weighting features by their worth is a sound idea, and depth in one tree may simply measure that
# worth badly. A **random forest** is many trees, each grown on a random sample of the rows. A
# feature's **importance** in it is how much the splits on that feature improve the trees.
#
# Set `forest = True` at the top to try a variant of our own too: standard scaling, times the square
# root of each feature's importance. We chose it as the best of many on the paper's data sets, where
# it would look good by luck alone, so only these other data sets can test it.

# %%
variant = DTization(base="standard", weighting="forest", n_estimators=page.parameters["trees"])
own_scalers = {"forest weights": variant} if page.parameters["forest"] else {}
other_result = cross_validate(own_scalers, other_problems, ["standard", "DTization"])
other_score_table = score_table_of(other_result)
other_score_table

# %% tags=["hide-input"]
page.table(mean_and_sd(other_result), "dtization-fresh", caption=other_score_table.caption)
page.runs(pd.concat([runs_of(result), runs_of(other_result)], ignore_index=True))

# %% [markdown]
# We sum up the gains as before. Again, only an interval above 0 shows a gain.

# %%
other_gains = [
    gains_over(other_result, scaler, ["standard"]) for scaler in ["DTization", *own_scalers]
]
other_gain_table = PaperTable.from_frame(
    contrasts(pd.concat(other_gains, axis=1)),
    f"Mean gains on the other data sets ({settings_of(other_result)})",
)
other_gain_table

# %% tags=["hide-input"]
page.table(other_gain_table, "dtization-fresh-tests")

# %% [markdown]
# ## Conclusion

# %%
over_standard = contrasts(main_gains(result)).loc["DTization − standard"]
if page.quick:
    objection = TOO_FEW_ROWS
elif len(result.scores()) < 3:
    objection = "it has fewer than three data sets"
elif over_standard["from"] > 0:
    objection = f"it does show a gain over standard scaling ({settings_of(result)})"
else:
    objection = ""
has_sample = SAMPLE in result.scores().index
caveat = " One data set is a fraud-rich sample of the credit-card file." if has_sample else ""
page.conclude(
    "**We measure no gain of DTization over standard scaling.** Its mean gain in MCC or R² is "
    f"{in_words(over_standard)} ({settings_of(result)}).{caveat}{page.scope(data_sets)}",
    holds=not objection,
    otherwise=objection,
    finding="8-dtization-comparison",
)

# %%
elsewhere = contrasts(gains_over(other_result, "DTization", ["standard"])).iloc[0]
shows_gain = f"DTization does show a gain on the other data sets ({settings_of(other_result)})"
page.conclude(
    "On the eight other data sets, we measure no gain over standard scaling. The mean there is "
    f"{in_words(elsewhere)} ({settings_of(other_result)}).",
    holds=not page.quick and elsewhere["from"] <= 0,
    otherwise=TOO_FEW_ROWS if page.quick else shows_gain,
)

# %% [markdown]
# With the default parameters and all data sets, DTization is much better than no scaling on
# average, but so is standard scaling, and we cannot tell the two apart. That does not rule out a
# small gain. Another `seed` moves the intervals by a hundredth or two, and the one against the
# logarithm leaves room for a gain that would be worth having.
#
# These results are also for one model, on tables of modest width. Where many features are useless,
# weighting may have more to gain. On your own data, join the scaler and your model in a
# scikit-learn pipeline, and let cross-validation choose between DTization and standard scaling.
#
# That ends our study of the two papers. The next notebook gathers the verdicts on all their claims.
#
# **Next:** [14. The ledger](14-ledger.ipynb)

# %% tags=["hide-input"]
page.finish()
