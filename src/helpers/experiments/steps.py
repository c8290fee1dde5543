"""Calls that are made only when their result is asked for, and is not on disk already."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from helpers.workbook.cache import cached_call
from helpers.workbook.code import Package

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StepCache:
    """Makes steps whose results are kept in `folder`. `computed` names those that had to be run."""

    folder: Path
    package: Package = field(default_factory=Package)
    computed: list[str] = field(default_factory=list)

    def step(self, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> "Step":
        """A step that calls `function`. One without a name is not kept, as it is quick to compute."""
        return Step(function, args, kwargs, name, self if name else None)


@dataclass(frozen=True, eq=False)
class Step:
    """A call whose arguments may be other steps. Without a store, it is made each time.

    Its key holds the function, its code, the plain arguments and the content of any `Path`, and the same of every
    step that it depends on. So a stored result is found without loading what it was made from.
    """

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    store: StepCache | None = None

    @cached_property
    def value(self) -> Any:
        if not self.store:
            return _evaluate(self)
        return cached_call(_evaluate, (self,), {}, folder=self.store.folder, package=self.store.package)

    def __getitem__(self, attribute: str) -> "Step":
        """The step that gives one attribute of this one's result."""
        return Step(getattr, (self, attribute))

    def __getstate__(self) -> list[Any]:
        return [self.function, list(self.args), sorted(self.kwargs.items())]


def _evaluate(step: Step) -> Any:
    def given(argument: Any) -> Any:
        return argument.value if isinstance(argument, Step) else argument

    args, kwargs = [*map(given, step.args)], {name: given(argument) for name, argument in step.kwargs.items()}
    if step.store:
        log.info("Computing the %s", step.name)
        step.store.computed.append(step.name)
    return step.function(*args, **kwargs)
