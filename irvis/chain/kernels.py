"""A fresh Jupyter kernel for each notebook, under the interpreter that runs irvis."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from jupyter_client.provisioning import LocalProvisioner

# Importing these takes longer than many a notebook's own work. Where forking is safe, one process
# imports them, and each kernel starts as a copy of it.
PRELOAD = [
    *("ipykernel.kernelapp", "jupyter_client.manager", "matplotlib.figure", "numba", "pandas"),
    *("scipy.stats", "sklearn.ensemble"),
]
PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
ENVIRONMENT = {
    # The notebooks and their jobs already fill the cores.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "PYTHONSAFEPATH": "1",  # a file in the current folder must not hide a library
    "PYTHONWARNINGS": "ignore:resource_tracker",  # it tidies up after a kernel, and need not say so
}
OPTIONS = ["--HistoryManager.hist_file=:memory:", "--IPKernelApp.capture_fd_output=False"]


class Launcher(LocalProvisioner):
    """Runs `_serve` where Jupyter would run a command."""

    process: Any

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        self.process.start()
        return self.connection_info

    async def poll(self) -> int | None:
        return self.process.exitcode


class Kernel(KernelManager):
    """A kernel that saves into `out`, and does not try again the downloads in `failures`."""

    def __init__(self, out: Path, failures: dict[str, str]) -> None:
        super().__init__(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
            connection_file=str(out / "kernel.json"),
        )
        if self.has_trait("transport_encryption") and zmq.has("curve"):
            self.transport_encryption = "auto"
        os.environ.update(ENVIRONMENT | os.environ)
        PROCESSES.set_forkserver_preload(PRELOAD)
        self.clients, self.stderr = ExitStack(), out / "stderr.txt"
        self.provisioner = self.launcher = Launcher(kernel_spec=self.kernel_spec, parent=self)
        environment = os.environ | {"IRVIS_OUT": str(out)}
        self.launcher.process = PROCESSES.Process(
            target=_serve, args=(self.connection_file, self.stderr, environment, failures)
        )
        self.start_kernel()

    def client(self, **options: Any) -> Any:
        client = super().client(**options)
        self.clients.callback(client.stop_channels)
        return client

    def stop(self) -> None:
        """End the kernel and its workers. Any thread may call this."""
        if process := self.launcher.process:
            process.kill()
            _end_group(process.pid)

    def close(self) -> None:
        self.stop()
        self.launcher.process.join()
        self.launcher.process = None
        self.clients.close()
        self.cleanup_resources()


def _end_group(leader: int) -> None:
    with suppress(OSError):
        getattr(os, "killpg", os.kill)(leader, signal.SIGTERM)


def _serve(connection: str, stderr: Path, environment: dict, failures: dict[str, str]) -> None:
    """The kernel's process. It leads a group of its own, which ends when the chain does."""

    def end_with_parent() -> None:
        PROCESSES.parent_process().join()
        _end_group(os.getpid())

    if hasattr(os, "setsid"):
        os.setsid()
    threading.Thread(target=end_with_parent, daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(stderr, os.O_WRONLY | os.O_CREAT), 2)
    os.environ.clear()
    os.environ.update(environment)
    multiprocessing.set_start_method(None, force=True)  # the default, as in any other kernel

    import matplotlib
    from ipykernel.kernelapp import IPKernelApp

    from irvis.study import datasets

    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    datasets.failures, datasets.retry = failures, False
    IPKernelApp.launch_instance(["-f", connection, "--IPKernelApp.quiet=False", *OPTIONS])
