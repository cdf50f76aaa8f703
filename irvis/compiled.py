"""How numba functions are compiled, cached and spread over threads."""

import inspect
import tempfile
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numba

from irvis.paths import cache_folder

settings: Any = numba.config
MAX_THREADS = 8  # each holds working arrays as long as the table


def jit(**options: Any) -> Callable[[Callable], Any]:
    """`numba.njit` without the GIL, cached in the user's cache if that can be written.

    numba does not notice a change to a function that another calls from a different file, and a
    failed write can revive old machine code. So each version of a folder's code has its own cache.
    """

    def decorate(function: Callable) -> Any:
        sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
        version = zlib.crc32(b"".join(map(Path.read_bytes, sources)))
        chosen = settings.CACHE_DIR
        folder = Path(chosen or cache_folder() / "numba", str(version))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # or numba would write beside the source
            settings.CACHE_DIR = str(folder)
            return numba.njit(cache=True, nogil=True, **options)(function)
        except OSError:
            return numba.njit(nogil=True, **options)(function)
        finally:
            settings.CACHE_DIR = chosen

    return decorate


def in_threads(function: Callable, items: Iterable, most: int = MAX_THREADS) -> list:
    """`map` on at most NUMBA_NUM_THREADS threads, which joblib lowers inside its workers."""
    if most == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(min(settings.NUMBA_NUM_THREADS, MAX_THREADS, most)) as pool:
        return list(pool.map(function, items))
