"""`irvis.IRVIS`: the paper's definitions on a user's table, checked and labelled.

The mathematics is all in definitions.py. Each method here checks its arguments, calls the
definition of the same name, and returns the result under the table's labels.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Self

import pandas as pd
from numpy.typing import ArrayLike

from irvis.errors import InputError
from irvis.factor.checks import check_between_0_and_1
from irvis.factor.definitions import Attributes, Objects, RememberingDefinitions
from irvis.factor.explanation import Explanation, explain
from irvis.factor.labels import Labels, LabelSet, braces, checked_label, checked_labels
from irvis.factor.small_table import exact_values, read_small_table
from irvis.paths import DATA

EXAMPLE_FILE = DATA / "published" / "example.csv"
EXAMPLE_LAM = 0.5


class IRVIS:
    """Every step of the outlier paper's method, on a small table.

    The name is the paper's, and stands for *incomplete real-valued information system*: a table of
    numbers in which some are missing. The paper calls a row an *object* and a column an
    *attribute*. The methods follow its definitions in order, with sets, and nothing is compiled.
    Where a method takes a set of rows or columns, a list or a single label will do.

    Parameters
    ----------
    table : DataFrame, array, list of rows or dict of columns
        Numbers in 3 to 30 columns, with at most 3,000 cells; `outlier_factor` takes larger tables.
        A missing value is NaN, None or the paper's `"*"`. Labels must be unique, and a table
        without labels is numbered from 0. The table is copied.
    lam : float, default 0.2
        λ, between 0 and 1. Two rows are alike on a column if their distance there is at most λ.

    Attributes
    ----------
    table : DataFrame
        A copy of the table as floats, with NaN for a missing value.
    lam : float
        λ. To try another, make another `IRVIS`.
    objects : set
        The labels of the rows.
    attributes : set
        The labels of the columns.

    Raises
    ------
    InputError
        If the table or λ is not as described. The methods raise it for a label that the table
        does not have.

    Examples
    --------
    >>> import pandas as pd
    >>> from irvis import IRVIS
    >>> table = pd.DataFrame(
    ...     {"age": [31, 35, 33, 78], "height": [170, "*", 174, 150], "pulse": [64, 70, 66, 95]},
    ...     index=["Ana", "Ben", "Cy", "Di"],
    ... )
    >>> S = IRVIS(table, lam=0.3)
    >>> S.tolerance_class("age", "Ana")
    {'Ana', 'Ben', 'Cy'}
    >>> S.factors().idxmax()
    'Di'
    """

    def __init__(self, table: ArrayLike | pd.DataFrame | Mapping, lam: float = 0.2) -> None:
        check_between_0_and_1("lam (λ)", lam)
        self._table = read_small_table(table)
        self._definitions = RememberingDefinitions(exact_values(self._table), float(lam))

    @classmethod
    def example(cls) -> Self:
        """Return the paper's worked example: its Table 1, at λ = 0.5.

        Returns
        -------
        IRVIS
            It has the rows o1 to o7 and the columns a1 to a3.

        Examples
        --------
        >>> IRVIS.example().table
              a1     a2    a3
        o1  23.6  200.0   NaN
        o2  15.5    NaN  10.0
        o3   NaN    NaN  80.0
        o4  18.3  200.0  10.0
        o5  23.6  300.0   NaN
        o6   NaN  100.0  40.0
        o7  25.4    NaN  80.0
        """
        table = pd.read_csv(EXAMPLE_FILE, index_col=0).rename_axis(None)
        return cls(table, lam=EXAMPLE_LAM)

    def __repr__(self) -> str:
        """Say how large the table is, and give λ."""
        rows, columns = self._table.shape
        return f"<IRVIS of {rows} objects and {columns} attributes, λ = {self.lam:g}>"

    # These are read-only, because the tolerance classes that were found from them are remembered.

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the table as floats, with NaN for a missing value."""
        return self._table.copy()

    @property
    def lam(self) -> float:
        """The tolerance λ."""
        return self._definitions.lam

    @property
    def objects(self) -> set:
        """The labels of the rows."""
        return LabelSet(self._definitions.objects)

    @property
    def attributes(self) -> set:
        """The labels of the columns."""
        return LabelSet(self._definitions.attributes)

    def known_values(self, column: Hashable) -> set:
        """Return the different values that a column holds (equation 2).

        Parameters
        ----------
        column : label
            The column.

        Returns
        -------
        set of float
            The paper's V*. Its size sets the distance to a missing value.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> sorted(S.known_values("a2"))
        [100.0, 200.0, 300.0]
        """
        return set(self._table[self._column(column)].dropna())

    def distance(self, column: Hashable, row: Hashable, other: Hashable) -> float:
        """Return the distance between two rows on one column (Definition 2.4).

        Between two known values it is their difference as a share of the column's range. If the
        column has v different known values, a missing value is 1 − 1/v from a known one, and
        1 − 1/v² from another missing one. A row is at distance 0 from itself.

        Parameters
        ----------
        column : label
            The column.
        row, other : label
            The two rows.

        Returns
        -------
        float
            Between 0 and 1.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.distance("a2", "o1", "o5")
        0.5
        """
        return self._definitions.distance(self._column(column), self._row(row), self._row(other))

    def distances(self, column: Hashable) -> pd.DataFrame:
        """Return the `distance` between every two rows on one column.

        Parameters
        ----------
        column : label
            The column.

        Returns
        -------
        DataFrame
            Square and symmetric, with the table's row labels on both axes.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.distances("a1").round(2).head(3)
              o1    o2    o3    o4    o5    o6    o7
        o1  0.00  0.82  0.75  0.54  0.00  0.75  0.18
        o2  0.82  0.00  0.75  0.28  0.82  0.75  1.00
        o3  0.75  0.75  0.00  0.75  0.75  0.94  0.75
        """
        a = self._column(column)
        rows = self._table.index
        cells = [[self._definitions.distance(a, o, other) for other in rows] for o in rows]
        return pd.DataFrame(cells, index=rows, columns=rows)

    def tolerance_class(self, columns: Labels, row: Hashable) -> set:
        """Return the rows that are within λ of a row on each of some columns (Definition 2.5).

        Parameters
        ----------
        columns : set of labels
            The paper's P. A class on a single column is called a *granule*.
        row : label
            The row, which always belongs to its own class.

        Returns
        -------
        set of row labels

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.tolerance_class("a1", "o1")
        {'o1', 'o5', 'o7'}
        >>> S.tolerance_class({"a1", "a2"}, "o1")
        {'o1', 'o5'}
        """
        return LabelSet(self._definitions.tolerance_class(self._columns(columns), self._row(row)))

    def tolerance_classes(self) -> pd.DataFrame:
        """Return the tolerance class of each row on each single column, as in Table 2.

        Returns
        -------
        DataFrame
            Labelled like the table. Each cell is a set of row labels.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.tolerance_classes().head(3)
                      a1                a2            a3
        o1  {o1, o5, o7}  {o1, o4, o5, o6}          {o1}
        o2      {o2, o4}              {o2}  {o2, o4, o6}
        o3          {o3}              {o3}      {o3, o7}
        """
        return self._for_each_cell(lambda a, o: LabelSet(self._definitions.granule(a, o)))

    def lower_approximation(self, columns: Labels, rows: Labels) -> set:
        """Return the rows that surely belong to a set, judged by some columns (Definition 2.7).

        Parameters
        ----------
        columns : set of labels
            The columns to judge by.
        rows : set of labels
            The set to approximate.

        Returns
        -------
        set of row labels
            The rows whose tolerance class on `columns` lies wholly inside `rows`.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.lower_approximation("a3", {"o1", "o5", "o7"})
        {'o1', 'o5'}
        """
        lower = self._definitions.lower_approximation(self._columns(columns), self._rows(rows))
        return LabelSet(lower)

    def upper_approximation(self, columns: Labels, rows: Labels) -> set:
        """Return the rows that may belong to a set, judged by some columns (Definition 2.7).

        Parameters
        ----------
        columns : set of labels
            The columns to judge by.
        rows : set of labels
            The set to approximate.

        Returns
        -------
        set of row labels
            The rows whose tolerance class on `columns` holds at least one of `rows`.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.upper_approximation("a3", {"o1", "o5", "o7"})
        {'o1', 'o3', 'o5', 'o7'}
        """
        upper = self._definitions.upper_approximation(self._columns(columns), self._rows(rows))
        return LabelSet(upper)

    def accuracy(self, columns: Labels, rows: Labels) -> float:
        """Return how well some columns describe a set of rows (Definition 3.1).

        Parameters
        ----------
        columns : set of labels
            The columns to judge by.
        rows : set of labels
            The set to describe, which must not be empty.

        Returns
        -------
        float
            The size of the lower approximation over that of the upper, between 0 and 1.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.accuracy("a3", {"o1", "o5", "o7"})
        0.5
        """
        X = self._rows(rows)
        if not X:
            raise InputError("the empty set has no accuracy, since that would be 0/0")
        return self._definitions.accuracy(self._columns(columns), X)

    def degree_of_outlierness(self, columns: Labels, rows: Labels) -> float:
        """Return how odd a tolerance class is (Definition 3.2).

        It is high if the class is small, or if the other columns describe it badly. It is one minus
        the class's share of all rows times a mean of accuracies. That mean takes the `accuracy` on
        all the other columns, and (accuracy + 1) / 2 with each of them left out in turn.

        Parameters
        ----------
        columns : set of labels
            The columns that made the class. At least two others must remain.
        rows : set of labels
            The class: the `tolerance_class` of some row on `columns`.

        Returns
        -------
        float
            Between 0 and 1.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> granule = S.tolerance_class("a1", "o1")
        >>> round(S.degree_of_outlierness("a1", granule), 4)
        0.6643
        """
        P = self._columns(columns)
        g = self._rows(rows)
        other_columns = self._definitions.attributes - P
        if len(other_columns) <= 1:
            raise InputError(f"a degree of outlierness needs two columns besides {braces(P)}")
        if g not in self._definitions.tolerance_classes(P).values():
            raise InputError(f"{braces(g)} is not the tolerance class of any row on {braces(P)}")
        return self._definitions.degree_of_outlierness(P, g)

    def degrees_of_outlierness(self) -> pd.DataFrame:
        """Return the `degree_of_outlierness` of each class of `tolerance_classes()`.

        Returns
        -------
        DataFrame
            Labelled like the table.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.degrees_of_outlierness().round(4).head(1)
                a1      a2      a3
        o1  0.6643  0.6413  0.9524
        """

        def degree(a: Hashable, o: Hashable) -> float:
            g = self._definitions.granule(a, o)
            return self._definitions.degree_of_outlierness(frozenset({a}), g)

        return self._for_each_cell(degree)

    def weight(self, column: Hashable, row: Hashable) -> float:
        """Return how rare a row is on one column (Definition 3.3).

        Parameters
        ----------
        column : label
            The column.
        row : label
            The row.

        Returns
        -------
        float
            One minus the cube root of the share of all rows that are in its tolerance class.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> round(S.weight("a1", "o1"), 4)
        0.2461
        """
        return self._definitions.weight(self._column(column), self._row(row))

    def weights(self) -> pd.DataFrame:
        """Return the `weight` of each row on each column.

        Returns
        -------
        DataFrame
            Labelled like the table.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.weights().round(4).head(1)
                a1      a2      a3
        o1  0.2461  0.1702  0.4772
        """
        return self._for_each_cell(self._definitions.weight)

    def factors(self) -> pd.Series:
        """Return the outlier factor of each row (Definition 3.4).

        A row's factor is the mean, over the columns, of its weight times its degree of outlierness.

        Returns
        -------
        Series
            One value between 0 and 1 for each row, in the table's order. Higher is stranger.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.factors().round(4).head(3)
        o1    0.2424
        o2    0.3013
        o3    0.3656
        Name: outlier factor, dtype: float64
        """
        rows = self._table.index
        return pd.Series([self._definitions.factor(o) for o in rows], rows, name="outlier factor")

    def outliers(self, mu: float) -> set:
        """Return the rows whose factor exceeds a threshold (Definition 3.5).

        Parameters
        ----------
        mu : float
            The threshold μ, between 0 and 1. The paper gives no rule for it, so look at `factors()`
            first, and choose a value below those that stand out.

        Returns
        -------
        set of row labels

        Examples
        --------
        >>> S = IRVIS.example()
        >>> S.outliers(mu=0.3)
        {'o2', 'o3'}
        """
        check_between_0_and_1("mu (μ)", mu)
        return LabelSet(self._definitions.outliers(mu))

    def explain(self, row: Hashable) -> Explanation:
        """Write out how a row gets its factor, as Example 3.6 does for o1.

        Parameters
        ----------
        row : label
            The row.

        Returns
        -------
        Explanation
            The working, with the numbers put into each formula. Jupyter typesets it, `print`
            shows it as plain text, and its `latex()` gives it for a document.

        Examples
        --------
        >>> S = IRVIS.example()
        >>> print(S.explain("o1"))
        The outlier factor of row o1 at λ = 0.5
          ...
        Column a1
          Row o1 holds 23.6. The column has 4 different values, from 15.5 to 25.4.
          This row's distance (equation 4) is 0.8182 to row o2, 0.75 to row o3, ...
          The rows within λ of it form its granule, g = {o1, o5, o7}.
          ...
          On those without column a2, {a3}, the lower approximation of g is {o1, o5} and the upper
          is {o1, o3, o5, o7}.
            α = 2/4 = 0.5
          ...
            OF = (0.2461 × 0.6643 + 0.1702 × 0.6413 + 0.4772 × 0.9524) / 3 = 0.2424
        """
        # An equal label may print differently, as ("a", np.int64(1)) does for ("a", 1).
        own_labels = {o: o for o in self._definitions.objects}
        return explain(self._definitions, self._table, own_labels[self._row(row)])

    def _for_each_cell(self, function: Callable[[Hashable, Hashable], object]) -> pd.DataFrame:
        """Return a frame labelled like the table, with `function(column, row)` in each cell."""
        rows = self._table.index
        columns = self._table.columns
        return pd.DataFrame([[function(a, o) for a in columns] for o in rows], rows, columns)

    def _row(self, label: Hashable) -> Hashable:
        return checked_label(label, self._definitions.objects, "row")

    def _column(self, label: Hashable) -> Hashable:
        return checked_label(label, self._definitions.attributes, "column")

    def _rows(self, labels: Labels) -> Objects:
        return checked_labels(labels, self._definitions.objects, "row")

    def _columns(self, labels: Labels) -> Attributes:
        return checked_labels(labels, self._definitions.attributes, "column")
