"""The one way that loops are compiled: cached on disk, free of the GIL, and announced the first time.

numba renews a cached function only when its own file changes, so functions that call each other share a file.
"""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba import njit
from numba.core import event

compiled: Callable[..., Any] = partial(njit, cache=True, nogil=True, error_model="numpy")


@cache
def _announce() -> None:
    logging.getLogger(__name__).info("Compiling for this machine. That takes a few seconds and is done only once.")


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("helpers."):
            _announce()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
