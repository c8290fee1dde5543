"""Blocks of work on a dask cluster, as the paper spreads its work over three servers."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from helpers import __version__
from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.core.parallel import elsewhere

TIMEOUT = 15  # seconds for the scheduler to answer, and for its first worker to appear


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within the block, `map_blocks` runs on the workers of this scheduler. With None, nothing changes."""
    if address is None:
        yield
        return
    distributed = extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no dask scheduler answers there; write it like tcp://HOST:8786") from error
    with client:
        _check_workers(client, address)
        token = elsewhere.set(partial(_on_workers, client))
        try:
            yield
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise InputError(f"{address}: the cluster lost its scheduler, or one worker after another") from error
        finally:
            elsewhere.reset(token)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=TIMEOUT)
    except TimeoutError:
        raise InputError(f"{address}: the scheduler has no worker; start one with `dask worker {address}`") from None
    # A lambda is sent with its code, so it runs even on a worker that lacks eventbook.
    for worker, version in client.run(lambda: __import__("helpers").__version__, on_error="return").items():
        if version != __version__:
            raise InputError(f"the dask worker {worker} needs eventbook {__version__} installed")


def _on_workers(client: Any, function: Callable[[Any, Any], Any], shared: Any, blocks: Sequence[Any]) -> Iterator[Any]:
    from cloudpickle import dumps

    # The shared data is a task's result, so it is sent once to each worker and can be rebuilt if a worker is lost.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        job = client.submit(pickle.loads, dumps(partial(function, shared)), pure=False)
    ahead = 4 * max(sum(client.nthreads().values()), 1)
    waiting: deque[Any] = deque()  # short, so that unread results do not pile up
    for block in blocks:
        waiting.append(client.submit(_run, job, dumps(block), pure=False))
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _run(job: Callable[[Any], Any], block: bytes) -> Any:
    return job(pickle.loads(block))
