"""List the latest posts in a stream's store that hold all of some words."""

import argparse
import logging
import re
from datetime import datetime, timedelta
from pathlib import Path

# A post must not be able to move the cursor, start a line or a column, or turn the text around.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="plain text in any language; case does not count")
    parser.add_argument("--store", required=True, type=Path, metavar="DIR", help="the folder of `eventbook stream`")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="the most posts to list (20)")


def run(arguments: argparse.Namespace) -> None:
    from helpers.stream.store.connection import reading
    from helpers.stream.store.words import COLUMNS, find_posts

    with reading(arguments.store) as store:
        found = find_posts(store, " ".join(arguments.words), limit=arguments.limit)
    if not found:
        return logging.getLogger(__name__).info("No post holds all of these words.")
    print(*COLUMNS, sep="\t")
    for id_, micros, event, story, text in found:
        time = (datetime(1970, 1, 1) + timedelta(microseconds=micros)).isoformat(timespec="seconds")
        print(_CONTROL.sub(" ", id_), f"{time}Z", event or "", story or "", _CONTROL.sub(" ", text), sep="\t")
