"""The one way that loops are compiled: cached on disk, free of the GIL, and announced the first time.

numba renews a cached function only when its own file changes, so functions that call each other share a file.
"""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba import njit
from numba.core import caching, event
from numba.core.runtime import rtsys

_COMPILING = "Compiling for this machine. That takes a few seconds and is done only once."
_NOT_CACHED = (
    "Compiled code cannot be stored, so each run compiles it. Set NUMBA_CACHE_DIR to a folder that can take it."
)


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """A decorator like `numba.njit`, and with its options. Where the cache cannot be used, it does without."""
    if function is None:
        return partial(compiled, **options)
    kernel = njit(nogil=True, error_model="numpy", **options)(function)
    try:
        kernel._cache = _OptionalCache(function)  # as `cache=True` does with numba's own class
    except RuntimeError:  # numba found no folder that it may write to
        _say_once(_NOT_CACHED)
    return kernel


class _OptionalCache(caching.FunctionCache):
    """A cache that a full disk or another user's files do not turn into an error."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that stored code needs: numba's own method first loads its whole compiler
        try:
            return self._load_overload(signature, context)
        except OSError:
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except OSError:
            _say_once(_NOT_CACHED)


@cache
def _say_once(message: str) -> None:
    logging.getLogger(__name__).info(message)


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("helpers."):
            _say_once(_COMPILING)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
