"""Check a student's answer, and say what is wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from inspect import signature

import numpy as np

from irvis.classroom.answers import (
    Answer,
    Result,
    WrongKindError,
    agrees,
    is_cut_short,
    read_answer,
)

CLOSE = 0.01  # a wrong number that is this near the right one was probably rounded too early
CUT_SHORT = "round the last digit, and do not just cut off those that follow it."


@dataclass(frozen=True)
class Feedback:
    """Whether an answer is right, and the message that the student sees."""

    correct: bool
    text: str

    def __repr__(self) -> str:
        """Show the message alone, as the output of a notebook's cell."""
        return self.text


RIGHT = Feedback(True, "✓ Right.")
NOT_ANSWERED = Feedback(False, "Not answered yet: replace the three dots.")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A question whose answer is either a value or a function that the student writes.

    Attributes
    ----------
    solution : callable
        Computes the right result. It takes the arguments of a case, or none if there are no cases.
    hint : str
        Shown after a wrong answer that is none of the `mistakes`.
    mistakes : dict
        For each usual mistake, its message and a function like `solution` that makes it.
    cases : list of tuples
        The arguments on which the student's function is tried. Empty if the answer is a value.
    names : list of str
        The possible members of a set, or the labels of a list of numbers, in their table's order.
    """

    solution: Callable[..., Result]
    hint: str
    mistakes: Mapping[str, Callable[..., Result]]
    cases: Sequence[tuple] = ()
    names: Sequence[str] = ()

    def check(self, answer: object) -> Feedback:
        """Judge an answer. No answer makes this raise an error."""
        if answer is ...:
            return NOT_ANSWERED
        if not self.cases:
            return self._judge([answer])
        if not callable(answer):
            return _wrong("Pass the function itself, without calling it.")
        return self._try_function(answer)

    def _try_function(self, function: Callable) -> Feedback:
        """Call the student's function on each case, and judge what it returns."""
        results = []
        for case in self.cases:
            try:
                results.append(_call(function, case))
            except Exception as error:
                advice = " A power is written **." if "^" in str(error) else ""
                return _wrong(f"{self._describe(case)}your function raises {error!r}.{advice}")
        if all(result is ... for result in results):
            return NOT_ANSWERED
        return self._judge(results)

    def _judge(self, results: list[object]) -> Feedback:
        """Judge one result for each case: right, one of the usual mistakes, or otherwise wrong."""
        # A generator can be read only once, and each result is compared several times.
        results = [list(result) if isinstance(result, Iterator) else result for result in results]
        fault = self._first_fault(results, self.solution)
        if fault is None:
            return RIGHT
        if fault.endswith(CUT_SHORT):  # Such a number may pass for a usual mistake, by chance.
            return _wrong(fault)
        for message, mistake in self.mistakes.items():
            if self._first_fault(results, mistake) is None:
                return _wrong(message)
        return _wrong(fault)

    def _first_fault(self, results: list[object], reference: Callable[..., Result]) -> str | None:
        """Say how the results first differ from those of `reference`, or return None."""
        if not self.cases:
            return self._fault(results[0], _computed_once(reference))
        for result, case in zip(results, self.cases, strict=True):
            fault = self._fault(result, reference(*case))
            if fault is not None:
                return self._describe(case) + fault
        return None

    def _fault(self, result: object, expected: Result) -> str | None:
        """Say how one result differs from the expected one, or return None if they agree."""
        if result is None:
            return "there is no result: is a `return` missing?"
        try:
            given = read_answer(result, expected, self.names)
        except WrongKindError as wanted:
            return f"the result should be {wanted}."
        if agrees(given, expected):
            return None
        if is_cut_short(given, expected):
            return f"{given} is nearly right: {CUT_SHORT}"
        return f"{_difference(given, expected)}. {self.hint}"

    def _describe(self, case: tuple) -> str:
        """Begin a message with a case's arguments, unless one is a table and too large to show."""
        if any(np.ndim(value) > 1 for value in case):
            return ""
        parameters = signature(self.solution).parameters
        arguments = [f"{name} = {value!r}" for name, value in zip(parameters, case, strict=True)]
        return f"With {', '.join(arguments)}, "


Exercises = dict[int | str, Exercise]  # by number, such as 5 or "5b"


def _call(function: Callable, case: tuple) -> object:
    """Call a function on a copy of the arguments. If it cannot take a set, it gets a list."""
    try:
        return function(*deepcopy(case))
    except (TypeError, AttributeError):
        if not any(isinstance(argument, Set) for argument in case):
            raise
        return function(*(sorted(each) if isinstance(each, Set) else each for each in case))


@cache
def _computed_once(function: Callable[[], Result]) -> Result:
    """Return what the function does. Some solutions run a whole study, which takes seconds."""
    return function()


def _wrong(text: str) -> Feedback:
    return Feedback(False, f"✗ {text[0].upper()}{text[1:]}")


def _difference(given: Answer, expected: Result) -> str:
    """Say in which way an answer is off, without giving the expected one away."""
    if isinstance(expected, Set):
        return _set_difference(frozenset(given), expected)
    numbers = np.asarray(given)
    if numbers.ndim > 0:
        return "some values are wrong"
    number = numbers.item()
    if not number.is_finite():
        return f"{number} is no answer"
    error = float(number) - np.asarray(expected).item()
    side = "high" if error > 0 else "low"
    advice = ", though close: round only at the end" if abs(error) < CLOSE else ""
    if float(number) == np.round(np.asarray(expected), 1):
        advice = ", or has too few decimals"
    return f"{float(number):.6g} is too {side}{advice}"


def _set_difference(given: Set, expected: Set) -> str:
    extra = sorted(map(repr, given - expected))
    if extra:
        return f"{extra[0]} does not belong"
    return f"{len(expected - given)} more should be in the set"
