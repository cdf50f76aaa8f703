"""Judge a column of levels by the rest of each row.

Three kinds of evidence make up a cell's score.

1. Its row makes its level less likely than the level is overall, according to a forest.
2. Its level is new, or occurs once, in a column that otherwise has no rare levels.
3. It has a correction: another level was evidently meant. Either it misspells that level, or
   another column all but fixes this one, as a postcode fixes the town, and calls for that level.

The score is the larger of the first two, plus a fixed amount for the third.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from irvis.beyond.detectors.cells.column_model import (
    LEAF_SIZE,
    N_PAIRS,
    ColumnModel,
    UsualValues,
    forest_columns,
)
from irvis.beyond.detectors.cells.forest import Forest
from irvis.beyond.detectors.cells.level_profile import MAX_RANKED_LEVELS, LevelProfile
from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.related_columns import MAX_CLASSES
from irvis.beyond.detectors.cells.rows import Rows
from irvis.beyond.detectors.cells.tails import Tail, TailSettings
from irvis.beyond.detectors.robust_units import look_up

# In any row, a level is allowed this share of its overall frequency, so that none is impossible.
BASE_SHARE = 0.1
LEVEL_TAIL = TailSettings(min_width=0.3, min_scale=0.3, stretch=1)
# Added to the number of rows with rare levels, so that a new level's score is finite without any.
RARE_PSEUDOCOUNT = 0.01

# What a correction adds to a score. It exceeds the automatic threshold even for 1,000 columns.
CORRECTION_SCORE = 16
# A spelling correction stands only if the row makes it this many times as likely as the cell's own
# level. Otherwise the cell is a valid name that happens to resemble another.
MIN_CORRECTION_ODDS = 2

MAX_LOOKUP_COLUMNS = 2  # the most strongly related columns of levels are tried as a look-up's key
# A column serves as a key if two rows that agree on it disagree on this column less than this many
# times as often as any two rows do.
MAX_LOOKUP_DISAGREEMENT = 0.06
# A key calls for a level if the key's rows with that level outnumber its others by this factor.
# A key without such others needs this many rows.
MIN_LOOKUP_MAJORITY = 5


class LevelModel(ColumnModel):
    """The model of a column of levels.

    Parameters
    ----------
    column : int
        The position of the column.
    profile : LevelProfile
        Its profile.
    profiles : sequence of Profile
        The profiles of all columns.
    rows : Rows
        The training rows, in none of which the column is missing. There may be no rows at all.
    """

    def __init__(
        self, column: int, profile: LevelProfile, profiles: Sequence[Profile], rows: Rows
    ) -> None:
        super().__init__(column, profiles)
        self._profile = profile
        # The forest's classes are the levels' ranks, and arrays of shares are indexed by rank.
        ranks = profile.ranks(rows.values[:, column])
        n_ranks = profile.last_rank + 1
        self._overall_shares = np.bincount(ranks, minlength=n_ranks) / max(len(rows), 1)

        strengths = self._association_strengths(np.minimum(ranks, MAX_CLASSES - 1), rows)
        self.input_columns = forest_columns(strengths)
        self._forest = Forest(
            rows, self.input_columns, ranks, n_pairs=N_PAIRS, leaf_size=LEAF_SIZE, n_classes=n_ranks
        )
        self._smoothing = BASE_SHARE * self._overall_shares + 1 / (len(rows) + 1)
        shares = self._forest.predict_shares(rows)
        oddness = self._forest_oddness(rows, shares)
        self._tail = Tail(np.append(oddness, 0), LEVEL_TAIL)  # the 0 keeps it from being empty

        self._novelty_of_code = _novelty_scores(profile.counts)
        self._lookups = self._fit_lookups(rows, shares)

    def oddness(self, rows: Rows) -> np.ndarray:
        """Return each cell's oddness by the forest, plus CORRECTION_SCORE for a correction."""
        shares = self._forest.predict_shares(rows)
        return self._forest_oddness(rows, shares) + self._correction_scores(rows, shares)

    def score(self, rows: Rows) -> np.ndarray:
        """Return each cell's score, from the three kinds of evidence."""
        shares = self._forest.predict_shares(rows)
        forest_scores = self._tail.score(self._forest_oddness(rows, shares))
        novelty_scores = look_up(self._novelty_of_code, rows.values[:, self.column])
        return np.maximum(forest_scores, novelty_scores) + self._correction_scores(rows, shares)

    def usual_values(self, rows: Rows, max_score: float) -> UsualValues:
        """Return each cell's correction or else its row's likeliest level. Levels have no range."""
        shares = self._forest.predict_shares(rows)
        likeliest_ranks = shares[:, :MAX_RANKED_LEVELS].argmax(axis=1)  # never the pooled levels
        likeliest_codes = self._profile.codes_by_rank[likeliest_ranks]
        corrections = self._corrections(rows, shares)
        expected = np.where(np.isnan(corrections), likeliest_codes, corrections)
        no_range = np.full(len(rows), np.nan)
        return UsualValues(expected, low=no_range, high=no_range)

    # Below, `shares` is the forest's prediction for the rows, with shape (n_rows, n_ranks).

    def _forest_oddness(self, rows: Rows, shares: np.ndarray) -> np.ndarray:
        """Return log(overall share / share in such rows) for each cell's level, but at least 0."""
        ranks = self._profile.ranks(rows.values[:, self.column])
        overall = self._overall_shares[ranks] + self._smoothing[ranks]
        in_such_rows = shares[np.arange(len(rows)), ranks] + self._smoothing[ranks]
        return np.log(overall / in_such_rows).clip(min=0)

    def _correction_scores(self, rows: Rows, shares: np.ndarray) -> np.ndarray:
        """Return CORRECTION_SCORE for each cell that has a correction, and 0 for the others."""
        return np.where(np.isnan(self._corrections(rows, shares)), 0, CORRECTION_SCORE)

    def _corrections(self, rows: Rows, shares: np.ndarray) -> np.ndarray:
        """Return the code of the level that was evidently meant in each cell, or NaN if none was.

        A look-up overrules the spelling, and a later look-up overrules an earlier one.
        """
        codes = rows.values[:, self.column]
        corrections = self._spelling_corrections(codes, shares)
        for key_column, code_of_key in self._lookups.items():
            called_for = code_of_key.reindex(rows.values[:, key_column]).to_numpy()
            is_contradicted = ~np.isnan(called_for) & (called_for != codes)
            corrections = np.where(is_contradicted, called_for, corrections)
        return corrections

    def _spelling_corrections(self, codes: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return the code of the level that each cell misspells, if its row agrees, or else NaN.

        A cell that resembles no level stays NaN, whatever shares are looked up for it. Levels that
        are pooled in the last rank count with the share of that whole pool.
        """
        corrections = self._profile.corrections(codes)
        corrected_ranks = self._profile.ranks(corrections)
        each_row = np.arange(len(codes))
        corrected_share = shares[each_row, corrected_ranks]
        written_share = shares[each_row, self._profile.ranks(codes)]
        # The margin keeps a correction from standing where the row supports neither level.
        margin = BASE_SHARE * self._overall_shares[corrected_ranks]
        row_agrees = corrected_share >= MIN_CORRECTION_ODDS * (written_share + margin)
        return np.where(row_agrees, corrections, np.nan)

    def _fit_lookups(self, rows: Rows, shares: np.ndarray) -> dict[int, pd.Series]:
        """Return, for each column that all but fixes this one, a Series from its codes to ours."""
        # A valid name that only resembles a commoner one stays in, or its key would call for that.
        is_well_spelt = np.isnan(self._spelling_corrections(rows.values[:, self.column], shares))
        values = rows.values[is_well_spelt]
        chance_disagreement = 1 - self._overall_shares @ self._overall_shares
        categorical_inputs = self.input_columns[rows.is_categorical[self.input_columns]]

        lookups = {}
        for key_column in categorical_inputs[:MAX_LOOKUP_COLUMNS]:
            pairs = pd.DataFrame({"key": values[:, key_column], "code": values[:, self.column]})
            # These have an entry for each row, and count that row too.
            n_with_key = pairs.groupby("key")["code"].transform("size")
            n_agreeing = pairs.groupby(["key", "code"])["code"].transform("size")
            n_disagreeing = n_with_key - n_agreeing
            # A row that is alone with its key gives 0 / 0, which the mean skips.
            disagreement = (n_disagreeing / (n_with_key - 1)).mean()
            if disagreement < MAX_LOOKUP_DISAGREEMENT * chance_disagreement:
                is_in_majority = n_agreeing >= MIN_LOOKUP_MAJORITY * n_disagreeing.clip(lower=1)
                lookups[key_column] = pairs[is_in_majority].groupby("key")["code"].first()
        return lookups


def _novelty_scores(counts: np.ndarray) -> np.ndarray:
    """Return a score for each code, given its number of training rows.

    As in the Good–Turing estimate, the share of rows with rare levels stands for the probability
    of a new level. A new level scores −log of it, a level seen once half as much, and any other 0.

    >>> _novelty_scores(np.array([600, 399, 1, 0])).round(1).tolist()
    [0.0, 0.0, 3.4, 6.9]
    """
    n_rows = counts.sum()
    max_rare_count = np.sqrt(n_rows) / 2 + 1  # what is rare grows slowly with the table
    n_rare_rows = counts[counts <= max_rare_count].sum()
    new_level_score = np.log(max(n_rows / (n_rare_rows + RARE_PSEUDOCOUNT), 1))
    return np.select([counts == 0, counts == 1], [new_level_score, new_level_score / 2], default=0)
