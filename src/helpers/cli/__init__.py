"""The `eventbook` command. A module of this package with `configure(parser)` and `run(arguments)` is a subcommand.

Those modules import the numerical libraries inside `run`, so that `--help` answers at once.
"""

import argparse
import io
import logging
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from helpers import __version__
from helpers.core.errors import InputError

# The order of the help. A subcommand that is not listed comes last.
ORDER = ("detect", "trends", "fit", "sample", "validate", "stream", "watch", "export", "search", "forget", "init")
INTERRUPTED, PIPE_CLOSED = 130, 141  # the exit statuses that shells give for SIGINT and SIGPIPE


def program() -> None:
    """The command as a process."""
    status = main()
    with suppress(OSError):  # `main` has dealt with output that cannot be written, and Python would try it again
        if sys.stdout:
            sys.stdout.close()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console's encoding has every character
    commands = subcommands()
    arguments = _parser(commands).parse_args(argv)

    log, handler = logging.getLogger("helpers"), logging.StreamHandler(sys.stderr)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        commands[arguments.command].run(arguments)
        print(end="", flush=True)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        return PIPE_CLOSED
    except (InputError, OSError) as error:
        print(f"eventbook: error: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("eventbook: error: out of memory; give fewer posts at once, or use `eventbook stream`", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)
    return 0


def subcommands() -> dict[str, ModuleType]:
    """Each subcommand's module, by name."""
    names = sorted(found.name for found in pkgutil.iter_modules(__path__))
    names.sort(key=lambda name: ORDER.index(name) if name in ORDER else len(ORDER))
    modules = {name: import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "configure")}


def _parser(commands: dict[str, ModuleType]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="eventbook", description="Find events in social media posts.")
    parser.add_argument("--version", action="version", version=f"eventbook {__version__}")
    parsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in commands.items():
        module.configure(parsers.add_parser(name, help=module.__doc__, description=module.__doc__))
    return parser
