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


def friedman(scores: pd.DataFrame, alpha: float = 0.1) -> Friedman:
    """Compare methods (columns) over data sets (rows). The highest score has rank 1."""
    ranks = scores.dropna().rank(axis=1, ascending=False)
    (N, k), r = ranks.shape, ranks.mean()
    chi2 = 12 * N / (k * (k + 1)) * ((r**2).sum() - k * (k + 1) ** 2 / 4)
    f = (N - 1) * chi2 / (N * (k - 1) - chi2) if chi2 < N * (k - 1) else math.inf
    q = stats.studentized_range.ppf(1 - alpha, k, math.inf) / math.sqrt(2)
    critical_f = stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1))
    return Friedman(r, N, f, critical_f, q * math.sqrt(k * (k + 1) / (6 * N)))
