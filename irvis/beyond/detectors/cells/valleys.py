"""Tell a cluster of mistakes from the tail of a distribution.

A true tail thins out: the further out we look, the fewer values there are. Mistakes such as a
slipped decimal point lie beyond a valley, which is a stretch that holds far fewer values than lie
beyond it. Finding them lets the models leave them out, so that they cannot hide one another.
"""

import numpy as np

from irvis.beyond.detectors.robust_units import lower_quantile

MIN_VALLEY_WIDTH = np.log(2)  # on a logarithmic scale, so a valley spans at least a doubling
# If more than this share of a column lies beyond a valley on one side, it is a real group.
MAX_MISTAKE_SHARE = 0.1


def is_beyond_valley(log_ratios: np.ndarray, depth: int) -> np.ndarray:
    """Return which values lie beyond a valley, on either side.

    Parameters
    ----------
    log_ratios : ndarray of shape (n_values,)
        The logarithm of each value's ratio to what is expected, so 0 is ordinary.
    depth : int
        A stretch is a valley if more than `depth` times as many values lie beyond it as in it.

    Examples
    --------
    >>> ratios = np.append(np.linspace(0.8, 1.2, 50), [10, 11, 0.01])
    >>> ratios[is_beyond_valley(np.log(ratios), depth=2)].tolist()
    [10.0, 11.0, 0.01]
    """
    # Among widely spread values, a valley must be as wide as their typical departure.
    width = max(MIN_VALLEY_WIDTH, lower_quantile(abs(log_ratios), 0.5))
    is_too_high = log_ratios >= _upper_cut(log_ratios, width, depth)
    is_too_low = -log_ratios >= _upper_cut(-log_ratios, width, depth)
    return is_too_high | is_too_low


def _upper_cut(values: np.ndarray, width: float, depth: int) -> float:
    """Return the first value beyond the clearest upper valley, or infinity if there is no valley.

    Every value is tried as the cut. Its valley is the stretch of the given width just below it.
    """
    cuts = np.sort(values)
    n_below = np.arange(len(cuts))
    n_beyond = len(cuts) - n_below
    n_in_valley = n_below - cuts.searchsorted(cuts - width)
    surplus = n_beyond - depth * n_in_valley
    is_valley = (surplus > 0) & (n_beyond <= len(cuts) * MAX_MISTAKE_SHARE)
    if not is_valley.any():
        return np.inf
    return cuts[is_valley][surplus[is_valley].argmax()]
