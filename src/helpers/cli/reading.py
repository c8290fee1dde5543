"""The options of every subcommand that reads posts."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    group.add_argument("--encoding", metavar="NAME", help="encoding of text files, like cp1256; detected by default")
    group.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="PATH",
        help="a column or nested field, like user.location, to put in posts.csv and the report; may be repeated",
    )
    group.add_argument("--since", metavar="TIME", help="take only posts from this time on, like 2024-03-14T09:00")
    group.add_argument("--until", metavar="TIME", help="take only posts before this time")
    group.add_argument(
        "--match", metavar="WORDS", help="take only posts with all these words; commas separate alternatives"
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options as `load_posts` takes them."""
    names = ("timezone", "dayfirst", "encoding", "keep", "since", "until", "match")
    return {name: getattr(arguments, name) for name in names} | {"columns": dict(arguments.column)}


def read(paths: Iterable[str | Path] | str | Path, arguments: argparse.Namespace) -> "Reading":
    from helpers.posts import load_posts

    return load_posts(paths, **reading_options(arguments))


def _column(option: str) -> tuple[str, str]:
    role, _, name = option.partition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError(f"write {option!r} like text=NAME")
    return role.strip().lower(), name.strip()
