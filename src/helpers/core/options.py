"""Options that are declared once, as fields of a dataclass.

A field made by `option` carries its help and its limits. The detectors check their parameters against those, and the
command line and the experiments take their options from them. Such dataclasses lie in modules named `options`, which
import no numerical library, so that `eventbook --help` answers at once.
"""

import argparse
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from helpers.core.errors import InputError, check_choice


@dataclass(frozen=True)
class Option:
    """What users are told about an option, and the values that it takes.

    Parameters
    ----------
    default : object
        Where this is None, None is also a value.
    help : str
        One line, without the default.
    metavar : str, optional
        What stands for the value in the help, like "SPAN".
    kind : {str, int, float}, default str
        What typed text is read as.
    choices : collection of str, optional
        The names that it takes. An object that is not a name is left to the detector.
    least, most : float, optional
        The limits of a number, both included.
    verify : callable, optional
        Raises an InputError for a bad value, like `span_seconds`.
    paper : bool, default False
        Whether only the paper's method has it.
    """

    default: Any
    help: str
    metavar: str | None = None
    kind: type = str
    choices: Collection[str] | None = None
    least: float = -math.inf
    most: float = math.inf
    verify: Callable[[Any], object] | None = None
    paper: bool = False

    def check(self, name: str, value: Any) -> None:
        """Raise an InputError for a value that the option does not take."""
        if value is None and self.default is None:
            return
        if self.kind is not str and not self._takes_number(value):
            raise InputError(f"{name} must be {self._numbers()}, not {value!r}")
        if self.choices is not None and isinstance(value, str):
            check_choice(name, value, self.choices)
        if self.verify is not None:
            self.verify(value)

    def read(self, name: str, text: str) -> Any:
        """The checked value of what a user typed."""
        try:
            value = self.kind(text)
        except ValueError:
            value = text  # which the check refuses in its own words
        self.check(name, value)
        return value

    def _takes_number(self, value: Any) -> bool:
        is_number = isinstance(value, Integral if self.kind is int else Real)
        return is_number and self.least <= value <= self.most and abs(value) != math.inf

    def _numbers(self) -> str:
        number = "a whole number" if self.kind is int else "a number"
        if self.most < math.inf:
            return f"{number} between {self.least:,} and {self.most:,}"
        return f"{number} of {self.least:,} or more" if self.least > -math.inf else number


def option(default: Any, help: str, metavar: str | None = None, **limits: Any) -> Any:
    """A dataclass field that is also an option. The parameters are those of `Option`."""
    return field(default=default, metadata={"option": Option(default, help, metavar, **limits)})


def options_of(owner: Any) -> dict[str, Option]:
    """The options among the fields of a dataclass, or of an instance, by name."""
    return {each.name: each.metadata["option"] for each in fields(owner) if "option" in each.metadata}


def add_options(
    parser: argparse._ActionsContainer,
    owner: type,
    *,
    only: Collection[str] | None = None,
    without: Collection[str] = (),
) -> None:
    """Add a dataclass's options to a command: `event_horizon` as `--event-horizon`. One that is left out is None."""
    for name, declared in options_of(owner).items():
        if name in without or (only is not None and name not in only):
            continue
        default = f"{declared.default:g}" if declared.kind is float and declared.default else declared.default
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=declared.kind,
            choices=declared.choices,
            metavar=declared.metavar,
            help=declared.help if default is None else f"{declared.help} (default: {default})",
        )


def given_options(arguments: argparse.Namespace, owner: type) -> dict[str, Any]:
    """Those of a dataclass's options that the user typed, as its keyword arguments."""
    return {name: value for name in options_of(owner) if (value := getattr(arguments, name, None)) is not None}
