"""The tests that give every verdict: `exact`, `near`, `holds` and `gain`. Each returns `Evidence`.

Our side is empty, or in `exact` None, where it was not run. It holds NaN where a run failed, and
then there is no verdict. A control never changes a verdict: it fills the field `tells_apart`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

RESULTS = ["exact", "consistent", "inconclusive", "differs"]  # from agreement to disagreement
VERDICTS = [*RESULTS, "not tested", "not run", "no verdict"]
TOLERANCE = 0.05  # of a share, an AUC or an outlier factor, all of which run from 0 to 1
SPREADS = 2  # the tolerance where the unit is a standard deviation
LEVEL = 0.05
MOSTLY = 0.8
WORTHWHILE = 0.02  # the least gain in AUC, MCC or R² that we would call one

RULE = f"""\
| Verdict | Rule | A made-up example |
|---|---|---|
| **exact** | Nothing is random, and we get the published digits. | The paper gives 0.2424, and we \
get 0.24244. |
| **consistent** | Our mean is within {TOLERANCE} of the published numbers; or a statement is true \
in at least {MOSTLY:.0%} of our runs; or the {1 - LEVEL:.0%} interval of a gain lies above 0. | \
The paper gives 0.90. Our runs give 0.86 and 0.90, so their mean is 0.02 away. |
| **differs** | Nothing is random, and we get other digits; or none of the test's runs comes \
within {TOLERANCE}; or a statement is true in at most {1 - MOSTLY:.0%} of them; or a gain's \
interval reaches 0 and stays below {WORTHWHILE}, the least that we would call a gain. | The paper \
gives 0.90. Our runs give 0.70 and 0.80, so even the nearer is 0.10 away. |
| **inconclusive** | The result lies between those two; or the verdict changes with a reasonable \
choice of ours, such as λ; or the mismatch may come from our copy of the data. | The paper gives \
0.90. Our runs give 0.78 and 0.88: their mean is 0.07 away, but one comes near. |
| **not tested** | There is nothing to measure. | A diagram of a method. |
| **not run** | This run lacked the data or the parameters. | A download was needed, offline. |
| **no verdict** | A computation failed. | A method returned NaN. |

A *distance* is a root mean square difference. For the outlier paper we take a table's worst column,
and a test's runs are its repeats at each λ that we try. DTization's tables mix units, so there we
take all cells together, in standard deviations of our runs, and allow {SPREADS}.

A *control* is the same test on a deliberately wrong answer, or on a gain that is surely real. It
grades the test, and never changes a verdict. Where the control was not judged correctly, the test
is a weak one.
"""


class Evidence(NamedTuple):
    """A verdict and what it rests on, all as text. docs/reproduce.md explains the fields."""

    verdict: str = "not run"
    published: str = ""
    ours: str = ""
    spread: str = ""
    criterion: str = ""
    control: str = ""
    tells_apart: str = ""
    doubt: str = ""

    def _ipython_display_(self) -> None:
        """A cell that ends by entering a claim shows nothing."""

    def doubted(self, reason: str) -> "Evidence":
        """The same, but a mismatch is inconclusive if there is a `reason` why it may be ours."""
        if not reason or self.verdict not in ("differs", "inconclusive"):
            return self
        return self._inconclusive(reason)

    def unless_changed_by(self, choices: Mapping[str, "Evidence"]) -> "Evidence":
        """The same, but inconclusive if one of our other `choices` gives another verdict.

        Each is the same test under another reasonable choice, and is named so: "λ = 0.1".
        """
        if not self.is_result:
            return self
        if FAILED in choices.values():
            return FAILED
        steps = {
            name: abs(RESULTS.index(other.verdict) - RESULTS.index(self.verdict))
            for name, other in choices.items()
            if other.is_result
        }
        if not any(steps.values()):
            return self
        furthest = max(steps, key=lambda name: steps[name])
        other = choices[furthest]
        return self._inconclusive(f"with {furthest} the verdict is '{other.verdict}': {other.ours}")

    def controlled(self, control: str, tells_apart: bool) -> "Evidence":
        """The same, with what a `control` scored, and whether the test got that control right."""
        if not self.is_result:
            return self
        return self._replace(control=control, tells_apart="yes" if tells_apart else "no")

    def checked_on(self, at_hand: Collection[str], claimed: Collection[str]) -> "Evidence":
        """The same, saying how many of the data sets `claimed` were `at_hand`, unless all were."""
        checked = sum(name in at_hand for name in claimed)
        if checked == len(claimed) or not self.is_result:
            return self
        return self._replace(ours=f"{checked} of {len(claimed)} sets checked: {self.ours}")

    @property
    def is_result(self) -> bool:
        """Whether the test ran, and gave numbers."""
        return self.verdict in RESULTS

    def _inconclusive(self, reason: str) -> "Evidence":
        doubt = f"{self.doubt}; {reason}" if self.doubt else reason
        return self._replace(verdict="inconclusive", doubt=doubt)


FAILED = Evidence("no verdict", ours="a run failed")


def not_tested(reason: str) -> Evidence:
    """The evidence for a claim that has no test, for a `reason`."""
    return Evidence("not tested", ours=reason)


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
    found = Evidence("not run", f"{len(pairs)} values", "", absent, "all give the published digits")
    if not ran:
        return found
    tally = f"{len(ran) - len(wrong)} of {len(ran)} match"
    if absent:
        tally += f", with {len(pairs) - len(ran)} of the {len(pairs)} values not run"
    return found._replace(
        verdict="differs" if wrong else "exact", ours="; ".join([tally, *wrong[:3]])
    )


def near(
    printed: ArrayLike,
    runs: Any,
    controls: Iterable[ArrayLike],
    control: str,
    unit: str,
    *,
    other_runs: Iterable[ArrayLike] = (),
    tolerance: float = TOLERANCE,
) -> Evidence:
    """Judge a published list or table by its distance from ours, in the `unit` of its numbers.

    `runs` has one like `printed` for each repeat, and `other_runs` more of them, made with other
    reasonable settings. `controls` are wrong answers of that shape, and `control` names them.
    """
    criterion = f"a distance in {unit} of at most {tolerance:g}"
    if not np.size(runs):
        return Evidence(published=f"{np.size(printed)} values", criterion=criterion)
    controls = list(controls)
    other_runs = list(other_runs)
    if any_failed(printed, runs, *other_runs, *controls):
        return FAILED
    repeats = np.asarray(runs, float).reshape(-1, *np.shape(printed))
    of_mean = distance(printed, repeats.mean(axis=0))
    of_nearest = min(distance(printed, run) for run in [*repeats, *other_runs])
    spread = distance(repeats.std(axis=0, ddof=min(len(repeats) - 1, 1)), 0)
    found = Evidence(
        verdict=_verdict(passes=of_mean <= tolerance, fails=of_nearest > tolerance),
        published=f"{np.size(printed)} values",
        ours=f"distance {of_mean:.3f} (of our nearest run, {of_nearest:.3f})",
        spread=f"{spread:.3f}",
        criterion=criterion,
    )
    if found.verdict == "inconclusive":
        found = found._replace(doubt="another draw or another setting of ours comes near enough")
    if not controls:
        return found
    of_control = min(distance(printed, each) for each in controls)
    return found.controlled(f"{control}: distance {of_control:.3f}", of_control > tolerance)


def holds(truth: ArrayLike, of_others: ArrayLike = ()) -> Evidence:
    """A claim in words: whether it is true, once or in each run.

    `of_others` is the control: whether it would be, with each other method in its subject's place.
    """
    if not np.size(truth):
        return Evidence(published="stated")
    if any_failed(truth, of_others):
        return FAILED
    own = np.ravel(truth).astype(bool)
    found = Evidence(
        verdict=_verdict(passes=own.mean() >= MOSTLY, fails=(~own).mean() >= MOSTLY),
        published="stated",
        ours=f"true in {own.sum()} of {own.size} runs" if own.size > 1 else str(own[0]).lower(),
    )
    others = np.ravel(of_others)
    if not others.size:
        return found
    control = f"also true of {others.sum()} of {others.size} other methods"
    return found.controlled(control, others.mean() < 0.5)


def holds_on(truths: Sequence[bool], *, most: bool = False) -> Evidence:
    """A claim about all data sets, or about `most` of them, from whether it is true of each."""
    true = sum(truths)
    enough = true > len(truths) / 2 if most else true == len(truths)
    return holds(enough)._replace(ours=f"true on {true} of {len(truths)} data sets")


def as_evidence(found: Any) -> Evidence:
    return found if isinstance(found, Evidence) else holds(found)


def gain(gains: Any, unit: str, control: tuple[str, Any] | None = None) -> Evidence:
    """A claim of being better, from the gain on each data set.

    `control` names a gain that is surely real, to show whether the test could detect one.
    """
    criterion = f"the interval of the mean gain in {unit} lies above 0"
    if not len(gains):
        return Evidence(published="stated", criterion=criterion)
    if any_failed(gains, control[1] if control else ()):
        return FAILED
    low, high = interval(gains)
    found = Evidence(
        verdict=_verdict(passes=low > 0, fails=high < WORTHWHILE),
        published="stated",
        ours=_with_interval(gains),
        spread=f"{len(gains)} data sets",
        criterion=criterion,
    )
    if control is None:
        return found
    name, real_gains = control
    return found.controlled(f"{name}: {_with_interval(real_gains)}", interval(real_gains)[0] > 0)


def _verdict(passes: bool, fails: bool) -> str:
    if passes:
        return "consistent"
    return "differs" if fails else "inconclusive"


def _with_interval(gains: Any) -> str:
    low, high = interval(gains)
    return f"{np.mean(gains):+.3f} ({low:+.3f} to {high:+.3f})"


def _places(printed: str) -> int:
    return len(printed.partition(".")[2])


def rounding(printed: str) -> float:
    """How far a number can lie from its printed digits: half a unit of their last place."""
    return 0.5 * 10.0 ** -_places(printed)


def rounds_to(value: ArrayLike, printed: str) -> np.ndarray:
    """Whether a number gives the printed digits."""
    return np.abs(np.asarray(value) - float(printed)) <= rounding(printed) * (1 + 1e-9)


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
