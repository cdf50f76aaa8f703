"""Definition 3.4 with n × n matrices and BLAS: the benchmark's peer, and a second oracle."""

import numpy as np

ROUNDING = 1e-12  # so that decimals exactly λ apart are tolerant


def dense_factor(X, lam):
    """Return the outlier factor of each row of an n × m array, with NaN for a missing value."""
    n, m = X.shape
    clashes_on = [~tolerance(column, lam) for column in X.T]
    n_clashes = sum(clashes.astype(np.int16) for clashes in clashes_on)
    total = np.zeros(n)
    for a in range(m):
        granules = (~clashes_on[a]).astype(np.float32)  # floats, so that BLAS multiplies them
        share = granules.sum(axis=0, dtype=float) / n
        clashes_without_a = n_clashes - clashes_on[a]
        accuracy_sum = np.zeros(n)
        for b in range(m):
            if b == a:
                accuracy_sum += accuracies(clashes_without_a == 0, granules)
            else:
                accuracy_sum += (accuracies(clashes_without_a == clashes_on[b], granules) + 1) / 2
        weight = 1 - np.cbrt(share)  # equation 20
        degree_of_outlierness = 1 - share * accuracy_sum / m  # equation 18
        total += weight * degree_of_outlierness
    return total / m


def tolerance(column, lam):
    """Return the n × n matrix that says which rows tolerate each other on one column."""
    is_missing = np.isnan(column)
    values = np.unique(column[~is_missing])
    value_range = np.ptp(values) if len(values) > 1 else 1
    distance = np.abs(column[:, None] - column) / value_range
    distance[is_missing[:, None] | is_missing] = 1 - 1 / len(values)
    distance[is_missing[:, None] & is_missing] = 1 - 1 / len(values) ** 2
    np.fill_diagonal(distance, 0)
    return distance <= lam * (1 + ROUNDING)


def accuracies(relation, granules):
    """Return the accuracy of each row's granule in a relation (equation 17). Both are n × n."""
    classes = relation.astype(np.float32)
    overlap = classes @ granules  # [x, o]: the rows in both the class of x and the granule of o
    lower = (overlap == classes.sum(axis=1)[:, None]).sum(axis=0)
    upper = (overlap > 0).sum(axis=0)
    return lower / upper
