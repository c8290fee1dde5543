"""Learn weights and thresholds from labelled posts, for `detect --model`."""

import argparse
from pathlib import Path

from helpers.cli.reading import add_reading_options, read
from helpers.core.options import add_options, given_options
from helpers.events.options import EventOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="LABELLED", help="posts with an `event` or a `story` column")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the model file to write (JSON)")
    add_options(
        parser, EventOptions, only=["method", "knowledge", "encoder", "language", "stop_words", "entities", "seed"]
    )
    parser.add_argument("--epochs", type=int, metavar="N", help="PP-GCN's epochs, for --method paper")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.events.fitting import fit_model
    from helpers.posts.output import check_destination

    check_destination(arguments.out.parent, [arguments.out.name], arguments.posts, command="fit")
    options = given_options(arguments, EventOptions)
    fit_model(read(arguments.posts, arguments), epochs=arguments.epochs, **options).save(arguments.out)
    print(f"Model: {arguments.out}")
