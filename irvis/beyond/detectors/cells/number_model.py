"""Judge a column of numbers by the rest of each row.

The model is: transformed value = linear regression + forest + error. It is learnt in four steps.

1. Fit the regression under each of the column's transforms, and keep the likelier fit.
2. Fit a forest to what the regression leaves unexplained, without the values that look mistaken.
3. Fit a second forest to the size of the errors, since large things vary more than small ones.
4. Fit a tail to the oddness, log(1 + |error| / size), on each side of the expected value.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irvis.beyond.detectors.cells.column_model import (
    LEAF_SIZE,
    N_PAIRS,
    ColumnModel,
    UsualValues,
    forest_columns,
)
from irvis.beyond.detectors.cells.forest import Forest
from irvis.beyond.detectors.cells.number_profile import NumberProfile, Transform
from irvis.beyond.detectors.cells.profile import Profile
from irvis.beyond.detectors.cells.regression import RobustRegression
from irvis.beyond.detectors.cells.related_columns import N_QUANTILE_GROUPS, largest
from irvis.beyond.detectors.cells.rows import Rows
from irvis.beyond.detectors.cells.tails import Tail, TailSettings

# The regression is offered the terms of this many columns, however weakly related: a column that
# says little by itself can still complete a sum. More columns would cost time.
MAX_REGRESSION_COLUMNS = 24

# Values beyond a valley of this depth are left out of the forests and tails. It must be a deep one,
# since leaving out true values would make the tails too light.
MISTAKE_VALLEY_DEPTH = 5
MAX_FOREST_FITS = 2  # the first finds such values, and the second goes without them

# The size of an error is noisier than the value itself, so its forest has larger leaves.
SIZE_N_PAIRS = 6
SIZE_LEAF_SIZE = 12
# This share of the mean error is added to every error's size, in case similar rows fit exactly.
BASE_ERROR_SHARE = 0.15

# True values stray much further above what is expected than below it, so that tail is stretched.
LOWER_TAIL = TailSettings(min_width=1, min_scale=0.12, stretch=1)
UPPER_TAIL = TailSettings(min_width=1, min_scale=0.12, stretch=1.4)

TINY = 1e-12  # in standard units; keeps a divisor or the argument of a logarithm above zero


class Term(NamedTuple):
    """One input of the regression."""

    column: int
    position: int  # among the terms that this column's profile offers


class ErrorScale(NamedTuple):
    """How departures to one side of the expected values are measured, in some rows."""

    transform: Transform
    centre: np.ndarray  # each row's expected value, in the transform's units
    size: np.ndarray  # each row's typical error to this side, in the same units

    def oddness(self, values: np.ndarray) -> np.ndarray:
        """Return log(1 + n) for values that lie n typical errors from the expected ones."""
        return np.log1p(abs(self.transform.forward(values) - self.centre) / self.size)

    def values_at(self, n_errors: float) -> np.ndarray:
        """Return the values `n_errors` typical errors above the expected ones (below, if < 0)."""
        return self.transform.inverse(self.centre + n_errors * self.size)


class Expectation(NamedTuple):
    """What the model expects in some rows."""

    values: np.ndarray  # in the column's own unit
    below: ErrorScale
    above: ErrorScale


class NumberModel(ColumnModel):
    """The model of a column of numbers.

    Parameters
    ----------
    column : int
        The position of the column.
    profile : NumberProfile
        Its profile.
    profiles : sequence of Profile
        The profiles of all columns.
    rows : Rows
        The training rows, in none of which the column is missing.
    """

    def __init__(
        self, column: int, profile: NumberProfile, profiles: Sequence[Profile], rows: Rows
    ) -> None:
        super().__init__(column, profiles)
        self._profile = profile
        values = rows.values[:, column]
        strengths = self._association_strengths(_quantile_groups(values), rows)
        split_columns = forest_columns(strengths)

        self._transform, self._regression, self._terms = self._fit_regression(rows, strengths)
        self._transformed_bounds = self._transform.forward(profile.bounds)
        term_columns = [term.column for term in self._terms]
        self.input_columns = np.union1d(split_columns, term_columns).astype(int)

        self._forest, errors, is_trusted = self._fit_forest(rows, split_columns)

        sizes = abs(errors[is_trusted])
        self._size_forest = Forest(
            rows[is_trusted],
            split_columns,
            sizes + BASE_ERROR_SHARE * sizes.mean(),
            n_pairs=SIZE_N_PAIRS,
            leaf_size=SIZE_LEAF_SIZE,
        )

        # Many equal values would make the tails so narrow that every other value looked wrong.
        tail_rows = rows[is_trusted & profile.thin_out_mode(values)]
        oddness = self._signed_oddness(tail_rows)
        self._lower_tail = Tail(-oddness, LOWER_TAIL)
        self._upper_tail = Tail(oddness, UPPER_TAIL)

    def oddness(self, rows: Rows) -> np.ndarray:
        """Return log(1 + |error| / typical error) for each row's cell."""
        return abs(self._signed_oddness(rows))

    def score(self, rows: Rows) -> np.ndarray:
        """Return each cell's score, from the tail on its side of the expected value."""
        oddness = self._signed_oddness(rows)
        score_below = self._lower_tail.score(-oddness)
        score_above = self._upper_tail.score(oddness)
        return np.where(oddness < 0, score_below, score_above)

    def usual_values(self, rows: Rows, max_score: float) -> UsualValues:
        """Return the expected values, and those below and above them that score `max_score`.

        All three are clipped to the profile's bounds, so an end of the range may score less.
        """
        expectation = self._expect(rows)
        n_errors_below = np.expm1(self._lower_tail.oddness_at(max_score))
        n_errors_above = np.expm1(self._upper_tail.oddness_at(max_score))
        bounds = self._profile.bounds
        return UsualValues(
            expected=expectation.values.clip(*bounds),
            low=expectation.below.values_at(-n_errors_below).clip(*bounds),
            high=expectation.above.values_at(n_errors_above).clip(*bounds),
        )

    def _fit_regression(
        self, rows: Rows, strengths: np.ndarray
    ) -> tuple[Transform, RobustRegression, list[Term]]:
        """Return the transform that makes the column likeliest, its regression and the terms."""
        offered: list[Term] = []
        # The column's own strength is −inf, so it is the only one that `above` rules out.
        for column in largest(strengths, at_most=MAX_REGRESSION_COLUMNS, above=-np.inf):
            offered += [Term(column, position) for position in range(self.profiles[column].n_terms)]
        term_values = self._term_values(offered, rows)

        values = rows.values[:, self.column]
        regressions = []
        losses = []
        for transform in self._profile.transforms:
            target = transform.forward(values)
            # A rounded value stands for an interval, whose width is here in the transform's units.
            widths = transform.forward(values + self._profile.rounding_step) - target + TINY
            regression = RobustRegression(term_values, target, rounding_error=np.median(widths) / 2)
            regressions.append(regression)
            # The loss is −log(density), which depends on the units. −log(density × width) is that
            # of a probability, and can be compared between transforms.
            losses.append(regression.loss - np.log(widths).mean())

        best = losses.index(min(losses))
        chosen_terms = [offered[k] for k in regressions[best].chosen]
        return self._profile.transforms[best], regressions[best], chosen_terms

    def _fit_forest(
        self, rows: Rows, split_columns: np.ndarray
    ) -> tuple[Forest, np.ndarray, np.ndarray]:
        """Fit a forest to the regression's residuals, and again if some values look mistaken.

        Return the last forest, each row's remaining error in the transform's units, and a mask of
        the rows that look correct by that forest.
        """
        values = rows.values[:, self.column]
        target = self._transform.forward(values)
        linear_part, _ = self._predict_linear_part(rows)
        residuals = target - linear_part
        is_trusted = np.ones(len(rows), bool)
        for _attempt in range(MAX_FOREST_FITS):
            forest = Forest(
                rows[is_trusted],
                split_columns,
                residuals[is_trusted],
                n_pairs=N_PAIRS,
                leaf_size=LEAF_SIZE,
            )
            errors = residuals - forest.predict(rows)
            predictions = target - errors  # the linear part plus the forest's
            expected = self._transform.inverse(predictions.clip(*self._transformed_bounds))
            is_trusted = ~self._profile.stands_apart(values, expected, MISTAKE_VALLEY_DEPTH)
            if is_trusted.all():
                break
        return forest, errors, is_trusted

    def _term_values(self, terms: list[Term], rows: Rows) -> np.ndarray:
        """Return the value of each term in each row, with shape (n_rows, n_terms)."""
        term_values = np.empty((len(rows), len(terms)), order="F")
        for k, (column, position) in enumerate(terms):
            term_values[:, k] = self.profiles[column].term(rows.values[:, column], position)
        return term_values

    def _predict_linear_part(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Return the regression's predictions, and the variance that missing terms add to them.

        Both are in the transform's units. The predictions are clipped to the profile's bounds.
        """
        predictions, added_variance = self._regression.predict(self._term_values(self._terms, rows))
        return predictions.clip(*self._transformed_bounds), added_variance

    def _expect(self, rows: Rows) -> Expectation:
        """Return each row's expected value, and the typical error below and above it."""
        transform = self._transform
        linear_part, added_variance = self._predict_linear_part(rows)
        centre = (linear_part + self._forest.predict(rows)).clip(*self._transformed_bounds)
        expected = transform.inverse(centre)

        rounding_error = transform.forward(expected + self._profile.rounding_step / 2) - centre
        size = np.sqrt(self._size_forest.predict(rows) ** 2 + added_variance + rounding_error**2)

        # `size` is in the units of the regression's transform, and each side may use another. So
        # the two values that are one typical error away are found in the column's own unit.
        one_error_below = transform.inverse(centre - size)
        one_error_above = transform.inverse(centre + size)
        # Where 100 is expected, 10 and 1 are about equally far off as differences, but not as
        # ratios. So a shortfall is measured as a ratio if the column allows it. An excess can grow
        # without limit, and is always measured as a difference.
        return Expectation(
            expected,
            below=_error_scale(self._profile.ratio_transform, expected, one_error_below),
            above=_error_scale(self._profile.linear, expected, one_error_above),
        )

    def _signed_oddness(self, rows: Rows) -> np.ndarray:
        """Return each cell's oddness, with a minus sign if it is below the expected value."""
        values = rows.values[:, self.column]
        expectation = self._expect(rows)
        shortfall = expectation.below.oddness(values)
        excess = expectation.above.oddness(values)
        return np.where(values < expectation.values, -shortfall, excess)


def _error_scale(
    transform: Transform, expected: np.ndarray, one_error_away: np.ndarray
) -> ErrorScale:
    """Return the scale centred on `expected`, whose typical error reaches to `one_error_away`.

    Both arrays are in the column's own unit, and the scale is in the transform's units.
    """
    centre = transform.forward(expected)
    size = abs(transform.forward(one_error_away) - centre) + TINY
    return ErrorScale(transform, centre, size)


def _quantile_groups(values: np.ndarray) -> np.ndarray:
    """Return the group of each value, from 0 for the lowest. Equal values share a group."""
    n_smaller = np.sort(values).searchsorted(values)
    return n_smaller * N_QUANTILE_GROUPS // len(values)
