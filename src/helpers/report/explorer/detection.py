"""A detection as the explorer's page, and an explanation as a notebook table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from helpers.events.review import STABILITY
from helpers.events.review.methods import LIBRARIES, correction_sentences, stability_sentences, stage_sentences
from helpers.report.explorer.assembly import assemble
from helpers.report.explorer.content import Content, facets_of
from helpers.report.explorer.options import DEFAULT_OPTIONS, PageOptions
from helpers.report.explorer.provenance import versions
from helpers.report.page import render_page

if TYPE_CHECKING:
    from helpers.events.result import Detection, Explanation

_EVENT_COLUMNS = ["event", "story", "kind", "onset", "peak", "posts", "title", "keywords", "entities", "source_post_id"]


def detection_page(
    result: "Detection", options: PageOptions = DEFAULT_OPTIONS, *, notes: Sequence[str] = (), live: bool = False
) -> str:
    """The text of report.html. The same result gives the same text.

    Parameters
    ----------
    result : Detection
    options : PageOptions
    notes : sequence of str
        Lines to show under the heading.
    live : bool, default False
        Whether the page keeps asking its own address for a newer one. Its server should send an ETag.
    """
    instance = result.instances.of_post
    copy = np.where(instance < 0, -1 - np.arange(len(instance)), instance)
    events = result.events[_EVENT_COLUMNS]
    if STABILITY in result.events:
        events = events.assign(stability=(100 * result.events[STABILITY]).round().fillna(-1))
    content = Content(
        result.posts[["id", "time", "text", "event", "thread"]].fillna({"event": 0, "thread": 0}).assign(copy=copy),
        facets_of(result.posts, result.kept),
        events,
        result.stories[["story", "title", "keywords"]],
        result.links[["source", "target", "kind", "shared"]],
    )
    return assemble(
        "events.html",
        result,
        content,
        options,
        files=result.files,
        notes=notes,
        data={"subject": "events", "live": live, "edits": None if live or options.pseudonyms else _edits(result)},
        live=live,
        sentences=[*stage_sentences(result), *correction_sentences(result), *stability_sentences(result)],
        versions=versions(*LIBRARIES),
    )


def _edits(result: "Detection") -> dict[str, Any]:
    """What the page needs to add its edits to the result's own. Their anchors are post ids."""
    return {
        "file": orjson.dumps(result.edits.as_data()).decode(),
        "until": result.posts["time"].max().isoformat().replace("+00:00", "Z"),
        "highest_event": int(
            result.corrections.grouping.highest_event if result.corrections else result.events["event"].max()
        ),
    }


def explanation_html(explanation: "Explanation") -> str:
    """The verdict, and a bar for each path's share of the similarity."""
    return render_page("detection_why.html", explanation=explanation, paths=explanation.paths.to_dict("records"))
