"""Turn the answers on a sheet from `sample` into precision and recall."""

import argparse
from pathlib import Path

from helpers.core.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="the folder that the sheet was drawn from")
    parser.add_argument(
        "--sheet",
        required=True,
        nargs="+",
        action="extend",
        type=Path,
        metavar="SHEET",
        help="an answered sheet; give one for each judge to get their agreement",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="also save each sheet's scores as CSV")


def run(arguments: argparse.Namespace) -> None:
    from helpers.events.continuity.previous import read_result_table
    from helpers.events.review.answers import read_answers
    from helpers.events.review.key import grouping_digest, read_key
    from helpers.events.review.validation import validate
    from helpers.posts.output import write_result

    results, sheets = arguments.results, arguments.sheet
    pairs = read_answers(sheets[0]).index
    if pairs.empty:
        raise InputError(f"{sheets[0]}: holds no pairs")
    key = read_key(results, pairs[0])
    validation = validate(key, sheets)
    if arguments.out:
        write_result(arguments.out, validation.scores, command="validate", inputs=sheets)
    if grouping_digest(read_result_table(results / "posts.csv", ["id", key.level]), key.level) != key.grouping:
        print(f"{results} has changed since the sheet was drawn. These figures are of the result as it was then.\n")
    print(validation)
