"""The exercises of lesson 3, on the made-up study of audit.py. Reading on gives it away."""

from functools import partial

import numpy as np
import pandas as pd

from irvis.classroom import audit
from irvis.classroom.feedback import Exercise, Exercises

COLUMNS = [f"c{j}" for j in range(1, 11)]  # the columns that all three archived tables have
LEAK = COLUMNS[audit.LABEL_POSITION]


def _lead(aucs: pd.DataFrame, over: str = "max") -> float:
    """Return the favoured method's mean AUC, less the "max" or "mean" of the other methods'."""
    means = aucs.mean()
    return means[audit.FAVOURED] - means.drop(audit.FAVOURED).agg(over)


def _auc(scores: np.ndarray, is_outlier: np.ndarray, tie: float) -> float:
    """Return the share of pairs in which the outlier scores higher. A tie counts as `tie`."""
    margins = np.subtract.outer(scores[is_outlier], scores[~is_outlier])
    return np.heaviside(margins, tie).mean()


def _unreproduced_methods() -> set[str]:
    """Return the methods whose reported AUCs differ from those on the public tables."""
    differs = (audit.reported() != audit.run(audit.public())).any()
    return set(differs.index[differs])


def _reported_mean_auc() -> float:
    return audit.reported()[audit.FAVOURED].mean()


def _mean_auc_without(column: str) -> float:
    """Return the favoured method's mean AUC on its archived tables, with one column dropped."""
    archived = audit.archived(audit.FAVOURED)
    reduced = {name: (X.drop(columns=column), labels) for name, (X, labels) in archived.items()}
    return audit.run(reduced, audit.FAVOURED).mean().item()


def _control_aucs() -> list[float]:
    """Return that mean AUC with each innocent column dropped in turn: the negative control."""
    return [_mean_auc_without(column) for column in COLUMNS if column != LEAK]


EXERCISES: Exercises = {
    12: Exercise(
        solution=lambda: _lead(audit.reported()),
        hint=(
            "Take each method's mean over the data sets, and subtract the second best from the "
            "best."
        ),
        mistakes={
            "That is the lead over the mean of the other methods. Take the best of them.": (
                lambda: _lead(audit.reported(), over="mean")
            ),
            "That is the winner's mean. Subtract that of the second best.": _reported_mean_auc,
        },
    ),
    13: Exercise(
        solution=lambda scores, is_outlier: _auc(scores, is_outlier, tie=0.5),
        hint=(
            "Set each outlier's score against each other row's: a win counts 1, and a tie one half."
        ),
        mistakes={
            "A tie counts one half, not nothing.": partial(_auc, tie=0),
            "A tie counts one half, not one.": partial(_auc, tie=1),
            "Upside down: the outlier should score higher.": lambda scores, is_outlier: _auc(
                -scores, is_outlier, tie=0.5
            ),
        },
        cases=[
            (np.array([0.9, 0.1, 0.4, 0.6, 0.2]), np.array([True, False, True, False, False])),
            (np.array([3.0, 3, 1, 2, 2, 5]), np.array([True, False, False, True, False, False])),
        ],
    ),
    14: Exercise(
        solution=_unreproduced_methods,
        hint="Compare the two tables cell by cell, and name each method with a cell that differs.",
        mistakes={
            "Those are the ones that do come out.": lambda: (
                set(audit.METHODS) - _unreproduced_methods()
            )
        },
        names=audit.METHODS,
    ),
    15: Exercise(
        solution=lambda: {LEAK},
        hint=(
            "Use each column by itself as the scores, in the tables of the method that you suspect."
        ),
        mistakes={},
        names=COLUMNS,
    ),
    16: Exercise(
        solution=lambda: _mean_auc_without(LEAK),
        hint="Drop that one column from all three tables, run that one method, and take the mean.",
        mistakes={"That is the reported mean: the column is still there.": _reported_mean_auc},
    ),
    17: Exercise(
        solution=lambda: min(_control_aucs()),
        hint="Start from the archived tables each time, and drop one column only.",
        mistakes={
            "That is without the suspect. Keep it, and drop each of the others.": (
                lambda: _mean_auc_without(LEAK)
            ),
            "That is the highest of the nine. Give the lowest.": lambda: max(_control_aucs()),
        },
    ),
    18: Exercise(
        solution=lambda: _lead(audit.run(audit.public())),
        hint=(
            "On the public data sets, subtract the best other method's mean from that of the "
            "study's winner. Keep the sign."
        ),
        mistakes={
            "That is the reported lead.": lambda: _lead(audit.reported()),
            "There every method sees the label. A real detector would have none to see.": (
                lambda: _lead(audit.run(audit.archived(audit.FAVOURED)))
            ),
            "Mind the sign: is the study's winner still ahead?": (
                lambda: -_lead(audit.run(audit.public()))
            ),
        },
    ),
}
