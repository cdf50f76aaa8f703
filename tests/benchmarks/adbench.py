"""The detectors of strange rows and their peers on ADBench files (.npz, holding X and y).

    python tests/benchmarks/adbench.py FOLDER [--update]

--update writes the tables into docs/detectors.md. ECOD is PyOD's: install `irvis[benchmark]`.
"""

import argparse
import itertools
import zlib
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from common import publish
from joblib import Memory, Parallel, delayed
from pyod.models.ecod import ECOD
from scipy.stats import pearsonr, spearmanr
from sklearn.base import clone
from sklearn.metrics import average_precision_score, roc_auc_score

from irvis import JointOutlierFactor, OutlierFactor
from irvis.beyond import peers
from irvis.beyond.detectors import tuned
from irvis.beyond.peers import JOINT, OURS, PEERS, PER_COLUMN
from irvis.paths import cache_folder
from irvis.study.outlier import trials

RATES, MASKS = [0, 0.1, 0.3], 3
VARIED_AT = 0.1  # the one rate at which the variants run
PAGE = "detectors.md"


DETECTORS = {name: method.settings["detector"] for name, method in OURS.items()}


def ours(detector, X):
    return clone(detector).fit(X).outlier_factor_


def joint_with(constant, value, X):
    with mock.patch.object(tuned, constant, value):
        return ours(JointOutlierFactor(), X)


def peer(X, detect, fill=np.asarray):
    return detect(fill(X))


def pyod_ecod(X):
    scores = ECOD().fit(peers.medians(X)).decision_scores_
    np.testing.assert_allclose(peers.ecod(peers.medians(X)), scores)  # the notebook's is the same
    return scores


# By far the slowest peers, and they have none of our code to go stale.
cached = Memory(cache_folder() / "peers", verbose=0).cache
COMPARED = {name: partial(ours, detector) for name, detector in DETECTORS.items()}
COMPARED |= {name: partial(peer, **method.settings) for name, method in PEERS.items()}
COMPARED["medians + ECOD"] = pyod_ecod
COMPARED["iterative imputation + kNN"] = partial(
    peer, detect=peers.knn, fill=cached(peers.regressions)
)
COMPARED["IsolationForest"] = cached(peers.forest)
VARIANTS = {
    JOINT: COMPARED[JOINT],
    "… with every row in the core": partial(joint_with, "CORE", 1),
    "… without surprise": partial(joint_with, "WEIGHT", 0),
    PER_COLUMN: COMPARED[PER_COLUMN],
    **{f"… with λ = {lam}": partial(ours, OutlierFactor(lam)) for lam in (0.1, 0.4)},
}


def read(file):
    with np.load(file) as arrays:
        return arrays["X"].astype(float), arrays["y"] > 0, zlib.crc32(file.stem.encode())


def measure(file):
    complete, truth, seed = read(file)
    rows = []
    for rate in RATES:
        for mask in range(MASKS if rate else 1):
            X = trials.gaps_at_random(complete, rate, np.random.default_rng([mask, seed]))
            gaps = np.isnan(X).sum(axis=1)[~truth]
            for name, method in (COMPARED | (VARIANTS if rate == VARIED_AT else {})).items():
                scores = method(X)
                row = {"table": file.stem, "rate": rate, "method": name}
                row["AUC"] = roc_auc_score(truth, scores)
                row["AP"] = average_precision_score(truth, scores)
                if rate:
                    row["Pearson"] = pearsonr(gaps, scores[~truth]).statistic
                    row["Spearman"] = spearmanr(gaps, scores[~truth]).statistic
                rows.append(row)
    return pd.DataFrame(rows)


def plant(file):
    """Among ordinary rows with 10% gaps: one wrong cell, and 1e9 elsewhere in its column."""
    complete, truth, seed = read(file)
    rng, rows = np.random.default_rng(seed), []
    clean = trials.gaps_at_random(complete[~truth][:1000], 0.1, rng)
    low, high = np.nanmin(clean, axis=0), np.nanmax(clean, axis=0)
    for j in rng.permutation(np.flatnonzero(high > low))[:3]:
        wrong, wild = rng.choice(len(clean), 2, replace=False)
        for ranges in (1, 10):
            X = clean.copy()
            X[wrong, j], X[wild, j] = high[j] + ranges * (high[j] - low[j]), 1e9
            for name, method in COMPARED.items():
                scores = np.delete(method(X), wild)
                ahead = (scores >= scores[wrong - (wild < wrong)]).sum() - 1
                rows.append({"method": name, "ranges": ranges, "ahead": ahead})
    return pd.DataFrame(rows)


def false_alarms():
    """The share of rows that the automatic rule flags in tables with nothing wrong."""
    rng, cells = np.random.default_rng(0), []
    for n, _ in itertools.product((300, 10_000), range(5)):
        size, noise = (n, 10), rng.normal(size=(n, 10))
        for shape, complete in {
            "normal": noise,
            "correlated": noise + 2 * rng.normal(size=(n, 1)),
            "uniform": rng.random(size),
            "exponential": rng.exponential(size=size),
            "log-normal": np.exp(noise),
            "categories": rng.choice(5, size, p=[0.5, 0.25, 0.15, 0.07, 0.03]),
        }.items():
            X = pd.DataFrame(trials.gaps_at_random(complete, 0.1, rng))
            X = X.astype("category") if shape == "categories" else X
            for name in (JOINT, PER_COLUMN):
                flagged = clone(DETECTORS[name]).fit_predict(X) == -1
                cells.append((f"{name}, {n:,} rows", shape, flagged.mean()))
    table = pd.DataFrame(cells, columns=["method", "shape", "share"])
    return table.pivot_table("share", "method", "shape", sort=False).map("{:.2%}".format)


def means(runs, methods, values, form="{:.3f}"):
    table = runs.pivot_table(values, "method", "rate").loc[list(methods), values]
    table.columns = [f"{value} {rate:.0%}" for value, rate in table.columns]
    return table.map(form.format)


def tops(planted, methods):
    table = pd.DataFrame(index=pd.Index(methods, name="method"))
    for ranges, cases in planted.groupby("ranges"):
        for label, places in (("first", 1), ("in top 5", 5)):
            share = (cases["ahead"] < places).groupby(cases["method"]).mean()
            table[f"{ranges}×: {label}"] = share.map("{:.0%}".format)
    return table


def leads(runs):
    """The joint factor's lead over the peer with the best mean, table by table."""
    rows = []
    for value in ("AUC", "AP"):
        for rate, part in runs.groupby("rate"):
            table = part.pivot_table(value, "table", "method")
            best = table[list(PEERS)].mean().idxmax()
            lead = table[JOINT] - table[best]
            rows.append(
                {
                    "measure": f"{value} {rate:.0%}",
                    "best peer": best,
                    "lead ± standard error": f"{lead.mean():+.3f} ± {lead.sem():.3f}",
                    "tables won": f"{(lead > 0).sum()} of {len(lead)}",
                    "worst loss": f"{lead.min():+.3f} ({lead.idxmin().partition('_')[2]})",
                }
            )
    return pd.DataFrame(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--update", action="store_true")
    files = sorted(parser.parse_args().folder.glob("*.npz"))
    if not files:
        parser.error("the folder holds no .npz file")
    runs = pd.concat(Parallel(-1)(map(delayed(measure), files)))
    planted = pd.concat(Parallel(-1)(map(delayed(plant), files)))
    names = ", ".join(sorted((file.stem.partition("_")[2] for file in files), key=str.lower))
    publish("adbench-tables", f"The {len(files)} tables: {names}.", PAGE)
    publish("adbench-leads", leads(runs), PAGE)
    for name, table in {
        "clean-tables": false_alarms(),
        "adbench": means(runs, COMPARED, ["AUC", "AP"]),
        "adbench-gaps": means(runs, COMPARED, ["Pearson", "Spearman"], "{:+.2f}"),
        "adbench-planted": tops(planted, list(COMPARED)),
        "adbench-parts": means(runs[runs["rate"] == VARIED_AT], VARIANTS, ["AUC", "AP"]),
    }.items():
        publish(name, table.reset_index(), PAGE)


if __name__ == "__main__":
    main()
