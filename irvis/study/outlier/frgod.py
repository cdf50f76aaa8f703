"""FRGOD, outlier detection by fuzzy rough granules, which baselines.py and originals.py both use.

Yuan, Chen, Li, Sang and Wang, "Outlier detection based on fuzzy rough granules in mixed attribute
data", IEEE Transactions on Cybernetics 52(8), equations 7 to 13.

It is the outlier factor (irvis/factor/definitions.py) with degrees from 0 to 1 in place of yes and
no. For a table whose values lie in [0, 1]:

1. On one column, two values at distance d have the *similarity* 1 − d if d is within the column's
   radius, and otherwise 0. On a set of columns E, two rows x and y have the similarity R_E(x, y),
   which is the least of their similarities on those columns.
2. The *granule* g of a value of column a holds each row y to a degree g(y): the similarity of y's
   value to that value.
3. A row x lies in the granule's lower approximation to the degree min_y max(1 − R_E(x, y), g(y)),
   and in its upper approximation to the degree max_y min(R_E(x, y), g(y)). The *size* of either, or
   of the granule, is the sum of its degrees over all rows.
4. The *accuracy* is the size of the lower approximation over that of the upper. It is taken for
   E = all columns but a, and for E = all columns but a and b, for each other column b.
5. The granule's *mean accuracy* is the mean of those accuracies, where each one that leaves out a
   column b counts as (accuracy + 1)/2. With the granule's size it gives a `term`, just as in the
   outlier factor. A row's score is the mean of its granules' terms over the columns.

Below, the table has n rows and m columns, and column a has V distinct values, numbered in rising
order. tests/study/outlier/test_originals.py has the steps above in plain NumPy. The compiled loops
here give the same scores in far less time and memory.
"""

import numpy as np

from irvis.compiled import inline_once, jit
from irvis.factor.checks import MIN_COLUMNS
from irvis.factor.fast import term

# Promising that no value is NaN, and that the sign of a zero does not matter, lets the compiler
# take several minima and maxima in one instruction.
FAST_MATH = {"nnan", "nsz"}


def fuzzy_rough_outlierness(table: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Return the FRGOD score of each row, higher meaning stranger.

    `table` is n × m, scaled to [0, 1] and without NaN. `radii` has an entry per column. The table
    may also hold stand-ins for missing values, as `baselines.frgod` makes them: numbers so far
    outside [0, 1], and so far apart, that each is similar only to itself.
    """
    m = table.shape[1]
    if m < MIN_COLUMNS:
        raise ValueError(f"FRGOD needs at least three columns, not {m}.")
    columns = np.ascontiguousarray(table.T)
    return sum(_column_term(columns, radii, a) for a in range(m)) / m


def _column_term(columns: np.ndarray, radii: np.ndarray, a: int) -> np.ndarray:
    """Return column a's term for each row (steps 2 to 5). `columns` is the table as m × n."""
    m, n = columns.shape
    values, value_of_row = np.unique(columns[a], return_inverse=True)
    granules = _granules(values, radii[a])
    rows_per_value = np.bincount(value_of_row)
    granule_sizes = np.einsum("wv,v->w", granules, rows_per_value)  # matrix times vector

    # Row a of these holds sizes. Each other row b holds their change when b is left out as well.
    lower, upper = _approximation_sizes(columns, radii, a, value_of_row, granules)
    others = np.arange(m) != a
    lower_without_a_and_b = lower[a] + lower[others]  # (m − 1) × V
    upper_without_a_and_b = upper[a] + upper[others]

    accuracy_without_a = lower[a] / upper[a]
    accuracies_without_a_and_b = lower_without_a_and_b / upper_without_a_and_b
    mean_accuracy = (accuracy_without_a + ((accuracies_without_a_and_b + 1) / 2).sum(axis=0)) / m
    return term(granule_sizes / n, mean_accuracy)[value_of_row]


def _granules(values: np.ndarray, radius: float) -> np.ndarray:
    """Return the V × V similarities of a column's values. Row or column v is the granule of v."""
    distances = abs(values - values[:, None])
    distances[distances > radius] = 1  # which gives the similarity 0
    return np.subtract(1, distances, out=distances)  # in place, since the matrix can be large


@jit(fastmath=FAST_MATH)
def _approximation_sizes(
    columns: np.ndarray, radii: np.ndarray, a: int, value_of_row: np.ndarray, granules: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes of the lower and of the upper approximations of column a's granules.

    Each result is m × V. Its row a holds the sizes for E = all columns but a. Any other row b holds
    the *change* in those sizes when column b is left out as well.

    A similarity is a minimum over columns. So leaving out b changes it only for the pairs of rows
    that are least similar on b, and for them it rises to their second lowest similarity. Each pair
    of rows thus needs two similarities, and not m.
    """
    m, n = columns.shape
    V = len(granules)
    lower_sizes = np.zeros((m, V))
    upper_sizes = np.zeros((m, V))

    # These are filled anew for each row x. `lower[v]` and `upper[v]` are the degrees to which x
    # lies in the approximations of the granule of v. Each row of `best_similarity` is set back to
    # zero once it has been used.
    best_similarity = np.zeros((m, V))
    lower = np.empty(V)
    upper = np.empty(V)
    lower_without_b = np.empty(V)
    upper_without_b = np.empty(V)

    for x in range(n):
        leaving_out_matters = _fill_best_similarity(
            best_similarity, columns, radii, a, x, value_of_row
        )

        lower.fill(1)
        upper.fill(0)
        _reduce_lower(lower, best_similarity[a], granules)
        _raise_upper(upper, best_similarity[a], granules)
        best_similarity[a].fill(0)
        for v in range(V):
            lower_sizes[a, v] += lower[v]
            upper_sizes[a, v] += upper[v]

        # Leaving out b can only raise similarities, so its degrees start from those just found.
        for b in range(m):
            if b == a or not leaving_out_matters[b]:
                continue
            for v in range(V):
                lower_without_b[v] = lower[v]
                upper_without_b[v] = upper[v]
            _reduce_lower(lower_without_b, best_similarity[b], granules)
            _raise_upper(upper_without_b, best_similarity[b], granules)
            best_similarity[b].fill(0)
            for v in range(V):
                lower_sizes[b, v] += lower_without_b[v] - lower[v]
                upper_sizes[b, v] += upper_without_b[v] - upper[v]
    return lower_sizes, upper_sizes


@inline_once
def _fill_best_similarity(
    best_similarity: np.ndarray,
    columns: np.ndarray,
    radii: np.ndarray,
    a: int,
    x: int,
    value_of_row: np.ndarray,
) -> np.ndarray:
    """Write into `best_similarity` how similar row x is, at best, to the rows with each value of a.

    Rows with the same value w in column a lie in every granule to the same degree, so only the one
    most similar to x counts. `best_similarity` arrives as m × V zeros. Its entry [a, w] becomes
    that similarity, on all columns but a. For any other column b, [b, w] becomes the same with b
    left out too, but only among the rows whose lowest similarity to x is on b.

    Return m Booleans, which say for each b other than a whether anything was written in its row.
    """
    m, n = columns.shape
    written = np.zeros(m, np.bool_)
    lowest, second_lowest, lowest_column = _two_lowest_similarities(columns, radii, a, x)
    for y in range(n):
        if second_lowest[y] > 0:  # or else y is unlike x whichever column is left out
            b = lowest_column[y]
            w = value_of_row[y]
            best_similarity[a, w] = max(best_similarity[a, w], lowest[y])
            best_similarity[b, w] = max(best_similarity[b, w], second_lowest[y])
            written[b] = True
    return written


@inline_once
def _two_lowest_similarities(
    columns: np.ndarray, radii: np.ndarray, a: int, x: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Compare row x with each of the n rows, on every column but a.

    Return three arrays of length n: the lowest similarity, the second lowest, and the column that
    has the lowest. For a row that equals x on all those columns, they hold 1, 1 and a.
    """
    m, n = columns.shape
    lowest = np.ones(n)
    second_lowest = np.ones(n)
    lowest_column = np.full(n, a)
    for column in range(m):
        if column == a:
            continue
        value = columns[column, x]
        radius = radii[column]
        for y in range(n):
            distance = abs(value - columns[column, y])
            similarity = 1 - distance if distance <= radius else 0.0
            lowest_so_far = lowest[y]
            lowest_column[y] = column if similarity < lowest_so_far else lowest_column[y]
            second_lowest[y] = min(second_lowest[y], max(lowest_so_far, similarity))
            lowest[y] = min(lowest_so_far, similarity)
    return lowest, second_lowest, lowest_column


@jit(fastmath=FAST_MATH)
def _reduce_lower(lower: np.ndarray, best_similarity: np.ndarray, granules: np.ndarray) -> None:
    """Reduce each `lower[v]` in place to at most min_w max(1 − best_similarity[w], granules[w, v]).

    Here and in `_raise_upper`, `best_similarity` is one row, of length V, of the m × V array.

    Most w can be skipped. Suppose that a smaller and a larger value both have a `best_similarity`
    at least as high as w's. One of the two is further from v than w is, so neither argument of the
    max is higher for it than for w. Hence we sweep the values from each end, and try only those
    that are more similar than all before them.
    """
    V = len(granules)
    for sweep in (range(0, V, 1), range(V - 1, -1, -1)):
        highest_so_far = 0.0
        for w in sweep:
            similarity = best_similarity[w]
            if similarity > highest_so_far:
                highest_so_far = similarity
                for v in range(V):
                    lower[v] = min(lower[v], max(1 - similarity, granules[w, v]))


@jit(fastmath=FAST_MATH)
def _raise_upper(upper: np.ndarray, best_similarity: np.ndarray, granules: np.ndarray) -> None:
    """Raise each `upper[v]` in place to at least max_w min(best_similarity[w], granules[w, v]).

    `granules[w, v]` falls as v moves away from w. So it is enough to walk from w in each direction
    until that reaches 0, or until a value whose own similarity is as high takes over.
    """
    V = len(granules)
    for w in range(V):
        similarity = best_similarity[w]
        if similarity == 0:
            continue
        upper[w] = max(upper[w], similarity)  # a value lies wholly in its own granule
        for walk in (range(w + 1, V, 1), range(w - 1, -1, -1)):
            for v in walk:
                if granules[w, v] == 0 or best_similarity[v] >= similarity:
                    break
                upper[v] = max(upper[v], min(similarity, granules[w, v]))
