"""The outlier factor (Definition 3.4) of a whole table, exactly and without an n × n matrix.

The numbers are those of definitions.py. docs/design-factor.md explains the design and follows a
small table through it. For a table of n rows and m attributes, the steps are:

1. granules.py finds which rows tolerate each other on each attribute.
2. packing.py packs that into arrays on which two rows are quick to compare.
3. search.py or pairs.py lists the members of each row's tolerance classes, as memberships.py
   describes. The first is fast where rows have many neighbours, and the second where they have few.
4. tally.py counts the sizes of the approximations from these members, and averages the accuracies.
5. This module combines them into the factor.

Both methods of step 3 lead to the same counts, so the choice changes the time and never the result.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from irvis.compiled import in_threads
from irvis.encoding import as_frame
from irvis.errors import InputError
from irvis.factor import pairs, search
from irvis.factor.checks import check_between_0_and_1, numeric_values
from irvis.factor.granules import Granulation, granulate
from irvis.factor.packing import pack
from irvis.factor.tally import FIXED_POINT_SCALE

MAX_COLUMNS = 1000  # an attribute's number must fit in its field of a membership

# In a smaller table, starting threads costs more than they save.
MIN_CELLS_FOR_THREADS = 12_000
# Each thread of the search sorts its own copy of the table. To keep these copies to about so many
# cells in all, a large table gets fewer threads, but still two.
MAX_CELLS_IN_THREADS = 30_000_000


def outlier_factor(X: ArrayLike | pd.DataFrame, lam: float = 0.2) -> np.ndarray:
    """Return the outlier factor of each row of a table, exactly as the outlier paper defines it.

    This is the paper's Definition 3.4. A row's factor is high when few other rows have values
    close to its own. As published, a missing value usually raises the factor of its row;
    `irvis.OutlierFactor` treats it as no evidence instead. To follow the steps of the definition on
    a small table, use `irvis.IRVIS`.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n_rows, n_columns)
        A table of numbers with 3 to 1,000 columns. NaN, None, `pd.NA`, masked cells and the paper's
        `"*"` are missing values. The table is never modified.
    lam : float, default 0.2
        The tolerance λ, from 0 to 1. Two values tolerate each other when they differ by at most λ
        times the range of their column.

    Returns
    -------
    ndarray of shape (n_rows,)
        The factor of each row, which is at least 0 and less than 1. Higher means stranger.

    Raises
    ------
    InputError
        If a column holds text or infinity, or has only missing values; the message names the
        column. Also if `lam` or the number of columns is out of range.

    Notes
    -----
    The order of the rows, the order of the columns, their units and the number of threads do not
    change the result. The environment variable `NUMBA_NUM_THREADS` limits the threads.

    The first call compiles its code into the cache of irvis, a folder that the environment variable
    `IRVIS_CACHE` can set, and later processes load it from there. If a file there is damaged,
    delete the cache's folder `numba`.

    Memory grows with the number of cells. Time grows about linearly with the number of rows, as
    long as most rows have neighbours that they tolerate. Where few do, as in wide or uniform
    tables, it is quadratic but cheap; the page Benchmarks has timings. The detectors stay linear on
    all such tables, unless `published=True`.

    Examples
    --------
    >>> import numpy as np
    >>> from irvis import outlier_factor
    >>> X = [[23.6, 200, np.nan], [15.5, np.nan, 10], [18.3, 200, 10], [25.4, 100, 80]]
    >>> outlier_factor(X, lam=0.5).round(3).tolist()
    [0.068, 0.069, 0.084, 0.15]
    """
    check_between_0_and_1("lam (λ)", lam)
    frame = as_frame(X)
    m = frame.shape[1]
    if m > MAX_COLUMNS:
        raise InputError(f"the outlier factor takes at most {MAX_COLUMNS} columns; X has {m}")
    return factors(numeric_values(frame).T, lam)


def factors(columns: np.ndarray, lam: float) -> np.ndarray:
    """Return each row's factor (equation 21), without checking the arguments.

    `columns` is the transposed table: floats of shape (m, n), with NaN for a missing value.
    """
    m, n = columns.shape
    attributes = in_threads(lambda column: granulate(column, lam), columns, _max_threads(n * m))
    total = np.zeros(n, np.int64)
    for attribute, accuracy in zip(attributes, mean_accuracies_by_row(attributes), strict=True):
        share = attribute.sizes()[attribute.rank] / n
        total += np.rint(term(share, accuracy) * FIXED_POINT_SCALE).astype(np.int64)
    return total / (FIXED_POINT_SCALE * m)


def term(share: np.ndarray, accuracy: np.ndarray) -> np.ndarray:
    """Return what granules contribute to the sum in equation 21.

    `share` is the share of all rows that each granule holds, and `accuracy` is its mean accuracy.
    """
    weight = 1 - np.cbrt(share)  # equation 20
    degree_of_outlierness = 1 - share * accuracy  # equation 18
    return weight * degree_of_outlierness


def mean_accuracies_by_row(attributes: list[Granulation]) -> list[np.ndarray]:
    """Return, for each attribute, the mean accuracy of each row's granule, of shape (n,).

    `tally.mean_accuracies` defines that mean.
    """
    cells, bins = pack(attributes)
    if pairs.is_faster(cells):
        accuracies = pairs.granule_accuracies(attributes, cells, bins)
    else:
        accuracies = in_threads(
            lambda a: search.granule_accuracies(a, attributes[a], cells, bins),
            range(len(attributes)),
            _max_threads(cells.code.size),
        )
    return [
        by_granule[attribute.granule]
        for by_granule, attribute in zip(accuracies, attributes, strict=True)
    ]


def _max_threads(n_cells: int) -> int:
    """Return the most threads that a table with so many cells should get."""
    if n_cells < MIN_CELLS_FOR_THREADS:
        return 1
    return max(2, MAX_CELLS_IN_THREADS // n_cells)
