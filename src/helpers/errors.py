"""The one error that users are expected to meet."""


class InputError(ValueError):
    """A fault in the user's files or options. The message is one line: the file, the place and the cause."""
