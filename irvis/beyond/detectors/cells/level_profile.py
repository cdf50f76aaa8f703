"""A column of levels by itself: how common each level is, and which ones look misspelt."""

from collections.abc import Collection

import numpy as np

from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.spelling import Speller
from irvis.beyond.detectors.robust_units import look_up, observed

# So many of the commonest levels are told apart when the column is predicted, and the others are
# pooled. A forest's prediction holds one share for each, so this bounds its memory.
MAX_RANKED_LEVELS = 255
# The commonest levels each give the regression a 0/1 indicator as a term. These two limits keep
# the regression small, and keep it from fitting single rows.
MAX_INDICATORS = 12
MIN_INDICATOR_COUNT = 4


class LevelProfile(Profile):
    """A column of levels by itself.

    The encoding gives the n training levels the codes 0 to n − 1. New rows may hold other levels,
    and all that matters about such a level is which training level it resembles. So
    `code_of_new_level` gives it one of these further codes:

    - n + c, if it looks like a misspelling of the training level with code c;
    - 2n, if it looks like none.

    A level's rank is 0 for the commonest, 1 for the next, and so on. Equally common levels are
    ranked by name. The last rank is shared by new levels and by all but the MAX_RANKED_LEVELS
    commonest.

    Parameters
    ----------
    values : ndarray of shape (n_rows,)
        The codes in the training column, with NaN for a missing value.
    levels : collection
        The training levels, in the order of their codes.

    Attributes
    ----------
    counts : ndarray of int, shape (2n + 1,)
        The number of training rows with each code.
    codes_by_rank : ndarray of int, shape (2n + 1,)
        The codes, from the commonest to the rarest.
    last_rank : int
        The rank that the rarest and the new levels share.

    Examples
    --------
    >>> profile = LevelProfile(np.repeat([0.0, 1.0], [10, 30]), ["Bergen", "Oslo"])
    >>> [profile.code_of_new_level(name) for name in ["Bergne", "OSLO", "Paris"]]
    [2, 3, 4]
    >>> profile.corrections(np.array([0.0, 2.0, 3.0, 4.0])).tolist()
    [nan, 0.0, 1.0, nan]
    >>> profile.ranks(np.array([0.0, 1.0, 4.0])).tolist()
    [1, 0, 2]
    """

    def __init__(self, values: np.ndarray, levels: Collection[object]) -> None:
        self._n_levels = len(levels)
        n_codes = 2 * self._n_levels + 1
        self.counts = np.bincount(observed(values).astype(int), minlength=n_codes)
        super().__init__(self.counts[self.counts > 0])
        self.n_terms = min(int(np.sum(self.counts >= MIN_INDICATOR_COUNT)), MAX_INDICATORS)
        self.groups_per_bin = 1.0  # levels have no order, so neighbouring bins cannot be merged

        self.codes_by_rank = np.argsort(-self.counts, kind="stable")
        self.last_rank = min(int(np.count_nonzero(self.counts)), MAX_RANKED_LEVELS)
        self._rank_of_code = np.minimum(np.argsort(self.codes_by_rank), self.last_rank)

        names = [str(level) for level in levels]
        self._speller = Speller(names, self.counts, self.codes_by_rank[:MAX_RANKED_LEVELS])
        self._correction_of_code = np.full(n_codes, np.nan)
        for code, name in enumerate(names):
            correction = self._speller.correct(name, self.counts[code])
            if correction is not None:
                self._correction_of_code[code] = correction
            self._correction_of_code[self._n_levels + code] = code  # for its new misspellings

    def code_of_new_level(self, level: object) -> int:
        """Return the code for a level that the training table did not hold."""
        correction = self._speller.correct(str(level), count=0)
        if correction is None:
            return 2 * self._n_levels
        return self._n_levels + correction

    def corrections(self, values: np.ndarray) -> np.ndarray:
        """Return the code of the level that each value seems to misspell, or NaN if none."""
        return look_up(self._correction_of_code, values)

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """Return the rank of each value's level. A missing value gets the last rank."""
        ranks = look_up(self._rank_of_code, values)
        return np.where(np.isnan(ranks), self.last_rank, ranks).astype(int)

    def is_uninformative(self, values: np.ndarray) -> np.ndarray:
        """Return which values are missing, look misspelt, or occur in at most one training row."""
        usable_counts = np.where(np.isnan(self._correction_of_code), self.counts, 0)
        return np.isnan(values) | (look_up(usable_counts, values) <= 1)

    def _positions(self, values: np.ndarray) -> np.ndarray:
        return self.ranks(values)

    def _term(self, values: np.ndarray, index: int) -> np.ndarray:
        return self.ranks(values) == index

    def _unit_free(self, values: np.ndarray) -> np.ndarray:
        return self.ranks(values)
