"""Detect events as posts arrive, into a store that survives any interruption."""

import argparse
import sys
from pathlib import Path

from helpers.cli.reading import add_reading_options, reading_options
from helpers.core.errors import InputError
from helpers.core.options import add_options, given_options
from helpers.events.options import EventOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="files or folders to replay, - for JSON Lines on standard input, kafka://HOST:PORT/TOPIC, "
        "jetstream://HOST or mastodon://HOST/TIMELINE",
    )
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the store's folder, made if new")
    parser.add_argument("--slice", metavar="SPAN", help="time whose posts are clustered together (default: 30min)")
    parser.add_argument(
        "--alerts", metavar="FILE", help="append a line of JSON when a happening breaks out; - prints it"
    )
    parser.add_argument("--to-end", action="store_true", help="stop once all that a Kafka topic holds is read")
    parser.add_argument("--opensearch", metavar="URL", help="also index posts and events at http://HOST:PORT/NAME")
    add_options(parser.add_argument_group("detector", "an option that is left out means the store's own"), EventOptions)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.stream.detector import StreamDetector
    from helpers.stream.store.connection import reading
    from helpers.stream.store.results import totals

    live = [source for source in arguments.sources if source == "-" or "://" in source]
    if live and len(arguments.sources) > 1:
        raise InputError("a live source must be the only one; replay files into the same --store first")
    options = given_options(arguments, EventOptions)
    if options.pop("min_points", 1) != 1:
        raise InputError("a stream takes only --min-points 1, the paper's choice: a post gets its event at once")
    if options.pop("encoder", None):
        raise InputError("a stream takes no --encoder; use `eventbook detect` on its export's posts.csv")
    own = {name: getattr(arguments, name) for name in ("store", "slice", "alerts", "opensearch")}
    detector = StreamDetector(**own, **options)
    if live:
        detector.follow(live[0], to_end=arguments.to_end, **reading_options(arguments))
    else:
        detector.fit(arguments.sources, **reading_options(arguments))
    with reading(arguments.store) as store:
        slices, posts, late, repeated = totals(store)
    print(
        f"The store holds {posts:,} posts in {slices:,} slices; {late:,} came late, and {repeated:,} came again.",
        f"Results: eventbook export --store {arguments.store} --out DIR",
        sep="\n",
        file=sys.stderr if arguments.alerts == "-" else sys.stdout,  # which then holds JSON alone
    )
