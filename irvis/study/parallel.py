"""Experiments' jobs in parallel, through joblib."""

import os
import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version

import joblib
from joblib.parallel import get_active_backend
from tqdm import tqdm

from irvis.errors import InputError
from irvis.paths import PACKAGE

LIBRARIES = [
    *("irvis", "numpy", "pandas", "scipy", "scikit-learn", "numba", "matplotlib", "joblib"),
    "papermill",
]


def run(function: Callable, jobs: Mapping, label: str = "") -> dict:
    """`function(*job)` under each job's key. With a label, progress is shown.

    Jobs run one at a time, so that their seconds compare, unless `joblib.parallel_config` names a
    backend or a number of jobs.
    """
    with workers():
        backend, chosen = get_active_backend()
        shown = tqdm(jobs.values(), label, leave=False, disable=not (label and jobs))
        calls = (partial(function, *job) for job in shown)
        # A backend that nobody named would yield to a wish for threads.
        named = get_active_backend("threads")[0] is backend and not backend.nesting_level
        if named and hasattr(backend, "client"):  # joblib sends nothing to a one-thread cluster
            results = backend.client.gather([backend.client.submit(c, pure=False) for c in calls])
        else:
            results = joblib.Parallel(chosen or (-1 if named else 1))(
                joblib.delayed(c)() for c in calls
            )
    return dict(zip(jobs, results, strict=True))


@joblib.Memory(os.environ.get("IRVIS_SCRATCH"), verbose=0).cache(ignore=["jobs"])
def run_once(function: Callable, jobs: Mapping, label: str, keys: list) -> dict:
    """`run`, but once for all notebooks of a run of the chain. The `keys` must determine the jobs.

    The results' folder ends with that run, so none is served to other code. Elsewhere it has none.
    """
    return run(function, jobs, label)


@contextmanager
def workers() -> Iterator[None]:
    """Send joblib's jobs to the Dask cluster that IRVIS_DASK names, if it names one."""
    if not (address := os.environ.get("IRVIS_DASK")):
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a Dask cluster needs the dask extra: pip install ".[dask]"') from None
    with Client(address, timeout=10) as client, joblib.parallel_config("dask"):
        client.wait_for_workers(1, timeout=60)
        if set(client.run(fingerprint).values()) != {fingerprint()}:
            raise InputError(f"the workers at {address} have other versions of irvis or a library")
        yield


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def fingerprint() -> str:
    """A hash of irvis's code and of the `versions`."""
    code = [file.read_bytes() for file in PACKAGE.rglob("*.py") if "_bundle" not in file.parts]
    return joblib.hash([versions(), sorted(code)])
