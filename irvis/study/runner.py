"""The one runner of experiments: jobs in parallel through joblib, and never the same job twice."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from irvis.paths import PACKAGE, cache_folder

CACHE_LIMIT = "1G"
NO_EFFECT_ON_RESULTS = {"chain", "classroom", "plots", "score", "_bundle"}


def run(
    function: Callable[..., Any],
    jobs: Sequence[tuple],
    *,
    prefer: str = "processes",
    label: str = "",
) -> list[Any]:
    """`function(*job)` for each job, kept under a hash of irvis's code, its libraries and the job.

    So the function, and any function within a job, must be irvis's own.
    """
    if not function.__module__.startswith("irvis."):
        raise ValueError(f"a change to {function.__name__} would go unnoticed by the cache")
    shared = {id(part): part for job in jobs for part in (function, *job)}  # hashed once each
    hashes = {identity: joblib.hash(part) for identity, part in shared.items()}
    keys = [" ".join(hashes[id(part)] for part in (function, *job)) for job in jobs]
    memory, distinct = _memory(cache_folder() / "scores"), dict(zip(keys, jobs, strict=True))
    recall = memory.cache(_kept, ignore=["compute"])
    recall.warn = lambda _: None  # a damaged entry is computed again, and needs no traceback
    new = {key: job for key, job in distinct.items() if not recall.check_call_in_cache(key, None)}
    results = {}
    # Results are stored here and not by the workers, which may be on other machines.
    for key, result in zip(new, spread(function, [*new.values()], prefer, -1, label), strict=True):
        results[key] = recall(key, [result].pop)
    for key in distinct.keys() - new.keys():
        results[key] = recall(key, partial(function, *distinct[key]))
    if new and memory.location:
        _prune(memory)
    return [results[key] for key in keys]


def spread(
    function: Callable[..., Any], jobs: Sequence[tuple], prefer: str, n_jobs: int, label: str
) -> Iterator[Any]:
    """The results in order, uncached. `joblib.parallel_config` overrides `prefer` and `n_jobs`.

    With a label, progress is shown.
    """
    if not jobs:
        return
    with workers(), threadpool_limits(1 if n_jobs < 0 else None):  # idle BLAS threads spin
        backend, chosen = joblib.parallel.get_active_backend()
        parallel = joblib.Parallel(
            chosen or (n_jobs if backend.default_n_jobs == 1 else backend.default_n_jobs),
            prefer=prefer,
            return_as="generator" if backend.supports_return_generator else "list",
        )
        results = parallel(joblib.delayed(function)(*job) for job in jobs)
        yield from tqdm(results, label, len(jobs), leave=False, disable=not label)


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
        raise ValueError('a Dask cluster needs the dask extra: pip install ".[dask]"') from None
    with Client(address, timeout=10) as client:
        client.wait_for_workers(1, timeout=60)
        if set(client.run(code_fingerprint).values()) != {code_fingerprint()}:
            raise ValueError(f"the workers at {address} have other versions of irvis or a library")
        with joblib.parallel_config("dask"):
            yield


@cache
def code_fingerprint() -> str:
    """Changes with any source file that an experiment may run, or a numerical library."""
    files = sorted(file.relative_to(PACKAGE).parts for file in PACKAGE.rglob("*.py"))
    code = [PACKAGE.joinpath(*f).read_bytes() for f in files if f[0] not in NO_EFFECT_ON_RESULTS]
    libraries = [version(name) for name in ("numpy", "scipy", "numba", "pandas", "scikit-learn")]
    return joblib.hash([libraries, code])


def _kept(key: str, compute: Callable[[], Any]) -> Any:
    return compute()


@cache
def _memory(folder: Path) -> joblib.Memory:
    """This code's cache, or none if it cannot be written. Other code's results are removed."""
    own = folder / code_fingerprint()
    with suppress(OSError):
        own.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=own).close()
        for other in set(folder.glob("[0-9a-f]" * len(own.name))) - {own}:
            shutil.rmtree(other, ignore_errors=True)
        return joblib.Memory(own, verbose=0)
    return joblib.Memory(None)


@cache
def _prune(memory: joblib.Memory) -> None:
    """Once in a process, drop the entries that have gone unused longest."""
    memory.reduce_size(CACHE_LIMIT)
