"""The Friedman and Nemenyi tests, as section 6 of the outlier paper states them."""

import math
from dataclasses import dataclass

import pandas as pd
import scipy

from irvis.study.forms import Form


@dataclass(frozen=True)
class Friedman:
    mean_ranks: pd.Series
    data_sets: int
    f: float
    critical_f: float
    critical_difference: float
    alpha: float

    def behind(self, method: str) -> list[str]:
        """The methods that the two tests together place significantly behind this one."""
        lead = self.mean_ranks - self.mean_ranks[method]
        return list(lead.index[(lead >= self.critical_difference) & (self.f > self.critical_f)])

    def frame(self) -> pd.DataFrame:
        """A row per method: its mean rank, how many methods are behind it, and the statistics."""
        statistics = {k: v for k, v in vars(self).items() if k not in ("mean_ranks", "alpha")}
        ahead = [len(self.behind(method)) for method in self.mean_ranks.index]
        table = self.mean_ranks.rename_axis("method").to_frame("mean_rank")
        return table.assign(ahead_of=ahead, **statistics)

    def form(self) -> Form:
        """The same as a table to read."""
        caption = (
            f"Mean ranks. Friedman's F is {self.f:.3f} (critical value {self.critical_f:.3f}), and "
            f"Nemenyi's critical difference {self.critical_difference:.3f}, at α = {self.alpha}."
            if self.critical_f > 0
            else "Mean ranks. The tests need two methods and two data sets."
        )
        cells = self.mean_ranks.map("{:.2f}".format).to_frame("mean rank")
        cells["significantly ahead of"] = [", ".join(self.behind(m)) or "none" for m in cells.index]
        return Form(cells, caption)

    def __repr__(self) -> str:
        return repr(self.form())


def ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each row's ranks: 1 for the highest score, and the mean of their places for ties."""
    return scores.round(12).rank(axis=1, ascending=False)


def friedman(scores: pd.DataFrame, alpha: float = 0.1) -> Friedman:
    """Compare methods (columns) over data sets (rows). It takes two of each to test anything."""
    (N, k), r = scores.shape, ranks(scores).mean()
    if N < 2 or k < 2:
        return Friedman(r, N, math.nan, math.nan, math.nan, alpha)
    chi2 = 12 * N / (k * (k + 1)) * ((r**2).sum() - k * (k + 1) ** 2 / 4)
    f = (N - 1) * chi2 / (N * (k - 1) - chi2) if chi2 < N * (k - 1) else math.inf
    q = scipy.stats.studentized_range.ppf(1 - alpha, k, math.inf) / math.sqrt(2)
    critical_f = scipy.stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1))
    return Friedman(r, N, f, critical_f, q * math.sqrt(k * (k + 1) / (6 * N)), alpha)
