"""From a store's labels to the tables of a detection, through the batch's own stages."""

import numpy as np
import pandas as pd

from helpers.core.spans import format_span
from helpers.events.describe.tables import tabulate
from helpers.events.pipeline import Outputs
from helpers.events.result import Detection
from helpers.posts import Reading
from helpers.stream.settings import Setup


def posts_table(labelled: pd.DataFrame) -> pd.DataFrame:
    """The posts as a batch would have read them."""
    return labelled[["id", "time", "text", *(["user"] if labelled["user"].notna().any() else [])]]


def outputs_of(setup: Setup, labelled: pd.DataFrame) -> Outputs:
    """The network and the tables of some rows of `labelled_posts`, all of which have an event."""
    posts = posts_table(labelled)
    instances = setup.pipeline.instances(posts)
    threads, events, stories = (labelled[name].to_numpy(np.int64) for name in ("thread", "event", "story"))
    return Outputs(instances, tabulate(posts, instances, events, stories, threads=threads, keep_ids=True))


def detection_of(
    setup: Setup, labelled: pd.DataFrame, skipped: pd.DataFrame, files: dict[str, str]
) -> Detection | None:
    """The detection of those rows of `labelled_posts` that have an event, or None if none has."""
    done = labelled.dropna(subset="event").reset_index(drop=True)
    if done.empty:
        return None
    settings: dict[str, object] = {"detail": setup.detail, "streamed in slices of": format_span(setup.slice)}
    if waiting := len(labelled) - len(done):
        settings["posts that wait for their slice to close"] = f"{waiting:,}"
    rows = np.arange(len(done))
    reading = Reading(posts_table(done), skipped, files, [], rows, rows, lambda: done[["file", "row"]])
    return setup.pipeline.detection(outputs_of(setup, done), reading, settings)
