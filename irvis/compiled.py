"""How numba functions are compiled, cached and spread over threads.

- `jit` compiles a function that Python calls, and keeps its machine code in the user's cache.
- `inline` and `inline_once` mark helpers that become part of their callers' machine code.
- `unsigned` removes a hidden cost from the innermost loops.
- `in_threads` calls a function on many items at once. Compiled functions release Python's global
  interpreter lock (GIL), so they do run side by side.
"""

from __future__ import annotations

import inspect
import pickle
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import numba
import numpy as np
from numba import extending

from irvis.errors import InputError
from irvis.paths import cache_folder

if TYPE_CHECKING:
    from numba.core.dispatcher import Dispatcher

Function = TypeVar("Function", bound=Callable)
Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds working arrays as long as the table, so more threads would cost much memory.
MAX_THREADS = 8

# numba makes its settings at run time, so they have no static types.
numba_config: Any = numba.config
_config_lock = threading.Lock()


def jit(
    *, error_model: Literal["python", "numpy"] = "python", fastmath: bool | set[str] = False
) -> Callable[[Function], Function]:
    """Return a decorator like `numba.njit(nogil=True, cache=True)`, with two of its options.

    It differs from numba's own `cache=True` in three ways:

    - The machine code goes to the user's cache, never beside the source. If the cache cannot be
      written, each process compiles the function again.
    - Each version of the source folder has its own cache. numba does not notice a change to a
      helper in another file, and after a failed write it can revive old machine code.
    - An import writes nothing. numba creates a cache's folder as soon as caching is turned on, so
      it is turned on only when the function is about to be compiled.
    """

    def decorate(function: Function) -> Function:
        version = _checksum_of_sources(Path(inspect.getfile(function)).parent)
        compiler = numba.njit(nogil=True, error_model=error_model, fastmath=fastmath)
        dispatcher: Any = compiler(function)  # untyped, because a method of it is replaced below
        compile_signature = dispatcher.compile  # numba calls it for each new set of argument types

        def compile_with_cache(signature: object) -> object:
            _turn_on_caching(dispatcher, version)
            try:
                return compile_signature(signature)
            except (pickle.UnpicklingError, EOFError):
                cache = dispatcher.stats.cache_path
                raise InputError(
                    f"the compiled code in {cache} is damaged; delete that folder"
                ) from None
            except OSError as error:
                error.filename = error.filename or dispatcher.stats.cache_path  # on a full disk
                raise

        dispatcher.compile = compile_with_cache
        return dispatcher

    return decorate


def inline(function: Function) -> Function:
    """Let compiled functions call a helper, whose code is then copied into theirs.

    The helper has no cache of its own, and called from Python it is still a plain function.
    """
    return extending.register_jitable(forceinline=True, error_model="numpy")(function)


def inline_once(function: Function) -> Function:
    """Do as `inline`, for a helper that is called from only one place.

    numba pastes such a helper into its caller before it compiles either. That shortens the first
    call, because the helper's code is optimised once less. With several callers it would do harm.
    """
    return cast(Function, numba.njit(inline="always")(function))


@inline
def unsigned(index: int) -> np.uint64:
    """Return an index that is not negative, in a type that spares numba its check for that.

    Use it only to index: arithmetic that mixes signed and unsigned integers can give floats.
    """
    return np.uint64(index)


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], max_threads: int = MAX_THREADS
) -> list[Result]:
    """Return `[function(item) for item in items]`, computed on up to `max_threads` threads.

    There are never more than `MAX_THREADS`, nor more than numba's setting NUMBA_NUM_THREADS, which
    joblib lowers inside its workers.
    """
    if max_threads == 1:
        return [function(item) for item in items]
    n_threads = min(max_threads, MAX_THREADS, numba_config.NUMBA_NUM_THREADS)
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


def _checksum_of_sources(folder: Path) -> int:
    """Return a number that changes whenever a Python file in the folder, or this file, changes."""
    paths = [*sorted(folder.glob("*.py")), Path(__file__)]
    sources = [path.read_bytes() for path in paths]
    return zlib.crc32(b"".join(sources))


def _turn_on_caching(dispatcher: Dispatcher, version: int) -> None:
    """Give a compiled function its folder in the cache, unless it has one or none can be written.

    numba takes the folder from a global setting, so that is changed under a lock and put back.
    """
    with _config_lock, suppress(OSError):
        if dispatcher.stats.cache_path:
            return
        users_setting = numba_config.CACHE_DIR
        root = Path(users_setting) if users_setting else cache_folder() / "numba"
        folder = root / str(version)
        folder.mkdir(parents=True, exist_ok=True)
        # Fail here if the folder is read-only, because numba would then write beside the source.
        tempfile.TemporaryFile(dir=folder).close()
        numba_config.CACHE_DIR = str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba_config.CACHE_DIR = users_setting
