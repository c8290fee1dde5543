"""Progress bars that appear only once work has turned out to be long."""

import os
from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 3  # seconds before a bar appears


def progress(items: Iterable[T], what: str, *, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar once they take long: a widget in a notebook, and else on standard error."""
    total = len(items) if total is None and isinstance(items, Sized) else total
    remaining, due = iter(items), monotonic() + PATIENCE
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() > due and not os.environ.get("TQDM_DISABLE"):  # which tqdm's widget does not heed
            from tqdm.auto import tqdm

            yield from tqdm(remaining, desc=what, total=total, initial=done, mininterval=1, leave=False)
