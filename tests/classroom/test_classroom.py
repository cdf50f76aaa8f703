import re
import shutil
from decimal import Decimal
from fractions import Fraction

import jupytext
import numpy as np
import pandas as pd
import pytest

from irvis import IRVIS, outlier_factor
from irvis.classroom import audit
from irvis.classroom.answers import agrees, read_answer
from irvis.classroom.exercises import EXERCISES, check
from irvis.classroom.explorer import Explorer
from irvis.classroom.outlier_exercises import OBJECTS
from irvis.factor.definitions import within
from irvis.paths import NOTEBOOKS
from irvis.study import contents, published

LESSONS = NOTEBOOKS / "lessons"
RERUN_THE_STUDY = (12, 14, 16, 17, 18)
each_exercise = pytest.mark.parametrize(
    "number",
    [pytest.param(n, marks=pytest.mark.slow) if n in RERUN_THE_STUDY else n for n in EXERCISES],
)
NUMBERS = [
    *(np.float32, Fraction, Decimal, np.array, str, lambda x: f" {x:.3f} ", lambda x: f"{x:.1%}"),
    *(lambda x: round(x, 2), lambda x: [x], lambda x: np.array([[x]]), lambda x: pd.Series([x])),
    *(lambda x: np.where(True, x, 0), lambda x: str(Fraction(x))),
]
SETS = [set, list, tuple, iter, np.array, pd.Index, pd.Series, dict.fromkeys, ", ".join]
ARRAYS = [np.ndarray.tolist, pd.DataFrame, np.float32, iter, lambda x: x.round(2)]


def as_answer(number, way, change=lambda result: result):
    if EXERCISES[number].cases:
        return lambda *case: change(way(*case))
    return change(way())


def sample(number):
    return EXERCISES[number].solution(*(EXERCISES[number].cases or [()])[0])


@each_exercise
def test_each_usual_mistake_gets_its_own_message(number):
    for message, mistake in EXERCISES[number].mistakes.items():
        feedback = check(number, as_answer(number, mistake))
        assert not feedback.correct
        assert feedback.text == f"✗ {message}"


@each_exercise
def test_a_right_answer_is_right_in_any_form_and_its_neighbours_are_wrong(number):
    right, names = sample(number), list(EXERCISES[number].names)
    if names:
        forms = [lambda s, form=form: form(sorted(s)) for form in SETS]
        forms += [lambda s: np.isin(names, list(s)), lambda s: np.where(np.isin(names, list(s)))]
        near = [lambda s, name=name: set(s) ^ {name} for name in names]
    else:
        forms = ARRAYS if np.ndim(right) else [lambda x, f=f: f(float(x)) for f in NUMBERS]
        steps = [(2, 0.01), (2, -0.01), (4, 0.0001), (4, -0.0001)]
        # A value on a tie rounds rightly either way, so each step starts from its own side.
        near = [lambda x, d=d, s=s: np.round(x + s * 1e-7, d) + s for d, s in steps]
    solution = EXERCISES[number].solution if EXERCISES[number].cases else lambda: right
    for form in forms:
        assert check(number, as_answer(number, solution, form)).correct, form(right)
    for form in near:
        assert not check(number, as_answer(number, solution, form)).correct, form(right)


@each_exercise
def test_no_answer_stops_the_notebook(number):
    for each in [..., None, "o1", [], {1: 2}, {"o9"}, float("nan"), -5, [[1], 2], "1/0"]:
        for answer in (each, lambda *_, each=each: each):
            assert not check(number, answer).correct


@pytest.mark.parametrize(
    ("number", "answer", "message"),
    [
        (3, lambda P, o, lam: ..., "Not answered"),
        (1, 0.9, "0.9 is too high"),
        (1, 0.6, "too high"),
        (1, "0.570", "too low, though close"),
        (1, Fraction(57, 100), "too low"),
        (1, True, "should be a number"),
        (2, 0.66, "too low"),
        (4, {"o2", "o7"}, "'o7' does not belong"),
        (4, 2, "should be a set"),
        (4, ([["o1"], "o2"],), "should be a set"),
        (4, "O2", "Right"),
        (4, pd.Series([o == "o2" for o in OBJECTS], OBJECTS)[::-1], "Right"),
        (6, lambda size, n: None, "`return`"),
        (6, lambda size, n: 1 / (n - size), "With size = 7, n = 7, your function raises Zero"),
        (7, 0.2909, "That is the factor of o"),
        (10, lambda d, nf: max(2 ** (1 - d / nf), 2 ** (1 / 4) if d >= nf else 0) - 1, "nf = 13"),
        (10, lambda d, nf: np.where(d < nf, 2 ** (1 - d / nf), 2 ** (1 / nf)) - 1, "Right"),
    ],
)
def test_an_answer_is_described(number, answer, message):
    assert message in check(number, answer).text


@pytest.mark.parametrize("right", [[0.5], [[0.25, 0.5]]])
def test_a_result_with_an_axis_of_length_one_can_be_answered(right):
    assert agrees(read_answer(right, right, names=[]), right)


def test_a_function_that_works_in_place_does_not_spoil_the_next_check():
    def robust(x):
        q1, q3 = np.quantile(x, [0.25, 0.75])
        x -= q1
        return x / (q3 - q1)

    assert check(9, robust).correct
    assert EXERCISES[9].cases[0][0][0] == 1


@pytest.mark.slow
def test_the_audit_has_a_leak_that_its_control_tells_from_any_other_column():
    assert set(audit.reported().idxmax(axis=1)) == {audit.FAVOURED}
    lead, cleaned, control, fair_lead = map(sample, (12, 16, 17, 18))
    whole = audit.reported()[audit.FAVOURED].mean()
    assert lead > 0.1
    assert fair_lead < 0
    assert whole - cleaned > 10 * (whole - control)


def test_the_explorers_frames_follow_the_definitions_at_any_lambda_and_blank():
    table = published.table_1()
    explorer = Explorer(table, 2 / 3, 0.35)
    assert len(explorer.frames) == 1 + table.count().sum()
    assert table.equals(published.table_1())
    assert len(explorer._repr_html_()) < 250_000
    for i, (key, frames) in enumerate(explorer.frames.items()):
        blanked = table.copy()
        if key:
            blanked.iloc[tuple(map(int, key.split(",")))] = np.nan
        for lam in [*np.arange(0, 101, 5)[i % 5 :: 5] / 100, 2 / 3]:
            frame = [each for each in frames if within(each["from_lam"], lam)][-1]
            factors = dict(zip(table.index, outlier_factor(blanked, lam), strict=True))
            assert dict(frame["ranking"]) == pytest.approx(factors, abs=1e-7)
            S = IRVIS(blanked, lam)
            g = S.tolerance_class("a1", "o1")
            sets = [
                g,
                S.lower_approximation({"a2", "a3"}, g),
                S.upper_approximation({"a2", "a3"}, g),
            ]
            shown = [frame["classes"][0][0], *frame["approximations"][0][0][:2]]
            assert shown == [sum(1 << OBJECTS.index(o) for o in each) for each in sets]


def test_the_explorers_plain_text_has_its_parameters_and_its_ranking():
    title, *ranking, _ = repr(Explorer(published.table_1(), 0.5, 0.35)).splitlines()
    assert "(λ = 0.5, μ = 0.35)" in title
    assert ranking[0].split() == ["o3", "0.3656", "outlier"]
    assert ranking[-1].split() == ["o4", "0.1862"]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_lessons_exercises_need_only_its_parameters_and_imports(number):
    (lesson,) = LESSONS.glob(f"{number}-*.py")
    code = [cell.source for cell in jupytext.read(lesson).cells if cell.cell_type == "code"]
    parameters, imports, *others = code
    exercises = [source for source in others if "check(" in source]
    assert exercises
    names = {}
    for source in [parameters, imports, *exercises]:
        exec(source, names)
    assert names["check"] is check


@pytest.mark.parametrize("copy", ["lessons/my-1.py", "lessons/1-mine.py", "16-mine.py"])
def test_a_students_copy_stays_out_of_the_pipeline(copy, tmp_path):
    lesson = tmp_path / "lessons" / "1-outlier-factor.py"
    lesson.parent.mkdir()
    shutil.copy(LESSONS / lesson.name, lesson)
    shutil.copy(lesson, tmp_path / copy)
    assert contents.scripts(tmp_path) == [lesson]


def test_the_audits_links_keep_its_answer_back():
    lesson = (LESSONS / "3-audit.py").read_text("utf-8").partition("## Conclusion")[0]
    for link in set(re.findall(r"\]\(([^)#]+)", lesson)) - {"solutions.ipynb"}:
        assert "label" not in (LESSONS / link).read_text("utf-8")
