"""Detect events as posts arrive, into a store that survives any interruption."""

import argparse
from pathlib import Path

from helpers.cli.detector import add_detector_options
from helpers.cli.reading import add_reading_options
from helpers.core.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="files or folders to replay, - for JSON Lines on standard input, or kafka://HOST:PORT/TOPIC",
    )
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the store's folder, made if new")
    parser.add_argument("--slice", metavar="SPAN", help="time whose posts are clustered together (30min)")
    parser.add_argument("--to-end", action="store_true", help="stop once all that a Kafka topic holds is read")
    parser.add_argument("--opensearch", metavar="URL", help="also index posts and events at http://HOST:PORT/NAME")
    add_detector_options(parser)
    add_reading_options(parser)
    # An option that is left out means the store's own setting.
    parser.set_defaults(**dict.fromkeys(["detail", "event_horizon", "story_horizon", "entities", "seed", "each"]))


def run(arguments: argparse.Namespace) -> None:
    from helpers.stream.detector import StreamDetector
    from helpers.stream.store import reading

    live = [source for source in arguments.sources if source == "-" or source.startswith("kafka://")]
    if live and len(arguments.sources) > 1:
        raise InputError("a live source must be the only one; replay files into the same --store first")
    if arguments.min_points != 1:
        raise InputError("a stream takes only --min-points 1, the paper's choice: a post gets its event at once")
    detector = StreamDetector(store=arguments.store)
    detector.set_params(**{name: getattr(arguments, name) for name in detector.get_params()})
    options = {"timezone": arguments.timezone, "columns": dict(arguments.column), "dayfirst": arguments.dayfirst}
    if live:
        detector.follow(live[0], to_end=arguments.to_end, **options)
    else:
        detector.fit(arguments.sources, **options)
    with reading(arguments.store) as store:
        sql = "SELECT count(*), total(posts), total(late), total(repeated) FROM slices"
        slices, posts, late, repeated = map(int, store.rows(sql)[0])
    print(f"The store holds {posts:,} posts in {slices:,} slices; {late:,} came late, and {repeated:,} came again.")
    print(f"Results: eventbook export --store {arguments.store} --out DIR")
