"""Sort rows from the most central to the most remote, so that they can be sampled without a seed.

Evenly spaced rows of that order (`robust_units.evenly_spaced`) hold central and remote rows in
their true proportions. The order rests on the rows' values. So the sample, and with it every score,
does not depend on the order of the rows or columns, on the units or on the names of levels.
"""

import numpy as np

from irvis.beyond.detectors.robust_units import RobustUnits, level_counts, look_up

# A missing cell counts as about as remote as an average cell of a normal column, which is 0.8.
MISSING_POSITION = np.pi / 4
TIE_BREAK_SIZE = 1e-3  # small, so that it reorders only rows that are about equally remote
# Columns are ranked by numbers rounded to this many decimals, so rounding error decides nothing.
SORTING_DECIMALS = 9


def order_by_remoteness(cells: np.ndarray, units: RobustUnits) -> np.ndarray:
    """Return the row numbers of a training table, from its most central row to its most remote.

    `cells` is the table in `units`, of shape (n, m). A row's remoteness is the sum of its cells'
    distances from the centres of their columns, plus a little that breaks ties.
    """
    columns = [
        _positions(cells[:, j], units.by_equality[j]) for j in np.flatnonzero(~units.is_empty)
    ]
    # The columns are ranked by their content, widest first, so that their order in the table does
    # not decide which tie-breaking weight each one gets.
    columns.sort(key=lambda column: abs(column).mean().round(SORTING_DECIMALS), reverse=True)

    remoteness = np.zeros(len(cells))
    for rank, column in enumerate(columns, start=1):
        remoteness += abs(column) + _tie_breaking_weight(rank) * column
    return np.argsort(remoteness)


def _positions(column: np.ndarray, by_equality: bool) -> np.ndarray:
    """Return each cell's signed distance from the centre of its column.

    A number in robust units is that already. A level's distance is −log of its share of the rows,
    so a rare level is remote.
    """
    if by_equality:
        shares = look_up(level_counts(column), column) / len(column)
        column = -np.log(shares)
    return np.where(np.isnan(column), MISSING_POSITION, column)


def _tie_breaking_weight(rank: int) -> float:
    """Return a small weight that is different for each column's rank (1, 2, 3, …).

    The rows (1, 2), (2, 1) and (−1, 2) are equally remote, and their order in the table must not
    decide which comes first. Adding each signed cell times its column's weight sets them apart.

    The sine has no meaning of its own. It is only a source of irregular numbers between −1 and 1
    that needs no random generator. Any such numbers would do, but they would pick other rows for
    the sample, and so move the scores a little.
    """
    return TIE_BREAK_SIZE * np.sin(rank**1.5)
