"""Progress bars that appear only once work has turned out to be long."""

from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], what: str, *, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar on standard error after the first three seconds."""
    total = len(items) if total is None and isinstance(items, Sized) else total
    remaining, due = iter(items), monotonic() + 3
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() > due:
            from tqdm import tqdm

            yield from tqdm(remaining, desc=what, total=total, initial=done, mininterval=1, leave=False)
