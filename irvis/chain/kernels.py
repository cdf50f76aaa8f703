"""A fresh Jupyter kernel for each notebook, under the interpreter that runs irvis."""

import subprocess
from collections.abc import Generator
from contextlib import ExitStack, closing
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

# Importing these takes longer than many a notebook's own work.
PRELOAD = ["irvis.study.page", "irvis.study.outlier.grid", "scipy.stats", "sklearn.ensemble"]


class Kernel(KernelManager):
    """Starts this interpreter, whichever kernels the user has installed."""

    def __init__(self) -> None:
        super().__init__(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        if self.has_trait("transport_encryption") and zmq.has("curve"):
            self.transport_encryption = "auto"
        self.clients = ExitStack()
        preload = [f"--IPKernelApp.exec_lines=__import__({name!r})" for name in PRELOAD]
        # A cell's errors arrive as messages. What is left on stderr is joblib's noise at exit.
        arguments = ["--HistoryManager.hist_file=:memory:", *preload]
        self.start_kernel(extra_arguments=arguments, stderr=subprocess.DEVNULL)

    def client(self, **options: Any) -> Any:
        client = super().client(**options)
        self.clients.callback(client.stop_channels)
        return client

    def close(self) -> None:
        """Wait for a kernel that was asked to stop; terminate any other."""
        self.finish_shutdown(waittime=None if self.shutting_down else 0)
        self.cleanup_resources()


def kernels(count: int) -> Generator[Kernel, None, None]:
    """Yield `count` kernels. Each starts, and later stops, while another is at work."""
    with ExitStack() as running:
        following = running.enter_context(closing(Kernel()))
        for left in reversed(range(count)):
            current = following
            if left:
                following = running.enter_context(closing(Kernel()))
            with current.clients:
                yield current
            current.shutting_down = True
            current.request_shutdown()
