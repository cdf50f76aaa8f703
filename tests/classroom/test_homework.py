"""The homework: each sheet is fair, and its key agrees with a second solution in fractions."""

import re
from fractions import Fraction
from itertools import combinations, permutations, product

import jupytext
import numpy as np
import pandas as pd
import pytest

from irvis import DTization
from irvis.paths import NOTEBOOKS, ROOT

SCRIPT = NOTEBOOKS / "lessons" / "homework.py"
CELLS = [cell.source for cell in jupytext.read(SCRIPT).cells if cell.cell_type == "code"]
LAM = Fraction(35, 100)
MU = 0.24
N_SEEDS = 200


def run_notebook(**parameters):
    names = {}
    exec(CELLS[0], names)
    names |= parameters
    for cell in CELLS[1:]:
        exec(cell, names)
    return names


@pytest.fixture(scope="module")
def draw_sheet():
    """Return a function that gives a seed's three parts, and its key by question."""
    names = run_notebook()

    def draw(seed):
        parts = [
            names["first_suitable"](names[f"draw_part_{x}"], names[f"is_suitable_{x}"], seed)
            for x in "abc"
        ]
        return *parts, names["answers_to"](*parts).set_index("question")

    return draw


class ByHand:
    """The handout's definitions of the outlier factor, without the package."""

    def __init__(self, table):
        self.table = table
        self.objects = set(table.index)
        self.distances = {
            (a, x, y): self._distance(a, x, y)
            for a, x, y in product(table, table.index, table.index)
        }

    def _distance(self, a, x, y):
        column = self.table[a]
        n_missing = column[[x, y]].isna().sum()
        if x == y:
            return 0
        if n_missing:
            return 1 - Fraction(1, column.nunique()) ** int(n_missing)
        return Fraction(int(abs(column[x] - column[y])), int(column.max() - column.min()))

    def alike(self, P, x):
        return {y for y in self.objects if all(self.distances[a, x, y] <= LAM for a in P)}

    def lower(self, P, g):
        return {x for x in self.objects if self.alike(P, x) <= g}

    def upper(self, P, g):
        return {x for x in self.objects if self.alike(P, x) & g}

    def accuracy(self, P, g):
        return Fraction(len(self.lower(P, g)), len(self.upper(P, g)))

    def degree(self, a, x):
        g = self.alike([a], x)
        b, c = self.table.columns.drop(a)
        total = self.accuracy([b, c], g) + sum((self.accuracy([e], g) + 1) / 2 for e in (b, c))
        return 1 - Fraction(len(g), 6) * total / 3

    def factor(self, x):
        weights = {a: 1 - np.cbrt(len(self.alike([a], x)) / 6) for a in self.table}
        return sum(weights[a] * self.degree(a, x) for a in self.table) / 3


def solve_part_a(part, key):
    """Check that part A is fair, and return its answers. The questions name the objects."""
    table = part.S.table
    S = ByHand(table)
    pairs = [re.findall(r"o\d", key["text"][number]) for number in ("1a", "1b", "1c")]
    o = pairs[0][0]
    g = S.alike(["a1"], o)
    factors = pd.Series({x: S.factor(x) for x in table.index})

    assert table.isna().sum().tolist() == [0, 1, 2]
    assert [table.loc[pair, a].isna().sum() for pair, a in zip(pairs, table, strict=True)] == [
        0,
        1,
        2,
    ]
    assert (table.fillna(0) % 1 == 0).all(axis=None)
    assert min(abs(d - LAM) for d in S.distances.values()) >= Fraction(1, 20)
    assert set() < S.lower(["a2"], g) < g < S.upper(["a2"], g) < S.objects
    assert 38 <= sum(len(S.alike([a], x)) for a in table for x in S.objects) <= 42
    assert -factors.nlargest(2).diff().iloc[1] >= 0.01
    assert (factors - MU).abs().min() >= 0.005
    assert (factors.drop(o) - factors[o]).abs().min() >= 0.005
    return {
        "1a": S.distances["a1", *pairs[0]],
        "1b": S.distances["a2", *pairs[1]],
        "1c": S.distances["a3", *pairs[2]],
        "2a": g,
        "2b": S.alike(["a1", "a2"], o),
        "3a": S.lower(["a2"], g),
        "3b": S.upper(["a2"], g),
        "3c": S.accuracy(["a2"], g),
        "4": S.degree("a1", o),
        "5a": factors[o],
        "5b": set(factors.index[factors > MU]),
    }


def impurity(classes):
    n_a = list(classes).count("A")
    return Fraction(2 * n_a * (len(classes) - n_a), len(classes))


def depths_of_splits(X, y, depth=0):
    """Grow the tree by Gini's rule, and yield each split's feature and depth. No split may tie."""
    if y.nunique() == 1:
        return
    splits = []
    for feature in X:
        classes = y[X[feature].sort_values().index].tolist()
        for k in range(1, len(y)):
            splits.append((impurity(classes[:k]) + impurity(classes[k:]), feature, k))
    (lowest, feature, k), (second, *_), *_ = sorted(splits)
    assert lowest < second
    yield feature, depth
    rows = X[feature].sort_values().index
    for side in (rows[:k], rows[k:]):
        yield from depths_of_splits(X.loc[side], y[side], depth + 1)


def solve_part_b(part, key):
    """Check that part B is fair, and return its answers."""
    splits = list(depths_of_splits(part.X, part.y))
    assert sorted(depth for _, depth in splits) == sorted(dict(splits).values()) == [0, 1, 2]
    nf = part.X.shape[1]
    weights = {x: 2 ** ((nf - dict(splits).get(x, nf - 1)) / nf) - 1 for x in part.X.columns[:4]}
    feature, row = re.findall(r"[xr]\d+", key["text"]["7c"])
    values = sorted(part.X[feature])
    q1 = values[3]
    q3 = values[-4]
    robust = (part.X.loc[row, feature] - q1) / (q3 - q1)
    assert robust not in (0, 1)
    assert weights[feature] < 1
    answers = dict(zip(["6a", "6b", "6c", "6d"], weights.values(), strict=True))
    return answers | {"7a": q1, "7b": q3, "7c": weights[feature] * robust}


def solve_part_c(part):
    """Check that part C is fair, and return its answer."""
    pairs = list(product(part.scores[part.is_outlier], part.scores[~part.is_outlier]))
    assert len(pairs) == 15
    assert sum(x == y for x, y in pairs) == 2
    auc = np.mean([1 if x > y else 0.5 if x == y else 0 for x, y in pairs])
    assert 0.5 < auc < 1
    return {"8": auc}


def solve(a, b, c, key):
    return solve_part_a(a, key) | solve_part_b(b, key) | solve_part_c(c)


def share_right(answers, key):
    """Mark answers as a learning platform would."""
    marks = []
    for number, row in key.items():
        if row["kind"] == "set":
            marks.append(answers[number] == set(re.findall(r"o\d", row["answer"])))
        else:
            marks.append(abs(answers[number] - float(row["answer"])) <= row["tolerance"])
    return np.mean(marks)


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_a_sheet_is_fair_and_its_key_is_right(draw_sheet, seed):
    *parts, key = draw_sheet(seed)
    assert share_right(solve(*parts, key), key.to_dict("index")) == 1


@pytest.mark.slow
def test_200_sheets_are_fair_and_right_and_copying_does_not_pay(draw_sheet):
    sheets = [draw_sheet(seed) for seed in range(N_SEEDS)]
    solutions = [solve(*sheet) for sheet in sheets]
    keys = [key.to_dict("index") for *_, key in sheets]
    for solution, key in zip(solutions, keys, strict=True):
        assert share_right(solution, key) == 1
    for first, second in combinations(sheets, 2):
        assert not first[0].S.table.equals(second[0].S.table)

    copied = [share_right(solutions[i], keys[j]) for i, j in permutations(range(N_SEEDS), 2)]
    manual = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert f"on average, {np.mean(copied):.0%} of the parts" in manual


def test_the_tree_does_not_depend_on_how_ties_would_be_broken(draw_sheet):
    _, part, *_ = draw_sheet(5)
    for state in range(10):
        weights = DTization(random_state=state).fit(part.X, part.y).weights_
        np.testing.assert_array_equal(weights, part.scaler.weights_)


def test_only_the_key_shows_and_saves_the_answers(tmp_path, capsys):
    run_notebook(seed=3, key="false", out=str(tmp_path / "sheet"))
    sheet = capsys.readouterr().out
    names = run_notebook(seed=3, key=True, out=str(tmp_path / "key"))
    key = capsys.readouterr().out

    saved = [file for file in (tmp_path / "sheet").rglob("*") if file.is_file()]
    sheet_and_files = sheet + "".join(file.read_text("utf-8") for file in saved)
    (file,) = tmp_path.glob("*/runs/lessons/homework/*.csv")
    assert file.is_relative_to(tmp_path / "key")
    answers = pd.read_csv(file, index_col="question")["answer"]
    assert len(answers) == 19
    for answer in answers[["2a", "3b", "4", "5a", "7c"]]:
        assert answer in key
        assert answer not in sheet_and_files
    assert f"{float(answers['5a']):.3f}" not in sheet_and_files
    assert key.startswith(sheet.rpartition("{'text/html': '<small>Saved")[0])
    assert str(names["part_a"].S.explain(names["part_a"].o)) in key
