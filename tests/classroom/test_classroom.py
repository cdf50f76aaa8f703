import re
import shutil
from decimal import Decimal
from fractions import Fraction

import jupytext
import numpy as np
import pandas as pd
import pytest

from irvis import IRVIS, InputError
from irvis.classroom import audit
from irvis.classroom.afresh import start_afresh
from irvis.classroom.answers import agrees, read_answer
from irvis.classroom.exercises import EXERCISES, check
from irvis.classroom.outlier_exercises import OBJECTS, S
from irvis.paths import NOTEBOOKS
from irvis.study import contents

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
    *(lambda x: f"For o4 it is about {x:.3f}.", lambda x: f"1 - 1/3 ≈ {x:.3f}".replace("-", "−")),
    lambda x: f"{x:.3f}".replace(".", ","),
]
SETS = [set, list, tuple, iter, np.array, pd.Index, pd.Series, dict.fromkeys, ", ".join]
SETS += [lambda names: f"I think that it is {' and '.join(names)}, and not the others."]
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
    if isinstance(right, set):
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
        (2, 0.66, "0.66 is nearly right: round the last digit"),
        (2, 0.7, "too few decimals"),
        (2, "0.5 or 0.67", "should be a number"),
        (8, "λ = ¾", "Right"),
        (8, "1 - 1/4", "should be a number"),
        (7, 0.28, "0.28 is nearly right: round the last digit"),
        (3, lambda P, o, lam: IRVIS(S.table, lam).tolerance_class(P & S.attributes, o), "Right"),
        (3, lambda P, o, lam: IRVIS(S.table, lam).tolerance_class(P[:1] + P[1:], o), "Right"),
        (
            3,
            lambda P, o, lam: P.members,
            "With P = {'a1'}, o = 'o1', lam = 0.5, your function raises",
        ),
        (4, "{o₂}", "Right"),
        (4, "$o_2$", "Right"),
        (4, "o2 and o9", "'o9' does not belong"),
        (15, "c6 is the label", "Right"),
        (15, "Column C6 should not be there.", "Right"),
        (15, "c5 is the label", "'c5' does not belong"),
        (15, "c6 or c5", "'c5' does not belong"),
        (15, "It is not c6", "should be a set"),
        (15, "the label", "1 more should be in the set"),
        (15, "label", "'label' does not belong"),
        (15, ("c6", "It is the label"), "Right"),
        (4, "The lower approximation by a2 is {o2}", "Right"),
        (4, "all but o2", "should be a set"),
        (1, "0.571 at λ = 0.5", "a number, and only one"),
        (1, "(80 − 40) / (80 − 10) = 4/7 ≈ 0.571", "Right"),
        (9, lambda x: (x - np.sort(x)[1]) / (np.sort(x)[3] - np.sort(x)[1]), "values are wrong"),
        ("10b", "Income 1, savings 0.68, debt 0.41, age 0.19", "Right"),
        ("10b", [("income", 1), ("savings", 0.68), ("debt", 0.41), ("age", 0.19)], "Right"),
        ("10b", "income 0.19, savings 0.41, age 1, debt 0.68", "values are wrong"),
        ("10b", "0.19, 0.41, 1 for savings, 0.68", "should be 4 numbers"),
        ("5b", 22 / 35, "Right"),
        ("10b", "0.19, 0.41, 1 and 0.68", "Right"),
        ("10b", "0.19,0.41,1,0.68", "Right"),
        ("10b", "0,19; 0,41; 1; 0,68", "Right"),
        ("10b", {"income": 1, "savings": 0.68, "debt": 0.41, "age": 0.19}, "Right"),
        ("10b", pd.Series({"income": 1, "savings": 0.68, "debt": 0.41, "age": 0.19}), "Right"),
        ("10b", {"income": 0.19, "savings": 0.41, "debt": 1, "age": 0.68}, "values are wrong"),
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


def test_several_values_are_one_answer():
    assert check("10b", 0.19, 0.41, 1, 0.68).correct
    assert not check(4, "o2", "o4").correct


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


@pytest.mark.parametrize("number", [1, 2, 3])
def test_starting_afresh_gives_the_clean_lesson_and_loses_nothing(
    number, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    first = tmp_path / f"my-lesson-{number}-try-1.ipynb"
    start_afresh(number)
    first.write_text("my answers", "utf-8")
    (tmp_path / f"my-lesson-{number}-try-2.py").write_text("more answers", "utf-8")
    start_afresh(number)

    assert first.read_text("utf-8") == "my answers"
    assert f"(my-lesson-{number}-try-3.ipynb)" in capsys.readouterr().out
    cells = jupytext.read(tmp_path / f"my-lesson-{number}-try-3.ipynb").cells
    (lesson,) = LESSONS.glob(f"{number}-*.py")
    assert [cell.source for cell in cells] == [cell.source for cell in jupytext.read(lesson).cells]
    assert not any(cell.get("outputs") for cell in cells)
    assert f"start_afresh({number})" in cells[0].source


def test_a_wrong_name_gets_the_valid_ones():
    with pytest.raises(InputError, match="the lessons are 1, 2, 3, not 4"):
        start_afresh(4)
    with pytest.raises(ValueError, match="the study ran KNN, IE, SEQ, DB, not 'db'"):
        audit.run({}, "db")
    with pytest.raises(ValueError, match="there is no exercise 19; there are .*'5b'"):
        check(19, 0)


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
