"""The one interface of every method in a comparison: detectors, similarities, topic finders and pair classifiers."""

from collections.abc import Callable, Sized
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from helpers.core.errors import InputError
from helpers.core.search import Grid


@dataclass(frozen=True)
class Baseline:
    """A named function of a task's data, with the settings that tuning may choose from.

    Parameters
    ----------
    name : str
        Its row in tables and figures.
    function : callable
        `function(data, **settings)`. The task decides what `data` is and what must come back. A function that
        draws random numbers seeds them with `data.seed`.
    grid : dict of str to sequence, default {}
        For each setting, the values to choose from, in order.
    seeded : bool, default False
        Whether it reads `data.seed`, and so must be run with several seeds.
    limit : int or None, default None
        The most posts that it takes.
    rebuilt : bool, default False
        Whether we wrote it from descriptions, without reading the paper that defines it. Tables mark such rows.
    """

    name: str
    function: Callable[..., Any]
    grid: Grid = field(default_factory=dict)
    _: KW_ONLY
    seeded: bool = False
    limit: int | None = None
    rebuilt: bool = False

    def __call__(self, data: Sized, **settings: Any) -> Any:
        self.check_size(data)
        return self.function(data, **settings)

    def check_size(self, data: Sized) -> None:
        if self.limit is not None and len(data) > self.limit:
            raise InputError(
                f"{self.name} is quadratic and takes at most {self.limit:,} posts, not {len(data):,}: give it a sample"
            )
