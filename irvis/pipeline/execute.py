"""Run one notebook through papermill, in a kernel that none of the user's settings reach."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import jupytext
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import Dict
from traitlets.config import Config

from irvis.pipeline import OBJECTS_BETWEEN_COLLECTIONS, executed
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
    "PYTHONSAFEPATH": "1",  # or a file such as random.py in the current folder would hide a library
    "MATPLOTLIBRC": os.devnull,
    # The notebooks and their jobs already fill the cores, so linear algebra gets one thread.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
NO_FAULT_OF_THE_CELL = ("InputError", "Unavailable", "OSError", "PermissionError")
MAX_SOCKET_BYTES = 100  # of a socket file's path, on macOS and Linux alike


class Outcome(NamedTuple):
    """What came of running a notebook."""

    notebook: nbformat.NotebookNode  # as far as it ran
    cause: str  # why it failed, or ""
    seconds: float


def execute(step: Step, environment: Mapping[str, str]) -> Outcome:
    """Run a step's script in a kernel that has the given environment variables."""
    start = time.perf_counter()
    script = jupytext.read(step.script)
    script.metadata = {"kernelspec": KERNEL}
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Papermill saves the notebook here, even if a cell fails. If the kernel dies, this stays.
        file = Path(home, "out.ipynb")
        folder.put(file, nbformat.writes(script))
        try:
            notebook = papermill.execute_notebook(
                script,
                file,
                step.overrides,
                progress_bar=False,
                request_save_on_cell_execute=False,
                shutdown_kernel="immediate",  # `Page.finish` has saved all there is.
                extra_arguments=list(KERNEL_ARGUMENTS),  # a copy, because papermill appends to it
                kernel_manager_class=IsolatedKernelManager,
                config=_kernel_config(Path(home), environment),
            )
        except (papermill.PapermillExecutionError, RuntimeError) as error:
            notebook = nbformat.read(file, as_version=4)
            cause = _cause_of(error)
        else:
            has_saved = executed.mark_of(notebook) is not None
            cause = "" if has_saved else f'it must end in `Page("{step.name}").finish()`'
    return Outcome(notebook, cause, time.perf_counter() - start)


def _cause_of(error: Exception) -> str:
    """Return why a notebook failed, with the cell unless the cause lies outside the code."""
    if not isinstance(error, papermill.PapermillExecutionError):  # The kernel died.
        return str(error)
    if error.ename in NO_FAULT_OF_THE_CELL:
        return error.evalue
    return f"in cell {error.exec_count}:\n\n{error.source}\n\n{error.ename}: {error.evalue}"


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
    """Return the settings of an `IsolatedKernelManager`, in the form that Jupyter takes.

    `home` is a new folder for the kernel's temporary files, which also stands in for ~/.ipython.
    """
    # Over TCP, Jupyter picks free ports, lets them go, and only then starts the kernel, which dies
    # if another has taken one meanwhile. A socket file has no such race, where one can be had.
    has_sockets = sys.platform != "win32" and len(bytes(home / "kernel-ipc-5")) <= MAX_SOCKET_BYTES
    kept = {name: value for name, value in environment.items() if name not in IGNORED_VARIABLES}
    config = Config()
    config.IsolatedKernelManager.environment = kept | FIXED_VARIABLES | {"IPYTHONDIR": str(home)}
    config.IsolatedKernelManager.transport = "ipc" if has_sockets else "tcp"
    config.IsolatedKernelManager.connection_file = str(home / "kernel.json")
    return config
