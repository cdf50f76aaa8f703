"""How numba functions are compiled, cached and spread over threads."""

import inspect
import pickle
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import is_jitted

from irvis.paths import cache_folder

T = TypeVar("T")
R = TypeVar("R")
settings: Any = numba.config

# Each thread holds working arrays as long as the table, so memory sets the ceiling.
MAX_THREADS = 8

# Two things here rest on numba's internals. If those change, code is slower but still right.
# One is the option `_nrt=False`, which spares a function the counting of references to arrays.
_knows_nrt = False
with suppress(ImportError):
    from numba.core.cpu import CPUTargetOptions

    _knows_nrt = hasattr(CPUTargetOptions, "_nrt")

# The other is a cache that survives damage. Without it, each process compiles afresh.
_cache_type: Any = None
with suppress(ImportError, AttributeError, TypeError):
    from numba.core import caching, serialize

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
                found = super().load_overload(signature, context)
                # Two processes that save at once can give one file to two signatures.
                return found if found and found.signature.args == tuple(signature) else None
            except Exception:  # unpickling a damaged file can raise anything
                with suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, signature: Any, result: Any) -> None:
            with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
                super().save_overload(signature, result)

    _cache_type = _Cache


def jit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the GIL, cached in the user's cache if anything can be written."""
    if not _knows_nrt:
        options.pop("_nrt", None)

    def compile_lazily(function: Callable[..., Any]) -> Any:
        compiled: Any = numba.njit(nogil=True, **options)(function)
        chosen = settings.CACHE_DIR
        with suppress(Exception):  # no folder can be written, or numba's cache has changed
            settings.CACHE_DIR = str(Path(chosen or cache_folder() / "numba", _imports(function)))
            compiled._cache = _cache_type(function)
        settings.CACHE_DIR = chosen
        return compiled

    return compile_lazily


def _imports(function: Callable[..., Any]) -> str:
    """A checksum of the files from which a function's module imports compiled functions.

    numba notices changes to a function's own file only, so this names the cache's folder.
    """
    files = {inspect.getfile(f.py_func) for f in function.__globals__.values() if is_jitted(f)}
    sources = [Path(file).read_bytes() for file in sorted(files - {inspect.getfile(function)})]
    return f"{zlib.crc32(b''.join(sources)):08x}" if sources else ""


def in_threads(function: Callable[[T], R], items: Iterable[T], most: int = MAX_THREADS) -> list[R]:
    """`map` on at most NUMBA_NUM_THREADS threads, which joblib lowers inside its workers."""
    if most == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(min(settings.NUMBA_NUM_THREADS, MAX_THREADS, most)) as pool:
        return list(pool.map(function, items))
