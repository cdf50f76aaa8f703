"""A robust linear regression that chooses its own terms, and predicts from those that are known.

It captures what trees cannot: exact relations such as total = net + tax. scikit-learn's robust
regressions accept no missing values, and imputing a term would make a correct cell look wrong. Here
the least-squares problem is solved once for every pattern of missing terms, which takes only the
Gram matrix. (`HuberRegressor` on imputed terms was slower when it was tried, and led to the right
cell less often.)

A term is one input of the regression. Terms and target come in standard units: centred on their
medians and divided by a robust spread, or 0 and 1 for a term that indicates a level.

A design matrix in this module has one column for each term, then a column of ones for the
intercept, and last the target. So `[:TARGET]` selects the terms and the intercept. Its Gram matrix
holds the weighted sum of products of every two columns.
"""

from typing import NamedTuple

import numpy as np

INTERCEPT = -2  # the places of the last two columns of a design matrix
TARGET = -1

MAX_TERMS = 8  # there are 2 ** MAX_TERMS patterns of missing terms to solve
# A row is complete if it has all chosen terms. A term is added only if enough such rows remain:
# this share of all rows, and MIN_COMPLETE_ROWS plus ROWS_PER_TERM for each term already chosen.
MIN_COMPLETE_SHARE = 0.25
MIN_COMPLETE_ROWS = 10
ROWS_PER_TERM = 5

# In the first round all values are clipped to this many standard units. Otherwise a few extreme
# rows could pull the fit through themselves, and would never get a low weight.
FIRST_ROUND_LIMIT = 5
N_REWEIGHTINGS = 3  # in each round; more would cost time and move the fit little
# A row whose error is this many times the median error gets half the weight.
HALF_WEIGHT_ERROR = 4
# A row that lacks a chosen term has no comparable error, and is left out of the fit. It starts the
# next round, which may choose other terms, with this middling weight.
INCOMPLETE_ROW_WEIGHT = 0.5

# A diagonal entry d grows by RIDGE × (d + 1). So the equations can be solved even if terms are
# collinear, or if an unused term's row is all zeros.
RIDGE = 1e-9
# A sum of squares is negligible below this share of its first size, plus TINY_SUM_OF_SQUARES.
NEGLIGIBLE_SHARE = 1e-7
TINY_SUM_OF_SQUARES = 1e-12


class RobustRegression:
    """A linear regression on a few of the offered terms, in which large errors count for little.

    Each of three rounds chooses the terms under the current weights of the rows, and then refits
    with Cauchy weights (iteratively reweighted least squares).

    Parameters
    ----------
    terms : ndarray of shape (n_rows, n_offered)
        The terms on offer, in standard units, with NaN for a missing value.
    target : ndarray of shape (n_rows,)
        The values to predict, in standard units. None is missing.
    rounding_error : float
        The error that the target's limited precision may cause. It is added to the scale of the
        errors, to keep that above zero.

    Attributes
    ----------
    chosen : list of int
        The columns of `terms` that the regression uses.
    loss : float
        The mean negative log-likelihood of the errors under a Cauchy law, up to a constant.

    Examples
    --------
    The outlier in the first row does not disturb the fit. Without its term, the regression
    predicts about the mean, and reports the variance that the term would have explained.

    >>> x = np.linspace(-1, 1, 101)
    >>> target = 2 * x + 1
    >>> target[0] = 50
    >>> regression = RobustRegression(x[:, None], target, rounding_error=0.01)
    >>> predictions, variances = regression.predict(np.array([[0.5], [np.nan]]))
    >>> predictions.round(1).tolist(), variances.round(1).tolist()
    ([2.0, 1.0], [0.0, 1.3])
    """

    def __init__(self, terms: np.ndarray, target: np.ndarray, rounding_error: float) -> None:
        is_known = ~np.isnan(terms)
        # A missing term enters as 0: the median of a number, or an indicator that is off.
        design = np.column_stack([np.nan_to_num(terms), np.ones(len(target)), target])
        clipped = design.clip(-FIRST_ROUND_LIMIT, FIRST_ROUND_LIMIT)
        weights = np.ones(len(target))
        for round_design in (clipped, design, design):
            self.chosen = _choose_terms(_gram(round_design, weights), is_known)
            columns = [*self.chosen, INTERCEPT, TARGET]
            is_complete = is_known[:, self.chosen].all(axis=1)
            fit = _reweight(
                round_design[:, columns], design[:, columns], weights, is_complete, rounding_error
            )
            weights = fit.weights
        self.loss = fit.loss

        # Fit again for each pattern of missing terms, in the order of `_pattern_numbers`.
        self._coefficients = _solve(fit.gram, _columns_in_each_pattern(len(self.chosen)))
        total_weight = fit.gram[INTERCEPT, INTERCEPT]
        # The part of the target's mean square that a fit explains. The rest is its error variance.
        explained = self._coefficients @ fit.gram[TARGET, :TARGET] / total_weight
        explained_with_all_terms = explained[0]
        self._added_variances = (explained_with_all_terms - explained).clip(min=0)

    def predict(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's prediction, and the variance that its missing terms add to the error.

        `terms` holds only the chosen terms, so its shape is (n_rows, len(chosen)).
        """
        patterns = _pattern_numbers(np.isnan(terms))
        coefficients = self._coefficients[patterns]  # each row's slopes, and last its intercept
        predictions = coefficients[:, -1]
        # Term by term, so that a row's sum is rounded alike in any batch.
        for slope, term in zip(coefficients[:, :-1].T, np.nan_to_num(terms).T, strict=True):
            predictions = predictions + slope * term
        return predictions, self._added_variances[patterns]


class _WeightedFit(NamedTuple):
    """The outcome of one round of reweighting."""

    gram: np.ndarray  # of the complete rows, from which the last coefficients were solved
    weights: np.ndarray  # of all rows, from the errors of those coefficients
    loss: float


def _reweight(
    round_design: np.ndarray,
    true_design: np.ndarray,
    weights: np.ndarray,
    is_complete: np.ndarray,
    rounding_error: float,
) -> _WeightedFit:
    """Fit the complete rows and lower the weights of those with large errors, a few times over.

    The coefficients come from `round_design`, which may be clipped, and the errors from
    `true_design`, which is not. Both hold only the chosen terms.
    """
    use_all = np.ones(true_design.shape[1] - 1, bool)
    for _ in range(N_REWEIGHTINGS):
        gram = _gram(round_design, np.where(is_complete, weights, 0))
        errors = true_design[:, TARGET] - true_design[:, :TARGET] @ _solve(gram, use_all)
        scale = HALF_WEIGHT_ERROR * np.median(abs(errors[is_complete])) + rounding_error
        cauchy_weights = 1 / (1 + (errors / scale) ** 2)
        weights = np.where(is_complete, cauchy_weights, INCOMPLETE_ROW_WEIGHT)
    # The Cauchy density of an error is its weight divided by π × scale.
    loss = np.mean(np.log(scale / weights), where=is_complete)
    return _WeightedFit(gram, weights, loss)


def _choose_terms(gram: np.ndarray, is_known: np.ndarray) -> list[int]:
    """Return the terms picked by forward selection, given where each is known (n_rows, n_terms).

    A term's gain is the amount by which it would lower the target's residual sum of squares. The
    term with the largest gain is added, until that gain is no more than chance could give.
    """
    n_rows, n_terms = is_known.shape
    if n_terms == 0:
        return []
    negligible = NEGLIGIBLE_SHARE * np.diag(gram) + TINY_SUM_OF_SQUARES
    gram = _regress_out(gram, INTERCEPT)
    is_complete = np.ones(n_rows, bool)
    chosen: list[int] = []
    while len(chosen) < MAX_TERMS:
        unexplained = np.diag(gram)  # each column's residual sum of squares
        products_with_target = gram[TARGET, :n_terms]
        gains = products_with_target**2 / np.maximum(unexplained, negligible)[:n_terms]
        adds_something = unexplained[:n_terms] > negligible[:n_terms]
        rows_needed = max(
            MIN_COMPLETE_SHARE * n_rows, MIN_COMPLETE_ROWS + ROWS_PER_TERM * len(chosen)
        )
        leaves_enough_rows = is_known[is_complete].sum(axis=0) >= rows_needed
        gains = np.where(adds_something & leaves_enough_rows, gains, 0)

        best = int(gains.argmax())
        # The largest of k chance gains is about 2 log k times the residual variance. Taking
        # k = n_rows × n_terms, and not just n_terms, errs on the side of fewer terms.
        chance_gain = unexplained[TARGET] * 2 * np.log(n_rows * n_terms) / n_rows
        if gains[best] <= max(chance_gain, negligible[TARGET]):
            break
        chosen.append(best)
        is_complete &= is_known[:, best]
        gram = _regress_out(gram, best)
    return chosen


def _gram(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weighted sum of products for every two columns of a design matrix."""
    return (design.T * weights) @ design


def _regress_out(gram: np.ndarray, column: int) -> np.ndarray:
    """Return the Gram matrix of the residuals that remain after regressing on one column."""
    return gram - np.outer(gram[column], gram[column] / gram[column, column])


def _solve(gram: np.ndarray, is_used: np.ndarray) -> np.ndarray:
    """Return the least-squares coefficients of the terms and the intercept, with 0 where unused.

    `is_used` has shape (n_terms + 1,), or (n_patterns, n_terms + 1) to solve for many choices of
    terms at once. The result has the same shape.
    """
    both_used = is_used[..., :, None] & is_used[..., None, :]
    left_side = np.where(both_used, gram[:TARGET, :TARGET], 0)
    left_side += RIDGE * (left_side + 1) * np.eye(left_side.shape[-1])
    right_side = np.where(is_used, gram[TARGET, :TARGET], 0)
    return np.linalg.solve(left_side, right_side[..., None])[..., 0]


def _pattern_numbers(is_missing: np.ndarray) -> np.ndarray:
    """Return a number for each row's pattern of missing terms, to which term k adds 2 ** k.

    >>> _pattern_numbers(np.array([[False, False], [True, False], [True, True]])).tolist()
    [0, 1, 3]
    """
    return is_missing.astype(int) @ 2 ** np.arange(is_missing.shape[1])


def _columns_in_each_pattern(n_terms: int) -> np.ndarray:
    """Return, for each pattern number in turn, which terms are known, and True for the intercept.

    >>> _columns_in_each_pattern(2).astype(int).tolist()
    [[1, 1, 1], [0, 1, 1], [1, 0, 1], [0, 0, 1]]
    """
    patterns = np.arange(2**n_terms)
    binary_digits = patterns[:, None] // 2 ** np.arange(n_terms) % 2
    return np.column_stack([binary_digits == 0, np.ones(len(patterns), bool)])
