"""Adapt an executed notebook to the book: its links, its figures, and a notice below its title."""

import base64
import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from irvis.pipeline.book.pages import Pages, below_title
from irvis.study import folder

LINK_TO_NOTEBOOK = re.compile(r'<a href="(?P<notebook>[\w-]+)\.ipynb#?(?P<anchor>[^"]*)"')


def adapt(notebook: NotebookNode, name: str, pages: Pages, downloads: Path) -> None:
    """Change the notebook `name` in place. Pictures that `downloads` lacks are saved there."""
    for number, output in enumerate(_displayed_outputs(notebook)):
        if output.data.get("text/html"):
            output.data["text/html"] = _with_links_to_pages(output.data["text/html"], pages)
        elif "image/png" in output.data:
            figure = _linked_figure(output, f"{name}-{number}", downloads)
            output.data = {"text/html": figure}

    markdown_cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    if markdown_cells:
        title_cell = markdown_cells[0]
        title_cell.source = below_title(title_cell.source, pages.notice_for_notebook(name))


def _displayed_outputs(notebook: NotebookNode) -> list[NotebookNode]:
    """Return the outputs of all cells, apart from printed text and errors."""
    outputs = []
    for cell in notebook.cells:
        outputs += [output for output in cell.get("outputs", []) if "data" in output]
    return outputs


def _with_links_to_pages(html: str, pages: Pages) -> str:
    """Return the HTML with each link to a notebook's file turned into a link to its page."""

    def link_to_page(link: re.Match[str]) -> str:
        return f'<a href="{pages.url(link["notebook"], link["anchor"])}"'

    return LINK_TO_NOTEBOOK.sub(link_to_page, html)


def _linked_figure(output: NotebookNode, default_name: str, downloads: Path) -> str:
    """Return HTML that shows an output's picture from a file, with links to it and to its PDF.

    A named figure was saved by the run, at a higher resolution than the notebook holds. Any other
    picture is saved here from the notebook, under `default_name`.
    """
    anchor = escape(output.metadata.get("irvis", {}).get("exhibit", default_name))
    name = anchor.removeprefix("figure-")
    png = f"figures/{name}.png"
    pdf = f"figures/{name}.pdf"
    if not (downloads / png).exists():
        folder.put(downloads / png, base64.b64decode(output.data["image/png"]))

    image_metadata = output.metadata.get("image/png", {})
    alt = escape(image_metadata.get("alt") or "A figure, which the text around it describes")
    width = image_metadata.get("width", "")
    caption = f'<a href="../{png}">Enlarge</a>'
    if (downloads / pdf).exists():
        caption += f' · <a href="../{pdf}">PDF</a>'
    return (
        f'<figure id="{anchor}">'
        f'<a href="../{png}"><img src="../{png}" alt="{alt}" width="{width}"></a>'
        f"<figcaption>{caption}</figcaption></figure>"
    )
