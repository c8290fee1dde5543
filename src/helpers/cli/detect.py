"""Group posts into events and stories, and write a report."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.cli.detector import add_detector_options, detector_from
from helpers.cli.page import add_page_options, page_options
from helpers.cli.reading import add_reading_options, read

if TYPE_CHECKING:
    from helpers.events.result import Detection


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("posts", nargs="+", metavar="POSTS", help="files or folders of posts")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    group = parser.add_argument_group("corrections and evidence")
    group.add_argument(
        "--previous", type=Path, metavar="DIR", help="earlier results, whose numbers, titles and edits are kept"
    )
    group.add_argument("--edits", type=Path, metavar="FILE", help="apply the edits that the report or Python saved")
    group.add_argument(
        "--stability", action="store_true", help="score how well the 20 best events come back; detects nine more times"
    )
    add_detector_options(parser)
    add_reading_options(parser)
    add_page_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from helpers.events.continuity.previous import read_previous
    from helpers.events.edits.record import read_edits
    from helpers.events.folder import FILES, check_destination_folder, check_edits_kept
    from helpers.events.review.methods import METHODS_FILE

    detector, page = detector_from(arguments), page_options(arguments)
    check_destination_folder(arguments.out, [*FILES, METHODS_FILE], arguments.posts)
    previous = read_previous(arguments.previous) if arguments.previous else None
    edits = read_edits(arguments.edits) if arguments.edits else ()
    check_edits_kept(arguments.out, [*(previous.edits if previous else ()), *edits])

    result = detector.detect(read(arguments.posts, arguments))
    if previous:
        result = result.continue_from(previous)
    if edits:
        result = result.apply_edits(edits)
    if arguments.stability:
        result = result.with_stability()
    result.write(arguments.out, **asdict(page))
    print(*_summary(result), f"Report: {arguments.out / 'report.html'}", sep="\n")


def _summary(result: "Detection") -> list[str]:
    lines = [f"{len(result.posts):,} posts in {len(result.events):,} events and {len(result.stories):,} stories."]
    if result.changes is not None:
        counts = result.changes["change"].value_counts()
        lines.append(f"Events: {', '.join(f'{count:,} {change}' for change, count in counts.items())} (changes.csv).")
    if result.edits:
        counts = result.edits.table()["status"].value_counts()
        lines.append(f"Edits: {', '.join(f'{count:,} {status}' for status, count in counts.items())} (edits.json).")
    return lines
