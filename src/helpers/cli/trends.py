"""Find when a stream of posts changes, and the keywords that trend."""

import argparse
import logging
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.cli.page import add_page_options, page_options
from helpers.cli.reading import add_reading_options, read
from helpers.core.errors import InputError
from helpers.core.options import add_options, given_options, options_of
from helpers.heartbeat.options import TrendOptions
from helpers.heartbeat.paper.presets import PRESETS

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

PAPER_ONLY = [name for name, declared in options_of(TrendOptions).items() if declared.paper]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="POSTS", help="files or folders of posts")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="folder for the results")
    parser.add_argument("--events", type=Path, metavar="DIR", help="results of `detect`, by which moments are named")
    add_options(parser, TrendOptions, without=PAPER_ONLY)
    paper = parser.add_argument_group("with --method paper")
    paper.add_argument("--preset", choices=PRESETS, help="the paper's slot, window and omega for that benchmark")
    add_options(paper, TrendOptions, only=PAPER_ONLY)
    add_page_options(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.heartbeat.detector import TrendDetector
    from helpers.heartbeat.paper.method import Wdhg
    from helpers.heartbeat.result import FILES
    from helpers.posts.output import check_destination, write_results

    params = given_options(arguments, TrendOptions)
    misplaced = [name for name in ("preset", *PAPER_ONLY) if getattr(arguments, name) is not None]
    if misplaced and arguments.method != Wdhg.name:
        raise InputError(f"--{misplaced[0]} belongs to the paper's method: add --method paper")
    detector = TrendDetector.preset(arguments.preset, **params) if arguments.preset else TrendDetector(**params)
    detector.check()
    page = page_options(arguments)
    check_destination(arguments.out, [*FILES, "skipped.csv"], arguments.posts, command="trends")

    detected = _detected(arguments.events) if arguments.events else ()
    reading = read(arguments.posts, arguments)
    trends = detector.detect(reading)
    if detected:
        trends = trends.with_events(*detected)
    files = trends.files(reading.notes, **asdict(page)) | {"skipped.csv": reading.skipped}
    write_results(arguments.out, files, command="trends", inputs=arguments.posts)
    flagged, windows = len(trends.moments), trends.heartbeat["window_start"].nunique()
    log.info(f"Flagged {flagged:,} of {windows:,} windows of {trends.window}. Report: {arguments.out / 'report.html'}")


def _detected(folder: Path) -> tuple["pd.DataFrame", ...]:
    """The posts and events that `detect` wrote into a folder."""
    from helpers.posts import read_results

    needed = {"posts.csv": {"id", "event"}, "events.csv": {"event", "title"}}
    tables = tuple(read_results(folder / name) for name in needed if (folder / name).is_file())
    if len(tables) < len(needed) or any(
        columns - set(table) for columns, table in zip(needed.values(), tables, strict=True)
    ):
        raise InputError(f"{folder}: holds no posts.csv and events.csv as `eventbook detect` writes them")
    return tables
