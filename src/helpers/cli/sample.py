"""Write a blind sheet of pairs of posts, to be judged for `validate`."""

import argparse
from pathlib import Path

from helpers.events.review import LEVELS, PAIRS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="a folder that `detect` or `export` wrote")
    parser.add_argument("--out", required=True, type=Path, metavar="SHEET", help="the CSV file for the pairs")
    parser.add_argument("--size", type=int, default=PAIRS, metavar="N", help=f"how many pairs (default: {PAIRS})")
    parser.add_argument("--level", choices=LEVELS, default=LEVELS[0], help="what two posts must share (default: event)")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="another number draws other pairs (default: 0)"
    )


def run(arguments: argparse.Namespace) -> None:
    from helpers.events.continuity.previous import read_result_table
    from helpers.events.instances import find_instances
    from helpers.events.review.answers import ANSWER, NO, UNSURE, YES
    from helpers.events.review.sheet import draw_sheet
    from helpers.posts.output import check_destination

    out, results = arguments.out, arguments.results
    check_destination(out.parent, [out.name], command="sample")
    posts = read_result_table(results / "posts.csv", ["id", "time", "text", *LEVELS])
    posts = posts.sort_values("time", kind="stable", ignore_index=True)
    instances = find_instances(posts, relations=())
    sheet = draw_sheet(posts, instances, size=arguments.size, level=arguments.level, seed=arguments.seed)
    sheet.write(out, results)
    print(f"{len(sheet.questions):,} pairs in {out}. Give each judge a copy.")
    print(f"Are the two posts about the same {sheet.level}? Write {YES}, {NO} or {UNSURE} in the column `{ANSWER}`.")
    print(f"Then: eventbook validate {results} --sheet {out}")
