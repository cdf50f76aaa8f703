"""The accuracies of all granules, without an n × n matrix, by the way that suits the table.

search.py is fast where rows have many neighbours, and pairs.py where they have few. Both give the
same whole numbers, so the choice changes the time and never the result.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from irvis.factor import pairs, search
from irvis.factor.granules import Granulation
from irvis.factor.packing import pack
from irvis.factor.tally import average

Count = Callable[..., None]

FEW_ROWS = 2_000  # up to here the search is quick on any table, and pairs.py is never compiled
# A search that finds nothing costs m² for each pair of rows, and a listed pair costs m. So the
# share of near pairs at which the two ways take the same time grows with m. Set from timings.
SHARE_PER_ATTRIBUTE = 0.0025


def choose_way(attributes: Sequence[Granulation]) -> Count:
    """The function that fills an attribute's difference arrays."""
    packed = pack(attributes)
    if _few_neighbours(packed[0]) and (near := pairs.neighbours(*packed)) is not None:
        return partial(pairs.count, near)
    return partial(search.count, packed)


def _few_neighbours(cells: np.ndarray) -> bool:
    n, _, m = cells.shape
    if not FEW_ROWS < n <= pairs.MAX_ROWS:
        return False
    share = pairs.sampled_share(cells)
    return share <= SHARE_PER_ATTRIBUTE * m and share * n * (n - 1) / 2 <= pairs.MAX_PAIRS


def accuracy_term(attributes: Sequence[Granulation], count: Count, a: int) -> np.ndarray:
    """(α_C + Σ (α_{C−b} + 1)/2) / m of each row's granule under attribute a."""
    column = attributes[a]
    n, m, V = len(column.rank), len(attributes), len(column.lo)
    order = np.argsort(column.rank)
    rank = column.rank[order]
    starts = np.searchsorted(rank, np.arange(V + 1, dtype=np.int32))
    gaps = n - starts[V]
    counts = np.zeros((2, V + gaps + 1, m + 1), np.int32)  # lower and upper
    count(a, column.gap_kind, order, (rank, column.lo, column.hi, starts), counts)
    terms = np.empty(V + gaps)
    average(a, *counts, terms)
    result = np.empty(n)
    result[order] = np.concatenate([terms[rank[: n - gaps]], terms[V:]])
    return result
