"""Write the events and the report of a stream's store, even while it runs."""

import argparse
from dataclasses import asdict
from pathlib import Path

from helpers.cli.page import add_page_options, page_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the folder of `eventbook stream`")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add_page_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.posts.output import check_destination
    from helpers.stream.export import COMMAND, FILES, snapshot

    page = page_options(arguments)
    check_destination(arguments.out, FILES, command=COMMAND)
    result = snapshot(arguments.store)
    result.write(arguments.out, **asdict(page))
    events, stories = result.posts["event"], result.posts["story"]
    print(f"{events.count():,} posts in {events.nunique():,} events and {stories.nunique():,} stories.")
    if waiting := events.isna().sum():
        print(f"{waiting:,} more have no event yet, as their slice is still open.")
    print(f"Report: {arguments.out / 'report.html'}")
