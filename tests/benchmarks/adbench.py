"""Measure the detectors of strange rows and their peers on ADBench files (.npz, holding X and y).

    python tests/benchmarks/adbench.py FOLDER [--update]

--update writes the tables into docs/detectors.md. ECOD is PyOD's: install `irvis[benchmark]`.
"""

import argparse
import itertools
import warnings
import zlib
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from common import forest, gaps_at_random, publish
from joblib import Parallel, delayed
from pyod.models.ecod import ECOD
from scipy.stats import spearmanr
from sklearn import clone
from sklearn.metrics import average_precision_score, roc_auc_score

from irvis import JointOutlierFactor, OutlierFactor
from irvis.beyond import peers
from irvis.beyond.detectors import joint, surprise

MISSING_RATES = [0, 0.1, 0.3]
DRAWS = 3  # of the missing cells, for each rate but 0
VARIANT_RATE = 0.1  # the one rate at which the variants run
CLEAN_ROWS = [300, 10_000]  # the sizes of the simulated tables without outliers
CLEAN_DRAWS = 5  # of each such table
PAGE = "detectors.md"
JOINT = "JointOutlierFactor"


def training_scores(detector, X):
    return clone(detector).fit(X).outlier_factor_


def joint_scores_with(module, constant, value, X):
    """Return the joint factor's scores with one of its constants changed."""
    with mock.patch.object(module, constant, value):
        return training_scores(JointOutlierFactor(), X)


def pyod_ecod(X):
    """Return PyOD's ECOD scores, after checking that those of irvis are the same."""
    filled = peers.fill_with_medians(X)
    scores = ECOD().fit(filled).decision_scores_
    np.testing.assert_allclose(peers.ecod(filled), scores)
    return scores


# Each method takes a DataFrame and returns its rows' scores. The tables list them in this order.
OURS = {
    JOINT: partial(training_scores, JointOutlierFactor()),
    "OutlierFactor": partial(training_scores, OutlierFactor()),
    "the factor as published": partial(training_scores, OutlierFactor(published=True)),
}
PEERS = {
    "medians + kNN": peers.PEERS["medians + kNN"],
    "iterative imputation + kNN": peers.PEERS["iterative imputation + kNN"],
    "IsolationForest": partial(peers.fill_and_score, np.asarray, forest),  # it needs no filling
    "medians + ECOD": pyod_ecod,
    "medians + LOF": peers.PEERS["medians + LOF"],
}
COMPARED = OURS | PEERS
VARIANTS = {
    JOINT: OURS[JOINT],
    "… with every row in the core": partial(joint_scores_with, joint, "CORE_SHARE", 1),
    "… without surprise": partial(joint_scores_with, surprise, "WEIGHT", 0),
    "OutlierFactor": OURS["OutlierFactor"],
    "… with λ = 0.1": partial(training_scores, OutlierFactor(lam=0.1)),
    "… with λ = 0.4": partial(training_scores, OutlierFactor(lam=0.4)),
}


def measure(file):
    """Return one row of results for each missing rate, draw and method on one data set."""
    with np.load(file) as arrays:
        complete = arrays["X"].astype(float)
        is_outlier = arrays["y"] > 0
    seed = zlib.crc32(file.stem.encode())

    rows = []
    for rate in MISSING_RATES:
        methods = COMPARED | VARIANTS if rate == VARIANT_RATE else COMPARED
        for draw in range(DRAWS if rate > 0 else 1):
            X = gaps_at_random(complete, rate, np.random.default_rng([draw, seed]))
            for method, score in methods.items():
                results = evaluate(score, X, is_outlier)
                rows.append({"dataset": file.stem, "rate": rate, "method": method, **results})
    return pd.DataFrame(rows)


def evaluate(score, X, is_outlier):
    """Return how well a method ranks the outliers, and whether it counts missing values."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", peers.HARMLESS_WARNINGS)
        scores = score(pd.DataFrame(X))
    results = {
        "AUC": roc_auc_score(is_outlier, scores),
        "AP": average_precision_score(is_outlier, scores),
    }
    n_missing = np.isnan(X).sum(axis=1)
    if n_missing.any():
        results["Spearman"] = spearmanr(n_missing[~is_outlier], scores[~is_outlier]).statistic
    return results


def clean_tables(n_rows, rng):
    """Return simulated tables of ten columns with no outliers and 10% missing, by distribution."""
    size = (n_rows, 10)
    noise = rng.normal(size=size)
    complete = {
        "normal": noise,
        "correlated": noise + 2 * rng.normal(size=(n_rows, 1)),
        "uniform": rng.random(size),
        "exponential": rng.exponential(size=size),
        "log-normal": np.exp(noise),
        "categories": rng.choice(5, size, p=[0.5, 0.25, 0.15, 0.07, 0.03]),
    }
    tables = {name: pd.DataFrame(gaps_at_random(X, 0.1, rng)) for name, X in complete.items()}
    tables["categories"] = tables["categories"].astype("category")
    return tables


def false_alarms():
    """Return the share of rows that the automatic rule flags in tables with nothing wrong."""
    rng = np.random.default_rng(0)
    rows = []
    for n_rows, _ in itertools.product(CLEAN_ROWS, range(CLEAN_DRAWS)):
        for distribution, X in clean_tables(n_rows, rng).items():
            for detector in (JointOutlierFactor, OutlierFactor):
                is_flagged = detector().fit_predict(X) == -1
                method = f"{detector.__name__}, {n_rows:,} rows"
                rows.append((method, distribution, is_flagged.mean()))
    shares = pd.DataFrame(rows, columns=["method", "distribution", "share"])
    return shares.pivot_table("share", "method", "distribution", sort=False).map("{:.2%}".format)


def means(runs, methods, metrics, template="{:.3f}"):
    """Return the mean of each metric as text, by method (rows) and missing rate (columns)."""
    table = runs.pivot_table(metrics, "method", "rate").loc[list(methods), metrics]
    table.columns = [f"{metric} {rate:.0%}" for metric, rate in table.columns]
    return table.map(template.format)


def leads(runs):
    """Return the joint factor's lead over the peer with the best mean, by metric and rate."""
    rows = []
    for metric in ("AUC", "AP"):
        for rate, runs_at_rate in runs.groupby("rate"):
            by_dataset = runs_at_rate.pivot_table(metric, "dataset", "method")
            best_peer = by_dataset[list(PEERS)].mean().idxmax()
            lead = by_dataset[JOINT] - by_dataset[best_peer]
            rows.append(
                {
                    "measure": f"{metric} {rate:.0%}",
                    "best peer": best_peer,
                    "lead ± standard error": f"{lead.mean():+.3f} ± {lead.sem():.3f}",
                    "tables won": f"{(lead > 0).sum()} of {len(lead)}",
                    "worst loss": f"{lead.min():+.3f} ({short_name(lead.idxmin())})",
                }
            )
    return pd.DataFrame(rows)


def short_name(dataset):
    """Return a name such as "6_cardio" without ADBench's number."""
    return dataset.partition("_")[2]


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--update", action="store_true")  # `publish` looks for it
    files = sorted(parser.parse_args().folder.glob("*.npz"))
    if not files:
        parser.error("the folder holds no .npz file")
    runs = pd.concat(Parallel(n_jobs=-1)(delayed(measure)(file) for file in files))

    names = sorted((short_name(file.stem) for file in files), key=str.lower)
    publish("adbench-tables", f"The {len(files)} tables: {', '.join(names)}.", PAGE)
    publish("adbench-leads", leads(runs), PAGE)
    tables = {
        "clean-tables": false_alarms(),
        "adbench": means(runs, COMPARED, ["AUC", "AP"]),
        "adbench-gaps": means(runs, COMPARED, ["Spearman"], "{:+.2f}"),
        "adbench-parts": means(runs[runs["rate"] == VARIANT_RATE], VARIANTS, ["AUC", "AP"]),
    }
    for name, table in tables.items():
        publish(name, table.reset_index(), PAGE)


if __name__ == "__main__":
    main()
