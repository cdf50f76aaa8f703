"""Our runs in the shapes of the outlier paper's tables, to set against the published values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from irvis.study import published
from irvis.study.datasets import REGISTRY
from irvis.study.outlier import ranking
from irvis.study.outlier.experiment import compare
from irvis.study.outlier.methods import RECOVERED_EXACTLY, REPRODUCED
from irvis.study.outlier.results import FALSE_POSITIVE_RATES, DetectorComparison

#: How well we could reconstruct each of the paper's data sets: "exact", "near" or "none".
RECONSTRUCTION = pd.Series({name: REGISTRY[name].match for name in published.sets().index})
#: The data sets that we could reconstruct, exactly or nearly.
RECONSTRUCTED = RECONSTRUCTION.index[RECONSTRUCTION != "none"]
#: The data sets on which no draw of ours brings the baselines near the published counts; see
#: notebook 5.
BASELINES_MISS = ["computer-hardware", "glass", "climate", "winequality-red"]
#: For some data sets, the reason why a mismatch may be our own fault.
DOUBTS = {
    "bone-marrow": "the paper keeps only some rows of this data set, and we had to guess which",
    **dict.fromkeys(BASELINES_MISS, "the baselines miss here, so our data may not be the paper's"),
}
#: The values of λ under which a claim about OF is tested. They end at that of Example 3.6.
LAMS = [0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5]


def at_each_lam(
    sets: Iterable[str], experiment: dict[str, Any], lams: Iterable[float] = LAMS
) -> dict[float, DetectorComparison]:
    """Run OF alone on the named data sets, and return its result at each λ.

    `experiment` holds options for `compare`. The same cells are removed as in any other call with
    those options.
    """
    options: dict[str, Any] = experiment | {"lam": sorted(lams), "beside": "OF"}
    result = compare({}, list(sets), **options)
    return {lam: result.at(lam=lam) for lam in result.runs["lam"].unique()}


def has_recovered_baselines(result: DetectorComparison) -> bool:
    """Return whether a result has all five recovered baselines; `methods` can leave some out."""
    return set(REPRODUCED) <= set(result.methods)


def run_with_label(result: DetectorComparison, experiment: dict[str, Any]) -> DetectorComparison:
    """Run one repeat of an experiment again, with the label as a further column.

    `result` is what `compare` returned for the options in `experiment`. The methods are OF and, if
    the result has the recovered baselines, the four that we recovered exactly.
    """
    methods = ["OF", *RECOVERED_EXACTLY] if has_recovered_baselines(result) else ["OF"]
    options: dict[str, Any] = experiment | {"repeats": 1, "beside": methods, "with_label": True}
    return compare({}, list(result.datasets), **options)


def settings_of(result: DetectorComparison) -> str:
    """Return, for a caption, the parameters that made a result. Any that it varies is left out.

    A caption takes them from its result, and not from a variable that may since have changed.

    >>> settings_of(compare({}, "glass", beside="OF", lam=0.3, repeats=1, progress=False))
    'λ = 0.3, our estimated missing rates, 1 repeat, seed 0'
    """
    runs = result.runs
    clauses = []
    lams = runs["lam"].unique()
    if len(lams) == 1 and "OF" in set(runs["method"]) and pd.notna(lams[0]):
        clauses.append(f"λ = {lams[0]:g}")
    rates = runs["missing_rate"].unique()
    estimated = runs["dataset"].map({name: entry.missing_rate for name, entry in REGISTRY.items()})
    if runs["missing_rate"].eq(estimated).all():
        clauses.append("our estimated missing rates")
    elif len(rates) == 1:
        clauses.append(f"missing rate {rates[0]:g}")
    repeats = result.settings["repeats"]
    clauses.append("1 repeat" if repeats == 1 else f"{repeats} repeats")
    clauses.append(f"seed {result.settings['seed']}")
    return ", ".join(clauses)


def counts(result: DetectorComparison, dataset: str) -> list[pd.DataFrame]:
    """Return the data set's table of outliers found (Tables 5 to 16), for each repeat.

    A table has a row for each of the paper's numbers k of top rows, and a column for each method.
    Ties are broken by row order, as in the paper. If no cell was removed, all repeats have the
    same data, and only the first is given. If the data set was not run, the list is empty.
    """
    top_k = published.detection_counts()[dataset].index
    runs = result.rankings
    is_distinct = (runs["missing_rate"] > 0) | (runs["repeat"] == 0)
    runs = runs[(runs["dataset"] == dataset) & is_distinct]

    by_repeat: dict[int, dict[str, np.ndarray]] = defaultdict(dict)
    for repeat, method, scores, truth in runs[["repeat", "method", "scores", "truth"]].to_numpy():
        by_repeat[repeat][method] = ranking.found_in_row_order(scores, truth, top_k)
    return [pd.DataFrame(by_method, index=top_k) for by_method in by_repeat.values()]


def runs_with_counts(result: DetectorComparison, count: Callable[..., np.ndarray]) -> pd.DataFrame:
    """Return the runs, each with a list of the paper's `top_k`, and of the outliers `found` there.

    `count` is `ranking.found` or `ranking.found_in_row_order`, which differ in how they treat ties.
    """
    published_counts = published.detection_counts()
    top_k = [published_counts[name].index for name in result.rankings["dataset"]]
    found = map(count, result.rankings["scores"], result.rankings["truth"], top_k)
    return result.runs.assign(
        top_k=[each.tolist() for each in top_k], found=[each.tolist() for each in found]
    )


def aucs_by_repeat(result: DetectorComparison) -> list[pd.DataFrame]:
    """Return the AUCs by data set and method (Table 18), for each repeat."""
    return [result.at(repeat=repeat).auc() for repeat in result.runs["repeat"].unique()]


def replace_factor_column(
    tables: list[pd.DataFrame], sources: list[pd.DataFrame]
) -> list[pd.DataFrame]:
    """Return each repeat's table, with its column "OF" taken from that repeat in `sources`.

    The baselines do not depend on λ, so this gives the tables at another λ from runs of OF alone.
    """
    return [table.assign(OF=source["OF"]) for table, source in zip(tables, sources, strict=True)]


def swap_factor_with_each_baseline(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Return a table for each baseline, in which its column and OF's have exchanged their names.

    These are negative controls: a claim that singles OF out should be false of them.
    """
    baselines = table.columns.drop("OF")
    return [table.rename(columns={"OF": name, name: "OF"}) for name in baselines]


def mean_counts(result: DetectorComparison) -> dict[str, pd.DataFrame]:
    """Return each data set's table of outliers found, as the mean of `counts` over the repeats."""
    means = {}
    for name in result.datasets:
        tables = counts(result, name)
        means[name] = sum(tables) / len(tables)
    return means


def aucs_at_each_lam(
    result: DetectorComparison, at_lam: Mapping[float, DetectorComparison]
) -> dict[float, list[pd.DataFrame]]:
    """Return, for each λ, each repeat's table of AUCs with OF run at that λ.

    The baselines' columns come from `result`, and OF's from `at_lam`, which `at_each_lam` returns.
    """
    tables = aucs_by_repeat(result)
    by_lam = {}
    for lam, of_alone in at_lam.items():
        aucs = of_alone.runs.pivot(index="dataset", columns="repeat", values="auc")
        by_lam[lam] = [table.assign(OF=aucs[repeat]) for repeat, table in enumerate(tables)]
    return by_lam


def factor_curves(result: DetectorComparison) -> pd.DataFrame:
    """Return OF's mean ROC curves: its true positive rates, with a column for each data set.

    A column equals `result.roc(name)["OF"]`, but taking all data sets at once is much faster.
    """
    runs = result.rankings.query("method == 'OF'")
    true_rates = [
        np.interp(FALSE_POSITIVE_RATES, *ranking.roc(scores, truth))
        for scores, truth in zip(runs["scores"], runs["truth"], strict=True)
    ]
    curves = pd.DataFrame(true_rates, index=runs["dataset"], columns=FALSE_POSITIVE_RATES)
    return curves.groupby(level=0, sort=False).mean(skipna=False).T
