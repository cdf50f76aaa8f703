"""Decide which cell of a doubtful row is the wrong one.

A wrong cell spoils the predictions of its row's other cells, so they look wrong too. Therefore:

1. Hide each of the row's highest-scoring cells in turn, and score the row again. The total by
   which the other cells' scores fall is the hidden cell's relief. Scores that rise are ignored.
2. Of those cells that score above UNUSUAL_SCORE, blame the one with the largest weighted sum of its
   relief and its own score.
3. Give that cell, the culprit, the row's highest score and a bonus for the relief.
4. Give the other cells the scores that they have without the culprit, but keep them below it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from irvis.beyond.detectors.cells.column_model import UNUSUAL_SCORE
from irvis.beyond.detectors.cells.rows import Rows

MAX_CANDIDATES = 3  # the cells of a row that are tried; each costs one more scoring of the row
OWN_SCORE_WEIGHT = 2  # in the choice of the culprit, a cell's own score against the relief
# The bonus is this times log(1 + relief). It is small because the other cells' scores mostly
# repeat the evidence that the culprit's own score already holds.
RELIEF_BONUS = 0.7
TIE_BREAK = 1e-9  # keeps the other cells of a row strictly below the culprit


class Verdict(NamedTuple):
    """The outcome for some rows. Both arrays have shape (n_rows, n_columns)."""

    scores: np.ndarray  # each cell's final score, with NaN for a missing value
    is_culprit: np.ndarray  # True for one cell of each doubtful row


def settle_blame(
    rows: Rows, score_cells: Callable[[Rows], np.ndarray], doubtful_score: float
) -> Verdict:
    """Score the cells of some rows, and settle the blame in those that are doubtful.

    Parameters
    ----------
    rows : Rows
        The rows to judge.
    score_cells : callable
        It takes rows, and returns a score for each cell, with NaN for a missing value.
    doubtful_score : float
        A row is doubtful if one of its cells scores more than this. The other rows keep the scores
        of `score_cells`. It must be at least UNUSUAL_SCORE, so that some cell can be blamed.
    """
    scores = score_cells(rows)
    is_culprit = np.zeros(scores.shape, bool)
    doubtful = np.flatnonzero((scores > doubtful_score).any(axis=1))
    if len(doubtful) > 0:
        verdict = _blame_one_cell_per_row(rows[doubtful], scores[doubtful], score_cells)
        scores[doubtful] = verdict.scores
        is_culprit[doubtful] = verdict.is_culprit
    return Verdict(scores, is_culprit)


def _blame_one_cell_per_row(
    rows: Rows, first_scores: np.ndarray, score_cells: Callable[[Rows], np.ndarray]
) -> Verdict:
    """Return the verdict on doubtful rows, given their cells' scores with nothing hidden."""
    first_scores = np.nan_to_num(first_scores)
    n_rows, n_columns = first_scores.shape
    each_row = np.arange(n_rows)

    # These two have shape (row, candidate). A candidate is the position of a column.
    candidates = np.argsort(-first_scores, axis=1, kind="stable")[:, :MAX_CANDIDATES]
    own_scores = np.take_along_axis(first_scores, candidates, axis=1)

    # These three have shape (row, candidate, column). All trials are scored in one batch.
    is_hidden = candidates[:, :, None] == np.arange(n_columns)
    trials = rows[each_row.repeat(candidates.shape[1])].hide(is_hidden.reshape(-1, n_columns))
    trial_scores = score_cells(trials).reshape(is_hidden.shape)
    score_drops = (first_scores[:, None, :] - trial_scores).clip(min=0)

    # The hidden cell's own drop is NaN, so the relief is that of the other cells.
    relief = np.nansum(score_drops, axis=2)
    # A cell that is not unusual itself is never blamed.
    blame = np.where(own_scores > UNUSUAL_SCORE, relief + OWN_SCORE_WEIGHT * own_scores, 0)
    chosen = blame.argmax(axis=1)

    is_culprit = is_hidden[each_row, chosen]
    highest_score = first_scores.max(axis=1)
    culprit_score = highest_score + RELIEF_BONUS * np.log1p(relief[each_row, chosen])
    other_scores = np.minimum(trial_scores[each_row, chosen], highest_score[:, None] - TIE_BREAK)
    return Verdict(np.where(is_culprit, culprit_score[:, None], other_scores), is_culprit)
