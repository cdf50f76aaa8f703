"""What docs/teaching.md promises: its plan, its slides, the handout and the homework's script."""

import io
import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbconvert import SlidesExporter

from irvis.cli import main
from irvis.paths import NOTEBOOKS, ROOT

pytest.importorskip("playwright")
pypdf = pytest.importorskip("pypdf")
make_handout = pytest.importorskip("make_handout")

MANUAL = (ROOT / "docs" / "teaching.md").read_text("utf-8")
DECKS = {
    "Outlier": NOTEBOOKS / "01-worked-example.ipynb",
    "DTization": NOTEBOOKS / "10-dtization.ipynb",
}
A4_IN_POINTS = pytest.approx([595, 842], abs=1)
SLIDE_HEIGHT = 700  # in pixels; reveal.js scales a slide of 960 × 700 to the screen
CODE_COLUMNS = 70  # nbconvert cuts a longer line off
needs_chromium = pytest.mark.skipif(not make_handout.CHROMIUM, reason="needs Chromium")


def deck(name):
    html, _ = SlidesExporter().from_filename(str(DECKS[name]))
    return html


def pages_of(pdf):
    pages = pypdf.PdfReader(io.BytesIO(pdf)).pages
    for page in pages:
        assert [page.mediabox.width, page.mediabox.height] == A4_IN_POINTS
    return [page.extract_text() for page in pages]


def test_the_plans_minutes_add_up():
    minutes = re.findall(r"^\| [^|]+ \| (\d+) \| (\d+) \|", MANUAL, re.M)
    assert pd.DataFrame(minutes).astype(int).sum().tolist() == [90, 45]


@pytest.mark.parametrize("name", DECKS)
def test_the_plan_names_every_slide_once(name):
    ranges = re.findall(rf"{name} deck, (\d+) to (\d+)", MANUAL)
    named = [slide for first, last in ranges for slide in range(int(first), int(last) + 1)]
    slides = BeautifulSoup(deck(name), "html.parser").select(".slides > section")
    assert named == list(range(1, len(slides) + 1))


@pytest.mark.parametrize("name", DECKS)
def test_the_code_on_a_slide_is_narrow_and_records_nothing(name):
    for cell in nbformat.read(DECKS[name], 4).cells:
        is_skipped = cell.metadata.get("slideshow", {}).get("slide_type") == "skip"
        if cell.cell_type == "code" and not is_skipped:
            assert max(map(len, cell.source.splitlines())) <= CODE_COLUMNS, cell.source
            assert "page." not in cell.source


@pytest.mark.slow
@needs_chromium
@pytest.mark.parametrize("name", DECKS)
def test_each_slide_fits_the_screen(name):
    """Offline, the lines are spaced more widely than reveal.js has them, and formulas stay TeX."""
    with make_handout.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=make_handout.CHROMIUM).new_page()
        page.route("**/*", lambda request: request.abort())
        page.set_content(deck(name))
        page.add_style_tag(content=".slides { width: 960px }")
        heights = page.evaluate(
            "[...document.querySelectorAll('.slides > section')].map(each => each.scrollHeight)"
        )
    assert min(heights) > 100
    assert max(heights) <= SLIDE_HEIGHT, heights


@pytest.mark.slow
@needs_chromium
def test_the_committed_handout_is_the_notebook_on_two_pages():
    committed = pages_of(make_handout.PDF.read_bytes())
    fresh = pages_of(make_handout.printed(make_handout.without_code(make_handout.NOTEBOOK)))
    assert len(committed) == len(fresh) == 2
    assert "0.2424" in committed[1]
    # Other fonts may break the lines elsewhere, but they leave the numbers as they are.
    numbers = [re.findall(r"\d", "".join(pages)) for pages in (committed, fresh)]
    assert numbers[0] == numbers[1], "run python docs/make_handout.py"


@pytest.mark.slow
@needs_chromium
def test_the_script_makes_sheets_of_two_pages_and_their_keys(tmp_path):
    script = re.search(r"<!-- make_homework.py -->\n```py\n(.*?)```", MANUAL, re.S)[1]
    assert script.count("range(1, 31)") == 1
    (tmp_path / "make_homework.py").write_text(script.replace("(1, 31)", "(1, 5)"), "utf-8")
    assert main(["notebooks", str(tmp_path / "notebooks")]) == 0
    subprocess.run([sys.executable, "make_homework.py"], cwd=tmp_path, check=True)

    folder = tmp_path / "homework"
    answers = pd.read_csv(folder / "keys" / "answers.csv", index_col=["seed", "question"])["answer"]
    assert answers.groupby("seed").size().to_dict() == dict.fromkeys(range(1, 5), 19)
    for seed in range(1, 5):
        html = (folder / "sheets" / f"sheet-{seed}.html").read_text("utf-8")
        sheet = pages_of(make_handout.printed(html))
        key = pages_of(
            make_handout.printed((folder / "keys" / f"key-{seed}.html").read_text("utf-8"))
        )
        assert len(sheet) == 2
        assert key[:2] == sheet
        assert f"seed {seed}" in sheet[0]
        assert not re.search("import |Saved in", "".join(sheet))
        for question in ("3b", "5a"):
            assert answers[seed, question] in key[2]
            assert answers[seed, question] not in html
