"""The rules that give every verdict. They were set knowing the results of a cell-by-cell rule."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

VERDICTS = ["exact", "consistent", "inconclusive", "differs", "not run", "described"]
TOLERANCE = 0.05  # of a share, an AUC or an outlier factor, all of which run from 0 to 1
SPREADS = 2
LEVEL = 0.05
MOSTLY = 0.8
WORTHWHILE = 0.02  # the least gain in AUC, MCC or R² that we would call one
SHUFFLES = 200
FEW = 5  # controls, below which each must fail

RULE = f"""\
| A claim that is | is *consistent* if | *differs* if |
|---|---|---|
| **a table or curve** | its distance from the print is within the tolerance, at most {LEVEL:.0%} \
of the controls come as near, and the control lies beyond the tolerance | its distance \
exceeds the tolerance |
| **a statement** | it holds in at least {MOSTLY:.0%} of our repeats, and is not as true of \
most other methods | it holds in at most \
{1 - MOSTLY:.0%} of them |
| **a gain over data sets** | its {1 - LEVEL:.0%} interval lies above 0 | the interval lies below \
{WORTHWHILE}, and the same test detects its control, if it has one |

Anything between is *inconclusive*. The distance is the root mean square difference between the
print and our mean. The tolerance is {TOLERANCE} on a scale from 0 to 1 or, if that is more,
{SPREADS} times the distance of one of our own repeats. A control is a wrong answer: another method,
a shuffled table, or doing nothing. Of {FEW} or more we take the median, and of fewer the nearest.

Values that a paper determines fully are *exact* if all round to the printed digits, and otherwise
they differ. *Not run* means that the data could not be had, and *described* that there is nothing
to test.
"""


def rounds_to(value: ArrayLike, printed: str) -> np.ndarray:
    """Whether a number gives the printed digits."""
    half = 0.5 * 10.0 ** -len(printed.partition(".")[2])
    return np.abs(np.asarray(value) - float(printed)) <= half * (1 + 1e-9)


def distance(one: ArrayLike, other: ArrayLike) -> float:
    """The root mean square difference."""
    return float(np.sqrt(np.mean((np.asarray(one, float) - np.asarray(other, float)) ** 2)))


def shuffles(table: ArrayLike, axis: int = -1) -> list[np.ndarray]:
    """Controls: the table with its columns (or rows) in other orders, none in its own place."""
    values, rng = np.asarray(table, float), np.random.default_rng(0)
    size = values.shape[axis]
    orders = (rng.permutation(size) for _ in range(3 * SHUFFLES))
    moved = [order for order in orders if (order != np.arange(size)).all()]
    return [values.take(order, axis) for order in moved[:SHUFFLES]]


def typical(controls: np.ndarray) -> float:
    return float(np.median(controls) if len(controls) >= FEW else controls.min())


def by_distance(ours: float, tolerance: float, controls: np.ndarray) -> str:
    if ours > tolerance:
        return "differs"
    apart = controls.size and np.mean(controls <= ours) <= LEVEL and typical(controls) > tolerance
    return "consistent" if apart else "inconclusive"


def by_repeats(holds: np.ndarray, of_others: np.ndarray) -> str:
    if holds.mean() >= MOSTLY:
        return "inconclusive" if of_others.size and of_others.mean() >= MOSTLY else "consistent"
    return "differs" if (~holds).mean() >= MOSTLY else "inconclusive"


def interval(gains: np.ndarray) -> tuple[float, float]:
    """Student's interval for the mean gain, with the data set as the unit."""
    if len(gains) < 2:
        return -np.inf, np.inf
    margin = stats.t.ppf(1 - LEVEL / 2, len(gains) - 1) * gains.std(ddof=1) / len(gains) ** 0.5
    return gains.mean() - margin, gains.mean() + margin


def by_interval(gains: np.ndarray, control: np.ndarray | None) -> str:
    low, high = interval(gains)
    if low > 0:
        return "consistent"
    able = control is None or interval(control)[0] > 0
    return "differs" if high < WORTHWHILE and able else "inconclusive"
