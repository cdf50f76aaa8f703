"""The notebooks' order, their links, the index, and the forms of their outputs."""

import re
from itertools import pairwise

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from irvis.paths import NOTEBOOKS, RESULTS, ROOT
from irvis.study import contents, index, ledger

SCRIPTS = contents.scripts()
CLAIMS = ledger.read([RESULTS / "claims.csv"])
ITEMS = index.items()
TO_PRINT = ("lessons/handout", "lessons/homework")  # A link would be of no use on paper.
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=contents.name_of)


def numbered(kind, numbers):
    return [f"{kind} {number}" for number in numbers]


#: All that the papers number, counted from the papers and not from data/published/items.csv.
NUMBERED = {
    "outlier": [
        *numbered("Table", range(1, 19)),
        *numbered("Fig.", range(1, 7)),
        *numbered("Equation", range(1, 24)),
        *numbered("Definition", [2.1, 2.2, 2.4, 2.5, 2.7, 3.1, 3.2, 3.3, 3.4, 3.5]),
        *numbered("Algorithm", [1, 2]),
        *numbered("Example", [2.3, 3.6]),
        *numbered("Theorem", [2.8, 2.9]),
        "Proposition 2.6",
    ],
    "dtization": [
        *numbered("Table", ["I", "II", "III", "IV", "V"]),
        *numbered("Equation", range(1, 16)),
        *numbered("Algorithm", [1, 2]),
        "Fig. 1",
    ],
}


def committed(script):
    return nbformat.read(script.with_suffix(".ipynb"), 4)


def outputs(script):
    cells = committed(script).cells
    return [output.data for cell in cells for output in cell.get("outputs", []) if "data" in output]


def test_every_notebook_is_in_the_study_and_each_leads_to_the_next():
    assert contents.name_of(SCRIPTS[0]) == contents.OVERVIEW
    assert set(contents.RENAMED.values()) < set(map(contents.name_of, SCRIPTS))
    for script, following in pairwise([*SCRIPTS, None]):
        last_prose = [cell for cell in committed(script).cells if cell.cell_type == "markdown"][-1]
        links = re.findall(r"\*\*Next:\*\*\s+\[([^]]+)\]\(([^)]+)\)", last_prose.source)
        if following is None or contents.name_of(script) in TO_PRINT:
            assert links == []
            continue
        ((text, link),) = links
        assert (script.parent / link).resolve() == following.with_suffix(".ipynb")
        assert " ".join(text.split()) == contents.sections(contents.name_of(following))[0].heading


@each_script
def test_a_link_to_a_heading_finds_it(script):
    texts = [cell.source for cell in committed(script).cells if cell.cell_type == "markdown"]
    texts += [data.get("text/markdown", "") for data in outputs(script)]
    page = BeautifulSoup(MarkdownIt().render("\n\n".join(texts)), "html.parser")
    for link in page.select("a[href*='#']"):
        file, _, anchor = link["href"].partition("#")
        if file and not file.endswith(".ipynb"):
            continue
        target = (script.parent / file).resolve() if file else script
        # JupyterLab makes a heading's id like this, and does not decode a link to find it.
        sections = contents.sections(contents.name_of(target))
        ids = [section.heading.replace(" ", "-") for section in sections]
        ids += re.findall(r'<small id="([^"]+)"', str(outputs(target)))
        assert ids.count(anchor) == 1, link["href"]


@pytest.mark.parametrize("paper", NUMBERED)
def test_the_index_has_every_item_once_with_its_place_its_file_and_its_verdict(paper):
    entries = ITEMS[ITEMS["paper"] == paper]
    assert sorted(entries["item"]) == sorted(NUMBERED[paper])
    for _, entry in entries.iterrows():
        assert entry["heading"], entry["item"]
        files = index.files_of(entry)
        assert files, entry["item"]
        assert all((ROOT / file).is_file() for file in files), files
        assert index.verdict_on(entry, CLAIMS[CLAIMS["paper"] == paper]) != "not run", entry["item"]


@pytest.mark.parametrize(
    ("item", "file", "verdict"),
    [
        ("Table 2", "data/results/outlier-table02.csv", "exact"),
        ("Equation 18", "irvis/factor/definitions.py", "exact (through Example 3.6)"),
        ("Fig. 1", "figures/outlier-fig1.png", "not tested"),
    ],
)
def test_entries_of_the_index(item, file, verdict):
    entry = ITEMS.query("paper == 'outlier' and item == @item").iloc[0]
    assert entry["notebook"] == "01-worked-example"
    assert file in index.files_of(entry)
    assert index.verdict_on(entry, CLAIMS[CLAIMS["paper"] == "outlier"]) == verdict


def test_the_index_names_every_notebook_that_tests_an_item():
    table_4 = ITEMS.query("paper == 'outlier' and item == 'Table 4'").iloc[0]
    assert index.notebooks_on(table_4, CLAIMS) == ["04-baselines", "07-roc"]


def test_a_papers_table_or_figure_leads_to_the_file_that_bears_its_number():
    roman = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5}
    for _, entry in ITEMS[ITEMS["item"].str.match("Table|Fig")].iterrows():
        kind, number = entry["item"].replace(".", "").lower().split()
        name = rf"{entry['paper']}-{kind}0?{roman.get(number.upper(), number)}\b"
        assert re.search(name, " ".join(index.files_of(entry))), entry["item"]


def test_the_committed_overview_shows_the_present_index():
    shown = [data.get("text/markdown") for data in outputs(NOTEBOOKS / "00-overview.py")]
    for paper in NUMBERED:
        assert index.as_markdown(paper, CLAIMS) in shown, "run irvis reproduce --update"


@each_script
def test_every_output_can_be_read_as_plain_text_and_every_table_as_latex(script):
    for data in outputs(script):
        text = data["text/plain"]
        assert text.strip()
        assert not re.search(r"^<.*>$|\bnan\b|\b1 (values|data sets|runs)\b", text), text
        if "<caption>" in data.get("text/html", ""):
            last_cell = re.findall(r"<td>(?:<b>)?([^<&]*)", data["text/html"])[-1:]
            assert all(cell in text for cell in last_cell)
            assert r"\begin{tabular}" in data["text/latex"]
            # The export lacks the package multirow, and hides the text of a \caption.
            assert not re.search(r"\[U\+|\\multirow|\\caption", data["text/latex"])
