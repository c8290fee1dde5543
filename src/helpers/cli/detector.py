"""The options of every subcommand that detects events."""

import argparse
from typing import TYPE_CHECKING

from helpers.core.options import add_options, given_options
from helpers.events.options import EventOptions

if TYPE_CHECKING:
    from helpers.events.detector import EventDetector


def add_detector_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser.add_argument_group("detector"), EventOptions)


def detector_from(arguments: argparse.Namespace) -> "EventDetector":
    """The detector that the options describe, checked before any long work."""
    from helpers.events.detector import EventDetector

    detector = EventDetector(**given_options(arguments, EventOptions))
    detector.check()
    return detector
