"""The errors that users are expected to meet."""

from collections.abc import Collection


class InputError(ValueError):
    """A fault in the user's files or options. The message is one line: the file, the place and the cause."""


class MissingCorpus(InputError):
    """A public corpus is in no mirror, is not cached, and could not be downloaded intact."""


class MissingExtra(InputError, ImportError):
    """A library that belongs to one of eventbook's extras is not installed."""


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"there is no {what} {value!r}: choose from {', '.join(choices)}")
