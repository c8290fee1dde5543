"""The options of every subcommand that detects events."""

import argparse
from typing import TYPE_CHECKING

from helpers.core.estimator import METHODS

if TYPE_CHECKING:
    from helpers.events.detector import EventDetector


def add_method_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--method", choices=METHODS, help="paper: KIES and H-DBSCAN, as published")
    parser.add_argument("--knowledge", metavar="public|DIR", help="a knowledge base: the public one, or your tables")
    parser.add_argument("--entities", default="rules", metavar="rules|spacy:MODEL", help="what finds names (rules)")
    parser.add_argument("--seed", type=int, default=0, help="seed of the topic model and of training (0)")


def add_detector_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("detector")
    add_method_options(group)
    group.add_argument("--model", metavar="FILE", help="settings learned by `eventbook fit`")
    group.add_argument("--detail", type=float, default=1.0, metavar="X", help="2 gives finer events, 0.5 coarser (1)")
    group.add_argument("--event-horizon", default="7d", metavar="SPAN", help="longest silence within an event (7d)")
    group.add_argument("--story-horizon", default="60d", metavar="SPAN", help="longest silence within a story (60d)")
    group.add_argument("--min-points", type=int, default=1, metavar="N", help="minPts of the paper's method (1)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="spread the work over a dask cluster: tcp://HOST:8786")


def detector_from(arguments: argparse.Namespace) -> "EventDetector":
    """The detector that the options describe, checked before any long work."""
    from helpers.events.detector import EventDetector

    detector = EventDetector()
    detector.set_params(**{name: getattr(arguments, name) for name in detector.get_params()})
    detector.check()
    return detector
