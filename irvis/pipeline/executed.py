"""The executed notebooks in an output folder.

A notebook cannot save itself, since it is complete only when its kernel has ended. So whoever runs
it does that: `irvis reproduce` in notebooks/ or failed/, and plain papermill wherever it is told.
The last output carries the `mark` of the saved results, by which the two are matched.
"""

import ast
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from irvis.study import folder, jobs, owned, saving

MAKER = "irvis reproduce"  # the name under which `owned` records the files in failed/
#: The parameters that hold a path of the user's machine, and so are not for the book.
PATHS = {"out", *jobs.PAPERMILLS_OWN}


def file_of(notebook: str) -> str:
    """Return where `irvis reproduce` keeps an executed notebook, within the output folder."""
    return f"notebooks/{notebook}.ipynb"


def mark_of(notebook: Mapping[str, Any]) -> str | None:
    """Return the mark of the results that an executed notebook saved, or None if it saved none."""
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    marks = [output.get("metadata", {}).get(saving.MARK) for output in outputs]
    return next(filter(None, reversed(marks)), None)


def is_from_papermill(file: Path) -> bool:
    """Return whether a file is a notebook as plain papermill wrote it, and no copy to work in."""
    return "papermill" in _parsed(file)["metadata"]


def _parsed(file: Path) -> dict[str, Any]:
    """Return a notebook's JSON. One that is absent, or that a killed job cut short, is empty."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        content = json.loads(file.read_bytes())
        return {"cells": content["cells"], "metadata": content["metadata"]}
    return {"cells": [], "metadata": {}}


def keep(out: Path, name: str, notebook: NotebookNode) -> None:
    """Add an executed notebook to its record, unless a later job has replaced that."""
    file = file_of(name)
    with folder.locked(out):
        record = folder.read(out).get(name, {})
        if record.get("mark") == mark_of(notebook):
            if is_from_papermill(out / file):
                (out / file).unlink()
            record["files"] = sorted({*record["files"], file})
            folder.enter(out, name, record, {file: nbformat.writes(_tidied(notebook)) + "\n"}, {})
        failed = out / "failed"
        others = [each for each in owned.own_files(failed) if not each.startswith(f"{name}.")]
        owned.clear(failed, MAKER, keep=others)


def keep_failed(out: Path, name: str, notebook: NotebookNode) -> Path:
    """Save a failed notebook and return its path. If a user's file has its name, take another."""
    failed = out / "failed"
    with folder.locked(out):
        own_files = owned.own_files(failed)
        file = f"{name}.ipynb"
        while file not in own_files and os.path.lexists(failed / file):
            file = file.removesuffix(".ipynb") + ".again.ipynb"
        owned.write(failed, {file: nbformat.writes(notebook).encode()}, MAKER, keep=own_files)
    return failed / file


def find_all(out: Path, records: folder.Records) -> dict[str, Path]:
    """Return the file of each record's executed notebook, if it is anywhere in the folder."""
    files = {}
    for name, record in records.items():
        file = out / file_of(name)
        is_listed = file_of(name) in record["files"] and file.exists()
        if is_listed and mark_of(_parsed(file)) == record.get("mark"):  # None in earlier releases
            files[name] = file
    wanted = {records[name].get("mark"): name for name in records.keys() - files.keys()}
    wanted.pop(None, None)
    for file in sorted(out.rglob("*.ipynb")) if wanted else []:
        mark = mark_of(_parsed(file))
        if mark in wanted and is_from_papermill(file):
            files[wanted[mark]] = file
    return files


def read(file: Path) -> NotebookNode:
    """Return an executed notebook as the pipeline keeps it, whoever ran it."""
    return _tidied(nbformat.read(file, as_version=4))


def _tidied(notebook: NotebookNode) -> NotebookNode:
    """Return a notebook without what differs from run to run: timings, cell ids and paths."""
    notebook.metadata.pop("papermill", None)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        metadata = {}
        tags = cell.metadata.get("tags", [])
        if tags:
            metadata["tags"] = tags
        if "hide-input" in tags:
            metadata["jupyter"] = {"source_hidden": True}  # This folds it in JupyterLab too.
        # With its blank lines recorded, a notebook gives back its script to the byte, and
        # jupytext then opens the pair whichever file is newer.
        if "lines_to_next_cell" in cell.metadata:
            metadata["lines_to_next_cell"] = cell.metadata["lines_to_next_cell"]
        if "slideshow" in cell.metadata:
            metadata["slideshow"] = cell.metadata["slideshow"]
        cell.metadata = metadata
        if "injected-parameters" in tags:
            cell.source = _without_paths(cell.source)
        if cell.cell_type == "code":
            cell.outputs = _join_printed_text(cell.outputs)
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    return notebook


def _without_paths(injected: str) -> str:
    r"""Return papermill's cell of assignments without those to the `PATHS`, or "" if none is left.

    >>> _without_paths('# Parameters\nout = "/home/me"\nlam = 0.3')
    '# Parameters\nlam = 0.3'
    """
    assignments = map(ast.unparse, ast.parse(injected).body)
    kept = [line for line in assignments if line.partition(" =")[0] not in PATHS]
    return "\n".join(["# Parameters", *kept]) if kept else ""


def _join_printed_text(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Return a cell's outputs, with adjacent pieces of one stream as one output.

    A kernel sends what is printed in pieces, cut by the clock. nbclient's `coalesce_streams` joins
    them too, but also across a table or figure that stands between them.
    """
    joined: list[NotebookNode] = []
    for output in outputs:
        is_printed = output.output_type == "stream"
        if is_printed and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
