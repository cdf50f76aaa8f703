"""Run one notebook through papermill, in a kernel that none of the user's settings reach."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import jupytext
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import Dict
from traitlets.config import Config

from irvis.pipeline import OBJECTS_BETWEEN_COLLECTIONS
from irvis.pipeline.failed import NotebookError
from irvis.pipeline.plan import Step
from irvis.study import folder

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
KERNEL_ARGUMENTS = [
    "--log-level=CRITICAL",
    f"--IPKernelApp.exec_lines=import gc; gc.set_threshold({OBJECTS_BETWEEN_COLLECTIONS})",
]
#: Environment variables that would change a notebook's output, and that a kernel does not get.
IGNORED_VARIABLES = ("MPLBACKEND", "PYTHONSTARTUP", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
FIXED_VARIABLES = {
    "MATPLOTLIBRC": os.devnull,
    # The notebooks and their jobs already fill the cores, so linear algebra gets one thread.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
# Over TCP, Jupyter picks free ports, lets them go, and only then starts the kernel, which dies if
# another has taken one meanwhile. A socket file has no such race, but Windows has none.
TRANSPORT = "tcp" if sys.platform == "win32" else "ipc"
PARENT_CHECK_SECONDS = 0.5  # how long a worker may outlive the pipeline


def execute(step: Step, home: Path, cwd: Path, environment: Mapping[str, str]) -> str:
    """Run a notebook's script, save the executed notebook, and return a line of progress.

    Parameters
    ----------
    step : Step
        The script, and the parameters to override.
    home : Path
        A new folder for the kernel's temporary files, which also stands in for ~/.ipython.
    cwd : Path
        The notebook's working directory.
    environment : mapping
        The kernel's environment variables. The notebook is saved in their IRVIS_OUT.

    Raises
    ------
    NotebookError
        If a cell fails or the kernel dies.
    """
    start = time.perf_counter()
    notebook = _run_script(step, home, cwd, environment)
    draft = Path(environment["IRVIS_OUT"])
    if not (draft / "claims" / f"{step.name}.csv").exists():
        raise ChildProcessError(f'{step.name} must end in `Page("{step.name}").finish()`')
    _make_repeatable(notebook)
    folder.put(draft / step.notebook, nbformat.writes(notebook) + "\n")
    return f"{step.name} done in {time.perf_counter() - start:.0f} s"


def _run_script(
    step: Step, home: Path, cwd: Path, environment: Mapping[str, str]
) -> nbformat.NotebookNode:
    """Return the step's script as an executed notebook. The arguments are those of `execute`."""
    notebook = jupytext.read(step.script)
    notebook.metadata = {"kernelspec": KERNEL}
    # Papermill saves the notebook here if a cell fails. If the kernel dies, this copy remains.
    file = home / "out.ipynb"
    folder.put(file, nbformat.writes(notebook) + "\n")
    try:
        return papermill.execute_notebook(
            notebook,
            file,
            step.overrides,
            cwd=cwd,
            progress_bar=False,
            request_save_on_cell_execute=False,
            shutdown_kernel="immediate",  # `Page.finish` has saved all there is.
            extra_arguments=list(KERNEL_ARGUMENTS),  # a copy, because papermill appends to it
            kernel_manager_class=IsolatedKernelManager,
            config=_kernel_config(home, environment),
        )
    except papermill.PapermillExecutionError as error:
        cause = f"in cell {error.exec_count}:\n\n{error.source}\n\n{error.ename}: {error.evalue}"
    except RuntimeError as error:  # The kernel died.
        cause = str(error)
    raise NotebookError(step.name, cause, file.read_bytes())


class IsolatedKernelManager(AsyncKernelManager):
    """Start a kernel under this process's Python, with the given environment variables alone.

    Papermill has no argument for either. Its kernel would inherit this process's variables, and
    might be any Python that the user has registered as "python3".
    """

    environment: Dict = Dict().tag(config=True)

    async def _start_isolated(self, **options: object) -> None:
        # With no folder to search, Jupyter falls back on the ipykernel that it can import.
        self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        await super().start_kernel(env=self.environment, **options)

    # The base class declares this method as an attribute, so it is overridden as one.
    start_kernel: Callable = _start_isolated


def _kernel_config(home: Path, environment: Mapping[str, str]) -> Config:
    """Return the settings of an `IsolatedKernelManager`, in the form that Jupyter takes."""
    kept = {name: value for name, value in environment.items() if name not in IGNORED_VARIABLES}
    config = Config()
    config.IsolatedKernelManager.environment = kept | FIXED_VARIABLES | {"IPYTHONDIR": str(home)}
    config.IsolatedKernelManager.transport = TRANSPORT
    config.IsolatedKernelManager.connection_file = str(home / "kernel.json")
    return config


def _make_repeatable(notebook: nbformat.NotebookNode) -> None:
    """Remove from a notebook what differs from run to run, such as timings and cell ids."""
    del notebook.metadata["papermill"]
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
        cell.metadata = metadata
        if cell.cell_type == "code":
            cell.outputs = _join_printed_text(cell.outputs)


def _join_printed_text(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Return a cell's outputs, with adjacent pieces of one stream as one output.

    A kernel sends what is printed in pieces, cut by the clock. nbclient's `coalesce_streams` joins
    them too, but also across a table or figure that stands between them.
    """
    joined: list[nbformat.NotebookNode] = []
    for output in outputs:
        is_printed = output.output_type == "stream"
        if is_printed and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def end_with_parent() -> None:
    """Make this worker process, and with it its kernel, end even if the pipeline is killed."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:  # An orphan is given another parent.
            time.sleep(PARENT_CHECK_SECONDS)
        # Papermill would catch a gentler signal. Windows, which has no SIGKILL, never gets here.
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
