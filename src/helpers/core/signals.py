"""Work that a request to terminate must not cut in half."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# These end a process without running its `finally` blocks. Windows has no SIGHUP.
_TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def termination_postponed() -> Iterator[None]:
    """A signal to terminate that arrives within the block acts when the block ends."""
    on_main_thread = threading.current_thread() is threading.main_thread()  # no other may set a handler
    arrived: list[int] = []
    fatal = [number for number in _TERMINATING if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda sent, _frame: arrived.append(sent))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if arrived:
            signal.raise_signal(arrived[0])
