"""The Friedman and Nemenyi tests, as section 6 of the outlier paper states them."""

import math
from dataclasses import dataclass

import pandas as pd
from scipy import stats


@dataclass(frozen=True)
class Friedman:
    mean_ranks: pd.Series
    data_sets: int
    f: float
    critical_f: float
    critical_difference: float

    def behind(self, method: str) -> list[str]:
        """The methods that the two tests together place significantly behind this one."""
        lead = self.mean_ranks - self.mean_ranks[method]
        return list(lead.index[(lead >= self.critical_difference) & (self.f > self.critical_f)])

    def frame(self) -> pd.DataFrame:
        """A row per method: its mean rank, how many methods are behind it, and the statistics."""
        statistics = {name: value for name, value in vars(self).items() if name != "mean_ranks"}
        ahead = [len(self.behind(method)) for method in self.mean_ranks.index]
        table = self.mean_ranks.rename_axis("method").to_frame("mean_rank")
        return table.assign(ahead_of=ahead, **statistics)


def ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each row's ranks: 1 for the highest score, and the mean of their places for ties."""
    return scores.round(12).rank(axis=1, ascending=False)


def friedman(scores: pd.DataFrame, alpha: float = 0.1) -> Friedman:
    """Compare methods (columns) over data sets (rows). It takes two of each to test anything."""
    (N, k), r = scores.shape, ranks(scores).mean()
    if N < 2 or k < 2:
        return Friedman(r, N, math.nan, math.nan, math.nan)
    chi2 = 12 * N / (k * (k + 1)) * ((r**2).sum() - k * (k + 1) ** 2 / 4)
    f = (N - 1) * chi2 / (N * (k - 1) - chi2) if chi2 < N * (k - 1) else math.inf
    q = stats.studentized_range.ppf(1 - alpha, k, math.inf) / math.sqrt(2)
    critical_f = stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1))
    return Friedman(r, N, f, critical_f, q * math.sqrt(k * (k + 1) / (6 * N)))
