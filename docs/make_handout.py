"""Print the handout's notebook to docs/handout.pdf. It needs Chromium, and the `test` extra.

python docs/make_handout.py
"""

import shutil
from pathlib import Path

from nbconvert import HTMLExporter
from playwright.sync_api import sync_playwright

from irvis.paths import NOTEBOOKS, ROOT

NOTEBOOK = NOTEBOOKS / "lessons" / "handout.ipynb"
PDF = ROOT / "docs" / "handout.pdf"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def without_code(notebook: Path) -> str:
    """Return the HTML that `jupyter nbconvert --to html --no-input` makes of a notebook."""
    exporter = HTMLExporter(exclude_input=True, exclude_output_prompt=True)
    html, _ = exporter.from_filename(str(notebook))
    return html


def printed(html: str) -> bytes:
    """Return the PDF file that a browser prints of a page, without a network."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.route("**/*", lambda request: request.abort())
        page.set_content(html)
        return page.pdf(prefer_css_page_size=True)


if __name__ == "__main__":
    PDF.write_bytes(printed(without_code(NOTEBOOK)))
