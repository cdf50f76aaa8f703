"""Which reading made a paper? The numbers that a paper prints, and a procedure that reads them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from irvis.study import published
from irvis.study.outlier import ranking
from irvis.study.outlier.methods import BASELINES, Builtin
from irvis.study.outlier.results import Comparison

# Each baseline's main setting and five values of it, the default in the middle.
SETTINGS: dict[str, tuple[str, list]] = {
    "CBLOF": ("bins", [2, 6, 3, 4, 5]),
    "DB": ("reach", [0.25, 0.5, None, 0.75, 0.9]),
    "KNN": ("k", [1, 2, 5, 10, 20]),
    "SEQ": ("bins", [2, 6, 3, 4, 5]),
    "NOOF": ("radius", [0.02, 0.05, 0.1, 0.2, 0.3]),
    "IE": ("bins", [2, 6, 3, 4, 5]),
    "FRGOD": ("narrowness", [4, 2, 1, 0.75, 0.5]),
}


def baselines_at(choice: Mapping[str, int] | int) -> dict[str, Builtin]:
    """The seven baselines, each with the value at a place from 0 to 4 in `SETTINGS`."""
    places = dict.fromkeys(SETTINGS, choice) if isinstance(choice, int) else choice
    return {
        name: BASELINES[name]
        if places[name] == 2
        else Builtin(BASELINES[name].function, **{setting: values[places[name]]})
        for name, (setting, values) in SETTINGS.items()
    }


class Prints(NamedTuple):
    """What papers print of OF: arrays of papers × sets, the coverage with a last axis of depths."""

    mu: np.ndarray
    auc: np.ndarray
    coverage: np.ndarray  # NaN beyond a set's last depth

    def pick(self, papers: np.ndarray) -> "Prints":
        """One paper, whose results on set j are those of papers[j]."""
        return Prints(*(each[papers, np.arange(len(papers))][None] for each in self))


def printed(sets: Sequence[str]) -> Prints:
    table_3 = published.numbers("datasets").set_index("dataset").loc[list(sets)]
    outliers = (table_3["objects"] * table_3["outlier_pct"] / 100).round()
    coverage = [_padded(published.found()[name]["OF"] / outliers[name]) for name in sets]
    auc = published.auc().loc[list(sets), "OF"]
    return Prints(*(np.array([each], float) for each in (table_3["mu"], auc, coverage)))


def prints(results: Sequence[Comparison], method: str = "OF") -> tuple[pd.DataFrame, Prints]:
    """Each λ, β and repeat of some results as a paper: their levels, and what each would print."""
    levels, papers = [], []
    for result in results:
        own = result.at(method=method).rankings
        for key, runs in own.groupby(["lam", "missing_rate", "repeat"]):
            levels.append(key)
            papers.append(list(map(_print, runs["dataset"], runs["scores"], runs["truth"])))
    columns = (np.array([[each[i] for each in paper] for paper in papers]) for i in range(3))
    return pd.DataFrame(levels, columns=["lam", "missing_rate", "repeat"]), Prints(*columns)


def misses(paper: Prints, candidates: Prints) -> pd.DataFrame:
    """Each candidate's rms distance from one paper, over all sets: in μ, AUC and coverage."""
    squares = (((a - b) ** 2).reshape(len(b), -1) for a, b in zip(paper, candidates, strict=True))
    distances = [np.sqrt(np.nanmean(each, axis=1)) for each in squares]
    return pd.DataFrame(np.transpose(distances), columns=Prints._fields)


def _print(name: str, scores: np.ndarray, truth: np.ndarray) -> tuple[float, float, np.ndarray]:
    coverage = ranking.found(scores, truth, published.found()[name].index) / truth.sum()
    return ranking.threshold(scores, truth), ranking.auc(scores, truth), _padded(coverage)


def _padded(coverage: np.ndarray) -> np.ndarray:
    return np.append(coverage, np.full(10 - len(coverage), np.nan))
