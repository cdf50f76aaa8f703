"""Tests across data sets: Friedman's and Nemenyi's as in section 6 of the outlier paper, and pairs.

A table of scores has a row per data set and a column per method.
"""

from dataclasses import dataclass
from math import inf, nan, sqrt

import numpy as np
import pandas as pd
import scipy

from irvis.study.criteria import interval
from irvis.study.paper_table import PaperTable, text

PERMUTATIONS = 9999


@dataclass(frozen=True)
class Friedman:
    mean_ranks: pd.Series
    data_sets: int
    f: float
    critical_f: float
    critical_difference: float
    p: float  # Friedman's, by permuting each set's ranks: the paper's F is unsound on few sets
    alpha: float
    untested: str = ""  # why there is no test, if there is none

    @property
    def p_in_words(self) -> str:
        """Such as "p = 0.02". If no permutation was as extreme, p is only an upper bound."""
        relation = "≤" if self.p <= 1 / (PERMUTATIONS + 1) else "="
        return f"p {relation} {self.p:.2g}"

    def behind(self, method: str) -> list[str]:
        """The methods that the two tests together place significantly behind this one."""
        lead = self.mean_ranks - self.mean_ranks[method]
        return list(lead.index[(lead >= self.critical_difference) & (self.p <= self.alpha)])

    def frame(self) -> pd.DataFrame:
        """A row per method: its mean rank, how many methods are behind it, and the statistics."""
        table = pd.DataFrame(vars(self)).drop(columns="untested")
        table["ahead_of"] = nan if self.untested else table.index.map(self.behind).map(len)
        return table.rename(columns={"mean_ranks": "mean_rank"}).rename_axis("method")

    def form(self) -> PaperTable:
        """The same as a table to read."""
        cells = text(self.mean_ranks, "{:.2f}").to_frame("mean rank")
        if self.untested:
            return PaperTable(cells, f"Mean ranks. There is no test, as {self.untested}")
        caption = (
            f"Mean ranks. Friedman's test has {self.p_in_words} by permutation (F = {self.f:.3f}, "
            f"critical value {self.critical_f:.3f}), and Nemenyi's critical difference is "
            f"{self.critical_difference:.3f}, at α = {self.alpha}"
        )
        cells["significantly ahead of"] = [", ".join(self.behind(m)) or "none" for m in cells.index]
        return PaperTable(cells, caption)

    def __repr__(self) -> str:
        return repr(self.form())


def ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each row's ranks: 1 for the highest score, the mean of their places for ties, NaN last."""
    return scores.round(12).rank(axis=1, ascending=False, na_option="bottom")


def friedman(scores: pd.DataFrame, alpha: float = 0.1) -> Friedman:
    """Compare methods (columns) over data sets (rows). It takes two of each, and no NaN."""
    (N, k), r = scores.shape, ranks(scores).mean()
    if N < 2 or k < 2:
        return Friedman(r, N, nan, nan, nan, nan, alpha, "it takes two sets and two methods")
    if scores.isna().any(axis=None):
        return Friedman(r, N, nan, nan, nan, nan, alpha, "a run failed")
    chi2 = 12 * N / (k * (k + 1)) * ((r**2).sum() - k * (k + 1) ** 2 / 4)
    f = (N - 1) * chi2 / (N * (k - 1) - chi2) if chi2 < N * (k - 1) else inf
    q = scipy.stats.studentized_range.ppf(1 - alpha, k, inf) / sqrt(2)
    critical_f = scipy.stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1))
    p = scipy.stats.permutation_test(
        ranks(scores).values.T,
        lambda *each, axis: (np.sum(each, axis) ** 2).sum(0),  # rises with χ²
        permutation_type="samples",
        n_resamples=PERMUTATIONS,
        alternative="greater",
        rng=0,
    ).pvalue
    return Friedman(r, N, f, critical_f, q * sqrt(k * (k + 1) / (6 * N)), p, alpha)


def contrasts(gains: pd.DataFrame) -> pd.DataFrame:
    """For each column of gains, with a row per data set: the mean, its interval, and the tally."""
    rows = [
        (gain.mean(skipna=False), *interval(gain), sum(gain > 1e-10), sum(gain < -1e-10))
        for _, gain in gains.items()
    ]
    columns = ["mean gain", "from", "to", "wins", "losses"]
    return pd.DataFrame(rows, gains.columns.rename("comparison"), columns)


def p_values(scores: pd.DataFrame, method: str) -> pd.DataFrame:
    """The `contrasts` of one method with each of the m others, and Wilcoxon's signed-rank test.

    Holm's correction multiplies the i-th smallest p by m + 1 − i, and keeps their order.
    """
    gains = scores.drop(columns=method).rsub(scores[method], axis=0).round(10)
    p = gains.apply(
        lambda gain: scipy.stats.wilcoxon(gain[gain != 0])[1] if any(gain) else 1.0,
        result_type="reduce",
    )
    holm = (p.sort_values() * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    return contrasts(gains).assign(p=p, corrected=holm).rename_axis("against")
