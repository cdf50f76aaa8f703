"""The verdict on the values of the outlier paper's worked example, which are numbers and sets."""

from collections.abc import Hashable, Mapping, Set

from irvis.factor.labels import braces
from irvis.study.criteria import exact
from irvis.study.evidence import Evidence

DECIMALS = 4  # Example 3.6 rounds to these

Value = float | Set[Hashable] | list[str]


def verdict_on(published: Mapping[Hashable, Value], ours: Mapping[Hashable, Value]) -> Evidence:
    """Return the verdict "exact" if each published value is ours too, and otherwise "differs".

    Both arguments map a name to a number, a set, or a list that gives an order. A Series will do.
    Numbers are compared to four decimals.

    >>> verdict_on({"OF": 0.2424, "g": {"o1"}}, {"OF": 0.24236, "g": {"o1", "o5"}}).ours
    '1 of the 2 values matches; for g we get {o1, o5}, not {o1}'
    """
    pairs = {}
    for name, value in published.items():
        pairs[name] = (_as_text(value), _as_text(ours[name]))
    return exact(pairs)


def _as_text(value: Value) -> str:
    if isinstance(value, Set):
        # 100 and 100.0 are the same member, so they must be written alike.
        return braces(float(each) if isinstance(each, int) else each for each in value)
    if isinstance(value, list):
        return " < ".join(value)
    return f"{value:.{DECIMALS}f}"
