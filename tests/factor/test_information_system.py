"""`irvis.IRVIS`: the published example, its input checks, and its written working."""

import io
import pickle
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from irvis import IRVIS, InputError, OutlierFactor, outlier_factor
from irvis.factor.definitions import Definitions
from irvis.factor.small_table import exact_values

S = IRVIS.example()
TABLE_2 = {
    "o1": [{"o1", "o5", "o7"}, {"o1", "o4", "o5", "o6"}, {"o1"}],
    "o2": [{"o2", "o4"}, {"o2"}, {"o2", "o4", "o6"}],
    "o3": [{"o3"}, {"o3"}, {"o3", "o7"}],
    "o4": [{"o2", "o4"}, {"o1", "o4", "o5", "o6"}, {"o2", "o4", "o6"}],
    "o5": [{"o1", "o5", "o7"}, {"o1", "o4", "o5"}, {"o5"}],
    "o6": [{"o6"}, {"o1", "o4", "o6"}, {"o2", "o4", "o6"}],
    "o7": [{"o1", "o5", "o7"}, {"o7"}, {"o3", "o7"}],
}
PUBLISHED_FACTORS = [0.2424, 0.3013, 0.3656, 0.1862, 0.2681, 0.2651, 0.2838]
AWKWARD_LABELS = ["$a$ & <b>x</b>", r"50%_\{#", "*[c](http://d)* `e`"]


def random_table(seed, rows=15, columns=4):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(rows, columns)).round(1)
    table[1:][rng.random((rows - 1, columns)) < 0.15] = np.nan
    return table


def test_table_2():
    classes = S.tolerance_classes()
    assert list(classes.columns) == ["a1", "a2", "a3"]
    assert {o: list(row) for o, row in classes.iterrows()} == TABLE_2


def test_the_published_values_of_example_3_6():
    g2 = S.tolerance_class("a2", "o1")
    assert S.lower_approximation(["a1", "a3"], g2) == {"o1", "o5", "o6"}
    assert S.upper_approximation(["a1", "a3"], g2) == {"o1", "o2", "o4", "o5", "o6"}
    assert S.accuracy("a1", g2) == 1 / 6
    degrees = S.degrees_of_outlierness().loc["o1"]
    assert degrees.round(4).tolist() == [0.6643, 0.6413, 0.9524]
    assert S.weights().loc["o1"].round(4).tolist() == [0.2461, 0.1702, 0.4772]
    assert S.factors().round(4).tolist() == PUBLISHED_FACTORS
    assert S.outliers(0.35) == {"o3"}


@pytest.mark.parametrize("seed", range(5))
def test_remembering_the_classes_changes_no_factor(seed):
    system = IRVIS(random_table(seed), 0.3)
    plain = Definitions(exact_values(system.table), 0.3)
    assert system.factors().tolist() == [plain.factor(o) for o in system.table.index]


@pytest.mark.parametrize("offset", ["0", "1000.1", "1000000000.1"])
def test_decimals_exactly_lambda_apart_are_alike_as_in_the_fast_factor(offset):
    column = [float(Fraction(offset) + Fraction(k, 10)) for k in range(11)]
    table = np.column_stack([column, column[::-1], np.roll(column, 3)])
    system = IRVIS(table, 0.2)
    assert system.tolerance_class(0, 5) == {3, 4, 5, 6, 7}
    np.testing.assert_allclose(system.factors(), outlier_factor(table, 0.2), atol=1e-12)


def test_the_largest_floats_do_not_overflow():
    system = IRVIS([[-1.5e308, 1, 1], [0, 2, 2], [1.5e308, 3, 3]])
    assert system.distance(0, 0, 1) == 0.5


STARRED = S.table.astype(object).fillna("*")


@pytest.mark.parametrize(
    "table",
    [
        STARRED,
        STARRED.to_numpy().tolist(),
        STARRED.to_numpy().astype(str),
        STARRED.to_dict("list"),
        pd.read_csv(io.StringIO(STARRED.to_csv().replace("*", " * ")), index_col=0),
        pl.from_pandas(STARRED.astype(str)),
        S.table.convert_dtypes(),
        STARRED.astype("category"),
        S.table.astype("float32"),
        S.table.set_index(pd.MultiIndex.from_product([["x"], range(7)])),
        np.ma.masked_invalid(S.table.to_numpy()),
    ],
)
def test_every_form_of_table_1_gives_its_factors(table):
    assert IRVIS(table, 0.5).factors().round(4).tolist() == PUBLISHED_FACTORS
    assert outlier_factor(table, 0.5).round(4).tolist() == PUBLISHED_FACTORS


def test_a_detector_does_not_take_a_small_column_with_stars_for_categories():
    table = pd.read_csv(io.StringIO(STARRED.to_csv()), index_col=0)
    with pytest.raises(InputError, match=r"'a1' holds '\*' in row o3.*na_values"):
        OutlierFactor(lam=0.5, published=True).fit(table)


def test_the_users_table_and_the_results_are_copies():
    table = STARRED.copy()
    system = IRVIS(table, 0.5)
    assert table.equals(STARRED)
    table.iloc[0, 0] = 0
    shown = system.table
    shown.iloc[0, 0] = 0
    system.tolerance_class("a1", "o1").clear()
    assert system.table.equals(S.table)
    assert system.factors().equals(S.factors())
    assert pickle.loads(pickle.dumps(system)).tolerance_classes().equals(S.tolerance_classes())
    with pytest.raises(AttributeError):
        system.lam = 0.1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (S.table.rename(index={"o2": "o1"}), "row label 'o1' is repeated"),
        (S.table.rename(columns={"a2": "a1"}), "column label 'a1' is repeated"),
        (S.table.rename(index={"o2": np.nan}), "a row has no label"),
        (S.table[["a1", "a2"]], "at least three columns"),
        (S.table[:0], "empty"),
        (S.table["a1"], "rows and columns"),
        ("table.csv", "To use a file, read it first"),
        ([[1, 2, 3], [1, 2]], "Row 1 has length 2, but row 0 has 3.$"),
        ({"a": [1, 2], "b": [1], "c": [1]}, "equally long columns"),
        (pd.DataFrame({"a": ["170", "?"], "b": 1, "c": 2}), r"'a' holds '\?' in row 1"),
        (S.table.assign(a2="*"), "'a2' is all missing"),
        (S.table.assign(a2=np.inf), "'a2' holds infinity"),
        (STARRED.replace(300, "?"), r"'a2' holds '\?' in row o5"),
        (np.zeros((1001, 3)), "1,001 × 3. irvis.outlier_factor"),
        (np.zeros((2, 31)), "2 × 31. irvis.outlier_factor"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        IRVIS(table, 0.5)


@pytest.mark.parametrize("value", [5, -0.1, np.nan, "0.5", None, True])
def test_a_bad_lambda_or_mu_is_refused(value):
    with pytest.raises(InputError, match=r"lam \(λ\) must be a number between 0 and 1"):
        IRVIS(S.table, value)
    with pytest.raises(InputError, match=r"mu \(μ\) must be a number between 0 and 1"):
        S.outliers(value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: S.degree_of_outlierness({"A1"}, {"o3"}), "no column 'A1'.*{'a1', 'a2', 'a3'}"),
        (lambda: S.tolerance_class("a12", "o1"), "no column 'a12'"),
        (lambda: S.tolerance_class("o1", "a1"), "no column 'o1'"),
        (lambda: S.lower_approximation("a1", {"o1", "o8"}), "no row 'o8'"),
        (lambda: S.upper_approximation(None, "o1"), "no column None"),
        (lambda: S.distance("a1", "o8", "o8"), "no row 'o8'"),
        (lambda: S.distances(["a1"]), r"no column \['a1'\]"),
        (lambda: S.known_values(0), "no column 0"),
        (lambda: S.weight("a1", 0), "no row 0"),
        (lambda: S.explain(0), "no row 0"),
        (lambda: S.accuracy("a1", set()), "empty set"),
        (lambda: S.degree_of_outlierness(["a1", "a2"], {"o3"}), "two columns besides"),
        (lambda: S.degree_of_outlierness("a1", "o1"), "not the tolerance class"),
        (lambda: IRVIS(np.eye(3)).accuracy(0, [True, False, True]), "not a mask"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def evaluated(formula):
    """Return the value of a formula of the plain working."""
    python = formula.translate(str.maketrans({"−": "-", "×": "*", "^": "**"}))
    return eval(python, {})


@pytest.mark.parametrize("seed", range(5))
def test_each_formula_of_the_working_gives_the_result_written_beside_it(seed):
    system = IRVIS(random_table(seed), 0.3)
    working = " ".join(str(system.explain(seed)).split())
    equations = re.findall(r"(α₀|α|DO|ω|OF) = ([-−+×/^(). \d]+) = (\d\.?\d*)", working)
    assert len(equations) == 4 * (4 + 2) + 1
    for _, formula, result in equations:
        assert evaluated(formula) == pytest.approx(float(result), abs=2e-4)
    assert float(equations[-1][2]) == round(system.factors()[seed], 4)


def test_the_three_forms_of_the_working_hold_the_same_results():
    working = S.explain("o1")
    results = re.findall(r"= (\d\.\d{4})\b", str(working))
    assert results[-1] == "0.2424"
    assert re.findall(r"= (\d\.\d{4})\b", working.latex()) == results
    assert re.findall(r"= (\d\.\d{4})\b", working._repr_markdown_()) == results


def test_a_long_set_is_cut_short_with_its_size():
    working = " ".join(str(IRVIS(np.ones((40, 3))).explain(0)).split())
    assert "g = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, … (40 in all)}" in working


def test_the_working_quotes_the_cells_and_names_the_column_that_is_left_out():
    working = " ".join(str(S.explain("o1")).split())
    assert (
        "Row o1 has a missing value. The column has 3 different values, from 10 to 80." in working
    )
    wide = " ".join(str(IRVIS(np.ones((3, 16))).explain(0)).split())
    assert "Row 0 holds 1. The column's only value is 1." in wide
    assert wide.count("without column 15,") == 15


def test_the_working_writes_a_label_as_the_table_has_it():
    system = IRVIS(S.table.set_index(pd.MultiIndex.from_product([["x"], range(7)])), 0.5)
    working = str(system.explain(system.factors().idxmax()))
    assert working.startswith("The outlier factor of row ('x', 2) at")


def awkward_working():
    table = pd.DataFrame(np.eye(3), AWKWARD_LABELS, AWKWARD_LABELS)
    return IRVIS(table).explain(AWKWARD_LABELS[0])


def test_labels_stay_text_in_jupyter():
    page = BeautifulSoup(MarkdownIt().render(awkward_working()._repr_markdown_()), "html.parser")
    assert {tag.name for tag in page.find_all()} == {"p", "strong", "ul", "li", "span"}
    for label in AWKWARD_LABELS:
        assert f"Column {label}" in page.text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    wide = IRVIS(random_table(0, rows=30, columns=10)).explain(0)
    body = awkward_working().latex() + wide.latex()
    document = r"\documentclass{article}\begin{document}" + body + r"\end{document}"
    (tmp_path / "working.tex").write_text(document, "utf-8")
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "working.tex"], cwd=tmp_path)
    assert b"Overfull" not in log


def test_nothing_is_compiled():
    code = "import irvis, sys; irvis.IRVIS.example().explain('o1'); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
