"""Why two posts are, or are not, in one event."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.similarity.explain import explain_pair

if TYPE_CHECKING:
    from helpers.events.result import Detection


@dataclass(frozen=True)
class Explanation:
    """The answer to "why are these two posts together?"."""

    verdict: str
    similarity: float
    paths: pd.DataFrame  # as `explain_pair` gives it

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.paths.to_string(index=False)}" if len(self.paths) else self.verdict

    def _repr_html_(self) -> str:
        from helpers.report.explorer.detection import explanation_html

        return explanation_html(self)


def explain(result: "Detection", left: str, right: str) -> Explanation:
    """Whether the posts with these ids share an event or a story, and what their similarity is made of."""
    rows = result.rows_of([left, right])
    (event, other_event), (story, other_story) = (result.posts[name].iloc[rows] for name in ("event", "story"))
    if event == other_event:
        where = f"Both are in event {event}."
    elif story == other_story:
        where = f"They are in events {event} and {other_event}, both of story {story}."
    else:
        where = f"They are in different stories, {story} and {other_story}."
    a, b = result.instances.of_post[rows]
    if min(a, b) < 0:
        return Explanation(f"{where} A post without a keyword is compared with nothing.", 0.0, pd.DataFrame())
    if result.measure is None:
        return Explanation(f"{where} This method gives no similarity.", np.nan, pd.DataFrame())

    paths = explain_pair(result.measure, a, b)
    similarity = float(paths["share"].sum())
    reason = result.model.event.reason(similarity, together=bool(event == other_event))
    if a == b:
        reason = "One is a copy or retweet of the other."
    return Explanation(f"{where} {reason}", similarity, paths)
