"""Group posts into events and stories, and write a report."""

import argparse
from pathlib import Path

from helpers.cli.detector import add_detector_options, detector_from
from helpers.cli.reading import add_reading_options, read


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="POSTS", help="files or folders of posts")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add_detector_options(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.events.result import FILES
    from helpers.posts.output import check_destination

    detector = detector_from(arguments)
    check_destination(arguments.out, FILES, arguments.posts)
    result = detector.detect(read(arguments.posts, arguments))
    result.write(arguments.out)
    print(f"{len(result.posts):,} posts in {len(result.events):,} events and {len(result.stories):,} stories.")
    print(f"Report: {arguments.out / 'report.html'}")
