"""The options of every subcommand that uses the posts' text."""

import argparse
from pathlib import Path


def add_text_options(parser: argparse.ArgumentParser) -> None:
    """Adds `language` and `stop_words`, as the detectors and `TextRules.of` take them."""
    group = parser.add_argument_group("language")
    group.add_argument("--language", metavar="CODE", help="language of all posts, like fr (default: found for each)")
    group.add_argument("--stop-words", type=Path, metavar="FILE", help="more words that are never keywords")
