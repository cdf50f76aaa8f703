"""The book of the committed run, or the one that IRVIS_BOOK names, as a reader meets it.

What that run lacks, such as notebooks under their former names, is tested on a made-up folder.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
import nbformat.v4 as nb
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from irvis.cli import main
from irvis.paths import ROOT
from irvis.pipeline.book import build
from irvis.pipeline.book.pages import Pages
from irvis.plots import style
from irvis.study import contents, folder, index, ledger, owned
from irvis.study.page import Page
from irvis.study.paper_table import PaperTable


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if os.environ.get("IRVIS_BOOK"):
        return Path(os.environ["IRVIS_BOOK"]).resolve()
    site = tmp_path_factory.mktemp("book")
    command = [sys.executable, "-m", "irvis", "book", "--out", site]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    assert done.stdout == f"Open in a browser: {site / 'index.html'}\n"
    assert done.stderr == ""
    assert "not of this run" not in (site / "docs" / "report.html").read_text("utf-8")
    return site


@pytest.fixture(scope="module")
def tab():
    """Yield a tab of a browser that has no network."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=not root, args=["--disable-gpu"]
        )
        yield browser.new_page(offline=True, reduced_motion="reduce")


def soup(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def expect(locator):
    return pytest.importorskip("playwright.sync_api").expect(locator)


def visit(tab, address, width=1280):
    """Open a page's file, or an address, in a window of the given width."""
    tab.set_viewport_size({"width": width, "height": 800})
    tab.goto(address.as_uri() if isinstance(address, Path) else address)


def reading_order(site):
    """Return the pages that a reader meets who clicks "next" from the front page on."""
    pages = []
    file = site / "index.html"
    while link := soup(file).select_one("a.right-next"):
        file = (file.parent / link["href"]).resolve()
        pages.append(file.relative_to(site.resolve()).with_suffix("").as_posix())
    return pages


@pytest.mark.slow
def test_every_link_arrives_and_every_claim_links_to_its_place(site, dead_links):
    assert dead_links(site) == []
    claims = ledger.read([site / "claims.csv"]).query("verdict != 'not run'")
    page = soup(site / "notebooks" / f"{contents.LEDGER}.html")
    links = {unquote(a["href"]) for a in page.select(".claims a")}
    wanted = {
        f"{row.notebook}.html#{ledger.anchor(row.section, row.exhibit)}"
        for row in claims.itertuples()
    }
    assert wanted
    assert wanted <= links
    assert not (site / "ledger").exists()


@pytest.mark.slow
def test_each_heading_that_a_link_names_exists(site):
    """The book would lead such a link to the top of the page, where no check could notice it."""
    files = [*site.glob("notebooks/**/*.ipynb"), *(ROOT / "docs").glob("*.md")]
    link = re.compile(r"\]\([./]*(?:notebooks/)?([\w/-]+)\.ipynb#((?:[^\s()]|\([^\s()]*\))+)\)")
    links = {found for file in files for found in link.findall(file.read_text("utf-8"))}
    assert links
    anchors = {}
    for name in {name for name, _ in links}:
        (file,) = site.glob(f"notebooks/**/{name}.html")
        anchors[name] = {tag["id"] for tag in soup(file).select("[id]")}
    assert [(name, anchor) for name, anchor in links if unquote(anchor) not in anchors[name]] == []


@pytest.mark.slow
def test_next_leads_from_notebook_to_notebook_as_their_own_next_lines_do(site):
    notebooks = [f"notebooks/{contents.name_of(script)}" for script in contents.scripts()]
    assert reading_order(site)[: len(notebooks)] == notebooks
    to_print = {"notebooks/lessons/handout", "notebooks/lessons/homework"}  # without such a line
    for name in set(notebooks[:-1]) - to_print:
        page = soup(site / f"{name}.html")
        next_line = page.find("strong", string="Next:").parent
        assert next_line.a["href"] == page.select_one("a.right-next")["href"]


@pytest.mark.slow
def test_no_cell_that_only_records_shows_its_code(site):
    for file in site.glob("notebooks/**/*.html"):
        page = soup(file)
        assert not page.select(".tag_hide-input"), file.name
        assert "Recorded as" not in page.article.get_text(), file.name


@pytest.mark.slow
def test_figures_are_sharp_described_and_in_pdf(site):
    figures = soup(site / "notebooks" / "05-detection.html").select("figure")
    assert figures
    for figure in figures:
        with Image.open(site / "notebooks" / figure.img["src"]) as picture:
            assert picture.width // 2 == int(figure.img["width"])
        assert figure.img["alt"]
        assert figure.select("a[href$='.pdf']")


# JavaScript that unfolds a page, and lists what is wrong with its layout.
FIND_FAULTS = """async () => {
  document.querySelectorAll("article details").forEach((folded) => (folded.open = true));
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  const all = (selector) => [...document.querySelectorAll("article " + selector)];
  const edge = document.querySelector("article").getBoundingClientRect().right + 1;
  const prose = all("p").filter((p) => !p.querySelector("code"));
  return [
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page overflows"] : []),
    ...all(":is(table, img, math, pre)")
      .filter((e) => e.getBoundingClientRect().right > edge && !e.closest(".cut"))
      .map((e) => "cut off without a cue: " + e.outerHTML.slice(0, 120)),
    ...all("img").filter((e) => !e.alt).map((e) => "no alt text: " + e.src.slice(0, 120)),
    ...[...prose, ...all("math")].filter((e) => /\\\\[a-z]{2}/.test(e.textContent))
      .map((e) => "raw TeX: " + e.textContent),
  ];
}"""


def pages_to_check(site):
    """Return all pages of a book that IRVIS_BOOK names, and otherwise one page of each kind."""
    if "IRVIS_BOOK" in os.environ:
        patterns = ["data/**/*", "docs/*", "notebooks/**/*"]
    else:
        patterns = ["docs/report", "notebooks/lessons/1-*"]
        patterns += [f"notebooks/{number}-*" for number in ("00", "01", "07", "12", "14")]
    pages = [site / "index.html"]
    for pattern in patterns:
        pages += site.glob(f"{pattern}.html")
    return pages


def lasting_faults(tab):
    """Return the faults that remain once the theme has slid its sidebar after a resize."""
    for milliseconds in (0, 500, 2000):
        tab.wait_for_timeout(milliseconds)
        faults = tab.evaluate(FIND_FAULTS)
        if not faults:
            break
    return faults


@pytest.mark.slow
def test_pages_fit_a_phone_and_a_desktop(site, tab):
    faults = []
    widths = [390, 1280]
    for file in pages_to_check(site):
        tab.goto(file.as_uri())
        widths.reverse()  # begin at the width that the last page ended on
        for width in widths:
            tab.set_viewport_size({"width": width, "height": 800})
            faults += [(file.name, width, fault) for fault in lasting_faults(tab)]
    assert faults == []


@pytest.mark.slow
def test_a_fraction_has_its_numerator_above_its_denominator(site, tab):
    tab.goto((site / "notebooks" / "10-dtization.html").as_uri())
    above, below = (e.bounding_box() for e in tab.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]


@pytest.mark.slow
def test_a_claim_leads_to_its_section_and_a_figure_can_be_enlarged(site, tab):
    visit(tab, site / "notebooks" / f"{contents.LEDGER}.html")
    item = tab.locator(".claims details:not([open])", has_text="Fig. 5.").first.element_handle()
    item.query_selector("summary").click()
    item.query_selector("a").click()
    expect(tab.locator(":target ~ :is(h2, h3)")).to_be_in_viewport()
    tab.locator("figure img").first.click()
    assert tab.locator("dialog.enlarged img").bounding_box()["width"] >= 1000
    tab.get_by_role("button", name="Close", exact=True).last.click()
    expect(tab.locator("dialog.enlarged")).to_have_count(0)


@pytest.mark.slow
def test_a_search_for_words_works_from_a_file(site, tab):
    visit(tab, f"{(site / 'search.html').as_uri()}?q=Nemenyi")
    result = tab.locator("#search-results li", has=tab.locator("a[href$='08-ranks.html']")).first
    expect(result.locator(".context .highlighted").first).to_have_text("Nemenyi")
    result.locator("a").click()
    expect(tab.locator("article :is(h1, h2, h3, p) .highlighted").first).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "item", "papers"),
    [
        ("Table 18", "Table 18", ["outlier"]),
        ("table 1", "Table 1", ["outlier"]),
        ("Fig. 4", "Fig. 4", ["outlier"]),
        ("Figure 4", "Fig. 4", ["outlier"]),
        ("equation 18", "Equation 18", ["outlier"]),
        ("eq. 18", "Equation 18", ["outlier"]),
        ("Definition 2.5", "Definition 2.5", ["outlier"]),
        ("Table III", "Table III", ["DTization"]),
        ("Algorithm 2", "Algorithm 2", ["outlier", "DTization"]),
    ],
)
def test_a_search_for_an_item_finds_it_first(site, tab, query, item, papers):
    visit(tab, f"{(site / 'search.html').as_uri()}?q={quote(query)}")
    titles = [f"{item} of the {paper} paper" for paper in papers]
    results = tab.locator("#search-results li > a")
    for number, title in enumerate(titles):
        expect(results.nth(number)).to_have_text(title)
    expect(tab.locator("#search-results .kind-item")).to_have_count(len(titles))
    results.first.click()
    heading = tab.locator(":target ~ :is(h2, h3)")
    expect(heading).to_contain_text(index.items().query("item == @item")["heading"].iloc[0])
    expect(heading).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
def test_the_sidebar_shows_the_current_page(site, tab, width):
    for page in ("notebooks/01-worked-example", "docs/architecture", "notebooks/14-ledger"):
        visit(tab, site / f"{page}.html", width)
        if width == 390:
            tab.locator(".primary-toggle:visible").click()
        expect(tab.locator(".bd-docs-nav a.current")).to_be_in_viewport(ratio=0.9)


@pytest.mark.slow
def test_the_explorer_takes_arrow_keys_and_the_dark_theme(site, tab):
    tab.goto((site / "notebooks" / "01-worked-example.html").as_uri())
    tab.evaluate("document.documentElement.dataset.theme = 'dark'")
    slider = tab.get_by_role("slider", name="λ")
    slider.press("ArrowRight")
    assert slider.input_value() == "0.51"
    ground = "e => getComputedStyle(e).backgroundColor"
    assert tab.locator(".explorer .threshold").evaluate(ground) == "rgba(0, 0, 0, 0)"


USERS_TEXT = '$18.15 <b>x</b> *y* $2 <a href="01-one.ipynb">'
AREAS = "07-roc.ipynb#The-areas-%28Table-18%29"


def shown(thing):
    """Return the output of a cell that ends in the thing."""
    data, metadata = DisplayFormatter().format(thing)
    return nb.new_output("display_data", data, metadata=metadata)


def output(kind, text, **metadata):
    return nb.new_output("display_data", {f"text/{kind}": text}, metadata=metadata)


def code(*outputs, source="show()", folded=False):
    tags = ["hide-input"] if folded else []
    return nb.new_code_cell(source, outputs=list(outputs), metadata={"tags": tags})


def wide_table(levels):
    labels = [["breast-cancer-prognostic", "glass"], ["without any scaling", "DTization"]]
    rows = pd.MultiIndex.from_product(labels[:levels], names=["dataset", "approach"][:levels])
    frame = pd.DataFrame(0.5, rows, [f"measure{number}" for number in range(12)])
    return PaperTable.from_frame(frame, f"Labels in {levels} levels")


def cells_of_today(out, monkeypatch):
    """Return the cells of a lesson, and save its figure and its table in `out`."""
    recorded = []
    monkeypatch.setenv("IRVIS_OUT", str(out))
    monkeypatch.setattr(
        "irvis.study.page.display",
        lambda data, metadata, raw: recorded.append(
            nb.new_output("display_data", data, metadata=metadata)
        ),
    )
    figure, _ = style.panels()
    figure.suptitle("Its title")
    picture = shown(figure)
    page = Page("lessons/3-audit")
    page.figure(figure, "empty", "Axes & nothing else")
    page.table(wide_table(1), "wide")
    page.finish()
    return [
        nb.new_markdown_cell(f"# Audit\n\n[cell](../{AREAS}) [here](#More-%28Fig.-2.1%29)"),
        code(picture),
        code(recorded[0], source="page.figure(figure, 'empty')", folded=True),
        code(shown(wide_table(1)), shown(wide_table(2))),
        code(recorded[1], source="for each in all:\n    page.table(each, 'wide')", folded=True),
        nb.new_markdown_cell("## More (Fig. 2.1)\n\n[renamed](../extensions/joint-factor.ipynb)"),
        code(output("markdown", "[output](../07-roc.ipynb#The-areas-(Table-18))")),
        code(output("html", f'<a href="../{AREAS}">html</a> <a href="../02-no.ipynb">absent</a>')),
        code(output("markdown", "[no heading](../07-roc.ipynb#Gone) [absent](../02-no.ipynb)")),
        code(nb.new_output("stream", text="word " * 200)),
        code(nb.new_output("stream", name="stderr", text="hunter2")),
    ]


def cells_of_an_earlier_release():
    picture = shown(style.panels()[0])
    picture.metadata["irvis"] = {"exhibit": "figure-old"}
    table = f'<div id="table-wide">{wide_table(1)._repr_html_()}</div>'
    return [
        nb.new_markdown_cell("# Joint\n\n[former name](21-lesson-audit.ipynb)"),
        code(source="import irvis\npage.finish()", folded=True),
        code(picture, output("html", table, irvis={"exhibit": "table-wide"})),
    ]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Return the book of a made-up folder with old and new notebooks, but without the ledger."""
    out = tmp_path_factory.mktemp("mixed")
    users_table = PaperTable(pd.DataFrame({USERS_TEXT: [USERS_TEXT]}), USERS_TEXT)
    script = output("html", "<script>document.title = 'it ran'</script>")
    with pytest.MonkeyPatch.context() as monkeypatch:
        notebooks = {
            "lessons/3-audit": cells_of_today(out, monkeypatch),
            "14-joint-factor": cells_of_an_earlier_release(),
            "07-roc": [nb.new_markdown_cell("# ROC\n\n## The areas (Table 18)")],
            "77-later": [nb.new_markdown_cell("# Later"), code(shown(users_table), script)],
        }
        records = {name: {"files": [], "data": {}} for name in notebooks} | folder.read(out)
        for name, record in records.items():
            record["files"].append(f"notebooks/{name}.ipynb")
            record.pop("mark", None)
        records["07-roc"]["files"].append("claims/07-roc.csv")
        folder.write(out / folder.RUN, records)
        for name, cells in notebooks.items():
            folder.put(out / "notebooks" / f"{name}.ipynb", nb.writes(nb.new_notebook(cells=cells)))
        claim = {"paper": "outlier", "item": "Table 18", "claim": USERS_TEXT, "verdict": "exact"}
        claim |= {"notebook": "07-roc", "section": "The areas (Table 18)"}
        folder.put(out / "claims" / "07-roc.csv", ledger.csv(pd.DataFrame([claim])))
        monkeypatch.setattr(build, "MANUAL", ("docs/report.md",))
        build.write(out, out / "site")
    return out / "site"


@pytest.mark.slow
def test_old_and_new_names_are_in_one_order_and_link_to_each_other(mixed, dead_links):
    assert dead_links(mixed) == []
    names = ["07-roc", "14-ledger", "77-later", "14-joint-factor", "lessons/3-audit"]
    notebooks = [f"notebooks/{name}" for name in names]
    assert reading_order(mixed) == [*notebooks, "docs/report"]

    lesson = soup(mixed / "notebooks" / "lessons" / "3-audit.html")
    links = {a.get_text(): a["href"] for a in lesson.select("article a[href]")}
    section = f"../{AREAS.replace('.ipynb', '.html')}"
    assert [links["cell"], links["output"], links["html"]] == [section] * 3
    assert links["here"] == "#More-%28Fig.-2.1%29"
    assert links["renamed"] == "../14-joint-factor.html"
    assert links["no heading"] == "../07-roc.html"
    assert "absent" not in links
    old = soup(mixed / "notebooks" / "14-joint-factor.html")
    assert old.find("a", string="former name")["href"] == "lessons/3-audit.html"


def test_a_full_run_of_an_earlier_release_is_marked_but_lacks_no_renamed_notebook(tmp_path):
    former_name = {name: former for former, name in contents.RENAMED.items()}
    names = set(map(contents.name_of, contents.scripts())) - {contents.OVERVIEW}
    record = {"files": [], "data": {}, "overridden": []}
    records = {former_name.get(name, name): record for name in names}
    folder.put(tmp_path / "claims.csv", ledger.csv(ledger.read([])))
    pages = Pages(tmp_path, records, [])
    assert "ran other code" in pages.notice_for_report()
    assert "Not run" not in pages.notice_for_report()
    del records["07-roc"]
    assert "Not run: notebook 7." in Pages(tmp_path, records, []).notice_for_report()


@pytest.mark.slow
def test_a_folder_without_the_ledger_gets_it_in_its_book_alone(mixed):
    assert contents.LEDGER not in folder.read(mixed.parent)
    entry = soup(mixed / "notebooks" / f"{contents.LEDGER}.html").select_one(".claims li")
    assert USERS_TEXT in entry.get_text()
    assert entry.a["href"] == AREAS.replace(".ipynb", ".html")


@pytest.mark.slow
def test_the_search_offers_no_item_whose_heading_the_folder_lacks(mixed):
    assert "Fig. 5" not in (mixed / "_static" / "items.js").read_text("utf-8")


@pytest.mark.slow
def test_a_recording_cell_gives_way_to_links_to_the_files(mixed):
    page = soup(mixed / "notebooks" / "lessons" / "3-audit.html")
    (figure,) = page.select("figure")
    assert (figure["id"], figure.img["alt"]) == ("figure-empty", "Axes & nothing else")
    files = [a["href"] for a in figure.select("figcaption a")]
    assert files == ["../../figures/empty.png", "../../figures/empty.pdf"]
    assert page.select_one("#table-wide a")["href"] == "../../tables/wide.csv"
    for text in ("Show code", "Recorded as", "page.table", "tabular"):
        assert text not in page.article.get_text()

    old = soup(mixed / "notebooks" / "14-joint-factor.html")
    assert "Show code" in old.article.get_text()
    assert old.select_one("figure#figure-old img")["src"] == "../figures/old.png"
    assert old.find("a", string="wide.csv")


@pytest.mark.slow
def test_a_notebook_is_offered_as_it_ran_but_without_its_warnings(mixed):
    page = mixed / "notebooks" / "lessons" / "3-audit.html"
    offered = nbformat.read(page.parent / soup(page).select_one("a[download]")["href"], 4)
    as_run = nbformat.read(mixed.parent / "notebooks" / "lessons" / "3-audit.ipynb", 4)
    assert as_run.cells[-1].outputs.pop().text == "hunter2"
    for part in ("source", "outputs"):
        assert [cell.get(part) for cell in offered.cells] == [
            cell.get(part) for cell in as_run.cells
        ]
    assert "hunter2" not in page.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("levels", [1, 2])
def test_a_wide_table_keeps_its_row_labels_on_a_phone(mixed, tab, levels):
    visit(tab, mixed / "notebooks" / "lessons" / "3-audit.html", width=390)
    box = tab.locator(".cut", has_text=f"Labels in {levels} levels")
    box.evaluate("box => { box.scrollIntoView(); box.scrollLeft = box.scrollWidth }")
    frame = box.bounding_box()
    edge = frame["x"]
    for label in box.locator("tbody tr").first.locator("th").all():
        place = label.bounding_box()
        assert place["x"] == pytest.approx(edge, abs=2)
        edge = place["x"] + place["width"]
    assert edge - frame["x"] < 0.6 * frame["width"]
    last_label = box.locator("tbody th").last.bounding_box()  # Its row may begin under another's.
    assert last_label["x"] + last_label["width"] == pytest.approx(edge, abs=2)
    assert box.locator("td").last.bounding_box()["x"] >= edge


@pytest.mark.slow
def test_a_long_printed_line_wraps(mixed, tab):
    visit(tab, mixed / "notebooks" / "lessons" / "3-audit.html", width=390)
    assert tab.locator(".output.stream pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")


@pytest.mark.slow
def test_users_text_stays_text_and_an_outputs_script_runs(mixed, tab):
    visit(tab, mixed / "notebooks" / "77-later.html")
    assert tab.locator("article :is(caption, th, td)").all_inner_texts() == [USERS_TEXT] * 3
    assert tab.title() == "it ran"


@pytest.mark.slow
def test_a_figure_is_saved_with_the_same_bytes_by_every_process(tmp_path):
    """Each process runs the end of this file, with a different order in its sets."""

    def saved_figures(hash_seed):
        out = tmp_path / hash_seed
        environment = os.environ | {"IRVIS_OUT": str(out), "PYTHONHASHSEED": hash_seed}
        subprocess.run([sys.executable, __file__], env=environment, check=True, capture_output=True)
        return {file.name: file.read_bytes() for file in out.glob("figures/*")}

    figures = saved_figures("1")
    assert set(figures) == {"f.png", "f.pdf"}
    assert saved_figures("2") == figures


def test_the_book_does_not_overwrite_the_users_files(tmp_path, capsys):
    for name in ("index.html", ".buildinfo"):  # another Sphinx site
        (tmp_path / name).write_text("mine", "utf-8")
    assert main(["book", "--out", str(tmp_path)]) == 1
    assert main(["book", str(tmp_path), "--out", str(tmp_path / "new")]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert "index.html would be overwritten" in first
    assert "no run.json" in second
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["mine"] * 2


@pytest.mark.slow
def test_a_rebuilt_book_keeps_no_page_of_an_earlier_run_and_all_of_the_users(tmp_path):
    earlier = ["notebooks/77-private.html", "figures/private.png"]
    owned.write(tmp_path, dict.fromkeys(earlier, b"private"), "irvis book")
    mine = ["CNAME", "notebooks/mine.html", "figures/mine.png"]
    for name in mine:
        folder.put(tmp_path / name, "mine")
    assert main(["book", "--out", str(tmp_path)]) == 0
    assert [name for name in earlier + mine if (tmp_path / name).exists()] == mine


if __name__ == "__main__":
    page = Page("01-one")
    page.figure(style.panels()[0], "f", "Empty axes")
    page.finish()
