"""The `eventbook` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`.

Those modules import the numerical libraries inside `run`, so that `--help` answers at once.
"""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from helpers import __version__
from helpers.cli import detect, export, fit, init, search, stream, trends
from helpers.core.errors import InputError

COMMANDS = {
    "detect": detect,
    "trends": trends,
    "fit": fit,
    "stream": stream,
    "export": export,
    "search": search,
    "init": init,
}


def program() -> None:
    """The command as a process. It ends without taking the libraries apart, which is a twentieth of a small job."""
    status = main()
    with suppress(OSError):  # `main` has reported that
        print(end="", flush=True)
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="eventbook", description="Find events in social media posts.")
    parser.add_argument("--version", action="version", version=f"eventbook {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    arguments = parser.parse_args(argv)

    if arguments.command not in ("stream", "fit"):  # which may run for long
        gc.disable()  # looking for garbage among the objects that imports create takes a fifth of a small job
    bytes(32_000_000)  # once glibc has freed a block this large, it reuses smaller ones instead of mapping each anew
    log, handler = logging.getLogger("helpers"), logging.StreamHandler(sys.stderr)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        COMMANDS[arguments.command].run(arguments)
        print(end="", flush=True)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        return 141
    except (InputError, OSError) as error:
        print(f"eventbook: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)
        gc.freeze()  # or it would look at them now
        gc.enable()
    return 0
