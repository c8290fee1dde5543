"""The one place where the stages are wired: posts -> instances -> threads -> events -> stories -> tables."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.core.spans import format_span
from helpers.events.describe.tables import Tables, tabulate
from helpers.events.encoding import encoded
from helpers.events.instances import Instances, find_instances
from helpers.events.method import EventMethod, Horizons, find_stories, find_threads, fold_threads
from helpers.events.result import Detection
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.topics import Topics
from helpers.posts import Reading
from helpers.text.encoders import Encoder
from helpers.text.rules import DEFAULT_RULES, TextRules


def run_now(name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The plain way to run a stage: call it."""
    return function(*args, **kwargs)


class Outputs(NamedTuple):
    """What the stages give. A lazy `Pipeline.run` puts its own stand-ins here."""

    instances: Instances
    tables: Tables


@dataclass(frozen=True, eq=False, kw_only=True)
class Pipeline:
    """A method, with all else that a detection depends on. The detector, experiments and streams each make one.

    Every stage goes through `run(name, function, *arguments)`, and is given only the settings that it depends on.
    An experiment passes a `run` that caches. A stage without a name is too cheap to cache.
    """

    method: EventMethod
    horizons: Horizons = field(default_factory=Horizons)
    knowledge: KnowledgeBase | None = None
    encoder: Encoder | None = None
    rules: TextRules = DEFAULT_RULES
    entities: str = "rules"
    seed: int = 0
    more_relations: Collection[str] = ()  # to build beside those that the method reads
    run: Callable[..., Any] = run_now

    @property
    def relations(self) -> set[str]:
        return {*self.method.relations, *self.more_relations, "IE"}  # an event's card lists its entities

    @property
    def seeded(self) -> bool:
        """Whether the seed matters: only the topic model draws lots."""
        return any("T" in relation for relation in self.relations)

    def instances(self, posts: pd.DataFrame, topics: Topics | None = None) -> Instances:
        """The network of the distinct posts. `topics` is a tree that was fitted before."""
        instances = self.run(
            "network",
            find_instances,
            posts,
            horizon=self.horizons.event,
            knowledge=self.knowledge,
            relations=self.relations,
            entities=self.entities,
            topics=topics,
            seed=self.seed if self.seeded else 0,
            rules=self.rules,
        )
        if self.encoder is None:
            return instances
        return self.run("vectors", encoded, self.encoder, posts, instances, self.horizons.event)

    def events(self, instances: Instances) -> np.ndarray:
        """Each post's event, from 0, for a caller that needs neither stories nor tables."""
        return instances.spread(self.method.find_events(instances.network, self.horizons.event))

    def outputs(self, posts: pd.DataFrame) -> Outputs:
        """Run every stage on a posts table."""
        instances = self.instances(posts)
        network = self.run("", attrgetter("network"), instances)
        threads = self.run("events", find_threads, self.method.event, network, self.horizons.event)
        events = self.run("", fold_threads, self.method.fold, network, threads, self.horizons.event)
        stories = self.run("stories", find_stories, self.method.story, network, events, self.horizons.story)
        threads, events, stories = (self.run("", Instances.spread, instances, of) for of in (threads, events, stories))
        return Outputs(instances, self.run("tables", tabulate, posts, instances, events, stories, threads=threads))

    def detection(self, outputs: Outputs, reading: Reading, settings: Mapping[str, Any]) -> Detection:
        """The result, which lists the caller's `settings` after the pipeline's own."""
        return Detection.of(replace(self, run=run_now), reading, *outputs, {**self.settings, **settings})

    @property
    def settings(self) -> dict[str, Any]:
        """As the report lists them."""
        return {
            "knowledge base": self.knowledge.name if self.knowledge else "none",
            **({"encoder": self.encoder.name} if self.encoder else {}),
            "language": self.rules.language or "found for each post",
            **({"added stop words": len(self.rules.stop_words)} if self.rules.stop_words else {}),
            "entity extractor": self.entities,
            "event horizon": format_span(self.horizons.event),
            "story horizon": format_span(self.horizons.story),
            **({"seed": self.seed} if self.seeded else {}),
        }
