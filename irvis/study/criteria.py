"""The tests that judge a paper's claims. Each returns `Evidence`, and `RULE` sums them up.

- `exact` is for published digits that involve nothing random.
- `near` is for published numbers that depend on random draws.
- `holds` and `holds_on` are for statements in words.
- `gain` is for a claim that one method is better than another.

Our results may be empty (in `exact`, None) because they were not computed, and the verdict is then
"not run". They may hold NaN because a computation failed, and it is then "no verdict".
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from irvis.study.evidence import FAILED, Evidence
from irvis.study.evidence import VERDICTS as VERDICTS

# These limits are our choices. Looser ones would pass more wrong answers, and stricter ones would
# fail more right answers by chance. The controls show how well each test does with them.

#: The largest distance that counts as close, in a share, an AUC or an outlier factor.
TOLERANCE = 0.05
#: The largest distance that counts as close, where the unit is a standard deviation.
SPREADS = 2
#: The significance level of an interval.
LEVEL = 0.05
#: The share of runs in which a statement must be true to pass, or false to fail.
MOSTLY = 0.8
#: The least gain in AUC, MCC or R² that we would call one.
WORTHWHILE = 0.02

NO_DATA = "this run lacks data that the test needs"
MISMATCHES_SHOWN = 3  # by `exact`, so that its evidence fits in a cell of the ledger
ROUNDING_SLACK = 1e-9  # relative; so that floating-point error cannot fail a value half-way between

#: The rules for each verdict, as Markdown.
RULE = f"""\
A test that could be made gives one of four verdicts.

- **Exact** means that nothing in the experiment is random, and that we get the published digits.
  For example, the paper gives 0.2424, and we get 0.24244.
- **Consistent** means that our results agree with the claim, as far as can be expected. Published
  numbers that depend on random draws must be within a distance of {TOLERANCE} of the mean of our
  runs. A statement in words must be true in at least {MOSTLY:.0%} of our runs. If the claim is that
  one method gains over another, the {1 - LEVEL:.0%} confidence interval of that gain must lie
  above 0.
- **Differs** means that our results disagree with the claim. Either nothing is random and we get
  other digits, or none of our runs comes within {TOLERANCE} of the published numbers, or a
  statement is true in at most {1 - MOSTLY:.0%} of our runs. A gain differs if its interval does not
  lie above 0 and also stays below {WORTHWHILE}, which is the least that we would call a gain.
- **Inconclusive** means that the result lies between those two. We also say so if the verdict
  changes with a reasonable choice of ours, such as a setting that the paper does not state, or if
  a mismatch may come from our copy of the data.

Three more words say why a claim has none of those verdicts.

- **Not tested** means that we have no test for it. A diagram, for example, has nothing to measure.
- **Not run** means that this run lacked the data or the parameters that the test needs.
- **No verdict** means that a computation failed.

The **distance** between two lists of numbers is the root mean square of their differences. For a
table of the outlier paper we take the column with the largest distance. The runs of such a test are
its repeats with new random draws, at each value that we try of the method's tolerance λ.
DTization's tables mix several units. So there we take all cells together, measure each in standard
deviations of our runs, and allow a distance of {SPREADS}.

A test that passes everything, or nothing, tells us little. So where we can, we also give it a case
whose answer we know. A **negative control** is an answer that is wrong on purpose, which the test
should reject. A **positive control** is a gain that is surely real, which the test should detect.
If a control is not judged correctly, the test is a weak one, and its verdict deserves less weight.
A control never changes the verdict itself.
"""


def exact(pairs: Mapping[Hashable, tuple[object, float | str | None]]) -> Evidence:
    """Judge values that involve nothing random: all of ours must give the published digits.

    `pairs` maps each value's name to (published, ours). The published value is text, which keeps
    its number of digits. Ours is a number, text that must be equal, or None if it was not run.

    >>> exact({"a": ("0.24", 0.2424), "b": ("0.50", 0.52)}).ours
    '1 of the 2 values matches; for b we get 0.52, not 0.50'
    """
    computed = {name: ours for name, (_, ours) in pairs.items() if ours is not None}
    if any_failed(*computed.values()):
        return FAILED
    n_not_run = len(pairs) - len(computed)
    evidence = Evidence(published=_values(len(pairs)), criterion="all give the published digits")
    if not computed:
        return evidence.with_fields(ours=NO_DATA)

    mismatches = []
    for name, value in computed.items():
        published = str(pairs[name][0])
        ours = _written_like(published, value)
        if ours != published:
            mismatches.append(f"for {name} we get {ours}, not {published}")
    tally = _tally(len(computed) - len(mismatches), len(computed))
    if n_not_run:
        tally += f", and {n_not_run} more could not be checked"
    return evidence.with_fields(
        verdict="differs" if mismatches else "exact",
        ours="; ".join([tally, *mismatches[:MISMATCHES_SHOWN]]),
    )


def near(
    published: ArrayLike,
    runs: ArrayLike,
    controls: Iterable[ArrayLike],
    control: str,
    unit: str,
    *,
    other_runs: Iterable[ArrayLike] = (),
    tolerance: float = TOLERANCE,
) -> Evidence:
    """Judge a published list or table by its `distance` from our runs.

    It is consistent if the mean of our runs is near it, and differs if no single run is.

    Parameters
    ----------
    published : array of shape (n,) or (n, m)
        The paper's numbers.
    runs : array of shape (n_repeats, *published.shape)
        Our numbers in each repeat of the experiment.
    controls : arrays of the shape of `published`
        Negative controls: deliberately wrong answers, none of which should come near.
    control, unit : str
        The controls in words, such as "with the label", and the unit of the numbers.
    other_runs : arrays of the shape of `published`
        Runs with other reasonable settings. They count as single runs, but not in the mean.
    tolerance : float
        The largest distance that counts as near.
    """
    size = _values(np.size(published))
    criterion = f"a distance in {unit} of at most {tolerance:g}"
    if not np.size(runs):
        return Evidence(published=size, ours=NO_DATA, criterion=criterion)
    controls = list(controls)
    other_runs = list(other_runs)
    if any_failed(published, runs, *other_runs, *controls):
        return FAILED

    repeats = np.asarray(runs, float).reshape(-1, *np.shape(published))
    to_mean = distance(published, repeats.mean(axis=0))
    to_nearest = min(distance(published, run) for run in [*repeats, *other_runs])
    spread = distance(repeats.std(axis=0, ddof=1), 0) if len(repeats) > 1 else 0.0
    evidence = Evidence(
        verdict=_verdict(passes=to_mean <= tolerance, fails=to_nearest > tolerance),
        published=size,
        ours=f"our mean is at distance {to_mean:.3f}, and our nearest run at {to_nearest:.3f}",
        spread=f"{spread:.3f}",
        criterion=criterion,
    )
    if evidence.verdict == "inconclusive":
        evidence = evidence.doubted("another draw or another setting of ours comes near enough")
    if not controls:
        return evidence
    to_control = min(distance(published, wrong_answer) for wrong_answer in controls)
    scored = f"{control}, the distance is {to_control:.3f}"
    return evidence.controlled(scored, to_control > tolerance)


def holds(truth: ArrayLike, of_others: ArrayLike = ()) -> Evidence:
    """Judge a statement by whether it is true: `truth` is one truth value, or one for each run.

    `of_others` is the negative control: whether the statement would be true of each other method.
    The test judges it correctly if that is so for fewer than half of them.

    >>> holds([True, True, False]).verdict
    'inconclusive'
    """
    if not np.size(truth):
        return Evidence(published="stated", ours=NO_DATA)
    if any_failed(truth, of_others):
        return FAILED
    is_true = np.ravel(truth).astype(bool)
    if is_true.size > 1:
        ours = f"the statement is true in {is_true.sum()} of {is_true.size} runs"
    else:
        ours = "the statement is true" if is_true[0] else "the statement is false"
    verdict = _verdict(passes=is_true.mean() >= MOSTLY, fails=(~is_true).mean() >= MOSTLY)
    evidence = Evidence(verdict, published="stated", ours=ours)
    others = np.ravel(of_others)
    if not others.size:
        return evidence
    control = f"it is true of {others.sum()} of the {others.size} other methods"
    return evidence.controlled(control, others.sum() < others.size / 2)


def holds_on(truths: Sequence[bool], *, most: bool = False) -> Evidence:
    """Judge a statement about all data sets, or with `most` about more than half of them.

    `truths` says for each data set whether the statement is true of it.
    """
    n_true = sum(truths)
    enough = n_true > len(truths) / 2 if most else n_true == len(truths)
    ours = f"the statement is true on {n_true} of {len(truths)} data sets"
    return holds(enough).with_fields(ours=ours)


def gain(gains: ArrayLike, unit: str, control: tuple[str, ArrayLike] | None = None) -> Evidence:
    """Judge a claim that a method is better, from its gain over the other on each data set.

    It is consistent if the `interval` of the mean gain lies above 0, and otherwise differs if the
    interval stays below `WORTHWHILE`. `control` is a positive control, (its name, its gains): a
    gain that is surely real, and that the test should therefore detect.
    """
    criterion = f"the interval of the mean gain in {unit} lies above 0"
    n_sets = np.size(gains)
    if not n_sets:
        return Evidence(published="stated", ours=NO_DATA, criterion=criterion)
    if any_failed(gains):
        return FAILED
    low, high = interval(gains)
    evidence = Evidence(
        verdict=_verdict(passes=low > 0, fails=high < WORTHWHILE),
        published="stated",
        ours=_mean_with_interval(gains),
        spread="1 data set" if n_sets == 1 else f"{n_sets} data sets",
        criterion=criterion,
    )
    if control is None:
        return evidence
    name, real_gains = control
    if any_failed(real_gains):
        return FAILED
    real_low, _ = interval(real_gains)
    return evidence.controlled(f"for {name}, {_mean_with_interval(real_gains)}", real_low > 0)


def not_tested(reason: str) -> Evidence:
    """Return the evidence for a claim that has no test, for the given reason."""
    return Evidence("not tested", ours=reason)


def not_run(reason: str = NO_DATA) -> Evidence:
    """Return the evidence for a claim whose test this run could not make, for the given reason."""
    return Evidence("not run", ours=reason)


def as_evidence(result: Evidence | ArrayLike) -> Evidence:
    """Return evidence as it is, and judge truth values by `holds`."""
    return result if isinstance(result, Evidence) else holds(result)


def any_failed(*results: ArrayLike) -> bool:
    """Return whether any of these numbers, truth values or arrays of them holds NaN."""
    return any(pd.isna(np.asarray(result)).any() for result in results)


def distance(one: ArrayLike, other: ArrayLike) -> float:
    """Return the root mean square difference of two lists, or the largest by column of two tables.

    >>> distance([[0, 0], [0, 0]], [[1, 3], [1, 3]])
    3.0
    """
    squares = (np.asarray(one, float) - np.asarray(other, float)) ** 2
    return float(np.sqrt(squares.mean(axis=0)).max())


def interval(gains: ArrayLike) -> tuple[float, float]:
    """Return Student's confidence interval, (low, high), for the mean of one gain per data set.

    A single gain says nothing about their spread, so its interval is unbounded.
    """
    values = np.asarray(gains, float)
    n = len(values)
    if n <= 1:
        return -np.inf, np.inf
    # This is `scipy.stats.t.ppf`, without the time that importing scipy.stats takes.
    t_quantile = stdtrit(n - 1, 1 - LEVEL / 2)
    margin = t_quantile * values.std(ddof=1) / n**0.5
    return values.mean() - margin, values.mean() + margin


def rounding(published: str) -> float:
    """Return how far a number can lie from its published digits: half a unit of the last place.

    >>> rounding("0.24")
    0.005
    """
    return 0.5 * 10.0 ** -_decimal_places(published)


def rounds_to(value: ArrayLike, published: str) -> np.ndarray:
    """Return whether a number, or each of an array, gives the published digits when rounded."""
    error = np.abs(np.asarray(value) - float(published))
    return error <= rounding(published) * (1 + ROUNDING_SLACK)


def _written_like(published: str, ours: float | str) -> str:
    """Return our value as text, with as many decimal places as the published one."""
    if isinstance(ours, str):
        return ours
    if rounds_to(ours, published):
        return published
    return f"{ours:.{_decimal_places(published)}f}"


def _decimal_places(number: str) -> int:
    _, _, decimals = number.partition(".")
    return len(decimals)


def _values(count: int) -> str:
    return "1 value" if count == 1 else f"{count} values"


def _tally(n_matches: int, n_values: int) -> str:
    """Return a clause that says how many of the values match."""
    if n_values == 1:
        return "the value matches" if n_matches else "the value does not match"
    if n_matches == n_values:
        return f"all {n_values} values match"
    verb = "matches" if n_matches == 1 else "match"
    return f"{n_matches} of the {n_values} values {verb}"


def _verdict(passes: bool, fails: bool) -> str:
    if passes:
        return "consistent"
    return "differs" if fails else "inconclusive"


def _mean_with_interval(gains: ArrayLike) -> str:
    mean = np.asarray(gains, float).mean()
    if np.size(gains) == 1:
        return f"the gain is {mean:+.3f} on one data set, which gives no interval"
    low, high = interval(gains)
    return f"the mean gain is {mean:+.3f} (interval {low:+.3f} to {high:+.3f})"
