"""The tests that give every verdict: `exact`, `near`, `holds` and `gain`. Each returns `Evidence`.

Our side is empty, or in `exact` None, where it was not run. It holds NaN where a run failed, and
then there is no verdict.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

VERDICTS = ["exact", "consistent", "inconclusive", "differs", "not run", "no verdict", "described"]
TOLERANCE = 0.05  # of a share, an AUC or an outlier factor, all of which run from 0 to 1
SPREADS = 2
LEVEL = 0.05
MOSTLY = 0.8
WORTHWHILE = 0.02  # the least gain in AUC, MCC or R² that we would call one
FEW = 5  # controls, below which each must fail

RULE = f"""\
| A claim that is | is *consistent* if | *differs* if |
|---|---|---|
| **a table or curve** | its distance from the print is within the tolerance, at most {LEVEL:.0%} \
of the controls come as near, and the control lies beyond the tolerance | its distance \
exceeds the tolerance |
| **a statement** | it holds in at least {MOSTLY:.0%} of our distinct runs, and is not as true of \
most other methods | it holds in at most \
{1 - MOSTLY:.0%} of them |
| **a gain over data sets** | its {1 - LEVEL:.0%} interval lies above 0 | the interval lies below \
{WORTHWHILE}, and the same test detects its control, if it has one |

Anything between is *inconclusive*, and so is a test on a table that we know is not the paper's. The
distance is the root mean square difference between the print and our mean, in a table's worst
column. The tolerance is {TOLERANCE} on a scale from 0 to 1 or, if that is more, {SPREADS} times the
distance of one of our own repeats. A control is a wrong answer: another method, another table, or
doing nothing. Of {FEW} or more we take the median, and of fewer the nearest.

Values that a paper determines fully are *exact* if all round to the printed digits, and otherwise
they differ. *Not run* means that this run lacked the data sets or the parameters that the test
needs, *no verdict* that a computation failed, and *described* that there is nothing to test. A
claim that was checked on only some of its data sets says on how many.
"""


class Evidence(NamedTuple):
    verdict: str = "not run"
    published: str = ""
    ours: str = ""
    spread: str = ""
    criterion: str = ""
    control: str = ""

    def _ipython_display_(self) -> None:
        """A cell that ends by entering a claim shows nothing."""

    def doubted(self, reason: str) -> "Evidence":
        """The same numbers, which for a `reason` (if there is one) decide nothing."""
        if not reason or not self.is_result:
            return self
        return self._replace(verdict="inconclusive", ours=f"{self.ours}, but {reason}")

    def checked_on(self, at_hand: Collection[str], claimed: Collection[str]) -> "Evidence":
        """The same, saying how many of the data sets `claimed` were `at_hand`, unless all were."""
        checked = sum(name in at_hand for name in claimed)
        if checked == len(claimed) or not self.is_result:
            return self
        return self._replace(ours=f"{checked} of {len(claimed)} sets checked: {self.ours}")

    @property
    def is_result(self) -> bool:
        """Whether the test ran, and gave numbers."""
        return self.verdict not in ("not run", FAILED.verdict)


DESCRIBED = Evidence("described")
FAILED = Evidence("no verdict", ours="a run failed")


def any_failed(*results: Any) -> bool:
    """Whether any of these numbers, truth values or arrays of them holds NaN."""
    return any(pd.isna(np.asarray(result)).any() for result in results)


def exact(pairs: Mapping[Any, tuple[Any, Any]]) -> Evidence:
    """Values that a paper determines fully: {name: (printed, as text; ours, a number or text)}."""
    ran = {name: (str(a), b) for name, (a, b) in pairs.items() if b is not None}
    if any_failed(*(ours for _, ours in ran.values())):
        return FAILED
    wrong = []
    for name, (printed, ours) in ran.items():
        if not isinstance(ours, str):
            ours = printed if rounds_to(ours, printed) else f"{ours:.{_places(printed)}f}"
        if ours != printed:
            wrong.append(f"{name}: {ours}, not {printed}")
    absent = f"{len(pairs) - len(ran)} not run" if len(ran) < len(pairs) else ""
    found = Evidence("not run", f"{len(pairs)} values", "", absent, "all give the printed digits")
    if not ran:
        return found
    tally = f"{len(ran) - len(wrong)} of {len(ran)} match"
    if absent:
        tally += f", with {len(pairs) - len(ran)} of the {len(pairs)} values not run"
    return found._replace(
        verdict="differs" if wrong else "exact", ours="; ".join([tally, *wrong[:3]])
    )


def near(
    printed: ArrayLike, runs: Any, controls: Iterable[ArrayLike], control: str, unit: str
) -> Evidence:
    """A list, or a table by its worst column. `runs` has one like `printed` for each repeat.

    `controls` are wrong answers of the same shape, and `control` says what they are.
    """
    found = Evidence(published=f"{np.size(printed)} values", criterion=f"rms distance in {unit}")
    if not np.size(runs):
        return found
    controls = list(controls)
    if any_failed(printed, runs, *controls):
        return FAILED
    repeats = np.asarray(runs, float).reshape(-1, *np.shape(printed))
    ours = distance(printed, repeats.mean(axis=0))
    noise = distance(repeats.std(axis=0, ddof=min(len(repeats) - 1, 1)), 0)
    tolerance = max(TOLERANCE, SPREADS * noise)
    wrong = np.array([distance(printed, each) for each in controls])
    typical = np.median(wrong) if len(wrong) >= FEW else min(wrong, default=0)
    apart = typical > tolerance and np.mean(wrong <= ours) <= LEVEL
    return found._replace(
        verdict="differs" if ours > tolerance else "consistent" if apart else "inconclusive",
        ours=f"distance {ours:.3f}",
        spread=f"{noise:.3f}",
        criterion=f"{found.criterion} at most {tolerance:.3f}, which the control must exceed",
        control=f"{control}: {typical:.3f}",
    )


def holds(truth: ArrayLike, of_others: ArrayLike = ()) -> Evidence:
    """A claim in words: whether it is true, once or in each run.

    `of_others` is the control: whether it would be, with each other method in its subject's place.
    """
    if not np.size(truth):
        return Evidence(published="stated")
    if any_failed(truth, of_others):
        return FAILED
    own, others = np.ravel(truth).astype(bool), np.ravel(of_others)
    true = own.mean() >= MOSTLY and not (others.size and others.mean() >= MOSTLY)
    return Evidence(
        "consistent" if true else "differs" if (~own).mean() >= MOSTLY else "inconclusive",
        "stated",
        f"true in {own.sum()} of {own.size} runs" if own.size > 1 else str(own[0]).lower(),
        control=f"as true of {others.sum()} of {others.size} other methods" if others.size else "",
    )


def as_evidence(found: Any) -> Evidence:
    return found if isinstance(found, Evidence) else holds(found)


def gain(gains: Any, unit: str, control: tuple[str, Any] | None = None) -> Evidence:
    """A claim of being better, from the gain on each data set.

    `control` names a gain that is surely real, to show whether the test could detect one.
    """

    def summary(values: Any) -> str:
        return "{:+.3f} ({:+.3f} to {:+.3f})".format(np.mean(values), *interval(values))

    rule = f"interval of the mean gain in {unit} above 0; it differs if below {WORTHWHILE}"
    if not len(gains):
        return Evidence(published="stated", criterion=rule)
    if any_failed(gains, control[1] if control else ()):
        return FAILED
    low, high = interval(gains)
    able = control is None or interval(control[1])[0] > 0
    return Evidence(
        "consistent" if low > 0 else "differs" if high < WORTHWHILE and able else "inconclusive",
        "stated",
        summary(gains),
        f"{len(gains)} data sets",
        rule,
        f"{control[0]}: {summary(control[1])}" if control else "no gain: 0",
    )


def _places(printed: str) -> int:
    return len(printed.partition(".")[2])


def rounds_to(value: ArrayLike, printed: str) -> np.ndarray:
    """Whether a number gives the printed digits."""
    half = 0.5 * 10.0 ** -_places(printed)
    return np.abs(np.asarray(value) - float(printed)) <= half * (1 + 1e-9)


def distance(one: ArrayLike, other: ArrayLike) -> float:
    """The root mean square difference, or of two tables the largest in any column."""
    squares = (np.asarray(one, float) - np.asarray(other, float)) ** 2
    return float(np.sqrt(squares.mean(axis=0)).max())


def interval(gains: ArrayLike) -> tuple[float, float]:
    """Student's interval for the mean gain, with the data set as the unit."""
    x = np.asarray(gains, float)
    if len(x) < 2:
        return -np.inf, np.inf
    margin = stdtrit(len(x) - 1, 1 - LEVEL / 2) * x.std(ddof=1) / len(x) ** 0.5
    return x.mean() - margin, x.mean() + margin
