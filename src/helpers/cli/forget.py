"""Erase posts from a stream's store and from its indexes, even while it runs."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the folder of `eventbook stream`")
    parser.add_argument("--id", action="append", default=[], metavar="ID", help="a post's id; may be repeated")
    parser.add_argument("--user", action="append", default=[], metavar="NAME", help="an author; may be repeated")
    parser.add_argument("--opensearch", metavar="URL", help="the store's copy, if it needs a password or has moved")


def run(arguments: argparse.Namespace) -> None:
    from helpers.stream.forget import forget

    count = forget(arguments.store, arguments.id, arguments.user, arguments.opensearch)
    print(f"Erased {count:,} {'post' if count == 1 else 'posts'}. Earlier exports, alerts and backups are not changed.")
