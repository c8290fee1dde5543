"""Find when a stream of posts changes, and the keywords that trend."""

import argparse
import logging
from dataclasses import asdict
from pathlib import Path

from helpers.cli.page import add_page_options, page_options
from helpers.cli.reading import add_reading_options, read
from helpers.core.errors import InputError
from helpers.core.estimator import METHODS
from helpers.heartbeat.paper.presets import PRESETS, SCORES

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="POSTS", help="files or folders of posts")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="folder for the results")
    parser.add_argument("--method", choices=METHODS, default="default", help="paper: Saeed et al.'s heartbeat graph")
    parser.add_argument("--slot", metavar="SPAN", help="time that is scored as one, like 1min (default: to suit)")
    parser.add_argument("--window", metavar="SPAN", help="time that gets one list of keywords (default: a slot)")
    parser.add_argument("--top", type=int, metavar="N", help="keywords for each window (default: 20)")
    paper = parser.add_argument_group("with --method paper")
    paper.add_argument("--preset", choices=PRESETS, help="the paper's slot, window and omega for that benchmark")
    paper.add_argument("--score", choices=SCORES, help="what the heartbeat measures (default: centrality)")
    paper.add_argument("--omega", type=float, metavar="X", help="deviations above the mean to be Strong (default: 1)")
    add_page_options(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.heartbeat.detector import TrendDetector
    from helpers.heartbeat.result import FILES
    from helpers.posts.output import check_destination, write_results

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    if arguments.method != "paper" and (misplaced := given.keys() & {"preset", "score", "omega"}):
        raise InputError(f"--{min(misplaced)} belongs to the paper's method: add --method paper")
    params = {name: given[name] for name in ("method", "slot", "window", "top", "score", "omega") if name in given}
    detector = TrendDetector.preset(arguments.preset, **params) if arguments.preset else TrendDetector(**params)
    detector.check()
    page = page_options(arguments)
    check_destination(arguments.out, [*FILES, "skipped.csv"], arguments.posts)

    reading = read(arguments.posts, arguments)
    trends = detector.detect(reading)
    files = trends.files(reading.notes, **asdict(page)) | {"skipped.csv": reading.skipped}
    write_results(arguments.out, files, inputs=arguments.posts)
    flagged, windows = len(trends.moments), trends.heartbeat["window_start"].nunique()
    log.info(f"Flagged {flagged:,} of {windows:,} windows of {trends.window}. Report: {arguments.out / 'report.html'}")
