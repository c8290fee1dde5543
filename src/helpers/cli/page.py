"""The options of every command that shows the explorer."""

import argparse

from helpers.report.explorer.options import PageOptions


def add_page_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the report")
    group.add_argument(
        "--display-timezone",
        default=PageOptions.display_timezone,
        metavar="ZONE",
        help="show times in this zone, like Europe/Paris (default: UTC, as in the tables)",
    )
    group.add_argument(
        "--pseudonyms", action="store_true", help="replace authors, mentions, links and post ids in the report"
    )


def page_options(arguments: argparse.Namespace) -> PageOptions:
    return PageOptions(display_timezone=arguments.display_timezone, pseudonyms=arguments.pseudonyms)
