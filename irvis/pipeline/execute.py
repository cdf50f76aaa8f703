"""Run one notebook through papermill, in a kernel that none of the user's settings reach."""

import os
import sys
import threading
import time
from pathlib import Path

import jupytext
import nbformat
import papermill
from ipykernel.kernelspec import write_kernel_spec
from traitlets.config import Config

from irvis.pipeline.failed import NotebookError
from irvis.pipeline.plan import Step
from irvis.study import folder

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
OPTIONS = [
    "--log-level=CRITICAL",
    # Imports and compilation make millions of objects that stay, and need no sweeping.
    "--IPKernelApp.exec_lines=import gc; gc.set_threshold(100_000)",
]
IGNORED = ("MPLBACKEND", "PYTHONSTARTUP", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
SETTINGS = {
    "MATPLOTLIBRC": os.devnull,
    # The notebooks and their jobs already fill the cores.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
# Over TCP, Jupyter picks free ports, lets them go, and only then starts the kernel, which dies if
# another has taken one meanwhile. A socket file has no such race.
TRANSPORT = "tcp" if sys.platform == "win32" else "ipc"


def end_with_parent() -> None:
    """Let a worker, and with it its kernel, end when the chain does, even if that is killed."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), 9)  # SIGKILL, which papermill cannot catch

    threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()


def execute(step: Step, home: Path, cwd: Path, environment: dict[str, str]) -> str:
    """Run a script with `home` as Jupyter's and IPython's folder. Returns a line of progress.

    This replaces the environment of its process, and so belongs in a worker. The notebook goes to
    the draft that IRVIS_OUT names or, if it fails, into a `NotebookError`.
    """
    start, file = time.perf_counter(), home / "out.ipynb"
    write_kernel_spec(home / "kernels" / "python3", extra_arguments=OPTIONS)
    os.environ.clear()
    os.environ.update({name: environment[name] for name in environment.keys() - IGNORED})
    os.environ.update(SETTINGS, JUPYTER_PATH=str(home), IPYTHONDIR=str(home))
    notebook = jupytext.read(step.script)
    notebook.metadata = {"kernelspec": KERNEL}
    nbformat.write(notebook, file)
    kernel = {"transport": TRANSPORT, "connection_file": str(home / "kernel.json")}
    draft = Path(environment["IRVIS_OUT"])
    try:
        notebook = papermill.execute_notebook(
            notebook,
            file,
            step.overrides,
            cwd=cwd,
            progress_bar=False,
            request_save_on_cell_execute=False,
            shutdown_kernel="immediate",  # `Page.finish` has saved all there is
            config=Config(KernelManager=kernel),
        )
    except (papermill.PapermillExecutionError, RuntimeError) as error:
        cause = str(error)  # the kernel died
        if isinstance(error, papermill.PapermillExecutionError):
            cause = (
                f"in cell {error.exec_count}:\n\n{error.source}\n\n{error.ename}: {error.evalue}"
            )
        raise NotebookError(step.name, cause, file.read_bytes()) from None
    if not (draft / "claims" / f"{step.name}.csv").exists():
        raise ChildProcessError(f'{step.name} must end in `Page("{step.name}").finish()`')
    folder.put(draft / step.notebook, nbformat.writes(_tidy(notebook)) + "\n")
    return f"{step.name} done in {time.perf_counter() - start:.0f} s"


def _tidy(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Drop what differs from run to run: timings, paths, random cell ids."""
    del notebook.metadata["papermill"]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        # With its blank lines recorded, a notebook gives back its script to the byte, and
        # jupytext then opens the pair whichever file is newer.
        kept = ("tags", "lines_to_next_cell")
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in kept and v != []}
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}  # folds it in JupyterLab too
    return notebook
