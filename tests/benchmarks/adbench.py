"""The detectors of strange rows and their peers on ADBench files (.npz, holding X and y).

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
from irvis.beyond.detectors import joint, robust_units

RATES, MASKS = [0, 0.1, 0.3], 3
VARIED_AT = 0.1  # the one rate at which the variants run
PAGE = "detectors.md"
JOINT = "JointOutlierFactor"


def ours(detector, X):
    return clone(detector).fit(X).outlier_factor_


OURS = {
    JOINT: partial(ours, JointOutlierFactor()),
    "OutlierFactor": partial(ours, OutlierFactor()),
    "the factor as published": partial(ours, OutlierFactor(published=True)),
}


warnings.filterwarnings("ignore", peers.HARMLESS_WARNINGS)
USUAL = list(peers.PEERS.items())
PEERS = dict(
    [*USUAL[:2], ("IsolationForest", partial(peers.usual, np.asarray, forest)), *USUAL[2:]]
)


def joint_with(module, constant, value, X):
    with mock.patch.object(module, constant, value):
        return OURS[JOINT](X)


def pyod_ecod(X):
    scores = ECOD().fit(peers.medians(X)).decision_scores_
    np.testing.assert_allclose(peers.ecod(peers.medians(X)), scores)  # the notebook's is the same
    return scores


COMPARED = OURS | PEERS | {"medians + ECOD": pyod_ecod}
VARIANTS = {
    JOINT: OURS[JOINT],
    "… with every row in the core": partial(joint_with, joint, "CORE", 1),
    "… without surprise": partial(joint_with, robust_units, "WEIGHT", 0),
    "OutlierFactor": OURS["OutlierFactor"],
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
            X = gaps_at_random(complete, rate, np.random.default_rng([mask, seed]))
            gaps = np.isnan(X).sum(axis=1)[~truth]
            for name, method in (COMPARED | (VARIANTS if rate == VARIED_AT else {})).items():
                scores = method(pd.DataFrame(X))
                row = {"table": file.stem, "rate": rate, "method": name}
                row["AUC"] = roc_auc_score(truth, scores)
                row["AP"] = average_precision_score(truth, scores)
                if rate:
                    row["Spearman"] = spearmanr(gaps, scores[~truth]).statistic
                rows.append(row)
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
            X = pd.DataFrame(gaps_at_random(complete, 0.1, rng))
            X = X.astype("category") if shape == "categories" else X
            for kind in (JointOutlierFactor, OutlierFactor):
                flagged = kind().fit_predict(X) == -1
                cells.append((f"{kind.__name__}, {n:,} rows", shape, flagged.mean()))
    table = pd.DataFrame(cells, columns=["method", "shape", "share"])
    return table.pivot_table("share", "method", "shape", sort=False).map("{:.2%}".format)


def means(runs, methods, values, form="{:.3f}"):
    table = runs.pivot_table(values, "method", "rate").loc[list(methods), values]
    table.columns = [f"{value} {rate:.0%}" for value, rate in table.columns]
    return table.map(form.format)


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
    names = ", ".join(sorted((file.stem.partition("_")[2] for file in files), key=str.lower))
    publish("adbench-tables", f"The {len(files)} tables: {names}.", PAGE)
    publish("adbench-leads", leads(runs), PAGE)
    for name, table in {
        "clean-tables": false_alarms(),
        "adbench": means(runs, COMPARED, ["AUC", "AP"]),
        "adbench-gaps": means(runs, COMPARED, ["Spearman"], "{:+.2f}"),
        "adbench-parts": means(runs[runs["rate"] == VARIED_AT], VARIANTS, ["AUC", "AP"]),
    }.items():
        publish(name, table.reset_index(), PAGE)


if __name__ == "__main__":
    main()
