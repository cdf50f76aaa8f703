import pytest

from irvis.classroom.exercises import EXERCISES, check
from irvis.classroom.explorer import Explorer
from irvis.study import published

each_exercise = pytest.mark.parametrize("number", EXERCISES)


def as_answer(number, way):
    return way if EXERCISES[number].cases else way()


@each_exercise
def test_each_usual_mistake_gets_its_own_message(number):
    assert check(number, as_answer(number, EXERCISES[number].solution)).correct
    for message, mistake in EXERCISES[number].mistakes.items():
        feedback = check(number, as_answer(number, mistake))
        assert not feedback.correct and feedback.text == f"✗ {message}"


@each_exercise
@pytest.mark.parametrize("junk", [..., None, "o1", [], {1: 2}, {"o9"}, float("nan"), -5, [[1], 2]])
def test_no_answer_stops_the_notebook(number, junk):
    for answer in (junk, lambda *_: junk):
        assert not check(number, answer).correct


@pytest.mark.parametrize(
    ("number", "answer", "message"),
    [
        (3, lambda P, o, lam: ..., "Not answered"),
        (1, 0.9, "0.9 is too high"),
        (4, {"o2", "o7"}, "'o7' does not belong"),
        (4, "o2", "should be a set"),
        (6, lambda size, n: None, "`return`"),
        (6, lambda size, n: 1 / (n - size), "With size = 7, n = 7, your function raises Zero"),
    ],
)
def test_an_unforeseen_mistake_is_described(number, answer, message):
    assert message in check(number, answer).text


def test_the_explorer_follows_its_controls_and_keeps_its_table():
    table = published.table_1()
    explorer = Explorer(table, 0.5, 0.35)
    first = bytes(explorer.picture.value)
    explorer.blanks["o4", "a2"].value = True
    assert bytes(explorer.picture.value) != first
    explorer.blanks["o4", "a2"].value = False
    assert explorer._repr_mimebundle_()["image/png"] == first
    explorer.lam.value = 0.8
    assert bytes(explorer.picture.value) != first
    assert table.equals(published.table_1())
