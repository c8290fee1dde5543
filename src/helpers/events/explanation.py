"""Why two posts are, or are not, in one thread, event and story."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.events.grouping import Grouping
from helpers.events.method import Stage
from helpers.similarity.explain import explain_pair
from helpers.similarity.kies import Kies

if TYPE_CHECKING:
    from helpers.events.result import Detection


@dataclass(frozen=True)
class Explanation:
    """The answer to "why are these two posts together?".

    Attributes
    ----------
    verdict : str
        Where the posts are, and what joined or parted them at each stage.
    similarity : float
        Of the two posts alone.
    paths : DataFrame
        Each meta-path's share of that similarity, and the words behind it.
    """

    verdict: str
    similarity: float
    paths: pd.DataFrame

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.paths.to_string(index=False)}" if len(self.paths) else self.verdict

    def _repr_html_(self) -> str:
        from helpers.report.explorer.detection import explanation_html

        return explanation_html(self)


def explain(result: "Detection", left: str, right: str) -> Explanation:
    """Whether the posts with these ids share an event or a story, what decided that, and how similar they are."""
    rows = result.rows_of([left, right])
    found = result.corrections.found if result.corrections else Grouping.of(result.posts)
    sentences = [_where(result.posts.iloc[rows])]
    now = result.corrections.grouping if result.corrections else found
    if _same(now.event, rows) != _same(found.event, rows) or _same(now.story, rows) != _same(found.story, rows):
        sentences.append("That comes from an edit; the rest is what the detector found.")

    a, b = result.instances.of_post[rows]
    if min(a, b) < 0:
        return Explanation(
            " ".join([*sentences, "A post without a keyword is compared with nothing."]), 0.0, pd.DataFrame()
        )
    if result.measure is None:
        return Explanation(" ".join([*sentences, "This method gives no similarity."]), np.nan, pd.DataFrame())
    paths = explain_pair(result.measure, a, b)
    similarity = float(paths["share"].sum())
    if a == b:
        sentences.append("One is a copy or retweet of the other.")
    else:
        sentences += [f"Their similarity is {similarity:.2f}.", *_reasons(result, result.measure, found, rows)]
    return Explanation(" ".join(sentences), similarity, paths)


def _where(pair: pd.DataFrame) -> str:
    (event, other_event), (story, other_story) = pair["event"], pair["story"]
    if pair["event"].hasnans:
        return "One of them was dropped with its event."
    if event == other_event:
        return f"Both are in event {event}."
    if story == other_story:
        return f"They are in events {event} and {other_event}, both of story {story}."
    return f"They are in different stories, {story} and {other_story}."


def _same(labels: np.ndarray, rows: np.ndarray) -> bool:
    return bool(labels[rows[0]] == labels[rows[1]])


def _reasons(result: "Detection", measure: Kies, found: Grouping, rows: np.ndarray) -> Iterator[str]:
    """A sentence for each stage up to the one that joined the two posts: each compares what the one before made."""
    method, instances = result.model, result.instances
    horizons = result.pipeline.horizons

    def reason(stage: Stage, by: Kies, labels: np.ndarray, horizon: float, *, together: bool) -> str:
        left, right = (np.flatnonzero(labels == labels[instance]) for instance in instances.of_post[rows])
        return stage.reason(by, left, right, horizon, together=together)

    alone = np.arange(len(instances.rows))
    threads, events, stories = (labels[instances.rows] for labels in (found.thread, found.event, found.story))
    if _same(found.thread, rows):
        yield f"They are in one thread: {reason(method.event, measure, alone, horizons.event, together=True)}."
        return
    yield f"Their threads are two: {reason(method.event, measure, threads, horizons.event, together=False)}."
    if method.fold and _same(found.event, rows):
        yield f"Those tell one happening: threads were {method.fold.description(instances.network)}."
    elif (broad := method.story.measure(instances.network)) is None:
        return
    elif _same(found.story, rows):
        yield f"Their events are in one story: {reason(method.story, broad, events, horizons.story, together=True)}."
    else:
        yield f"Their stories are two: {reason(method.story, broad, stories, horizons.story, together=False)}."
