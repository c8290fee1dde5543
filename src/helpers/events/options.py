"""The parameters of the event detector. `EventDetector` documents them in full."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.core.estimator import METHODS, Estimator
from helpers.core.options import option
from helpers.core.spans import Span, span_seconds
from helpers.text.options import TextOptions

if TYPE_CHECKING:
    import numpy as np

    from helpers.events.method import EventMethod
    from helpers.events.model import Model
    from helpers.hin.knowledge import KnowledgeBase
    from helpers.text.encoders import Encoder

LEAST_DETAIL, MOST_DETAIL = 0.05, 20
MOST_SEED = 2**32 - 1  # the largest that gensim takes


@dataclass(eq=False, kw_only=True)
class EventOptions(TextOptions, Estimator):
    method: "str | EventMethod | None" = option(None, "paper: KIES and H-DBSCAN, as published", choices=METHODS)
    model: "Model | str | Path | None" = option(None, "settings learned by `eventbook fit`", "FILE")
    knowledge: "KnowledgeBase | str | Path | None" = option(
        None, "a knowledge base: the public one, or your tables", "public|DIR"
    )
    encoder: "Encoder | np.ndarray | str | Path | None" = option(
        None, "a sentence-transformers model, or your own vectors, one for each row", "NAME|FILE.npy"
    )
    detail: float = option(
        1.0, "2 gives finer events, 0.5 coarser ones", "X", kind=float, least=LEAST_DETAIL, most=MOST_DETAIL
    )
    event_horizon: Span = option("7d", "the longest silence within an event", "SPAN", verify=span_seconds)
    story_horizon: Span = option("60d", "the longest silence within a story", "SPAN", verify=span_seconds)
    min_points: int = option(1, "minPts of the paper's method", "N", kind=int, least=1, paper=True)
    entities: str = option("rules", "what finds names", "rules|spacy:MODEL")
    seed: int = option(0, "seed of the topic model and of training", "N", kind=int, least=0, most=MOST_SEED)
    scheduler: str | None = option(None, "spread the work over a dask cluster: tcp://HOST:8786", "ADDRESS")
