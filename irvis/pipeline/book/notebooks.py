"""Adapt an executed notebook to the book, and keep a copy of it for readers to download."""

import ast
import json
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from irvis.pipeline.book import exhibits
from irvis.pipeline.book.pages import below_title
from irvis.study import folder, saving

#: The calls that only record a result, and that a reader of the book need not see.
RECORDING = tuple(
    f"page.{method}(" for method in ("table", "figure", "judge", "cells", "runs", "finish")
)


def adapt(notebook: NotebookNode, name: str, notice: str, downloads: Path) -> None:
    """Change the notebook `name` in place, after saving it among the `downloads`.

    `notice` is Markdown, and goes below its title.
    """
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code_cells:  # A library's warning may quote a path or a password.
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    folder.put(downloads / "notebooks" / f"{name}.ipynb", json.dumps(notebook))

    for cell in code_cells:  # The book has no folder jobs/ to speak of.
        cell.outputs = [
            each for each in cell.outputs if saving.MARK not in each.get("metadata", {})
        ]
    exhibits.link_to_files(notebook, name, downloads)
    for cell in code_cells:
        if "hide-input" in cell.metadata.get("tags", []) and _only_records(cell.source):
            cell.metadata["tags"] = ["remove-input" if cell.outputs else "remove-cell", "record"]

    markdown_cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    if markdown_cells:
        file = escape(f"{Path(name).name}.ipynb")
        offer = f'<p class="file"><a download href="{file}">Download this notebook</a></p>'
        markdown_cells[0].source = below_title(markdown_cells[0].source, f"{offer}\n\n{notice}")


def _only_records(code: str) -> bool:
    """Return whether code has only `RECORDING` calls, perhaps within a `for` or an `if`."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # It uses IPython's own syntax.
        return False
    calls = []
    for statement in statements:
        calls += statement.body if isinstance(statement, ast.For | ast.If) else [statement]
    return all(ast.unparse(call).startswith(RECORDING) for call in calls)
