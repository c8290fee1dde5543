"""Progress bars that appear only once work has turned out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, *, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar on standard error after the first three seconds."""
    return tqdm(items, desc=what, total=total, delay=3, mininterval=1, leave=False)
