"""The book of the committed run, or the one that IRVIS_BOOK names, as a reader meets it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat.v4 as nb
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from irvis.cli import main
from irvis.pipeline.book import build
from irvis.plots import style
from irvis.study import folder, ledger, owned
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
    assert "admonition warning" not in (site / "docs" / "report.html").read_text("utf-8")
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


@pytest.mark.slow
def test_every_link_arrives_and_every_claim_links_to_its_exhibit(site, dead_links):
    assert dead_links(site) == []
    claims = ledger.read([site / "claims.csv"]).query("verdict != 'not run'")
    links = {a["href"] for a in soup(site / "ledger" / "claims.html").select(".claims a")}
    wanted = {f"../notebooks/{row.notebook}.html#{row.exhibit}" for row in claims.itertuples()}
    assert wanted
    assert wanted <= links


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
        patterns = ["data/**/*", "docs/*", "ledger/*", "notebooks/*"]
    else:
        patterns = ["docs/report", "ledger/claims"]
        patterns += ["notebooks/01-*", "notebooks/07-*", "notebooks/12-*"]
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
def test_a_claim_leads_to_its_table_and_search_works_from_a_file(site, tab):
    tab.goto((site / "ledger" / "claims.html").as_uri())
    item = tab.locator(".claims details", has=tab.locator("a[href*='05-detection.html#table']"))
    item.first.locator("summary").click()
    item.first.locator("a[href*='05-detection.html#table']").first.click()
    expect = pytest.importorskip("playwright.sync_api").expect
    expect(tab.locator(":target table")).to_be_in_viewport()
    tab.locator("figure img").first.click()
    assert tab.locator("dialog.enlarged img").bounding_box()["width"] >= 1000
    tab.get_by_role("button", name="Close", exact=True).last.click()
    expect(tab.locator("dialog.enlarged")).to_have_count(0)
    tab.goto((site / "search.html").as_uri() + "?q=Nemenyi")
    result = tab.locator("#search-results li", has=tab.locator("a[href$='08-ranks.html']")).first
    expect(result.locator(".context .highlighted").first).to_have_text("Nemenyi")
    tab.goto((site / "search.html").as_uri() + "?q=shortfall")
    tab.locator("#search-results a[href*='07-roc']").first.click()
    expect(tab.locator("article .highlighted").first).to_be_in_viewport()


@pytest.mark.slow
def test_the_explorer_takes_arrow_keys_and_the_dark_theme(site, tab):
    tab.goto((site / "notebooks" / "01-worked-example.html").as_uri())
    tab.evaluate("document.documentElement.dataset.theme = 'dark'")
    slider = tab.get_by_role("slider", name="λ")
    slider.press("ArrowRight")
    assert slider.input_value() == "0.51"
    ground = "e => getComputedStyle(e).backgroundColor"
    assert tab.locator(".explorer .threshold").evaluate(ground) == "rgba(0, 0, 0, 0)"


@pytest.mark.slow
def test_users_text_stays_text_and_an_outputs_script_runs(tab, tmp_path, monkeypatch):
    text = '$18.15 <b>x</b> *y* $2 <a href="01-one.ipynb">'
    table = PaperTable(pd.DataFrame({text: [text]}), text)._repr_html_()
    script = "<script>document.title = 'it ran'</script>"
    outputs = [nb.new_output("display_data", {"text/html": html}) for html in (table, script)]
    cells = [nb.new_markdown_cell("# Later"), nb.new_code_cell("show()", outputs=outputs)]
    notebook = nb.writes(nb.new_notebook(cells=cells))
    folder.put(tmp_path / "notebooks" / "77-later.ipynb", notebook.encode())
    folder.put(tmp_path / "claims.csv", ledger.csv(ledger.read([])))
    folder.write(tmp_path / folder.RUN, {"77-later": {"files": [], "data": {}}})
    monkeypatch.setattr(build, "MANUAL", ("docs/report.md",))
    build.write(tmp_path, tmp_path / "site")
    assert soup(tmp_path / "site" / "index.html").select("nav a[href*='77-later']")
    tab.goto((tmp_path / "site" / "notebooks" / "77-later.html").as_uri())
    assert tab.locator("article :is(caption, th, td)").all_inner_texts() == [text] * 3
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
