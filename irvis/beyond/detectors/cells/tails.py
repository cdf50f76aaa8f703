"""Turn a cell's oddness into a score, which is −log of the probability of so odd a value.

Oddness is the logarithm of a ratio, such as that of an error to the usual error. Up to the 95th
percentile, the probability is counted among the training cells. Beyond it there are too few cells
to count, so the oddness is taken to have an exponential tail. That is a Pareto tail for the ratio
itself, which is heavy enough for real data.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

TAIL_SHARE = 0.05  # the exponential tail is fitted to this share of the sample
N_QUANTILES = 10  # from the median to the start of the tail; the score is linear between them
QUANTILE_NUDGE = 1e-6  # sets equal quantiles apart, since interpolation needs them to rise
MAX_TAIL_SCORE = 1e4  # the tail adds at most this to a score, far more than any real cell gets

# The tail's scale is estimated as if this many more cells had shown a scale of PRIOR_SCALE_RATIO
# times the minimum. This makes a small table cautious, and hardly affects a large one.
N_PRIOR_CELLS = 10
PRIOR_SCALE_RATIO = 1.5
# One cell counts for at most this many typical excesses, so a gross mistake cannot fatten the tail.
MAX_EXCESS_RATIO = 8


class TailSettings(NamedTuple):
    """How cautious a `Tail` is. Larger values give lower scores."""

    # No quantile lies below this multiple of the oddness log(1 + z) of standard normal errors z.
    min_width: float
    # The exponential tail's scale is at least this. It is the oddness that adds 1 to the score.
    min_scale: float
    # The part of the estimated scale that exceeds the minimum is multiplied by this.
    stretch: float


class Tail:
    """A rising curve from oddness to the score −log(2 × P(at least this oddness)).

    The factor 2 makes the test two-sided, so the median oddness and anything below it score 0.

    Parameters
    ----------
    sample : ndarray of shape (n_cells,)
        The oddness of some training cells, at least one. Cells that depart in the opposite
        direction have negative values.
    settings : TailSettings
        The lower limits on the tail.

    Examples
    --------
    One value in twenty exceeds 0.9 here, so 0.9 scores −log(2 × 0.05).

    >>> tail = Tail(np.linspace(-1, 1, 1001), TailSettings(min_width=0, min_scale=0.1, stretch=1))
    >>> tail.score(np.array([0.5, 0.9, 1.9])).round(1).tolist()
    [0.7, 2.3, 12.3]
    """

    def __init__(self, sample: np.ndarray, settings: TailSettings) -> None:
        shares = np.linspace(0.5, TAIL_SHARE, N_QUANTILES)  # of the sample, above each quantile
        normal_oddness = np.log1p(-ndtri(shares))
        quantiles = np.quantile(sample, 1 - shares).clip(min=settings.min_width * normal_oddness)
        quantiles += QUANTILE_NUDGE / shares
        scores = -np.log(2 * shares)
        # An exponential tail is a straight line on this curve, so one far point describes it.
        far_oddness = quantiles[-1] + MAX_TAIL_SCORE * _exponential_scale(sample, settings)
        self._oddness = np.append(quantiles, far_oddness)
        self._scores = np.append(scores, scores[-1] + MAX_TAIL_SCORE)

    def score(self, oddness: np.ndarray) -> np.ndarray:
        """Return the score of each oddness."""
        return np.interp(oddness, self._oddness, self._scores)

    def oddness_at(self, score: float) -> float:
        """Return the oddness that gets the given score."""
        return np.interp(score, self._scores, self._oddness)


def _exponential_scale(sample: np.ndarray, settings: TailSettings) -> float:
    """Return the mean excess of the largest values over the start of the tail (Hill's estimator).

    The mean is made robust and cautious, as the constants and the settings describe.
    """
    first_in_tail = int(len(sample) * (1 - TAIL_SHARE))
    tail_values = np.sort(sample.clip(min=0))[first_in_tail:]
    excesses = tail_values - tail_values[0]
    n_excesses = len(excesses) - 1  # the first is 0 by construction
    max_excess = MAX_EXCESS_RATIO * (np.median(excesses) + settings.min_scale)
    prior_total = N_PRIOR_CELLS * PRIOR_SCALE_RATIO * settings.min_scale
    mean_excess = (excesses.clip(max=max_excess).sum() + prior_total) / (n_excesses + N_PRIOR_CELLS)
    return settings.min_scale + settings.stretch * max(mean_excess - settings.min_scale, 0)
