"""The parameters of the trend detector. `TrendDetector` documents them in full."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from helpers.core.estimator import METHODS, Estimator
from helpers.core.options import option
from helpers.core.spans import Span, span_seconds
from helpers.heartbeat.paper.presets import SCORES
from helpers.text.options import TextOptions

if TYPE_CHECKING:
    from helpers.heartbeat.method import TrendMethod


@dataclass(eq=False, kw_only=True)
class TrendOptions(TextOptions, Estimator):
    method: "str | TrendMethod" = option("default", "paper: Saeed et al.'s heartbeat graph", choices=METHODS)
    slot: Span | None = option(
        None, "time that is scored as one, like 1min; by default, what suits", "SPAN", verify=span_seconds
    )
    window: Span | None = option(
        None, "time that gets one list of keywords; by default, a slot", "SPAN", verify=span_seconds
    )
    top: int = option(20, "keywords for each window", "N", kind=int, least=1)
    score: str = option("centrality", "what the heartbeat measures", choices=SCORES, paper=True)
    omega: float = option(1.0, "deviations above the mean that make a slot Strong", "X", kind=float, paper=True)
