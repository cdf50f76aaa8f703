"""Run an experiment's jobs through joblib: one at a time, in parallel, or on a Dask cluster."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import joblib
from joblib.parallel import get_active_backend
from tqdm import tqdm

from irvis.errors import InputError
from irvis.paths import scratch_folder
from irvis.study import provenance

# A wrong address should fail soon, whereas a cluster that is starting needs time for its workers.
CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


def run(
    function: Callable[..., Result], jobs: Mapping[Key, Sequence[object]], label: str = ""
) -> dict[Key, Result]:
    """Call `function(*arguments)` for each job, and return the results under the jobs' keys.

    The jobs run one at a time, so that their timings are comparable, unless IRVIS_DASK or
    `joblib.parallel_config` says otherwise. With a `label`, a progress bar is shown.

    >>> run(pow, {"square": (3, 2), "cube": (3, 3)})
    {'square': 9, 'cube': 27}
    """
    with workers():
        progress = tqdm(jobs.values(), label, leave=False, disable=not (label and jobs))
        results = _call_all(partial(function, *arguments) for arguments in progress)
    return dict(zip(jobs, results, strict=True))


def _call_all(calls: Iterable[Callable[[], Result]]) -> list[Result]:
    """Return the result of each call, computed where joblib's settings say."""
    backend, _ = get_active_backend()
    is_inside_a_job = bool(backend.nesting_level)
    if hasattr(backend, "client") and not is_inside_a_job:
        # Only Dask's backend has a client. We submit to it ourselves, because joblib would keep
        # the jobs in this process if the cluster had a single thread.
        futures = [backend.client.submit(call, pure=False) for call in calls]
        return backend.client.gather(futures)
    return joblib.Parallel()(joblib.delayed(call)() for call in calls)


def run_once(
    function: Callable[..., Result],
    jobs: Mapping[Key, Sequence[object]],
    label: str,
    keys: list[Key],
) -> dict[Key, Result]:
    """Do as `run` does, but reuse the results if another notebook of the pipeline has them.

    Five notebooks need the same runs of the outlier paper's methods, and sharing them saves about
    45 s of CPU time. Results are looked up by the function, the label and `keys`, which must
    therefore determine the jobs. Hashing the jobs themselves, with their tables, would be slow.

    The results are kept in the `scratch_folder`. `irvis reproduce` deletes it at its end, so no
    result outlives the code that made it. Without that folder, this is `run`.
    """
    scratch = scratch_folder()
    if not scratch:
        return run(function, jobs, label)
    cached = joblib.Memory(scratch, verbose=0).cache(_run_with_keys, ignore=["jobs"])
    return cached(function, jobs, label, keys)


def _run_with_keys(
    function: Callable[..., Result],
    jobs: Mapping[Key, Sequence[object]],
    label: str,
    keys: list[Key],
) -> dict[Key, Result]:
    """Call `run`. `keys` is an argument only so that joblib's cache hashes it."""
    return run(function, jobs, label)


@contextmanager
def workers() -> Iterator[None]:
    """Within this block, send joblib's jobs to the Dask cluster at IRVIS_DASK, if that is set.

    Raises `InputError` if Dask is not installed, or if the workers run other code than we do.
    """
    address = os.environ.get("IRVIS_DASK")
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a Dask cluster needs the dask extra: pip install ".[dask]"') from None
    with Client(address, timeout=CONNECT_SECONDS) as client, joblib.parallel_config("dask"):
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        workers_fingerprints = set(client.run(fingerprint).values())
        if workers_fingerprints != {fingerprint()}:
            raise InputError(f"the workers at {address} have other versions of irvis or a library")
        yield


def fingerprint() -> str:
    """Return a hash of irvis's code, and of the versions of Python and the libraries."""
    return provenance.digest([provenance.package_code(), provenance.versions()])
