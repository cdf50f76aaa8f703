"""How numba functions are compiled, cached and spread over threads."""

import pickle
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core import caching, serialize

from irvis.paths import cache_folder

T = TypeVar("T")
R = TypeVar("R")
settings: Any = numba.config

# Each thread holds working arrays as long as the table, so memory sets the ceiling.
MAX_THREADS = 8


class _Checksummed(caching.CompileResultCacheImpl):
    """Damaged machine code would crash Python. zlib's checksum makes it an exception."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _Cache(caching.FunctionCache):
    """A cache whose failure costs only the time to compile."""

    _impl_class: Any = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, result)


def jit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the GIL, cached in the user's cache if anything can be written.

    numba notices changes to a function's own file only, so these never call across files.
    """

    def compile_lazily(function: Callable[..., Any]) -> Any:
        compiled: Any = numba.njit(nogil=True, **options)(function)
        chosen = settings.CACHE_DIR
        settings.CACHE_DIR = chosen or str(cache_folder() / "numba")
        with suppress(RuntimeError, OSError):  # no folder can be written
            compiled._cache = _Cache(function)
        settings.CACHE_DIR = chosen
        return compiled

    return compile_lazily


def in_threads(function: Callable[[T], R], items: Iterable[T], most: int = MAX_THREADS) -> list[R]:
    """`map` on at most NUMBA_NUM_THREADS threads, which joblib lowers inside its workers."""
    if most == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(min(settings.NUMBA_NUM_THREADS, MAX_THREADS, most)) as pool:
        return list(pool.map(function, items))
