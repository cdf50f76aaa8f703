"""Tests of significance across data sets.

Friedman's and Nemenyi's tests compare all methods at once, as in section 6 of the outlier paper.
Wilcoxon's test compares one method with each other one. A table of `scores` has a row for each
data set and a column for each method. Higher is better, and NaN marks a failed run.
"""

from dataclasses import dataclass
from math import inf, nan, sqrt

import numpy as np
import pandas as pd
import scipy  # loads scipy.stats, which is slow to import, only when it is used

from irvis.study.criteria import interval
from irvis.study.paper_table import PaperTable, format_numbers

PERMUTATIONS = 9999  # SciPy's default; with the observed ranks they make 10,000
SMALLEST_P = 1 / (PERMUTATIONS + 1)

# Equal means that were summed in another order differ in their last bits. So scores tie if they
# agree to SCORE_DECIMALS, and a difference of two is no gain if it vanishes at GAIN_DECIMALS.
SCORE_DECIMALS = 12
GAIN_DECIMALS = 10


@dataclass(frozen=True)
class FriedmanTest:
    """The result of Friedman's and Nemenyi's tests, which a comparison's `friedman()` returns.

    On each data set the methods are ranked, with 1 for the best. Friedman's test asks whether
    their mean ranks differ by more than chance, and Nemenyi's test says which pairs differ.

    Attributes
    ----------
    mean_ranks : Series
        Each method's mean rank over the data sets.
    data_sets : int
        The number of data sets.
    f : float
        Friedman's statistic in its F form, as the outlier paper states it.
    critical_f : float
        The value above which the F distribution calls `f` significant.
    critical_difference : float
        The least difference of two mean ranks that Nemenyi's test calls significant.
    p : float
        The p value of Friedman's test, found by permuting each data set's ranks. It decides the
        test, because the F distribution is a poor approximation on few data sets.
    alpha : float
        The level of significance.
    untested : str
        Empty, or else the reason why there is no test. The four statistics are then NaN.

    Examples
    --------
    >>> import irvis
    >>> sets = ["glass", "bone-marrow"]
    >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
    >>> test = result.friedman()
    >>> test.data_sets, round(float(test.critical_difference), 2)
    (2, 1.16)
    """

    mean_ranks: pd.Series
    data_sets: int
    f: float = nan
    critical_f: float = nan
    critical_difference: float = nan
    p: float = nan
    alpha: float = nan
    untested: str = ""

    @property
    def p_in_words(self) -> str:
        """The p value as text for a caption.

        Returns
        -------
        str
            Such as "p = 0.02". It has "≤" if no permutation was as extreme as the observed ranks,
            since p is then only an upper bound.

        Examples
        --------
        >>> import irvis
        >>> sets = ["glass", "bone-marrow"]
        >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.friedman().p_in_words
        'p = 0.5'
        """
        relation = "≤" if self.p <= SMALLEST_P else "="
        return f"p {relation} {self.p:.2g}"

    def behind(self, method: str) -> list[str]:
        """Return the methods that are significantly behind this one.

        Parameters
        ----------
        method : str
            The name of a method.

        Returns
        -------
        list of str
            The methods whose mean rank is worse by at least the critical difference. There are
            none unless Friedman's test is significant.

        Raises
        ------
        ValueError
            If no method has that name.

        Examples
        --------
        Two data sets are too few to show anything.

        >>> import irvis
        >>> sets = ["glass", "bone-marrow"]
        >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.friedman().behind("KNN")
        []
        """
        methods = list(self.mean_ranks.index)
        if method not in methods:
            raise ValueError(f"There is no method {method!r}; there are {methods}.")
        lag = self.mean_ranks - self.mean_ranks[method]
        if self.untested or self.p > self.alpha:
            return []
        return list(lag.index[lag >= self.critical_difference])

    def to_frame(self) -> pd.DataFrame:
        """Return the tests as numbers.

        Returns
        -------
        DataFrame
            A row for each method, with its `mean_rank` and the number of methods that it is
            significantly `ahead_of`. The other columns repeat the statistics in every row.

        Examples
        --------
        >>> import irvis
        >>> sets = ["glass", "bone-marrow"]
        >>> result = irvis.compare({}, sets, beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.friedman().to_frame()["ahead_of"].to_dict()
        {'DB': 0, 'KNN': 0}
        """
        n_behind = [len(self.behind(method)) for method in self.mean_ranks.index]
        columns = {
            "mean_rank": self.mean_ranks,
            "data_sets": self.data_sets,
            "f": self.f,
            "critical_f": self.critical_f,
            "critical_difference": self.critical_difference,
            "p": self.p,
            "alpha": self.alpha,
            "ahead_of": nan if self.untested else n_behind,
        }
        return pd.DataFrame(columns).rename_axis("method")

    def to_table(self) -> PaperTable:
        """Return the tests as a table to publish.

        Returns
        -------
        PaperTable
            Each method's mean rank and the methods behind it, with the statistics in the caption.

        Examples
        --------
        >>> import irvis
        >>> result = irvis.compare({}, "glass", beside=["DB", "KNN"], repeats=1, progress=False)
        >>> result.friedman().to_table().caption
        'Mean ranks. There is no test, as it takes two sets and two methods'
        """
        cells = format_numbers(self.mean_ranks, "{:.2f}").to_frame("mean rank")
        if self.untested:
            return PaperTable(cells, f"Mean ranks. There is no test, as {self.untested}")
        caption = (
            f"Mean ranks. Friedman's test has {self.p_in_words} by permutation (F = {self.f:.3f}, "
            f"critical value {self.critical_f:.3f}), and Nemenyi's critical difference is "
            f"{self.critical_difference:.3f}, at α = {self.alpha}"
        )
        cells["significantly ahead of"] = [
            ", ".join(self.behind(method)) or "none" for method in cells.index
        ]
        return PaperTable(cells, caption)

    def __repr__(self) -> str:
        """Return `to_table()` as plain text."""
        return repr(self.to_table())


def ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Return each row's ranks: 1 for the highest score, the mean place for ties, and NaN last."""
    return scores.round(SCORE_DECIMALS).rank(axis=1, ascending=False, na_option="bottom")


def friedman(scores: pd.DataFrame, alpha: float = 0.1) -> FriedmanTest:
    """Return Friedman's and Nemenyi's tests of k methods (columns) on N data sets (rows)."""
    N, k = scores.shape
    all_ranks = ranks(scores)
    mean_ranks = all_ranks.mean()
    if N <= 1 or k <= 1:
        return FriedmanTest(
            mean_ranks, N, alpha=alpha, untested="it takes two sets and two methods"
        )
    if scores.isna().any(axis=None):
        return FriedmanTest(mean_ranks, N, alpha=alpha, untested="a run failed")

    # This is the paper's χ². SciPy's corrects for ties, and needs three methods.
    chi2 = 12 * N / (k * (k + 1)) * ((mean_ranks**2).sum() - k * (k + 1) ** 2 / 4)
    max_chi2 = N * (k - 1)  # reached if all data sets rank the methods alike
    q = scipy.stats.studentized_range.ppf(1 - alpha, k, inf) / sqrt(2)
    return FriedmanTest(
        mean_ranks,
        data_sets=N,
        f=(N - 1) * chi2 / (max_chi2 - chi2) if chi2 < max_chi2 else inf,
        critical_f=scipy.stats.f.ppf(1 - alpha, k - 1, (k - 1) * (N - 1)),
        critical_difference=q * sqrt(k * (k + 1) / (6 * N)),
        p=_permutation_p(all_ranks),
        alpha=alpha,
    )


def _permutation_p(all_ranks: pd.DataFrame) -> float:
    """Return how often shuffling the ranks within each data set gives a χ² at least as high."""

    def squared_rank_sums(*ranks_of_each_method: np.ndarray, axis: int) -> np.ndarray:
        # This sum rises with χ², so it puts the permutations in the same order.
        rank_sums = np.sum(ranks_of_each_method, axis=axis)
        return (rank_sums**2).sum(axis=0)

    test = scipy.stats.permutation_test(
        all_ranks.to_numpy().T,
        squared_rank_sums,
        permutation_type="samples",
        n_resamples=PERMUTATIONS,
        alternative="greater",
        rng=0,
    )
    return test.pvalue


def contrasts(gains: pd.DataFrame) -> pd.DataFrame:
    """Return a row that sums up each column of gains, which has a gain for each data set.

    The row holds the `mean gain`, Student's 95% interval `from` and `to`, and the numbers of data
    sets that are `wins` and `losses`.
    """
    least_gain = 10.0**-GAIN_DECIMALS
    rows = []
    for _, gain in gains.items():
        low, high = interval(gain)
        wins = (gain > least_gain).sum()
        losses = (gain < -least_gain).sum()
        rows.append((gain.mean(skipna=False), low, high, wins, losses))
    columns = ["mean gain", "from", "to", "wins", "losses"]
    return pd.DataFrame(rows, index=gains.columns.rename("comparison"), columns=columns)


def p_values(scores: pd.DataFrame, method: str) -> pd.DataFrame:
    """Return the `contrasts` of one method with each other one, and Wilcoxon's p for each.

    The column `p` is that of the two-sided signed-rank test, and `corrected` is Holm's correction.
    """
    others = scores.drop(columns=method)
    gains = others.rsub(scores[method], axis=0).round(GAIN_DECIMALS)  # the method's minus theirs
    p = pd.Series([_wilcoxon_p(gain) for _, gain in gains.items()], gains.columns, dtype=float)
    return contrasts(gains).assign(p=p, corrected=_holm(p)).rename_axis("against")


def _wilcoxon_p(gain: pd.Series) -> float:
    """Return the two-sided p of the signed-rank test. Ties are left out, and all ties give 1."""
    untied = gain[gain != 0]
    return 1.0 if untied.empty else scipy.stats.wilcoxon(untied).pvalue


def _holm(p: pd.Series) -> pd.Series:
    """Return m p values after Holm's correction, smallest first.

    The smallest is multiplied by m, the next by m − 1, and so on. None may fall below an earlier
    one, or exceed 1.

    >>> _holm(pd.Series({"a": 0.25, "b": 0.125, "c": 0.375})).to_dict()
    {'b': 0.375, 'a': 0.5, 'c': 0.5}
    """
    multipliers = np.arange(len(p), 0, -1)
    return (p.sort_values() * multipliers).cummax().clip(upper=1)
