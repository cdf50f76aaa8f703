"""Write the scripts from which static/search.js reads.

They are scripts, since a book that is opened from the disk may load those, but may not fetch files.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from irvis.study import contents, datasets, folder, index

ITEMS = "_static/items.js"


def write_items(notebooks: Mapping[str, NotebookNode], root: Path) -> None:
    """List the papers' tables, figures and other items, each with its section in the book.

    `notebooks` has the book's notebooks by name. An item whose heading they lack, as those of an
    earlier release may, is left out.
    """
    headings = {name: _headings(notebook) for name, notebook in notebooks.items()}
    items = [
        {
            "name": row.item,
            "paper": datasets.PAPERS[row.paper],
            "subject": row.subject,
            "page": f"notebooks/{row.notebook}",
            "anchor": contents.anchor(row.heading),
        }
        for row in index.items().itertuples()
        if row.heading in headings.get(row.notebook, ())
    ]
    folder.put(root / ITEMS, f"const PAPER_ITEMS = {json.dumps(items)};\n")


def _headings(notebook: NotebookNode) -> set[str]:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return {line.lstrip("# ") for line in prose.splitlines() if line.startswith("#")}


def write_pages(built: Path) -> None:
    """Save each web page again as PAGE.html.js, from which the search shows excerpts."""
    for page in built.rglob("*.html"):
        string_literal = json.dumps(page.read_text("utf-8"))
        folder.put(Path(f"{page}.js"), f"document.currentScript.dataset.page = {string_literal}")
