"""The paper's eight methods, behind one interface.

Each is a function from an n × m array, with NaN for a missing value, to n scores. A higher score
means a stranger row. A user's methods are handled in `users_methods`.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter
from typing import Self

import numpy as np

from irvis.factor.fast import factors
from irvis.study import checks
from irvis.study.comparison.seeded import Outcome
from irvis.study.outlier import baselines, originals

# The difference of two values near the largest float overflows, so a table that holds such values
# is divided by this first. No method depends on the unit, and a power of two changes no digit.
OVERFLOW_MARGIN = 16

#: The check for each setting that a user may give one of these methods through `beside`.
SETTING_CHECKS: dict[str, checks.Check] = {
    "lam": checks.fraction,
    "radius": checks.fraction,
    "reach": checks.optional(checks.fraction),
    "k": checks.whole_number,
    "bins": partial(checks.whole_number, least=2),  # one bin would make all values alike
    "s": partial(checks.number, least=0.001),  # this and the next must be above 0
    "narrowness": partial(checks.number, least=0.001),
    "seed": checks.seed,
}


class PapersMethod:
    """One of the paper's methods: its function, and the settings that a user gave it."""

    def __init__(self, function: Callable[..., np.ndarray]) -> None:
        self.function = function
        self.setting_names = list(inspect.signature(function).parameters)[1:]  # all after the table
        self.settings: dict[str, object] = {}

    def set_params(self, **settings: object) -> Self:
        """Store the user's settings, and return self, as a scikit-learn estimator does."""
        for name in settings:
            if name not in self.setting_names:
                raise ValueError(
                    f"There is no setting {name!r} in the method that takes {self.setting_names}."
                )
        self.settings = settings
        return self

    def arguments(self, **offered: object) -> dict[str, object]:
        """Return the function's keyword arguments: the offered ones that it takes, and the user's.

        A user's setting wins over an offered one.

        >>> PAPERS_METHODS["OF"].arguments(lam=0.3, seed=7)
        {'lam': 0.3}
        """
        taken = {name: value for name, value in offered.items() if name in self.setting_names}
        return taken | self.settings

    def run(
        self, X: np.ndarray, is_categorical: np.ndarray, settings: Mapping[str, object]
    ) -> Outcome:
        """Return the "scores" of the n rows of X (n × m), and the "seconds" that they took.

        `is_categorical` says which of the m columns hold codes for text. A column without any
        value is left out.
        """
        has_values = ~np.isnan(X).all(axis=0)
        X = X[:, has_values]
        if (np.abs(X) > np.finfo(float).max / OVERFLOW_MARGIN).any():
            X = X / OVERFLOW_MARGIN
        arguments = self.arguments(is_categorical=is_categorical[has_values]) | dict(settings)

        start = perf_counter()
        scores = self.function(X, **arguments)
        seconds = perf_counter() - start
        check_no_score_is_missing(scores)
        return {"scores": scores, "seconds": seconds}


def check_no_score_is_missing(scores: np.ndarray) -> None:
    """Refuse scores that hold NaN, since such a row has no place in the ranking."""
    n_missing = np.isnan(scores).sum()
    if n_missing:
        raise ValueError(f"it gave no score (NaN) for {n_missing} rows.")


def factor(X: np.ndarray, lam: float = baselines.RADIUS) -> np.ndarray:
    """Return `irvis.outlier_factor` for an n × m array that needs no checking."""
    return factors(X.T, lam)


#: The outlier factor, and the seven baselines as the paper ran them.
PAPERS_METHODS = {
    "OF": PapersMethod(factor),
    "CBLOF": PapersMethod(baselines.cblof),
    "DB": PapersMethod(baselines.db),
    "KNN": PapersMethod(baselines.knn),
    "SEQ": PapersMethod(baselines.seq),
    "NOOF": PapersMethod(baselines.noof),
    "IE": PapersMethod(baselines.ie),
    "FRGOD": PapersMethod(baselines.frgod),
}
#: The baselines as their own authors define them.
ORIGINALS = {
    "CBLOF (original)": PapersMethod(originals.cblof),
    "DB (original)": PapersMethod(originals.db),
    "KNN (original)": PapersMethod(originals.knn),
    "SEQ (original)": PapersMethod(originals.seq),
    "NOOF (original)": PapersMethod(originals.noof),
    "IE (original)": PapersMethod(originals.ie),
    "FRGOD (original)": PapersMethod(originals.frgod),
}
AVAILABLE_METHODS = PAPERS_METHODS | ORIGINALS

#: The names of the baselines.
BASELINE_NAMES = [name for name in PAPERS_METHODS if name != "OF"]
#: The baselines that give the published digits; see notebook 4.
RECOVERED_EXACTLY = ["DB", "KNN", "SEQ", "NOOF"]
#: The same and IE. It gives those digits too, but its last term was fitted to them.
REPRODUCED = [*RECOVERED_EXACTLY, "IE"]
