"""Write the events and the report of a stream's store, even while it runs."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the folder of `eventbook stream`")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")


def run(arguments: argparse.Namespace) -> None:
    from helpers.posts.output import check_destination
    from helpers.stream.export import FILES, snapshot

    check_destination(arguments.out, FILES)
    result = snapshot(arguments.store)
    result.write(arguments.out)
    events, stories = result.posts["event"], result.posts["story"]
    print(f"{events.count():,} posts in {events.nunique():,} events and {stories.nunique():,} stories.")
    if waiting := events.isna().sum():
        print(f"{waiting:,} more have no event yet, as their slice is still open.")
    print(f"Report: {arguments.out / 'report.html'}")
