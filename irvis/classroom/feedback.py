"""Check a student's answer, and say what is wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from irvis.classroom.answers import read, same


@dataclass(frozen=True)
class Feedback:
    correct: bool
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Exercise:
    """The answer is a value, or with `cases` a function that is tried on each of them.

    `solution` computes the right answer, and each of `mistakes` a tempting wrong one. `names`
    are the possible members of an answer that is a set, in their table's order.
    """

    solution: Callable[..., Any]
    hint: str
    mistakes: Mapping[str, Callable[..., Any]]
    cases: Sequence[tuple] = ()
    names: Sequence[str] = ()

    def check(self, answer: Any) -> Feedback:
        if answer is ...:
            return Feedback(False, "Not answered yet: replace the three dots.")
        if self.cases and not callable(answer):
            return _wrong("Pass the function itself, without calling it.")
        results = []
        for case in self.cases:
            try:
                results.append(answer(*deepcopy(case)))
            except Exception as error:
                power = " A power is written **." if "^" in str(error) else ""
                return _wrong(f"{self._given(case)}your function raises {error!r}.{power}")
        results = results or [answer]
        if all(result is ... for result in results):
            return self.check(...)
        return self._diagnose(results, self.cases or [()])

    def _diagnose(self, results: list[Any], cases: Sequence[tuple]) -> Feedback:
        results = [list(each) if isinstance(each, Iterator) else each for each in results]

        def faults(way: Callable[..., Any]) -> Iterator[str]:
            for result, case in zip(results, cases, strict=True):
                if fault := self._fault(result, way(*case) if case else _value(way)):
                    yield self._given(case) + fault

        if not (fault := next(faults(self.solution), "")):
            return Feedback(True, "✓ Right.")
        for message, mistake in self.mistakes.items():
            if not any(faults(mistake)):
                return _wrong(message)
        return _wrong(fault)

    def _fault(self, result: Any, right: Any) -> str:
        if result is None:
            return "there is no result: is a `return` missing?"
        try:
            given = read(result, right, self.names)
        except TypeError as wanted:
            return f"the result should be {wanted}."
        return "" if same(given, right) else f"{_difference(given, right)}. {self.hint}"

    def _given(self, case: tuple) -> str:
        names = signature(self.solution).parameters
        if not case or any(np.ndim(value) > 1 for value in case):
            return ""
        return "With " + ", ".join(f"{n} = {v!r}" for n, v in zip(names, case, strict=True)) + ", "


@cache
def _value(way: Callable[[], Any]) -> Any:
    return way()


def _wrong(text: str) -> Feedback:
    return Feedback(False, f"✗ {text[0].upper()}{text[1:]}")


def _difference(given: Any, right: Any) -> str:
    if isinstance(right, Set):
        extra, lacking = sorted(map(repr, given - right)), len(right - given)
        return f"{extra[0]} does not belong" if extra else f"{lacking} more should be in the set"
    if given.ndim:
        return "some values are wrong"
    if not (number := given.item()).is_finite():
        return f"{number} is no answer"
    side = "high" if float(number) > right else "low"
    close = ", though close: round only at the end" if abs(float(number) - right) < 0.01 else ""
    return f"{float(number):.6g} is too {side}{close}"
