"""Run one notebook through papermill, into a folder of its own."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill

from irvis.chain.kernels import Kernel
from irvis.chain.plan import Step
from irvis.study import folder

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
LIBRARIES = [
    *("irvis", "numpy", "pandas", "scipy", "scikit-learn", "numba", "matplotlib", "joblib"),
    "papermill",
]


def execute(step: Step, kernel: Kernel, out: Path) -> dict[str, Any]:
    """Run a script in a kernel that saves into `out`. Returns its record, or ChildProcessError."""
    target = out / step.notebook
    target.parent.mkdir()
    notebook = jupytext.read(step.script)
    notebook.metadata = {"kernelspec": KERNEL}
    nbformat.write(notebook, target)
    template = str(target).replace("{", "{{").replace("}", "}}")  # papermill formats its paths
    try:
        executed = papermill.execute_notebook(
            template,
            template,
            parameters=step.overrides,
            kernel_name="python3",
            km=kernel,
            progress_bar=False,
            request_save_on_cell_execute=False,
        )
    except papermill.PapermillExecutionError as error:
        cell = f"In [{error.exec_count}]:\n{_indented(error.source.splitlines())}"
        raise ChildProcessError(f"failed in cell {cell}\n{error.ename}: {error.evalue}") from None
    except RuntimeError as error:
        lines = kernel.stderr.read_text("utf-8", "replace").splitlines()
        # A crash names its cause first, and goes on for long.
        words = _indented(lines if len(lines) < 30 else [*lines[:10], "...", *lines[-20:]])
        raise ChildProcessError(f"stopped: {error}\n{words}") from None
    nbformat.write(_tidy(executed), target)
    if not (record := folder.read(out).get(step.name)):
        raise ChildProcessError(f'saved nothing: it must end in `Page("{step.name}").finish()`')
    return record | {
        "overridden": sorted(step.overrides),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        "files": sorted([*record["files"], step.notebook]),
    }


def _indented(lines: list[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _tidy(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Drop what differs from run to run: timings, paths, random cell ids."""
    for key in ("papermill", "widgets"):
        notebook.metadata.pop(key, None)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        # With its blank lines recorded, a notebook gives back its script to the byte, and
        # jupytext then opens the pair whichever file is newer.
        kept = ("tags", "lines_to_next_cell")
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in kept and v != []}
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}  # folds it in JupyterLab too
    return notebook
