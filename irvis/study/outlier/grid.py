"""The outlier paper's experiments: data sets × repeats × protocols × methods."""

import itertools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from irvis.study.outlier.baselines import BASELINES, Table
from irvis.factor.exact import outlier_factor
from irvis.factor.granules import granulate
from irvis.study import ranking
from irvis.study.runner import cached_map
from irvis.study.datasets import Dataset

METHODS = ["OF", *BASELINES]
AS_PRINTED, LABEL_FREE = PROTOCOLS = ["as printed", "label-free"]
# For titles and prose, where "as printed" could be taken for the paper's own numbers.
OURS = {AS_PRINTED: "ours, decision column in", LABEL_FREE: "ours, label-free"}
# Probes for the audit.
GAP_COUNT = "number of gaps"
NO_APPROXIMATIONS = "OF without approximations"
NEUTRAL_GAPS = "the same, a gap scoring its column's mean"
LEVELS = ["dataset", "protocol", "method", "lam", "missing_rate", "repeat"]


@dataclass(frozen=True)
class Trial:
    """One draw of all that is random, shared by every method and both protocols."""

    table: np.ndarray  # the decision column last
    categorical: np.ndarray
    truth: np.ndarray
    order_seed: int

    def view(self, protocol: str) -> tuple[np.ndarray, np.ndarray]:
        """The table that a method sees, and which of its columns are categorical."""
        columns = {AS_PRINTED: slice(None), LABEL_FREE: slice(-1)}[protocol]
        return self.table[:, columns].copy(), self.categorical[columns].copy()


def trial(data: Dataset, missing_rate: float, seed: int, repeat: int) -> Trial:
    """Draw the rows, code text as integers in alphabetical order, and remove cells.

    A higher rate removes the same cells and more (β of equation 22).
    """
    name = zlib.crc32(data.entry.name.encode())
    rows, cells, order = np.random.default_rng([seed, repeat, name]).spawn(3)
    data = data.draw(rows)
    columns = [*(column for _, column in data.X.items()), data.y]
    categorical = np.array([not pd.api.types.is_numeric_dtype(column) for column in columns])
    table = np.column_stack([_as_numbers(column) for column in columns])
    if data.entry.masked:
        table.flat[cells.permutation(table.size)[: round(missing_rate * table.size)]] = np.nan
    return Trial(table, categorical, data.is_outlier, int(order.integers(2**31)))


def _as_numbers(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float)
    codes = pd.factorize(column, sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def score(method: str, X: np.ndarray, categorical: np.ndarray, lam: float, seed: int) -> np.ndarray:
    if method == "OF":
        return outlier_factor(X, lam)
    if method == GAP_COUNT:
        return np.isnan(X).sum(axis=1).astype(float)
    if method == NO_APPROXIMATIONS:
        return _size_terms(X, lam).mean(axis=1)
    if method == NEUTRAL_GAPS:
        terms = np.ma.masked_array(_size_terms(X, lam), np.isnan(X))
        return np.where(terms.mask, terms.mean(axis=0), terms.data).mean(axis=1)
    return BASELINES[method](Table(X, categorical, seed))


def _size_terms(X: np.ndarray, lam: float) -> np.ndarray:
    """The terms of equation 21 with every accuracy set to 0."""
    (n, m), attributes = X.shape, [granulate(column, lam) for column in X.T]
    share = np.column_stack([a.sizes()[a.rank] / n for a in attributes])
    return (1 - np.cbrt(share)) * (1 - share * (m - 1) / (2 * m))


def run(
    sets: Mapping[str, Dataset | None],
    methods: Sequence[str],
    lams: Sequence[float],
    missing_rates: Sequence[float],
    repeats: int,
    seed: int,
) -> pd.DataFrame:
    """A row per combination and repeat, with its `scores`, the `truth` and the `auc`."""
    rows, jobs = [], []
    for name, data in sets.items():
        if data is None:
            continue
        for rate, repeat in itertools.product(missing_rates, range(repeats)):
            drawn = trial(data, rate, seed, repeat)
            for protocol, method, lam in itertools.product(PROTOCOLS, methods, lams):
                rows.append((name, protocol, method, lam, rate, repeat, drawn.truth))
                # A job holds only what its method uses, so that equal jobs are seen to be equal.
                own_lam = 0.0 if method in BASELINES else float(lam)
                own_seed = drawn.order_seed if method == "CBLOF" else 0
                jobs.append((method, *drawn.view(protocol), own_lam, own_seed))
    runs = pd.DataFrame(rows, columns=[*LEVELS, "truth"])
    # The kernels release the GIL, and threads start at once.
    runs["scores"] = pd.Series(cached_map(score, jobs, prefer="threads"), dtype=object)
    runs["auc"] = list(map(ranking.auc, runs["scores"], runs["truth"]))
    for level, order in (("dataset", sets), ("protocol", PROTOCOLS), ("method", methods)):
        runs[level] = pd.Categorical(runs[level], list(order))
    return runs


def where(runs: pd.DataFrame, **levels: object) -> pd.DataFrame:
    """The runs at the given levels, such as `where(runs, method="OF", repeat=0)`."""
    return runs[np.logical_and.reduce([runs[name] == value for name, value in levels.items()])]


def by_dataset(
    runs: pd.DataFrame, columns: str, value: str = "auc", statistic: str = "mean"
) -> pd.DataFrame:
    """A statistic over repeats, with a row per data set and NaN where one was not run."""
    table = runs.groupby(["dataset", columns], observed=True)[value].agg(statistic).unstack()
    table = table.reindex(pd.Index(list(runs["dataset"].cat.categories), name="dataset"))
    return table.set_axis(list(table.columns), axis=1)


def with_spread(
    runs: pd.DataFrame, columns: str, value: str = "auc", digits: int = 3
) -> pd.DataFrame:
    """`by_dataset` as text: mean ± standard deviation."""
    mean, sd = (by_dataset(runs, columns, value, statistic) for statistic in ("mean", "std"))
    text = mean.map(lambda x: f"{x:.{digits}f}")
    text += sd.map(lambda x: f" ± {x:.{digits}f}" if round(x, digits) > 0 else "")
    return text.where(mean.notna())
