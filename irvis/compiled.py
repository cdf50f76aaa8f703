"""How the numba kernels are compiled, cached and spread over threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

from irvis.paths import cache_folder

T = TypeVar("T")
R = TypeVar("R")
settings: Any = numba.config

# Each thread holds working arrays as long as the table, so memory sets the ceiling.
MAX_THREADS = 8


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the GIL, cached in the user's cache and not inside the package.

    numba notices changes to a kernel's own file only, so kernels never call across files.
    """

    def compile_lazily(function: Callable[..., Any]) -> Any:
        chosen = settings.CACHE_DIR
        settings.CACHE_DIR = chosen or str(cache_folder() / "numba")
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        finally:
            settings.CACHE_DIR = chosen

    return compile_lazily


def in_threads(function: Callable[[T], R], items: Iterable[T], most: int = MAX_THREADS) -> list[R]:
    """`map` on at most NUMBA_NUM_THREADS threads, which joblib lowers inside its workers."""
    with ThreadPoolExecutor(min(settings.NUMBA_NUM_THREADS, MAX_THREADS, most)) as pool:
        return list(pool.map(function, items))
