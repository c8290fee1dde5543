"""The options of every subcommand that reads posts."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from helpers.posts import Reading


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading posts")
    group.add_argument("--timezone", metavar="ZONE", help="zone of times written without one, like Europe/Paris")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        type=_column,
        metavar="text=NAME",
        help="the column that holds the id, time, text, user, event or story; may be repeated",
    )
    order = group.add_mutually_exclusive_group()
    order.add_argument("--day-first", dest="dayfirst", action="store_const", const=True, help="01/02 is 1 February")
    order.add_argument("--month-first", dest="dayfirst", action="store_const", const=False, help="01/02 is January 2")


def read(paths: Iterable[str | Path] | str | Path, arguments: argparse.Namespace) -> "Reading":
    from helpers.posts import load_posts

    return load_posts(paths, timezone=arguments.timezone, columns=dict(arguments.column), dayfirst=arguments.dayfirst)


def _column(option: str) -> tuple[str, str]:
    role, _, name = option.partition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError(f"write {option!r} like text=NAME")
    return role.strip().lower(), name.strip()
