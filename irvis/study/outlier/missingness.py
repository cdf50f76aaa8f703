"""How cells go missing in an experiment: by one of four mechanisms, or by a user's function.

The first three mechanisms are Rubin's (1976):

- MCAR, missing completely at random: all cells are alike. The paper does this (equation 22).
- MAR, missing at random: a cell goes sooner if its row ranks high in one other column.
- MNAR, missing not at random: a cell goes sooner if its own value ranks high in its column.
- "outliers": a cell goes sooner if its row is an outlier.

Each cell waits a random time, which is exponential with a rate that is called its *hazard*. The
cells that wait least go missing. So a higher missing rate removes the same cells and more.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

MECHANISMS = ("MCAR", "MAR", "MNAR", "outliers")
OUTLIER_HAZARD = 3  # under "outliers", an outlier's cells go this many times as fast as others
MEDIAN_RANK = 0.5  # the rank, as a share of the rows, given to a value that is missing already

#: A user's own mechanism. It takes the values, the missing rate and a random generator.
RemovalFunction = Callable[[np.ndarray, float, np.random.Generator], ArrayLike]


def waiting_times(hazards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return how long each of n × m cells waits before it goes missing. At hazard 0 it is inf."""
    n, m = hazards.shape
    # The cells are put in a random order. The label column takes part and is then dropped: it never
    # goes missing, but a shuffle without it would change which cells a seed removes.
    n_cells = n * (m + 1)
    places = rng.permutation(n_cells).argsort().reshape(n, m + 1)[:, :m]
    uniform = places / n_cells
    exponential = -np.log1p(-uniform)
    return np.divide(exponential, hazards, out=np.full((n, m), np.inf), where=hazards > 0)


def hazards(
    mechanism: str, features: np.ndarray, truth: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return how fast each of the n × m features goes missing, relative to the others.

    `truth` says which of the n rows are outliers. Only MAR uses the generator, to draw a column.

    >>> hazards("MNAR", np.array([[10.0], [40], [20], [30]]), None, None).ravel().tolist()
    [0.25, 1.0, 0.5, 0.75]
    """
    n_columns = features.shape[1]
    if mechanism == "MCAR":
        return np.ones(features.shape)
    if mechanism == "outliers":
        by_row = np.where(truth, OUTLIER_HAZARD, 1)
        return np.column_stack([by_row] * n_columns)

    table = pd.DataFrame(features)
    ranks = table.rank(pct=True).fillna(MEDIAN_RANK).to_numpy()
    if mechanism == "MNAR":
        return ranks

    # MAR rests on one column, drawn from those that vary. That column loses no cell.
    lots = np.where(table.nunique() > 1, rng.random(n_columns), 0)
    cause = lots.argmax()
    by_cell = np.column_stack([ranks[:, cause]] * n_columns)
    by_cell[:, cause] = 0
    return by_cell


def apply_function(
    remove: RemovalFunction, features: np.ndarray, rate: float, rng: np.random.Generator
) -> np.ndarray:
    """Return the n × m features as a user's function leaves them. It may only add NaN."""
    returned = as_floats(remove(features.copy(), rate, rng))
    if returned.shape != features.shape or not (np.isnan(returned) | (returned == features)).all():
        raise ValueError(
            "gaps must return the values that it gets, with NaN in the cells to remove. "
            "For a mask of those, return np.where(mask, np.nan, values)."
        )
    return returned


def as_floats(returned: ArrayLike) -> np.ndarray:
    """Return what a user's function gave as an array of floats, with NaN for a masked cell."""
    return np.ma.filled(np.ma.array(returned, dtype=float), np.nan)
