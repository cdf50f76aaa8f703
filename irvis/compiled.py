"""How numba functions are compiled, cached and spread over threads."""

import inspect
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba

from irvis.paths import cache_folder

settings: Any = numba.config
_settings_lock = threading.Lock()
MAX_THREADS = 8  # each holds working arrays as long as the table


def jit(**options: Any) -> Callable[[Callable], Any]:
    """`numba.njit` without the GIL, cached in the user's cache if that can be written.

    numba does not notice a change to a function that another calls from a different file, and a
    failed write can revive old machine code. So each version of a folder's code has its own cache.

    numba creates a cache's folder as soon as caching is turned on. An import must write nothing,
    so caching is turned on only when the function is about to be compiled.
    """

    def decorate(function: Callable) -> Any:
        sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
        version = zlib.crc32(b"".join(map(Path.read_bytes, sources)))
        dispatcher: Any = numba.njit(nogil=True, **options)(function)

        def compile_with_cache(signature: Any) -> Any:
            _turn_on_caching(dispatcher, version)
            return type(dispatcher).compile(dispatcher, signature)

        dispatcher.compile = compile_with_cache
        return dispatcher

    return decorate


def _turn_on_caching(dispatcher: Any, version: int) -> None:
    """Give a function its folder in the cache, unless it has one or none can be written."""
    with _settings_lock, suppress(OSError):
        if dispatcher.stats.cache_path:
            return
        users_folder = settings.CACHE_DIR
        folder = Path(users_folder or cache_folder() / "numba", str(version))
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # or numba would write beside the source
        settings.CACHE_DIR = str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            settings.CACHE_DIR = users_folder


def in_threads(function: Callable, items: Iterable, most: int = MAX_THREADS) -> list:
    """`map` on at most NUMBA_NUM_THREADS threads, which joblib lowers inside its workers."""
    if most == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(min(settings.NUMBA_NUM_THREADS, MAX_THREADS, most)) as pool:
        return list(pool.map(function, items))
