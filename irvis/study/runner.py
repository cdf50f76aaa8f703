"""Run jobs through joblib, and never the same job twice."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np

from irvis.paths import PACKAGE, cache_folder, output_folder


@cache
def code_fingerprint() -> str:
    """Changes with any source file of the methods or the study, or a numerical library."""
    files = sorted([*(PACKAGE / "methods").rglob("*.py"), *(PACKAGE / "study").rglob("*.py")])
    libraries = [version(name) for name in ("numpy", "scipy", "numba", "pandas", "scikit-learn")]
    return joblib.hash([libraries, [file.read_bytes() for file in files]])


@contextmanager
def workers() -> Iterator[None]:
    """Send joblib's jobs to the Dask cluster that IRVIS_DASK names, if it names one."""
    address = os.environ.get("IRVIS_DASK")
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a Dask cluster needs the dask extra: pip install '.[dask]'") from None
    with Client(address, timeout=10) as client:
        client.wait_for_workers(1, timeout=60)
        if set(client.run(code_fingerprint).values()) != {code_fingerprint()}:
            raise ValueError(f"the workers at {address} have other versions of irvis or a library")
        with joblib.parallel_config("dask"):
            yield


def cached_map(
    function: Callable[..., np.ndarray], jobs: Sequence[tuple], prefer: str = "processes"
) -> list[np.ndarray]:
    """`function(*job)` for each job. Results are kept under a hash of the code and the job."""
    if not function.__module__.startswith(("irvis.methods", "irvis.study")):
        raise ValueError(f"a change to {function.__name__} would go unnoticed by the cache")
    name, out = (function.__module__, function.__qualname__), output_folder()
    folder = (out / ".cache" if out else cache_folder() / "scores") / code_fingerprint()
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{joblib.hash((name, job))}.npy" for job in jobs]
    todo = {file: job for file, job in zip(files, jobs, strict=True) if not file.exists()}
    if todo:
        with workers():
            results = joblib.Parallel(-1, prefer=prefer)(
                joblib.delayed(function)(*j) for j in todo.values()
            )
        for file, result in zip(todo, results, strict=True):
            _save(file, result)
    return [np.load(file) for file in files]


def _save(file: Path, result: np.ndarray) -> None:
    unfinished = file.with_suffix(f".{os.getpid()}.npy")
    np.save(unfinished, result)
    unfinished.replace(file)
