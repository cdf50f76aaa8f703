"""Notebook 1: its own definitions give the published example, and its checks notice a wrong one."""

import jupytext
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from irvis import IRVIS
from irvis.paths import NOTEBOOKS
from irvis.plots import example as draw
from irvis.plots.style import BLUE
from irvis.study import index
from irvis.study.worked_example import verdict_on

NAME = "01-worked-example"
CELLS = [
    cell.source
    for cell in jupytext.read(NOTEBOOKS / f"{NAME}.py").cells
    if cell.cell_type == "code"
]
CUBE_ROOT = "share ** (1 / 3)"
SQUARE_ROOT = "share ** (1 / 2)"


def run(cells, names):
    for cell in cells:
        exec(cell, names)
    return names


def edited(old, new):
    """Return the cells, with one piece of code replaced."""
    assert sum(cell.count(old) for cell in CELLS) == 1
    return [cell.replace(old, new) for cell in CELLS]


def position_of(code):
    return next(position for position, cell in enumerate(CELLS) if code in cell)


def test_the_notebook_reproduces_the_example(capsys):
    names = run(CELLS, {})
    assert "reproduces exactly**, in all 48 of its published values" in capsys.readouterr().out
    verdicts = names["page"].claims()["verdict"].value_counts().to_dict()
    assert verdicts == {"exact": 5, "consistent": 3, "not tested": 1}
    assert IRVIS.example().tolerance_classes().stack().equals(names["published_classes"])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("if not isnan(x)}", "if x > 10}"),
        ("max(known) - min(known)", "max(known)"),
        ("len(known_values(a)) ** 2", "len(known_values(a))"),
        ("return all(distance(a, o, other) <= lam", "return all(distance(a, o, other) < lam"),
        ("return all(distance(a, o, other) <= lam", "return any(distance(a, o, other) <= lam"),
        ("tolerance_class(P, o, lam) <= X", "tolerance_class(P, o, lam) < X"),
        ("tolerance_class(P, o, lam) & X", "o in X"),
        ("/ len(upper_approximation(E, g, lam))", "/ len(g)"),
        ("with_all + sum(without_one)", "with_all - sum(without_one)"),
        (CUBE_ROOT, SQUARE_ROOT),
        ("total / len(attributes)", "total / len(objects)"),
        ("factor(o, lam) > mu", "factor(o, lam) >= mu"),
        ("members.discard(other)", "members.add(other)"),
        ("if score > mu", "if score < mu"),
        # This is right at the example's λ, so only the comparison with the package can notice it.
        ("len(tolerance_class({a}, o, lam))", "len(tolerance_class({a}, o, 0.5))"),
    ],
)
def test_a_wrong_definition_trips_an_assert(right, wrong):
    cells = edited(right, wrong)
    with pytest.raises(AssertionError):
        run(cells, {})


def test_an_edit_reaches_the_cells_below_it_and_withdraws_the_conclusion(capsys):
    end = position_of("results_verdict =") + 1
    names = run(CELLS[:end], {})
    published_factors = names["factors"]

    n_failed = 0
    for cell in edited(CUBE_ROOT, SQUARE_ROOT)[position_of(CUBE_ROOT) : end]:
        try:
            run([cell], names)
        except AssertionError:  # The reader carries on with the next cell.
            n_failed += 1
    run([CELLS[position_of("page.conclude(")]], names)

    assert n_failed == 2
    assert (names["factors"] > published_factors).all()
    assert "does not reach the notebook's conclusion" in capsys.readouterr().out


def test_each_item_up_to_algorithm_2_has_its_place_here():
    items = index.items().query("paper == 'outlier'").set_index("item")
    assert set(items.loc["Fig. 1":"Algorithm 2", "notebook"]) == {NAME}


@pytest.mark.parametrize(
    ("published", "ours", "verdict"),
    [
        (0.1667, 1 / 6, "exact"),
        (0.5, 0.5002, "differs"),
        ({10, 40}, {40.0, 10.0}, "exact"),
        ({"o1"}, {"o1", "o5"}, "differs"),
        (["o4", "o1"], ["o1", "o4"], "differs"),
    ],
)
def test_the_verdict_compares_numbers_sets_and_orders(published, ours, verdict):
    assert verdict_on({"x": published}, {"x": ours}).verdict == verdict


@pytest.mark.parametrize(
    ("classes", "blue_on_a1"),
    [(None, ["o5", "o7"]), (dict.fromkeys(["a1", "a2", "a3"], {"o1", "o2"}), ["o2"])],
)
def test_the_figure_marks_the_given_classes_or_else_those_of_the_package(classes, blue_on_a1):
    table = IRVIS.example().table
    panel = draw.tolerance_classes(table, "o1", 0.5, classes).axes[0]
    fills = pd.Series(map(to_hex, panel.collections[0].get_facecolors()), table.index)
    assert list(fills.index[fills == to_hex(BLUE)]) == blue_on_a1
