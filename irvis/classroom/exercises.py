"""`check`, which the lessons call, and all their exercises by number.

Each lesson's exercises have a module of their own. No answer is written down there: the right ones
are computed from the definitions, and so are the usual mistakes.
"""

from irvis.classroom import audit_exercises, dtization_exercises, outlier_exercises
from irvis.classroom.feedback import Feedback

EXERCISES = outlier_exercises.EXERCISES | dtization_exercises.EXERCISES | audit_exercises.EXERCISES


def check(number: int | str, answer: object, *more: object) -> Feedback:
    """Say whether an answer is right and, if it is not, why. Several values are one answer."""
    if number not in EXERCISES:
        raise ValueError(f"there is no exercise {number!r}; there are {list(EXERCISES)}")
    return EXERCISES[number].check([answer, *more] if more else answer)
