"""Give a notebook's figures and tables their files in the book.

A cell shows a figure or table, and the next one records it. That leaves an output whose metadata
names the file (see `Page._add_exhibit`). Notebooks of earlier releases have no such output, and
carry the metadata on the figure or table itself.
"""

import base64
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from irvis.study import folder

NO_ALT_TEXT = "A figure, which the text around it describes"


def link_to_files(notebook: NotebookNode, name: str, downloads: Path) -> None:
    """Change the outputs of the notebook `name` in place, so that they link to their files.

    `downloads` has the files that the run saved. A picture that it lacks is saved there.
    """
    root = "../" * (name.count("/") + 1)  # the way from the notebook's page to the book's root
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    _move_records_to_pictures(cells)
    outputs = [output for cell in cells for output in cell.outputs if "data" in output]
    for number, output in enumerate(outputs):
        record = output.metadata.get("irvis", {})
        if _is_picture(output):
            anchor = record.get("exhibit", f"{name}-{number}")
            output.data = {"text/html": _figure(output, anchor, downloads, root)}
        elif "file" in record:
            link = _file_link(record["file"], downloads, root)
            output.data = {"text/html": f'<div id="{escape(record["exhibit"])}">{link}</div>'}
        elif record.get("exhibit", "").startswith("table-"):
            file = f"tables/{record['exhibit'].removeprefix('table-')}.csv"
            output.data["text/html"] += _file_link(file, downloads, root)


def _is_picture(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return "image/png" in data and not data.get("text/html")


def _move_records_to_pictures(cells: list[NotebookNode]) -> None:
    """Move each figure's record to the last picture above it that has the figure's title."""
    picture_by_title = {}
    for cell in cells:
        remaining = []
        for output in cell.outputs:
            record = output.get("metadata", {}).get("irvis", {})
            if _is_picture(output):
                picture_by_title[output.data.get("text/plain")] = output
            elif record.get("file", "").endswith(".png") and record["caption"] in picture_by_title:
                picture_by_title.pop(record["caption"]).metadata["irvis"] = record
                continue
            remaining.append(output)
        cell.outputs = remaining


def _figure(picture: NotebookNode, anchor: str, downloads: Path, root: str) -> str:
    """Return HTML that shows a picture from a file, with links to that and to its PDF.

    A recorded figure was saved by the run, at a higher resolution than the notebook holds.
    """
    stem = f"figures/{anchor.removeprefix('figure-')}"
    if not (downloads / f"{stem}.png").exists():
        folder.put(downloads / f"{stem}.png", base64.b64decode(picture.data["image/png"]))

    image = picture.metadata.get("image/png", {})
    alt = picture.metadata.get("irvis", {}).get("alt") or image.get("alt") or NO_ALT_TEXT
    address = escape(root + stem)
    links = f'<a href="{address}.png">Enlarge</a>'
    if (downloads / f"{stem}.pdf").exists():
        links += f' · <a href="{address}.pdf">PDF</a>'
    return (
        f'<figure id="{escape(anchor)}"><a href="{address}.png">'
        f'<img src="{address}.png" alt="{escape(alt)}" width="{image.get("width", "")}"></a>'
        f"<figcaption>{links}</figcaption></figure>"
    )


def _file_link(file: str, downloads: Path, root: str) -> str:
    """Return a line of HTML that offers a file by its name, or "" if the book lacks it."""
    if not (downloads / file).exists():
        return ""
    link = f'<a href="{escape(root + file)}">{escape(Path(file).name)}</a>'
    return f'<p class="file">Download {link}</p>'
