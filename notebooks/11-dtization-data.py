# %% [markdown]
# # 11. The DTization paper's measures, data and baselines
#
# [Notebook 10](10-dtization.ipynb) built **DTization**, a way to rescale the columns of a table so
# that those which help most with a prediction count most. The paper tests it with eight measures,
# on ten data sets, against four ordinary scalers. We need the measures, the data and the scalers
# before we can check its results, and this notebook goes through them in the paper's order.
#
# The measures and the scalers are standard, but the data are a puzzle. The paper names its data
# sets loosely, and gives neither their sources nor the columns that it predicts. It refers to the
# author's repository for them, where we found only the scaler's code. So we looked for public files
# that fit. **Can we reconstruct the data sets that the paper used?** Our evidence is the counts
# that it gives for each.

# %% tags=["parameters"]
full_credit_card: bool = False  # True downloads the whole credit-card file (151 MB), not a sample
out: str = ""  # the folder in which to save the results; if empty, IRVIS_OUT or none at all
job: str = ""  # the name of this run's own files in that folder; if empty, one is made up

# %%
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn import clone
from sklearn.metrics import accuracy_score, matthews_corrcoef, precision_recall_fscore_support

from irvis import PaperTable
from irvis.study import published
from irvis.study.criteria import exact, not_tested, rounds_to
from irvis.study.page import Page
from irvis.study.scaling.metrics import metrics
from irvis.study.scaling.scalers import SCALERS
from irvis.study.scaling.tables import TITLES

# The page checks the parameters, so run this cell again whenever you change one.
# The folded cells below record our results on it.
page = Page("11-dtization-data", "dtization", full_credit_card=full_credit_card, out=out, job=job)

# %% [markdown]
# ## Measures for classification (equations 4 to 8)
#
# A model predicts one column of a table, the **target**, from the others, the **features**. The
# task is **classification** if the target is a class, such as ill or well, and **regression** if it
# is a quantity, such as a price. The model learns from some rows, the **training rows**. A
# **measure** then says how well it predicts the others, the **test rows**.
#
# Suppose that the test rows are ten patients, of whom four are ill (class 1) and six are well
# (class 0). A **confusion matrix** counts them by their true class and their predicted class.

# %%
truth = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
predicted = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 0])
pd.crosstab(truth, predicted, rownames=["true class"], colnames=["predicted class"])

# %% [markdown]
# Call the ill patients *positive*. The 3 at the lower right are ill and were predicted to be: they
# are the **true positives** (TP). The 2 above them are false alarms, or **false positives** (FP).
# The 1 ill patient who was missed is a **false negative** (FN), and the other 4 are **true
# negatives** (TN). The paper's five measures are made of these counts, and each is 1 at best.
#
# - **Accuracy** (equation 4) is the share of the predictions that are right:
#   $\dfrac{TP + TN}{TP + FP + TN + FN}$. The published formula has PP for FP, a misprint.
# - **Precision** (equation 5) is the share of the predicted positives that really are positive:
#   $\dfrac{TP}{TP + FP}$.
# - **Recall** (equation 6) is the share of the real positives that are found:
#   $\dfrac{TP}{TP + FN}$.
# - The **F1 score** (equation 7) is high only if both of those are:
#   $\dfrac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}$. The
#   paper's text calls it their mean, but the formula is their *harmonic* mean, and we follow that.
# - **Matthews' correlation coefficient** (MCC, equation 8) is the correlation between the true and
#   the predicted classes:
#   $\dfrac{TP \times TN - FP \times FN}{\sqrt{(TP + FP)(TP + FN)(TN + FP)(TN + FN)}}$. Guessing
#   gives about 0, even if one class is so common that always naming it has a high accuracy.


# %%
def class_measures(is_positive, called_positive):
    """Return equations 4 to 8, from whether each row is positive and was predicted to be."""
    TP = np.sum(is_positive & called_positive)
    FP = np.sum(~is_positive & called_positive)
    FN = np.sum(is_positive & ~called_positive)
    TN = np.sum(~is_positive & ~called_positive)
    precision = TP / (TP + FP)
    recall = TP / (TP + FN)
    return {
        "accuracy": (TP + TN) / (TP + FP + TN + FN),
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / (precision + recall),
        "mcc": (TP * TN - FP * FN) / np.sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN)),
    }


by_class = pd.DataFrame(
    {f"class {c} is positive": class_measures(truth == c, predicted == c) for c in (1, 0)}
)
PaperTable.from_frame(by_class.assign(mean=by_class.mean(axis=1)), "The measures for ten patients")

# %% [markdown]
# Five patients were predicted to be ill and three of them are, so the precision in the first column
# is 0.600. The second column shows that precision, recall and F1 change if we call the other class
# positive.
#
# Here we have to go beyond the paper's formulas. They are for two classes, yet three of its data
# sets have more, and it does not say what it did then. We let each class be the positive one in
# turn, and take the plain mean of the precisions, of the recalls and of the F1 scores. This is
# called the **macro average**, and we use it for two classes as well. Accuracy stays the share of
# right predictions, and MCC has a standard form for any number of classes.
#
# `metrics` is the function with which notebooks 12 and 13 score all their predictions. We check
# that it gives the table's last column, and that scikit-learn does too.

# %%
class_scores = pd.Series(metrics(truth, predicted, has_classes=True))
assert_allclose(class_scores, by_class.mean(axis=1))

precision, recall, f1, _ = precision_recall_fscore_support(truth, predicted, average="macro")
accuracy = accuracy_score(truth, predicted)
mcc = matthews_corrcoef(truth, predicted)
assert_allclose(class_scores, [accuracy, precision, recall, f1, mcc])

# %% [markdown]
# ## Measures for regression (equations 9 to 11)
#
# Now there are $n$ test rows with true values $y_i$, whose mean is $\bar y$, and with predictions
# $\hat y_i$.
#
# - The **mean absolute error** (MAE, equation 9) is the average size of a miss, in the target's
#   units: $\frac{1}{n} \sum_i |y_i - \hat y_i|$. It is 0 at best.
# - The **mean squared error** (MSE, equation 10) squares the misses, so that the large ones count
#   most: $\frac{1}{n} \sum_i (y_i - \hat y_i)^2$. It is 0 at best.
# - **R²** (equation 11), the coefficient of determination, compares the model with always
#   predicting the mean: $1 - \dfrac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}$. It is 1
#   for perfect predictions, 0 for those that are as good as the mean, and negative for worse ones.
#   **It can never exceed 1.**

# %%
prices = np.array([1.0, 2.0, 3.0, 6.0])
predicted_prices = np.array([2.0, 2.0, 4.0, 4.0])
errors = prices - predicted_prices
price_scores = pd.Series(
    {
        "mae": np.mean(np.abs(errors)),
        "mse": np.mean(errors**2),
        "r2": 1 - np.sum(errors**2) / np.sum((prices - prices.mean()) ** 2),
    }
)
assert_allclose(pd.Series(metrics(prices, predicted_prices, has_classes=False)), price_scores)
PaperTable.from_frame(price_scores.to_frame("value"), "The measures for four prices")

# %% [markdown]
# The four predictions miss by 1, 0, 1 and 2, so the MAE is 4/4 and the MSE is 6/4.
#
# ## The order of the arguments matters
#
# `metrics`, like scikit-learn's functions, takes the truth first and the predictions second. It is
# easy to swap them, and no error follows. [Notebook 12](12-dtization-tables.ipynb) will need to
# know what happens then, so we try it on both examples.

# %%
swapped_classes = metrics(predicted, truth, has_classes=True)
swapped_prices = metrics(predicted_prices, prices, has_classes=False)
both_orders = pd.DataFrame(
    {
        "truth first": pd.concat([class_scores, price_scores]),
        "predictions first": swapped_classes | swapped_prices,
    }
)
PaperTable.from_frame(both_orders, "The eight measures, with the arguments in either order")

# %% [markdown]
# Precision and recall change places. R² takes another value altogether, here a negative one,
# because it now divides by the spread of the predictions. The other five measures do not change.
#
# ## The data sets for classification (Table I)
#
# Five of the paper's data sets have classes to predict.
#
# | Data set | A row is | The target is |
# |---|---|---|
# | Wine | a wine | its cultivar, or variety of grape |
# | Yeast | a protein | its site in the cell |
# | Fetal health | a recording of a fetus's heartbeat | normal, suspect or pathological |
# | Sepsis | a stay in hospital | whether the patient died |
# | Credit card | a payment | whether it was a fraud |
#
# `page.datasets` loads these and the five for regression, and says if any is not available. Each
# has its features as `X`, its target as `y`, and the file as we found it as `raw`. We count in each
# what the paper counts. Its word for rows is *samples*.

# %%
data_sets = page.datasets()


def counts_of(data):
    """Return our value for each quantity that the paper gives for a data set."""
    n_rows, n_features = data.X.shape
    n_in_file = data.raw.shape[1] - 1  # all columns but the target
    counts = {"features": n_features}
    if data.entry.name != "credit-card":  # That is only a sample of the rows, as we explain below.
        counts["samples"] = n_rows
    if data.entry.task == "classification":
        counts["classes"] = data.y.nunique()
    else:
        counts["features in the file"] = n_in_file
        counts["columns removed"] = n_in_file - n_features
        counts["target range"] = data.y.max() - data.y.min()
    return counts


our_counts = pd.DataFrame({name: counts_of(data) for name, data in data_sets.items()})

# %% [markdown]
# `published.read` gives the paper's numbers as text, so that each keeps its published digits. We
# join ours to them, and give each data set its full name from `TITLES`.

# %%
paper = published.read("dtization-data").rename(columns={"quantity": "column", "value": "text"})
counts = paper.join(our_counts.unstack().rename("ours"), on=["dataset", "column"])
counts["published"] = counts["text"].astype(float)
counts["data set"] = counts["dataset"].map(TITLES)


def numbers_of(item):
    """Return the published numbers of a table or section of the paper, and ours, one per row."""
    rows = counts[counts["item"] == item].reset_index(drop=True)
    return rows[["dataset", "column", "published", "ours"]]


# %% [markdown]
# Now we lay them out as the paper does. `rounds_to` says whether a number of ours gives the
# published digits.


# %%
def as_text(count):
    """Return a published value with a tick if ours is the same, and otherwise with ours."""
    if pd.isna(count["ours"]):
        return f"{count['text']} / not checked"
    if rounds_to(count["ours"], count["text"]):
        return f"{count['text']} ✓"
    return f"{count['text']} / {count['ours']:.10g}"


def count_table(item, subject):
    """Return the numbers of a table or section of the paper, with a row for each data set."""
    rows = counts[counts["item"] == item]
    texts = rows.assign(cell=rows.apply(as_text, axis=1))
    cells = texts.pivot_table("cell", "data set", "column", aggfunc="first", sort=False)
    return PaperTable(cells.rename_axis(columns=None), f"{item}. {subject}, published / ours")


table_1 = count_table("Table I", "The data sets for classification")
table_1

# %% tags=["hide-input"]
page.table(numbers_of("Table I"), "dtization-table1", caption=table_1.caption)
page.cells("Table I", numbers_of("Table I"))

# %% [markdown]
# The first cell says that the paper's Wine has 178 rows, and its tick says that ours has as many.
# A value is *not checked* if this run lacks the file that it describes.
#
# The paper's claim is that the data sets have these sizes. Nothing here is random, so the function
# `exact` gives the verdict *exact* if we get all the published digits, and *differs* if we do not.


# %%
def judge_counts(rows):
    """Return the verdict on some rows of `counts`: do we get their published digits?"""
    pairs = {}
    for _, count in rows.iterrows():
        ours = None if pd.isna(count["ours"]) else count["ours"]
        pairs[f"{count['data set']} ({count['column']})"] = (count["text"], ours)
    return exact(pairs).checked_on(data_sets, rows["dataset"].unique())


table_1_verdict = judge_counts(counts[counts["item"] == "Table I"])
table_1_verdict

# %% tags=["hide-input"]
page.judge(
    "Table I",
    "The five classification data sets have the published numbers of rows, features and classes",
    table_1_verdict,
    "dtization-table1",
)

# %% [markdown]
# ### The credit-card sample
#
# The whole credit-card file is large, so it is fetched only if you set `full_credit_card`. By
# default we use a sample that has the same columns and classes, and we leave the number of rows
# unchecked. The sample keeps every fraud and drops most other payments, which makes fraud far
# easier to find. So it never takes the file's place when we check the paper's results in
# [notebook 12](12-dtization-tables.ipynb). In our own comparison, in
# [notebook 13](13-dtization-comparison.ipynb), it is simply another data set.

# %%
N_FRAUDS = 492  # in the whole file, as its makers state
N_PAYMENTS = 284_807  # in the whole file, as in Table I
if "credit-card" in data_sets:
    is_fraud = data_sets["credit-card"].y
    assert is_fraud.sum() == N_FRAUDS
    page.say(
        f"Our credit-card data have {len(is_fraud):,} rows, of which {is_fraud.mean():.2%} are "
        f"frauds. In the whole file, {N_FRAUDS / N_PAYMENTS:.2%} are."
    )
else:
    page.say("This run has no credit-card data, so we cannot count the frauds.")

# %% [markdown]
# ## The data sets for regression (Table II)
#
# The other five data sets have a quantity to predict. The paper's only direct clue to which column
# that is lies in the **target range**, the target's largest value less its smallest. We take these
# targets.
#
# | Data set | A row is | Our target is |
# |---|---|---|
# | NBA | a player in the National Basketball Association | his team's net points while he played |
# | Possum | a possum | the girth of its belly |
# | Medical cost | an insured person | the medical charges |
# | House price | a house | its price |
# | Productivity | a day's work of a team in a clothing factory | the productivity that it reached |
#
# Table II counts the rows that are left once those with a missing value are dropped, but it counts
# the features before any is removed.

# %%
table_2 = count_table("Table II", "The data sets for regression")
table_2

# %% tags=["hide-input"]
page.table(numbers_of("Table II"), "dtization-table2", caption=table_2.caption)
page.cells("Table II", numbers_of("Table II"))

# %% [markdown]
# Where the two numbers differ, the published one comes first. So the paper's Possum has a target
# range of 68, and the number after the slash is the range of our target.
#
# Would a mismatch be the paper's fault or ours? Four values, here and in the next table, rest on a
# guess or a convention of ours, and we list them in the next cell. The sections on Possum and
# Medical cost, further down, explain them. If only such values fail to match, the verdict is
# *inconclusive*, which means that our test cannot settle the claim.

# %%
GUESSES = {
    ("possum", "features in the file"): "we do not count Possum's target as a feature",
    ("possum", "columns removed"): "we do not count Possum's target as a removed column",
    ("possum", "target range"): "we had to guess Possum's target",
    ("medical-cost", "target range"): "we take a range over all rows, not over the training rows",
}


def judge_with_guesses(item):
    """Return the verdict on a table or section, in doubt if only guessed values fail to match."""
    rows = counts[counts["item"] == item]
    guesses = rows.join(pd.Series(GUESSES, name="guess"), on=["dataset", "column"])["guess"]
    verdict = judge_counts(rows)
    if judge_counts(rows[guesses.isna()]).verdict == "exact":
        return verdict.doubted("; ".join(guesses.dropna()))
    return verdict


table_2_verdict = judge_with_guesses("Table II")
table_2_verdict

# %% tags=["hide-input"]
page.judge(
    "Table II",
    "The five regression data sets have the published rows, features and ranges of the target",
    table_2_verdict,
    "dtization-table2",
)

# %% [markdown]
# ### The columns that are removed
#
# A scaler needs numbers, so the paper removes other columns, such as names and dates. Its Section
# IV-C says how many features each data set keeps and how many it loses. We test that in the same
# way.

# %%
columns_table = count_table("Section IV-C", "The columns that are kept and removed")
columns_table

# %% tags=["hide-input"]
page.table(numbers_of("Section IV-C"), "dtization-columns", caption=columns_table.caption)
page.cells("Section IV-C", numbers_of("Section IV-C"))

# %%
columns_verdict = judge_with_guesses("Section IV-C")
columns_verdict

# %% tags=["hide-input"]
page.judge(
    "Section IV-C",
    "The regression data sets keep and lose the stated numbers of columns (Section IV-C)",
    columns_verdict,
    "dtization-columns",
)

# %% [markdown]
# ### Why Possum differs
#
# The paper counts one more column than we do, and removes one more. It may have counted the target,
# or a column of row labels. Either way, the number of features that remain is the same. The
# published range of 68 is the harder puzzle, so we look for it in every numeric column. Apart from
# a case number, the trapping site and the age, those are measurements of a possum's body, such as
# the length of its head (`hdlngth`).

# %%
published_range = counts[counts["column"] == "target range"].set_index("dataset")["published"]
possum = data_sets["possum"].X.join(data_sets["possum"].y)
possum_ranges = possum.max() - possum.min()
assert not np.isclose(possum_ranges, published_range["possum"]).any()
PaperTable.from_frame(possum_ranges.to_frame("range"), "Possum's numeric columns", digits=1)

# %% [markdown]
# No column has that range, so our target, `belly`, is an inference. It is the file's last column.
# It is also measured in half centimetres, and [notebook 12](12-dtization-tables.ipynb) will show
# that the published errors for Possum are numbers that such a target could give.
#
# ### Why Medical cost differs
#
# This published range has ten digits, which is enough to ask which two charges lie that far apart.
# We sort the charges, and try every pair.

# %%
charges = np.sort(data_sets["medical-cost"].y)
differences = np.subtract.outer(charges, charges)
higher, lower = np.nonzero(rounds_to(differences, str(published_range["medical-cost"])))
assert list(higher) == [len(charges) - 2]  # the second largest charge
assert list(lower) == [0]  # the smallest
print(f"{charges[-2]:.5f} − {charges[0]:.5f} = {charges[-2] - charges[0]:.5f}")

# %% [markdown]
# Only one pair does: the second largest charge and the smallest. Ten digits would hardly agree by
# chance, so the file and the target are the paper's. Its range probably comes from a subset that
# lacked the largest charge, such as the training rows.
#
# ## The four ordinary scalers (equations 12 to 15)
#
# A **scaler** transforms each feature so that features in different units become comparable. The
# paper's **baselines**, the methods that DTization is compared with, are four scalers in common
# use. Unlike DTization, none of them looks at the target. In the formulas, $X$ is one feature.
#
# - **Min-max scaling** (equation 12) moves the smallest value to 0 and the largest to 1:
#   $\dfrac{X - X_{\min}}{X_{\max} - X_{\min}}$.
# - **Standard scaling** (equation 13) says how many standard deviations $\sigma$ a value lies above
#   the feature's mean $\mu$: $\dfrac{X - \mu}{\sigma}$.
# - The **log transformation** (equation 14) turns equal ratios into equal steps, and so draws large
#   values together: $\log X$.
# - **Robust scaling** (equation 15) is like min-max scaling, but uses the **quartiles** $Q_1$ and
#   $Q_3$, below which a quarter and three quarters of the values lie:
#   $\dfrac{X - Q_1}{Q_3 - Q_1}$. A few extreme values hardly move the quartiles, hence the name.
#
# We try them on five values, of which one is extreme. The last column is our own form of the
# logarithm, $\operatorname{sign}(X) \log(1 + |X|)$, which we explain below. The sign is −1 for a
# negative value, 0 for zero and +1 for a positive one.

# %%
X = pd.Series([1, 2, 3, 4, 100])
Q1 = X.quantile(0.25)
Q3 = X.quantile(0.75)
scaled = pd.DataFrame(
    {
        "X": X,
        "min-max": (X - X.min()) / (X.max() - X.min()),
        "standard": (X - X.mean()) / X.std(ddof=0),
        "log X": np.log(X),
        "robust": (X - Q1) / (Q3 - Q1),
        "log": np.sign(X) * np.log(1 + X.abs()),
    }
)
PaperTable.from_frame(scaled.rename(columns={"log": "our log"}), "Five values under each scaler")

# %% [markdown]
# The quartiles are 2 and 4, so robust scaling turns the value 3 into (3 − 2)/(4 − 2) = 0.5. It
# keeps the first four values well apart, whereas the 100 makes min-max and standard scaling squeeze
# them together.
#
# `SCALERS` holds the scalers that notebooks 12 and 13 use, and we check that they give these
# columns. Our robust scaler follows equation 15. scikit-learn's `RobustScaler` subtracts the median
# in place of $Q_1$, which shifts all values alike and changes no distance between rows. If a
# feature has $Q_1 = Q_3$, equation 15 would divide by zero, and we then only subtract $Q_1$.

# %%
column = X.to_frame().to_numpy()
for name in ["min-max", "standard", "log", "robust"]:
    scaler = clone(SCALERS[name]).fit(column)
    assert_allclose(scaler.transform(column), scaled[[name]], atol=1e-12)

# %% [markdown]
# ### Why we change the logarithm
#
# $\log X$ exists only for positive values. Do the paper's data sets have any others?

# %%
lowest = pd.Series({data.entry.title: float(data.X.min(axis=None)) for data in data_sets.values()})
lowest_table = PaperTable.from_frame(
    lowest.rename_axis("data set").to_frame("lowest value"),
    "The lowest value of any feature",
    digits=2,
)
lowest_table

# %% tags=["hide-input"]
page.table(lowest_table, "dtization-lowest")

# %%
page.say(
    f"The lowest value in Wine is {lowest['Wine']:.2f}, so every value there has a logarithm. But "
    f"{(lowest <= 0).sum()} of these {len(lowest)} data sets hold a zero or a negative value."
)

# %% [markdown]
# The paper does not say what it did about such values, so we had to choose. Our form is defined for
# every number, keeps the order of the values, and is close to $\log X$ for large ones. Wherever
# notebooks 12 and 13 say *log*, they mean this form.
#
# ## Related work (Table V)
#
# The paper's results, Tables III and IV, have the next notebook to themselves. Its last table holds
# no results, but sets DTization beside seven earlier studies. We summarise the paper's account of
# them, under its reference numbers.
#
# To *select* features is to keep some and drop the rest. The studies choose them by the χ²
# (chi-squared) statistic, mutual information or information gain, all of which measure how much a
# feature says about the target. Principal component analysis (PCA) and linear discriminant analysis
# (LDA) *reduce* the features to a few combinations of them.

# %%
studies = [
    ("Ahsan et al. [13]", "heart disease", "compares existing scalers", "classification"),
    ("Zhang and Zhao [14]", "fetal state", "reduces features by PCA", "classification"),
    ("Devi et al. [15]", "hypothyroidism", "reduces features by PCA or LDA", "classification"),
    ("Md et al. [16]", "liver disease", "pairs existing scalers and selectors", "classification"),
    ("Tripathi et al. [17]", "malware", "scales robustly, selects by χ²", "classification"),
    ("Shekhar et al. [18]", "any", "selects by mutual information", "both"),
    ("Albulayhi et al. [19]", "intrusions", "selects by information gain", "classification"),
    ("DTization", "any", "scales by depth in a tree", "both"),
]
table_5 = PaperTable.from_frame(
    pd.DataFrame(studies, columns=["study", "field", "what it does to the features", "task"]),
    "Table V. Related work, as the paper describes it",
)
table_5

# %% tags=["hide-input"]
page.table(table_5, "dtization-table5")

# %% [markdown]
# The first row, for example, is a study that compared existing scalers for classifying heart
# disease. A task of *both* means classification and regression. All seven studies apply existing
# scalers or cut down the features, whereas DTization gives each scaled feature a weight of its own.
# Its closer relatives are the methods that weight features for nearest-neighbour models, which the
# table leaves out.
#
# The paper concludes that none of the seven offers a scaler for general use that is **supervised**,
# that is, one that learns from the target. Checking that would take reading and not computing, so
# our verdict is *not tested*.

# %%
table_5_verdict = not_tested("we have not read those studies")
table_5_verdict

# %% tags=["hide-input"]
page.judge(
    "Table V",
    "None of seven recent studies offers a supervised scaler for general use",
    table_5_verdict,
    "dtization-table5",
)

# %% [markdown]
# ## Conclusion

# %%
checked = counts.dropna(subset="ours")
is_match = checked.apply(as_text, axis=1).str.endswith("✓")
page.conclude(
    f"We could check {len(checked)} of the {len(counts)} published counts and ranges, and "
    f"{is_match.sum()} of them match. The others all belong to Possum or to Medical cost."
    f"{page.scope(data_sets)}",
    holds=set(checked.loc[~is_match, "dataset"]) == {"possum", "medical-cost"},
    otherwise="the data sets whose values differ are not just Possum and Medical cost",
)

# %% [markdown]
# So the files that we checked are very likely the paper's. The mismatch in Medical cost has a
# simple explanation, and the one real doubt is Possum's target.
# [docs/data.md](../docs/data.md) gives the files' credits and licences.
#
# The measures and the scalers are the usual ones, with two choices of ours: the macro average, and
# a logarithm that can take any number. We have also seen that R² cannot exceed 1, and what happens
# when a measure gets its arguments in the wrong order. Both will help us to read the paper's
# results.
#
# **Next:** [12. How were Tables III and IV made?](12-dtization-tables.ipynb)

# %% tags=["hide-input"]
page.finish()
